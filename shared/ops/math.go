package ops

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

const halfToEven = "half_to_even"

var mathOps = []Op{
	{Name: "expr.abs", Sig: "self: signed", SQL: "abs({self})", Result: same, Doc: "The value without its sign.", Example: `col("amount").abs()`},
	{Name: "expr.sign", Sig: "self: number", SQL: "CASE WHEN isnan({self}) THEN {self} ELSE sign({self}) END", Result: same,
		Doc: "-1, 0 or 1.", Example: `col("amount").sign()`},
	{Name: "expr.round", Sig: `self: number, decimals: int = 0, mode: half_to_even|half_away_from_zero = "half_to_even"`, Expr: round,
		Doc: "Rounds to a number of decimals; by default a half goes to the even neighbour.", Example: `col("amount").round()`},
	{Name: "expr.round_sig_figs", Sig: "self: number, digits: int", Expr: roundFigures,
		Doc: "Rounds to a number of significant figures.", Example: `col("amount").round_sig_figs(2)`},
	{Name: "expr.floor", Sig: "self: number", Expr: toWhole("floor"), Doc: "Rounds down.", Example: `col("amount").floor()`},
	{Name: "expr.ceil", Sig: "self: number", Expr: toWhole("ceil"), Doc: "Rounds up.", Example: `col("amount").ceil()`},
	{Name: "expr.clip", Sig: "self: measure, lower_bound: expr measure = None, upper_bound: expr measure = None", Expr: clip,
		Doc: "Moves values outside the bounds onto them.", Example: `col("amount").clip(0, 10)`},
	{Name: "expr.log", Sig: "self: numeric, base: expr number = None", Expr: logarithm,
		Doc: "The logarithm, natural unless a base is given.", Example: `col("id").log(2)`},
	{Name: "expr.log1p", Sig: "self: numeric", Result: floating,
		SQL: "CASE WHEN abs({self}::DOUBLE) < 1e-5 THEN {self}::DOUBLE * (1 - {self}::DOUBLE / 2) ELSE ln(1 + {self}::DOUBLE) END",
		Doc: "The natural logarithm of 1 plus the value.", Example: `col("id").log1p()`},
	function("sqrt", "sqrt(x)", "The square root; NaN below zero."),
	function("cbrt", "cbrt(x)", "The cube root."),
	function("exp", "exp(x)", "e to the power of the value."),
	function("log10", "log10(x)", "The logarithm to base 10."),
	function("sin", "sin(x)", "The sine, of radians."),
	function("cos", "cos(x)", "The cosine."),
	function("tan", "tan(x)", "The tangent."),
	function("arcsin", "asin(x)", "The inverse sine."),
	function("arccos", "acos(x)", "The inverse cosine."),
	function("arctan", "atan(x)", "The inverse tangent."),
	function("sinh", "sinh(x)", "The hyperbolic sine."),
	function("cosh", "cosh(x)", "The hyperbolic cosine."),
	function("tanh", "tanh(x)", "The hyperbolic tangent."),
	function("degrees", "degrees(x)", "Radians as degrees."),
	function("radians", "radians(x)", "Degrees as radians."),
	{Name: "ff.arctan2", Sig: "y: expr number, x: expr number", SQL: "atan2({y}, {x})", Result: floating,
		Doc: "The angle of the point (x, y), in radians.", Example: `ff.arctan2("id", "amount")`},
	floatTest("is_nan", "isnan({self})", "NaN"),
	floatTest("is_not_nan", "NOT isnan({self})", "other than NaN"),
	floatTest("is_finite", "isfinite({self})", "neither infinite nor NaN"),
	floatTest("is_infinite", "isinf({self})", "infinite"),
	{Name: "expr.is_close", Uncommon: true, Result: always(boolType),
		Sig: "self: number, other: expr number, *, abs_tol: float = 0.0, rel_tol: float = 0.000000001, nans_equal: bool = False",
		SQL: "CASE WHEN isfinite({self}::DOUBLE) AND isfinite({other}::DOUBLE) " +
			"THEN abs({self}::DOUBLE - {other}::DOUBLE) <= greatest({rel_tol} * greatest(abs({self}::DOUBLE), abs({other}::DOUBLE)), {abs_tol}) " +
			"WHEN {self} IS NOT NULL AND {other} IS NOT NULL THEN {self}::DOUBLE = {other}::DOUBLE AND ({nans_equal} OR NOT isnan({self}::DOUBLE)) END",
		Doc: "Whether two numbers differ by no more than a tolerance.", Example: `(col("id") * 0.1).is_close(0.3)`},
	{Name: "expr.cut", Sig: "self: number, breaks: any, *, labels: strs = None, left_closed: bool = False", Expr: cut,
		Doc: "Names the interval between breaks that each value lies in.", Example: `col("amount").cut([0, 10], labels=["low", "mid", "high"])`},
	{Name: "expr.qcut", Sig: "self: number, quantiles: any, *, labels: strs = None, left_closed: bool = False, allow_duplicates: ignored", Expr: quantileCut,
		Doc: "Like cut, with breaks at quantiles of the values: a count, or a list of fractions.", Example: `col("id").qcut(2, labels=["low", "high"])`},
}

// function defines a function of one float, x.
func function(name, call, doc string) Op {
	return Op{
		Name: "expr." + name, Sig: "self: numeric", SQL: call[:len(call)-len("x)")] + "{self}::DOUBLE)", Result: floating,
		Doc: doc, Example: `(col("id") / 4).` + name + "()",
	}
}

func floatTest(name, sql, what string) Op {
	return Op{
		Name: "expr." + name, Sig: "self: number", SQL: sql, Result: always(boolType),
		Doc: "Whether the value is " + what + ". Null stays null.", Example: `(col("amount") / 0).` + name + "()",
	}
}

func round(c *Call) *plan.Expr {
	self, decimals := c.Expr(Self), c.count("decimals", 0)
	switch {
	case self.Type.IsInteger():
		return self
	case self.Type.Is(types.Decimal):
		return c.roundDecimal(self, decimals, c.Text("mode"))
	}
	scale := Literal(math.Pow(10, float64(decimals)))
	nearest := "round({0})"
	if c.Text("mode") == halfToEven {
		nearest = "round_even({0}, 0)"
	}
	scaled := c.SQL(floatType, "{0}::DOUBLE * {1}", self, scale)
	return c.SQL(self.Type, "CASE WHEN isfinite({0}) THEN "+nearest+" / {1} ELSE {2} END", scaled, scale, self)
}

func roundFigures(c *Call) *plan.Expr {
	self := c.Expr(Self)
	if self.Type.Is(types.Decimal) {
		c.Unsupported(Self, "%s of a Decimal", c.Op.Title())
	}
	scale := c.SQL(floatType, "pow(10, {1} - 1 - floor(log10(abs({0}::DOUBLE))))", self, Literal(c.count("digits", 1)))
	return c.SQL(self.Type, "CASE WHEN isfinite({0} * {1}) THEN round({0} * {1}) / {1} ELSE {0} END", self, scale)
}

func toWhole(function string) func(*Call) *plan.Expr {
	return func(c *Call) *plan.Expr {
		self := c.Expr(Self)
		if self.Type.IsInteger() {
			return self
		}
		return c.SQL(self.Type, function+"({0})", self)
	}
}

func clip(c *Call) *plan.Expr {
	self := c.Expr(Self)
	args, template := []*plan.Expr{self}, "CASE WHEN {0} IS NULL THEN NULL"
	for _, side := range [][2]string{{"lower_bound", " < "}, {"upper_bound", " > "}} {
		if !c.Has(side[0]) {
			continue
		}
		c.comparable(self, c.Expr(side[0]))
		bound := hole(len(args))
		template += " WHEN {0}" + side[1] + bound
		if self.Type.IsFloat() {
			template += " AND NOT isnan({0}) AND NOT isnan(" + bound + ")"
		}
		args, template = append(args, c.Cast(c.Expr(side[0]), self.Type)), template+" THEN "+bound
	}
	return c.SQL(self.Type, template+" ELSE {0} END", args...)
}

func logarithm(c *Call) *plan.Expr {
	self := c.Expr(Self)
	if !c.Given("base") {
		return c.SQL(floating(self.Type), "ln({0}::DOUBLE)", self)
	}
	return c.SQL(firstFloat(self, c.Expr("base")), "ln({0}::DOUBLE) / ln({1}::DOUBLE)", self, c.Expr("base"))
}

// firstFloat is the type of a function of two numbers: that of the first which is a float.
func firstFloat(a, b *plan.Expr) types.Type {
	if a.Type.IsFloat() {
		return a.Type
	}
	return floating(b.Type)
}

// floats returns an argument that is a list of numbers, in ascending order.
func (c *Call) floats(name string) []float64 {
	var numbers []float64
	for _, item := range c.Arg(name).Items() {
		if n, whole := item.Data.(int64); whole {
			item.Data = float64(n)
		}
		numbers = append(numbers, As[float64](c, item, "a number"))
	}
	slices.Sort(numbers)
	return numbers
}

func cut(c *Call) *plan.Expr {
	var breaks []*plan.Expr
	var labels []string
	brackets, previous := "(]", "-inf"
	if c.Bool("left_closed") {
		brackets = "[)"
	}
	for _, at := range c.floats("breaks") {
		text := strconv.FormatFloat(at, 'f', -1, 64)
		breaks, labels = append(breaks, Literal(at)), append(labels, brackets[:1]+previous+", "+text+brackets[1:])
		previous = text
	}
	labels = append(labels, brackets[:1]+previous+", inf"+brackets[1:])
	if c.Has("labels") {
		labels = c.Texts("labels")
	}
	return c.SQL(c.enumOf(labels), "{0}", c.bin(breaks, literals(textType, labels)))
}

// maxBins keeps a mistyped count from building an endless query.
const maxBins = 1000

func quantileCut(c *Call) *plan.Expr {
	var fractions []float64
	if count, ok := c.Arg("quantiles").Data.(int64); ok {
		for i := int64(1); i < min(count, maxBins); i++ {
			fractions = append(fractions, float64(i)/float64(count))
		}
	} else {
		fractions = c.floats("quantiles")
	}
	values := c.SQL(floatType, "nullif({0}::DOUBLE, 'nan'::DOUBLE)", c.Expr(Self))
	var breaks []*plan.Expr
	for _, fraction := range fractions {
		breaks = append(breaks, c.quantile(values, fraction, "linear"))
	}
	if c.Has("labels") {
		return c.bin(breaks, literals(textType, c.Texts("labels")))
	}
	return c.bin(breaks, c.quantileLabels(values, fractions))
}

// quantileLabels names the intervals between quantiles. A name shows every digit, so they are computed step for step as in Polars.
func (c *Call) quantileLabels(values *plan.Expr, fractions []float64) []*plan.Expr {
	bounds := []*plan.Expr{Literal("-inf")}
	for _, fraction := range fractions {
		bound := c.rankedQuantile(values, fraction, "linear")
		bounds = append(bounds, c.SQL(textType, `regexp_replace({0}, '\.0$', '')`, c.toText(bound)))
	}
	template := "'(' || {0} || ', ' || {1} || ']'"
	if c.Bool("left_closed") {
		template = "'[' || {0} || ', ' || {1} || ')'"
	}
	var labels []*plan.Expr
	for i, upper := range append(bounds[1:], Literal("inf")) {
		labels = append(labels, c.SQL(textType, template, bounds[i], upper))
	}
	return labels
}

func (c *Call) bin(breaks, labels []*plan.Expr) *plan.Expr {
	if len(labels) != len(breaks)+1 {
		c.Fail("labels", "argument-value", "%s needs %s labels, one more than its breaks", c.Op.Title(), len(breaks)+1)
	}
	below := " <= "
	if c.Bool("left_closed") {
		below = " < "
	}
	args := []*plan.Expr{c.Cast(c.Expr(Self), floatType)}
	cases := []string{"CASE WHEN {0} IS NULL OR isnan({0}) THEN NULL"}
	for i, at := range breaks {
		cases = append(cases, "WHEN {0}"+below+hole(len(args))+" THEN "+hole(len(args)+1))
		args = append(args, at, labels[i])
	}
	return c.SQL(types.Of(types.Categorical), strings.Join(cases, " ")+" ELSE "+hole(len(args))+" END", append(args, labels[len(breaks)])...)
}
