package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/testprog"
	"headrace/shared/plainjson"
)

func writing(arguments fields) llmtest.Reply {
	return llmtest.Reply{Calls: []llm.ToolCall{{Name: "write", Arguments: string(plainjson.Of(arguments))}}}
}

func TestAskWritesAScriptThatChecksAndRuns(t *testing.T) {
	testprog.Need(t, "node")
	out := filepath.Join(t.TempDir(), "new")
	const code = "export function main(n: number) {\n  console.log('it ran');\n  return { twice: n * 21 };\n}\n"
	write := writing(fields{"path": "f/math/twice", "language": "bun", "summary": "Twice", "code": code, "test": fields{"n": 47}})
	got := askReplying(t, []llmtest.Reply{write}, "double it", "--kind", "script", "--out", out, "--format", "json")
	var printed struct {
		File  string
		Files []string
	}
	if err := errors.Join(got.err, json.Unmarshal([]byte(got.stdout), &printed)); err != nil || len(got.requests) != 1 || strings.Contains(got.stderr, "it ran") {
		t.Fatal(err, got.stdout, got.stderr)
	}
	if about, _ := os.ReadFile(filepath.Join(out, "f", "math", "twice.script.yaml")); printed.File != filepath.Join(out, "f", "math", "twice.ts") || !strings.Contains(string(about), "Twice") {
		t.Errorf("wrote %v", printed)
	}
	if checked, ran := command(t, "check", printed.File), command(t, "run", printed.File, "--input", `{"n":1}`, "--format", "json"); checked.err != nil || ran.stdout != `{"twice":21}`+"\n" {
		t.Error(checked, ran)
	}

	// The name is taken now, so the model must choose another; and it may test, but sees no value.
	other := writing(fields{"path": "f/math/again", "language": "bun", "code": code, "test": fields{"n": 47}})
	got = askReplying(t, []llmtest.Reply{write, other, {Text: "Done."}}, "double it", "--kind", "script", "--out", out, "--test")
	if got.err != nil || !strings.Contains(got.requests[1].Body, "choose another path") || !strings.Contains(got.stderr, "987") ||
		!strings.Contains(got.requests[2].Body, "{twice: number}") || strings.Contains(got.requests[2].Body, "987") {
		t.Error(got.err, got.stderr)
	}
	if got = askReplying(t, nil, "triple it", "--kind", "script", "--out", out, "--path", "f/math/twice"); got.err == nil || len(got.requests) > 0 {
		t.Errorf("an item was edited without --force: %v", got)
	}
	patch := llmtest.Reply{Calls: []llm.ToolCall{{Name: "patch", Arguments: `{"edits":[{"old":"21","new":"3"}]}`}}}
	got = askReplying(t, []llmtest.Reply{patch}, "triple it", "--kind", "script", "--out", out, "--path", "f/math/twice", "--force")
	if text, _ := os.ReadFile(printed.File); got.err != nil || !strings.Contains(string(text), "n * 3") {
		t.Error(got.err, got.stderr)
	}
}

func TestAskTakesAWorkflowFromAModelThatCallsNoTool(t *testing.T) {
	testprog.Need(t, "node")
	out := t.TempDir()
	reply := func(source string) llmtest.Reply {
		return llmtest.Reply{Text: "```yaml\nmodules:\n  - id: a\n    language: bun\n    input_transforms: {n: " + source + "}\n    content: 'export const main = (n: number) => n + 1'\n```"}
	}
	got := askReplying(t, []llmtest.Reply{reply("results.b"), reply("flow_input.n")}, "Add one", "--kind", "workflow", "--out", out)
	folder := filepath.Join(out, "f", "drafts", "add_one.flow")
	if checked, ran := command(t, "check", folder), command(t, "run", folder, "--input", `{"n":1}`); got.err != nil || checked.err != nil || ran.stdout != "2\n" {
		t.Error(got.stderr, checked, ran)
	}
}

func TestAskWritesAnAppOverAPipelineInItsFolder(t *testing.T) {
	out := t.TempDir()
	if err := os.CopyFS(out, fstest.MapFS{
		"orders.csv":                         {Data: []byte("city,amount\nOslo,1\n")},
		"f/shop/orders.pipeline/pipeline.py": {Data: []byte("import flowfile as ff\norders = ff.read_csv(\"orders.csv\")\n")},
	}); err != nil {
		t.Fatal(err)
	}
	write := func(runnable string) llmtest.Reply {
		return writing(fields{"path": "f/shop/board", "code": "=== App.tsx ===\nimport { backend } from './wmill';\nexport default () => <p onClick={() => backend." +
			runnable + "()} />;\n=== backend/orders.yaml ===\n{type: pipeline, path: f/shop/orders}\n"})
	}
	got := askReplying(t, []llmtest.Reply{write("order"), write("orders")}, "Show my orders", "--kind", "app", "--out", out, "--data", out)
	if got.err != nil || len(got.requests) != 2 || !strings.Contains(got.requests[0].Body, "gives {amount: number, city: string}[]") ||
		!strings.Contains(got.requests[1].Body, "App.tsx:2: there is no runnable") || strings.Contains(got.requests[1].Body, "Oslo") {
		t.Fatal(got.err, got.stderr, got.requests)
	}
	if checked := command(t, "check", filepath.Join(out, "f", "shop", "board.raw_app")); checked.err != nil {
		t.Error(checked)
	}
}

func TestAskWritesNothingThatIsRefused(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	escape := writing(fields{"path": "../escaped", "language": "bun", "code": "export function main() {}"})
	for want, replies := range map[string][]llmtest.Reply{"not a path": {escape, escape}, "declined: no": {{Text: "cannot: no"}}} {
		got := askReplying(t, replies, "x", "--kind", "script", "--out", out)
		if left, _ := os.ReadDir(filepath.Dir(out)); got.err == nil || len(left) > 0 || !strings.Contains(got.stderr, want) {
			t.Error(got.err, got.stderr, left)
		}
	}
	for _, args := range [][]string{{"--kind", "script"}, {"--kind", "poem", "--out", out}, {"--out", out}, {"--kind", "script", "--out", out, "--agent", "live"}} {
		if _, isUsage := errors.AsType[usageError](askReplying(t, nil, append(args, "x")...).err); !isUsage {
			t.Errorf("%v is not refused as wrong usage", args)
		}
	}
}

func TestAskAtATerminalRunsAndSharesOnlyOnAYes(t *testing.T) {
	t.Setenv("HEADRACE_VAR_F_M_KEY", "zqValue")
	write := writing(fields{"path": "f/m/fail", "language": "bash", "code": "key=\"$1\"\necho zq\"Cell $key\" >&2\nexit 1\n", "test": fields{"key": "$var:f/m/key"}})
	for typed, want := range map[string]string{"\n": "It was not run", "y\nno\n": "Its text is private", "Y\nyes\n": "zqCell [secret]"} {
		got := askTyping(t, bufio.NewReader(strings.NewReader(typed)), []llmtest.Reply{write, {Text: "Done."}}, "fail", "--kind", "script", "--out", t.TempDir())
		told := got.requests[1].Body
		if shown, _, asked := strings.Cut(got.stderr, "Run this with"); !asked || !strings.Contains(shown, "exit 1") || strings.Contains(got.stderr, "zqCell") != (typed != "\n") {
			t.Errorf("after %q the terminal has: %s", typed, got.stderr)
		}
		if !strings.Contains(told, want) || strings.Contains(told, "zqCell") != strings.HasPrefix(want, "zqCell") {
			t.Errorf("after %q the model is told: %s", typed, told)
		}
	}
}

// callsTheClient asks what Windmill's libraries would.
const callsTheClient = `export async function main() {
  const { BASE_INTERNAL_URL, WM_WORKSPACE, WM_TOKEN, WM_STATE_PATH } = process.env;
  const call = (route: string, body?: string, token = WM_TOKEN) =>
    fetch(BASE_INTERNAL_URL + "/api/w/" + WM_WORKSPACE + "/" + route, { method: body ? "POST" : "GET", body, headers: { Authorization: "Bearer " + token } });
  const state = await call("resources/get_value_interpolated/" + WM_STATE_PATH);
  const runs = state.status === 404 ? 1 : (await state.json()) + 1;
  await call("resources/create", JSON.stringify({ path: WM_STATE_PATH, value: runs }));
  const text = await (await call("job_helpers/download_s3_file?file_key=in.txt")).text();
  await call("job_helpers/upload_s3_file?file_key=out/copy.txt", text);
  const refused = [call("variables/get_value/f/m/city", "", "other"), call("job_helpers/upload_s3_file?file_key=../up.txt", text), call("jobs/run/p/f/m/other", "{}")];
  return [runs, await (await call("variables/get_value/f/m/city")).json(), ...(await Promise.all(refused)).map((answer) => answer.status)];
}
`

func TestTheClientWorksWithNoServer(t *testing.T) {
	testprog.Need(t, "node")
	t.Chdir(t.TempDir())
	if err := errors.Join(os.MkdirAll("f/m", 0o700), os.WriteFile("in.txt", []byte("text"), 0o600), os.WriteFile("f/m/city.variable.yaml", []byte("value: zqValue\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	write := writing(fields{"path": "f/m/count", "language": "bun", "code": callsTheClient, "test": fields{}})
	got := askReplying(t, []llmtest.Reply{write, {Text: "Done."}}, "count", "--kind", "script", "--out", ".", "--test", "--share")
	if got.err != nil || !strings.Contains(got.requests[1].Body, `[1,\"[secret]\",401,422,422]`) {
		t.Fatal(got.err, got.stderr)
	}
	if left, _ := os.ReadDir("."); len(left) != 2 {
		t.Errorf("the model's test left %v", left)
	}
	command(t, "run", "f/m/count.ts")
	ran := command(t, "run", "f/m/count.ts", "--format", "json")
	if copied, _ := os.ReadFile("out/copy.txt"); ran.stdout != `[2,"zqValue",401,422,422]`+"\n" || string(copied) != "text" {
		t.Error(ran, copied)
	}
}
