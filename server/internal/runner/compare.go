package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// Side is a frame of some version of a pipeline.
type Side struct {
	Request
	Frame Pick // never nil
}

// RowDiff is how the rows of two frames differ. Each Page's Total counts all the rows of its kind.
type RowDiff struct {
	// Dropped and Added are the rows that only one side has, going by the columns that both have.
	// They are nil if there are no such columns, or if the earlier frame cannot be computed.
	Dropped, Added *Page
	After          *Page
}

// CompareRows computes two frames in full, writing nothing, and returns up to limit rows of each kind.
// The outcome is the later frame's.
func (r *Runner) CompareRows(ctx context.Context, before, after Side, limit int64) (*RowDiff, *Outcome) {
	var diff *RowDiff
	outcome := r.ask(ctx, after.Request, after.Frame, func(j *job, node *plan.Node) error {
		nodes := []*plan.Node{node}
		before.Exact = j.request.Exact
		if checked, err := r.Check(ctx, before.Request); err == nil {
			if old := before.Frame(checked.Program); old != nil && old.Node != nil {
				nodes = append(nodes, unwritten(old.Node))
			}
		}
		if err := j.backend.prepare(ctx, nodes); err != nil {
			return err
		}
		diff = &RowDiff{}
		return j.compareRows(ctx, nodes, limit, diff)
	})
	if outcome.Record.Failure != nil {
		return nil, outcome
	}
	return diff, outcome
}

// compareRows fills in diff from the later node and, if there is one, the earlier.
func (j *job) compareRows(ctx context.Context, nodes []*plan.Node, limit int64, diff *RowDiff) error {
	if len(nodes[0].Columns) == 0 {
		diff.After = &Page{}
		return nil
	}
	table, err := j.store(ctx, nodes[0])
	if err != nil {
		return err
	}
	later := table.relation(nodes[0].Columns)
	if diff.After, err = j.page(ctx, later, 0, limit); err != nil || len(nodes) == 1 {
		return err
	}
	laterKey, earlierKey := rowKeys(nodes[0].Columns, nodes[1].Columns)
	if laterKey == "" {
		return nil
	}
	if table, err = j.store(ctx, nodes[1]); j.failsOnData(err) { // which may be what the change mends
		return nil
	} else if err != nil {
		return err
	}
	earlier := table.relation(nodes[1].Columns)
	if diff.Dropped, err = j.surplus(ctx, earlier, earlierKey, later, laterKey, limit); err != nil {
		return err
	}
	diff.Added, err = j.surplus(ctx, later, laterKey, earlier, earlierKey, limit)
	return err
}

// rowKeys returns, for each of two tables, a hash of the columns that have the same name and type in both.
func rowKeys(a, b []types.Column) (aKey, bKey string) {
	var aValues, bValues []string
	for i, column := range a {
		at := slices.IndexFunc(b, func(other types.Column) bool { return other.Name == column.Name && other.Type.Equal(column.Type) })
		if at < 0 {
			continue
		}
		form := "%s"
		if column.Type.IsFloat() { // the last digits of a sum depend on the order in which threads finish
			form = "printf('%%.11e', %s::DOUBLE)"
		}
		aValues, bValues = append(aValues, fmt.Sprintf(form, sqlgen.ResultColumn(i))), append(bValues, fmt.Sprintf(form, sqlgen.ResultColumn(at)))
	}
	if aValues == nil {
		return "", ""
	}
	return "hash(" + strings.Join(aValues, ", ") + ")", "hash(" + strings.Join(bValues, ", ") + ")"
}

// surplus returns the first of the rows that one table has more often than another.
func (j *job) surplus(ctx context.Context, rows relation, key string, others relation, otherKey string, limit int64) (*Page, error) {
	total, err := j.session.Exec(ctx, fmt.Sprintf(`CREATE OR REPLACE TABLE memory.main.surplus AS
		SELECT place FROM (SELECT rowid AS place, %s AS key FROM %s)
		LEFT JOIN (SELECT %s AS key, count(*) AS n FROM %s GROUP BY 1) USING (key)
		QUALIFY row_number() OVER (PARTITION BY key ORDER BY place) > coalesce(n, 0)`, key, rows.from, otherKey, others.from))
	if err != nil {
		return nil, err
	}
	page := &Page{Columns: rows.columns, Total: total}
	page.Rows, err = j.collect(ctx, fmt.Sprintf("%s WHERE rowid IN (SELECT place FROM memory.main.surplus ORDER BY place LIMIT %d) ORDER BY rowid",
		rows.selectAll(), limit), rows.columns)
	return page, err
}
