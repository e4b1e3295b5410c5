package copilot

import (
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// ApproveCode lets the code steps of a pending change run, so that its rows can be seen before it is accepted.
func (s *Service) ApproveCode(caller workspace.Caller, pipeline, id string) (turn Turn, err error) {
	err = s.config.Store.Update(func(tx *store.Tx) error {
		if turn, err = getTurn(tx, caller, pipeline, id); err != nil {
			return err
		}
		if err := turn.checkPending(); err != nil {
			return err
		}
		turn.HoldsCode = false
		return s.putTurn(tx, caller, turn)
	})
	return turn, err
}
