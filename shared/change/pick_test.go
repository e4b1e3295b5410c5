package change

import (
	"slices"
	"strings"
	"testing"

	"headrace/shared/check"
)

func TestPick(t *testing.T) {
	const start = header + "least = 5\norders = ff.read_csv('orders.csv')\n# Few.\n"
	const text = start + "big = orders.filter(ff.col('amount') > least)\ntop = big.sort('amount').head(3)  # three\n"
	for name, test := range map[string]struct {
		reply, pick, want string
		closure           int
	}{
		"one of two settings": {
			"least = 6\ntop = top_1.head(4)", "head", strings.Replace(text, "head(3)", "head(4)", 1), 1,
		},
		"a step with the binding that it reads": {
			"least = 6\nbig = orders.filter(ff.col('id') > least)\ntop = top_1.head(4)", "filter",
			strings.NewReplacer("5", "6", "col('amount')", "col('id')").Replace(text), 2,
		},
		"the first of two insertions": {
			"big = big.unique()\nbig = big.reverse()", "unique", strings.Replace(text, "top =", "big = big.unique()\ntop =", 1), 1,
		},
		"a join with its reader and its consumer": {
			"more = ff.read_csv('orders.csv', n_rows=1)\nbig = big.join(more, on='id')\nleast = 6", "join",
			strings.Replace(text, "top =", "more = ff.read_csv('orders.csv', n_rows=1)\nbig = big.join(more, on='id')\ntop =", 1), 3,
		},
		"a step with the one that makes its column": {
			"orders = orders.with_columns(twice=ff.col('amount') * 2)\ntop_1 = big.sort('twice')\nleast = 6", "sort",
			strings.NewReplacer("# Few", "orders = orders.with_columns(twice=ff.col('amount') * 2)\n# Few", "sort('amount')", "sort('twice')").Replace(text), 3,
		},
		"a lost column with the step that stops using it": {
			"big = big.drop('amount')\ntop_1 = big.sort('id')\nleast = 6", "drop",
			strings.NewReplacer("top =", "big = big.drop('amount')\ntop =", "sort('amount')", "sort('id')").Replace(text), 2,
		},
		"one of two removals": {
			"del big\ndel top", "head", start + "big = orders.filter(ff.col('amount') > least)\ntop = big.sort('amount')  # three\n", 1,
		},
		"the start of a new end": {
			"ids = top.select('id')\nlast = ids.tail(1)", "select", text + "ids = top.select('id')\n", 1,
		},
		"a step with its import": {
			"from datetime import date\nday = top.with_columns(d=date(2024, 1, 1))\nleast = 6", "with_columns",
			strings.Replace(text, "least =", "from datetime import date\nleast =", 1) + "day = top.with_columns(d=date(2024, 1, 1))\n", 1,
		},
	} {
		before := Open(Files{CodeFile: text, ChartsFile: "{}"}, check.Options{Facts: factsFor(text)})
		after := apply(t, before, test.reply)
		steps := Compare(before, after).Steps
		i := slices.IndexFunc(steps, func(step NodeDiff) bool {
			return step.After != nil && step.After.Op == test.pick || step.After == nil && step.Before.Op == test.pick
		})
		part, err := Pick(before, after, []string{steps[i].ID})
		if err != nil {
			t.Fatal(name, err)
		}
		if part.Text != test.want || len(part.Nodes) != test.closure || part.Files()[ChartsFile] != "{}" {
			t.Errorf("%s: %d nodes give\n%s\nwant\n%s", name, len(part.Nodes), part.Text, test.want)
		}
		if none, _ := Pick(before, after, nil); none.Text != text {
			t.Errorf("%s: picking nothing gives\n%s", name, none.Text)
		}
	}
}
