package change

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// applier applies a reply's statements to a document, one by one.
type applier struct {
	doc    *document
	reader *reader
	reply  string
	start  int // of the reply, in the reader's text

	// scope gives what each name assigns to. It also reads as that, unless it is in passing.
	scope, passing map[string]*variable
	// lastAssigned gives the offset of the reply's last assignment to each name.
	lastAssigned map[string]int
	// introduced holds the names that the reply brought in, and gone those that it deleted.
	introduced, gone map[string]bool
	// added holds the definitions of the statements that add to the pipeline, rather than edit it.
	added map[*definition]bool
	// steps are the pipeline's own, by operation.
	steps   map[string][]*definition
	imports []*definition
	// assigned are the variables that the reply assigned to or restated, in order.
	assigned []*variable
	closing  *variable
}

// newApplier checks the reply as a continuation of the view, to learn which of its calls are steps.
func newApplier(doc *document, view View, reply string) (*applier, []syntax.Stmt, error) {
	reply = doc.withNewlines(reply)
	context := usualImport + "\n" + view.String()
	program := check.Check(context+reply, check.Options{})
	if i := slices.IndexFunc(program.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == "too-large" }); i >= 0 {
		return nil, nil, unusable(reply, mistake("too-large", diag.Span{}, program.Diagnostics[i].Message))
	}
	a := &applier{
		doc: doc, reader: newReader(program), reply: reply, start: len(context),
		scope: map[string]*variable{}, passing: map[string]*variable{}, lastAssigned: map[string]int{},
		introduced: map[string]bool{}, gone: map[string]bool{},
		added: map[*definition]bool{}, steps: map[string][]*definition{},
	}
	for _, d := range doc.definitions {
		for _, v := range d.vars {
			a.scope[v.label] = v
		}
		if d.isStep {
			a.steps[operation(d)] = append(a.steps[operation(d)], d)
		}
	}
	var lineEnds []int
	for at, char := range reply {
		if char == '\n' {
			lineEnds = append(lineEnds, a.start+at)
		}
	}
	a.reader.lineOf = func(offset int) int { return sort.SearchInts(lineEnds, offset) + 1 }
	a.reader.resolve = func(binding *check.Binding) *variable {
		return cmp.Or(a.passing[binding.Name.Name], a.scope[binding.Name.Name])
	}
	for _, binding := range program.Bindings {
		a.lastAssigned[binding.Name.Name] = binding.Name.Start
	}
	stmts := slices.DeleteFunc(slices.Clone(program.File.Stmts), func(stmt syntax.Stmt) bool { return stmt.Span().Start < a.start })
	return a, stmts, nil
}

func (a *applier) apply(stmt syntax.Stmt) error {
	if del, ok := stmt.(*syntax.Del); ok {
		return a.delete(del)
	}
	written := a.reader.statement(stmt)
	root := written[len(written)-1]
	root.after, a.closing = a.doc.newline, nil
	if err := a.refuseDeleted(written); err != nil {
		return err
	}
	written = a.withoutRepeats(written)
	switch _, literal := root.expr.(*syntax.Literal); {
	case root.isImport():
		a.imports = append(a.imports, root)
	case len(root.vars) > 0 && root.vars[0].name != "":
		a.assign(root, written)
	case literal || strings.HasPrefix(root.chunks[0].shape, "print(") && root.head == "":
		// A docstring or a print does nothing in a pipeline.
	case root.isStep:
		step := a.twin(root)
		if step == nil {
			step = root
			a.add(written)
		}
		if op := root.step.Calls[0].Op; op == nil || op.Effect != ops.Writes {
			a.closing = step.vars[0]
		}
	case root.head == "" && root.aliased() != nil:
		a.closing = root.aliased()
	default:
		a.add(written)
	}
	return nil
}

// refuseDeleted stops a deleted name from quietly meaning an earlier assignment in the real text.
func (a *applier) refuseDeleted(written []*definition) error {
	for _, d := range written {
		for _, c := range d.chunks {
			for _, name := range c.free {
				if a.gone[name.Name] {
					return a.unknown(name, diag.Textf("%q was deleted above", name.Name))
				}
			}
		}
	}
	return nil
}

// withoutRepeats lets a chain that restates some of the pipeline's steps go on from those steps.
func (a *applier) withoutRepeats(written []*definition) []*definition {
	twins := map[*variable]*variable{}
	return slices.DeleteFunc(written, func(d *definition) bool {
		for p := range d.refs {
			if twin := twins[p.ref]; twin != nil {
				p.ref = twin
			}
		}
		if !d.inline {
			return false
		}
		twin := a.twin(d)
		if twin != nil {
			twins[d.vars[0]] = twin.vars[0]
		}
		return twin != nil
	})
}

// twin returns the pipeline's step that says the same as an unnamed one, or nil.
func (a *applier) twin(d *definition) *definition {
	for _, step := range a.steps[operation(d)] {
		if len(step.vars) == 1 && step.saysSame(d) {
			return step
		}
	}
	return nil
}

func (a *applier) add(written []*definition) {
	a.doc.definitions = append(a.doc.definitions, written...)
	for _, d := range written {
		a.added[d] = true
	}
}

func (a *applier) assign(root *definition, written []*definition) {
	existing := make([]*variable, len(root.vars))
	var old *definition
	for i, v := range root.vars {
		// A deleted step cannot be replaced by one that comes after it, so it goes after all.
		if was := a.scope[v.name]; was != nil && a.gone[v.name] && root.upstream()[was.definition] {
			a.remove(was)
		}
		if existing[i] = a.scope[v.name]; existing[i] == nil || a.introduced[v.name] {
			existing[i], a.introduced[v.name] = nil, true
		} else {
			old = existing[i].definition
		}
		delete(a.gone, v.name)
		delete(a.passing, v.name)
	}
	if old == nil {
		a.add(written)
		a.bind(root.vars)
		return
	}
	// In `df = read(); df = df.f()`, restated in full, df passes through the earlier steps and replaces none.
	if twin := a.twin(root); twin != nil && twin != old && len(root.vars) == 1 && a.lastAssigned[root.vars[0].name] > root.step.Span.Start {
		a.passing[root.vars[0].name] = twin.vars[0]
		return
	}
	sameTargets := slices.Equal(old.vars, existing)
	if !sameTargets || !old.saysSame(root) {
		if upstream := root.upstream(); upstream[old] || !sameTargets {
			a.takeOver(old, existing, written, upstream)
			return
		}
		a.replace(old, written)
	}
	a.assigned = append(a.assigned, existing...)
}

func (a *applier) bind(vars []*variable) {
	for _, v := range vars {
		if v.label == "" {
			v.label = v.name
		}
		a.scope[v.label] = v
	}
	a.assigned = append(a.assigned, vars...)
}

func (a *applier) replace(old *definition, written []*definition) {
	root, inner := written[len(written)-1], written[:len(written)-1]
	id, was := old.id, operation(old)
	// Mending a statement that gave no frame is like adding one.
	if !old.vars[0].isFrame && (a.doc.result == nil || a.doc.follows(old, a.doc.result.definition)) {
		a.added[old] = true
	}
	replace(old, root)
	// When a step becomes a chain, its id goes to the link that does what it did.
	for link := old; was != operation(link) && link.receiver() != nil && slices.Contains(inner, link.receiver().definition); {
		if link = link.receiver().definition; was == operation(link) {
			link.id, old.id = id, ""
		}
	}
	for _, d := range inner {
		d.home = old
	}
	a.doc.insertAfter(a.doc.definitions[slices.Index(a.doc.definitions, old)-1], inner...)
}

// takeOver puts a statement after old and hands it the consumers of the variables that it assigns to.
func (a *applier) takeOver(old *definition, existing []*variable, written []*definition, upstream map[*definition]bool) {
	root := written[len(written)-1]
	a.doc.insertAfter(old, written...)
	for i, was := range existing {
		if was == nil {
			continue
		}
		v := root.vars[i]
		a.doc.redirect(was, v, func(d *definition) bool { return upstream[d] || a.added[d] })
		if v.label = was.label; was.name != "" {
			v.name = was.name
		}
		was.label = ""
		if old.inline && root.isStep && len(root.vars) == 1 {
			v.name = ""
			a.doc.enchain(root, was)
		}
	}
	if !upstream[old] && !slices.ContainsFunc(old.vars, func(v *variable) bool { return !slices.Contains(existing, v) }) {
		for i, was := range existing {
			if was != nil {
				a.doc.redirect(was, root.vars[i], nil)
			}
		}
		a.doc.remove(old)
	}
	// A step that builds on the result, and has taken over nothing, only reuses a name.
	if result := a.doc.result; result != nil && result.definition != root && upstream[result.definition] {
		a.added[root] = true
	}
	a.bind(root.vars)
}

func (a *applier) delete(stmt *syntax.Del) error {
	a.closing = nil
	for _, name := range stmt.Names {
		v := a.scope[name.Name]
		if v == nil && a.gone[name.Name] {
			continue // with the other output of its step
		}
		if v == nil {
			return a.unknown(name, diag.Textf("there is no step named %q to delete", name.Name))
		}
		// Deleting a step and then assigning its name is a way to replace it.
		if !a.introduced[name.Name] && a.lastAssigned[name.Name] > name.Start {
			a.gone[name.Name] = true
			continue
		}
		a.remove(v)
	}
	return nil
}

// remove drops a name and, unless the reply introduced it, its step.
func (a *applier) remove(v *variable) {
	vars := []*variable{v}
	if !a.introduced[v.label] {
		vars = v.definition.vars
		a.doc.remove(v.definition)
	}
	for _, v := range vars {
		if a.scope[v.label] == v {
			delete(a.scope, v.label)
			delete(a.passing, v.label)
			a.gone[v.label] = true
		}
	}
}

func (a *applier) chooseResult() {
	if a.closing != nil && a.closing.isFrame {
		a.doc.result = a.closing
		return
	}
	uses := a.doc.uses()
	for _, v := range slices.Backward(a.assigned) {
		if v == a.doc.result {
			return
		}
		if v.isFrame && uses[v] == 0 && a.added[v.definition] && a.scope[v.label] == v {
			a.doc.result = v
			return
		}
	}
}

func (a *applier) unknown(name *syntax.Name, message diag.Text) error {
	return unusable(a.reply, mistake("unknown-name", diag.Span{Start: name.Start - a.start, End: name.End - a.start}, message))
}
