package connect_test

import (
	"encoding/json"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/engine"
	"headrace/server/internal/runner"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

func TestMain(m *testing.M) {
	engine.ServeIfChild()
	m.Run()
}

// folder is a data folder in which a test runs pipelines on the real engine.
type folder struct {
	*testing.T
	connect.Folder
}

type files map[string]string

func newFolder(t *testing.T, contents files) folder {
	t.Helper()
	f := folder{t, connect.Folder{Dir: t.TempDir()}}
	for name, content := range contents {
		f.write(name, content)
	}
	return f
}

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) write(name, content string) {
	f.Helper()
	path := filepath.Join(f.Dir, name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o700))
	f.must(os.WriteFile(path, []byte(content), 0o600))
}

func (f folder) read(name string) string {
	f.Helper()
	content, err := os.ReadFile(filepath.Join(f.Dir, name))
	f.must(err)
	return string(content)
}

func (f folder) describe(source plan.Source, effort connect.Effort) plan.Fact {
	f.Helper()
	fact, err := f.Describe(f.Context(), source, effort)
	f.must(err)
	return fact
}

// result is what a user sees of a run.
type result struct {
	text        string
	table       string // such as `id:Int64 name:String [1,"a"] [2,"b"]`
	found       string // the worked-out arguments
	said        string // diagnostics and the run's failure
	diagnostics []diag.Diagnostic
}

func (f folder) run(expression string) result {
	return f.runText("import flowfile as ff\nimport polars as pl\nresult = " + expression + "\n")
}

func (f folder) runText(text string) result {
	f.Helper()
	r := runner.New(runner.Config{})
	defer r.Close()
	var parts, found []string
	collect := func(columns []types.Column, rows iter.Seq2[json.RawMessage, error]) error {
		for _, column := range columns {
			parts = append(parts, column.Name+":"+column.Type.String())
		}
		for row, err := range rows {
			if err != nil {
				return err
			}
			parts = append(parts, string(row))
		}
		return nil
	}
	outcome := r.Run(f.Context(), runner.Request{Folder: &f.Folder, Text: text}, runner.RunOptions{Stream: collect})
	got := result{text: text, diagnostics: outcome.Program.Diagnostics}
	for _, d := range got.diagnostics {
		got.said += string(d.Severity) + ": " + d.Message.String() + "; " + d.Hint.String() + "\n"
	}
	if failure := outcome.Record.Failure; failure != nil {
		got.said += "failed: " + failure.Error() + "\n"
		return got
	}
	for _, fact := range outcome.Facts {
		for _, argument := range fact.Layout.Arguments() {
			found = append(found, argument.String())
		}
	}
	got.table, got.found = strings.Join(parts, " "), strings.Join(found, ", ")
	return got
}

// fixed runs the program again with the first fix that was offered.
func (f folder) fixed(before result) result {
	f.Helper()
	if len(before.diagnostics) == 0 || len(before.diagnostics[0].Fixes) == 0 {
		f.Fatalf("no fix is offered: %s", before.said)
	}
	return f.runText(diag.Apply(before.text, before.diagnostics[0].Fixes[0].Edits))
}

// wantTable expects a table and no diagnostics.
func (f folder) wantTable(got result, want string) {
	f.Helper()
	if got.table != want || got.said != "" {
		f.Errorf("%s got %s\nwant %s\n%s", got.text, got.table, want, got.said)
	}
}

func (f folder) wantSaid(got result, want string) {
	f.Helper()
	if !strings.Contains(got.said, want) {
		f.Errorf("%s said %s\nwant %s\n%s", got.text, got.said, want, got.table)
	}
}
