package workspace

import (
	"context"
	"maps"
	"slices"

	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/shared/change"
)

// Report tells what became of each step in a run. It is kept apart, so that lists of runs stay small.
type Report struct {
	Steps []ReportedStep `json:"steps" doc:"Empty while the run goes on, and if it ended before its text was checked."`
}

// ReportedStep is a step as it was in the version that ran.
type ReportedStep struct {
	Node string `json:"node"`
	Name string `json:"name,omitempty"`
	Gist string `json:"gist" doc:"Its settings on one short line."`
	runner.StepReport
}

var reports = store.Bucket[Report]("run_reports") // by the run's key

func newReport(pipeline *change.Pipeline, steps []runner.StepReport) Report {
	report := Report{Steps: []ReportedStep{}}
	for i, step := range steps[:min(len(steps), len(pipeline.Graph.Nodes))] {
		node := pipeline.Graph.Nodes[i]
		report.Steps = append(report.Steps, ReportedStep{Node: node.ID, Name: node.Name, Gist: node.Gist, StepReport: step})
	}
	return report
}

// Report returns what is recorded of a run's steps.
func (s *Service) Report(caller Caller, id, runID string) (report Report, err error) {
	if _, err := s.Run(caller, id, runID); err != nil {
		return Report{}, err
	}
	err = s.db.View(func(tx *store.Tx) error {
		report, _, err = reports.Get(tx, caller.Key(id, runID))
		return err
	})
	report.Steps = append([]ReportedStep{}, report.Steps...)
	return report, err
}

// CompleteReport counts the rows that a run did not, and adds them to its report. A step
// whose files have changed since stays uncounted, since its count would not be the run's.
func (s *Service) CompleteReport(ctx context.Context, caller Caller, id, runID string) (Report, error) {
	report, err := s.Report(caller, id, runID)
	if err != nil {
		return Report{}, err
	}
	missing := map[string][]*runner.OutputRows{}
	for _, step := range report.Steps {
		for port, output := range step.Outputs {
			if output.Rows < 0 && output.Key != "" {
				missing[output.Key] = append(missing[output.Key], &step.Outputs[port])
			}
		}
	}
	if len(missing) == 0 {
		return report, nil
	}
	subject, err := s.subjectOf(caller, id, runID)
	if err != nil {
		return Report{}, err
	}
	_, err = s.ask(ctx, caller, id, subject, s.countSlots, func(_ *change.Pipeline, request runner.Request) (*runner.Outcome, error) {
		return s.runner.Recount(ctx, request, slices.Collect(maps.Keys(missing)), func(count runner.Count) {
			for _, output := range missing[count.Key] {
				if count.Failure == nil {
					output.Rows = count.Rows
				}
			}
		}), ctx.Err()
	})
	if err != nil {
		return Report{}, err
	}
	return report, s.db.Update(func(tx *store.Tx) error {
		key := caller.Key(id, runID)
		if _, kept, err := reports.Get(tx, key); !kept {
			return err
		}
		return reports.Put(tx, key, report)
	})
}

// subjectOf returns the version that a run ran, with its inputs.
func (s *Service) subjectOf(caller Caller, id, runID string) (subject Subject, err error) {
	run, err := s.Run(caller, id, runID)
	if err != nil {
		return Subject{}, err
	}
	subject.Inputs = run.Inputs
	subject.Files, err = s.RunFiles(caller, run)
	return subject, err
}
