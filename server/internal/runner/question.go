package runner

import (
	"context"
	"encoding/json"
	"slices"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
)

// Pick returns a frame of a checked program, or nil if it has no such frame. A nil Pick means the result.
type Pick func(*check.Program) *check.Frame

// ask checks a text and calls question with the plan of one frame, once the engine can compute it.
// No writer runs, errors in other steps do not stop it, and it ends with ctx. question is called
// a second time if a guessed type proves wrong.
func (r *Runner) ask(ctx context.Context, request Request, pick Pick, question func(*job, *plan.Node) error) *Outcome {
	j := r.newJob(request)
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
		if err := j.stage("open", func() error { return j.prepare(ctx, []*plan.Node{node}) }); err != nil {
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

func (j *job) count(ctx context.Context, node *plan.Node) (int64, error) {
	rows, err := decodeRows[[1]int64](ctx, j, "SELECT count(*) FROM "+j.from(node))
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
