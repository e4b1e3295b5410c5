package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

// Save is a person's edit to one item.
type Save struct {
	Base   int64        `json:"base" doc:"The version that the edit started from."`
	Before change.Files `json:"before,omitempty" doc:"The files that the edit started from; by default those of the base version."`
	After  change.Files `json:"after" doc:"Without layout.json, a pipeline's step ids and positions are carried over."`
	Typing bool         `json:"typing,omitempty" doc:"Joins the undo step of the typing just before."`
}

// Save applies a person's edit. One that cannot be merged is kept as a new item, which the Conflict names.
func (s *Service) Save(ctx context.Context, caller Caller, id string, save Save) (Item, error) {
	edit := change.ItemChange{Base: save.Base, Before: save.Before, After: save.After}
	err := s.db.View(func(tx *store.Tx) error {
		v, err := seeToChange(tx, caller, id)
		edit.Kind, edit.Path = string(v.Kind), v.Path
		if err == nil && len(edit.Before) == 0 {
			edit.Before, err = filesAt(tx, caller, id, save.Base)
		}
		return err
	})
	if err != nil {
		return Item{}, err
	}
	rules := s.kinds[kindOf(edit)]
	if err := rules.admit(caller, edit.After); err != nil {
		return Item{}, err
	}
	if edit.Before == nil {
		return Item{}, s.keepCopy(caller, edit, Refuse(Conflict, "%q has no version %d to merge this edit from.", edit.Path, save.Base))
	}
	if err := rules.check(edit.Before); err != nil {
		return Item{}, err
	}
	options := ApplyOptions{Origin: Editor, id: id}
	if save.Typing {
		options.Origin = Typing
	}
	applied, err := s.Apply(ctx, caller, change.Change{Items: []change.ItemChange{edit}}, options)
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Reason == Conflict {
		err = s.keepCopy(caller, edit, refusal)
	}
	if err != nil {
		return Item{}, err
	}
	return applied[0], nil
}

// keepCopy saves a refused edit as an item of its own, once however often it is sent, and says so in the refusal.
func (s *Service) keepCopy(caller Caller, edit change.ItemChange, refusal *Error) error {
	const roomForSuffix = 30
	name := []rune(edit.Path)
	stem := string(name[:min(len(name), maxPathLength-roomForSuffix)])
	err := s.db.Update(func(tx *store.Tx) error {
		for n := 1; ; n++ {
			path := stem + " (" + numbered("conflicting copy", n) + ")"
			var copied Item
			holder, err := peekAt(tx, caller, kindOf(edit), path)
			if err == nil && holder.ID == "" {
				copied, err = s.create(tx, caller, kindOf(edit), path, edit.After)
			} else if err == nil && holder.knownTo(caller) {
				copied, err = load(tx, caller, holder.ID)
			}
			if err != nil || maps.Equal(copied.Files, edit.After) {
				refusal.Copy = &copied.Summary
				return err
			}
		}
	})
	if err != nil {
		return err
	}
	refusal.Message += fmt.Sprintf(" Your edit was saved as %q.", refusal.Copy.Path)
	return refusal
}
