package yamltext

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"

	"headrace/shared/openflow"
	"headrace/shared/plainjson"
)

func unprintable(char rune) bool { return !unicode.IsGraphic(char) && char != '\n' && char != '\t' }

// inline spells a string on one line, with no more quoting than it had or needs.
func inline(text string, quote byte, inBrackets bool) string {
	switch {
	case quote == '"' || strings.ContainsAny(text, "\n\t") || strings.ContainsFunc(text, unprintable):
		return strconv.Quote(text)
	case quote == 0 && isPlain(text) && (!inBrackets || !strings.ContainsAny(text, ",[]{}?:")):
		return text
	default:
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
}

func isPlain(text string) bool {
	read, fault := openflow.ParseYAML("- " + text)
	return fault == nil && len(read.Items) == 1 && read.Items[0].Kind == openflow.String && read.Items[0].Text == text &&
		read.Items[0].Span.End == len("- ")+len(text) && !strings.HasPrefix(text, "!") && text != "<<"
}

// asLines spells a string of several lines as a block, if it can be one.
func asLines(text string) (header string, lines []string, ok bool) {
	if !strings.Contains(text, "\n") || strings.TrimSpace(text) == "" || strings.ContainsFunc(text, unprintable) {
		return "", nil, false
	}
	header = "|"
	if strings.ContainsAny(text[:1], " \t\n") {
		header += strconv.Itoa(step)
	}
	if endsBlank(text) {
		header += "+"
	} else if !strings.HasSuffix(text, "\n") {
		header += "-"
	}
	return header, strings.Split(strings.TrimSuffix(text, "\n"), "\n"), true
}

// JSON spells the node as compact JSON, with its keys in order and its numbers as they are.
func (n *Node) JSON() string {
	var out bytes.Buffer
	n.writeJSON(&out)
	return out.String()
}

func (n *Node) writeJSON(out *bytes.Buffer) {
	switch {
	case n == nil:
	case n.Kind == Literal:
		out.WriteString(n.Value)
	case n.Kind == String:
		out.Write(plainjson.Of(n.Value))
	default:
		brackets := bracketsOf(n)
		out.WriteByte(brackets[0])
		for i, e := range n.Entries {
			if i > 0 {
				out.WriteByte(',')
			}
			if n.Kind == Mapping {
				Text(e.Key).writeJSON(out)
				out.WriteByte(':')
			}
			e.Value.writeJSON(out)
		}
		out.WriteByte(brackets[1])
	}
}

func bracketsOf(n *Node) string {
	if n.Kind == Mapping {
		return "{}"
	}
	return "[]"
}
