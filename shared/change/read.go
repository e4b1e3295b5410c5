package change

import (
	"slices"

	"headrace/shared/check"
	"headrace/shared/graph"
	"headrace/shared/syntax"
)

// reader cuts a program's statements into definitions.
type reader struct {
	text     string
	shapes   *graph.Shapes
	bindings map[*syntax.Name]*check.Binding
	uses     map[*syntax.Name]*check.Binding
	// resolve gives the variable behind a name that is read.
	resolve func(*check.Binding) *variable
	// lineOf gives the line of a model's reply that an offset is on, or 0.
	lineOf func(offset int) int

	// targets gives the variable that each name, or step written in place, stands for.
	targets map[syntax.Expr]*variable
	bound   map[*check.Binding]*variable
	read    []*definition // of the current statement
}

func newReader(program *check.Program) *reader {
	r := &reader{
		text:     program.File.Text,
		shapes:   graph.NewShapes(program),
		bindings: make(map[*syntax.Name]*check.Binding, len(program.Bindings)),
		uses:     program.Uses,
		lineOf:   func(int) int { return 0 },
		targets:  make(map[syntax.Expr]*variable, len(program.Uses)),
		bound:    make(map[*check.Binding]*variable, len(program.Bindings)),
	}
	r.resolve = func(binding *check.Binding) *variable { return r.bound[binding] }
	for _, binding := range program.Bindings {
		r.bindings[binding.Name] = binding
	}
	return r
}

// read cuts the pipeline's text into a document.
func (p *Pipeline) read() (*document, *reader) {
	r, stmts := newReader(p.Program), p.Program.File.Stmts
	doc := &document{newline: "\n"}
	if at := lineEnd(p.Text); at >= 0 {
		doc.newline = newlineAt(p.Text, at)
	}
	doc.definitions = r.statements(stmts, 0, func(*definition) {})
	p.identify(doc, r)
	doc.label()
	return doc, r
}

// statements cuts the text from an offset to its end, which holds stmts. The first and last
// definitions are the comments around them. Each statement goes to visit before the next is read.
func (r *reader) statements(stmts []syntax.Stmt, start int, visit func(*definition)) []*definition {
	startOf := func(i int) int {
		if i < len(stmts) {
			return stmts[i].Span().Start
		}
		return len(r.text)
	}
	all := []*definition{{layout: layout{before: r.text[start:startOf(0)]}}}
	var next layout
	for i, stmt := range stmts {
		definitions := r.statement(stmt)
		root := definitions[len(definitions)-1]
		root.before, root.joined = next.before, next.joined
		gap := r.text[stmt.Span().End:startOf(i+1)]
		root.after = gap
		if at := lineEnd(gap); at >= 0 {
			root.after = gap[:at+len(newlineAt(gap, at))]
		}
		next = layout{before: gap[len(root.after):], joined: lineEnd(gap) < 0}
		all = append(all, definitions...)
		visit(root)
	}
	return append(all, &definition{layout: layout{before: next.before}})
}

// identify gives a document its ids and its result.
func (p *Pipeline) identify(doc *document, r *reader) {
	result := p.Program.Result
	for _, d := range doc.definitions {
		if d.isStep {
			d.id = p.Graph.Nodes[d.step.Index].ID
			if result != nil && result.Step == d.step {
				doc.result = d.vars[0]
			}
		}
	}
	ids := map[int]string{}
	for _, node := range p.Graph.Bindings {
		ids[node.Span.Start] = node.ID
	}
	for _, binding := range p.Program.Bindings {
		if v := r.bound[binding]; v != nil {
			v.id = ids[binding.Name.Start]
			if result != nil && binding.Frame == result {
				doc.result = v
			}
		}
	}
}

// statement returns the steps written inside a statement, and last the statement itself.
func (r *reader) statement(stmt syntax.Stmt) []*definition {
	r.read = nil
	root, span := &definition{stmt: stmt, replyLine: r.lineOf(stmt.Span().Start)}, stmt.Span()
	var names []*syntax.Name
	plain := true
	switch stmt := stmt.(type) {
	case *syntax.Assign:
		if stmt.Augmented {
			return r.augmented(root, stmt)
		}
		root.expr, names = stmt.Value, targetNames(stmt.Target)
		plain = names != nil
	case *syntax.ExprStmt:
		root.expr = stmt.Value
	default:
		_, root.unread = stmt.(*syntax.BadStmt)
		if del, ok := stmt.(*syntax.Del); ok {
			root.forgets = r.forgotten(del)
		}
		code := span.Of(r.text)
		root.chunks = []chunk{{key: valueKey, pieces: []piece{{text: code, replyLine: root.replyLine}}, shape: code}}
		return []*definition{root}
	}

	_, root.unread = root.expr.(*syntax.BadExpr)
	value := root.expr.Span()
	for paren, ok := root.expr.(*syntax.Paren); ok; paren, ok = root.expr.(*syntax.Paren) {
		root.expr = paren.Inner
	}
	root.open, root.close = r.text[value.Start:root.expr.Span().Start], r.text[root.expr.Span().End:span.End]
	if step := r.shapes.Step(root.expr); step != nil && plain {
		r.cutStep(root, step)
	} else {
		root.chunks = []chunk{r.chunk(valueKey, root.expr.Span(), syntax.Arg{Value: root.expr})}
	}

	done := span.Start
	for _, name := range names {
		root.head += r.text[done:name.Start] + nameHole
		done = name.End
		v := &variable{name: name.Name, definition: root}
		if binding := r.bindings[name]; binding != nil {
			r.bound[binding], v.isFrame = v, binding.Frame != nil
		} else {
			root.unread = true
		}
		root.vars = append(root.vars, v)
	}
	root.head += r.text[done:value.Start]
	if root.isStep && names == nil {
		root.vars = []*variable{{definition: root, isFrame: len(root.step.Outputs) == 1}}
	}
	return r.ending(root)
}

// forgotten returns the variables that a `del` names, or nil if it names anything else.
func (r *reader) forgotten(stmt *syntax.Del) []*variable {
	var vars []*variable
	for _, name := range stmt.Names {
		binding := r.uses[name]
		if binding == nil || r.resolve(binding) == nil {
			return nil
		}
		vars = append(vars, r.resolve(binding))
	}
	return vars
}

// ending returns the steps that were read inside a statement, and then the statement.
func (r *reader) ending(root *definition) []*definition {
	for _, inner := range r.read {
		inner.home = root
	}
	return append(r.read, root)
}

// augmented reads `x += y` as `x = x + (y)`, which stays right if the two x's come to have different names.
func (r *reader) augmented(root *definition, stmt *syntax.Assign) []*definition {
	name, sum := stmt.Target.(*syntax.Name), stmt.Value.(*syntax.Binary)
	side := func(expr syntax.Expr) []piece { return r.chunk(valueKey, expr.Span(), syntax.Arg{Value: expr}).pieces }
	shape := r.shapes.Of(syntax.Arg{Value: sum})
	root.expr, root.head = sum, nameHole+" = "
	root.chunks = []chunk{{
		key: valueKey, shape: shape.Text, free: shape.Free, augments: r.text[name.End:sum.Right.Span().Start],
		pieces: slices.Concat(side(sum.Left), []piece{{text: " " + sum.Op + " (", replyLine: root.replyLine}}, side(sum.Right), []piece{{text: ")"}}),
	}}
	root.vars = []*variable{{name: name.Name, definition: root}}
	if binding := r.bindings[name]; binding != nil {
		r.bound[binding] = root.vars[0]
	} else {
		root.unread = true
	}
	return r.ending(root)
}

// targetNames returns the names that an assignment binds, or nil if it assigns to anything else.
func targetNames(target syntax.Expr) []*syntax.Name {
	switch target := target.(type) {
	case *syntax.Name:
		return []*syntax.Name{target}
	case *syntax.Paren:
		return targetNames(target.Inner)
	case *syntax.Tuple:
		var names []*syntax.Name
		for _, item := range target.Items {
			names = append(names, targetNames(item)...)
		}
		return names
	default:
		return nil
	}
}
