package copilot

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"headrace/server/internal/llm/llmtest"
)

// Every text cell holds "zq", and every number or date 7391.
var marker = regexp.MustCompile(`(?i)zq|7391`)

// madeUp matches what may spell a marker by chance: a digest, the id of a call, and the name of a grammar's rule.
var madeUp = regexp.MustCompile(`\b[0-9a-f]{16}\b|id":"[0-9A-Z]+"|\bn[0-9a-z]{1,4}\b`)

func markedDesk(t *testing.T) *desk {
	d := newDesk(t)
	d.must(os.Remove(filepath.Join(d.space.Folder(owner).Dir, "orders.csv")))
	for name, content := range map[string]string{
		"sales.csv":      "city,item,amount\nzqParis,zqTea,73911\nzqOslo,zqTea,73912\nzqParis,zqJam,73913\n",
		"bare.csv":       "zqAda,73911,zqRome\nzqBob,73912,zqBern\nzqCy,73913,zqRiga\n",
		"bare_text.csv":  "zqAda,zqRome\nzqBob,zqBern\nzqCy,zqRome\n",
		"bare_dates.csv": "7391-01-02,zq@example.org\n7391-01-03,zqb@example.org\n",
		"one_row.csv":    "zqAda,73911\n",
		"titled.csv":     "zqReport for zqAda\nzqPrinted 7391\n\nname;sum\nzqAda;7391,5\nzqBob;7391,25\n",
		"ragged.csv":     "name,sum\nzqAda,73911\nzqBob,73912,zqExtra\nzqCy,73913\n",
		"mixed.csv":      "name,sum\nzqAda,73911\nzqBob,73912\nzqCy,zqN/A\nzqTotal,739100\n",
		"latin.csv":      "name,sum\nzqJos\xe9,73911\n",
		"events.ndjson":  `{"who":"zqAda","n":73911,"tags":["zqA"],"at":{"city":"zqRome"}}` + "\n",
		"broken.ndjson":  `{"who":"zqAda"}` + "\n" + `{"who":zqBob}` + "\n",
		"fake.parquet":   "zqNot parquet",
	} {
		d.file(name, content)
	}
	run := d.run(d.pipeline(
		`sales = ff.read_csv("sales.csv")`, `sales.write_excel("sales.xlsx")`, `sales.write_parquet("sales.parquet")`,
		`ff.read_csv("bare.csv", has_header=False).write_excel("bare.xlsx", include_header=False)`,
	))
	if run.Failure != nil {
		t.Fatal(run.Failure)
	}
	t.Cleanup(func() {
		leaks := map[string]bool{}
		for _, request := range d.script.Requests() {
			// The whole body counts: tools, calls and the grammar too.
			for line := range strings.SplitSeq(madeUp.ReplaceAllString(request.Body, ""), `\n`) {
				if (marker.MatchString(line) || strings.Contains(line, defaultKey)) && !leaks[line] {
					leaks[line] = true
					t.Errorf("a cell or key was sent: %s", line)
				}
			}
		}
	})
	return d
}

const (
	readSales  = `sales = ff.read_csv("sales.csv")`
	pivotSales = `wide = sales.pivot("city", index="item", values="amount", aggregate_function="sum")`
)

func TestNoCellReachesTheModel(t *testing.T) {
	d := markedDesk(t)
	files, err := d.space.Folder(owner).List()
	d.must(err)
	for _, file := range files {
		// The repair turn tells of the file's problems and columns; then the file is on the canvas.
		read := fmt.Sprintf("rows = ff.read_%s(%q)", file.Format, file.Name)
		d.ask(d.pipeline(), "use "+file.Name, read+"\nx = rows.select('nope')", read+"\nx = rows.select(ff.all() + rows)")
		id := d.pipeline(read, `x = rows.select(ff.all().cast(ff.Int8))`)
		if run := d.run(id); run.Failure != nil {
			d.send(id, Ask{FixRun: run.ID}, llmtest.Reply{Text: "x = rows.sort('zzz')"})
		} else if file.Name != "one_row.csv" {
			t.Errorf("%s: the cast did not fail", file.Name)
		}
	}
	for _, lines := range [][]string{
		{readSales, pivotSales, `x = wide.select("zqParis", (ff.col("zqOslo") * 2).alias("zqOslo_twice"))`},
		{readSales, pivotSales, `x = wide.unpivot(["zqParis"], index="item").rename({"value": "zqParis"})`},
		{readSales, pivotSales, `x = wide.select(ff.all().name.suffix("_2")).select("zqOslo_2")`},
		{readSales, strings.Replace(pivotSales, "sales.", `sales.with_columns(ff.col("city").cast(ff.Int8)).`, 1), `x = wide.select("zqParis")`},
		{`x = ff.from_dict({"name": ["zqAda", "zqBob"], "n": [73911, -7391.5], "day": [ff.date(7391, 1, 2), None]})`},
		{`names = ["zqAda", "zqBob"]`, `x = ff.from_dict({"name": names})`},
		{`x = ff.from_dict({"n": [73911, "zqAda"], "short": ["zqBob"]})`},
		{`x = ff.from_dict({"name": ["zqAda", "zqBob"`},
		{`rows = {"name": ["zqAda"], "n": [73911]}`, `x = ff.from_dict(rows`},
		{readSales, pivotSales, `x = wide.with_columns(zqParis=ff.col.zqOslo, zqOslo_half=1)`},
		{readSales, strings.Replace(pivotSales, "index=", "index=,", 1), `x = wide.select("zqParis")`},
		{readSales, pivotSales, `x = wide.select("item", ff.col("zqGone") * 2)`},
		{`x = ff.read_database("postgres://ada:zqSecret@localhost/shop")`},
		{`x = ff.read_csv("bare_text.csv", has_header=False)`},
		{`x = ff.read_csv("bare.csv", has_header=True).select("zqAda")`},
	} {
		id := d.pipeline(lines...)
		d.ask(id, "go on", "y = x.select('nope')")
		if run := d.run(id); run.Failure != nil {
			d.send(id, Ask{FixRun: run.ID})
		}
	}
	d.ask(d.pipeline(readSales), "a column per city", pivotSales+"\nx = wide.select('Paris')")
}

// A reader's arguments decide which cells become column names, and a diagnostic lists those.
func TestAReplyCannotDrawCellsIntoItsRepairTurn(t *testing.T) {
	d := markedDesk(t)
	id := d.pipeline(readSales)
	for _, step := range []string{
		`ff.read_csv("sales.csv", skip_rows=1)`,
		`ff.read_csv("sales.csv", skip_lines=2)`,
		`ff.read_csv("sales.csv", comment_prefix="city")`,
		`ff.read_csv("sales.csv", header_rows=2)`,
		`ff.read_csv("sales.csv", separator=";", skip_rows=1)`,
		`ff.read_csv("sales.csv", quote_char="c")`,
		`ff.read_csv("sales.csv", encoding="utf-16le")`,
		`ff.read_csv("sales.csv", schema_overrides={"city": ff.Int64})`,
		`ff.read_csv("titled.csv", skip_rows=0)`,
		`ff.read_csv("*.csv")`,
		`ff.read_csv("events.ndjson")`,
		`ff.read_csv("sales.parquet")`,
		`ff.read_json("sales.csv")`,
		`ff.read_excel("sales.xlsx", skip_rows=1)`,
		`ff.read_excel("sales.xlsx", header_rows=2)`,
		`sales.to_dummies("city")`,
		`sales.pivot("amount", index="item", values="city")`,
		`sales.pivot(["city", "item"], index="amount", values="amount")`,
		`sales.with_columns(ff.col("city").cast(ff.Int8)).pivot("city", index="item", values="amount")`,
	} {
		for _, mistake := range []string{"'nope'", "ff.all().dt.year()"} {
			if turn := d.ask(id, "go on", "x = "+step+"\ny = x.select("+mistake+")"); turn.Usage.Rounds != 2 {
				t.Errorf("%s had no repair turn: %+v", step, turn.Answer)
			}
		}
	}
}

func TestPlaceholdersAreRestoredAndStayHidden(t *testing.T) {
	d := markedDesk(t)
	id := d.pipeline(readSales, pivotSales)
	d.ask(id, "look", "cannot: just looking")
	names := regexp.MustCompile(`wide = .*# item:str, "(<data_\d+>)":int, "(<data_\d+>)":int`).FindStringSubmatch(d.lastMessage())
	if names == nil {
		t.Fatal(d.lastMessage())
	}
	gap := fmt.Sprintf("# uses %[1]s\ngap = wide.select((ff.col('%[1]s') - ff.col(%[2]q)).alias('%[1]s_lead'))", names[1], names[2])
	turn := d.ask(id, "the gap", strings.Replace(gap, "wide.", "sales.", 1), gap)
	mentions(t, d.accept(turn), `ff.col("zqParis") - ff.col("zqOslo")`, `"zqParis_lead"`)
	mentions(t, strings.Join(turn.Assumptions, ""), "uses zqParis")
	d.ask(id, "go on", "x = gap.select('nope')")
}

func TestRestoredValuesStayHiddenWhenTheirSourceHasGone(t *testing.T) {
	d := markedDesk(t)
	d.file("short.csv", "city,item,amount\nzq,Tea,1\nzqOslo,Tea,2\n")
	read := strings.Replace(readSales, "sales.csv", "short.csv", 1)
	id := d.pipeline(read, pivotSales)
	d.ask(id, "look", "cannot: just looking")
	names := regexp.MustCompile(`wide = .*# item:str, "<(data_\d+)>":int, "<(data_\d+)>":int`).FindStringSubmatch(d.lastMessage())
	reply := fmt.Sprintf(`x = wide.select(ff.col("<%[1]s>").alias("<%[1]s>_sum"), ff.col("<%[2]s>").alias("<%[2]s>Sum"), __%[2]s___half=1)`, names[1], names[2])
	const step = `x = wide.select(ff.col("zq").alias("zq_sum"), ff.col("zqOslo").alias("zqOsloSum"), zqOslo_half=1)`
	mentions(t, d.accept(d.ask(id, "rename them", reply)), step)
	d.ask(id, "go on", "y = x.select('nope')")

	d.restart()
	d.edit(id, read, "wide = sales.head(1)", step)
	d.ask(id, "go on", "y = x.select('nope')")
}

func TestALongInlineTableIsOnePlaceholder(t *testing.T) {
	d := markedDesk(t)
	var cells []string
	for i := range 500 {
		cells = append(cells, fmt.Sprintf(`"zq%d"`, i))
	}
	list := "[" + strings.Join(cells, ", ") + "]"
	id := d.pipeline(`people = ff.from_dict({"name": ` + list + `})`)
	d.ask(id, "look", "cannot: just looking")
	shown := regexp.MustCompile(`people = ff.from_dict\(\{"name": \["<data_\d+>"\]\}\)`).FindString(d.lastMessage())
	mentions(t, d.accept(d.ask(id, "call it who", strings.Replace(shown, "name", "who", 1))), `"who": `+list)
}

func TestARequestCanNameAPivotedColumn(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders, `wide = orders.pivot("status", index="id", values="amount")`)
	turn := d.ask(id, "keep only Open", `x = wide.select("<data_1>")`)
	mentions(t, d.lastMessage(), `"Open" may mean the column "<data_1>"`)
	mentions(t, d.accept(turn), `select("open")`)
}

func TestFixThisRunSendsTheErrorsTextOnlyWhenTold(t *testing.T) {
	d := newDesk(t)
	d.file("codes.csv", "code,n\n1,1\nzqBad,2\n")
	const cast = `numbers = codes.select(ff.col("code").cast(ff.Int64))`
	id := d.pipeline(`codes = ff.read_csv("codes.csv")`, cast, "top = numbers.head(5)")
	run := d.run(id)
	fix := llmtest.Reply{Text: strings.Replace(cast, "Int64", "Int64, strict=False", 1)}

	turn := d.send(id, Ask{FixRun: run.ID}, fix)
	mentions(t, d.lastMessage(), "failed at numbers", run.Failure.Class)
	if marker.MatchString(d.lastMessage()) || turn.SharedError != "" {
		t.Errorf("the text was sent unasked:\n%s", d.lastMessage())
	}
	turn = d.send(id, Ask{FixRun: run.ID, ShareError: true}, fix)
	mentions(t, d.lastMessage(), "zqBad")
	mentions(t, turn.SharedError, "zqBad")

	d.accept(turn)
	if run = d.run(id); run.Failure != nil {
		t.Fatal(run.Failure)
	}
	if d.ask(id, "go on", "x = top.head(1)"); marker.MatchString(d.lastMessage()) {
		t.Error("the text was sent again")
	}
	if _, err := d.Start(owner, id, Ask{FixRun: run.ID}); err == nil {
		t.Error("a run that succeeded could be fixed")
	}
}
