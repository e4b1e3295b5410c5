package author

import (
	"context"
	"errors"
	"maps"
	"slices"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/server/internal/connector"
	"headrace/server/internal/runner"
	"headrace/server/internal/sandbox"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/plan"
)

// PipelineChecker checks a model's edits to a pipeline against the real data.
type PipelineChecker struct {
	Runner    *runner.Runner
	Folder    *connect.Folder
	Resources connector.Resources
	// Facts grows with each check, so that no file is read twice.
	Facts plan.Facts
	// Simple allows only the steps of Simple build.
	Simple bool
	// Saved is the version that the user has seen, whose code steps may run. It is nil while that is being opened.
	Saved *change.Pipeline
}

// Open checks a version of the pipeline against the real files.
func (c PipelineChecker) Open(ctx context.Context, files change.Files) (*change.Pipeline, error) {
	checked, err := c.Runner.Check(ctx, c.Request(files))
	if err != nil {
		return nil, err
	}
	maps.Copy(c.Facts, checked.Facts)
	return change.Open(files, check.Options{Facts: c.Facts}), nil
}

// Request returns a run of a version that writes nothing.
func (c PipelineChecker) Request(files change.Files) runner.Request {
	request := runner.Request{Folder: c.Folder, Resources: c.Resources, Text: files[change.CodeFile], Facts: c.Facts, NoWrites: true}
	request.RunCode = sandbox.Available()
	if c.Saved != nil {
		request.Approved = &c.Saved.Text
	}
	return request
}

// Apply returns the current pipeline with code applied, or what is wrong with that.
func (c PipelineChecker) Apply(ctx context.Context, current *change.Pipeline, code string) (*change.Pipeline, []change.Fault, error) {
	edit, err := current.ApplyReply(code)
	if unusable, ok := errors.AsType[*change.Unusable](err); ok {
		return nil, unusable.Faults, nil
	}
	if err != nil {
		return nil, nil, err
	}
	options := check.Options{Facts: c.Facts, Simple: c.Simple}
	if fault := c.wouldRunCode(change.Open(edit.Files, check.Options{Facts: c.Facts})); fault != nil {
		return nil, fault, nil
	}
	if _, err := c.Open(ctx, edit.Files); err != nil {
		return nil, nil, err
	}
	// The user's own steps may be ones that a model could not write, so both sides are checked alike.
	after := change.Open(edit.Files, options)
	faults := edit.Faults(change.Open(current.Files(), options), after)
	if options.Simple && len(faults) == 0 { // what follows such a step has not been checked yet
		faults = edit.Faults(current, change.Open(edit.Files, check.Options{Facts: c.Facts}))
	}
	if faults = slices.DeleteFunc(faults, func(f change.Fault) bool { return f.Severity == diag.Warning }); len(faults) > 0 {
		return nil, faults, nil
	}
	if len(after.Program.Steps)+len(current.Program.Steps) == 0 {
		return nil, agent.Mistake(diag.Textf("it has no step; start by reading a file")).Faults, nil
	}
	pinned, err := c.pin(ctx, current, edit.Files)
	return pinned, nil, err
}

// pin writes into each added reader the arguments that were worked out from its file.
func (c PipelineChecker) pin(ctx context.Context, current *change.Pipeline, files change.Files) (*change.Pipeline, error) {
	found := change.Open(files, check.Options{Facts: c.Facts})
	pinned := found
	for i, node := range found.Graph.Nodes {
		scan := agent.ScanOf(found.Program.Steps[i])
		if scan == nil || len(scan.Fact.Layout.Arguments()) == 0 || current.Step(node.ID) != nil {
			continue
		}
		files, err := pinned.SetArguments(node.ID, scan.Fact.Layout.Arguments())
		if err == nil {
			pinned, err = c.Open(ctx, files)
		}
		if err != nil {
			return nil, err
		}
	}
	return pinned, nil
}

// Unapproved returns the ids of the steps with one of the effects that the user has not seen as they are in edited.
func Unapproved(saved, edited *change.Pipeline, effects ...ops.Effect) []string {
	diff := change.Compare(saved, edited)
	// On a cluster a path can reach a new host, which waits for approval as an API's address does.
	reachesOut := edited.Program.Engine != "" && slices.Contains(effects, ops.RunsCode) &&
		slices.ContainsFunc(slices.Concat(edited.Program.Used, edited.Program.Needs), func(need plan.Need) bool {
			return need.Source != nil && need.Source.IsOnNewHost(saved.Text)
		})
	var ids []string
	for i, node := range edited.Graph.Nodes {
		hasEffect := slices.ContainsFunc(edited.Program.Steps[i].Calls, func(call check.Call) bool {
			return slices.Contains(effects, call.Effect()) || reachesOut && len(edited.Program.Steps[i].Inputs) == 0
		})
		touched := slices.ContainsFunc(diff.Steps, func(step change.NodeDiff) bool {
			return step.ID == node.ID && (step.Kind == change.Added || step.Kind == change.Changed)
		})
		if hasEffect && (touched || len(node.Uses) > 0 && len(diff.Bindings) > 0) {
			ids = append(ids, node.ID)
		}
	}
	return ids
}

// wouldRunCode refuses a version that cannot even be checked without running a code step that waits for approval.
func (c PipelineChecker) wouldRunCode(edited *change.Pipeline) []change.Fault {
	if c.Simple {
		return nil // the checker refuses the code step itself
	}
	after := edited.Graph.Downstream(Unapproved(c.Saved, edited, ops.RunsCode)...)
	for _, node := range edited.Graph.Nodes {
		if after[node.ID] && agent.NamesColumnsAfterValues(node) {
			return agent.Mistake(diag.Textf("%s needs the rows of a code step, which runs only once the user has approved it; stop at the code step", node.Op)).Faults
		}
	}
	return nil
}
