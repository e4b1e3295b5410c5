package openflow

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"headrace/shared/diag"
)

// The limits on a text. Each use of an alias counts as all that it stands for.
const (
	MaxTextBytes     = 8 << 20
	maxExpandedBytes = 4 * MaxTextBytes
	maxNodes         = 500_000
	maxNesting       = 200
)

const inlinePrefix = "!inline"

// ParseYAML reads one YAML 1.2 or JSON document. It returns a node or a diagnostic, never both.
func ParseYAML(text string) (root *Node, fault *Diagnostic) {
	if len(text) > MaxTextBytes {
		return nil, faultAt(diag.Span{}, "too-large", "the text is larger than %s MiB", MaxTextBytes>>20)
	}
	if !utf8.ValidString(text) {
		return nil, faultAt(diag.Span{}, "yaml", "the text is not UTF-8")
	}
	r := &treeReader{source: source{text: text}}
	if json.Valid([]byte(text)) {
		root = r.fromJSON(json.NewDecoder(strings.NewReader(text)), 0)
	} else {
		root = r.document()
	}
	if r.fault != nil {
		return nil, r.fault
	}
	return root, nil
}

func faultAt(span diag.Span, code, format string, args ...any) *Diagnostic {
	return &Diagnostic{Diagnostic: diag.Diagnostic{Code: code, Severity: diag.Error, Span: span, Message: diag.Textf(format, args...)}}
}

// treeReader builds Nodes, and stops at the first fault.
type treeReader struct {
	source
	questionMark string // what the library was given in place of one
	anchors      map[*yaml.Node]anchored
	nodes, bytes int
	fault        *Diagnostic
}

// anchored is what an alias stands for, and what each use of it costs.
type anchored struct {
	node                 *Node
	nodes, bytes, height int
}

func (r *treeReader) fail(span diag.Span, code, format string, args ...any) {
	if r.fault == nil {
		r.fault = faultAt(span, code, format, args...)
	}
}

// spend counts a value against the limits, and reports whether reading may go on.
func (r *treeReader) spend(at diag.Span, nodes, bytes, depth int) bool {
	r.nodes, r.bytes = r.nodes+nodes, r.bytes+bytes
	switch {
	case depth > maxNesting:
		r.fail(at, "too-large", "values are nested more than %s deep", maxNesting)
	case r.nodes > maxNodes || r.bytes > maxExpandedBytes:
		r.fail(at, "too-large", "with its aliases written out, the text has more than %s values or %s MiB", maxNodes, maxExpandedBytes>>20)
	}
	return r.fault == nil
}

func (r *treeReader) fromYAML(y *yaml.Node, depth int) *Node {
	start := r.offset(y.Line, y.Column)
	node := &Node{Span: diag.Span{Start: start, End: start}, Text: "null"}
	nodesBefore, bytesBefore := r.nodes, r.bytes
	if !r.spend(node.Span, 1, len(y.Value), depth) {
		return node
	}
	switch y.Kind {
	case yaml.AliasNode:
		return r.alias(y, diag.Span{Start: start, End: min(start+1+len(y.Value), len(r.text))}, depth)
	case yaml.ScalarNode:
		y.Value = strings.ReplaceAll(y.Value, r.questionMark, "?")
		node.Kind, node.Text = scalar(y)
		node.Span.End = r.scalarEnd(y, start)
	default:
		r.collection(y, node, depth)
	}
	if y.Anchor != "" {
		r.anchors[y] = anchored{node, r.nodes - nodesBefore, r.bytes - bytesBefore, height(node)}
	}
	return node
}

func height(node *Node) (below int) {
	for _, item := range node.Items {
		below = max(below, 1+height(item))
	}
	for _, entry := range node.Entries {
		below = max(below, 1+height(entry.Value))
	}
	return below
}

func (r *treeReader) alias(y *yaml.Node, span diag.Span, depth int) *Node {
	target, complete := r.anchors[y.Alias]
	if !complete {
		r.fail(span, "yaml", "the alias %q is used inside what it stands for", y.Value)
	}
	if !r.spend(span, target.nodes, target.bytes, depth+target.height) {
		return &Node{Span: span, Text: "null"}
	}
	node := *target.node
	node.Span, node.Alias = span, true
	return &node
}

func (r *treeReader) collection(y *yaml.Node, node *Node, depth int) {
	node.Kind, node.Text, node.Inline = List, "", y.Style&yaml.FlowStyle != 0
	opening := r.afterProperties(node.Span.Start)
	children := make([]*Node, len(y.Content))
	for i, child := range y.Content {
		children[i] = r.fromYAML(child, depth+1)
		node.Span.End = max(node.Span.End, children[i].Span.End)
	}
	// `[a: 1]` holds a mapping that has no brackets of its own.
	if node.Inline && opening < len(r.text) && strings.ContainsRune("[{", rune(r.text[opening])) &&
		(len(children) == 0 || children[0].Span.Start > opening) {
		node.Span.End = r.closingBracket(max(node.Span.End, opening+1))
	}
	if y.Kind == yaml.SequenceNode {
		node.Items = children
		return
	}
	node.Kind = Map
	var merged []*Node
	seen := map[string]bool{}
	for i := 0; i < len(children); i += 2 {
		if key, value := children[i], children[i+1]; y.Content[i].Tag == "!!merge" {
			merged = append(append(merged, value), value.Items...)
		} else {
			r.addEntry(node, Entry{key, value}, seen)
		}
	}
	for _, other := range merged {
		for _, entry := range other.Entries {
			if !seen[entry.Key.Text] {
				r.addEntry(node, entry, seen)
			}
		}
	}
}

func (r *treeReader) addEntry(node *Node, entry Entry, seen map[string]bool) {
	switch key := entry.Key; {
	case key.Kind == List || key.Kind == Map:
		r.fail(key.Span, "yaml", "a key must be text, not %s", key.Kind)
	case seen[key.Text]:
		r.fail(key.Span, "duplicate-key", "the key %q is given twice", key.Text)
	}
	seen[entry.Key.Text] = true
	node.Entries = append(node.Entries, entry)
}

// fromJSON reads valid JSON, some of which the YAML library refuses: surrogate pairs, for one.
func (r *treeReader) fromJSON(decoder *json.Decoder, depth int) *Node {
	decoder.UseNumber()
	start := len(r.text) - len(strings.TrimLeft(r.text[decoder.InputOffset():], " \t\r\n,:"))
	token, _ := decoder.Token()
	node := &Node{Span: diag.Span{Start: start, End: int(decoder.InputOffset())}}
	node.Text = node.Span.Of(r.text)
	if !r.spend(node.Span, 1, 0, depth) {
		return node
	}
	switch token := token.(type) {
	case string:
		node.Kind, node.Text = String, token
	case bool:
		node.Kind = Bool
	case json.Number:
		node.Kind = Number
	case json.Delim:
		node.Kind, node.Text, node.Inline = List, "", true
		if token == '{' {
			node.Kind = Map
		}
		seen := map[string]bool{}
		for r.fault == nil && decoder.More() {
			if first := r.fromJSON(decoder, depth+1); node.Kind == List {
				node.Items = append(node.Items, first)
			} else {
				r.addEntry(node, Entry{first, r.fromJSON(decoder, depth+1)}, seen)
			}
		}
		_, _ = decoder.Token() // the closing bracket
		node.Span.End = int(decoder.InputOffset())
	}
	return node
}
