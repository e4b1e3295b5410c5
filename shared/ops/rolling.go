package ops

import (
	"strconv"

	"headrace/shared/plan"
	"headrace/shared/types"
)

const closedSides = "left|right|both|none"

const rowWindow = "min_samples/min_periods: int = None, center: bool = False"

// rolled computes a statistic of the receiver's values over a window, which within spells.
type rolled func(c *Call, within string, window func(t types.Type, template string, values *plan.Expr) *plan.Expr) *plan.Expr

// rollingOps defines each statistic over a number of rows and over a length of time.
func rollingOps() []Op {
	const ddof = ", ddof: int = 1"
	statistics := []struct {
		name, class, extra string
		build              rolled
	}{
		{"sum", "numeric", "", rolledSum},
		{"mean", "numeric", "", rolledFloat(func(_ *Call, within string) string { return "avg({0})" + within })},
		{"median", "numeric", "", rolledFloat(func(_ *Call, within string) string { return "median({0})" + within })},
		{"min", "measure", "", rolledExtreme("min")},
		{"max", "measure", "", rolledExtreme("max")},
		{"var", "numeric", ddof, rolledFloat(func(c *Call, within string) string { return varianceSQL(within, c.count("ddof", 0)) })},
		{"std", "numeric", ddof, rolledFloat(func(c *Call, within string) string { return "sqrt(" + varianceSQL(within, c.count("ddof", 0)) + ")" })},
	}
	all := []Op{{
		Name: "expr.rolling_quantile", Uncommon: true,
		Sig: `self: number, quantile: float, interpolation: ` + interpolations + ` = "nearest", window_size: int = 2, *, ` + rowWindow,
		Doc: "A quantile of the last window_size rows.", Example: `col("id").rolling_quantile(0.25, "linear", 2)`,
		Expr: func(c *Call) *plan.Expr { return c.rollRows(rolledQuantile) },
	}}
	for _, statistic := range statistics {
		name, self := "rolling_"+statistic.name, "self: "+statistic.class
		weights := ""
		if statistic.name == "sum" || statistic.name == "mean" {
			weights = "weights: any = None, "
		}
		all = append(all, Op{
			Name: "expr." + name, Sig: self + ", window_size: int, " + weights + "*, " + rowWindow + statistic.extra,
			Doc:     "The " + statistic.name + " of the last window_size rows; null with fewer than min_samples values.",
			Example: `col("id").` + name + "(2)",
			Expr:    func(c *Call) *plan.Expr { return c.rollRows(statistic.build) },
		}, Op{
			Name:    "expr." + name + "_by",
			Sig:     self + `, by: expr timeline, window_size: any, *, min_samples/min_periods: int = None, closed: ` + closedSides + ` = "right"` + statistic.extra,
			Doc:     "The " + statistic.name + ` over a length of time, such as "7d", that ends at the row's value of by.`,
			Example: `col("id").` + name + `_by("day", "40d")`,
			Expr:    func(c *Call) *plan.Expr { return c.rollTime(statistic.build) },
		})
	}
	return all
}

func rolledSum(c *Call, within string, window func(types.Type, string, *plan.Expr) *plan.Expr) *plan.Expr {
	t := summed(c.Expr(Self).Type)
	return window(t, "coalesce(sum({0})"+within+", 0)", c.Cast(c.Expr(Self), t))
}

func rolledFloat(template func(c *Call, within string) string) rolled {
	return func(c *Call, within string, window func(types.Type, string, *plan.Expr) *plan.Expr) *plan.Expr {
		return window(floating(c.Expr(Self).Type), template(c, within), c.Cast(c.Expr(Self), floatType))
	}
}

// rolledExtreme gives NaN if the window has one, unlike the plain min and max.
func rolledExtreme(function string) rolled {
	return func(c *Call, within string, window func(types.Type, string, *plan.Expr) *plan.Expr) *plan.Expr {
		self, template := c.Expr(Self), function+"({0})"+within
		if self.Type.IsFloat() {
			template = "CASE WHEN isnan(max({0})" + within + ") THEN 'nan'::DOUBLE ELSE " + template + " END"
		}
		return window(self.Type, template, self)
	}
}

func rolledQuantile(c *Call, within string, window func(types.Type, string, *plan.Expr) *plan.Expr) *plan.Expr {
	self, fraction := c.Expr(Self), c.Float("quantile")
	if fraction < 0 || fraction > 1 {
		c.Fail("quantile", "argument-value", "%s needs a fraction from 0 to 1", c.Op.Title())
	}
	sorted := window(types.ListOf(floatType), "list_sort(list({0})"+within+", 'ASC', 'NULLS LAST')", c.Cast(self, floatType))
	at := c.SQL(floatType, "greatest(list_count({0}) - 1, 0) * {1}", sorted, Literal(fraction))
	return c.Cast(c.interpolated(at, c.Text("interpolation"), func(round string) *plan.Expr {
		return c.SQL(floatType, "{0}["+round+"({1})::BIGINT + 1]", sorted, at)
	}), floating(self.Type))
}

// rolledWeighted is the sum or mean of a window with a weight for each row, the earliest first.
func rolledWeighted(size, ahead int64) rolled {
	return func(c *Call, _ string, window func(types.Type, string, *plan.Expr) *plan.Expr) *plan.Expr {
		weights, values := c.Arg("weights").Items(), c.Cast(c.Expr(Self), floatType)
		if int64(len(weights)) != size {
			c.Fail("weights", "argument-value", "%s needs %s weights, one for each row of the window", c.Op.Title(), size)
		}
		var terms, used []*plan.Expr
		for i, item := range weights {
			weight := c.Cast(c.require(c.constant(item), Param{Class: "number"}), floatType)
			value := c.shifted(values, size-1-ahead-int64(i), typedLiteral(floatType, nil))
			terms, used = append(terms, c.multiply(value, weight)), append(used, c.whereKnown(value, weight))
		}
		sum := holes(len(terms), "coalesce(%s, 0)", " + ")
		result := c.SQL(floatType, sum, terms...)
		if c.Op.Name == "expr.rolling_mean" {
			result = c.divide(result, c.SQL(floatType, sum, used...))
		}
		return c.whereKnown(window(boolType, "true", values), c.Cast(result, floating(c.Expr(Self).Type)))
	}
}

func (c *Call) roll(build rolled, within string, minimum int64, by ...*plan.Expr) *plan.Expr {
	if c.Has("min_samples") {
		minimum = c.count("min_samples", 0)
	}
	return build(c, within, func(t types.Type, template string, values *plan.Expr) *plan.Expr {
		enough := "count({0})" + within + " >= " + strconv.FormatInt(minimum, 10)
		return c.window(t, "CASE WHEN "+enough+" THEN "+template+" END", append([]*plan.Expr{values}, by...)...)
	})
}

func (c *Call) rollRows(build rolled) *plan.Expr {
	size, ahead := c.count("window_size", 1), int64(0)
	if c.Bool("center") {
		ahead = (size - 1) / 2
	}
	if c.Op.Param("weights") >= 0 && c.Has("weights") {
		build = rolledWeighted(size, ahead)
	}
	frame := strconv.FormatInt(size-1-ahead, 10) + " PRECEDING AND " + strconv.FormatInt(ahead, 10) + " FOLLOWING"
	return c.roll(build, " OVER ({window} ROWS BETWEEN "+frame+")", size)
}

func (c *Call) rollTime(build rolled) *plan.Expr {
	by, size := c.onTimeline(c.Expr("by")), c.interval("window_size")
	start := c.micros(c.offsetBy(by, size.times(-1)))
	now := c.micros(by)
	reach, end := "{1} - {2} - 1", "1 PRECEDING"
	closed := c.Text("closed")
	if closed == "left" || closed == "both" {
		reach = "{1} - {2}"
	}
	if closed == "right" || closed == "both" {
		end = "CURRENT ROW"
	}
	minimum := int64(1)
	if c.Op.Name == "expr.rolling_sum_by" {
		minimum = 0
	}
	result := c.roll(build, " OVER ({group} ORDER BY {1} RANGE BETWEEN coalesce("+reach+", 0) PRECEDING AND "+end+")", minimum, now, start)
	return c.whereKnown(by, result)
}
