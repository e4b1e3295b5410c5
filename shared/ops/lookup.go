package ops

import (
	"slices"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// These look values up through subqueries, which the engine turns into hash joins.
// A join loses the order of rows, so they count as windows.

// manyKeys is the number of fixed values from which comparing with each in turn is slower than a join.
const manyKeys = 50

// worthJoining reports whether to look item up among the values with a join.
func worthJoining(item *plan.Expr, values []*plan.Expr) bool {
	return item.Shape == plan.Series && !item.Type.IsNested() && len(values) >= manyKeys &&
		!slices.ContainsFunc(values, func(value *plan.Expr) bool { return value.Shape != plan.Constant })
}

// listLiteral returns constants as one list of type elem.
func (c *Call) listLiteral(elem types.Type, values []*plan.Expr) *plan.Expr {
	items := make([]*plan.Expr, len(values))
	for i, value := range values {
		items[i] = c.Cast(value, elem)
	}
	return typedLiteral(types.ListOf(elem), items)
}

// positionAmong gives the position of item among fixed keys, from 1, or null. Null equals null.
func (c *Call) positionAmong(item *plan.Expr, keys []*plan.Expr) *plan.Expr {
	common := c.commonType(append([]*plan.Expr{item}, keys...))
	return c.window(intType, "(SELECT min(place) FROM unnest({1}) WITH ORDINALITY AS keys(known, place) WHERE known IS NOT DISTINCT FROM {0})",
		c.Cast(item, common), c.listLiteral(common, keys))
}

// amongValues reports whether each item is one of the values in its group, without gathering those into a list.
func (c *Call) amongValues(item, values *plan.Expr, nullsEqual bool) *plan.Expr {
	found := c.window(boolType, "struct_pack(k := row({keys}{0})) IN (SELECT struct_pack(k := row({keys}{1})) FROM {table})",
		c.unify(c.comparable(item, values)...)...)
	if nullsEqual {
		return found
	}
	return c.whereKnown(item, found)
}
