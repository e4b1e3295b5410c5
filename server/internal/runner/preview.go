package runner

import (
	"context"
	"encoding/json"
	"math"

	"headrace/shared/plan"
)

// PreviewOptions choose the rows of a preview.
type PreviewOptions struct {
	Frame         Pick
	Offset, Limit int64
	// Count asks for Page.Total even if that takes another query.
	Count bool
}

// Preview computes some rows of one frame. It writes nothing, and errors in other steps do not stop it.
func (r *Runner) Preview(ctx context.Context, request Request, options PreviewOptions) *Outcome {
	defer r.previews.begin()()
	var page *Page
	outcome := r.ask(ctx, request, options.Frame, func(j *job, node *plan.Node) (err error) {
		page, err = j.preview(ctx, node, options)
		return err
	})
	if outcome.Record.Failure == nil {
		outcome.Page = page
	}
	return outcome
}

func (j *job) preview(ctx context.Context, node *plan.Node, options PreviewOptions) (*Page, error) {
	page := &Page{Columns: node.Columns, Rows: []json.RawMessage{}}
	if len(node.Columns) == 0 {
		return page, nil
	}
	offset, limit := min(max(options.Offset, 0), math.MaxInt64/4), min(max(options.Limit, 0), math.MaxInt64/4)
	// One row more than was asked for tells whether these are the last.
	rows, err := j.collect(ctx, j.compile(slice(node, offset, limit+1)), node.Columns)
	if err != nil {
		return nil, err
	}
	got := int64(len(rows))
	page.Rows, page.Total = rows[:min(got, limit)], -1
	switch {
	case got <= limit && (got > 0 || offset == 0):
		page.Total = offset + got
	case options.Count:
		page.Total, err = j.count(ctx, node)
	}
	return page, err
}
