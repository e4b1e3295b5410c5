package ops

import (
	"math"
	"strconv"

	"headrace/shared/plan"
	"headrace/shared/types"
)

var windowOps = append([]Op{
	{Name: "expr.over", Expr: overGroups,
		Sig: `*partition_by/partition_by: exprs, order_by: exprs = None, descending: bool = False, nulls_last: bool = False, ` +
			`mapping_strategy: group_to_rows|join = "group_to_rows"`,
		Doc: "Computes the expression within each group, and gives every row its result.", Example: `col("id").sum().over("customer")`},
	{Name: "ff.int_range", Aliases: "arange", Sig: "start: expr int = 0, end: expr int = None, step: int = 1, *, dtype: dtype = None, eager: ignored",
		Fields: integerRange,
		Doc:    "The integers from start up to, but not including, end. ff.int_range(ff.len()) numbers the rows.", Example: `ff.int_range(ff.len()).over("customer")`},
	{Name: "ff.row_index", Sig: `name: str = "index"`, Means: "ff.int_range(ff.len(), dtype=ff.UInt32)",
		Rename: func(c *Call) types.Column { return types.Column{Name: c.Text("name")} },
		Doc:    "Numbers the rows from 0.", Example: `ff.row_index()`},
	{Name: "expr.shift", Sig: "n: int = 1, *, fill_value: value = None", Expr: shift,
		Doc: "The value n rows earlier, or later if n is negative.", Example: `col("id").shift()`},
	{Name: "expr.diff", Sig: "self: measure, n: int = 1", Expr: difference,
		Doc: "The change from n rows earlier.", Example: `col("day").diff()`},
	{Name: "expr.pct_change", Sig: "self: numeric, n: int = 1", Expr: relativeChange,
		Doc: "The change from n rows earlier, as a fraction.", Example: `col("id").pct_change()`},
	{Name: "expr.rank", Sig: `method: average|min|max|dense|ordinal = "average", *, descending: bool = False`, Expr: rank,
		Doc: "The rank, from 1. Null has none.", Example: `col("amount").rank("dense", descending=True)`},
	cumulative("sum", "summable", func(c *Call, within string) *plan.Expr {
		t := summed(c.Expr(Self).Type)
		return c.window(t, "sum({0})"+within, c.Cast(c.Expr(Self), t))
	}),
	cumulative("prod", "numeric", func(c *Call, within string) *plan.Expr {
		return c.productOf(func(t types.Type, function string) *plan.Expr { return c.window(t, function+within, c.Expr(Self)) })
	}),
	cumulative("min", "measure", func(c *Call, within string) *plan.Expr {
		return c.window(c.Expr(Self).Type, "min({0})"+within, c.Expr(Self))
	}),
	cumulative("max", "measure", func(c *Call, within string) *plan.Expr {
		if c.Expr(Self).Type.IsFloat() {
			return c.window(c.Expr(Self).Type, largestSQL(within), c.Expr(Self))
		}
		return c.window(c.Expr(Self).Type, "max({0})"+within, c.Expr(Self))
	}),
	{Name: "expr.cum_count", Sig: "*, reverse: bool = False",
		Expr: func(c *Call) *plan.Expr {
			return c.window(countType, "count({0})"+soFar(c.Bool("reverse")), c.Expr(Self))
		},
		Doc: "The running count of values that are not null.", Example: `col("amount").cum_count()`},
	{Name: "expr.forward_fill", Sig: "limit: int = None", Expr: func(c *Call) *plan.Expr { return c.fillFrom(c.Expr(Self), false) },
		Doc: "Replaces nulls with the last value before them.", Example: `col("amount").forward_fill()`},
	{Name: "expr.backward_fill", Sig: "limit: int = None", Expr: func(c *Call) *plan.Expr { return c.fillFrom(c.Expr(Self), true) },
		Doc: "Replaces nulls with the next value after them.", Example: `col("id").shift().backward_fill()`},
	{Name: "expr.interpolate", Sig: `self: quantity, method: linear|nearest = "linear"`, Expr: interpolate,
		Doc: "Fills the nulls between two values.", Example: `ff.when(col("id") != 2).then("id").interpolate()`},
	{Name: "expr.interpolate_by", Sig: "self: number, by: expr quantity", Expr: interpolateBy, Uncommon: true,
		Doc: "Fills the nulls between two values, in proportion to another column.", Example: `ff.when(col("id") != 2).then("id").interpolate_by("day")`},
	{Name: "expr.peak_max", Sig: "self: number", Means: "(self > self.shift(1, fill_value=0)) & (self > self.shift(-1, fill_value=0))", Uncommon: true,
		Doc: "Whether the value is above both of its neighbours. Beyond the ends lies 0.", Example: `col("id").peak_max()`},
	{Name: "expr.peak_min", Sig: "self: number", Means: "(self < self.shift(1, fill_value=0)) & (self < self.shift(-1, fill_value=0))", Uncommon: true,
		Doc: "Whether the value is below both of its neighbours. Beyond the ends lies 0.", Example: `(-col("id")).peak_min()`},
	{Name: "expr.is_duplicated", Expr: func(c *Call) *plan.Expr { return c.SQL(boolType, "{0} > 1", c.repeats(c.Expr(Self))) },
		Doc: "Whether the value occurs more than once.", Example: `col("customer").is_duplicated()`},
	{Name: "expr.is_unique", Means: "~self.is_duplicated()", Doc: "Whether the value occurs only once.", Example: `col("customer").is_unique()`},
	{Name: "expr.is_first_distinct", SQL: "row_number() OVER ({group}, {self} ORDER BY {order}) = 1", Form: plan.WinCall, Result: always(boolType),
		Doc: "Whether this is the first row with the value.", Example: `col("customer").is_first_distinct()`},
	{Name: "expr.is_last_distinct", Form: plan.WinCall, Result: always(boolType),
		SQL: "row_number() OVER ({group}, {self} ORDER BY {order}) = count(*) OVER ({group}, {self})",
		Doc: "Whether this is the last row with the value.", Example: `col("customer").is_last_distinct()`},
	{Name: "expr.rle_id", Means: "(self.ne_missing(self.shift()) & (self.is_null().cum_count() > 1)).cum_sum()",
		Doc: "Numbers the runs of equal values, from 0.", Example: `col("customer").rle_id()`},
	{Name: "expr.ewm_mean", Expr: weightedMean,
		Sig: "self: numeric, *, com: float = None, span: float = None, half_life: float = None, alpha: float = None, " +
			"adjust: bool = True, min_samples/min_periods: int = 1, ignore_nulls: bool = False",
		Doc: "The exponentially weighted moving average.", Example: `col("id").ewm_mean(alpha=0.5)`},
}, rollingOps()...)

func overGroups(c *Call) *plan.Expr {
	self := c.Expr(Self)
	if c.Text("mapping_strategy") == "join" {
		self = c.implode(self)
	}
	result := &plan.Expr{Form: plan.Over, Shape: plan.Series, Type: self.Type, Args: []*plan.Expr{c.perRow(self, c.Span)}}
	result.Args = append(result.Args, exprsOf(c.rowFields("partition_by"))...)
	for _, key := range c.rowFields("order_by") {
		result.Order = append(result.Order, plan.SortKey{By: c.sortable(key.Expr), Descending: c.Bool("descending"), NullsLast: c.Bool("nulls_last")})
	}
	if len(result.Args) == 1 && result.Order == nil {
		c.Fail(Self, "missing-argument", "over needs the columns to group by")
	}
	return result
}

func shift(c *Call) *plan.Expr {
	values := c.unify(c.Expr(Self), c.Expr("fill_value"))
	return c.shifted(values[0], c.Int("n"), values[1])
}

func (c *Call) shifted(values *plan.Expr, n int64, fill *plan.Expr) *plan.Expr {
	if n < 0 {
		return c.window(values.Type, "lead({0}, {1}, {2}) OVER ({window})", values, Literal(-n), fill)
	}
	return c.window(values.Type, "lag({0}, {1}, {2}) OVER ({window})", values, Literal(n), fill)
}

// signed is the type in which values are subtracted from one another.
func signed(t types.Type) types.Type {
	if t.IsUnsigned() {
		return types.Of(types.Kind("Int" + strconv.Itoa(min(64, 2*t.Bits()))))
	}
	return t
}

func difference(c *Call) *plan.Expr {
	self := c.Cast(c.Expr(Self), signed(c.Expr(Self).Type))
	return c.subtract(self, c.shifted(self, c.Int("n"), typedLiteral(self.Type, nil)))
}

func relativeChange(c *Call) *plan.Expr {
	now := c.Cast(c.Expr(Self), floating(c.Expr(Self).Type))
	return c.SQL(now.Type, "({0} - {1}) / {1}", now, c.shifted(now, c.Int("n"), typedLiteral(now.Type, nil)))
}

func rank(c *Call) *plan.Expr {
	by := "{group} ORDER BY {0}"
	if c.Bool("descending") {
		by += " DESC"
	}
	by += " NULLS LAST"
	lowest, highest := "rank() OVER ("+by+")", "count(*) OVER ("+by+")"
	t, method := countType, c.Text("method")
	if method == "average" {
		t = floatType
	}
	ranks := map[string]string{
		"min": lowest, "max": highest, "average": "(" + lowest + " + " + highest + ") / 2",
		"dense": "dense_rank() OVER (" + by + ")", "ordinal": "row_number() OVER (" + by + ", {order})",
	}
	return c.window(t, "CASE WHEN {0} IS NOT NULL THEN "+ranks[method]+" END", c.sortable(c.Expr(Self)))
}

// soFar is the window from the first row to this one, or from the last.
func soFar(reverse bool) string {
	if reverse {
		return " OVER ({backward} ROWS UNBOUNDED PRECEDING)"
	}
	return " OVER ({window} ROWS UNBOUNDED PRECEDING)"
}

func cumulative(name, class string, running func(c *Call, within string) *plan.Expr) Op {
	return Op{
		Name: "expr.cum_" + name, Sig: "self: " + class + ", *, reverse: bool = False",
		Doc: "The running " + name + ". A null stays null and is skipped.", Example: `col("id").cum_` + name + "()",
		Expr: func(c *Call) *plan.Expr {
			result := running(c, soFar(c.Bool("reverse")))
			return c.whereKnown(c.Expr(Self), result)
		},
	}
}

// nearestValue is the last value that is not null, at most limit rows back (or ahead), if limit is not negative.
func (c *Call) nearestValue(values *plan.Expr, backward bool, limit int64) *plan.Expr {
	window, reach := "{window}", "UNBOUNDED"
	if backward {
		window = "{backward}"
	}
	if limit >= 0 {
		reach = strconv.FormatInt(limit, 10)
	}
	return c.window(values.Type, "last_value({0} IGNORE NULLS) OVER ("+window+" ROWS "+reach+" PRECEDING)", values)
}

func (c *Call) fillFrom(values *plan.Expr, backward bool) *plan.Expr {
	if c.Has("limit") {
		return c.nearestValue(values, backward, c.count("limit", 0))
	}
	return c.nearestValue(values, backward, -1)
}

func interpolate(c *Call) *plan.Expr {
	self := c.Expr(Self)
	const wholeSteps = "{1} + ({3} - {4}) * (({2} - {1}) // ({5} - {4}))"
	switch {
	case c.Text("method") == "nearest":
		return c.bridged(self, "CASE WHEN {1} IS NULL OR {2} IS NULL THEN NULL WHEN {3} - {4} < {5} - {3} THEN {1} ELSE {2} END")
	case self.Type.Is(types.Decimal):
		return c.scaled(c.bridged(c.unscaled(self), wholeSteps), self.Type)
	case self.Type.IsTemporal():
		return c.fromPhysical(c.bridged(c.physical(self), wholeSteps), self.Type)
	default:
		return c.bridged(c.Cast(self, floating(self.Type)), straightLine)
	}
}

const straightLine = "{1} + ({3} - {4}) * (({2} - {1}) / ({5} - {4}))"

func interpolateBy(c *Call) *plan.Expr {
	self := c.series(c.Expr(Self))
	pair, rows := c.align([]*plan.Expr{c.Cast(self, floating(self.Type)), c.Cast(c.series(c.Expr("by")), floatType)})
	sorted := &plan.Rows{Parent: rows, Order: []plan.SortKey{{By: pair[1]}}}
	return spread(c.bridgedAt(spread(pair[0], sorted), spread(pair[1], sorted), straightLine), rows)
}

// bridged fills each null by a template over the values before and after it, {1} and {2},
// and the positions of the null and of those two, {3} to {5}.
func (c *Call) bridged(values *plan.Expr, between string) *plan.Expr {
	return c.bridgedAt(values, c.rowIndex(values.Rows), between)
}

func (c *Call) bridgedAt(values, here *plan.Expr, between string) *plan.Expr {
	known := c.whereKnown(values, here)
	return c.SQL(values.Type, "coalesce({0}, "+between+")", values, c.nearestValue(values, false, -1), c.nearestValue(values, true, -1),
		here, c.nearestValue(known, false, -1), c.nearestValue(known, true, -1))
}

// repeats counts the rows that have the same value.
func (c *Call) repeats(values *plan.Expr) *plan.Expr {
	return c.window(intType, "count(*) OVER ({group}, {0})", values)
}

func (c *Call) smoothing() float64 {
	var alphas []float64
	for name, alpha := range map[string]float64{
		"alpha": c.Float("alpha"), "com": 1 / (1 + c.Float("com")), "span": 2 / (c.Float("span") + 1),
		"half_life": 1 - math.Exp(-math.Ln2/c.Float("half_life")),
	} {
		if c.Has(name) {
			alphas = append(alphas, alpha)
		}
	}
	if len(alphas) != 1 || !(alphas[0] > 0 && alphas[0] <= 1) {
		c.Fail(Self, "argument-value", "ewm_mean needs one of com, span, half_life and alpha, giving an alpha above 0 and up to 1")
	}
	return alphas[0]
}

// forgotten is the natural logarithm of a ratio of weights past which a float cannot tell the smaller from none.
const forgotten = "40"

// weightedMean replaces the recurrence with running sums, in which each value is scaled up by the decay so far.
// So that the scale stays finite, they start afresh now and then, in two staggered sets of blocks.
// Each row reads the set in which all that came before its block is forgotten.
func weightedMean(c *Call) *plan.Expr {
	alpha, self := Literal(min(c.smoothing(), 1-1e-16)), c.Expr(Self)
	values := c.Cast(self, floatType)
	seen := c.window(intType, "count({0})"+soFar(false), values)
	at := c.rowIndex(self.Rows)
	if c.Bool("ignore_nulls") {
		at = seen
	}
	weight, decay := Literal(1.0), c.SQL(floatType, "-ln(1 - {1}) * {0}", at, alpha)
	if !c.Bool("adjust") {
		previous := c.shifted(c.nearestValue(c.whereKnown(values, at), false, -1), 1, typedLiteral(intType, nil))
		odds := c.whereKnown(values, c.SQL(floatType, "ln({2}) - ln(1 - {2}) * ({0} - {1})", at, previous, alpha)) // of new against old, as a logarithm
		weight = c.SQL(floatType, "coalesce(1 / (1 + exp(-{0})), 1)", odds)
		decay = c.window(floatType, "coalesce(sum(greatest({0}, 0) + ln(1 + exp(-abs({0}))))"+soFar(false)+", 0)", odds)
	}
	meanWithin := func(stagger string) *plan.Expr {
		block := c.SQL(floatType, "floor(({0} / "+forgotten+" + "+stagger+") / 2)", decay)
		scaled := c.whereKnown(values, c.SQL(floatType, "{0} * exp({1} - {2} * 2 * "+forgotten+")", weight, decay, block))
		const running = " OVER ({group}, {2} ORDER BY {order} ROWS UNBOUNDED PRECEDING)"
		return c.window(floatType, "sum({0} * {1})"+running+" / sum({1})"+running, values, scaled, block)
	}
	mean := c.choose(c.SQL(boolType, "floor({0} / "+forgotten+") % 2 = 1", decay), meanWithin("0"), meanWithin("1"))
	// As in Polars, all that follows an infinity is NaN.
	spoiled := c.window(floatType, "CASE WHEN count(CASE WHEN NOT isfinite({0}) THEN 1 END)"+soFar(false)+" > (NOT isfinite({0}))::INTEGER THEN 'nan'::DOUBLE END", values)
	return c.SQL(floating(self.Type), "CASE WHEN {0} IS NOT NULL AND {1} >= {2} THEN coalesce({3}, {4}) END",
		self, seen, Literal(c.Int("min_samples")), spoiled, mean)
}
