package workflow

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a wait may last before it is worth ending the run's processes.
const patience = time.Second

// activity knows whether every strand of a run is waiting. A parallel step turns one strand into several.
type activity struct {
	mu               sync.Mutex
	strands, waiting int
	waitsFor         Status
	resting          bool
}

func (r *run) account(strands, waiting int, waitsFor Status) {
	a := &r.activity
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.strands, a.waiting = a.strands+strands, a.waiting+waiting; waiting > 0 {
		a.waitsFor = waitsFor
	}
	if resting := a.waiting == a.strands; resting == a.resting || r.halted() {
		return
	}
	status := Running
	if a.resting = !a.resting; a.resting {
		status = a.waitsFor
		r.session.Rest()
		r.scripts.Clear() // the wait may last for days
		r.subflows.Clear()
	}
	if r.config.Resting != nil {
		r.config.Resting(r.id, status)
	}
}

// wait commits the step's record, and then waits for its WakeAt, if it has one, or for signal.
func (s *stepRun) wait(ctx context.Context, signal <-chan struct{}) {
	s.journal.flush()
	var due <-chan time.Time
	if !s.WakeAt.IsZero() {
		due = time.After(time.Until(s.WakeAt))
	}
	impatient := time.After(patience)
	if s.Status == Waiting || s.Key == "" {
		impatient = time.After(0)
	}
	select {
	case <-impatient:
		s.account(0, 1, s.Status)
		defer s.account(0, -1, s.Status)
	case <-signal:
		return
	case <-due:
		return
	case <-ctx.Done():
		return
	}
	select {
	case <-signal:
	case <-due:
	case <-ctx.Done():
	}
}

// spread calls work for 0 to count-1 in order, width at a time, until it returns false.
func (r *run) spread(count, width int, work func(i int) bool) {
	if width = min(count, width); width == 0 {
		return
	}
	var workers sync.WaitGroup
	var next, left atomic.Int64
	left.Store(int64(width))
	r.account(width-1, 0, "")
	for range width {
		workers.Go(func() {
			defer r.survive()
			for i := int(next.Add(1)) - 1; i < count && work(i); i = int(next.Add(1)) - 1 {
				continue
			}
			if left.Add(-1) > 0 { // the last strand goes on as the caller's
				r.account(-1, 0, "")
			}
		})
	}
	workers.Wait()
}
