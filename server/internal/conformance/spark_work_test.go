//go:build spark

package conformance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/runner"
	"headrace/server/internal/spark"
	"headrace/shared/check"
)

const sparkPreamble = "import flowfile as ff\nfrom flowfile import col\n"

// workbench is a folder that this machine and the cluster share.
type workbench struct {
	*testing.T
	folder *connect.Folder
}

func newWorkbench(t *testing.T, files ...string) workbench {
	w := workbench{t, &connect.Folder{Dir: t.TempDir()}}
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(w.folder.Dir, files[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(files[i+1]), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

func (w workbench) request(engine, code string) runner.Request {
	return runner.Request{Folder: w.folder, Text: sparkPreamble + code, Engine: engine}
}

func (w workbench) rows(engine, code string) table {
	w.Helper()
	got, err := runRequest(w.Context(), w.request(engine, code))
	if err != nil {
		w.Fatalf("%s: %v", code, err)
	}
	got.Ordered = true
	return got
}

func (w workbench) requireSame(want, got table) {
	w.Helper()
	if difference := want.columnDifference(got.Columns) + want.rowDifference(got.Rows); difference != "" {
		w.Error(difference)
	}
}

func (w workbench) sameOnBoth(code string) {
	w.Helper()
	w.requireSame(w.rows(check.LocalEngine, code), w.rows(defaultEngine, code))
}

func (w workbench) run(code string) runner.Record {
	return pipelines.Run(w.Context(), w.request(defaultEngine, code), runner.RunOptions{}).Record
}

func (w workbench) requireSaved(code string, rows int64) {
	w.Helper()
	if record := w.run(code); record.Failure != nil || record.Written[0].Rows != rows {
		w.Fatalf("%s: %v %v, want %d rows saved", code, record.Failure, record.Written, rows)
	}
}

func (w workbench) requireFailure(code, class, words string) *runner.Failure {
	w.Helper()
	record := w.run(code)
	if failure := record.Failure; failure == nil || failure.Class != class || !strings.Contains(failure.Error(), words) || record.Written != nil {
		w.Fatalf("%s: got %#v and wrote %v, want a failure of class %s that says %q", code, failure, record.Written, class, words)
	}
	return record.Failure
}

func lines(count int, line func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

func TestSparkReadsTextAsThisMachineDoes(t *testing.T) {
	start := "id,code,note,day\n" + lines(5000, func(i int) string { return fmt.Sprintf("%d,%d,n%d,2024-01-02", i, i, i) })
	objects := lines(5000, func(i int) string { return fmt.Sprintf(`{"z": %d, "a": {"b": [1]}}`, i) })
	for name, text := range map[string]string{
		"quotes.csv":   "a,b,c\n1,\"\",\" x \"\n2,,\"say \"\"hi\"\", \\n\"\n3,\"two\nlines\",${HOME}\n",
		"fraction.csv": start + "1.5,1,n,2024-01-02\n",
		"zeros.csv":    start + "1,007,n,2024-01-02T10:00:00\n",
		"break.csv":    start + "1,1,\"two\nlines\",2024-01-02\n",
		"late.ndjson":  objects + `{"z": 0.5, "m": "new", "a": {"c": true}}` + "\n",
		"array.json":   "[\n" + strings.ReplaceAll(objects, "\n", ",\n") + `{"z": null}]`,
	} {
		t.Run(name, func(t *testing.T) {
			_, format, _ := strings.Cut(name, ".")
			newWorkbench(t, name, text).sameOnBoth(fmt.Sprintf("df = ff.read_%s(%q).tail(3)", format, name))
		})
	}
	t.Run("folder", func(t *testing.T) {
		newWorkbench(t, "in/a.csv", "n,s\n1,a\n", "in/b.csv", "n,s\n2,the larger\n3,file\n").sameOnBoth(`df = ff.read_csv("in/*.csv").with_row_index()`)
	})
	t.Run("ragged", func(t *testing.T) {
		newWorkbench(t, "a.csv", start+"1,2,3,2024-01-02,5\n").requireFailure(`df = ff.read_csv("a.csv").select(col("id").sum())`, runner.ClassCheck, "a.csv")
	})
}

const mixedRows = `from datetime import date, datetime
df = ff.from_dict({"n": [3, None, 1], "x": [1e-7, 12345678.5, None], "s": ["a,\"b\"", "", None], "ok": [True, None, False],
    "day": [date(2024, 2, 29), None, date(1999, 1, 1)], "at": [datetime(2024, 2, 29, 1, 2, 3, 456), None, datetime(1999, 1, 1)]})
`

func TestSparkSavesWhatThisMachineDoes(t *testing.T) {
	for _, format := range []string{"parquet", "csv", "ndjson"} {
		t.Run(format, func(t *testing.T) {
			w := newWorkbench(t)
			read := func(engine, path string) table {
				return w.rows(engine, fmt.Sprintf("df = ff.read_%s(%q)", format, path))
			}
			w.rows(check.LocalEngine, mixedRows+fmt.Sprintf(`df.write_%s("here.%[1]s")`, format))
			w.requireSaved(mixedRows+fmt.Sprintf(`df.head(1).write_%s("there")`, format), 1)
			w.requireSaved(mixedRows+fmt.Sprintf(`df.write_%s("there")`, format), 3)
			w.requireSame(read(check.LocalEngine, "here."+format), read(check.LocalEngine, "there/part-*"))
			w.requireSame(read(check.LocalEngine, "here."+format), read(defaultEngine, "there"))
		})
	}
}

func TestSparkLosesNothing(t *testing.T) {
	w := newWorkbench(t, "mine/notes.txt", "keep")
	const bad = `bad = df.select(col("s").cast(ff.Int64))` + "\ndf2 = df\n"
	w.requireSaved(mixedRows+`df.write_parquet("out")`, 3)
	w.requireFailure(mixedRows+bad+`bad.write_parquet("out")`, "cast", "does not fit")
	w.requireFailure(mixedRows+bad+`df.head(1).write_parquet("out"); bad.write_parquet("other")`, "cast", "does not fit")
	w.requireFailure(`ff.read_parquet("out").head(1).write_parquet("out")`, runner.ClassCheck, "what it is reading")
	w.requireSame(w.rows(check.LocalEngine, mixedRows), w.rows(defaultEngine, `df = ff.read_parquet("out")`))
	w.requireFailure(mixedRows+`df.write_parquet("mine")`, runner.ClassFile, "would delete them")
	readFile(t, filepath.Join(w.folder.Dir, "mine", "notes.txt"))
}

// atStage runs code, and calls act as a stage begins.
func (w workbench) atStage(ctx context.Context, request runner.Request, stage string, act func()) runner.Record {
	return pipelines.Run(ctx, request, runner.RunOptions{Progress: func(p runner.Progress) {
		if p.Stage == stage {
			act()
		}
	}}).Record
}

func TestSparkAlwaysHasAWholeOutput(t *testing.T) {
	w := newWorkbench(t)
	replace := func(rows int) string { return mixedRows + fmt.Sprintf(`df.head(%d).write_parquet("out")`, rows) }
	requireRows := func(path string, rows int) {
		t.Helper()
		w.requireSame(w.rows(check.LocalEngine, mixedRows+fmt.Sprintf("df = df.head(%d)", rows)),
			w.rows(check.LocalEngine, fmt.Sprintf("df = ff.read_parquet(%q)", path+"/part-*")))
	}
	w.requireSaved(replace(1), 1)
	for _, want := range []struct {
		stage  string
		status runner.Status
		rows   int
	}{{"compute out", runner.Cancelled, 1}, {"write out", runner.Succeeded, 2}} {
		ctx, cancel := context.WithCancel(t.Context())
		if record := w.atStage(ctx, w.request(defaultEngine, replace(2)), want.stage, cancel); record.Status != want.status {
			t.Fatalf("cancelled at %s: %s: %v", want.stage, record.Status, record.Failure)
		}
		requireRows("out", want.rows)
		if spares, _ := filepath.Glob(filepath.Join(w.folder.Dir, ".out*", "*.parquet")); spares != nil {
			t.Errorf("cancelled at %s, it left %v", want.stage, spares)
		}
	}

	cluster, _ := spark.FromAddress(defaultEngine, "")
	link, cut := relay(t, cluster.Address(), nil)
	failure := w.atStage(t.Context(), w.request(fmt.Sprintf("sc://127.0.0.1:%d/;token=%s", link, cluster.Token), replace(3)), "write out", cut).Failure
	if failure == nil || failure.Class != runner.ClassConnection || !strings.Contains(failure.Hint.String(), `".out.headrace-new"`) {
		t.Fatalf("with the cluster lost: %+v", failure)
	}
	requireRows(".out.headrace-new", 3)
}

func TestSparkCatalog(t *testing.T) {
	w, name := newWorkbench(t), fmt.Sprintf(`"default.mixed_%d"`, os.Getpid())
	read := "df = ff.read_catalog_table(" + name + `).sort("n")`
	w.requireFailure(read, runner.ClassCheck, "the cluster has no table")
	w.requireSaved(mixedRows+"df.head(1).write_catalog_table("+name+")", 1)
	w.requireSaved(mixedRows+"df.head(2).write_catalog_table("+name+")", 2)
	w.requireFailure(strings.Replace(read, `").sort`, `_headrace_new").sort`, 1), runner.ClassCheck, "the cluster has no table")
	w.requireSaved(mixedRows+"ff.write_catalog_table(df.tail(1), "+name+`, write_mode="append")`, 1)
	w.requireFailure(mixedRows+"df.write_catalog_table("+name+`, write_mode="error")`, runner.ClassFile, "the table exists")
	w.requireSame(w.rows(check.LocalEngine, mixedRows+`df = df.sort("n")`), w.rows(defaultEngine, read))
}

func TestSparkErrorsNameTheirStepAndMarkItsValues(t *testing.T) {
	w := newWorkbench(t)
	failure := w.requireFailure(`df = ff.from_dict({"n": [9123456789012345678]})
df = df.filter(col("n") > 0)
df = df.with_columns(twice=col("n") + col("n"))
df = df.sort("twice")`, runner.ClassData, "overflow")
	if failure.Step == nil || failure.Step.Op != "with_columns" {
		t.Errorf("blamed %+v", failure.Step)
	}
	if shown := failure.Message.Masked(func(string) string { return "" }); shown != "" {
		t.Errorf("a model would see %q", shown)
	}
}

func TestSparkAnswersQuestions(t *testing.T) {
	request := newWorkbench(t).request(defaultEngine, mixedRows)
	found := pipelines.Preview(t.Context(), request, runner.View{Search: "345678.5", Sort: &runner.Sort{Column: 0}, Limit: 10, Compact: true})
	if found.Page == nil || found.Page.Total != 1 {
		t.Errorf("search: %+v %v", found.Page, found.Record.Failure)
	}
	if profiles, outcome := pipelines.Profiles(t.Context(), request, nil, []int{0}); len(profiles) != 1 {
		t.Errorf("profile: %v", outcome.Record.Failure)
	}
}

// manyRows writes files of several partitions each, whose rows are too many to come back.
func manyRows(t *testing.T) workbench {
	w := newWorkbench(t, "big.csv", "id,key,pad\n"+lines(400_000, func(i int) string { return fmt.Sprintf("%d,%d,%s", i, i*7919%1000, strings.Repeat("x", 20)) }))
	w.rows(check.LocalEngine, `df = ff.read_csv("big.csv"); df.write_parquet("big.parquet", compression="uncompressed"); df = df.head(1)`)
	return w
}

func TestSparkKeepsOrderAcrossPartitions(t *testing.T) {
	w := manyRows(t)
	for _, source := range []string{`ff.read_csv("big.csv")`, `ff.read_parquet("big.parquet")`} {
		w.sameOnBoth("df = " + source + `.with_columns(run=col("id").cum_sum().over("key")).filter(col("key") == 7)`)
		w.sameOnBoth("df = " + source + `.group_by("key", maintain_order=True).agg(first=col("id").first(), last=col("id").last())`)
		w.sameOnBoth("df = " + source + `.filter(col("id") % 1000 == 0)`)
		w.sameOnBoth("df = " + source + `.sort("key", maintain_order=True).slice(399_000, 500).drop("pad")`)
	}
	w.requireFailure(`df = ff.read_csv("big.csv")`, runner.ClassTooLarge, "100000 rows")
	preview := pipelines.Preview(t.Context(), w.request(defaultEngine, `df = ff.read_csv("big.csv").select("id")`), runner.View{Offset: 300_000, Limit: 1, Count: true})
	if preview.Page == nil || string(preview.Page.Rows[0]) != "[300000]" || preview.Page.Total != 400_000 {
		t.Errorf("preview: %+v %v", preview.Page, preview.Record.Failure)
	}
}

const pairs = `df = ff.read_csv("big.csv")
pairs = df.join(df.filter(col("id") < %d).select(other="id"), how="cross").group_by("key").agg(n=(col("id") * col("other") %% 7).sum())
pairs.write_parquet("out")`

// whileRunning calls act once the cluster reports progress on the writer.
func (w workbench) whileRunning(ctx context.Context, code string, act func()) runner.Record {
	once := sync.OnceFunc(act)
	return pipelines.Run(ctx, w.request(defaultEngine, code), runner.RunOptions{Progress: func(p runner.Progress) {
		if p.Stage == "write out" && p.Fraction >= 0 {
			once()
		}
	}}).Record
}

func TestSparkCancel(t *testing.T) {
	w := manyRows(t)
	ctx, cancel := context.WithCancel(t.Context())
	if record := w.whileRunning(ctx, fmt.Sprintf(pairs, 400_000), cancel); record.Status != runner.Cancelled {
		t.Fatalf("%s: %v", record.Status, record.Failure)
	}
	w.sameOnBoth(`df = ff.read_csv("big.csv").select(ff.len())`) // which would wait for hours if the cluster were still at it
	if parts, _ := filepath.Glob(filepath.Join(w.folder.Dir, "out", "part-*")); parts != nil {
		t.Errorf("it left %v", parts)
	}
}

// It comes last, since the cluster stays a worker short.
func TestSparkSurvivesALostWorker(t *testing.T) {
	if sparkCluster == nil {
		t.Skip("the cluster is not this test's own")
	}
	w, lost := manyRows(t), false
	code := fmt.Sprintf(pairs, 1000)
	record := w.whileRunning(t.Context(), code, func() { sparkCluster.Workers[0](); lost = true })
	if !lost || record.Status != runner.Succeeded {
		t.Fatalf("lost a worker: %t; %s: %v", lost, record.Status, record.Failure)
	}
	w.requireSame(w.rows(check.LocalEngine, strings.Replace(code, `pairs.write_parquet("out")`, `df = pairs.sort("key")`, 1)),
		w.rows(check.LocalEngine, `df = ff.read_parquet("out").sort("key")`))
}
