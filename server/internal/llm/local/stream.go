package local

import (
	"context"
	"errors"
	"iter"

	"headrace/server/internal/llm"
)

// Dial returns a client of the llama-server at url.
type Dial func(url, key string) (llm.Stream, error)

// With calls do with the address and the key of a server that is ready.
func (h *Host) With(ctx context.Context, setup Setup, do func(url, key string) error) error {
	s, err := h.use(ctx, setup)
	if err != nil {
		return err
	}
	defer h.release(s)
	return do(s.url, s.key)
}

// Stream returns a model whose server starts with the first request. If that server crashes
// or hangs during a request, another is started and asked, once.
func (h *Host) Stream(setup Setup, dial Dial) llm.Stream {
	return func(ctx context.Context, request llm.Request) iter.Seq2[llm.Event, error] {
		return func(yield func(llm.Event, error) bool) {
			crashed, err := h.attempt(ctx, setup, dial, request, yield)
			if crashed {
				if !yield(llm.Event{Kind: llm.Restart}, nil) {
					return
				}
				_, err = h.attempt(ctx, setup, dial, request, yield)
			}
			if err != nil {
				yield(llm.Event{}, err)
			}
		}
	}
}

// attempt yields the events of one reply, and returns its error.
func (h *Host) attempt(ctx context.Context, setup Setup, dial Dial, request llm.Request, yield func(llm.Event, error) bool) (crashed bool, err error) {
	s, err := h.use(ctx, setup)
	if err != nil {
		return false, err
	}
	defer h.release(s)
	stream, err := dial(s.url, s.key)
	if err != nil {
		return false, err
	}
	// Once the server has gone, its port is anyone's.
	whileAlive, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	for event, err := range stream(whileAlive, request) {
		switch {
		case err == nil:
			if !yield(event, nil) {
				return false, nil
			}
		case s.answers(whileAlive) || ctx.Err() != nil:
			return false, err
		default:
			s.stop(failf("llama-server no longer answered, and was stopped."), exitGrace)
			err = context.Cause(s.life)
			return !errors.Is(err, errStopped), err
		}
	}
	return false, nil
}
