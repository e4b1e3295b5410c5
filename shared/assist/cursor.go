package assist

import (
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/syntax"
)

// cursor is the word or string that is being typed.
type cursor struct {
	// finished is the text up to the cursor, with the word or string brought to an end.
	// What follows the cursor is left out, since a missing quote would turn it inside out.
	finished string
	// replaced is the whole word, or what is between the string's quotes.
	replaced diag.Span
	// quote opened the string, if it is one, and unclosed means that none ends it yet.
	quote    string
	unclosed bool
}

// standIn makes a name of whatever has been typed so far, be it nothing or a keyword.
const standIn = "_"

// cursorAt reports false where nothing can be completed, as in a comment or a number.
func cursorAt(text string, offset int) (cursor, bool) {
	typed := text[:offset] + standIn
	tokens := syntax.Tokens(typed)
	if len(tokens) == 0 || tokens[len(tokens)-1].Span.End != len(typed) {
		return cursor{}, false
	}
	last := tokens[len(tokens)-1]
	if last.Kind == syntax.NameToken {
		if n := len(tokens); n > 1 && tokens[n-2].Kind == syntax.StringToken && tokens[n-2].Span.End == last.Span.Start {
			return cursor{}, false // the quote just typed ended a string
		}
		return cursor{finished: typed, replaced: diag.Span{Start: last.Span.Start, End: offset + wordLength(text[offset:])}}, true
	}
	literal := strings.TrimLeft(last.Text, "rRuU")
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		if last.Kind != syntax.BadToken || !strings.HasPrefix(literal, quote) {
			continue
		}
		c := cursor{finished: typed + quote, quote: quote, unclosed: true}
		c.replaced = diag.Span{Start: len(typed) - len(literal) + len(quote), End: offset}
		if end, closed := stringEnd(text, last.Span.Start); closed {
			c.replaced.End, c.unclosed = max(offset, end-len(quote)), false
		}
		return c, true
	}
	return cursor{}, false
}

// stringEnd returns where the string at start ends. If a quote is left over later
// on its line, then this string has only borrowed the opening quote of the next.
func stringEnd(text string, start int) (end int, closed bool) {
	tokens := syntax.Tokens(text[start:])
	end = start + tokens[0].Span.End
	rest, _, _ := strings.Cut(text[end:], "\n")
	isBad := func(token syntax.Token) bool { return token.Kind == syntax.BadToken }
	return end, !isBad(tokens[0]) && !slices.ContainsFunc(syntax.Tokens(rest), isBad)
}

func wordLength(text string) int { return len(text) - len(strings.TrimLeftFunc(text, syntax.InWord)) }

// escape spells text for the inside of the cursor's string.
func (c cursor) escape(text string) string {
	quoted := syntax.Quote(text)
	if c.quote[0] == '\'' {
		return strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`).Replace(quoted[1 : len(quoted)-1])
	}
	return quoted[1 : len(quoted)-1]
}
