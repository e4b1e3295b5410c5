package plan

import (
	"slices"

	"headrace/shared/diag"
	"headrace/shared/types"
)

// Expr is a typed expression. Expressions are immutable and may be shared.
type Expr struct {
	Form  Form
	Shape Shape
	Type  types.Type
	// Weak marks a bare number, which takes the type of what it is combined with.
	Weak bool
	// Rows says which rows a Series has and in what order; nil means those of the frame.
	Rows *Rows

	Index int       // of a Column, among the input's
	Value any       // of a Literal: nil, bool, int64, float64, string, or []*Expr for a list
	SQL   string    // of a call: a template over Args, whose holes package sqlgen describes
	Args  []*Expr   // of a call, an Over or a Lambda
	Order []SortKey // of an Over: the order of rows within its groups, before that of the frame
	Table *Node     // of a PerList
	Step  int       // the step that a run-time failure in a call is blamed on
	Span  diag.Span // of the name of the operation that a call comes from
}

// Form is how an expression is computed.
type Form uint8

// The forms.
const (
	Column  Form = iota
	Literal      // a date counts days since 1970; a datetime, time or duration microseconds
	RowCall      // from one row
	AggCall      // one value from all the rows of a group
	WinCall      // a value per row, from the other rows of its group
	Over         // Args[0], computed within the groups of Args[1:]
	PerList      // the one value of Table, whose Elements are those of the list Args[0]
	Lambda       // Args[0], as a function of the Element Args[1], for use as a call's argument
	Element      // the list element that a Lambda is given
)

// Shape is how many values an expression has.
type Shape uint8

// The shapes, narrowest first: mixing two gives the wider.
const (
	Constant Shape = iota // one value, whatever the data
	Scalar                // one value per group
	Series                // one value per row
)

// Rows narrows or reorders the rows of Parent (nil: the frame) within each group,
// as `filter`, `sort` and `head` do to an expression. Exactly one way is set.
type Rows struct {
	Parent   *Rows
	Keep     *Expr
	Order    []SortKey
	Reversed bool
}

// Narrowed reports whether some of the frame's rows may be missing from r.
func (r *Rows) Narrowed() bool { return r != nil && (r.Keep != nil || r.Parent.Narrowed()) }

// Equal reports whether r and other are written alike, and so are the same rows.
func (r *Rows) Equal(other *Rows) bool {
	if r == nil || other == nil || r == other {
		return r == other
	}
	return r.Reversed == other.Reversed && r.Keep.Equal(other.Keep) && r.Parent.Equal(other.Parent) &&
		sameOrder(r.Order, other.Order)
}

func sameOrder(a, b []SortKey) bool {
	return slices.EqualFunc(a, b, func(a, b SortKey) bool {
		return a.Descending == b.Descending && a.NullsLast == b.NullsLast && a.By.Equal(b.By)
	})
}

// Equal reports whether e and other are written alike.
func (e *Expr) Equal(other *Expr) bool {
	if e == nil || other == nil || e == other {
		return e == other
	}
	if e.Form != other.Form || e.Table != other.Table || e.Index != other.Index || e.SQL != other.SQL || !e.Type.Equal(other.Type) {
		return false
	}
	if items, ok := e.Value.([]*Expr); ok {
		others, _ := other.Value.([]*Expr)
		return slices.EqualFunc(items, others, (*Expr).Equal)
	}
	return e.Value == other.Value && slices.EqualFunc(e.Args, other.Args, (*Expr).Equal) &&
		e.Rows.Equal(other.Rows) && sameOrder(e.Order, other.Order)
}

// Any reports whether test holds for e or for anything that it is computed from.
func (e *Expr) Any(test func(*Expr) bool) bool {
	seen := map[*Expr]bool{}
	var search func(*Expr) bool
	searchKeys := func(keys []SortKey) bool {
		return slices.ContainsFunc(keys, func(key SortKey) bool { return search(key.By) })
	}
	search = func(part *Expr) bool {
		if part == nil || seen[part] {
			return false
		}
		if len(part.Args) > 0 {
			seen[part] = true
		}
		for rows := part.Rows; rows != nil; rows = rows.Parent {
			if search(rows.Keep) || searchKeys(rows.Order) {
				return true
			}
		}
		return test(part) || slices.ContainsFunc(part.Args, search) || searchKeys(part.Order)
	}
	return search(e)
}
