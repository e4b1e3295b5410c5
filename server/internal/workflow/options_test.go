package workflow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"headrace/server/internal/script"
	"headrace/server/internal/store"
	"headrace/shared/openflow"
)

func (w *world) expectRequest(request Request, want string) {
	w.Helper()
	id, err := w.submit(request)
	w.must(err)
	w.expect(id, want)
}

func TestPreprocessor(t *testing.T) {
	w := newWorld(t, t.TempDir())
	flow := files(`preprocessor_module: {id: preprocessor, value: echo«flow_input.give»}, modules: [{id: a, value: echo«previous_result»}]`)
	for give, want := range map[string]string{`{"n":1}`: `{"n":1}`, `null`: `{}`, `[1]`: `{"value":[1]}`} {
		w.expectRequest(Request{Files: flow, Args: json.RawMessage(`{"give":` + give + `}`), Event: json.RawMessage(`{"kind":"webhook"}`)}, "succeeded "+want)
		if task := w.tasks[0]; task.Entry != script.Preprocessor || !strings.HasPrefix(string(task.Args), `{"event":{"kind":"webhook"}`) || w.tasks[1].Entry != script.Main {
			t.Errorf("tasks: %+v", w.tasks)
		}
		w.expectRan("preprocessor a")
	}
	w.expectRequest(Request{Files: flow}, "succeeded {}")
	w.expectRan("a")
}

func TestEarlyReturnAndUserState(t *testing.T) {
	w := newWorld(t, t.TempDir())
	id := w.start(`early_return: a, modules: [{id: a, value: echo«1»}, {id: b, value: block«2»}]`, "")
	if got := <-w.event(id + " returned"); got != "1" {
		t.Errorf("returned %v", got)
	}
	w.must(w.SetState(id, "k", json.RawMessage(`[1]`)))
	w = w.restart()
	set, _ := w.State(id, "k")
	unset, _ := w.State(id, "other")
	if string(set) != "[1]" || string(unset) != "null" {
		t.Errorf("state: %s and %s", set, unset)
	}
	w.event(id + " released") <- true
	w.expect(id, "succeeded 2")
}

func TestTimeouts(t *testing.T) {
	w := newWorld(t, t.TempDir())
	w.expect(w.start(`{id: a, timeout: js«1 / 1000», value: {type: tool, name: block}}`, ""), "failed "+execution("the step ran for more than its timeout of 1ms", "a"))
	w.ran()
	w.outcome(w.start(`{id: l, timeout: 7, value: {type: forloopflow, iterator: js«[1]», modules: [{id: a, value: echo«1»}]}},
		{id: m, timeout: 7, value: {type: forloopflow, iterator: js«[1]», modules: [{id: b, value: echo«1»}, {id: c, value: echo«1», timeout: {type: static, value: 2.5}}]}}`, ""))
	if got := fmt.Sprint(w.tasks[0].Timeout, w.tasks[1].Timeout, w.tasks[2].Timeout); got != "7s 0s 2.5s" {
		t.Errorf("timeouts: %s", got)
	}
}

func TestCache(t *testing.T) {
	w := newWorld(t, t.TempDir())
	for _, flow := range []string{
		`{id: a, cache_ttl: 60, value: echo«flow_input.n»}`,
		`cache_ttl: 60, modules: [{id: a, value: echo«flow_input.n + 0»}]`,
		`{id: o, cache_ttl: 60, value: {type: branchone, branches: [], default: [{id: a, value: echo«flow_input.n»}]}}`,
	} {
		for _, c := range []struct {
			n, user string
			runs    bool
		}{{"1", "dev1", true}, {"1", "dev1", false}, {"2", "dev1", true}, {"1", "dev2", true}} {
			w.expectRequest(Request{Files: files(flow), Args: json.RawMessage(`{"n":` + c.n + `}`), User: c.user}, "succeeded "+c.n)
			if ran := w.ran(); (ran != "") != c.runs {
				t.Errorf("%s with %+v ran %q", flow, c, ran)
			}
		}
	}
	for _, flow := range []string{`{id: a, cache_ttl: 0.000001, value: echo«5»}`, `{id: a, cache_ttl: 60, value: fail«5»}`} {
		w.outcome(w.start(flow, ""))
		w.outcome(w.start(flow, ""))
		w.expectRan("a a")
	}
}

func TestARunKeepsItsPlaceUnderAConcurrencyLimit(t *testing.T) {
	const flow = `concurrent_limit: 1, concurrency_key: "$workspace-$args[team.name]", modules: [{id: a, value: block«flow_input.team.name»}]`
	w := newWorld(t, t.TempDir())
	var ids []string
	for i, team := range []string{"red", "red", "blue"} {
		ids = append(ids, w.start(flow, `{"team": {"name": "`+team+`"}}`))
		<-w.event(ids[i] + []string{" blocked", " queued", " blocked"}[i])
	}
	w = w.restart()
	<-w.event(ids[1] + " queued")
	for _, id := range ids {
		w.event(id + " released") <- true
		if outcome := w.outcome(id); outcome.Status != Succeeded {
			t.Errorf("%s: %+v", id, outcome)
		}
	}
}

func TestAWindowCountsRunsThatHaveEnded(t *testing.T) {
	const flow = `concurrent_limit: 1, concurrency_time_window_s: 3600, modules: []`
	w := newWorld(t, t.TempDir())
	w.expect(w.start(flow, ""), "succeeded {}")
	id := w.start(flow, "")
	<-w.event(id + " queued")
	w.cancel(id)
	if outcome := w.outcome(id); outcome.Status != Cancelled {
		t.Errorf("%+v", outcome)
	}
}

func TestParallelismAndStepLimits(t *testing.T) {
	for flow, limit := range map[string]int64{
		`parallelism: js«flow_input.width», modules: [{id: a, value: {type: rawscript, language: bun, content: block}}]`: 3,
		`modules: [{id: a, value: {type: rawscript, language: bun, content: block, concurrent_limit: 2}}]`:               2,
	} {
		w := newWorld(t, t.TempDir())
		var begun, released atomic.Int64
		w.before = func(context.Context, Task) {
			if n := begun.Add(1) - released.Load(); n > limit {
				t.Errorf("%d at once", n)
			}
		}
		id := w.start(`{id: l, value: {`+three+`, parallel: true, `+flow+`}}`, `{"items": [1, 2, 3, 4, 5, 6], "width": 3}`)
		for range limit {
			<-w.event(id + " blocked")
		}
		for range 6 {
			released.Add(1)
			w.event(id + " released") <- true
		}
		w.expect(id, "succeeded [null,null,null,null,null,null]")
	}
}

func TestPartsOfAFlow(t *testing.T) {
	w := newWorld(t, t.TempDir())
	flow := files(`{id: a, value: echo«1»}, {id: b, value: echo«[previous_result, results.a, flow_input.n]», skip_if: {expr: "false"}, suspend: {}},
		{id: w, value: {type: whileloopflow, modules: [{id: c, value: echo«3»}, {id: d, value: fail«1»}]}}, {id: broken, value: {type: aidecision}}`)
	w.expectRequest(Request{Files: flow, Until: "b"}, "succeeded [1,1,null]")
	w.expectRequest(Request{Files: flow, Only: "b", Args: json.RawMessage(`{"n":2}`), Results: map[string]json.RawMessage{"a": []byte("9")}}, "succeeded [9,9,2]")
	w.expectRequest(Request{Files: flow, Only: "c", Inputs: map[string]json.RawMessage{"x": []byte("4")}}, "succeeded 4")
	w.expectRan("a b b c")
	flow[openflow.File] = strings.Replace(flow[openflow.File], ", suspend: {}", "", 1)
	w.expectRequest(Request{Files: flow, Until: "c"}, "succeeded [3]")
}

func TestWhatCannotRunIsRefused(t *testing.T) {
	w := newWorld(t, t.TempDir())
	for want, request := range map[string]Request{
		"not valid YAML":          {Files: map[string]string{openflow.File: "a: ["}},
		`another step has the id`: {Files: files(`{id: a, value: echo«1»}, {id: a, value: echo«1»}`)},
		"hub/ paths":              {Files: files(`{id: a, value: {type: script, path: hub/1/x}}`)},
		"must be a JSON object":   {Files: files(`modules: []`), Args: json.RawMessage(`[1]`)},
		`no step "b"`:             {Files: files(`modules: []`), Only: "b"},
	} {
		if _, err := w.submit(request); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	w.expect(w.start(`{id: l, value: {type: forloopflow, iterator: js«Array(250001)», modules: []}}`, ""),
		"failed "+execution("a loop may have at most 250000 items, and the iterator gives 250001", "l"))
}

func TestInputsGetTheSchemasDefaults(t *testing.T) {
	flow := map[string]string{openflow.File: `{schema: {properties: {a: {default: 1}, b: {default: 2}, c: {default: null}}}, value: {modules: []}}`}
	newWorld(t, t.TempDir()).expectRequest(Request{Files: flow, Args: json.RawMessage(`{"b":null}`)}, `succeeded {"b":null,"a":1}`)
}

func TestStepsAreListedInOrderAndInPages(t *testing.T) {
	w := newWorld(t, t.TempDir())
	id := w.start(`{id: z, value: {type: script, path: f/echo, hash: "7"}}, {id: l, value: {type: forloopflow, iterator: js«Array(11)», modules: [{id: a, value: echo«flow_input»}]}}`, "")
	w.outcome(id)
	for parent, want := range map[string]string{"": "z l", "l": "l/0 l/1 l/2 l/3 l/4 l/5 l/6 l/7 l/8 l/9 l/10", "l/10": "l/10/a"} {
		var keys []string
		for paging := (store.Paging{Limit: 1}); ; {
			steps, next, err := w.Steps(id, parent, paging)
			w.must(err)
			if keys, paging.Cursor = append(keys, steps[0].Key), next; next == "" {
				break
			}
		}
		if got := strings.Join(keys, " "); got != want {
			t.Errorf("under %q: %s", parent, got)
		}
	}
	if z, l := w.detail(id, "z"), w.detail(id, "l"); z.Version != "v7" || l.Total != 11 || l.Ended.Before(z.Ended) {
		t.Errorf("%+v, %+v", z.Step, l.Step)
	}
}

func TestAPanicFailsOnlyItsRun(t *testing.T) {
	w := newWorld(t, t.TempDir())
	w.before = func(context.Context, Task) { panic("broken host") }
	if outcome := w.outcome(w.start(`{id: b, value: {type: branchall, branches: [{modules: [{id: a, value: echo«flow_input»}]}]}}`, "")); outcome.Status != Failed {
		t.Errorf("%+v", outcome)
	}
}

func BenchmarkLoop(b *testing.B) {
	for _, items := range []int{1000, 10000} {
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			w := newWorld(b, b.TempDir())
			for b.Loop() {
				w.outcome(w.start(fmt.Sprintf(`{id: n, value: echo«Array(%d).fill({a: 1})»},
					{id: l, value: {type: forloopflow, iterator: js«results.n», modules: [{id: a, value: echo«results.n[flow_input.iter.index].a»}]}}`, items), ""))
			}
			b.ReportMetric(float64(b.Elapsed()/time.Duration(b.N*items)), "ns/item")
		})
	}
}
