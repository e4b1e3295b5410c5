package workspace

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"headrace/server/internal/engine"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/graph"
)

func TestMain(m *testing.M) {
	engine.ServeIfChild()
	m.Run()
}

const readOrders = `orders = ff.read_csv("orders.csv")`

// fixture is a service on the real store and engine, with orders.csv and a clock that stands still.
type fixture struct {
	*Service
	t     *testing.T
	clock time.Time
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{t: t, clock: time.Now()}
	db, err := store.Open(t.TempDir())
	f.must(err)
	engines := runner.New(runner.Config{})
	f.Service, err = Open(db, engines)
	f.must(err)
	t.Cleanup(func() {
		f.Close()
		engines.Close()
		f.must(db.Close())
	})
	f.now = func() time.Time { return f.clock }
	_, err = f.Upload(Owner, Upload{Name: "orders.csv", Content: strings.NewReader("id,amount\n1,10\n2,20\n")})
	f.must(err)
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) item(item Item, err error) Item {
	f.t.Helper()
	f.must(err)
	return item
}

func (f *fixture) refused(err error, reason Reason) {
	f.t.Helper()
	if refusal, ok := errors.AsType[*Error](err); !ok || refusal.Reason != reason {
		f.t.Errorf("got %v, want a refusal as %s", err, reason)
	}
}

func (f *fixture) sameFiles(got, want Item) {
	f.t.Helper()
	if !maps.Equal(got.Files, want.Files) {
		f.t.Errorf("got files %q, want %q", got.Files, want.Files)
	}
}

func code(lines ...string) change.Files {
	return change.Files{change.CodeFile: newPipeline + strings.Join(lines, "\n") + "\n"}
}

func head(rows int) change.Files { return code(readOrders, fmt.Sprintf("top = orders.head(%d)", rows)) }

func edit(item Item, after change.Files) change.ItemChange {
	return change.ItemChange{Path: item.Path, Base: item.Version, Before: item.Files, After: after}
}

func (f *fixture) apply(options ApplyOptions, edits ...change.ItemChange) error {
	_, err := f.Apply(f.t.Context(), Owner, change.Change{Items: edits}, options)
	return err
}

func (f *fixture) typeIn(item Item, after change.Files) Item {
	f.t.Helper()
	return f.item(f.Save(f.t.Context(), Owner, item.ID, Save{Base: item.Version, After: after, Typing: true}))
}

func (f *fixture) run(item Item) Run {
	f.t.Helper()
	run, err := f.StartRun(Owner, item.ID, NewRun{})
	f.must(err)
	f.working.Wait()
	run, err = f.Run(Owner, item.ID, run.ID)
	f.must(err)
	return run
}

func TestABurstOfTypingIsOneStep(t *testing.T) {
	f := newFixture(t)
	start := f.item(f.Create(Owner, PipelineKind, "", head(1)))
	burst := f.typeIn(f.typeIn(start, head(2)), head(3))
	f.clock = f.clock.Add(burstPause)
	afterPause := f.typeIn(burst, head(4))
	f.must(f.apply(ApplyOptions{Origin: Copilot}, edit(afterPause, head(5))))
	accepted := f.item(f.Get(Owner, start.ID))
	f.typeIn(accepted, head(6))

	for _, want := range []Item{accepted, afterPause, burst, start} {
		f.sameFiles(f.item(f.Undo(Owner, start.ID)), want)
	}
	redone := f.item(f.Redo(Owner, start.ID))
	f.sameFiles(redone, burst)
	if f.typeIn(redone, head(7)).CanRedo {
		t.Error("a new edit left something to redo")
	}
	f.sameFiles(f.item(f.Undo(Owner, start.ID)), burst)
}

func TestPlacesThatFollowTypingAreNoStepOfTheirOwn(t *testing.T) {
	f := newFixture(t)
	start := f.item(f.Create(Owner, PipelineKind, "p", code(readOrders)))
	typed := f.typeIn(start, head(2))
	f.clock = f.clock.Add(burstLength)
	added := change.Open(typed.Files, check.Options{}).Graph.Nodes[1].ID
	placed := typed.Files.Moved(map[string]graph.Position{added: {X: 8}})
	f.item(f.Save(t.Context(), Owner, start.ID, Save{Base: typed.Version, After: placed, Typing: true}))
	f.sameFiles(f.item(f.Undo(Owner, start.ID)), start)
}

func TestSavingNoEditChangesNothing(t *testing.T) {
	f := newFixture(t)
	item := f.item(f.Create(Owner, PipelineKind, "", code(readOrders+"  # spaces\r", "")))
	for _, files := range []change.Files{item.Files, {change.CodeFile: item.Files[change.CodeFile]}} {
		if got := f.typeIn(item, files); got.Version != item.Version || got.CanUndo {
			t.Errorf("got %+v", got)
		}
	}
}

func TestAMoveIsNoChangeOfCode(t *testing.T) {
	f := newFixture(t)
	item := f.item(f.Create(Owner, PipelineKind, "", head(1)))
	typed := f.typeIn(item, head(2))
	pipeline := change.Open(item.Files, check.Options{})
	f.must(f.apply(ApplyOptions{}, edit(item, pipeline.Move(map[string]graph.Position{pipeline.Graph.Nodes[1].ID: {X: 123}}))))
	got := f.item(f.Get(Owner, item.ID))
	if got.CodeVersion != typed.Version || got.Version == typed.Version || !strings.Contains(got.Files[change.LayoutFile], "123") {
		t.Errorf("after a move in a tab that missed the typing: %+v", got)
	}
}

func TestAnEditFromAnUnknownVersionIsKeptApart(t *testing.T) {
	f := newFixture(t)
	item := f.item(f.Create(Owner, PipelineKind, "", head(1)))
	_, err := f.Save(t.Context(), Owner, item.ID, Save{Base: 99, After: head(2)})
	f.refused(err, Conflict)
	if list, _ := f.List(Owner, PipelineKind); len(list) != 3 {
		t.Errorf("besides the sample, want the item and its copy; got %+v", list)
	}
	f.sameFiles(f.item(f.Get(Owner, item.ID)), item)
}

func TestCopilotChangeMustAddNoError(t *testing.T) {
	f := newFixture(t)
	const mistake = `old = orders.select("missing")`
	item := f.item(f.Create(Owner, PipelineKind, "", code(readOrders, mistake)))
	copilot := ApplyOptions{Origin: Copilot}
	f.refused(f.apply(copilot, edit(item, code(readOrders, mistake, `new = orders.select("amout")`))), AddsErrors)
	f.refused(f.apply(copilot, edit(item, code(readOrders, mistake, `new = ff.read_csv("absent.csv")`))), AddsErrors)
	f.sameFiles(f.item(f.Get(Owner, item.ID)), item)
	f.must(f.apply(copilot, edit(item, code(readOrders, mistake, `new = orders.select("amount")`))))
}

func TestChangeAcrossItemsIsAtomic(t *testing.T) {
	f := newFixture(t)
	a, b := f.item(f.Create(Owner, PipelineKind, "a", head(1))), f.item(f.Create(Owner, PipelineKind, "b", head(1)))
	unchanged := func() {
		t.Helper()
		f.sameFiles(f.item(f.Get(Owner, a.ID)), a)
		f.sameFiles(f.item(f.Get(Owner, b.ID)), b)
	}
	failure := errors.New("the other write failed")
	if err := f.apply(ApplyOptions{Also: func(*store.Tx) error { return failure }}, edit(a, head(2)), edit(b, head(2))); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	unchanged()

	f.must(f.apply(ApplyOptions{}, edit(a, head(2)), edit(b, head(2))))
	f.item(f.Undo(Owner, b.ID))
	unchanged()

	stale := edit(b, head(3))
	b = f.typeIn(f.item(f.Get(Owner, b.ID)), head(4))
	f.refused(f.apply(ApplyOptions{}, edit(a, head(3)), stale), Conflict)
	unchanged()
}

func TestSimultaneousEditsAreAllKept(t *testing.T) {
	f := newFixture(t)
	lines := []string{readOrders}
	for i := range 8 {
		lines = append(lines, fmt.Sprintf("top%d = orders.head(10%[1]d)", i))
	}
	item := f.item(f.Create(Owner, PipelineKind, "", code(lines...)))
	var tabs sync.WaitGroup
	for i := range 8 {
		tabs.Go(func() {
			text := strings.Replace(item.Files[change.CodeFile], fmt.Sprint("(10", i), fmt.Sprint("(20", i), 1)
			if err := f.apply(ApplyOptions{}, edit(item, change.Files{change.CodeFile: text})); err != nil {
				t.Error(err)
			}
		})
	}
	tabs.Wait()
	if text := f.item(f.Get(Owner, item.ID)).Files[change.CodeFile]; strings.Count(text, "head(20") != 8 {
		t.Errorf("an edit was lost:\n%s", text)
	}
}

func TestWorkspacesAreApart(t *testing.T) {
	f := newFixture(t)
	item := f.item(f.Create(Owner, PipelineKind, "", head(1)))
	other := Caller{User: "other", Workspace: "other"}
	events, stop := f.Subscribe(other)
	defer stop()
	f.typeIn(item, head(2))
	_, err := f.Get(other, item.ID)
	f.refused(err, NotFound)
	if list, _ := f.List(other, PipelineKind); len(list) > 0 || len(events) > 0 {
		t.Errorf("another workspace sees %v and %d events", list, len(events))
	}
}

func TestASlowSubscriberIsDropped(t *testing.T) {
	f := newFixture(t)
	events, stop := f.Subscribe(Owner)
	defer stop()
	for range backlog + 2 {
		f.Publish(Owner, "files", nil)
	}
	received := 0
	for range events {
		received++
	}
	if received != backlog {
		t.Errorf("received %d events", received)
	}
}

func TestAFailedUploadKeepsTheOldFile(t *testing.T) {
	f := newFixture(t)
	before, _ := os.ReadDir(f.Folder(Owner).Dir)
	cut := io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrUnexpectedEOF))
	_, err := f.Upload(Owner, Upload{Name: "orders.csv", Replace: true, Content: cut})
	f.refused(err, Invalid)
	_, err = f.Upload(Owner, Upload{Name: "orders.csv", Replace: true, Size: MaxUploadBytes + 1})
	f.refused(err, TooLarge)

	file, err := f.OpenFile(Owner, "orders.csv")
	f.must(err)
	defer file.Close()
	content, _ := io.ReadAll(file)
	if after, _ := os.ReadDir(f.Folder(Owner).Dir); !strings.HasPrefix(string(content), "id,amount") || len(after) != len(before) {
		t.Errorf("the file holds %q, among %v", content, after)
	}
}
