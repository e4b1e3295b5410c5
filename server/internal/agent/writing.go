package agent

import (
	"strings"

	"headrace/shared/diag"
)

// longestPlaceholder is in bytes.
const longestPlaceholder = len("<data_1000000>")

// writing follows one reply as it streams, and fills in its placeholders for the user.
type writing struct {
	veil *veil
	show func(diag.Text)
	// text only grows, so what was shown of it never changes. held may be the start of a placeholder.
	text diag.Text
	held string
}

func (r *run) writing() *writing { return &writing{veil: r.prompt.veil, show: r.observer.Writing} }

func (w *writing) add(piece string) {
	if w.show == nil {
		return
	}
	piece, w.held = w.held+piece, ""
	if open := strings.LastIndexAny(piece, "<>"); open >= 0 && piece[open] == '<' && len(piece)-open < longestPlaceholder {
		piece, w.held = piece[:open], piece[open:]
	}
	w.text = append(w.text, w.veil.mark(piece)...)
	w.show(w.text)
}

func (w *writing) reset() { w.text, w.held = nil, "" }
