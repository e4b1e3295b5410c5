package copilot

import (
	"cmp"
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
	"headrace/shared/plan"
)

// Ask starts a turn.
type Ask struct {
	Request    string       `json:"request,omitempty" doc:"What to build. It may be left out with fix_run."`
	FixRun     string       `json:"fix_run,omitempty" doc:"The id of a failed run. The model is told its step and the error's class."`
	ShareError bool         `json:"share_error,omitempty" doc:"Also sends the error's full text, which may hold cell values."`
	Images     []Attachment `json:"images,omitempty" maxItems:"8" doc:"Pictures that the model is to see."`
}

// Turn is one request in a chat, and what came of it.
type Turn struct {
	ID       string    `json:"id"`
	Pipeline string    `json:"pipeline"`
	Started  time.Time `json:"started"`
	Model    string    `json:"model"`
	Request  string    `json:"request"`
	FixRun   string    `json:"fix_run,omitempty"`
	// SharedError is data that the user chose to send.
	SharedError string `json:"shared_error,omitempty" doc:"The error text that was sent, if the user chose to."`
	Images      int    `json:"images,omitempty" doc:"How many pictures the user attached."`
	Answer
	Workings
	Note    string         `json:"note,omitempty" doc:"Why the user rejected the change."`
	Partial string         `json:"partial,omitempty" doc:"The reply so far, while the turn is running."`
	Change  *change.Change `json:"change,omitempty" doc:"The proposal, while it is pending."`
	Facts   plan.Facts     `json:"facts,omitempty" doc:"What checking both sides of the change needs."`
}

// Workings are what a model did on the way to its answer.
type Workings struct {
	Reasoning string       `json:"reasoning,omitempty"`
	Searches  []llm.Search `json:"searches,omitempty"`
	Notices   []string     `json:"notices,omitempty" doc:"What the user should know about how the request was made."`
}

// TurnDelta is more of a running turn's reply.
type TurnDelta struct {
	Turn     string        `json:"turn"`
	Pipeline string        `json:"pipeline"`
	Kind     llm.EventKind `json:"kind" enum:"text,reasoning,restart" doc:"A restart voids what came before."`
	Text     string        `json:"text"`
}

// Both are by workspace, pipeline, user and turn.
var (
	turns    = store.Bucket[Turn]("turns")
	restored = store.Bucket[[]string]("restored_values") // see Result.Restored
)

const interrupted = "The server stopped before the model had answered."

var errNoTurn = workspace.Refuse(workspace.NotFound, "There is no such message in this chat.")

// activeTurn is a turn that is running. Service.mu guards partial and workings.
type activeTurn struct {
	caller   workspace.Caller
	turn     Turn
	partial  strings.Builder
	workings Workings
	stop     context.CancelFunc
	done     chan struct{}
}

// Turns returns the caller's chat about a pipeline, oldest first.
func (s *Service) Turns(caller workspace.Caller, pipeline string) (list []Turn, err error) {
	if _, err := s.config.Workspace.Get(caller, pipeline); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	err = s.config.Store.View(func(tx *store.Tx) error {
		list, err = turns.List(tx, chatKey(caller, pipeline))
		return err
	})
	active := s.active[chatKey(caller, pipeline)]
	for i := range list {
		switch turn := &list[i]; {
		case turn.State != Running:
		case active != nil && active.turn.ID == turn.ID:
			turn.Partial, turn.Workings = active.partial.String(), active.workings
		default: // the server was killed during this turn
			turn.State, turn.Message = Stopped, interrupted
		}
	}
	return list, err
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
	turn := Turn{
		Pipeline: pipeline, Started: time.Now(), Model: model.Name,
		Request: order.Request, FixRun: ask.FixRun, Images: len(order.Images), Answer: Answer{State: Running},
	}
	if order.Failure != nil {
		turn.SharedError = order.Failure.SharedText
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.life.Err() != nil:
		return Turn{}, workspace.Refuse(workspace.Conflict, "The server is stopping.")
	case s.active[chatKey(caller, pipeline)] != nil:
		return Turn{}, workspace.Refuse(workspace.Conflict, "The copilot is still answering; wait for it or stop it.")
	}
	err = s.config.Store.Update(func(tx *store.Tx) error {
		if turn.ID, err = tx.NewID(); err != nil {
			return err
		}
		return errors.Join(keepImages(tx, caller, turn, order.Images), s.putTurn(tx, caller, turn))
	})
	if err != nil {
		return Turn{}, err
	}
	ctx, stop := context.WithCancel(s.life)
	active := &activeTurn{caller: caller, turn: turn, stop: stop, done: make(chan struct{})}
	s.active[chatKey(caller, pipeline)] = active
	s.working.Go(func() {
		defer close(active.done)
		defer stop()
		s.finish(active, item, s.builder.Build(ctx, model.Stream, order, s.observe(active)))
	})
	return turn, nil
}

func (s *Service) order(caller workspace.Caller, item workspace.Item, ask Ask) (Order, error) {
	order := Order{Request: strings.TrimSpace(ask.Request), Folder: s.config.Workspace.Folder(caller), Files: item.Files, Facts: item.Facts}
	err := s.config.Store.View(func(tx *store.Tx) error {
		earlier, err := restored.List(tx, caller.Key(item.ID))
		order.Restored = slices.Concat(earlier...)
		return err
	})
	if err != nil {
		return Order{}, err
	}
	if order.Images, err = readImages(ask.Images); err != nil {
		return Order{}, err
	}
	if ask.FixRun != "" {
		run, err := s.config.Workspace.Run(caller, item.ID, ask.FixRun)
		if err != nil {
			return Order{}, err
		}
		if run.Failure == nil {
			return Order{}, workspace.Refuse(workspace.Invalid, "That run did not fail, so there is nothing to fix.")
		}
		order.Request = cmp.Or(order.Request, "Fix this run.")
		order.Failure = &agent.Failure{Class: run.Failure.Class}
		if run.Problem != nil {
			order.Failure.StepID = run.Problem.Node
		}
		if ask.ShareError {
			order.Failure.SharedText = strings.TrimSpace(run.Failure.Message.String() + "\n" + run.Failure.Hint.String())
		}
	}
	if err := CheckRequest(order.Request); err != nil {
		return Order{}, invalid(err)
	}
	return order, nil
}

func invalid(err error) error { return workspace.Refuse(workspace.Invalid, "%s", err) }

func (s *Service) observe(active *activeTurn) agent.Observer {
	return agent.Observer{
		Sending: func(request agent.Request) error { return s.keepRequest(active.caller, active.turn, request) },
		Streaming: func(event llm.Event) {
			s.mu.Lock()
			defer s.mu.Unlock()
			switch event.Kind {
			case llm.Restart:
				active.partial.Reset()
			case llm.Text:
				active.partial.WriteString(event.Text)
			case llm.Reasoning:
				active.workings.Reasoning += event.Text
			case llm.Searched:
				active.workings.Searches = append(active.workings.Searches, event.Search)
			case llm.Notice:
				active.workings.Notices = append(active.workings.Notices, event.Text)
			}
			if event.Kind == llm.Searched || event.Kind == llm.Notice {
				turn := active.turn
				turn.Partial, turn.Workings = active.partial.String(), active.workings
				s.config.Workspace.Publish(active.caller, "turn", turn)
				return
			}
			delta := TurnDelta{Turn: active.turn.ID, Pipeline: active.turn.Pipeline, Kind: event.Kind, Text: event.Text}
			s.config.Workspace.Publish(active.caller, "turn_delta", delta)
		},
	}
}

// finish records how a turn ended. A new proposal replaces any that was still pending.
func (s *Service) finish(active *activeTurn, base workspace.Item, result Result) {
	caller, turn := active.caller, active.turn
	turn.Answer, turn.Workings = result.Answer, active.workings
	if turn.State == Stopped && s.life.Err() != nil {
		turn.Message = interrupted
	}
	if turn.State == Pending {
		turn.Change = &change.Change{Items: []change.ItemChange{{Path: base.Path, Base: base.Version, Before: result.Before, After: result.After}}}
		turn.Facts = result.Facts
	}
	// The lock lets whoever hears of the end start the next turn at once.
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.active, chatKey(caller, turn.Pipeline))
	err := s.config.Store.Update(func(tx *store.Tx) error {
		chat, err := turns.List(tx, chatKey(caller, turn.Pipeline))
		if err != nil || len(chat) == 0 { // the pipeline has been deleted
			return err
		}
		for _, earlier := range chat {
			if earlier.State == Pending && turn.State == Pending {
				if err := s.putTurn(tx, caller, earlier.settled(Dismissed)); err != nil {
					return err
				}
			}
		}
		if len(result.Restored) > 0 {
			if err := restored.Put(tx, chatKey(caller, turn.Pipeline, turn.ID), result.Restored); err != nil {
				return err
			}
		}
		return s.putTurn(tx, caller, turn)
	})
	if err != nil {
		slog.Error("recording a chat turn failed", "error", err)
		turn = turn.settled(Failed)
		turn.Message = "The answer could not be saved: " + err.Error()
		s.config.Workspace.Publish(caller, "turn", turn)
	}
}

func (t Turn) settled(state State) Turn {
	t.State, t.Change, t.Facts = state, nil, nil
	return t
}

// Stop ends a turn if it is running, and returns it once it has ended.
func (s *Service) Stop(caller workspace.Caller, pipeline, id string) (Turn, error) {
	s.mu.Lock()
	active := s.active[chatKey(caller, pipeline)]
	s.mu.Unlock()
	if active != nil && active.turn.ID == id {
		active.stop()
		<-active.done
	}
	return s.turn(caller, pipeline, id)
}

func (s *Service) turn(caller workspace.Caller, pipeline, id string) (turn Turn, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		turn, err = getTurn(tx, caller, pipeline, id)
		return err
	})
	return turn, err
}

func getTurn(tx *store.Tx, caller workspace.Caller, pipeline, id string) (Turn, error) {
	turn, found, err := turns.Get(tx, chatKey(caller, pipeline, id))
	if err == nil && !found {
		err = errNoTurn
	}
	return turn, err
}

func (s *Service) putTurn(tx *store.Tx, caller workspace.Caller, turn Turn) error {
	tx.OnCommit(func() { s.config.Workspace.Publish(caller, "turn", turn) })
	return turns.Put(tx, chatKey(caller, turn.Pipeline, turn.ID), turn)
}
