package copilot

import (
	"strings"
	"testing"
)

func TestAModelThatTakesAGrammarBuildsInSteps(t *testing.T) {
	d := newDesk(t)
	d.script.LlamaCpp = 4096
	// The server ignores the grammar, as one may, so the checker has the last word.
	turn := d.ask(d.pipeline(), "Keep the orders with more than 15", "# Read\n"+readOrders, "# Filter\nlarge = orders.filter(ff.col('cost') > 1)", "# Filter\n"+keepLarge, "done")
	d.expect(turn, Pending, 4)
	mentions(t, d.accept(turn), readOrders, keepLarge)

	requests := d.script.Requests()
	first, second := requests[0].Grammar, requests[1].Grammar
	mentions(t, first, `ff.read_csv(\"orders.csv\")`, "cannot: ")
	mentions(t, second, `"orders"`, `\"amount\"`, `"done"`, "cannot: ")
	mentions(t, requests[0].Body, "Keep the books with more than 400 pages")
	if strings.Contains(first, `"done"`) || strings.Contains(second, "orders.csv") {
		t.Errorf("the model may finish before its first step, or read a file twice:\n%.500s\n%.500s", first, second)
	}
}

func TestTheGrammarHoldsNoCell(t *testing.T) {
	d := markedDesk(t)
	d.script.LlamaCpp = 8192
	turn := d.ask(d.pipeline(readSales, pivotSales), "the second column", "# Pick\nx = wide.select(\"<data_1>\")", "done")
	mentions(t, d.accept(turn), `wide.select("zqParis")`)
	if grammar := d.script.Requests()[0].Grammar; strings.Contains(grammar, "zqParis") || !strings.Contains(grammar, "<data_1>") {
		t.Error("the grammar does not hide the pivoted names")
	}
}

func TestExamplesAreRight(t *testing.T) {
	for _, example := range examples() {
		for _, round := range example.Rounds {
			if round.Pipeline != nil && len(round.Pipeline.Program.Diagnostics)+len(round.Pipeline.Program.Needs) > 0 {
				t.Errorf("%s: %v", round.Reply, round.Pipeline.Program.Diagnostics)
			}
		}
	}
}
