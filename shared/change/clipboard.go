package change

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/syntax"
)

// Copy returns some steps or bindings as code that stands alone, with the
// imports and bindings that they use. An input from any other step is `...`.
func (p *Pipeline) Copy(ids []string) (string, error) {
	doc, _ := p.read()
	kept := map[*definition]bool{}
	var queue []*definition
	for _, id := range ids {
		d, err := doc.find(id)
		if err != nil {
			return "", err
		}
		kept[d], queue = true, append(queue, d)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		queue = append(queue, queue[0].cutLoose(kept)...)
	}
	copied := &document{newline: doc.newline, definitions: []*definition{{}}}
	var statements, imports []*definition
	for _, d := range doc.definitions {
		if d.isImport() {
			imports = append(imports, d)
		} else if kept[d] {
			statements = append(statements, d)
			if d.joined = false; d.home != nil && !kept[d.home] {
				d.home.before = "" // those comments are about another step
			}
		}
	}
	if statements == nil {
		return "", nil
	}
	copied.definitions = append(copied.definitions, statements...)
	out, err := copied.render()
	if err != nil {
		return "", err
	}
	header := usedImports(imports, statements, doc.newline)
	return header + strings.Trim(out.String(), "\r\n; ") + doc.newline, nil
}

// cutLoose unplugs a definition from the steps that are not kept. It keeps, and returns, the values that it reads.
func (d *definition) cutLoose(kept map[*definition]bool) (values []*definition) {
	for i := range d.chunks {
		for _, v := range d.chunks[i].refs() {
			if v.definition.isStep && !v.isFrame && !kept[v.definition] {
				d.chunks[i].dropIndexes(v)
			}
		}
	}
	for p := range d.refs {
		if d.hasInSetting(p.ref.definition) {
			values = append(values, p.ref.definition.keepInline(kept)...)
		}
		switch holder := p.ref.definition; {
		case kept[holder]:
		case holder.isStep || p.ref.isFrame && !kept[holder.sourceStep()]:
			holder.takeComment()
			d.unplug(p)
		default:
			kept[holder], values = true, append(values, holder)
		}
	}
	return values
}

// hasInSetting reports whether another step is written inside one of a step's settings, as in `is_in(a.select("id"))`.
func (d *definition) hasInSetting(inner *definition) bool {
	return d.isStep && inner.inline &&
		!slices.ContainsFunc(d.step.Inputs, func(input *check.Frame) bool { return input != nil && input.Step == inner.step })
}

// keepInline keeps an inline step and those written inside it, and returns the ones that were not kept before.
func (d *definition) keepInline(kept map[*definition]bool) (added []*definition) {
	if !kept[d] {
		kept[d], added = true, append(added, d)
	}
	for p := range d.refs {
		if p.ref.definition.inline {
			added = append(added, p.ref.definition.keepInline(kept)...)
		}
	}
	return added
}

// sourceStep returns the step whose frame an alias, or a statement such as `first = parts[0]`, names.
func (d *definition) sourceStep() *definition {
	for !d.isStep && len(d.chunks[0].refs()) > 0 {
		d = d.chunks[0].refs()[0].definition
	}
	return d
}

// usedImports writes the imports that statements use, with a blank line under them.
func usedImports(imports, statements []*definition, newline string) string {
	used := (&document{definitions: statements}).names()
	code := ""
	for _, d := range imports {
		stmt := d.stmt.(*syntax.Import)
		names := slices.DeleteFunc(slices.Clone(stmt.Names), func(name syntax.ImportName) bool {
			local, _ := graph.Imported(stmt, name)
			root, _, _ := strings.Cut(local, ".")
			_, needed := used[root]
			return !needed
		})
		if len(names) > 0 {
			code += importCode(stmt, names) + newline
		}
	}
	if code != "" {
		code += newline
	}
	return code
}

// Paste returns the files with code added, and the ids of the steps that it brought. Its names that
// are taken get numbers, those that it does not define mean the pipeline's, and missing imports are
// added. Its last frame becomes the result if there was none, or if it builds on the result.
func (p *Pipeline) Paste(code string) (Files, []string, error) {
	code = standalone(code)
	if _, mistakes := syntax.Parse(code); len(mistakes) > 0 {
		line, _ := diag.Position(code, mistakes[0].Span.Start)
		return nil, nil, fmt.Errorf("the pasted text is not pipeline code: on line %d, %s", line, mistakes[0].Message)
	}
	e := p.edit()
	e.importUsual(code)
	pasted, imports, err := e.readPasted(code)
	if err != nil {
		return nil, nil, err
	}
	var last *variable
	for _, d := range pasted {
		if len(d.vars) > 0 && d.vars[0].isFrame && !d.inline && !writes(d) {
			last = d.vars[0]
		}
	}
	if e.result == nil || last != nil && last.definition.upstream()[e.resultFrame().definition] {
		e.append(pasted...)
		e.setResult(last)
	} else {
		e.insertBefore(e.result.definition, pasted...)
	}
	e.addImports(imports)
	edited, out, err := p.commit(e.document)
	if err != nil {
		return nil, nil, err
	}
	ids := []string{}
	for _, d := range pasted {
		if !d.isStep {
			continue
		}
		step := out.step(edited.Program, d)
		if step == nil {
			return nil, nil, fmt.Errorf("the pasted steps do not fit: a pipeline may have %d, and its code must read", check.MaxSteps)
		}
		ids = append(ids, edited.Graph.Nodes[step.Index].ID)
	}
	return edited.Files(), ids, nil
}

// readPasted reads code as a continuation of the pipeline, and gives what it defines names of their own.
func (e *editor) readPasted(code string) (pasted, imports []*definition, err error) {
	a, stmts, err := newApplier(e.document, e.view(e.reader, nil, nil), code)
	if err != nil {
		return nil, nil, err
	}
	names, given := e.names(), map[string]string{}
	for name := range a.lastAssigned {
		if _, taken := names[name]; !taken {
			names[name], given[name] = 0, name
		}
	}
	useful := false
	read := a.reader.statements(stmts, a.start, func(d *definition) {
		for _, v := range d.vars {
			written := v.name
			switch {
			case written == "" && !writes(d):
				v.name = names.fresh(nameOfStep(operation(d)))
			case written != "":
				if given[written] == "" {
					given[written] = names.numbered(written)
				}
				v.name, a.scope[written] = given[written], v
			}
			useful = true
		}
		if lineEnd(d.after) < 0 && !strings.Contains(d.after, ";") {
			d.after += e.newline
		}
	})
	if !useful {
		return nil, nil, errors.New("the pasted text has no step in it")
	}
	for _, d := range read {
		_, isDel := d.stmt.(*syntax.Del)
		switch {
		case d.isImport():
			imports = append(imports, d)
		case !isDel && (d.chunks != nil || d.before != ""):
			pasted = append(pasted, d)
		}
	}
	first := firstStatement(pasted)
	first.before = strings.TrimLeft(first.before, "\r\n")
	return pasted, imports, nil
}

// standalone undoes what cutting code out of its place does to it: an indent, or a chain with no start.
func standalone(code string) string {
	code = strings.TrimRight(strings.TrimLeft(code, byteOrderMark+"\r\n"), " \t\r\n") + "\n"
	body := strings.TrimLeft(code, " \t")
	if indent := code[:len(code)-len(body)]; indent != "" && !strings.HasPrefix(body, ".") {
		return strings.ReplaceAll(body, "\n"+indent, "\n")
	}
	if strings.HasPrefix(body, ".") && !strings.HasPrefix(body, "...") {
		return "(\n    (...)\n    " + body + ")\n"
	}
	return code
}
