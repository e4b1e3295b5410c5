package workflow

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/store"
)

func TestOneCommitEndsAStepAndStartsTheNext(t *testing.T) {
	w := newWorld(t, t.TempDir())
	w.before = func(_ context.Context, task Task) {
		if task.Key == "b" && w.detail("run1", "a").Status != Succeeded {
			t.Error("b started before the end of a was on disk")
		}
	}
	var steps []string
	for i := range 50 {
		steps = append(steps, fmt.Sprintf(`{id: %c%d, value: echo«flow_input.n»}`, 's', i))
	}
	w.expect(w.start(`{id: a, value: echo«flow_input.n»}, {id: b, value: echo«results.a»},`+strings.Join(steps, ","), `{"n":1}`), "succeeded 1")
	w.close()
	if !slices.ContainsFunc(w.commits, func(c []Step) bool { return len(c) == 2 && c[0].Status == Succeeded && c[1].Status == Running }) {
		t.Errorf("no commit held an end and a start: %v", w.commits)
	}
}

func TestDecisionsAreNotRemade(t *testing.T) {
	w := newWorld(t, t.TempDir())
	id := w.start(`{id: l, value: {type: forloopflow, iterator: js«[0, Math.random()]», modules: [
		{id: o, value: {type: branchone, branches: [{expr: flow_input.iter.index, modules: [{id: a, value: block«flow_input.iter.value + Math.random()»}]}]}},
		{id: b, value: echo«flow_input.iter.value»}]}}`, "")
	<-w.event(id + " blocked")
	args := string(w.detail(id, "l/1/o/0/a").Args)
	var items *payload
	w.must(w.db.View(func(tx *store.Tx) error {
		rec, _, err := records.Get(tx, recordKey(id, "l"))
		items = rec.Items
		return err
	}))

	w = w.restart()
	w.event(id + " released") <- true
	w.expect(id, "succeeded "+items.Text)
	if got := string(w.tasks[0].Args); got != args {
		t.Errorf("resumed with %s, but started with %s", got, args)
	}
	w.expectRan("l/1/o/0/a l/1/b")
}

func TestRetriesReuseTheirArguments(t *testing.T) {
	w := newWorld(t, t.TempDir())
	w.outcome(w.start(`{id: a, value: fail«Math.random() + 1», retry: {constant: {attempts: 1}}}`, ""))
	if len(w.tasks) != 2 || !bytes.Equal(w.tasks[0].Args, w.tasks[1].Args) {
		t.Errorf("tasks: %v", w.tasks)
	}
	if log, _ := os.ReadFile(w.LogPath("run1", "a")); !strings.Contains(string(log), "\n--- retry 1 ---\nx is 1.") {
		t.Errorf("log: %s", log)
	}
}

func TestWaitsOutliveARestartAndHoldNoProcess(t *testing.T) {
	t.Parallel()
	w := newWorld(t, t.TempDir())
	waits := map[Status]string{
		Sleeping: w.start(`{id: a, value: echo«flow_input», sleep: {type: static, value: 3600}}`, ""),
		Retrying: w.start(`{id: a, value: fail«flow_input», retry: {constant: {attempts: 1, seconds: 3600}}}`, ""),
		Waiting:  w.start(`{id: a, value: echo«flow_input», suspend: {}}`, ""),
	}
	before := map[Status]StepDetail{}
	for status, id := range waits {
		<-w.event(id + " " + string(status))
		before[status] = w.detail(id, "a")
	}
	w = w.restart()
	for status, id := range waits {
		<-w.event(id + " " + string(status))
		if now := w.detail(id, "a"); now.Status != status || now.WakeAt.IsZero() || !now.WakeAt.Equal(before[status].WakeAt) {
			t.Errorf("was %+v, is %+v", before[status], now)
		}
	}
	if w.expectRan(""); w.rests != len(waits) {
		t.Errorf("%d sessions rested", w.rests)
	}
}

func TestCancel(t *testing.T) {
	w := newWorld(t, t.TempDir())
	id := w.start(handler+`modules: [{id: l, value: {`+three+`, modules: [{id: a, value: block«flow_input.iter.value», continue_on_error: true}]}}]`, `{"items": [1, 2]}`)
	w.event(id + " released") <- true
	<-w.event(id + " blocked")
	<-w.event(id + " blocked")
	w.cancel(id)
	w.expect(id, `cancelled {"error":{"name":"Canceled","message":"enough"}}`)
	w.expectRan("l/0/a l/1/a")
	latest, err := w.Latest(id)
	if len(latest) != 2 || latest[0].Status != Cancelled || latest[1].Key != "l/1/a" || latest[1].Status != Cancelled || err != nil {
		t.Errorf("Latest = %+v, %v", latest, err)
	}
	id = w.retry(id, nil)
	w.event(id + " released") <- true
	w.expect(id, "succeeded [1,2]")
	w.expectRan("l/1/a")
}

func TestRetryFromTheFailedStep(t *testing.T) {
	const flow = handler + `same_worker: true, modules: [{id: big, value: echo«"x".repeat(9999)»},
		{id: l, value: {` + three + `, parallel: true, parallelism: 1, modules: [{id: a, value: echo«flow_input.iter.value»}, {id: b, value: fail«%s»}]}},
		{id: z, value: echo«[results.l, results.big.length]»}]`
	w := newWorld(t, t.TempDir())
	w.before = func(_ context.Context, task Task) {
		if task.Key == "big" {
			w.must(os.WriteFile(filepath.Join(task.SharedDir, "note"), nil, 0o600))
		}
		_, err := os.Stat(filepath.Join(task.SharedDir, "note"))
		w.must(err)
	}
	first := w.start(fmt.Sprintf(flow, "results.a == 1"), `{"items": [0, 1, 2]}`)
	w.expect(first, `failed [false,"true",false]`)
	w.ran()

	second := w.retry(first, nil)
	w.expect(second, `failed [false,"true",false]`)
	w.expectRan("l/1/b l/1/failure")
	w.forget(first)

	third := w.retry(second, files(fmt.Sprintf(flow, "results.a - 1")))
	w.expect(third, `succeeded [[false,0,false],9999]`)
	w.expectRan("l/1/b z")
	if log, _ := os.ReadFile(w.LogPath(third, "l/0/a")); w.detail(third, "big").Origin != "earlier_run" || string(log) != "x is 0\n" {
		t.Errorf("the earlier steps: %+v, log %q", w.detail(third, "big").Step, log)
	}
	if err := w.db.Update(func(tx *store.Tx) error { return w.Retry(tx, third, "next", "dev1", nil) }); !errors.Is(err, ErrConflict) {
		t.Errorf("retrying a success: %v", err)
	}
}

func TestRetryKeepsWorkWhoseStopConditionThrew(t *testing.T) {
	w := newWorld(t, t.TempDir())
	id := w.start(`{id: a, value: echo«1», stop_after_if: {expr: result.a.b}}`+after, "")
	if outcome := w.outcome(id); outcome.Status != Failed || outcome.Error.StepID != "a" {
		t.Fatalf("%+v", outcome)
	}
	w.expect(w.retry(id, files(`{id: a, value: echo«2», stop_after_if: {expr: result.a}}`+after)), "succeeded 1")
	w.expectRan("a z")
}

func eachFile(t *testing.T, dir string, visit func(path string, data []byte)) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, err := os.ReadFile(path)
			visit(path, data)
			return err
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestSecretsAreNeverStored(t *testing.T) {
	w := newWorld(t, t.TempDir())
	w.subflows = map[string]string{"f/sub": `{id: s, value: fail«flow_input.t.length - flow_input.t.length»}`}
	id := w.start(`flow_env: {DB: "$res:f/db"}, modules: [
		{id: lone, value: echo«variable("f/token")», cache_ttl: 60},
		{id: big, value: echo«[results.lone, "$res:f/db", "x".repeat(9999)]»},
		{id: thrown, value: fail«"with " + flow_env.DB.password», continue_on_error: true},
		{id: sub, value: {type: flow, path: f/sub, input_transforms: {t: js«variable("f/token").toUpperCase()»}}},
		{id: l, value: {type: forloopflow, iterator: js«flow_env.DB.password.split("-")», modules: [{id: part, value: fail«flow_input.iter.value == "" »}]}},
		{id: wait, value: {type: script, path: f/block, input_transforms: {upper: js«variable("f/token").toUpperCase()», x: js«"Bearer " + results.big[0] + results.big[1].password»}}}]`, "")
	<-w.event(id + " blocked")
	sent := string(w.tasks[len(w.tasks)-1].Args)
	if got, want := string(w.detail(id, "wait").Args), `{"upper":"$var:f/token","x":"Bearer $var:f/token$res:f/db"}`; got != want {
		t.Errorf("stored %s, want %s", got, want)
	}

	w = w.restart()
	w.event(id + " released") <- true
	outcome := w.outcome(id)
	if got := string(w.tasks[0].Args); got != sent || !strings.Contains(got, "S3CRET") {
		t.Errorf("resumed with %s, but started with %s", got, sent)
	}
	if string(outcome.Result) != `"Bearer $var:f/token$res:f/db"` || string(outcome.Revealed) != quote("Bearer "+token+password) {
		t.Errorf("outcome %s, revealed %s", outcome.Result, outcome.Revealed)
	}
	w.close()
	eachFile(t, w.db.Path(), func(path string, data []byte) {
		if lower := bytes.ToLower(data); bytes.Contains(lower, []byte("s3cret")) || bytes.Contains(lower, []byte("hunter2")) {
			t.Errorf("%s holds a secret", path)
		}
	})
}

func TestOnlyMarkersThatTheAuthorOrTheUserWroteAreResolved(t *testing.T) {
	w := newWorld(t, t.TempDir())
	w.subflows = map[string]string{"f/sub": `{id: s, value: echo«flow_input.x»}`}
	flow := files(`{id: a, value: {type: script, path: f/args, input_transforms: {own: {type: static, value: "$var:f/city"}, given: js«flow_input.x»}}},
		{id: sub, value: {type: flow, path: f/sub, input_transforms: {x: js«flow_input.x»}}},
		{id: l, value: {type: forloopflow, iterator: js«["$jsonvar:f/" + "n"]», modules: [{id: b, value: echo«flow_input.iter.value»}]}},
		{id: m, value: {type: identity}, mock: {enabled: true, return_value: "$var:f/city"}},
		{id: z, value: echo«[results.a, results.sub, results.l, results.m]»}`)
	request := Request{Files: flow, Args: json.RawMessage(`{"x": "$var:f/city"}`)}
	w.expectRequest(request, `succeeded [{"given":"Oslo","own":"Oslo"},"Oslo",[5],"$var:f/city"]`)
	request.Literal = []string{"x"}
	w.expectRequest(request, `succeeded [{"given":"$var:f/city","own":"Oslo"},"$var:f/city",[5],"$var:f/city"]`)

	// Data that names what a trusted input names, or that starts as the author's marker does, is still text.
	flow = files(`{id: feed, value: {type: identity}, mock: {enabled: true, return_value: "$var:f/city"}},
		{id: a, value: echo«previous_result»}, {id: b, value: echo«flow_input.sent.trim()»},
		{id: c, value: echo«results.feed ?? "$var:f/c"»}, {id: d, value: echo«results.feed.startsWith("$var:") && results.feed»},
		{id: l, value: {type: forloopflow, iterator: js«[flow_input.x]», modules: [{id: m, value: {type: forloopflow, iterator: js«[results.feed]», modules: [
			{id: e, value: echo«flow_input.iter.value»}, {id: f, value: echo«[results.e + "!", flow_input.iter_parent.value]»}]}}]}},
		{id: z, value: echo«[results.a, results.b, results.c, results.d, results.l]»}`)
	request = Request{Files: flow, Args: json.RawMessage(`{"x": "$var:f/city", "sent": " $var:f/city"}`), Literal: []string{"sent"}}
	w.expectRequest(request, `succeeded ["$var:f/city","$var:f/city","$var:f/city","$var:f/city",[[["$var:f/city!","Oslo"]]]]`)
}

func TestLargeValuesAreKeptOnceBesideTheStoreAndDeleted(t *testing.T) {
	const size = 1 << 20
	w := newWorld(t, t.TempDir())
	id := w.start(`{id: a, value: echo«flow_input.x»}, {id: b, value: echo«results.a»}, {id: c, value: {type: identity}}, {id: z, value: fail«results.none»}`,
		`{"x":`+quote(strings.Repeat("x", size))+`}`)
	w.outcome(id)
	if got := len(w.detail(id, "c").Result); got != size+2 {
		t.Errorf("the result has %d bytes", got)
	}
	stored := 0
	eachFile(t, w.dataDir(id), func(_ string, data []byte) { stored += len(data) })
	w.must(w.db.View(func(tx *store.Tx) error {
		if tx.Size() > size/2 || stored > 2*size+100 || w.Size(tx, id) < int64(stored) {
			t.Errorf("%d bytes in the store and %d beside it; Size is %d", tx.Size(), stored, w.Size(tx, id))
		}
		return nil
	}))
	w.forget(id)
	w.must(w.db.View(func(tx *store.Tx) error {
		if left := slices.Concat(headers.Keys(tx, ""), records.Keys(tx, ""), sources.Keys(tx, ""), sourceUses.Keys(tx, ""), runSources.Keys(tx, "")); len(left) > 0 {
			t.Errorf("left over: %q", left)
		}
		return nil
	}))
	eachFile(t, w.db.Path("workflows"), func(path string, _ []byte) { t.Errorf("left over: %s", path) })
}

func TestDeleteAfterSecs(t *testing.T) {
	w := newWorld(t, t.TempDir())
	step := w.start(`{id: a, value: echo«1», delete_after_use: true}, {id: b, value: echo«results.a + 1»}`, "")
	w.expect(step, "succeeded 2")
	whole := w.start(`delete_after_secs: 0, modules: [{id: a, value: fail«1»}]`, "")
	<-w.event(whole + " wiped")
	for _, id := range []string{step, whole} {
		if _, err := os.Stat(w.LogPath(id, "a")); err == nil || w.detail(id, "a").Result != nil || w.detail(id, "a").Args != nil || w.detail(id, "a").Ended.IsZero() {
			t.Errorf("%s: %+v, log: %v", id, w.detail(id, "a"), err)
		}
	}
	if got := string(w.detail(step, "b").Result); got != "2" {
		t.Errorf("the other step has %s", got)
	}
	if err := w.db.Update(func(tx *store.Tx) error { return w.Retry(tx, whole, "next", "dev1", nil) }); !errors.Is(err, ErrConflict) {
		t.Errorf("retrying: %v", err)
	}
}

func TestAnAgentsRepliesAndToolCallsAreDurable(t *testing.T) {
	w := newWorld(t, t.TempDir())
	replies := 0
	w.agent = func(ctx context.Context, task Task) (json.RawMessage, error) {
		if tool := task.Agent.Tools[0]; tool.Summary != "look_up" || tool.Script.Code != "args" || !slices.Equal(tool.Fixed, []string{"fixed"}) {
			t.Errorf("tool: %+v", tool)
		}
		reply, _ := task.Agent.Once(ctx, "reply 1", func() (json.RawMessage, error) {
			replies++
			return json.RawMessage(`{"free":1,"fixed":"the model's"}`), nil
		})
		found, _ := task.Agent.Call(ctx, "call 1", "t", reply)
		if got, _ := task.Agent.Call(ctx, "call 2", "t", json.RawMessage(`{"free":"$var:f/city"}`)); !strings.Contains(string(got), "$var:f/city") {
			t.Errorf("the model could name a variable: %s", got)
		}
		return task.Agent.Call(ctx, "call 3", "u", json.RawMessage(`{"x":`+string(found)+`}`))
	}
	id := w.start(`{id: ai, value: {type: aiagent, tools: [
		{id: t, summary: look_up, value: {tool_type: flowmodule, type: script, path: f/args, input_transforms: {free: {type: ai}, fixed: js«flow_input.n»}}},
		{id: u, summary: wait, value: {tool_type: flowmodule, type: script, path: f/block}}]}}`, `{"n": 2}`)
	<-w.event(id + " blocked")
	w = w.restart()
	w.event(id + " released") <- true
	w.expect(id, `succeeded {"free":1,"fixed":2}`)
	if w.expectRan("ai ai/call%203"); replies != 1 {
		t.Errorf("the model was asked %d times", replies)
	}
}
