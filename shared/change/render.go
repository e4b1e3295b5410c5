package change

import (
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/graph"
)

// rendering is a document's text, with where its parts went.
type rendering struct {
	strings.Builder
	newline string
	// ids are by the offsets at which graph.Build expects them.
	ids map[int]string
	// anchors give the offset of each variable's name or, without one, of the end of its step.
	anchors map[*variable]int
	// ends give the offset of the end of each step.
	ends map[*definition]int
	// origins are in order of offset.
	origins []origin
}

// origin says where the text from an offset onward came from.
type origin struct {
	offset     int
	definition *definition
	replyLine  int
}

// commit renders an edited document and opens the result. If that would make another
// frame the result, a last statement names the right one.
func (p *Pipeline) commit(doc *document) (*Pipeline, *rendering, error) {
	out, err := doc.render()
	if err != nil {
		return nil, nil, err
	}
	program := check.Check(out.String(), p.options)
	if frame := out.frame(program, doc.result); frame != nil && frame != program.Result {
		doc.nameResult()
		if out, err = doc.render(); err != nil {
			return nil, nil, err
		}
		program = check.Check(out.String(), p.options)
	}
	made := &projection{program: program}
	made.graph, made.sidecar = graph.Build(program, p.sidecar, out.ids)
	made.layout = made.sidecar.String()
	made.given = made.layout
	return made.remembered().pipeline(p.files, p.options), out, nil
}

// resultName is the variable that says which frame is the result, where the order of statements does not.
const resultName = "result"

// nameResult ends the document with an alias of its result: the one that it has, or a new one.
func (doc *document) nameResult() {
	alias := doc.result.definition
	if alias.aliased() != nil && doc.uses()[doc.result] == 0 {
		doc.definitions = slices.DeleteFunc(doc.definitions, func(d *definition) bool { return d == alias })
	} else {
		alias = doc.newStatement(piece{ref: doc.result})
		alias.vars = []*variable{{name: doc.names().claim(resultName, resultName), definition: alias}}
	}
	doc.definitions = append(doc.definitions, alias)
}

// frame returns what a variable holds in the program that was rendered, if that is a frame.
func (out *rendering) frame(program *check.Program, v *variable) *check.Frame {
	anchor, ok := out.anchors[v]
	if !ok {
		return nil
	}
	if v.name == "" || v.definition.inline {
		if step := out.step(program, v.definition); step != nil {
			return step.Outputs[0]
		}
	} else if i := slices.IndexFunc(program.Bindings, func(b *check.Binding) bool { return b.Name.Start == anchor }); i >= 0 {
		return program.Bindings[i].Frame
	}
	return nil
}

// step returns what a definition is in the program that was rendered, if that is a step.
func (out *rendering) step(program *check.Program, d *definition) *check.Step {
	if i := slices.IndexFunc(program.Steps, func(s *check.Step) bool { return s.Span.End == out.ends[d] }); i >= 0 {
		return program.Steps[i]
	}
	return nil
}

func (doc *document) newStatement(code ...piece) *definition {
	return &definition{chunks: []chunk{{key: valueKey, pieces: code}}, layout: layout{after: doc.newline}}
}

func (doc *document) render() (*rendering, error) {
	doc.splitChains()
	statements, err := doc.ordered()
	if err != nil {
		return nil, err
	}
	doc.unshadow(statements)
	restateDels(statements)

	out := &rendering{newline: doc.newline, ids: map[int]string{}, anchors: map[*variable]int{}, ends: map[*definition]int{}}
	var previous *definition
	for _, d := range statements {
		if d.chunks == nil && d.before == "" {
			continue
		}
		if previous != nil {
			out.WriteString(between(previous, d, doc.newline))
		}
		out.WriteString(d.before)
		if previous = d; d.chunks != nil {
			out.statement(d)
		}
	}
	if previous != nil {
		out.WriteString(previous.after)
	}
	return out, nil
}

// between returns what ends a statement, given the one that now follows it.
func between(d, next *definition, newline string) string {
	switch semicolon := strings.Contains(d.after, ";") && !strings.Contains(d.after, "#"); {
	case d.chunks == nil && !strings.Contains(d.before[strings.LastIndexAny(d.before, "\r\n")+1:], "#"):
		return ""
	case lineEnd(d.after) >= 0, next.joined && (semicolon || d.unread || next.unread):
		return d.after
	case semicolon:
		return newline
	default:
		return d.after + newline
	}
}

func (out *rendering) statement(d *definition) {
	out.mark(d, d.replyLine)
	d = shortened(d)
	head := d.head
	if len(d.vars) > 0 && d.vars[0].name != "" {
		if strings.Count(head, nameHole) != len(d.vars) {
			head = nameHole + strings.Repeat(", "+nameHole, len(d.vars)-1) + " = "
		}
		for _, v := range d.vars {
			var text string
			text, head, _ = strings.Cut(head, nameHole)
			out.WriteString(text)
			out.anchors[v], out.ids[out.Len()] = out.Len(), v.id
			out.WriteString(v.name)
		}
	}
	open, closing := d.open, d.close
	if open == "" && breaksLines(d) {
		open, closing = "("+out.newline+"    ", out.newline+")"
	}
	out.WriteString(head + open)
	out.code(d)
	out.WriteString(closing)
}

// shortened gives `x = x + (y)` back the form `x += y`, if it was written so and both names still agree.
func shortened(d *definition) *definition {
	c := d.chunks[0]
	if c.augments == "" || len(d.vars) != 1 || d.open != "" {
		return d
	}
	old := c.pieces[0]
	if old.text != d.vars[0].name && (old.ref == nil || old.ref.name != d.vars[0].name) {
		return d
	}
	short := *d
	c.pieces = c.pieces[2 : len(c.pieces)-1]
	short.head, short.chunks = nameHole+c.augments, []chunk{c}
	return &short
}

var continuations = strings.NewReplacer("\\\r\n", "", "\\\n", "", "\\\r", "")

// breaksLines reports whether a chain has a line end that is only legal between brackets.
func breaksLines(d *definition) bool {
	for _, c := range d.chunks {
		if c.kind == openingChunk && (strings.Contains(c.gap, "#") || lineEnd(continuations.Replace(c.gap)) >= 0) {
			return true
		}
	}
	receiver := d.receiver()
	return receiver != nil && receiver.definition.inline && breaksLines(receiver.definition)
}

func (out *rendering) code(d *definition) {
	for i, c := range d.chunks {
		out.WriteString(punctuated(c, i > 0 && d.chunks[i-1].isArgument()))
		for _, p := range c.pieces {
			out.mark(d, p.replyLine)
			switch {
			case p.ref == nil:
				out.WriteString(p.text)
			case p.ref.definition.inline:
				out.code(p.ref.definition)
			default:
				out.WriteString(p.ref.name)
			}
		}
	}
	if d.isStep {
		out.ids[out.Len()], out.ends[d] = d.id, out.Len()
		if d.inline || d.vars[0].name == "" {
			out.anchors[d.vars[0]] = out.Len()
		}
	}
}

// punctuated returns a chunk's gap with a comma where its neighbour now calls for one.
func punctuated(c chunk, afterArgument bool) string {
	switch comma := commaIn(c.gap); {
	case comma >= 0 && !afterArgument:
		return c.gap[:comma] + strings.TrimPrefix(c.gap[comma+1:], " ")
	case comma >= 0 || !afterArgument || !c.isArgument():
		return c.gap
	case c.gap == "":
		return ", "
	default:
		return "," + c.gap
	}
}

func (out *rendering) mark(d *definition, replyLine int) {
	out.origins = append(out.origins, origin{out.Len(), d, replyLine})
}
