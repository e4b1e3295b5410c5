package openflow

import (
	"encoding/json"

	"headrace/shared/diag"
)

// Kind is the kind of value that a Node holds.
type Kind uint8

// The kinds of node, as in JSON.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"null", "true or false", "a number", "text", "a list", "a mapping"}[k]
}

// Node is a value of the YAML or JSON text. Its methods accept a nil Node, which is a missing value.
type Node struct {
	Kind Kind
	// Span runs from the value's first byte, tag and anchor included, to its last, without the line
	// break or a comment after it. A block list starts at its first dash.
	Span diag.Span
	// Text is a string's value, or how JSON spells any other scalar.
	Text    string
	Items   []*Node
	Entries []Entry
	// Inline is set for a list or mapping in brackets.
	Inline bool
	// Alias is set for `*name`: Span is the alias itself, and the children lie where the anchor is.
	Alias bool
}

// Entry is a member of a mapping.
type Entry struct{ Key, Value *Node }

// Entry returns the member with this key; both of its nodes are nil if there is none.
func (n *Node) Entry(key string) Entry {
	if n != nil {
		for _, entry := range n.Entries {
			if entry.Key.Text == key {
				return entry
			}
		}
	}
	return Entry{}
}

// Get follows keys down through mappings, and returns nil if one is missing.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		n = n.Entry(key).Value
	}
	return n
}

// IsNull reports whether the value is missing or null.
func (n *Node) IsNull() bool { return n == nil || n.Kind == Null }

// Scalar returns the text of a value that holds no others; "" if it is missing or null.
func (n *Node) Scalar() string {
	if n.IsNull() {
		return ""
	}
	return n.Text
}

// JSON returns the value as JSON, with keys in their order and numbers digit for digit; nil if it is missing.
func (n *Node) JSON() json.RawMessage {
	if n == nil {
		return nil
	}
	return n.appendJSON(nil)
}

func (n *Node) appendJSON(out []byte) []byte {
	switch n.Kind {
	case String:
		return appendString(out, n.Text)
	case List:
		out = append(out, '[')
		for i, item := range n.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out)
		}
		return append(out, ']')
	case Map:
		out = append(out, '{')
		for i, entry := range n.Entries {
			if i > 0 {
				out = append(out, ',')
			}
			out = entry.Value.appendJSON(append(appendString(out, entry.Key.Text), ':'))
		}
		return append(out, '}')
	default:
		return append(out, n.Text...)
	}
}

func appendString(out []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return append(out, quoted...)
}
