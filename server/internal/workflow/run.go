package workflow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"headrace/server/internal/expr"
	"headrace/server/internal/pause"
	"headrace/server/internal/store"
)

// endRetry is the wait before another try at recording a run's end, on a full disk for one.
const endRetry = 5 * time.Second

// run is a run that this process is carrying out.
//
// Whatever stops it short, be that a cancel, a stopping engine or a failing disk, halts it. Its
// steps then unwind with results that mean nothing, and nothing more is started or recorded.
type run struct {
	*Engine
	id, dir string
	header  header
	slot    *ticket // its place under a concurrency limit, from before a restart

	alive context.Context
	halt  context.CancelCauseFunc

	session   Session
	journal   journal
	secrets   secrets
	activity  activity
	scripts   sync.Map // Script by path and hash, so that a loop looks each up once
	subflows  sync.Map // *program by path, likewise
	listeners sync.Map // chan struct{} by the key of a step that waits for approvals
	opened    atomic.Int64
	returned  sync.Once
}

func newRun(e *Engine, id string, slot *ticket) *run {
	r := &run{Engine: e, id: id, dir: e.dataDir(id), slot: slot}
	r.alive, r.halt = context.WithCancelCause(e.ctx)
	r.journal.run, r.activity.strands = r, 1
	return r
}

func (r *run) halted() bool { return r.alive.Err() != nil }

func (r *run) execute() {
	defer func() {
		r.halt(nil)
		r.slot.leave(0)
		if r.session != nil {
			r.session.Close()
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.active, r.id)
	}()
	outcome := r.play()
	cause := context.Cause(r.alive)
	if errors.Is(cause, errStopping) || r.header.Ended != "" {
		r.journal.flush()
		return
	}
	if cause != nil {
		outcome = r.cutShort(cause)
	}
	for {
		err := r.journal.commit(func(tx *store.Tx) error { return r.end(tx, outcome, cause != nil) })
		if logFailure("recording the end of run "+r.id, err); err == nil {
			return
		}
		if pause.For(r.ctx, endRetry) != nil {
			return
		}
	}
}

// survive keeps a fault in one run from ending the server.
func (r *run) survive() {
	if fault := recover(); fault != nil {
		logFailure("run "+r.id, fmt.Errorf("%v\n%s", fault, debug.Stack()))
		r.halt(errors.New("the run met a fault in Headrace; the server's log has the details"))
	}
}

func (r *run) play() (outcome Outcome) {
	defer r.survive()
	flow, err := r.prepare()
	if err != nil {
		r.halt(err)
		return outcome
	}
	root := &stepRun{run: r}
	root.record, root.replay = r.journal.get("")
	end := root.enter(r.alive, flow, r.load(r.header.Args), r.header.Trusted)

	text := textOf(end.value)
	concealed, _ := r.secrets.conceal(text)
	outcome = Outcome{Status: Succeeded, Result: json.RawMessage(concealed), Revealed: json.RawMessage(text)}
	switch {
	case end.Error != nil && !end.Recovered:
		outcome.Status, outcome.Error = Failed, end.Error
	case end.Stop == stopSkipped:
		outcome.Status = Skipped
	}
	return outcome
}

func (r *run) prepare() (*flowRun, error) {
	err := r.config.Store.View(func(tx *store.Tx) (err error) {
		r.header, err = findHeader(tx, r.id)
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case r.header.Cancel != "" || r.header.Ended != "":
		return nil, cancellation(r.header.Cancel)
	case r.header.From != "":
		if err := r.inherit(); err != nil {
			return nil, fmt.Errorf("taking over the steps of run %s: %w", r.header.From, err)
		}
	}
	program, err := r.storedProgram(r.header.Source)
	if err != nil {
		return nil, err
	}
	part, err := r.header.part(program.Flow)
	if err != nil {
		return nil, err
	}
	session, err := r.config.Host.Open(r.alive, r.id)
	if err != nil {
		return nil, err
	}
	r.session, r.secrets.session = session, session
	return &flowRun{Flow: part, program: program, path: r.header.Path, env: part.Env, sharesFolder: part.SameWorker}, nil
}

func (r *run) cutShort(cause error) Outcome {
	outcome := Outcome{Status: Failed, Error: describe(cause, "", r.mask)}
	if _, cancelled := errors.AsType[cancellation](cause); cancelled {
		outcome.Status, outcome.Error.Name = Cancelled, cancelledError
	}
	outcome.Result = json.RawMessage(textOf(outcome.Error.result()))
	outcome.Revealed = outcome.Result
	return outcome
}

func (r *run) mask(text string) string {
	if r.session == nil {
		return text
	}
	return r.session.Mask(text)
}

func (r *run) end(tx *store.Tx, outcome Outcome, cutShort bool) error {
	key := store.Key(r.id)
	r.header.Ended = outcome.Status
	err := errors.Join(headers.Put(tx, key, r.header), unfinished.Delete(tx, key), approvals.DeleteAll(tx, key), r.scheduleWipes(tx))
	if cutShort {
		err = errors.Join(err, abandonBelow(tx, r.id, ""))
	}
	if outcome.Error == nil { // else a retry needs the folder
		tx.OnCommit(func() { logFailure("deleting a shared folder", os.RemoveAll(r.sharedDir(r.id))) })
	}
	if err == nil && r.config.Ended != nil {
		err = r.config.Ended(tx, r.id, outcome)
	}
	return err
}

// abandonBelow marks the steps that were under way as cancelled.
func abandonBelow(tx *store.Tx, run, key string) error {
	return eachBelow(tx, run, key, func(rec record) (bool, error) {
		if rec.Status.Finished() {
			return false, nil
		}
		rec.Status, rec.Ended, rec.WakeAt = Cancelled, time.Now(), time.Time{}
		return true, records.Put(tx, recordKey(run, rec.Key), rec)
	})
}

// returnEarly hands a result to whoever waits for the run, once it is on disk.
func (r *run) returnEarly(result *expr.Value) {
	r.returned.Do(func() {
		if r.journal.flush(); r.config.Returned != nil && !r.halted() {
			concealed, _ := r.secrets.conceal(textOf(result))
			r.config.Returned(r.id, json.RawMessage(concealed))
		}
	})
}
