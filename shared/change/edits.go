package change

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/check"
	"headrace/shared/graph"
	"headrace/shared/syntax"
)

// An editor makes one structured edit to a pipeline.
type editor struct {
	*document
	pipeline *Pipeline
	reader   *reader
}

func (p *Pipeline) edit() *editor {
	doc, r := p.read()
	return &editor{document: doc, pipeline: p, reader: r}
}

// files renders the edit.
func (e *editor) files() (Files, error) {
	edited, _, err := e.pipeline.commit(e.document)
	if err != nil {
		return nil, err
	}
	return edited.Files(), nil
}

// find returns the step that has an id, or the statement that makes the binding that has it.
func (doc *document) find(id string) (*definition, error) {
	for _, d := range doc.definitions {
		if id != "" && (d.id == id || slices.ContainsFunc(d.vars, func(v *variable) bool { return v.id == id })) {
			return d, nil
		}
	}
	return nil, fmt.Errorf("the pipeline has no step with the id %q", id)
}

// findStep is find for steps alone.
func (doc *document) findStep(id string) (*definition, error) {
	d, err := doc.find(id)
	if err == nil && !d.isStep {
		return nil, fmt.Errorf("%s is not a step", d.vars[0].name)
	}
	return d, err
}

// editStep starts an edit to the calls of one step. If its group_by has a name and a
// statement of its own, which other steps may share, the step first gets its own copy.
func (p *Pipeline) editStep(id string) (*editor, *definition, error) {
	e := p.edit()
	d, err := e.findStep(id)
	if err != nil || graph.LastCall(d.step).Span().Contains(d.step.Calls[0].Syntax.Span()) {
		return e, d, err
	}
	grouping := d.receiver()
	if grouping == nil || grouping.definition.chunk(valueKey) == nil {
		return nil, nil, errors.New("this step can only be edited as code")
	}
	d.chunk(inputKey).pieces = slices.Clone(grouping.definition.chunk(valueKey).pieces)
	if e.uses()[grouping] == 0 {
		e.remove(grouping.definition)
	}
	whole, _, err := p.commit(e.document)
	if err != nil {
		return nil, nil, err
	}
	return whole.editStep(id)
}

// output returns the variable that holds one of a step's frames.
func (e *editor) output(port graph.Port) (*variable, error) {
	d, err := e.findStep(port.Node)
	if err != nil {
		return nil, err
	}
	if port.Port < 0 || port.Port >= len(d.step.Outputs) {
		return nil, fmt.Errorf("%s has no output %d", d.step.Op, port.Port)
	}
	return e.holder(d.step.Outputs[port.Port]), nil
}

// holder returns a variable that holds a frame. One of a list of frames is given a variable if it has none.
func (e *editor) holder(frame *check.Frame) *variable {
	d := e.definitions[slices.IndexFunc(e.definitions, func(d *definition) bool { return d.step == frame.Step })]
	if len(d.vars) == len(frame.Step.Outputs) && d.vars[frame.Port].isFrame {
		return d.vars[frame.Port]
	}
	for _, binding := range e.pipeline.Program.Bindings {
		if v := e.reader.bound[binding]; v != nil && binding.Frame == frame {
			return v
		}
	}
	picked := e.newStatement(piece{ref: d.vars[0]}, piece{text: "[" + strconv.Itoa(frame.Port) + "]"})
	picked.vars = []*variable{{name: e.names().numbered("part"), definition: picked, isFrame: true}}
	e.insertAfter(d, picked)
	return picked.vars[0]
}

// SetResult returns the files with another frame as the result.
func (p *Pipeline) SetResult(port graph.Port) (Files, error) {
	e := p.edit()
	v, err := e.output(port)
	if err != nil {
		return nil, err
	}
	if v != e.resultFrame() {
		e.setResult(v)
	}
	return e.files()
}

// resultFrame returns the variable that the result first had, before any alias of it.
func (doc *document) resultFrame() *variable { return doc.result.origin() }

// origin follows a variable back through aliases such as `result = top`.
func (v *variable) origin() *variable {
	for v != nil && v.definition.aliased() != nil && len(v.definition.vars) == 1 {
		v = v.definition.aliased()
	}
	return v
}

// setResult makes v the result, and drops the `result = …` that only served to name the old one.
func (doc *document) setResult(v *variable) {
	if old := doc.result; old != nil && old != v && old.definition.aliased() != nil &&
		strings.TrimRight(old.name, "_0123456789") == resultName && doc.uses()[old] == 0 && !strings.Contains(old.definition.after, "#") {
		doc.remove(old.definition)
	}
	doc.result = v
}

// Rename returns the files with a step or a binding named after text, wherever it is read.
// A step inside a chain gets a statement of its own, and a name that is taken gets a number.
func (p *Pipeline) Rename(id, text string) (Files, error) {
	e := p.edit()
	d, err := e.find(id)
	if err != nil {
		return nil, err
	}
	name := Identifier(text, "step")
	if name == "" {
		return nil, errors.New("a name needs a letter or a digit")
	}
	var v *variable
	if d.id == id {
		v = e.holder(d.step.Outputs[0])
	} else {
		v = d.vars[slices.IndexFunc(d.vars, func(v *variable) bool { return v.id == id })]
	}
	if v.name == name {
		return p.Files(), nil
	}
	if line, found := e.unreadMention(v.name); found {
		return nil, fmt.Errorf("%s cannot be renamed until this code is mended: %s", v.name, line)
	}
	v.name = ""
	names := e.names()
	names[usualAlias] = 0
	v.name = names.claim(name, name)
	if v.label = v.name; v.definition.inline {
		e.unchain(v.definition)
	}
	return e.files()
}

// unreadMention returns the first line of a statement that uses a name but could not be read.
func (e *editor) unreadMention(name string) (line string, found bool) {
	for _, d := range e.definitions {
		if !d.unread {
			continue
		}
		code := d.stmt.Span().Of(e.pipeline.Text)
		if slices.ContainsFunc(syntax.Tokens(code), func(t syntax.Token) bool { return t.Kind == syntax.NameToken && t.Text == name }) {
			line, _, _ = strings.Cut(code, "\n")
			return strings.TrimSpace(line), true
		}
	}
	return "", false
}

// Delete returns the files without some steps or bindings. What read a step reads its first input instead.
func (p *Pipeline) Delete(ids []string) (Files, error) {
	e := p.edit()
	doomed := map[*definition]bool{}
	for _, id := range ids {
		d, err := e.find(id)
		if err != nil {
			return nil, err
		}
		doomed[d] = true
	}
	// From the last, so that a chain that loses its end passes its name up the chain.
	for _, d := range slices.Backward(e.definitions) {
		if doomed[d] {
			e.delete(d)
		}
	}
	edited, _, err := p.commit(e.document)
	if err != nil {
		return nil, err
	}
	return edited.withoutEmptiedSlots(p)
}

// delete is remove, but leaves no alias of nothing, and no chain that only ran into a writer unnamed.
func (doc *document) delete(d *definition) {
	input, writer := d.input(), d.isStep && writes(d)
	if input == nil {
		for _, other := range doc.definitions {
			if v := other.aliased(); v != nil && v.definition == d && len(other.vars) > 0 {
				doc.delete(other)
			}
		}
	}
	doc.remove(d)
	if writer && input != nil && input.name == "" && !input.definition.inline {
		input.name = doc.names().fresh(nameOfStep(operation(input.definition)))
	}
}
