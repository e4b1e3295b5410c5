package ops

import (
	"slices"

	"headrace/shared/plan"
	"headrace/shared/types"
)

var groupOps = append([]Op{
	{Name: "frame.group_by", Sig: "*by: exprs, maintain_order: bool = False, **named: exprs", Gives: "group_by",
		Doc: "Groups rows by equal keys, null included. Follow it with agg.", Example: `orders.group_by("customer", maintain_order=True).len()`},
	{Name: "frame.group_by_dynamic", Gives: "group_by",
		Sig: `index_column: expr timeline, *, every: any, period: any = None, offset: any = None, include_boundaries: bool = False, ` +
			`closed: ` + closedSides + ` = "left", label: left|right|datapoint = "left", group_by/by: exprs = None, start_by: window| = "window"`,
		Doc: "Groups rows into windows of time. Follow it with agg.", Example: `orders.group_by_dynamic("day", every="1mo").agg(col("id").sum())`},
	{Name: "frame.rolling", Gives: "group_by", Uncommon: true,
		Sig: `index_column: expr timeline, *, period: any, closed: right|both = "right", group_by/by: exprs = None`,
		Doc: "Gives each row the rows in the period that ends at it. Follow it with agg.", Example: `orders.rolling("day", period="30d").agg(col("id").sum())`},
	{Name: "group_by.agg", Sig: "*aggs: exprs, **named: exprs",
		Step: grouped(func(c *Call) []Field { return slices.Concat(c.Fields("aggs"), c.Fields("named")) }),
		Doc:  "Gives one row per group. An expression that is not an aggregate gives a list.", Example: `orders.group_by("customer").agg(total=col("amount").sum()).sort("customer")`},
	{Name: "group_by.len", Sig: `name: str = "len"`, Gives: "frame", Means: "self.agg(ff.len().alias(name))",
		Doc: "Counts the rows of each group.", Example: `orders.group_by("customer").len("orders").sort("customer")`},
	{Name: "group_by.count", Gives: "frame", Means: `self.len("count")`,
		Doc: `Like len, with the name "count".`, Example: `orders.group_by("customer").count().sort("customer")`},
	{Name: "group_by.all", Gives: "frame", Means: "self.agg(ff.all())",
		Doc: "Gathers every other column into lists.", Example: `orders.select("customer", "id").group_by("customer").all().sort("customer")`},
	{Name: "group_by.head", Sig: "n: int = 5", Step: groupEnds("ff.int_range(ff.len()).over(keys) < n"),
		Doc: "Keeps the first n rows of each group.", Example: `orders.select("id", "customer").group_by("customer").head(1).sort("id")`},
	{Name: "group_by.tail", Sig: "n: int = 5", Step: groupEnds("(ff.len() - ff.int_range(ff.len())).over(keys) <= n"),
		Doc: "Keeps the last n rows of each group.", Example: `orders.select("id", "customer").group_by("customer").tail(1).sort("id")`},
}, summaryOps()...)

// summaryOps apply one aggregate to every column, of a frame or of each group.
func summaryOps() []Op {
	const quantile = `quantile: float, interpolation: ` + interpolations + ` = "nearest"`
	var all []Op
	for _, summary := range []struct{ name, class, on, signature, arguments, sample string }{
		{"sum", "summable", "both", "", "", ""}, {"mean", "measure", "both", "", "", ""}, {"median", "measure", "both", "", "", ""},
		{"min", "ordered", "both", "", "", ""}, {"max", "ordered", "both", "", "", ""},
		{"quantile", "quantity", "both", quantile, "quantile, interpolation", "0.5"},
		{"first", "", "group_by", "", "", ""}, {"last", "", "group_by", "", "", ""}, {"n_unique", "", "group_by", "", "", ""},
		{"std", "numeric", "frame", "ddof: int = 1", "ddof", ""}, {"var", "numeric", "frame", "ddof: int = 1", "ddof", ""},
		{"count", "", "frame", "", "", ""}, {"null_count", "", "frame", "", "", ""},
	} {
		aggregate := summary.name + "(" + summary.arguments + ")"
		call := "." + summary.name + "(" + summary.sample + ")"
		if summary.on != "group_by" {
			all = append(all, Op{
				Name: "frame." + summary.name, Sig: summary.signature,
				Step: func(c *Call) *plan.Node { return c.selectFields(c.summarise(aggregate, summary.class)) },
				Doc:  "One row with the " + summary.name + " of every column.", Example: `orders.select("id", "amount")` + call,
			})
		}
		if summary.on != "frame" {
			all = append(all, Op{
				Name: "group_by." + summary.name, Sig: summary.signature, Gives: "frame", Means: "self.agg(ff.all()." + aggregate + ")",
				Doc:     "The " + summary.name + " of every other column, in each group.",
				Example: `orders.select("customer", "id").group_by("customer")` + call + `.sort("customer")`,
			})
			if summary.class == "measure" { // as in Polars, averages pass over text, and sums do not
				last := &all[len(all)-1]
				last.Means, last.Step = "", grouped(func(c *Call) []Field { return c.summarise(aggregate, summary.class) })
			}
		}
	}
	return all
}

// summarise aggregates each column. One of a type that the aggregate does not take becomes null.
func (c *Call) summarise(call, class string) []Field {
	fields := c.columnsNamed("*", c.Span)
	for i, field := range fields {
		if InClass(class, field.Type) {
			fields[i].Expr = c.ExprAs("column."+call, map[string]any{"column": field})
		} else {
			fields[i].Expr = typedLiteral(field.Type, nil)
		}
	}
	return fields
}

// grouping returns the group_by call that a step was called on, ready for use.
func (c *Call) grouping() *Call {
	grouping := *argument[*Call](c, Self)
	grouping.host, grouping.scope = c.host, c.scope
	return &grouping
}

func (c *Call) groupKeys() []Field {
	keys := c.rowFields("by", "named")
	if len(keys) == 0 {
		c.Fail(Self, "missing-argument", "group_by needs a key; to aggregate the whole frame, use select")
	}
	return keys
}

func grouped(values func(*Call) []Field) func(*Call) *plan.Node {
	return func(c *Call) *plan.Node {
		grouping := c.grouping()
		switch grouping.Op.Method() {
		case "group_by_dynamic":
			return grouping.timeWindows(c, values)
		case "rolling":
			return grouping.trailingWindows(c, values)
		}
		keys := grouping.groupKeys()
		return c.aggregateBy(c.Input(), keys, values(c.without(keys)), grouping.Bool("maintain_order"))
	}
}

// without returns the call with the keys hidden from its selectors.
func (c *Call) without(keys []Field) *Call {
	inner := *c
	for _, key := range keys {
		inner.scope.keys = append(inner.scope.keys, key.Name)
	}
	return &inner
}

func (c *Call) aggregateBy(input *plan.Node, keys, values []Field, keepOrder bool) *plan.Node {
	for i, value := range values {
		if value.Shape == plan.Series && !value.Type.Is(types.Unknown) {
			values[i].Expr = c.pack(value)
		}
	}
	return &plan.Node{
		Op:      &plan.Aggregate{Keys: exprsOf(keys), Values: exprsOf(values), KeepOrder: keepOrder},
		Inputs:  []*plan.Node{input},
		Columns: columnsOf(c.distinctNames(slices.Concat(keys, values))),
	}
}

func groupEnds(test string) func(*Call) *plan.Node {
	return func(c *Call) *plan.Node {
		grouping := c.grouping()
		if grouping.Op.Name != "frame.group_by" {
			c.Unsupported(Self, "%s after %s", c.Op.Title(), grouping.Op.Title())
		}
		keys := grouping.groupKeys()
		fields := slices.Concat(keys, c.columnsBut(keys))
		// Each group's rows come together, and the groups in order of first appearance.
		numbered := extend(c.Input(), c.rowIndex(nil))
		names := map[string]any{"keys": keys, "row": fieldAt(numbered, len(c.Input().Columns))}
		node := project(numbered, append(fields, Field{Expr: c.ExprAs("row.min().over(keys)", names)}, Field{Expr: c.ExprAs(test, names)}))
		node = where(node, fieldAt(node, len(fields)+1).Expr)
		node = plan.NodeOver(node, &plan.Sort{Keys: []plan.SortKey{{By: fieldAt(node, len(fields)).Expr}}, Stable: true})
		return project(node, fieldsOf(node)[:len(fields)])
	}
}
