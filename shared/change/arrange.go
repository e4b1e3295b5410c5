package change

import (
	"errors"
	"slices"
	"strings"

	"headrace/shared/syntax"
)

var errCycle = errors.New("the steps would feed each other in a circle")

// takeComment cuts out of its chain the comment that ends an inline step's line, and returns it with its spaces.
func (d *definition) takeComment() (comment string) {
	if next := d.next; next != nil && next.chunk(inputKey) != nil {
		if at := lineEnd(*next.dot()); at >= 0 && strings.Contains((*next.dot())[:at], "#") {
			comment, *next.dot() = (*next.dot())[:at], (*next.dot())[at:]
		}
	}
	return comment
}

// unchain gives an inline step a statement of its own. The comments above its old statement,
// and the one that ends its line, go with it.
func (doc *document) unchain(d *definition) {
	d.layout = layout{after: doc.newline}
	comment := d.takeComment()
	if d.home != nil {
		d.before, d.home.before = d.home.before, ""
	}
	if !breaksLines(d) {
		d.after = comment + doc.newline
		return
	}
	d.open, d.close = "("+doc.newline+"    ", comment+doc.newline+")"
	if d.home != nil && strings.Count(d.home.open, "(") == 1 && lineEnd(d.home.open) >= 0 {
		// The lines that open the old statement are now those of this one.
		_, indent := lastLine(d.home.open)
		d.open, d.home.open = d.home.open, "("+indent
	}
}

// splitChains gives a statement and a name to each step that can no longer be written inside its consumer.
func (doc *document) splitChains() {
	uses, names := doc.uses(), doc.names()
	for _, d := range doc.definitions {
		split := d.inline && (!d.isStep || len(d.vars) != 1 || uses[d.vars[0]] != 1)
		if split {
			doc.unchain(d)
		}
		for _, v := range d.vars {
			if !d.inline && v.name == "" && (split || uses[v] > 0) {
				v.name = names.claim(v.label, v.stem())
			}
		}
	}
}

// ordered returns the statements in their order, but with each after those that it needs.
func (doc *document) ordered() ([]*definition, error) {
	var statements []*definition
	done := map[*definition]bool{} // false while it is being visited
	var visit func(*definition) bool
	visit = func(d *definition) bool {
		if finished, seen := done[d]; seen {
			return finished
		}
		done[d] = false
		for p := range d.refs {
			if !visit(p.ref.definition) {
				return false
			}
		}
		if done[d] = true; !d.inline {
			statements = append(statements, d)
		}
		return true
	}
	for _, d := range doc.definitions {
		if !d.inline && !visit(d) {
			return nil, errCycle
		}
	}
	// Steps that are only written inside each other belong to no statement.
	if len(done) != len(doc.definitions) {
		return nil, errCycle
	}
	return statements, nil
}

// unshadow renames each variable that is read after its name has been assigned again.
func (doc *document) unshadow(statements []*definition) {
	names, scope := doc.names(), map[string]*variable{}
	for _, d := range statements {
		d.eachRead(func(v *variable) {
			if scope[v.name] != v {
				v.name = names.claim(v.label, v.name)
				scope[v.name] = v
			}
		})
		for _, v := range d.vars {
			scope[v.name] = v
		}
	}
}

// restateDels makes each `del` name those of its variables that are still defined above it and not read below it.
func restateDels(statements []*definition) {
	if !slices.ContainsFunc(statements, func(d *definition) bool { return d.forgets != nil }) {
		return
	}
	scope, lastRead := map[string]*variable{}, map[*variable]int{}
	for i, d := range statements {
		d.eachRead(func(v *variable) { lastRead[v] = i })
	}
	for i, d := range statements {
		for _, v := range d.vars {
			scope[v.name] = v
		}
		var names []string
		for _, v := range d.forgets {
			if scope[v.name] == v && lastRead[v] < i {
				names = append(names, v.name)
			}
		}
		switch {
		case d.forgets == nil:
		case names == nil:
			*d = definition{layout: layout{before: d.before}}
		case !slices.EqualFunc(names, d.stmt.(*syntax.Del).Names, func(name string, written *syntax.Name) bool { return name == written.Name }):
			d.chunks[0].pieces = []piece{{text: "del " + strings.Join(names, ", ")}}
		}
	}
}

// eachRead visits the variables that a statement reads by name, in the steps written inside it too.
func (d *definition) eachRead(visit func(*variable)) {
	for p := range d.refs {
		if p.ref.definition.inline {
			p.ref.definition.eachRead(visit)
		} else {
			visit(p.ref)
		}
	}
}
