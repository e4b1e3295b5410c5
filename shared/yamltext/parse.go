package yamltext

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/openflow"
)

const byteOrderMark = "\ufeff"

// Document is a text with its tree.
type Document struct {
	Root *Node

	text string
	// opening and closing lie around the root's entries, which start at column.
	opening, closing string
	column           int
	newline          string
}

// Parse reads a document.
func Parse(text string) (*Document, error) {
	root, fault := openflow.ParseYAML(text)
	if fault != nil {
		return nil, errors.New(fault.Message.String())
	}
	return Read(text, root), nil
}

// Read is Parse for a text that has been read as far as root.
func Read(text string, root *openflow.Node) *Document {
	doc := &Document{text: text, newline: reader(text).newline()}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += doc.newline
	}
	r := reader(text)
	switch doc.Root = r.node(root); {
	case r.isBlock(root):
		first := r.starts(root, 0)[0]
		doc.opening, doc.column = text[:r.startOfLine(first)], r.column(first)
		doc.closing = text[r.block(root, doc.Root, len(doc.opening)):]
	case root.Span.End == 0:
		doc.opening = text
	default:
		doc.opening, doc.closing = text[:r.startOfLine(root.Span.Start)], text[r.endOfLine(root.Span.End):]
	}
	return doc
}

// FromJSON reads a value that has yet to be given a layout.
func FromJSON(text string) (*Node, error) {
	root, fault := openflow.ParseYAML(text)
	if fault != nil || !json.Valid([]byte(text)) {
		return nil, errors.New("the value is not JSON, or gives a key twice")
	}
	return reader("").node(root), nil
}

// reader is a text that ends with a line break. One that is empty takes no note of how values are written.
type reader string

func (r reader) startOfLine(at int) int {
	return max(strings.LastIndexByte(string(r[:at]), '\n')+1, len(r)-len(strings.TrimPrefix(string(r), byteOrderMark)))
}

func (r reader) endOfLine(at int) int { return at + strings.IndexByte(string(r[at:]), '\n') + 1 }

func (r reader) column(at int) int { return at - r.startOfLine(at) }

// isBlock reports whether each of a value's entries starts a line of its own. Those that `<<` brings in do not.
func (r reader) isBlock(n *openflow.Node) bool {
	if n.Inline || n.Alias {
		return false
	}
	for _, e := range n.Entries {
		if at := e.Key.Span.Start; at < n.Span.Start || strings.Trim(string(r[r.startOfLine(at):at]), " -") != "" {
			return false
		}
	}
	return len(n.Items)+len(n.Entries) > 0
}

func (r reader) node(n *openflow.Node) *Node {
	made, written := &Node{Value: n.Text, flow: n.Inline && r != ""}, ""
	if r != "" && !n.Alias {
		written = n.Span.Of(string(r))
	}
	switch n.Kind {
	case openflow.List:
		made.Kind = Sequence
		for _, item := range n.Items {
			made.Entries = append(made.Entries, &Entry{Value: r.node(item)})
		}
	case openflow.Map:
		made.Kind = Mapping
		for _, e := range n.Entries {
			made.Entries = append(made.Entries, &Entry{Key: e.Key.Text, Value: r.node(e.Value)})
		}
	case openflow.String:
		if made.Kind = String; strings.HasPrefix(written, "'") || strings.HasPrefix(written, `"`) {
			made.quote = written[0]
		}
	}
	if n.Inline && strings.Contains(written, "#") {
		r.commentsBetween(n, made.Entries)
	}
	return made
}

// commentsBetween gives the entries of a collection in brackets the comments around them, which an edit then keeps.
func (r reader) commentsBetween(n *openflow.Node, entries []*Entry) {
	done := n.Span.Start
	// pass reads up to a value. A comment on the line of the value before it goes to that one's entry.
	pass := func(to diag.Span, before, after *Entry) {
		if to.Start < done || to.End > n.Span.End { // `<<` has brought it in
			return
		}
		for i, line := range strings.Split(string(r[done:to.Start]), "\n") {
			switch comment := commentIn(reader(line)); {
			case comment == "":
			case after != nil && (i > 0 || before == nil):
				after.Above += strings.Repeat(" ", indentation(line)) + comment + r.newline()
			case before != nil:
				before.Comment = strings.TrimSpace(before.Comment + " " + comment)
			}
		}
		done = to.End
	}
	var last *Entry
	for i, entry := range entries {
		if n.Kind == openflow.Map {
			pass(n.Entries[i].Key.Span, last, entry)
			pass(n.Entries[i].Value.Span, entry, nil)
		} else {
			pass(n.Items[i].Span, last, entry)
		}
		last = entry
	}
	pass(diag.Span{Start: n.Span.End, End: n.Span.End}, last, nil)
}

// newline is how the first line ends.
func (r reader) newline() string {
	if first, _, _ := strings.Cut(string(r), "\n"); first != string(r) && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

// block notes how each entry of a block collection is written, from an offset on. It returns where the last ends.
func (r reader) block(n *openflow.Node, made *Node, from int) int {
	for i, start := range r.starts(n, from) {
		var value *openflow.Node
		entry, afterKey := made.Entries[i], start+1
		if n.Kind == openflow.Map {
			value, afterKey = n.Entries[i].Value, n.Entries[i].Key.Span.End
		} else {
			value = n.Items[i]
		}
		s := &source{key: entry.Key, value: entry.Value, start: start, column: r.column(start)}
		entry.Above = string(r[min(from, start-s.column) : start-s.column])
		if r.isBlock(value) {
			inner := r.starts(value, afterKey)[0]
			from = min(inner, r.endOfLine(start))
			s.innerColumn, s.head, s.comment = r.column(inner), string(r[start:from]), commentIn(r[afterKey:from])
			from = r.block(value, entry.Value, from)
		} else {
			from = r.leaf(value, s, afterKey)
		}
		s.text = string(r[start:from])
		entry.source, entry.Comment = s, s.comment
	}
	return from
}

// commentIn returns the comment on the first line of a text that holds no string.
func commentIn(text reader) string {
	line, _, _ := strings.Cut(string(text), "\n")
	if at := strings.IndexByte(line, '#'); at >= 0 {
		return strings.TrimRight(line[at:], "\r")
	}
	return ""
}

// starts finds the key or the dash of each entry.
func (r reader) starts(n *openflow.Node, from int) []int {
	var starts []int
	for _, e := range n.Entries {
		starts = append(starts, e.Key.Span.Start)
	}
	for _, item := range n.Items {
		// The dash is the last thing before the item, comments apart.
		at := item.Span.Start
		for at > from {
			lineStart := r.startOfLine(at - 1)
			code, _, _ := strings.Cut(string(r[lineStart:at]), "#")
			dash := strings.LastIndex(code+" ", "- ")
			if dash < 0 && strings.HasSuffix(strings.TrimSpace(code), "-") {
				dash = strings.LastIndexByte(code, '-')
			}
			if at = lineStart + max(dash, 0); dash >= 0 || lineStart <= from {
				break
			}
		}
		starts = append(starts, at)
	}
	return starts
}

// leaf finds the comments and the end of an entry whose value has no entries on lines of their own.
func (r reader) leaf(value *openflow.Node, s *source, afterKey int) int {
	start, last := max(value.Span.Start, afterKey), max(value.Span.End, afterKey)
	end := r.endOfLine(last)
	if s.isText = value.Kind == openflow.String && (r[start] == '|' || r[start] == '>'); s.isText {
		s.comment = commentIn(r[afterKey:])
		if !strings.HasSuffix(value.Text, "\n") && !strings.Contains(string(r[start:r.endOfLine(start)]), "-") {
			s.value = nil // it ends a file that has no last line break, so it must be spelt anew
		}
		for range blankLines(value.Text) {
			end = max(end, r.endOfLine(end))
		}
		return end
	}
	s.comment = cmp.Or(commentIn(r[last:]), commentIn(r[afterKey:start]))
	below := end
	for line := range strings.Lines(string(r[end:])) {
		if indentation(line) <= s.column || !strings.HasPrefix(strings.TrimSpace(line), "#") {
			break
		}
		end += len(line)
	}
	s.below = string(r[below:end])
	return end
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// blankLines counts the lines of a text that follow its last word.
func blankLines(text string) int {
	return strings.Count(strings.TrimSuffix(text[len(strings.TrimRight(text, " \t\n")):], "\n"), "\n")
}

func endsBlank(text string) bool { return strings.HasSuffix(text, "\n\n") }
