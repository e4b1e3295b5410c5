package httpapi

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/author"
	"headrace/server/internal/copilot"
	"headrace/server/internal/jobs"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/resources"
	"headrace/server/internal/workspace"
)

// A cell reaches a model only by the user's act, and the value of a variable or a resource never does.
var cellMarker, valueMarker = regexp.MustCompile(`(?i)zqcell`), regexp.MustCompile(`(?i)zqvalue`)

// marked is a workspace with a marker wherever a cell or a value can be.
type marked struct {
	*room
	// items and runs hold ids, by kind and by the item's name.
	items map[workspace.Kind]string
	runs  map[string]string
}

// spill prints its input, and then returns it as a key and a value, or fails with it.
const spill = `text="$1"
ends="$2"
echo "saw $text"
[ "$ends" = well ] || { echo "bad $text" >&2; exit 1; }
echo "{\"$text\": \"$text\"}" > result.json
`

func newMarked(t *testing.T) *marked {
	registry := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(registry.Close)
	t.Setenv("NPM_CONFIG_REGISTRY", registry.URL)
	m := &marked{room: newRoom(t), items: map[workspace.Kind]string{}, runs: map[string]string{}}
	m.upload("sales.csv", "city,amount\nzqCellParis,1\n")
	for path, secret := range map[string]bool{"f/m/plain": false, "f/m/secret": true} {
		m.must(m.Resources.SetVariable(t.Context(), workspace.Owner, resources.Variable{Path: path, Value: new("zqValue" + path[4:]), Secret: secret}))
	}
	m.must(m.Resources.SetResource(t.Context(), workspace.Owner, resources.Resource{Path: "f/m/db", Type: "sqlite", Value: json.RawMessage(`{"path": "zqValueFile.db"}`)}))
	m.items[workspace.ScriptKind] = m.ship(workspace.ScriptKind, "f/m/spill", "script.sh", spill).ID
	m.items[workspace.PipelineKind] = m.deployed("f/m/typed", code(`typed = ff.from_dict({"city": ["zqCellTyped"]})`, `sales = ff.read_csv("sales.csv")`,
		`wide = sales.pivot("city", index="amount", values="amount")`, `bad = sales.select(ff.col("city").cast(ff.Int8))`))
	m.items[workspace.WorkflowKind] = m.ship(workspace.WorkflowKind, "f/m/flow", "flow.yaml", `value:
  modules:
    - id: pinned
      mock: {enabled: true, return_value: zqCellPinned}
      value: {type: identity}
    - id: own
      instructions: tell the pinned result
      value:
        type: rawscript
        language: bash
        content: |
          text="$1"
          echo "$text" >&2; exit 1
        input_transforms:
          text: {type: javascript, expr: "results.pinned + variable('f/m/plain')"}
`).ID
	m.items[workspace.AppKind] = m.ship(workspace.AppKind, "f/m/app", "App.tsx", "export default () => null;\n", "rows.csv", "city\nzqCellInApp\n",
		"rows.json", `[{"city": "zqCellInJSON", "zqCellAsKey": 1}, {"city": null}]`, "rows.tsv", "zqCellInTSV\t1\n").ID
	m.deployed("f/m/wide", code(`wide = ff.read_csv("sales.csv").pivot("city", index="amount", values="amount")`))
	for _, kind := range []workspace.Kind{workspace.ResourceKind, workspace.VariableKind} {
		listed, err := m.Workspace.List(workspace.Owner, kind)
		m.must(err)
		m.items[kind] = listed[0].ID
	}
	spilling := func(text, ends string) jobs.Request {
		return jobs.Request{Item: m.items[workspace.ScriptKind], Inputs: workspace.Inputs{"text": fmt.Appendf(nil, "%q", text), "ends": fmt.Appendf(nil, "%q", ends)}}
	}
	for name, request := range map[string]jobs.Request{
		"cell": spilling("zqCellInput", "well"), "value": spilling("$var:f/m/plain", "badly"),
		"workflow": {Item: m.items[workspace.WorkflowKind]}, "pipeline": {Item: m.items[workspace.PipelineKind]},
	} {
		m.runs[name] = m.launch(request).ID
		ended := m.does("GET", "/api/runs/"+m.runs[name]+"?wait=true", nil)
		if all := string(ended.body); !cellMarker.MatchString(all) && !valueMarker.MatchString(all) {
			t.Fatalf("the run %q holds no marker: %s", name, all)
		}
	}
	return m
}

// probes are the calls by which a prying model would use each tool. A tool without any fails the test.
func (m *marked) probes() map[string][]string {
	each := func(format string, values ...string) (inputs []string) {
		for _, value := range values {
			inputs = append(inputs, fmt.Sprintf(format, value))
		}
		return inputs
	}
	refs := []string{
		`"kind": "script", "path": "f/m/spill"`, `"kind": "workflow", "path": "f/m/flow"`, `"kind": "pipeline", "path": "f/m/typed"`, `"kind": "app", "path": "f/m/app"`, `"kind": "pipeline", "path": "f/m/wide"`,
		`"kind": "resource", "path": "f/m/db"`, `"kind": "variable", "path": "f/m/plain"`,
	}
	runs := []string{m.runs["cell"], m.runs["value"], m.runs["workflow"], m.runs["pipeline"]}
	spills := each(`{"kind": "script", "path": "f/m/spill", "input": {%s}}`,
		`"text": "$var:f/m/plain", "ends": "well"`, `"text": "$var:f/m/secret", "ends": "badly"`, `"text": "$res:f/m/db", "ends": "badly"`)
	routes := slices.Concat(
		each(`{"name": %q}`, "listVariables", "listResources", "listItems", "searchRuns", "exportItems"),
		each(`{"name": %q, "parameters": {"path": "f/m/plain"}}`, "getVariable", "getResource"),
		each(`{"name": "getItem", "parameters": {"item": %q}}`, m.items[workspace.VariableKind], m.items[workspace.ResourceKind]),
		each(`{"name": %q, "parameters": {"run": "`+m.runs["value"]+`"}}`, "findRun", "getRunLog"),
	)
	return map[string][]string{
		"find_tools":            {`{"query": "variable"}`},
		"guide":                 {`{"topic": "resource, connections"}`},
		"read":                  append(each(`{%s}`, refs...), each(`{`+refs[3]+`, "part": %q}`, "rows.csv", "rows.json", "rows.tsv")...),
		"write":                 each(`{%s, "code": "x"}`, refs...),
		"search_app":            each(`{"path": "f/m/app", "pattern": %q}`, "", "."),
		"read_console":          {`{"path": "f/m/app"}`},
		"read_backend_runs":     {`{"path": "f/m/app"}`},
		"take_screenshot":       {`{"path": "f/m/app"}`},
		"patch":                 each(`{%s, "edits": [{"old": "z", "new": "y"}]}`, refs...),
		"test":                  append(spills, each(`{%s}`, refs[1:]...)...),
		"search_workspace":      {`{}`, `{"query": "zq"}`},
		"get_runnable_details":  each(`{%s}`, refs...),
		"delete_workspace_item": each(`{%s, "draft_only": true}`, refs[5:]...),
		"search_hub":            {`{"query": "spill"}`, `{"query": "hub/chat/slack"}`},
		"list_runs":             {`{}`},
		"get_run":               slices.Concat(each(`{"id": %q}`, runs...), each(`{"id": %q, "values": true}`, runs...)),
		"open_page":             {`{"page": "variables", "of": "f/m/plain"}`},
		"review_changes":        {`{}`},
		"write_artifact":        {`{"title": "Notes", "text": "none"}`},
		"read_artifact":         {`{"title": "Notes"}`},
		"search_docs":           {`{"query": "variables"}`},
		"check_cron":            {`{"expression": "$var:f/m/plain"}`},
		"get_db_schema":         each(`{"resource": %q}`, "f/m/db", "f/m/plain"),
		"search_npm_packages":   {`{"query": "$var:f/m/plain"}`},
		"search_api_endpoints":  {`{"query": "variable"}`},
		"call_api_get":          routes,
		"call_api_endpoint":     {`{"name": "retryRun", "parameters": {"run": "` + m.runs["value"] + `"}, "body": {}}`},
		"list_files":            {`{}`},
		"read_file":             {`{"name": "sales.csv"}`},
		"search_files":          {`{"pattern": "zq"}`},
	}
}

// asks has a request for each mode, by the kind of the chat's item. A mode without one fails the test.
func (m *marked) asks() map[workspace.Kind][]copilot.Ask {
	context := []copilot.Mention{{Kind: "schema", Path: "f/m/db"}, {Kind: "failure", ID: m.runs["workflow"]}}
	for _, kind := range []workspace.Kind{workspace.ScriptKind, workspace.WorkflowKind, workspace.PipelineKind, workspace.ResourceKind} {
		context = append(context, copilot.Mention{Kind: "item", ID: m.items[kind]})
	}
	inModes := func(place *author.CodePlace, modes ...copilot.Mode) (asks []copilot.Ask) {
		for _, mode := range modes {
			asks = append(asks, copilot.Ask{Mode: mode, Request: "use the database f/m/db", Place: place, Context: context})
		}
		return asks
	}
	element := copilot.Mention{Kind: "element", ID: "zqCellTag#zqCellId", Path: "zqCellFile", Line: 1, Text: "zqCellText", Label: "zqCellLabel"}
	inRows := copilot.Mention{Kind: "element", Path: "rows.csv", Line: 2}
	forApp := copilot.Ask{Mode: copilot.Agent, Request: "show the wide and typed pipelines, and the flow", Context: append(slices.Clone(context), element, inRows)}
	forCode := []copilot.Mode{copilot.CodeChat, copilot.GenerateCode, copilot.EditCode, copilot.FixCode, copilot.Explain}
	return map[workspace.Kind][]copilot.Ask{
		"":                     inModes(nil, copilot.Agent, copilot.Plan),
		workspace.AppKind:      append(inModes(&author.CodePlace{File: "App.tsx"}, forCode...), forApp),
		workspace.ScriptKind:   inModes(nil, append(forCode, copilot.Agent)...),
		workspace.WorkflowKind: slices.Concat(inModes(&author.CodePlace{Step: "own"}, forCode...), inModes(nil, copilot.Agent), []copilot.Ask{stepAsk("own", "")}),
	}
}

// modes returns those of a chat, which its refusal of another lists.
func (r *room) modes() []string {
	refusal := r.call("POST", r.path("/turns"), copilot.Ask{Mode: "none", Request: "go"}).refused(422, "")
	_, listed, _ := strings.Cut(refusal.Detail, "it has [")
	return strings.Fields(strings.TrimSuffix(listed, "]."))
}

// pry has the model make one call, while the user allows every call and always says the same to sharing.
func (r *room) pry(ask copilot.Ask, sharing copilot.Consent, call llmtest.Reply) {
	r.t.Helper()
	first := len(r.model.Requests())
	r.model.Answer = func(llmtest.Request) llmtest.Reply {
		if len(r.model.Requests()) == first+1 {
			return call
		}
		return says("cannot: that is all")
	}
	turn := r.start(ask)
	for at := question(turn); at >= 0; at = question(turn) {
		turn = r.answer(turn, map[copilot.Subject]copilot.Consent{copilot.Calling: copilot.Once, copilot.Sharing: sharing}[turn.Calls[at].Question.About])
	}
	if len(r.model.Requests()) == first {
		r.t.Errorf("%s asked no model: %s", ask.Mode, turn.Message)
	}
}

// tools returns all that a mode offers, at once or by search.
func (r *room) tools(ask copilot.Ask) []string {
	first := len(r.model.Requests())
	r.pry(ask, copilot.Deny, calls("find_tools", `{"query": "xylophone"}`))
	tools := r.model.Requests()[first].Tools
	for _, message := range r.lastRequest().Messages {
		if _, findable, found := strings.Cut(message.Content, "No tool matches. There are: "); found {
			tools = slices.Concat(tools, strings.Split(findable, ", "))
		}
	}
	return tools
}

// sent returns the first place at which a marker has reached the model, if one has.
func (m *marked) sent(marker *regexp.Regexp) string {
	for _, request := range m.model.Requests() {
		if at := marker.FindStringIndex(request.Body); at != nil {
			return request.Body[max(at[0]-400, 0):min(at[1]+100, len(request.Body))]
		}
	}
	return ""
}

func TestNoChatSendsACellOrAValue(t *testing.T) {
	m := newMarked(t)
	m.does("PUT", m.path("/folders/notes"), copilot.FolderUpload{Files: []copilot.TextFile{{Name: "a.txt", Data: []byte("a")}}})
	type offer struct {
		*room
		ask copilot.Ask
	}
	offers, asks, probes := map[string]offer{}, m.asks(), m.probes()
	kinds := []workspace.Kind{""}
	for _, kind := range document().Components.Schemas.Map()["Summary"].Properties["kind"].Enum {
		kinds = append(kinds, workspace.Kind(kind.(string)))
	}
	for _, kind := range slices.DeleteFunc(kinds, func(kind workspace.Kind) bool { return kind == workspace.PipelineKind }) { // whose modes the copilot's own test has
		r := m.room
		if kind != "" && m.items[kind] == "" {
			blank, err := m.Workspace.Create(workspace.Owner, kind, "f/m/blank", nil)
			m.must(err)
			m.items[kind] = blank.ID
		}
		if kind != "" {
			r = m.enter(m.person, m.items[kind])
		}
		for _, mode := range r.modes() {
			at := slices.IndexFunc(asks[kind], func(ask copilot.Ask) bool { return string(ask.Mode) == mode })
			if at < 0 {
				t.Errorf("the mode %q of a %s's chat is not tried: add it to asks", mode, kind)
				continue
			}
			for _, tool := range r.tools(asks[kind][at]) {
				if _, found := offers[tool]; !found {
					offers[tool] = offer{r, asks[kind][at]}
				}
			}
		}
	}
	pryEverywhere := func(sharing copilot.Consent, tools ...string) {
		for tool, at := range offers {
			if len(probes[tool]) == 0 {
				t.Errorf("the tool %q is not tried: add it to probes", tool)
			}
			for _, input := range probes[tool] {
				if len(tools) == 0 || slices.Contains(tools, tool) {
					m.enter(m.person, at.id).pry(at.ask, sharing, calls(tool, "%s", input))
				}
			}
		}
	}
	pryEverywhere(copilot.Deny)
	if leak := m.sent(cellMarker); leak != "" {
		t.Errorf("a cell was sent unshared: %s", leak)
	}
	pryEverywhere(copilot.ForChat, "test", "get_run", "call_api_get", "call_api_endpoint", "get_db_schema")
	m.enter(m.person, m.id).pry(copilot.Ask{Request: "why?", Context: []copilot.Mention{{Kind: "error", ID: m.runs["workflow"]}}}, copilot.Deny, says("So."))
	if leak := m.sent(valueMarker); leak != "" {
		t.Errorf("a value was sent: %s", leak)
	}
	if m.sent(cellMarker) == "" || m.sent(regexp.MustCompile(`bad \[secret\]`)) == "" {
		t.Error("nothing was sent even once it was shared, so no leak could have shown")
	}
}
