package copilot

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/flowassist"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/diag"
)

// WriteStep is the mode of the step-by-step builder.
const WriteStep Mode = "step"

func workflowModes() map[Mode]talkMode {
	modes := codeModes()
	modes[Agent] = talkMode{carryOut: (*talk).editWorkflow}
	modes[WriteStep] = talkMode{carryOut: (*talk).writeStep, prepare: (*talk).prepareStep, request: "Write this step.", alone: true}
	return modes
}

func (t *talk) editWorkflow(ctx context.Context) error {
	return t.editOpen(ctx, func(task *agent.Task) error { return t.describeWorkflow(ctx, task) })
}

func (t *talk) describeWorkflow(ctx context.Context, task *agent.Task) error {
	if !t.model.Tools {
		t.notice("This model cannot call tools, so it rewrites the whole workflow and tests nothing. Building step by step suits it better.")
	}
	ready, err := t.readyScripts(ctx, t.ask.Request)
	if err != nil {
		return err
	}
	scene := &task.Scene
	scene.Excerpts = append(scene.Excerpts, flowassist.Results(t.flowHost(ctx, t.caller, t.item.ID, t.files), t.files, t.ask.Request)...)
	if ready != "" {
		scene.Excerpts = append(scene.Excerpts, agent.Excerpt{Title: "Scripts that may fit. " + howToUseScripts, Text: ready})
	}
	if len(t.ask.Steps) > 0 {
		scene.Excerpts = append(scene.Excerpts, agent.Excerpt{Title: "The user has selected", Text: strings.Join(t.ask.Steps, ", ")})
	}
	return nil
}

// prepareStep makes the node's instructions the turn's request, so that the chat shows what was asked.
func (t *talk) prepareStep() error {
	if len(t.ask.Steps) != 1 {
		return workspace.Refuse(workspace.Invalid, "Name exactly one step or branch to write.")
	}
	spot, err := flowassist.At(t.life, t.flowHost(t.life, t.caller, t.item.ID, t.files), t.files, t.ask.Steps[0], "")
	switch {
	case err != nil:
		return err
	case spot.Instructions == "" && t.ask.Script == "":
		return workspace.Refuse(workspace.Invalid, "Say first what %s should do.", t.ask.Steps[0])
	}
	t.ask.Request = cmp.Or(spot.Instructions, "Use "+t.ask.Script+".")
	return nil
}

// objections are the user's notes on rejected tries at the same node and instructions.
func (t *talk) objections() (notes []agent.Excerpt, err error) {
	err = t.config.Store.View(func(tx *store.Tx) error {
		earlier, err := turns.Last(tx, chatKey(t.caller, t.chat), recalledTurns)
		for _, turn := range earlier {
			if turn.Mode == WriteStep && turn.Note != "" && turn.Request == t.ask.Request && slices.Equal(turn.Steps, t.ask.Steps) {
				notes = append(notes, agent.Excerpt{Title: "The user rejected an earlier try, and said", Text: turn.Note})
			}
		}
		return err
	})
	return notes, err
}

func (t *talk) writeStep(ctx context.Context) error {
	objections, err := t.objections()
	if err != nil {
		return err
	}
	var outcome agent.Outcome
	host := t.flowHost(ctx, t.caller, t.item.ID, t.files)
	host.Ask = func(ctx context.Context, question flowassist.Question) (err error) {
		question.Excerpts = append(question.Excerpts, objections...)
		outcome, err = assistOf(question).put(func(task agent.Task) (agent.Outcome, error) {
			// A step may first look things up, such as a database's schema.
			task.Limits = agent.Limits{Failures: assistRounds}
			for _, topic := range question.Guides {
				task.Instructions += "\n\n" + author.GuideText(topic)
			}
			return t.run(ctx, task)
		})
		return err
	}
	spot, err := flowassist.At(ctx, host, t.files, t.ask.Steps[0], "")
	if err != nil {
		return err
	}
	write := spot.Write
	if t.ask.Script != "" {
		offer, err := t.config.Hub.Offer(ctx, t.caller)
		script, found := offer.Scripts.At(t.ask.Script)
		if err != nil || !found {
			return cmp.Or[error](err, workspace.Refuse(workspace.NotFound, "Neither the hub nor the workspace has a script %q.", t.ask.Script))
		}
		write = func(ctx context.Context) (change.Files, error) { return spot.Use(ctx, script) }
	}
	files, err := write(ctx)
	if err == nil {
		t.files = files
	}
	if err == nil && outcome.Usage.Rounds == 0 {
		outcome.Reply.Text = diag.Textf("That needed no model: the step's required inputs are set, or match by name and type.")
	}
	return t.conclude(outcome, err)
}
