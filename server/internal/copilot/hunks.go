package copilot

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"headrace/server/internal/author"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// CodeSides are the code at a place as it is, and as it would be with all of a proposal applied.
type CodeSides struct {
	Code     string `json:"code"`
	Proposed string `json:"proposed"`
}

// CodeReview is a pending change to one text, laid over the edits that were made since.
type CodeReview struct {
	CodeSides
	Overlaps bool `json:"overlaps,omitempty" doc:"Some lines were edited since, at or next to a change. Applying that change replaces the edit."`
}

// CodeDecision says how far a review has come: an applied hunk is on both sides, and a discarded one on neither.
type CodeDecision struct {
	CodeSides
	Place  author.CodePlace `json:"place,omitzero"`
	Before string           `json:"before" doc:"The code that the hunks were applied to."`
}

// pendingChange returns a turn's change to its item.
func (s *Service) pendingChange(caller workspace.Caller, chat, id string) (workspace.Item, change.ItemChange, error) {
	item, err := s.config.Workspace.Get(caller, chat)
	if err != nil {
		return item, change.ItemChange{}, err
	}
	turn, err := s.turn(caller, chat, id)
	if err == nil {
		err = turn.checkPending()
	}
	if err != nil {
		return item, change.ItemChange{}, err
	}
	proposal := turn.Change.Items[0]
	proposal.Path = item.Path // it may have been renamed
	return item, proposal, nil
}

// ReviewCode returns what a pending change would do to the code at a place as it now is. It changes nothing.
func (s *Service) ReviewCode(caller workspace.Caller, chat, id string, place author.CodePlace) (CodeReview, error) {
	item, proposal, err := s.pendingChange(caller, chat, id)
	if err != nil {
		return CodeReview{}, err
	}
	var versions [3]author.Source
	for i, files := range []change.Files{proposal.Before, item.Files, proposal.After} {
		if versions[i], err = place.Read(item.Kind, place.Padded(files)); err != nil {
			return CodeReview{}, err
		}
	}
	before, now, after := versions[0], versions[1], versions[2]
	if now.Language != before.Language {
		return CodeReview{}, workspace.Refuse(workspace.Conflict, "This change is to code in another language. Switch back, or discard it.")
	}
	proposed, conflicts := change.TextMerger(change.MergePreferringTheirs).Merge(before.Code, now.Code, after.Code)
	return CodeReview{CodeSides{now.Code, proposed}, len(conflicts) > 0}, nil
}

// DecideCode applies hunks as one undo step and drops others. The turn stays pending while any are left.
func (s *Service) DecideCode(ctx context.Context, caller workspace.Caller, chat, id string, decision CodeDecision) (turn Turn, item workspace.Item, err error) {
	item, left, err := s.pendingChange(caller, chat, id)
	if err != nil {
		return turn, item, err
	}
	var faults []error
	_, wasThere := left.Before[decision.Place.File]
	_, staysThere := left.After[decision.Place.File]
	comesOrGoes := wasThere != staysThere
	with := func(files change.Files, code string) change.Files {
		files, err := decision.Place.Write(item.Kind, decision.Place.Padded(files), code)
		if faults = append(faults, err); code == "" && comesOrGoes {
			files = maps.Clone(files)
			delete(files, decision.Place.File)
		}
		return files
	}
	edit := change.ItemChange{Kind: left.Kind, Path: item.Path, Base: item.Version, Before: with(item.Files, decision.Before), After: with(item.Files, decision.Code)}
	left.Before, left.After = with(left.Before, decision.Code), with(left.After, decision.Proposed)
	if err := cmp.Or(faults...); err != nil {
		return turn, item, err
	}
	applies := decision.Code != decision.Before
	record := func(tx *store.Tx) error {
		if turn, err = getTurn(tx, caller, chat, id); err != nil {
			return err
		}
		if err := turn.checkPending(); err != nil {
			return err
		}
		turn.Change.Items[0], turn.PartlyApplied = left, turn.PartlyApplied || applies
		// A step's code may be quoted differently on the two sides.
		isLast := decision.Place.Step != "" && turn.Place != nil && *turn.Place == decision.Place && decision.Code == decision.Proposed
		if turn.Revision++; isLast || maps.Equal(left.Before, left.After) {
			turn = turn.settled(Dismissed)
		}
		if applies {
			err = workspace.Audit(tx, caller.Through(workspace.ViaCopilot), "accept change", item.Path)
		}
		return errors.Join(err, s.putTurn(tx, caller, turn))
	}
	if !applies {
		err = s.config.Store.Update(record)
		return turn, item, err
	}
	applied, err := s.config.Workspace.Apply(ctx, caller, change.Change{Items: []change.ItemChange{edit}}, workspace.ApplyOptions{Origin: workspace.Copilot, Also: record})
	if err != nil {
		return Turn{}, item, err
	}
	return turn, applied[0], nil
}
