package copilot

import (
	"slices"
	"strings"

	"headrace/shared/syntax"
)

// shortestQuote is the shortest text that is taken for a quotation. Shorter ones turn up in any message by chance.
const shortestQuote = 3

// sharedInCode returns the texts that the edits took from an error which the user shared.
// It was shared for one message, so they are not to be sent again as part of the code.
func (w *work) sharedInCode() (texts []string) {
	for _, edit := range w.edits {
		for _, token := range syntax.Tokens(edit.Code) {
			quotes := func(part string) bool {
				return part == token.Text || len(token.Text) >= shortestQuote && strings.Contains(part, token.Text)
			}
			if token.Kind == syntax.StringToken && slices.ContainsFunc(w.Shared, quotes) && !w.names().links.Columns[token.Text] {
				texts = append(texts, token.Text)
			}
		}
	}
	return texts
}
