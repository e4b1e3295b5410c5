package ops

import (
	"slices"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// formulaOps are the functions of Flowfile's formula language. Their examples are formulas.
var formulaOps = slices.Concat(formulaLogicOps, formulaConversionOps, formulaTextOps, formulaMathOps, formulaDateOps)

var formulaLogicOps = []Op{{
	Name: "formula.equals", Sig: "value: value, other: value", Native: true,
	Doc:   "Reports whether two values are equal.",
	Means: "value == other", Example: "equals([id], 2)",
}, {
	Name: "formula.does_not_equal", Sig: "value: value, other: value", Native: true,
	Doc:   "Reports whether two values differ.",
	Means: "value != other", Example: "does_not_equal([id], 2)",
}, {
	Name: "formula.is_empty", Sig: "value: value", Native: true,
	Doc:   "Reports whether the value is null. Empty text is not null.",
	Means: "value.is_null()", Example: "is_empty([amount])",
}, {
	Name: "formula.is_not_empty", Sig: "value: value", Native: true,
	Doc:   "Reports whether the value is not null.",
	Means: "value.is_not_null()", Example: "is_not_empty([amount])",
}, {
	Name: "formula.is_string", Sig: "value: value", Native: true,
	Doc:  "Reports whether the value's type is text.",
	Expr: func(c *Call) *plan.Expr { return Literal(c.Expr("value").Type.Is(types.String)) }, Example: "is_string([customer])",
}, {
	Name: "formula.ifnull", Aliases: "nvl", Sig: "value: value, fallback: value", Native: true,
	Doc:   "Gives the value, or fallback where it is null.",
	Means: "ff.coalesce(value, fallback)", Example: "ifnull([amount], 0)",
}, {
	Name: "formula.nullif", Sig: "value: value, other: value", Native: true,
	Doc:   "Gives null where the value equals other, and otherwise the value.",
	Means: "ff.when(value == other).then(None).otherwise(value)", Example: "nullif([id], 2)",
}, {
	Name: "formula.contains", Sig: "text: value text, pattern: value text", Native: true,
	Doc:   "Reports whether the text matches a regular expression. For plain text, use the operator in.",
	Means: "text.str.contains(pattern)", Example: `contains([customer], "^n")`,
}, {
	Name: "formula.between", Sig: "value: value, low: value, high: value", Native: true,
	Doc:   "Reports whether the value lies between low and high, both included.",
	Means: "(value >= low) & (value <= high)", Example: "between([id], 2, 3)",
}, {
	Name: "formula.coalesce", Sig: "*values: any", Native: true,
	Doc:  "Gives the first of the values that is not null.",
	Expr: onValues, Means: "ff.coalesce(values)", Example: "coalesce([amount], [id], 0)",
}, {
	Name: "formula.greatest", Sig: "*values: any", Native: true,
	Doc:  "Gives the largest of the values, skipping nulls.",
	Expr: onValues, Means: "ff.max_horizontal(values)", Example: "greatest([id], 2)",
}, {
	Name: "formula.least", Sig: "*values: any", Native: true,
	Doc:  "Gives the smallest of the values, skipping nulls.",
	Expr: onValues, Means: "ff.min_horizontal(values)", Example: "least([id], 2)",
}}

var formulaConversionOps = []Op{{
	Name: "formula.to_string", Sig: "value: value", Native: true,
	Doc:   "Converts the value to text.",
	Means: "value.cast(ff.String)", Example: "to_string([id])",
}, {
	Name: "formula.to_integer", Sig: "value: value", Native: true,
	Doc:   "Converts the value to an integer, dropping any fraction. Text that is not an integer is an error.",
	Means: "value.cast(ff.Int64)", Example: "to_integer([amount])",
}, {
	Name: "formula.to_float", Aliases: "to_number", Sig: "value: value", Native: true,
	Doc:   "Converts the value to a float. Text that is not a number is an error.",
	Means: "value.cast(ff.Float64)", Example: `to_float("1.5")`,
}, {
	Name: "formula.to_decimal", Sig: "value: value, decimals: int = None", Native: true,
	Doc:  "Converts the value to a float, rounded if decimals is given.",
	Expr: toDecimal, Example: `to_decimal("1.256", 2)`,
}, {
	Name: "formula.to_boolean", Sig: "value: value", Native: true,
	Doc:   "Gives true for true, t, yes, y and numbers other than zero, in any letter case, and otherwise false.",
	Means: `value.cast(ff.String).str.contains(r"(?i)^(true|t|yes|y|-?(0*[1-9][0-9]*(\.[0-9]+)?|0+\.0*[1-9][0-9]*))$").fill_null(False)`, Example: `to_boolean("Yes")`,
}, {
	Name: "formula.to_date", Sig: `text: value text, format: str = "%Y-%m-%d"`, Native: true,
	Doc:   "Parses text as a date. Text that does not fit the format gives null.",
	Means: "text.str.to_date(format, strict=False)", Example: `to_date("31/01/2024", "%d/%m/%Y")`,
}, {
	Name: "formula.to_datetime", Sig: `text: value text, format: str = "%Y-%m-%d %H:%M:%S"`, Native: true,
	Doc:   "Parses text as a datetime. Text that does not fit the format gives null.",
	Means: "text.str.to_datetime(format, strict=False)", Example: `to_datetime("2024-01-31 09:30:00")`,
}}

// onValues gives the Means of a function over any number of values, among which text is text and not a column's name.
func onValues(c *Call) *plan.Expr {
	var values []Field
	for _, value := range c.Arg("values").Items() {
		values = append(values, c.one(value, false))
	}
	if values == nil {
		c.Fail(Self, "missing-argument", "%s needs at least one value", c.Op.Title())
	}
	return c.ExprAs(c.Op.Means, map[string]any{"values": values})
}

func toDecimal(c *Call) *plan.Expr {
	if c.Has("decimals") {
		return c.ExprAs("value.cast(ff.Float64).round(decimals)", nil)
	}
	return c.Cast(c.Expr("value"), floatType)
}
