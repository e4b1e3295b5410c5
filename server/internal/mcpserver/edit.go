package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"headrace/server/internal/copilot"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// Named is the part of an input that names an item.
type Named struct {
	Kind workspace.Kind `json:"kind,omitempty" jsonschema:"pipeline (the default), script or workflow"`
	Path string         `json:"path,omitempty"`
}

// Edit is a change to an item.
type Edit struct {
	Named
	Code  string       `json:"code,omitempty" jsonschema:"For a pipeline: FlowFrame statements that add or replace steps"`
	Files change.Files `json:"files,omitempty" jsonschema:"For a script or workflow: the whole text of each file that changes, such as script.py, script.ts or flow.yaml"`
}

type proposal struct {
	Edit
	Purpose string `json:"purpose" jsonschema:"What the change is for, in a sentence"`
	Apply   bool   `json:"apply,omitempty" jsonschema:"Puts a pipeline's edit into the user's draft at once, where they can undo it"`
}

// item returns the item as the caller sees it, or one with no id if nothing is at the path.
func (c client) item(named Named) (workspace.Item, error) {
	blank := workspace.Item{Summary: workspace.Summary{Kind: cmp.Or(named.Kind, workspace.PipelineKind), Path: named.Path}}
	if !slices.Contains([]workspace.Kind{workspace.PipelineKind, workspace.ScriptKind, workspace.WorkflowKind}, blank.Kind) {
		return blank, told("The kind must be pipeline, script or workflow.")
	}
	item, err := c.Workspace.At(c.caller, blank.Kind, named.Path)
	if workspace.IsRefusal(err, workspace.NotFound) {
		return blank, nil
	}
	return item, err
}

func (c client) getItem(ctx context.Context, named Named) (string, error) {
	item, err := c.item(named)
	switch {
	case err != nil:
		return "", err
	case item.ID == "" && (named.Path != "" || item.Kind != workspace.PipelineKind):
		return "", told(fmt.Sprintf("There is no %s %q.", item.Kind, named.Path))
	case item.Kind == workspace.PipelineKind:
		return c.Copilot.TryForGuest(ctx, c.caller, item, "")
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(item.Files)) {
		if !strings.HasSuffix(name, ".lock") {
			fmt.Fprintf(&text, "--- %s\n%s\n", name, item.Files[name])
		}
	}
	return text.String(), nil
}

func (c client) check(ctx context.Context, edit Edit) (string, error) {
	item, err := c.item(edit.Named)
	if err != nil {
		return "", err
	}
	return c.try(ctx, item, edit)
}

func (c client) try(ctx context.Context, item workspace.Item, edit Edit) (string, error) {
	isPipeline := item.Kind == workspace.PipelineKind
	switch {
	case isPipeline && (edit.Files != nil || strings.TrimSpace(edit.Code) == ""), !isPipeline && (edit.Code != "" || len(edit.Files) == 0):
		return "", told("Give code for a pipeline, and files for a script or a workflow.")
	case isPipeline:
		return c.Copilot.TryForGuest(ctx, c.caller, item, edit.Code)
	}
	problems, err := c.Jobs.Problems(ctx, c.caller, item.Kind, edited(item, edit))
	if err == nil && len(problems) > 0 {
		err = told(strings.Join(problems, "\n"))
	}
	return "No mistake was found.", err
}

func edited(item workspace.Item, edit Edit) change.Files {
	files := change.Files{}
	maps.Copy(files, item.Files)
	maps.Copy(files, edit.Files)
	return files
}

func (c client) propose(ctx context.Context, p proposal) (string, error) {
	item, err := c.item(p.Named)
	if err != nil {
		return "", err
	}
	if p.Path == "" || strings.TrimSpace(p.Purpose) == "" {
		return "", told("A change needs a path and a purpose.")
	}
	if err := c.caller.NeedWrite(p.Path); err != nil {
		return "", err
	}
	checked, err := c.try(ctx, item, p.Edit)
	if err != nil {
		return "", err
	}
	if item.Kind != workspace.PipelineKind {
		return "That is now the user's draft. They review it under Compare and deploy.", c.saveDraft(ctx, item, p.Edit)
	}
	if item.ID == "" {
		if item, err = c.Workspace.Create(c.caller, item.Kind, p.Path, nil); err != nil {
			return "", err
		}
	}
	turn, err := c.Copilot.ProposeForGuest(ctx, c.caller, item, p.Purpose, p.Code)
	switch {
	case err != nil:
		return "", err
	case turn.State != copilot.Pending:
		return "", told("That changes nothing, or the pipeline was edited meanwhile.")
	case !p.Apply || turn.HoldsCode:
		return checked + "\nThe change waits for the user to accept it, at " + c.PublicURL + "/?workspace=" + c.caller.Workspace + "#/pipelines/" + item.ID, nil
	}
	if _, _, err := c.Copilot.Accept(ctx, c.caller, item.ID, turn.ID, copilot.Acceptance{}); err != nil {
		return "", told("The change could not be applied, and waits for the user.") // a conflict's text may quote a cell
	}
	return checked + "\nThat is now in the user's draft.", nil
}

func (c client) saveDraft(ctx context.Context, item workspace.Item, edit Edit) (err error) {
	if item.ID == "" {
		_, err = c.Workspace.Create(c.caller, item.Kind, item.Path, edit.Files)
	} else {
		_, err = c.Workspace.Save(ctx, c.caller, item.ID, workspace.Save{Base: item.Version, After: edited(item, edit)})
	}
	return err
}
