package copilot

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"headrace/server/internal/author"
	"headrace/server/internal/jobs"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

// usableDrafts lists the drafts that stand in for deployed versions in a chat: those that it wrote and,
// in a workspace chat, the user's that have never been deployed.
func (t *talk) usableDrafts() (usable []workspace.Summary, err error) {
	edits, err := fetchAll(t.config.Store, chatEdits, chatKey(t.caller, t.chat))
	if err != nil {
		return nil, err
	}
	for _, kind := range []workspace.Kind{workspace.ScriptKind, workspace.WorkflowKind, workspace.PipelineKind} {
		items, err := t.config.Workspace.List(t.caller, kind)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			written := slices.ContainsFunc(edits, func(edit ChatEdit) bool { return edit.ID == item.ID })
			if item.Draft && (written || item.Release == 0 && t.item.ID == "") {
				usable = append(usable, item)
			}
		}
	}
	return usable, nil
}

// draftsUsedBy returns the usable drafts that some files name as a step or an import, and those that these name.
func (t *talk) draftsUsedBy(user author.Ref, files change.Files) (used jobs.Drafts, err error) {
	if user.Kind == workspace.PipelineKind {
		return nil, nil
	}
	unused, err := t.usableDrafts()
	for texts := slices.Collect(maps.Values(files)); err == nil; {
		at := slices.IndexFunc(unused, func(draft workspace.Summary) bool {
			// An import may be relative, and Python's has dots.
			named := regexp.MustCompile(`(^|[/.]|path['"]?: *['"]?)` + regexp.QuoteMeta(path.Base(draft.Path)) + `([^\w(]|$)`)
			return user != author.Ref{Kind: draft.Kind, Path: draft.Path} && slices.ContainsFunc(texts, named.MatchString)
		})
		if at < 0 {
			break
		}
		var item workspace.Item
		item, err = t.itemOf(author.Ref{Kind: unused[at].Kind, Path: unused[at].Path})
		used, unused = append(used, jobs.Draft{Summary: item.Summary, Files: item.Files}), slices.Delete(unused, at, at+1)
		texts = slices.AppendSeq(texts, maps.Values(item.Files))
	}
	return used, err
}

func (t *talk) workflowFacts(ctx context.Context, files change.Files) (openflow.Facts, error) {
	drafts, err := t.draftsUsedBy(author.Ref{}, files)
	if err != nil {
		return openflow.Facts{}, err
	}
	return t.config.Jobs.WorkflowFacts(ctx, t.caller, files, drafts...)
}

// withDrafts ends the title of a call that runs drafts besides its own item, so that the user approves those too.
func withDrafts(drafts jobs.Drafts) string {
	if len(drafts) == 0 {
		return ""
	}
	var paths []string
	for _, draft := range drafts {
		paths = append(paths, draft.Path)
	}
	return ", running your draft of " + strings.Join(paths, ", ")
}
