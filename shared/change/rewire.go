package change

import (
	"slices"
	"strings"
)

// redirect makes the result, and every definition that keep does not hold back, read to instead of from.
// With no variable to read, they get a `...`.
func (doc *document) redirect(from, to *variable, keep func(*definition) bool) {
	if doc.result == from {
		doc.result = to
	}
	for _, d := range doc.definitions {
		if keep != nil && keep(d) {
			continue
		}
		for p := range d.refs {
			switch {
			case p.ref != from:
			case to != nil:
				p.ref = to
			default:
				d.unplug(p)
			}
		}
	}
}

// unplug turns one of the definition's references into `...`.
func (d *definition) unplug(p *piece) {
	*p = piece{text: "..."}
	if input := d.chunk(inputKey); input != nil && len(input.pieces) == 1 && p == &input.pieces[0] {
		p.text = "(...)"
	}
}

// dropIndexes makes code that picks one of v's frames, as `v[0]` and `a, b = v` do, read v itself.
func (doc *document) dropIndexes(v *variable) {
	for _, d := range doc.definitions {
		if d.aliased() == v && len(d.vars) > 1 {
			d.chunks[0].pieces = slices.Repeat([]piece{{text: ", "}, {ref: v}}, len(d.vars))[1:]
		}
		for i := range d.chunks {
			d.chunks[i].dropIndexes(v)
		}
	}
}

func (c *chunk) dropIndexes(v *variable) {
	for i := len(c.pieces) - 1; i > 0; i-- {
		if text := c.pieces[i].text; c.pieces[i-1].ref == v && strings.HasPrefix(text, "[") {
			if _, c.pieces[i].text, _ = strings.Cut(text, "]"); c.pieces[i].text == "" {
				c.pieces = slices.Delete(c.pieces, i, i+1)
			}
		}
	}
}

// consumer returns the definition that reads v, if it is read exactly once.
func (doc *document) consumer(v *variable) *definition {
	var only *definition
	for _, d := range doc.definitions {
		for p := range d.refs {
			if p.ref == v {
				if only != nil {
					return nil
				}
				only = d
			}
		}
	}
	return only
}

func (doc *document) insertAfter(anchor *definition, added ...*definition) {
	doc.definitions = slices.Insert(doc.definitions, slices.Index(doc.definitions, anchor)+1, added...)
}

func (doc *document) follows(d, other *definition) bool {
	return slices.Index(doc.definitions, d) > slices.Index(doc.definitions, other)
}

// remove takes a definition out and connects its consumers to its first input. Comments above it stay.
func (doc *document) remove(d *definition) {
	var input *variable
	if d.isStep || d.vars[0].isFrame {
		input = d.input()
	}
	if d.isStep && !d.vars[0].isFrame {
		doc.dropIndexes(d.vars[0])
	}
	if d.inline {
		if next := doc.consumer(d.vars[0]); next != nil && next.receiver() == d.vars[0] && d.receiver() != nil {
			*next.dot() = joinGaps(*d.dot(), *next.dot())
		} else {
			d.takeComment()
		}
	} else if input != nil && input == d.receiver() && input.definition.inline && len(d.vars) == 1 && doc.consumer(input) == d {
		// The chain ends one step sooner, and keeps its name.
		last := input.definition
		last.layout, input.name = d.layout, d.vars[0].name
		if strings.Contains(*d.dot(), "#") {
			comments, _ := lastLine(*d.dot())
			last.close = comments + doc.newline + strings.TrimLeft(d.close[max(0, lineEnd(d.close)):], "\r\n")
		}
		d.before = ""
	}
	vars := d.vars
	*d = definition{layout: layout{before: d.before}}
	for _, v := range vars {
		doc.redirect(v, input, nil)
	}
}

// joinGaps closes up a chain around a step that leaves it. The comments
// before that step stay, and the one at the end of its line goes with it.
func joinGaps(before, after string) string {
	switch {
	case lineEnd(before) < 0 && !strings.Contains(after, "#"):
		return after
	case lineEnd(after) < 0:
		return before
	case lineEnd(before) < 0:
		return after[lineEnd(after):]
	default:
		comments, _ := lastLine(before)
		return comments + after[lineEnd(after):]
	}
}

// enchain writes step, which has just been put after the inline step of v, in v's chain and in its style.
func (doc *document) enchain(step *definition, v *variable) {
	step.layout, step.home = layout{inline: true}, v.definition.home
	next := doc.consumer(step.vars[0])
	if next == nil || next.receiver() != step.vars[0] || step.receiver() != v {
		return
	}
	gap := *next.dot()
	if at := lineEnd(gap); at >= 0 {
		_, indent := lastLine(gap)
		if *step.dot() = gap[:at] + indent; strings.Contains(gap[:at], "#") {
			*next.dot() = gap[at:]
		}
	}
}

// replace gives old the code of its replacement. What says the same in both keeps its bytes.
func replace(old, replacement *definition) {
	if old.isStep != replacement.isStep {
		old.id = ""
		for _, v := range old.vars {
			v.id = ""
		}
	}
	for i, v := range old.vars {
		v.isFrame = replacement.vars[i].isFrame
	}
	keepSpelling(old, replacement)
	if old.open == "" {
		old.open, old.close = replacement.open, replacement.close
	}
	old.isStep, old.chunks, old.replyLine = replacement.isStep, replacement.chunks, replacement.replyLine
}

func keepSpelling(old, replacement *definition) {
	sameOperation := operation(old) == operation(replacement)
	// Brackets around a receiver may close in a later chunk, so they are kept only if there are none.
	sameChain := old.receiver() != nil && replacement.receiver() != nil
	var added []int
	for i := range replacement.chunks {
		c := &replacement.chunks[i]
		was, fits := old.chunk(c.key), sameOperation
		if c.kind == openingChunk {
			fits = sameChain || old.chunk(inputKey) == nil && replacement.chunk(inputKey) == nil
		}
		switch {
		case !fits || c.key == inputKey:
		case was != nil && was.kind == c.kind && c.saysSame(was):
			*c = *was
		case was != nil:
			c.gap = was.gap
		case c.isArgument():
			added = append(added, i)
		}
	}
	for _, i := range added {
		alignArgument(replacement.chunks, i)
	}
}

// alignArgument puts a new argument on a line of its own if the one before it has one,
// and below any comment that ends that line.
func alignArgument(chunks []chunk, i int) {
	last, added, next := &chunks[i-1], &chunks[i], &chunks[i+1]
	if !last.isArgument() || lineEnd(last.gap) < 0 {
		return
	}
	_, indent := lastLine(last.gap)
	added.gap = strings.Replace(indent, ",", "", 1)
	if end := lineEnd(next.gap); end >= 0 {
		added.gap, next.gap = next.gap[:end]+added.gap, next.gap[end:]
		if commaIn(added.gap) >= 0 {
			next.gap = "," + next.gap
		}
	}
}

// operation returns a step's operation, or "" for any other definition.
func operation(d *definition) string {
	if i := slices.IndexFunc(d.chunks, func(c chunk) bool { return c.kind == openingChunk }); i >= 0 {
		return d.chunks[i].shape
	}
	return ""
}
