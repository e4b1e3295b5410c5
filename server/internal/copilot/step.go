package copilot

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"headrace/server/internal/agent"
	"headrace/shared/change"
	"headrace/shared/diag"
)

// longestDescription is in characters.
const longestDescription = 240

// describe writes one sentence to a step's description. No hidden value is filled in, since
// the sentence becomes part of the code, which can be copied to where the value is not known to be one.
func (w *work) describe(ctx context.Context) error {
	var sentence string
	asked := false
	_, err := w.runAloud(ctx, agent.Task{
		Instructions: instructions("describe"), Scene: w.scene(), Limits: agent.Limits{Rounds: 2},
		Judge: func(_ context.Context, reply agent.Reply) (agent.Observation, error) {
			sentence = lastSentence(reply.Text.Masked(func(string) string { return "…" }))
			switch {
			case reply.Words == "" || sentence == "" || utf8.RuneCountInString(sentence) > longestDescription:
				return agent.Mistake(diag.Textf("the reply is not one short sentence")), nil
			case !asked && slices.ContainsFunc(reply.Text, func(part diag.Part) bool { return part.FromData }):
				asked = true
				return agent.Mistake(diag.Textf("a description may hold no private name or value; say it in general words")), nil
			}
			return agent.Observation{Done: true}, nil
		},
	}, slices.Clip)
	if _, gaveUp := errors.AsType[*agent.GaveUp](err); gaveUp {
		return errors.New("The model did not answer with one short sentence, so the step is as it was.")
	} else if err != nil {
		return err
	}
	return w.setDescription(ctx, w.Steps[0], sentence)
}

// lastSentence drops what a model puts before and around its one line.
func lastSentence(text string) string {
	text = strings.TrimSpace(text)
	line := strings.NewReplacer("`", "", "**", "").Replace(text[strings.LastIndex(text, "\n")+1:])
	line = strings.TrimLeft(line, " >#-")
	if len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"' {
		line = line[1 : len(line)-1]
	}
	return strings.TrimSpace(line)
}

func (w *work) setDescription(ctx context.Context, id, sentence string) error {
	result := &w.result
	if w.current.Step(id).Description == sentence {
		result.State, result.Message = Unchanged, "The step already has that description."
		return nil
	}
	after, err := w.current.Describe(id, sentence)
	if err == nil && w.Draft != nil {
		err = w.Draft.Apply(ctx, w.current.Files(), after, nil)
	}
	if err != nil {
		return err
	}
	w.say(diag.Data(sentence)) // shown as it is stored, not as Markdown
	result.State, result.Before, result.After, result.Facts = Applied, w.current.Files(), after, w.facts
	result.Summary = change.Compare(w.current, w.current.Edited(after)).Summary
	return nil
}

// regenerate proposes new code for one step, and for no other.
func (w *work) regenerate(ctx context.Context) error {
	w.Draft = nil // nothing is applied, so the user's edits are merged when the proposal is reviewed
	id := w.Steps[0]
	name := w.names().step(id)
	return w.conclude(w.run(ctx, agent.Task{
		Instructions: instructions("regenerate"), Scene: w.scene(), Limits: agent.Limits{Rounds: 3},
		Judge: func(ctx context.Context, reply agent.Reply) (agent.Observation, error) {
			seen, err := w.editOrDecline(ctx, reply)
			if slices.ContainsFunc(change.Compare(w.start, w.current).Steps, func(step change.NodeDiff) bool { return step.ID != id }) {
				w.current, w.edits = w.start, nil
				seen = agent.Mistake(diag.Textf("it adds, removes or changes a step other than %s", name))
			}
			seen.Done = len(seen.Faults) == 0
			seen.Note = diag.Textf("Write the one statement `%s = ...` again, corrected.", name)
			return seen, err
		},
	}))
}
