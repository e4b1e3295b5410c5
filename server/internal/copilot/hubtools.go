package copilot

import (
	"context"
	"fmt"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/hub"
	"headrace/server/internal/script"
	"headrace/server/internal/workspace"
)

const (
	shownScripts    = 5
	howToUseScripts = "A step runs one with `type: script`, its path and its input_transforms; one from hub/ is copied in"
)

type hubArguments struct {
	Query string `json:"query" jsonschema:"Keywords, or a path under hub/ for its code"`
}

func (t *talk) hubTools() []agent.Findable {
	if t.caller.Need(workspace.EditItems) != nil {
		return nil
	}
	return []agent.Findable{lookup(t.toolbox, "search_hub", "Finds ready-made scripts for steps: HTTP, SQL, mail, Slack, Teams, Discord, RSS, S3.", t.searchHub)}
}

func (t *talk) searchHub(ctx context.Context, in hubArguments, call *ToolCall) (string, error) {
	if call.Title = "Search the hub"; strings.HasPrefix(in.Query, hub.Prefix) {
		found, err := t.config.Hub.Code(ctx, t.caller, in.Query)
		return found.Code, err
	}
	found, err := t.readyScripts(ctx, in.Query)
	if found == "" {
		return "Nothing matches.", err
	}
	return found + "\n" + howToUseScripts + ".", err
}

// readyScripts describes the best matches in the hub and the workspace, each with its parameters.
func (t *talk) readyScripts(ctx context.Context, query string) (string, error) {
	found, err := t.config.Hub.Search(ctx, t.caller, hub.Query{Search: query, Limit: shownScripts})
	var lines []string
	for _, one := range found.Scripts {
		if one.Source == hub.Workspace {
			deployed := t.deployedScript(t.caller, one.Path)
			one.Language, one.Code = deployed.Language, deployed.Code
		}
		// One whose language is not installed could not run.
		if signature, err := t.config.Runner.Scripts().Signature(ctx, one.Language, one.Code, script.Main); err == nil {
			lines = append(lines, fmt.Sprintf("%s(%s): %s. %s", one.Path, strings.Join(signature.Summary, ", "), one.Summary, one.Description))
		}
	}
	return strings.Join(lines, "\n"), err
}
