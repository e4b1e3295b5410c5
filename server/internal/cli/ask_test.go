package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm/llmtest"
)

const largeOrders = `orders = ff.read_csv("orders.csv")
large = orders.filter(ff.col("amount") > 15)`

type asked struct {
	stdout, stderr string
	err            error
	requests       []llmtest.Request
}

func ordersFolder(t *testing.T) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "orders.csv"), []byte("id,amount\n1,10\n2,20\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func askWith(t *testing.T, reply string, args ...string) asked {
	return askReplying(t, []llmtest.Reply{{Text: reply}}, args...)
}

func askReplying(t *testing.T, replies []llmtest.Reply, args ...string) asked {
	return askTyping(t, nil, replies, args...)
}

func askTyping(t *testing.T, keyboard *bufio.Reader, replies []llmtest.Reply, args ...string) asked {
	model := llmtest.Start(replies...)
	defer model.Close()
	t.Setenv("HEADRACE_MODEL", "custom/tiny")
	t.Setenv("HEADRACE_BASE_URL", model.URL)
	t.Setenv("HEADRACE_API_KEY", "sk-test")
	got := commandTyping(t, keyboard, append([]string{"ask"}, args...)...)
	got.requests = model.Requests()
	return got
}

func command(t *testing.T, args ...string) asked { return commandTyping(t, nil, args...) }

func commandTyping(t *testing.T, keyboard *bufio.Reader, args ...string) asked {
	var stdout, stderr strings.Builder
	root := (&app{stdout: &stdout, stderr: &stderr, keyboard: keyboard}).rootCommand()
	root.SetArgs(args)
	err := root.ExecuteContext(t.Context())
	return asked{stdout.String(), stderr.String(), err, nil}
}

func TestAskPrintsCodeUsageAndRows(t *testing.T) {
	got := askWith(t, largeOrders, "large orders", "--data", ordersFolder(t), "--format", "json", "--show-sent")
	var printed struct {
		Code    string
		Usage   agent.Usage
		Columns []jsonColumn
		Rows    json.RawMessage
	}
	if err := errors.Join(got.err, json.Unmarshal([]byte(got.stdout), &printed)); err != nil {
		t.Fatal(err, got.stdout)
	}
	usage := agent.Usage{Rounds: 1, InputTokens: llmtest.InputTokens, OutputTokens: llmtest.OutputTokens}
	if !strings.HasPrefix(printed.Code, "import flowfile as ff\n") || !strings.Contains(printed.Code, largeOrders) ||
		printed.Usage != usage || len(printed.Columns) != 2 || string(printed.Rows) != "[[2,20]]" {
		t.Error(got.stdout)
	}
	if request := got.requests[0]; !strings.Contains(got.stderr, request.Body) || request.Header.Get("Authorization") != "Bearer sk-test" {
		t.Errorf("showed %s, and sent %+v", got.stderr, request)
	}
}

func TestAskBuildsOnAFileAndWritesNothing(t *testing.T) {
	dir, from := ordersFolder(t), filepath.Join(t.TempDir(), "flow.py")
	original := "import flowfile as ff\n" + largeOrders + "\nlarge.write_csv(\"large.csv\")\n"
	if err := os.WriteFile(from, []byte(original), 0o600); err != nil {
		t.Fatal(err)
	}
	got := askWith(t, `n = large.select(how_many=ff.len())`, "count them", "--data", dir, "--from", from)
	if got.err != nil || !strings.Contains(got.stdout, largeOrders) || !strings.Contains(got.stdout, "UInt32") {
		t.Errorf("%+v", got)
	}
	files, _ := os.ReadDir(dir)
	if after, _ := os.ReadFile(from); len(files) != 1 || string(after) != original {
		t.Errorf("the folder holds %v, and the file %s", files, after)
	}
}

func TestAskSaysWhyThereIsNoResult(t *testing.T) {
	dir := ordersFolder(t)
	for reply, want := range map[string]string{
		"cannot: no salary column":              "No such column or file: no salary column",
		largeOrders + "\nx = large.collect()\n": ">   3 | x = large.collect()",
		"":                                      "empty",
	} {
		if got := askWith(t, reply, "anything", "--data", dir); !errors.Is(got.err, errReported) || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("want %q: %v, %s%s", want, got.err, got.stdout, got.stderr)
		}
	}
	for want, args := range map[string][]string{
		"needs a model":  {"anything", "--model", ""},
		"needs a region": {"anything", "--model", "bedrock/any"},
		"is empty":       {" "},
		"cannot read":    {"anything", "--data", filepath.Join(dir, "missing")},
	} {
		if got := askWith(t, largeOrders, args...); got.err == nil || !strings.Contains(got.err.Error(), want) || len(got.requests) > 0 {
			t.Errorf("want %q: %v", want, got.err)
		}
	}
}

func TestAskWarnsOfAGuessThatMatchesNothing(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "orders.csv"), []byte("id,city\n1,Paris\n2,Oslo\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, way := range [][]string{nil, {"--agent", "live"}, {"--agent", "staged"}, {"--agent", "single"}} {
		got := askWith(t, `x = ff.read_csv("orders.csv").filter(ff.col("city") == "paris")`, append(way, "in paris", "--data", dir)...)
		if got.err != nil || !strings.Contains(got.stderr, `"Paris"`) {
			t.Errorf("%v: %v\n%s", way, got.err, got.stderr)
		}
	}
}

func TestAskRunsNoCodeStepOfTheModel(t *testing.T) {
	got := askWith(t, `x = ff.read_csv("orders.csv").sql("SELECT 6 * 7 AS n FROM self")`, "go", "--data", ordersFolder(t), "--agent", "single")
	if got.err == nil || strings.Contains(got.stdout, "42") || !strings.Contains(got.stderr, "was not run") {
		t.Errorf("%v\n%s%s", got.err, got.stdout, got.stderr)
	}
}
