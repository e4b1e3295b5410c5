package llm

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
)

// These end a model that repeats itself forever, as no clock would.
const (
	maxReplyBytes  = 1 << 20
	maxStreamBytes = 128 << 20
)

// Speak is a protocol. It sends the attempt's request through Attempt.Do, reports the reply
// to the attempt, and returns nil only if the reply is whole.
type Speak func(context.Context, *Attempt) error

// Attempt is one try at a request. It turns what a protocol reports into events.
type Attempt struct {
	Endpoint
	Request Request
	// Without is left out of the request.
	Without Option
	Emit    func(Event)
	// Usage is the protocol's to keep up to date.
	Usage Usage

	used     Option
	stop     context.CancelCauseFunc
	answer   http.Header // of the response, once there is one
	thoughts thoughtTags
	text     strings.Builder
	size     int
	reply    Message
	sources  map[Source]bool
}

// Run makes the attempt. A whole reply ends with Done.
func (a *Attempt) Run(ctx context.Context, speak Speak) error {
	ctx, a.stop = context.WithCancelCause(ctx)
	defer a.stop(nil)
	err := speak(ctx, a)
	if ctx.Err() != nil && (err != nil || a.size > maxReplyBytes) {
		err = context.Cause(ctx)
	}
	a.thoughts.flush(a.say)
	if a.answer != nil {
		a.Emit(Event{Kind: Counted, Usage: a.Usage})
	}
	if err != nil {
		return a.blame(a.Explain(err))
	}
	if a.promptWasCut() {
		a.Emit(Event{Kind: Notice, Text: a.cutPromptNotice()})
	}
	a.reply.Role, a.reply.Text = Assistant, a.text.String()
	a.Emit(Event{Kind: Done, Message: a.reply})
	return nil
}

// refusals are the statuses with which servers turn down a part of a request.
var refusals = []int{http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity, http.StatusInternalServerError}

// blame notes in a failure which option the server named.
func (a *Attempt) blame(err error) error {
	failure, ok := errors.AsType[*Error](err)
	if ok && !failure.Transient && slices.Contains(refusals, failure.Status) && slices.Contains([]ErrorKind{Failed, NotAnAPI, NoTools}, failure.Kind) {
		// A model's name may hold a word such as "vision" or "reasoning".
		failure.Refused = a.used.namedIn(a.withoutName(failure.gist))
	}
	return err
}

func (a *Attempt) withoutName(words string) string {
	if !strings.ContainsAny(a.Model, "-:/") { // a bare word may be part of any other
		return words
	}
	return strings.ReplaceAll(words, a.Model, "")
}

// Use reports whether the request may have all of the options, and notes that it does.
func (a *Attempt) Use(options Option) bool {
	if a.Without&options != 0 {
		return false
	}
	a.used |= options
	return true
}

// Temperature returns the one to send, if any. A model that refuses it is asked again without.
func (a *Attempt) Temperature() (temperature float64, set bool) {
	if a.Request.Temperature == nil || !a.Use(OptTemperature) {
		return 0, false
	}
	return *a.Request.Temperature, true
}

// Searches reports whether to offer the provider's web search.
func (a *Attempt) Searches() bool { return a.Request.Search && a.Traits.Search && a.Use(OptSearch) }

// Pictures returns those of a message's images that are to be sent.
func (a *Attempt) Pictures(message Message) []Image {
	if len(message.Images) == 0 || !a.Use(OptImages) {
		return nil
	}
	return message.Images
}

// Recall decodes a reply's own form into data, and reports whether that is to be sent.
func (a *Attempt) Recall(message Message, data any) bool {
	return a.wrote(message) && json.Unmarshal(message.Native.Data, data) == nil && a.Use(OptReplay)
}

// Keep stores the reply in the provider's own form.
func (a *Attempt) Keep(data any) error {
	encoded, err := json.Marshal(data)
	a.reply.Native = &Native{Provider: a.Provider.Name, Model: a.Model, Data: encoded}
	return err
}

// Do is Endpoint.Do, and reports the request. The body that it returns never fails, but
// only ends: some libraries would log the cause, and Run tells it.
func (a *Attempt) Do(req *http.Request) (*http.Response, error) {
	body, err := ReadBody(req)
	if err != nil {
		return nil, err
	}
	a.Emit(Event{Kind: Sent, Wire: Wire{URL: req.URL.String(), Body: string(body)}})
	resp, err := a.Endpoint.Do(req)
	if err != nil {
		return nil, err
	}
	a.answer, resp.Body = resp.Header, &replyBody{ReadCloser: resp.Body, stop: a.stop}
	return resp, nil
}

// Text reports a piece of the reply. Reasoning in tags at its start is told apart.
func (a *Attempt) Text(text string) { a.thoughts.split(text, a.say) }

// Reasoning reports a piece of the model's reasoning.
func (a *Attempt) Reasoning(text string) { a.say(Reasoning, text) }

func (a *Attempt) say(kind EventKind, text string) {
	if a.size += len(text); a.size > maxReplyBytes {
		a.stop(errEndless())
		return
	}
	if kind == Text {
		a.text.WriteString(text)
	}
	if text != "" {
		a.Emit(Event{Kind: kind, Text: text})
	}
}

// Call reports a whole tool call.
func (a *Attempt) Call(call ToolCall) {
	if call.ID == "" || slices.ContainsFunc(a.reply.Calls, func(other ToolCall) bool { return other.ID == call.ID }) {
		call.ID = rand.Text()[:callIDLength]
	}
	call.Arguments = cmp.Or(strings.TrimSpace(call.Arguments), "{}")
	a.reply.Calls = append(a.reply.Calls, call)
	a.Emit(Event{Kind: Called, Call: call})
}

// Searched reports a web search, or pages that are cited. Only web pages count, each once.
func (a *Attempt) Searched(search Search) {
	if a.sources == nil {
		a.sources = map[Source]bool{}
	}
	search.Queries = slices.DeleteFunc(search.Queries, func(query string) bool { return query == "" })
	search.Sources = slices.DeleteFunc(search.Sources, func(source Source) bool {
		seen := a.sources[source]
		a.sources[source] = true
		return seen || !strings.HasPrefix(source.URL, "https://") && !strings.HasPrefix(source.URL, "http://")
	})
	if len(search.Queries)+len(search.Sources) > 0 {
		a.Emit(Event{Kind: Searched, Search: search})
	}
}

// Cut is the failure of a stream that ended before the protocol said so.
func (a *Attempt) Cut() error {
	if a.size == 0 && strings.HasPrefix(a.answer.Get("Content-Type"), "application/json") {
		return a.NotAnAPI()
	}
	return &Error{Kind: CutOff, Message: "The model's reply was cut off: the connection closed before it ended.", Transient: true}
}

func errEndless() error {
	return Errorf(CutOff, "The model's reply passed 1 MB without ending, so it was stopped.")
}

type replyBody struct {
	io.ReadCloser
	stop context.CancelCauseFunc
	read int
}

func (b *replyBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.read += n; b.read > maxStreamBytes {
		err = errEndless()
	}
	if err == nil {
		return n, nil
	}
	if KindOf(err) != "" {
		b.stop(err)
	}
	return n, io.EOF
}
