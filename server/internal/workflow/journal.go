package workflow

import (
	"errors"
	"slices"
	"sync"
	"time"

	"headrace/server/internal/store"
)

const (
	// longestPending bounds how long a finished step stays unrecorded when no step follows it at once.
	longestPending = 20 * time.Millisecond
	mostPending    = 1000
)

type write func(*store.Tx) error

// journal gathers a run's records until the run next acts on the world or waits, so that one step's
// end and the next one's start share a commit. It may commit at any time, and always in order.
type journal struct {
	run *run

	committing sync.Mutex
	broken     bool // a commit was lost, so no later one may follow it

	mu               sync.Mutex
	pending, writing map[string]record
	writes           []write
	timer            *time.Timer
}

// put adds a record, and writes that must be committed with it.
func (j *journal) put(rec record, writes ...write) {
	j.mu.Lock()
	if j.pending == nil {
		j.pending, j.timer = map[string]record{}, time.AfterFunc(longestPending, j.flush)
	}
	j.pending[rec.Key], j.writes = rec, append(j.writes, writes...)
	full := len(j.pending) >= mostPending
	j.mu.Unlock()
	if full {
		j.flush()
	}
}

func (j *journal) get(key string) (rec record, found bool) {
	j.mu.Lock()
	if rec, found = j.pending[key]; !found {
		rec, found = j.writing[key]
	}
	j.mu.Unlock()
	if found {
		return rec, true
	}
	err := j.run.config.Store.View(func(tx *store.Tx) (err error) {
		rec, found, err = records.Get(tx, recordKey(j.run.id, key))
		return err
	})
	if err != nil {
		j.run.halt(err)
	}
	return rec, found
}

// flush returns once all that was put is on disk, or the run is halted.
func (j *journal) flush() { _ = j.commit(nil) }

// commit is a flush that also calls last, in the same transaction.
func (j *journal) commit(last write) error {
	j.committing.Lock()
	defer j.committing.Unlock()
	batch, writes := j.take()
	if j.broken {
		batch, writes = nil, nil
	}
	if last != nil {
		writes = append(writes, last)
	}
	if len(batch) == 0 && len(writes) == 0 {
		return nil
	}
	err := j.run.config.Store.Update(func(tx *store.Tx) (err error) {
		for key, rec := range batch {
			err = errors.Join(err, records.Put(tx, recordKey(j.run.id, key), rec))
		}
		for _, write := range writes {
			err = errors.Join(err, write(tx))
		}
		return err
	})
	j.mu.Lock()
	j.writing = nil
	j.mu.Unlock()
	if err != nil {
		j.broken = true
		j.run.halt(err)
		return err
	}
	j.announce(batch)
	return nil
}

func (j *journal) take() (map[string]record, []write) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.timer != nil {
		j.timer.Stop()
	}
	writes := j.writes
	j.writing, j.pending, j.writes = j.pending, nil, nil
	return j.writing, writes
}

func (j *journal) announce(batch map[string]record) {
	if j.run.config.Progress == nil {
		return
	}
	var steps []Step
	for key, rec := range batch {
		if key != "" {
			steps = append(steps, rec.Step)
		}
	}
	if slices.SortFunc(steps, byStart); len(steps) > 0 {
		j.run.config.Progress(j.run.id, steps)
	}
}
