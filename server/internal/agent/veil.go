package agent

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"headrace/shared/diag"
	"headrace/shared/syntax"
)

// shortestPart is the shortest value that is looked for inside a longer text.
// Shorter ones turn up everywhere by chance.
const shortestPart = 3

var (
	placeholder   = regexp.MustCompile(`<data_\d+>`)
	placeholderAt = regexp.MustCompile(`^` + placeholder.String())
	// namePlaceholder is a placeholder as it is spelled inside an identifier.
	namePlaceholder = regexp.MustCompile(`__(data_\d+)__`)
	asName          = strings.NewReplacer("<", "__", ">", "__")
)

// veil swaps values that came from the data for placeholders, and back. A value has
// one placeholder, so a model can tell that two are the same and nothing more.
type veil struct {
	placeholders map[hidden]string
	values       map[string]hidden
	// restored are the values that replies have put into code, where the checker takes them for the user's own.
	restored valueSet
}

// hidden is a text, or the code of something that is not one text, such as a number.
type hidden struct {
	value  string
	isCode bool
}

// literals returns the text, or each text and number in the code.
func (h hidden) literals() []string {
	if !h.isCode {
		return []string{h.value}
	}
	var found []string
	for _, token := range syntax.Tokens(h.value) {
		switch token.Kind {
		case syntax.StringToken:
			found = append(found, token.Text)
		case syntax.NumberToken:
			found = append(found, token.Span.Of(h.value))
		}
	}
	return found
}

func newVeil() *veil {
	return &veil{placeholders: map[hidden]string{}, values: map[string]hidden{}}
}

func (v *veil) placeholderFor(h hidden) string {
	if v.placeholders[h] == "" {
		name := fmt.Sprintf("<data_%d>", len(v.values)+1)
		v.placeholders[h], v.values[name] = name, h
	}
	return v.placeholders[h]
}

func (v *veil) hide(value string) string { return v.placeholderFor(hidden{value: value}) }

// hideCode returns a string literal that stands for the code of one or more cells.
func (v *veil) hideCode(code string) string {
	if text, ok := stringValue(code); ok {
		return syntax.Quote(v.hide(text))
	}
	return syntax.Quote(v.placeholderFor(hidden{value: code, isCode: true}))
}

// lineBreaks keeps a value from ending the comment that it is put in.
var lineBreaks = strings.NewReplacer("\n", " ", "\r", " ")

// lift puts the values back into a reply.
func (v *veil) lift(written Reply) Reply {
	reply := Reply{Declined: v.restore(written.Declined), Words: v.restore(written.Words), Text: v.mark(written.Text.String())}
	for _, token := range syntax.Tokens(written.Code) {
		reply.Restored = append(reply.Restored, v.noteRestored(namePlaceholder.ReplaceAllString(token.Text, "<$1>"))...)
	}
	file, _ := syntax.Parse(written.Code) // the judge reports mistakes
	var comments []diag.Edit
	for _, span := range file.Comments {
		comments = append(comments, diag.Edit{Span: span, Text: lineBreaks.Replace(v.restore(span.Of(written.Code)))})
	}
	reply.Code = v.codeOf(diag.Apply(written.Code, comments))
	reply.Assumptions = commentLines(reply.Code)
	return reply
}

// noteRestored records and returns what must stay hidden once a text's placeholders are filled in:
// their values, and the whole text if those could not be found in it again, as in "<data_1>Total".
func (v *veil) noteRestored(text string) []string {
	var texts []string
	for _, name := range placeholder.FindAllString(text, -1) {
		if h, ok := v.values[name]; ok {
			v.restored.add(h.value)
			texts = append(texts, h.literals()...)
		}
	}
	if whole := v.restore(text); texts != nil && v.restored.replace(whole, shortestPart, v.hide) != text {
		v.restored.add(whole)
		texts = append(texts, whole)
	}
	return texts
}

// codeOf puts the values back into code. Nothing that a value holds can end its literal or identifier.
func (v *veil) codeOf(code string) string {
	code = rewriteColumnNames(code, func(name string) string {
		if restored := v.restore(namePlaceholder.ReplaceAllString(name, "<$1>")); syntax.IsIdentifier(restored) {
			return restored
		}
		return name
	})
	return rewriteStrings(code, func(text string) string {
		if h := v.values[text]; h.isCode {
			return h.value
		}
		return syntax.Quote(v.restore(text))
	})
}

// mark fills in a text's placeholders, and marks each value as data.
func (v *veil) mark(text string) diag.Text {
	var marked diag.Text
	end := 0
	for _, at := range placeholder.FindAllStringIndex(text, -1) {
		if h, ok := v.values[text[at[0]:at[1]]]; ok {
			marked = append(marked, diag.Part{Text: text[end:at[0]]}, diag.Part{Text: h.value, FromData: true})
			end = at[1]
		}
	}
	return append(marked, diag.Part{Text: text[end:]})
}

func (v *veil) restore(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		if h, ok := v.values[name]; ok {
			return h.value
		}
		return name
	})
}

// rewriteStrings replaces each string literal by the code that rewrite gives for its value.
// A literal whose value stays the same keeps its spelling.
func rewriteStrings(code string, rewrite func(value string) string) string {
	var edits []diag.Edit
	formats := 0
	for _, token := range syntax.Tokens(code) {
		switch token.Kind {
		case syntax.FormatStartToken:
			formats++
		case syntax.FormatEndToken:
			formats--
		case syntax.StringToken:
			literal := rewrite(token.Text)
			if literal == syntax.Quote(token.Text) {
				continue
			}
			if formats > 0 && strings.HasPrefix(literal, `"`) && !strings.ContainsAny(token.Span.Of(code)[:1], `"'`) {
				literal = formatEscaper.Replace(literal[1 : len(literal)-1])
			}
			edits = append(edits, diag.Edit{Span: token.Span, Text: literal})
		}
	}
	return diag.Apply(code, edits)
}

// rewriteColumnNames replaces the identifiers that can name a column: keywords, and attributes of col.
func rewriteColumnNames(code string, rewrite func(name string) string) string {
	var edits []diag.Edit
	tokens := syntax.Tokens(code)
	spelled := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return tokens[i].Span.Of(code)
	}
	for i, token := range tokens {
		keyword := spelled(i+1) == "=" && (spelled(i-1) == "(" || spelled(i-1) == ",")
		if token.Kind == syntax.NameToken && (keyword || spelled(i-1) == "." && spelled(i-2) == "col") {
			edits = append(edits, diag.Edit{Span: token.Span, Text: rewrite(token.Text)})
		}
	}
	return diag.Apply(code, edits)
}

// formatEscaper fits the inside of a double-quoted literal between an f-string's own quotes.
var formatEscaper = strings.NewReplacer("{", "{{", "}", "}}", "'", `\'`)

func stringValue(code string) (string, bool) {
	if tokens := syntax.Tokens(code); len(tokens) == 1 && tokens[0].Kind == syntax.StringToken {
		return tokens[0].Text, true
	}
	return "", false
}

// valueSet finds values that stand in a text as whole words.
type valueSet struct {
	values  map[string]bool
	longest int
}

func (s *valueSet) add(value string) {
	if s.values == nil {
		s.values = map[string]bool{}
	}
	s.values[value], s.longest = true, max(s.longest, len(value))
}

// replace swaps each value of at least shortest bytes, the longest first where they overlap.
func (s *valueSet) replace(text string, shortest int, swap func(string) string) string {
	var out strings.Builder
	for start := 0; start < len(text); {
		if name := placeholderAt.FindString(text[start:]); name != "" {
			out.WriteString(name)
			start += len(name)
			continue
		}
		end := min(start+s.longest, len(text))
		if !isWordEdge(text, start) {
			end = start
		}
		for end-start >= shortest && (!isWordEdge(text, end) || !s.values[text[start:end]]) {
			end--
		}
		if end-start >= shortest {
			out.WriteString(swap(text[start:end]))
			start = end
			continue
		}
		out.WriteByte(text[start])
		start++
	}
	return out.String()
}

func isWordEdge(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return !inWord(before) || !inWord(after)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
