package runner

import (
	"context"
	"encoding/json"
	"math"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
)

// PreviewOptions choose the rows of a preview.
type PreviewOptions struct {
	// Frame picks a frame of the checked program, or nil if it has no such frame. Unset, it picks the result.
	Frame         func(*check.Program) *check.Frame
	Offset, Limit int64
	// Count asks for Page.Total even if that takes another query.
	Count bool
}

// Preview computes some rows of one frame. It writes nothing, and errors in other steps do not stop it.
func (r *Runner) Preview(ctx context.Context, request Request, options PreviewOptions) *Outcome {
	j := r.newJob(request)
	return j.execute(ctx, func(outcome *Outcome) error {
		frame := j.checked.Program.Result
		if options.Frame != nil {
			frame = options.Frame(j.checked.Program)
		}
		if frame == nil || frame.Node == nil {
			if failure := j.blocker(frame); failure != nil {
				return failure
			}
			return &Failure{Class: ClassNoResult, Message: diag.Textf("there is no frame to show")}
		}
		node := unwritten(frame.Node)
		if err := j.stage("open", func() error { return j.prepare(ctx, []*plan.Node{node}) }); err != nil {
			return err
		}
		return j.stage("preview", func() (err error) {
			outcome.Page, err = j.preview(ctx, node, options)
			return blame(node, err)
		})
	})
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

func (j *job) count(ctx context.Context, node *plan.Node) (int64, error) {
	options := j.sqlOptions()
	options.AnyOrder = true
	rows, err := j.collect(ctx, "SELECT count(*) FROM ("+sqlgen.Compile(node, options)+")", nil)
	if err != nil {
		return 0, err
	}
	var row [1]int64
	err = json.Unmarshal(rows[0], &row)
	return row[0], err
}
