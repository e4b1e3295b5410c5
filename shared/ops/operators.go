package ops

import (
	"headrace/shared/plan"
	"headrace/shared/types"
)

// Operator returns the operation that a binary operator such as "+" stands for, or nil.
func Operator(symbol string) *Op {
	for name, written := range symbols {
		if written == symbol {
			return Lookup("expr", name[len("expr."):])
		}
	}
	return nil
}

var symbols = map[string]string{
	"expr.add": "+", "expr.sub": "-", "expr.mul": "*", "expr.truediv": "/", "expr.floordiv": "//", "expr.mod": "%", "expr.pow": "**",
	"expr.eq": "==", "expr.ne": "!=", "expr.lt": "<", "expr.le": "<=", "expr.gt": ">", "expr.ge": ">=",
	"expr.and_": "&", "expr.or_": "|", "expr.xor": "^",
}

var operatorOps = []Op{
	{Name: "expr.add", Sig: "other: value", Expr: elementwise((*Call).add),
		Doc: "Written a + b. Adds numbers, joins text, or moves a date by a duration.", Example: `col("amount") + 1`},
	{Name: "expr.sub", Sig: "other: value", Expr: elementwise((*Call).subtract),
		Doc: "Written a - b. Between two dates it gives a duration.", Example: `col("amount") - col("id")`},
	{Name: "expr.mul", Sig: "other: value", Expr: elementwise((*Call).multiply),
		Doc: "Written a * b.", Example: `col("amount") * 2`},
	{Name: "expr.truediv", Sig: "other: value", Expr: elementwise((*Call).divide),
		Doc: "Written a / b. Dividing by zero gives inf or NaN.", Example: `col("id") / 2`},
	{Name: "expr.floordiv", Sig: "other: value", Expr: elementwise((*Call).floorDivide),
		Doc: "Written a // b. Rounds down; an integer divided by zero is null.", Example: `col("id") // 2`},
	{Name: "expr.mod", Sig: "other: value", Expr: elementwise((*Call).remainder),
		Doc: "Written a % b. The remainder has the sign of b.", Example: `col("id") % 2`},
	{Name: "expr.pow", Sig: "self: number, exponent: expr number", Expr: power,
		Doc: "Written a ** b.", Example: `col("id") ** 2`},
	{Name: "expr.neg", Sig: "self: signed", SQL: "-{self}", Result: same,
		Doc: "Written -a.", Example: `-col("amount")`},
	comparison("eq", "=", "Written a == b. Null on either side gives null.", `col("customer") == "north"`),
	comparison("ne", "<>", "Written a != b.", `col("customer") != "north"`),
	comparison("lt", "<", "Written a < b. NaN is above every number.", `col("amount") < 10`),
	comparison("le", "<=", "Written a <= b.", `col("id") <= 2`),
	comparison("gt", ">", "Written a > b.", `col("day") > ff.date(2024, 2, 1)`),
	comparison("ge", ">=", "Written a >= b.", `col("id") >= 2`),
	comparison("eq_missing", "IS NOT DISTINCT FROM", "Like ==, but null equals null.", `col("amount").eq_missing(None)`),
	comparison("ne_missing", "IS DISTINCT FROM", "Like !=, but null is a value.", `col("amount").ne_missing(12.5)`),
	{Name: "expr.and_", Sig: "self: bits, *others: exprs bits", Expr: func(c *Call) *plan.Expr { return c.logic("AND", "&") },
		Doc: "Written a & b. False and null is false.", Example: `(col("id") > 1) & (col("amount") < 0)`},
	{Name: "expr.or_", Sig: "self: bits, *others: exprs bits", Expr: func(c *Call) *plan.Expr { return c.logic("OR", "|") },
		Doc: "Written a | b. True or null is true.", Example: `(col("id") > 2) | (col("amount") < 0)`},
	{Name: "expr.xor", Sig: "self: bits, other: value bits", Expr: binary((*Call).xor),
		Doc: "Written a ^ b.", Example: `(col("id") > 1) ^ (col("id") > 2)`},
	{Name: "expr.not_", Sig: "self: bits", Expr: invert,
		Doc: "Written ~a.", Example: `~(col("id") > 1)`},
}

func binary(build func(c *Call, a, b *plan.Expr) *plan.Expr) func(*Call) *plan.Expr {
	return func(c *Call) *plan.Expr { return build(c, c.Expr(Self), c.Expr("other")) }
}

func comparison(name, operator, doc, example string) Op {
	return Op{
		Name: "expr." + name, Sig: "other: value", Doc: doc, Example: example,
		Expr: binary(func(c *Call, a, b *plan.Expr) *plan.Expr { return c.compare(operator, a, b) }),
	}
}

func (c *Call) compare(operator string, a, b *plan.Expr) *plan.Expr {
	return c.SQL(boolType, "{0} "+operator+" {1}", c.comparable(a, b)...)
}

// comparable converts two values for comparing. Text compares only with text.
func (c *Call) comparable(a, b *plan.Expr) []*plan.Expr {
	isText := types.Type.IsText
	_, ok := types.Supertype(a.Type, b.Type)
	if !ok || (isText(a.Type) != isText(b.Type) && !a.Type.Is(types.Null) && !b.Type.Is(types.Null)) {
		c.mismatch("%s cannot compare %s with %s", a.Type, b.Type)
	}
	bothTyped := !a.Weak && !b.Weak
	if a.Type.IsInteger() && b.Type.IsInteger() && (bothTyped || a.Type.Is(types.UInt64) || b.Type.Is(types.UInt64)) {
		return []*plan.Expr{a, b} // SQL compares any two integers exactly
	}
	if a.Type.Is(types.Decimal) && b.Type.Is(types.Decimal) {
		return c.widestDecimals(a, b)
	}
	return c.unify(a, b)
}

func (c *Call) widestDecimals(a, b *plan.Expr) []*plan.Expr {
	t := types.DecimalOf(types.MaxPrecision, max(a.Type.Scale, b.Type.Scale))
	return []*plan.Expr{c.SQL(t, "{0}", a), c.SQL(t, "{0}", b)}
}

// numbers converts the operands of arithmetic to the type of its result.
func (c *Call) numbers(a, b *plan.Expr) (t types.Type, operands []*plan.Expr) {
	usable := numberOr(types.Boolean, types.Null)
	if a.Type.IsNested() || b.Type.IsNested() {
		c.Unsupported(Self, "arithmetic on lists or structs")
	}
	if !usable(a.Type) || !usable(b.Type) {
		c.mismatch("%s does not work on %s and %s", a.Type, b.Type)
	}
	t = c.commonType([]*plan.Expr{a, b})
	if t.Is(types.Boolean, types.Decimal) {
		t = summed(t)
	}
	return t, []*plan.Expr{c.Cast(a, t), c.Cast(b, t)}
}

func (c *Call) arithmetic(template string, a, b *plan.Expr) *plan.Expr {
	t, operands := c.numbers(a, b)
	result := c.SQL(t, template, operands...)
	result.Weak = a.Weak && b.Weak && t.IsFloat()
	return result
}

func (c *Call) add(a, b *plan.Expr) *plan.Expr {
	isText := ofKind(types.String, types.Categorical, types.Enum, types.Null)
	switch {
	case isText(a.Type) && isText(b.Type) && (!a.Type.Is(types.Null) || !b.Type.Is(types.Null)):
		return c.SQL(textType, "{0} || {1}", c.Cast(a, textType), c.Cast(b, textType))
	case a.Type.Is(types.Duration) && b.Type.Is(types.Duration):
		return c.SQL(a.Type, "{0} + {1}", a, b)
	case a.Type.Is(types.Duration) && b.Type.Is(types.Date, types.Datetime):
		return c.add(b, a)
	case a.Type.Is(types.Date, types.Datetime) && b.Type.Is(types.Duration):
		return c.SQL(a.Type, "{0}::TIMESTAMP + to_microseconds({1})", a, b)
	default:
		return c.arithmetic("{0} + {1}", a, b)
	}
}

func (c *Call) subtract(a, b *plan.Expr) *plan.Expr {
	common, related := types.Supertype(a.Type, b.Type)
	switch {
	case a.Type.IsTemporal() && !a.Type.Is(types.Time) && b.Type.Is(types.Duration):
		return c.add(a, c.SQL(b.Type, "-{0}", b))
	case a.Type.Is(types.Date, types.Datetime, types.Time) && b.Type.IsTemporal() && related:
		return c.SQL(types.Type{Kind: types.Duration, Unit: common.Unit}, "epoch_us({0}) - epoch_us({1})", a, b)
	default:
		return c.arithmetic("{0} - {1}", a, b)
	}
}

func (c *Call) multiply(a, b *plan.Expr) *plan.Expr {
	switch {
	case a.Type.IsNumeric() && b.Type.Is(types.Duration):
		return c.multiply(b, a)
	case a.Type.Is(types.Duration) && b.Type.IsInteger():
		return c.SQL(a.Type, "{0} * {1}", a, c.Cast(b, intType))
	case a.Type.Is(types.Duration) && b.Type.IsFloat():
		return c.SQL(a.Type, "TRY_CAST(trunc({0} * {1}::DOUBLE) AS BIGINT)", a, b)
	}
	if t, operands := c.numbers(a, b); t.Is(types.Decimal) {
		return c.decimalQuotient(t, c.SQL(wideInteger, "{0} * {1}", c.unscaled(operands[0]), c.unscaled(operands[1])), c.tenTo(t.Scale))
	}
	return c.arithmetic("{0} * {1}", a, b)
}

func (c *Call) divide(a, b *plan.Expr) *plan.Expr {
	switch {
	case a.Type.Is(types.Duration) && b.Type.Is(types.Duration):
		return c.SQL(floatType, "{0} / {1}", a, b)
	case a.Type.Is(types.Duration) && b.Type.IsInteger():
		return c.fromPhysical(c.floorDivide(c.physical(a), c.Cast(b, intType)), a.Type)
	case a.Type.Is(types.Duration) && b.Type.IsFloat():
		return c.SQL(a.Type, "TRY_CAST(trunc({0} / {1}::DOUBLE) AS BIGINT)", a, b)
	}
	t, operands := c.numbers(a, b)
	if t.Is(types.Decimal) {
		return c.decimalQuotient(t, c.SQL(wideInteger, "{0} * {1}", c.unscaled(operands[0]), c.tenTo(t.Scale)), c.unscaled(operands[1]))
	}
	return c.SQL(floating(t), quotientSQL(a, b), c.Cast(a, floating(t)), c.Cast(b, floating(t)))
}

// quotientSQL divides floats as Polars does: a column by a fixed number is a product with
// its reciprocal. That differs in the last bit, which rounding can make visible.
func quotientSQL(dividend, divisor *plan.Expr) string {
	if dividend.Shape == plan.Series && divisor.Shape == plan.Constant {
		return "{0} * (1 / {1})"
	}
	return "{0} / {1}"
}

// wholeNumbers is numbers for the operators that have no exact form for decimals.
func (c *Call) wholeNumbers(a, b *plan.Expr) (types.Type, []*plan.Expr) {
	t, operands := c.numbers(a, b)
	if t.Is(types.Decimal) {
		c.mismatch("%s does not work on %s and %s", a.Type, b.Type)
	}
	if a.Type.Is(types.Boolean) && b.Type.Is(types.Boolean) {
		c.Unsupported(Self, "dividing one Boolean by another")
	}
	return t, operands
}

func (c *Call) floorDivide(a, b *plan.Expr) *plan.Expr {
	t, operands := c.wholeNumbers(a, b)
	if t.IsFloat() {
		return c.SQL(t, "floor("+quotientSQL(a, b)+")", operands...)
	}
	return c.SQL(t, "{0} // nullif({1}, 0) - ({0} % nullif({1}, 0) <> 0 AND ({0} < 0) <> ({1} < 0))::{type}", operands...)
}

func (c *Call) remainder(a, b *plan.Expr) *plan.Expr {
	if a.Type.Is(types.Duration) && b.Type.Is(types.Duration) {
		return c.fromMicros(c.remainder(c.micros(a), c.micros(b)), a.Type)
	}
	t, operands := c.wholeNumbers(a, b)
	if t.IsFloat() {
		return c.SQL(t, "{0} - {1} * floor("+quotientSQL(a, b)+")", operands...)
	}
	truncated := c.SQL(t, "{0} % nullif({1}, 0)", operands...)
	return c.SQL(t, "CASE WHEN {0} <> 0 AND ({0} < 0) <> ({1} < 0) THEN {0} + {1} ELSE {0} END", truncated, operands[1])
}

func power(c *Call) *plan.Expr {
	base, exponent := c.Expr(Self), c.Expr("exponent")
	if !base.Type.IsInteger() || !exponent.Type.IsInteger() {
		return c.SQL(firstFloat(base, exponent), "pow({0}, {1})", base, exponent)
	}
	if n, fixed := exponent.Value.(int64); fixed && n < 0 {
		c.Fail("exponent", "argument-value", "an integer cannot be raised to a negative power; write the power as %s.0", n)
	}
	// A double is exact up to 2^53; past that, multiply the integers themselves.
	const exact = "list_reduce(list_resize([1::HUGEINT], least({1}, 128) + 1, {0}::HUGEINT), lambda a, b: a * b)"
	return c.SQL(base.Type, "CASE WHEN {1} < 0 THEN error({fault:power} || {1}::VARCHAR) "+
		"WHEN abs(pow({0}, {1})) > 9e15 THEN "+exact+" ELSE pow({0}, {1})::HUGEINT END", base, exponent)
}

func (c *Call) logic(forBooleans, forIntegers string) *plan.Expr {
	result := c.Expr(Self)
	for _, other := range c.some("others") {
		operands, operator := c.unify(result, other), forIntegers
		if t := operands[0].Type; t.Is(types.Boolean) {
			operator = forBooleans
		} else if !t.IsInteger() {
			c.mismatch("%s does not work on %s and %s", result.Type, other.Type)
		}
		result = c.SQL(operands[0].Type, "{0} "+operator+" {1}", operands...)
	}
	return result
}

func (c *Call) xor(a, b *plan.Expr) *plan.Expr {
	operands := c.unify(a, b)
	if operands[0].Type.Is(types.Boolean) {
		return c.SQL(boolType, "{0} <> {1}", operands...)
	}
	return c.SQL(operands[0].Type, "xor({0}, {1})", operands...)
}

func invert(c *Call) *plan.Expr {
	self := c.Expr(Self)
	if self.Type.Is(types.Boolean) {
		return c.SQL(boolType, "NOT {0}", self)
	}
	if self.Weak {
		c.Unsupported(Self, "inverting the bits of a bare number")
	}
	return c.SQL(self.Type, "~{0}", self)
}
