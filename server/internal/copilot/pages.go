package copilot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/manual"
	"headrace/server/internal/workspace"
)

// PageRef is a place in the UI.
type PageRef struct {
	Title string `json:"title"`
	Link  string `json:"link" doc:"The address's fragment, such as #/runs/status=failed."`
}

// page is one that a model may open.
type page struct {
	title string
	needs workspace.Permission
}

// pages are by the first part of their address.
var pages = map[string]page{
	"items": {"Items", workspace.ViewItems}, "runs": {"Runs", workspace.ViewItems}, "inbox": {"Inbox", workspace.ViewItems},
	"schedules": {"Schedules", workspace.ViewItems}, "triggers": {"Webhooks", workspace.ViewItems}, "files": {"Files", workspace.ViewItems},
	"resources": {"Resources", workspace.ViewItems}, "variables": {"Variables", workspace.ViewItems}, "forks": {"Forks", workspace.ViewItems},
	"manual": {"Manual", workspace.ViewItems}, "settings": {"Settings", workspace.ViewItems},
	"compare": {"Compare and deploy", workspace.EditItems}, "trash": {"Trash", workspace.EditItems},
}

type openPageArguments struct {
	Page string `json:"page"`
	Of   string `json:"of,omitempty" jsonschema:"An item's path, a run's id or status, a folder of items, a file, a page of the manual or a tab of settings"`
}

func link(parts ...string) string {
	var address strings.Builder
	address.WriteString("#")
	for _, part := range parts {
		if part != "" {
			address.WriteString("/" + url.PathEscape(part))
		}
	}
	return address.String()
}

func (t *talk) pageTools() []agent.Findable {
	allowed := slices.DeleteFunc(slices.Sorted(maps.Keys(pages)), func(name string) bool { return t.caller.Need(pages[name].needs) != nil })
	names := strings.Join(allowed, ", ")
	tools := []agent.Findable{lookup(t.toolbox, "open_page", "Takes the user to a page: "+names+"; or to an item, with its kind as the page.",
		func(_ context.Context, in openPageArguments, call *ToolCall) (string, error) {
			opened, err := t.findPage(in, names)
			return showPage(call, opened, err)
		})}
	if t.caller.Need(workspace.EditItems) != nil {
		return tools
	}
	return append(tools, lookup(t.toolbox, "review_changes", "Opens Compare and deploy with this chat's edits chosen, for the user to review and deploy.",
		func(_ context.Context, _ struct{}, call *ToolCall) (string, error) {
			review, err := t.reviewPage()
			return showPage(call, review, err)
		}))
}

func showPage(call *ToolCall, page PageRef, err error) (string, error) {
	if call.Title = "Open " + cmp.Or(page.Title, "a page"); err != nil {
		return "", err
	}
	call.Page = &page
	return "The user is now shown " + page.Title + ".", nil
}

func (t *talk) findPage(in openPageArguments, names string) (PageRef, error) {
	known, isPage := pages[in.Page]
	switch {
	case !isPage && in.Of != "":
		item, err := t.itemAt(workspace.Kind(strings.TrimSuffix(strings.TrimSuffix(in.Page, "s"), "item")), in.Of)
		return PageRef{item.Path, link(itemPage(item.Kind), item.ID)}, err
	case !isPage || t.caller.Need(known.needs) != nil:
		return PageRef{}, fmt.Errorf("There is no page %q for this user. There are: %s.", in.Page, names)
	case in.Of == "":
		return PageRef{known.title, link(in.Page)}, nil
	}
	switch in.Page {
	case "runs":
		return t.runsPage(in.Of)
	case "items":
		return PageRef{in.Of, link(append([]string{in.Page}, strings.Split(in.Of, "/")...)...)}, nil
	case "manual":
		name, section, _ := strings.Cut(strings.TrimPrefix(in.Of, "#/manual/"), "/")
		if _, found := manual.Page(name); !found {
			return PageRef{}, fmt.Errorf("The manual has no page %q; search_docs gives links.", name)
		}
		return PageRef{known.title, link(in.Page, name, section)}, nil
	case "files", "settings":
		return PageRef{known.title, link(in.Page, in.Of)}, nil
	case "schedules", "triggers", "resources", "variables":
		item, err := t.itemAt(workspace.Kind(strings.TrimSuffix(in.Page, "s")), in.Of)
		return PageRef{item.Path, link(in.Page, item.ID)}, err
	}
	return PageRef{known.title, link(in.Page)}, nil
}

// itemPage returns the page that opens an item of a kind by its id.
func itemPage(kind workspace.Kind) string { return string(kind) + "s" }

func (t *talk) runsPage(of string) (PageRef, error) {
	if slices.Contains(append(workspace.UnfinishedStatuses(), "succeeded", "failed", "cancelled", "interrupted", "skipped", "missed"), of) {
		return PageRef{"Runs", link("runs", "status="+of)}, nil
	}
	if run, err := t.config.Workspace.FindRun(t.caller, of); err == nil {
		return PageRef{"A run of " + run.Path, link("runs", run.ID)}, nil
	}
	return PageRef{"Runs", link("runs", "path="+of)}, nil
}

// reviewPage is Compare and deploy with exactly the chat's drafts chosen. In a fork, once they are deployed there, it is that of the fork.
func (t *talk) reviewPage() (PageRef, error) {
	edits, err := t.Edits(t.caller, t.chat)
	var drafts, inFork []string
	for _, edit := range edits {
		switch {
		case edit.State == EditDraft:
			drafts = append(drafts, edit.ID)
		case t.caller.InFork() && (edit.State == EditDeployed || edit.State == EditDeleted && edit.Release > 0):
			inFork = append(inFork, edit.ID)
		}
	}
	switch title := pages["compare"].title; {
	case len(drafts) > 0:
		return PageRef{title, link(append([]string{"compare", string(workspace.FromDrafts)}, drafts...)...)}, err
	case len(inFork) > 0:
		return PageRef{title, link(append([]string{"compare", string(workspace.FromFork)}, inFork...)...)}, err
	}
	return PageRef{}, cmp.Or(err, errors.New("This chat has no edits that wait to be deployed."))
}
