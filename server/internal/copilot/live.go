package copilot

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/runner"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/ops"
)

// Draft is the stored pipeline that an agent works on.
type Draft interface {
	// Await returns the files as they are. If the user has changed what known does, it first waits to be resumed.
	Await(ctx context.Context, known change.Files) (change.Files, error)
	// Apply makes an edit that is reverted with the turn, and Undo takes the last one back. Both keep what the user has
	// edited meanwhile, for Await to find. Cells are Result.Restored so far, which must be kept with the edit.
	Apply(ctx context.Context, before, after change.Files, cells []string) error
	Undo(ctx context.Context) error
}

const (
	// trialRows of each affected result are computed for at most trialTime, and rows are counted for at most countingTime.
	trialRows    = 1000
	trialTime    = time.Minute
	countingTime = 10 * time.Second
)

// catchUp merges in what the user has edited meanwhile. If that conflicts with or breaks the edits
// that are not yet applied, the user's win, and it returns what the model is to be told.
func (w *work) catchUp(ctx context.Context) (*agent.Observation, error) {
	if w.Draft == nil {
		return nil, nil
	}
	known, paused := w.saved.Files(), time.Now()
	files, err := w.Draft.Await(ctx, known)
	if w.waited += time.Since(paused); err != nil {
		return nil, err
	}
	saved, err := w.checker().Open(ctx, files)
	if err != nil || maps.Equal(saved.Files(), known) {
		return nil, err
	}
	if differ(w.saved, saved) {
		w.drifts++
	}
	merged, conflicts := change.ItemChange{Before: known, After: w.current.Files()}.Onto(saved.Files(), w.facts)
	// The user's edit is no part of what the turn is said to have done.
	if start, conflicts := (change.ItemChange{Before: known, After: saved.Files()}).Onto(w.start.Files(), w.facts); len(conflicts) == 0 {
		w.start = change.Open(start, check.Options{Facts: w.facts})
	}
	if w.saved = saved; len(conflicts) == 0 {
		both, err := w.checker().Open(ctx, merged)
		if err != nil {
			return nil, err
		}
		if len(change.NewErrors(saved, both)) == 0 {
			w.current = both
			return nil, nil
		}
	}
	w.current = saved
	w.tell("Your edit conflicts with the agent's, so it starts again from yours")
	lost := agent.Mistake(diag.Textf("the user has edited the pipeline meanwhile, and your edits no longer fit it; keep their edits, and make yours again on the pipeline as it is now"))
	lost.Pipeline = saved
	return &lost, nil
}

// applyLive saves the current pipeline and tries the steps that differ. If one fails, the edit is undone.
func (w *work) applyLive(ctx context.Context) (seen agent.Observation, err error) {
	if len(author.Unapproved(w.saved, w.current, ops.Writes, ops.RunsCode)) > 0 {
		w.tell("A writer or a code step needs your approval, so the rest is proposed as a change")
		return agent.Observation{Pipeline: w.current, Note: diag.Textf("This waits for the user's approval, and has not run.")}, nil
	}
	before := w.saved
	if w.Draft != nil {
		if err := w.Draft.Apply(ctx, before.Files(), w.current.Files(), w.result.Restored); err != nil {
			return seen, err
		}
	}
	w.saved = w.current
	var touched []string
	diff := change.Compare(before, w.current)
	for _, node := range w.current.Graph.Nodes {
		if len(node.Uses) > 0 && len(diff.Bindings) > 0 || slices.ContainsFunc(diff.Steps, func(step change.NodeDiff) bool { return step.ID == node.ID }) {
			touched = append(touched, node.ID)
		}
	}
	affected := w.current.Graph.Downstream(touched...)
	trying, stop := context.WithTimeout(ctx, trialTime)
	defer stop()
	failure, step := w.trial(trying, affected)
	// A step that could not run before the edit is no reason to undo it.
	if failure == nil || !affected[step] || !slices.Contains(touched, step) && w.try(trying, before, step) != nil {
		w.applied = true
		seen = agent.Observation{Pipeline: w.current}
		if failure != nil {
			seen.Note = diag.Textf("The earlier step %s fails to run, with an error of class %q.", w.names().step(step), failure.Class)
			return seen, ctx.Err()
		}
		if trying.Err() != nil {
			seen.Note = diag.Textf("That is applied, but took too long to try on the data.")
			return seen, ctx.Err()
		}
		seen.Counts = w.countRows(ctx, touched)
		return seen, ctx.Err()
	}
	seen.Failure = &agent.Failure{StepName: w.names().step(step), Class: failure.Class}
	if w.Draft != nil {
		if err := w.Draft.Undo(ctx); err != nil {
			w.applied = true
			return seen, fmt.Errorf("The step %s fails to run, and could not be undone: %w", seen.Failure.StepName, err)
		}
	}
	w.saved, w.current = before, before
	w.lastFailure, w.edits = failure.Message.String(), w.edits[:len(w.edits)-1]
	w.tell("%s failed to run, so the edit was undone", seen.Failure.StepName)
	return seen, nil
}

// trial computes the first rows of each affected step that nothing reads. It returns the first failure, and its step's id.
func (w *work) trial(ctx context.Context, affected map[string]bool) (*runner.Failure, string) {
	nodes, ends := w.current.Graph.Nodes, w.current.Graph.Ends()
	for i, node := range nodes {
		if !affected[node.ID] || !ends[node.ID] || w.current.Program.Steps[i].Outputs[0].Node == nil {
			continue
		}
		w.tell("Running %s", w.names().step(node.ID))
		switch failure := w.try(ctx, w.current, node.ID); {
		case failure == nil:
		case failure.Step == nil:
			return failure, node.ID
		default:
			return failure, nodes[failure.Step.Index].ID
		}
	}
	return nil, ""
}

// try computes the first rows of a step. Running out of time is no failure.
func (w *work) try(ctx context.Context, pipeline *change.Pipeline, id string) *runner.Failure {
	frame := func(program *check.Program) *check.Frame { return program.Steps[pipeline.Step(id).Index].Outputs[0] }
	failure := w.runner.Preview(ctx, w.checker().Request(pipeline.Files()), runner.View{Frame: frame, Limit: trialRows}).Record.Failure
	if ctx.Err() != nil {
		return nil //nolint:nilerr // the caller asks its own context
	}
	return failure
}

// countRows counts the rows of some steps and of the result, as far as time allows.
func (w *work) countRows(ctx context.Context, ids []string) []agent.Count {
	ctx, stop := context.WithTimeout(ctx, countingTime)
	defer stop()
	rows := map[int]int64{}
	w.runner.Counts(ctx, w.checker().Request(w.current.Files()), func(count runner.Count) {
		if count.Port == 0 && count.Failure == nil {
			rows[count.Step] = count.Rows
		}
	})
	var counts []agent.Count
	graph := w.current.Graph
	for i, node := range graph.Nodes {
		if n, known := rows[i]; known && (slices.Contains(ids, node.ID) || graph.Result != nil && graph.Result.Node == node.ID) {
			counts = append(counts, agent.Count{StepID: node.ID, Rows: n})
		}
	}
	return counts
}
