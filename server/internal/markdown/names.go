package markdown

import (
	"fmt"
	"html"
	"regexp"
	"strings"
)

// Names says which words of a text stand for steps.
type Names struct {
	// Steps gives a step's id by its name.
	Steps map[string]string
	// Columns are names that may mean something else.
	Columns map[string]bool
}

var (
	// In the converter's output every < opens a tag.
	tagOrText = regexp.MustCompile(`<[^>]*>|[^<]+`)
	// word takes a file's name or an entity whole, so that no part of either is linked.
	word = regexp.MustCompile(`(&?[\pL\pN_]+(?:[./-][\pL\pN_]+)*)( step\b)?`)
)

// link turns the names of steps into links, outside other links and blocks of code.
func (n Names) link(page string) string {
	var inLink, inBlock, inCode bool
	return tagOrText.ReplaceAllStringFunc(page, func(piece string) string {
		switch {
		case strings.HasPrefix(piece, "<a "), piece == "</a>":
			inLink = piece != "</a>"
		case piece == "<pre>", piece == "</pre>":
			inBlock = piece == "<pre>"
		case piece == "<code>", piece == "</code>":
			inCode = piece == "<code>"
		case piece[0] == '<', inLink, inBlock:
		case inCode:
			return n.anchor(piece)
		default:
			return word.ReplaceAllStringFunc(piece, n.linkWord)
		}
		return piece
	})
}

// linkWord links a name that is called a step, or that can be neither a plain word nor a column.
func (n Names) linkWord(phrase string) string {
	parts := word.FindStringSubmatch(phrase)
	name, after := parts[1], parts[2]
	plain := !strings.ContainsAny(name, "_0123456789")
	if after == "" && (plain || n.Columns[name]) {
		return phrase
	}
	return n.anchor(name) + after
}

func (n Names) anchor(name string) string {
	id, ok := n.Steps[name]
	if !ok {
		return name
	}
	return fmt.Sprintf(`<a href="#step-%[1]s" data-step="%[1]s">%[2]s</a>`, html.EscapeString(id), name)
}
