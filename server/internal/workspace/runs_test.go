package workspace

import (
	"errors"
	"os"
	"testing"

	"headrace/server/internal/runner"
	"headrace/server/internal/store"
)

func (f *fixture) resultFileCount() int {
	entries, err := os.ReadDir(f.db.Path(resultsDir))
	f.must(err)
	return len(entries)
}

func TestTypingKeepsTheVersionThatRan(t *testing.T) {
	f := newFixture(t)
	ran := f.typeIn(f.item(f.Create(Owner, PipelineKind, "", head(1))), head(2))
	run := f.run(ran)
	f.typeIn(ran, head(3))
	f.must(f.db.View(func(tx *store.Tx) error {
		files, err := filesAt(tx, Owner, ran.ID, run.Version)
		f.sameFiles(Item{Files: files}, ran)
		return err
	}))
}

func TestResultsAreBounded(t *testing.T) {
	f := newFixture(t)
	item := f.item(f.Create(Owner, PipelineKind, "", head(1)))
	first := f.run(item)
	for range maxResults {
		f.run(item)
	}
	if first.Status != runner.Succeeded || f.resultFileCount() != maxResults {
		t.Errorf("the first run %s, and %d results are kept", first.Status, f.resultFileCount())
	}
	_, err := f.ResultPage(t.Context(), Owner, item.ID, first.ID, View{})
	f.refused(err, NotFound)

	f.clock = f.clock.Add(2 * maxResultAge)
	latest := f.run(item)
	if _, err := f.ResultPage(t.Context(), Owner, item.ID, latest.ID, View{}); err != nil || f.resultFileCount() != 1 {
		t.Errorf("much later, %d results are kept (%v)", f.resultFileCount(), err)
	}
}

func TestRunHistoryIsBounded(t *testing.T) {
	f := newFixture(t)
	item := f.item(f.Create(Owner, PipelineKind, "", head(1)))
	f.must(f.db.Update(func(tx *store.Tx) (err error) {
		for range maxRuns {
			id, idErr := tx.NewID()
			err = errors.Join(err, idErr, runs.Put(tx, Owner.Key(item.ID, id), Run{ID: id, Item: item.ID}))
		}
		return err
	}))
	latest := f.run(item)
	if list, err := f.Runs(Owner, item.ID, 2*maxRuns); err != nil || len(list) != maxRuns || list[0].ID != latest.ID {
		t.Errorf("%d runs are kept (%v)", len(list), err)
	}
}

func TestRunsLeftByACrashAreInterrupted(t *testing.T) {
	f := newFixture(t)
	item := f.item(f.Create(Owner, PipelineKind, "", head(1)))
	finished := f.run(item)
	left := Run{ID: store.Ordinal[int64](999), Item: item.ID, Record: runner.Record{Status: runner.Running}}
	f.must(f.db.Update(func(tx *store.Tx) error {
		key := Owner.Key(item.ID, left.ID)
		return errors.Join(runs.Put(tx, key, left), unfinished.Put(tx, key, true), os.WriteFile(f.resultPath(left.ID), nil, 0o600))
	}))

	next, err := Open(f.db, f.runner)
	f.must(err)
	defer next.Close()
	for id, want := range map[string]runner.Status{left.ID: Interrupted, finished.ID: runner.Succeeded} {
		if got, err := next.Run(Owner, item.ID, id); got.Status != want {
			t.Errorf("run %s is %q (%v), want %q", id, got.Status, err, want)
		}
	}
	if f.resultFileCount() != 1 {
		t.Errorf("%d result files are left", f.resultFileCount())
	}
}
