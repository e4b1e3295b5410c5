package ops

import (
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// SQL divides decimals as floats and rounds them away from zero. To match Polars
// they are worked on as the integers that they are stored as.

var wideInteger = types.Of(types.Int128)

func (c *Call) tenTo(power int) *plan.Expr {
	return c.SQL(wideInteger, "1"+strings.Repeat("0", power))
}

// unscaled returns a decimal's digits without its point.
func (c *Call) unscaled(e *plan.Expr) *plan.Expr {
	return c.SQL(wideInteger, "trunc({0})::HUGEINT * {1} + (({0} - trunc({0})) * {1})::HUGEINT", e, c.tenTo(e.Type.Scale))
}

// scaled is the inverse of unscaled.
func (c *Call) scaled(digits *plan.Expr, t types.Type) *plan.Expr {
	if t.Scale == 0 {
		return c.SQL(t, "{0}", digits)
	}
	return c.SQL(t, "{0}::DECIMAL(38,0) * 0."+strings.Repeat("0", t.Scale-1)+"1", digits)
}

// nearestQuotient divides two integers, rounding as mode says.
func (c *Call) nearestQuotient(dividend, divisor *plan.Expr, mode string) *plan.Expr {
	away := "2 * abs({0} % {1}) >= abs({1})"
	if mode == halfToEven {
		away = "2 * abs({0} % {1}) + abs({0} // {1} % 2) > abs({1})"
	}
	return c.SQL(wideInteger, "{0} // {1} + CASE WHEN "+away+" THEN sign({0}) * sign({1}) ELSE 0 END", dividend, divisor)
}

func (c *Call) decimalQuotient(t types.Type, dividend, divisor *plan.Expr) *plan.Expr {
	return c.scaled(c.nearestQuotient(dividend, divisor, halfToEven), t)
}

func (c *Call) roundDecimal(e *plan.Expr, decimals int64, mode string) *plan.Expr {
	if decimals >= int64(e.Type.Scale) {
		return e
	}
	unit := c.tenTo(e.Type.Scale - int(decimals))
	return c.scaled(c.SQL(wideInteger, "{0} * {1}", c.nearestQuotient(c.unscaled(e), unit, mode), unit), e.Type)
}
