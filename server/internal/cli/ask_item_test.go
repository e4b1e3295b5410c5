package cli

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/testprog"
)

func writing(arguments fields) llmtest.Reply {
	return llmtest.Reply{Calls: []llm.ToolCall{{Name: "write", Arguments: string(marshal(arguments))}}}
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
