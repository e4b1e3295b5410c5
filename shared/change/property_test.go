package change

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"headrace/shared/graph"
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless -rapid.seed asks for others.
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.nofailfile", "true") != nil {
		os.Exit(2)
	}
	m.Run()
}

// A flow is what a pipeline means, with none of how it is written. Each step carries
// a number of its own in its settings, by which it can be found in any text.
type flow struct {
	inputs map[int][]int
	result int
}

func code(n int, inputs []string) string {
	switch len(inputs) {
	case 0:
		return fmt.Sprintf(`ff.read_csv("%d.csv")`, n)
	case 1:
		return fmt.Sprintf("%s%s(%d)", inputs[0], []string{"head", "tail"}[n%2], n)
	default:
		return fmt.Sprintf(`%sjoin(%s, on="%d")`, inputs[0], inputs[1], n)
	}
}

func drawFlow(t *rapid.T) flow {
	f := flow{inputs: map[int][]int{1: nil}, result: rapid.IntRange(2, 9).Draw(t, "steps")}
	for n := 2; n <= f.result; n++ {
		f.inputs[n] = nil
		for range rapid.SampledFrom([]int{1, 1, 1, 2, 0}).Draw(t, "inputs") {
			f.inputs[n] = append(f.inputs[n], rapid.IntRange(max(1, n-3), n-1).Draw(t, "input"))
		}
	}
	return f
}

// drawText writes a flow in one of its many ways: chained or not, with reused names, comments and line breaks.
func drawText(t *rapid.T, f flow) string {
	uses := map[int]int{}
	for _, inputs := range f.inputs {
		for _, input := range inputs {
			uses[input]++
		}
	}
	text, written, holds := header, map[int]string{}, map[string]int{}
	pending := maps.Clone(uses)
	var settle func(n int)
	settle = func(n int) {
		for _, input := range f.inputs[n] {
			if pending[input]--; strings.Contains(written[input], "(") {
				settle(input)
			}
		}
	}
	for n := 1; n <= f.result; n++ {
		var inputs []string
		for _, input := range f.inputs[n] {
			inputs = append(inputs, written[input])
		}
		if inputs != nil {
			inputs[0] += rapid.SampledFrom([]string{".", ".", "\n    .", "  # a, b\n    .", " \\\n  ."}).Draw(t, "dot")
		}
		value := code(n, inputs)
		if uses[n] == 1 && rapid.Bool().Draw(t, "inline") {
			written[n] = value
			continue
		}
		settle(n)
		name := rapid.SampledFrom([]string{"df", "result", "df_1", ""}).Draw(t, "name")
		if name == "" || pending[holds[name]] > 0 {
			name = fmt.Sprint("v", n)
		}
		if strings.Count(value, "\n") > strings.Count(value, `\`) {
			value = "(\n    " + value + "\n)"
		}
		written[n], holds[name] = name, n
		text += name + " = " + value + rapid.SampledFrom([]string{"\n", "\n", "  # note\n", "\n\n# Next.\n", "; "}).Draw(t, "end")
	}
	if rapid.Bool().Draw(t, "crlf") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func numberOf(node graph.Node) (n int) {
	_, _ = fmt.Sscanf(strings.Trim(node.Settings[0].Code, `"`), "%d", &n)
	return n
}

// flowOf reads a flow back from a pipeline, with each step's id.
func flowOf(t *rapid.T, p *Pipeline) (flow, map[int]string) {
	if len(p.Program.Diagnostics) > 0 {
		t.Fatalf("%v in\n%s", p.Program.Diagnostics, p.Text)
	}
	f, ids, numbers := flow{inputs: map[int][]int{}}, map[int]string{}, map[string]int{}
	for _, node := range p.Graph.Nodes {
		n := numberOf(node)
		ids[n], numbers[node.ID], f.inputs[n] = node.ID, n, nil
		for _, input := range node.Inputs {
			f.inputs[n] = append(f.inputs[n], numbers[input.Node])
		}
	}
	f.result = numbers[p.Graph.Result.Node]
	return f, ids
}

func expect(t *rapid.T, p *Pipeline, want flow, wantIDs map[int]string) {
	got, ids := flowOf(t, p)
	if got.result != want.result || len(p.Graph.Nodes) != len(want.inputs) || !maps.EqualFunc(got.inputs, want.inputs, slices.Equal) {
		t.Fatalf("got %v, want %v, in\n%s", got, want, p.Text)
	}
	for n, id := range wantIDs {
		if ids[n] != "" && ids[n] != id {
			t.Fatalf("step %d has lost its id in\n%s", n, p.Text)
		}
	}
}

// An edit does one thing to the step target. A step that it writes has the number fresh.
type edit struct {
	verb          string
	target, fresh int
}

func drawEdit(t *rapid.T, f flow, fresh int) edit {
	e := edit{target: rapid.SampledFrom(slices.Sorted(maps.Keys(f.inputs))).Draw(t, "target"), fresh: fresh}
	verbs := []string{"insert", "branch", "replace", "delete"}
	if f.inputs[e.target] == nil {
		verbs = verbs[:3]
	}
	e.verb = rapid.SampledFrom(verbs).Draw(t, "verb")
	return e
}

// reply is the edit as a model would write it.
func (e edit) reply(t *rapid.T, p *Pipeline) string {
	f, ids := flowOf(t, p)
	names := map[string]string{}
	for _, statement := range viewOf(p).Statements[1:] {
		names[statement.ID] = statement.Names[0]
	}
	name := names[ids[e.target]]
	switch e.verb {
	case "insert":
		return name + " = " + code(e.fresh, []string{name + "."})
	case "branch":
		return fmt.Sprint("new", e.fresh, " = ", code(e.fresh, []string{name + "."}))
	case "delete":
		return "del " + name
	}
	var inputs []string
	for i, input := range f.inputs[e.target] {
		inputs = append(inputs, names[ids[input]]+"."[i:])
	}
	return name + " = " + code(e.fresh, inputs)
}

// on returns the flow that the edit should give.
func (e edit) on(f flow) flow {
	next, successor := flow{inputs: map[int][]int{}, result: f.result}, e.fresh
	switch e.verb {
	case "branch":
		successor, next.result = e.target, e.fresh
	case "delete":
		successor = f.inputs[e.target][0]
	}
	for n, inputs := range f.inputs {
		next.inputs[n] = nil
		for _, input := range inputs {
			if input == e.target {
				input = successor
			}
			next.inputs[n] = append(next.inputs[n], input)
		}
	}
	if next.result == e.target {
		next.result = successor
	}
	switch e.verb {
	case "replace":
		next.inputs[e.fresh] = f.inputs[e.target]
		delete(next.inputs, e.target)
	case "delete":
		delete(next.inputs, e.target)
	default:
		next.inputs[e.fresh] = []int{e.target}
	}
	return next
}

// touches returns the steps that the edit reads or writes, with 0 for the choice of result.
func (e edit) touches(f flow) []int {
	touched := append([]int{e.target}, f.inputs[e.target]...)
	for n, inputs := range f.inputs {
		if slices.Contains(inputs, e.target) {
			touched = append(touched, n)
		}
	}
	if e.verb == "branch" || e.target == f.result {
		touched = append(touched, 0)
	}
	return touched
}

func TestRepliesDoWhatTheySay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := drawFlow(t)
		p := open(drawText(t, f))
		for fresh := 100; fresh < 104; fresh++ {
			_, ids := flowOf(t, p)
			e := drawEdit(t, f, fresh)
			if e.verb == "replace" {
				ids[fresh] = ids[e.target]
			}
			p, f = apply(t, p, e.reply(t, p)), e.on(f)
			expect(t, p, f, ids)
		}
	})
}

func TestRewritingTheTextKeepsEveryID(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := drawFlow(t)
		before := open(drawText(t, f))
		after := before.Edited(Files{CodeFile: drawText(t, f)})
		if diff := Compare(before, after); diff.Drifts() {
			t.Fatalf("%s from\n%s\nto\n%s", diff.Summary, before.Text, after.Text)
		}
	})
}

func TestADiffAppliedGivesTheTarget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := open(drawText(t, drawFlow(t)))
		after := before.Edited(Files{CodeFile: drawText(t, drawFlow(t))})
		diff, nodes := Compare(before, after), nodesByID(before.Graph.Nodes)
		for _, step := range diff.Steps {
			if nodes[step.ID] = step.After; step.Kind == Removed {
				delete(nodes, step.ID)
			}
		}
		if !maps.EqualFunc(nodes, nodesByID(after.Graph.Nodes), func(a, b *graph.Node) bool {
			return a.Op == b.Op && slices.Equal(a.Inputs, b.Inputs) && slices.Equal(a.Settings, b.Settings)
		}) {
			t.Fatalf("%s does not lead from\n%s\nto\n%s", diff.Summary, before.Text, after.Text)
		}

		lines := slices.Collect(strings.Lines(before.Text))
		for _, line := range slices.Backward(diff.Lines) {
			if line.Kind == Removed {
				lines = slices.Delete(lines, line.Before-1, line.Before)
			}
		}
		for _, line := range diff.Lines {
			if line.Kind == Added {
				lines = slices.Insert(lines, line.After-1, line.Text)
			}
		}
		if !slices.EqualFunc(lines, slices.Collect(strings.Lines(after.Text)), func(a, b string) bool {
			return strings.TrimRight(a, "\r\n") == strings.TrimRight(b, "\r\n")
		}) {
			t.Fatalf("the lines %v do not lead from\n%s\nto\n%s", diff.Lines, before.Text, after.Text)
		}

		change := Change{Items: []ItemChange{{Before: before.Files(), After: after.Files()}}}
		applied, _ := change.Items[0].Onto(before.Files(), nil)
		restored, _ := change.Inverse().Items[0].Onto(applied, nil)
		if !maps.Equal(applied, after.Files()) || !maps.Equal(restored, before.Files()) {
			t.Fatalf("applying gives %v, and undoing %v", applied, restored)
		}
	})
}

// Edits far apart always merge. Those that meet may conflict, but a merge never loses either.
func TestMergesKeepBothEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := drawFlow(t)
		base := open(drawText(t, f))
		_, ids := flowOf(t, base)
		edits := []edit{drawEdit(t, f, 100), drawEdit(t, f, 101)}
		disjoint := !slices.ContainsFunc(edits[0].touches(f), func(n int) bool { return slices.Contains(edits[1].touches(f), n) })
		for range 2 {
			slices.Reverse(edits)
			ours, theirs := apply(t, base, edits[0].reply(t, base)), apply(t, base, edits[1].reply(t, base))
			change := Change{Items: []ItemChange{{Before: base.Files(), After: theirs.Files()}}}
			files, conflicts := change.Items[0].Onto(ours.Files(), nil)
			switch {
			case disjoint && conflicts != nil:
				t.Fatalf("%v between\n%s\nand\n%s", conflicts, ours.Text, theirs.Text)
			case disjoint:
				expect(t, base.Edited(files), edits[1].on(edits[0].on(f)), ids)
				undone, conflicts := change.Inverse().Items[0].Onto(files, nil)
				if conflicts != nil {
					t.Fatalf("%v on undoing\n%s\nto\n%s\nin\n%s", conflicts, theirs.Text, base.Text, files[CodeFile])
				}
				expect(t, base.Edited(undone), edits[0].on(f), ids)
			case conflicts == nil:
				merged, _ := flowOf(t, base.Edited(files))
				for _, e := range edits {
					_, hasFresh := merged.inputs[e.fresh]
					if _, hasTarget := merged.inputs[e.target]; e.verb == "delete" && hasTarget || e.verb != "delete" && !hasFresh {
						t.Fatalf("%v is lost in\n%s", e, files[CodeFile])
					}
				}
			}
		}
	})
}
