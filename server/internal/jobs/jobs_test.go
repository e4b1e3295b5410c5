package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"headrace/server/internal/pause"
	"headrace/server/internal/resources"
	"headrace/server/internal/runner"
	"headrace/server/internal/script"
	"headrace/server/internal/secrets"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

var (
	admin = workspace.Owner
	dev   = workspace.Caller{User: "dev1", Workspace: admin.Workspace, Role: workspace.Developer}
)

// rig is a server on a fake clock. Its workflows' steps are tools, which need no process.
type rig struct {
	*Service
	t    *testing.T
	dir  string
	stop func()

	callsMu sync.Mutex
	calls   []string
}

func inBubble(t *testing.T, test func(*rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, dir: t.TempDir()}
		r.start()
		defer func() { r.stop() }()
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
	db, err := store.Open(r.dir)
	r.must(err)
	vault, err := secrets.Open(db)
	r.must(err)
	space, err := workspace.Open(db, nil)
	r.must(err)
	scripts := script.New(script.Config{CacheDir: db.Path(store.CacheDir)})
	r.Service = New(Config{Store: db, Vault: vault, Workspace: space, Resources: resources.New(db, vault, space), Scripts: scripts})
	r.SetTools(r)
	r.must(r.Resume())
	r.stop = func() {
		r.Close()
		space.Close()
		scripts.Close()
		r.must(db.Close())
		time.Sleep(stepsEvery)
	}
}

func (r *rig) ToolSchema(context.Context, workspace.Caller, string) (json.RawMessage, error) {
	return nil, nil
}

func (r *rig) RunTool(ctx context.Context, _ workspace.Caller, name string, _ json.RawMessage, _ io.Writer) (json.RawMessage, error) {
	r.callsMu.Lock()
	r.calls = append(r.calls, name)
	r.callsMu.Unlock()
	switch name {
	case "broken":
		return nil, errors.New("it broke")
	case "slow":
		return json.RawMessage(`"slow"`), pause.For(ctx, time.Hour)
	}
	return json.Marshal(name)
}

// deploy makes a workflow whose steps a, b and so on call the tools.
func (r *rig) deploy(tools ...string) string {
	text := "value:\n  modules:\n"
	for i, tool := range tools {
		text += "  - {id: " + string(rune('a'+i)) + ", value: {type: tool, name: " + tool + "}}\n"
	}
	release, err := r.space.Put(r.t.Context(), admin, workspace.WorkflowKind, "f/ops/flow", change.Files{"flow.yaml": text})
	r.must(err)
	return release.ID
}

// settled returns a run as it is once nothing more happens without time passing.
func (r *rig) settled(run workspace.Run, err error) workspace.Run {
	r.t.Helper()
	r.must(err)
	synctest.Wait()
	run, err = r.space.FindRun(admin, run.ID)
	r.must(err)
	return run
}

func (r *rig) expect(run workspace.Run, status runner.Status, calls ...string) {
	r.t.Helper()
	run = r.settled(run, nil)
	r.callsMu.Lock()
	defer r.callsMu.Unlock()
	if run.Status != status || !slices.Equal(r.calls, calls) {
		r.t.Errorf("the run is %s (%s) after %v, want %s after %v", run.Status, run.Value, r.calls, status, calls)
	}
	r.calls = nil
}

func TestCancelEndsARunWithoutWaitingForItsWork(t *testing.T) {
	inBubble(t, func(r *rig) {
		id, began := r.deploy("slow", "never"), time.Now()
		run := r.settled(r.Start(r.t.Context(), admin, Request{Item: id}))
		r.expect(r.settled(r.Cancel(r.t.Context(), admin, run.ID, "")), runner.Cancelled, "slow")

		run = r.settled(r.Start(r.t.Context(), admin, Request{Item: id}))
		r.must(r.space.Delete(admin, id))
		r.expect(run, runner.Cancelled, "slow")
		if waited := time.Since(began); waited > 2*time.Second {
			t.Errorf("cancelling took %s on the fake clock", waited)
		}
	})
}

func TestAfterARestartEachRunResumesOrIsInterrupted(t *testing.T) {
	inBubble(t, func(r *rig) {
		id := r.deploy("first", "slow")
		flow := r.settled(r.Start(r.t.Context(), admin, Request{Item: id}))
		deferred, err := r.Client(admin, "").Run(r.t.Context(), Call{Kind: workspace.WorkflowKind, Path: "f/ops/flow", Event: &Event{}, Delay: 2 * time.Hour})
		r.must(err)
		var cutShort []workspace.Run
		for _, kind := range []workspace.Kind{workspace.ScriptKind, workspace.PipelineKind} {
			run := workspace.Run{RunHead: workspace.RunHead{Kind: kind, Source: workspace.FromRelease}, Record: runner.Record{Status: runner.Running}}
			r.must(r.config.Store.Update(func(tx *store.Tx) error { return r.space.AddRun(tx, admin, &run, nil) }))
			cutShort = append(cutShort, run)
		}
		r.stop()
		r.start()
		time.Sleep(90 * time.Minute)
		r.expect(flow, runner.Succeeded, "first", "slow", "slow")
		r.expect(deferred.Run, workspace.Queued)
		for _, run := range cutShort {
			r.expect(run, workspace.Interrupted)
		}
		time.Sleep(2 * time.Hour)
		r.expect(deferred.Run, runner.Succeeded, "first", "slow")
	})
}

func TestARetryStartsAtTheFailedStepOfTheChosenVersion(t *testing.T) {
	inBubble(t, func(r *rig) {
		failed := r.settled(r.Start(r.t.Context(), admin, Request{Item: r.deploy("charge", "broken", "send")}))
		r.expect(failed, runner.Failed, "charge", "broken")
		r.deploy("charge", "mended", "send")

		original := r.settled(r.Retry(admin, failed.ID, Original))
		r.expect(original, runner.Failed, "broken")
		current := r.settled(r.Retry(admin, original.ID, Current))
		r.expect(current, runner.Succeeded, "mended", "send")
		if failed.FailedStep != "b" || original.Release != 1 || current.Release != 2 || *current.Retry != (workspace.RunRetry{Of: original.ID, Version: Current, Attempt: 2}) {
			t.Errorf("the records are %+v, %+v and %+v", failed, original.RunHead, current.RunHead)
		}
		if _, err := r.Retry(admin, current.ID, Current); err == nil {
			t.Error("a run that succeeded was retried")
		}
	})
}

func TestPartsOfAWorkflowCanBeTested(t *testing.T) {
	inBubble(t, func(r *rig) {
		id := r.deploy("one", "two", "three")
		r.expect(r.settled(r.Start(r.t.Context(), admin, Request{Item: id, UpTo: "b"})), runner.Succeeded, "one", "two")
		r.expect(r.settled(r.Start(r.t.Context(), admin, Request{Item: id, Step: "c"})), runner.Succeeded, "three")
		operator := workspace.Caller{User: "operator1", Workspace: admin.Workspace, Role: workspace.Operator}
		if _, err := r.Start(r.t.Context(), operator, Request{Item: id, Step: "c"}); err == nil {
			t.Error("an operator skipped a workflow's steps")
		}
	})
}

func TestWithoutASandboxOnlyAdminsWriteCode(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.space.Sandboxed = func() bool { return false }
		inline := "value: {modules: [{id: a, value: {type: rawscript, language: bash, content: id}}]}"
		for kind, files := range map[workspace.Kind]change.Files{
			workspace.ScriptKind: {"script.sh": "id"}, workspace.WorkflowKind: {"flow.yaml": inline},
			workspace.PipelineKind: {change.CodeFile: `rows = ff.python_script("print(1)")`},
		} {
			_, draftErr := r.space.Create(dev, kind, "f/ops/code", files)
			_, putErr := r.space.Put(r.t.Context(), dev, kind, "f/ops/code", files)
			_, testErr := r.Start(r.t.Context(), dev, Request{Kind: kind, Files: files})
			for _, err := range []error{draftErr, putErr, testErr} {
				if err == nil || !strings.Contains(err.Error(), "no sandbox") {
					t.Errorf("a developer's %s: %v", kind, err)
				}
			}
			_, err := r.space.Create(admin, kind, "f/ops/code", files)
			r.must(err)
		}
	})
}

func TestInputsAreCheckedAsWindmillWritesSchemas(t *testing.T) {
	const schema = `{"required": ["name", "size"], "properties": {
		"name": {"type": "string", "enum": null, "pattern": "", "minLength": 2},
		"size": {"type": "integer", "default": 3},
		"any": {"type": "object", "properties": {}},
		"db": {"type": "object", "format": "resource-postgresql"},
		"rows": {"type": "array", "items": {"type": "object", "properties": {"note": {"type": "string", "nullable": true}}}}}}`
	for inputs, want := range map[string]string{
		`{"name": "ab", "any": 1, "db": "$res:f/x/db", "size": "$jsonvar:f/x/n", "rows": [{"note": null}], "more": 1}`: "",
		`{}`:                                    `"name" is required`,
		`{"name": "a"}`:                         "minLength",
		`{"name": "ab", "size": 1.5}`:           "integer",
		`{"name": "ab", "rows": [{"note": 1}]}`: `"rows"`,
	} {
		var given workspace.Inputs
		if err := json.Unmarshal([]byte(inputs), &given); err != nil {
			t.Fatal(err)
		}
		if got := textOf(CheckInputs(json.RawMessage(schema), given, nil)); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", inputs, got, want)
		}
	}
}

func TestScriptsThatWaitForEachOtherNeverRunOutOfPlaces(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(1)
		var chain func(run string) error
		chain = func(run string) error {
			free, err := q.take(t.Context(), run)
			if err != nil {
				return err
			}
			defer free()
			child, ended := run+"+", make(chan error, 1)
			if err := q.await(run, child); err != nil {
				return err
			}
			go func() { ended <- chain(child) }()
			return <-ended
		}
		var chains sync.WaitGroup
		for _, run := range []string{"a", "b", "c"} {
			chains.Go(func() {
				if err := chain(run); !strings.Contains(textOf(err), "16 deep") {
					t.Errorf("an endless chain ended with %v", err)
				}
			})
		}
		chains.Wait()
	})
}

func TestAWorkflowFollowsARenamedVariable(t *testing.T) {
	flow := func(path string) change.Files {
		return change.Files{"flow.yaml": "value:\n  flow_env:\n    key: " + path + " # kept\n    other: $res:f/a/key\n", "a.py": "'$var:f/a/key'"}
	}
	got := followMove(flow("$var:f/a/key"), workspace.Move{Kind: workspace.VariableKind, From: "f/a/key", To: "f/b/key"})
	if want := flow(`"$var:f/b/key"`); !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
