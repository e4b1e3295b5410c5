package ops

import (
	"strconv"

	"headrace/shared/plan"
	"headrace/shared/types"
)

const interpolations = "nearest|lower|higher|midpoint|linear"

var aggregateOps = []Op{
	{Name: "ff.len", SQL: "count(*){each}", Form: plan.AggCall, Result: always(countType), Rename: fixedName("len"),
		Doc: "The number of rows.", Example: `ff.len()`},
	{Name: "expr.len", SQL: "count(*){each}", Form: plan.AggCall, Result: always(countType),
		Doc: "The number of values, nulls included.", Example: `col("amount").len()`},
	{Name: "expr.count", SQL: "count({self}){each}", Form: plan.AggCall, Result: always(countType),
		Doc: "The number of values that are not null.", Example: `col("amount").count()`},
	{Name: "expr.null_count", Means: "self.is_null().sum()", Doc: "The number of nulls.", Example: `col("amount").null_count()`},
	{Name: "expr.has_nulls", Means: "self.null_count() > 0", Doc: "Whether any value is null.", Example: `col("amount").has_nulls()`},
	{Name: "expr.n_unique", Form: plan.AggCall, Result: always(countType),
		SQL: "count(DISTINCT {self}){each} + (count(*){each} > count({self}){each})::INTEGER",
		Doc: "The number of distinct values; null is one of them.", Example: `col("customer").n_unique()`},
	{Name: "expr.sum", Sig: "self: summable", Expr: func(c *Call) *plan.Expr { return c.sum(c.Expr(Self)) },
		Doc: "The sum, which is 0 for no values. True counts as 1.", Example: `col("amount").sum()`},
	{Name: "expr.product", Sig: "self: numeric", Expr: product, Doc: "The product.", Example: `col("id").product()`},
	{Name: "expr.mean", Sig: "self: measure", Expr: statistic("avg({0}){each}"), Doc: "The average, ignoring nulls.", Example: `col("amount").mean()`},
	{Name: "expr.median", Sig: "self: measure", Expr: statistic("median({0}){each}"), Doc: "The middle value.", Example: `col("id").median()`},
	{Name: "expr.quantile", Sig: `self: quantity, quantile: float, interpolation: ` + interpolations + ` = "nearest"`,
		Expr: func(c *Call) *plan.Expr {
			return c.measured(c.Expr(Self), func(values *plan.Expr) *plan.Expr {
				return c.quantile(values, c.Float("quantile"), c.Text("interpolation"))
			})
		},
		Doc: "The value below which that fraction of the values lies.", Example: `col("id").quantile(0.75, "linear")`},
	{Name: "expr.var", Sig: "self: numeric, ddof: int = 1", Expr: spreadOf("%s"), Doc: "The variance.", Example: `col("id").var()`},
	{Name: "expr.std", Sig: "self: summable, ddof: int = 1", Expr: spreadOf("sqrt(%s)"), Doc: "The standard deviation.", Example: `col("id").std()`},
	{Name: "expr.skew", Sig: "self: numeric",
		Means: "((self - self.cast(ff.Float64).mean()) ** 3).mean() / self.cast(ff.Float64).var(0) ** 1.5",
		Doc:   "How lopsided the values are.", Example: `(col("id") ** 2).skew()`},
	{Name: "expr.kurtosis", Sig: "self: numeric",
		Means: "((self - self.cast(ff.Float64).mean()) ** 4).mean() / self.cast(ff.Float64).var(0) ** 2 - 3",
		Doc:   "How heavy the tails are, with 0 for a normal distribution.", Example: `col("id").kurtosis()`},
	{Name: "expr.min", Sig: "self: ordered", SQL: "min({self}){each}", Form: plan.AggCall, Result: same,
		Doc: "The smallest value.", Example: `col("day").min()`},
	{Name: "expr.max", Sig: "self: ordered", Expr: largest, Doc: "The largest value, ignoring NaN.", Example: `col("amount").max()`},
	{Name: "expr.arg_min", Sig: "self: ordered", Means: "(self.is_null().cum_count() - 1).filter(self == self.min()).first()",
		Doc: "The position of the smallest value, from 0.", Example: `col("amount").arg_min()`},
	{Name: "expr.arg_max", Sig: "self: ordered", Means: "(self.is_null().cum_count() - 1).filter(self == self.max()).first()",
		Doc: "The position of the largest value, from 0.", Example: `col("amount").arg_max()`},
	{Name: "expr.min_by", Sig: "by: expr ordered", Means: "self.filter(by == by.min()).first()",
		Doc: "The value in the row where by is smallest.", Example: `col("customer").min_by("amount")`},
	{Name: "expr.max_by", Sig: "by: expr ordered", Means: "self.filter(by == by.max()).first()",
		Doc: "The value in the row where by is largest.", Example: `col("customer").max_by("amount")`},
	{Name: "expr.first", Sig: "*, ignore_nulls: bool = False", Expr: outermost("arg_min"), Doc: "The first value.", Example: `col("customer").first()`},
	{Name: "expr.last", Sig: "*, ignore_nulls: bool = False", Expr: outermost("arg_max"), Doc: "The last value.", Example: `col("amount").last()`},
	{Name: "expr.get", Sig: "index: expr int, *, null_on_oob: bool = False", Means: "self.implode().list.get(index, null_on_oob=null_on_oob)",
		Doc: "The value at a position, from 0.", Example: `col("customer").get(col("amount").arg_min())`},
	{Name: "expr.any", Sig: "self: numeric, *, ignore_nulls: bool = True", Expr: quantifier("bool_or", "false"),
		Doc: "Whether any value is true.", Example: `(col("amount") < 0).any()`},
	{Name: "expr.all", Sig: "self: numeric, *, ignore_nulls: bool = True", Expr: quantifier("bool_and", "true"),
		Doc: "Whether every value is true.", Example: `(col("id") > 0).all()`},
	{Name: "expr.implode", Expr: func(c *Call) *plan.Expr { return c.implode(c.Expr(Self)) },
		Doc: "All the values as one list.", Example: `col("id").implode()`},
	{Name: "expr.dot", Sig: "self: numeric, other: expr", Means: "(self * other).sum()",
		Doc: "The sum of the products of two columns.", Example: `col("id").dot("amount")`},
	{Name: "ff.corr", Sig: `a: expr numeric, b: expr numeric, *, method: pearson|spearman = "pearson"`, Expr: correlation,
		Doc: "The correlation of two columns, over the rows that have both.", Example: `ff.corr("id", "amount")`},
	{Name: "ff.cov", Sig: "a: expr numeric, b: expr numeric",
		Expr: func(c *Call) *plan.Expr {
			return c.ofPairs("CASE WHEN count(*){each} = 1 THEN 0 ELSE covar_samp({0}, {1}){each} END", c.Expr("a"), c.Expr("b"))
		},
		Doc: "The covariance of two columns.", Example: `ff.cov("id", "amount")`},
	{Name: "expr.approx_n_unique", Means: "self.n_unique()", Uncommon: true,
		Doc: "The same as n_unique, and so exact.", Example: `col("customer").approx_n_unique()`},
	{Name: "expr.index_of", Sig: "element: value", Means: "(self.is_null().cum_count() - 1).filter(self.eq_missing(element)).first()", Uncommon: true,
		Doc: "The position of the first value that equals element, from 0.", Example: `col("customer").index_of("south")`},
	{Name: "ff.quantile", Sig: `column: expr quantity, quantile: float, interpolation: ` + interpolations + ` = "nearest"`,
		Means: "column.quantile(quantile, interpolation)", Uncommon: true,
		Doc: "Short for ff.col(column).quantile(quantile).", Example: `ff.quantile("id", 0.5)`},
	{Name: "ff.count", Sig: "*names: any", Fields: shorthand("ff.col(*names).count()", `ff.len().alias("count")`),
		Doc: "Short for ff.col(names).count().", Example: `ff.count("amount")`},
	{Name: "ff.first", Sig: "*names: any", Fields: shorthand("ff.col(*names).first()", "ff.nth(0)"),
		Doc: "Short for ff.col(names).first(); with no names, the first column.", Example: `ff.first("customer")`},
	{Name: "ff.last", Sig: "*names: any", Fields: shorthand("ff.col(*names).last()", "ff.nth(-1)"),
		Doc: "Short for ff.col(names).last(); with no names, the last column.", Example: `ff.last("customer")`},
	onColumns("sum"), onColumns("mean"), onColumns("median"), onColumns("min"), onColumns("max"), onColumns("std"), onColumns("var"),
	onColumns("n_unique"), onColumns("implode"), onColumns("cum_sum"), onColumns("cum_count"),
}

func onColumns(method string) Op {
	return Op{
		Name: "ff." + method, Sig: "*names: any", Means: "ff.col(*names)." + method + "()",
		Doc: "Short for ff.col(names)." + method + "().", Example: "ff." + method + `("id")`,
	}
}

func shorthand(withNames, without string) func(*Call) []Field {
	return func(c *Call) []Field {
		if c.Has("names") {
			return c.resolve(c.expand(withNames, nil), false)
		}
		return c.resolve(c.expand(without, nil), false)
	}
}

func (c *Call) sum(values *plan.Expr) *plan.Expr {
	t := summed(values.Type)
	return c.aggregate(t, "coalesce(sum({0}){each}, 0)", c.Cast(values, t))
}

const implodeSQL = "coalesce(list({0} ORDER BY {order}){each}, [])"

func (c *Call) implode(values *plan.Expr) *plan.Expr {
	return c.aggregate(types.ListOf(values.Type), implodeSQL, values)
}

func multiplied(t types.Type) types.Type {
	if t.IsFloat() || t.Is(types.UInt64, types.Int128) {
		return t
	}
	return intType
}

func product(c *Call) *plan.Expr {
	return c.productOf(func(t types.Type, function string) *plan.Expr {
		return c.aggregate(t, function+"{each}", c.Expr(Self))
	})
}

// productOf multiplies the receiver's values, which gather applies an SQL aggregate to.
func (c *Call) productOf(gather func(t types.Type, function string) *plan.Expr) *plan.Expr {
	self := c.Expr(Self)
	if self.Type.Is(types.Decimal) {
		c.Unsupported(Self, "%s of a Decimal", c.Op.Title())
	}
	approximate := c.SQL(floatType, "coalesce({0}, 1)", gather(floatType, "product({0}::DOUBLE)"))
	if self.Type.IsFloat() {
		return c.Cast(approximate, self.Type)
	}
	// A float holds integers exactly up to 2^53.
	return c.SQL(multiplied(self.Type), "CASE WHEN abs({0}) > 9e15 THEN error({fault:product} || {0}::VARCHAR) ELSE {0} END", approximate)
}

// measured computes a statistic of numbers, dates or times on floats, and gives it the type that Polars does.
func (c *Call) measured(values *plan.Expr, compute func(floats *plan.Expr) *plan.Expr) *plan.Expr {
	if !values.Type.IsTemporal() {
		return c.Cast(compute(c.Cast(values, floatType)), floating(values.Type))
	}
	if values.Type.Is(types.Date) {
		days := compute(c.Cast(values, floatType))
		return c.fromMicros(c.SQL(intType, "trunc({0} * {1})", days, Literal(float64(microsPerDay))), datetimeType)
	}
	result := compute(c.Cast(c.micros(values), floatType))
	return c.fromMicros(c.SQL(intType, "trunc({0})", result), values.Type)
}

func statistic(template string) func(*Call) *plan.Expr {
	return func(c *Call) *plan.Expr {
		return c.measured(c.Expr(Self), func(values *plan.Expr) *plan.Expr { return c.aggregate(floatType, template, values) })
	}
}

func (c *Call) quantile(values *plan.Expr, fraction float64, interpolation string) *plan.Expr {
	if fraction < 0 || fraction > 1 {
		c.Fail(Self, "argument-value", "%s needs a fraction from 0 to 1", c.Op.Title())
	}
	if interpolation == "linear" {
		return c.aggregate(floatType, "quantile_cont({0}, "+strconv.FormatFloat(fraction, 'e', -1, 64)+"){each}", values)
	}
	return c.rankedQuantile(values, fraction, interpolation)
}

// rankedQuantile picks values by their rank. Gathering them in a list would not spill, and in a window would be quadratic.
func (c *Call) rankedQuantile(values *plan.Expr, fraction float64, interpolation string) *plan.Expr {
	rank := c.window(intType, "row_number() OVER ({group} ORDER BY {0} NULLS LAST) - 1", values)
	at := c.aggregate(floatType, "(count({0}){each} - 1) * {1}", values, Literal(fraction))
	return c.interpolated(at, interpolation, func(round string) *plan.Expr {
		return c.aggregate(floatType, "max(CASE WHEN {1} = "+round+"({2}) THEN {0} END){each}", values, rank, at)
	})
}

// interpolated reads sorted values at a position, from 0, that may lie between two.
// valueAt gives the value at that position once an SQL function has rounded it.
func (c *Call) interpolated(at *plan.Expr, interpolation string, valueAt func(round string) *plan.Expr) *plan.Expr {
	switch interpolation {
	case "midpoint":
		return c.SQL(floatType, "({0} + {1}) / 2", valueAt("floor"), valueAt("ceil"))
	case "linear":
		return c.SQL(floatType, "if({0} = {1}, {0}, ({2} - floor({2})) * ({1} - {0}) + {0})", valueAt("floor"), valueAt("ceil"), at)
	default:
		return valueAt(map[string]string{"nearest": "round", "lower": "floor", "higher": "ceil"}[interpolation])
	}
}

// varianceSQL is the variance with ddof degrees of freedom, where within follows each aggregate.
// The extremes are there to make it NaN if a lone value is not finite.
func varianceSQL(within string, ddof int64) string {
	count, free := "count({0})"+within, strconv.FormatInt(ddof, 10)
	return "CASE WHEN " + count + " > " + free + " THEN (var_pop({0})" + within + " + 0 * min({0})" + within + " + 0 * max({0})" + within + ") * " + count + " / (" + count + " - " + free + ") END"
}

func spreadOf(form string) func(*Call) *plan.Expr {
	return func(c *Call) *plan.Expr {
		return statistic(fill(form, varianceSQL("{each}", c.count("ddof", 0))))(c)
	}
}

// largestSQL is the maximum of floats, which is NaN only if they all are.
func largestSQL(within string) string {
	return "coalesce(max(nullif({0}, 'nan'::DOUBLE))" + within + ", max({0})" + within + ")"
}

func largest(c *Call) *plan.Expr {
	self := c.Expr(Self)
	if self.Type.IsFloat() {
		return c.aggregate(self.Type, largestSQL("{each}"), self)
	}
	return c.aggregate(self.Type, "max({0}){each}", self)
}

func outermost(function string) func(*Call) *plan.Expr {
	return func(c *Call) *plan.Expr {
		if c.Expr(Self).Shape != plan.Series {
			return c.Expr(Self)
		}
		variant := "_null"
		if c.Bool("ignore_nulls") {
			variant = ""
		}
		return c.aggregate(c.Expr(Self).Type, function+variant+"({0}, {position}){each}", c.Expr(Self))
	}
}

func quantifier(function, ofNothing string) func(*Call) *plan.Expr {
	return func(c *Call) *plan.Expr {
		result := "coalesce(" + function + "({0}){each}, " + ofNothing + ")"
		if !c.Bool("ignore_nulls") {
			result = "CASE WHEN " + result + " <> " + ofNothing + " OR count({0}){each} = count(*){each} THEN " + result + " END"
		}
		return c.aggregate(boolType, result, c.Cast(c.Expr(Self), boolType))
	}
}

func correlation(c *Call) *plan.Expr {
	a, b := c.Expr("a"), c.Expr("b")
	if c.Text("method") == "spearman" {
		a, b = c.ExprAs("ff.when(b.is_not_null()).then(a).rank()", nil), c.ExprAs("ff.when(a.is_not_null()).then(b).rank()", nil)
	}
	return c.ofPairs("coalesce(corr({0}, {1}){each}, 'nan'::DOUBLE)", a, b)
}

// ofPairs aggregates, as floats, two columns that stand for the arguments a and b.
func (c *Call) ofPairs(template string, a, b *plan.Expr) *plan.Expr {
	common, _ := types.Supertype(c.Expr("a").Type, c.Expr("b").Type)
	return c.aggregate(floating(common), template, c.Cast(a, floatType), c.Cast(c.series(b), floatType))
}
