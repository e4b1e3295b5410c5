package workspace

import (
	"context"
	"errors"
	"slices"

	"headrace/server/internal/runner"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/lang"
)

// sampleRows is how many rows of each kind an effect shows.
const sampleRows = 100

// EffectRequest names two versions of a pipeline, neither of which need be saved.
type EffectRequest struct {
	Before change.Files `json:"before,omitempty" doc:"By default the current version."`
	After  change.Files `json:"after"`
	Inputs Inputs       `json:"inputs,omitempty"`
	Step   string       `json:"step,omitempty" doc:"The id of the step whose rows to compare; by default the result's are. A new step is compared with its input."`
}

// Effect is what a change does to the data, computed from all of it.
type Effect struct {
	Steps []StepEffect `json:"steps" doc:"The steps that the change touches."`
	// RowsBefore and RowsAfter are unset for a side that has no result or cannot run.
	RowsBefore *int64           `json:"rows_before,omitempty" doc:"The rows of the result."`
	RowsAfter  *int64           `json:"rows_after,omitempty"`
	Dropped    *Page            `json:"dropped,omitempty" doc:"Rows that are there only before, going by the columns that both sides have."`
	Added      *Page            `json:"added,omitempty" doc:"Rows that are there only after."`
	Sample     *Page            `json:"sample,omitempty" doc:"The first rows after."`
	Problem    *lang.Diagnostic `json:"problem,omitempty" doc:"Why there are no rows after."`
}

// StepEffect is one step's rows on each side that has the step and can run it.
type StepEffect struct {
	Node   string `json:"node"`
	Before *Flow  `json:"before,omitempty"`
	After  *Flow  `json:"after,omitempty"`
}

// Flow counts the rows of each input and each output of a step.
type Flow struct {
	In  []int64 `json:"in"`
	Out []int64 `json:"out"`
}

// Effect tries a change on the data. It writes no data file and saves no version.
func (s *Service) Effect(ctx context.Context, caller Caller, id string, request EffectRequest) (Effect, error) {
	item, err := s.Get(caller, id)
	if err != nil {
		return Effect{}, err
	}
	before := change.Open(item.Files, check.Options{})
	if len(request.Before) > 0 {
		if err := checkFiles(request.Before); err != nil {
			return Effect{}, err
		}
		saved := before
		before = saved.Edited(request.Before)
		if problem, err := s.held(caller, id, saved, before); problem != nil || err != nil {
			return Effect{Steps: []StepEffect{}, Problem: problem}, err
		}
	}
	if err := checkFiles(request.After); err != nil {
		return Effect{}, err
	}
	after := before.Edited(request.After)

	effect := Effect{Steps: []StepEffect{}}
	if err := s.compareRows(ctx, caller, id, before, after, request, &effect); err != nil {
		return Effect{}, err
	}
	was, is := counts{}, counts{}
	err = errors.Join(
		s.CountRows(ctx, caller, id, Subject{Files: before.Files(), Inputs: request.Inputs}, was.add),
		s.CountRows(ctx, caller, id, Subject{Files: after.Files(), Inputs: request.Inputs}, is.add))
	effect.RowsBefore, effect.RowsAfter = was.of(before.Graph.Result), is.of(after.Graph.Result)
	for _, node := range touched(before, after) {
		effect.Steps = append(effect.Steps, StepEffect{node, was.through(before, node), is.through(after, node)})
	}
	return effect, errors.Join(err, ctx.Err())
}

func (s *Service) compareRows(ctx context.Context, caller Caller, id string, before, after *change.Pipeline, request EffectRequest, effect *Effect) (err error) {
	subject := Subject{Files: after.Files(), Inputs: request.Inputs}
	effect.Problem, err = s.ask(ctx, caller, id, subject, s.previewSlots, func(_ *change.Pipeline, run runner.Request) (*runner.Outcome, error) {
		result := func(program *check.Program) *check.Frame { return program.Result }
		earlier, later := runner.Side{Request: run, Frame: result}, runner.Side{Request: run, Frame: result}
		earlier.Text = before.Text
		switch old, step := before.Step(request.Step), after.Step(request.Step); {
		case request.Step == "":
		case step == nil:
			return nil, Refuse(NotFound, "The changed pipeline has no step %q.", request.Step)
		case old == nil:
			earlier, later.Frame = runner.Side{Request: run, Frame: inputOf(step)}, outputOf(step)
		default:
			earlier.Frame, later.Frame = outputOf(old), outputOf(step)
		}
		diff, outcome := s.runner.CompareRows(ctx, earlier, later, sampleRows)
		if diff != nil {
			effect.Sample = newPage(diff.After, Window{})
		}
		if diff != nil && diff.Dropped != nil {
			effect.Dropped, effect.Added = newPage(diff.Dropped, Window{}), newPage(diff.Added, Window{})
		}
		return outcome, nil
	})
	return err
}

func outputOf(step *check.Step) runner.Pick {
	return func(program *check.Program) *check.Frame { return program.Steps[step.Index].Outputs[0] }
}

func inputOf(step *check.Step) runner.Pick {
	return func(program *check.Program) *check.Frame {
		if inputs := program.Steps[step.Index].Inputs; len(inputs) > 0 {
			return inputs[0]
		}
		return nil
	}
}

// touched returns the ids of the steps in a diff, and of those that read a value which it changes.
func touched(before, after *change.Pipeline) (ids []string) {
	diff, changed := change.Compare(before, after), map[string]bool{}
	for _, node := range slices.Concat(diff.Bindings, diff.Steps) {
		changed[node.ID] = true
	}
	for _, node := range slices.Concat(after.Graph.Bindings, after.Graph.Nodes) {
		changed[node.ID] = changed[node.ID] || slices.ContainsFunc(node.Uses, func(id string) bool { return changed[id] })
	}
	for _, node := range slices.Concat(after.Graph.Nodes, before.Graph.Nodes) {
		if changed[node.ID] {
			ids, changed[node.ID] = append(ids, node.ID), false
		}
	}
	return ids
}

// counts holds the rows of the outputs that could be computed.
type counts map[graph.Port]int64

func (c counts) add(count RowCount) {
	if c[count.Port] = count.Rows; count.Failed {
		delete(c, count.Port)
	}
}

func (c counts) of(port *graph.Port) *int64 {
	if port != nil {
		if rows, known := c[*port]; known {
			return &rows
		}
	}
	return nil
}

func (c counts) through(pipeline *change.Pipeline, id string) *Flow {
	step := pipeline.Step(id)
	if step == nil || c.of(&graph.Port{Node: id}) == nil {
		return nil
	}
	flow := &Flow{In: []int64{}}
	for _, input := range pipeline.Graph.Nodes[step.Index].Inputs {
		flow.In = append(flow.In, c[input])
	}
	for port := range step.Outputs {
		flow.Out = append(flow.Out, c[graph.Port{Node: id, Port: port}])
	}
	return flow
}

// Warnings is what the data says about a pipeline.
type Warnings struct {
	Warnings []lang.Diagnostic `json:"warnings"`
	Problem  *lang.Diagnostic  `json:"problem,omitempty" doc:"Why the data could not be looked at."`
}

// Warnings runs the local checks on a version of a pipeline.
func (s *Service) Warnings(ctx context.Context, caller Caller, id string, subject Subject) (Warnings, error) {
	answer := Warnings{Warnings: []lang.Diagnostic{}}
	var err error
	answer.Problem, err = s.ask(ctx, caller, id, subject, s.countSlots, func(pipeline *change.Pipeline, request runner.Request) (*runner.Outcome, error) {
		inspection, err := s.runner.Inspect(ctx, request)
		if failure, failed := errors.AsType[*runner.Failure](err); failed {
			return &runner.Outcome{Record: runner.Record{Failure: failure}}, nil
		} else if err != nil {
			return nil, err
		}
		found := make([]diag.Diagnostic, len(inspection.Findings))
		for i, finding := range inspection.Findings {
			found[i] = finding.Diagnostic
		}
		answer.Warnings = lang.Diagnostics(pipeline.Text, found)
		for i, finding := range inspection.Findings {
			if finding.Step < len(pipeline.Graph.Nodes) {
				answer.Warnings[i].Node = pipeline.Graph.Nodes[finding.Step].ID
			}
		}
		return &runner.Outcome{Checked: inspection.Checked}, nil
	})
	return answer, err
}
