package change

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"headrace/shared/graph"
)

func eachProgram(t *testing.T, folder string, test func(t *testing.T, p *Pipeline)) {
	paths, _ := filepath.Glob(filepath.Join("..", "..", "server", "internal", "conformance", "testdata", folder, "*.py"))
	if len(paths) == 0 {
		t.Fatal("the corpus is missing")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, open(string(text))) })
	}
}

func TestRestatingTheViewChangesNoByte(t *testing.T) {
	for _, folder := range []string{"cases", "refusals"} {
		eachProgram(t, folder, func(t *testing.T, p *Pipeline) {
			view := viewOf(p)
			if view.Partial {
				view = View{}
			}
			if after := apply(t, p, view.String()); after.Text != p.Text || after.Files()[LayoutFile] != p.Files()[LayoutFile] {
				t.Errorf("restating\n%s\ngives\n%s", view, after.Text)
			}
		})
	}
}

func TestTheViewIsTheSamePipeline(t *testing.T) {
	eachProgram(t, "cases", func(t *testing.T, p *Pipeline) {
		view := viewOf(p)
		if diff := Compare(p, p.Edited(Files{CodeFile: view.String()})); len(diff.Steps)+len(diff.Bindings) > 0 || diff.ResultMoved {
			t.Errorf("%s in\n%s", diff.Summary, view)
		}
	})
}

func TestEditingAnyStepKeepsTheOthers(t *testing.T) {
	eachProgram(t, "cases", func(t *testing.T, p *Pipeline) {
		for _, statement := range viewOf(p).Statements {
			if statement.Schemas == nil {
				continue
			}
			name := statement.Names[0]
			for reply, kind := range map[string]Kind{
				fmt.Sprintf("%s = %[1]s.head(12345)", name):  Added,
				fmt.Sprintf("branch = %s.head(12345)", name): Added,
				"del " + name: Removed,
			} {
				after := apply(t, p, reply)
				diff := Compare(p, after)
				edited := slices.DeleteFunc(diff.Steps, func(step NodeDiff) bool { return step.Kind == Rewired })
				if len(edited) != 1 || edited[0].Kind != kind || kind == Removed && edited[0].ID != statement.ID {
					t.Errorf("%s: %s in\n%s", reply, Compare(p, after).Summary, after.Text)
				}
				if added := NewErrors(p, after); !graph.Parses(after.Program) || kind == Added && len(added) > 0 {
					t.Errorf("%s: %v in\n%s", reply, added, after.Text)
				}
				if kind == Added {
					// The same edit, typed by hand, is told apart by the matcher.
					if typed := Compare(p, p.Edited(Files{CodeFile: after.Text})); typed.Summary != Compare(p, after).Summary {
						t.Errorf("%s, as free text: %s in\n%s", reply, typed.Summary, after.Text)
					}
				}
			}
		}
	})
}
