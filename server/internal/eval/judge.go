package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"headrace/server/internal/jobs"
	"headrace/server/internal/script"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

// testCase is one run of what a model wrote. A task's cases run in order, and share its state.
type testCase struct {
	world
	Input workspace.Inputs
	// Answer is given to an approval, of which there must then be one.
	Answer *jobs.Verdict
	// Want is the result unless it Fails, and Writes has the JSON that files must then hold.
	Want   json.RawMessage
	Fails  bool
	Writes map[string]json.RawMessage
}

// judge deploys an item and runs it on the task's cases.
func (s *scratch) judge(ctx context.Context, t codeTask, files change.Files) (Verdict, string) {
	if problem := t.misfit(files); problem != "" {
		return Wrong, problem
	}
	ref := t.ref()
	if _, err := s.Workspace.Put(ctx, workspace.Owner, ref.Kind, ref.Path, files); err != nil {
		return Failed, "It cannot be deployed: " + err.Error()
	}
	if t.kind == workspace.AppKind {
		return s.visit(ctx, t)
	}
	for i, c := range t.Cases {
		if verdict, problem := s.check(ctx, jobs.Request{Kind: ref.Kind, Path: ref.Path, Inputs: c.Input}, c); verdict != Right {
			return verdict, fmt.Sprintf("Case %d: %.400s", i+1, problem)
		}
	}
	return Right, ""
}

// misfit says how an item is not built as it was asked to be.
func (t codeTask) misfit(files change.Files) string {
	if t.kind == workspace.AppKind {
		return ""
	}
	if t.kind == workspace.ScriptKind {
		if language, _ := script.LanguageNamed(t.Language); jobs.ScriptOf("", files).Language != t.Language {
			return "It is not in " + language.Title + "."
		}
		return ""
	}
	flow, _ := openflow.Parse(files)
	missing := slices.Clone(t.Steps)
	for step := range flow.All() {
		if at := slices.Index(missing, step.Type); at >= 0 {
			missing = slices.Delete(missing, at, at+1)
		}
	}
	if len(missing) > 0 {
		return fmt.Sprintf("It lacks a step of type %s.", missing[0])
	}
	return ""
}

func (s *scratch) check(ctx context.Context, request jobs.Request, c testCase) (Verdict, string) {
	var run workspace.Run
	err := s.arrange(c.world)
	if err == nil {
		run, err = s.run(ctx, request, c.Answer)
	}
	switch got, ok := jobs.Outcome(run); {
	case err != nil:
		return Failed, err.Error()
	case !workspace.Ended(run.Status):
		return Failed, "it did not end."
	case ok && c.Fails:
		return Wrong, fmt.Sprintf("it should fail, and gave %s.", got)
	case !ok && !c.Fails:
		return Failed, jobs.FailureOf(run).Message
	case ok && !sameJSON(got, c.Want):
		return Wrong, fmt.Sprintf("it gave %s, not %s.", got, c.Want)
	}
	for name, want := range c.Writes {
		if got := s.read(name); !sameJSON(got, want) {
			return Wrong, fmt.Sprintf("%s holds %s, not %s.", name, cmp.Or(string(got), "nothing"), want)
		}
	}
	return Right, ""
}

// read returns nothing for a file that cannot be read.
func (s *scratch) read(name string) []byte {
	file, err := s.Workspace.OpenFile(workspace.Owner, name)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, _ := io.ReadAll(file)
	return content
}

func sameJSON(got, want []byte) bool {
	var a, b any
	return json.Unmarshal(got, &a) == nil && json.Unmarshal(want, &b) == nil && sameValue(a, b)
}

// sameValue allows for the order in which fractions were added.
func sameValue(got, want any) bool {
	switch want := want.(type) {
	case float64:
		got, ok := got.(float64)
		return ok && math.Abs(got-want) <= 1e-9*max(math.Abs(want), 1)
	case []any:
		got, ok := got.([]any)
		return ok && slices.EqualFunc(got, want, sameValue)
	case map[string]any:
		got, ok := got.(map[string]any)
		return ok && maps.EqualFunc(got, want, sameValue)
	default:
		return got == want
	}
}
