package workspace

import (
	"sync"

	"headrace/server/internal/runner"
)

// runBook is what the service knows of runs besides their records.
type runBook struct {
	onEnd, onRemove []RunHook

	mu   sync.Mutex
	open map[string]*openRun // by run
}

// openRun is a run that has not ended.
type openRun struct {
	progress *runner.Progress
	// stranded is how the run ended, while that cannot be stored.
	stranded *Run
	ended    chan struct{}
}

func (b *runBook) add(id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.open == nil {
		b.open = map[string]*openRun{}
	}
	b.open[id] = &openRun{ended: make(chan struct{})}
}

// get returns the zero value for a run that has ended.
func (b *runBook) get(id string) openRun {
	b.mu.Lock()
	defer b.mu.Unlock()
	if open := b.open[id]; open != nil {
		return *open
	}
	return openRun{}
}

func (b *runBook) end(id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if open := b.open[id]; open != nil {
		if open.stranded == nil {
			close(open.ended)
		}
		delete(b.open, id)
	}
}

func (b *runBook) strand(run Run) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if open := b.open[run.ID]; open != nil && open.stranded == nil {
		open.stranded = &run
		close(open.ended)
	}
}

func (b *runBook) count() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.open)
}
