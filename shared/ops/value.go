package ops

import (
	"math"
	"slices"
	"strconv"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// Value is what a piece of a program stands for, and where it was written.
//
// Data is nil (None), a bool, an int64, a float64, a string, a List, a Dict, a types.Type,
// a *Frame, a *Call (an expression that has not met its frame yet, or a grouping),
// a Field (one that has), or Broken.
type Value struct {
	Span diag.Span
	Data any
}

// List is a list, a tuple or a set.
type List []Value

// Dict is a dict, in the order written.
type Dict []Entry

// Entry is one entry of a Dict, or a keyword argument.
type Entry struct{ Key, Value Value }

// Broken stands for a `...` or for a mistake that has been reported.
type Broken struct{}

// Frame is a table as a program sees it.
type Frame struct {
	// Node is nil if the columns are not known.
	Node *plan.Node
	// Blocked means that Node only serves to check later steps, and cannot run.
	Blocked bool
	// Name is the variable that holds the frame, for messages.
	Name string

	origin *Call
	port   int
	key    string
}

// Field is an expression with the name that its column would get.
type Field struct {
	*plan.Expr
	Name     string
	FromData bool
	Span     diag.Span

	root       types.Column // the column that it started from, before any alias
	source     *plan.Expr   // the list that its values are the elements of, if it is not computed row by row
	rootIsTest bool         // root is only that of a when's condition, which a later value's replaces
	branches   []*plan.Expr // of a when-then chain so far: condition, value, condition...
}

// Column returns the column that the field makes.
func (f Field) Column() types.Column {
	return types.Column{Name: f.Name, Type: f.Type, FromData: f.FromData}
}

func (f Field) named(column types.Column) Field {
	f.Name, f.FromData = column.Name, column.FromData
	return f
}

// IsBroken reports whether v is Broken or holds something that is.
func (v Value) IsBroken() bool {
	switch data := v.Data.(type) {
	case List:
		return slices.ContainsFunc(data, Value.IsBroken)
	case Dict:
		return slices.ContainsFunc(data, func(e Entry) bool { return e.Key.IsBroken() || e.Value.IsBroken() })
	default:
		return data == Broken{}
	}
}

// IsPlain reports whether v is None, a bool, a number or a string.
func (v Value) IsPlain() bool {
	switch v.Data.(type) {
	case nil, bool, int64, float64, string:
		return true
	default:
		return false
	}
}

// IsExpr reports whether v is an expression.
func (v Value) IsExpr() bool {
	switch data := v.Data.(type) {
	case *Call:
		return data.Op.Gives != "group_by"
	case Field:
		return true
	default:
		return false
	}
}

// Items returns the values in v, looking into lists at any depth. None has none.
func (v Value) Items() []Value {
	list, ok := v.Data.(List)
	if !ok {
		if v.Data == nil {
			return nil
		}
		return []Value{v}
	}
	var items []Value
	for _, item := range list {
		if item.Data == nil {
			items = append(items, item)
		}
		items = append(items, item.Items()...)
	}
	return items
}

// Size counts the parts of v, a shared part each time it is used, so that it can be limited.
func (v Value) Size() int {
	size := 1
	switch data := v.Data.(type) {
	case string:
		size += len(data) / 8
	case List:
		for _, item := range data {
			size += item.Size()
		}
	case Dict:
		for _, entry := range data {
			size += entry.Key.Size() + entry.Value.Size()
		}
	case *Call:
		size = data.size
	}
	return size
}

// PythonText spells None, a bool, a number or a string as Python's str does.
func PythonText(data any) string {
	switch data := data.(type) {
	case bool:
		return map[bool]string{true: "True", false: "False"}[data]
	case int64:
		return strconv.FormatInt(data, 10)
	case float64:
		if data == math.Trunc(data) && math.Abs(data) < 1e16 {
			return strconv.FormatFloat(data, 'f', 1, 64)
		}
		if size := math.Abs(data); size >= 1e-4 && size < 1e16 {
			return strconv.FormatFloat(data, 'f', -1, 64)
		}
		return strconv.FormatFloat(data, 'e', -1, 64)
	case string:
		return data
	default:
		return "None"
	}
}

// Describe says what sort of value v is, without giving it away.
func (v Value) Describe() string {
	switch data := v.Data.(type) {
	case nil:
		return "None"
	case bool:
		return "a Boolean"
	case int64:
		return "an integer"
	case float64:
		return "a float"
	case string:
		return "a String"
	case List:
		return "a list"
	case Dict:
		return "a dict"
	case types.Type:
		return "the type " + data.String()
	case *Frame:
		return "a frame"
	case interface{ Describe() string }: // a module or function, which only the checker knows
		return data.Describe()
	}
	if v.IsExpr() {
		return "an expression"
	}
	if _, ok := v.Data.(*Call); ok {
		return "a grouping"
	}
	return "a function"
}
