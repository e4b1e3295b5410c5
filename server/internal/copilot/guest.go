package copilot

import (
	"context"
	"errors"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/workspace"
)

// guestName stands where a turn names its model.
const guestName = "An MCP client"

// guest is a model that calls us. It takes our model's place for one round.
type guest struct {
	// code is its edit, if it has one, and told what it is to hear.
	code, told string
}

func (w *work) host(ctx context.Context) error {
	// The scene is the same whatever is asked, so that a placeholder means the same from one call to the next.
	w.Draft, w.History, w.Request = nil, nil, ""
	scene, err := w.sceneWithFiles(ctx)
	if err != nil {
		return err
	}
	task := agent.Task{Instructions: instructions("guest"), Scene: scene, Judge: w.edit}
	outcome, told, err := agent.Host(ctx, task, w.guest.code)
	if w.guest.told = told; err != nil || w.guest.code == "" {
		return err
	}
	if len(outcome.Last.Faults) > 0 {
		return &Refused{told}
	}
	return w.conclude(outcome, nil)
}

// Refused is the checker's answer to a guest's edit, in words that a model may see.
type Refused struct{ Told string } //nolint:errname // an outcome, like agent.GaveUp

func (r *Refused) Error() string { return r.Told }

// TryForGuest returns what a model may see of a pipeline, which need not be stored: with code, what that edit
// would make of it. It changes nothing.
func (s *Service) TryForGuest(ctx context.Context, caller workspace.Caller, item workspace.Item, code string) (string, error) {
	order, err := s.order(caller, item, Ask{Mode: Command, Request: guestName})
	if err != nil {
		return "", err
	}
	order.guest = &guest{code: code}
	result := s.builder.Build(ctx, llm.Model{}, order, agent.Observer{})
	return order.guest.told, errors.Join(result.Err, ctx.Err())
}

// ProposeForGuest puts an edit into the caller's chat about a pipeline, to be reviewed like the copilot's own.
func (s *Service) ProposeForGuest(ctx context.Context, caller workspace.Caller, item workspace.Item, request, code string) (Turn, error) {
	ask := Ask{Mode: Command, Request: request}
	order, err := s.order(caller, item, ask)
	if err != nil {
		return Turn{}, err
	}
	order.guest = &guest{code: code}
	turn, err := s.begin(caller, item, ask, order, NamedModel{Name: guestName})
	if err != nil {
		return Turn{}, err
	}
	if active := s.activeTurn(caller, item.ID, turn.ID); active != nil {
		defer context.AfterFunc(ctx, active.stop)()
		<-active.done
	}
	return s.turn(caller, item.ID, turn.ID)
}
