package conformance

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/engine"
	"headrace/server/internal/runner"
	"headrace/shared/diag"
)

var (
	pipelines *runner.Runner
	// dataFolder is unconfined, as on the command line.
	dataFolder = &connect.Folder{Dir: filepath.Join("testdata", "data"), Unconfined: true}
	// defaultEngine is where programs run. With the build tag spark, startEngine makes that a cluster.
	defaultEngine string
	startEngine   = func() (address string, stop func()) { return "", func() {} }
)

func TestMain(m *testing.M) {
	engine.ServeIfChild()
	var stop func()
	defaultEngine, stop = startEngine()
	defer stop()
	pipelines = runner.New(runner.Config{KeepSpare: true, Drivers: exampleDrivers})
	defer pipelines.Close()
	m.Run()
}

// run returns the result of a program. A failed check is described by its diagnostics.
func run(ctx context.Context, folder *connect.Folder, text string) (table, error) {
	return runRequest(ctx, runner.Request{Folder: folder, Text: text})
}

func runRequest(ctx context.Context, request runner.Request) (table, error) {
	request.DefaultEngine = defaultEngine
	outcome := pipelines.Run(ctx, request, runner.RunOptions{Head: math.MaxInt32})
	failure := outcome.Record.Failure
	switch {
	case failure == nil:
		return tableOf(outcome.Page)
	case failure.Class == runner.ClassCheck && outcome.Program != nil:
		for _, d := range outcome.Program.Diagnostics {
			if d.Severity != diag.Warning {
				return table{}, refusal{d}
			}
		}
	}
	return table{}, failure
}

// refusal is the diagnostic that kept a program from running.
type refusal struct{ diag.Diagnostic }

func (r refusal) Error() string { return r.Message.String() + " [" + r.Code + "]" }

// eachProgram runs test on every program in a folder of testdata, with the JSON file beside it.
func eachProgram[Want any](t *testing.T, folder string, test func(t *testing.T, text string, want Want)) {
	paths, err := filepath.Glob(filepath.Join("testdata", folder, "*.py"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no programs in %s: %v", folder, err)
	}
	for _, path := range paths {
		stem := strings.TrimSuffix(path, ".py")
		t.Run(filepath.Base(stem), func(t *testing.T) {
			t.Parallel()
			var want Want
			if err := decode(readFile(t, stem+".json"), &want); err != nil {
				t.Fatal(err)
			}
			test(t, string(readFile(t, path)), want)
		})
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestCases(t *testing.T) { eachProgram(t, "cases", testCase) }

func testCase(t *testing.T, text string, want table) {
	requireResult(t, text, want)
	checked, err := pipelines.Check(t.Context(), runner.Request{Folder: dataFolder, Text: text})
	if err != nil {
		t.Fatal(err)
	}
	if diag.HasErrors(checked.Program.Diagnostics) {
		t.Fatalf("check: %v", checked.Program.Diagnostics)
	}
	if difference := want.columnDifference(columnsOf(checked.Program.Result.Schema.Columns)); difference != "" {
		t.Fatal("check:", difference)
	}
}

func requireResult(t *testing.T, text string, want table) {
	t.Helper()
	got, err := run(t.Context(), dataFolder, text)
	if err != nil {
		t.Fatal(err)
	}
	if difference := want.columnDifference(got.Columns); difference != "" {
		t.Fatal(difference)
	}
	if difference := want.rowDifference(got.Rows); difference != "" {
		t.Fatal(difference)
	}
}

func TestRefusals(t *testing.T) {
	type wantedError struct {
		Line     int      `json:"line"`
		Mentions []string `json:"mentions"`
		Simple   bool     `json:"simple"`
	}
	eachProgram(t, "refusals", func(t *testing.T, text string, want wantedError) {
		checked, err := pipelines.Check(t.Context(), runner.Request{Folder: dataFolder, Text: text, Simple: want.Simple})
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range checked.Program.Diagnostics {
			line, _ := diag.Position(text, d.Span.Start)
			lacks := func(word string) bool {
				return !strings.Contains(strings.ToLower(d.Message.String()), strings.ToLower(word))
			}
			if d.Severity == diag.Error && line == want.Line && !slices.ContainsFunc(want.Mentions, lacks) {
				return
			}
			t.Logf("line %d: %s: %s", line, d.Severity, d.Message)
		}
		t.Errorf("want an error on line %d that mentions %q", want.Line, want.Mentions)
	})
}
