package openflow

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"headrace/shared/diag"
)

const sound = `summary: Everything that may be read where it is read
unknown_to_us: 1
schema: {properties: {items: {type: array}}}
value:
  flow_env: {LIMIT: 3}
  early_return: a
  priority: null
  modules:
    - id: a
      value: {type: rawscript, language: bun, content: !inline a.ts, lock: null, tag: big}
      stop_after_if: {expr: results.a.n > flow_env.LIMIT, error_message: null}
      timeout: 30
      input_transforms: {}
    - id: loop
      value:
        type: whileloopflow
        modules:
          - id: b
            value: {type: script, path: f/x, hash: null, input_transforms: {n: {type: javascript, expr: "results.b ?? results.c ?? flow_input.iter.index"}}}
          - {id: c, value: {type: identity}}
      stop_after_if: {expr: all_iters.length > 2}
    - id: d
      value: {type: identity}
      skip_if:
        expr: |
          // results.nope
          const {iter, ...result} = {iter: "results.nope", results: /results.nope["]/};
          flow_input.items.some((a, results2) => a.x.results.nope / 2 > iter.n / 2) && ` + "`results.nope ${results['b']}`" + `
  failure_module:
    value: {type: script, path: f/x, input_transforms: {n: {type: javascript, expr: results.d ?? error}}}
`

func flowOf(steps string) string { return "value:\n  modules: [" + steps + "]" }

func findings(text string) (*Flow, []Diagnostic) {
	flow, found := Parse(map[string]string{File: text, "a.ts": "code"})
	needsN := Signature{Schema: []byte(`{"properties": {"n": {}, "limit": {"default": 1}}, "required": ["n", "limit"]}`)}
	facts := Facts{SyntaxErrors: map[string]string{"1 +": "unexpected end"}, Signatures: map[string]Signature{"gone": {Error: "there is no script f/gone"}}}
	for step := range flow.All() {
		if step.Path == "f/x" {
			facts.Signatures[step.ID] = needsN
		}
	}
	return flow, Merge(found, Check(flow, facts))
}

func TestASoundFlowHasNoDiagnostics(t *testing.T) {
	flow, found := findings(sound)
	for _, d := range found {
		t.Errorf("%s at %q", d.Message, d.Span.Of(sound))
	}
	if a := flow.Step("a"); a.Content != "code" || string(a.Timeout.Static) != "30" || flow.Failure.ID != "failure" || len(flow.Expressions()) != 5 {
		t.Errorf("%+v", flow)
	}
}

const identity = `value: {type: identity}`

// want is a diagnostic's severity, code, step, the text at its span, and the text that its fix puts there.
var mistakes = []struct{ steps, want string }{
	{`{id: a, ` + identity + `}, {id: a, ` + identity + `}`, `error duplicate-id a «a»`},
	{`{id: a, ` + identity + `, retries: 3}`, `warning misspelt-option a «retries» retry`},
	{`{id: a, ` + identity + `, skip_if: {expr: "flow_input.state == pending"}}`, `warning unknown-name a «pending»`},
	{`{id: a/b, ` + identity + `}`, `error invalid-id a/b «a/b»`},
	{`{` + identity + `}`, `error missing-field  «value»`},
	{`{id: fetch, ` + identity + `}, {id: b, ` + identity + `, skip_if: {expr: "!results.fecth.ok"}}`, `error unknown-step b «fecth» fetch`},
	{`{id: a, ` + identity + `, skip_if: {expr: 'results?.["b"]'}}, {id: b, ` + identity + `}`, `error later-step a «b»`},
	{`{id: a, ` + identity + `, skip_if: {expr: results.a}}`, `error later-step a «a»`},
	{`{id: o, value: {type: branchall, branches: [{modules: [{id: a, ` + identity + `}]}, {modules: [{id: b, ` + identity + `, skip_if: {expr: results.a}}]}]}}`, `error later-step b «a»`},
	{`{id: a, ` + identity + `, skip_if: {expr: 1 +}}`, `error javascript a «1 +»`},
	{`{id: a, ` + identity + `, sleep: {type: javascript, expr: results.a}}`, `error unknown-name a «results»`},
	{`{id: a, ` + identity + `, skip_if: {expr: "` + "`${iter.value}`" + `"}}`, `error unknown-name a «iter» flow_input.iter`},
	{`{id: a, ` + identity + `, skip_if: {expr: flow_inputs.x}}`, `error unknown-name a «flow_inputs» flow_input`},
	{`{id: a, ` + identity + `}, {id: b, ` + identity + `, skip_if: {expr: a.ok}}`, `error unknown-name b «a» results.a`},
	{`{id: a, ` + identity + `, skip_if: {expr: flow_input.iter}}`, `warning unknown-name a «iter»`},
	{`{id: a, ` + identity + `, skip_if: {expr: btoa("x")}}`, `warning unknown-name a «btoa»`},
	{`{id: a, value: {type: identity, retry: {constant: {attempts: 1}}}}`, `error misplaced-option a «retry»`},
	{`{id: a, value: {type: tool, name: t}, input_transforms: {n: 1}}`, `error misplaced-option a «input_transforms»`},
	{`{id: a, ` + identity + `, retry: {attempts: 3}}`, `error misplaced-option a «attempts»`},
	{`{id: a, ` + identity + `, continue_on_eror: true}`, `error misspelt-option a «continue_on_eror» continue_on_error`},
	{`{id: a, value: {type: flow, path: f/y}, timeout: 5}`, `warning no-effect a «timeout»`},
	{`{id: a, ` + identity + `, skip_if: {expr: "const {b} = results; b"}}`, `error unknown-step a «b»`},
	{`{id: a, ` + identity + `, stop_after_all_iters_if: {expr: "true"}}`, `warning no-effect a «stop_after_all_iters_if»`},
	{`{id: a, ` + identity + `, cache_ttl: soon}`, `error wrong-type a «soon»`},
	{`{id: a, ` + identity + `, cache_ttl: -1}`, `error out-of-range a «-1»`},
	{`{id: a, value: {type: script, path: f/x}}`, `error missing-input a «a»`},
	{`{id: a, value: {type: script, path: f/x, input_transforms: {n: {type: static}}}}`, `error missing-input a «a»`},
	{`{id: a, value: {type: script, path: f/x, input_transforms: {n: 1, limt: 2}}}`, `warning unknown-input a «limt» limit`},
	{`{id: a, value: {type: script, path: f/x, input_transforms: {n: {type: ai}}}}`, `error misplaced-option a «n»`},
	{`{id: gone, value: {type: script, path: f/gone}}`, `error cannot-run gone «f/gone»`},
	{`{id: a, value: {type: forloopflow, modules: []}}`, `error missing-field a «type»`},
	{`{id: a, value: {type: brancheone}}`, `error unknown-type a «brancheone» branchone`},
	{`{id: a, value: {type: rawscript, language: python, content: x}}`, `error unknown-language a «python» python3`},
	{`{id: a, value: {type: rawscript, language: bun, content: "!inline b.ts"}}`, `error missing-file a «"!inline b.ts"»`},
	{`{id: a, value: {type: rawscript, language: rust, content: x}}`, `error unsupported a «rust»`},
	{`{id: a, value: {type: script, path: hub/12/slack}}`, `error unsupported a «hub/12/slack»`},
	{`{id: a, value: {type: aidecision, input_transforms: {}}}`, `error unsupported a «aidecision»`},
	{`{id: a, ` + identity + `, debouncing: {debounce_delay_s: 5}}`, `warning unsupported a «debouncing»`},
	{`{id: a, ` + identity + `, priority: 5}`, `warning unsupported a «priority»`},
	{`{id: a, value: {type: aiagent, tools: [{id: t, summary: look up, value: {tool_type: flowmodule, type: identity}}]}}`, `error invalid-name t «t»`},
}

func TestEachMistakeIsReportedOnceAtItsPlace(t *testing.T) {
	for _, c := range mistakes {
		text := flowOf(c.steps)
		var got []string
		_, found := findings(text)
		for _, d := range found {
			line := fmt.Sprintf("%s %s %s «%s»", d.Severity, d.Code, d.Step, d.Span.Of(text))
			for _, fix := range d.Fixes {
				line += " " + fix.Edits[0].Text
				if _, left := findings(diag.Apply(text, fix.Edits)); FirstError(left) != nil && FirstError(left).Code == d.Code {
					t.Errorf("%s: the fix leaves %s", c.steps, FirstError(left).Message)
				}
			}
			got = append(got, line)
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s\n got %q\nwant %q", c.steps, got, c.want)
		}
	}
}

func TestTheDepthOfStepsIsLimited(t *testing.T) {
	steps := ""
	for i := range MaxNesting + 1 {
		steps = fmt.Sprintf(`{id: s%d, value: {type: whileloopflow, modules: [%s]}}`, i, steps)
	}
	if _, found := findings(flowOf(steps)); len(found) != 1 || found[0].Code != "too-large" {
		t.Errorf("%v", found)
	}
}

func TestRetryDelays(t *testing.T) {
	policy := func(text string) *Retry {
		node, _ := ParseYAML(text)
		retry, _ := ParseRetry(node)
		return retry
	}
	var delays []time.Duration
	for retry := policy(`{constant: {attempts: 1, seconds: 7}, exponential: {attempts: 4, seconds: 10, multiplier: 2}}`); ; {
		delay, again := retry.Delay(len(delays) + 1)
		if !again {
			break
		}
		delays = append(delays, delay)
	}
	if got := fmt.Sprint(delays); got != "[7s 3m20s 33m20s 5h33m20s 6h0m0s]" {
		t.Errorf("delays: %s", got)
	}
	jittery, seen := policy(`{exponential: {attempts: 5000, seconds: 100, random_factor: 10}}`), map[time.Duration]bool{}
	for range 20 {
		delay, _ := jittery.Delay(1)
		if seen[delay] = true; delay < 90*time.Second || delay > 110*time.Second {
			t.Errorf("with jitter: %s", delay)
		}
	}
	last, _ := jittery.Delay(MaxRetries)
	if _, again := jittery.Delay(MaxRetries + 1); again || last != MaxRetryDelay || len(seen) == 1 {
		t.Errorf("the last delay is %s, of %d different ones; more: %v", last, len(seen), again)
	}
}
