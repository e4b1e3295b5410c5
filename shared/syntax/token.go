package syntax

import (
	"strconv"
	"unicode"

	"headrace/shared/diag"
)

// TokenKind is the class of a Token.
type TokenKind uint8

// The kinds of token.
const (
	endToken TokenKind = iota // what the parser sees past the end of a statement
	NameToken
	KeywordToken
	NumberToken
	StringToken
	OperatorToken    // brackets and punctuation too
	FormatStartToken // an f-string is its strings and braced expressions, between these two
	FormatEndToken
	StyleToken // what follows the expression between an f-string's braces
	BadToken
)

// Token is a word of the program.
type Token struct {
	Span diag.Span
	Text string // as written, but a string's value has no quotes or escapes
	Kind TokenKind

	startsLine bool
	indented   bool
	closer     int32            // for an opening bracket, the index of its partner, or 0
	problem    *diag.Diagnostic // why a BadToken is bad
}

// Tokens returns the words of text without its layout and comments. Two texts
// whose tokens agree in Kind and Text differ only in those and in quote style.
func Tokens(text string) []Token { return scan(text, 0).tokens }

// is reports whether t is the given operator or keyword.
func (t *Token) is(text string) bool {
	return (t.Kind == OperatorToken || t.Kind == KeywordToken) && t.Text == text
}

func (t *Token) opens() bool  { return t.is("(") || t.is("[") || t.is("{") }
func (t *Token) closes() bool { return t.is(")") || t.is("]") || t.is("}") }

func (t *Token) name() *Name { return &Name{At(t.Span), t.Text} }

// Quote returns s as a double-quoted Python literal.
func Quote(s string) string {
	return strconv.Quote(s) // every escape that Go writes for valid text means the same in Python
}

// IsIdentifier reports whether s can name a variable or a keyword argument.
func IsIdentifier(s string) bool {
	for i, r := range s {
		if !startsName(r) && (i == 0 || !continuesName(r)) {
			return false
		}
	}
	return s != "" && !isKeyword(s)
}

func startsName(r rune) bool {
	if r <= unicode.MaxASCII {
		return r == '_' || 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start)
}

func continuesName(r rune) bool {
	if r <= unicode.MaxASCII {
		return startsName(r) || isDigit(byte(r))
	}
	return startsName(r) || unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isKeyword(word string) bool {
	switch word {
	case "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue",
		"def", "del", "elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in",
		"is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		return true
	}
	return false
}

// InWord reports whether r is a letter, a digit or an underscore.
func InWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
