package schedule

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"headrace/server/internal/jobs"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

const (
	target  = "f/ops/job"
	handler = "f/ops/handler"
	hookURL = "http://notices.test/hook"
)

var (
	admin = workspace.Owner
	dev   = workspace.Caller{User: "dev1", Workspace: admin.Workspace, Role: workspace.Developer}
)

// rig is a server on the real store and a fake clock, whose runs only take time.
type rig struct {
	*Service
	t     *testing.T
	dir   string
	db    *store.Store
	space *workspace.Service
	// stopped is closed when the server is killed.
	stopped chan struct{}

	mu       sync.Mutex
	takes    time.Duration
	fails    map[string]bool // by path
	devLeft  bool
	answer   int // of the address for notices
	received []Notice
}

// inBubble starts a test at midnight UTC on 1 January 2000.
func inBubble(t *testing.T, test func(*rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, dir: t.TempDir(), fails: map[string]bool{}, answer: http.StatusOK}
		r.start()
		defer r.kill()
		r.put(admin, workspace.ScriptKind, target, "")
		r.put(admin, workspace.ScriptKind, handler, "")
		test(r)
	})
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) start() {
	var err error
	r.db, err = store.Open(r.dir)
	r.must(err)
	r.space, err = workspace.Open(r.db, nil)
	r.must(err)
	r.space.Register(workspace.KindRules{Kind: workspace.ScriptKind})
	r.space.SetDirectory(r.directory)
	r.stopped = make(chan struct{})
	r.Service = New(Config{Store: r.db, Workspace: r.space, Runner: r, Transport: r})
	r.must(r.space.EachUnfinishedRun(func(space string, run workspace.Run) error {
		run.Interrupt()
		r.space.EndRun(space, run, nil)
		return nil
	}))
	r.must(r.Start())
}

// kill stops the server without its recording anything.
func (r *rig) kill() {
	close(r.stopped)
	r.must(r.db.Close())
	r.Close()
	r.space.Close()
}

func (r *rig) set(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *rig) directory(user, _ string) (workspace.Caller, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case user == admin.User:
		return admin, nil
	case r.devLeft:
		return workspace.Caller{}, workspace.Refuse(workspace.Forbidden, "Not a member.")
	}
	return dev, nil
}

func (r *rig) Prepare(_ context.Context, caller workspace.Caller, request jobs.Request) (*jobs.Order, error) {
	release, err := r.space.Released(caller, request.Kind, request.Path, 0)
	if err != nil {
		return nil, err
	}
	return &jobs.Order{Run: workspace.Run{RunHead: workspace.HeadOf(release), Inputs: request.Inputs, Literal: request.Literal}}, nil
}

func (r *rig) Submit(tx *store.Tx, caller workspace.Caller, order *jobs.Order) error {
	r.mu.Lock()
	takes, fails, space, stopped := r.takes, r.fails[order.Run.Path], r.space, r.stopped
	r.mu.Unlock()
	order.Run.Status = runner.Running
	err := space.AddRun(tx, caller, &order.Run, nil)
	run := order.Run
	if run.Status = runner.Succeeded; fails {
		run.Status, run.FailedStep = runner.Failed, "load"
		run.Value = json.RawMessage(`{"error":{"name":"Error","message":"$var:u/admin/key"}}`)
	}
	tx.OnCommit(func() {
		go func() {
			select {
			case <-time.After(max(0, time.Until(run.Due)) + takes):
				space.EndRun(caller.Workspace, run, nil)
			case <-stopped:
			}
		}()
	})
	return err
}

func (r *rig) RoundTrip(request *http.Request) (*http.Response, error) {
	var notice Notice
	if err := json.NewDecoder(request.Body).Decode(&notice); err != nil || request.URL.String() != hookURL {
		return nil, errors.Join(err, errors.New("not the test's address"))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.answer == http.StatusOK {
		r.received = append(r.received, notice)
	}
	return &http.Response{StatusCode: r.answer, Body: io.NopCloser(strings.NewReader(""))}, nil
}

func (r *rig) put(caller workspace.Caller, kind workspace.Kind, path, text string) string {
	r.t.Helper()
	release, err := r.space.Put(r.t.Context(), caller, kind, path, change.Files{fileOf(kind): text})
	r.must(err)
	return release.ID
}

// schedule deploys a schedule of the target as dev.
func (r *rig) schedule(expression string, more ...string) string {
	r.t.Helper()
	return r.put(dev, workspace.ScheduleKind, "f/ops/timer", "schedule: '"+expression+"'\nscript_path: "+target+"\n"+strings.Join(more, "\n"))
}

func (r *rig) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// runs returns those of a path, the oldest first.
func (r *rig) runs(path string) []workspace.RunSummary {
	page, err := r.space.SearchRuns(admin, workspace.RunFilter{Path: path, Paging: store.Paging{Limit: 1000}})
	r.must(err)
	slices.Reverse(page.Runs)
	return page.Runs
}

// expect compares each slot's time and status.
func (r *rig) expect(layout, want string) {
	r.t.Helper()
	var slots []string
	for _, run := range r.runs(target) {
		slots = append(slots, run.Trigger.Slot.Format(layout)+" "+string(run.Status))
		if (run.Status == workspace.Skipped || run.Status == workspace.Missed) && run.Reason == "" {
			r.t.Errorf("run %s is %s for no reason", run.ID, run.Status)
		}
	}
	if got := strings.Join(slots, ", "); got != want {
		r.t.Errorf("the slots are\n%s, want\n%s", got, want)
	}
}

func (r *rig) expectNotices(statuses ...string) {
	r.t.Helper()
	var got []string
	r.set(func() {
		for _, notice := range r.received {
			got = append(got, notice.Status)
		}
	})
	if slices.Sort(got); !slices.Equal(got, statuses) {
		r.t.Errorf("the notices are %v, want %v", got, statuses)
	}
}

func (r *rig) status(id string) TriggerStatus {
	r.t.Helper()
	status, err := r.Status(admin, id)
	r.must(err)
	return status
}
