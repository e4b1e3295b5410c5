package change

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/ops"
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
	if end := e.pipeline.soleEnd(to.Node); v == e.resultFrame() && end != "" {
		e.setResult(e.holder(e.pipeline.Step(end).Outputs[0]))
	}
	return e.files()
}

// soleEnd returns the step at which all that follows a step ends, writers aside, or "" if there is not just one.
func (p *Pipeline) soleEnd(id string) string {
	ends := p.Graph.Downstream(id)
	for _, node := range p.Graph.Nodes {
		if isWriter(node.Op) {
			delete(ends, node.ID)
			continue
		}
		for _, input := range node.Inputs {
			delete(ends, input.Node)
		}
	}
	if len(ends) != 1 {
		return ""
	}
	return slices.Collect(maps.Keys(ends))[0]
}

func writes(d *definition) bool { return isWriter(operation(d)) }

func isWriter(name string) bool {
	op := ops.Lookup("frame", name)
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
