package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/testprog"
	"headrace/shared/check"
	"headrace/shared/diag"
)

const codePipeline = `import flowfile as ff
from datetime import date
orders = ff.from_dict({"id": [9007199254740993, 2], "city": ["marker-a", "marker-b"], "day": [date(2024, 2, 29), None]})
wide = orders.polars_code("""
    print("ran")
    output_df = input_df.collect().to_dummies("city").with_columns(next=pl.col("id") + 1)
""")
last = ff.python_script("flowfile.publish_output(flowfile.read_input('w').head(1 + flowfile.is_dry_run()))", w=wide.sort("id", descending=True))
result = last.select("next", "day")
`

// TestCodeSteps installs Polars from the machine's registry, into the user's cache.
func TestCodeSteps(t *testing.T) {
	testprog.Need(t, "python3")
	testprog.Need(t, "uv")
	r := New(Config{})
	defer r.Close()
	request := Request{Folder: &connect.Folder{Dir: t.TempDir()}, Text: codePipeline, RunCode: true}

	checked, err := r.Check(t.Context(), request)
	if err != nil || len(checked.Program.Diagnostics) > 0 || checked.Program.Result.Node != nil || r.results.facts.Len() > 0 {
		t.Fatalf("checking should run nothing and blame nothing, but gave %+v, %v", checked, err)
	}

	var log strings.Builder
	outcome := r.Run(t.Context(), request, RunOptions{Head: 5, Log: &log})
	if failure := outcome.Record.Failure; failure != nil && strings.Contains(failure.Message.String(), "the script's packages") {
		testprog.Missing(t, "Polars cannot be installed: "+failure.Message.String())
	} else if failure != nil {
		t.Fatal(failure)
	}
	if got := fmt.Sprintf("%s", outcome.Page.Rows); got != `[[9007199254740994,"2024-02-29"]]` || strings.Count(log.String(), "ran\n") != 1 {
		t.Errorf("got %s and the log %q", got, log.String())
	}
	for _, column := range outcome.Program.Steps[1].Outputs[0].Node.Columns {
		if column.FromData != strings.Contains(column.Name, "marker") {
			t.Errorf("column %s has FromData %t", column.Name, column.FromData)
		}
	}

	t.Run("learned columns outlive the runner", func(t *testing.T) {
		restarted := New(Config{})
		defer restarted.Close()
		later := request
		later.Facts, later.Text = outcome.Facts, codePipeline+`typo = result.select("nxt")`
		checked, err := restarted.Check(t.Context(), later)
		if err != nil || len(checked.Program.Diagnostics) != 1 || checked.Program.Diagnostics[0].Code != "unknown-column" {
			t.Errorf("got %+v, %v", checked, err)
		}
	})

	t.Run("a preview runs what its frame needs and has no result", func(t *testing.T) {
		edited := request
		edited.Text = strings.Replace(codePipeline, "head(1 +", "head(0 + 1 +", 1) + `other = orders.polars_code("1 / 0")`
		preview := r.Preview(t.Context(), edited, View{Limit: 5, Frame: func(p *check.Program) *check.Frame { return p.Steps[4].Outputs[0] }})
		stages := fmt.Sprint(preview.Record.Stages)
		if preview.Record.Failure != nil || len(preview.Page.Rows) != 2 || strings.Contains(stages, "polars_code") {
			t.Errorf("got %+v", preview.Record)
		}
	})

	t.Run("an error has its line, counts as data and saves nothing", func(t *testing.T) {
		failing := request
		failing.Text = strings.Replace(codePipeline, `print("ran")`, `int(input_df.collect()["city"][0])`, 1) + `orders.write_csv("out.csv")`
		outcome := r.Run(t.Context(), failing, RunOptions{})
		failure := outcome.Record.Failure
		if failure == nil || failure.Step.Index != 1 || !strings.Contains(failure.Error(), "ValueError") {
			t.Fatalf("got %+v", failure)
		}
		if line, _ := diag.Position(failing.Text, outcome.Program.Diagnostics[0].Span.Start); line != 5 {
			t.Errorf("the error is on line %d", line)
		}
		for _, part := range failure.Message {
			if strings.Contains(part.Text, "marker") && !part.FromData {
				t.Errorf("a cell is not marked in %+v", failure.Message)
			}
		}
		if _, err := os.Stat(filepath.Join(request.Folder.Dir, "out.csv")); err == nil {
			t.Error("the failed run saved a file")
		}
	})

	t.Run("code runs only where it is allowed", func(t *testing.T) {
		refused := request
		refused.RunCode = false
		if failure := r.Run(t.Context(), refused, RunOptions{}).Record.Failure; failure == nil || !strings.Contains(failure.Error(), "may not run") {
			t.Errorf("got %v", failure)
		}
	})
}
