package workflow

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

func boom(message, step string) string {
	return fmt.Sprintf(`{"error":{"name":"Boom","message":%q,"step_id":%q}}`, message, step)
}

func halt(message, step string) string {
	return strings.Replace(boom(message, step), "Boom", "EarlyStopError", 1)
}

func execution(message, step string) string {
	return strings.Replace(boom(message, step), "Boom", "ExecutionErr", 1)
}

const (
	three   = `type: forloopflow, iterator: js«flow_input.items»`
	handler = `failure_module: {id: failure, value: echo«error.message»}, `
	rescuer = `failure_module: {id: failure, value: echo«({recover: true})»}, `
	after   = `, {id: z, value: echo«previous_result»}`
)

var subflows = map[string]string{
	"f/stops":    `{id: a, value: echo«flow_input.n», stop_after_if: {expr: result, skip_if_stopped: true}}, {id: b, value: fail«1»}`,
	"f/peeks":    `preprocessor_module: {id: preprocessor, value: fail«1»}, modules: [{id: s, value: echo«[results.a ?? null, flow_env.K]»}]`,
	"f/fails":    handler + `modules: [{id: s, value: fail«"inner"»}]`,
	"f/recovers": rescuer + `modules: [{id: s, value: fail«"inner"»}]`,
	"f/forever":  `{id: again, value: {type: flow, path: f/forever}}`,
}

// Each flow's input is {"items": [0, 1, 2]}. ran lists the tasks, sorted.
var semantics = []struct{ name, flow, want, ran string }{
	{"no steps give the input", `modules: []`, `succeeded {"items":[0,1,2]}`, ``},
	{"steps run in order", `{id: a, value: echo«previous_result.items[1]»}, {id: b, value: echo«results.a + 1»}` + after, `succeeded 2`, `a b z`},
	{"a failure ends the flow", `{id: a, value: fail«"no"»}` + after, `failed ` + boom("no", "a"), `a`},
	{"identity", `{id: a, value: echo«7»}, {id: b, value: {type: identity}}`, `succeeded 7`, `a`},
	{"wide integers", `{id: a, value: {type: script, path: f/echo, input_transforms: {x: {type: static, value: 9223372036854775807}}}}` + after, `succeeded 9223372036854775807`, `a z`},
	{"undefined is null, and a static with no value is left out", `{id: a, value: {type: script, path: f/args, input_transforms: {x: js«undefined», y: {type: static}}}}`, `succeeded {"x":null}`, `a`},
	{"a missing script", `{id: a, value: {type: script, path: f/missing}}`, `failed ` + execution("there is no script f/missing", "a"), ``},
	{"a throw in an input", `{id: a, value: echo«result»}`, `failed ` + execution("evaluating the input x: ReferenceError: result is not defined here", "a"), ``},
	{"pipelines and tools", `{id: a, value: {type: pipeline, path: echo, input_transforms: {x: js«3»}}}, {id: b, value: {type: tool, name: args, input_transforms: {n: js«results.a»}}}`, `succeeded {"n":3}`, `a b`},
	{"markers are resolved", `flow_env: {CITY: "$var:f/city"}, modules: [{id: a, value: echo«[flow_env.CITY + "!", "$jsonvar:f/n", resource("f/db").host, variable("f/city")]»}]`, `succeeded ["Oslo!",5,"db1","Oslo"]`, `a`},
	{"skip_expr", `skip_expr: flow_input.items.length, modules: [{id: a, value: echo«1»}]`, `skipped "stopped early"`, ``},

	{"skip_if", `{id: a, value: echo«5»}, {id: b, value: fail«1», skip_if: {expr: result == 5}, stop_after_if: {expr: "true"}, suspend: {}}` + after, `succeeded 5`, `a z`},
	{"mock", `{id: a, value: fail«nope.x», mock: {enabled: true, return_value: [1]}}, {id: b, value: echo«results.a», mock: {enabled: false, return_value: 2}}`, `succeeded [1]`, `b`},
	{"skip_if comes before mock", `{id: a, value: echo«1»}, {id: b, value: echo«2», skip_if: {expr: "1"}, mock: {enabled: true, return_value: 3}}`, `succeeded 1`, `a`},
	{"retry", `{id: a, value: flaky«3», retry: {constant: {attempts: 1}, exponential: {attempts: 2, seconds: 0}}}`, `succeeded 3`, `a a a a`},
	{"retry runs out", `{id: a, value: fail«"no"», retry: {constant: {attempts: 2}}}`, `failed ` + boom("no", "a"), `a a a`},
	{"retry_if", `{id: a, value: flaky«9», retry: {constant: {attempts: 5}, retry_if: {expr: result.error.message < 1}}, continue_on_error: true}, {id: b, value: echo«error.message»}`, `succeeded "1"`, `a a b`},
	{"continue_on_error", handler + `modules: [{id: a, value: fail«"no"», continue_on_error: true, stop_after_if: {expr: "true"}}` + after + `]`, `succeeded ` + boom("no", "a"), `a z`},
	{"continue_on_error on the last step", `{id: a, value: fail«"no"», continue_on_error: true}`, `succeeded ` + boom("no", "a"), `a`},
	{"sleep has no results", `{id: a, value: echo«0.001», sleep: js«result»}, {id: b, value: echo«1», sleep: js«results.a»}`, `failed ` + execution("evaluating sleep: ReferenceError: results is not defined here", "b"), `a b`},

	{"stop", `{id: a, value: echo«1», stop_after_if: {expr: result}, suspend: {}}` + after, `succeeded 1`, `a`},
	{"stop as skipped", `{id: a, value: echo«1», stop_after_if: {expr: results.a, skip_if_stopped: true, error_message: unused}}` + after, `skipped 1`, `a`},
	{"stop with an error", `{id: a, value: echo«1», stop_after_if: {expr: result, error_message: bad}, retry: {constant: {attempts: 1}}}` + after, `failed ` + halt("bad", "a"), `a`},
	{"stop with the result", `{id: a, value: echo«1», stop_after_if: {expr: result, error_message: "", error_include_result: true}}`,
		`failed {"error":{"name":"EarlyStopError","message":"stop after if: result","step_id":"a","result":1}}`, `a`},

	{"the handler's result is the flow's", handler + `modules: [{id: a, value: fail«"no"», retry: {constant: {attempts: 1}}}` + after + `]`, `failed "no"`, `a a failure`},
	{"the handler recovers", rescuer + `modules: [{id: a, value: fail«"no"»}` + after + `]`, `succeeded {"recover":true}`, `a failure`},
	{"the handler fails", `failure_module: {id: h, value: fail«"worse"»}, modules: [{id: a, value: fail«"no"»}]`, `failed ` + boom("worse", "h"), `a h`},
	{"the handler is handed the error", `failure_module: {value: {type: script, path: f/args}}, modules: [{id: a, value: fail«"no"»}]`,
		`failed {"error":{"name":"Boom","message":"no","step_id":"a"},"message":"no","name":"Boom","step_id":"a"}`, `a failure`},
	{"the handler runs in the iteration, once", `failure_module: {id: h, value: echo«-flow_input.iter.index»}, modules: [{id: l, value: {` + three + `, modules: [{id: a, value: fail«flow_input.iter.value»}]}}` + after + `]`,
		`failed [0,-1]`, `l/0/a l/1/a l/1/h`},
	{"a loop that is cut short has failed, whatever the handler says", rescuer + `modules: [{id: l, value: {` + three + `, modules: [{id: a, value: fail«flow_input.iter.value»}]}}` + after + `]`,
		`failed [0,{"recover":true}]`, `l/0/a l/1/a l/1/failure`},
	{"the handler knows an error that a subflow's handler has replaced", `failure_module: {id: h, value: echo«error.name»}, modules: [{id: sub, value: {type: flow, path: f/fails}}]`,
		`failed "Boom"`, `h sub/failure sub/s`},
	{"a result that asks to fail", `{id: a, value: echo«({wm_failure: "no"})»}` + after, `failed {"wm_failure":"no","error":{"name":"ManualFailure","message":"no","step_id":"a"}}`, `a`},
	{"recovered iterations of a parallel loop pass", rescuer + `modules: [{id: l, value: {` + three + `, parallel: true, modules: [{id: a, value: fail«flow_input.iter.value == 1»}]}}` + after + `]`,
		`succeeded [false,{"recover":true},false]`, `l/0/a l/1/a l/1/failure l/2/a z`},

	{"for", `{id: n, value: echo«10»}, {id: l, value: {` + three + `, modules: [{id: a, value: echo«previous_result.iter.value + results.n»}]}}, {id: z, value: echo«[results.l, results.a]»}`,
		`succeeded [[10,11,12],12]`, `l/0/a l/1/a l/2/a n z`},
	{"for over nothing", `{id: l, value: {type: forloopflow, iterator: {type: static, value: []}, modules: [{id: a, value: fail«1»}]}}`, `succeeded []`, ``},
	{"for over holes", `{id: n, value: echo«2»}, {id: l, value: {type: forloopflow, iterator: js«Array(result)», modules: [{id: a, value: echo«flow_input.iter»}]}}`,
		`succeeded [{"index":0,"value":null},{"index":1,"value":null}]`, `l/0/a l/1/a n`},
	{"for needs an array", `{id: l, value: {type: forloopflow, iterator: js«flow_input», modules: []}}`, `failed ` + execution("the iterator must give an array, not an object", "l"), ``},
	{"nested loops", `{id: l, value: {type: forloopflow, iterator: js«["x"]», modules: [{id: m, value: {type: forloopflow, iterator: js«["y"]», modules: [{id: a, value: echo«flow_input.iter_parent.value + flow_input.iter.value»}]}}]}}`,
		`succeeded [["xy"]]`, `l/0/m/0/a`},
	{"for stops at a failure", `{id: l, value: {` + three + `, modules: [{id: a, value: fail«flow_input.iter.value»}]}}` + after, `failed [0,` + boom("1", "a") + `]`, `l/0/a l/1/a`},
	{"skip_failures", `{id: l, value: {` + three + `, skip_failures: true, modules: [{id: a, value: fail«flow_input.iter.value % 2»}]}}` + after, `succeeded [0,` + boom("1", "a") + `,0]`, `l/0/a l/1/a l/2/a z`},
	{"parallel runs all, then fails", `{id: l, continue_on_error: true, value: {` + three + `, parallel: true, parallelism: js«1 + 1», modules: [{id: a, value: fail«flow_input.iter.value»}]}}, {id: z, value: echo«[error.name, error.message, error.errors.length]»}`,
		`succeeded ["MultipleErrors","[a] 1; [a] 2",3]`, `l/0/a l/1/a l/2/a z`},
	{"a loop is retried whole", `{id: l, retry: {constant: {attempts: 1}}, value: {` + three + `, modules: [{id: a, value: fail«flow_input.iter.value»}]}}`, `failed [0,` + boom("1", "a") + `]`, `l/0/a l/0/a l/1/a l/1/a`},
	{"a loop's stop breaks it", `{id: l, stop_after_if: {expr: all_iters.length == 2 && results.a == 1, error_message: unused}, value: {` + three + `, modules: [{id: a, value: echo«flow_input.iter.value»}]}}` + after, `succeeded [0,1]`, `l/0/a l/1/a z`},
	{"a stop in its body breaks it", `{id: l, value: {` + three + `, modules: [{id: a, value: echo«flow_input.iter.value», stop_after_if: {expr: result, skip_if_stopped: true}}, {id: b, value: echo«"b"»}]}}` + after, `succeeded ["b",1]`, `l/0/a l/0/b l/1/a z`},
	{"a parallel loop ignores stops", `{id: l, stop_after_if: {expr: "true"}, value: {` + three + `, parallel: true, modules: [{id: a, value: echo«flow_input.iter.value», stop_after_if: {expr: result}}, {id: b, value: echo«"b"»}]}}` + after,
		`succeeded ["b",1,2]`, `l/0/a l/0/b l/1/a l/2/a z`},
	{"stop_after_all_iters_if", `{id: l, stop_after_all_iters_if: {expr: result.length == 3}, value: {` + three + `, modules: [{id: a, value: {type: identity}, mock: {enabled: true}}]}}` + after, `succeeded [null,null,null]`, ``},
	{"while", `{id: w, stop_after_if: {expr: result >= 2}, value: {type: whileloopflow, parallel: true, modules: [{id: a, value: echo«results.a ?? flow_input.iter.value»}]}}` + after, `succeeded [0,1,2]`, `w/0/a w/1/a w/2/a z`},
	{"while reads its previous round", `{id: w, value: {type: whileloopflow, modules: [{id: a, value: echo«results.a + 2», stop_after_if: {expr: result > 4}}]}}`, `succeeded [2,4,6]`, `w/0/a w/1/a w/2/a`},

	{"branchone takes the first", `{id: n, value: echo«5»}, {id: o, value: {type: branchone, default: [{id: d, value: fail«1»}], branches: [
		{expr: result > 9, modules: [{id: a, value: fail«1»}]}, {expr: results.n, modules: [{id: b, value: echo«previous_result.items»}]}, {expr: nope.x, modules: []}]}}, {id: z, value: echo«[results.o, results.b, results.a]»}`,
		`succeeded [[0,1,2],[0,1,2],null]`, `n o/1/b z`},
	{"branchone's empty default", `{id: n, value: echo«5»}, {id: o, value: {type: branchone, branches: [{expr: "false", modules: []}]}}`, `succeeded 5`, `n`},
	{"a predicate that throws", `{id: o, value: {type: branchone, branches: [{expr: nope, modules: []}]}}`, `failed ` + execution("evaluating the condition of branch 1: ReferenceError: 'nope' is not defined", "o"), ``},
	{"a stop passes through branchone", `{id: o, value: {type: branchone, branches: [], default: [{id: a, value: echo«1», stop_after_if: {expr: result, skip_if_stopped: true}}]}}` + after, `skipped 1`, `o/0/a`},
	{"branchall", `{id: b, value: {type: branchall, branches: [{modules: [{id: a, value: echo«1», stop_after_if: {expr: result}}]}, {modules: []}, {skip_failure: true, modules: [{id: c, value: fail«2»}]}]}}` + after,
		`succeeded [1,{"items":[0,1,2]},` + boom("2", "c") + `]`, `b/0/a b/2/c z`},
	{"branchall in order", `{id: b, value: {type: branchall, parallel: false, branches: [{modules: [{id: a, value: echo«1»}]}, {modules: [{id: c, value: fail«results.a»}]}, {modules: [{id: d, value: echo«1»}]}]}}`,
		`failed [1,` + boom("1", "c") + `]`, `b/0/a b/1/c`},
	{"a stop passes through branchall in order", `{id: b, value: {type: branchall, parallel: false, branches: [{modules: [{id: a, value: echo«1», stop_after_if: {expr: result}}]}, {modules: [{id: c, value: fail«1»}]}]}}` + after, `succeeded [1]`, `b/0/a`},

	{"a stop stays in its subflow", `{id: s, value: {type: flow, path: f/stops, input_transforms: {n: js«4»}}}` + after, `succeeded 4`, `s/a z`},
	{"a subflow has its own results", `flow_env: {K: 1}, modules: [{id: a, value: echo«1»}, {id: sub, value: {type: flow, path: f/peeks}}]`, `succeeded [null,1]`, `a sub/s`},
	{"both handlers run", `failure_module: {id: h, value: echo«previous_result + "!"»}, modules: [{id: sub, value: {type: flow, path: f/fails}}]`, `failed "inner!"`, `h sub/failure sub/s`},
	{"a recovered subflow succeeds", `{id: sub, value: {type: flow, path: f/recovers}}` + after, `succeeded {"recover":true}`, `sub/failure sub/s z`},
	{"endless subflows", `{id: sub, value: {type: flow, path: f/forever}}`, `failed ` + execution("subflows may be nested at most 50 deep", "again"), ``},
}

// Each flow also resumes from the store as it stood at the start of each of its tasks.
func TestSemanticsWithAndWithoutCrashes(t *testing.T) {
	w := newWorld(t, t.TempDir())
	w.subflows = subflows
	for _, c := range semantics {
		t.Run(c.name, func(t *testing.T) {
			var crashes []string
			var mu sync.Mutex
			w.TB, w.before = t, func(context.Context, Task) {
				mu.Lock()
				defer mu.Unlock()
				crashes = append(crashes, w.snapshot())
			}
			id := w.start(c.flow, `{"items": [0,1,2]}`)
			w.expect(id, c.want)
			if ran := strings.Join(slices.Sorted(strings.FieldsSeq(w.ran())), " "); ran != c.ran {
				t.Errorf("ran %q, want %q", ran, c.ran)
			}
			for _, dir := range crashes {
				resumed := newWorld(t, dir)
				resumed.subflows, resumed.expressions = subflows, w.expressions
				resumed.before = func(_ context.Context, task Task) {
					if status := resumed.detail(id, task.Key).Status; status != Running {
						t.Errorf("%s runs while it is recorded as %s", task.Key, status)
					}
				}
				finished := resumed.finishedKeys(id)
				resumed.must(resumed.Resume())
				resumed.expect(id, c.want)
				resumed.detach()
				for key := range strings.FieldsSeq(resumed.ran()) {
					if slices.Contains(finished, key) && !strings.Contains(c.name, "retried whole") {
						t.Errorf("%s had finished, and ran again", key)
					}
				}
			}
			w.forget(id)
		})
	}
}
