package check

import (
	"maps"

	"headrace/shared/plan"
	"headrace/shared/syntax"
)

// Facts returns those that the program was checked with.
func (p *Program) Facts() plan.Facts { return p.checker.options.Facts }

// Then checks more lines after the program's, without checking those again. What it returns has the whole text,
// but the steps, diagnostics and needs of the new lines alone, and nothing on cells or the engine.
// A program may be continued in several ways, one at a time.
func (p *Program) Then(more string, facts plan.Facts) *Program {
	before := p.checker
	file, problems := syntax.ParseFrom(p.File.Text+more, len(p.File.Text))
	c := newChecker(file, before.options)
	c.options.Facts, c.Diagnostics = facts, problems
	c.names, c.frames, c.groupings, c.shared = maps.Clone(before.names), before.frames, before.groupings, before.shared
	c.statements(file.Stmts)
	return c.Program
}
