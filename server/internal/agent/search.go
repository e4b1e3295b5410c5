package agent

import (
	"regexp"
	"slices"

	"headrace/server/internal/llm"
	"headrace/shared/types"
)

// A web search's query leaves for other hosts unseen. So search is held back once a model has values,
// or text that could have told it what to search for. These are the reasons that the user is given.
const (
	sharedData     = "the model has data or a file that you shared, which a query could carry to other hosts"
	sharedPicture  = "the model has your picture, which a query could describe to other hosts"
	foreignText    = "the model has read an attachment or a plugin's answer, which a query could carry to other hosts"
	instructedName = "the name of a file, sheet or column could tell the model what to search for"
)

func (p *prompter) holdSearchIf(held bool, reason string) {
	if held && p.searchHeld == "" {
		p.searchHeld = reason
	}
}

func (p *prompter) searches() bool { return p.task.Search && p.searchHeld == "" }

// weighScene holds search back for what a scene shows.
func (p *prompter) weighScene(scene Scene) {
	p.holdSearchIf(scene.Shared || scene.Failure != nil && scene.Failure.SharedText != "" || scene.Trial != nil && scene.Trial.Shared, sharedData)
	p.holdSearchIf(len(scene.Images) > 0, sharedPicture)
	for _, table := range scene.Tables {
		p.holdSearchIf(wordy.MatchString(table.File) || wordy.MatchString(table.Sheet) || slices.ContainsFunc(table.Columns, wordyColumn), instructedName)
	}
	if scene.Pipeline != nil {
		for _, node := range scene.Pipeline.Graph.Nodes {
			p.holdSearchIf(slices.ContainsFunc(node.Outputs[0].Columns, wordyColumn), instructedName)
		}
	}
}

// tellOfHeldSearch says once why a request lacks the search that it would have had.
func (r *run) tellOfHeldSearch() {
	if reason := r.prompt.searchHeld; reason != "" && r.task.Search && r.model.Search && !r.toldOfSearch {
		r.toldOfSearch = true
		r.observer.stream(llm.Event{Kind: llm.Notice, Text: "Web search was held back: " + reason + "."})
	}
}

// wordy matches a name that has room for an instruction or holds an address: six words, a long run of letters, or a host.
var wordy = regexp.MustCompile(`(?i)(\pL+\PL+){5}\pL|\pL{40}|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{12}|://|\bwww\.|\w\.(com|net|org|io)\b`)

func wordyColumn(column types.Column) bool {
	t := column.Type
	for t.Is(types.List) {
		t = *t.Elem
	}
	return !column.FromData && wordy.MatchString(column.Name) || slices.ContainsFunc(t.Fields, wordyColumn)
}
