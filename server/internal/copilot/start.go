package copilot

import (
	"context"
	"time"

	"headrace/server/internal/workspace"
)

// startOrder begins a turn in a pipeline's chat.
func (s *Service) startOrder(caller workspace.Caller, item workspace.Item, ask Ask) (Turn, error) {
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
	turn := Turn{
		Chat: item.ID, Pipeline: item.ID, Started: time.Now(), Model: model.Name, Request: order.Request, Mode: order.Mode, Steps: order.Steps,
		FixRun: ask.FixRun, Images: len(order.Images), Attached: attached, Lineage: order.Runs, Answer: Answer{State: Running},
	}
	if order.Failure != nil {
		turn.SharedError = order.Failure.SharedText
	}
	carryOut := func(ctx context.Context, active *activeTurn) Result {
		order.Draft = &storedDraft{active: active, pipeline: item.ID, turn: active.turn.ID}
		order.Progress = active.tell
		order.Routed = func(routing Routing) { active.update(func(t *Turn) { t.Mode, t.Routing = routing.Chosen, &routing }) }
		show, endShowing := active.showing()
		defer endShowing()
		order.Show = show
		return s.builder.Build(ctx, model.Model, order, active.observer())
	}
	return s.open(caller, launch{turn: turn, images: ask.Images, files: ask.Files, toolbox: order.Toolbox, base: item, carryOut: carryOut})
}

// tell says in words what is being done.
func (a *activeTurn) tell(words string) {
	a.update(func(t *Turn) { t.Activity = append(t.Activity, words) })
}
