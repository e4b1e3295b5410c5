package change

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/ops"
	"headrace/shared/plan"
)

var update = flag.Bool("update", false, "rewrite the results in testdata/edits.txtar")

// perform makes the edit that a line of edits.txtar describes. Steps are numbered
// from 0 in order of evaluation, and `2.1` is an output or a slot of step 2.
func perform(p *Pipeline, line string) (files Files, err error) {
	words := strings.Split(line, " | ")
	place := func(word string) (string, int) {
		step, index, _ := strings.Cut(word, ".")
		i, _ := strconv.Atoi(step)
		n, _ := strconv.Atoi(index)
		return p.Graph.Nodes[i].ID, n
	}
	id := func(word string) string { node, _ := place(word); return node }
	port := func(word string) *graph.Port { node, n := place(word); return &graph.Port{Node: node, Port: n} }
	slot := func(word string) *Slot { node, n := place(word); return &Slot{node, n} }
	var ids []string
	var arguments []plan.Remedy
	text := strings.ReplaceAll(words[len(words)-1], `⏎`, "\n")
	for _, word := range words[1:] {
		if param, code, ok := strings.Cut(word, ":="); ok {
			arguments = append(arguments, plan.Remedy{Param: param, Code: diag.Text{{Text: strings.ReplaceAll(code, `⏎`, "\n")}}})
		} else if words[0] == "delete" || words[0] == "duplicate" {
			ids = append(ids, id(word))
		}
	}
	switch words[0] {
	case "set":
		return p.SetArguments(id(words[1]), arguments)
	case "add":
		files, _, err = p.AddStep(NewStep{Op: words[1], Arguments: arguments})
	case "after":
		files, _, err = p.AddStep(NewStep{Op: words[2], Input: port(words[1]), Arguments: arguments})
	case "before":
		files, _, err = p.AddStep(NewStep{Op: words[2], Before: slot(words[1]), Arguments: arguments})
	case "connect":
		return p.Connect(*port(words[1]), *slot(words[2]))
	case "disconnect":
		return p.Disconnect(*slot(words[1]))
	case "delete":
		return p.Delete(ids)
	case "rename":
		return p.Rename(id(words[1]), text)
	case "describe":
		return p.Describe(id(words[1]), text)
	case "result":
		return p.SetResult(*port(words[1]))
	case "duplicate":
		if text, err = p.Copy(ids); err != nil {
			return nil, err
		}
		fallthrough
	default:
		files, _, err = p.Paste(text)
	}
	return files, err
}

// transcript makes edits in turn. At a blank line it shows what they gave, and starts again from text.
func transcript(text, edits string) string {
	var out strings.Builder
	for script := range strings.SplitSeq(strings.TrimSpace(edits), "\n\n") {
		p := open(text)
		for line := range strings.SplitSeq(script, "\n") {
			out.WriteString(">>> " + line + "\n")
			if files, err := perform(p, line); err != nil {
				out.WriteString("refused: " + err.Error() + "\n")
			} else {
				p = p.Edited(files)
			}
		}
		newline := "\n"
		if strings.Contains(text, "\r") {
			newline = "\r\n"
		}
		for line := range strings.Lines(p.Text) {
			out.WriteString(strings.TrimSuffix(line, newline) + "\n")
		}
		for _, d := range p.Program.Diagnostics {
			if d.Severity != diag.Incomplete {
				out.WriteString("!!! " + d.Message.String() + "\n")
			}
		}
	}
	return out.String()
}

func TestStructuredEdits(t *testing.T) {
	const path = "testdata/edits.txtar"
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for files := range slices.Chunk(archive.Files, 3) {
		text, edits, want := string(files[0].Data), string(files[1].Data), &files[2]
		if *update {
			want.Data = []byte(transcript(text, edits))
		}
		for _, newline := range []string{"\n", "\r\n"} {
			if got := transcript(strings.ReplaceAll(text, "\n", newline), edits); got != string(want.Data) && (text != "" || newline == "\n") {
				t.Errorf("%s with %q differs: %+v", want.Name, newline, compareLines(string(want.Data), got))
			}
		}
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// everyStep lists what AddStep takes.
func everyStep() []string {
	var names []string
	for _, op := range ops.All() {
		if op.IsStep() {
			names = append(names, op.Name)
		} else if op.Gives == "group_by" {
			names = append(names, op.Method()+".agg")
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func TestEveryStepCanBeAdded(t *testing.T) {
	const text = header + "orders = ff.read_csv(\"orders.csv\").head(9)\n"
	p := Open(Files{CodeFile: text}, check.Options{Facts: factsFor(text)})
	last := p.Graph.Nodes[1].ID
	for _, op := range everyStep() {
		for _, step := range []NewStep{{Op: op}, {Op: op, Input: p.Graph.Result}, {Op: op, Before: &Slot{Node: last}}} {
			files, id, err := p.AddStep(step)
			if attached := step.Input != nil || step.Before != nil; attached && !takesInput(callsOf(op)[0]) {
				if err == nil {
					t.Errorf("%s takes an input", op)
				}
				continue
			} else if err != nil {
				t.Errorf("%s: %v", op, err)
				continue
			}
			after := p.Edited(files)
			node, result := after.node(id), last
			if step.Input != nil && operationsOf(after.Step(id))[0].Effect != ops.Writes {
				result = id
			}
			if len(after.Graph.Nodes) != 3 || after.Graph.Result.Node != result || len(node.Slots) != len(node.Inputs) ||
				step.Input != nil && node.Inputs[0] != *step.Input || step.Before != nil && after.node(last).Inputs[0].Node != id {
				t.Errorf("%s is not where it belongs in\n%s", op, after.Text)
			}
			if added := NewErrors(p, after); len(added) > 0 {
				t.Errorf("%s: %s in\n%s", op, added[0].Message, after.Text)
			}
		}
	}
}

func TestEditsKeepPositionsAndOtherFiles(t *testing.T) {
	p := open(header + "a = ff.read_csv('a.csv')\nb = a.head(1, description='First').tail(2)\nc = b.reverse()\n")
	positions := map[string]graph.Position{}
	for i, node := range p.Graph.Nodes {
		positions[node.ID] = graph.Position{X: float64(i)}
	}
	files := p.Move(positions)
	files[ChartsFile] = `{"one": {}}`
	p = p.Edited(files)
	for _, line := range []string{
		"set | 2 | n:=3", "after | 1 | frame.sort", "before | 2 | frame.unique", "connect | 0 | 3", "disconnect | 2", "delete | 2",
		"rename | 1 | few", "describe | 3 | Last", "result | 0", "duplicate | 0 | 1",
	} {
		files, err := perform(p, line)
		if err != nil {
			t.Fatal(line, err)
		}
		after := Open(files, check.Options{})
		want := maps.Clone(positions)
		if line == "delete | 2" {
			delete(want, p.Graph.Nodes[2].ID)
		}
		if got := after.sidecar.Positions(); !maps.Equal(got, want) || files[ChartsFile] != p.files[ChartsFile] || after.node(p.Graph.Nodes[1].ID).Description != "First" {
			t.Errorf("%s gives %v", line, fmt.Sprint(files))
		}
	}
}
