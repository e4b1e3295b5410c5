package runner

import (
	"context"
	"sync"
	"time"
)

// longestYield keeps a slow preview, or a steady stream of them, from starving background work.
const longestYield = time.Second

// activity lets background work wait for the work that someone is waiting on.
type activity struct {
	mu      sync.Mutex
	running int
	idle    chan struct{} // closed when running falls to 0
}

func (a *activity) begin() (end func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.running++; a.running == 1 {
		a.idle = make(chan struct{})
	}
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.running--; a.running == 0 {
			close(a.idle)
			a.idle = nil
		}
	}
}

func (a *activity) wait(ctx context.Context) error {
	a.mu.Lock()
	idle := a.idle
	a.mu.Unlock()
	if idle != nil {
		select {
		case <-idle:
		case <-time.After(longestYield):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
