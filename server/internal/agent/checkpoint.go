package agent

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"headrace/server/internal/llm"
)

// Checkpoint is a task between two of its acts. It can be stored as JSON, and holds the values behind placeholders.
type Checkpoint struct {
	// Messages lack their pictures, which the scene has.
	Messages []llm.Message `json:"messages"`
	SceneAt  int           `json:"scene_at"`
	// Calling is the reply whose calls are under way, and Results are those of the calls that have ended.
	Calling    *llm.Message     `json:"calling,omitempty"`
	Results    []llm.ToolResult `json:"results,omitempty"`
	Loaded     []string         `json:"loaded,omitempty"`
	Veiled     []veiled         `json:"veiled,omitempty"`
	Copied     []string         `json:"copied,omitempty"`
	Cells      []string         `json:"cells,omitempty"`
	Digest     []string         `json:"digest,omitempty"`
	SearchHeld string           `json:"search_held,omitempty"`
	Usage      Usage            `json:"usage"`
	Spent      int              `json:"spent"`
}

// veiled is what a placeholder stands for. Its place gives its number.
type veiled struct {
	Value  string `json:"value"`
	IsCode bool   `json:"is_code,omitempty"`
}

// reach tells the observer how far the task has come.
func (r *run) reach(calling *llm.Message, results []llm.ToolResult) error {
	if r.observer.Reached == nil {
		return nil
	}
	p := r.prompt
	point := Checkpoint{
		Messages: slices.Clone(p.messages), SceneAt: p.sceneAt, Calling: calling, Results: results,
		Copied: slices.Sorted(maps.Keys(p.copied)), Cells: slices.Sorted(maps.Keys(p.cells.values)),
		Digest: p.digest, SearchHeld: p.searchHeld, Usage: r.Usage, Spent: r.spent,
	}
	point.Messages[p.sceneAt].Images = nil
	for _, tool := range p.loaded {
		point.Loaded = append(point.Loaded, tool.Name)
	}
	for n := range len(p.veil.values) {
		value := p.veil.values[fmt.Sprintf("<data_%d>", n+1)]
		point.Veiled = append(point.Veiled, veiled{value.value, value.isCode})
	}
	return r.observer.Reached(point)
}

// takeUp makes a new run stand where an earlier one stood.
func (r *run) takeUp(point Checkpoint) {
	p := r.prompt
	r.Usage, r.spent, r.begun = point.Usage, point.Spent, point.Results
	p.messages, p.sceneAt, p.searchHeld = point.Messages, point.SceneAt, cmp.Or(p.searchHeld, point.SearchHeld)
	p.messages[p.sceneAt].Images = p.task.Scene.Images
	p.veil = newVeil()
	for _, value := range point.Veiled {
		p.veil.placeholderFor(hidden{value.Value, value.IsCode})
	}
	for _, value := range point.Copied {
		p.veil.restored.add(value)
	}
	for _, value := range point.Cells {
		p.cells.add(value)
	}
	p.noteCopied(point.Copied)
	p.digest = point.Digest
	for _, tool := range p.task.Toolbox {
		if slices.Contains(point.Loaded, tool.Name) {
			p.load(tool)
		}
	}
}
