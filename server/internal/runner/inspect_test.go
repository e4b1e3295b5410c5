package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"headrace/shared/check"
	"headrace/shared/diag"
)

const salesCSV = `id,city,status,year,note
1,São Paulo,Paid,2023,Rush order (gift)
2,Oslo,Paid,2024,left at door
3,Bodø,Refunded ,2024,URGENT call
4,Oslo,Cancelled,2024,
5,New York,Paid,2024,second order
`

func (f fixture) inspect(steps string) []Finding {
	f.Helper()
	inspection, err := f.Inspect(f.Context(), f.request(steps))
	if err != nil {
		f.Fatal(err)
	}
	if diag.HasErrors(inspection.Program.Diagnostics) {
		f.Fatal(inspection.Program.Diagnostics[0].Message)
	}
	return inspection.Findings
}

func described(findings []Finding) (lines []string) {
	for _, found := range findings {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%d: %s; %s", found.Step, found.Message, found.Hint), "; "))
	}
	return lines
}

func TestAnUnmatchedLiteralIsMendedByItsFirstFix(t *testing.T) {
	engines := setUp(t, Config{KeepSpare: true}, salesCSV)
	for _, c := range []struct{ steps, wrong, right string }{
		{`x = orders.filter(ff.col("status") == %s)`, `"paid"`, `"Paid"`},
		{`x = orders.filter(%s != ff.col("status"))`, `'Refunded'`, `"Refunded "`},
		{`x = orders.filter(city=%s)`, `"Sao Paulo"`, `"São Paulo"`},
		{`x = orders.filter(ff.col("city").eq(ff.lit(%s)))`, `"Bodo"`, `"Bodø"`},
		{`x = orders.filter(ff.col("status").is_in(["Paid", %s]))`, `"canceled"`, `"Cancelled"`},
		{`x = orders.filter(ff.col("city").str.to_lowercase() == %s)`, `"Oslo"`, `"oslo"`},
		{`x = orders.filter(ff.col("note").str.contains(%s))`, `"urgent"`, `"URGENT"`},
		{`x = orders.filter(ff.col("note").str.contains(%s))`, `"rush Order"`, `"Rush order"`},
		{`x = orders.filter(ff.col("note").str.contains(%s))`, `"secnod"`, `"second"`},
		{`x = orders.filter(ff.col("city").str.starts_with(%s))`, `"new"`, `"New"`},
		{`x = orders.filter(ff.col("city").str.ends_with(%s))`, `"YORK"`, `"York"`},
		{`x = orders.filter(ff.col("year") == %s)`, `2025`, `2024`},
		{`x = orders.with_columns(n=ff.when(ff.col("city") == %s).then(1).otherwise(0))`, `"newyork"`, `"New York"`},
		{`x = orders.group_by("city").agg((ff.col("status") == %s).sum())`, `"Piad"`, `"Paid"`},
		{`x = orders.filter(flowfile_formula="[status] = %s")`, `'PAID'`, `'Paid'`},
		{"a = %s\nb = [a]\ntest = ff.col(\"city\").is_in(b)\nx = orders.filter(test)", `"OSLO"`, `"Oslo"`},
		{"city = ff.param(\"city\", str, default=%s)\nx = orders.filter(ff.col(\"city\") == city)", `"oslo"`, `"Oslo"`},
	} {
		wrong, right := fmt.Sprintf(c.steps, c.wrong), fmt.Sprintf(c.steps, c.right)
		findings := engines.inspect(wrong)
		if len(findings) == 0 || findings[0].Code != NoMatch || findings[0].Step != 1 || len(findings[0].Fixes) == 0 {
			t.Errorf("%s gave %q", wrong, described(findings))
		} else if got := diag.Apply(readOrders+wrong, findings[0].Fixes[0].Edits); got != readOrders+right {
			t.Errorf("the fix gave %s, want %s", got, right)
		} else if left := engines.inspect(right); left != nil {
			t.Errorf("%s gave %q", right, described(left))
		}
	}
}

func TestFindings(t *testing.T) {
	f := setUp(t, Config{KeepSpare: true}, salesCSV)
	f.write("cities.csv", "city,land\nOslo,NO\nBodø,NO\nNew York,US\nSão Paulo,BR\nLyon,FR\n")
	f.write("stray.csv", "city,land\nOslo,NO\nOslo,SE\nBodø,NO\nNew York,US\n")
	f.write("lines.csv", "id,item\n1,a\n1,b\n2,a\n2,b\n2,c\n3,a\n")
	const tables = "cities = ff.read_csv(\"cities.csv\")\nstray = ff.read_csv(\"stray.csv\")\nlines = ff.read_csv(\"lines.csv\")\nx = orders."
	for steps, want := range map[string][]string{
		`filter(ff.col("status") == "open").filter(ff.col("city") == "x").sort("id")`: {
			`4: no row has status "open"; it has "Paid", "Cancelled", "Refunded "`,
			"4: the result is empty: no row is left after this step",
		},
		`filter(ff.col("id") > 2).filter(ff.col("id") < 2).join(cities, on="city")`: {"5: the result is empty: no row is left after this step"},
		`join(stray, on="city")`: {
			`4: this join multiplies rows: 4 rows with a match on the right become 6; the right has the key "Oslo" more than once; keep one row for each key before joining`,
			`4: this join drops 1 of the 5 rows on the left, for lack of a match on the right; one has the key "São Paulo"`,
		},
		`join(cities, left_on=["status", "city"], right_on=["land", "city"], how="left")`: {
			`4: none of the 5 rows on the left has a match on the right; the left has keys such as "Cancelled, Oslo", and the right such as "BR, São Paulo"`,
		},

		// What is ordinary raises no alarm.
		`join(cities, on="city")`:                                     nil,
		`join(stray, on="city", how="left", validate="m:m")`:          nil,
		`join(stray, on="city", how="anti")`:                          nil,
		`join(lines, on="id")`:                                        nil,
		`join(cities.filter(ff.col("land") == "NO"), on="city")`:      nil,
		`filter(ff.col("note") != "", ff.col("id") != 99)`:            nil,
		`filter(ff.col("status").is_in(["Paid", "paid", "PAID"]))`:    nil,
		`filter(~ff.col("city").str.contains("[0-9]"))`:               nil,
		`filter(ff.any_horizontal(ff.col("city", "note") == "Oslo"))`: nil,
		`with_columns(ff.col("city").str.strip_prefix("St"))`:         nil,
		`filter(ff.col("city").cast(ff.Int64) > 1)`:                   nil,
		`filter(...)`: nil,
	} {
		if got := described(f.inspect(tables + steps)); !slices.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", steps, got, want)
		}
	}
}

func TestAJoinsFixesSettleItsWarnings(t *testing.T) {
	f := setUp(t, Config{}, salesCSV)
	f.write("stray.csv", "city,land\nOslo,NO\nOslo,SE\n")
	steps := `x = orders.join(ff.read_csv("stray.csv"), on="city")`
	for range 2 {
		steps = strings.TrimPrefix(diag.Apply(readOrders+steps, f.inspect(steps)[0].Fixes[0].Edits), readOrders)
	}
	if left := f.inspect(steps); left != nil || !strings.HasSuffix(steps, `validate="m:m", how="left")`) {
		t.Errorf("%s gave %q", steps, described(left))
	}
}

func TestFindingsMarkEveryCell(t *testing.T) {
	f := setUp(t, Config{}, "key,status\nMARK1,MARK2\nMARK3,MARK2\n")
	f.write("other.csv", "key\nMARK1\nMARK1\n")
	findings := f.inspect(`x = orders.join(ff.read_csv("other.csv"), on="key").filter(ff.col("status") == "mark")`)
	if len(findings) != 4 {
		t.Fatalf("got %q", described(findings))
	}
	for _, found := range findings {
		texts := []diag.Text{found.Message, found.Hint}
		for _, fix := range found.Fixes {
			texts = append(texts, fix.Title)
		}
		if masked := diag.Join(texts, " ").Masked(func(string) string { return "?" }); strings.Contains(masked, "MARK") {
			t.Errorf("a cell is not marked in %s", masked)
		}
	}
}

func TestInspectionFollowsTheFileAndWritesNothing(t *testing.T) {
	var csv strings.Builder
	csv.WriteString("name\n")
	for i := range 200_000 {
		fmt.Fprintf(&csv, "Customer %d\n", i)
	}
	f := setUp(t, Config{}, csv.String())
	const steps = `orders.filter(ff.col("name") == "customer-199123").write_csv("out.csv")`
	if findings := f.inspect(steps); len(findings) != 2 || findings[0].Hint.String() != `did you mean "Customer 199123"?` {
		t.Errorf("got %q", described(findings))
	}
	f.wantFiles("orders.csv")
	f.write("orders.csv", "name\ncustomer-199123\n")
	if findings := f.inspect(steps); findings != nil {
		t.Errorf("after the file changed, got %q", described(findings))
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := f.Inspect(stopped, f.request(`x = orders.filter(name="y")`)); err == nil {
		t.Error("a cancelled inspection went on")
	}
}

func TestComparedRowsCountRepeatsAndSkipNewColumns(t *testing.T) {
	f := setUp(t, Config{}, "city,amount\nLyon,1.5\nOslo,\nLyon,1.5\nRome,2\n")
	side := func(steps string) Side {
		return Side{f.request(steps), func(program *check.Program) *check.Frame { return program.Result }}
	}
	diff, outcome := f.CompareRows(t.Context(), side(`x = orders.head(3)`), side(`x = orders.unique(maintain_order=True).with_columns(n=1)`), 10)
	if outcome.Record.Failure != nil {
		t.Fatal(outcome.Record.Failure)
	}
	if diff.Dropped.Total != 1 || *diff.Dropped.Cells()[0][0] != "Lyon" || diff.Added.Total != 1 || *diff.Added.Cells()[0][0] != "Rome" || len(diff.Added.Columns) != 3 {
		t.Errorf("dropped %s and added %s", pageText(diff.Dropped), pageText(diff.Added))
	}
	// A change may mend a pipeline that failed.
	diff, _ = f.CompareRows(t.Context(), side(`x = orders.filter(ff.col("city").cast(ff.Int64) > 1)`), side(""), 2)
	if diff.Dropped != nil || diff.After.Total != 4 || len(diff.After.Rows) != 2 {
		t.Errorf("got %+v", diff)
	}
}
