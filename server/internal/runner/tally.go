package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// Tally is a frame in counts alone, so a model may see all of it.
type Tally struct {
	Rows int64
	// Nulls is by column. Taking the columns as one key, Distinct counts the keys and Repeated the rows that share theirs.
	Nulls              []int64
	Distinct, Repeated int64
	// Sides are the left and the right of a join on equal keys.
	Sides []SideTally
}

// SideTally is one input of a join.
type SideTally struct {
	Rows, Unmatched int64
	// RepeatedKeys counts the matched keys that several rows have, and Most the rows of the commonest.
	RepeatedKeys, Most int64
}

// Tally counts a frame's rows, and the nulls and duplicates of some of its columns. With no
// columns, it looks at the inputs of a join instead. It writes nothing.
func (r *Runner) Tally(ctx context.Context, request Request, pick Pick, columns []string) (Tally, *Failure) {
	var tally Tally
	outcome := r.ask(ctx, request, pick, func(j *job, node *plan.Node) (err error) {
		if len(columns) > 0 {
			tally, err = j.tallyColumns(ctx, node, columns)
			return err
		}
		if tally.Rows, err = j.backend.count(ctx, node); err == nil {
			tally.Sides, err = j.tallySides(ctx, pick(j.checked.Program).Step)
		}
		return err
	})
	return tally, outcome.Record.Failure
}

func (j *job) tallyColumns(ctx context.Context, node *plan.Node, columns []string) (Tally, error) {
	var keys, nulls []string
	for _, name := range columns {
		at := slices.IndexFunc(node.Columns, func(column types.Column) bool { return column.Name == name })
		if at < 0 {
			return Tally{}, &Failure{Class: ClassCheck, Message: diag.Textf("there is no column %q", diag.Data(name))}
		}
		keys = append(keys, sqlgen.ResultColumn(at))
		nulls = append(nulls, fmt.Sprintf("(sum(n) FILTER (%s IS NULL))::VARCHAR", sqlgen.ResultColumn(at)))
	}
	rows, err := j.probe(ctx, fmt.Sprintf(
		"SELECT sum(n)::VARCHAR, count(*)::VARCHAR, (sum(n) FILTER (n > 1))::VARCHAR, %s FROM (SELECT %s, count(*) AS n FROM input_0 GROUP BY ALL)",
		strings.Join(nulls, ", "), strings.Join(keys, ", ")), node)
	if err != nil {
		return Tally{}, err
	}
	tally := Tally{Rows: number(rows[0][0]), Distinct: number(rows[0][1]), Repeated: number(rows[0][2])}
	for _, cell := range rows[0][3:] {
		tally.Nulls = append(tally.Nulls, number(cell))
	}
	return tally, nil
}

func (j *job) tallySides(ctx context.Context, step *check.Step) ([]SideTally, error) {
	node, join := joinOf(step)
	if join == nil || len(join.On) == 0 {
		return nil, nil
	}
	rows, err := j.probe(ctx, keyCountSQL(node), node.Inputs...)
	if err != nil {
		return nil, err
	}
	var sides []SideTally
	for cells := range slices.Chunk(rows[0][2:], sideColumns) {
		var side joinSide
		side.read(cells)
		sides = append(sides, SideTally{Rows: side.rows, Unmatched: side.unmatched, RepeatedKeys: side.repeated, Most: side.most})
	}
	return sides, nil
}

// joinOf returns the node at which a join step joins, or nils for any other step.
func joinOf(step *check.Step) (*plan.Node, *plan.Join) {
	for node := step.Outputs[0].Node; step.Op == "join" && node != nil && len(node.Inputs) > 0; node = node.Inputs[0] {
		if join, ok := node.Op.(*plan.Join); ok {
			return node, join
		}
	}
	return nil, nil
}
