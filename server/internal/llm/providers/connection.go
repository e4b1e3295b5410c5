package providers

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"headrace/server/internal/llm"
)

// connection is a model, and what it has refused so far.
type connection struct {
	endpoint llm.Endpoint
	memory   *memory
	// without is what was refused, perhaps only for what this conversation holds.
	without *atomic.Uint64
	images  *scaledImages
	// told holds the notices given, so that each round does not repeat them.
	told *sync.Map
}

func open(endpoint llm.Endpoint, err error) (connection, error) {
	if err != nil {
		return connection{}, err
	}
	c := connection{memory: memoryOf(endpoint.Config), without: &atomic.Uint64{}, images: &scaledImages{}, told: &sync.Map{}}
	c.endpoint, err = endpoint.WithCAFile()
	return c, err
}

func (c connection) model() llm.Model {
	traits := c.endpoint.Traits
	return llm.Model{Stream: llm.WithRetries(c.stream), Window: traits.Window, Tools: traits.Tools, Images: traits.Images, Grammar: traits.Grammar, Search: traits.Search}
}

// stream is an llm.Stream that adapts to the server, but does not wait for it to recover.
func (c connection) stream(parent context.Context, req llm.Request) iter.Seq2[llm.Event, error] {
	return func(yield func(llm.Event, error) bool) {
		ctx, leave := context.WithCancel(parent)
		defer leave()
		listening := true
		err := c.exchange(ctx, req, func(event llm.Event) {
			if listening = listening && yield(event, nil); !listening {
				leave()
			}
		})
		if err != nil && listening {
			yield(llm.Event{}, cmp.Or(parent.Err(), err))
		}
	}
}

// route is a protocol at an address.
type route struct {
	protocol llm.Protocol
	base     string
}

// routes lists where the server may listen, the likeliest first.
func (c connection) routes() []route {
	e := c.endpoint
	var routes []route
	for _, base := range []string{e.BaseURL, e.Unversioned} {
		if base != "" {
			routes = append(routes, route{e.Protocol, base})
		}
		if base != "" && e.Protocol == llm.Responses {
			routes = append(routes, route{llm.ChatCompletions, base})
		}
	}
	if at := slices.Index(routes, c.memory.recall().route); at > 0 {
		routes[0], routes[at] = routes[at], routes[0]
	}
	return routes
}

// inDoubt reports whether the route is Responses on a server of the user's that has yet to answer.
func (c connection) inDoubt(r route) bool {
	return r.protocol == llm.Responses && r.base != c.endpoint.Provider.BaseURL && c.memory.recall().route == route{}
}

// exchange finds the route on which the server answers.
func (c connection) exchange(ctx context.Context, req llm.Request, emit func(llm.Event)) error {
	endpoint, err := c.authorised(ctx)
	if err != nil {
		return err
	}
	req = endpoint.Prepare(req)
	var telling error
	for _, route := range c.routes() {
		endpoint.Protocol, endpoint.BaseURL = route.protocol, route.base
		err := c.adapt(ctx, endpoint, req, emit)
		if failure, ok := errors.AsType[*llm.Error](err); !ok || !failure.NoRoute() && (!failure.Crashed() || !c.inDoubt(route)) {
			return err
		}
		if telling == nil || llm.KindOf(telling) == llm.NotAnAPI && llm.KindOf(err) != llm.NotAnAPI {
			telling = err
		}
	}
	return telling
}

// adapt asks again without each option that the server refuses. It remembers that only once
// the server has answered, since it shows that the option was at fault.
func (c connection) adapt(ctx context.Context, endpoint llm.Endpoint, req llm.Request, emit func(llm.Event)) error {
	without := c.memory.recall().without | llm.Option(c.without.Load())
	var refused []string
	for {
		fitted, notices := c.images.fit(req, endpoint, endpoint.Traits.Images && without&llm.OptImages == 0)
		answered := false
		attempt := llm.Attempt{Endpoint: endpoint, Request: fitted, Without: without, Emit: func(event llm.Event) {
			if !answered && event.Kind != llm.Sent && event.Kind != llm.Counted {
				answered = true
				c.without.Or(uint64(without))
				c.memory.keep(route{endpoint.Protocol, endpoint.BaseURL}, without&^conversational)
				c.tell(slices.Concat(refused, notices), emit)
			}
			emit(event)
		}}
		err := attempt.Run(ctx, protocols[endpoint.Protocol].speak)
		failure, ok := errors.AsType[*llm.Error](err)
		if !ok || failure.Refused == 0 {
			return err
		}
		if answered { // a reply may take several requests
			emit(llm.Event{Kind: llm.Restart})
		}
		without |= failure.Refused
		if notice := refusalNotice(failure.Refused, endpoint); notice != "" {
			refused = append(refused, notice)
		}
	}
}

func (c connection) tell(notices []string, emit func(llm.Event)) {
	for _, notice := range notices {
		if _, told := c.told.LoadOrStore(notice, true); !told {
			emit(llm.Event{Kind: llm.Notice, Text: notice})
		}
	}
}

// conversational options may be refused for what one conversation holds, so the next tries them again.
const conversational = llm.OptImages | llm.OptReplay | llm.OptReasoning | llm.OptGrammar | llm.OptLimit

// refusalNotice tells of a refused option that the user chose.
func refusalNotice(option llm.Option, e llm.Endpoint) string {
	switch {
	case option == llm.OptSearch:
		return "The provider refused web search, so the model answered without it."
	case option == llm.OptLongContext:
		return "The provider refused the 1M-token context window, so the model's usual window applies."
	case option&(llm.OptEffort|llm.OptReasoning) != 0 && e.Effort != "":
		return "The model refused the reasoning effort " + e.Effort + ", so it answered with its own default."
	}
	return ""
}
