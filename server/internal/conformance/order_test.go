package conformance

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/engine"
	"headrace/server/internal/runner"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

const millionRows = 1_000_000

// orderedSteps must each leave `id` ascending. A small table cannot show that, as it fits in one block of one thread.
var orderedSteps = map[string]string{
	"long is_in":     `df.filter(ff.col("k").is_in([1, 2, 3, 5, 8, 13, 21, 34, 55, 89]))`,
	"aggregate":      `df.filter(ff.col("k") > ff.col("k").mean())`,
	"window":         `df.with_columns(n=ff.col("k").cum_sum().over("k")).filter(ff.col("n") == ff.col("k") * (ff.col("id") // 100 + 1))`,
	"row index":      `df.with_row_index().filter(ff.col("index") == ff.col("id")).join(keys, on="k", how="semi", maintain_order="left")`,
	"left join":      `df.join(keys, on="k", how="left", maintain_order="left")`,
	"unique":         `df.with_columns(third=ff.col("id") // 3).unique("third", keep="last", maintain_order=True).filter(ff.col("id") % 3 == 2)`,
	"group":          `df.group_by(third=-(ff.col("id") // 3), maintain_order=True).agg(ff.col("id").first()).filter(ff.col("id") % 3 == 0)`,
	"stable sort":    `df.sort(ff.col("id") // 5000, maintain_order=True)`,
	"reverse":        `df.sort("id", descending=True).reverse()`,
	"slice and tail": `df.slice(1000, 900_000).tail(800_000)`,
	"concat":         `ff.concat([df.filter(ff.col("id") < 600_000), df.filter(ff.col("id") >= 600_000)])`,
	"explode":        `df.select(id=ff.concat_list(ff.col("id") * 2, ff.col("id") * 2 + 1)).explode("id")`,
}

func TestRowOrderOnAMillionRows(t *testing.T) {
	folder := &connect.Folder{Dir: t.TempDir()}
	writeNumbers(t, filepath.Join(folder.Dir, "numbers.csv"))
	if _, err := run(t.Context(), folder, `import flowfile as ff
ff.read_csv("numbers.csv").write_parquet("numbers.parquet")
none = ff.from_dict({"a": [1]})`); err != nil {
		t.Fatal(err)
	}
	pool := engine.NewPool(engine.Options{Threads: 8})
	defer pool.Close()
	session, err := pool.Open(t.Context(), engine.Access{
		Files: []string{filepath.Join(folder.Dir, "numbers.csv"), filepath.Join(folder.Dir, "numbers.parquet")},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()

	for _, format := range []string{"csv", "parquet"} {
		for name, step := range orderedSteps {
			t.Run(format+"/"+name, func(t *testing.T) {
				text := fmt.Sprintf("import flowfile as ff\ndf = ff.read_%s(\"numbers.%[1]s\")\n"+
					"keys = ff.from_dict({\"k\": [3, 1, 70]})\nresult = %s.select(\"id\")\n", format, step)
				if _, err := session.Exec(t.Context(), "CREATE OR REPLACE TABLE result AS "+compile(t, folder, text)); err != nil {
					t.Fatal(err)
				}
				const verdict = "SELECT count(*) >= 30000, count(*) FILTER (r0 <= previous) FROM (SELECT r0, lag(r0) OVER (ORDER BY rowid) AS previous FROM result)"
				for row, err := range session.Rows(t.Context(), verdict, []types.Type{types.Of(types.Boolean), types.Of(types.Int64)}) {
					if err != nil || string(row) != "[true,0]" {
						t.Errorf("[has its rows, rows out of order] = %s, %v", row, err)
					}
				}
			})
		}
	}
}

func compile(t *testing.T, folder *connect.Folder, text string) string {
	t.Helper()
	checked, err := pipelines.Check(t.Context(), runner.Request{Folder: folder, Text: text})
	if err != nil || checked.Program.Result.Node == nil {
		t.Fatal(err, checked.Program.Diagnostics)
	}
	return sqlgen.Compile(checked.Program.Result.Node, sqlgen.Options{Table: func(scan *plan.Node) sqlgen.Table {
		input, err := folder.Open(t.Context(), scan, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		return input.Table
	}})
}

// writeNumbers pads the rows, so that the file is read in several pieces.
func writeNumbers(t *testing.T, path string) {
	t.Helper()
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, "id,k,note")
	for id := range millionRows {
		fmt.Fprintf(out, "%d,%d,some words to fill the row\n", id, id%100)
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
}
