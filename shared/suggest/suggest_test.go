package suggest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/graph"
	"headrace/shared/types"
)

const orders = `import flowfile as ff
orders = ff.from_dict({"id": [1], "customer_id": [1], "region": ["a"], "note": ["a"], "unit_price": [1.5], "quantity": [2],
    "shipped": [ff.date(2024, 1, 3)], "ordered": [ff.date(2024, 1, 1)]})
`

func open(text string) *change.Pipeline {
	return change.Open(change.Files{change.CodeFile: text}, check.Options{})
}

func last(p *change.Pipeline) graph.Port {
	return graph.Port{Node: p.Graph.Nodes[len(p.Graph.Nodes)-1].ID}
}

func stepsAfter(t *testing.T, p *change.Pipeline, files ...KnownFile) (steps []NextStep, titles []string) {
	t.Helper()
	output, err := OutputAt(p, last(p))
	if err != nil {
		t.Fatal(err)
	}
	steps = output.Steps(files)
	for _, step := range steps {
		titles = append(titles, step.Title)
	}
	return steps, titles
}

func TestStepsFollowFromTheColumnsAndThePast(t *testing.T) {
	for _, c := range []struct{ code, want string }{
		{"", "New column: quantity times unit_price; Total quantity by region; Total quantity by month; Top 10 by quantity; Drop rows with no customer_id; Save as orders.csv"},
		{`t = orders.group_by("region").agg(revenue=ff.col("quantity").sum())`,
			"Top 10 by revenue; Sort by revenue, largest first; New column: Share of total revenue; Save as t.csv"},
		{`t = orders.group_by("region").agg(revenue=ff.col("quantity").sum()).top_k(3, by="revenue").sort("revenue")`,
			"New column: Share of total revenue; Save as t.csv"},
		{`t = orders.select("id", "region", "unit_price").unique()`, "Average unit_price by region; Top 10 by unit_price; Drop rows with no id; Save as t.csv"},
		{"customers = ff.from_dict({\"id\": [1], \"city\": [\"a\"]})\nt = orders.select(\"id\", \"customer_id\").drop_nulls().unique()",
			"Join customers on customer_id; Count rows by customer_id; Save as t.csv"},
		{`orders.write_csv("a.csv")`, ""},
		{`t = ff.read_csv("unseen.csv")`, ""},
	} {
		if _, titles := stepsAfter(t, open(orders+c.code)); strings.Join(titles, "; ") != c.want {
			t.Errorf("after %s\n got %s\nwant %s", c.code, strings.Join(titles, "; "), c.want)
		}
	}
}

func TestAnUnreadFileIsJoinedAndNoFileOverwritten(t *testing.T) {
	p := open(strings.ReplaceAll(strings.Replace(orders, "as ff", "as pl", 1), "ff.", "pl."))
	customers := KnownFile{Path: "customers.csv", Format: "csv", Columns: []types.Column{{Name: "id", Type: types.Of(types.Int64)}, {Name: "city", Type: types.Of(types.String)}}}
	steps, titles := stepsAfter(t, p, customers, KnownFile{Path: "Orders.csv"})
	if titles[len(titles)-1] != "Save as orders_2.csv" {
		t.Errorf("got %q", titles)
	}
	for i, wanted := range [][]string{
		{`customers = pl.read_csv("customers.csv")`, `joined = orders.join(customers, left_on="customer_id", right_on="id", how="left")`},
		{`computed = orders.with_columns(line_total=pl.col("quantity") * pl.col("unit_price"))`},
	} {
		files, added, err := Take(p, last(p), steps[i])
		if err != nil || len(added) != len(wanted) || p.Edited(files).Graph.Result.Node != added[len(added)-1] {
			t.Fatalf("%s added %v: %v", titles[i], added, err)
		}
		for _, line := range wanted {
			if !strings.Contains(files[change.CodeFile], line+"\n") {
				t.Errorf("no %s in\n%s", line, files[change.CodeFile])
			}
		}
	}
}

func TestFormulasSuitTheField(t *testing.T) {
	for _, c := range []struct {
		call, field string
		want        []string
	}{
		{"with_columns(...)", "exprs", []string{`ff.col("quantity") * ff.col("unit_price")`, `(ff.col("shipped") - ff.col("ordered")).dt.total_days()`}},
		{"with_columns(...)", "flowfile_formulas", []string{"[quantity] * [unit_price]", "date_diff_days([shipped], [ordered])"}},
		{"filter(...)", "predicates", []string{`ff.col("quantity") > 0`, `ff.col("quantity") > ff.col("quantity").mean()`}},
		{"filter(...)", "flowfile_formula", []string{"[quantity] > 0", "[shipped] > [ordered]"}},
		{"head(...)", "n", nil},
	} {
		p := open(orders + "t = orders." + c.call)
		field, err := FieldOf(p, last(p).Node, c.field)
		if err != nil {
			t.Fatal(err)
		}
		var codes []string
		if field != nil {
			for _, idea := range field.Formulas()[:2] {
				codes = append(codes, idea.Code)
			}
		}
		if !slices.Equal(codes, c.want) {
			t.Errorf("%s of %s got %q", c.field, c.call, codes)
		}
	}
}

func TestANameThatIsACellIsNeverUsed(t *testing.T) {
	p := open(orders)
	frame := *p.Program.Result
	frame.Schema = types.Schema{Columns: []types.Column{{Name: "Marker", Type: types.Of(types.Float64), FromData: true}}}
	if offered := fmt.Sprint(Output{&frame, p}.Steps(nil), (&Field{Input: &frame}).Formulas()); strings.Contains(offered, "Marker") {
		t.Error(offered)
	}
}
