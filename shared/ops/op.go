// Package ops is the table of FlowFrame's operations. Each entry feeds the checker, the
// SQL compiler, the reference page, completion, the settings form and the prompt.
package ops

import (
	"sync"

	"headrace/shared/plan"
)

// Op is one function or method. Exactly one of SQL, Means, Expr, Step and Value defines it.
type Op struct {
	// Name starts with what the operation is called on: "ff.col", "frame.filter",
	// "group_by.agg", "expr.abs", "str.contains", "dt.year", "list.len", "name.prefix", ...
	Name string
	// Aliases are other names for the last part of Name, separated by spaces.
	Aliases string
	// Sig lists the parameters, as Param describes.
	Sig     string
	Doc     string
	Effect  Effect
	Example Example

	// SQL is a template over the parameters, whose result has the type that Result gives.
	SQL    string
	Form   plan.Form // of SQL: RowCall unless set
	Result Result
	// Means defines the operation in FlowFrame itself, over its parameters.
	Means string
	// Expr builds an expression whose SQL depends on its arguments.
	Expr func(*Call) *plan.Expr
	// Step builds a frame.
	Step func(*Call) *plan.Node
	// Value computes anything else, at once: a constant, a selector, several frames.
	Value func(*Call) any

	parse  sync.Once
	params []Param
}

// Effect says why Simple build refuses an operation.
type Effect string

// The effects. The text completes "NAME ...".
const (
	Pure     Effect = ""
	Writes   Effect = "writes a file"
	RunsCode Effect = "is a code step"
	Collects Effect = "runs the pipeline"
)

// Example shows an operation at work. One test runs them all.
type Example struct {
	// Code is an expression over the reference page's sample frames.
	Code string
	// Want is the result, as the reference page prints it.
	Want string
}
