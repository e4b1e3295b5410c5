package markdown

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var (
	markup    = regexp.MustCompile("[\\\\`*\\[\\]<>#|~&]|\\b_|_\\b|^[-+]")
	backticks = regexp.MustCompile("`+")
	codeSpan  = regexp.MustCompile("`[^`]+`")
	oneLine   = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")
)

// Escape returns Markdown that shows text as it is, on one line.
func Escape(text string) string { return markup.ReplaceAllString(oneLine.Replace(text), `\$0`) }

// Code returns a code span that shows text.
func Code(text string) string {
	fence := "`"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	if text = oneLine.Replace(text); len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// CodeInTable is like Code, for a table's cell.
func CodeInTable(text string) string { return strings.ReplaceAll(Code(text), "|", `\|`) }

// Prose returns a line of untrusted Markdown with no markup but its code spans.
func Prose(text string) string {
	var out strings.Builder
	spans := codeSpan.FindAllString(text, -1)
	for i, words := range codeSpan.Split(text, -1) {
		out.WriteString(Escape(words))
		if i < len(spans) {
			out.WriteString(oneLine.Replace(spans[i]))
		}
	}
	return out.String()
}

// Label returns text as the quoted label of a node or edge in a Mermaid flowchart.
func Label(text string) string {
	var label strings.Builder
	for _, r := range oneLine.Replace(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" _.,()", r) {
			label.WriteRune(r)
		} else {
			fmt.Fprintf(&label, "#%d;", r)
		}
	}
	return `"` + label.String() + `"`
}
