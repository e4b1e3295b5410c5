// Package agent is the loop behind every AI feature: show the model a scene, judge its
// reply, and send back what was wrong. A feature is a Task. Features hand over typed
// values, never prompt text about the user's data, so that [prompter.messages] alone
// decides what a model sees.
package agent

import (
	"context"
	"strings"

	"headrace/server/internal/llm"
	"headrace/shared/change"
)

// Task configures the loop.
type Task struct {
	// Instructions are the system prompt. They are the same for every user and request.
	Instructions string
	Scene        Scene
	// Judge returns what is wrong with a reply. With no faults the task is done.
	Judge     func(context.Context, Reply) ([]change.Fault, error)
	MaxRounds int
}

// Usage is what a task cost.
type Usage struct {
	Rounds       int `json:"rounds"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// Observer follows a task. Either function may be nil.
type Observer struct {
	// Sending is called before each request leaves. An error holds it back.
	Sending func(Request) error
	// Streaming gets the Text, Reasoning and Restart events. A new round starts with a Restart.
	Streaming func(llm.Event)
}

// Outcome is how a task ended.
type Outcome struct {
	// Reply is the last one, and Faults what was still wrong with it.
	Reply  Reply
	Faults []change.Fault
	Usage  Usage
}

// Run carries out a task. Outcome.Usage is valid even with an error.
func Run(ctx context.Context, model llm.Stream, task Task, observer Observer) (Outcome, error) {
	prompt := newPrompter(task)
	var outcome Outcome
	var rejected []attempt
	for {
		outcome.Usage.Rounds++
		text, err := round(ctx, model, prompt.messages(rejected), observer, &outcome.Usage)
		if err != nil {
			return outcome, err
		}
		written := parseReply(text)
		if written.empty() {
			return outcome, llm.Errorf(llm.Empty, "The model's reply was empty.")
		}
		outcome.Reply = prompt.veil.lift(written)
		outcome.Faults, err = task.Judge(ctx, outcome.Reply)
		if err != nil || len(outcome.Faults) == 0 || outcome.Usage.Rounds >= task.MaxRounds {
			return outcome, err
		}
		rejected = append(rejected, attempt{written, outcome.Faults})
		observer.stream(llm.Event{Kind: llm.Restart})
	}
}

// round returns the text of one whole reply.
func round(ctx context.Context, model llm.Stream, messages []llm.Message, observer Observer, usage *Usage) (string, error) {
	var text strings.Builder
	for event, err := range model(ctx, llm.Request{Messages: messages, Search: true}) {
		if err != nil {
			return "", err
		}
		switch event.Kind {
		case llm.Sent:
			if observer.Sending != nil {
				if err := observer.Sending(splitRequest(event.Wire, messages)); err != nil {
					return "", err
				}
			}
		case llm.Counted:
			usage.InputTokens += event.Usage.InputTokens
			usage.OutputTokens += event.Usage.OutputTokens
		case llm.Restart:
			text.Reset()
			observer.stream(event)
		case llm.Text:
			text.WriteString(event.Text)
			observer.stream(event)
		case llm.Reasoning, llm.Searched, llm.Notice:
			observer.stream(event)
		}
	}
	return text.String(), nil
}

func (o Observer) stream(event llm.Event) {
	if o.Streaming != nil {
		o.Streaming(event)
	}
}
