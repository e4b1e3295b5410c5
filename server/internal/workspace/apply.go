package workspace

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"headrace/server/internal/store"
	"headrace/shared/change"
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
	// merged has taken in what others deployed.
	merged    Origin = "merge"
	discarded Origin = "discard"
	deployed  Origin = "deploy"
)

// ApplyOptions qualify a change.
type ApplyOptions struct {
	Origin Origin
	// Also writes other records in the change's transaction. Its error cancels the change.
	Also func(*store.Tx) error
	// id names the item of a change that has only one, which a rename may meanwhile take from its path.
	id string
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
			if slices.ContainsFunc(c.Items[:i], func(other change.ItemChange) bool { return other.Path == item.Path && kindOf(other) == kindOf(item) }) {
				return nil, Refuse(Invalid, "The change names %q twice.", item.Path)
			}
			var err error
			if outcomes[i], err = s.prepare(ctx, caller, item, options); err != nil {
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

func kindOf(c change.ItemChange) Kind { return cmp.Or(Kind(c.Kind), PipelineKind) }

func (s *Service) prepare(ctx context.Context, caller Caller, c change.ItemChange, options ApplyOptions) (outcome, error) {
	current, err := reading(s, func(tx *store.Tx) (Item, error) {
		if options.id != "" {
			return load(tx, caller, options.id)
		}
		return loadAt(tx, caller, kindOf(c), c.Path)
	})
	if err != nil {
		return outcome{}, err
	}
	rules := s.kinds[current.Kind]
	if err := cmp.Or(caller.NeedWrite(current.Path), rules.admit(caller, c.After)); err != nil {
		return outcome{}, err
	}
	c.After = rules.complete(c.Before, c.After)
	result := outcome{current: current, drifted: c.Base != current.Version}
	if result.files, err = s.merge(c, current); err != nil || options.Origin != Copilot || current.Kind != PipelineKind {
		return result, err
	}
	result.facts, err = s.checkAddsNoError(ctx, caller, current, result.files)
	return result, err
}

func (s *Service) merge(c change.ItemChange, current Item) (files change.Files, err error) {
	var conflicts []change.Conflict
	if current.Kind == PipelineKind { // whose facts show the errors that only both edits together make
		files, conflicts = c.Onto(current.Files, current.Facts)
	} else {
		files, conflicts = s.kinds[current.Kind].merge(c.Before, current.Files, c.After)
	}
	if len(conflicts) > 0 {
		return nil, conflicting(conflicts, "%q was edited in the meantime", current.Path)
	}
	return files, nil
}

func conflicting(conflicts []change.Conflict, format string, args ...any) *Error {
	refusal := Refuse(Conflict, format+", and the two edits cannot both be kept: %s.", append(args, conflicts[0].Message)...)
	refusal.Conflicts = conflicts
	return refusal
}

func (s *Service) commit(tx *store.Tx, caller Caller, outcomes []outcome, options ApplyOptions) ([]Item, error) {
	var parts []itemStep
	joining := alone
	for _, o := range outcomes {
		v, err := seeToChange(tx, caller, o.current.ID)
		if err != nil {
			return nil, err
		}
		if v.summary().Version != o.current.Version {
			return nil, errOvertaken
		}
		if maps.Equal(o.files, o.current.Files) {
			continue
		}
		number, err := s.addVersion(tx, caller, v, o.files, options.Origin)
		if err == nil && o.facts != nil {
			err = savedFacts.Put(tx, caller.ownKey(v.ID), o.facts)
		}
		if err != nil {
			return nil, err
		}
		parts = append(parts, itemStep{Item: v.ID, From: o.current.Version, To: number})
		// Typing that was merged with another tab's stays apart, so that undoing it spares the other's.
		if rules := s.kinds[v.Kind]; options.Origin == Typing && len(outcomes) == 1 && !o.drifted {
			if joining = typed; maps.Equal(rules.essential(o.files), rules.essential(o.current.Files)) {
				joining = placed
			}
		}
	}
	err := s.remember(tx, caller, parts, joining)
	if err == nil && options.Also != nil {
		err = options.Also(tx)
	}
	applied := make([]Item, len(outcomes))
	for i := 0; i < len(outcomes) && err == nil; i++ {
		applied[i], err = load(tx, caller, outcomes[i].current.ID)
	}
	return applied, err
}
