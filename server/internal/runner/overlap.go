package runner

import (
	"context"
	"fmt"
	"strings"

	"headrace/shared/check"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
)

// Overlap reads the first rows of the left frame, and as many of the right as make so many cells.
const (
	overlapLeftRows   = 10_000
	overlapRightCells = 10_000_000
)

// Overlap is how the values of two frames' columns meet.
type Overlap struct {
	// LeftRows and RightRows are those that were read. A side is cut if it may have more.
	LeftRows, RightRows int64
	LeftCut, RightCut   bool
	// Pairs has those that share a value, by the names of the left column and the right.
	Pairs map[[2]string]SharedValues
}

// SharedValues describes the values that two columns both have. Null is not one.
type SharedValues struct {
	// Values counts them, and LeftRows the left rows that have one.
	Values, LeftRows int64
	// LeftUnique and RightUnique mean that none of them is in two rows of that side.
	LeftUnique, RightUnique bool
}

// Overlap compares every named column of a step's first input with every one of its second, in one pass over each.
func (r *Runner) Overlap(ctx context.Context, request Request, step int, columns func(*check.Step) (left, right []string)) (*Overlap, *Outcome) {
	j := r.newJob(request)
	j.background = true
	var overlap *Overlap
	outcome := j.execute(ctx, func(*Outcome) (err error) {
		join := j.checked.Program.Steps[step]
		if len(join.Inputs) == 2 && join.Inputs[0] != nil && join.Inputs[1] != nil && join.Inputs[0].Node != nil && join.Inputs[1].Node != nil {
			left, right := columns(join)
			overlap, err = j.overlap(ctx, join.Inputs[0], join.Inputs[1], left, right)
		}
		return err
	})
	return overlap, outcome
}

// overlapSQL counts each side's rows by column and value, and joins the counts. The right keeps only values of the left.
const overlapSQL = `WITH l AS MATERIALIZED (SELECT col, v, count(*) AS n FROM (%s) WHERE v IS NOT NULL GROUP BY ALL),
	r AS (SELECT col, v, count(*) AS n FROM (%s) WHERE v IN (SELECT v FROM l) GROUP BY ALL)
	SELECT l.col::VARCHAR, r.col::VARCHAR, count(*)::VARCHAR, sum(l.n)::VARCHAR, max(l.n)::VARCHAR, max(r.n)::VARCHAR
	FROM l JOIN r USING (v) GROUP BY l.col, r.col`

// cellsSQL gives a row for each cell of the columns, which it numbers from 1. Column 0 is a constant, by which the rows are counted.
func cellsSQL(table string, frame *check.Frame, names []string) string {
	cells := []string{"''"}
	for _, name := range names {
		at := frame.Schema.Index(name)
		cell := sqlgen.ResultColumn(at) + "::VARCHAR"
		if t := frame.Schema.Columns[at].Type; t.IsNumeric() && !t.IsInteger() { // so that 1, 1.0 and 1.00 read alike
			cell = `regexp_replace(` + sqlgen.ResultColumn(at) + `::DOUBLE::VARCHAR, '\.0$', '')`
		}
		cells = append(cells, cell)
	}
	return fmt.Sprintf("SELECT unnest(range(%d)) AS col, unnest([%s]) AS v FROM %s", len(cells), strings.Join(cells, ", "), table)
}

func (j *job) overlap(ctx context.Context, left, right *check.Frame, lefts, rights []string) (*Overlap, error) {
	rightRows := int64(overlapRightCells / (len(rights) + 1))
	sql := fmt.Sprintf(overlapSQL, cellsSQL("input_0", left, lefts), cellsSQL("input_1", right, rights))
	start := func(frame *check.Frame, rows int64) *plan.Node { return slice(unwritten(frame.Node), 0, rows) }
	rows, err := j.probe(ctx, sql, start(left, overlapLeftRows), start(right, rightRows))
	if err != nil {
		return nil, err
	}
	overlap := &Overlap{Pairs: map[[2]string]SharedValues{}}
	for _, row := range rows {
		switch l, r := number(row[0]), number(row[1]); {
		case l == 0 && r == 0:
			overlap.LeftRows, overlap.RightRows = number(row[4]), number(row[5])
		case l > 0 && r > 0:
			overlap.Pairs[[2]string{lefts[l-1], rights[r-1]}] = SharedValues{number(row[2]), number(row[3]), number(row[4]) == 1, number(row[5]) == 1}
		}
	}
	overlap.LeftCut, overlap.RightCut = overlap.LeftRows == overlapLeftRows, overlap.RightRows == rightRows
	return overlap, nil
}
