package eval_test

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"headrace/server/internal/eval"
	"headrace/server/internal/httpapi"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/llm/providers"
	"headrace/server/internal/testprog"
	"headrace/server/internal/workspace"
	"headrace/web"
)

// solve scores a model that writes each task's solution, with one side of its slip.
func solve(t *testing.T, side string, tasks int, options eval.Options) eval.Score {
	archive, err := txtar.ParseFile("testdata/solutions.txtar")
	if err != nil {
		t.Fatal(err)
	}
	solutions := map[string]string{}
	for _, file := range archive.Files {
		solutions[file.Name] = regexp.MustCompile(`«(.*)¦(.*)»`).ReplaceAllString(string(file.Data), side)
	}
	scripted := llmtest.Start()
	defer scripted.Close()
	scripted.Answer = func(request llmtest.Request) llmtest.Reply {
		for _, task := range eval.CodeTasks() {
			if len(request.Messages) == 2 && strings.HasSuffix(request.Messages[1].Content, task.Request) {
				arguments, _ := json.Marshal(map[string]string{"language": task.Language, "code": solutions[task.Name]})
				return llmtest.Reply{Calls: []llm.ToolCall{{ID: "1", Name: "write", Arguments: string(arguments)}}}
			}
		}
		return llmtest.Reply{Text: "cannot: " + request.Messages[len(request.Messages)-1].Content}
	}
	model, err := providers.Connect(llm.Config{Provider: "custom", Model: "scripted", BaseURL: scripted.URL})
	options.Serve = httpapi.ForEval(web.Files())
	score, runErr := eval.Run(t.Context(), model, options)
	if err := cmp.Or(err, runErr); err != nil || score.Tasks != tasks {
		t.Fatal(err, score.Tasks, score.Skipped)
	}
	return score
}

func TestEverySolutionIsRightAndEverySlipIsCaught(t *testing.T) {
	for _, program := range []string{"node", "npm", "python3", "uv", "go", "php", "bash"} {
		testprog.Need(t, program)
	}
	testprog.ShareGoCache(t)
	options := eval.Options{Kinds: []workspace.Kind{workspace.ScriptKind, workspace.WorkflowKind}}
	options.Runner.Scripts.CacheDir = t.TempDir()
	for _, attempt := range solve(t, "$1", 20, options).Attempts {
		if attempt.Verdict != eval.Right {
			t.Errorf("%.40s: %s: %s", attempt.Request, attempt.Verdict, attempt.Message)
		}
	}
	for _, attempt := range solve(t, "$2", 20, options).Attempts {
		if attempt.Verdict == eval.Right || !strings.HasPrefix(attempt.Message, "Case ") {
			t.Errorf("%.40s: %s: %s", attempt.Request, attempt.Verdict, attempt.Message)
		}
	}
}

func TestEveryAppSolutionIsRightAndAWrongFilterIsCaught(t *testing.T) {
	testprog.Need(t, "node")
	testprog.Need(t, "chromium")
	if !httpapi.HasUI(web.Files()) {
		testprog.Missing(t, "the UI has not been built")
	}
	options := eval.Options{Kinds: []workspace.Kind{workspace.AppKind}}
	options.Runner.Scripts.CacheDir = t.TempDir()
	for _, attempt := range solve(t, "$1", 8, options).Attempts {
		if attempt.Verdict != eval.Right {
			t.Errorf("%.40s: %s: %s", attempt.Request, attempt.Verdict, attempt.Message)
		}
	}
	defer func(usual time.Duration) { *eval.StepPatience = usual }(*eval.StepPatience)
	*eval.StepPatience, options.Only = time.Second, "region filter"
	attempt := solve(t, "$2", 1, options).Attempts[0]
	if attempt.Verdict != eval.Wrong || !strings.HasPrefix(attempt.Message, "Step 3: ") {
		t.Errorf("the wrong filter was judged %s: %s", attempt.Verdict, attempt.Message)
	}
}
