package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"headrace/server/internal/keywords"
	"headrace/server/internal/llm"
	"headrace/shared/diag"
)

// A request carries only the tools that were found, so a larger toolbox costs next to nothing.
const (
	finderName = "find_tools"
	maxFound   = 4
	maxLoaded  = 12
	// namesRoom is in estimated tokens, and findingBytes the most of a result that a model is shown.
	namesRoom    = 200
	findingBytes = 16_000
)

// Findable is a tool that a model is offered once it has searched for it.
type Findable struct {
	llm.Tool
	// Named lists it in the search's description, as far as there is room. Loaded offers it from the start.
	Named, Loaded bool
	// Foreign marks a tool that returns a user's file or another program's words.
	Foreign bool
	// Run gets the arguments as the model wrote them. Placeholders are not filled in, since a tool could echo their values.
	Run func(ctx context.Context, arguments string) (Finding, error)
}

// Finding is what came of a Findable, in its own words.
type Finding struct {
	Text   string
	Failed bool
	// Data means that the text may hold cell values. A model then gets it only if Shared, which only the user's own act may set.
	Data, Shared bool
	// Images are pictures that the user has chosen to show.
	Images []llm.Image
	// Trial, if set, is the run that the text is about.
	Trial *Trial
}

func (p *prompter) describeFinding(finding Finding) string {
	if trial := finding.Trial; trial != nil {
		finding.Trial = nil
		return p.describeFinding(finding) + "\n" + p.describeTrial(*trial)
	}
	if finding.Data && !finding.Shared {
		return "The tool ran, and the user keeps its result private. Do not try to get it another way."
	}
	if most := min(findingBytes, p.window); len(finding.Text) > most {
		return fmt.Sprintf("%s\n(%d more bytes are left out; ask for less.)", strings.ToValidUTF8(finding.Text[:most], ""), len(finding.Text)-most)
	}
	return finding.Text
}

// tools returns those that the next request offers.
func (p *prompter) tools() []Tool {
	if len(p.task.Toolbox) == 0 {
		return p.task.Tools
	}
	return slices.Concat(p.task.Tools, []Tool{p.finder()}, p.loaded)
}

func (p *prompter) load(findable Findable) Tool {
	tool := Tool{findable.Tool, func(ctx context.Context, arguments string, _ Hidden) (Observation, error) {
		finding, err := findable.Run(ctx, arguments)
		p.holdSearchIf(finding.Shared, sharedData)
		p.holdSearchIf(findable.Foreign, foreignText)
		return Observation{Finding: &finding}, err
	}}
	if !slices.ContainsFunc(p.loaded, func(other Tool) bool { return other.Name == tool.Name }) {
		p.loaded = append(p.loaded[max(len(p.loaded)+1-maxLoaded, 0):], tool)
	}
	return tool
}

func (p *prompter) finder() Tool {
	description := "Finds more tools."
	if names := toolNames(p.task.Toolbox, func(tool Findable) bool { return tool.Named }); names != "" {
		description = "Finds more tools by name or keywords: " + names
	}
	schema := json.RawMessage(`{"type":"object","properties":{"query":{"type":"string"}}}`)
	return Tool{llm.Tool{Name: finderName, Description: description, Schema: schema}, p.find}
}

func (p *prompter) find(_ context.Context, arguments string, _ Hidden) (Observation, error) {
	var asked struct{ Query string }
	if err := json.Unmarshal([]byte(arguments), &asked); err != nil {
		return Mistake(diag.Textf("the arguments are not the JSON that %s takes: %s", finderName, err)), nil
	}
	var index keywords.Index[Findable]
	for _, tool := range p.task.Toolbox {
		index.Add(tool, tool.Name, tool.Description)
	}
	found := index.Search(asked.Query)
	if len(found) == 0 {
		return Observation{Finding: &Finding{Text: "No tool matches. There are: " + toolNames(p.task.Toolbox, func(Findable) bool { return true })}}, nil
	}
	var names []string
	for _, tool := range found[:min(len(found), maxFound)] {
		names = append(names, p.load(tool).Name)
	}
	return Observation{Finding: &Finding{Text: "You can now call: " + strings.Join(names, ", ")}}, nil
}

func toolNames(tools []Findable, listed func(Findable) bool) string {
	var names []string
	room, more := namesRoom, 0
	for _, tool := range tools {
		if !listed(tool) {
			continue
		}
		if room -= estimateTokens(tool.Name) + 1; room >= 0 {
			names = append(names, tool.Name)
		} else {
			more++
		}
	}
	if more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}
