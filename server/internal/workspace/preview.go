package workspace

import (
	"bytes"
	"cmp"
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

// View picks rows of a table, after searching and sorting all of them.
type View struct {
	Window
	Search    string `json:"search,omitempty" query:"search" maxLength:"1000" doc:"Keeps the rows in which some cell holds this text, in any letter case."`
	Order     string `json:"order,omitempty" query:"order" enum:"ascending,descending" doc:"Sorts the rows, with nulls last and ties in their own order."`
	SortBy    int    `json:"sort_by,omitempty" query:"sort_by" minimum:"0" doc:"The position, from 0, of the column that order is about."`
	Columns   []int  `json:"columns,omitempty" query:"columns" maxItems:"1000" doc:"The positions of the columns to return; by default all."`
	Compact   bool   `json:"compact,omitempty" query:"compact" doc:"Cuts cells after 200 characters, adding an ellipsis, and a page to 25,000 cells."`
	SkipCount bool   `json:"skip_count,omitempty" query:"skip_count" doc:"Leaves the rows uncounted if counting would take another query."`
}

func (v View) options() runner.View {
	view := runner.View{Offset: v.Offset, Limit: v.limit(), Count: !v.SkipCount, Search: v.Search, Compact: v.Compact}
	if len(v.Columns) > 0 {
		view.Columns = v.Columns
	}
	if v.Order != "" {
		view.Sort = &runner.Sort{Column: v.SortBy, Descending: v.Order == "descending"}
	}
	return view
}

// Page is some rows of a table.
type Page struct {
	Columns []types.Column `json:"columns"`
	Rows    [][]*string    `json:"rows" doc:"Cells are text or null, so that no number loses digits."`
	Offset  int64          `json:"offset"`
	Limit   int64          `json:"limit" doc:"How many rows a full page has."`
	Total   int64          `json:"total" doc:"The rows in the whole table, or -1 if they were not counted."`
}

func newPage(page *runner.Page, window Window) *Page {
	return &Page{
		Columns: append([]types.Column{}, page.Columns...),
		Rows:    append([][]*string{}, page.Cells()...),
		Offset:  window.Offset,
		Limit:   cmp.Or(page.Limit, window.limit()),
		Total:   page.Total,
	}
}

// PreviewRequest picks a frame and its rows.
type PreviewRequest struct {
	Step
	View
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
		options := request.options()
		options.Frame = frame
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
