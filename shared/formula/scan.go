package formula

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"headrace/shared/diag"
	"headrace/shared/syntax"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	symbolToken // an operator, a bracket, a keyword in lower case, or a stray character
	numberToken
	textToken
	columnToken
	unclosedToken // a text or a column that runs to the end
)

type token struct {
	kind tokenKind
	text string // without the quotes of a text or the brackets of a column
	span diag.Span
}

func (t token) is(symbol string) bool { return t.kind == symbolToken && t.text == symbol }

// scan returns the first token at or after an offset.
func scan(text string, offset int) token {
	rest := strings.TrimLeftFunc(text[offset:], unicode.IsSpace)
	for strings.HasPrefix(rest, "//") {
		_, rest, _ = strings.Cut(rest, "\n")
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
	}
	if rest == "" {
		return token{span: diag.Span{Start: offset, End: offset}}
	}
	kind, length := measure(rest)
	start := len(text) - len(rest)
	t := token{kind, rest[:length], diag.Span{Start: start, End: start + length}}
	switch kind {
	case textToken, columnToken:
		t.text = rest[1 : length-1]
	case wordToken:
		switch keyword := strings.ToLower(t.text); keyword {
		case "if", "then", "elseif", "else", "endif", "and", "or", "not", "in", "true", "false":
			t.kind, t.text = symbolToken, keyword
		}
	}
	return t
}

// measure returns the kind and length of the token that rest begins with.
func measure(rest string) (tokenKind, int) {
	enclosed := func(kind tokenKind, closer byte) (tokenKind, int) {
		if end := strings.IndexByte(rest[1:], closer); end >= 0 {
			return kind, end + 2
		}
		return unclosedToken, len(rest)
	}
	const digits = "0123456789"
	switch first, size := utf8.DecodeRuneInString(rest); {
	case first == '[':
		return enclosed(columnToken, ']')
	case first == '"', first == '\'':
		return enclosed(textToken, rest[0])
	case first == '.', strings.ContainsRune(digits, first):
		after := strings.TrimLeft(rest, digits+".")
		if len(after) > 2 && after[0]|0x20 == 'e' && (after[1] == '+' || after[1] == '-') {
			after = after[2:]
		}
		return numberToken, len(rest) - len(strings.TrimLeftFunc(after, syntax.InWord))
	case syntax.InWord(first):
		return wordToken, len(rest) - len(strings.TrimLeftFunc(rest, syntax.InWord))
	default:
		switch rest[:min(2, len(rest))] {
		case "<=", ">=", "==", "!=", "<>", "&&", "||", "**":
			return symbolToken, 2
		}
		return symbolToken, size
	}
}
