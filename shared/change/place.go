package change

import (
	"slices"
	"strings"

	"headrace/shared/ops"
)

// place puts a new step that nothing reads yet where it leaves the result as it should be.
func (doc *document) place(d *definition, input *variable) {
	result := doc.resultFrame()
	// A writer is the result only for want of a named frame, and gives what it is given.
	afterResult := input != nil && (input == result || result != nil && writes(result.definition) && input == result.definition.input())
	switch {
	case input == nil && d.chunk(inputKey) == nil && !slices.ContainsFunc(d.chunks, func(c chunk) bool { return c.refs() != nil }) && doc.result != nil:
		doc.insertAfter(doc.placeForReader(d), d)
	case afterResult || doc.result == nil:
		doc.append(d)
		if !writes(d) {
			doc.setResult(d.vars[0])
		}
	case input == nil:
		doc.insertBefore(doc.result.definition, d)
	default:
		doc.insertAfter(input.definition, d)
	}
}

// placeOnEdge puts a new step between its input and a consumer, in their chain if they share one.
func (e *editor) placeOnEdge(d *definition, input *variable, consumer *definition, slot int) error {
	chained := input != nil && input.definition.inline && slot == 0 && consumer.receiver() == input && d.receiver() == input &&
		ops.Lookup("frame", strings.Split(operation(d), ".")[0]).Ports == nil
	if err := e.plug(consumer, slot, d.vars[0]); err != nil {
		return err
	}
	if input != nil && input == e.resultFrame() && writes(consumer) && !writes(d) {
		e.setResult(d.vars[0])
		chained = false
	}
	switch {
	case chained:
		d.vars[0].name = ""
		e.insertAfter(input.definition, d)
		e.enchain(d, input)
	case input != nil && input.definition.inline:
		e.insertAfter(input.definition, d)
	default:
		e.insertBefore(consumer, d)
	}
	return nil
}

// append ends the document with statements, set apart from any imports just above.
func (doc *document) append(added ...*definition) {
	opening := doc.lastOpening()
	rest := doc.definitions[slices.Index(doc.definitions, opening)+1:]
	if opening.isImport() && !strings.HasSuffix(opening.after, doc.newline+doc.newline) &&
		!slices.ContainsFunc(rest, func(d *definition) bool { return d.chunks != nil || d.before != "" }) {
		first := firstStatement(added)
		first.before = doc.newline + first.before
	}
	doc.definitions = append(doc.definitions, added...)
}

// insertBefore puts statements above the one that holds anchor, and above its comments.
func (doc *document) insertBefore(anchor *definition, added ...*definition) {
	if anchor.inline {
		anchor = anchor.home
	}
	at := slices.Index(doc.definitions, anchor)
	for doc.definitions[at-1].inline {
		at--
	}
	if rest, spaced := strings.CutPrefix(anchor.before, doc.newline); spaced && doc.definitions[at-1].isImport() {
		first := firstStatement(added)
		if first.before = doc.newline + first.before; rest == "" {
			anchor.before = ""
		}
	}
	doc.definitions = slices.Insert(doc.definitions, at, added...)
}

func firstStatement(definitions []*definition) *definition {
	return definitions[slices.IndexFunc(definitions, func(d *definition) bool { return !d.inline })]
}

// placeForReader returns the definition after which a new reader goes: the last of the readers that
// open the pipeline. If that is the result, or there is none, the reader goes just below the imports.
func (doc *document) placeForReader(added *definition) *definition {
	opening := doc.lastOpening()
	place, rest := opening, doc.definitions[slices.Index(doc.definitions, opening)+1:]
	for _, d := range rest {
		if d.inline || d.input() != nil || slices.Contains(d.vars, doc.result) {
			break
		}
		if d.isStep {
			place = d
		}
	}
	if place == opening && opening.isImport() && !strings.HasSuffix(opening.after, doc.newline+doc.newline) {
		added.before = doc.newline
		if i := slices.IndexFunc(rest, func(d *definition) bool { return !d.inline }); rest[i].before == doc.newline {
			rest[i].before = ""
		}
	}
	return place
}
