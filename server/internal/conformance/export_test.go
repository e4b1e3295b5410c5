package conformance

import (
	"cmp"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/export"
	"headrace/server/internal/runner"
	"headrace/server/internal/testprog"
	"headrace/shared/ops"
)

var (
	exportCorpus = flag.String("corpus", "testdata", "a folder with cases/ and data/, for TestExportedCorpus")
	exportCases  = flag.Int("cases", 25, "how many of its cases to export; 0 for all")
)

// exporter exports pipelines, and runs what comes of them in a folder.
type exporter struct {
	folder *connect.Folder
	python *oracle
}

func newExporter(t *testing.T, dir string) exporter {
	t.Helper()
	python := os.Getenv("HEADRACE_PYTHON")
	if python == "" {
		testprog.Missing(t, `HEADRACE_PYTHON does not name a Python that has Polars and DuckDB; "task polars" sets one up`)
	}
	e := exporter{&connect.Folder{Dir: dir, Unconfined: true}, &oracle{python: python, dir: dir, script: "exported.py"}}
	t.Cleanup(e.python.stop)
	return e
}

// compare describes how an export's result departs from want, or returns "". An error is the export's refusal.
func (e exporter) compare(t *testing.T, target, text string, inputs map[string]any, want table) (string, error) {
	t.Helper()
	checked, err := pipelines.Check(t.Context(), runner.Request{Folder: e.folder, Text: text, Inputs: inputs, Exact: true})
	language, unknown := export.Find(target)
	if err := errors.Join(err, unknown); err != nil {
		t.Fatal(err)
	}
	code, err := language.Export(export.Pipeline{Program: checked.Program, Facts: checked.Facts, Inputs: inputs})
	if err != nil {
		return "", err
	}
	got := e.python.ask(code, 0)
	for i := range got.Columns[:min(len(got.Columns), len(want.Columns))] {
		got.Columns[i].Type = cmp.Or(got.Columns[i].Type, want.Columns[i].Type) // SQL has types of its own
	}
	return cmp.Or(got.Dropped, want.columnDifference(got.Columns), want.rowDifference(got.Rows)), nil
}

func TestExportedCorpus(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(*exportCorpus, "cases", "*.py"))
	if *exportCases > 0 {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
		paths = paths[:min(len(paths), *exportCases)]
	}
	e := newExporter(t, filepath.Join(*exportCorpus, "data"))
	for _, target := range []string{"polars", "sql"} {
		same, refused := 0, 0
		for _, path := range paths {
			var want table
			if err := decode(readFile(t, strings.TrimSuffix(path, ".py")+".json"), &want); err != nil {
				t.Fatal(err)
			}
			switch difference, err := e.compare(t, target, string(readFile(t, path)), nil, want); {
			case err != nil:
				refused++
				t.Logf("%s refuses %s: %v", target, filepath.Base(path), err)
			case difference != "":
				t.Errorf("%s, %s: %s", target, filepath.Base(path), difference)
			default:
				same++
			}
		}
		t.Logf("%s: of %d cases, %d give the same rows and %d are refused", target, len(paths), same, refused)
		if same < len(paths)*8/10 || same == 0 {
			t.Errorf("%s: too few cases were exported", target)
		}
	}
}

var untidyFiles = map[string]string{
	"plain.csv":    "id,name,day,amount\n1,ant,2024-01-31,1.5\n2,,2024-02-29,\n3,\"b,ee\",2024-03-01,-2.25\n",
	"german.csv":   "Monthly report\n\nid;day;amount;ok\n007;31.01.2024;1.234,50;true\n;;;\n008;01.02.2024;2,25;FALSE\n",
	"gaps.csv":     "a,b\n1,x\n\n2,y\n\n",
	"padded.csv":   "a , b , at\n1 , x , 31/01/2024 09:30\n2 , y , 01/02/2024 10:00\n",
	"total.csv":    "a,b\n1,NA\n2,5\nTotal,5\n",
	"twice.csv":    "a,a,\n1,2,3\n",
	"parts/1.csv":  "a,b\n1,x\n",
	"parts/2.csv":  "a,b\n2,y\n",
	"lines.ndjson": "{\"a\": 1, \"d\": \"2024-01-31\"}\n{\"a\": 2, \"t\": [1]}\n",
	"array.json":   `[{"a": 1, "b": {"c": "x"}}, {"a": null, "b": {"c": "y"}}]`,
}

// TestExportsMatchHeadrace covers what FlowFrame has and Polars lacks, for which the corpus has no case.
func TestExportsMatchHeadrace(t *testing.T) {
	dir := t.TempDir()
	for name, text := range untidyFiles {
		if err := errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	e, inputs := newExporter(t, dir), map[string]any{"since": "2024-02-01"}
	const start = "import flowfile as ff\nsince = ff.param('since', ff.Date)\nrows = ff.read_csv('plain.csv', description='All')\n"
	for _, c := range []struct{ code, refusedBy, mention string }{
		{code: `df = ff.read_csv("german.csv")`},
		{code: `df = ff.read_csv("gaps.csv")`},
		{code: `df = ff.read_csv("padded.csv")`},
		{code: `df = ff.read_csv("twice.csv")`, refusedBy: "sql", mention: "empty name"},
		{code: `df = ff.read_csv("total.csv", skip_footer=1, null_values="NA")`},
		{code: `df = ff.read_csv("parts")`},
		{code: `df = ff.read_csv("plain.csv", columns=["day", "id"], n_rows=2, row_index_name="n")`},
		{code: `df = ff.read_csv("plain.csv", has_header=False)`},
		{code: `df = ff.read_ndjson("lines.ndjson")`},
		{code: `df = ff.read_json("array.json")`},
		{code: `df = rows.filter(ff.col("day") >= since).head(ff.param("top", ff.Int64, 1))`},
		{code: "limit = 0\nyes, no = rows.filter_split(flowfile_formula=f'[amount] > {limit}')\npl = no.concat(yes)\nprint(pl.shape)\nprint(pl)"},
		{code: `df = rows.with_columns(two=ff.lit(2), flowfile_formulas=["[id] * [two]", "if 'a' in [name] then left([name], [x]) else 'it' endif"], output_column_names=["x", "y"], output_column_datatypes=["Int32", None])`},
		{code: `df = rows.text_to_rows("name", "part").dynamic_rename("suffix", suffix="_n", data_type="Numeric")`},
		{code: "from flowfile import col, numeric as numbers\ndf = (\n  rows.select(numbers(), 'name')  # these\n  .pivot(columns='id', index='name', values='amount')\n  .filter(col('name') != 'x')\n)"},
		{code: "rows.write_csv('o.csv', separator=';')\ndf = rows.write_parquet('o.parquet', description='Keep').head(1)"},
		{code: `df = ff.read_parquet("o.parquet")`},
		{code: `df = ff.read_csv("o.csv")`},
		{code: `df = rows.sql("SELECT id // 2 AS half FROM self")`, refusedBy: "polars", mention: "sql is in DuckDB's dialect"},
		{code: `df = rows.sample(2, seed=1)`, refusedBy: "polars", mention: "sample would pick other rows"},
		{code: `df = rows.solve_graph("id", "id")`, refusedBy: "polars", mention: "Polars has no solve_graph"},
		{code: `df = ff.read_csv("plain.csv", encoding="windows-1252")`, refusedBy: "polars sql", mention: "encoding"},
	} {
		text := start + c.code + "\n"
		want, err := runRequest(t.Context(), runner.Request{Folder: e.folder, Text: text, Inputs: inputs, NoWrites: true})
		if want.Ordered = true; err != nil {
			t.Fatalf("%s: %v", c.code, err)
		}
		for _, target := range []string{"polars", "sql"} {
			difference, err := e.compare(t, target, text, inputs, want)
			if refuses := slices.Contains(strings.Fields(c.refusedBy), target); refuses != (err != nil) || err != nil && !strings.Contains(err.Error(), c.mention) {
				t.Errorf("%s, %s: the refusal is %v", target, c.code, err)
			} else if difference != "" {
				t.Errorf("%s, %s: %s", target, c.code, difference)
			}
		}
	}
}

func TestExportedFormulas(t *testing.T) {
	const table = `import flowfile as ff
df = ff.from_dict({"id": [1, 2, 3], "customer": ["north", " Ünited ", None], "amount": [0.5, -0.25, None]}).with_columns(day=ff.date(2024, 1, 28 + ff.col("id")))
`
	e := newExporter(t, dataFolder.Dir)
	var formulas []string
	for _, op := range ops.All() {
		if lacked := slices.Contains([]string{"is_string", "string_similarity", "random_int"}, op.Method()); op.Receiver() == "formula" && !lacked {
			formulas = append(formulas, op.Example)
		}
	}
	text := table + "df = df.with_columns(flowfile_formulas=" + encode(formulas) + ", output_column_names=" + encode(formulas) + ")"
	want, err := run(t.Context(), dataFolder, text)
	if err != nil {
		t.Fatal(err)
	}
	if difference, err := e.compare(t, "polars", text, nil, want); difference != "" || err != nil {
		t.Error(difference, err)
	}
}
