package types

import (
	"math"
	"slices"
	"strconv"
)

// Supertype returns the type that holds the values of both a and b, as Polars chooses it.
// Polars also mixes dates with numbers, which is never what was meant; that has no supertype here.
func Supertype(a, b Type) (Type, bool) {
	if a.Equal(b) {
		return a, true
	}
	if wider, ok := widens(a, b); ok {
		return wider, true
	}
	return widens(b, a)
}

// widens handles each pair of types in one of its two orders.
func widens(a, b Type) (Type, bool) {
	switch {
	case a.Is(Unknown), b.Is(Null):
		return a, true
	case a.Is(List) && b.Is(List):
		elem, ok := Supertype(*a.Elem, *b.Elem)
		return ListOf(elem), ok
	case a.Is(Struct) && b.Is(Struct):
		return structSupertype(a, b)
	case a.IsText() && b.IsText():
		return Of(String), true
	case a.Is(String):
		return a, !b.IsNested() && !b.Is(Duration, Binary, Unknown)
	case a.Is(Datetime) && b.Is(Date):
		return a, true
	case a.Is(Datetime, Duration) && a.Kind == b.Kind:
		return a, a.Zone == b.Zone && (a.Unit == "ms" || b.Unit == "ns") // the coarser unit
	case a.IsNumeric() && b.Is(Boolean):
		return a, !a.Is(Decimal)
	case a.IsNumeric() && b.IsNumeric():
		return numericSupertype(a, b)
	}
	return Type{}, false
}

func numericSupertype(a, b Type) (Type, bool) {
	switch {
	case a.Is(Float32) && b.IsInteger() && b.Bits() <= 16:
		return a, true
	case a.IsFloat():
		return Of(Float64), !b.Is(Float32) || a.Is(Float64)
	case a.Is(Decimal) && b.Is(Decimal):
		return DecimalOf(max(a.Precision, b.Precision), max(a.Scale, b.Scale)), true
	case a.Is(Decimal) && b.IsInteger():
		if digits := int(float64(b.Bits())*math.Log10(2)) + 1; digits > a.Precision-a.Scale {
			return DecimalOf(MaxPrecision, a.Scale), true
		}
		return a, true
	case a.IsSigned() && b.Is(UInt64) && !a.Is(Int128):
		return Of(Float64), true
	case a.IsSigned() && b.IsUnsigned():
		return Of(Kind("Int" + strconv.Itoa(max(a.Bits(), 2*b.Bits())))), true
	case a.IsSigned() && b.IsSigned(), a.IsUnsigned() && b.IsUnsigned():
		return a, a.Bits() > b.Bits()
	}
	return Type{}, false
}

func structSupertype(a, b Type) (Type, bool) {
	fields := slices.Clone(a.Fields)
	if len(fields) != len(b.Fields) {
		return Type{}, false
	}
	for i, other := range b.Fields {
		wider, ok := Supertype(fields[i].Type, other.Type)
		if !ok || fields[i].Name != other.Name {
			return Type{}, false
		}
		fields[i].Type = wider
	}
	return Type{Kind: Struct, Fields: fields}, true
}

// Holds reports whether the integer type t has room for n.
func (t Type) Holds(n int64) bool {
	bits := t.Bits()
	if t.IsUnsigned() {
		return n >= 0 && (bits == 64 || n < 1<<bits)
	}
	return bits >= 64 || (-1<<(bits-1) <= n && n < 1<<(bits-1))
}

// Narrowest returns the first of the integer kinds that has room for n, or Int64.
func Narrowest(n int64, kinds ...Kind) Type {
	for _, kind := range kinds {
		if Of(kind).Holds(n) {
			return Of(kind)
		}
	}
	return Of(Int64)
}
