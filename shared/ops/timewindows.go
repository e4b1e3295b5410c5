package ops

import (
	"slices"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// maxOverlap is the most windows of a group_by_dynamic that one row may fall in.
const maxOverlap = 10_000

// timeWindows is group_by_dynamic, whose call c is; step is the aggregation after it.
// Each row is repeated for every window that it falls in, and then grouped by the window's start.
func (c *Call) timeWindows(step *Call, values func(*Call) []Field) *plan.Node {
	index, groups := c.Field("index_column"), c.rowFields("group_by")
	if index.Type.Is(types.Unknown) {
		panic(bailout{})
	}
	moment, every := c.withClock(index.Expr), c.interval("every")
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
	if within := (interval{days: offset.days, micros: offset.micros}).length(); every.months != 0 && (within < 0 || within >= shortestMonth) {
		c.Unsupported("offset", "starting windows of months on a day that some months lack")
	}

	input := where(c.Input(), c.SQL(boolType, "{0} IS NOT NULL", c.checked("null-index", moment, Literal("null"), true)))
	var start *plan.Expr
	if period == every && offset.length() == 0 && closed == "left" {
		start = c.windowStart(moment, c.lowestWithin(moment, groups), every)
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

// windowStart rounds a moment down to the start of its window. Windows of hours or less follow
// one another from the earliest moment's, without regard to a change of the clocks.
func (c *Call) windowStart(moment, earliest *plan.Expr, every interval) *plan.Expr {
	if moment.Type.Zone == "" || every.months != 0 || every.days != 0 {
		return c.truncate(moment, every)
	}
	first := c.truncate(earliest, every)
	return c.offsetTimes(first, every, c.floorDivide(c.subtract(c.micros(moment), c.micros(first)), Literal(every.micros)))
}

func (c *Call) overlappingWindows(input *plan.Node, moment *plan.Expr, groups []Field, every, period, offset interval) (*plan.Node, *plan.Expr) {
	closed := c.Text("closed")
	if every.length() <= 0 || period.length() <= 0 {
		c.Fail("every", "argument-value", "group_by_dynamic needs lengths above zero")
	}
	if period.length()/every.length() > maxOverlap {
		c.Unsupported("period", "a period of more than %s times every", maxOverlap)
	}
	earliest := c.lowestWithin(moment, groups)
	// The start of the latest window that begins at or before a moment, or `back` windows earlier.
	startAt := func(at, back *plan.Expr) *plan.Expr {
		aligned := c.windowStart(c.offsetBy(at, offset.times(-1)), earliest, every)
		return c.offsetBy(c.offsetTimes(aligned, every.times(-1), back), offset)
	}
	// As in Polars, no window starts before the one that the group's first moment opens.
	opening := "{0} <= {1}"
	if closed == "right" || closed == "none" {
		opening = "{0} < {1}"
	}
	latest := startAt(earliest, typedLiteral(intType, int64(0)))
	first := c.choose(c.SQL(boolType, opening, latest, earliest), latest, startAt(earliest, typedLiteral(intType, int64(1))))
	first = c.SQL(first.Type, "least({0}, {1})", first, c.offsetBy(c.truncate(earliest, every), offset))

	width, candidates := len(input.Columns), period.length()*31/28/every.length()+2
	input = extend(input, first, c.SQL(types.ListOf(intType), "range({0})", Literal(candidates)))
	input = explode(input, &plan.Explode{Columns: []int{width + 1}})
	input = extend(input, startAt(moment, fieldAt(input, width+1).Expr))
	first, start := fieldAt(input, width).Expr, fieldAt(input, width+2).Expr
	return where(input, c.SQL(boolType, "{0} AND {1} >= {2}", c.between(moment, start, c.offsetBy(start, period), closed), start, first)), start
}

// trailingWindows is frame.rolling, whose call c is; step is the aggregation after it. Each row is
// joined to those whose window it falls in. Matching on coarse buckets keeps that join near linear.
func (c *Call) trailingWindows(step *Call, values func(*Call) []Field) *plan.Node {
	index, groups := c.Field("index_column"), c.rowFields("group_by")
	period := c.interval("period")
	if period.length() <= 0 {
		c.Fail("period", "argument-value", "rolling needs a period above zero")
	}
	if index.Type.Is(types.Unknown) || slices.ContainsFunc(groups, func(f Field) bool { return f.Type.Is(types.Unknown) }) {
		panic(bailout{})
	}
	moment := c.onTimeline(c.checked("null-index", index.Expr, Literal("null"), true))
	now, start := c.micros(moment), c.micros(c.offsetBy(moment, period.times(-1)))
	bucket := c.floorDivide(now, Literal(period.length()*9/8+1)) // longer than any period, whatever the month
	numbered := extend(c.Input(), c.rowIndex(nil))
	row := fieldAt(numbered, len(c.Input().Columns))
	members := extend(numbered, append([]*plan.Expr{now, bucket}, exprsOf(groups)...)...)
	anchors := project(numbered, slices.Concat([]Field{
		{Expr: c.lowestWithin(row.Expr, groups)}, row, {Expr: start}, {Expr: now},
		{Expr: c.SQL(types.ListOf(intType), "[{0} - 1, {0}]", bucket)}, index,
	}, groups))
	op := &plan.Join{How: "inner", Order: "left"}
	pairs, member, anchor := joined(op, members, explode(anchors, &plan.Explode{Columns: []int{4}}))
	member = member[len(numbered.Columns):]
	op.On = []*plan.Expr{c.compare("=", member[1].Expr, anchor[4].Expr), c.between(member[0].Expr, anchor[2].Expr, anchor[3].Expr, c.Text("closed"))}
	for i := range groups {
		op.On = append(op.On, c.compare("IS NOT DISTINCT FROM", member[2+i].Expr, anchor[6+i].Expr))
	}
	anchor[0].Name, anchor[1].Name = "\x00group", "\x00row"
	keys := slices.Concat(anchor[:2], anchor[6:], anchor[5:6])
	node := step.aggregateBy(pairs, keys, values(step.without(append(groups, index))), false)
	return project(node, fieldsOf(node)[2:])
}

// lowestWithin gives each row the least value in its group. With no groups, that is the whole frame.
func (c *Call) lowestWithin(values *plan.Expr, groups []Field) *plan.Expr {
	lowest := c.aggregate(values.Type, "min({0}){each}", values)
	return &plan.Expr{Form: plan.Over, Shape: plan.Series, Type: values.Type, Args: append([]*plan.Expr{lowest}, exprsOf(groups)...)}
}
