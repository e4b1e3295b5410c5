package workspace

import (
	"cmp"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"headrace/server/internal/runner"
	"headrace/server/internal/store"
)

// Retention bounds the history of each workspace's runs. A zero field takes its default.
type Retention struct {
	// PerItem counts an item's failures apart from its other runs, so that a busy schedule does not push them out.
	PerItem int
	// Age spares the latest runs of each item, so that one which seldom runs keeps its history.
	Age   time.Duration
	Bytes int64
}

// DefaultRetention is what a server keeps unless it is told otherwise.
var DefaultRetention = Retention{PerItem: 1000, Age: 30 * 24 * time.Hour, Bytes: 2 << 30}

const (
	sparedFromAge = 100 // of each item
	// maxKeptRuns keeps a search of all of a workspace's runs quick.
	maxKeptRuns = 200_000

	// A sweep reads the whole index, so it waits for this much to be added.
	sweepAfterRuns  = 200
	sweepAfterBytes = 32 << 20
	sweepEvery      = time.Hour
	// sweepBatch keeps other writers' waits short.
	sweepBatch = 100
)

type sweeper struct {
	runs, bytes atomic.Int64
	due         chan struct{}
}

// note counts a run that has ended.
func (w *sweeper) note(run Run) {
	if w.runs.Add(1) >= sweepAfterRuns || w.bytes.Add(run.size()) >= sweepAfterBytes {
		select {
		case w.due <- struct{}{}:
		default:
		}
	}
}

// LimitHistory removes, from now on, the runs that are past the limits.
func (s *Service) LimitHistory(limits Retention) {
	limits = Retention{
		PerItem: cmp.Or(limits.PerItem, DefaultRetention.PerItem),
		Age:     cmp.Or(limits.Age, DefaultRetention.Age),
		Bytes:   cmp.Or(limits.Bytes, DefaultRetention.Bytes),
	}
	s.tidying.Go(func() {
		for wait := time.Minute; ; wait = sweepEvery {
			select {
			case <-s.life.Done():
				return
			case <-time.After(wait):
			case <-s.sweeper.due:
			}
			s.sweeper.runs.Store(0)
			s.sweeper.bytes.Store(0)
			if err := s.sweep(limits); err != nil {
				slog.Error("removing old runs", "error", err)
			}
		}
	})
}

func (s *Service) sweep(limits Retention) error {
	var excess []store.Key
	err := s.db.View(func(tx *store.Tx) error {
		excess = excessRuns(tx, limits, stamp(s.now().Add(-limits.Age)))
		return nil
	})
	for batch := range slices.Chunk(excess, sweepBatch) {
		if err != nil || s.life.Err() != nil {
			break
		}
		err = s.db.Update(func(tx *store.Tx) error { return s.deleteRuns(tx, batch) })
	}
	return err
}

// excessRuns goes through each workspace from its latest run, and picks what no longer fits.
func excessRuns(tx *store.Tx, limits Retention, oldest string) (excess []store.Key) {
	type group struct {
		item   string
		failed bool
	}
	var current string
	var kept map[group]int
	var count, bytes int64
	for entry := range runIndex.Range(tx, "", store.Backward, "") {
		key := runEntry(entry.Key)
		workspace, id, created := key.head()
		if workspace != current {
			current, kept, count, bytes = workspace, map[group]int{}, 0, 0
		}
		status := runner.Status(key.field(statusField))
		if !Ended(status) {
			continue
		}
		of := group{key.field(itemField), status == runner.Failed || status == Interrupted || status == Missed}
		size, _ := strconv.ParseInt(key.field(bytesField), 10, 64)
		if kept[of] >= limits.PerItem || created < oldest && kept[of] >= sparedFromAge || count >= maxKeptRuns || bytes >= limits.Bytes {
			excess = append(excess, store.KeyOf(workspace, of.item, id))
			continue
		}
		kept[of]++
		count, bytes = count+1, bytes+size
	}
	return excess
}

// deleteRuns removes runs with all that is kept about them.
func (s *Service) deleteRuns(tx *store.Tx, keys []store.Key) error {
	for _, key := range keys {
		run, found, err := runs.Get(tx, key)
		if err != nil {
			return err
		}
		if !found {
			continue
		}
		workspace := key.Parts()[0]
		tx.OnCommit(func() { s.book.end(run.ID) })
		err = errors.Join(runs.Delete(tx, key), runIndex.DeleteAll(tx, store.KeyOf(workspace, run.ID)), unfinished.Delete(tx, key),
			runSummaries.Delete(tx, store.KeyOf(workspace, run.ID)), unsavedFiles.Delete(tx, key), reports.Delete(tx, key))
		if run.Result != nil {
			err = errors.Join(err, s.deleteResult(tx, run.ID))
		}
		for _, hook := range s.book.onRemove {
			err = errors.Join(err, hook(tx, workspace, run))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// WipeRun removes the inputs, value and error of a run that has ended, and keeps the rest of its record.
func (s *Service) WipeRun(tx *store.Tx, workspace, id string) error {
	run, err := RunIn(tx, workspace, id)
	if err != nil {
		return err
	}
	run.Inputs, run.Value, run.Failure, run.Bytes, run.Reason = nil, nil, nil, 0, "Its data was deleted, as delete_after_secs asks."
	return s.putRun(tx, workspace, run, false)
}
