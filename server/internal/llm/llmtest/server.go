// Package llmtest is a scripted OpenAI-compatible server, for tests and benchmarks.
package llmtest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// The tokens that every whole reply reports.
const (
	InputTokens  = 100
	OutputTokens = 10
)

// Reply is how the server answers one request.
type Reply struct {
	// Text is streamed word by word.
	Text string
	// Pause comes before each word.
	Pause time.Duration
	// Finish is the finish reason; "stop" if empty.
	Finish string
	// Cut closes the stream after Text, with no finish reason.
	Cut bool
	// Hang keeps the stream open after Text, until the client leaves.
	Hang bool
	// Wait, if set, holds the reply back until it is closed.
	Wait <-chan struct{}

	// Body is sent as it is, in place of all the above, with Status (200 if zero) and Header.
	Body   string
	Status int
	Header map[string]string
}

// Request is what the server received.
type Request struct {
	Path     string
	Header   http.Header
	Body     string
	Messages []struct{ Role, Content string }
	// Done is closed when the reply has ended or the client has left.
	Done <-chan struct{}
}

// Script is a handler that gives its replies in order, and repeats the last.
type Script struct {
	// Path is where it listens; /v1/chat/completions if empty.
	Path string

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
	if r.URL.Path != s.Path && (s.Path != "" || r.URL.Path != "/v1/chat/completions") {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	var request Request
	if err != nil || json.Unmarshal(body, &request) != nil {
		http.Error(w, "the request is not JSON", http.StatusBadRequest)
		return
	}
	request.Path, request.Header, request.Body, request.Done = r.URL.Path, r.Header, string(body), r.Context().Done()

	s.mu.Lock()
	s.requests = append(s.requests, request)
	if len(s.replies) > 0 {
		s.last, s.replies = s.replies[0], s.replies[1:]
	}
	reply := s.last
	s.mu.Unlock()
	reply.send(w, request.Done)
}

func (r Reply) send(w http.ResponseWriter, left <-chan struct{}) {
	w.Header().Set("Content-Type", "text/event-stream")
	if r.Body != "" || r.Status != 0 {
		for name, value := range r.Header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(max(r.Status, http.StatusOK))
		_, _ = io.WriteString(w, r.Body)
		return
	}
	if r.Wait != nil {
		select {
		case <-r.Wait:
		case <-left:
			return
		}
	}
	data := func(format string, args ...any) {
		_, _ = fmt.Fprintf(w, "data: "+format+"\n\n", args...)
		_ = http.NewResponseController(w).Flush()
	}
	for word := range strings.SplitAfterSeq(r.Text, " ") {
		select {
		case <-time.After(r.Pause):
		case <-left:
			return
		}
		quoted, _ := json.Marshal(word)
		data(`{"choices":[{"delta":{"content":%s}}]}`, quoted)
	}
	if r.Hang {
		<-left
	}
	if r.Cut || r.Hang {
		return
	}
	if r.Finish == "" {
		r.Finish = "stop"
	}
	data(`{"choices":[{"delta":{},"finish_reason":%q}]}`, r.Finish)
	data(`{"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`, InputTokens, OutputTokens)
	data("[DONE]")
}
