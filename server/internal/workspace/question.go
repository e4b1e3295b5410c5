package workspace

import (
	"context"

	"headrace/server/internal/runner"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/graph"
	"headrace/shared/lang"
)

// maxCounters bounds the row counts that work at once. They have slots of their own, so no preview waits for one.
const maxCounters = 2

// Subject is the pipeline that a question is about.
type Subject struct {
	Files  change.Files `json:"files,omitempty" doc:"Any version of the pipeline, saved or not; by default the current one."`
	Inputs Inputs       `json:"inputs,omitempty"`
}

// Step is the frame that a question is about.
type Step struct {
	Subject
	Frame *graph.Port `json:"frame,omitempty" doc:"By default the result."`
}

// ask puts a question to the runner in one of the slots, and keeps the facts found on the way.
// It returns the reason if the pipeline gave no answer.
func (s *Service) ask(ctx context.Context, caller Caller, id string, subject Subject, in slots,
	question func(*change.Pipeline, runner.Request) (*runner.Outcome, error),
) (*lang.Diagnostic, error) {
	item, err := s.Get(caller, id)
	if err != nil {
		return nil, err
	}
	pipeline := change.Open(item.Files, check.Options{})
	if len(subject.Files) > 0 {
		if err := checkFiles(subject.Files); err != nil {
			return nil, err
		}
		saved := pipeline
		pipeline = saved.Edited(subject.Files)
		if problem, err := s.held(caller, id, saved, pipeline); problem != nil || err != nil {
			return problem, err
		}
	}
	request := s.request(caller, pipeline.Text, item.Facts)
	if request.Inputs, err = subject.Inputs.decode(); err != nil {
		return nil, err
	}
	free, err := in.take(ctx)
	if err != nil {
		return nil, err
	}
	defer free()
	outcome, err := question(pipeline, request)
	if err != nil {
		return nil, err
	}
	if outcome.Program != nil {
		if _, err := s.keepFacts(caller, item, outcome.Facts); err != nil {
			return nil, err
		}
	}
	if outcome.Record.Failure != nil {
		return locate(pipeline, outcome), nil
	}
	return nil, nil
}

func (s *Service) askStep(ctx context.Context, caller Caller, id string, about Step,
	question func(runner.Request, runner.Pick) *runner.Outcome,
) (*lang.Diagnostic, error) {
	return s.ask(ctx, caller, id, about.Subject, s.previewSlots, func(pipeline *change.Pipeline, request runner.Request) (*runner.Outcome, error) {
		port := about.Frame
		if port == nil {
			return question(request, nil), nil
		}
		step := pipeline.Step(port.Node)
		if step == nil || port.Port < 0 || port.Port >= len(step.Outputs) {
			return nil, Refuse(NotFound, "The pipeline has no step %q with an output %d.", port.Node, port.Port)
		}
		return question(request, func(program *check.Program) *check.Frame { return program.Steps[step.Index].Outputs[port.Port] }), nil
	})
}

// RowCount is how many rows one output of a step has.
type RowCount struct {
	graph.Port
	Rows   int64 `json:"rows"`
	Failed bool  `json:"failed,omitempty" doc:"The step, or one before it, fails on the data, so it has no count."`
}

// CountRows calls found for each output of each step that can run, as soon as its rows are known.
// Of two counts for one output, the later is right.
func (s *Service) CountRows(ctx context.Context, caller Caller, id string, subject Subject, found func(RowCount)) error {
	_, err := s.ask(ctx, caller, id, subject, s.countSlots, func(pipeline *change.Pipeline, request runner.Request) (*runner.Outcome, error) {
		return s.runner.Counts(ctx, request, func(count runner.Count) {
			if count.Step < len(pipeline.Graph.Nodes) {
				port := graph.Port{Node: pipeline.Graph.Nodes[count.Step].ID, Port: count.Port}
				found(RowCount{Port: port, Rows: count.Rows, Failed: count.Failure != nil})
			}
		}), nil
	})
	return err
}
