package agent

import (
	"context"
	"slices"

	"headrace/server/internal/llm"
)

// Wired stands in place of a task's instructions, scene and tools, for a workflow's step. Its author
// chose all of it, data included, so it is sent as it is and never cut to fit.
type Wired struct {
	Messages    []llm.Message
	Tools       []llm.Tool
	MaxTokens   int
	Temperature *float64
	// Call answers all the calls of one reply, in their order.
	Call func(context.Context, []llm.ToolCall) ([]llm.ToolResult, error)
}

func (p *prompter) wiredRequest() llm.Request {
	wired := p.task.Wired
	return llm.Request{
		Messages: slices.Concat(wired.Messages, p.messages), Tools: wired.Tools, Search: p.searches(), MaxTokens: wired.MaxTokens, Temperature: wired.Temperature,
	}
}

func (r *run) callWired(ctx context.Context, message llm.Message) error {
	results, err := r.task.Wired.Call(ctx, message.Calls)
	r.Last = Observation{}
	r.prompt.add(message, llm.Message{Role: llm.User, Results: results})
	return err
}
