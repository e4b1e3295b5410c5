package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/graph"
)

func TestADraftIsItsAuthorsAlone(t *testing.T) {
	f := newTeam(t)
	events, stop := f.Subscribe(dev2)
	defer stop()
	id := f.item(f.Create(dev1, ScriptKind, "s", text("one"))).ID
	for _, other := range []Caller{dev2, operator1, Owner} {
		_, err := f.Get(other, id)
		f.refused(err, NotFound)
		f.finds(other, Query{Kinds: []Kind{ScriptKind}})
	}
	if len(events) > 0 {
		t.Errorf("another user was told %+v", <-events)
	}

	f.must(f.deploy(dev1, FromDrafts, id))
	if told := (<-events).Data.(Summary); told.Release != 1 || told.Draft {
		t.Errorf("another user was told %+v", told)
	}
	private := f.write(dev1, id, "private")
	f.sees(dev1, id, "private")
	f.sees(dev2, id, "one")
	f.sees(operator1, id, "one")
	_, err := f.Version(dev2, id, private.Version)
	f.refused(err, NotFound)
	_, err = f.Save(t.Context(), dev2, id, Save{Base: private.Version, After: text("mine")})
	if refusal, _ := errors.AsType[*Error](err); refusal == nil || refusal.Reason != Conflict || len(refusal.Conflicts) > 0 {
		t.Errorf("a conflict shows another's draft: %+v", err)
	}
	_, err = f.Save(t.Context(), operator1, id, Save{After: text("x")})
	f.refused(err, Forbidden)

	demoted := dev1
	demoted.Role = Operator
	f.sees(demoted, id, "one")
}

func TestAStaleDraftIsMergedAndAConflictResolved(t *testing.T) {
	f := newTeam(t)
	id := f.put(Owner, ScriptKind, "s", "a b c d e")
	f.write(dev1, id, "A b c d e")
	f.write(dev2, id, "a b c d E")
	f.must(f.deploy(dev1, FromDrafts, id))
	if item := f.item(f.Get(dev2, id)); !item.Stale {
		t.Errorf("got %+v", item.Summary)
	}
	f.must(f.deploy(dev2, FromDrafts, id))
	for _, caller := range []Caller{dev1, dev2, operator1} {
		f.sees(caller, id, "A b c d E")
	}
	f.awaiting(dev2, FromDrafts)

	f.write(dev1, id, "A b mine d E")
	f.put(dev2, ScriptKind, "s", "A b theirs d E")
	f.refused(f.deploy(dev1, FromDrafts, id), Conflict)
	review, err := f.Review(dev1, FromDrafts, id)
	if f.must(err); words(review.Marked) != "A b <<<<<<< ours theirs ======= mine >>>>>>> theirs d E" {
		t.Errorf("got %+v", review)
	}
	f.put(dev2, ScriptKind, "s", "A b theirs d F")
	err = f.Resolve(dev1, id, Resolution{Release: review.Release, Files: text("A b both d E")})
	f.refused(err, Conflict)
	err = f.Resolve(dev1, id, Resolution{Release: review.Release + 1, Files: text("A b both d F")})
	f.must(err)
	f.sees(dev2, id, "A b theirs d F")
	f.must(f.deploy(dev1, FromDrafts, id))
	f.sees(dev2, id, "A b both d F")

	first, err := f.ReleaseDiff(operator1, id, 1)
	if f.must(err); words(first.Files) != "a b c d e" || first.Diff[0].Kind != change.Added {
		t.Errorf("got %+v", first)
	}
}

func TestStalePipelinesAreMergedByStep(t *testing.T) {
	f := newTeam(t)
	version := func(column string, descending string) change.Files {
		return code(readOrders, fmt.Sprintf("top = orders.sort(%q, descending=%s)", column, descending))
	}
	start, err := f.Put(t.Context(), Owner, PipelineKind, "p", version("id", "False"))
	f.must(err)
	f.item(f.Save(t.Context(), dev1, start.ID, Save{Base: start.Version, After: version("amount", "False")}))
	f.item(f.Save(t.Context(), dev2, start.ID, Save{Base: start.Version, After: version("id", "True")}))
	f.must(f.deploy(dev1, FromDrafts, start.ID))
	f.must(f.deploy(dev2, FromDrafts, start.ID))
	if got := f.item(f.Get(operator1, start.ID)).Files[change.CodeFile]; got != version("amount", "True")[change.CodeFile] {
		t.Errorf("deployed:\n%s", got)
	}
	_, err = f.Put(t.Context(), Owner, PipelineKind, "p", version("typo", "True"))
	f.refused(err, HasProblems)
}

func TestMovingAStepDoesNotOutdateAReview(t *testing.T) {
	f := newTeam(t)
	first := f.item(f.Create(Owner, PipelineKind, "p", head(1)))
	reviewed := f.typeIn(first, head(2))
	step := change.Open(reviewed.Files, check.Options{}).Graph.Nodes[1].ID
	f.typeIn(reviewed, reviewed.Files.Moved(map[string]graph.Position{step: {X: 8}}))
	_, err := f.Deploy(t.Context(), Owner, DeployRequest{Items: []Choice{{ID: first.ID, Version: first.Version}}})
	f.refused(err, Conflict)
	_, err = f.Deploy(t.Context(), Owner, DeployRequest{Items: []Choice{{ID: first.ID, Version: reviewed.Version}}})
	f.must(err)
}

func TestDeployingIsAllOrNothing(t *testing.T) {
	f := newTeam(t)
	schedule := f.item(f.Create(dev1, ScheduleKind, "daily", text("s"))).ID
	script := f.item(f.Create(dev1, ScriptKind, "s", text("broken"))).ID
	f.refused(f.deploy(dev1, FromDrafts, schedule), Invalid)
	f.refused(f.deploy(dev1, FromDrafts, schedule, script), HasProblems)
	request := DeployRequest{Items: []Choice{{ID: schedule}, {ID: script, Version: 9}}, DeployOptions: DeployOptions{AllowProblems: true, DryRun: true}}
	_, err := f.Deploy(t.Context(), dev1, request)
	f.refused(err, Conflict)
	request.Items[1].Version = 1
	_, err = f.Deploy(t.Context(), dev1, request)
	f.must(err)
	f.awaiting(dev1, FromDrafts, "added daily", "added s")
	f.same(f.told)

	request.DryRun = false
	released, err := f.Deploy(t.Context(), dev1, request)
	f.must(err)
	f.same(released[1].Problems, "it is broken")
	f.same(f.told, "daily by dev1: s")
	f.finds(operator1, Query{}, "daily", "s")
}

func TestSimultaneousDeploysAreAllKept(t *testing.T) {
	for _, alone := range []bool{true, false} {
		f := newTeam(t)
		const start = "0 - 1 - 2 - 3 - 4 - 5 -"
		id := f.put(Owner, ScriptKind, "s", start)
		var prepared atomic.Int32
		f.Register(KindRules{Kind: ScriptKind, Prepare: func(context.Context, Candidate) (Prepared, error) {
			prepared.Add(1)
			time.Sleep(5 * time.Millisecond) // so that they overlap
			return Prepared{}, nil
		}})
		chosen := map[string][]string{}
		for i := range 6 {
			caller := Caller{User: fmt.Sprint("dev", i), Workspace: Owner.Workspace, Role: Developer}
			f.write(caller, id, strings.Replace(start, fmt.Sprint(i), fmt.Sprint("new", i), 1))
			if chosen[caller.User] = []string{id}; !alone {
				chosen[caller.User] = []string{id, f.item(f.Create(caller, ScriptKind, caller.User, text("own"))).ID}
			}
		}
		var deploying sync.WaitGroup
		for user, ids := range chosen {
			deploying.Go(func() {
				if err := f.deploy(Caller{User: user, Workspace: Owner.Workspace, Role: Developer}, FromDrafts, ids...); err != nil {
					t.Error(err)
				}
			})
		}
		deploying.Wait()
		f.sees(operator1, id, "new0 - new1 - new2 - new3 - new4 - new5 -")
		if alone && prepared.Load() != 6 {
			t.Errorf("6 deployments took %d attempts", prepared.Load())
		}
	}
}

func TestDiscardingCanBeUndoneUnlessThatWouldLoseADeployment(t *testing.T) {
	f := newTeam(t)
	id := f.put(Owner, ScriptKind, "s", "one")
	edited := f.write(dev1, id, "mine")
	if back := f.item(f.Discard(dev1, id)); back.Draft || back.Version <= edited.Version || words(back.Files) != "one" {
		t.Errorf("got %+v", back)
	}
	f.item(f.Undo(dev1, id))
	f.sees(dev1, id, "mine")
	f.put(Owner, ScriptKind, "s", "two")
	if back := f.item(f.Discard(dev1, id)); back.CanUndo || words(back.Files) != "two" {
		t.Errorf("got %+v", back)
	}
}

func TestWhatPointsAtAnItemFollowsItsRenaming(t *testing.T) {
	f := newTeam(t)
	script := f.put(Owner, ScriptKind, "old", "one")
	schedule := f.put(dev2, ScheduleKind, "u/dev2/daily", "old")
	unshared := f.item(f.Create(dev2, ScheduleKind, "weekly", text("old"))).ID
	f.write(dev2, script, "two")
	_, err := f.Rename(dev1, script, "u/dev2/mine")
	f.refused(err, Forbidden)
	_, err = f.Rename(dev1, script, "f/new")
	f.must(err)

	f.same(f.told, "u/dev2/daily by dev2: old", "u/dev2/daily by dev2: f/new")
	f.sees(dev2, schedule, "f/new")
	f.sees(dev2, unshared, "f/new")
	f.finds(dev2, Query{Search: "two"}, "f/new")
	_, err = f.Released(operator1, ScriptKind, "old", 0)
	f.refused(err, NotFound)

	_, err = f.Rename(dev1, script, "u/dev1/mine")
	f.must(err)
	f.sees(dev2, schedule, "f/new")
}

func TestTheTrash(t *testing.T) {
	f := newTeam(t)
	var removed []string
	f.OnDelete(func(_ *store.Tx, _ Caller, id string) error {
		removed = append(removed, id)
		return nil
	})
	f.put(Owner, ScriptKind, "s", "one")
	id := f.put(Owner, ScheduleKind, "daily", "s")
	f.write(dev2, id, "draft")
	f.must(f.Delete(dev1, id))
	f.must(f.Delete(dev2, f.item(f.Create(dev2, ScriptKind, "unshared", text("x"))).ID))
	f.finds(dev2, Query{}, "s")
	if trash, err := f.Trash(dev1, store.Paging{}); err != nil || len(trash.Items) != 1 || trash.Items[0].DeletedBy != "dev1" {
		t.Errorf("got %+v, %v", trash, err)
	}

	f.put(Owner, ScheduleKind, "daily", "s")
	_, err := f.Restore(dev1, id, "")
	f.refused(err, Exists)
	_, err = f.Restore(dev1, id, "nightly")
	f.must(err)
	f.finds(dev2, Query{Search: "draft"}, "nightly")
	f.same(f.told, "daily by admin: s", "daily gone", "daily by admin: s", "nightly by admin: s")

	f.clock = f.clock.Add(time.Hour)
	f.must(f.Delete(dev1, id))
	f.clock = f.clock.Add(trashLife - time.Minute)
	f.must(f.db.Update(f.purgeExpired))
	if trash, _ := f.Trash(dev2, store.Paging{}); len(trash.Items) != 1 || len(removed) != 1 || removed[0] == id {
		t.Errorf("the trash holds %+v, and %q were removed", trash, removed)
	}
	f.must(f.Purge(dev1, id))
	f.must(f.db.View(func(tx *store.Tx) error {
		key := Owner.Key(id)
		if left := len(versions.Keys(tx, key)) + len(releases.Keys(tx, key)) + len(drafts.Keys(tx, key)) + len(histories.Keys(tx, key)); left > 0 {
			t.Errorf("%d records are left", left)
		}
		return nil
	}))
}

func TestHistoriesAreBounded(t *testing.T) {
	f := newTeam(t)
	ran := f.item(f.Create(dev1, ScriptKind, "s", text("ran")))
	f.must(f.db.Update(func(tx *store.Tx) error {
		err := keepVersion(tx, dev1, ran.ID)
		for i := 0; i < maxDraftVersions+10 && err == nil; i++ {
			v, _ := see(tx, dev1, ran.ID)
			_, err = f.addVersion(tx, dev1, v, text(fmt.Sprint(i)), Editor)
		}
		if kept := len(versions.Keys(tx, dev1.Key(ran.ID))); kept != maxDraftVersions+1 {
			t.Errorf("%d versions are kept", kept)
		}
		return err
	}))
	_, err := f.Version(dev1, ran.ID, ran.Version)
	f.must(err)

	for _, value := range []string{"1", "2", "3", "3"} {
		f.put(dev1, VariableKind, "v", value)
	}
	list, err := f.Releases(dev1, f.put(dev1, VariableKind, "v", "3"), store.Paging{})
	if f.must(err); len(list.Releases) != 2 || list.Releases[0].Number != 3 {
		t.Errorf("got %+v", list)
	}
}

func TestAutosavesShareAnAuditEntry(t *testing.T) {
	f := newTeam(t)
	id := f.item(f.Create(dev1, ScriptKind, "s", text("0"))).ID
	f.write(dev1, id, "1")
	f.clock = f.clock.Add(auditPause)
	f.write(dev1, id, "2")
	proposal := edit(f.write(dev1, id, "3"), text("4"))
	proposal.Kind = string(ScriptKind)
	_, err := f.Apply(t.Context(), dev1, change.Change{Items: []change.ItemChange{proposal}}, ApplyOptions{Origin: Copilot})
	f.must(err)
	f.must(f.deploy(dev1, FromDrafts, id))
	_, err = f.Rename(dev1, id, "t")
	f.must(err)
	f.must(f.Delete(dev1, id))
	f.must(f.db.View(func(tx *store.Tx) error {
		entries, err := audit.List(tx, "")
		var got []string
		for _, entry := range entries {
			if entry.User == dev1.User {
				got = append(got, strings.TrimSpace(fmt.Sprint(entry.Action, " ", entry.Target, " ", entry.Via)))
			}
		}
		f.same(got, "create script s", "edit script s", "edit script s copilot", "deploy script s (v1)", "rename script s to t", "delete script t")
		return err
	}))
}

func TestAMergeIsHeldToItsKindsRules(t *testing.T) {
	f := newTeam(t)
	f.Register(KindRules{
		Kind: ResourceKind,
		Check: func(files change.Files) error {
			if len(files) > 1 {
				return Refuse(Invalid, "It has one file.")
			}
			return nil
		},
		Allows: func(_ Caller, files change.Files) error {
			if files["code"] != "" {
				return Refuse(Forbidden, "No code.")
			}
			return nil
		},
	})
	id := f.put(Owner, ResourceKind, "r", "x")
	f.item(f.Save(t.Context(), dev1, id, Save{Base: 1, After: change.Files{"mine": "x"}}))
	_, err := f.Put(t.Context(), Owner, ResourceKind, "r", change.Files{"theirs": "x"})
	f.must(err)
	f.refused(f.deploy(dev1, FromDrafts, id), Conflict)
	f.refused(f.Resolve(dev1, id, Resolution{Release: 2, Files: change.Files{"code": "x"}}), Forbidden)
}
