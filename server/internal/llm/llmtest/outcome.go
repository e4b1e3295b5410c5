package llmtest

import (
	"iter"

	"headrace/server/internal/llm"
)

// Outcome is all that a stream gave. Text, Reasoning and Calls are those of its last attempt.
type Outcome struct {
	Text, Reasoning string
	Calls           []llm.ToolCall
	Search          llm.Search
	Notices         []string
	Usage           llm.Usage
	Sent            []llm.Wire
	// Message is that of Done, if it came.
	Message *llm.Message
	Err     error
}

// Collect reads a stream to its end.
func Collect(stream iter.Seq2[llm.Event, error]) (out Outcome) {
	for event, err := range stream {
		out.Err = err
		switch event.Kind {
		case llm.Sent:
			out.Sent = append(out.Sent, event.Wire)
		case llm.Text:
			out.Text += event.Text
		case llm.Reasoning:
			out.Reasoning += event.Text
		case llm.Called:
			out.Calls = append(out.Calls, event.Call)
		case llm.Searched:
			out.Search.Queries = append(out.Search.Queries, event.Search.Queries...)
			out.Search.Sources = append(out.Search.Sources, event.Search.Sources...)
		case llm.Notice:
			out.Notices = append(out.Notices, event.Text)
		case llm.Counted:
			out.Usage = event.Usage
		case llm.Restart:
			out.Text, out.Reasoning, out.Calls = "", "", nil
		case llm.Done:
			out.Message = &event.Message
		}
	}
	return out
}
