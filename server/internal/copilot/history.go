package copilot

import (
	"cmp"
	"slices"
	"time"

	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
)

// How many runs Lineage looks at.
const defaultRuns, mostRuns = 10, 50

// RunHistory is what some runs took, oldest first.
type RunHistory struct {
	Runs  []PastRun   `json:"runs"`
	Steps []StepTimes `json:"steps" doc:"The steps that any of the runs needed, or just the selected ones."`
}

// PastRun is a run without anything that could hold a value.
type PastRun struct {
	ID      string        `json:"id"`
	Started time.Time     `json:"started"`
	Version int64         `json:"version"`
	Status  runner.Status `json:"status"`
	Seconds float64       `json:"seconds"`
	Rows    *int64        `json:"rows,omitempty" doc:"Of the result."`
	Class   string        `json:"class,omitempty" doc:"Of the error."`
	Step    string        `json:"step,omitempty" doc:"The id of the step that failed."`
}

// StepTimes is one series of a chart.
type StepTimes struct {
	ID    string     `json:"id"`
	Name  string     `json:"name"`
	Times []StepTime `json:"times"`
}

// StepTime is one step in one run.
type StepTime struct {
	Run     int               `json:"run" doc:"An index of runs."`
	Status  runner.StepStatus `json:"status" enum:"done,failed,unfinished"`
	Seconds float64           `json:"seconds"`
	Shared  bool              `json:"shared,omitempty" doc:"The seconds are those of the query that computed this step together with others. Only a profiled run times each."`
	Rows    *int64            `json:"rows,omitempty" doc:"Missing if they were not counted."`
}

// runHistory returns the latest runs that have ended. Steps are followed from version to version by their ids.
func (s *Service) runHistory(caller workspace.Caller, item workspace.Item, limit int, selected []string) (*RunHistory, error) {
	if limit = cmp.Or(limit, defaultRuns); limit < 0 || limit > mostRuns {
		return nil, workspace.Refuse(workspace.Invalid, "Lineage looks at 1 to %d runs.", mostRuns)
	}
	runs, err := s.config.Workspace.Runs(caller, item.ID, limit+1)
	if err != nil {
		return nil, err
	}
	runs = slices.DeleteFunc(runs, func(run workspace.Run) bool { return run.Status == runner.Running })
	if runs = runs[:min(len(runs), limit)]; len(runs) == 0 {
		return nil, workspace.Refuse(workspace.Invalid, "This pipeline has not run yet, so there is no history to ask about.")
	}
	slices.Reverse(runs)
	history := &RunHistory{Steps: []StepTimes{}}
	for i, run := range runs {
		history.Runs = append(history.Runs, pastRun(run))
		report, err := s.config.Workspace.Report(caller, item.ID, run.ID)
		if err != nil {
			return nil, err
		}
		for _, step := range report.Steps {
			if step.Status != runner.StepUnused && (len(selected) == 0 || slices.Contains(selected, step.Node)) {
				history.add(step.Node, cmp.Or(step.Name, step.Step.Op), stepTime(i, run, step.StepReport))
			}
		}
	}
	return history, nil
}

func stepTime(place int, run workspace.Run, step runner.StepReport) StepTime {
	timed := StepTime{Run: place, Status: step.Status, Shared: step.Seconds == nil}
	if step.Seconds != nil {
		timed.Seconds = *step.Seconds
	} else if at := slices.IndexFunc(run.Stages, func(stage runner.Stage) bool { return stage.Name == step.Stage }); at >= 0 {
		timed.Seconds = run.Stages[at].Seconds
	}
	if len(step.Outputs) > 0 && step.Outputs[0].Rows >= 0 {
		timed.Rows = &step.Outputs[0].Rows
	}
	return timed
}

func pastRun(run workspace.Run) PastRun {
	past := PastRun{ID: run.ID, Started: run.Started, Version: run.Version, Status: run.Status, Seconds: run.Seconds}
	if run.Result != nil {
		past.Rows = &run.Result.Rows
	}
	if run.Failure != nil {
		past.Class = run.Failure.Class
	}
	if run.Problem != nil {
		past.Step = run.Problem.Node
	}
	return past
}

// add puts a time in its step's series, which takes the latest of the step's names.
func (h *RunHistory) add(id, name string, timed StepTime) {
	at := slices.IndexFunc(h.Steps, func(step StepTimes) bool { return step.ID == id })
	if at < 0 {
		at, h.Steps = len(h.Steps), append(h.Steps, StepTimes{ID: id})
	}
	h.Steps[at].Name, h.Steps[at].Times = name, append(h.Steps[at].Times, timed)
}
