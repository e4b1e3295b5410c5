// Package llmtest is a scripted model server, for tests and benchmarks.
package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"headrace/server/internal/llm"
)

// The tokens that every whole reply reports: enough that no prompt looks as if it was cut.
const (
	InputTokens  = 10_000
	CachedTokens = 4_000
	OutputTokens = 10
)

// Signature comes with all reasoning. It is valid base64.
const Signature = "c2lnbmVkIHRob3VnaHRz"

// Reply is how the server answers one request.
type Reply struct {
	// Text is streamed word by word.
	Text string
	// Reasoning comes before Text, and Calls after it. A call without an ID is given one.
	Reasoning string
	Calls     []llm.ToolCall
	// InputTokens is reported in place of the constant, if set.
	InputTokens int
	// Pause comes before each piece.
	Pause time.Duration
	// Finish is "length" or "content_filter" for a reply that ends so.
	Finish string
	// Overloaded ends the stream with that error.
	Overloaded bool
	// Cut closes the stream after Text, with no finish reason.
	Cut bool
	// Hang keeps the stream open after Text, until the client leaves.
	Hang bool
	// Wait, if set, holds the reply back until it is closed.
	Wait <-chan struct{}

	// Body is sent as it is, in place of all the above but Hang, with Status (200 if zero) and Header.
	Body   string
	Status int
	Header map[string]string
}

// Request is what the server received.
type Request struct {
	Path     string
	Header   http.Header
	Body     string
	Messages []Message
	// Tools names the tools on offer.
	Tools   []string
	Grammar string
	// Done is closed when the reply has ended or the client has left.
	Done <-chan struct{}
}

// Message is a message of a Request. The result of a call has the role "tool".
type Message struct {
	Role, Content string
	Images        int
	Calls         []llm.ToolCall
	CallID        string
}

// Script is a handler that gives its replies in order, and repeats the last.
type Script struct {
	// Protocol is that of the replies; Chat Completions if empty, the only one whose requests are parsed.
	Protocol llm.Protocol
	// Path is where it listens. If empty, that is /v1/chat/completions, or anywhere for another protocol.
	Path string
	// LlamaCpp, if set, makes the server say that it is llama.cpp with a window of that many tokens.
	LlamaCpp int
	// Answer, if set, gives each reply in place of the queue.
	Answer func(Request) Reply

	mu       sync.Mutex
	replies  []Reply
	last     Reply
	requests []Request
}

// Server is a Script on a loopback port.
type Server struct {
	*Script
	*httptest.Server
}

// Start serves the replies until Close is called.
func Start(replies ...Reply) *Server {
	script := &Script{replies: replies}
	return &Server{script, httptest.NewServer(script)}
}

// Add queues more replies.
func (s *Script) Add(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies = append(s.replies, replies...)
}

// Requests returns all that was received so far.
func (s *Script) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	protocol := cmp.Or(s.Protocol, llm.ChatCompletions)
	switch {
	case s.LlamaCpp > 0 && r.URL.Path == "/v1/models":
		_, _ = io.WriteString(w, `{"data":[{"id":"scripted","owned_by":"llamacpp"}]}`)
		return
	case s.LlamaCpp > 0 && r.URL.Path == "/props":
		_, _ = fmt.Fprintf(w, `{"default_generation_settings":{"n_ctx":%d}}`, s.LlamaCpp)
		return
	case r.URL.Path != cmp.Or(s.Path, "/v1/chat/completions") && (s.Path != "" || protocol == llm.ChatCompletions):
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method == http.MethodPost && !json.Valid(body) {
		http.Error(w, "the request is not JSON", http.StatusBadRequest)
		return
	}
	request := readRequest(gjson.ParseBytes(body))
	request.Path, request.Header, request.Body, request.Done = r.URL.Path, r.Header, string(body), r.Context().Done()

	s.mu.Lock()
	s.requests = append(s.requests, request)
	if len(s.replies) > 0 {
		s.last, s.replies = s.replies[0], s.replies[1:]
	}
	reply := s.last
	s.mu.Unlock()
	if s.Answer != nil {
		reply = s.Answer(request)
	}
	reply.send(w, protocol, request.Done)
}

func readRequest(body gjson.Result) Request {
	request := Request{Grammar: body.Get("grammar").Str}
	for _, name := range body.Get("tools.#.function.name").Array() {
		request.Tools = append(request.Tools, name.Str)
	}
	for _, sent := range body.Get("messages").Array() {
		message := Message{Role: sent.Get("role").Str, Content: sent.Get("content").Str, CallID: sent.Get("tool_call_id").Str}
		message.Images = len(sent.Get("content.#.image_url").Array())
		for _, text := range sent.Get("content.#.text").Array() {
			message.Content += text.Str
		}
		for _, call := range sent.Get("tool_calls").Array() {
			message.Calls = append(message.Calls, llm.ToolCall{ID: call.Get("id").Str, Name: call.Get("function.name").Str, Arguments: call.Get("function.arguments").Str})
		}
		request.Messages = append(request.Messages, message)
	}
	return request
}

func (r Reply) send(w http.ResponseWriter, protocol llm.Protocol, left <-chan struct{}) {
	w.Header().Set("Content-Type", "text/event-stream")
	if r.Body != "" || r.Status != 0 {
		for name, value := range r.Header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(max(r.Status, http.StatusOK))
		_, _ = io.WriteString(w, r.Body)
		if r.Hang {
			_ = http.NewResponseController(w).Flush()
			<-left
		}
		return
	}
	if r.Wait != nil {
		select {
		case <-r.Wait:
		case <-left:
			return
		}
	}
	write := func(frame string) {
		_, _ = io.WriteString(w, frame)
		_ = http.NewResponseController(w).Flush()
	}
	script := encoders[protocol](r)
	for _, frame := range script.content {
		select {
		case <-time.After(r.Pause):
		case <-left:
			return
		}
		write(frame)
	}
	switch {
	case r.Hang:
		<-left
	case r.Overloaded:
		write(script.overloaded)
	case !r.Cut:
		write(script.ending)
	}
}
