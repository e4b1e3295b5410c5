package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

func TestAReportCountsOnlyTheRowsThatTheRunSaw(t *testing.T) {
	f := newFixture(t)
	write := func(name, rows string) {
		f.must(os.WriteFile(filepath.Join(f.Folder(Owner).Dir, name), []byte("n\n"+rows), 0o600))
	}
	write("kept.csv", "1\n2\n3\n")
	write("changed.csv", "2\n")
	item := f.item(f.Create(Owner, PipelineKind, "", change.Files{change.CodeFile: `import flowfile as ff
both = ff.read_csv("kept.csv").join(ff.read_csv("changed.csv"), on="n")
`}))
	run := f.run(item)
	write("changed.csv", "1\n2\n")
	_, err := f.CompleteReport(t.Context(), Owner, item.ID, run.ID)
	f.must(err)
	report, err := f.Report(Owner, item.ID, run.ID)
	f.must(err)
	var rows []int64
	for _, step := range report.Steps {
		rows = append(rows, step.Outputs[0].Rows)
	}
	if want := []int64{3, -1, 1}; !slices.Equal(rows, want) {
		t.Errorf("got %v, want %v", rows, want)
	}
}

func TestARunWithNoReportStillOpens(t *testing.T) {
	f := newFixture(t)
	item := f.item(f.Create(Owner, PipelineKind, "", head(1)))
	run := f.run(item)
	f.must(f.db.Update(func(tx *store.Tx) error { return reports.Delete(tx, Owner.Key(item.ID, run.ID)) }))
	if report, err := f.CompleteReport(t.Context(), Owner, item.ID, run.ID); err != nil || report.Steps == nil || len(report.Steps) > 0 {
		t.Errorf("got %+v, %v", report, err)
	}
}
