package check

import (
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/syntax"
)

// Try checks code in which `ff` is Flowfile and each given name is a frame. Only the frames' columns
// count, so it costs the same however long their pipeline is. Nothing that it gives can run.
func Try(code string, frames map[string]*Frame, options Options) *Program {
	file, problems := syntax.Parse(code)
	c := newChecker(file, options)
	c.Diagnostics = problems
	c.names["ff"] = variable{value: c.module(&syntax.Name{Name: "flowfile"})}
	for name, frame := range frames {
		standIn := &ops.Frame{Node: &plan.Node{Op: &plan.Scan{}, Columns: frame.Schema.Columns}, Blocked: true, Name: name}
		c.names[name], c.frames[standIn] = variable{value: standIn}, frame
	}
	c.statements(file.Stmts)
	return c.Program
}
