package copilot

import (
	"errors"
	"slices"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// current returns a turn as it is now.
func (s *Service) current(caller workspace.Caller, chat, id string) (Turn, error) {
	own := s.lockTurns(caller.User)
	defer own.Unlock()
	turn, err := s.turn(caller, chat, id)
	return own.latest(caller, turn), err
}

// Stop ends a turn that has not ended, and returns it once it has. Edits that it has not applied are discarded.
func (s *Service) Stop(caller workspace.Caller, chat, id string) (Turn, error) {
	if active := s.activeTurn(caller, chat, id); active != nil {
		active.stop()
		<-active.done
	}
	own := s.lockTurns(caller.User)
	defer own.Unlock()
	turn, err := s.turn(caller, chat, id)
	if turn = own.latest(caller, turn); err != nil || turn.State != Interrupted {
		return turn, err
	}
	go s.reportJobs(caller, chat) // once this has let go of the mutex
	err = s.config.Store.Update(func(tx *store.Tx) error { return s.abandonInterrupted(tx, caller, chat) })
	return turn.abandoned(), err
}

// abandonInterrupted ends the last turn of a chat in which none is at work, if a restart left it open.
func (s *Service) abandonInterrupted(tx *store.Tx, caller workspace.Caller, chat string) error {
	last, err := turns.Last(tx, chatKey(caller, chat), 1)
	if err != nil || len(last) == 0 || last[0].State != Running {
		return err
	}
	return errors.Join(bookmarks.Delete(tx, chatKey(caller, chat, last[0].ID)), s.putTurn(tx, caller, last[0].abandoned()))
}

func (t Turn) abandoned() Turn {
	t.State, t.Message, t.Calls = Stopped, interrupted, withNoneOpen(t.Calls)
	return t
}

func withNoneOpen(calls []ToolCall) []ToolCall {
	calls = slices.Clone(calls)
	for i, call := range calls {
		if call.State == CallAsking || call.State == CallRunning {
			calls[i].State, calls[i].Question = CallStopped, nil
		}
	}
	return calls
}

// admitsCaller keeps a token that cannot edit from steering a turn that can.
func (a *activeTurn) admitsCaller(caller workspace.Caller) error {
	if a.caller.Need(workspace.EditItems) == nil {
		return caller.Need(workspace.EditItems)
	}
	return nil
}

// Resume lets a paused turn go on from the pipeline as the user has left it, or an interrupted one from where it stood.
func (s *Service) Resume(caller workspace.Caller, chat, id string) (turn Turn, err error) {
	notPaused := workspace.Refuse(workspace.Conflict, "This turn is not paused.")
	active := s.activeTurn(caller, chat, id)
	if active == nil {
		if turn, err = s.current(caller, chat, id); err != nil || turn.State != Interrupted {
			return Turn{}, notPaused
		}
		return s.resumeTalk(caller, turn, "", nil)
	}
	if err := active.admitsCaller(caller); err != nil {
		return Turn{}, err
	}
	return active.updateIf(func(t *Turn) error {
		if t.State != Paused {
			return notPaused
		}
		t.State = Running
		active.resume <- struct{}{}
		return nil
	})
}
