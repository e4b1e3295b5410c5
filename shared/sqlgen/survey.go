package sqlgen

import (
	"math"
	"slices"
	"strings"

	"headrace/shared/plan"
)

// Where Polars leaves the order of rows free, people still expect the same rows from every run,
// in the order of their file. Up to this many rows that costs next to nothing, so they get it.
const fewRows = 200_000

// notes are what is known about a node before it is compiled.
type notes struct {
	readers  int
	size     float64 // about how many rows it has
	sorted   bool    // its order comes from a sort, and so was chosen
	ordered  bool    // something that reads it depends on its order
	stored   *Table
	compiled *relation
}

// survey works out sizes from the sources up, and then where order matters from the result down.
func (c *compiler) survey(result *plan.Node, ordered bool) {
	var nodes []*plan.Node
	var visit func(*plan.Node) *notes
	visit = func(node *plan.Node) *notes {
		if c.notes[node] != nil {
			return c.notes[node]
		}
		found := &notes{}
		c.notes[node] = found
		if c.options.Stored != nil {
			if table, ok := c.options.Stored(node); ok {
				found.stored = &table
			}
		}
		for _, input := range node.Inputs {
			if above := visit(input); found.stored == nil {
				above.readers++
			}
		}
		c.estimate(node, found)
		nodes = append(nodes, node)
		return found
	}
	visit(result).ordered = ordered
	for _, node := range slices.Backward(nodes) {
		for i, input := range node.Inputs {
			c.notes[input].ordered = c.notes[input].ordered || c.needsOrder(node, i)
		}
	}
}

func (c *compiler) estimate(node *plan.Node, found *notes) {
	for i, input := range node.Inputs {
		found.size = max(found.size, c.notes[input].size)
		found.sorted = found.sorted || (i == 0 && c.notes[input].sorted)
	}
	switch op := node.Op.(type) {
	case *plan.Scan:
		found.size = float64(op.Fact.Size)
	case *plan.Values:
		found.size = float64(len(op.Columns[0]))
	case *plan.Sort:
		found.sorted = true
	case *plan.Slice:
		if op.Length >= 0 {
			found.size = min(found.size, float64(op.Length))
		}
	case *plan.Aggregate:
		found.size, found.sorted = math.Pow(found.size, min(1, 0.7*float64(len(op.Keys)))), false
	case *plan.Join:
		if op.How == "cross" {
			found.size = c.notes[node.Inputs[0]].size * c.notes[node.Inputs[1]].size
		}
	}
}

// worthOrdering reports whether to keep a node's order where Polars would not promise to.
func (c *compiler) worthOrdering(node *plan.Node) bool {
	return c.ordersFully(node) || c.notes[node].sorted
}

func (c *compiler) ordersFully(node *plan.Node) bool {
	return c.options.Repeatable || c.notes[node].size <= fewRows
}

// needsOrder reports whether node depends on the order of one of its inputs.
func (c *compiler) needsOrder(node *plan.Node, input int) bool {
	wanted := c.notes[node].ordered
	switch op := node.Op.(type) {
	case *plan.Project:
		return wanted || usesOrder(op.Exprs...)
	case *plan.Filter:
		return wanted || usesOrder(op.Keep)
	case *plan.Aggregate:
		return (wanted && op.KeepOrder) || usesOrder(op.Keys...) || usesOrder(op.Values...)
	case *plan.Sort:
		return c.keepsTies(op, node) || usesOrder(keyExprs(op.Keys)...)
	case *plan.Distinct:
		return c.picksByOrder(op, node) || (wanted && op.KeepOrder)
	case *plan.Join:
		return slices.Contains(c.joinOrder(op, node), input)
	case *plan.Slice, *plan.Query:
		return true
	default:
		return wanted
	}
}

func (c *compiler) keepsTies(op *plan.Sort, node *plan.Node) bool {
	return c.notes[node].ordered && (op.Stable || c.worthOrdering(node.Inputs[0]))
}

// picksByOrder reports whether the row that a Distinct keeps depends on the order.
func (c *compiler) picksByOrder(op *plan.Distinct, node *plan.Node) bool {
	return op.Keep == "first" || op.Keep == "last" || op.KeepOrder || c.worthOrdering(node.Inputs[0])
}

// joinOrder lists the inputs whose order the join's rows follow, the deciding one first.
func (c *compiler) joinOrder(op *plan.Join, node *plan.Node) []int {
	if !c.notes[node].ordered {
		return nil
	}
	order := []int{0, 1}
	if strings.HasPrefix(op.Order, "right") || (op.Order == "" && op.How == "right") {
		order = []int{1, 0}
	}
	switch {
	case op.Order == "" && !c.worthOrdering(node.Inputs[order[0]]) && op.How != "cross":
		return nil
	case op.How == "semi" || op.How == "anti" || op.AsOf:
		return []int{0}
	case strings.Contains(op.Order, "_") || op.How == "cross" || c.ordersFully(node):
		return order
	default:
		return order[:1]
	}
}

func keyExprs(keys []plan.SortKey) []*plan.Expr {
	exprs := make([]*plan.Expr, len(keys))
	for i, key := range keys {
		exprs[i] = key.By
	}
	return exprs
}

// usesOrder reports whether the value of any of the expressions depends on the order of rows.
func usesOrder(exprs ...*plan.Expr) bool {
	return anyPart(exprs, func(e *plan.Expr) bool {
		return (e.Form == plan.AggCall || e.Form == plan.WinCall) &&
			slices.ContainsFunc([]string{"{window}", "{backward}", "{order}", "{position}"}, func(hole string) bool { return strings.Contains(e.SQL, hole) })
	})
}

// usesWindow reports whether any of the expressions is computed in a way that loses the order of rows.
func usesWindow(exprs ...*plan.Expr) bool {
	return anyPart(exprs, func(e *plan.Expr) bool {
		return e.Form == plan.AggCall || e.Form == plan.WinCall || e.Form == plan.PerList
	})
}

func anyPart(exprs []*plan.Expr, test func(*plan.Expr) bool) bool {
	return slices.ContainsFunc(exprs, func(e *plan.Expr) bool { return e.Form != plan.Column && e.Any(test) })
}
