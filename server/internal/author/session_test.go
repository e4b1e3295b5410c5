package author

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/llm/providers"
	"headrace/shared/change"
)

const marker = "Zq7marker"

// tray is a Desk in memory, whose every test gives the same trial.
type tray struct {
	items    map[Ref]change.Files
	edits    []Edit
	trial    agent.Trial
	declines bool
}

func (d *tray) Read(_ context.Context, ref Ref) (Item, error) { return Item{Files: d.items[ref]}, nil }

func (d *tray) Write(_ context.Context, edit Edit) error {
	if d.declines {
		return ErrDeclined
	}
	if d.items == nil {
		d.items = map[Ref]change.Files{}
	}
	d.items[edit.Ref], d.edits = edit.After, append(d.edits, edit)
	return nil
}

func (d *tray) Try(context.Context, Ref, json.RawMessage) (agent.Trial, error) { return d.trial, nil }

// converse has a model make calls, each written as `tool {arguments}`. It returns the system prompt, then each call's result.
func converse(t *testing.T, desk Desk, host Host, request string, calls ...string) (told []string) {
	t.Helper()
	scripted := llmtest.Start()
	defer scripted.Close()
	for _, call := range calls {
		name, arguments, _ := strings.Cut(call, " ")
		scripted.Add(llmtest.Reply{Calls: []llm.ToolCall{{Name: name, Arguments: arguments}}})
	}
	scripted.Add(llmtest.Reply{Text: "Done."})
	model, err := providers.Connect(llm.Config{Provider: "custom", Model: "scripted", BaseURL: scripted.URL})
	if err != nil {
		t.Fatal(err)
	}
	task := agent.Task{Instructions: "Help.", Scene: agent.Scene{NoFiles: true, Request: request}, Limits: agent.Limits{Failures: 9}}
	NewSession(desk, Crafts(host)).Equip(&task)
	if _, err := agent.Run(t.Context(), model, task, agent.Observer{}); err != nil {
		t.Fatal(err)
	}
	for i, sent := range scripted.Requests() {
		if told = append(told, sent.Messages[len(sent.Messages)-1].Content); i == 0 {
			told[0] = sent.Messages[0].Content
		}
	}
	return told
}

// expect takes what each text must hold or, after a !, must not.
func expect(t *testing.T, told []string, wants ...[]string) {
	t.Helper()
	for i, parts := range wants {
		for _, part := range append(parts, "!"+marker) {
			if text, absent := strings.CutPrefix(part, "!"); strings.Contains(told[i], text) == absent {
				t.Errorf("message %d fails %q:\n%s", i, part, told[i])
			}
		}
	}
}

func TestGuidesComeWithTheRequestOrTheFirstFault(t *testing.T) {
	host := testHost(t)
	expect(t, converse(t, &tray{}, host, "a script that reads from S3"), []string{"Scripts.", "loadS3File", "!Workflows.", "!package inner"})
	desk := &tray{trial: agent.Trial{Status: "succeeded", Result: json.RawMessage(`{"sum":4,"by":{"` + marker + `":[1,null]}}`)}}
	expect(t, converse(t, desk, host, "hello",
		`write {"kind":"script","path":"u/a/b","language":"ts","code":"export function main(n: number) { return {sum: n +, by: {}} }"}`,
		`patch {"kind":"script","path":"u/a/b","edits":[{"old":"n +,","new":"n +, "}]}`,
		`patch {"kind":"script","path":"u/a/b","edits":[{"old":"n +,","new":"n + 1,"}],"test":{"n":3}}`,
		`guide {"topic":"postgresql"}`,
	), []string{"!Scripts."}, []string{"line 1", "Scripts."}, []string{"line 1", "!Scripts."},
		[]string{"Saved", "{by: {[key: string]: (number | null)[]}, sum: number}"}, []string{"$1::int"})
	if len(desk.edits) != 1 || !desk.edits[0].Tests || !strings.Contains(desk.edits[0].After["script.ts"], "n + 1") {
		t.Errorf("the desk got %v", desk.edits)
	}
}

func TestAFailureIsDataUntilItIsShared(t *testing.T) {
	desk := &tray{
		items: map[Ref]change.Files{{"script", "u/a/b"}: {"script.ts": "export function main() {}"}},
		trial: agent.Trial{Status: "failed", Class: marker, Line: 1, Message: marker, Log: marker},
	}
	const test = `test {"kind":"script","path":"u/a/b"}`
	expect(t, converse(t, desk, testHost(t), "try it", test), nil, []string{"failed, line 1: Error"})
	desk.trial = agent.Trial{Status: "failed", Class: "TypeError", Message: "no x", Log: "began", Shared: true}
	expect(t, converse(t, desk, testHost(t), "try it", test), nil, []string{"TypeError: no x", "began"})
}

func TestNothingIsReplacedUnseenOrUnasked(t *testing.T) {
	const write = `write {"kind":"script","path":"u/a/b","code":"export function main() { return 2 }"}`
	mine := change.Files{"script.ts": "export function main() { return 1 }", "script.yaml": "# mine\nsummary: One\n", "script.lock": "pins"}
	desk := &tray{items: map[Ref]change.Files{{"script", "u/a/b"}: mine}}
	expect(t, converse(t, desk, testHost(t), "two", write, `read {"kind":"script","path":"u/a/b"}`, write), nil, []string{"exists", "return 1"}, nil, []string{"Saved"})
	if edit := desk.edits[0]; len(desk.edits) != 1 || edit.Before["script.ts"] != mine["script.ts"] || edit.After["script.yaml"] != mine["script.yaml"] || edit.After["script.lock"] != "pins" {
		t.Errorf("the desk got %v", desk.edits)
	}
	desk.declines = true
	expect(t, converse(t, desk, testHost(t), "three", `patch {"kind":"script","path":"u/a/b","edits":[{"old":"2","new":"3"}],"test":{}}`),
		nil, []string{"declined", "!Saved", "!Test"})
}

func TestCredentialsAreNeitherReadNorWritten(t *testing.T) {
	database, nightly := Ref{"resource", "f/a/db"}, Ref{"schedule", "f/a/nightly"}
	desk := &tray{items: map[Ref]change.Files{
		database:              {"resource.yaml": "resource_type: postgresql\nvalue:\n  host: " + marker + " # " + marker + "\n  user: " + marker + "\n  password: $var:f/a/pw\n"},
		nightly:               {"schedule.yaml": "schedule: '@daily'\nscript_path: f/a/job\nargs: {api_key: " + marker + "}\nnotify_url: https://example.com/" + marker + "\n"},
		{"script", "f/a/job"}: {"script.ts": ""},
	}}
	expect(t, converse(t, desk, Host{}, "change them",
		`read {"kind":"resource","path":"f/a/db"}`,
		`patch {"kind":"resource","path":"f/a/db","edits":[{"old":"password: <kept>","new":"password: guessed\n  port: high"}]}`,
		`patch {"kind":"resource","path":"f/a/db","edits":[{"old":"high","new":"5433"}]}`,
		`read {"kind":"schedule","path":"f/a/nightly"}`,
		`patch {"kind":"schedule","path":"f/a/nightly","edits":[{"old":"f/a/job","new":"f/a/none"}]}`,
		`write {"kind":"schedule","path":"f/a/other","code":"schedule: 0 61 * * *\nscript_path: f/a/job"}`,
		`patch {"kind":"schedule","path":"f/a/nightly","edits":[{"old":"f/a/none","new":"f/a/job"},{"old":"@daily","new":"0 30 2 * * MON"}]}`,
	), nil, []string{"host: <kept>"}, []string{"port must be"}, []string{"fill in: password"}, []string{"api_key: <kept>"},
		[]string{"there is no script f/a/none"}, []string{"not applied"}, []string{"due Mon", "02:30:00 UTC"})
	resource, schedule := desk.items[database]["resource.yaml"], desk.items[nightly]["schedule.yaml"]
	if strings.Count(resource, marker) != 3 || !strings.Contains(resource, "password: $var:f/a/pw\n  port: 5433") || strings.Count(schedule, marker) != 2 {
		t.Errorf("they became\n%s\n%s", resource, schedule)
	}
}

func TestAPipelineIsBuiltWithItsCellsHidden(t *testing.T) {
	host, desk := testHost(t), &tray{}
	host.Folder = &connect.Folder{Dir: t.TempDir()}
	if err := os.WriteFile(filepath.Join(host.Folder.Dir, "sales.csv"), []byte("shop,kind,units\na,"+marker+",3\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const at = `{"kind":"pipeline","path":"u/a/p"`
	expect(t, converse(t, desk, host, "a pipeline", "read "+at+"}",
		"write "+at+`,"code":"s = ff.read_csv('sales.csv').select('unit')"}`,
		"write "+at+`,"code":"s = ff.read_csv('sales.csv')\nwide = s.pivot('kind', index='shop', values='units')"}`,
		"write "+at+`,"code":"top = wide.sort('<data_1>')"}`,
	), []string{"FlowFrame"}, []string{"units:int"}, []string{"not applied", "units"}, []string{"Saved", "<data_1>"}, []string{"Saved"})
	if last := desk.edits[1]; !strings.Contains(last.After[change.CodeFile], marker) || len(last.Restored) == 0 {
		t.Errorf("the desk got %v", last)
	}
	expect(t, converse(t, desk, host, "more", "write "+at+`,"code":"few = top.head(1)"}`), nil, []string{"exists", "top = "})
}

func TestReplace(t *testing.T) {
	for _, c := range []struct{ text, old, new, want string }{
		{"a:\n    b\n    c\n", "b\nc\n", "b\nx\nc\n", "a:\n    b\n    x\n    c\n"},
		{"a\r\nb\r\n", "a\nb", "c\nd", "c\r\nd\r\n"},
		{"a a", "a", "b", ""},
		{"a", "b", "c", ""},
	} {
		if got, err := Replace(c.text, []Replacement{{c.old, c.new}}); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%q became %q, %v", c.text, got, err)
		}
	}
}
