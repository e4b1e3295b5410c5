package ops

import (
	"cmp"
	"slices"
	"strings"

	"headrace/shared/plan"
)

// Working names, which no column of a person's has.
const (
	updatedSuffix  = "\x00new"
	positionColumn = "\x00position"
	matchedColumn  = "\x00matched"
)

// updateKeys returns the two frames of an update, and their keys: by default the rows' positions.
func (c *Call) updateKeys() (left, right *plan.Node, leftKeys, rightKeys []Field) {
	left, right = c.Input(), c.Frame("other")
	leftOn, rightOn := "left_on", "right_on"
	switch {
	case c.Has("on"):
		leftOn, rightOn = "on", "on"
	case c.Has(leftOn) != c.Has(rightOn):
		c.Fail(Self, "missing-argument", "update needs both left_on and right_on, or on")
	case !c.Has(leftOn):
		position := Field{Name: positionColumn, Expr: c.rowIndex(nil)}
		left, right = project(left, append(fieldsOf(left), position)), project(right, append(fieldsOf(right), position))
		return left, right, fieldsOf(left)[len(left.Columns)-1:], fieldsOf(right)[len(right.Columns)-1:]
	}
	return left, right, pick(fieldsOf(left), c.Columns(leftOn)), pick(fieldsOf(right), c.On(right, "the other frame").Columns(rightOn))
}

func update(c *Call) *plan.Node {
	left, right, leftKeys, rightKeys := c.updateKeys()
	if c.Text("how") != "full" && len(rightKeys) == len(right.Columns) {
		return project(c.Input(), fieldsOf(c.Input()))
	}
	offered := append(slices.Clone(rightKeys), Field{Name: matchedColumn, Expr: Literal(true)})
	for _, field := range fieldsOf(right) {
		if !hasField(rightKeys, field.Name) && c.Input().Schema().Index(field.Name) >= 0 {
			field.Name += updatedSuffix
			offered = append(offered, field)
		}
	}
	right = project(right, offered)
	pairs := c.StepAs(`left.join(right, left_on=left_keys, right_on=right_keys, how=how, coalesce=True, maintain_order="left")`,
		map[string]any{"left": left, "right": right, "left_keys": leftKeys, "right_keys": fieldsOf(right)[:len(rightKeys)]})
	fields := fieldsOf(pairs)[:len(c.Input().Columns)]
	matched := fieldAt(pairs, pairs.Schema().Index(matchedColumn)).Expr
	for i, old := range fields {
		switch at := pairs.Schema().Index(old.Name + updatedSuffix); {
		case at < 0:
		case c.Bool("include_nulls"):
			fields[i].Expr = c.choose(matched, fieldAt(pairs, at).Expr, old.Expr)
		default:
			fields[i].Expr = c.coalesce(fieldAt(pairs, at).Expr, old.Expr)
		}
	}
	return project(pairs, fields)
}

// alignFrames joins frames on the columns that they all have, and sorts by those.
func (c *Call) alignFrames(inputs []*plan.Node) *plan.Node {
	shared := fieldsOf(inputs[0])
	for _, input := range inputs[1:] {
		shared = slices.DeleteFunc(shared, func(field Field) bool { return input.Schema().Index(field.Name) < 0 })
	}
	if len(shared) == 0 {
		c.Fail("how", "argument-value", "concat can only align frames that have a column in common")
	}
	node := inputs[0]
	if len(inputs) == 1 {
		return project(node, shared)
	}
	_, how, _ := strings.Cut(c.Text("how"), "_")
	order := fieldsOf(node)
	for _, input := range inputs[1:] {
		order = c.distinctNames(append(order, slices.DeleteFunc(fieldsOf(input), func(field Field) bool { return hasField(shared, field.Name) })...))
		node = c.StepAs(`left.join(right, left_on=left_keys, right_on=right_keys, how=how, coalesce=True, maintain_order="right_left")`, map[string]any{
			"left": node, "right": input, "left_keys": namesakes(node, shared), "right_keys": namesakes(input, shared), "how": cmp.Or(how, "full"),
		})
	}
	return c.StepAs("joined.sort(keys, maintain_order=True).select(order)",
		map[string]any{"joined": node, "keys": namesakes(node, shared), "order": namesakes(node, order)})
}

// namesakes returns the columns of node that have the names of fields.
func namesakes(node *plan.Node, fields []Field) []Field {
	found := make([]Field, len(fields))
	for i, field := range fields {
		found[i] = fieldAt(node, node.Schema().Index(field.Name))
	}
	return found
}
