package ops

import (
	"cmp"
	"math"
	"slices"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// Cast converts e to a type. A value that does not fit fails the run.
func (c *Call) Cast(e *plan.Expr, to types.Type) *plan.Expr { return c.convert(e, to, true) }

// convert is Polars' cast. Unless it is strict, a value that does not fit becomes null.
func (c *Call) convert(e *plan.Expr, to types.Type, strict bool) *plan.Expr {
	from := e.Type
	if from.Is(types.Unknown) || to.Is(types.Unknown) {
		return unknown
	}
	if to.Is(types.Enum) && to.Categories == nil {
		c.Fail(Self, "argument-value", `an Enum needs its categories, as in ff.Enum(["low", "high"])`)
	}
	if literal := convertLiteral(e, to); literal != nil {
		return literal
	}
	switch {
	case from.Equal(to):
		return e
	case from.Is(types.List) && to.Is(types.List):
		return c.mapList(e, func(item *plan.Expr) *plan.Expr { return c.convert(item, *to.Elem, strict) })
	case from.Kind == to.Kind && to.Unit == "ms":
		return c.fromPhysical(c.countIn("ms", c.micros(e)), to)
	case from.Is(types.Null), widensSafely(from, to):
		return c.SQL(to, "{0}", e)
	case to.Is(types.String, types.Categorical):
		return c.SQL(to, "{0}", c.toText(e))
	case from.Is(types.Enum) && to.IsInteger():
		return c.convert(c.physical(e), to, strict)
	case to.Is(types.List) && !from.IsNested() && from.Equal(*to.Elem):
		return c.whereKnown(e, c.SQL(to, "[{0}]", e))
	case from.Is(types.Datetime) && to.Is(types.Date, types.Time):
		return c.SQL(to, "{0}", c.wallClock(e))
	case from.IsTemporal() && to.IsNumeric():
		return c.convert(c.physical(e), to, strict)
	case from.IsNumeric() && to.IsTemporal():
		return c.fromPhysical(c.convert(e, intType, strict), to)
	case from.IsNumeric() && to.Is(types.Boolean):
		return c.SQL(to, "{0} <> 0", e)
	}
	return c.checked("cast", c.tryConvert(e, to), e, strict)
}

// convertLiteral retypes a constant where that needs no computing, or returns nil.
func convertLiteral(e *plan.Expr, to types.Type) *plan.Expr {
	if e.Form != plan.Literal {
		return nil
	}
	n, whole := e.Value.(int64)
	whole = whole && e.Type.IsInteger()
	switch {
	case e.Value == nil, e.Type.Equal(to), whole && to.IsInteger() && to.Holds(n), e.Type.IsFloat() && to.Is(types.Float32):
		return typedLiteral(to, e.Value)
	case to.Is(types.Enum) && slices.ContainsFunc(to.Categories, func(category string) bool { return category == e.Value }):
		return typedLiteral(to, e.Value)
	case whole && to.IsFloat():
		return typedLiteral(to, float64(n))
	default:
		return nil
	}
}

// widensSafely reports whether SQL's own cast is right and cannot fail.
func widensSafely(from, to types.Type) bool {
	wider, _ := types.Supertype(from, to)
	switch {
	case from.IsText():
		return to.Is(types.String, types.Categorical)
	case from.Is(types.Date, types.Datetime):
		return to.Is(types.Datetime)
	case from.Is(types.Duration):
		return to.Is(types.Duration)
	case from.Is(types.Boolean):
		return to.IsNumeric()
	case from.Is(types.Struct):
		return to.Is(types.Struct) && wider.Equal(to)
	default:
		return from.IsNumeric() && (to.Is(types.Float64) || (to.Is(types.Float32) && !from.IsFloat()) || (to.IsInteger() && wider.Equal(to)))
	}
}

// exactScale is how many decimals of a text are read before it is rounded to a Decimal.
const exactScale = 16

// tryConvert gives null for each value that does not fit.
func (c *Call) tryConvert(e *plan.Expr, to types.Type) *plan.Expr {
	from := e.Type
	const plain = "TRY_CAST({0} AS {type})"
	// SQL reads more spellings than Polars does, and rounds "1.5" to an integer.
	spelled := func(pattern string) *plan.Expr {
		return c.SQL(to, "CASE WHEN regexp_full_match({0}, {1}) THEN "+plain+" END", e, Literal(pattern))
	}
	switch {
	case from.IsText() && to.Is(types.Enum):
		return c.SQL(to, "TRY_CAST({0}::VARCHAR AS {type})", e)
	case from.Is(types.String) && to.Is(types.Decimal) && to.Scale < exactScale:
		// With more digits to start from, a half can be rounded to even.
		precise := c.convert(c.tryConvert(e, types.DecimalOf(types.MaxPrecision, exactScale)), to, false)
		return c.SQL(to, `coalesce({0}, CASE WHEN NOT regexp_matches({1}, '[\s_]') THEN TRY_CAST({1} AS {type}) END)`, precise, e)
	case from.IsFloat() && to.Is(types.Decimal):
		digits := c.SQL(wideInteger, "TRY_CAST(round_even({0}::DOUBLE * {1}, 0) AS DECIMAL(38, 0))", e, Literal(math.Pow10(to.Scale)))
		return c.SQL(to, plain, c.scaled(digits, types.DecimalOf(types.MaxPrecision, to.Scale)))
	case from.Is(types.String) && to.IsUnsigned():
		return spelled(`\+?\d+`)
	case from.Is(types.String) && to.IsInteger():
		return spelled(`[+-]?\d+`)
	case from.Is(types.String) && to.IsNumeric():
		return c.SQL(to, `CASE WHEN NOT regexp_matches({0}, '[\s_]') THEN `+plain+" END", e)
	case from.Is(types.String) && to.Is(types.Date):
		return spelled(`\d{1,4}-\d\d?-\d\d?`)
	case from.Is(types.String) && to.Is(types.Datetime) && to.Zone != "":
		return c.SQL(to, "{0}", c.tryFormats(e, "%FT%T%.f%z"))
	case from.Is(types.String) && to.Is(types.Datetime): // Polars drops whatever follows the time, even an offset
		return c.SQL(to, plain, c.SQL(textType, "regexp_extract({0}, {1})", e, Literal(`^\d{4}-\d\d?-\d\d?T\d\d?:\d\d?(:\d\d?(\.\d+)?)?`)))
	case from.Is(types.String) && to.Is(types.Binary):
		return c.SQL(to, "encode({0})", e)
	case from.IsFloat() && to.IsInteger():
		return c.SQL(to, "TRY_CAST(trunc({0}) AS {type})", e)
	case from.IsFloat() && to.Is(types.Float32):
		return c.SQL(to, "coalesce("+plain+", {0} * 'inf'::DOUBLE)", e)
	case from.Is(types.Decimal) && (to.IsInteger() || (to.Is(types.Decimal) && to.Scale < from.Scale)):
		return c.SQL(to, plain, c.roundDecimal(e, int64(to.Scale), halfToEven))
	case from.IsNumeric() && to.IsNumeric():
		return c.SQL(to, plain, e)
	}
	return c.cannotConvert(from, to)
}

func (c *Call) cannotConvert(from, to types.Type) *plan.Expr {
	c.Abort(diag.Diagnostic{
		Code: "unsupported", Span: c.Span,
		Message: diag.Textf("in %s, converting %s to %s is not supported", c.Op.Title(), from, to), Hint: conversionHint(from, to),
	})
	return nil
}

// checked fails the run where input has a value and result has none, if strict is set.
func (c *Call) checked(fault string, result, input *plan.Expr, strict bool) *plan.Expr {
	if !strict {
		return result
	}
	return c.SQL(result.Type, "coalesce({0}, CASE WHEN {1} IS NOT NULL THEN error({fault:"+fault+"} || {1}::VARCHAR) END)", result, input)
}

// toText spells a value as Polars does.
func (c *Call) toText(e *plan.Expr) *plan.Expr {
	switch t := e.Type; {
	case t.Is(types.String):
		return e
	case t.IsFloat():
		const small = `regexp_replace(regexp_replace({0}::VARCHAR, '^(-?)(\d)\.?(\d*)e-05$', '\10.0000\2\3'), 'e-0', 'e-')`
		return c.SQL(textType, "CASE WHEN isnan({0}) THEN 'NaN' WHEN abs({0}) < 1e-4 THEN "+small+" ELSE {0}::VARCHAR END", e)
	case t.Is(types.Datetime):
		return c.formatMoment(e, isoFormat(t, " "), Self)
	case t.Is(types.Time):
		return c.formatMoment(e, "%H:%M:%S", Self)
	case t.Is(types.Binary):
		return c.SQL(textType, "decode({0})", e)
	case t.IsNested(), t.Is(types.Duration):
		return c.cannotConvert(t, textType)
	}
	return c.SQL(textType, "{0}", e)
}

// physical returns the integer that Polars keeps for a date, time, datetime or duration.
func (c *Call) physical(e *plan.Expr) *plan.Expr {
	switch {
	case e.Type.Is(types.Date):
		return c.SQL(types.Of(types.Int32), "{0} - DATE '1970-01-01'", e)
	case e.Type.Is(types.Enum):
		return c.SQL(types.Narrowest(int64(len(e.Type.Categories)), types.UInt8, types.UInt16, types.UInt32), "enum_code({0})", e)
	case e.Type.Is(types.Categorical):
		c.Unsupported(Self, "the code behind a Categorical")
		return nil
	case e.Type.Is(types.Decimal):
		return c.unscaled(e)
	case e.Type.Is(types.List):
		return c.mapList(e, c.physical)
	case e.Type.IsTemporal():
		return c.countIn(unitOf(e.Type), c.micros(e))
	default:
		return e
	}
}

func unitOf(t types.Type) string {
	switch {
	case t.Is(types.Date):
		return "d"
	case t.Is(types.Time):
		return "ns"
	default:
		return cmp.Or(t.Unit, "us")
	}
}

func (c *Call) fromPhysical(e *plan.Expr, to types.Type) *plan.Expr {
	return c.fromMicros(c.microsIn(unitOf(to), e), to)
}

// lambda builds a function of the elements of a list, to pass to an SQL list function.
func (c *Call) lambda(list *plan.Expr, body func(item *plan.Expr) *plan.Expr) *plan.Expr {
	item := &plan.Expr{Form: plan.Element, Shape: plan.Series, Type: *list.Type.Elem}
	result := body(item)
	return &plan.Expr{Form: plan.Lambda, Type: result.Type, Args: []*plan.Expr{result, item}}
}

func (c *Call) mapList(list *plan.Expr, body func(item *plan.Expr) *plan.Expr) *plan.Expr {
	function := c.lambda(list, body)
	return c.SQL(types.ListOf(function.Type), "list_transform({0}, {1})", list, function)
}
