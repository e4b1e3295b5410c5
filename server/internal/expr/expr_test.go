package expr

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"
)

type names map[string]*Value

func (n names) Name(name string) (*Value, bool) {
	value, defined := n[name]
	return value, defined
}

func (n names) Lookup(marker string) (*Value, error) {
	if value := n[marker]; value != nil {
		return value, nil
	}
	return nil, fmt.Errorf("there is no %s", marker)
}

var shared = sync.OnceValue(func() *Evaluator { return New(Config{}) })

func rows(n int) *Value {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(`{"n":%d,"name":"row %d"}`, i, i)
	}
	return JSON("[" + strings.Join(items, ",") + "]")
}

func scope() names {
	many, _ := rows(200).Text()
	return names{
		"flow_input": JSON(`{"i": 1, "key": "b c", "text": "héllo", "none": null, "zero": 0.0, "twins": [9007199254740992, 9007199254740993]}`),
		"results":    JSON(`{"a": {"id": 1234567890123456789, "b c": [10, 20]}, "many": ` + many + `}`),
		"resume":     nil,
		"$var:f/x":   JSON(`"token"`),
		"$res:f/db":  JSON(`{"port": 5432}`),
	}
}

func show(value *Value, err error) string {
	if err != nil {
		return err.Error()
	}
	text, _ := value.Text()
	return text
}

func TestPlainPathsNeedNoJavaScript(t *testing.T) {
	e := New(Config{})
	e.Close()
	for code, want := range map[string]string{
		`results.a.id`:                            `1234567890123456789`,
		`results["a"] ['b c'][1]`:                 `20`,
		`results.a[flow_input.key][flow_input.i]`: `20`,
		`results.many.length`:                     `200`,
		`results.missing.b.c`:                     `null`,
		`results.a.id.x.y`:                        `null`,
		`flow_input.none?.a.b`:                    `null`,
		`flow_input.absent`:                       `null`,
		`resume`:                                  `null`,
	} {
		if got := show(e.Value(t.Context(), code, scope())); got != want {
			t.Errorf("%s = %s, want %s", code, got, want)
		}
	}
}

func TestJavaScript(t *testing.T) {
	for code, want := range map[string]string{
		`flow_input.i + 1`:                      `2`,
		`{a: flow_input.i};`:                    `{"a":1}`,
		"const x = 2;\n{x}":                     `{"x":2}`,
		"let x = 2\nif (x > 1) { 'big' }":       `"big"`,
		`if (flow_input.i) return 1; return 2`:  `1`,
		`const result = 3; result // why`:       `3`,
		`undefined`:                             `null`,
		`Array(2)`:                              `[null,null]`,
		`flow_input.text.length`:                `5`,
		`flow_input.text.toUpperCase() + "\0😀"`: `"HÉLLO\u0000😀"`,
		`flow_input.none.a`:                     `TypeError: cannot read property 'a' of null`,
		`result`:                                `ReferenceError: result is not defined here`,
		`1 +`:                                   `SyntaxError`,
		`throw "no"`:                            `Error: no`,
		`[typeof fetch, typeof console, typeof Intl, typeof URL, typeof atob, typeof host].join()`: `"undefined,undefined,undefined,undefined,undefined,undefined"`,
		"`Bearer ${variable('f/x')}`":                             `"Bearer token"`,
		`(await resource("f/db")).port`:                           `5432`,
		`variable("f/y")`:                                         `Error: there is no $var:f/y`,
		`new Promise(() => {})`:                                   `Error: the expression gave a promise that never settles`,
		`new Date(86400e3).getDate() + ":" + (Date.now() > 1e12)`: `"2:true"`,
		`Object.groupBy([1, 2, 3], n => n % 2)[1].at(-1)`:         `3`,

		`({id: results.a.id, url: "/" + results.a.id})`: `{"id":1234567890123456789,"url":"/1234567890123456789"}`,
		`[2n ** 63n - 1n, JSON.stringify([1n])]`:        `[9223372036854775807,"[1]"]`,
		`flow_input.twins.map(n => n)`:                  `RangeError: JavaScript cannot tell apart`,

		`results.many[flow_input.i + 1].name`:                                                      `"row 2"`,
		`results.many.filter(r => r.n > 197).map(r => r.n)`:                                        `[198,199]`,
		`results.many.slice(1, 2)`:                                                                 `[{"n":1,"name":"row 1"}]`,
		`[Array.isArray(results.many), [...results.many].length]`:                                  `[true,200]`,
		`[].concat(results.many).length`:                                                           `200`,
		`Object.keys({...results})`:                                                                `["a","many"]`,
		`"a" in results && !("b" in results)`:                                                      `true`,
		`results.many[0].n = 7; results.many.push(1); [results.many[0].n, results.many.length]`:    `[7,201]`,
		`results.many[0].n = 7; results.many`:                                                      `[{"n":7,`,
		`let sum = 0; for (let i = 0; i < results.many.length; i++) sum += results.many[i].n; sum`: `19900`,

		`"x".repeat(2 ** 29)`:          `LimitError: the expression needs more than 128 MiB`,
		`const f = () => f() + 1; f()`: `InternalError: stack overflow`,
	} {
		if got := show(shared().Value(t.Context(), code, scope())); !strings.HasPrefix(got, want) {
			t.Errorf("%s = %.200s, want %s", code, got, want)
		}
	}
}

func TestTruthIsJavaScripts(t *testing.T) {
	for code, want := range map[string]bool{
		`flow_input.zero`: false, `flow_input.none`: false, `flow_input.text`: true, `results.a`: true,
		`[]`: true, `""`: false, `NaN`: false, `1 / 0`: true, `"false"`: true,
	} {
		if got, err := shared().Truth(t.Context(), code, scope()); got != want || err != nil {
			t.Errorf("%s = %v, %v", code, got, err)
		}
	}
}

func TestEachExpressionHasAFreshContext(t *testing.T) {
	seen := map[string]bool{}
	for range 20 {
		got := show(shared().Value(t.Context(), `Array.prototype.n = ([].n ?? 0) + 1; globalThis.m ??= 0; [[].n, ++m, Math.random()]`, scope()))
		if !strings.HasPrefix(got, "[1,1,0.") && !strings.Contains(got, "e-") || seen[got] {
			t.Fatalf("got %s", got)
		}
		seen[got] = true
	}
}

func TestOnlyWhatIsReadIsCopiedIn(t *testing.T) {
	// The second row is not JSON, so any copy of the whole list would throw.
	broken := JSON(`[{"n": 1}, {"n": oops}, "` + strings.Repeat("x", copiedWhole) + `"]`)
	got := show(shared().Value(t.Context(), `result[0].n + result.length + result.slice(0, 1).length`, names{"result": broken}))
	if got != "5" {
		t.Errorf("got %s", got)
	}
}

func TestEndlessExpressionsAreStopped(t *testing.T) {
	e := New(Config{Timeout: 50 * time.Millisecond})
	e.load.Do(func() {
		_, _ = shared().Value(t.Context(), "1", nil)
		e.image = shared().image
	})
	for _, code := range []string{`for (;;) try { for (;;); } catch {}`, `/^(?=(a+)+b)/.test("a".repeat(99))`, `const f = async () => { await 1; return f() }; f()`} {
		if got := show(e.Value(t.Context(), code, scope())); got != "LimitError: the expression ran for more than 50ms" {
			t.Errorf("%s = %s", code, got)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := shared().Value(ctx, `for (;;);`, scope()); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestSyntaxErrorRunsNothing(t *testing.T) {
	for code, broken := range map[string]bool{`for (;;);`: false, `results.a.b`: false, `return 1`: false, `a +* b`: true, "`${": true, `results.a.`: true} {
		if message, err := shared().SyntaxError(t.Context(), code); (message != "") != broken || err != nil {
			t.Errorf("%s: %q, %v", code, message, err)
		}
	}
}

func BenchmarkExpression(b *testing.B) {
	s := names{"result": rows(10000), "flow_input": JSON(`{"i": 5}`)}
	for _, code := range []string{`result[flow_input.i].n`, `flow_input.i > 3`, `result[flow_input.i + 1].n`, `result.map(r => r.n).length`} {
		b.Run(code, func(b *testing.B) {
			for b.Loop() {
				if _, err := shared().Value(b.Context(), code, s); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
