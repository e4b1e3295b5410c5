package runner

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// Pick returns a frame of a checked program, or nil if it has no such frame. A nil Pick means the result.
type Pick func(*check.Program) *check.Frame

// ask checks a text and calls question with the plan of one frame, once the engine can compute it.
// No writer runs, errors in other steps do not stop it, and it ends with ctx. question is called
// a second time if a guessed type proves wrong.
func (r *Runner) ask(ctx context.Context, request Request, pick Pick, question func(*job, *plan.Node) error) *Outcome {
	return r.newJob(request).ask(ctx, pick, question)
}

func (j *job) ask(ctx context.Context, pick Pick, question func(*job, *plan.Node) error) *Outcome {
	j.isQuestion, j.wantsCode = true, &codeWanted{pick: pick}
	return j.execute(ctx, func(*Outcome) error {
		frame := j.checked.Program.Result
		if pick != nil {
			frame = pick(j.checked.Program)
		}
		if frame == nil || frame.Node == nil {
			if failure := j.blocker(frame); failure != nil {
				return failure
			}
			return &Failure{Class: ClassNoResult, Message: diag.Textf("there is no frame to show")}
		}
		node := unwritten(frame.Node)
		if err := j.stage(openingStage, func() error { return j.backend.prepare(ctx, []*plan.Node{node}) }); err != nil {
			return err
		}
		return j.stage("preview", func() error { return blame(node, question(j, node)) })
	})
}

// from returns a subquery with a node's rows in any order, in columns named by sqlgen.ResultColumn.
func (j *job) from(node *plan.Node) string {
	options := j.sqlOptions()
	options.AnyOrder = true
	return "(" + sqlgen.Compile(node, options) + ")"
}

// decodeRows runs a query of few rows, and decodes each as a Row: an array or a slice.
func decodeRows[Row any](ctx context.Context, j *job, sql string) ([]Row, error) {
	encoded, err := j.collect(ctx, sql, nil)
	rows := make([]Row, len(encoded))
	for i, row := range encoded {
		if err := json.Unmarshal(row, &rows[i]); err != nil {
			return nil, err
		}
	}
	return rows, err
}

func (j local) count(ctx context.Context, node *plan.Node) (int64, error) {
	rows, err := decodeRows[[1]int64](ctx, j.job, "SELECT count(*) FROM "+j.from(node))
	if err != nil {
		return 0, err
	}
	return rows[0][0], nil
}

// framesOf returns every output of every step that can run, inputs first.
func framesOf(program *check.Program) (frames []*check.Frame) {
	for _, step := range program.Steps {
		frames = append(frames, step.Outputs...)
	}
	return slices.DeleteFunc(frames, func(frame *check.Frame) bool { return frame.Node == nil })
}

// cells runs a query of few rows, and returns them as a compact page shows them.
func (j *job) cells(ctx context.Context, sql string, columnTypes ...types.Type) ([][]*string, error) {
	page := Page{compact: true}
	for _, t := range columnTypes {
		page.Columns = append(page.Columns, types.Column{Type: t})
	}
	var err error
	page.Rows, err = j.collect(ctx, sql, page.Columns)
	return page.Cells(), err
}

// wholeNumber reads a count that cells returned.
func wholeNumber(cell *string) int64 {
	number, _ := strconv.ParseInt(*cell, 10, 64)
	return number
}

// hold computes some columns of a node once, for several queries to read, and returns their table.
func (j *job) hold(ctx context.Context, node *plan.Node, columns []int) (string, error) {
	from := j.from(project(node, columns))
	if _, isScan := node.Op.(*plan.Scan); cheapToReread(node) || isScan && !slices.Contains(j.uncached, node) {
		return from, nil
	}
	_, err := j.session.Exec(ctx, "CREATE OR REPLACE TABLE held AS FROM "+from)
	return "held", err
}
