package workspace

import (
	"cmp"
	"context"
	"io"

	"headrace/server/internal/runner"
	"headrace/shared/chart"
	"headrace/shared/lang"
)

const defaultTopValues = 5

// ProfileRequest picks columns of a frame.
type ProfileRequest struct {
	Step
	Columns []int `json:"columns" minItems:"1" maxItems:"100" doc:"Their positions, from 0."`
	Values  int   `json:"values,omitempty" minimum:"0" maximum:"200" doc:"How many of the commonest values to list; 5 if left out."`
}

// Profiles holds a summary of each column asked for, or the reason why there is none.
type Profiles struct {
	Profiles []runner.ColumnProfile `json:"profiles,omitempty"`
	Problem  *lang.Diagnostic       `json:"problem,omitempty"`
}

// Profiles sums up columns of one step, over all of its rows.
func (s *Service) Profiles(ctx context.Context, caller Caller, id string, request ProfileRequest) (answer Profiles, err error) {
	answer.Problem, err = s.askStep(ctx, caller, id, request.Step, func(run runner.Request, frame runner.Pick) (outcome *runner.Outcome) {
		answer.Profiles, outcome = s.runner.Profiles(ctx, run, frame, request.Columns)
		return outcome
	})
	for i, profile := range answer.Profiles {
		answer.Profiles[i].Top = profile.Top[:min(len(profile.Top), cmp.Or(request.Values, defaultTopValues))]
	}
	return answer, err
}

// ChartRequest picks a frame and how to draw it.
type ChartRequest struct {
	Step
	Chart *chart.Chart `json:"chart,omitempty" doc:"By default one that suits the columns."`
}

// ChartAnswer holds a chart, or the reason why the step has no rows to draw.
type ChartAnswer struct {
	Charted *runner.Charted  `json:"charted,omitempty"`
	Problem *lang.Diagnostic `json:"problem,omitempty"`
}

// Chart computes a chart of one step.
func (s *Service) Chart(ctx context.Context, caller Caller, id string, request ChartRequest) (answer ChartAnswer, err error) {
	answer.Problem, err = s.askStep(ctx, caller, id, request.Step, func(run runner.Request, frame runner.Pick) (outcome *runner.Outcome) {
		answer.Charted, outcome = s.runner.Chart(ctx, run, frame, request.Chart)
		return outcome
	})
	return answer, err
}

// ExportChart writes a chart's points as CSV. If they cannot be computed, w gets nothing.
func (s *Service) ExportChart(ctx context.Context, caller Caller, id string, request ChartRequest, w io.Writer) error {
	answer, err := s.Chart(ctx, caller, id, request)
	switch {
	case err != nil:
		return err
	case answer.Problem != nil:
		return Refuse(Invalid, "The chart cannot be computed: %s.", answer.Problem.Message)
	case answer.Charted.Drawing == nil:
		return Refuse(Invalid, "The chart cannot be drawn: %s.", answer.Charted.Misfit)
	}
	return s.runner.ExportDrawing(ctx, answer.Charted.Drawing, w)
}
