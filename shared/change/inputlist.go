package change

import (
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/syntax"
)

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
