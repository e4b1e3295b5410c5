package ops

import (
	"cmp"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// These change which values an expression has, or their order. They are mostly used in
// agg and over, before an aggregate: col("a").sort_by("b").first().
var sequenceOps = []Op{
	{Name: "expr.filter", Sig: predicates, Expr: func(c *Call) *plan.Expr { return c.keep(c.Expr(Self), c.condition()) },
		Doc: "Keeps the values where a condition holds.", Example: `col("id").filter(col("customer") == "north").sum()`},
	{Name: "expr.drop_nulls", Means: "self.filter(self.is_not_null())", Doc: "Keeps the values that are not null.", Example: `col("amount").drop_nulls()`},
	{Name: "expr.drop_nans", Sig: "self: number", Means: "self.filter(self.is_not_nan().fill_null(True))",
		Doc: "Keeps the values that are not NaN.", Example: `(col("amount") * 0 / 0).drop_nans()`},
	{Name: "expr.unique", Sig: "*, maintain_order: bool = False", Means: "self.filter(self.is_first_distinct())",
		Doc: "Keeps the first of each distinct value.", Example: `col("customer").unique().sort()`},
	{Name: "expr.mode", Sig: "*, maintain_order: bool = False", Expr: mode,
		Doc: "The most frequent values; there may be several.", Example: `col("customer").mode()`},
	{Name: "expr.unique_counts", Expr: func(c *Call) *plan.Expr {
		return c.keep(c.Cast(c.repeats(c.Expr(Self)), countType), c.ExprAs("self.is_first_distinct()", nil))
	}, Doc: "How often each distinct value occurs, in order of first appearance.", Example: `col("customer").unique_counts()`},
	{Name: "expr.value_counts", Sig: "*, sort: bool = False, name: str = None, normalize: bool = False, parallel: ignored", Expr: valueCounts,
		Doc: "Each distinct value with its count, as a struct to unnest.", Example: `col("customer").value_counts(sort=True)`},
	{Name: "expr.sort", Sig: "*, descending: bool = False, nulls_last: bool = False",
		Means: "self.sort_by(self, descending=descending, nulls_last=nulls_last)",
		Doc:   "Sorts the values, with nulls first.", Example: `col("amount").sort()`},
	{Name: "expr.sort_by", Expr: sortBy,
		Sig: "*by/by: exprs, descending: bools = False, nulls_last: bools = False, maintain_order: bool = False, multithreaded: ignored",
		Doc: "Sorts the values by other columns.", Example: `col("customer").sort_by("day", descending=True).first()`},
	{Name: "expr.arg_sort", Sig: "self: ordered, *, descending: bool = False, nulls_last: bool = False", Uncommon: true,
		Means: "(self.is_null().cum_count() - 1).sort_by(self, descending=descending, nulls_last=nulls_last)",
		Doc:   "The positions, from 0, that would sort the values.", Example: `col("amount").arg_sort()`},
	{Name: "expr.reverse", Expr: reversed, Doc: "Turns the order around.", Example: `col("id").reverse()`},
	{Name: "expr.head", Aliases: "limit", Sig: "n: int = 10", Means: "self.slice(0, n)", Doc: "The first n values.", Example: `col("id").head(2)`},
	{Name: "expr.tail", Sig: "n: int = 10", Means: "self.reverse().head(n).reverse()", Doc: "The last n values.", Example: `col("id").tail(2)`},
	{Name: "expr.slice", Sig: "offset: int, length: int = None", Expr: sliceValues,
		Doc: "The values from an offset, which counts from the end if negative.", Example: `col("id").slice(1, 1)`},
	{Name: "expr.gather_every", Sig: "n: int, offset: int = 0", Expr: func(c *Call) *plan.Expr {
		return c.keep(c.Expr(Self), c.everyNth(c.rowIndex(c.Expr(Self).Rows)))
	}, Doc: "Every nth value.", Example: `col("id").gather_every(2)`},
	{Name: "expr.top_k", Sig: "k: int = 5", Means: "self.sort(descending=True, nulls_last=True).head(k)",
		Doc: "The k largest values.", Example: `col("id").top_k(2).sum()`},
	{Name: "expr.bottom_k", Sig: "k: int = 5", Means: "self.sort(nulls_last=True).head(k)",
		Doc: "The k smallest values.", Example: `col("id").bottom_k(2).sum()`},
	{Name: "expr.top_k_by", Sig: "by: exprs, k: int = 5", Means: "self.sort_by(by, descending=True, nulls_last=True).head(k)",
		Doc: "The values in the k rows where by is largest.", Example: `col("id").top_k_by("amount", 1)`},
	{Name: "expr.bottom_k_by", Sig: "by: exprs, k: int = 5", Means: "self.sort_by(by, nulls_last=True).head(k)",
		Doc: "The values in the k rows where by is smallest.", Example: `col("id").bottom_k_by("amount", 1)`},
}

func mode(c *Call) *plan.Expr {
	repeats := c.repeats(c.Expr(Self))
	usual := c.SQL(boolType, "{0} = {1} AND {2}", repeats, c.aggregate(intType, "max({0}){each}", repeats), c.ExprAs("self.is_first_distinct()", nil))
	return c.keep(c.Expr(Self), usual)
}

func valueCounts(c *Call) *plan.Expr {
	self := c.Field(Self)
	count := Field{Name: "count", Expr: c.Cast(c.repeats(self.Expr), countType)}
	if c.Bool("normalize") {
		count = Field{Name: "proportion", Expr: c.divide(count.Expr, c.ExprAs("self.len()", nil))}
	}
	count.Name = cmp.Or(c.Text("name"), count.Name)
	pairs := c.keep(c.structOf([]Field{self, count}), c.ExprAs("self.is_first_distinct()", nil))
	return spread(pairs, &plan.Rows{Parent: pairs.Rows, Order: []plan.SortKey{{By: count.Expr, Descending: true}}})
}

// sortKeys pairs expressions with the descending and nulls_last arguments.
func (c *Call) sortKeys(by []*plan.Expr) []plan.SortKey {
	if len(by) == 0 {
		c.Fail(Self, "missing-argument", "%s needs at least one column to sort by", c.Op.Title())
	}
	descending, nullsLast := c.flags("descending", len(by)), c.flags("nulls_last", len(by))
	keys := make([]plan.SortKey, len(by))
	for i := range keys {
		keys[i] = plan.SortKey{By: c.sortable(by[i]), Descending: descending[i], NullsLast: nullsLast[i]}
	}
	return keys
}

// sortable returns a value that sorts as e does in Polars, where a null inside a list or struct is the smallest. In SQL it is the largest.
func (c *Call) sortable(e *plan.Expr) *plan.Expr {
	flagged := func(name string, part *plan.Expr) []Field {
		return []Field{{Name: "has_" + name, Expr: c.SQL(boolType, "{0} IS NOT NULL", part)}, {Name: name, Expr: c.sortable(part)}}
	}
	switch {
	case e.Type.Is(types.List):
		return c.mapList(e, func(item *plan.Expr) *plan.Expr { return c.structOf(flagged("item", item)) })
	case e.Type.Is(types.Struct):
		var fields []Field
		for i, member := range c.members(Field{Expr: e}) {
			fields = append(fields, flagged(numberedField(i), member.Expr)...)
		}
		return c.whereKnown(e, c.structOf(fields))
	default:
		return e
	}
}

func sortBy(c *Call) *plan.Expr {
	self := c.Expr(Self)
	if self.Shape != plan.Series {
		return self
	}
	aligned, rows := c.align(append([]*plan.Expr{self}, exprsOf(c.Fields("by"))...))
	return spread(aligned[0], &plan.Rows{Parent: rows, Order: c.sortKeys(aligned[1:])})
}

func reversed(c *Call) *plan.Expr {
	self := c.Expr(Self)
	if self.Shape != plan.Series {
		return self
	}
	return spread(self, &plan.Rows{Parent: self.Rows, Reversed: true})
}

func sliceValues(c *Call) *plan.Expr {
	self := c.series(c.Expr(Self))
	start := Literal(c.Int("offset"))
	if c.Int("offset") < 0 {
		start = c.aggregate(intType, "count(*){each} + {1}", spread(Literal(nil), self.Rows), start)
	}
	if !c.Has("length") {
		return c.keep(self, c.SQL(boolType, "{0} >= {1}", c.rowIndex(self.Rows), start))
	}
	return c.keep(self, c.SQL(boolType, "{0} - {1} BETWEEN 0 AND {2}", c.rowIndex(self.Rows), start, Literal(c.count("length", 0)-1)))
}

func (c *Call) everyNth(index *plan.Expr) *plan.Expr {
	return c.SQL(boolType, "{0} >= {1} AND ({0} - {1}) % {2} = 0", index, Literal(c.count("offset", 0)), Literal(c.count("n", 1)))
}
