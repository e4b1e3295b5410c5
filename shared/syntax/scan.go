package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"headrace/shared/diag"
)

const byteOrderMark = "\uFEFF"

// scanner cuts a text into tokens. It never stops: a mistake becomes a BadToken,
// which the parser reports if it gets that far.
type scanner struct {
	text     string
	pos      int
	tokens   []Token
	comments []diag.Span

	startsLine, indented bool // of the next token
	formatDepth          int
}

func scan(text string, offset int) *scanner {
	const bytesPerToken = 3
	s := &scanner{text: text, pos: offset, startsLine: true, tokens: make([]Token, 0, (len(text)-offset)/bytesPerToken+1)}
	if offset == 0 && strings.HasPrefix(text, byteOrderMark) {
		s.pos = len(byteOrderMark)
	}
	for s.skipLayout(); s.pos < len(text); s.skipLayout() {
		s.token()
	}
	return s
}

// peek returns the byte n places ahead, or 0 past the end.
func (s *scanner) peek(n int) byte {
	if s.pos+n < len(s.text) {
		return s.text[s.pos+n]
	}
	return 0
}

// skip moves past prefix if it comes next.
func (s *scanner) skip(prefix string) bool {
	found := strings.HasPrefix(s.text[s.pos:], prefix)
	if found {
		s.pos += len(prefix)
	}
	return found
}

func (s *scanner) skipLineEnd() bool { return s.skip("\r\n") || s.skip("\n") || s.skip("\r") }

func (s *scanner) atLineEnd() bool {
	return s.pos == len(s.text) || s.peek(0) == '\n' || s.peek(0) == '\r'
}

func (s *scanner) skipLayout() {
	for {
		switch s.peek(0) {
		case ' ', '\t':
			s.indented = s.startsLine
			s.pos++
		case '\f':
			s.indented = false
			s.pos++
		case '\n', '\r':
			s.startsLine, s.indented = true, false
			s.pos++
		case '#':
			start := s.pos
			for !s.atLineEnd() {
				s.pos++
			}
			s.comments = append(s.comments, diag.Span{Start: start, End: s.pos})
		case '\\':
			if s.pos++; !s.skipLineEnd() {
				s.pos--
				return
			}
		default:
			return
		}
	}
}

// emit adds the token that runs from start to the current position.
func (s *scanner) emit(kind TokenKind, start int, text string) {
	span := diag.Span{Start: start, End: s.pos}
	s.tokens = append(s.tokens, Token{Kind: kind, Span: span, Text: text, startsLine: s.startsLine, indented: s.indented})
	s.startsLine, s.indented = false, false
}

func (s *scanner) emitBad(start int, problem diag.Diagnostic) {
	s.emit(BadToken, start, s.text[start:s.pos])
	token := &s.tokens[len(s.tokens)-1]
	problem.Span = token.Span
	token.problem = &problem
}

func (s *scanner) token() {
	start := s.pos
	r, size := utf8.DecodeRuneInString(s.text[start:])
	switch {
	case startsName(r):
		s.word()
	case isDigit(s.peek(0)), r == '.' && isDigit(s.peek(1)):
		s.number()
	case r == '"', r == '\'':
		s.quoted(start, "")
	default:
		if length := operatorLength(s.text[start:]); length > 0 {
			s.pos += length
			s.emit(OperatorToken, start, s.text[start:s.pos])
			return
		}
		s.pos += size
		s.emitBad(start, strayCharacter(r))
	}
}

func (s *scanner) skipNameCharacters() {
	for s.pos < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[s.pos:])
		if !continuesName(r) {
			return
		}
		s.pos += size
	}
}

func (s *scanner) word() {
	start := s.pos
	s.skipNameCharacters()
	word := s.text[start:s.pos]
	if c := s.peek(0); c == '"' || c == '\'' {
		switch prefix := strings.ToLower(word); prefix {
		case "r", "u", "f", "fr", "rf", "b", "br", "rb":
			s.quoted(start, prefix)
			return
		}
	}
	if isKeyword(word) {
		s.emit(KeywordToken, start, word)
	} else {
		s.emit(NameToken, start, word)
	}
}

// number takes all that looks like one number; the parser reads its value.
func (s *scanner) number() {
	start := s.pos
	skipDigits := func() {
		for isDigit(s.peek(0)) || s.peek(0) == '_' {
			s.pos++
		}
	}
	skipDigits()
	if s.skip(".") {
		skipDigits()
	}
	if s.peek(0)|0x20 == 'e' && (s.peek(1) == '+' || s.peek(1) == '-') {
		s.pos += 2
	}
	s.skipNameCharacters()
	s.emit(NumberToken, start, s.text[start:s.pos])
}

// operatorLength returns the length of the operator that text begins with, or 0.
// It knows some operators of other languages, so that the parser can give Python's.
func operatorLength(text string) int {
	switch text[0] {
	case '(', ')', '[', ']', '{', '}', ',', ';', '~':
		return 1
	}
	for length := min(3, len(text)); length > 0; length-- {
		switch text[:length] {
		case "...", "**=", "//=", ">>=", "<<=", "===", "!==",
			"**", "//", ">>", "<<", "<=", ">=", "==", "!=", "->", ":=", "&&", "||", "<>", "=>",
			"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "@=",
			"+", "-", "*", "/", "%", "@", "&", "|", "^", "<", ">", "=", ".", ":", "!":
			return length
		}
	}
	return 0
}

func strayCharacter(r rune) diag.Diagnostic {
	shown, hint := string(r), ""
	switch {
	case r == utf8.RuneError:
		return notUTF8()
	case strings.ContainsRune("“”„‘’«»`´", r):
		hint = `write text between straight quotes, as in "paid"`
	case strings.ContainsRune("–—−", r):
		hint = `write a plain minus sign, "-"`
	case r == '\\':
		hint = "a backslash that continues a line must be the last character on it"
	case !unicode.IsPrint(r):
		shown, hint = strings.Trim(strconv.QuoteRuneToASCII(r), "'"), "this character is invisible: delete it, or type a plain space"
	}
	return mistake(diag.Textf("found %q, which has no meaning outside a string", shown), hint)
}

func notUTF8() diag.Diagnostic {
	return mistake(diag.Textf("found bytes that are not UTF-8 text"), "save the file as UTF-8")
}
