package copilot

import (
	"regexp"
	"slices"

	"headrace/server/internal/agent"
	"headrace/shared/types"
)

// wordy matches a name that has room for an instruction or holds an address: six words, a long run of letters, or a host.
var wordy = regexp.MustCompile(`(?i)(\pL+\PL+){5}\pL|\pL{40}|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{12}|://|\bwww\.|\w\.(com|net|org|io)\b`)

// maySearch decides whether to offer web search, whose queries leave for other hosts unseen. It is held back when
// the model has data that the user shared, or when a file could have told it what to search for.
func (w *work) maySearch(scene agent.Scene) bool {
	if len(scene.Images) > 0 || len(scene.Attachments) > 0 || scene.Failure != nil && scene.Failure.SharedText != "" {
		return false
	}
	for _, table := range scene.Tables {
		if wordy.MatchString(table.File) || wordy.MatchString(table.Sheet) || slices.ContainsFunc(table.Columns, wordyColumn) {
			return false
		}
	}
	for _, node := range w.current.Graph.Nodes {
		if slices.ContainsFunc(node.Outputs[0].Columns, wordyColumn) {
			return false
		}
	}
	return true
}

func wordyColumn(column types.Column) bool {
	t := column.Type
	for t.Is(types.List) {
		t = *t.Elem
	}
	return !column.FromData && wordy.MatchString(column.Name) || slices.ContainsFunc(t.Fields, wordyColumn)
}
