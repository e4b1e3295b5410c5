package change

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// Slot is one of a step's inputs: an index of its node's Inputs.
type Slot struct {
	Node string `json:"node"`
	Slot int    `json:"slot"`
}

// fewestListed is how many inputs a step such as concat keeps places for.
const fewestListed = 2

// Connect returns the files with an output feeding a slot. The slot after a variadic step's last adds
// an input. Connecting the result puts steps after it, so the result moves to where they end.
func (p *Pipeline) Connect(from graph.Port, to Slot) (Files, error) {
	e, d, err := p.editStep(to.Node)
	if err != nil {
		return nil, err
	}
	v, err := e.output(from)
	if err != nil {
		return nil, err
	}
	source, target := e.pipeline.node(from.Node), e.pipeline.node(to.Node)
	switch {
	case source == target:
		return nil, errors.New("a step cannot be its own input")
	case v.definition.upstream()[d]:
		return nil, fmt.Errorf("that would make a circle: %s already feeds %s", title(target), title(source))
	case to.Slot >= 0 && to.Slot < len(target.Inputs) && target.Inputs[to.Slot] == from:
		return p.Files(), nil
	case to.Slot == len(target.Inputs) && target.Variadic:
		e.addInput(d, v)
	default:
		if err := e.plug(d, to.Slot, v); err != nil {
			return nil, err
		}
	}
	if v == e.resultFrame() {
		if end := e.soleEnd(d); end != nil {
			e.setResult(end)
		}
	}
	return e.files()
}

// soleEnd returns the frame at which all that follows a step ends, writers aside, or nil if there is not just one.
func (doc *document) soleEnd(d *definition) *variable {
	consumers := map[*definition][]*definition{}
	for _, other := range doc.definitions {
		for p := range other.refs {
			if other.isStep && !writes(other) || !other.isStep && len(other.vars) > 0 {
				consumers[p.ref.definition] = append(consumers[p.ref.definition], other)
			}
		}
	}
	var ends []*definition
	seen := map[*definition]bool{d: true}
	for queue := []*definition{d}; len(queue) > 0; queue = queue[1:] {
		if consumers[queue[0]] == nil {
			ends = append(ends, queue[0])
		}
		for _, next := range consumers[queue[0]] {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	if len(ends) != 1 || writes(ends[0]) || !ends[0].vars[0].isFrame {
		return nil
	}
	return ends[0].vars[0]
}

func writes(d *definition) bool {
	op := ops.Lookup("frame", operation(d))
	return op != nil && op.Effect == ops.Writes
}

// Disconnect returns the files with `...` in a slot, or without the slot if the step lists more inputs than it needs.
func (p *Pipeline) Disconnect(slot Slot) (Files, error) {
	edited, err := p.disconnected(slot)
	if err != nil {
		return nil, err
	}
	return edited.Files(), nil
}

func (p *Pipeline) disconnected(slot Slot) (*Pipeline, error) {
	e, d, err := p.editStep(slot.Node)
	if err != nil {
		return nil, err
	}
	if isSpare(d.step, slot.Slot) {
		e.editList(d, func(list []chunk) []chunk { return removeArgument(list, itemOf(d.step, list, slot.Slot)) })
	} else if err := e.plug(d, slot.Slot, nil); err != nil {
		return nil, err
	}
	edited, _, err := e.pipeline.commit(e.document)
	return edited, err
}

// isSpare reports whether a slot is in a list of inputs that can do without it.
func isSpare(step *check.Step, slot int) bool {
	param, _ := step.FrameParam()
	return param.Kind == ops.FramesParam && !param.Keywords && len(step.Inputs) > fewestListed &&
		slot >= 0 && slot < len(step.Inputs) && step.Slots()[slot].Param != ""
}

// withoutEmptiedSlots returns the files without the spare slots that have lost their input since before.
func (p *Pipeline) withoutEmptiedSlots(before *Pipeline) (files Files, err error) {
	was := nodesByID(before.Graph.Nodes)
	for _, node := range p.Graph.Nodes {
		old := was[node.ID]
		for i, input := range slices.Backward(node.Inputs) {
			if input.Node != "" || old == nil || len(old.Inputs) != len(node.Inputs) || old.Inputs[i].Node == "" || !isSpare(p.Step(node.ID), i) {
				continue
			}
			if p, err = p.disconnected(Slot{node.ID, i}); err != nil {
				return nil, err
			}
		}
	}
	return p.Files(), nil
}

// plug makes a step read v in a slot, or `...` if v is nil.
func (e *editor) plug(d *definition, index int, v *variable) error {
	slots := d.step.Slots()
	if index < 0 || index >= len(slots) {
		return fmt.Errorf("%s has no input %d", d.step.Op, index)
	}
	slot, code := slots[index], reference(v)
	if param, _ := d.step.FrameParam(); slot.Expr == nil && slot.Param != "" && param.Kind == ops.FramesParam && !param.Keywords {
		e.editList(d, func(list []chunk) []chunk {
			list[itemOf(d.step, list, index)].pieces = []piece{code}
			return list
		})
		return nil
	}
	if v == nil && slot.Param == "" {
		code.text = "(...)"
	}
	for i := range d.chunks {
		if c := &d.chunks[i]; slot.Expr != nil && c.span().Contains(slot.Expr.Span()) {
			c.splice(slot.Expr.Span(), code)
			return nil
		}
	}
	return errors.New("this input can only be changed in the code")
}

func reference(v *variable) piece {
	if v == nil {
		return piece{text: "..."}
	}
	return piece{ref: v}
}

// addInput gives a variadic step one more input.
func (e *editor) addInput(d *definition, v *variable) {
	param, _ := d.step.FrameParam()
	if !param.Keywords {
		e.editList(d, func(list []chunk) []chunk {
			return insertArgument(list, len(list)-1, chunk{kind: positionalChunk, pieces: []piece{{ref: v}}})
		})
		return
	}
	tables := namespace{}
	for _, other := range d.step.Calls[0].Op.Params() {
		tables[other.Name] = 0
	}
	for _, slot := range d.step.Slots() {
		tables[slot.Label] = 0
	}
	name := tables.claim(v.name, cmp.Or(v.name, "table"))
	d.chunks = insertArgument(d.chunks, len(d.chunks)-1, chunk{kind: keywordChunk, pieces: []piece{{text: name + "="}, {ref: v}}})
}

// itemOf returns the index in a step's cut list of the input in a slot.
func itemOf(step *check.Step, list []chunk, slot int) int {
	return len(list) - 1 - (len(step.Inputs) - slot)
}

// editList cuts the list of a step's inputs into its brackets and items, and puts back what edit makes of those.
func (e *editor) editList(d *definition, edit func([]chunk) []chunk) {
	param, _ := d.step.FrameParam()
	key := argumentKey(param.Name)
	if d.chunk(key) == nil {
		d.addArgument(parameter{Param: param, key: key}, "")
	}
	c := d.chunk(key)
	list := e.cutList(d.step, c)
	if list == nil {
		list = e.spellList(d.step)
	}
	list = edit(list)
	c.pieces = []piece{{text: c.keyword}}
	for i, item := range list {
		c.pieces = append(append(c.pieces, piece{text: punctuated(item, i > 0 && list[i-1].isArgument())}), item.pieces...)
	}
}

// cutList returns nil unless c is a list in square brackets with each input written out.
func (e *editor) cutList(step *check.Step, c *chunk) []chunk {
	call := step.Calls[0]
	i := slices.Index(call.Params, strings.TrimSuffix(c.key, "="))
	if i < 0 || slices.ContainsFunc(step.Slots(), func(slot check.Slot) bool { return slot.Expr == nil }) {
		return nil
	}
	written, ok := call.Syntax.Args[i].Value.(*syntax.List)
	if !ok {
		return nil
	}
	done := written.Start + 1
	list := []chunk{{kind: openingChunk, pieces: c.within(written.Start, done)}}
	add := func(kind chunkKind, span diag.Span) {
		list = append(list, chunk{kind: kind, gap: e.pipeline.Text[done:span.Start], pieces: c.within(span.Start, span.End)})
		done = span.End
	}
	for _, item := range written.Items {
		add(positionalChunk, item.Span())
	}
	add(closingChunk, diag.Span{Start: written.End - 1, End: written.End})
	return list
}

// spellList writes out the inputs that a step takes as arguments, in the form that cutList gives.
func (e *editor) spellList(step *check.Step) []chunk {
	list := []chunk{{kind: openingChunk, pieces: []piece{{text: "["}}}}
	for i, slot := range step.Slots() {
		if slot.Param == "" {
			continue
		}
		var v *variable
		if frame := step.Inputs[i]; frame != nil {
			v = e.holder(frame)
		}
		list = append(list, chunk{kind: positionalChunk, pieces: []piece{reference(v)}})
	}
	return append(list, chunk{kind: closingChunk, pieces: []piece{{text: "]"}}})
}

// span returns where a chunk that has not been edited was read from.
func (c *chunk) span() diag.Span { return c.pieces[0].span.To(c.pieces[len(c.pieces)-1].span) }

// within returns the part of a chunk that was read from between two offsets.
func (c *chunk) within(start, end int) []piece {
	var pieces []piece
	for _, p := range c.pieces {
		part := diag.Span{Start: max(start, p.span.Start), End: min(end, p.span.End)}
		if part.Start >= part.End {
			continue
		}
		if p.ref == nil {
			p.text, p.span = p.text[part.Start-p.span.Start:part.End-p.span.Start], part
		}
		pieces = append(pieces, p)
	}
	return pieces
}

// splice replaces the part of a chunk that was read from span.
func (c *chunk) splice(span diag.Span, code piece) {
	c.pieces = slices.Concat(c.within(0, span.Start), []piece{code}, c.within(span.End, math.MaxInt))
}
