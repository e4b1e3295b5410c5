package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"headrace/server/internal/runner"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/lang"
	"headrace/shared/types"
)

const (
	// MaxPageRows is the most rows that one page holds.
	MaxPageRows     = 1000
	defaultPageRows = 100
)

// Inputs holds values for a pipeline's parameters. They stay JSON, so that no large integer is rounded.
type Inputs map[string]json.RawMessage

func (in Inputs) decode() (map[string]any, error) {
	values := make(map[string]any, len(in))
	for name, raw := range in {
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.UseNumber()
		var value any
		if err := decoder.Decode(&value); err != nil {
			return nil, Refuse(Invalid, "The input %q is not JSON.", name)
		}
		values[name] = value
	}
	return values, nil
}

// Window picks rows of a table.
type Window struct {
	Offset int64 `json:"offset,omitempty" query:"offset" minimum:"0"`
	Limit  int64 `json:"limit,omitempty" query:"limit" minimum:"0" maximum:"1000" doc:"100 if left out."`
}

func (w Window) limit() int64 {
	if w.Limit <= 0 {
		return defaultPageRows
	}
	return min(w.Limit, MaxPageRows)
}

// Page is some rows of a table.
type Page struct {
	Columns []types.Column `json:"columns"`
	Rows    [][]*string    `json:"rows" doc:"Cells are text or null, so that no number loses digits."`
	Offset  int64          `json:"offset"`
	Total   int64          `json:"total" doc:"The rows in the whole table, or -1 if they were not counted."`
}

func newPage(page *runner.Page, window Window) *Page {
	return &Page{
		Columns: append([]types.Column{}, page.Columns...),
		Rows:    append([][]*string{}, page.Cells()...),
		Offset:  window.Offset,
		Total:   page.Total,
	}
}

// PreviewRequest picks a frame and its rows.
type PreviewRequest struct {
	Step
	Window
	SkipCount bool `json:"skip_count,omitempty" doc:"Leaves the rows uncounted if counting would take another query."`
}

// Preview holds rows, or the reason why there are none.
type Preview struct {
	Page    *Page            `json:"page,omitempty"`
	Problem *lang.Diagnostic `json:"problem,omitempty"`
}

// Preview computes rows of one step. It writes no data file.
func (s *Service) Preview(ctx context.Context, caller Caller, id string, request PreviewRequest) (Preview, error) {
	var preview Preview
	var err error
	preview.Problem, err = s.askStep(ctx, caller, id, request.Step, func(run runner.Request, frame runner.Pick) *runner.Outcome {
		options := runner.PreviewOptions{Frame: frame, Offset: request.Offset, Limit: request.limit(), Count: !request.SkipCount}
		outcome := s.runner.Preview(ctx, run, options)
		if outcome.Page != nil {
			preview.Page = newPage(outcome.Page, request.Window)
		}
		return outcome
	})
	return preview, err
}

// locate puts a failure in the form in which the editor shows mistakes.
func locate(pipeline *change.Pipeline, outcome *runner.Outcome) *lang.Diagnostic {
	failure := outcome.Record.Failure
	found := diag.Diagnostic{Code: failure.Class, Severity: diag.Error, Message: failure.Message, Hint: failure.Hint}
	var node string
	if step := failure.Step; step != nil && step.Index < len(pipeline.Graph.Nodes) {
		found.Span, node = step.Span, pipeline.Graph.Nodes[step.Index].ID
	} else if outcome.Program != nil {
		// A mistake outside any step, as in the syntax, has its place among the diagnostics.
		mistakes := outcome.Program.Diagnostics
		if i := slices.IndexFunc(mistakes, func(d diag.Diagnostic) bool { return slices.Equal(d.Message, failure.Message) }); i >= 0 {
			found.Span = mistakes[i].Span
		}
	}
	problem := lang.Diagnostics(pipeline.Text, []diag.Diagnostic{found})[0]
	problem.Node = node
	return &problem
}
