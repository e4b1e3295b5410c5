package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/engine"
	"headrace/server/internal/script"
	"headrace/shared/check"
	"headrace/shared/types"
)

const (
	ordersCSV  = "id,city,amount\n1,Lyon,10\n2,Oslo,25\n3,Lyon,5\n"
	readOrders = "import flowfile as ff\norders = ff.read_csv(\"orders.csv\")\n"
	// pastSample is a number of rows whose file is too long to be read whole for its types.
	pastSample = 400_000
)

func TestMain(m *testing.M) {
	script.ServeIfChild()
	engine.ServeIfChild()
	m.Run()
}

type fixture struct {
	*testing.T
	*Runner
	dir string
}

func setUp(t *testing.T, config Config, orders string) fixture {
	t.Helper()
	f := fixture{T: t, Runner: New(config), dir: t.TempDir()}
	t.Cleanup(f.Close)
	f.write("orders.csv", orders)
	return f
}

func (f fixture) write(name, content string) {
	f.Helper()
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o600); err != nil {
		f.Fatal(err)
	}
}

func (f fixture) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(f.dir, name))
	return string(content)
}

func (f fixture) request(steps string) Request {
	return Request{Folder: &connect.Folder{Dir: f.dir}, Text: readOrders + steps}
}

func (f fixture) run(steps string, options RunOptions) *Outcome {
	return f.Runner.Run(f.Context(), f.request(steps), options)
}

func (f fixture) wantRows(outcome *Outcome, want string) {
	f.Helper()
	if outcome.Record.Status != Succeeded {
		f.Fatalf("%s: %v", outcome.Record.Status, outcome.Record.Failure)
	}
	if got := pageText(outcome.Page); got != want {
		f.Errorf("got rows %s, want %s", got, want)
	}
}

func (f fixture) wantFiles(want ...string) {
	f.Helper()
	if got := fileNames(f.dir); !slices.Equal(got, want) {
		f.Errorf("the folder holds %v, want %v", got, want)
	}
}

func fileNames(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func pageText(page *Page) string {
	encoded, _ := json.Marshal(page.Rows)
	return string(encoded)
}

func stageNames(record Record) (names []string) {
	for _, stage := range record.Stages {
		names = append(names, stage.Name)
	}
	return names
}

func manyOrders(rows int, last string) string {
	var text strings.Builder
	text.WriteString("id,city,amount\n")
	for i := range rows {
		fmt.Fprintf(&text, "%d,City number %d,1\n", i, i%7)
	}
	return text.String() + last
}

func TestSavedFactsFollowTheFile(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	request := f.request(`wide = orders.pivot("city", index="id", values="amount")`)
	for _, c := range []struct{ orders, want string }{
		{"", "id Lyon Oslo"},
		{"id,city,amount\n1,Bern,2\n", "id Bern"},
	} {
		if c.orders != "" {
			f.write("orders.csv", c.orders)
		}
		checked, err := f.Check(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(checked.Program.Result.Schema.Names(), " "); got != c.want || len(checked.Facts) != 2 {
			t.Errorf("got columns %s from %d facts, want %s from 2", got, len(checked.Facts), c.want)
		}
		request.Facts = checked.Facts
	}
}

func TestPivotOverTooManyValuesIsRefused(t *testing.T) {
	f := setUp(t, Config{}, manyOrders(maxFactRows+1, ""))
	checked, err := f.Check(t.Context(), f.request(`wide = orders.pivot("id", index="city", values="amount")`))
	if err != nil {
		t.Fatal(err)
	}
	if found := checked.Program.Diagnostics; len(found) != 1 || found[0].Code != "too-many-columns" {
		t.Errorf("got %v", found)
	}
}

func TestFailureBeforeAPivotNamesItsStep(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	checked, err := f.Check(t.Context(), f.request(`codes = orders.with_columns(ff.col("city").cast(ff.Int64))
wide = codes.pivot("city", index="id", values="amount")`))
	if err != nil {
		t.Fatal(err)
	}
	message := checked.Program.Diagnostics[0].Message.Masked(func(string) string { return "?" })
	if !strings.HasPrefix(message, `with_columns on line 3 failed: the value "?"`) {
		t.Errorf("got %s", message)
	}
}

func TestPreview(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	request := f.request("ids = orders.select(\"id\")\nids.write_csv(\"ids.csv\")\nbad = orders.select(\"nope\")")
	for _, c := range []struct {
		options View
		rows    string
		total   int64
	}{
		{View{Limit: 2}, "[[1],[2]]", -1},
		{View{Limit: 2, Count: true}, "[[1],[2]]", 3},
		{View{Offset: 2, Limit: 2}, "[[3]]", 3},
		{View{Offset: 9, Limit: 2, Count: true}, "[]", 3},
	} {
		c.options.Frame = func(program *check.Program) *check.Frame { return program.Steps[2].Outputs[0] }
		outcome := f.Preview(t.Context(), request, c.options)
		if f.wantRows(outcome, c.rows); outcome.Page.Total != c.total {
			t.Errorf("%s: got a total of %d, want %d", c.rows, outcome.Page.Total, c.total)
		}
	}
	f.wantFiles("orders.csv")
	if failure := f.Preview(t.Context(), request, View{}).Record.Failure; failure == nil || failure.Class != ClassCheck {
		t.Errorf("previewing the broken step gave %v", failure)
	}
}

func TestWritersShareTheirUpstream(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	outcome := f.run(`drawn = orders.sql("SELECT random() AS r FROM self")
drawn.write_csv("a.csv")
drawn.head(5).write_csv("b.csv")
result = orders.select(ff.len())`, RunOptions{Head: 5})
	f.wantRows(outcome, "[[3]]")
	if a, b := f.read("a.csv"), f.read("b.csv"); a == "" || a != b {
		t.Errorf("the writers saw different draws:\n%s\n%s", a, b)
	}
	if want := []Written{{Path: "a.csv", Rows: 3}, {Path: "b.csv", Rows: 3}}; !slices.Equal(outcome.Record.Written, want) {
		t.Errorf("got %v", outcome.Record.Written)
	}
}

func TestPipelineMayReplaceItsSource(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	f.wantRows(f.run("orders.head(1).write_csv(\"orders.csv\")\nn = orders.select(ff.len())", RunOptions{Head: 1}), "[[3]]")
	if got := f.read("orders.csv"); got != "id,city,amount\n1,Lyon,10\n" {
		t.Errorf("got %q", got)
	}
}

func TestFailureWritesNothing(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	f.write("old.csv", "kept")
	outcome := f.run(`orders.write_csv("old.csv")
orders.write_parquet("new.parquet")
bad = orders.select(ff.col("city").cast(ff.Int64))`, RunOptions{Keep: filepath.Join(f.dir, "result")})
	if outcome.Record.Status != Failed || outcome.Table != nil || f.read("old.csv") != "kept" {
		t.Errorf("got %+v, and old.csv holds %q", outcome.Record, f.read("old.csv"))
	}
	f.wantFiles("old.csv", "orders.csv")
}

func TestFailureNamesStepAndMarksValue(t *testing.T) {
	f := setUp(t, Config{}, "id,city,amount\n1,HR:cast:0:Secret,4611686018427387904\n")
	for _, c := range []struct{ step, class, value string }{
		{`with_columns(ff.col("city").cast(ff.Int64))`, "cast", "HR:cast:0:Secret"},
		{`sql("SELECT id, city::DATE AS city, amount FROM self")`, ClassData, "HR:cast:0:Secret"},
		{`with_columns(ff.col("amount") * 4)`, ClassData, "4611686018427387904"},
	} {
		failure := f.run("a = orders.filter(ff.col(\"id\") > 0)\nb = a."+c.step+"\nc = b.sort(\"id\")", RunOptions{}).Record.Failure
		if failure == nil || failure.Step == nil {
			t.Fatalf("%s: got %v", c.step, failure)
		}
		if failure.Class != c.class || failure.Step.Index != 2 || failure.Step.Line != 4 || !strings.Contains(failure.Error(), c.value) {
			t.Errorf("%s: got %q of class %s at %+v", c.step, failure, failure.Class, failure.Step)
		}
		if masked := failure.Message.Masked(func(string) string { return "" }); strings.Contains(masked, c.value) {
			t.Errorf("%s: a model would see %q", c.step, masked)
		}
	}
}

func TestWrongGuessIsRetriedOnce(t *testing.T) {
	f := setUp(t, Config{}, manyOrders(pastSample, "0,Late,1.5\n"))
	request := f.request(`total = orders.select(ff.col("amount").sum())`)
	guessed, err := f.Check(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	request.Facts = guessed.Facts
	for _, checks := range []int{2, 1} { // the second run knows better than the saved guess
		outcome := f.Runner.Run(t.Context(), request, RunOptions{Head: 1})
		f.wantRows(outcome, fmt.Sprintf("[[%d.5]]", pastSample+1))
		if got := strings.Count(strings.Join(stageNames(outcome.Record), " "), "check"); got != checks {
			t.Errorf("got stages %v, want %d checks", stageNames(outcome.Record), checks)
		}
	}
}

func TestPredictionFromAGuessIsRevised(t *testing.T) {
	f := setUp(t, Config{}, manyOrders(pastSample, "0,Late,1.5\n"))
	f.wantRows(f.run(`most = orders.sql("SELECT max(amount) AS most FROM self")`, RunOptions{Head: 1}), "[[1.5]]")
}

func TestCancelLeavesNothing(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	ctx, cancel := context.WithCancel(t.Context())
	reports := 0
	outcome := f.Runner.Run(ctx, f.request(`ff.sql("FROM range(1000000000000)").write_csv("endless.csv")`), RunOptions{
		Progress: func(progress Progress) {
			if strings.HasPrefix(progress.Stage, "write") {
				if reports++; reports == 2 { // the second comes from the running query
					cancel()
				}
			}
		},
	})
	if outcome.Record.Status != Cancelled {
		t.Errorf("got %+v", outcome.Record)
	}
	f.wantFiles("orders.csv")
	if left := fileNames(temp); left != nil {
		t.Errorf("%v is left", left)
	}
}

func TestOutOfMemoryEndsOnlyThatRun(t *testing.T) {
	f := setUp(t, Config{MemoryLimit: 64 << 20, KeepSpare: true}, ordersCSV)
	failure := f.run(`all = ff.sql("SELECT len(list(range)) AS n FROM range(100000000)")`, RunOptions{}).Record.Failure
	if failure == nil || failure.Class != ClassMemory || failure.Step.Line != 3 {
		t.Errorf("got %+v", failure)
	}
	f.wantRows(f.run(`n = orders.select(ff.len())`, RunOptions{Head: 1}), "[[3]]")
}

func TestPanicEndsOnlyThatRun(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	outcome := f.Preview(t.Context(), f.request(""), View{Frame: func(*check.Program) *check.Frame { panic("bug") }})
	if failure := outcome.Record.Failure; failure == nil || failure.Class != ClassInternal {
		t.Errorf("got %+v", outcome.Record)
	}
}

func TestProfile(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	outcome := f.run(`lyon = orders.filter(ff.col("city") == "Lyon")
unused = orders.head(1)
both = ff.concat([orders, lyon]).select("id")`, RunOptions{Head: 9, Profile: true})
	f.wantRows(outcome, "[[1],[2],[3],[1],[3]]")
	var got []string
	for _, step := range outcome.Record.Steps {
		got = append(got, fmt.Sprint(step.Step.Op, "=", step.Rows))
	}
	if want := "read_csv=3 filter=2 concat=5 select=5"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestStreamCrossesPartsInOrder(t *testing.T) {
	f := setUp(t, Config{}, manyOrders(pastSample, ""))
	seen := 0
	outcome := f.run("", RunOptions{Stream: func(_ []types.Column, rows iter.Seq2[json.RawMessage, error]) error {
		for row, err := range rows {
			if err != nil || !bytes.HasPrefix(row, fmt.Appendf(nil, "[%d,", seen)) {
				return fmt.Errorf("row %d is %s: %w", seen, row, err)
			}
			seen++
		}
		return nil
	}})
	if outcome.Record.Failure != nil || seen != pastSample {
		t.Errorf("got %d rows and %v", seen, outcome.Record.Failure)
	}
}

func TestKeptResult(t *testing.T) {
	f := setUp(t, Config{}, manyOrders(headCells, ""))
	outcome := f.run(`big = orders.select("id", wide=ff.col("id").cast(ff.Int128) * 9223372036854775807)`,
		RunOptions{Keep: filepath.Join(t.TempDir(), "re[s]ult")})
	if outcome.Table == nil {
		t.Fatal(outcome.Record.Failure)
	}
	for offset, want := range map[int64]string{
		2:     "[[2,18446744073709551614],[3,27670116110564327421]]",
		9999:  "[[9999,92224496996510903294193]]",
		20000: "[]",
	} {
		page, err := f.Page(t.Context(), *outcome.Table, View{Offset: offset, Limit: 2})
		if err != nil || page.Total != headCells || pageText(page) != want {
			t.Errorf("at %d: got %+v, %v", offset, page, err)
		}
	}
	for format, start := range map[string]string{"csv": "id,wide\n0,0\n1,9223372036854775807\n", "parquet": "PAR1", "xlsx": "PK"} {
		var file strings.Builder
		if err := f.Export(t.Context(), *outcome.Table, format, &file); err != nil || !strings.HasPrefix(file.String(), start) {
			t.Errorf("%s: got %.40q, %v", format, file.String(), err)
		}
	}
}

func TestCells(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	outcome := f.run(`r = ff.sql("SELECT 0.1::FLOAT a, 1000000.5::FLOAT b, 'null' c, NULL::INT d, ['x'] e, 1.50 f")`, RunOptions{Head: 1})
	if outcome.Page == nil {
		t.Fatal(outcome.Record.Failure)
	}
	if got, _ := json.Marshal(outcome.Page.Cells()); string(got) != `[["0.1","1000000.5","null",null,"[\"x\"]","1.50"]]` {
		t.Errorf("got %s", got)
	}
}
