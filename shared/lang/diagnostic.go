package lang

import (
	"sort"
	"unicode/utf16"
	"unicode/utf8"

	"headrace/shared/diag"
)

// Diagnostic is a finding as people and editors read it.
type Diagnostic struct {
	Code     string        `json:"code"`
	Severity diag.Severity `json:"severity" enum:"error,incomplete,warning"`
	Message  string        `json:"message"`
	Hint     string        `json:"hint,omitempty"`
	// Line and Column count from 1, and Column counts characters.
	Line   int `json:"line"`
	Column int `json:"column"`
	// Span is in UTF-16 code units, as JavaScript indexes the text.
	Span diag.Span `json:"span"`
	// Node is the id of the step or binding at fault, where there is a graph.
	Node  string `json:"node,omitempty"`
	Fixes []Fix  `json:"fixes,omitempty"`
}

// Fix is a set of edits that would settle a diagnostic. Their spans are in UTF-16 code units.
type Fix struct {
	Title string      `json:"title"`
	Edits []diag.Edit `json:"edits"`
}

// Diagnostics converts the findings about text. The result is never nil.
func Diagnostics(text string, found []diag.Diagnostic) []Diagnostic {
	return newRuler(text).diagnostics(found)
}

// UTF16 converts a span of text from bytes to UTF-16 code units.
func UTF16(text string, span diag.Span) diag.Span { return newRuler(text).span(span) }

// ruler converts byte offsets without rereading the text for each.
type ruler struct {
	lineStarts []int
	wide       []wideRune
}

// wideRune is a character of several bytes, with running totals of how far bytes
// have got ahead of characters and of UTF-16 code units by its end.
type wideRune struct{ end, overRunes, overUnits int }

func newRuler(text string) ruler {
	r := ruler{lineStarts: []int{0}}
	var last wideRune
	for at := 0; at < len(text); {
		char, size := utf8.DecodeRuneInString(text[at:])
		at += size
		if char == '\n' {
			r.lineStarts = append(r.lineStarts, at)
		} else if size > 1 {
			last = wideRune{at, last.overRunes + size - 1, last.overUnits + size - utf16.RuneLen(char)}
			r.wide = append(r.wide, last)
		}
	}
	return r
}

// before counts the characters and the UTF-16 code units before a byte offset.
func (r ruler) before(offset int) (runes, units int) {
	i := sort.Search(len(r.wide), func(i int) bool { return r.wide[i].end > offset })
	if i == 0 {
		return offset, offset
	}
	return offset - r.wide[i-1].overRunes, offset - r.wide[i-1].overUnits
}

func (r ruler) span(span diag.Span) diag.Span {
	_, start := r.before(span.Start)
	_, end := r.before(span.End)
	return diag.Span{Start: start, End: end}
}

func (r ruler) position(offset int) (line, column int) {
	line = sort.SearchInts(r.lineStarts, offset+1)
	lineStart, _ := r.before(r.lineStarts[line-1])
	at, _ := r.before(offset)
	return line, at - lineStart + 1
}

func (r ruler) diagnostics(found []diag.Diagnostic) []Diagnostic {
	converted := make([]Diagnostic, len(found))
	for i, d := range found {
		out := Diagnostic{Code: d.Code, Severity: d.Severity, Message: d.Message.String(), Hint: d.Hint.String(), Span: r.span(d.Span)}
		out.Line, out.Column = r.position(d.Span.Start)
		for _, fix := range d.Fixes {
			edits := make([]diag.Edit, len(fix.Edits))
			for j, edit := range fix.Edits {
				edits[j] = diag.Edit{Span: r.span(edit.Span), Text: edit.Text}
			}
			out.Fixes = append(out.Fixes, Fix{Title: fix.Title.String(), Edits: edits})
		}
		converted[i] = out
	}
	return converted
}
