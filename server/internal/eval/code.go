package eval

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/llm"
	"headrace/server/internal/resources"
	"headrace/server/internal/script"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

var (
	//go:embed scripts.yaml
	scriptTasks string
	//go:embed workflows.yaml
	workflowTasks string
	//go:embed apps.yaml
	appTasks string
)

// codeTask is a script, workflow or app to write. The model sees its request, its Start and what its own tests meet, and never its cases.
type codeTask struct {
	Name, Request string
	// Language is what a script must be in, Needs the programs that it takes besides, and Steps the types that a workflow must have.
	Language string
	Needs    []string
	Steps    []openflow.StepType
	// Start is the item to edit, if it is not new.
	Start change.Files
	// Deployed are items that it may use.
	Deployed  []workspace.Placement
	Variables map[string]string
	world
	Cases []testCase
	// Visit is what a person does with an app, and must see.
	Visit []visitStep

	kind workspace.Kind
}

// world is what a run finds around it.
type world struct {
	Files map[string]string
	API   map[string][]json.RawMessage
}

func codeTasks() (all []codeTask) {
	for kind, text := range map[workspace.Kind]string{workspace.ScriptKind: scriptTasks, workspace.WorkflowKind: workflowTasks, workspace.AppKind: appTasks} {
		var listed []codeTask
		root, _ := openflow.ParseYAML(text)
		if err := json.Unmarshal(root.JSON(), &listed); err != nil {
			panic(err) // the files are embedded
		}
		for _, t := range listed {
			t.kind = kind
			all = append(all, t)
		}
	}
	slices.SortStableFunc(all, func(a, b codeTask) int { return cmp.Compare(a.kind, b.kind) })
	return all
}

func (t codeTask) ref() author.Ref { return author.Ref{Kind: t.kind, Path: "f/tasks/" + t.Name} }

func codeExams(ctx context.Context, server *scratch, model llm.Model, kinds []workspace.Kind) (exams []exam) {
	languages := sync.OnceValue(server.Scripts.Available)
	browserLacks := sync.OnceValue(func() string { return server.signIn(ctx) })
	for _, t := range codeTasks() {
		if slices.Contains(kinds, t.kind) {
			lacks := t.lacks(languages())
			if t.kind == workspace.AppKind && lacks == "" {
				lacks = browserLacks()
			}
			exams = append(exams, exam{kind: t.kind, request: t.Request, lacks: lacks, sit: func(ctx context.Context, attempt *Attempt) error {
				return server.examine(ctx, model, t, attempt)
			}})
		}
	}
	return exams
}

func (t codeTask) lacks(languages []script.Availability) string {
	for _, language := range languages {
		if language.Name == cmp.Or(t.Language, script.TypeScript) && language.Missing != "" {
			return language.Missing
		}
	}
	for _, program := range t.Needs {
		if _, err := exec.LookPath(program); err != nil {
			return program + " is not installed"
		}
	}
	return ""
}

func (s *scratch) examine(ctx context.Context, model llm.Model, t codeTask, attempt *Attempt) error {
	if err := s.furnish(ctx, t); err != nil {
		return fmt.Errorf("setting up the task %s: %w", t.Name, err)
	}
	started := time.Now()
	done, err := author.Compose(ctx, model, author.Commission{
		Desk: &desk{s, author.Item{Ref: t.ref(), Files: t.Start}}, Craft: author.Crafts(s.host(), t.kind)[0], Request: t.Request, Path: t.ref().Path, Tests: true,
	}, agent.Observer{})
	attempt.Code, attempt.Usage, attempt.Seconds = author.Listing(done.Item), done.Usage, time.Since(started).Seconds()
	attempt.replies, attempt.refused = done.Proposals, done.Refused
	switch {
	case fatal[llm.KindOf(err)]:
		return err
	case done.Declined != "":
		attempt.Verdict, attempt.Message = Declined, done.Declined
	case done.Files == nil:
		attempt.Verdict, attempt.Message = Failed, cmp.Or(err, errors.New("The model wrote nothing.")).Error()
	default:
		attempt.Verdict, attempt.Message = s.judge(ctx, t, done.Files)
	}
	return nil
}

// furnish gives the workspace what a task's request speaks of.
func (s *scratch) furnish(ctx context.Context, t codeTask) error {
	api, _ := json.Marshal(map[string]string{"base_url": s.api.url, "bearer_token": mockToken})
	problems := []error{s.arrange(t.world), s.Resources.SetResource(ctx, workspace.Owner, resources.Resource{Path: "f/shop/api", Type: "rest", Value: api})}
	for path, value := range t.Variables {
		problems = append(problems, s.Resources.SetVariable(ctx, workspace.Owner, resources.Variable{Path: path, Value: &value}))
	}
	for _, item := range t.Deployed {
		_, err := s.Workspace.Put(ctx, workspace.Owner, item.Kind, item.Path, item.Files)
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

func (s *scratch) arrange(w world) (err error) {
	s.api.reset(w.API)
	for name, content := range w.Files {
		err = errors.Join(err, s.Workspace.KeepFile(workspace.Owner, name, strings.NewReader(content)))
	}
	return err
}
