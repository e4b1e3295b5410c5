package httpapi

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"headrace/server/internal/copilot"
	"headrace/server/internal/hub"
	"headrace/server/internal/jobs"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/runner"
	"headrace/server/internal/testprog"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

// flowEditor is a workflow that is open, with a scripted model.
type flowEditor struct{ *room }

func openFlow(t *testing.T, text string) flowEditor {
	r := newRoom(t)
	item, err := r.Workspace.Create(workspace.Owner, workspace.WorkflowKind, "f/ops/flow", change.Files{openflow.File: text})
	r.must(err)
	return flowEditor{r.enter(r.person, item.ID)}
}

func (e flowEditor) item() workspace.Item {
	return decoded[workspace.Item](e.call("GET", "/api/items/"+e.id, nil))
}

func (e flowEditor) replace(old, text string) {
	item := e.item()
	after := change.Files{openflow.File: strings.Replace(item.Files[openflow.File], old, text, 1)}
	e.does("PUT", "/api/items/"+e.id, map[string]any{"base": item.Version, "after": after})
}

func (e flowEditor) says(texts ...string) {
	for _, text := range texts {
		e.model.Add(says(text))
	}
}

// turn asks, and checks how the turn ends and that the workflow is as it was.
func (e flowEditor) turn(ask copilot.Ask, want copilot.State) copilot.Turn {
	e.t.Helper()
	before, turn := e.item().Files, e.start(ask)
	if turn.State != want || !maps.Equal(before, e.item().Files) {
		e.t.Fatalf("the turn is %s: %s\nlast sent: %s", turn.State, turn.Message, e.lastSent())
	}
	return turn
}

func (e flowEditor) accept(turn copilot.Turn) {
	e.t.Helper()
	e.does("POST", e.path("/turns/%s/accept", turn.ID), "{}")
	e.next()
}

func stepAsk(node, script string) copilot.Ask {
	return copilot.Ask{Mode: copilot.WriteStep, Steps: []string{node}, Script: script}
}

func (e flowEditor) lastSent() (text string) {
	if requests := e.model.Requests(); len(requests) > 0 {
		for _, message := range requests[len(requests)-1].Messages {
			text += message.Content + "\n"
		}
	}
	return text
}

func (e flowEditor) sent(phrases ...string) {
	e.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(e.lastSent(), phrase) {
			e.t.Errorf("the last request lacks %q:\n%s", phrase, e.lastSent())
		}
	}
}

func (e flowEditor) test(inputs string, want runner.Status) json.RawMessage {
	e.t.Helper()
	request := jobs.Request{Item: e.id}
	e.must(json.Unmarshal([]byte(inputs), &request.Inputs))
	return e.awaitEnd(e.launch(request).ID, want).Value
}

func (e flowEditor) wire(request copilot.WiringRequest) string {
	e.t.Helper()
	request.Item = e.id
	var found []string
	for _, wiring := range decoded[copilot.Wirings](e.call("POST", "/api/assists/wiring", request)).Wirings {
		for _, wire := range wiring.Wires {
			found = append(found, wire.Name+"="+wire.Expression)
		}
	}
	return strings.Join(found, " ")
}

func serving(t *testing.T, body string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }))
	t.Cleanup(server.Close)
	return server.URL
}

const outlinedFlow = `value:
  modules:
    - id: a
      instructions: new orders in our API
      value: { type: rawscript, language: bun, is_trigger: true, content: "" }
      stop_after_if: { expr: result.length === 0, skip_if_stopped: true }
    - id: b
      instructions: new order
      value:
        type: forloopflow
        iterator: { type: javascript, expr: "[]" }
        modules:
          - id: c
            value:
              type: branchone
              default: []
              branches:
                - instructions: the total is over 100
                  expr: "false"
                  modules:
                    - id: d
                      instructions: double the total
                      value: { type: rawscript, language: bun, content: "" }
`

func TestAnOutlineIsWrittenStepByStep(t *testing.T) {
	testprog.Need(t, "python3")
	testprog.Need(t, "node")
	e := openFlow(t, outlinedFlow)
	e.call("POST", e.path("/turns"), stepAsk("c", "")).refused(422, "Say first what c should do")
	e.call("POST", e.path("/turns"), stepAsk("c/7", "")).refused(422, "no step or branch")
	if problems, _ := e.Jobs.Problems(t.Context(), workspace.Owner, workspace.WorkflowKind, e.item().Files); len(problems) != 4 {
		t.Errorf("the unwritten steps would be deployed: %q", problems)
	}
	e.turn(stepAsk("a", "hub/gone"), copilot.Failed)

	e.says("cannot: no such API")
	e.turn(stepAsk("a", ""), copilot.Failed)
	e.sent("This step is a trigger", "getState", "d is to: double the total")

	offered := decoded[hub.Matches](e.call("GET", "/api/hub?search=new+orders+in+our+API", nil)).Scripts[0]
	e.says("url: flow_input.orders_url")
	e.accept(e.turn(stepAsk("a", offered.Path), copilot.Pending))

	e.says("results.d", "`results.a`")
	e.accept(e.turn(stepAsk("b", ""), copilot.Pending))
	e.sent("Step a has not run", "def unseen", `step "d" has not finished`)

	e.says("flow_input.iter.value.total >", "flow_input.iter.value.total > flow_input.limit", "flow_input.iter.value.total > 100")
	e.accept(e.turn(stepAsk("c/0", ""), copilot.Pending))
	e.sent("not valid JavaScript", `no input "limit"`, "one item of results.a")

	const doubling = "```ts\nexport async function main(total: number) {\n  return total * 2;\n}\n```\ntotal: flow_input.iter.value.total"
	e.says("```ts\nexport const total = 1;\n```", doubling)
	written := e.turn(stepAsk("d", ""), copilot.Pending)
	e.sent("no main function")
	e.replace("    - id: a\n", "    # Typed meanwhile.\n    - id: a\n")
	e.accept(written)

	inputs := fmt.Sprintf(`{"orders_url": %q}`, serving(t, `[{"id": 1, "total": 150}]`))
	expectValue(t, e.test(inputs, runner.Succeeded), "[300]")
	e.test(inputs, workspace.Skipped)

	e.replace("double the total", "name the order")
	before := e.item().Files
	e.says("```ts\nexport async function main(id: number, prefix: string) {\n  return prefix + id;\n}\n```")
	e.accept(e.turn(stepAsk("d", ""), copilot.Pending))
	e.sent("name the order", "total * 2", "flow_input.iter.value: {id: number, total: number}")
	flow, _ := openflow.Parse(e.item().Files)
	const wired = `{"id":{"type":"javascript","expr":"flow_input.iter.value.id"},"prefix":{"type":"javascript","expr":"flow_input.prefix"}}`
	if inputs, _ := openflow.Parameters(flow.Schema); len(inputs) != 2 || !inputs[1].Required || !strings.Contains(flow.Text, "# Typed meanwhile.") {
		t.Errorf("got\n%s", flow.Text)
	}
	expectValue(t, flow.Step("d").Node.Get("value", "input_transforms").JSON(), wired)
	e.says(doubling)
	if after := e.turn(stepAsk("d", ""), copilot.Pending).Change.Items[0].After[openflow.File]; strings.Contains(after, "prefix") || !strings.Contains(after, "orders_url:") {
		t.Errorf("only the input that nothing reads should go:\n%s", after)
	}
	if e.does("POST", "/api/items/"+e.id+"/undo", nil); !maps.Equal(before, e.item().Files) {
		t.Errorf("one undo left\n%s", e.item().Files[openflow.File])
	}
}

const markedFlow = `schema:
  properties:
    url: { type: string }
    key: { type: string }
value:
  modules:
    - id: a
      value:
        type: rawscript
        language: bun
        content: "export async function main(url: string, key: string) { return { ...(await (await fetch(url)).json()), key }; }"
        input_transforms:
          url: { type: javascript, expr: flow_input.url }
          key: { type: javascript, expr: flow_input.key }
    - id: m
      mock: { enabled: true, return_value: { ZQXmocked: ZQXpinned } }
      value: { type: identity }
    - id: b
      instructions: each item
      value:
        type: forloopflow
        iterator: { type: javascript, expr: results.a.items }
        modules:
          - id: c
            instructions: greet the customer
            mock: { enabled: true, return_value: 1 }
            value: { type: rawscript, language: bun, content: "export async function main(email: string, who: string) {}" }
`

func TestNoMarkerReachesAModelFromTheWorkflowEditor(t *testing.T) {
	testprog.Need(t, "node")
	e := openFlow(t, markedFlow)
	e.keepSecret("f/ops/key")
	data := serving(t, `{"items": [{"email": "ZQXcell", "ZQXcolumn": 1}], "ZQXcustomer": [7]}`)
	e.test(fmt.Sprintf(`{"url": %q, "key": "$var:f/ops/key"}`, data+"/ZQXinput"), runner.Succeeded)

	iterator := []string{"value", "iterator"}
	for want, request := range map[string]copilot.WiringRequest{
		"email=flow_input.iter.value.email": {Node: "c"},
		"items=results.a.items":             {Node: "b", Field: iterator, Ask: true},
	} {
		if got := e.wire(request); got != want || len(e.model.Requests()) > 0 {
			t.Errorf("with no model, got %q, want %q", got, want)
		}
	}
	e.says("who: results.a.items", "who: results.a.key")
	if got := e.wire(copilot.WiringRequest{Node: "c", Ask: true}); got != "email=flow_input.iter.value.email who=results.a.key" {
		t.Errorf("got %q", got)
	}
	e.sent("results.a.items is {email: string, [key: string]: number}[], but this takes string")
	e.says("results.a.items.slice(1)", `flow_input.iter.value.email === ""`, "flow_input.url", "results.a.items.reverse()", "```ts\nexport async function main() {}\n```", "Fine.")
	e.wire(copilot.WiringRequest{Node: "b", Field: iterator, Request: "all but the first"})
	e.wire(copilot.WiringRequest{Node: "c", Field: []string{"skip_if", "expr"}, Request: "there is no email"})
	e.turn(stepAsk("b", ""), copilot.Pending)
	e.turn(stepAsk("c", ""), copilot.Pending)
	e.turn(copilot.Ask{Request: "What does it return?", Steps: []string{"c"}}, copilot.Answered)
	e.sent("results.a: {items: {email: string")
	for _, request := range e.model.Requests() {
		if strings.Contains(request.Body, "ZQX") || strings.Contains(request.Body, markerSecret) {
			t.Errorf("a marker was sent: %s", request.Body)
		}
	}
}

func TestAPipelineStepIsKnownByItsColumns(t *testing.T) {
	testprog.Need(t, "node")
	e := openFlow(t, `value:
  modules:
    - {id: a, value: {type: pipeline, path: f/ops/sales}}
    - id: b
      value:
        type: forloopflow
        iterator: {type: javascript, expr: results.a}
        modules: [{id: c, value: {type: rawscript, language: bun, content: "export function main(region: string, other: number) {}"}}]
`)
	e.does("POST", "/api/files/sqlite?name=shop.db", e.sqliteFile("CREATE TABLE sales AS SELECT 'ZQXnorth' AS region, 'ZQXbuyer' AS buyer, 1 AS total"))
	e.keepResource("f/ops/db", "sqlite", json.RawMessage(`{"path": "shop.db"}`))
	e.ship(workspace.PipelineKind, "f/ops/sales", change.CodeFile, `import flowfile as ff
sales = ff.read_database("f/ops/db", table_name="sales")
wide = sales.pivot("buyer", index="region", values="total")
`)
	e.says("other: 1", "Seen.")
	if got := e.wire(copilot.WiringRequest{Node: "c", Ask: true}); got != "region=flow_input.iter.value.region other=1" {
		t.Errorf("got %q", got)
	}
	e.sent("results.a: {region: string, [key: string]: any}[]")
	pipeline, err := e.Workspace.At(workspace.Owner, workspace.PipelineKind, "f/ops/sales")
	e.must(err)
	e.turn(copilot.Ask{Request: "What does it do?", Context: []copilot.Mention{{Kind: "item", ID: pipeline.ID}}}, copilot.Answered)
	if e.sent(`sales.pivot("buyer"`, "<private>"); strings.Contains(e.lastSent(), "ZQX") {
		t.Errorf("a marker was sent: %s", e.lastSent())
	}
}

func TestTheWorkflowChatUsesReadyMadeScripts(t *testing.T) {
	testprog.Need(t, "node")
	e := openFlow(t, "value:\n  modules: []\n")
	e.ship(workspace.ScriptKind, "f/ops/count", "script.ts", "export async function main(list: any[]) { return list.length; }", "script.yaml", "summary: Count invoices")
	const steps = "modules:\n  - {id: get, type: script, path: hub/http/get_json, input_transforms: {url: flow_input.url}}\n" +
		"  - {id: count, type: script, path: f/ops/count, instructions: count them, input_transforms: {list: results.get}}\n"
	e.model.Add(calls("search_hub", `{"query": "slack"}`), uses("write", map[string]any{"code": strings.Replace(steps, "get_json", "gone", 1)}),
		uses("write", map[string]any{"code": steps}), says("Done."))
	e.accept(e.turn(copilot.Ask{Request: "Get the invoices from an API and count them"}, copilot.Pending))
	e.sent("f/ops/count(list", "hub/http/get_json(url", "hub/chat/slack(webhook_url", `the hub has no script "hub/http/gone"`)
	if text := e.item().Files[openflow.File]; strings.Contains(text, "hub/") || !strings.Contains(text, "instructions: count them") {
		t.Errorf("got\n%s", text)
	}
	expectValue(t, e.test(fmt.Sprintf(`{"url": %q}`, serving(t, "[1, 2]")), runner.Succeeded), "2")
}

func TestASmallModelWithoutToolsBuildsAWorkflow(t *testing.T) {
	testprog.Need(t, "node")
	e := openFlow(t, outlinedFlow)
	e.does("PUT", modelPath, map[string]any{"provider": "ollama", "model": "small", "base_url": e.model.URL}) // whose window is 4,096
	replies := []string{"```ts\nexport async function main() { return []; }\n```", "```yaml\nmodules: [{id: only, type: identity}]\n```"}
	e.model.Answer = func(request llmtest.Request) llmtest.Reply {
		if len(request.Tools) > 0 {
			return llmtest.Reply{Status: http.StatusBadRequest, Body: `{"error": {"message": "This model does not support tools"}}`}
		}
		if request.Tokens() > 3000 {
			t.Errorf("a request of %d tokens leaves no room for its reply", request.Tokens())
		}
		reply := says(replies[0])
		replies = replies[1:]
		return reply
	}
	e.accept(e.turn(stepAsk("a", ""), copilot.Pending))
	e.accept(e.turn(copilot.Ask{Request: "Keep one step that passes its input on"}, copilot.Pending))
	if flow, _ := openflow.Parse(e.item().Files); len(flow.Steps) != 1 || flow.Step("only") == nil {
		t.Errorf("got\n%s", flow.Text)
	}
}

func TestARejectionsNoteGoesWithTheNextTry(t *testing.T) {
	testprog.Need(t, "bash")
	e := openFlow(t, "value:\n  modules:\n    - {id: a, instructions: Greet, value: {type: rawscript, language: bash, content: \"\"}}\n")
	reject := func(note string) {
		e.says(fenced("sh", "echo hello\n"))
		e.does("POST", e.path("/turns/%s/dismiss", e.turn(stepAsk("a", ""), copilot.Pending).ID), copilot.Rejection{Note: note})
	}
	reject("in French")
	reject("louder")
	e.sent("in French")
	e.replace("Greet", "Take leave")
	if reject(""); strings.Contains(e.lastSent(), "rejected") {
		t.Errorf("the notes outlast the instructions: %s", e.lastSent())
	}
}
