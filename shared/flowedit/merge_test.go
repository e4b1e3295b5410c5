package flowedit

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestMergeKeepsBothEdits(t *testing.T) {
	reads := set("done", "skip_if.expr", `"results.load"`)
	for name, c := range map[string]struct{ ours, theirs, want []edit }{
		"one line":           {ours: []edit{set("bill", "retry.constant.attempts", "4")}, theirs: []edit{set("bill", "retry.constant.seconds", "9")}},
		"moved and changed":  {ours: []edit{move("warn", "each", 0)}, theirs: []edit{set("warn", "summary", `"Warn"`)}},
		"branches shift":     {ours: []edit{remove("route/0")}, theirs: []edit{add("sleep", "route/1", 0)}, want: []edit{add("sleep", "route/1", 0), remove("route/0")}},
		"inline code":        {ours: []edit{typed("rows = []", "rows = [1]")}, theirs: []edit{typed("return rows", "return rows[1:]")}},
		"comment and value":  {ours: []edit{typed("# above 2^53", "# large")}, theirs: []edit{typed("9007199254740993", "7")}},
		"margins":            {ours: []edit{typed("# Sends", "# It sends")}, theirs: []edit{typed("billing team", "finance team")}},
		"renamed and read":   {ours: []edit{rename("load", "orders")}, theirs: []edit{reads}, want: []edit{reads, rename("load", "orders")}},
		"both add the id a":  {ours: []edit{add("sleep", Top, 1)}, theirs: []edit{add("approval", "each", 0)}},
		"both add the same":  {ours: []edit{add("sleep", Top, 1)}, theirs: []edit{add("sleep", Top, 1), reads}, want: []edit{add("sleep", Top, 1), reads}},
		"wrapped in a loop":  {ours: []edit{add("whileloopflow", Top, 3), move("warn", "a", 0)}, theirs: []edit{set("warn", "summary", `"Warn"`)}},
		"code in a file too": {ours: []edit{set("bill", "value.content", `"x"`)}, theirs: []edit{rename("bill", "charge")}},
	} {
		if c.want == nil {
			c.want = slices.Concat(c.ours, c.theirs)
		}
		want := edited(t, orders(), c.want...)
		merged, conflicts := Merge(orders(), edited(t, orders(), c.ours...), edited(t, orders(), c.theirs...))
		if !maps.Equal(merged, want) {
			t.Errorf("%s: conflicts %v, and lines that differ:%s", name, conflicts, changedLines(want, merged))
		}
	}
}

func TestMergeConflicts(t *testing.T) {
	for want, sides := range map[string][2]edit{
		"both sides changed retry.constant.attempts in the step bill": {set("bill", "retry.constant.attempts", "4"), set("bill", "retry.constant.attempts", "5")},
		"one side removed the step warn, which the other changed":     {remove("warn"), set("warn", "summary", `"Warn"`)},
		"one side removed the step bill, which the other changed":     {remove("bill"), typed("# above 2^53", "# large")},
		"one side removed bill.ts":                                    {remove("bill"), set("bill", "value.content", `"x"`)},
		"each side put the step warn in a different place":            {move("warn", Top, 0), move("warn", "each", 0)},
		"the place where the other put the step a":                    {remove("each"), add("sleep", "each", 0)},
		"the place where the other put the step each":                 {move("each", "route/1", 0), move("route", "each", 0)},
		"each side gave the step load a different id":                 {rename("load", "x"), rename("load", "y")},
		`with both edits, in the step done: there is no step "each"`:  {remove("each"), set("done", "skip_if.expr", `"results.each"`)},
		"both sides changed the comment":                              {typed("# Where", "# Here"), typed("# Where", "# There")},
	} {
		merged, conflicts := Merge(orders(), edited(t, orders(), sides[0]), edited(t, orders(), sides[1]))
		var messages string
		for _, conflict := range conflicts {
			messages += conflict.Message + "\n"
		}
		if merged != nil || !strings.Contains(messages, want) {
			t.Errorf("got %q, want %q", messages, want)
		}
	}
}
