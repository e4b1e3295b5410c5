// Package llm is what all model providers have in common: a request, one stream
// of events, typed errors and the table of providers. Each wire protocol is a
// package below it.
package llm

import (
	"context"
	"encoding/json"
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

// Message is one entry of a conversation. It can be stored as JSON.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text,omitempty"`
	// Images and Results are the user's. Results answer the calls of the message before, in order.
	Images  []Image      `json:"images,omitempty"`
	Results []ToolResult `json:"results,omitempty"`
	// Documents are the user's PDF files. Unlike a picture, one is never left out: a provider that takes none refuses the request.
	Documents []Image `json:"documents,omitempty"`
	// Calls and Native are the assistant's.
	Calls  []ToolCall `json:"calls,omitempty"`
	Native *Native    `json:"native,omitempty"`
}

// Image is a picture in a message.
type Image struct {
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// Native is a reply in its provider's own form, with the reasoning and signatures that the
// provider wants back. It is sent only to the model that wrote it.
type Native struct {
	Provider string          `json:"provider"`
	Model    string          `json:"model"`
	Data     json.RawMessage `json:"data"`
}

// Tool is a function that a model may call.
type Tool struct {
	Name        string
	Description string
	// Schema is the JSON Schema of the arguments, an object.
	Schema json.RawMessage
}

// ToolCall is a model's call of a Tool. Arguments are as it wrote them, so they may not be JSON.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// ToolResult answers a ToolCall.
type ToolResult struct {
	CallID string `json:"call_id"`
	Name   string `json:"name"`
	Text   string `json:"text"`
	Failed bool   `json:"failed,omitempty"`
}

// Request asks a model for the next message. What a model cannot do is left out of what is sent.
type Request struct {
	Messages []Message
	Tools    []Tool
	// Search offers the provider's own web search, unless the settings turn it off.
	Search bool
	// Grammar is GBNF that the reply must follow. A server may ignore it.
	Grammar string
	// Greedy asks a server that takes a grammar for its likeliest reply, not a sampled one.
	Greedy bool
	// MaxTokens limits the reply; zero leaves it to the provider.
	MaxTokens int
	// Temperature is nil to leave it to the provider.
	Temperature *float64
	// CacheKey is the same for requests that share a prefix.
	CacheKey string
}

// Event is one part of a reply.
type Event struct {
	Kind    EventKind
	Text    string   // of Text, Reasoning, Searching and Notice
	Call    ToolCall // of Called
	Search  Search   // of Searched
	Usage   Usage    // of Counted
	Wire    Wire     // of Sent
	Message Message  // of Done
}

// EventKind says what an Event carries.
type EventKind string

// The kinds of event.
const (
	Sent      EventKind = "sent" // the request is about to leave
	Text      EventKind = "text"
	Reasoning EventKind = "reasoning"
	Called    EventKind = "called"    // a tool call is whole; it may be run only after Done
	Searching EventKind = "searching" // Text is as much of a web search's query as the model has written
	Searched  EventKind = "searched"  // the provider searched the web, or cited what it found
	Notice    EventKind = "notice"    // something that the user should know, such as an image left out
	Counted   EventKind = "counted"   // the tokens of one attempt
	Restart   EventKind = "restart"   // the reply so far is void, and another attempt follows
	Done      EventKind = "done"      // the last event of a whole reply, with the message to keep
)

// Search is a provider's own web search.
type Search struct {
	Queries []string `json:"queries,omitempty"`
	Sources []Source `json:"sources,omitempty"`
}

// Source is a page that a search found.
type Source struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
}

// Usage counts tokens as the provider does. Input includes those read from its cache, and output the reasoning.
type Usage struct {
	InputTokens  int
	CachedTokens int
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

// Model is a connected model, and what is known of it.
type Model struct {
	Stream Stream
	// Window is the most tokens that a request and its reply may hold together.
	Window int
	// Tools, Images, Grammar and Search say what a request may use.
	Tools, Images, Grammar, Search bool
	// Guidance is what an admin adds to the instructions of every task.
	Guidance string
	// Learn, if set, asks a self-hosted server what it can do. See Learnt.
	Learn func(context.Context) Model
}

// Learnt returns the model with what its server tells of itself, such as its window and
// whether it takes a grammar. A server that tells nothing leaves the model as it is.
func (m Model) Learnt(ctx context.Context) Model {
	if m.Learn == nil {
		return m
	}
	return m.Learn(ctx)
}
