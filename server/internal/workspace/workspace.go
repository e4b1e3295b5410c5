// Package workspace holds what users keep on the server: items with their history,
// data files and runs. Every call takes the Caller on whose behalf it is made.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"headrace/server/internal/connector"
	"headrace/server/internal/runner"
	"headrace/server/internal/sandbox"
	"headrace/server/internal/store"
)

// The folders beside the database.
const (
	workspacesDir = "workspaces"
	resultsDir    = "run-results"
)

// maxEngines bounds the runs, and apart from them the previews, that work at once. Others wait.
const maxEngines = 4

// Service is safe for concurrent use.
type Service struct {
	// Sandboxed reports whether scripts are confined. A test replaces it, to be a machine where they are not.
	Sandboxed func() bool

	db      *store.Store
	runner  *runner.Runner
	now     func() time.Time
	events  hub
	book    runBook
	sweeper sweeper
	// deploying has, by workspace and item, a channel that closes when its latest deployment has ended.
	deploying sync.Map

	kinds         map[Kind]KindRules
	onTrash       []func(Caller, string)
	onDelete      []func(*store.Tx, Caller, string) error
	onForkDeleted []func(*store.Tx, Caller) error
	holder        Holder
	resources     func(Caller) connector.Resources
	openLog       func(*Run, Secrets) (log io.Writer, done func())
	directory     Directory

	runSlots, previewSlots, countSlots slots
	// life ends with Close, and all runs with it.
	life    context.Context
	end     context.CancelCauseFunc
	working sync.WaitGroup
	// tidying is the work that the service does of its own accord.
	tidying sync.WaitGroup
	forking sync.Mutex
	mu      sync.Mutex
	active  map[store.Key][]*activeRun // by pipeline, in the order of their turns
	swaps   map[store.Key]*pendingSwap
}

// Open tidies up after the last server, and gives a new data folder its sample.
func Open(db *store.Store, r *runner.Runner) (*Service, error) {
	s := &Service{
		db: db, runner: r, now: time.Now, directory: ownerOnly, active: map[store.Key][]*activeRun{}, swaps: map[store.Key]*pendingSwap{},
		runSlots: make(slots, maxEngines), previewSlots: make(slots, maxEngines), countSlots: make(slots, maxCounters),
		Sandboxed: sandbox.Available, openLog: func(*Run, Secrets) (io.Writer, func()) { return io.Discard, func() {} },
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	s.sweeper.due = make(chan struct{}, 1)
	s.kinds = map[Kind]KindRules{PipelineKind: s.pipelineRules()}
	folder := s.Folder(Owner)
	err := errors.Join(os.MkdirAll(db.Path(resultsDir), 0o700), os.MkdirAll(folder.Dir, 0o700), folder.RemoveLeftovers())
	if err != nil {
		return nil, fmt.Errorf("preparing the data folder: %w", err)
	}
	if err := s.recoverRuns(); err != nil {
		return nil, fmt.Errorf("closing unfinished runs: %w", err)
	}
	if err := s.addSample(Owner); err != nil {
		return nil, fmt.Errorf("adding the sample pipeline: %w", err)
	}
	s.tidying.Go(s.sweepTrash)
	return s, nil
}

// Close interrupts the runs, waits until they are recorded, and ends all subscriptions.
func (s *Service) Close() {
	s.mu.Lock()
	s.end(errInterrupted)
	s.mu.Unlock()
	s.working.Wait()
	s.tidying.Wait()
	s.events.close()
}

// slots is a semaphore.
type slots chan struct{}

// take waits for a slot, and returns the function that frees it.
func (s slots) take(ctx context.Context) (free func(), err error) {
	select {
	case s <- struct{}{}:
		return func() { <-s }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
