// Package diag describes mistakes in a user's program. One value serves the
// terminal, the editor and the model's repair turn.
package diag

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Span is a half-open range of byte offsets in a program's text.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Of returns the part of text that s covers.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Severity says what a diagnostic blocks.
type Severity string

// The severities, worst first.
const (
	Error      Severity = "error"
	Incomplete Severity = "incomplete" // a `...`: legal to save, but later steps cannot run
	Warning    Severity = "warning"
)

// Diagnostic is one finding about a program.
type Diagnostic struct {
	Code     string // stable and free of data, such as "unknown-column"
	Severity Severity
	Span     Span
	Message  Text
	Hint     Text
	Fixes    []Fix
}

// Fix is a set of edits that would settle a diagnostic.
type Fix struct {
	Title Text
	Edits []Edit
}

// Edit replaces a span of the text.
type Edit struct {
	Span Span   `json:"span"`
	Text string `json:"text"`
}

// Apply returns text with the edits made. They may come in any order but must not overlap.
func Apply(text string, edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Span.Start - b.Span.Start })
	var out strings.Builder
	done := 0
	for _, edit := range edits {
		out.WriteString(text[done:edit.Span.Start])
		out.WriteString(edit.Text)
		done = edit.Span.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// HasErrors reports whether any of the diagnostics is an error.
func HasErrors(diagnostics []Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d Diagnostic) bool { return d.Severity == Error })
}

// Position returns the line and the character column of a byte offset, both from 1.
func Position(text string, offset int) (line, column int) {
	before := text[:min(offset, len(text))]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[lineStart:]) + 1
}

// Suggest sets the hint to ask whether name was meant, and offers to put code in the diagnostic's span.
func (d *Diagnostic) Suggest(name Text, code string) {
	d.Hint = Textf("did you mean %q?", name)
	d.Fixes = []Fix{{Title: Textf("Change to %q", name), Edits: []Edit{{d.Span, code}}}}
}
