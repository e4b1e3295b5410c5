package copilot

import (
	"errors"
	"slices"

	"headrace/server/internal/author"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/ops"
)

// ApproveCode lets the code steps of a pending change run, so that its rows can be seen before it is accepted.
func (s *Service) ApproveCode(caller workspace.Caller, pipeline, id string) (turn Turn, err error) {
	item, err := s.config.Workspace.Get(caller, pipeline)
	if err != nil {
		return Turn{}, err
	}
	err = s.config.Store.Update(func(tx *store.Tx) error {
		if turn, err = getTurn(tx, caller, pipeline, id); err != nil {
			return err
		}
		if err := turn.checkPending(); err != nil {
			return err
		}
		turn.HoldsCode = false
		return errors.Join(s.putTurn(tx, caller, turn), workspace.Audit(tx, caller.Through(workspace.ViaCopilot), "approve code", item.Path))
	})
	return turn, err
}

// heldSteps keeps all unsaved code steps from running while a proposal has one that is not approved.
// That covers each part, mending and merge of the proposal.
func (s *Service) heldSteps(caller workspace.Caller, pipeline string, saved, asked *change.Pipeline) (held []string, err error) {
	steps := author.Unapproved(saved, asked, ops.RunsCode)
	if len(steps) == 0 {
		return nil, nil
	}
	err = s.config.Store.View(func(tx *store.Tx) error {
		chat, err := turns.List(tx, chatKey(caller, pipeline))
		if slices.ContainsFunc(chat, func(turn Turn) bool { return turn.HoldsCode }) {
			held = steps
		}
		return err
	})
	return held, err
}
