// Package workflow runs OpenFlow workflows durably. It knows nothing of users or items: a Host does the steps' work.
//
// A run is a walk over the workflow's tree that records each step and each decision under its place
// in the tree. To resume is to walk again, and to take from the records whatever they already hold.
package workflow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"headrace/server/internal/expr"
	"headrace/server/internal/store"
)

// The limits on a run.
const (
	MaxIterations   = 250_000   // of one loop
	MaxRecords      = 1_000_000 // steps, iterations and branches
	MaxSubflowDepth = 50
	MaxValueBytes   = 128 << 20 // of a step's arguments, or of its result
	MaxParallelism  = 1000
	MaxStateBytes   = 1 << 20 // of one value of user state, or one approval's payload
)

// Config is what an Engine needs. The callbacks are optional and must be quick.
type Config struct {
	Store    *store.Store
	Host     Host
	CacheDir string // keeps the JavaScript engine's machine code

	// Progress tells of steps whose records have just been committed.
	Progress func(run string, steps []Step)
	// Logged tells of text that was added to a step's log.
	Logged func(run, key, text string)
	// Resting tells that a run has begun to do nothing but wait (Queued, Waiting, Sleeping or Retrying), or is Running again.
	Resting func(run string, status Status)
	// Returned hands over the result of the step that early_return names.
	Returned func(run string, result json.RawMessage)
	// Ended is called in the transaction that ends a run.
	Ended func(tx *store.Tx, run string, outcome Outcome) error
	// Wiped is called in the transaction that deletes a run's data for delete_after_secs.
	Wiped func(tx *store.Tx, run string) error
}

// The kinds of refusal. The errors that match them say more.
var (
	ErrNotFound   = errors.New("not found")
	ErrInvalid    = errors.New("invalid")
	ErrNotAllowed = errors.New("not allowed")
	ErrConflict   = errors.New("conflict")
)

type refusal struct {
	kind    error
	message string
}

func (r refusal) Error() string { return r.message }
func (r refusal) Unwrap() error { return r.kind }

func refuse(kind error, format string, args ...any) error {
	return refusal{kind, fmt.Sprintf(format, args...)}
}

var errStopping = errors.New("the engine is stopping")

// cancellation is the cause of a cancelled run's context.
type cancellation string

func (c cancellation) Error() string { return string(c) }

// Engine runs workflows.
type Engine struct {
	config      Config
	expressions *expr.Evaluator
	programs    *lru.Cache[string, *program]
	limiter     limiter
	sweeper     sweeper

	ctx     context.Context
	stop    context.CancelCauseFunc
	working sync.WaitGroup

	mu     sync.Mutex
	active map[string]*run
}

// New returns an engine. Resume carries on the runs that an earlier one left.
func New(config Config) *Engine {
	e := &Engine{config: config, expressions: expr.New(expr.Config{CacheDir: config.CacheDir}), active: map[string]*run{}}
	e.programs, _ = lru.New[string, *program](programsKept) // fails only for a size below 1
	e.ctx, e.stop = context.WithCancelCause(context.Background())
	return e
}

// Start records a run, which begins once tx is committed.
func (e *Engine) Start(tx *store.Tx, request Request) error {
	h := header{
		ID: request.ID, Path: request.Path, Workspace: request.Workspace, User: request.User, Starter: request.Starter,
		Until: request.Until, Only: request.Only, Results: request.Results, Inputs: request.Inputs,
	}
	program, err := e.adopt(tx, &h, request.Files)
	if err != nil {
		return err
	}
	args := expr.JSON(string(request.Args))
	if !args.IsNull() && (!args.IsObject() || !json.Valid(request.Args)) {
		return refuse(ErrInvalid, "a workflow's inputs must be a JSON object")
	}
	args = withDefaults(args, program.parameters)
	if h.Args, err = keep(e.dataDir(h.ID), textOf(args)); err != nil {
		return err
	}
	h.Trusted = trustAll(args, request.Literal)
	if request.Event != nil && program.Preprocessor != nil {
		if h.Event, err = keep(e.dataDir(h.ID), string(request.Event)); err != nil {
			return err
		}
	}
	return e.enqueue(tx, h)
}

func (e *Engine) enqueue(tx *store.Tx, h header) error {
	tx.OnCommit(func() { e.launch(h.ID, nil) })
	return errors.Join(headers.Put(tx, store.Key(h.ID), h), unfinished.Put(tx, store.Key(h.ID), true))
}

// Resume carries on every unfinished run.
func (e *Engine) Resume() error {
	var ids []store.Key
	slots := map[store.Key]*ticket{}
	err := e.config.Store.View(func(tx *store.Tx) error {
		// Runs that were within a concurrency limit take their places before any other can.
		ids = unfinished.Keys(tx, "")
		for _, id := range ids {
			root, _, err := records.Get(tx, recordKey(string(id), ""))
			if err != nil {
				return err
			}
			if root.Slot != "" {
				slots[id] = e.limiter.hold(root.Slot, root.Admitted)
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("finding unfinished workflows: %w", err)
	}
	for _, id := range ids {
		e.launch(string(id), slots[id])
	}
	e.sweep()
	return nil
}

func (e *Engine) launch(id string, slot *ticket) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ctx.Err() != nil || e.active[id] != nil {
		slot.leave(0)
		return
	}
	r := newRun(e, id, slot)
	e.active[id] = r
	e.working.Go(r.execute)
}

// running returns the run with this id, or nil if none is going on.
func (e *Engine) running(id string) *run {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.active[id]
}

// Close stops all runs, and leaves them to be resumed.
func (e *Engine) Close() {
	e.mu.Lock()
	e.stop(errStopping)
	e.mu.Unlock()
	e.working.Wait()
	e.sweeper.stop()
	e.expressions.Close()
}

// Cancel ends a run and its work once tx is committed.
func (e *Engine) Cancel(tx *store.Tx, run, reason string) error {
	h, err := findHeader(tx, run)
	if err != nil {
		return err
	}
	if h.Ended != "" {
		return refuse(ErrConflict, "the run has already ended")
	}
	if h.Cancel = reason; reason == "" {
		h.Cancel = "the run was cancelled"
	}
	tx.OnCommit(func() {
		if r := e.running(run); r != nil {
			r.halt(cancellation(h.Cancel))
		}
	})
	return headers.Put(tx, store.Key(run), h)
}

// Delete removes the records and files of a run that has ended. It does nothing for a run that it does not know.
func (e *Engine) Delete(tx *store.Tx, run string) error {
	key := store.Key(run)
	h, found, err := headers.Get(tx, key)
	if err != nil || !found {
		return err
	}
	if h.Ended == "" {
		return refuse(ErrConflict, "the run has not ended; cancel it first")
	}
	tx.OnCommit(func() { logFailure("deleting a run's files", os.RemoveAll(e.runDir(run))) })
	return errors.Join(headers.Delete(tx, key), records.DeleteAll(tx, key), states.DeleteAll(tx, key), releaseSources(tx, run))
}
