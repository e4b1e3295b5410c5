package copilot

import (
	"time"

	"headrace/server/internal/runner"
)

// RunHistory is what some runs took, oldest first.
type RunHistory struct {
	Runs  []PastRun   `json:"runs"`
	Steps []StepTimes `json:"steps" doc:"The steps that any of the runs timed, or just the selected ones."`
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
	Run     int     `json:"run" doc:"An index of runs."`
	Seconds float64 `json:"seconds"`
	Rows    int64   `json:"rows"`
}
