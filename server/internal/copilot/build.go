package copilot

import (
	"context"
	"slices"

	"headrace/server/internal/agent"
	"headrace/shared/diag"
)

// build makes one proposal from one request. A model that takes a grammar writes it a step at a time, and any other at once.
func (w *work) build(ctx context.Context) error {
	// Nothing is applied, so the user's edits are merged when the proposal is reviewed.
	w.Draft, w.Verify = nil, false
	// Each request stands alone, but for the reason that the last was rejected.
	if w.History = w.History[max(len(w.History)-1, 0):]; len(w.History) > 0 && w.History[0].Note == "" {
		w.History = nil
	}
	if w.model.Grammar {
		return w.buildInSteps(ctx)
	}
	scene, err := w.sceneWithFiles(ctx)
	if err != nil {
		return err
	}
	prompt := "build"
	if w.Mode == Command {
		prompt = "command"
	}
	return w.conclude(w.run(ctx, agent.Task{
		Instructions: instructions(prompt), Scene: scene, Search: w.Mode != Command, Limits: agent.Limits{Rounds: 2},
		Judge: func(ctx context.Context, reply agent.Reply) (agent.Observation, error) {
			seen, err := w.editOrDecline(ctx, reply)
			seen.Done = len(seen.Faults) == 0
			seen.Note = diag.Textf("Write the whole reply again, corrected, or `cannot: REASON` if the data lacks what is needed.")
			return seen, err
		},
	}))
}

// buildInSteps asks for one step a round. It needs no tools, so it suits a small model.
func (w *work) buildInSteps(ctx context.Context) error {
	scene, err := w.sceneWithFiles(ctx)
	if err != nil {
		return err
	}
	var lastPurpose []string
	return w.conclude(w.run(ctx, agent.Task{
		Instructions: instructions("steps"), Examples: examples(), Scene: scene, Stepwise: true,
		Judge: func(ctx context.Context, reply agent.Reply) (agent.Observation, error) {
			// The comment says what the step is for, and is no guess to be listed.
			purpose, before := reply.Assumptions, w.current
			reply.Assumptions = nil
			// A small model that repeats itself has nothing to add.
			if reply.Code == "" || w.model.Grammar && purpose != nil && slices.Equal(purpose, lastPurpose) {
				return w.finish(ctx, reply)
			}
			seen, err := w.edit(ctx, reply)
			if err == nil && len(seen.Faults) == 0 {
				if lastPurpose = purpose; !differ(before, w.current) {
					return w.finish(ctx, reply)
				}
			}
			seen.Note = nextStep(w.Request)
			return seen, err
		},
	}))
}

// nextStep repeats a short request, which a small model would lose sight of.
func nextStep(request string) diag.Text {
	const longest = 400
	if len(request) > longest {
		return diag.Textf("Write the next step, or done.")
	}
	return diag.Textf("Request: %s", request)
}
