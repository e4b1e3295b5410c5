package change

import (
	"slices"
	"strings"
	"testing"
)

const augmented = header + `orders = ff.read_csv("orders.csv")
n = 2
n  *=  1 + 2  # tripled
top = orders.select(["id", "status"][:1]).head(n, description=f"{n:03d}")
`

func TestAugmentedAssignmentReadsTheOldBinding(t *testing.T) {
	p := open(augmented)
	if old, updated := p.Graph.Bindings[0], p.Graph.Bindings[1]; !slices.Equal(updated.Uses, []string{old.ID}) {
		t.Errorf("the second n uses %v, want %s", updated.Uses, old.ID)
	}
	want := "n_1 = 2\nn = n_1 * (1 + 2)\ntop_1 = orders.select([\"id\", \"status\"][:1])\ntop = top_1.head(n, description=f\"{n:03d}\")\n"
	if view := viewOf(p).String(); !strings.HasSuffix(view, want) {
		t.Errorf("the view is\n%s", view)
	}
	if diff := Compare(p, p.Edited(Files{CodeFile: strings.Replace(augmented, "n  *=  1 + 2", "n = n * (1 + 2)", 1)})); len(diff.Bindings) > 0 {
		t.Errorf("writing it out is a change: %v", diff.Bindings)
	}
}

func TestEditsAroundAugmentedAssignment(t *testing.T) {
	for reply, want := range map[string]string{
		"n_1 = 5":                              "n = 5\nn  *=  1 + 2  # tripled\n",
		"n = n_1 + 1":                          "n = 2\nn = n + 1  # tripled\n",
		"few = orders.head(n_1)":               "n_1 = 2\nn = n_1 * (1 + 2)  # tripled\n",
		"k = 1\nk += n\nlast = orders.tail(k)": "k += n\n",
	} {
		if got := apply(t, open(augmented), reply).Text; !strings.Contains(got, want) {
			t.Errorf("after %q:\n%s\nwant in it:\n%s", reply, got, want)
		}
	}
}
