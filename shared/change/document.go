package change

import (
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/syntax"
)

// A document is a pipeline's text cut at every step and at every use of a variable.
// Every structured edit and the merge work on one. They only say what refers to what;
// rendering then splits chains, orders statements and renames as little as makes that
// true. A document that has not been edited renders to the bytes it was read from.
type document struct {
	// definitions start in order of evaluation.
	definitions []*definition
	result      *variable
	newline     string
}

// A definition is a step, or a statement that is not one. With no chunks it is only comments.
type definition struct {
	// id is a step's, and empty for one that has yet to get its own.
	id     string
	isStep bool
	// vars are the values that it binds. A step always has one, though perhaps no name for it.
	vars   []*variable
	chunks []chunk
	layout
	// home is the statement that an inline step was written in.
	home *definition
	// next is the step that followed an inline step in its chain.
	next *definition

	// Where it was read from.
	stmt syntax.Stmt // nil for an inline step
	expr syntax.Expr
	step *check.Step
	// forgets are the variables that a `del` statement names.
	forgets []*variable
	// unread marks a statement that the checker could not read, or did not get to.
	unread bool
	// replyLine is the line of a model's reply that wrote it, or 0.
	replyLine int
}

// layout is the text around a definition's code.
type layout struct {
	inline bool // written inside its only consumer, as in a chain
	joined bool // starts on the line of the statement before it
	// before holds the blank lines and comments above, and after the rest of the last line.
	before, after string
	// head is the text up to the value, with nameHole for the name of each variable.
	head string
	// open and close are brackets around the whole value.
	open, close string
}

const nameHole = "\x00"

// A variable is one assignment, so a name that is assigned twice is two variables.
type variable struct {
	name       string
	label      string // unique in the document: what a model calls it
	definition *definition
	isFrame    bool
	id         string // of a constant or an expression variable
}

// A chunk is the unit in which code is compared and merged: one argument, say.
type chunk struct {
	// augments is the operator of `x += y`, with its spaces, if the chunk is the value of that.
	augments string

	key  string // unique in its definition
	call int    // which of a step's calls it is part of
	kind chunkKind
	// gap is the space, comments and comma or dot that come before it.
	gap    string
	pieces []piece
	// keyword is the `name=` that an argument's pieces start with, if that only names its parameter.
	keyword string
	// shape is equal for chunks that say the same thing, if they refer to the same variables.
	shape string
	free  []*syntax.Name
}

type chunkKind int

// The kinds, in the order that a call has them.
const (
	valueChunk   chunkKind = iota // a step's receiver, or all of a definition that is no step
	openingChunk                  // `filter(`
	positionalChunk
	keywordChunk
	closingChunk
)

// The keys of the value chunks.
const (
	inputKey = "input"
	valueKey = "value"
)

// A piece is either text or a reference to a variable.
type piece struct {
	text string
	ref  *variable
	// span is where the piece was read from, if it was.
	span diag.Span
	// replyLine is the line of a model's reply on which the piece starts, or 0.
	replyLine int
}

func (c *chunk) isArgument() bool { return c.kind == positionalChunk || c.kind == keywordChunk }

func (c *chunk) refs() []*variable {
	var refs []*variable
	for _, p := range c.pieces {
		if p.ref != nil {
			refs = append(refs, p.ref)
		}
	}
	return refs
}

func (c *chunk) saysSame(other *chunk) bool {
	return other != nil && c.shape == other.shape && slices.Equal(c.refs(), other.refs())
}

func (d *definition) chunk(key string) *chunk {
	if i := slices.IndexFunc(d.chunks, func(c chunk) bool { return c.key == key }); i >= 0 {
		return &d.chunks[i]
	}
	return nil
}

// refs visits every reference in the definition's own code, and may repoint it.
func (d *definition) refs(yield func(*piece) bool) {
	for _, c := range d.chunks {
		for i := range c.pieces {
			if c.pieces[i].ref != nil && !yield(&c.pieces[i]) {
				return
			}
		}
	}
}

func (d *definition) saysSame(other *definition) bool {
	return len(d.chunks) == len(other.chunks) &&
		!slices.ContainsFunc(d.chunks, func(c chunk) bool { return !c.saysSame(other.chunk(c.key)) })
}

// receiver returns the variable that a step is called on, if it is written as nothing more than that.
func (d *definition) receiver() *variable {
	if input := d.chunk(inputKey); input != nil && len(input.pieces) == 1 {
		return input.pieces[0].ref
	}
	return nil
}

// aliased returns the variable that is all of a definition's value, as in `result = top`, or nil.
func (d *definition) aliased() *variable {
	if value := d.chunk(valueKey); value != nil && len(value.pieces) == 1 {
		return value.pieces[0].ref
	}
	return nil
}

// dot returns the gap between a step's receiver and its method. It needs a receiver.
func (d *definition) dot() *string { return &d.chunks[1].gap }

// input returns the first frame that a definition reads, perhaps through a list or a named group_by, or nil.
func (d *definition) input() *variable {
	seen := map[*definition]bool{}
	var search func(*definition) *variable
	search = func(d *definition) *variable {
		seen[d] = true
		for p := range d.refs {
			if p.ref.isFrame {
				return p.ref
			}
			if holder := p.ref.definition; !seen[holder] {
				if held := search(holder); held != nil {
					return held
				}
			}
		}
		return nil
	}
	return search(d)
}

// upstream returns d and every definition that it depends on.
func (d *definition) upstream() map[*definition]bool {
	seen := map[*definition]bool{d: true}
	for queue := []*definition{d}; len(queue) > 0; queue = queue[1:] {
		for p := range queue[0].refs {
			if next := p.ref.definition; !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return seen
}

func (d *definition) isImport() bool {
	_, ok := d.stmt.(*syntax.Import)
	return ok
}

// uses counts the references to each variable.
func (doc *document) uses() map[*variable]int {
	uses := map[*variable]int{}
	for _, d := range doc.definitions {
		for p := range d.refs {
			uses[p.ref]++
		}
	}
	return uses
}

// lineEnd returns the offset of the first line end in a gap, or -1.
func lineEnd(gap string) int { return strings.IndexAny(gap, "\r\n") }

// newlineAt returns the line end that starts at an offset.
func newlineAt(text string, at int) string {
	if strings.HasPrefix(text[at:], "\r\n") {
		return "\r\n"
	}
	return text[at : at+1]
}

// lastLine splits a gap before its last line end. The gap must have one.
func lastLine(gap string) (earlier, last string) {
	at := strings.LastIndexAny(gap, "\r\n")
	if strings.HasSuffix(gap[:at+1], "\r\n") {
		at--
	}
	return gap[:at], gap[at:]
}

// commaIn returns the offset of the comma in a gap, or -1. One in a comment does not count.
func commaIn(gap string) int {
	inComment := false
	for at, char := range gap {
		switch {
		case char == ',' && !inComment:
			return at
		case char == '#':
			inComment = true
		case char == '\n' || char == '\r':
			inComment = false
		}
	}
	return -1
}
