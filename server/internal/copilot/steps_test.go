package copilot

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/shared/types"
)

func TestAModelThatTakesAGrammarBuildsInSteps(t *testing.T) {
	d := newDesk(t)
	d.script.LlamaCpp = 4096
	// The server ignores the grammar, as one may, so the checker has the last word.
	turn := d.ask(d.pipeline(), "Keep the orders with more than 15", "# Filter\nlarge = orders.filter(ff.col('cost') > 1)", "# Filter\n"+keepLarge, "done")
	d.expect(turn, Pending, 3)
	mentions(t, d.accept(turn), readOrders, keepLarge)

	requests := d.script.Requests()
	first, second := requests[0].Grammar, requests[2].Grammar
	mentions(t, first, `ff.read_csv(\"orders.csv\")`, `\"amount\"`, "cannot: ")
	mentions(t, second, `"large"`, `"done"`, "cannot: ")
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
	d := newDesk(t)
	cells := map[types.Kind]string{types.Int64: "1", types.Float64: "1.5", types.String: "a", types.Boolean: "true", types.Date: "2024-01-02", types.Datetime: "2024-01-02 03:04:05"}
	model, err := d.ModelFor(owner, DefaultTier)
	d.must(err)
	for _, example := range examples() {
		folder := &connect.Folder{Dir: t.TempDir()}
		for _, table := range example.Scene.Tables {
			var row []string
			for _, column := range table.Columns {
				row = append(row, cells[column.Type.Kind])
			}
			text := strings.Join(types.Schema{Columns: table.Columns}.Names(), ",") + "\n" + strings.Join(row, ",") + "\n"
			d.must(os.WriteFile(filepath.Join(folder.Dir, table.File), []byte(text), 0o600))
		}
		for _, reply := range example.Replies {
			d.script.Add(says(reply))
		}
		order := Order{Mode: Agent, Variant: Staged, Request: example.Scene.Request, Folder: folder, Files: example.Scene.Pipeline.Files()}
		result := d.builder.Build(t.Context(), model.Model, order, agent.Observer{})
		if result.State != Pending && result.State != Declined || result.Refused > 0 || result.Usage.Rounds != len(example.Replies) {
			t.Fatalf("%s: %+v", order.Request, result.Answer)
		}
	}
}
