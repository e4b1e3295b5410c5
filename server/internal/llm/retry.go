package llm

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"time"

	"headrace/server/internal/pause"
)

const (
	maxAttempts = 3
	firstWait   = 500 * time.Millisecond
	// A person is watching, so a longer wait is reported rather than sat out.
	longestWait = time.Minute
)

// WithRetries repeats a request after a transient failure. It is the only layer that does.
func WithRetries(stream Stream) Stream {
	return func(ctx context.Context, req Request) iter.Seq2[Event, error] {
		return func(yield func(Event, error) bool) {
			for attempt := 1; ; attempt++ {
				var last error
				for event, err := range stream(ctx, req) {
					if last = err; err == nil && !yield(event, nil) {
						return
					}
				}
				if last == nil {
					return
				}
				failure, ok := errors.AsType[*Error](last)
				if !ok || !failure.Transient || failure.RetryAfter > longestWait || attempt == maxAttempts {
					yield(Event{}, last)
					return
				}
				if !yield(Event{Kind: Restart}, nil) {
					return
				}
				if pause.For(ctx, max(failure.RetryAfter, firstWait<<(attempt-1))) != nil {
					yield(Event{}, ctx.Err())
					return
				}
			}
		}
	}
}

// retryAfter returns the longest wait that a response's headers ask for.
func retryAfter(header http.Header) time.Duration {
	given := func(name, unit string) time.Duration {
		wait, _ := time.ParseDuration(header.Get(name) + unit) // 0 if it is absent or a date
		return wait
	}
	wait := max(given("Retry-After", "s"), given("Retry-After-Ms", "ms"), 0)
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		wait = max(wait, time.Until(at))
	}
	return wait
}
