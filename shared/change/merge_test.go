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
