package change

import (
	"slices"
	"strconv"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/syntax"
)

// cutStep cuts a step into its receiver, and for each call its name, arguments and closing bracket.
func (r *reader) cutStep(d *definition, step *check.Step) {
	d.isStep, d.step = true, step
	whole := graph.LastCall(step).Span()
	d.chunks = make([]chunk, 0, 4) // most steps are a receiver and a call with one argument
	done := whole.Start
	add := func(c chunk, call int, kind chunkKind, span diag.Span) {
		c.call, c.kind, c.gap = call, kind, r.text[done:span.Start]
		d.chunks, done = append(d.chunks, c), span.End
	}
	for n, call := range step.Calls {
		if !whole.Contains(call.Syntax.Span()) {
			continue // a group_by that was given a name of its own
		}
		opening := diag.Span{Start: call.Syntax.Start, End: call.Syntax.Open + 1}
		function := []syntax.Arg{{Value: call.Syntax.Func}}
		if attr, ok := call.Syntax.Func.(*syntax.Attr); ok && (len(d.chunks) > 0 || !r.shapes.IsImported(attr.Of)) {
			if len(d.chunks) == 0 {
				receiver := diag.Span{Start: whole.Start, End: attr.Of.Span().End}
				add(r.chunk(inputKey, receiver, syntax.Arg{Value: attr.Of}), 0, valueChunk, receiver)
			}
			opening.Start, function = attr.Name.Start, nil
		}
		name := r.chunk("("+strconv.Itoa(n), opening, function...)
		name.shape = step.Op
		add(name, n, openingChunk, opening)

		for _, argument := range graph.Arguments(step, n) {
			first, kind := argument.Args[0], positionalChunk
			span := first.Value.Span().To(argument.Args[len(argument.Args)-1].Value.Span())
			if first.Name != nil {
				span.Start, kind = first.Name.Start, keywordChunk
			} else if spread, ok := first.Value.(*syntax.Unary); ok && spread.Op == "**" {
				kind = keywordChunk
			}
			value := argument.Value()
			c := r.chunk(argumentKey(argument.Param), span, value...)
			if first.Name != nil && value[0].Name == nil {
				c.keyword = r.text[span.Start:first.Value.Span().Start]
			}
			add(c, n, kind, span)
		}
		closing := diag.Span{Start: call.Syntax.End - 1, End: call.Syntax.End}
		add(r.chunk(")"+strconv.Itoa(n), closing), n, closingChunk, closing)
	}
	if v := d.receiver(); v != nil && v.definition.inline && slices.Contains(r.read, v.definition) {
		v.definition.next = d
	}
}

// argumentKey keeps a parameter named "input" apart from the receiver.
func argumentKey(param string) string { return param + "=" }

// chunk cuts the text of span at the steps and variables that code refers to.
func (r *reader) chunk(key string, span diag.Span, code ...syntax.Arg) chunk {
	shape := r.shapes.Of(code...)
	c := chunk{key: key, shape: shape.Text, free: shape.Free}
	done := span.Start
	addText := func(end int) {
		if done < end {
			c.pieces = append(c.pieces, piece{text: r.text[done:end], span: diag.Span{Start: done, End: end}, replyLine: r.lineOf(done)})
		}
	}
	for _, ref := range shape.Refs {
		target := r.target(ref)
		if target == nil {
			continue
		}
		at := ref.Expr.Span()
		addText(at.Start)
		c.pieces, done = append(c.pieces, piece{ref: target, span: at, replyLine: r.lineOf(at.Start)}), at.End
		r.targets[ref.Expr] = target
	}
	addText(span.End)
	return c
}

func (r *reader) target(ref graph.Ref) *variable {
	if ref.Step == nil {
		return r.resolve(ref.Binding)
	}
	inner := &definition{expr: ref.Expr, layout: layout{inline: true}, replyLine: r.lineOf(ref.Step.Span.Start)}
	inner.vars = []*variable{{definition: inner, isFrame: len(ref.Step.Outputs) == 1}}
	r.cutStep(inner, ref.Step)
	r.read = append(r.read, inner)
	return inner.vars[0]
}
