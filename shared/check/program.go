// Package check turns a pipeline's text into a typed plan. It reads the code and never runs it.
package check

import (
	"slices"

	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// Options are the inputs of Check besides the text.
type Options struct {
	// Facts may be nil or partial: a missing one gives an open schema, a Need, and no errors.
	Facts plan.Facts
	// Simple refuses what a model may not write in Simple build.
	Simple bool
	// Inputs holds values for ff.param, as decoded from JSON with numbers kept as json.Number.
	Inputs map[string]any
	// Engine, if set, takes the place of the one that the text names.
	Engine string
}

// Program is a checked pipeline.
type Program struct {
	File     *syntax.File
	Steps    []*Step    // in order of evaluation, so inputs come first
	Bindings []*Binding // one per assignment to a name, in order
	// Uses gives the binding behind each name that is read. Imports have none.
	Uses map[*syntax.Name]*Binding
	// Result is the last frame assigned to a variable, or a closing expression's; nil if there is none.
	Result      *Frame
	Params      []ops.Parameter
	Diagnostics []diag.Diagnostic // in order of position
	// Needs are the facts that were missing. Meeting them may reveal more.
	Needs []plan.Need
	// Used are the needs that Options.Facts met, for revalidating and for dropping the rest.
	Used []plan.Need
	// Cells are the literals in the text that hold cell values: the rows of inline tables,
	// and names of columns that come from data. Those need facts to be recognised.
	Cells []diag.Span
	// BuiltCells are the texts in inline tables that are not spelled there, such as those that split made.
	BuiltCells []string
	// Comparisons are the tests against fixed values, for a host to try on the data.
	Comparisons []ops.Comparison
	// Engine names the cluster that the pipeline runs on, and is empty for the host's own machine.
	Engine string
	// EngineSpan is where the text names one, if it does.
	EngineSpan diag.Span
	// Operations are those that the text and its formulas call.
	Operations []Operation

	checker *checker
}

// Operation is a use of an operation, at its name.
type Operation struct {
	*ops.Op
	Span diag.Span
}

// Step is one call that yields a frame. `group_by().agg()` is one step of two calls.
type Step struct {
	Index int
	// Op is the operation's name, such as "filter" or "group_by.agg", whichever alias was written.
	// For a method that does not exist it is the name as written.
	Op    string
	Calls []Call
	// Span runs from the method's name (or the start of a function call) to the closing bracket.
	Span diag.Span
	Stmt int // index in File.Stmts
	// Inputs are the receiver and then the frames among the arguments. A `...` or a mistake leaves a nil.
	Inputs []*Frame
	// Outputs has one frame, or several for a step such as filter_split.
	Outputs     []*Frame
	Description string
}

// Call is a call that is part of a step.
type Call struct {
	Op     *ops.Op // nil if there is no such operation
	Syntax *syntax.Call
	// Params names the parameter that each of Syntax.Args went to, or "" if none.
	Params []string
}

// Effect returns what the call does besides computing.
func (c Call) Effect() ops.Effect {
	switch {
	case c.Op == nil:
		return ops.Pure
	case c.Op.CodeParam != "" && slices.Contains(c.Params, c.Op.CodeParam):
		return ops.RunsCode
	default:
		return c.Op.Effect
	}
}

// Frame is one output of a step.
type Frame struct {
	Step   *Step
	Port   int
	Schema types.Schema
	// Node is nil if the frame cannot run: it or an input has an error, a `...` or a missing fact.
	Node *plan.Node
}

// Binding is one assignment to a name. Assigning to the name again makes another Binding.
type Binding struct {
	Name *syntax.Name
	Stmt int
	// Value is the right side, which the names of `a, b = ...` share.
	Value syntax.Expr
	// Frame is nil for a constant or an expression variable.
	Frame *Frame
}

// Writes returns the plans of the steps that save something, in order.
func (p *Program) Writes() []*plan.Node {
	var writes []*plan.Node
	for _, step := range p.Steps {
		if node := step.Outputs[0].Node; node != nil {
			if _, ok := node.Op.(*plan.Write); ok && step.Calls[0].Op.Effect == ops.Writes {
				writes = append(writes, node)
			}
		}
	}
	return writes
}
