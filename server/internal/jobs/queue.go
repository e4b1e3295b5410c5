package jobs

import (
	"context"
	"slices"
	"sync"

	"headrace/server/internal/workspace"
)

// maxDepth is how long a chain of scripts that each wait for the next can be.
const maxDepth = 16

// queue bounds the scripts that run at once. Each level has places of its own, and a run that a script
// waits for moves to a level above that script's. So those who wait never hold the places that it needs.
type queue struct {
	places int // of each level

	mu      sync.Mutex
	levels  map[string]int // by run; 0 for most
	taken   [maxDepth + 1]int
	waiting [maxDepth + 1][]*turn
}

type turn struct {
	run   string
	level int
	given chan struct{}
}

func newQueue(places int) *queue { return &queue{places: places, levels: map[string]int{}} }

// take waits for a place for one of a run's scripts, and returns the function that frees it.
func (q *queue) take(ctx context.Context, run string) (free func(), err error) {
	q.mu.Lock()
	t := &turn{run: run, level: q.levels[run], given: make(chan struct{})}
	q.waiting[t.level] = append(q.waiting[t.level], t)
	q.admit(t.level)
	q.mu.Unlock()

	free = func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		select {
		case <-t.given:
			q.taken[t.level]--
			q.admit(t.level)
		default:
			q.waiting[t.level] = slices.DeleteFunc(q.waiting[t.level], func(other *turn) bool { return other == t })
		}
	}
	select {
	case <-t.given:
		return free, nil
	case <-ctx.Done():
		free()
		return nil, ctx.Err()
	}
}

func (q *queue) admit(level int) {
	for q.taken[level] < q.places && len(q.waiting[level]) > 0 {
		q.taken[level]++
		close(q.waiting[level][0].given)
		q.waiting[level] = q.waiting[level][1:]
	}
}

// await notes that a script of the run waiter waits for another run.
func (q *queue) await(waiter, run string) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	from, to := q.levels[run], q.levels[waiter]+1
	switch {
	case waiter == run || from >= to:
		return nil
	case to > maxDepth:
		return workspace.Refuse(workspace.Invalid, "Runs that each wait for the next can be at most %d deep.", maxDepth)
	}
	q.levels[run] = to
	q.waiting[from] = slices.DeleteFunc(q.waiting[from], func(t *turn) bool {
		if t.run == run {
			t.level, q.waiting[to] = to, append(q.waiting[to], t)
		}
		return t.run == run
	})
	q.admit(to)
	return nil
}

func (q *queue) forget(run string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.levels, run)
}
