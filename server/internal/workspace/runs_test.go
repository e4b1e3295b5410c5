package workspace

import (
	"errors"
	"os"
	"testing"
	"time"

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

// record adds runs that have ended, as if they were of the deployed items at the paths.
func (f *fixture) record(caller Caller, status runner.Status, count int, paths ...string) {
	f.must(f.db.Update(func(tx *store.Tx) (err error) {
		for i := range count {
			path := paths[i%len(paths)]
			run := Run{RunHead: RunHead{Kind: ScriptKind, Item: path, Path: path, Source: FromRelease}, Record: runner.Record{Status: status}}
			err = errors.Join(err, f.AddRun(tx, caller, &run, nil))
		}
		return err
	}))
}

func (f *fixture) countRuns(caller Caller, filter RunFilter) (count int) {
	for filter.Limit = 70; ; {
		page, err := f.SearchRuns(caller, filter)
		f.must(err)
		if count, filter.Cursor = count+len(page.Runs), page.Next; page.Next == "" {
			return count
		}
	}
}

func TestRunsAreFilteredWithinRights(t *testing.T) {
	f := newFixture(t)
	dev := Caller{User: "dev1", Workspace: Owner.Workspace, Role: Developer, Folders: map[string]Level{"f/hr": NoAccess}}
	f.record(Owner, runner.Succeeded, 300, "f/sales/load", "f/sales2/load", "f/hr/pay")
	f.clock = f.clock.Add(time.Hour)
	f.record(dev, runner.Failed, 5, "f/sales/load")
	draft := f.run(f.item(f.Create(Owner, PipelineKind, "f/sales/draft", head(1))))

	for name, c := range map[string]struct {
		caller Caller
		filter RunFilter
		want   int
	}{
		"all":         {Owner, RunFilter{}, 306},
		"readable":    {dev, RunFilter{}, 205},
		"closed":      {dev, RunFilter{Path: "f/hr"}, 0},
		"folder":      {Owner, RunFilter{Path: "f/sales"}, 106},
		"path":        {Owner, RunFilter{Path: "f/sales/load"}, 105},
		"search":      {Owner, RunFilter{Search: "PAY"}, 100},
		"statuses":    {Owner, RunFilter{Status: []string{"failed", "missed"}}, 5},
		"kind":        {Owner, RunFilter{Kind: []string{"pipeline"}}, 1},
		"trigger":     {Owner, RunFilter{Trigger: []string{"schedule"}}, 0},
		"user":        {Owner, RunFilter{User: "dev1"}, 5},
		"since":       {Owner, RunFilter{Since: f.clock}, 6},
		"until":       {Owner, RunFilter{Until: f.clock}, 300},
		"other space": {Caller{User: "admin", Workspace: "other", Role: Admin}, RunFilter{}, 0},
	} {
		if got := f.countRuns(c.caller, c.filter); got != c.want {
			t.Errorf("%s: %d runs, want %d", name, got, c.want)
		}
	}
	_, err := f.FindRun(dev, draft.ID)
	f.refused(err, NotFound)
}

func TestRunHistoryIsBounded(t *testing.T) {
	f := newFixture(t)
	limits := Retention{PerItem: 200, Age: time.Hour, Bytes: 1 << 30}
	expect := func(why string, want int) {
		t.Helper()
		f.must(f.sweep(limits))
		if got := f.countRuns(Owner, RunFilter{}); got != want {
			t.Errorf("%s, %d runs are kept, want %d", why, got, want)
		}
	}
	f.record(Owner, Waiting, 1, "busy")
	f.record(Owner, runner.Failed, 3, "busy")
	f.record(Owner, runner.Succeeded, 500, "busy")
	expect("by count", 1+3+200)
	f.clock = f.clock.Add(2 * time.Hour)
	expect("by age", 1+3+sparedFromAge)
	limits.Bytes = 10 * recordBytes
	expect("by size", 1+10)
}

func TestDiskUseLevelsOff(t *testing.T) {
	f := newFixture(t)
	var sizes []int64
	for range 20 {
		f.record(Owner, runner.Succeeded, 500, "busy")
		f.must(f.sweep(DefaultRetention))
		info, err := os.Stat(f.db.Path(store.FileName))
		f.must(err)
		sizes = append(sizes, info.Size())
	}
	if sizes[19] > sizes[9] {
		t.Errorf("the store goes on growing: %v", sizes)
	}
}

func TestPartialResultsOfACrashAreRemoved(t *testing.T) {
	f := newFixture(t)
	f.run(f.item(f.Create(Owner, PipelineKind, "", head(1))))
	f.must(os.WriteFile(f.resultPath(store.Ordinal[int64](999)), nil, 0o600))
	next, err := Open(f.db, f.runner)
	f.must(err)
	defer next.Close()
	if f.resultFileCount() != 1 {
		t.Errorf("%d result files are left", f.resultFileCount())
	}
}
