package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/plan"
)

// Origin says how a version came about.
type Origin string

// The origins.
const (
	Editor Origin = "editor"
	// Typing joins the undo step of the typing just before it.
	Typing Origin = "typing"
	// Copilot is refused if it adds an error.
	Copilot Origin = "copilot"
	undone  Origin = "undo"
	redone  Origin = "redo"
)

// ApplyOptions qualify a change.
type ApplyOptions struct {
	Origin Origin
	// Also writes other records in the change's transaction. Its error cancels the change.
	Also func(*store.Tx) error
}

// outcome is what a change makes of one item.
type outcome struct {
	current Item
	files   change.Files
	// drifted means that the item had been edited since the change's base.
	drifted bool
	// facts were found while checking the change, if it was checked.
	facts plan.Facts
}

var errOvertaken = errors.New("the item changed while a change to it was being prepared")

// Apply makes a change to existing items as one undo step, and returns them. An item that has
// drifted from the change's base is merged; on a Conflict no item is touched.
func (s *Service) Apply(ctx context.Context, caller Caller, c change.Change, options ApplyOptions) ([]Item, error) {
	// Checking may read data, so it is done outside the transaction, and again if the item moves on.
	for ctx.Err() == nil {
		outcomes := make([]outcome, len(c.Items))
		for i, item := range c.Items {
			if slices.ContainsFunc(c.Items[:i], func(other change.ItemChange) bool { return other.Path == item.Path }) {
				return nil, Refuse(Invalid, "The change names %q twice.", item.Path)
			}
			var err error
			if outcomes[i], err = s.prepare(ctx, caller, item, options.Origin); err != nil {
				return nil, err
			}
		}
		var applied []Item
		err := s.db.Update(func(tx *store.Tx) (err error) {
			applied, err = s.commit(tx, caller, outcomes, options)
			return err
		})
		if !errors.Is(err, errOvertaken) {
			return applied, err
		}
	}
	return nil, ctx.Err()
}

func (s *Service) prepare(ctx context.Context, caller Caller, c change.ItemChange, origin Origin) (outcome, error) {
	if err := checkFiles(c.After); err != nil {
		return outcome{}, err
	}
	var current Item
	err := s.db.View(func(tx *store.Tx) error {
		summary, err := findAt(tx, caller, c.Path)
		if err == nil {
			current, err = load(tx, caller, summary.ID)
		}
		return err
	})
	if err != nil {
		return outcome{}, err
	}
	if c.After[change.LayoutFile] == "" {
		c.After = change.Open(c.Before, check.Options{}).Edited(c.After).Files()
	}
	result := outcome{current: current, drifted: c.Base != current.Version}
	if result.files, err = merge(c, current); err != nil || origin != Copilot {
		return result, err
	}
	result.facts, err = s.checkAddsNoError(ctx, caller, current, result.files)
	return result, err
}

func merge(c change.ItemChange, current Item) (change.Files, error) {
	files, conflicts := c.Onto(current.Files, current.Facts)
	if len(conflicts) > 0 {
		refusal := Refuse(Conflict, "%q was edited in the meantime, and the two edits cannot both be kept: %s.", current.Path, conflicts[0].Message)
		refusal.Conflicts = conflicts
		return nil, refusal
	}
	return files, nil
}

// checkAddsNoError judges both sides by the data as it is now, and returns the facts of the new side.
func (s *Service) checkAddsNoError(ctx context.Context, caller Caller, current Item, files change.Files) (plan.Facts, error) {
	old, err := s.runner.Check(ctx, s.request(caller, current.Files[change.CodeFile], current.Facts))
	if err != nil {
		return nil, err
	}
	edited, err := s.runner.Check(ctx, s.request(caller, files[change.CodeFile], union(current.Facts, old.Facts)))
	if err != nil {
		return nil, err
	}
	before := change.Open(current.Files, check.Options{Facts: union(old.Facts, edited.Facts)})
	if added := change.NewErrors(before, before.Edited(files)); len(added) > 0 {
		return nil, Refuse(AddsErrors, "The change cannot be accepted, because it adds an error: %s.", added[0].Message)
	}
	return edited.Facts, nil
}

func (s *Service) commit(tx *store.Tx, caller Caller, outcomes []outcome, options ApplyOptions) ([]Item, error) {
	var changed []outcome
	for _, o := range outcomes {
		summary, err := find(tx, caller, o.current.ID)
		if err != nil {
			return nil, err
		}
		if summary.Version != o.current.Version {
			return nil, errOvertaken
		}
		if maps.Equal(o.files, o.current.Files) {
			continue
		}
		changed = append(changed, o)
		err = s.addVersion(tx, caller, summary, o.files, options.Origin)
		if err == nil && o.facts != nil {
			err = savedFacts.Put(tx, caller.Key(summary.ID), o.facts)
		}
		if err != nil {
			return nil, err
		}
	}
	err := s.remember(tx, caller, changed, options.Origin)
	if err == nil && options.Also != nil {
		err = options.Also(tx)
	}
	applied := make([]Item, len(outcomes))
	for i := 0; i < len(outcomes) && err == nil; i++ {
		applied[i], err = load(tx, caller, outcomes[i].current.ID)
	}
	return applied, err
}

// Save is a person's edit to one item.
type Save struct {
	Base   int64        `json:"base" doc:"The version that the edit started from."`
	Before change.Files `json:"before,omitempty" doc:"The files that the edit started from; by default those of the base version."`
	After  change.Files `json:"after" doc:"Without layout.json, step ids and positions are carried over."`
	Typing bool         `json:"typing,omitempty" doc:"Joins the undo step of the typing just before."`
}

// Save applies a person's edit. One that cannot be merged is kept as a new item, which the Conflict names.
func (s *Service) Save(ctx context.Context, caller Caller, id string, save Save) (Item, error) {
	if err := checkFiles(save.After); err != nil {
		return Item{}, err
	}
	edit := change.ItemChange{Base: save.Base, Before: save.Before, After: save.After}
	err := s.db.View(func(tx *store.Tx) error {
		summary, err := find(tx, caller, id)
		edit.Path = summary.Path
		if err == nil && len(edit.Before) == 0 {
			edit.Before, err = filesAt(tx, caller, id, save.Base)
		}
		return err
	})
	if err != nil {
		return Item{}, err
	}
	if edit.Before == nil {
		return Item{}, s.keepCopy(caller, edit, Refuse(Conflict, "%q has no version %d to merge this edit from.", edit.Path, save.Base))
	}
	if err := checkFiles(edit.Before); err != nil {
		return Item{}, err
	}
	options := ApplyOptions{Origin: Editor}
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
			summary, err := findAt(tx, caller, path)
			if errors.Is(err, errNoItem) {
				copied, err = s.create(tx, caller, path, edit.After)
			} else if err == nil {
				copied, err = load(tx, caller, summary.ID)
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
