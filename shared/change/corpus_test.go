package change

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"headrace/shared/graph"
)

// corpus returns the programs in a folder of the conformance corpus, by file name.
func corpus(t *testing.T, folder string) map[string]string {
	paths, _ := filepath.Glob(filepath.Join("..", "..", "server", "internal", "conformance", "testdata", folder, "*.py"))
	if len(paths) == 0 {
		t.Fatal("the corpus is missing")
	}
	programs := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		programs[filepath.Base(path)] = string(text)
	}
	return programs
}

func eachProgram(t *testing.T, folder string, test func(t *testing.T, p *Pipeline)) {
	for name, text := range corpus(t, folder) {
		if !testing.Short() || strings.HasPrefix(name, "syntax_") {
			t.Run(name, func(t *testing.T) { test(t, open(text)) })
		}
	}
}

// Text is saved and edited at any stage of being typed.
func TestDamagedTextIsSafeToEdit(t *testing.T) {
	programs := corpus(t, "cases")
	names := slices.Sorted(maps.Keys(programs))
	rapid.Check(t, func(t *rapid.T) {
		base := open(programs[rapid.SampledFrom(names).Draw(t, "program")])
		damage := func() *Pipeline {
			start := int(rapid.Uint64().Draw(t, "start") * 2654435761 % uint64(len(base.Text)))
			end := min(len(base.Text), start+rapid.IntRange(0, 12).Draw(t, "length"))
			typed := rapid.SampledFrom([]string{"", "(", ")", "\n", "\r", ",", ".", "...", "#", ";", "'", "x", "=", "\\\n", "[0]"}).Draw(t, "typed")
			return base.Edited(Files{CodeFile: base.Text[:start] + typed + base.Text[end:]})
		}
		p := damage()
		if same := apply(t, p, ""); same.Text != p.Text {
			t.Fatalf("an empty reply turns\n%q\ninto\n%q", p.Text, same.Text)
		}
		for _, statement := range viewOf(p).Statements {
			if statement.Schemas != nil {
				inserted := apply(t, p, fmt.Sprintf("%s = %[1]s.head(1)", statement.Names[0]))
				removed := apply(t, p, "del "+statement.Names[0])
				if graph.Parses(p.Program) && (!graph.Parses(inserted.Program) || !graph.Parses(removed.Program)) {
					t.Fatalf("editing %s gives\n%s\nand\n%s", statement.Names[0], inserted.Text, removed.Text)
				}
			}
		}
		item := ItemChange{Before: base.Files(), After: damage().Files()}
		if merged, conflicts := item.Onto(p.Files(), nil); (merged == nil) == (conflicts == nil) {
			t.Fatalf("a merge gives %v and %v", merged, conflicts)
		}
	})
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
