package ops

import (
	"headrace/shared/plan"
	"headrace/shared/types"
)

type combiner func(c *Call, a, b *plan.Expr) *plan.Expr

// elementwise extends arithmetic to a list and a number.
func elementwise(apply combiner) func(*Call) *plan.Expr {
	isNumbers := func(e *plan.Expr) bool { return e.Type.Is(types.List) && e.Type.Elem.IsNumeric() }
	return binary(func(c *Call, a, b *plan.Expr) *plan.Expr {
		switch {
		case isNumbers(a) && b.Type.IsNumeric():
			return c.withEach(a, b, apply)
		case a.Type.IsNumeric() && isNumbers(b):
			return c.withEach(b, a, func(c *Call, item, number *plan.Expr) *plan.Expr { return apply(c, number, item) })
		default:
			return apply(c, a, b)
		}
	})
}

// withEach applies an operator to each element of a list and one other value.
func (c *Call) withEach(list, other *plan.Expr, apply combiner) *plan.Expr {
	if other.Shape == plan.Constant {
		return c.mapList(list, func(item *plan.Expr) *plan.Expr { return apply(c, item, other) })
	}
	return c.pairwise(list, c.SQL(types.ListOf(other.Type), "list_transform({0}, lambda item: {1})", list, other), apply)
}

// pairwise applies an operator to the elements of two lists of the same length.
func (c *Call) pairwise(a, b *plan.Expr, apply combiner) *plan.Expr {
	pair := types.Type{Kind: types.Struct, Fields: []types.Column{{Name: "a", Type: *a.Type.Elem}, {Name: "b", Type: *b.Type.Elem}}}
	return c.mapList(c.whereKnown(a, c.SQL(types.ListOf(pair), "list_zip({0}, {1})", a, b)), func(item *plan.Expr) *plan.Expr {
		parts := c.members(Field{Expr: item})
		return apply(c, parts[0].Expr, parts[1].Expr)
	})
}

func (c *Call) shiftElements(list, n *plan.Expr) *plan.Expr {
	return c.SQL(list.Type, "CASE WHEN {1} IS NOT NULL THEN list_transform({0}, lambda item, i: CASE WHEN i > {1} THEN {0}[i - {1}] END) END", list, c.Cast(n, intType))
}

func diffElements(c *Call) *plan.Expr {
	list := c.Expr(Self)
	if !list.Type.Elem.Is(types.Null) {
		list = c.Cast(list, types.ListOf(signed(c.elements("quantity"))))
	}
	changes := c.pairwise(list, c.shiftElements(list, Literal(c.Int("n"))), (*Call).subtract)
	if c.Text("null_behavior") == "ignore" {
		return changes
	}
	return c.SQL(changes.Type, "list_filter({0}, lambda item, i: i - {1} BETWEEN 1 AND len({0}))", changes, Literal(c.Int("n")))
}

func gatherElements(c *Call) *plan.Expr {
	list, indices := c.Expr(Self), c.Expr("indices")
	if !indices.Type.Elem.IsInteger() && !indices.Type.Elem.Is(types.Null) {
		c.Fail("indices", "type", "list.gather needs a list of integers, but got %s", indices.Type)
	}
	return c.whereKnown(list, c.withEach(indices, list, func(c *Call, index, list *plan.Expr) *plan.Expr { return c.elementAt(list, index) }))
}
