package openflow

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"headrace/shared/diag"
)

const (
	blanks        = " \t\r\n"
	byteOrderMark = "\uFEFF"
)

// source finds where values end. The YAML library tells only where they start, by line and character.
type source struct {
	text       string
	lineStarts []int
	last       struct{ line, column, offset int } // keeps a text of one long line linear
}

func (s *source) lineStart(line int) int {
	if s.lineStarts == nil {
		s.lineStarts = []int{len(s.text) - len(strings.TrimPrefix(s.text, byteOrderMark))}
		for at, r := range s.text {
			if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(s.text[at:], "\r\n") {
				s.lineStarts = append(s.lineStarts, at+utf8.RuneLen(r))
			}
		}
	}
	if line > len(s.lineStarts) {
		return len(s.text)
	}
	return s.lineStarts[max(line, 1)-1]
}

// line returns the span of a line without the blanks around it.
func (s *source) line(line int) diag.Span {
	start := s.lineStart(line)
	text := s.text[start:s.lineEnd(start)]
	start += len(text) - len(strings.TrimLeft(text, blanks))
	return diag.Span{Start: start, End: start + len(strings.Trim(text, blanks))}
}

func (s *source) offset(line, column int) int {
	if s.last.line != line || s.last.column > column {
		s.last.line, s.last.column, s.last.offset = line, 1, s.lineStart(line)
	}
	for ; s.last.column < column; s.last.column++ {
		_, size := utf8.DecodeRuneInString(s.text[s.last.offset:])
		s.last.offset += size
	}
	return s.last.offset
}

// until returns the offset of the first of chars from at on, or the end of the text.
func (s *source) until(at int, chars string) int {
	if n := strings.IndexAny(s.text[at:], chars); n >= 0 {
		return at + n
	}
	return len(s.text)
}

func (s *source) lineEnd(at int) int { return s.until(at, "\r\n") }

// skip passes blanks and comments.
func (s *source) skip(at int) int {
	for {
		at = len(s.text) - len(strings.TrimLeft(s.text[at:], blanks))
		if !strings.HasPrefix(s.text[at:], "#") {
			return at
		}
		at = s.lineEnd(at)
	}
}

// afterProperties passes a value's tag and anchor.
func (s *source) afterProperties(at int) int {
	for at < len(s.text) && (s.text[at] == '!' || s.text[at] == '&') {
		at = s.skip(s.until(at, blanks))
	}
	return at
}

func (s *source) closingBracket(at int) int {
	for at = s.skip(at); at < len(s.text) && s.text[at] != ']' && s.text[at] != '}'; {
		at = s.skip(at + 1)
	}
	return min(at+1, len(s.text))
}

func (s *source) scalarEnd(y *yaml.Node, start int) int {
	at := s.afterProperties(start)
	switch {
	case y.Style&yaml.DoubleQuotedStyle != 0:
		for at++; at < len(s.text) && s.text[at] != '"'; at++ {
			if s.text[at] == '\\' {
				at++
			}
		}
		return min(at+1, len(s.text))
	case y.Style&yaml.SingleQuotedStyle != 0:
		for at < len(s.text) && s.text[at] == '\'' { // a doubled quote reads as two strings that touch
			at = min(s.until(at+1, "'")+1, len(s.text))
		}
		return at
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		if strings.Trim(y.Value, blanks) == "" {
			return s.until(at, blanks)
		}
		return s.afterWords(s.lineEnd(at), y.Value)
	case y.Value == "" && at > start:
		return s.until(start, blanks+",]}")
	case y.Value == "":
		return start
	default:
		return s.afterWords(at, y.Value)
	}
}

// afterWords passes value, which folding and indentation have changed only in its blanks.
func (s *source) afterWords(at int, value string) int {
	for word := range strings.FieldsSeq(value) {
		if n := strings.Index(s.text[at:], word); n >= 0 {
			at += n + len(word)
		}
	}
	return at
}
