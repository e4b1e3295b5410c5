package copilot

import (
	"context"
	"errors"
	"slices"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/plan"
)

// storedDraft is a workspace's pipeline as a turn's Draft.
type storedDraft struct {
	active         *activeTurn
	pipeline, turn string
	edits          []change.ItemChange
}

func (d *storedDraft) item() (workspace.Item, error) {
	return d.active.service.config.Workspace.Get(d.active.caller, d.pipeline)
}

func (d *storedDraft) Await(ctx context.Context, known change.Files) (change.Files, error) {
	item, err := d.item()
	if err != nil {
		return nil, err
	}
	// Half-typed code is no step yet, and shows only as a new error.
	before := change.Open(known, check.Options{})
	if now := before.Edited(item.Files); !differ(before, now) && len(change.NewErrors(before, now)) == 0 {
		return item.Files, nil
	}
	d.active.update(func(t *Turn) { t.State = Paused })
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-d.active.resume:
	}
	item, err = d.item()
	return item.Files, err
}

func (d *storedDraft) Apply(ctx context.Context, before, after change.Files, cells []string) error {
	edit := change.ItemChange{Before: before, After: after}
	return d.commit(ctx, edit, workspace.Copilot, append(slices.Clip(d.edits), edit), cells)
}

func (d *storedDraft) Undo(ctx context.Context) error {
	last := d.edits[len(d.edits)-1]
	// Going back may bring back an error that the edit had mended, which is no reason to refuse it.
	return d.commit(ctx, change.ItemChange{Before: last.After, After: last.Before}, workspace.Editor, d.edits[:len(d.edits)-1], nil)
}

// commit applies an edit and records the turn's edits with it, so that they can be reverted even after a crash.
func (d *storedDraft) commit(ctx context.Context, edit change.ItemChange, origin workspace.Origin, edits []change.ItemChange, cells []string) error {
	item, err := d.item()
	if err != nil {
		return err
	}
	edit.Path, edit.Base = item.Path, item.Version
	caller, key := d.active.caller, chatKey(d.active.caller, d.pipeline, d.turn)
	_, err = d.active.service.config.Workspace.Apply(context.WithoutCancel(ctx), caller, change.Change{Items: []change.ItemChange{edit}}, workspace.ApplyOptions{
		Origin: origin,
		Also: func(tx *store.Tx) error {
			turn, err := getTurn(tx, caller, d.pipeline, d.turn)
			turn.Revertible = len(edits) > 0
			return errors.Join(err, turns.Put(tx, key, turn), liveEdits.Put(tx, key, edits), keepRestored(tx, key, cells))
		},
	})
	if err != nil {
		return err
	}
	d.edits = edits
	d.active.update(func(t *Turn) { t.Revertible = len(edits) > 0 })
	return nil
}

// Revert takes back all that a turn applied, as one undo step, and keeps the user's own edits.
func (s *Service) Revert(ctx context.Context, caller workspace.Caller, pipeline, id string) (Turn, workspace.Item, error) {
	turn, err := s.Stop(caller, pipeline, id)
	if err != nil {
		return Turn{}, workspace.Item{}, err
	}
	if !turn.Revertible {
		return Turn{}, workspace.Item{}, workspace.Refuse(workspace.Conflict, "This turn has applied nothing that could be reverted.")
	}
	item, err := s.config.Workspace.Get(caller, pipeline)
	if err != nil {
		return Turn{}, workspace.Item{}, err
	}
	key := chatKey(caller, pipeline, id)
	var edits []change.ItemChange
	err = s.config.Store.View(func(tx *store.Tx) error {
		edits, _, err = liveEdits.Get(tx, key)
		return err
	})
	if err != nil {
		return Turn{}, workspace.Item{}, err
	}
	files := item.Files
	for _, edit := range slices.Backward(edits) {
		var conflicts []change.Conflict
		if files, conflicts = without(edit, files, item.Facts); len(conflicts) > 0 {
			refusal := workspace.Refuse(workspace.Conflict, "The turn cannot be reverted without losing a later edit: %s.", conflicts[0].Message)
			refusal.Conflicts = conflicts
			return Turn{}, workspace.Item{}, refusal
		}
	}
	turn = turn.settled(Reverted)
	turn.Revertible = false
	inverse := change.Change{Items: []change.ItemChange{{Path: item.Path, Base: item.Version, Before: item.Files, After: files}}}
	applied, err := s.config.Workspace.Apply(ctx, caller, inverse, workspace.ApplyOptions{
		Origin: workspace.Editor,
		Also:   func(tx *store.Tx) error { return errors.Join(liveEdits.Delete(tx, key), s.putTurn(tx, caller, turn)) },
	})
	if err != nil {
		return Turn{}, workspace.Item{}, err
	}
	return turn, applied[0], nil
}

// without takes an edit out of files. If the user has since made another step the result, as
// adding one does, that stays the result.
func without(edit change.ItemChange, files change.Files, facts plan.Facts) (change.Files, []change.Conflict) {
	inverse := change.ItemChange{Before: edit.After, After: edit.Before}
	reverted, conflicts := inverse.Onto(files, facts)
	if len(conflicts) == 0 {
		return reverted, nil
	}
	after := change.Open(edit.After, check.Options{Facts: facts})
	if result := after.Edited(edit.Before).Graph.Result; result != nil {
		if sameResult, err := after.SetResult(*result); err == nil {
			inverse.Before = sameResult
			return inverse.Onto(files, facts)
		}
	}
	return nil, conflicts
}
