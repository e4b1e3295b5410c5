// Package yamltext edits YAML without disturbing it. A document is a tree that is never changed in
// place; what an edit leaves alone is written back with its own bytes, comments included.
package yamltext

import (
	"slices"
	"strconv"
)

// Kind is the shape of a node.
type Kind int

// The kinds. A Literal is a number, a boolean or null.
const (
	Literal Kind = iota
	String
	Mapping
	Sequence
)

// Node is a value. Its methods take nil for one that is not there.
type Node struct {
	Kind Kind
	// Value is a String's text, or a Literal as JSON spells it.
	Value   string
	Entries []*Entry

	quote byte // the quotation mark that a String was written with
	flow  bool // written between brackets
}

// Entry is a member of a mapping, or an item of a sequence, which has no key.
type Entry struct {
	Key   string
	Value *Node
	// Above holds the comments and blank lines before it, and Comment ends its first line.
	Above, Comment string

	source *source
}

// source is how an entry was written.
type source struct {
	key, comment string
	value        *Node
	// start is the offset of its key or dash, and column that place's indentation.
	start, column int
	// text runs from there to the end of its last line. If the value's own entries follow, at
	// innerColumn, head is the part before them.
	text, head  string
	innerColumn int
	// below holds the comments that are indented under a scalar.
	below string
	// isText is set for a string that is written as a block of lines.
	isText bool
}

// Text makes a string.
func Text(value string) *Node { return &Node{Kind: String, Value: value} }

// Bool makes true or false.
func Bool(value bool) *Node { return &Node{Value: strconv.FormatBool(value)} }

// List makes a sequence.
func List(items ...*Node) *Node {
	list := &Node{Kind: Sequence}
	for _, item := range items {
		list.Entries = append(list.Entries, &Entry{Value: item})
	}
	return list
}

// Is reports whether the node is there and of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// IsNull reports whether the node is null or not there.
func (n *Node) IsNull() bool { return n == nil || n.Kind == Literal && n.Value == "null" }

// Scalar returns the text of a string, number or boolean, and else nothing.
func (n *Node) Scalar() string {
	if n.IsNull() {
		return ""
	}
	return n.Value
}

// Items returns the entries of a sequence, and of nothing else.
func (n *Node) Items() []*Entry {
	if !n.Is(Sequence) {
		return nil
	}
	return n.Entries
}

// Members returns the entries of a mapping, and of nothing else.
func (n *Node) Members() []*Entry {
	if !n.Is(Mapping) {
		return nil
	}
	return n.Entries
}

// index finds a key of a mapping, or a sequence's item by its number.
func (n *Node) index(key string) int {
	if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(n.Items()) {
		return i
	}
	return slices.IndexFunc(n.Members(), func(e *Entry) bool { return e.Key == key })
}

// Entry follows a path of keys and item numbers. It returns nil if that leads nowhere.
func (n *Node) Entry(path ...string) *Entry {
	var found *Entry
	for _, key := range path {
		i := n.index(key)
		if i < 0 {
			return nil
		}
		found = n.Entries[i]
		n = found.Value
	}
	return found
}

// Get returns the value at a path, or nil.
func (n *Node) Get(path ...string) *Node {
	if len(path) == 0 {
		return n
	}
	return n.Entry(path...).Node()
}

// Node returns the entry's value, or nil if there is no entry.
func (e *Entry) Node() *Node {
	if e == nil {
		return nil
	}
	return e.Value
}

// Holding returns the entry with another value. A string keeps its quotation marks.
func (e *Entry) Holding(value *Node) *Entry {
	if e.Value == value {
		return e
	}
	edited := *e
	if edited.Value = value; value.Is(String) && e.Value.Is(String) && value.quote == 0 {
		quoted := *value
		quoted.quote, edited.Value = e.Value.quote, &quoted
	}
	return &edited
}

// Span returns the byte offsets between which the entry was written, if it was on lines of its own.
func (e *Entry) Span() (start, end int, ok bool) {
	if e == nil || e.source == nil {
		return 0, 0, false
	}
	return e.source.start, e.source.start + len(e.source.text) - 1, true
}

// WithEntries returns a collection of the kind that is laid out as n was.
func (n *Node) WithEntries(kind Kind, entries []*Entry) *Node {
	if n.Is(kind) && slices.Equal(n.Entries, entries) {
		return n
	}
	return &Node{Kind: kind, Entries: entries, flow: n.Is(kind) && n.flow && len(n.Entries) > 0}
}

// Set returns the tree with a value at a path, making mappings on the way. Nil removes what is there.
func (n *Node) Set(path []string, value *Node) *Node {
	if len(path) == 0 {
		if Equal(n, value) {
			return n
		}
		return value
	}
	switch i := n.index(path[0]); {
	case i < 0 && value == nil:
		return n
	case i < 0:
		added := &Entry{Key: path[0], Value: (*Node)(nil).Set(path[1:], value)}
		return n.WithEntries(Mapping, append(slices.Clip(n.Members()), added))
	case len(path) == 1 && value == nil:
		return n.WithEntries(n.Kind, slices.Delete(slices.Clone(n.Entries), i, i+1))
	default:
		entries := slices.Clone(n.Entries)
		entries[i] = entries[i].Holding(entries[i].Value.Set(path[1:], value))
		return n.WithEntries(n.Kind, entries)
	}
}

// Insert returns the tree with an item at a place in the sequence at a path.
func (n *Node) Insert(path []string, at int, item *Entry) *Node {
	list := n.Get(path...)
	return n.Put(path, list.WithEntries(Sequence, slices.Insert(slices.Clone(list.Items()), at, item)))
}

// Put is Set for a value that may differ from the present one only in how it is written.
func (n *Node) Put(path []string, value *Node) *Node {
	if len(path) == 0 {
		return value
	}
	i := n.index(path[0])
	if i < 0 {
		return n.Set(path, value)
	}
	entries := slices.Clone(n.Entries)
	entries[i] = entries[i].Holding(entries[i].Value.Put(path[1:], value))
	return n.WithEntries(n.Kind, entries)
}

// Becoming returns a tree equal to value that keeps as much as it can of how n is written.
func (n *Node) Becoming(value *Node) *Node {
	if Equal(n, value) {
		return n
	}
	if n == nil || value == nil || n.Kind != value.Kind || n.Kind < Mapping {
		return value
	}
	var entries []*Entry
	if n.Kind == Sequence {
		unused := slices.Clone(n.Entries)
		for _, e := range value.Entries {
			if i := slices.IndexFunc(unused, func(old *Entry) bool { return Equal(old.Value, e.Value) }); i >= 0 {
				e = unused[i]
				unused = slices.Delete(unused, i, i+1)
			}
			entries = append(entries, e)
		}
		return n.WithEntries(Sequence, entries)
	}
	for _, e := range n.Entries {
		if wanted := value.Get(e.Key); wanted != nil {
			entries = append(entries, e.Holding(e.Value.Becoming(wanted)))
		}
	}
	for _, e := range value.Entries {
		if n.index(e.Key) < 0 {
			entries = append(entries, e)
		}
	}
	return n.WithEntries(Mapping, entries)
}

// Equal reports whether two nodes mean the same, whatever the order of their keys.
func Equal(a, b *Node) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	if a.Kind != b.Kind || a.Value != b.Value || len(a.Entries) != len(b.Entries) {
		return false
	}
	for i, e := range a.Entries {
		other := b.Entries[i]
		if other.Key != e.Key {
			other = b.Entry(e.Key)
		}
		if !Equal(e.Value, other.Node()) {
			return false
		}
	}
	return true
}
