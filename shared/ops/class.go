package ops

import (
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// class is a set of types that a parameter takes.
type class struct {
	wording string
	has     func(types.Type) bool
	null    types.Type // what a bare None becomes
}

func ofKind(kinds ...types.Kind) func(types.Type) bool {
	return func(t types.Type) bool { return t.Is(kinds...) }
}

func numberOr(kinds ...types.Kind) func(types.Type) bool {
	return func(t types.Type) bool { return t.IsNumeric() || t.Is(kinds...) }
}

// The types that need no parameters and are used throughout the table.
var (
	boolType     = types.Of(types.Boolean)
	textType     = types.Of(types.String)
	intType      = types.Of(types.Int64)
	floatType    = types.Of(types.Float64)
	countType    = types.Of(types.UInt32)
	dateType     = types.Of(types.Date)
	timeType     = types.Of(types.Time)
	datetimeType = types.Of(types.Datetime)
	durationType = types.Of(types.Duration)
)

var classes = map[string]class{
	"bool":     {"a Boolean", ofKind(types.Boolean), boolType},
	"text":     {"text", types.Type.IsText, textType},
	"int":      {"an integer", types.Type.IsInteger, intType},
	"number":   {"a number", types.Type.IsNumeric, floatType},
	"numeric":  {"a number", numberOr(types.Boolean), floatType},
	"signed":   {"a number", numberOr(types.Duration), floatType},
	"summable": {"a number", numberOr(types.Boolean, types.Duration), floatType},
	"measure":  {"a number, date or time", numberOr(types.Boolean, types.Date, types.Datetime, types.Duration, types.Time), floatType},
	"quantity": {"a number, date or time", numberOr(types.Date, types.Datetime, types.Duration, types.Time), floatType},
	"ordered":  {"a plain value", func(t types.Type) bool { return !t.IsNested() }, floatType},
	"bits":     {"a Boolean", func(t types.Type) bool { return t.IsInteger() || t.Is(types.Boolean) }, boolType},
	"date":     {"a date or datetime", ofKind(types.Date, types.Datetime), dateType},
	"timeline": {"a date, datetime or integer", func(t types.Type) bool { return t.IsInteger() || t.Is(types.Date, types.Datetime) }, dateType},
	"datetime": {"a datetime", ofKind(types.Datetime), datetimeType},
	"clock":    {"a datetime or time", ofKind(types.Datetime, types.Time), datetimeType},
	"moment":   {"a date, datetime or time", ofKind(types.Date, types.Datetime, types.Time), datetimeType},
	"temporal": {"a date, datetime, time or duration", types.Type.IsTemporal, datetimeType},
	"duration": {"a duration", ofKind(types.Duration), durationType},
	"list":     {"a list", ofKind(types.List), types.ListOf(types.Of(types.Null))},
	"struct":   {"a struct", ofKind(types.Struct), types.Type{}},
}

// InClass reports whether t is in the named class of a signature. The empty class has every type.
func InClass(name string, t types.Type) bool { return name == "" || classes[name].has(t) }

// require returns the field if it is of the parameter's class, and otherwise says why not.
func (c *Call) require(field Field, param Param) *plan.Expr {
	if param.Class == "text" && field.Type.Is(types.Enum) && param.Kind != ColumnsParam {
		return c.Cast(field.Expr, textType)
	}
	if InClass(param.Class, field.Type) || field.Type.Is(types.Unknown) {
		return field.Expr
	}
	want := classes[param.Class]
	if field.Type.Is(types.Null) && !want.null.Is(types.Unknown) {
		return c.Cast(field.Expr, want.null)
	}
	span := field.Span
	if param.Name == Self {
		span = c.Span
	}
	c.report("type", span, diag.Textf("%s needs %s, but %s", c.Op.Title(), want.wording, typed(field)), c.classHint(field.Type, want.null))
	return unknown
}

// typed states a field's type, naming the field if it is a plain column.
func typed(field Field) diag.Text {
	if field.Form == plan.Column && field.root.Name != "" {
		return diag.Textf("%q is %s", field.root.Label(), field.Type)
	}
	return diag.Textf("got %s", field.Type)
}

// conversionHint says how a value of one type is usually made into the other.
func conversionHint(from, to types.Type) diag.Text {
	switch {
	case from.Is(types.String) && to.Is(types.Date, types.Datetime):
		return diag.Textf("parse the text first, with .str.to_date() or .str.to_datetime(); write a fixed date as ff.date(2024, 1, 31)")
	case from.Is(types.String) && to.IsNumeric():
		return diag.Textf("convert the text first, with .cast(ff.Float64, strict=False); a fixed number needs no quotes")
	case from.Is(types.String) && to.Is(types.List):
		return diag.Textf(`split the text first, with .str.split(",")`)
	case from.Is(types.String) && to.Is(types.Boolean):
		return diag.Textf(`compare the text, as in ff.col("answer") == "yes"; write a fixed Boolean as True or False`)
	case to.Is(types.Boolean) && !from.IsNested():
		return diag.Textf(`compare it, as in ff.col("a") > 0, and put each comparison in parentheses before & or |`)
	case to.Is(types.String) && !from.IsNested():
		return diag.Textf("convert it first, with .cast(ff.String)")
	case from.Is(types.Duration):
		return diag.Textf("count it first, with .dt.total_days() or the like, or compare it with ff.duration(days=1)")
	case from.Is(types.Date) && to.Is(types.Datetime):
		return diag.Textf("convert it first, with .cast(ff.Datetime)")
	case from.Is(types.Date, types.Datetime):
		return diag.Textf("add ff.duration(days=1) to move a date, and compare it with ff.date(2024, 1, 31)")
	default:
		return nil
	}
}

// Result gives the type of an SQL template's result from that of its first input.
type Result func(types.Type) types.Type

func always(t types.Type) Result { return func(types.Type) types.Type { return t } }

func same(t types.Type) types.Type { return t }

func element(t types.Type) types.Type { return *t.Elem }

// floating is the type of a result that may have a fraction.
func floating(t types.Type) types.Type {
	if t.Is(types.Float32) {
		return t
	}
	return floatType
}

// summed is the type of a sum.
func summed(t types.Type) types.Type {
	switch {
	case t.Is(types.Boolean):
		return countType
	case t.Is(types.Decimal):
		return types.DecimalOf(types.MaxPrecision, t.Scale)
	case t.IsInteger() && t.Bits() < 32:
		return intType
	default:
		return t
	}
}
