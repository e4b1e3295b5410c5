package runner

import (
	"context"
	"fmt"
	"slices"

	"headrace/server/internal/engine"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

var countType = types.Of(types.Int64)

// countChain counts, in one scan, a filter and those that follow it through steps that work
// row by row. Instead of being dropped, each row carries how many of the filters it has passed.
// It reports false if there is no such chain, or if a row that would have been dropped fails a later step.
func (c *counter) countChain(ctx context.Context, first *plan.Node) (bool, error) {
	chain := c.chainFrom(first)
	filters := slices.DeleteFunc(slices.Clone(chain), func(node *plan.Node) bool { return decider(node) != node })
	if len(filters) < 2 {
		return false, nil
	}
	tallied := tally(chain)
	passed := sqlgen.ResultColumn(len(tallied.Columns) - 1)
	groups, err := decodeRows[[2]int64](ctx, c.job, "SELECT "+passed+", count(*) FROM "+c.from(tallied)+" GROUP BY 1")
	if kind, _ := engine.KindOf(err); ctx.Err() != nil || kind == engine.Crashed {
		return false, err
	}
	for i, filter := range filters {
		if c.unchained[filter] = err != nil; err != nil {
			continue
		}
		var rows int64
		for _, group := range groups {
			if group[0] > int64(i) {
				rows += group[1]
			}
		}
		c.remember(filter, rows)
	}
	return err == nil, nil
}

// chainFrom follows row-by-row steps down from a filter, as far as the last filter still to be counted.
func (c *counter) chainFrom(node *plan.Node) []*plan.Node {
	if !rowByRow(node) || c.unchained[node] {
		return nil
	}
	var longest []*plan.Node
	for _, reader := range c.readers[node] {
		if rest := c.chainFrom(reader); len(rest) > len(longest) {
			longest = rest
		}
	}
	if longest == nil && !c.pending(node) {
		return nil
	}
	return append([]*plan.Node{node}, longest...)
}

// rowByRow reports whether what node makes of a row depends on no other row.
func rowByRow(node *plan.Node) bool {
	var exprs []*plan.Expr
	switch op := node.Op.(type) {
	case *plan.Filter:
		exprs = []*plan.Expr{op.Keep}
	case *plan.Project:
		if op.Rows != nil {
			return false
		}
		exprs = op.Exprs
	case *plan.Sort, *plan.Reverse, *plan.Write:
	default:
		return false
	}
	return !slices.ContainsFunc(exprs, func(e *plan.Expr) bool {
		return e.Any(func(part *plan.Expr) bool {
			return part.Rows != nil || slices.Contains([]plan.Form{plan.AggCall, plan.WinCall, plan.Over, plan.PerList}, part.Form)
		})
	})
}

// tally rewrites a chain to keep every row, with a last column that counts the filters passed.
func tally(chain []*plan.Node) *plan.Node {
	node := chain[0].Inputs[0]
	passed, filters := &plan.Expr{Form: plan.Literal, Type: countType, Value: int64(0)}, 0
	for _, step := range chain {
		var exprs []*plan.Expr
		switch op := step.Op.(type) {
		case *plan.Project:
			exprs = slices.Clone(op.Exprs)
		case *plan.Filter:
			for i := range step.Columns {
				exprs = append(exprs, columnOf(step.Columns, i))
			}
			passed = &plan.Expr{
				Form: plan.RowCall, Shape: plan.Series, Type: countType, Args: []*plan.Expr{passed, op.Keep},
				SQL: fmt.Sprintf("CASE WHEN {0} < %d THEN {0} WHEN {1} THEN %d ELSE %[1]d END", filters, filters+1),
			}
			filters++
		default:
			continue
		}
		columns := append(slices.Clip(step.Columns), types.Column{Type: countType})
		node = &plan.Node{Op: &plan.Project{Exprs: append(exprs, passed)}, Inputs: []*plan.Node{node}, Columns: columns}
		passed = columnOf(columns, len(columns)-1)
	}
	return node
}

func columnOf(columns []types.Column, index int) *plan.Expr {
	return &plan.Expr{Form: plan.Column, Shape: plan.Series, Type: columns[index].Type, Index: index}
}
