package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"headrace/shared/change"
	"headrace/shared/graph"
	"headrace/shared/lang"
)

func TestEveryCorpusProgramSurvivesAnEditAndItsUndoing(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join("..", "conformance", "testdata", "cases", "*.py"))
	if len(paths) == 0 {
		t.Fatal("the corpus is missing")
	}
	f, turn := newFixture(t), 0
	for _, path := range paths {
		text, err := os.ReadFile(path)
		f.must(err)
		opened := f.item(f.Create(Owner, PipelineKind, "", change.Files{change.CodeFile: string(text)}))
		item := opened
		for _, node := range lang.Check(lang.CheckRequest{Files: opened.Files}).Graph.Nodes {
			edits := []lang.EditRequest{
				{Describe: &lang.SetCaption{Node: node.ID, Text: "Edited"}},
				{Rename: &lang.Rename{Node: node.ID, Name: "l'étape"}},
				{Delete: &lang.Delete{Nodes: []string{node.ID}}},
				{AddStep: &lang.AddStep{Op: "frame.head", Input: &graph.Port{Node: node.ID}}},
			}
			request := edits[turn%len(edits)]
			request.Files, turn = item.Files, turn+1
			edited, err := lang.Edit(request)
			f.must(err)
			saved := f.item(f.Save(t.Context(), Owner, item.ID, Save{Base: item.Version, After: edited.Files}))
			item = f.item(f.Undo(Owner, item.ID))
			if saved.Files[change.CodeFile] == string(text) || item.Files[change.CodeFile] != string(text) {
				t.Fatalf("%s: editing %s gives\n%s\nand undoing\n%s", path, node.Op, saved.Files[change.CodeFile], item.Files[change.CodeFile])
			}
			f.sameFiles(item, opened)
		}
		f.must(f.Delete(Owner, item.ID))
	}
}
