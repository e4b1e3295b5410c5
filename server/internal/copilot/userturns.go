package copilot

import (
	"sync"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// userTurns has one user's active turns. Each user has a mutex, since it is held while the store commits.
type userTurns struct {
	sync.Mutex
	active map[store.Key]*activeTurn // by chat
}

func (s *Service) lockTurns(user string) *userTurns {
	found, _ := s.turnsOf.LoadOrStore(user, &userTurns{active: map[store.Key]*activeTurn{}})
	own, _ := found.(*userTurns)
	own.Lock()
	return own
}

// latest brings a stored turn up to date. The caller holds the mutex.
func (u *userTurns) latest(caller workspace.Caller, turn Turn) Turn {
	switch active := u.active[chatKey(caller, turn.Chat)]; {
	case turn.State != Running:
	case active != nil && active.turn.ID == turn.ID:
		return active.snapshot()
	case turn.Pipeline == "": // the server stopped during this turn
		turn.State, turn.Message = Interrupted, interrupted
	default:
		turn = turn.abandoned()
	}
	return turn
}

func (u *userTurns) stopWhere(ends func(*activeTurn) bool) {
	for _, active := range u.active {
		if ends(active) {
			active.stop()
		}
	}
}

func (s *Service) stopTurns(caller workspace.Caller, chat string) {
	for _, found := range s.turnsOf.Range {
		each, _ := found.(*userTurns)
		each.Lock()
		each.stopWhere(func(a *activeTurn) bool { return a.caller.Workspace == caller.Workspace && a.turn.Chat == chat })
		each.Unlock()
	}
}

// StopDemoted stops a user's turns wherever their role is no longer the one that the turn acts with.
func (s *Service) StopDemoted(_ workspace.Caller, user string) {
	own := s.lockTurns(user)
	defer own.Unlock()
	own.stopWhere(func(a *activeTurn) bool { return !keepsRole(s.config.Workspace, a.caller) })
}

func keepsRole(directory *workspace.Service, caller workspace.Caller) bool {
	now, err := directory.CallerOf(caller.User, caller.Workspace)
	return err == nil && now.Role == caller.Role
}
