package openflow

import (
	"slices"
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	nameToken tokenKind = iota
	stringToken
	otherToken // punctuation, numbers, regular expressions and the text of templates
)

// token is a piece of JavaScript. A string's text and place are those of what lies between its quotes.
type token struct {
	kind  tokenKind
	text  string
	start int
}

// tokenize splits JavaScript well enough to tell names from strings, comments and patterns.
// It accepts anything: whether the code is valid is for a JavaScript engine to say.
func tokenize(code string) (tokens []token) {
	var braces []bool // whether each open brace is a template's
	for at := 0; at < len(code); {
		c, rest, size, kind := code[at], code[at:], 1, otherToken
		switch {
		case strings.IndexByte(blanks, c) >= 0:
			at++
			continue
		case strings.HasPrefix(rest, "//"):
			at += through(rest, 2, "\n")
			continue
		case strings.HasPrefix(rest, "/*"):
			at += through(rest, 2, "*/")
			continue
		case c == '"' || c == '\'':
			size = through(rest, 1, rest[:1])
			tokens = append(tokens, token{stringToken, strings.TrimSuffix(rest[1:size], rest[:1]), at + 1})
			at += size
			continue
		case c == '`' || c == '}' && len(braces) > 0 && braces[len(braces)-1]:
			if c == '}' {
				braces = braces[:len(braces)-1]
			}
			if size = through(rest, 1, "`", "${"); strings.HasSuffix(rest[:size], "${") {
				braces = append(braces, true)
			}
		case c == '{':
			braces = append(braces, false)
		case c == '}' && len(braces) > 0:
			braces = braces[:len(braces)-1]
		case c == '/' && expectsValue(tokens):
			size = patternSize(rest)
		case isNameByte(c):
			for size < len(rest) && isNameByte(rest[size]) {
				size++
			}
			if c < '0' || c > '9' {
				kind = nameToken
			}
		case strings.HasPrefix(rest, "..."):
			size = 3
		case strings.HasPrefix(rest, "?."), strings.HasPrefix(rest, "=>"):
			size = 2
		}
		tokens = append(tokens, token{kind, rest[:size], at})
		at += size
	}
	return tokens
}

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// through returns the offset just past the first of ends that is not escaped, or the end of code.
func through(code string, at int, ends ...string) int {
	for ; at < len(code); at++ {
		for _, end := range ends {
			if strings.HasPrefix(code[at:], end) {
				return at + len(end)
			}
		}
		if code[at] == '\\' {
			at++
		}
	}
	return len(code)
}

func patternSize(code string) int {
	at := through(code, 1, "/", "[")
	for at < len(code) && code[at-1] == '[' {
		at = through(code, through(code, at, "]"), "/", "[")
	}
	for at < len(code) && isNameByte(code[at]) {
		at++
	}
	return at
}

// expectsValue reports whether a slash after these tokens starts a regular expression.
func expectsValue(before []token) bool {
	if len(before) == 0 {
		return true
	}
	last := before[len(before)-1]
	if last.kind == nameToken {
		return slices.Contains([]string{"return", "typeof", "case", "in", "of"}, last.text)
	}
	return last.kind == otherToken && strings.ContainsAny(last.text[len(last.text)-1:], "([{,;:=!&|?+-*%<>~^")
}
