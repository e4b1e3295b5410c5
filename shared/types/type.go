// Package types holds FlowFrame's column types, which are Polars', and the rules for mixing them.
package types

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is a type without its parameters, spelled as Polars spells it.
type Kind string

// The kinds. Unknown fits anywhere, so one mistake or missing fact yields one report.
const (
	Unknown     Kind = ""
	Null        Kind = "Null"
	Boolean     Kind = "Boolean"
	Int8        Kind = "Int8"
	Int16       Kind = "Int16"
	Int32       Kind = "Int32"
	Int64       Kind = "Int64"
	Int128      Kind = "Int128"
	UInt8       Kind = "UInt8"
	UInt16      Kind = "UInt16"
	UInt32      Kind = "UInt32"
	UInt64      Kind = "UInt64"
	Float32     Kind = "Float32"
	Float64     Kind = "Float64"
	Decimal     Kind = "Decimal"
	String      Kind = "String"
	Categorical Kind = "Categorical"
	Enum        Kind = "Enum"
	Binary      Kind = "Binary"
	Date        Kind = "Date"
	Time        Kind = "Time"
	Datetime    Kind = "Datetime"
	Duration    Kind = "Duration"
	List        Kind = "List"
	Struct      Kind = "Struct"
)

// Kinds lists every kind that a program can name.
var Kinds = []Kind{
	Null, Boolean, Int8, Int16, Int32, Int64, Int128, UInt8, UInt16, UInt32, UInt64, Float32, Float64,
	Decimal, String, Categorical, Enum, Binary, Date, Time, Datetime, Duration, List, Struct,
}

// MaxPrecision is the most digits that a Decimal holds.
const MaxPrecision = 38

// Type is the type of a column.
type Type struct {
	Kind      Kind     `json:"kind"`
	Elem      *Type    `json:"elem,omitempty"`      // of a List
	Fields    []Column `json:"fields,omitempty"`    // of a Struct
	Precision int      `json:"precision,omitempty"` // of a Decimal
	Scale     int      `json:"scale,omitempty"`     // of a Decimal
	Zone      string   `json:"zone,omitempty"`      // of a Datetime
	// Categories are the values of an Enum, in the order in which they sort.
	Categories []string `json:"categories,omitempty"`
	// Unit is "ms" or "ns" for a Datetime or Duration that Polars counts so, and otherwise empty.
	// It decides what a cast to an integer gives; the values are always kept in microseconds.
	Unit string `json:"unit,omitempty"`
}

// Of returns the type of a kind that needs no parameters.
func Of(kind Kind) Type { return Type{Kind: kind} }

// ListOf returns the type of lists of elem.
func ListOf(elem Type) Type { return Type{Kind: List, Elem: &elem} }

// DecimalOf returns the type of numbers with scale digits after the point.
func DecimalOf(precision, scale int) Type {
	return Type{Kind: Decimal, Precision: precision, Scale: scale}
}

// Is reports whether t is of one of the kinds.
func (t Type) Is(kinds ...Kind) bool { return slices.Contains(kinds, t.Kind) }

// IsSigned reports whether t is a signed integer.
func (t Type) IsSigned() bool { return t.Is(Int8, Int16, Int32, Int64, Int128) }

// IsUnsigned reports whether t is an unsigned integer.
func (t Type) IsUnsigned() bool { return t.Is(UInt8, UInt16, UInt32, UInt64) }

// IsInteger reports whether t is an integer of any width.
func (t Type) IsInteger() bool { return t.IsSigned() || t.IsUnsigned() }

// IsFloat reports whether t is a floating-point number.
func (t Type) IsFloat() bool { return t.Is(Float32, Float64) }

// IsNumeric reports whether t is an integer, a float or a decimal.
func (t Type) IsNumeric() bool { return t.IsInteger() || t.IsFloat() || t.Is(Decimal) }

// IsText reports whether t holds text, freely or from a set of categories.
func (t Type) IsText() bool { return t.Is(String, Categorical, Enum) }

// IsTemporal reports whether t is a date, a time or a length of time.
func (t Type) IsTemporal() bool { return t.Is(Date, Time, Datetime, Duration) }

// IsNested reports whether t holds other values.
func (t Type) IsNested() bool { return t.Is(List, Struct) }

// Equal reports whether t and other are the same type, parameters included.
func (t Type) Equal(other Type) bool {
	if t.Kind != other.Kind || t.Precision != other.Precision || t.Scale != other.Scale || t.Zone != other.Zone || t.Unit != other.Unit {
		return false
	}
	if t.Is(List) {
		return t.Elem.Equal(*other.Elem)
	}
	return slices.Equal(t.Categories, other.Categories) && slices.EqualFunc(t.Fields, other.Fields, func(a, b Column) bool {
		return a.Name == b.Name && a.Type.Equal(b.Type)
	})
}

// Name returns the name used in JSON results: only a list shows its parameter.
func (t Type) Name() string {
	switch t.Kind {
	case Unknown:
		return "Unknown"
	case List:
		return "List(" + t.Elem.Name() + ")"
	default:
		return string(t.Kind)
	}
}

// String is Name with a decimal's digits and a datetime's zone. It leaves out
// a struct's field names, which may come from data.
func (t Type) String() string {
	switch {
	case t.Is(List):
		return "List(" + t.Elem.String() + ")"
	case t.Is(Decimal):
		return "Decimal(" + strconv.Itoa(t.Precision) + ", " + strconv.Itoa(t.Scale) + ")"
	case t.Zone != "":
		return "Datetime(" + t.Zone + ")"
	default:
		return t.Name()
	}
}

// Bits returns the width of an integer or a float.
func (t Type) Bits() int {
	bits, _ := strconv.Atoi(strings.TrimLeft(string(t.Kind), "UIntFloa"))
	return bits
}
