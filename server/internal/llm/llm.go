// Package llm is what all model providers have in common: a request, one stream
// of events, typed errors and the table of providers. Each wire protocol is a
// package below it.
package llm

import (
	"context"
	"iter"
)

// Role says who wrote a message.
type Role string

// The roles.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one entry of a conversation.
type Message struct {
	Role Role
	Text string
}

// Request asks a model for the next message.
type Request struct {
	Messages []Message
}

// Event is one part of a reply.
type Event struct {
	Kind  EventKind
	Text  string // of Text and Reasoning
	Usage Usage  // of Counted
	Wire  Wire   // of Sent
}

// EventKind says what an Event carries.
type EventKind string

// The kinds of event.
const (
	Sent      EventKind = "sent" // the request is about to leave
	Text      EventKind = "text"
	Reasoning EventKind = "reasoning"
	Counted   EventKind = "counted" // the tokens of one attempt
	Restart   EventKind = "restart" // the reply so far is void, and another attempt follows
)

// Usage counts tokens as the provider does.
type Usage struct {
	InputTokens  int
	OutputTokens int
}

// Wire is a request exactly as it leaves, less the headers, which hold the key.
type Wire struct {
	URL  string
	Body string
}

// Stream makes a request. The sequence ends without an error only if the reply is whole.
// Cancelling ctx or leaving the loop closes the connection.
type Stream func(ctx context.Context, req Request) iter.Seq2[Event, error]
