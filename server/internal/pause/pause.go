// Package pause waits, for no longer than a context lasts.
package pause

import (
	"context"
	"time"
)

// For waits that long, or until the context ends. It returns the context's error.
func For(ctx context.Context, length time.Duration) error {
	if length > 0 {
		select {
		case <-time.After(length):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
