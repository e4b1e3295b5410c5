package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"headrace/shared/diag"
)

// quoting is the form of a string literal.
type quoting struct {
	quote       string // one character, or three
	raw, format bool
}

// quoted scans a string literal whose prefix, such as "rf", began at start.
func (s *scanner) quoted(start int, prefix string) {
	q := quoting{quote: s.text[s.pos : s.pos+1], raw: strings.Contains(prefix, "r"), format: strings.Contains(prefix, "f")}
	if s.peek(1) == s.peek(0) && s.peek(2) == s.peek(0) {
		q.quote = s.text[s.pos : s.pos+3]
	}
	s.pos += len(q.quote)
	if q.format {
		s.formatString(start, q)
		return
	}
	value, problem := s.characters(q)
	switch {
	case !s.skip(q.quote):
		s.emitBad(start, unclosedString(q))
	case problem != nil:
		s.emitBad(start, *problem)
	case strings.Contains(prefix, "b"):
		s.emitBad(start, outsideDialect("a bytes literal", "remove the b before the quote"))
	default:
		s.emit(StringToken, start, value)
	}
}

// atCutOff reports whether a string that is still open cannot go on.
func (s *scanner) atCutOff(q quoting) bool {
	return s.pos == len(s.text) || len(q.quote) == 1 && s.atLineEnd()
}

// characters reads a string's value up to its closing quote or, in an f-string, a single brace.
func (s *scanner) characters(q quoting) (value string, problem *diag.Diagnostic) {
	var decoded []byte // stays empty while the value is a plain slice of the text
	start, copied := s.pos, s.pos
	for !s.atCutOff(q) {
		c := s.peek(0)
		brace := q.format && (c == '{' || c == '}')
		if c == q.quote[0] && strings.HasPrefix(s.text[s.pos:], q.quote) || brace && s.peek(1) != c {
			break
		}
		if c != '\\' && c != '\r' && !brace {
			s.pos++
			continue
		}
		decoded = append(decoded, s.text[copied:s.pos]...)
		switch {
		case brace:
			decoded = append(decoded, c)
			s.pos += 2
		case s.skipLineEnd():
			decoded = append(decoded, '\n')
		default:
			meaning, bad := s.escape(q)
			decoded = append(decoded, meaning...)
			if problem == nil {
				problem = bad
			}
		}
		copied = s.pos
	}
	if !utf8.ValidString(s.text[start:s.pos]) {
		problem = new(notUTF8())
	}
	if len(decoded) == 0 {
		return s.text[copied:s.pos], problem
	}
	return string(decoded) + s.text[copied:s.pos], problem
}

// escape reads a backslash and what it governs.
func (s *scanner) escape(q quoting) (meaning string, problem *diag.Diagnostic) {
	const letters, meanings = `\'"abfnrtv`, "\\'\"\a\b\f\n\r\t\v"
	const rawHint = `for a path or a pattern, write a raw string: r"C:\Users"`
	s.pos++
	c := s.peek(0)
	letter := strings.IndexByte(letters, c)
	switch {
	case q.raw && s.skipLineEnd():
		return "\\\n", nil
	case s.skipLineEnd():
		return "", nil
	case q.raw && letter >= 0:
		s.pos++
		return s.text[s.pos-2 : s.pos], nil
	case q.raw:
	case letter >= 0:
		s.pos++
		return meanings[letter : letter+1], nil
	case '0' <= c && c <= '7':
		var code rune
		for n := 0; n < 3 && '0' <= s.peek(0) && s.peek(0) <= '7'; n++ {
			code = code*8 + rune(s.peek(0)-'0')
			s.pos++
		}
		return string(code), nil
	case c == 'x', c == 'u', c == 'U':
		digits := 2 << strings.IndexByte("xuU", c)
		end := s.pos + 1 + digits
		code, err := strconv.ParseInt(s.text[s.pos+1:min(end, len(s.text))], 16, 32)
		if err != nil || end > len(s.text) || s.peek(1) == '+' || s.peek(1) == '-' || !utf8.ValidRune(rune(code)) {
			message := diag.Textf(`found "\%s" in a string, wanted the %s hexadecimal digits of a character after it`, string(c), digits)
			return "", new(mistake(message, rawHint))
		}
		s.pos = end
		return string(rune(code)), nil
	case c == 'N':
		return "", new(outsideDialect(`the escape "\N"`, "type the character itself; "+rawHint))
	}
	return `\`, nil
}

// formatString scans the rest of an f-string. As in Python 3.12, its holes hold ordinary tokens.
func (s *scanner) formatString(start int, q quoting) {
	if s.formatDepth == MaxNesting {
		s.pos = len(s.text)
		s.emitBad(start, nestedTooDeeply())
		return
	}
	s.formatDepth++
	defer func() { s.formatDepth-- }()
	s.emit(FormatStartToken, start, "")
	for {
		part := s.pos
		if value, problem := s.characters(q); problem != nil {
			s.emitBad(part, *problem)
		} else if value != "" {
			s.emit(StringToken, part, value)
		}
		switch part = s.pos; {
		case s.skip(q.quote):
			s.emit(FormatEndToken, part, "")
			return
		case s.atCutOff(q):
			s.emitBad(part, unclosedString(q))
			return
		case s.skip("}"):
			s.emitBad(part, mistake(diag.Textf(`found a single "}" in an f-string`), `write "}}" for the brace itself`))
		default:
			s.hole(q)
		}
	}
}

// hole scans `{expression}` in an f-string.
func (s *scanner) hole(q quoting) {
	s.pos++
	s.emit(OperatorToken, s.pos-1, "{")
	for depth := 1; depth > 0; {
		for s.peek(0) == ' ' || s.peek(0) == '\t' || len(q.quote) == 3 && (s.peek(0) == '\n' || s.peek(0) == '\r') {
			s.pos++
		}
		if s.atCutOff(q) {
			return
		}
		if c := s.peek(0); depth == 1 && (c == ':' || (c == '!' || c == '=') && s.peek(1) != '=') {
			start := s.pos
			for !s.atCutOff(q) && s.peek(0) != '}' {
				s.pos++
			}
			if style := s.text[start:s.pos]; strings.Contains(style, "{") {
				s.emitBad(start, outsideDialect("a value inside a format specifier", "write the specifier out, as in {share:.2f}"))
			} else {
				s.emit(StyleToken, start, style)
			}
			continue
		}
		s.token()
		switch last := &s.tokens[len(s.tokens)-1]; {
		case last.opens():
			depth++
		case last.closes():
			depth--
		}
	}
}

func unclosedString(q quoting) diag.Diagnostic {
	found := "line"
	if len(q.quote) == 3 {
		found = "file"
	}
	return mistake(diag.Textf("this string is never closed: found the end of the %s, wanted %s", found, q.quote), "")
}
