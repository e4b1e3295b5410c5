package httpapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"headrace/plugins/sdk"
	"headrace/server/internal/copilot"
	"headrace/server/internal/drivers"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/pluginhost/plugintest"
	"headrace/server/internal/plugins"
	"headrace/server/internal/workspace"
)

func withOwnTools(s *setup) {
	s.Runner.Drivers = drivers.All()
	s.Plugins = plugins.Config{Builtin: plugintest.Guest, CacheDir: plugintest.CacheDir()}
}

// toolChat is a chat with a scripted model that calls tools.
type toolChat struct {
	*site
	model  *llmtest.Server
	socket *websocket.Conn
	item   workspace.Item
	path   string
}

func newToolChat(t *testing.T) *toolChat {
	c := &toolChat{model: llmtest.Start()}
	t.Cleanup(c.model.Close)
	c.site = newSite(t, withOwnTools, func(s *setup) { s.Model = llm.Config{Provider: "custom", Model: "scripted", BaseURL: c.model.URL} })
	c.item, c.path = c.pipeline()
	c.socket = c.listen()
	return c
}

func calls(tool, input string, args ...any) llmtest.Reply {
	return llmtest.Reply{Calls: []llm.ToolCall{{Name: tool, Arguments: fmt.Sprintf(input, args...)}}}
}

// converse runs a turn, answers each of its questions so, and returns those too.
func (c *toolChat) converse(ask copilot.Ask, answer func(copilot.Question) copilot.Consent, replies ...llmtest.Reply) (turn copilot.Turn, asked []copilot.Question) {
	c.t.Helper()
	c.model.Add(replies...)
	started := decoded[copilot.Turn](c.call("POST", c.path+"/turns", ask))
	for {
		turn = awaitEvent(c.site, c.socket, "turn", func(turn copilot.Turn) bool {
			return turn.ID == started.ID && (turn.State != copilot.Running || len(turn.Calls) > 0 && turn.Calls[len(turn.Calls)-1].Question != nil)
		})
		if turn.State != copilot.Running {
			return turn, asked
		}
		question := *turn.Calls[len(turn.Calls)-1].Question
		asked = append(asked, question)
		verdict := copilot.Verdict{About: question.About, Consent: answer(question)}
		decoded[copilot.Turn](c.call("POST", fmt.Sprintf("%s/turns/%s/calls/%d", c.path, turn.ID, len(turn.Calls)-1), verdict))
	}
}

// use has the model make one call and then say something, while the user always answers the same.
func (c *toolChat) use(consent copilot.Consent, call llmtest.Reply, words string) (copilot.ToolCall, []copilot.Question) {
	c.t.Helper()
	turn, asked := c.converse(copilot.Ask{Mode: copilot.Chat, Request: "go on"}, func(copilot.Question) copilot.Consent { return consent }, call, llmtest.Reply{Text: words})
	if turn.State != copilot.Answered || len(turn.Calls) != 1 {
		c.t.Fatalf("the turn is %s with %d calls: %s", turn.State, len(turn.Calls), turn.Message)
	}
	return turn.Calls[0], asked
}

func (c *toolChat) lastRequest() llmtest.Request {
	requests := c.model.Requests()
	return requests[len(requests)-1]
}

func holds(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("no %q in: %.2000s", phrase, text)
		}
	}
}

func TestTheChatFindsAndUsesOurOwnTools(t *testing.T) {
	c := newToolChat(t)
	notes := copilot.TextFile{Name: "notes.md", Data: []byte("# Notes\nRun it at 30 2 * * 1.\nNever read.\n")}
	turn, asked := c.converse(copilot.Ask{Mode: copilot.Chat, Request: "when does it run?", Files: []copilot.TextFile{notes}}, nil,
		calls("search_files", `{"pattern": "run it"}`), calls("find_tools", `{"query": "cron"}`),
		calls("check_cron", `{"expression": "30 2 * * 1", "timezone": "Asia/Tokyo"}`), calls("search_docs", `{"query": "plugin approvals"}`),
		llmtest.Reply{Text: "See [approvals](#/manual/plugins/approvals), not [this](#/settings)."})
	requests := c.model.Requests()
	if first := requests[0].Tools; len(asked) > 0 || !slices.Equal(first, []string{"count", "find_tools", "read_file", "search_files"}) || !slices.Contains(requests[2].Tools, "check_cron") {
		t.Errorf("asked %v, and offered %v, then %v", asked, first, requests[2].Tools)
	}
	holds(t, requests[0].Body, "notes.md", "search_docs")
	holds(t, c.lastRequest().Body, "Run it at", "At 02:30, on Monday.", "T02:30:00+09:00", "#/manual/plugins/approvals")
	holds(t, turn.HTML, `<a href="#/manual/plugins/approvals">approvals</a>, not this.`)
	if strings.Contains(c.lastRequest().Body, "Never read") || len(turn.Calls) != 3 {
		t.Errorf("the file was sent whole, or the calls are not shown: %+v", turn.Calls)
	}

	c.restart()
	c.socket = c.listen()
	read, _ := c.use(copilot.Deny, calls("read_file", `{"name": "notes.md", "line": 3}`), "ok")
	holds(t, read.Result, "Never read")

	attach := func(mode copilot.Mode, files ...copilot.TextFile) answer {
		return c.call("POST", c.path+"/turns", copilot.Ask{Mode: mode, Request: "look", Files: files})
	}
	attach(copilot.Chat, copilot.TextFile{Name: "a.bin", Data: []byte{0xff}}).refused(422, "not a text file")
	attach(copilot.Chat, copilot.TextFile{Name: "a.txt", Data: make([]byte, 1<<20+1)}).refused(422, "larger than 1 MB")
	attach(copilot.Chat, slices.Repeat([]copilot.TextFile{notes}, 9)...).refused(422, "files")
	attach(copilot.SimpleBuild, notes).refused(422, "Only chat and the agent")
}

func TestTheAPICatalog(t *testing.T) {
	s := newSite(t, withOwnTools)
	item, _ := s.pipeline()
	for _, c := range []struct{ tool, input, want string }{
		{"search_api_endpoints", `{"query": "list data files"}`, `"name":"listFiles"`},
		{"search_api_endpoints", `{"query": "xylophone"}`, `"categories":[`},
		{"call_api_get", `{"name": "listPipelines"}`, item.ID},
		{"call_api_get", `{"name": "getPipeline"}`, `needs the parameter "pipeline"` + "\nIts schema: {"},
		{"call_api_get", `{"name": "getPipeline", "parameters": {"pipeline": 7}}`, "answered 404"},
		{"call_api_get", `{"name": "getPipeline", "parameters": {"pipeline": "../model"}}`, "answered 404"},
		{"call_api_get", `{"name": "createFork"}`, "may only read"},
		{"call_api_get", `{"name": "getVariable", "parameters": {"path": "f/a/b"}}`, "never given to a tool"},
		{"call_api_endpoint", `{"name": "createFork", "body": {"title": "x"}}`, `Its schema: {"method":"POST","body":{`},
		{"call_api_endpoint", `{"name": "createPipeline", "body": {}}`, "with the edit tool"},
		{"call_api_endpoint", `{"name": "deletePipeline", "parameters": {"pipeline": "` + item.ID + `"}}`, "Nothing is deleted"},
		{"call_api_endpoint", `{"name": "runItem", "body": {"kind": "script", "Files": {"script.sh": "echo"}}}`, "takes no files"},
		{"call_api_endpoint", `{"name": "preview", "parameters": {"pipeline": "` + item.ID + `"}, "body": {"files": {}}}`, "takes no files"},
		{"call_api_endpoint", `{"name": "restoreItem", "parameters": {"item": "1"}}`, "with the edit tool"},
		{"call_api_endpoint", `{"name": "callTool", "parameters": {"tool": "check_cron"}}`, "cannot be called"},
	} {
		result := decoded[toolResult](s.call("POST", "/api/tools/"+c.tool+"/call", `{"input":`+c.input+`}`))
		holds(t, result.Error+string(result.Value), c.want)
	}

	operator := workspace.Owner
	operator.Role, operator.Superadmin = workspace.Operator, false
	for tool, input := range map[string]string{"call_api_get": `{"name": "listTrash"}`, "search_api_endpoints": `{"query": "trash"}`} {
		result, err := s.Plugins.Call(t.Context(), tool, plugins.Call{Caller: operator, Input: []byte(input)})
		if s.must(err); strings.Contains(string(result.Value), "listTrash") || tool == "call_api_get" && !strings.Contains(result.Error, "does not allow") {
			t.Errorf("an operator got %s %s", result.Value, result.Error)
		}
	}
	mutating := plugintest.Tool("wipe", sdk.Grants{})
	mutating.Mutates = true
	s.install(plugintest.Tiny(sdk.Manifest{Name: "wiper", Version: "1", Tools: []sdk.ToolSpec{mutating}}, sdk.StoreKeys, struct{}{}))
	tools, err := s.Plugins.Tools(t.Context(), operator)
	_, refusal := s.Plugins.Call(t.Context(), "wipe", plugins.Call{Caller: operator})
	if s.must(err); refusal == nil || len(tools) == 0 || slices.ContainsFunc(tools, func(tool plugins.Tool) bool { return tool.Name == "wipe" }) {
		t.Errorf("an operator is offered a tool that mutates, or may call it (%v)", refusal)
	}
}

func TestAWorkflowsToolStep(t *testing.T) {
	s := newSite(t, withOwnTools)
	run := decoded[workspace.Run](s.call("POST", "/api/runs", map[string]any{"kind": "workflow", "files": map[string]string{"flow.yaml": `value: {modules: [{id: a, value: { type: tool, name: check_cron, input_transforms: {expression: {type: static, value: 30 2 * * 1}, count: {type: static, value: null}}}}]}`}}))
	for !workspace.Ended(run.Status) {
		run = decoded[workspace.Run](s.call("GET", "/api/runs/"+run.ID+"?wait=true", nil))
	}
	holds(t, string(run.Value), "At 02:30, on Monday.")
}

func TestCallsWaitForApproval(t *testing.T) {
	c := newToolChat(t)
	service := newEchoServer(t)
	post := plugintest.Tool("post", sdk.Grants{Hosts: []string{service.host}})
	post.Mutates = true
	c.approve(c.install(plugintest.Tiny(sdk.Manifest{Name: "poster", Version: "1", Tools: []sdk.ToolSpec{post}}, sdk.Fetch, sdk.HTTPRequest{URL: service.URL})))
	for i, step := range []struct {
		consent     copilot.Consent
		asked, hits int
	}{{copilot.Deny, 1, 0}, {copilot.Once, 1, 1}, {copilot.ForChat, 1, 2}, {copilot.Deny, 0, 3}} {
		if call, asked := c.use(step.consent, calls("post", `{}`), "ok"); len(asked) != step.asked || int(service.hits.Load()) != step.hits {
			t.Errorf("step %d: asked %+v, %d requests, %+v", i, asked, service.hits.Load(), call)
		}
	}
	c.call("DELETE", c.path+"/consents", nil)
	if _, asked := c.use(copilot.Deny, calls("post", `{}`), "ok"); len(asked) != 1 || !asked[0].Mutates || asked[0].Hosts[0] != service.host {
		t.Errorf("after taking the approval back: %+v", asked)
	}
	holds(t, string(c.call("GET", "/api/audit", nil).body), "decline a tool", "approve a tool once", "approve a tool for the chat", service.host, `"via":"copilot"`)

	c.model.Add(calls("call_api_endpoint", `{"name": "createFork", "body": {"unseen": 1}, "body": {"name": "trial"}}`))
	started := decoded[copilot.Turn](c.call("POST", c.path+"/turns", copilot.Ask{Mode: copilot.Agent, Request: "fork this"}))
	awaitEvent(c.site, c.socket, "turn", func(turn copilot.Turn) bool { return turn.ID == started.ID && len(turn.Calls) > 0 })
	turnPath := c.path + "/turns/" + started.ID
	c.call("POST", turnPath+"/calls/0", copilot.Verdict{About: copilot.Calling, Consent: copilot.ForChat}).refused(422, "by itself")
	c.call("POST", turnPath+"/calls/0", copilot.Verdict{About: copilot.Sharing, Consent: copilot.Once}).refused(409, "not waiting")
	stopped := decoded[copilot.Turn](c.call("POST", turnPath+"/stop", nil))
	holds(t, stopped.Calls[0].Input, `{"body":{"name":"trial"},"name":"createFork"}`)
	if stopped.Calls[0].State != copilot.CallStopped || stopped.Calls[0].Question != nil || strings.Contains(string(c.call("GET", "/api/forks", nil).body), "trial") {
		t.Errorf("a stopped turn has %+v", stopped.Calls)
	}
}

// Every cell holds "zqCell", and every variable and resource "zqValue".
func TestNoToolSendsACellOrAValueUnasked(t *testing.T) {
	c := newToolChat(t)
	c.upload("sales.csv", "city,item,amount\nzqCellParis,zqCellTea,1\nzqCellOslo,zqCellTea,2\n")
	c.upload("bare.csv", "zqCellAda,1\nzqCellBob,2\n")
	put := func(path, body string) {
		if saved := c.call("PUT", path, body); saved.status >= 300 {
			t.Fatalf("%s", saved.body)
		}
	}
	put("/api/resource", `{"path": "f/a/shop", "type": "sqlite", "value": {"path": "shop.db"}}`)
	lines := []string{
		`sales = ff.read_csv("sales.csv")`, `bare = ff.read_csv("bare.csv", has_header=True)`, `typed = ff.from_dict({"name": ["zqCellCy"]})`,
		`wide = sales.pivot("city", index="item", values="amount").select("item", "zqCellOslo")`,
	}
	good, goodPath := c.pipeline(append(lines, `sales.write_database("f/a/shop", "sold")`)...)
	bad, badPath := c.pipeline(append(lines, `cast = sales.select(ff.col("city").cast(ff.Int8))`)...)
	succeeded, _ := c.run(goodPath, nil)
	failed, _ := c.run(badPath, nil)
	put("/api/variable", `{"path": "f/a/plain", "value": "zqValuePlain"}`)
	put("/api/variable", `{"path": "f/a/secret", "value": "zqValueSecret", "secret": true}`)
	put("/api/resource", `{"path": "f/a/db", "type": "sqlite", "value": {"path": "$var:f/a/plain", "note": "zqValueNote"}}`)
	variable, err := c.Workspace.At(workspace.Owner, workspace.VariableKind, "f/a/plain")
	c.must(err)
	_, err = c.Workspace.Put(t.Context(), workspace.Owner, workspace.ScriptKind, "f/a/echo", map[string]string{"script.sh": "city=\"$1\"\necho \"$city\""})
	c.must(err)
	_, err = c.Workspace.Put(t.Context(), workspace.Owner, workspace.ScheduleKind, "f/a/never", map[string]string{
		"schedule.yaml": "{schedule: 0 0 1 1 *, enabled: false, script_path: f/a/echo, args: {city: zqCellRome}, notify_url: 'http://127.0.0.1/zqValueHook'}",
	})
	c.must(err)
	echoed := decoded[workspace.Run](c.call("POST", "/api/runs", `{"kind": "script", "path": "f/a/echo", "inputs": {"city": "$var:f/a/plain"}}`))
	c.call("GET", "/api/runs/"+echoed.ID+"?wait=true", nil)

	var document struct {
		Paths map[string]map[string]struct {
			OperationID string
			Exposure    exposure `json:"x-exposure"`
			Parameters  []struct {
				Name     string
				Required bool
			}
		}
	}
	c.must(json.Unmarshal(c.call("GET", "/api/openapi.json", nil).body, &document))
	inputs := map[string]bool{}
	for _, methods := range document.Paths {
		op := methods["get"]
		for _, known := range []map[string]string{
			{"pipeline": good.ID, "item": good.ID, "run": succeeded.ID, "name": "sales.csv", "path": "f/a/db"},
			{"pipeline": bad.ID, "item": variable.ID, "run": failed.ID, "name": "bare.csv", "path": "f/a/plain"},
		} {
			parameters := map[string]string{}
			for _, parameter := range op.Parameters {
				if parameter.Required {
					parameters[parameter.Name] = cmp.Or(known[parameter.Name], "1")
				}
			}
			encoded, _ := json.Marshal(map[string]any{"name": op.OperationID, "parameters": parameters})
			inputs[string(encoded)] = op.Exposure == showsStructure || op.Exposure == showsData
		}
	}
	withheld, value := 0, regexp.MustCompile(`zqValue\w+`)
	check := func(call llmtest.Reply) {
		made, _ := c.use(copilot.Deny, call, "ok")
		if value.MatchString(made.Result) || strings.Contains(c.lastRequest().Body, "zq") {
			t.Fatalf("%s gave away: %s", made.Input, made.Result)
		}
		withheld += strings.Count(made.Result, "zqCell")
	}
	for input, callable := range inputs {
		if callable {
			check(calls("call_api_get", "%s", input))
		}
	}
	for _, guess := range []string{"CellCy", "ValueNote", "CellRome"} {
		if made, _ := c.use(copilot.Deny, calls("call_api_get", `{"name": "listItems", "parameters": {"search": %q}}`, guess), "ok"); made.Result != `{"items":[]}` {
			t.Errorf("a search for %s found %s", guess, made.Result)
		}
	}
	for _, route := range []string{"completeReport", "stopRun", "preview", "countRows", "chart", "runItem", "startRun", "retryRun"} {
		input := map[string]string{
			"runItem":  `"body": {"kind": "script", "path": "f/a/echo", "inputs": {"city": "$var:f/a/plain"}}`,
			"retryRun": `"parameters": {"run": "` + failed.ID + `"}`, "stopRun": `"parameters": {"run": "` + echoed.ID + `"}`,
			"completeReport": `"parameters": {"pipeline": "` + bad.ID + `", "run": "` + failed.ID + `"}`,
		}[route]
		call := calls("call_api_endpoint", `{"name": %q, %s}`, route, cmp.Or(input, `"parameters": {"pipeline": "`+good.ID+`"}, "body": {}`))
		turn, _ := c.converse(copilot.Ask{Mode: copilot.Chat, Request: "go on"}, func(question copilot.Question) copilot.Consent {
			return map[copilot.Subject]copilot.Consent{copilot.Calling: copilot.Once, copilot.Sharing: copilot.Deny}[question.About]
		}, call, llmtest.Reply{Text: "ok"})
		if made := turn.Calls[0]; made.State != copilot.CallDone || strings.Contains(c.lastRequest().Body, "zq") {
			t.Errorf("%s failed or gave away: %s", route, made.Result)
		}
	}
	check(calls("get_db_schema", `{"resource": "f/a/db"}`))
	check(calls("get_db_schema", `{"resource": "$res:f/a/shop"}`))
	holds(t, c.lastRequest().Body, "sold", "city TEXT, item TEXT")
	if withheld == 0 {
		t.Error("no call came upon a cell")
	}

	rows := calls("call_api_get", `{"name": "previewFile", "parameters": {"name": "sales.csv"}}`)
	c.use(copilot.Once, rows, "It begins with zqCellParis.")
	holds(t, c.lastRequest().Body, "zqCellOslo")
	check(rows)
	c.use(copilot.ForChat, rows, "It ends with zqCellOslo.")
	if _, asked := c.use(copilot.Deny, rows, "ok"); len(asked) > 0 {
		t.Errorf("asked again: %+v", asked)
	}
	holds(t, c.lastRequest().Body, "It ends with zqCellOslo.")
}

func TestAHundredToolsCostFewTokens(t *testing.T) {
	c := newToolChat(t)
	ask := copilot.Ask{Mode: copilot.Chat, Request: "how many invoices?"}
	c.converse(ask, nil, llmtest.Reply{Text: "ok"})
	c.install(plugintest.Many(100))
	_, c.path = c.pipeline()
	turn, _ := c.converse(ask, nil, calls("find_tools", `{"query": "ledger 73"}`), calls("look_up_ledger_73", `{}`), llmtest.Reply{Text: "ok"})
	requests := c.model.Requests()
	if added := requests[1].Tokens() - requests[0].Tokens(); added <= 0 || added >= 500 {
		t.Errorf("they add %d tokens", added)
	}
	if !slices.Contains(requests[2].Tools, "look_up_ledger_73") || turn.Calls[0].State != copilot.CallDone {
		t.Errorf("offered %v, and called %+v", requests[2].Tools, turn.Calls)
	}
}
