package copilot

import (
	"regexp"

	"headrace/server/internal/markdown"
	"headrace/shared/change"
	"headrace/shared/graph"
)

// frameNames are what a model calls the frames of one version of a pipeline.
type frameNames struct {
	pipeline *change.Pipeline
	ports    map[string]graph.Port
	of       map[graph.Port]string
	links    markdown.Names
}

func namesIn(pipeline *change.Pipeline) *frameNames {
	names := &frameNames{pipeline, map[string]graph.Port{}, map[graph.Port]string{}, markdown.Names{Steps: map[string]string{}, Columns: map[string]bool{}}}
	for _, statement := range pipeline.View(func(code string) string { return code }).Statements {
		for i, schema := range statement.Schemas[:min(len(statement.Schemas), len(statement.Names))] {
			name, port := statement.Names[i], graph.Port{Node: statement.ID, Port: i}
			names.ports[name], names.of[port], names.links.Steps[name] = port, name, statement.ID
			for _, column := range schema.Columns {
				names.links.Columns[column.Name] = true
			}
		}
	}
	return names
}

// step returns the name of a step's first frame.
func (n *frameNames) step(id string) string { return n.of[graph.Port{Node: id}] }

// names returns those of the current pipeline.
func (w *work) names() *frameNames {
	if w.named == nil || w.named.pipeline != w.current {
		w.named = namesIn(w.current)
	}
	return w.named
}

// hasWord reports whether text holds word on its own, in any letter case.
func hasWord(text, word string) bool {
	found, _ := regexp.MatchString(`(?i)(^|[^\pL\pN_])`+regexp.QuoteMeta(word)+`($|[^\pL\pN_])`, text) // invalid UTF-8 matches nothing
	return found
}
