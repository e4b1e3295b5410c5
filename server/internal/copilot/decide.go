package copilot

import (
	"context"
	"errors"
	"strings"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// Acceptance says what to accept, if not the proposal as it stands.
type Acceptance struct {
	Before change.Files `json:"before,omitempty" doc:"What after starts from; by default what the proposal does."`
	After  change.Files `json:"after,omitempty" doc:"A part of the proposal, or a mended or merged version of it."`
}

// Rejection says why a proposal was turned down.
type Rejection struct {
	Note string `json:"note,omitempty" maxLength:"2000" doc:"The model is told this with the next message."`
}

// Accept adds a pending change to its item as one undo step, merged with any edits made since.
// If it cannot be merged, or would add an error, it stays pending.
func (s *Service) Accept(ctx context.Context, caller workspace.Caller, chat, id string, part Acceptance) (Turn, workspace.Item, error) {
	item, pending, err := s.pendingChange(caller, chat, id)
	if err != nil {
		return Turn{}, workspace.Item{}, err
	}
	var turn Turn
	proposal := change.Change{Items: []change.ItemChange{pending}}
	if part.After != nil {
		proposal.Items[0].After = part.After
		if part.Before != nil {
			proposal.Items[0].Before = part.Before
		}
	}
	applied, err := s.config.Workspace.Apply(ctx, caller, proposal, workspace.ApplyOptions{
		Origin: workspace.Copilot,
		Also: func(tx *store.Tx) (err error) {
			if turn, err = s.settle(tx, caller, chat, id, Accepted, ""); err != nil {
				return err
			}
			if err := workspace.Audit(tx, caller.Through(workspace.ViaCopilot), "accept change", item.Path); err != nil || !turn.Revertible {
				return err
			}
			// This is the rest of a Live turn, and is reverted with it.
			key := chatKey(caller, chat, id)
			edits, _, err := liveEdits.Get(tx, key)
			return errors.Join(err, liveEdits.Put(tx, key, append(edits, proposal.Items[0])))
		},
	})
	if err != nil {
		return Turn{}, workspace.Item{}, err
	}
	return turn, applied[0], nil
}

// Dismiss drops a pending change.
func (s *Service) Dismiss(caller workspace.Caller, chat, id string, why Rejection) (turn Turn, err error) {
	err = s.config.Store.Update(func(tx *store.Tx) error {
		turn, err = s.settle(tx, caller, chat, id, Dismissed, strings.TrimSpace(why.Note))
		return err
	})
	return turn, err
}

func (s *Service) settle(tx *store.Tx, caller workspace.Caller, chat, id string, state State, note string) (Turn, error) {
	turn, err := getTurn(tx, caller, chat, id)
	if err == nil {
		err = turn.checkPending()
	}
	if err != nil {
		return Turn{}, err
	}
	turn = turn.settled(state)
	turn.Note = note
	return turn, s.putTurn(tx, caller, turn)
}

func (t Turn) checkPending() error {
	if t.State != Pending {
		return workspace.Refuse(workspace.Conflict, "This reply has no change waiting; it is %s.", t.State)
	}
	return nil
}
