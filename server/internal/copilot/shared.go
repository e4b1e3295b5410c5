package copilot

import (
	"slices"
	"strings"

	"headrace/shared/syntax"
)

// shortestQuote is the shortest text that is taken for a quotation. Shorter ones turn up in any message by chance.
const shortestQuote = 3

// sharedIn returns the texts and numbers that code takes from an error or a tool's result which the user shared.
// It was shared for one message, so they are not to be sent again as part of the code.
func (w *work) sharedIn(code string) (texts []string) {
	for _, token := range syntax.Tokens(code) {
		switch spelled := token.Span.Of(code); {
		case token.Kind == syntax.StringToken && (slices.Contains(w.Shared, token.Text) || w.sharedHolds(token.Text)) && !w.names().links.Columns[token.Text]:
			texts = append(texts, token.Text)
		case token.Kind == syntax.NumberToken && w.sharedHolds(spelled):
			texts = append(texts, spelled)
		}
	}
	return texts
}

func (w *work) sharedHolds(text string) bool {
	return len(text) >= shortestQuote && slices.ContainsFunc(slices.Concat(w.Shared, w.Toolbox.shared), func(part string) bool { return strings.Contains(part, text) })
}
