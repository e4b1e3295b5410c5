package agent

import (
	"context"
	"strings"

	"headrace/server/internal/llm"
	"headrace/shared/diag"
)

// longestReply is in bytes. It stops a server that never ends its reply.
const longestReply = 1 << 20

// round returns one whole reply that is not empty. A call that the provider itself refused is sent back once.
func (r *run) round(ctx context.Context) (llm.Message, error) {
	message, err := r.ask(ctx)
	if llm.KindOf(err) == llm.BadCall {
		r.prompt.add(llm.Message{Role: llm.Assistant, Text: "(a tool call)"}, llm.Message{Role: llm.User, Text: r.prompt.describe(Mistake(diag.Textf("%s", err)), "")})
		r.observer.stream(llm.Event{Kind: llm.Restart})
		message, err = r.ask(ctx)
	}
	// After its calls, a model may have nothing to add.
	if err == nil && len(message.Calls) == 0 && !r.prompt.afterCalls() && parseReply(message.Text).empty() {
		err = llm.Errorf(llm.Empty, "The model's reply was empty.")
	}
	return message, err
}

func (r *run) ask(ctx context.Context) (llm.Message, error) {
	request, err := r.prompt.request()
	if err != nil {
		return llm.Message{}, err
	}
	r.tellOfHeldSearch()
	// The likeliest reply has just failed, and would be the likeliest again.
	request.Greedy = request.Grammar != "" && !r.Last.failed()
	r.Usage.Rounds++
	var text strings.Builder
	var message llm.Message
	received, counted, writing := 0, 0, r.writing()
	for event, err := range r.model.Stream(ctx, request) {
		if err != nil {
			return llm.Message{}, err
		}
		if received += len(event.Text); received > longestReply {
			return llm.Message{}, llm.Errorf(llm.CutOff, "The model's reply grew past 1 MB, so it was stopped.")
		}
		switch event.Kind {
		case llm.Sent:
			if r.observer.Sending != nil {
				if err := r.observer.Sending(splitRequest(event.Wire, request.Messages)); err != nil {
					return llm.Message{}, err
				}
			}
		case llm.Counted:
			r.Usage = r.Usage.Plus(Usage{InputTokens: event.Usage.InputTokens, OutputTokens: event.Usage.OutputTokens})
			counted += event.Usage.InputTokens + event.Usage.OutputTokens
		case llm.Done:
			message = event.Message
		case llm.Restart:
			text.Reset()
			writing.reset()
			r.observer.stream(event)
		case llm.Text:
			text.WriteString(event.Text)
			writing.add(event.Text)
			r.observer.stream(event)
		case llm.Reasoning, llm.Searching, llm.Searched, llm.Notice:
			r.observer.stream(event)
		}
	}
	if counted == 0 {
		counted = size(request.Messages) + received/4
	}
	r.spent += counted
	message.Role, message.Text = llm.Assistant, text.String()
	return message, nil
}

func (o Observer) stream(event llm.Event) {
	if o.Streaming != nil {
		o.Streaming(event)
	}
}
