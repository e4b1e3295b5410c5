package check_test

import (
	"slices"
	"strings"
	"testing"

	"headrace/shared/check"
	"headrace/shared/diag"
)

const pythonHeader = header + `from datetime import date, datetime
from decimal import Decimal
cols = ["id", "status", "amount", "day"]
sizes = {"S": 1, "M": 2}
`

// The wanted texts are what Python gives for str(code).
func TestPlainPython(t *testing.T) {
	for code, want := range map[string]string{
		`len(cols) + len(sizes) + len("åb")`:                      "8",
		`sum(range(5)) + sum(range(10, 0, -3), 100)`:              "132",
		`len(range(3, 1)) + len(list()) + len(set([1, 1, 2]))`:    "2",
		`"|".join(sorted(cols, reverse=True))`:                    "status|id|day|amount",
		`"".join(cols[:2] + cols[-1:] + cols[9:] + cols[::-2])`:   "idstatusdaydaystatus",
		`"größe"[1:-1] + "ab"[-1] + "abc"[::-1] + "abc"[5:-9:-2]`: "rößbcbaca",
		`"".join(sizes) + "".join(tuple(sizes.keys()))`:           "SMSM",
		`max(sizes.values()) + min(3, 2.5) + abs(-2)`:             "6.5",
		`dict(zip(cols, [1, 2]), status=7)["status"]`:             "7",
		`dict(sizes.items())["M"] + sizes.get("L", 40)`:           "42",
		`f"{round(2.5)} {round(2.675, 2)} {round(1250, -2)}"`:     "2 2.67 1200",
		`" A-b ".strip().replace("-", "_").lower().upper()`:       "A_B",
		`"+".join("a, b,c".split(",", 1) + " x  y".split())`:      "a+ b,c+x+y",
		`"{} {{{n:.1f}}} {}".format("a", 2, n=0.25)`:              "a {0.2} 2",
		`"{1}{0}".format("a", "b")`:                               "ba",
		`f"{0.256:.0%} {-1234567.891:,.2f} {-7:04d} {1000:_}"`:    "26% -1,234,567.89 -007 1_000",
		`f"{'a':*^4}{'b':3}{5:3}{5:+}{1500.0:.1e}"`:               "*a**b    5+51.5e+03",
		`date.fromisoformat("2024-02-29").day`:                    "29",
		`datetime.fromisoformat("2024-03-01 09:30").month`:        "3",
		`f"{date(2024, 1, 5)} {date(2024, 1, 5).year}"`:           "2024-01-05 2024",
	} {
		program := checked(pythonHeader+`result = orders.select(ff.col("id").alias(str(`+code+`)))`, check.Options{})
		if problems := findings(program); problems != nil {
			t.Errorf("%s: %q", code, problems)
		} else if got := program.Result.Schema.Columns[0].Name; got != want {
			t.Errorf("%s is %q, want %q", code, got, want)
		}
	}
}

func TestPythonAroundExpressions(t *testing.T) {
	for code, want := range map[string]string{
		`result = orders.select(abs(ff.col.amount), a=ff.col.id.is_in(range(3)))`:                        "amount Float64, a Boolean",
		`result = orders.select(ff.concat_list("id").list[0], ff.struct("day").struct["day"])`:           "id Int64, day Date",
		`result = orders.select(cols[:2]).rename(str.upper)`:                                             "ID Int64, STATUS String",
		`result = orders.select(a=sum([ff.col("id"), ff.col("amount")]), b=Decimal("1.50"))`:             "a Float64, b Decimal(38, 2)",
		`result = orders.select(a=datetime.strptime("5/1/2024", "%d/%m/%Y").date(), b=date.today().day)`: "a Date, b Int32",
		"keep = [\"id\"]\nkeep += [\"day\"]\nresult = orders.select(keep)":                               "id Int64, day Date",
		"c = ff.col(\"id\") > 1\nc &= ff.col(\"amount\") < 2\nresult = orders.select(c)":                 "id Boolean",
	} {
		program := checked(pythonHeader+code, check.Options{})
		var columns []string
		for _, column := range program.Result.Schema.Columns {
			columns = append(columns, column.Name+" "+column.Type.String())
		}
		if got := strings.Join(columns, ", "); got != want || program.Result.Node == nil {
			t.Errorf("%s\n got %s %q\nwant %s", code, got, findings(program), want)
		}
	}
}

func TestPrintsArePassedOver(t *testing.T) {
	for line, want := range map[string]string{
		`print(orders.shape, orders.schema, orders.columns[0], len(orders), type(orders))`: "head",
		`print(f"{orders.height:,} rows of {cols} in {orders}", "=" * 9, str(orders))`:     "head",
		`print(orders.describe())`:                                 "head",
		`print(orders["id"].mean(), orders.tail().item())`:         "head",
		`print(orders.collect_schema().names())`:                   "head",
		`ff.Config.set_tbl_rows(20).set_tbl_cols(len(cols))`:       "head",
		"print(orders.tail())\nprint(orders.shape)":                "head",
		`print("last:", orders.tail(), orders.shape, sep="\n")`:    "tail",
		`print(orders.tial())`:                                     "error",
		`print(orders.filter(ff.col("id") > orders["id"].mean()))`: "error",
		`print(orders.group_by(orders.columns).len())`:             "error",
		`n = orders.height`:                                        "error",
	} {
		program := checked(pythonHeader+"top = orders.head()\n"+line, check.Options{})
		got := program.Result.Step.Op
		if diag.HasErrors(program.Diagnostics) {
			got = "error"
		} else if program.Result.Node == nil || program.Diagnostics != nil {
			got = "blocked"
		}
		if got != want {
			t.Errorf("%s: got %s %q, want %s", line, got, findings(program), want)
		}
	}
	if findings(checked(header+"print(orders.shape)", check.Options{Simple: true})) == nil {
		t.Error("Simple build passed over a print")
	}
}

func TestCellsAreFoundHoweverTheyAreBuilt(t *testing.T) {
	for _, code := range []string{
		`t = ff.from_dict({"shown": "SECRET,b".split(",")})`,
		`t = ff.from_dict(dict(shown=["SECRET"]))`,
		`t = ff.from_dict({**{"shown": ["SECRET"]}})`,
		`t = ff.from_dict(dict(zip(["a"], [["SECRET"]])))`,
		`t = ff.from_dict({"shown": list(dict(SECRET=1))})`,
		"m = {\"SECRET\": 1}\nt = ff.from_dict({\"shown\": list(m.keys())})",
		"m = {\"SECRET\": 1}\nt = ff.from_dict(list(m.items()), schema=[\"shown\", \"n\"], orient=\"row\")",
		"m = {\"SECRET\": 1}\nu = ff.from_dict(m)\nt = ff.from_dict({\"shown\": sorted(m)})",
		"s = \"SECRET\"\nt = ff.from_dict({\"shown\": [f\"{s:>9}\"]})",
		"l = [\"SECRET\"]\nl += [\"SECRET\"]\nt = ff.from_dict({\"shown\": l[:2]})",
		`t = ff.from_dict({"shown": [date.fromisoformat("SECRET")]})`,
		`t = ff.DataFram(dict(shown=["SECRET"]))`,
		`unused = "SECRET b".split()`,
	} {
		program := checked(pythonHeader+code, check.Options{})
		shown := []byte(program.File.Text)
		for _, span := range program.Cells {
			clear(shown[span.Start:span.End])
		}
		for _, d := range program.Diagnostics {
			shown = append(shown, slices.Concat(d.Message, d.Hint).Masked(func(string) string { return "" })...)
		}
		if text := string(shown); strings.Contains(text, "SECRET") || strings.Count(text, "shown") != strings.Count(code, "shown") {
			t.Errorf("%s\nshows %q", code, text[len(pythonHeader):])
		}
	}
	built := checked(header+`t = ff.from_dict({"a": "x,y".upper().split(",") + ["z"]})`, check.Options{}).BuiltCells
	if !slices.Equal(built, []string{"X", "Y"}) {
		t.Errorf("built cells %q", built)
	}
}

func TestHintsLeadToRightCode(t *testing.T) {
	for code, want := range map[string]string{
		`orders.groupby("status").agg(ff.len()).sort("len")`:              `did you mean "group_by"?`,
		`orders.filter(ff.col("id") > orders.item())`:                     `ff.col("a") > ff.col("a").mean()`,
		`orders.select(orders.collect_schema().names())`:                  `ff.exclude("a")`,
		`orders.with_columns(rev=ff.col("id") * 2, x=ff.col("rev"))`:      "a second with_columns",
		`orders.with_columns(ff.col("id").alias("rev"), x=ff.col("rev"))`: "a second with_columns",
		`orders.with_columns(amout=ff.col("amout") + 1)`:                  `did you mean "amount"?`,
		`orders.select(ff.when(ff.col("id") > 1).otherwise(0))`:           `when(...) needs a .then(...) before "otherwise"`,
		`orders.amount.sum()`:                                       `refer to the column as ff.col("amount")`,
		`orders.filter("amount > 1")`:                               "write the condition as an expression",
		`orders.head(len(orders))`:                                  "df.select(ff.len())",
		`orders.select(ff.col("day").str.to_date())`:                "it is a Date already",
		`orders.select(ff.col("status") + ff.col("id"))`:            "convert the number with .cast(ff.String)",
		`orders.filter(1 < ff.col("id") < 5)`:                       "is_between",
		`orders[orders["id"] > 1]`:                                  `df.filter(`,
		`orders[:5]`:                                                `df.head(5)`,
		`orders[["id"]]`:                                            `df.select(`,
		`orders.group_by("status")["id"].sum()`:                     "inside agg",
		`orders.group_by("status").agg({"id": "sum"})`:              `total=ff.col("a").sum()`,
		`orders.group_by("status").agg(sum("id"))`:                  `ff.col("a").sum()`,
		`orders.select(round(ff.col("amount"), 2))`:                 `ff.col("a").round(2)`,
		`orders.select(max(ff.col("id"), ff.col("amount")))`:        `ff.max_horizontal`,
		`orders.select(ff.concat_list("status").str.contains("a"))`: ".list.contains",
		`orders.select(ff.col("id").cast("Int"))`:                   `did you mean "ff.Int64"?`,
		`orders.select("id".alias("a"))`:                            `ff.col("a") for a column`,
		`orders.select(ff.col("status").str[0])`:                    `.str cannot be indexed`,
		`orders.select(ff.col("day").dt.truncate("1month"))`:        `not "1month"`,
		`orders.select(ff.col("status").str.to_date("YYYY-MM-DD"))`: `did you mean "%Y-%m-%d"?`,
		`orders.select(ff.col("day").dt.strftime("yyyy/MM"))`:       `did you mean "%Y/%m"?`,
		`orders.select(date.fromisoformat("31/01/2024"))`:           `cannot read "31/01/2024"`,
		`orders.select(ff.col("id").alias(f"{1.5:d}"))`:             `the format ":d" is not supported for a float`,
		`cols.append("a")`:                                          "names = names + [item]",
		"cols\nresult += [\"a\"]":                                   "would change both",
		`range(10 ** 12)`:                                           "too-large",
		`("a" * 9000).replace("a", "b" * 9000)`:                     "too-large",
		`("a" * 9000).join(["b"] * 9000)`:                           "too-large",
		`("{0}" * 9000).format("b" * 9000)`:                         "too-large",
	} {
		got := findings(checked(pythonHeader+"result = "+code, check.Options{}))
		if len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s\n got %q\nwant %q", code, got, want)
		}
	}
}

func TestNoFixChangesWhatCodeMeans(t *testing.T) {
	for _, code := range []string{
		`orders.amount`, `orders.filter("amount > 1")`, `len(orders)`, `orders.select(ff.col.amout)`,
		`orders.select("id,amout".split(","))`, `orders.select(ff.col("id").cum_sum_by("day"))`,
	} {
		found := checked(header+"result = "+code, check.Options{}).Diagnostics
		if len(found) != 1 || found[0].Fixes != nil {
			t.Errorf("%s: got %v, want one diagnostic without a fix", code, found)
		}
	}
}

func TestAdviceUsesTheProgramsImport(t *testing.T) {
	const text = "import polars as pl\nresult = pl.read_csv(\"orders.csv\").select(pl.when(pl.col(\"id\") > 1).then(\"ff.big\"))"
	program := checked(text, check.Options{})
	if got := findings(program); len(got) != 1 || !strings.Contains(got[0], `write pl.lit("ff.big")`) {
		t.Fatalf("got %q", got)
	}
	if left := findings(checked(diag.Apply(text, program.Diagnostics[0].Fixes[0].Edits), check.Options{})); left != nil {
		t.Errorf("after the fix, %q", left)
	}
}
