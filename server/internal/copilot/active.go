package copilot

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// activeTurn is a turn that is running or paused. The mutex of own guards turn, partial and reasoning.
type activeTurn struct {
	service            *Service
	own                *userTurns
	caller             workspace.Caller
	turn               Turn
	partial, reasoning strings.Builder
	toolbox            *Toolbox
	stop               context.CancelFunc
	resume, done       chan struct{}
}

var errBusy = workspace.Refuse(workspace.Conflict, "The copilot is still answering; wait for it or stop it.")

// launch is what a turn starts with.
type launch struct {
	turn    Turn
	images  []Attachment
	files   []TextFile
	toolbox *Toolbox
	// base is the item that a proposal changes.
	base workspace.Item
	// first and also, if set, write other records before the turn is recorded and with it. Their errors refuse it.
	first    func(*store.Tx) error
	also     func(*store.Tx, Turn) error
	carryOut func(context.Context, *activeTurn) Result
}

// Start begins a turn. In an item's chat it is about the item as it is saved. The turn goes on after this returns, and reports by events.
func (s *Service) Start(caller workspace.Caller, chat string, ask Ask) (Turn, error) {
	item, err := s.subjectToChange(caller, chat)
	switch {
	case err != nil:
		return Turn{}, err
	case item.Kind == workspace.PipelineKind:
		return s.startOrder(caller, item, ask)
	}
	return s.startTalk(caller, chat, item, ask)
}

// open records a turn, unless it is one that goes on, and sets it to work.
func (s *Service) open(caller workspace.Caller, l launch) (_ Turn, err error) {
	turn, key := l.turn, chatKey(caller, l.turn.Chat)
	pictures, err := s.fileImages(l.images)
	defer func() {
		if err != nil {
			s.removeImageFiles(pictures)
		}
	}()
	if err != nil {
		return Turn{}, err
	}
	s.closing.RLock()
	defer s.closing.RUnlock()
	own := s.lockTurns(caller.User)
	defer own.Unlock()
	switch other := own.active[key]; {
	case s.life.Err() != nil:
		return Turn{}, workspace.Refuse(workspace.Conflict, "The server is stopping.")
	case other != nil && other.turn.State == Paused:
		return Turn{}, workspace.Refuse(workspace.Conflict, "Your edit has paused the agent; resume or discard that turn first.")
	case other != nil:
		return Turn{}, errBusy
	}
	err = s.config.Store.Update(func(tx *store.Tx) (err error) {
		if l.first != nil {
			err = l.first(tx)
		}
		if err == nil && turn.ID == "" {
			turn.ID, err = tx.NewID()
			err = errors.Join(err, s.abandonInterrupted(tx, caller, turn.Chat), s.pruneChat(tx, key), keepImages(tx, caller, turn, pictures), keepFiles(tx, key, l.files))
		}
		if err == nil && l.also != nil {
			err = l.also(tx, turn)
		}
		return cmp.Or(err, s.putTurn(tx, caller, turn))
	})
	if err != nil {
		return Turn{}, err
	}
	ctx, stop := context.WithCancel(s.life)
	active := &activeTurn{service: s, own: own, caller: caller, turn: turn, toolbox: l.toolbox, stop: stop, resume: make(chan struct{}, 1), done: make(chan struct{})}
	active.reasoning.WriteString(turn.Reasoning)
	if own.active[key] = active; active.toolbox != nil {
		active.toolbox.show = active.showCall
	}
	s.working.Go(func() {
		defer s.reportJobs(caller, turn.Chat)
		defer close(active.done)
		defer stop()
		active.finish(l.base, l.carryOut(ctx, active))
	})
	return turn, nil
}

// observer streams a task into the turn, and keeps its requests.
func (a *activeTurn) observer() agent.Observer {
	turn := Turn{ID: a.turn.ID, Chat: a.turn.Chat}
	return agent.Observer{Streaming: a.follow, Sending: func(request agent.Request) error { return a.service.keepRequest(a.caller, turn, request) }}
}

func (a *activeTurn) snapshot() Turn {
	turn := a.turn
	turn.Partial, turn.Reasoning = a.partial.String(), a.reasoning.String()
	return turn
}

// now is snapshot for a caller who does not hold the mutex.
func (a *activeTurn) now() Turn {
	a.own.Lock()
	defer a.own.Unlock()
	return a.snapshot()
}

// update changes the turn, tells of it and returns it. It is not stored.
func (a *activeTurn) update(edit func(*Turn)) Turn {
	turn, _ := a.updateIf(func(t *Turn) error {
		edit(t)
		return nil
	})
	return turn
}

// updateIf is update for an edit that may refuse.
func (a *activeTurn) updateIf(edit func(*Turn) error) (Turn, error) {
	a.own.Lock()
	defer a.own.Unlock()
	if err := edit(&a.turn); err != nil {
		return Turn{}, err
	}
	a.turn.Revision++
	turn := a.snapshot()
	a.service.config.Workspace.Publish(a.caller, "turn", turn)
	return turn, nil
}

func (a *activeTurn) follow(event llm.Event) {
	switch event.Kind {
	case llm.Searching:
		a.update(func(t *Turn) { t.Searching = event.Text })
		return
	case llm.Searched:
		a.update(func(t *Turn) { t.Searching, t.Searches = "", append(t.Searches, event.Search) })
		return
	case llm.Notice:
		a.update(func(t *Turn) {
			if !slices.Contains(t.Notices, event.Text) {
				t.Notices = append(t.Notices, event.Text)
			}
		})
		return
	}
	a.own.Lock()
	defer a.own.Unlock()
	switch event.Kind {
	case llm.Restart:
		a.partial.Reset()
	case llm.Text:
		a.partial.WriteString(event.Text)
	case llm.Reasoning:
		a.reasoning.WriteString(event.Text)
	}
	a.publish(TurnDelta{Kind: event.Kind, Text: event.Text})
}

// publish tells of more of the reply. The caller holds the mutex.
func (a *activeTurn) publish(delta TurnDelta) {
	a.turn.Revision++
	delta.Turn, delta.Chat, delta.Pipeline, delta.Revision = a.turn.ID, a.turn.Chat, a.turn.Pipeline, a.turn.Revision
	a.service.config.Workspace.Publish(a.caller, "turn_delta", delta)
}

// finish records how a turn ended. A new proposal replaces any that was still pending.
func (a *activeTurn) finish(base workspace.Item, result Result) {
	s, caller := a.service, a.caller
	// The lock lets whoever hears of the end start the next turn at once.
	own := s.lockTurns(caller.User)
	defer own.Unlock()
	turn := a.snapshot()
	delete(own.active, chatKey(caller, turn.Chat))
	turn.Answer, turn.Partial, turn.Searching, turn.Variant = result.Answer, "", "", result.Variant
	if turn.State == Stopped && s.life.Err() != nil {
		if turn.Pipeline == "" {
			return // it stays as it was last kept, to be resumed
		}
		turn.Message = interrupted
	}
	if turn.State == Pending {
		turn.Change = &change.Change{Items: []change.ItemChange{{Path: base.Path, Base: base.Version, Before: result.Before, After: result.After}}}
		if base.Kind != workspace.PipelineKind {
			turn.Change.Items[0].Kind = string(base.Kind)
		}
		turn.Facts, turn.HoldsCode = result.Facts, result.HoldsCode
	}
	err := s.config.Store.Update(func(tx *store.Tx) error {
		chat, err := turns.List(tx, chatKey(caller, turn.Chat))
		if err != nil {
			return err
		}
		if len(chat) == 0 { // the chat has been deleted, but those who follow the turn must hear of its end
			turn = turn.settled(Stopped)
			turn.Message, turn.Revertible = "The "+cmp.Or(string(base.Kind), "chat")+" was deleted.", false
			s.config.Workspace.Publish(caller, "turn", turn)
			return nil
		}
		for _, earlier := range chat {
			if earlier.State == Pending && turn.State == Pending {
				if err := s.putTurn(tx, caller, earlier.settled(Dismissed)); err != nil {
					return err
				}
			}
		}
		key := chatKey(caller, turn.Chat, turn.ID)
		return errors.Join(keepRestored(tx, key, result.Restored), said.Put(tx, key, result.Said), bookmarks.Delete(tx, key), s.putTurn(tx, caller, turn))
	})
	if err != nil {
		slog.Error("recording a chat turn failed", "error", err)
		turn = turn.settled(Failed)
		turn.Message = "The answer could not be saved: " + err.Error()
		s.config.Workspace.Publish(caller, "turn", turn)
	}
}

func keepRestored(tx *store.Tx, turn store.Key, values []string) error {
	if len(values) == 0 {
		return nil
	}
	return restored.Put(tx, turn, values)
}

func (s *Service) activeTurn(caller workspace.Caller, chat, id string) *activeTurn {
	own := s.lockTurns(caller.User)
	defer own.Unlock()
	if active := own.active[chatKey(caller, chat)]; active != nil && active.turn.ID == id {
		return active
	}
	return nil
}
