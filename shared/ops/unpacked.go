package ops

import (
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// Most expressions have at most one value per row. Those that may have more, such as explode
// and date_range, are held as one list per group: Field.source. Such a field's Expr is written
// over that list's elements, as if they were a frame with one column.

var unpackingOps = []Op{
	{Name: "expr.explode", Aliases: "flatten", Sig: "*, empty_as_null: bool = True, keep_nulls: bool = True", Fields: explodeValues,
		Doc: "The elements of all the lists, one after another. Use it in select or agg.", Example: `col("tags").explode()`},
	{Name: "list.explode", Sig: "*, empty_as_null: bool = True, keep_nulls: bool = True", Fields: explodeValues, Uncommon: true,
		Doc: "The same as explode.", Example: `col("tags").list.explode().n_unique()`},
	{Name: "expr.gather", Sig: "indices: any", Fields: gather,
		Doc: "The values at a list of positions, from 0.", Example: `col("id").gather([0, -1])`},
	{Name: "ff.date_range", Sig: dateRange + ", eager: ignored", Fields: rangeAs("ff.date_ranges(start, end, interval, closed=closed)"),
		Doc: "The dates from start to end. Use it in select or ff.DataFrame.", Example: `ff.date_range(date(2024, 1, 31), col("day").max(), "1mo")`},
	{Name: "ff.datetime_range", Sig: dateRange + ", eager: ignored", Uncommon: true,
		Fields: rangeAs("ff.datetime_ranges(start, end, interval, closed=closed)"),
		Doc:    "The datetimes from start to end.", Example: `ff.datetime_range(date(2024, 1, 1), date(2024, 1, 2), "12h")`},
	{Name: "ff.date_ranges", Sig: dateRange, Expr: momentRanges(dateType), Uncommon: true,
		Doc: "For each row, a list of the dates from start to end.", Example: `ff.date_ranges("day", col("day") + timedelta(days=1))`},
	{Name: "ff.datetime_ranges", Sig: dateRange, Expr: momentRanges(datetimeType), Uncommon: true,
		Doc: "For each row, a list of the datetimes from start to end.", Example: `ff.datetime_ranges("day", "at", "12h")`},
	{Name: "ff.int_ranges", Sig: "start: expr number = 0, end: expr number = None, step: int = 1", Expr: integerRanges, Rename: rangeName, Uncommon: true,
		Doc: "For each row, a list of the integers from start up to, but not including, end.", Example: `ff.int_ranges(0, "id")`},
	{Name: "ff.repeat", Sig: "value: value, n: expr int, *, dtype: dtype = None", Fields: repeat, Uncommon: true,
		Doc: "A value n times.", Example: `ff.repeat("x", ff.len())`},
}

const dateRange = `start: expr date, end: expr date, interval: any = "1d", *, closed: ` + closedSides + ` = "both"`

// elementsOf returns a frame of the elements of a list, for overElements.
func elementsOf(list *plan.Expr) *plan.Node {
	return &plan.Node{Op: &plan.Elements{}, Columns: []types.Column{{Type: *list.Type.Elem}}}
}

// overElements computes an aggregate of the column of elementsOf(list), for each list.
func overElements(list, aggregate *plan.Expr) *plan.Expr {
	table := &plan.Node{
		Op:     &plan.Aggregate{Values: []*plan.Expr{aggregate}},
		Inputs: []*plan.Node{elementsOf(list)}, Columns: []types.Column{{Type: aggregate.Type}},
	}
	return &plan.Expr{Form: plan.PerList, Shape: list.Shape, Rows: list.Rows, Type: aggregate.Type, Args: []*plan.Expr{list}, Table: table, Span: aggregate.Span}
}

// unpack returns the field whose values are the elements of list, which is a single value.
func unpack(named Field, list *plan.Expr) Field {
	named.Expr, named.source = fieldAt(elementsOf(list), 0).Expr, list
	return named
}

// pack returns all the values of a series as one list.
func (c *Call) pack(field Field) *plan.Expr {
	switch {
	case field.source == nil:
		return c.implode(field.Expr)
	case field.Form == plan.Column:
		return field.source
	default:
		return overElements(field.source, c.implode(field.Expr))
	}
}

// sharedSource returns the list that the expression's arguments are elements of, if any, and
// makes them look like columns. Nothing but constants can be paired with such elements.
func (c *Call) sharedSource() *plan.Expr {
	var source *plan.Expr
	var all []Field
	for name, fields := range c.fields {
		all = append(all, fields...)
		c.fields[name] = slices.Clone(fields)
		for i, field := range fields {
			if c.fields[name][i].source = nil; field.source != nil {
				source = field.source
			}
		}
	}
	if source != nil && slices.ContainsFunc(all, func(f Field) bool { return f.Shape != plan.Constant && !f.source.Equal(source) }) {
		c.refuseUnpacked(c.Span)
	}
	return source
}

// within is the inverse of sharedSource, for the expression's result.
func (f Field) within(source *plan.Expr) Field {
	if f.source = nil; source != nil && f.Shape == plan.Scalar {
		f.Expr = overElements(source, f.Expr)
	} else if f.Shape == plan.Series && f.Expr != unknown {
		f.source = source
	}
	return f
}

// takesUnpacked reports whether the operation copes with fields that have a source.
func (op *Op) takesUnpacked() bool {
	return op.Method() == "select" || op.Name == "group_by.agg" || (op.Fields == nil && !op.IsStep() && op.Gives != "group_by")
}

func (c *Call) refuseUnpacked(span diag.Span) {
	c.Abort(diag.Diagnostic{
		Code: "unsupported", Span: span,
		Message: diag.Textf("in %s, pairing an expression that adds rows with other columns is not supported", c.Op.Title()),
		Hint:    diag.Textf(`explode the frame instead, as in df.explode("tags"), or select the expression alone`),
	})
}

// selectUnpacked gathers each series into a list, and explodes those side by side.
func (c *Call) selectUnpacked(input *plan.Node, fields []Field) *plan.Node {
	var lists []int
	for i, field := range fields {
		if field.Shape == plan.Series {
			fields[i].Expr, lists = c.pack(field), append(lists, i)
		}
	}
	node := &plan.Node{Op: &plan.Aggregate{Values: exprsOf(fields)}, Inputs: []*plan.Node{input}, Columns: columnsOf(c.distinctNames(fields))}
	return c.explodeTogether(node, &plan.Explode{Columns: lists, DropEmpty: true, DropNulls: true})
}

// mapFields applies build to each field of an argument, passing over those with a reported mistake.
func (c *Call) mapFields(name string, build func(Field) Field) []Field {
	fields := c.Fields(name)
	for i, field := range fields {
		if !field.Type.Is(types.Unknown) {
			fields[i] = build(field)
		}
	}
	return fields
}

func explodeValues(c *Call) []Field {
	return c.mapFields(Self, func(field Field) Field {
		if !field.Type.Is(types.List) {
			c.series(field.Expr)
			return field
		}
		lists := field.Expr
		if c.Bool("empty_as_null") {
			lists = c.SQL(lists.Type, "CASE WHEN len({0}) = 0 THEN [NULL] ELSE {0} END", lists)
		}
		ifNull := "[]"
		if c.Bool("keep_nulls") {
			ifNull = "[NULL]"
		}
		if lists = c.SQL(lists.Type, "coalesce({0}, "+ifNull+")", lists); lists.Shape == plan.Series {
			lists = c.SQL(lists.Type, "flatten({0})", c.implode(lists))
		}
		return unpack(field, lists)
	})
}

func gather(c *Call) []Field {
	indices := c.one(c.Arg("indices"), true).Expr
	switch {
	case indices.Type.Is(types.Unknown):
		panic(bailout{})
	case indices.Shape == plan.Series:
		indices = c.implode(indices)
	case !indices.Type.Is(types.List):
		indices = c.SQL(types.ListOf(indices.Type), "[{0}]", indices)
	}
	return c.mapFields(Self, func(field Field) Field {
		values := c.implode(field.Expr)
		picked := c.lambda(indices, func(index *plan.Expr) *plan.Expr {
			return c.ExprAs("values.list.get(index)", map[string]any{"values": values, "index": index})
		})
		return unpack(field, c.SQL(values.Type, "list_transform({0}, {1})", indices, picked, values))
	})
}

// rangeAs defines a range by the operation that gives one as a list.
func rangeAs(code string) func(*Call) []Field {
	return func(c *Call) []Field {
		list := c.one(c.expand(code, nil), false)
		if list.Type.Is(types.Unknown) {
			return []Field{list}
		}
		if list.Shape == plan.Series {
			c.Fail("start", "argument-type", `%s needs one start and one end, such as ff.col("day").min(); for a range in each row use %ss`, c.Op.Title(), c.Op.Title())
		}
		return []Field{unpack(list, list.Expr)}
	}
}

// longestRange keeps a mistyped bound from filling the memory.
const longestRange = "50000000"

// steps gives the integers from 0 up to, but not including, count.
func (c *Call) steps(count *plan.Expr) *plan.Expr {
	return c.SQL(types.ListOf(intType), "CASE WHEN {0} > "+longestRange+" THEN error({fault:long-range} || {0}::VARCHAR) ELSE range({0}) END", count)
}

func momentRanges(t types.Type) func(*Call) *plan.Expr {
	return func(c *Call) *plan.Expr {
		every, moment := c.interval("interval"), t
		if every.length() <= 0 || (t.Is(types.Date) && every.micros%microsPerDay != 0) {
			c.Fail("interval", "argument-value", "%s needs an interval above zero, and for dates one of whole days", c.Op.Title())
		}
		if t.Is(types.Datetime) {
			moment = c.withClock(c.unify(c.Expr("start"), c.Expr("end"))[0]).Type
		}
		bound := func(at *plan.Expr) *plan.Expr {
			if at.Type.Is(types.Date) {
				at = c.inZone(c.withClock(at), moment.Zone, "raise", "raise")
			}
			return c.Cast(at, moment)
		}
		start, end := bound(c.Expr("start")), bound(c.Expr("end"))
		// Enough steps for the shortest months and days; those past the end are then dropped.
		most := c.SQL(intType, "({1} - {0}) // {2} + 2", c.micros(start), c.micros(end), Literal(every.length()))
		steps := c.steps(most)
		nth := c.lambda(steps, func(n *plan.Expr) *plan.Expr { return c.offsetTimes(start, every, n) })
		all := c.SQL(types.ListOf(moment), "list_transform({0}, {1})", steps, nth)
		inside := c.lambda(all, func(at *plan.Expr) *plan.Expr { return c.between(at, start, end, c.Text("closed")) })
		return c.SQL(all.Type, "list_filter({0}, {1})", all, inside)
	}
}

func integerRanges(c *Call) *plan.Expr {
	start, end := c.rangeBounds()
	step := Literal(c.Int("step"))
	if c.Int("step") == 0 {
		c.Fail("step", "argument-value", "%s needs a step other than 0", c.Op.Title())
	}
	steps := c.steps(c.SQL(intType, "ceil(({1} - {0}) / {2})", start, end, step))
	return c.mapList(steps, func(n *plan.Expr) *plan.Expr { return c.SQL(intType, "{0} + {1} * {2}", start, n, step) })
}

func (c *Call) rangeBounds() (start, end *plan.Expr) {
	if !c.Has("end") {
		return typedLiteral(intType, int64(0)), c.Cast(c.Expr("start"), intType)
	}
	return c.Cast(c.Expr("start"), intType), c.Cast(c.Expr("end"), intType)
}

// countsRows reports whether e is computed from the number of rows, as ff.len() + 1 is.
func countsRows(e *plan.Expr) bool {
	return e.Any(func(part *plan.Expr) bool { return part.Form == plan.AggCall && strings.HasPrefix(part.SQL, "count(") })
}

func repeat(c *Call) []Field {
	value, n := Field{Name: "repeat", Expr: literalExpr(c)}, c.Expr("n")
	switch {
	case value.Type.Is(types.Unknown) || n.Type.Is(types.Unknown):
		panic(bailout{})
	case max(value.Shape, n.Shape) == plan.Series:
		c.Fail(Self, "argument-type", "ff.repeat needs one value and one count")
	}
	if countsRows(n) {
		value.Expr = c.SQL(value.Type, "CASE WHEN {1} IS NOT NULL THEN {0} END", value.Expr, c.numberRows(typedLiteral(intType, int64(0)), c.Cast(n, intType)))
		return []Field{value}
	}
	steps := c.steps(c.Cast(n, intType))
	return []Field{unpack(value, c.SQL(types.ListOf(value.Type), "list_transform({0}, lambda x: {1})", steps, value.Expr))}
}

// integerRange numbers the rows if its length comes from theirs, and otherwise is a range of its own.
func integerRange(c *Call) []Field {
	start, end := c.rangeBounds()
	field := Field{Expr: unknown}
	switch {
	case start == unknown || end == unknown:
	case c.Int("step") == 1 && max(start.Shape, end.Shape) == plan.Scalar && countsRows(end):
		field.Expr = c.numberRows(start, end)
	default:
		field = rangeAs("ff.int_ranges(start, end, step)")(c)[0]
	}
	if c.Has("dtype") {
		field.Expr = c.Cast(field.Expr, c.Type("dtype"))
	}
	return []Field{field.named(rangeName(c))}
}

// rangeName names a range of integers after its start, if that is given.
func rangeName(c *Call) types.Column {
	if c.Has("end") {
		return c.Field("start").Column()
	}
	return types.Column{Name: "literal"}
}

func (c *Call) numberRows(start, end *plan.Expr) *plan.Expr {
	return c.SQL(intType, "CASE WHEN {0} = {1} THEN {2} + {3} ELSE error({fault:range} || {0}::VARCHAR) END",
		c.SQL(intType, "{1} - {0}", start, end), c.aggregate(intType, "count(*){each}"), c.rowIndex(nil), start)
}
