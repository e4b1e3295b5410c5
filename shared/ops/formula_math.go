package ops

import "headrace/shared/plan"

var formulaMathOps = []Op{{
	Name: "formula.negative", Sig: "", Native: true,
	Doc:   "Gives -1.",
	Means: "ff.lit(-1)", Example: "negative()",
}, {
	Name: "formula.negation", Sig: "number: value number", Native: true,
	Doc:   "Changes the sign of the number.",
	Means: "-number", Example: "negation([amount])",
}, {
	Name: "formula.abs", Sig: "number: value number", Native: true,
	Doc:   "Gives the number without its sign.",
	Means: "number.abs()", Example: "abs(-2.5)",
}, {
	Name: "formula.sign", Sig: "number: value number", Native: true,
	Doc:   "Gives -1, 0 or 1.",
	Means: "number.sign()", Example: "sign([amount])",
}, {
	Name: "formula.ceil", Sig: "number: value number", Native: true,
	Doc:   "Rounds up.",
	Means: "number.ceil()", Example: "ceil([amount])",
}, {
	Name: "formula.floor", Sig: "number: value number", Native: true,
	Doc:   "Rounds down.",
	Means: "number.floor()", Example: "floor([amount])",
}, {
	Name: "formula.sqrt", Sig: "number: value number", Native: true,
	Doc:   "Gives the square root.",
	Means: "number.sqrt()", Example: "sqrt(16)",
}, {
	Name: "formula.exp", Sig: "number: value number", Native: true,
	Doc:   "Raises e to the number.",
	Means: "number.exp()", Example: "exp(1)",
}, {
	Name: "formula.log", Sig: "number: value number", Native: true,
	Doc:   "Gives the natural logarithm.",
	Means: "number.log()", Example: "log([id])",
}, {
	Name: "formula.log2", Sig: "number: value number", Native: true,
	Doc:   "Gives the logarithm to base 2.",
	Means: "number.log(2)", Example: "log2(8)",
}, {
	Name: "formula.log10", Sig: "number: value number", Native: true,
	Doc:   "Gives the logarithm to base 10.",
	Means: "number.log10()", Example: "log10(1000)",
}, {
	Name: "formula.sin", Sig: "number: value number", Native: true,
	Doc:   "Gives the sine of an angle in radians.",
	Means: "number.sin()", Example: "sin(1)",
}, {
	Name: "formula.cos", Sig: "number: value number", Native: true,
	Doc:   "Gives the cosine of an angle in radians.",
	Means: "number.cos()", Example: "cos(1)",
}, {
	Name: "formula.tan", Sig: "number: value number", Native: true,
	Doc:   "Gives the tangent of an angle in radians.",
	Means: "number.tan()", Example: "tan(1)",
}, {
	Name: "formula.asin", Sig: "number: value number", Native: true,
	Doc:   "Gives the inverse sine, in radians.",
	Means: "number.arcsin()", Example: "asin(1)",
}, {
	Name: "formula.acos", Sig: "number: value number", Native: true,
	Doc:   "Gives the inverse cosine, in radians.",
	Means: "number.arccos()", Example: "acos(0)",
}, {
	Name: "formula.atan", Sig: "number: value number", Native: true,
	Doc:   "Gives the inverse tangent, in radians.",
	Means: "number.arctan()", Example: "atan(1)",
}, {
	Name: "formula.tanh", Sig: "number: value number", Native: true,
	Doc:   "Gives the hyperbolic tangent.",
	Means: "number.tanh()", Example: "tanh(1)",
}, {
	Name: "formula.power", Aliases: "pow", Sig: "number: value number, exponent: value number", Native: true,
	Doc:   "Raises the number to a power.",
	Means: "number ** exponent", Example: "power([id], 2)",
}, {
	Name: "formula.mod", Sig: "number: value number, divisor: value number", Native: true,
	Doc:   "Gives the remainder, which has the divisor's sign.",
	Means: "number % divisor", Example: "mod([id], 2)",
}, {
	Name: "formula.round", Sig: "number: value number, decimals: int = 0", Native: true,
	Doc:   "Rounds to a number of decimals, with halves going to the even digit.",
	Means: "number.round(decimals)", Example: "round(2.5)",
}, {
	Name: "formula.random_int", Sig: "low: int = 0, high: int = 2", Native: true,
	Doc:  "Gives each row an integer from low up to, but without, high. The same program gives the same numbers.",
	Expr: randomInt, Example: "between(random_int(1, 7), 1, 6)",
}}

// randomInt hashes the row's position with the call's. SQL's random() would
// give one row different numbers wherever the query repeats the expression.
func randomInt(c *Call) *plan.Expr {
	low, high := c.Int("low"), c.Int("high")
	if high <= low {
		c.Fail("high", "argument-value", "%s needs an upper end above its lower end", c.Op.Title())
	}
	return c.SQL(intType, "({2} + hash(hash({0}, {1})) % ({3}::HUGEINT - {2}))::BIGINT",
		c.rowIndex(nil), Literal(int64(c.Span.Start)), Literal(low), Literal(high))
}
