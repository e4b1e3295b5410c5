package runner

import (
	"strings"
	"testing"

	"headrace/shared/diag"
	"headrace/shared/types"
)

func TestSQLStep(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	for steps, want := range map[string]string{
		`r = orders.sql("SELECT city, sum(amount) AS total FROM self GROUP BY city ORDER BY total DESC; ")`:                  `[["Oslo",25],["Lyon",15]]`,
		`r = ff.sql("SELECT max(a.id + b.id) AS m FROM a, b -- pairs", a=orders, b=orders.head(1)).select(ff.col("m") + 1)`:  `[[5]]`,
		`r = orders.head(1).select(d=ff.duration(hours="id")).sql("SELECT d * 2 AS d, hour(d) AS h FROM t", table_name="t")`: `[[7200,1]]`,
		`r = orders.sql("SELECT id + 1 AS id FROM self").sql("SELECT sum(id) AS id FROM self")`:                              `[[9]]`,
	} {
		f.wantRows(f.run(steps, RunOptions{Head: 9}), want)
	}
}

func TestSQLStepIsVettedDespiteSavedFacts(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	request := f.request(`r = orders.sql("SELECT current_setting('threads') AS n")`)
	checked, err := f.Check(t.Context(), request)
	if err != nil || !diag.HasErrors(checked.Program.Diagnostics) {
		t.Fatalf("got %v, %v", checked, err)
	}
	request.Facts = checked.Facts
	for key, fact := range request.Facts {
		if hasError(fact) {
			fact.Problems, fact.Columns = nil, []types.Column{{Name: "n", Type: types.Of(types.Int64)}}
			request.Facts[key] = fact
		}
	}
	if failure := f.Runner.Run(t.Context(), request, RunOptions{}).Record.Failure; failure == nil || !strings.Contains(failure.Error(), "current_setting") {
		t.Errorf("got %v", failure)
	}
}

func TestSQLStepKeepsPivotedNamesMarked(t *testing.T) {
	f := setUp(t, Config{}, ordersCSV)
	const wide = `r = orders.pivot("city", index="id", values="amount")`
	checked, err := f.Check(t.Context(), f.request(wide+`.sql("SELECT id, max(COLUMNS(* EXCLUDE id)) FROM self GROUP BY id")`))
	if err != nil {
		t.Fatal(err)
	}
	if columns := checked.Program.Result.Schema.Columns; len(columns) != 3 || columns[0].FromData || !columns[1].FromData || !columns[2].FromData {
		t.Errorf("got %+v", columns)
	}
	if checked, err = f.Check(t.Context(), f.request(wide+`.sql("SELECT Lyo FROM self")`)); err != nil {
		t.Fatal(err)
	}
	message := checked.Program.Diagnostics[0].Message
	if !strings.Contains(message.String(), "Lyon") || strings.Contains(message.Masked(func(string) string { return "" }), "Lyon") {
		t.Errorf("got %+v", message)
	}
}
