package flowassist

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"headrace/server/internal/agent"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
)

const flow = `schema:
  properties:
    shop: { type: object, format: resource-postgresql }
    limit: { type: string }
    tags: { type: array }
    a: { type: object }
value:
  modules:
    - id: a
      value: { type: rawscript, language: bun, content: "userId rows total from to name warning" }
    - id: b
      value: { type: forloopflow, iterator: { type: javascript, expr: results.a.rows }, modules: [{ id: c, value: { type: script, path: f/c } }] }
`

const result = `{"userId": 1, "rows": [{"total": 5}], "from": {"name": "x"}, "to": {"name": "y"}}`

// spotAt is a place in flow after a has run. Step c takes the parameters, and a model gives the reply.
func spotAt(t *testing.T, node, parameters, request, reply string) *Spot {
	host := Host{
		Facts: func(context.Context, change.Files) (openflow.Facts, error) {
			return openflow.Facts{Signatures: map[string]openflow.Signature{"c": {Schema: json.RawMessage(`{"required": ["database"], "properties": {` + parameters + `}}`)}}}, nil
		},
		Code: func(*openflow.Step) (string, string) { return "", "" },
		Shapes: func(step *openflow.Step, known string) (*agent.Shape, *agent.Shape) {
			if step.ID != "a" {
				return nil, nil
			}
			return agent.ShapeOf(json.RawMessage(result), known), nil
		},
	}
	if reply != "" {
		host.Ask = func(_ context.Context, q Question) error { return q.Read(agent.Reply{Text: diag.Text{{Text: reply}}}) }
	}
	spot, err := At(t.Context(), host, change.Files{openflow.File: flow}, node, request)
	if err != nil {
		t.Fatal(err)
	}
	return spot
}

func outcome(wirings []Wiring, err error) string {
	if err != nil {
		return err.Error()
	}
	var words []string
	for _, wiring := range wirings {
		for _, wire := range wiring.Wires {
			words = append(words, wire.Expression)
		}
		for _, name := range wiring.NewInputs {
			words = append(words, "+"+name)
		}
	}
	return strings.Join(words, " ")
}

func TestMatchingNeedsNoModel(t *testing.T) {
	for parameter, want := range map[string]string{
		`"user_id": {"type": "integer"}`: "results.a.userId",
		`"total": {"type": "number"}`:    "flow_input.iter.value.total",
		`"a": {}`:                        "flow_input.a", // and not the step of that id
		`"item": {}`:                     "flow_input.iter.value",
		`"database": {"type": "object", "format": "resource-postgresql"}`: "flow_input.shop",
		`"shop": {"type": "object", "format": "resource-mysql"}`:          "",
		`"limit": {"type": "integer"}`:                                    "",
		`"rows": {"type": "array", "items": {"type": "string"}}`:          "",
		`"name": {"type": "string"}`:                                      "", // two are as near
	} {
		if got := outcome(spotAt(t, "c", parameter, "", "").Suggest(t.Context(), nil)); got != want {
			t.Errorf("%s gets %q, want %q", parameter, got, want)
		}
	}
	if got := outcome(spotAt(t, "b", "", "", "").Suggest(t.Context(), iteratorPath())); got != "results.a.rows flow_input.tags" {
		t.Errorf("the lists are %q", got)
	}
}

func TestRepliesAreChecked(t *testing.T) {
	condition := []string{"skip_if", "expr"}
	for _, one := range []struct {
		node        string
		field       []string
		reply, want string
	}{
		{"c", nil, "- `n`: `results.a.rows.length`", "results.a.rows.length"},
		{"c", nil, "n: `${results.a.userId}`", "`${results.a.userId}`"},
		{"c", nil, "n: flow_input.count", "flow_input.count +count"},
		{"c", nil, "n: results.a.warning", "results.a.warning"},
		{"c", nil, "n: results.a.amount", `n: results.a has no member "amount"`},
		{"c", nil, "n: results.a.rows.total", `n: results.a.rows has no member "total"`},
		{"c", nil, "n: results.gone", `there is no step "gone"`},
		{"c", nil, "Sorry.", "write a line"},
		{"b", iteratorPath(), "results.a", "items: results.a is {"},
		{"c", condition, "```js\nresults.a.userId > flow_input.cut_off;\n```", "results.a.userId > flow_input.cut_off +cut_off"},
		{"c", condition, "results.a.userId > flow_input.other", `condition: the workflow has no input "other"`},
		{"c", condition, "total > 5", "total is not defined"},
	} {
		got := outcome(spotAt(t, one.node, `"n": {"type": "number"}`, "over the cut-off", one.reply).Suggest(t.Context(), one.field))
		if !strings.HasPrefix(got, one.want) {
			t.Errorf("%q gives %q, want %q", one.reply, got, one.want)
		}
	}
}
