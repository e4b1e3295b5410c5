package copilot

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// activeTurn is a turn that is running or paused. The service's mutex guards turn, partial and reasoning.
type activeTurn struct {
	service            *Service
	caller             workspace.Caller
	turn               Turn
	partial, reasoning strings.Builder
	toolbox            *Toolbox
	stop               context.CancelFunc
	resume, done       chan struct{}
}

// Start begins a turn on the pipeline as it is saved. The turn goes on after this returns, and reports by events.
func (s *Service) Start(caller workspace.Caller, pipeline string, ask Ask) (Turn, error) {
	item, err := s.config.Workspace.Get(caller, pipeline)
	if err != nil {
		return Turn{}, err
	}
	order, err := s.order(caller, item, ask)
	if err != nil {
		return Turn{}, err
	}
	model, err := s.ModelFor(caller, DefaultTier)
	if err != nil {
		return Turn{}, err
	}
	if order.Mode == Auto {
		// A cheap model that cannot be connected leaves the routing to the default one.
		if router, err := s.ModelFor(caller, SmallTier); err == nil {
			order.Router = router.Model
		}
	}
	return s.begin(caller, item, ask, order, model)
}

func (s *Service) begin(caller workspace.Caller, item workspace.Item, ask Ask, order Order, model NamedModel) (Turn, error) {
	attached, err := describeFiles(ask.Files)
	if err != nil {
		return Turn{}, err
	}
	pipeline := item.ID
	turn := Turn{
		Pipeline: pipeline, Started: time.Now(), Model: model.Name, Request: order.Request, Mode: order.Mode, Steps: order.Steps,
		FixRun: ask.FixRun, Images: len(order.Images), Attached: attached, Lineage: order.Runs, Answer: Answer{State: Running},
	}
	if order.Failure != nil {
		turn.SharedError = order.Failure.SharedText
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	switch other := s.active[chatKey(caller, pipeline)]; {
	case s.life.Err() != nil:
		return Turn{}, workspace.Refuse(workspace.Conflict, "The server is stopping.")
	case other != nil && other.turn.State == Paused:
		return Turn{}, workspace.Refuse(workspace.Conflict, "Your edit has paused the agent; resume or discard that turn first.")
	case other != nil:
		return Turn{}, workspace.Refuse(workspace.Conflict, "The copilot is still answering; wait for it or stop it.")
	}
	err = s.config.Store.Update(func(tx *store.Tx) error {
		if turn.ID, err = tx.NewID(); err != nil {
			return err
		}
		return errors.Join(pruneChat(tx, chatKey(caller, pipeline)), keepImages(tx, caller, turn, order.Images), keepFiles(tx, chatKey(caller, pipeline), ask.Files), s.putTurn(tx, caller, turn))
	})
	if err != nil {
		return Turn{}, err
	}
	ctx, stop := context.WithCancel(s.life)
	active := &activeTurn{service: s, caller: caller, turn: turn, stop: stop, resume: make(chan struct{}, 1), done: make(chan struct{})}
	s.active[chatKey(caller, pipeline)] = active
	if active.toolbox = order.Toolbox; active.toolbox != nil {
		active.toolbox.show = active.showCall
	}
	order.Draft = &storedDraft{active: active, pipeline: pipeline, turn: turn.ID}
	order.Progress = func(words string) { active.update(func(t *Turn) { t.Activity = append(t.Activity, words) }) }
	order.Routed = func(routing Routing) { active.update(func(t *Turn) { t.Mode, t.Routing = routing.Chosen, &routing }) }
	observer := agent.Observer{Streaming: active.follow, Sending: func(request agent.Request) error { return s.keepRequest(caller, turn, request) }}
	s.working.Go(func() {
		defer close(active.done)
		defer stop()
		show, endShowing := active.showing()
		order.Show = show
		result := s.builder.Build(ctx, model.Model, order, observer)
		endShowing()
		active.finish(item, result)
	})
	return turn, nil
}

func (a *activeTurn) snapshot() Turn {
	turn := a.turn
	turn.Partial, turn.Reasoning = a.partial.String(), a.reasoning.String()
	return turn
}

// update changes the turn and tells of it. Only its end is stored.
func (a *activeTurn) update(edit func(*Turn)) {
	a.service.mu.Lock()
	defer a.service.mu.Unlock()
	edit(&a.turn)
	a.turn.Revision++
	a.service.config.Workspace.Publish(a.caller, "turn", a.snapshot())
}

func (a *activeTurn) follow(event llm.Event) {
	switch event.Kind {
	case llm.Searched:
		a.update(func(t *Turn) { t.Searches = append(t.Searches, event.Search) })
		return
	case llm.Notice:
		a.update(func(t *Turn) {
			if !slices.Contains(t.Notices, event.Text) {
				t.Notices = append(t.Notices, event.Text)
			}
		})
		return
	}
	a.service.mu.Lock()
	defer a.service.mu.Unlock()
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
	delta.Turn, delta.Pipeline, delta.Revision = a.turn.ID, a.turn.Pipeline, a.turn.Revision
	a.service.config.Workspace.Publish(a.caller, "turn_delta", delta)
}

// finish records how a turn ended. A new proposal replaces any that was still pending.
func (a *activeTurn) finish(base workspace.Item, result Result) {
	s, caller := a.service, a.caller
	// The lock lets whoever hears of the end start the next turn at once.
	s.mu.Lock()
	defer s.mu.Unlock()
	turn := a.snapshot()
	turn.Answer, turn.Partial, turn.Variant = result.Answer, "", result.Variant
	if turn.State == Stopped && s.life.Err() != nil {
		turn.Message = interrupted
	}
	if turn.State == Pending {
		turn.Change = &change.Change{Items: []change.ItemChange{{Path: base.Path, Base: base.Version, Before: result.Before, After: result.After}}}
		turn.Facts, turn.HoldsCode = result.Facts, result.HoldsCode
	}
	delete(s.active, chatKey(caller, turn.Pipeline))
	err := s.config.Store.Update(func(tx *store.Tx) error {
		chat, err := turns.List(tx, chatKey(caller, turn.Pipeline))
		if err != nil {
			return err
		}
		if len(chat) == 0 { // the pipeline has been deleted, but those who follow the turn must hear of its end
			turn = turn.settled(Stopped)
			turn.Message, turn.Revertible = "The pipeline was deleted.", false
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
		key := chatKey(caller, turn.Pipeline, turn.ID)
		return errors.Join(keepRestored(tx, key, result.Restored), said.Put(tx, key, result.Said), s.putTurn(tx, caller, turn))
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

func (s *Service) activeTurn(caller workspace.Caller, pipeline, id string) *activeTurn {
	s.mu.Lock()
	defer s.mu.Unlock()
	if active := s.active[chatKey(caller, pipeline)]; active != nil && active.turn.ID == id {
		return active
	}
	return nil
}

// Stop ends a turn if it is running or paused, and returns it once it has ended. Edits that it has not applied are discarded.
func (s *Service) Stop(caller workspace.Caller, pipeline, id string) (Turn, error) {
	if active := s.activeTurn(caller, pipeline, id); active != nil {
		active.stop()
		<-active.done
	}
	turn, err := s.turn(caller, pipeline, id)
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.latest(caller, turn), err
}

// Resume lets a paused turn go on from the pipeline as the user has left it.
func (s *Service) Resume(caller workspace.Caller, pipeline, id string) (turn Turn, err error) {
	err = workspace.Refuse(workspace.Conflict, "This turn is not paused.")
	if active := s.activeTurn(caller, pipeline, id); active != nil {
		active.update(func(t *Turn) {
			if t.State == Paused {
				t.State = Running
				active.resume <- struct{}{}
				turn, err = active.snapshot(), nil
			}
		})
	}
	return turn, err
}
