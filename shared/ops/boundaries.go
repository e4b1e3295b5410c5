package ops

import (
	"regexp/syntax"
	"slices"
	"unicode"

	"headrace/shared/plan"
)

// SQL's \b knows only ASCII letters, and its patterns cannot look around. So a pattern with \b
// searches a copy of the text in which every other character is wrapped, as EDGE MARK character EDGE.
// The edge is "_" for a letter, so that \b sees one. The pattern is rewritten to take a wrapped character whole.
const (
	wrapMark  = "\uffff" // this and the next are reserved by Unicode for such private use
	otherEdge = "\ufffe"
	anyEdge   = "[_" + otherEdge + "]"
)

// search is a text and a pattern, as SQL is to match them.
type search struct {
	text, pattern *plan.Expr
	// restore turns a piece of that text back into one of the receiver.
	restore func(*plan.Expr) *plan.Expr
}

// search prepares the receiver and the "pattern" argument.
func (c *Call) search(literal bool) search {
	plain := search{c.Expr(Self), c.pattern(literal), func(piece *plan.Expr) *plan.Expr { return piece }}
	pattern, _ := plain.pattern.Value.(string)
	tree, err := syntax.Parse(pattern, syntax.Perl)
	// An empty match could fall inside a wrapped character.
	if err != nil || !usesBoundary(tree) || CanMatchNothing(tree) {
		return plain
	}
	replace := func(text *plan.Expr, pattern, replacement string) *plan.Expr {
		return c.SQL(textType, "regexp_replace({0}, {1}, {2}, 'g')", text, Literal(pattern), Literal(replacement))
	}
	wrapped := replace(plain.text, `_|[^[:ascii:]]`, otherEdge+wrapMark+`\0`+otherEdge)
	return search{
		text:    replace(wrapped, otherEdge+"("+wrapMark+"["+wordClass+"])"+otherEdge, `_\1_`),
		pattern: Literal(overWrapped(tree).String()),
		restore: func(piece *plan.Expr) *plan.Expr { return replace(piece, anyEdge+wrapMark+"(.)"+anyEdge, `\1`) },
	}
}

func usesBoundary(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpWordBoundary || tree.Op == syntax.OpNoWordBoundary || slices.ContainsFunc(tree.Sub, usesBoundary)
}

// CanMatchNothing reports whether a pattern can match where there is no text.
func CanMatchNothing(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(tree.Sub, CanMatchNothing)
	case syntax.OpRepeat:
		return tree.Min == 0 || CanMatchNothing(tree.Sub[0])
	case syntax.OpConcat:
		return !slices.ContainsFunc(tree.Sub, func(part *syntax.Regexp) bool { return !CanMatchNothing(part) })
	default:
		return true
	}
}

// overWrapped rewrites a pattern to match in wrapped text what it matches in plain text.
func overWrapped(tree *syntax.Regexp) *syntax.Regexp {
	switch tree.Op {
	case syntax.OpAnyChar:
		return oneWrapped([]rune{0, unicode.MaxRune})
	case syntax.OpAnyCharNotNL:
		return oneWrapped([]rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune})
	case syntax.OpCharClass:
		return oneWrapped(tree.Rune)
	case syntax.OpLiteral:
		letters := &syntax.Regexp{Op: syntax.OpConcat}
		for _, r := range tree.Rune {
			cases := []rune{r, r}
			for other := unicode.SimpleFold(r); other != r && tree.Flags&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
				cases = append(cases, other, other)
			}
			slices.Sort(cases)
			letters.Sub = append(letters.Sub, oneWrapped(cases))
		}
		return letters
	default:
		rewritten := *tree
		rewritten.Sub = nil
		for _, part := range tree.Sub {
			rewritten.Sub = append(rewritten.Sub, overWrapped(part))
		}
		return &rewritten
	}
}

// oneWrapped matches one character of a class, given as pairs of bounds, whether it is bare or wrapped.
func oneWrapped(bounds []rune) *syntax.Regexp {
	class := func(bounds ...rune) *syntax.Regexp { return &syntax.Regexp{Op: syntax.OpCharClass, Rune: bounds} }
	var bare []rune
	for span := range slices.Chunk(bounds, 2) {
		for _, unwrapped := range [][2]rune{{0, '_' - 1}, {'_' + 1, unicode.MaxASCII}} {
			if low, high := max(span[0], unwrapped[0]), min(span[1], unwrapped[1]); low <= high {
				bare = append(bare, low, high)
			}
		}
	}
	edge, mark := class([]rune("__"+otherEdge+otherEdge)...), class([]rune(wrapMark+wrapMark)...)
	wrapped := &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{edge, mark, class(bounds...), edge}}
	return &syntax.Regexp{Op: syntax.OpAlternate, Sub: []*syntax.Regexp{class(bare...), wrapped}}
}
