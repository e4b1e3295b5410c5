// Package ops is the table of FlowFrame's operations. Each entry feeds the checker, the
// SQL compiler, the reference page, completion, the settings form and the prompt.
package ops

import (
	"strings"
	"sync"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// Op is one function or method. One of SQL, Means, Expr, Fields, Step and Value defines it.
type Op struct {
	// Name starts with what the operation is called on: "ff.col", "frame.filter",
	// "group_by.agg", "expr.abs", "str.contains", "dt.year", "list.len", "name.prefix", ...
	Name string
	// Aliases are other names for the last part of Name, separated by spaces.
	Aliases string
	// Sig lists the parameters, as Param describes.
	Sig    string
	Doc    string
	Effect Effect
	// CodeParam names a parameter that, if given, makes a call wait for approval as a code step does.
	CodeParam string
	// Example is an expression or a frame over the reference page's samples. A test runs it for that page.
	Example string

	// SQL is a template over the parameters, whose result has the type that Result gives.
	SQL    string
	Form   plan.Form // of SQL: RowCall unless set
	Result Result
	// Means defines the operation in FlowFrame itself, over its parameters. An Expr beside it prepares those.
	Means string
	// Expr builds an expression whose SQL depends on its arguments.
	Expr func(*Call) *plan.Expr
	// Fields builds any number of expressions, as a selector does.
	Fields func(*Call) []Field
	// Step builds a frame.
	Step func(*Call) *plan.Node
	// Value computes anything else, at once: a constant, or a step's several frames as []*plan.Node.
	Value func(*Call) any

	// Rename names an expression's result, which otherwise is named after its first input.
	Rename func(*Call) types.Column
	// Gives is the prefix of the operations that can be called on the result, if they are
	// special: "when", "then", "selector" or "group_by"; and "frame" for a step made by Means or Value.
	Gives string
	// Ports counts the frames of a step that gives a list of them, even if it cannot be carried out.
	Ports func(*Call) int
	// Uncommon keeps an operation out of the model's prompt, where every name costs tokens.
	Uncommon bool
	// Native marks an operation that Polars does not have.
	Native bool

	parse  sync.Once
	params []Param
}

// Effect says why Simple build refuses an operation.
type Effect string

// The effects. The text completes "NAME ...".
const (
	Pure     Effect = ""
	Writes   Effect = "saves data"
	RunsCode Effect = "is a code step"
	Connects Effect = "reads from another system"
	Collects Effect = "runs the pipeline"
)

// Receiver returns the first part of the name: what the operation is called on.
func (op *Op) Receiver() string { return op.Name[:strings.IndexByte(op.Name, '.')] }

// Method returns the last part of the name.
func (op *Op) Method() string { return op.Name[strings.IndexByte(op.Name, '.')+1:] }

// Title returns the name as a program spells it: "filter", "str.contains", "ff.col".
func (op *Op) Title() string {
	switch op.Receiver() {
	case "ff", "cs", "str", "dt", "list", "name", "struct":
		return op.Name
	default:
		return op.Method()
	}
}

// IsStep reports whether the operation yields frames.
func (op *Op) IsStep() bool { return op.Step != nil || op.Gives == "frame" }
