package copilot

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/form"
	"headrace/shared/graph"
)

func (d *desk) lastStep(id string) string {
	nodes := change.Open(d.item(id).Files, check.Options{}).Graph.Nodes
	return nodes[len(nodes)-1].ID
}

func (d *desk) suggest(id string, request SuggestionRequest, lines ...string) Suggestions {
	d.t.Helper()
	if lines != nil {
		d.suggestionTime = patience
		d.script.Add(llmtest.Reply{Text: "```python\n" + strings.Join(lines, "\n") + "\n```"})
	}
	answer, err := d.Suggest(d.t.Context(), owner, id, request)
	d.must(err)
	return answer
}

func (d *desk) afterLast(id string) SuggestionRequest {
	return SuggestionRequest{After: &graph.Port{Node: d.lastStep(id)}}
}

func TestOnlyAModelsHarmlessAndValidStepsAreSuggested(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	before := d.item(id)
	answer := d.suggest(id, d.afterLast(id),
		`a = orders.filter(ff.col("amout") > 1)  # Misspelt`,
		`b = orders.write_csv("orders.csv")  # Writes`,
		`c = orders.sql("SELECT * FROM self")  # Runs code`,
		`d = ff.read_csv("orders.csv")  # Reads`,
		`e = orders.head(3).sort("id")  # Two steps`,
		`f = orders.top_k(10, by='amount')  # Offered already`,
		`g = orders.group_by("status").agg(ff.len(), mean=ff.col("amount").mean())  # Average by status`)
	if len(answer.Added.Steps) != 1 || answer.Added.Steps[0].Title != "Average by status" || answer.Degraded != "" || len(answer.Local.Steps) == 0 {
		t.Errorf("got %+v", answer)
	}
	turns, err := d.Turns(owner, id)
	if d.must(err); len(turns) > 0 || d.item(id).Version != before.Version {
		t.Error("a suggestion left a turn or an edit")
	}
	sent, err := d.SuggestionRequests(owner, id)
	if d.must(err); len(sent) != 1 || !strings.Contains(sent[0].Body, "amount:int") {
		t.Errorf("kept %v", sent)
	}
	if tokens := d.script.Requests()[0].Tokens(); tokens > 400 {
		t.Errorf("the request has %d tokens", tokens)
	}
}

func TestAModelAddsFormulasAndKeys(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders, "more = orders.with_columns(...)")
	for field, want := range map[string]string{"exprs": `ff.col("amount") * 2`, "flowfile_formulas": "[amount] * 2"} {
		added := d.suggest(id, SuggestionRequest{Formula: &FormulaPlace{d.lastStep(id), field}},
			`twice = ff.col("amount") * 2  # Doubled`, `twice = "[amount] * 2"  # Doubled`, `a = ff.col("none")`, `b = "[none]"`, `amount = ff.lit(1)`).Added.Formulas
		if len(added) != 1 || added[0].Code != want || added[0].Name != "twice" {
			t.Errorf("%s got %+v", field, added)
		}
	}
	d.file("states.csv", "label,open\npaid,false\n")
	d.edit(id, readOrders, `states = ff.read_csv("states.csv")`, "both = orders.join(states, on=...)")
	added := d.suggest(id, SuggestionRequest{Join: d.lastStep(id)}, `a = ("id", "label")`, `b = ("status", "label")`, `c = ("status", "none")`).Added.Keys
	if !slices.Equal(added, []form.KeyPair{{Left: "status", Right: "label"}}) {
		t.Errorf("got %+v", added)
	}
}

func TestSuggestionsFallBackToTheLocalOnes(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	for _, c := range []struct {
		reply  llmtest.Reply
		wait   time.Duration
		reason string
	}{
		{llmtest.Reply{Text: "Try a chart!"}, patience, "passed the checker"},
		{llmtest.Reply{Text: "a = orders.filter(("}, patience, "passed the checker"},
		{llmtest.Reply{}, patience, "empty"},
		{llmtest.Reply{Text: "a = ", Hang: true}, 50 * time.Millisecond, "in time"},
	} {
		d.script.Add(c.reply)
		d.suggestionTime = c.wait
		if answer := d.suggest(id, d.afterLast(id)); !strings.Contains(answer.Degraded, c.reason) || len(answer.Local.Steps) == 0 || answer.Added.Steps != nil {
			t.Errorf("%q gave %+v", c.reply.Text, answer)
		}
	}
}

func TestNoModelIsAskedIfSwitchedOffOrUnset(t *testing.T) {
	for _, prevent := range []func(*desk){
		func(d *desk) { d.must(d.SetPreferences(owner, Preferences{Variant: Live})) },
		func(d *desk) {
			d.config.Default.Provider, d.config.Default.Model, d.config.Default.BaseURL = "", "", ""
		},
	} {
		d := newDesk(t)
		id := d.pipeline(readOrders)
		prevent(d)
		if answer := d.suggest(id, d.afterLast(id)); answer.Model != "" || answer.Degraded != "" || len(answer.Local.Steps) == 0 || len(d.script.Requests()) > 0 {
			t.Errorf("got %+v", answer)
		}
	}
}

func TestSuggestionsSendNoCellAndRestoreNone(t *testing.T) {
	d := newDesk(t)
	d.file("cells.csv", "kind,label,amount\nMARKa,MARKb,7\n")
	id := d.pipeline(`cells = ff.read_csv("cells.csv")`, `inline = ff.from_dict({"label": ["MARKc"]})`,
		`wide = cells.pivot("kind", index="label", values="amount", aggregate_function="sum")`, `kept = wide.filter(ff.col("MARKa") > 0)`, `both = kept.join(inline, on="label")`)
	answer := d.suggest(id, d.afterLast(id),
		`a = both.with_columns(ff.lit("<data_1>").alias("x"))`, `b = both.with_columns(ff.lit(1).alias("<data_2>Total"))`, `c = both.sort("label")  # By label`)
	if len(answer.Added.Steps) != 1 || strings.Contains(fmt.Sprint(answer), "MARK") {
		t.Errorf("got %+v", answer)
	}
	d.suggest(id, SuggestionRequest{Join: d.lastStep(id)}, "a = 1")
	kept := change.Open(d.item(id).Files, check.Options{}).Graph.Nodes[3].ID
	d.suggest(id, SuggestionRequest{Formula: &FormulaPlace{kept, "predicates"}}, "a = 1")
	sent, err := d.SuggestionRequests(owner, id)
	if d.must(err); len(sent) != 3 || strings.Contains(fmt.Sprint(sent), "MARK") {
		t.Errorf("sent %v", sent)
	}
}

func TestJoinKeysAreRankedByOverlap(t *testing.T) {
	d := newDesk(t)
	// Of 50 sales, 49 have a client's number; ids meet in 20 rows; every quantity is some client's id.
	sales, clients := "id,customer,quantity,region\n", "id,client_no,region\n"
	for i := 1; i <= 49; i++ {
		sales += fmt.Sprintf("%d,%d,1,north\n", i, 701+i%20)
	}
	for i := 1; i <= 20; i++ {
		clients += fmt.Sprintf("%d,%d,south\n", i, 700+i)
	}
	d.file("sales.csv", sales+"50,,1,south\n")
	d.file("clients.csv", clients)
	id := d.pipeline(`sales = ff.read_csv("sales.csv")`, `clients = ff.read_csv("clients.csv")`, "both = sales.join(clients, on=...)")
	answer, err := d.space.JoinKeys(t.Context(), owner, id, workspace.JoinKeysRequest{Node: d.lastStep(id)})
	d.must(err)
	var got []string
	for _, key := range answer.Keys {
		got = append(got, fmt.Sprintf("%s=%s %d %d%% %t", key.Left, key.Right, key.Matched, key.Percent, key.Repeats))
	}
	want := []string{"customer=client_no 49 98% false", "id=id 20 40% false", "region=region 1 2% true"}
	if !slices.Equal(got, want) || answer.LeftRows != 50 || answer.Sampled || answer.AtLeast {
		t.Errorf("got %q of %+v", got, answer)
	}
}

func TestJoinKeysOfALongWideTableComeFromASample(t *testing.T) {
	d := newDesk(t)
	var wide strings.Builder
	for i := range 60 {
		fmt.Fprintf(&wide, "c%d,", i)
	}
	wide.WriteString("order_id\n")
	for i := range 12_000 {
		fmt.Fprintf(&wide, "%s%d\n", strings.Repeat("x,", 60), i%5)
	}
	d.file("wide.csv", wide.String())
	id := d.pipeline(readOrders, `wide = ff.read_csv("wide.csv")`, "both = wide.join(orders, on=...)")
	answer, err := d.space.JoinKeys(t.Context(), owner, id, workspace.JoinKeysRequest{Node: d.lastStep(id)})
	if d.must(err); !answer.Sampled || answer.LeftRows != 10_000 || len(answer.Keys) != 1 || answer.Keys[0].Percent != 60 {
		t.Errorf("got %+v", answer)
	}
}
