package flowfile

import (
	"maps"
	"slices"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// checked is how far the text has been checked, so that a node costs the same however many come before it.
type checked struct {
	// declarations are the start of the body, with the flow's parameters.
	declarations string
	// sofar ends where the body had that length.
	sofar  *check.Program
	length int
	facts  plan.Facts
	// guessed is set once a file's types are known from its start alone.
	guessed bool
}

// try checks lines that follow the text so far, and does not keep them. They end the program's text.
func (p *program) try(lines string) *check.Program {
	if p.sofar == nil {
		p.sofar, p.length = p.ask(p.header()+p.declarations), len(p.declarations)
	}
	if written := p.body.String()[p.length:]; written != "" {
		p.sofar, p.length = p.follow(written), p.body.Len()
	}
	return p.follow(lines)
}

func (p *program) follow(lines string) *check.Program {
	imports := p.importLines()
	next := p.sofar.Then(imports+lines, p.facts)
	if slices.ContainsFunc(next.Needs, func(need plan.Need) bool { return need.Source != nil }) {
		p.ask(imports + p.declarations + lines) // a file's columns depend on no earlier step
		next = p.sofar.Then(imports+lines, p.facts)
	}
	// The host needs all the steps to find a pivot's values, or to see whether an error comes from a guess.
	if slices.ContainsFunc(next.Needs, func(need plan.Need) bool { return need.Source == nil }) || p.guessed && diag.HasErrors(next.Diagnostics) {
		return p.ask(next.File.Text)
	}
	return next
}

// ask has the host check a text, and keeps what that found out.
func (p *program) ask(text string) *check.Program {
	program := p.host.Check(text)
	maps.Copy(p.facts, program.Facts())
	for _, fact := range program.Facts() {
		p.guessed = p.guessed || fact.Layout != nil && fact.Layout.Guessed
	}
	return program
}

// schemaOf returns the columns of an expression that follows the text so far and some more.
func (p *program) schemaOf(more, expression string) (types.Schema, bool) {
	if bindings := p.try(more + "result = " + expression + "\n").Bindings; len(bindings) > 0 {
		if last := bindings[len(bindings)-1]; last.Name.Name == "result" && last.Frame != nil && last.Frame.Node != nil {
			return last.Frame.Schema, true
		}
	}
	return types.Schema{}, false
}
