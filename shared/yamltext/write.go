package yamltext

import (
	"errors"
	"strings"

	"headrace/shared/change"
)

// step is how far new entries are indented.
const step = 2

// ErrLayout is the error for an edit that would change more than was asked.
var ErrLayout = errors.New("this part of the YAML is shared through an anchor, or laid out unusually; edit it as text")

// Write returns the document's text with root in place of its own.
func (d *Document) Write(root *Node) (string, error) {
	if root == d.Root {
		return d.text, nil
	}
	w := &writer{newline: d.newline}
	w.WriteString(d.opening)
	if len(root.Entries) == 0 {
		w.WriteString(bracketed(root) + w.newline)
	}
	w.entries(root, d.column, false)
	w.lines(d.closing, 0)
	text := w.String()
	if back, err := Parse(text); err != nil || !Equal(back.Root, root) {
		return "", ErrLayout
	}
	return text, nil
}

type writer struct {
	strings.Builder
	newline string
	// textColumn is set after a block of text, which would take in a comment that is indented further.
	// If the text ends in blank lines, it would take in more of those too.
	textColumn      int
	inText, inBlank bool
}

func (w *writer) indent(column int) { w.WriteString(strings.Repeat(" ", column)) }

// lines writes comments and blank lines, moved sideways by shift.
func (w *writer) lines(text string, shift int) {
	for line := range strings.Lines(text) {
		blank := strings.TrimSpace(line) == ""
		switch {
		case blank && w.inBlank:
		case blank && w.inText && indentation(line) > w.textColumn+step:
			w.WriteString(w.newline)
		case !blank && w.inText:
			w.WriteString(shifted(line, min(shift, w.textColumn-indentation(line))))
			w.inText, w.inBlank = false, false
		default:
			w.WriteString(shifted(line, shift))
		}
	}
}

func shifted(line string, shift int) string {
	if shift > 0 && strings.TrimRight(line, "\r\n") != "" {
		return strings.Repeat(" ", shift) + line
	}
	return line[min(max(-shift, 0), indentation(line)):]
}

// entries writes a block collection. With begun, the first entry goes on the line of its parent's dash.
func (w *writer) entries(n *Node, column int, begun bool) {
	for i, e := range n.Entries {
		shift := 0
		if e.source != nil {
			shift = column - e.source.column
		}
		if i > 0 || !begun {
			w.lines(e.Above, shift)
			w.indent(column)
		}
		w.inText, w.inBlank = false, false
		w.entry(e, n.Kind, column, shift)
	}
}

func (w *writer) entry(e *Entry, parent Kind, column, shift int) {
	s, value := e.source, e.Value
	sameHead := s != nil && s.key == e.Key && s.comment == e.Comment
	block := len(value.Entries) > 0 && (!value.flow || !fitsBrackets(value))
	switch {
	case sameHead && s.head != "" && block && value.Kind == s.value.Kind && (strings.HasSuffix(s.head, "\n") || value.Entries[0].Above == ""):
		w.WriteString(s.head)
		w.entries(value, s.innerColumn+shift, !strings.HasSuffix(s.head, "\n"))
		return
	case sameHead && s.head == "" && s.value == value:
		first, rest, _ := strings.Cut(s.text, "\n")
		w.WriteString(first + "\n")
		for line := range strings.Lines(rest) {
			w.WriteString(shifted(line, shift))
		}
		w.inText, w.textColumn = s.isText, column
		w.inBlank = s.isText && (endsBlank(value.Value) || strings.Contains(first, "|+") || strings.Contains(first, ">+"))
		return
	}

	head, ending := "-", w.newline
	if parent == Mapping {
		head = inline(e.Key, 0, false) + ":"
	}
	if e.Comment != "" {
		ending = " " + e.Comment + ending
	}
	header, lines, isText := asLines(value.Value)
	switch {
	case block && parent == Sequence && e.Comment == "" && value.Entries[0].Above == "":
		w.WriteString("- ")
		w.entries(value, column+step, true)
	case block:
		w.WriteString(head + ending)
		w.entries(value, column+step, false)
	case isText:
		w.WriteString(head + " " + header + ending)
		for _, line := range lines {
			w.WriteString(shifted(line+w.newline, column+step))
		}
		w.inText, w.inBlank, w.textColumn = true, endsBlank(value.Value), column
	default:
		w.WriteString(head + " " + spelt(value, false) + ending)
	}
	if s != nil {
		w.lines(s.below, shift)
	}
}

// fitsBrackets reports whether a collection that was between brackets can stay there, on one line.
func fitsBrackets(n *Node) bool {
	const longest = 120
	return len(bracketed(n)) <= longest && !holdsLines(n)
}

func holdsLines(n *Node) bool {
	for _, e := range n.Entries {
		if e.Above != "" || e.Comment != "" || holdsLines(e.Value) {
			return true
		}
	}
	return strings.Contains(n.Value, "\n")
}

func bracketed(n *Node) string {
	parts := make([]string, len(n.Entries))
	for i, e := range n.Entries {
		if parts[i] = spelt(e.Value, true); n.Kind == Mapping {
			parts[i] = inline(e.Key, 0, true) + ": " + parts[i]
		}
	}
	brackets := bracketsOf(n)
	return brackets[:1] + strings.Join(parts, ", ") + brackets[1:]
}

func spelt(n *Node, inBrackets bool) string {
	switch n.Kind {
	case Literal:
		return n.Value
	case String:
		return inline(n.Value, n.quote, inBrackets)
	default:
		return bracketed(n)
	}
}

// Replacing returns the entry with replace applied to its string. Where replace does the same to
// the text that the string is written as, that keeps its line breaks.
func (e *Entry) Replacing(replace func(string) string) *Entry {
	value := replace(e.Value.Value)
	if value == e.Value.Value {
		return e
	}
	edited := e.Holding(Text(value))
	if e.source == nil || e.source.value != e.Value || e.Key == "" {
		return edited
	}
	s := *e.source
	key, written, _ := strings.Cut(s.text, ":")
	s.text, s.value = key+":"+replace(written), edited.Value
	if alone, err := Parse(strings.Repeat(" ", s.column) + s.text); err == nil && Equal(alone.Root.Get(e.Key), edited.Value) {
		edited.source = &s
	}
	return edited
}

// MergeMargins returns ours with both sides' edits to the comments before and after the root.
func MergeMargins(base, ours, theirs *Document) (merged *Document, agreed bool) {
	opening, openingAgreed := change.Choose(base.opening, ours.opening, theirs.opening)
	closing, closingAgreed := change.Choose(base.closing, ours.closing, theirs.closing)
	return &Document{opening: opening, closing: closing, column: ours.column, newline: ours.newline}, openingAgreed && closingAgreed
}
