package change

import (
	"maps"
	"strings"
	"testing"

	"headrace/shared/check"
	"headrace/shared/graph"
)

func TestMerges(t *testing.T) {
	eachCase(t, "merges.txtar", func(t *testing.T, files map[string]string) {
		base := open(files["base"])
		for _, sides := range [][2]string{{"ours", "theirs"}, {"theirs", "ours"}} {
			item := ItemChange{Before: base.Files(), After: Files{CodeFile: files[sides[1]]}}
			merged, conflicts := item.Onto(Files{CodeFile: files[sides[0]]}, factsFor(base.Text))
			if want, ok := strings.CutPrefix(strings.TrimSpace(files["want"]), "conflict: "); ok {
				if merged != nil || len(conflicts) != 1 || !strings.HasPrefix(conflicts[0].Message, want) {
					t.Errorf("got %v and\n%s\nwant the conflict %q", conflicts, merged[CodeFile], want)
				}
			} else if merged[CodeFile] != files["want"] {
				t.Errorf("got %v and\n%s\nwant\n%s", conflicts, merged[CodeFile], files["want"])
			}
		}
	})
}

func TestMovingIsNotDrift(t *testing.T) {
	base := open(header + "top = ff.read_csv(\"orders.csv\").head(3)\n")
	reader, head := base.Graph.Nodes[0].ID, base.Graph.Nodes[1].ID
	base = base.Edited(base.Move(map[string]graph.Position{reader: {X: 1}, head: {X: 2}}))
	proposed := apply(t, base, "top = top_1.tail(5)")
	item := ItemChange{Before: base.Files(), After: proposed.Move(map[string]graph.Position{reader: {X: 10}})}

	merged, conflicts := item.Onto(base.Move(map[string]graph.Position{head: {X: 20}}), nil)
	if conflicts != nil || merged[CodeFile] != proposed.Text {
		t.Fatalf("got %v and\n%s", conflicts, merged[CodeFile])
	}
	if nodes := Open(merged, check.Options{}).Graph.Nodes; nodes[0].Position.X != 10 || nodes[1].Position.X != 20 {
		t.Errorf("the nodes are at %v and %v", nodes[0].Position, nodes[1].Position)
	}
	merged, _ = item.Onto(base.Tidy(), nil)
	if nodes := Open(merged, check.Options{}).Graph.Nodes; nodes[0].Position.X != 10 || nodes[1].Position != nil {
		t.Errorf("after tidying, the nodes are at %v and %v", nodes[0].Position, nodes[1].Position)
	}
}

func TestWholeItemsAndOtherFiles(t *testing.T) {
	one, two := Files{"a": "1", "b": "1"}, Files{"a": "2", "b": "1"}
	for name, test := range map[string]struct {
		before, after, current, want Files
		conflict                     bool
	}{
		"create":                 {after: one, want: one},
		"create what is there":   {after: one, current: two, conflict: true},
		"delete":                 {before: one, current: one},
		"delete what was edited": {before: one, current: two, conflict: true},
		"edit what was deleted":  {before: one, after: two, conflict: true},
		"different files":        {before: one, after: two, current: Files{"a": "1", "c": ""}, want: Files{"a": "2", "c": ""}},
		"the same file":          {before: one, after: two, current: Files{"a": "3", "b": "1"}, conflict: true},
	} {
		got, conflicts := ItemChange{Before: test.before, After: test.after}.Onto(test.current, nil)
		if !maps.Equal(got, test.want) || (conflicts != nil) != test.conflict {
			t.Errorf("%s: got %v and %v", name, got, conflicts)
		}
	}
}

func TestAConflictHasEachSidesCode(t *testing.T) {
	version := func(n string) Files {
		return Files{CodeFile: header + "a = ff.read_csv('a.csv')\ntop = a.head(" + n + ")\n"}
	}
	_, conflicts := ItemChange{Before: version("1"), After: version("3")}.Onto(version("2"), nil)
	if len(conflicts) != 1 || conflicts[0].Base != "top = a.head(1)" || conflicts[0].Ours != "top = a.head(2)" || conflicts[0].Theirs != "top = a.head(3)" {
		t.Errorf("got %+v", conflicts)
	}
}

func TestChartsMergeOneByOne(t *testing.T) {
	version := func(charts string) Files { return Files{CodeFile: header, ChartsFile: charts} }
	item := ItemChange{Before: version(`{"both": 1, "gone": 1, "saved": 1}`), After: version(`{"both": 3, "saved": 3, "theirs": 3}`)}
	merged, conflicts := item.Onto(version(`{"both": 2, "gone": 1, "ours": 2}`), nil)
	if got := strings.Join(strings.Fields(merged[ChartsFile]), ""); got != `{"both":2,"both_1":3,"ours":2,"saved":3,"theirs":3}` {
		t.Errorf("got %s and %v", got, conflicts)
	}
}

func TestMergeText(t *testing.T) {
	const read = header + "a = ff.read_csv('a.csv')\n"
	windows := func(text string) string { return byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") }
	for name, test := range map[string]struct{ base, ours, theirs, want string }{
		"one line": {
			read + "b = a.head(1).tail(1)", read + "b = a.head(2).tail(1)", read + "b = a.head(1).tail(2)", read + "b = a.head(2).tail(2)",
		},
		"other line ends": {read, windows(read), read + "b = a.head(1)\n", windows(read + "b = a.head(1)\n")},
		"no base":         {"", read, "# Theirs.\n" + read, "# Theirs.\n" + read},
		"no base, and no agreement": {
			"", read + "b = a.head(1)\n", read + "b = a.head(2)\n", read + "<<<<<<< ours\nb = a.head(1)\n=======\nb = a.head(2)\n>>>>>>> theirs\n",
		},
		"code that does not parse": {
			"x = (\n\n\ny = 1\n", "x = (1\n\n\ny = 1\n", "x = (\n\n\ny = 2\n", "x = (1\n\n\ny = 2\n",
		},
		"the same setting": {
			windows(read + "b = a.head(1)\n\nn = 1"), windows(read + "b = a.head(2)\n\nn = 1"), windows(read + "b = a.head(3)\n\nn = 2"),
			windows(read + "<<<<<<< ours\nb = a.head(2)\n=======\nb = a.head(3)\n>>>>>>> theirs\n\nn = 2"),
		},
		"lines apart": {
			"n = 1\n" + read, read, "n = 1\n" + read + "b = a.head(n)",
			"<<<<<<< ours\n=======\nn = 1\n>>>>>>> theirs\n" + read + "<<<<<<< ours\n=======\nb = a.head(n)\n>>>>>>> theirs\n",
		},
	} {
		if got, conflicts := MergeText(test.base, test.ours, test.theirs); got != test.want || (conflicts != nil) != strings.Contains(got, "=======") {
			t.Errorf("%s: got %v and\n%s\nwant\n%s", name, conflicts, got, test.want)
		}
	}
}
