package script

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// token is a word, a literal or a sign of TypeScript or GraphQL, or a pair of brackets with all that they hold.
// esbuild, which finds the syntax errors, offers no tree, and signatures need no more than this.
type token struct {
	text  string // of brackets, the opening one
	inner tokens
	// offset is in the code, and first is whether it starts a line.
	offset int
	first  bool
}

type tokens []token

const deepestNesting = 500

var (
	tsWord   = pattern(`^(?:\.?\d[\w.]*(?:[eE][+-]\d+)?|[\pL\pN_$]+|=>|\.\.\.)`)
	tsString = pattern(`^(?:"(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\(?s:.))*')`)
	tsRegexp = pattern(`^/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/`)
	// tsOddEscape is one that Go reads otherwise. A default that has one is left to the script.
	tsOddEscape = pattern(`\\(?:u\{|u[dD][89a-fA-F]|[\d\r\naU])`)
	tsComment   = pattern(`^(?://.*|/\*(?s:.*?)\*/)`)
)

// scanTypeScript reads tokens from start up to a closing bracket, and returns the offset after it.
func scanTypeScript(code string, start, depth int) (found tokens, end int) {
	first := true
	for at := start; at < len(code) && depth < deepestNesting; {
		rest, next := code[at:], token{offset: at, first: first}
		switch c := rest[0]; {
		case c <= ' ':
			at, first = at+1, first || c == '\n'
			continue
		case c == '/' && tsComment().MatchString(rest):
			at += len(tsComment().FindString(rest))
			continue
		case c == ')' || c == ']' || c == '}':
			if depth > 0 {
				return found, at + 1
			}
		case c == '(' || c == '[' || c == '{':
			next.text = rest[:1]
			next.inner, at = scanTypeScript(code, at+1, depth+1)
			found, first = append(found, next), false
			continue
		case c == '`':
			next.text = code[at:templateEnd(code, at+1, depth)]
		case c == '"' || c == '\'':
			next.text = tsString().FindString(rest)
		case c == '/' && found.expectValue():
			next.text = tsRegexp().FindString(rest)
		default:
			next.text = tsWord().FindString(rest)
		}
		if next.text == "" {
			_, size := utf8.DecodeRuneInString(rest)
			next.text = rest[:size]
		}
		found, at, first = append(found, next), at+len(next.text), false
	}
	return found, len(code)
}

func templateEnd(code string, at, depth int) int {
	for at < len(code) {
		switch {
		case code[at] == '`':
			return at + 1
		case code[at] == '\\':
			at += 2
		case strings.HasPrefix(code[at:], "${"):
			_, at = scanTypeScript(code, at+2, depth+1)
		default:
			at++
		}
	}
	return len(code)
}

// expectValue reports whether a slash after these tokens starts a regular expression.
func (t tokens) expectValue() bool {
	last := t.at(len(t) - 1)
	return last == "" || len(last) == 1 && strings.ContainsAny(last, "=,:;!&|?+-*%<>~^{") ||
		slices.Contains([]string{"=>", "return", "typeof", "case", "of", "in", "else", "await", "yield", "void"}, last) ||
		last == "(" && slices.Contains([]string{"if", "while", "for"}, t.at(len(t)-2))
}

func (t tokens) at(i int) string {
	if i < 0 || i >= len(t) {
		return ""
	}
	return t[i].text
}

// cut splits at the first of signs that lies outside a type's <arguments>. After =, only a call has those.
func (t tokens) cut(signs ...string) (before, after tokens, found bool) {
	angles, inValue := 0, false
	for i, each := range t {
		switch {
		case angles == 0 && slices.Contains(signs, each.text):
			return t[:i], t[i+1:], true
		case each.text == "=" && angles == 0:
			inValue = true
		case each.text == "<" && (!inValue || angles > 0 || t.at(i-2) == "new" || t[i:].leadToCall()):
			angles++
		case each.text == ">" && angles > 0:
			angles--
		}
	}
	return t, nil, false
}

// leadToCall tells the < of f<A, B>() from that of a comparison.
func (t tokens) leadToCall() bool {
	const farthest = 100
	angles := 0
	for i, each := range t[:min(len(t), farthest)] {
		switch each.text {
		case "<":
			angles++
		case ">":
			if angles--; angles == 0 {
				return t.at(i+1) == "("
			}
		}
	}
	return false
}

// split returns the parts between signs that are not empty.
func (t tokens) split(signs ...string) (parts []tokens) {
	for len(t) > 0 {
		var part tokens
		if part, t, _ = t.cut(signs...); len(part) > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

// literal returns the JSON of tokens that spell a plain value, or nil.
func (t tokens) literal() json.RawMessage {
	t, _, _ = t.cut("as", "satisfies")
	switch text := t.at(0); {
	case len(t) == 2 && text == "-":
		return validJSON("-" + string(t[1:].literal()))
	case len(t) != 1 || tsOddEscape().MatchString(text):
		return nil
	case text == "[" || text == "{":
		var items []string
		for _, item := range t[0].inner.split(",") {
			prefix := ""
			if text == "{" && item.at(1) == ":" {
				key, _ := json.Marshal(unquote(item[0].text))
				prefix, item = string(key)+":", item[2:]
			}
			value := item.literal()
			if value == nil {
				return nil
			}
			items = append(items, prefix+string(value))
		}
		return validJSON(text + strings.Join(items, ",") + map[string]string{"[": "]", "{": "}"}[text])
	case text[0] == '"' || text[0] == '\'' || text[0] == '`' && !strings.Contains(text, "${"):
		encoded, _ := json.Marshal(unquote(text))
		return encoded
	case text[0] == '.' || '0' <= text[0] && text[0] <= '9':
		text = strings.TrimSuffix(strings.ReplaceAll(text, "_", ""), "n")
		if integer, err := strconv.ParseUint(text, 0, 64); err == nil {
			return validJSON(strconv.FormatUint(integer, 10))
		}
		number, _ := strconv.ParseFloat(text, 64)
		return validJSON(strconv.FormatFloat(number, 'g', -1, 64))
	default:
		return validJSON(text)
	}
}

func validJSON(text string) json.RawMessage {
	if json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return nil
}

// unquote returns the value of a string literal, and any other text as it is.
func unquote(text string) string {
	if len(text) < 2 || !strings.ContainsRune("\"'`", rune(text[0])) {
		return text
	}
	var out strings.Builder
	for rest := text[1 : len(text)-1]; rest != ""; {
		letter, _, after, err := strconv.UnquoteChar(rest, 0)
		if err != nil { // an escape that stands for its own letter
			rest = strings.TrimPrefix(rest, `\`)
			var size int
			letter, size = utf8.DecodeRuneInString(rest)
			after = rest[size:]
		}
		out.WriteRune(letter)
		rest = after
	}
	return out.String()
}
