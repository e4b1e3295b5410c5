package conformance

import (
	"os"
	"path/filepath"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/runner"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/form"
	"headrace/shared/graph"
	"headrace/shared/suggest"
)

// Suggestions are vetted apart from their pipeline, so this takes each one and checks the whole.
func TestEverySuggestionForTheCorpusPassesTheChecker(t *testing.T) {
	engines := runner.New(runner.Config{})
	defer engines.Close()
	programs, _ := filepath.Glob("testdata/cases/*.py")
	steps, formulas := 0, 0
	for _, path := range programs {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		checked, err := engines.Check(t.Context(), runner.Request{Folder: &connect.Folder{Dir: "testdata/data"}, Text: string(text)})
		if err != nil {
			t.Fatal(err)
		}
		p := change.Open(change.Files{change.CodeFile: string(text)}, check.Options{Facts: checked.Facts})
		for _, node := range p.Graph.Nodes {
			for i := range node.Outputs {
				steps += takeEachStep(t, path, p, graph.Port{Node: node.ID, Port: i})
			}
		}
		if p.Graph.Result != nil {
			formulas += fillEachFormula(t, path, p)
		}
	}
	if t.Logf("%d steps and %d formulas", steps, formulas); steps < 4*len(programs) || formulas < 4*len(programs) || len(programs) == 0 {
		t.Error("that is too few")
	}
}

func wantSound(t *testing.T, path, title string, p *change.Pipeline, files change.Files, node string, err error) {
	t.Helper()
	if err != nil {
		t.Errorf("%s: %s: %v", path, title, err)
		return
	}
	if edited := p.Edited(files); len(change.NewErrors(p, edited)) > 0 || edited.Step(node).Outputs[0].Node == nil {
		t.Errorf("%s: %s: %v in\n%s", path, title, edited.Program.Diagnostics, edited.Text)
	}
}

func takeEachStep(t *testing.T, path string, p *change.Pipeline, after graph.Port) int {
	output, err := suggest.OutputAt(p, after)
	if err != nil {
		t.Fatal(err)
	}
	steps := output.Steps(nil)
	for _, next := range steps {
		files, added, err := suggest.Take(p, after, next)
		wantSound(t, path, next.Title, p, files, added[len(added)-1], err)
	}
	return len(steps)
}

func fillEachFormula(t *testing.T, path string, p *change.Pipeline) (tried int) {
	row := func(as form.Mode) func(suggest.FormulaIdea) form.FormValue {
		return func(idea suggest.FormulaIdea) form.FormValue {
			return form.FormValue{Items: []form.FormValue{{Items: []form.FormValue{{As: as, Text: idea.Code}, {Text: idea.Name}}}}}
		}
	}
	for _, c := range []struct {
		op, field string
		value     func(suggest.FormulaIdea) form.FormValue
	}{
		{"frame.with_columns", "exprs", row(form.AsFormula)},
		{"frame.with_columns", "flowfile_formulas", row("")},
		{"frame.filter", "predicates", func(idea suggest.FormulaIdea) form.FormValue {
			return form.FormValue{Text: "all", Items: []form.FormValue{{As: form.AsFormula, Text: idea.Code}}}
		}},
	} {
		files, node, err := p.AddStep(change.NewStep{Op: c.op, Input: p.Graph.Result})
		if err != nil {
			t.Fatal(err)
		}
		begun := p.Edited(files)
		field, err := suggest.FieldOf(begun, node, c.field)
		if field == nil {
			t.Fatalf("%s: %s takes no formula: %v", path, c.field, err)
		}
		for _, idea := range field.Formulas() {
			arguments, _, err := form.Fill(begun, nil, node, c.field, c.value(idea))
			if err == nil {
				files, err = begun.SetArguments(node, arguments)
			}
			wantSound(t, path, idea.Title, p, files, node, err)
			tried++
		}
	}
	return tried
}
