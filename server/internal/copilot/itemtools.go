package copilot

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/jobs"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// foundItems is how many a search returns.
const foundItems = 15

type (
	searchArguments struct {
		Query string         `json:"query,omitempty"`
		Kind  workspace.Kind `json:"kind,omitempty"`
	}
	itemArguments struct {
		Path string         `json:"path"`
		Kind workspace.Kind `json:"kind,omitempty"`
	}
	deleteArguments struct {
		Kind      workspace.Kind `json:"kind"`
		Path      string         `json:"path"`
		DraftOnly bool           `json:"draft_only,omitempty" jsonschema:"Discards the user's draft, and keeps what is deployed"`
	}
)

// itemTools are those that every chat has for finding items.
func (t *talk) itemTools() []agent.Findable {
	return append([]agent.Findable{
		lookup(t.toolbox, "search_workspace", "Finds items of any kind by keywords.", t.searchWorkspace),
		lookup(t.toolbox, "get_runnable_details", "Shows the inputs and the code of a script, workflow or pipeline.", t.runnableDetails),
	}, t.hubTools()...)
}

func (t *talk) searchWorkspace(_ context.Context, in searchArguments, call *ToolCall) (string, error) {
	call.Title = "Search the workspace"
	query := workspace.Query{Paging: store.Paging{Limit: foundItems}}
	if in.Kind != "" {
		query.Kinds = []workspace.Kind{in.Kind}
	}
	// A search wants all of its words. If nothing has them all, each is tried by itself.
	var lines []string
	more, words := false, strings.Fields(in.Query)
	for i, search := range append([]string{in.Query}, words[:min(len(words), 6)]...) {
		if i == 1 && len(lines) > 0 {
			break
		}
		query.Search = search
		found, err := t.config.Workspace.Search(t.caller.Through(workspace.ViaCopilot), query)
		if err != nil {
			return "", err
		}
		for _, item := range found.Items {
			if line := describeItem(item); !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
		more = more || found.Next != ""
	}
	if more || len(lines) > foundItems {
		lines = append(lines[:min(len(lines), foundItems)], "There are more; narrow the search.")
	}
	return cmp.Or(strings.Join(lines, "\n"), "Nothing matches."), nil
}

func describeItem(item workspace.Summary) string {
	line := string(item.Kind) + " " + item.Path
	switch {
	case item.Release == 0:
		line += " (draft, never deployed)"
	case item.Draft:
		line += " (deployed, with a draft)"
	}
	// A pipeline's summary is made from its code, where only the prompter can tell the cells.
	if item.Summary != "" && item.Kind != workspace.PipelineKind {
		line += ": " + item.Summary
	}
	return line
}

// itemAt returns the item of a kind at a path. With no kind, it is any that can be run.
func (t *talk) itemAt(kind workspace.Kind, path string) (workspace.Item, error) {
	kinds := author.RunnableKinds()
	if kind != "" {
		kinds = []workspace.Kind{kind}
	}
	for _, kind := range kinds {
		if item, err := t.itemOf(author.Ref{Kind: kind, Path: path}); err != nil || item.ID != "" {
			return item, err
		}
	}
	return workspace.Item{}, workspace.Refuse(workspace.NotFound, "There is no %s %q. search_workspace finds items.", cmp.Or(kind, "item"), path)
}

func (t *talk) runnableDetails(ctx context.Context, in itemArguments, call *ToolCall) (string, error) {
	call.Title = "Read an item"
	if in.Kind != "" && !slices.Contains(author.RunnableKinds(), in.Kind) {
		return "", fmt.Errorf("A %s cannot be run, so this tool does not show it.", in.Kind)
	}
	item, err := t.itemAt(in.Kind, in.Path)
	if err != nil {
		return "", err
	}
	ref := author.Ref{Kind: item.Kind, Path: item.Path}
	call.Title = "Read the " + ref.String()
	text := describeItem(item.Summary) + "\nid: " + item.ID
	// A draft that is half typed has no schema.
	if schema, err := t.config.Jobs.Inputs(ctx, t.caller, jobs.Request{Item: item.ID}); err == nil && item.Kind != workspace.PipelineKind {
		text += "\nInputs: " + string(schema)
	}
	shown, err := t.shown(item, item.Files)
	return fmt.Sprintf("%s\nCode %s:\n%s", text, shown.About, shown.Text), err
}

// parametersOf leaves out the defaults and choices, which in a pipeline may be cells.
func parametersOf(schema json.RawMessage) string {
	var takes struct{ Properties map[string]struct{ Type any } }
	_ = json.Unmarshal(schema, &takes) // without a schema there are none
	var parameters []string
	for _, name := range slices.Sorted(maps.Keys(takes.Properties)) {
		parameters = append(parameters, fmt.Sprint(name, ": ", takes.Properties[name].Type))
	}
	return cmp.Or(strings.Join(parameters, ", "), "none")
}

func (t *talk) deleteTool() agent.Findable {
	const description = "Moves an item to the trash with its drafts, or only discards the user's draft."
	return ownTool("delete_workspace_item", description, func(ctx context.Context, in deleteArguments, call *ToolCall) (agent.Finding, error) {
		call.Title, call.Item = fmt.Sprintf("Delete the %s %s", in.Kind, in.Path), &ItemRef{Kind: in.Kind, Path: in.Path}
		item, err := t.itemAt(cmp.Or(in.Kind, "item"), in.Path)
		if err = cmp.Or(err, t.caller.NeedWrite(in.Path)); err != nil {
			return t.toolbox.fail(ctx, call, err)
		}
		// A draft that was never deployed has nothing to go back to.
		discards := in.DraftOnly && item.Release > 0
		if call.Item.ID = item.ID; discards {
			call.Title = fmt.Sprintf("Discard your draft of the %s %s", in.Kind, in.Path)
		}
		// The approval is for this very item, as it was: the path may come to name another.
		call.Item.Digest = fmt.Sprint(item.ID, " ", discards)
		return t.toolbox.perform(ctx, call, Question{About: Calling, Mutates: true}, func() (agent.Finding, error) {
			return t.remove(item.Summary, discards)
		})
	})
}

func (t *talk) remove(item workspace.Summary, discards bool) (finding agent.Finding, err error) {
	caller := t.caller.Through(workspace.ViaCopilot)
	if discards {
		finding.Text = "The draft is discarded, and what is deployed stays."
		_, err = t.config.Workspace.Discard(caller, item.ID)
	} else {
		finding.Text = "It is in the trash with its drafts, and can be restored there for 30 days."
		err = t.config.Workspace.Delete(caller, item.ID)
	}
	if err != nil {
		return finding, err
	}
	return finding, t.config.Store.Update(func(tx *store.Tx) error { return t.noteEdit(tx, item, false) })
}
