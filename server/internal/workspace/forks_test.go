package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/store"
)

func (f *team) fork(caller Caller) Caller {
	f.t.Helper()
	fork, err := f.CreateFork(caller, "try")
	f.must(err)
	caller.Workspace = fork.ID
	return caller
}

func TestAForkWritesNothingThroughUntilItIsDeployed(t *testing.T) {
	f := newTeam(t)
	edited, moved, deleted := f.put(Owner, ScriptKind, "edited", "a b c"), f.put(Owner, ScriptKind, "moved", "x"), f.put(Owner, ScriptKind, "deleted", "x")
	untouched, schedule := f.put(Owner, ScriptKind, "untouched", "x"), f.put(Owner, ScheduleKind, "daily", "moved")
	f.put(Owner, ScriptKind, "edited", "a b c d")
	forked := f.fork(dev1)
	f.told = nil

	f.write(forked, edited, "A b c d")
	f.awaiting(forked, FromFork)
	f.must(f.deploy(forked, FromDrafts, edited))
	_, err := f.Rename(forked, moved, "there")
	f.must(err)
	f.must(f.Delete(forked, deleted))
	added := f.put(forked, ScriptKind, "moved", "takes its place")
	f.put(Owner, ScriptKind, "edited", "a b c D")
	f.put(Owner, ScriptKind, "untouched", "y")

	f.sees(forked, untouched, "y")
	f.sees(forked, edited, "A b c d")
	f.finds(forked, Query{}, "daily", "edited", "moved", "there", "untouched")
	f.finds(dev1, Query{}, "daily", "deleted", "edited", "moved", "untouched")
	f.same(f.told)
	for number, want := range map[int64]string{1: "a b c", 2: "a b c d", 3: "A b c d"} {
		if release, err := f.Released(forked, ScriptKind, "edited", number); err != nil || words(release.Files) != want {
			t.Errorf("release %d is %+v, %v", number, release, err)
		}
	}
	for paging, left := (store.Paging{Limit: 2}), int64(3); left > 0; {
		page, err := f.Releases(forked, edited, paging)
		f.must(err)
		for _, release := range page.Releases {
			if release.Number != left {
				t.Fatalf("got %+v, want release %d", page, left)
			}
			left--
		}
		if paging.Cursor = page.Next; (page.Next == "") != (left == 0) {
			t.Fatalf("got %+v with %d to go", page, left)
		}
	}

	f.awaiting(forked, FromFork, "changed edited", "renamed there", "removed deleted", "changed daily", "added moved")
	f.must(f.deploy(forked, FromFork, added, schedule, edited, moved, deleted))
	f.awaiting(forked, FromFork)
	for _, caller := range []Caller{operator1, forked} {
		f.sees(caller, edited, "A b c D")
		f.sees(caller, added, "takes its place")
		f.sees(caller, schedule, "there")
		f.finds(caller, Query{}, "daily", "edited", "moved", "there", "untouched")
	}
}

func TestAForksConflictsAreResolvedInTheFork(t *testing.T) {
	f := newTeam(t)
	both, gone, purged := f.put(Owner, ScriptKind, "both", "x"), f.put(Owner, ScriptKind, "gone", "x"), f.put(Owner, ScriptKind, "purged", "x")
	forked := f.fork(dev1)
	f.put(forked, ScriptKind, "both", "fork")
	f.put(Owner, ScriptKind, "both", "parent")
	f.put(forked, ScriptKind, "gone", "fork")
	f.must(f.Delete(Owner, gone))
	f.must(f.Delete(forked, purged))
	f.must(f.Purge(forked, purged))
	f.put(Owner, ScriptKind, "purged", "parent")
	f.finds(forked, Query{}, "both", "gone")

	for id, keep := range map[string]string{both: "own", gone: "own", purged: "deployed"} {
		f.refused(f.deploy(forked, FromFork, id), Conflict)
		review, err := f.Review(forked, FromFork, id)
		f.must(err)
		err = f.Resolve(forked, id, Resolution{Source: FromFork, Release: review.Release, Keep: keep})
		f.must(err)
	}
	f.sees(Owner, both, "parent")
	f.sees(forked, purged, "parent")
	f.awaiting(forked, FromFork, "changed both", "added gone")
	f.must(f.deploy(forked, FromFork, both, gone))
	f.sees(Owner, both, "fork")
	f.sees(Owner, gone, "fork")
}

func TestAForkHasItsOwnFilesAndLeavesNothing(t *testing.T) {
	f := newTeam(t)
	database := filepath.Join(f.Folder(Owner).Dir, "shop.db")
	f.must(os.WriteFile(database, []byte("before"), 0o600))
	id := f.put(Owner, ScriptKind, "s", "x")
	forked := f.fork(dev1)
	_, err := f.CreateFork(dev2, "try")
	f.refused(err, Exists)
	_, err = f.CreateFork(dev2, "../x")
	f.refused(err, Invalid)

	writer := f.item(f.Create(forked, PipelineKind, "p", code(readOrders, `orders.head(1).write_csv("orders.csv")`)))
	_, err = f.StartRun(forked, writer.ID, NewRun{})
	f.must(err)
	f.working.Wait()
	f.must(os.WriteFile(filepath.Join(f.Folder(forked).Dir, "shop.db"), []byte("in place"), 0o600))
	f.write(forked, id, "y")
	for caller, rows := range map[*Caller]int{&Owner: 2, &forked: 1} {
		if content, _ := os.ReadFile(filepath.Join(f.Folder(*caller).Dir, "orders.csv")); strings.Count(string(content), "\n") != 1+rows {
			t.Errorf("%s has %q", caller.Workspace, content)
		}
	}
	if content, _ := os.ReadFile(database); string(content) != "before" {
		t.Errorf("the parent's database holds %q", content)
	}

	f.refused(f.DeleteFork(dev2, "try"), Forbidden)
	f.must(f.DeleteFork(dev1, "try"))
	if _, err := os.Stat(f.Folder(forked).Dir); err == nil {
		t.Error("the fork's files are left")
	}
	forked = f.fork(dev1)
	f.sees(forked, id, "x")
	f.finds(forked, Query{}, "s")
}

func TestAForkKeepsApartItemsThatShareAPathOrWerePurged(t *testing.T) {
	f := newTeam(t)
	forked := f.fork(dev1)
	own, hidden := f.put(forked, ScriptKind, "s", "x"), f.put(Owner, ScriptKind, "s", "x")
	_, err := f.Save(t.Context(), forked, hidden, Save{Base: 1, After: text("for the parent's")})
	f.refused(err, Exists)
	f.sees(forked, own, "x")

	made := f.put(forked, ScriptKind, "made", "x")
	f.must(f.deploy(forked, FromFork, made))
	f.must(f.Delete(forked, made))
	f.must(f.Purge(forked, made))
	f.finds(forked, Query{}, "s")
	f.awaiting(forked, FromFork, "added s", "removed made")
}

func TestAForksMoveLeavesNothingAtTheOldPath(t *testing.T) {
	f := newTeam(t)
	moved := f.put(Owner, ScriptKind, "old", "x")
	forked := f.fork(dev1)
	_, err := f.Rename(forked, moved, "new")
	f.must(err)
	f.put(forked, ScriptKind, "old", "stays in the fork")
	f.refused(f.deploy(forked, FromFork, moved, f.put(forked, ScheduleKind, "daily", "old")), Invalid)
}
