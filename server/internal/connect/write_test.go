package connect_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"
)

const awkwardCSV = "zip,a,A,x,at\n" +
	"00042,=1+1,-5,0.00001,2024-01-31 10:00:00.5\n" +
	"00043,\"\",,NaN,\n" +
	"00044,\"-5\",7,1e-7,2024-02-01 00:00:00\n" +
	"00045,\"@x,\"\"y\"\"\",8,2.0,2024-02-01 00:00:00\n"

func TestWrittenText(t *testing.T) {
	const simple = `.select("zip", "x").tail(1)`
	for call, want := range map[string]string{
		`.write_csv("out")`: "zip,a,A,x,at\n00042,'=1+1,-5,0.00001,2024-01-31T10:00:00.500000\n00043,\"\",,NaN,\n" +
			"00044,-5,7,1e-7,2024-02-01T00:00:00.000000\n00045,\"'@x,\"\"y\"\"\",8,2.0,2024-02-01T00:00:00.000000\n",
		`.select(ff.col("a").alias("=b")).head(1).write_csv("out")`:                                      "'=b\n'=1+1\n",
		`.select("a").head(1).write_csv("out", escape_formulas=False, include_header=False)`:             "=1+1\n",
		`.select("a", "A").head(0).write_csv("out")`:                                                     "a,A\n",
		`.select("A").head(2).write_csv("out", null_value="NA")`:                                         "A\n-5\nNA\n",
		`.select("at").head(1).write_csv("out", datetime_format="%d.%m.%Y %H:%M")`:                       "at\n31.01.2024 10:00\n",
		`.select(ff.col("at").dt.replace_time_zone("America/St_Johns")).head(1).write_csv("out")`:        "at\n2024-01-31T10:00:00.500000-0330\n",
		simple + `.write_csv("out", separator=";", decimal_comma=True, float_precision=2)`:               "zip;x\n00045;2,00\n",
		simple + `.sink_csv("out", quote_style="non_numeric", include_bom=True, line_terminator="\r\n")`: "\ufeff\"zip\",\"x\"\r\n\"00045\",2.0\r\n",
		simple + `.select(ff.lit("€").alias("é")).write_csv("out", encoding="windows-1252")`:             "\xe9\n\x80\n",
		`.head(2).write_ndjson("out")`: `{"zip":"00042","a":"=1+1","A":-5,"x":0.00001,"at":"2024-01-31 10:00:00.500"}` + "\n" +
			`{"zip":"00043","a":"","A":null,"x":null,"at":null}` + "\n",
		`.select("A").head(2).write_json("out")`:                                                   `[{"A":-5},{"A":null}]`,
		`.select("A").head(2).write_csv("out", quote_style="always")`:                              "\"A\"\n\"-5\"\n\"\"\n",
		`.select(ff.col("at").dt.time(), d=ff.col("at") - ff.col("at")).head(1).write_json("out")`: `[{"at":"10:00:00.500","d":"P0D"}]`,
		`.head(0).write_json("out")`:                                                               `[]`,
	} {
		t.Run(call, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, files{"in.csv": awkwardCSV})
			if got := f.run(`ff.read_csv("in.csv")` + call); got.said != "" {
				t.Fatal(got.said)
			}
			if got := f.read("out"); got != want {
				t.Errorf("wrote\n%q, want\n%q", got, want)
			}
		})
	}
}

func TestRoundTrips(t *testing.T) {
	const rich = `.with_columns(z=ff.col("at").dt.replace_time_zone("Europe/Oslo"), d=ff.col("at") - ff.datetime(2024, 1, 1), ` +
		`c=ff.col("zip").cast(ff.Categorical), l=ff.concat_list("A", "A"), s=ff.struct("zip", "at"), m=ff.col("A").cast(ff.Decimal(9, 2)))`
	for _, c := range []struct{ frame, format, name string }{
		{rich, "parquet", "new/folder/out.parquet"},
		{`.drop("a")`, "csv", "out.csv.gz"},
		{`.rename({"a": ""}).drop("")`, "csv", "in.csv"},
		{`.drop("x").filter(ff.col("a") != "")`, "excel", "out.xlsx"},
		{`.drop("x", "at")`, "ndjson", "out.ndjson.gz"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, files{"in.csv": awkwardCSV})
			written := f.run(`ff.read_csv("in.csv")` + c.frame + `.write_` + c.format + `("` + c.name + `")`)
			f.wantTable(f.run(`ff.read_`+c.format+`("`+c.name+`")`), written.table)
		})
	}
}

func TestWorkbookHoldsNoFormulaAndLosesNoDigit(t *testing.T) {
	f := newFolder(t, files{"in.csv": "text,id,day\n=1+1,9007199254740993,2026-07-02\n"})
	f.run(`ff.read_csv("in.csv").write_excel("out.xlsx", worksheet="Orders")`)
	book, err := excelize.OpenFile(filepath.Join(f.Dir, "out.xlsx"))
	f.must(err)
	defer book.Close()
	for at, want := range map[string]string{"A2": "=1+1", "B2": "9007199254740993", "C2": "2026-07-02"} {
		value, _ := book.GetCellValue("Orders", at)
		if formula, _ := book.GetCellFormula("Orders", at); value != want || formula != "" {
			t.Errorf("%s holds %q with the formula %q, want %q", at, value, formula, want)
		}
	}
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	for call, want := range map[string]string{
		`.select(ff.col("a").cast(ff.Int64)).write_csv("out")`:             "=1+1",
		`.select(ff.lit("ł")).write_csv("out", encoding="windows-1252")`:   "characters that windows-1252 lacks",
		`.select(ff.col("a").str.pad_end(40000)).write_excel("out")`:       "which a cell cannot hold",
		`.write_excel("out", worksheet="a/b")`:                             `cannot write "out"`,
		`.write_csv(".")`:                                                  "not a file",
		`.select(ff.concat_list("A", "A").alias("pair")).write_csv("out")`: `cannot hold "pair"`,
	} {
		f := newFolder(t, files{"in.csv": awkwardCSV, "out": "old"})
		f.wantSaid(f.run(`ff.read_csv("in.csv")`+call), want)
		if entries, _ := os.ReadDir(f.Dir); len(entries) != 2 || f.read("out") != "old" {
			t.Errorf("%s left %v", call, entries)
		}
	}
}
