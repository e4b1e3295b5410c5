package workspace

import (
	"sync"

	"headrace/server/internal/runner"
	"headrace/server/internal/store"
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

// announceRun leaves out a run's value, and a script's inputs, which can be large.
func (s *Service) announceRun(workspace string, run Run) {
	if run.Value = nil; run.Kind != PipelineKind {
		run.Inputs = nil
	}
	s.AnnounceAbout(workspace, run.RunHead, "run", run)
}

// AnnounceAbout sends an event to whoever ran a draft, or to all who may read what was deployed.
func (s *Service) AnnounceAbout(workspace string, run RunHead, eventType string, data any) {
	if run.Source == FromRelease {
		s.Broadcast(workspace, run.Path, eventType, data)
	} else {
		s.Publish(Caller{User: run.Author, Workspace: workspace}, eventType, data)
	}
}

// ReportProgress tells open pages how far a run has come.
func (s *Service) ReportProgress(workspace string, run Run, progress runner.Progress) {
	s.book.mu.Lock()
	defer s.book.mu.Unlock()
	if open := s.book.open[run.ID]; open != nil {
		open.progress, run.Progress = &progress, &progress
		s.announceRun(workspace, run)
	}
}

// recoverRuns takes note of the runs that the last server left unfinished, and removes their partial results.
// What becomes of each is decided once all that tells of a run's end is in place.
func (s *Service) recoverRuns() error {
	return s.db.View(func(tx *store.Tx) error {
		for _, key := range unfinished.Keys(tx, "") {
			s.book.add(key.Parts()[2])
		}
		return s.removeStrayResults(tx)
	})
}
