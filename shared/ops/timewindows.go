package ops

import (
	"slices"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// maxOverlap is the most windows of a group_by_dynamic that one row may fall in.
const maxOverlap = 1000

// timeWindows is group_by_dynamic, whose call c is; step is the aggregation after it.
// Each row is repeated for every window that it falls in, and then grouped by the window's start.
func (c *Call) timeWindows(step *Call, values func(*Call) []Field) *plan.Node {
	index, groups := c.Field("index_column"), c.rowFields("group_by")
	if index.Type.Is(types.Unknown) {
		panic(bailout{})
	}
	moment, every := index.Expr, c.interval("every")
	period, offset, closed := every, interval{}, c.Text("closed")
	if c.Has("period") {
		period = c.interval("period")
	}
	if c.Has("offset") {
		offset = c.interval("offset")
	}
	if offset.months != 0 && every.months == 0 {
		c.Unsupported("offset", "an offset in months for windows of days or less")
	}
	if index.Type.Is(types.Date) {
		moment = c.Cast(moment, datetimeType)
	}

	input := where(c.Input(), c.SQL(boolType, "{0} IS NOT NULL", c.checked("null-index", moment, Literal("null"), true)))
	var start *plan.Expr
	if period == every && offset.length() == 0 && closed == "left" {
		start = c.truncate(moment, every, "every")
	} else {
		input, start = c.overlappingWindows(input, moment, groups, every, period, offset)
	}

	bound := func(name string, at *plan.Expr) Field { return Field{Name: name, Expr: at} }
	input = extend(input, start)
	start = fieldAt(input, len(input.Columns)-1).Expr
	end := c.offsetBy(start, period)
	labels := map[string]*plan.Expr{"left": start, "right": end, "datapoint": moment}
	label := index
	label.Expr = c.aggregate(index.Type, "min({0}){each}", labels[c.Text("label")])
	computed := []Field{label}
	if c.Bool("include_boundaries") {
		lowest := func(at *plan.Expr) *plan.Expr { return c.aggregate(at.Type, "min({0}){each}", at) }
		computed = []Field{bound("_lower_boundary", lowest(start)), bound("_upper_boundary", lowest(end)), label}
	}
	keys := append(slices.Clone(groups), bound("\x00start", start))
	node := step.aggregateBy(input, keys, append(computed, values(step.without(append(groups, index)))...), false)
	return project(node, slices.Delete(fieldsOf(node), len(groups), len(groups)+1))
}

func (c *Call) overlappingWindows(input *plan.Node, moment *plan.Expr, groups []Field, every, period, offset interval) (*plan.Node, *plan.Expr) {
	closed := c.Text("closed")
	if every.length() <= 0 || period.length() <= 0 || period.length()/every.length() > maxOverlap {
		c.Fail("every", "argument-value", "group_by_dynamic needs lengths above zero, and a period of at most %s times every", maxOverlap)
	}
	// The start of the latest window that begins at or before a moment, or `back` windows earlier.
	startAt := func(at *plan.Expr, back int64) *plan.Expr {
		aligned := c.truncate(c.offsetBy(at, offset.times(-1)), every, "every")
		return c.offsetBy(c.offsetBy(aligned, every.times(-back)), offset)
	}
	// As in Polars, no window starts before the one that the group's first moment opens.
	earliest := c.aggregate(moment.Type, "min({0}){each}", moment)
	earliest = &plan.Expr{Form: plan.Over, Shape: plan.Series, Type: moment.Type, Args: append([]*plan.Expr{earliest}, exprsOf(groups)...)}
	opening := "{0} <= {1}"
	if closed == "right" || closed == "none" {
		opening = "{0} < {1}"
	}
	first := c.choose(c.SQL(boolType, opening, startAt(earliest, 0), earliest), startAt(earliest, 0), startAt(earliest, 1))
	first = c.SQL(first.Type, "least({0}, {1})", first, c.offsetBy(c.truncate(earliest, every, "every"), offset))

	var starts []*plan.Expr
	for back := range period.length()*31/28/every.length() + 2 {
		starts = append(starts, startAt(moment, back))
	}
	width := len(input.Columns)
	input = extend(input, first, c.SQL(types.ListOf(moment.Type), "["+holes(len(starts), "%s", ", ")+"]", starts...))
	input = explode(input, &plan.Explode{Columns: []int{width + 1}})
	first, start := fieldAt(input, width).Expr, fieldAt(input, width+1).Expr
	return where(input, c.SQL(boolType, "{0} AND {1} >= {2}", c.between(moment, start, c.offsetBy(start, period), closed), start, first)), start
}
