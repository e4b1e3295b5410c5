package copilot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/hub"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

// chatDesk is the author.Desk of a talk. An edit to the chat's own item waits in the turn's files to be proposed.
// Any other goes to the user's draft, once they approve.
type chatDesk struct {
	*talk
	// cleared is the test that the user approved together with a write.
	cleared ToolCall
}

// authoring returns a session in which the model writes items of some kinds, or of all. The turn's bookmarks keep what it knows.
func (t *talk) authoring(kinds ...workspace.Kind) *author.Session {
	host := t.hostOf(t.caller)
	host.WorkflowFacts = t.workflowFacts
	t.session = author.NewSession(&chatDesk{talk: t}, author.Crafts(host, kinds...))
	return t.session
}

func (s *Service) hostOf(caller workspace.Caller) author.Host {
	return author.Host{
		Runner: s.config.Runner, Folder: s.config.Workspace.Folder(caller), Connections: s.connectionsOf(caller), Library: s.libraryOf(caller),
		Hub: func(ctx context.Context) (hub.Scripts, error) {
			offer, err := s.config.Hub.Offer(ctx, caller)
			return offer.Scripts, err
		},
		WorkflowFacts: func(ctx context.Context, files change.Files) (openflow.Facts, error) {
			return s.config.Jobs.WorkflowFacts(ctx, caller, files)
		},
	}
}

// libraryOf adds the cells that replies have put in a pipeline.
func (s *Service) libraryOf(caller workspace.Caller) author.Library {
	library := author.LibraryOf(s.config.Workspace, s.config.Jobs, caller)
	read := library.Read
	library.Read = func(ctx context.Context, ref author.Ref) (author.Item, error) {
		item, err := read(ctx, ref)
		if err != nil {
			return item, err
		}
		draft, err := s.config.Workspace.At(caller, ref.Kind, ref.Path)
		if err == nil {
			item.Restored, err = s.restoredIn(caller, draft.ID)
		}
		return item, err
	}
	return library
}

func (s *Service) restoredIn(caller workspace.Caller, item string) ([]string, error) {
	cells, err := fetchAll(s.config.Store, restored, caller.Key(item))
	return slices.Concat(cells...), err
}

// isOpen reports whether a ref names the chat's own item.
func (t *talk) isOpen(ref author.Ref) bool {
	return t.item.ID != "" && ref == author.Ref{Kind: t.item.Kind, Path: t.item.Path}
}

// itemOf returns an item as the turn has it, or the zero Item if there is none.
func (t *talk) itemOf(ref author.Ref) (workspace.Item, error) {
	if item := t.item; t.isOpen(ref) {
		item.Files = t.files
		return item, nil
	}
	item, err := t.config.Workspace.At(t.caller, ref.Kind, ref.Path)
	if isRefusal(err, workspace.NotFound) {
		return workspace.Item{}, nil
	}
	return item, err
}

func (d *chatDesk) Read(_ context.Context, ref author.Ref) (author.Item, error) {
	// A call that is taken up after a restart finds its item as it did before it wrote.
	if found := d.marked.Overwritten; found != nil && found.Ref == ref {
		return *found, nil
	}
	item, err := d.itemOf(ref)
	if err != nil || item.ID == "" {
		return author.Item{Ref: ref}, err
	}
	cells, err := d.restoredIn(d.caller, item.ID)
	return author.Item{Ref: ref, Files: item.Files, Facts: item.Facts, Restored: cells}, err
}

func (d *chatDesk) Write(ctx context.Context, edit author.Edit) error {
	if err := cmp.Or(workspace.CheckPath(d.caller, edit.Kind, edit.Path), d.config.Workspace.Admit(d.caller, edit.Kind, edit.After)); err != nil {
		return err
	}
	if d.isOpen(edit.Ref) {
		d.files = edit.After
		return nil
	}
	call := itemCall("write", "Change", edit.Ref, edit.After, edit.TestInput)
	if edit.Before == nil {
		call.Title = "Create the " + edit.String()
	}
	if edit.Tests {
		drafts, err := d.draftsUsedBy(edit.Ref, edit.After)
		if err != nil {
			return err
		}
		call.Title += withDrafts(drafts)
	}
	call.Diff = change.CompareFiles(edit.Before, edit.After)
	var failure error
	runs := edit.Tests || edit.Kind == workspace.AppKind // an open editor previews the draft at once
	_, err := d.toolbox.perform(ctx, &call, Question{About: Calling, Mutates: true, Runs: runs, ForChat: true}, func() (agent.Finding, error) {
		failure = d.save(ctx, edit, &call)
		return agent.Finding{Text: d.config.Workspace.Describe(edit.Kind, edit.Before, edit.After)}, failure
	})
	if err = cmp.Or(err, failure, call.refusal()); err == nil && edit.Tests {
		d.cleared = itemCall("test", "Test", edit.Ref, edit.After, edit.TestInput)
	}
	return err
}

// itemCall returns the card of a call that is about some files of an item.
func itemCall(name, verb string, ref author.Ref, files change.Files, input []byte) ToolCall {
	return ToolCall{
		Name: name, Source: ownSource, Title: fmt.Sprintf("%s the %s", verb, ref), Input: unambiguous(cmp.Or(string(input), "{}")),
		Item: &ItemRef{Kind: ref.Kind, Path: ref.Path, Digest: workspace.Digest(files)},
	}
}

// refusal is what a Desk returns for a call that was not carried out.
func (c ToolCall) refusal() error {
	switch c.State {
	case CallDeclined:
		return author.ErrDeclined
	case CallFailed:
		return workspace.Refuse(workspace.Invalid, "%s", c.Result)
	}
	return nil
}

// save puts an edit in the user's draft, merged with what they have done since the model read it.
func (d *chatDesk) save(ctx context.Context, edit author.Edit, call *ToolCall) error {
	found, err := d.Read(ctx, edit.Ref)
	item, unread := d.itemOf(edit.Ref)
	if err = errors.Join(err, unread); err == nil {
		err = d.markOverwritten(found)
	}
	if err != nil {
		return err
	}
	space, caller := d.config.Workspace, d.caller.Through(workspace.ViaCopilot)
	record := func(tx *store.Tx) error {
		call.Item = &ItemRef{ID: item.ID, Kind: item.Kind, Path: item.Path, Digest: call.Item.Digest}
		id, err := tx.NewID()
		return cmp.Or(err, keepRestored(tx, chatKey(caller, item.ID, id), edit.Restored), d.noteEdit(tx, item.Summary, edit.Before == nil))
	}
	switch {
	case item.ID == "" && edit.Before == nil:
		if item, err = space.Create(caller, edit.Kind, edit.Path, edit.After); err != nil {
			return err
		}
		return d.config.Store.Update(record)
	case edit.Before == nil && found.Files == nil: // it was created just before a restart
		return d.config.Store.Update(record)
	case edit.Before == nil:
		return workspace.Refuse(workspace.Conflict, "The %s has been created meanwhile. Read it, or choose another path.", edit.Ref)
	}
	edited := change.ItemChange{Kind: string(edit.Kind), Path: edit.Path, Base: item.Version, Before: edit.Before, After: edit.After}
	_, err = space.Apply(context.WithoutCancel(ctx), caller, change.Change{Items: []change.ItemChange{edited}}, workspace.ApplyOptions{Origin: workspace.Copilot, Also: record})
	// Their own messages may quote the user's values.
	if isRefusal(err, workspace.Conflict) || isRefusal(err, workspace.AddsErrors) {
		return workspace.Refuse(workspace.Conflict, "Nothing was saved: the user has edited the same part of the %s meanwhile. Read it again, and keep their edit.", edit.Ref)
	}
	return err
}

// craftsOf returns the craft of a kind, if it has one, for showing items and not for checking them.
func craftsOf(kind workspace.Kind) []author.Craft { return author.Crafts(author.Host{}, kind) }
