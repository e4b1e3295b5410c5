package change

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"headrace/shared/graph"
)

// A move is a structured edit as perform reads it, with the steps whose own settings it may change.
type move struct {
	line    string
	touched []string
}

// movesAt lists edits of every kind around one step. Other is the step that a connection comes from.
func movesAt(p *Pipeline, step, other int) []move {
	id := p.Graph.Nodes[step].ID
	moves := []move{{line: fmt.Sprintf("delete | %d", step), touched: []string{id}}}
	for _, format := range []string{
		"after | %d | frame.reverse", "after | %d | group_by.agg", "after | %d | frame.filter_split", "after | %d | frame.write_csv",
		"rename | %d | l'été 2", "describe | %d | A \"note\"", "result | %d", "duplicate | %d",
	} {
		moves = append(moves, move{line: fmt.Sprintf(format, step)})
	}
	for slot := range p.Graph.Nodes[step].Inputs {
		for _, line := range []string{
			fmt.Sprintf("before | %d.%d | frame.reverse", step, slot), fmt.Sprintf("disconnect | %d.%d", step, slot),
			fmt.Sprintf("connect | %d | %d.%d", other, step, slot),
		} {
			moves = append(moves, move{line, []string{id}})
		}
	}
	return moves
}

// checkMove makes an edit, and holds it to what every edit promises. It returns nil if the edit is rightly refused.
func checkMove(t tester, p *Pipeline, m move) *Pipeline {
	t.Helper()
	files, err := perform(p, m.line)
	verb, _, _ := strings.Cut(m.line, " ")
	if err != nil && verb == "connect" && (strings.Contains(err.Error(), "circle") || strings.Contains(err.Error(), "its own input")) {
		return nil
	} else if err != nil {
		t.Fatalf("%s: %v in\n%s", m.line, err, p.Text)
	}
	after := p.Edited(files)
	fail := func(what string) { t.Helper(); t.Fatalf("%s %s, from\n%s\nto\n%s", m.line, what, p.Text, after.Text) }
	if !graph.Parses(after.Program) {
		fail("does not parse")
	}
	if added := NewErrors(p, after); len(added) > 0 && verb != "delete" && verb != "connect" {
		fail("adds the error " + added[0].Message.String())
	}
	diff := Compare(p, after)
	for _, step := range diff.Steps {
		settings := slices.DeleteFunc(step.Settings, func(s SettingDiff) bool { return s.Param == "description" && verb == "describe" })
		if step.Kind == Added || slices.Contains(m.touched, step.ID) {
			continue
		}
		if step.Kind == Removed || step.Rewired && verb != "delete" || len(settings) > 0 && verb != "delete" {
			fail("affects " + title(step.Before))
		}
	}
	if diff.ResultMoved && p.Graph.Result != nil && slices.Contains([]string{"rename", "describe", "disconnect"}, verb) {
		fail("moves the result")
	}
	for _, span := range p.Program.File.Comments {
		if comment := span.Of(p.Text); !strings.Contains(after.Text, comment) && verb != "delete" && verb != "disconnect" {
			fail("loses " + comment)
		}
	}
	return after
}

func TestEveryEditOfEveryStepInTheCorpus(t *testing.T) {
	eachProgram(t, "cases", func(t *testing.T, p *Pipeline) {
		for step := range p.Graph.Nodes {
			for _, m := range movesAt(p, step, (step*7+1)%len(p.Graph.Nodes)) {
				checkMove(t, p, m)
			}
		}
	})
}

func TestSettingAnArgumentChangesOnlyItsBytes(t *testing.T) {
	eachProgram(t, "cases", func(t *testing.T, p *Pipeline) {
		for i, step := range p.Program.Steps {
			if !graph.LastCall(step).Span().Contains(step.Calls[0].Syntax.Span()) {
				continue
			}
			for _, given := range graph.Arguments(step, 0) {
				value := given.Value()
				if given.Input || value[0].Name != nil || strings.HasPrefix(value[0].Value.Span().Of(p.Text), "**") {
					continue
				}
				span := value[0].Value.Span().To(value[len(value)-1].Value.Span())
				for _, code := range []string{span.Of(p.Text), "(...)"} {
					files, err := p.SetArguments(p.Graph.Nodes[i].ID, argument(given.Param, code))
					if want := p.Text[:span.Start] + code + p.Text[span.End:]; err != nil || files[CodeFile] != want {
						t.Errorf("setting %s gives %v and %+v", given.Param, err, compareLines(want, files[CodeFile]))
					} else if code != "(...)" && !maps.Equal(files, p.Files()) {
						t.Errorf("setting %s to what it is changes the layout", given.Param)
					}
				}
			}
		}
	})
}

func drawMoves(t *rapid.T, p *Pipeline, most int) *Pipeline {
	for range rapid.IntRange(1, most).Draw(t, "edits") {
		if len(p.Graph.Nodes) == 0 {
			break
		}
		steps := rapid.IntRange(0, len(p.Graph.Nodes)-1)
		m := rapid.SampledFrom(movesAt(p, steps.Draw(t, "step"), steps.Draw(t, "other"))).Draw(t, "edit")
		if after := checkMove(t, p, m); after != nil {
			p = after
		}
	}
	return p
}

func TestSequencesOfEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { drawMoves(t, open(drawText(t, drawFlow(t))), 12) })
}

func TestAnEditLeavesOtherStatementsAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := open(drawText(t, drawFlow(t)))
		step := rapid.IntRange(0, len(p.Graph.Nodes)-1).Draw(t, "step")
		m := rapid.SampledFrom(movesAt(p, step, step)).Draw(t, "edit")
		after := checkMove(t, p, m)
		if after == nil {
			return
		}
		// A statement may change if it holds the step or one of its inputs, or has a name in common with one that does.
		near := map[string]bool{}
		words := func(stmt int) []string {
			return strings.FieldsFunc(p.Program.File.Stmts[stmt].Span().Of(p.Text), func(r rune) bool { return !strings.ContainsRune("dfresultv_0123456789", r) })
		}
		own := p.Program.Steps[step].Stmt
		for _, binding := range p.Program.Bindings {
			near[binding.Name.Name] = slices.Contains(words(own), binding.Name.Name)
		}
		for i, stmt := range p.Program.File.Stmts {
			if code := stmt.Span().Of(p.Text); !slices.ContainsFunc(words(i), func(w string) bool { return near[w] }) && !strings.Contains(after.Text, code) {
				t.Fatalf("%s changes %q, from\n%s\nto\n%s", m.line, code, p.Text, after.Text)
			}
		}
	})
}

func TestAPartHasWhatWasPickedAndNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := open(drawText(t, drawFlow(t)))
		after := drawMoves(t, before, 5)
		whole := Compare(before, after)
		var ids []string
		for _, step := range whole.Steps {
			if rapid.Bool().Draw(t, "picked") {
				ids = append(ids, step.ID)
			}
		}
		part, err := Pick(before, after, ids)
		if err != nil && strings.Contains(err.Error(), "circle") {
			return // half of two steps that change places
		} else if err != nil {
			t.Fatal(err)
		}
		fail := func(what string) {
			t.Fatalf("%s, picking %v of\n%s\nto\n%s\ngives\n%s", what, part.Nodes, before.Text, after.Text, part.Text)
		}
		if len(NewErrors(before, part.Pipeline)) > 0 && len(NewErrors(before, after)) == 0 {
			fail("there is a new error")
		}
		for _, step := range whole.Steps {
			picked, has := slices.Contains(part.Nodes, step.ID), part.Step(step.ID) != nil
			if slices.Contains(ids, step.ID) && !picked || has != (step.Kind != Added && step.Kind != Removed || picked == (step.Kind == Added)) {
				fail(string(step.Kind) + " " + step.ID + " is wrong")
			}
			if picked && step.After != nil && step.Kind != Renamed && !slices.Equal(part.node(step.ID).Inputs, step.After.Inputs) {
				fail(step.ID + " has other inputs")
			}
			if step.Kind == Changed && (part.node(step.ID).Description == step.After.Description) != picked && step.Before.Description != step.After.Description {
				fail(step.ID + " has other settings")
			}
		}
	})
}

// Each side edits its own of two unconnected pipelines in one file, neither of which holds the result.
func TestEditsApartMergeInEitherOrder(t *testing.T) {
	const chain = "%[1]s = (\n    ff.read_csv('%[1]s.csv')  # read\n    .head(1)\n    .tail(2)  # last\n)\n%[1]s = %[1]s.join(%[1]s, on='%[1]s')\n"
	const stepsEach = 4
	base := open(header + "first = 1\n" + fmt.Sprintf(chain, "a") + "second = 2\n" + fmt.Sprintf(chain, "b") + "end = ff.read_csv('end.csv')\n")
	rapid.Check(t, func(t *rapid.T) {
		var sides [2]*Pipeline
		changed := 0
		for i := range sides {
			steps := rapid.IntRange(i*stepsEach, (i+1)*stepsEach-1)
			moves := slices.DeleteFunc(movesAt(base, steps.Draw(t, "step"), steps.Draw(t, "other")), func(m move) bool {
				return strings.HasPrefix(m.line, "result") || strings.HasPrefix(m.line, "duplicate")
			})
			sides[i] = cmp.Or(checkMove(t, base, rapid.SampledFrom(moves).Draw(t, "edit")), base)
			changed += len(slices.DeleteFunc(Compare(base, sides[i]).Steps, func(step NodeDiff) bool { return step.Kind == Renamed }))
		}
		one, conflicts := Merge(base, sides[0], sides[1])
		other, more := Merge(base, sides[1], sides[0])
		if conflicts != nil || more != nil {
			t.Fatalf("%v and %v between\n%s\nand\n%s", conflicts, more, sides[0].Text, sides[1].Text)
		}
		kept := slices.DeleteFunc(Compare(base, one).Steps, func(step NodeDiff) bool { return step.Kind == Renamed })
		if Compare(one, other).Drifts() || len(kept) != changed {
			t.Fatalf("merging\n%s\nand\n%s\ngives\n%s\nand\n%s", sides[0].Text, sides[1].Text, one.Text, other.Text)
		}
	})
}

func TestALineMergeKeepsEveryNewLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var base, ours, theirs string
		for i := range rapid.IntRange(0, 12).Draw(t, "lines") {
			line := fmt.Sprintln("line", i%5)
			base += line
			draw := func(side string) string {
				return rapid.SampledFrom([]string{line, line, line, "", fmt.Sprintln(side, i)}).Draw(t, side)
			}
			ours, theirs = ours+draw("ours"), theirs+draw("theirs")
		}
		if alone, conflicts := MergeLines(CodeFile, base, base, theirs); alone != theirs || conflicts != nil {
			t.Fatalf("one side's edit gives\n%s\nwant\n%s", alone, theirs)
		}
		merged, _ := MergeLines(CodeFile, base, ours, theirs)
		for line := range strings.Lines(ours + theirs) {
			if !strings.HasPrefix(line, "line") && !strings.Contains(merged, line) {
				t.Fatalf("%q is lost in\n%s", line, merged)
			}
		}
	})
}
