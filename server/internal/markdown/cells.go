package markdown

import (
	"html"
	"regexp"
	"strconv"
	"strings"

	"headrace/shared/diag"
)

// A cell is parsed as its number between two private-use characters.
const cellStart, cellEnd = "\uE000", "\uE001"

var (
	cellOrTag = regexp.MustCompile(`<[^>]*>|` + cellStart + `\d+` + cellEnd)
	// A diagram can hold links, so one with a cell in it is shown as plain code.
	diagramWithCell = regexp.MustCompile(`<code class="language-mermaid">([^<]*` + cellStart + `)`)
)

// cells are the values that were taken out of a text, by their tokens.
type cells map[string]string

func setAside(source diag.Text) (string, cells) {
	aside := cells{}
	return source.Masked(func(value string) string {
		token := cellStart + strconv.Itoa(len(aside)) + cellEnd
		aside[token] = value
		return token
	}), aside
}

// fill puts the values into a page's text, and into none of its tags.
func (c cells) fill(page string) string {
	if !strings.Contains(page, cellStart) {
		return page
	}
	return cellOrTag.ReplaceAllStringFunc(diagramWithCell.ReplaceAllString(page, "<code>$1"), func(match string) string {
		if value, ok := c[match]; ok {
			return html.EscapeString(value)
		}
		return match
	})
}
