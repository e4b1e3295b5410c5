package connect_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"headrace/server/internal/connect"
	"headrace/shared/plan"
)

const (
	cleanCSV   = "id,city,amount,day\n1,Tromsø,1234.5,2024-01-31\n2,\"Lyon, FR\",-7.25,2024-02-01\n"
	cleanTable = `id:Int64 city:String amount:Float64 day:Date [1,"Tromsø",1234.5,"2024-01-31"] [2,"Lyon, FR",-7.25,"2024-02-01"]`
)

func respelled(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanCSV) }

func gzipped(text string) string {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return zipped.String()
}

func TestUntidyFilesReadLikeTheCleanOne(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(cleanCSV)
	for name, c := range map[string]struct{ content, found string }{
		"clean":              {cleanCSV, ""},
		"byte-order mark":    {"\ufeff" + respelled("id,", `"id",`), ""},
		"UTF-16":             {utf16, ""},
		"gzip":               {gzipped(cleanCSV), ""},
		"CRLF":               {respelled("\n", "\r\n"), ""},
		"CR":                 {respelled("\n", "\r"), ""},
		"mixed line ends":    {respelled("31\n", "31\r\n"), ""},
		"no last line end":   {strings.TrimSpace(cleanCSV), ""},
		"padded header":      {respelled("city,", " city ,"), ""},
		"semicolons":         {respelled(", ", ", ", ",", ";"), `separator=";"`},
		"tabs":               {respelled(", ", ", ", ",", "\t"), `separator="\t"`},
		"pipes":              {respelled(", ", ", ", ",", "|"), `separator="|"`},
		"space after commas": {respelled(", ", ", ", ",", ", "), "trim=True"},
		"closing separators": {respelled("\n", ",\n"), ""},
		"closed data rows":   {respelled("31\n", "31,\n", "01\n", "01,\n"), ""},
		"title":              {"Sales, first quarter\n\n" + cleanCSV, "skip_rows=2"},
		"padded title":       {"Sales,,,\nExported:,2024-03-01,,\n" + cleanCSV, "skip_rows=2"},
		"empty rows":         {respelled("31\n", "31\n\n,,,\n") + "\n", "drop_empty_rows=True"},
		"thousands":          {respelled("1234.5", `"1,234.50"`), `thousands=","`},
		"German": {
			"id;city;amount;day\n1;Tromsø;1.234,5;31.01.2024\n2;Lyon, FR;-7,25;01.02.2024\n",
			`separator=";", decimal_comma=True, thousands=".", date_format="%d.%m.%Y"`,
		},
		"French": {
			"id;city;amount;day\n1;Tromsø;1\u202f234,5;31/01/2024\n2;Lyon, FR;\u22127,25;01/02/2024\n",
			`separator=";", decimal_comma=True, thousands=" ", date_format="%d/%m/%Y"`,
		},
		"month first": {respelled("2024-01-31", "1/31/2024", "2024-02-01", "2/1/2024"), `date_format="%m/%d/%Y"`},
		"month names": {respelled("2024-01-31", "31-Jan-24", "2024-02-01", "1-Feb-24"), `date_format="%d-%b-%y"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, files{"a.csv": c.content})
			got := f.run(`ff.read_csv("a.csv")`)
			f.wantTable(got, cleanTable)
			if got.found != c.found {
				t.Errorf("worked out %s, want %s", got.found, c.found)
			}
			if c.found != "" {
				pinned := f.run(`ff.read_csv("a.csv", ` + c.found + `)`)
				if f.wantTable(pinned, cleanTable); pinned.found != "" {
					t.Errorf("still worked out %s", pinned.found)
				}
			}
		})
	}
}

func TestValuesAndArguments(t *testing.T) {
	for _, c := range []struct{ content, arguments, want string }{
		{"zip,phone,n\n00042,+4712,0\n12345,+4713,-5\n", "", `zip:String phone:String n:Int64 ["00042","+4712",0] ["12345","+4713",-5]`},
		{"a,b\n912 345 678,1.2.10\n913 345 678,1.2.11\n", "", `a:String b:String ["912 345 678","1.2.10"] ["913 345 678","1.2.11"]`},
		{"a,b,c\n\"\",,1\n\"x\r\n\"\"y\"\"\",,2\n", "", `a:String b:String c:Int64 ["",null,1] ["x\r\n\"y\"",null,2]`},
		{"a,A,a,\n1,2,3,4\n", "", `a:Int64 A:Int64 a_duplicated_0:Int64 :Int64 [1,2,3,4]`},
		{"a\n1\n\n2\n", "", `a:Int64 [1] [null] [2]`},
		{"tags\nx;y\nz;w\n", "", `tags:String ["x;y"] ["z;w"]`},
		{"a,b\n", "", `a:String b:String`},
		{"n,size\n1,5\" pipe\n2,\"x\"\n", "", `n:Int64 size:String [1,"5\" pipe"] [2,"x"]`},
		{"a,b\nTRUE,99999999999999999999\nfalse,1\n", "", `a:Boolean b:Int128 [true,99999999999999999999] [false,1]`},
		{
			"a,b,c\n2024-01-01,2024-01-01T01:00:00+01:00,12:30\n2024-01-01 10:00,2024-01-01T00:00:00Z,01:02:03\n", "",
			`a:Datetime b:Datetime(UTC) c:Time ["2024-01-01T00:00:00","2024-01-01T00:00:00+00:00","12:30:00"] ["2024-01-01T10:00:00","2024-01-01T00:00:00+00:00","01:02:03"]`,
		},
		{"a,b\n01/02/2024,13/02/2024\n", "", `a:Date b:Date ["2024-02-01","2024-02-13"]`},
		{"a;b\n1;2\n", `separator=","`, `a;b:String ["1;2"]`},
		{"x\na,b\n1,2\n", `has_header=False, skip_rows=2, new_columns=["k"]`, `k:Int64 column_2:Int64 [1,2]`},
		{"a,b\n1,2\n1.5,2\nthe end,x,y\n", `n_rows=1`, `a:Float64 b:Int64 [1.0,2]`},
		{"a,b,c\n1,2,3\n4,5,x\n", `columns=["c", "a"], n_rows=1, row_index_name="i", row_index_offset=5`, `i:UInt32 a:Int64 c:String [5,1,"3"]`},
		{"a,b\n007,1\n", `schema_overrides={"a": ff.Int8, "b": ff.String}`, `a:Int8 b:String [7,"1"]`},
		{"a,b\n1.50,x\n", `schema={"p": ff.Decimal(5, 2), "q": ff.Int64}, ignore_errors=True`, `p:Decimal(5, 2) q:Int64 ["1.50",null]`},
		{"a,b\n1,2024-01-01\n", `infer_schema=False`, `a:String b:String ["1","2024-01-01"]`},
		{"a,b\n1,2024-01-01\n", `try_parse_dates=False, include_file_paths="f"`, `a:Int64 b:String f:String [1,"2024-01-01","a.csv"]`},
		{"a,b\n-,-\n1,x\n", `null_values={"a": "-"}`, `a:Int64 b:String [null,"-"] [1,"x"]`},
		{"a,b\n#note\n'x,y',1\n", `comment_prefix="#", quote_char="'"`, `a:String b:Int64 ["x,y",1]`},
		{"a,b\n\"x,1\n", `quote_char=None`, `a:String b:Int64 ["\"x",1]`},
		{"a,b\n1,2,3\n4\n", `truncate_ragged_lines=True`, `a:Int64 b:Int64 [1,2] [4,null]`},
		{"a,b\n1,2\n,\n", `drop_empty_rows=False`, `a:Int64 b:Int64 [1,2] [null,null]`},
		{"a,b\n20240131,1\n", `date_format="%Y%m%d", schema_overrides={"a": ff.Date}`, `a:Date b:Int64 ["2024-01-31",1]`},
		{"a,b\n1," + strings.Repeat("x", 3<<20) + "\n", `columns=["a"]`, `a:Int64 [1]`},
	} {
		t.Run(c.arguments, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, files{"a.csv": c.content})
			f.wantTable(f.run(`ff.read_csv("a.csv", `+c.arguments+`)`), c.want)
		})
	}
}

func TestPolarsLeavesDatesAsText(t *testing.T) {
	f := newFolder(t, files{"a.csv": "a,b\n2024-01-01,1\n"})
	f.wantTable(f.run(`pl.read_csv("a.csv")`), `a:String b:Int64 ["2024-01-01",1]`)
	f.wantTable(f.run(`pl.read_csv("a.csv", try_parse_dates=True)`), `a:Date b:Int64 ["2024-01-01",1]`)
}

func TestDiagnosticsOfferTheFix(t *testing.T) {
	for name, c := range map[string]struct{ content, said, fixed string }{
		"Windows text":  {respelled("ø", "\xf8"), `error: "a.csv" line 2 is not UTF-8`, cleanTable},
		"extra field":   {respelled("01\n", "01,x\n"), `error: "a.csv" line 3 has 5 fields, but the header has 4`, cleanTable},
		"closing note":  {cleanCSV + "\nExported by Ada\n", `error: "a.csv" line 5 has 1 field, but the header has 4`, cleanTable},
		"totals":        {cleanCSV + "Total,,1227.25,\n", `warning: "a.csv" line 4 starts with "Total"`, cleanTable},
		"currency":      {respelled("1234.5", `"$1,234.50"`, "-7.25", "-$7.25"), `warning: column "amount" stays text because of the sign "$"`, cleanTable},
		"missing marks": {"a,b\n1,NA\nN/A,2\n", `warning: columns "a", "b" stay text`, `a:Int64 b:Int64 [1,null] [null,2]`},
		"accounting":    {respelled("-7.25", "(7.25)"), "written like (5) or 5-", cleanTable},
		"all in quotes": {"\"a\",\"b\"\n\"1\",\"\"\n\"\",\"x\"\n", "empty text, not null", `a:Int64 b:String [1,null] [null,"x"]`},
		"1.234":         {"a;b\n1.234;x\n", "may part thousands", `a:Int64 b:String [1234,"x"]`},
		"day or month":  {"a,b\n01/02/2024,1\n", "day and month cannot be told apart", `a:Date b:Int64 ["2024-02-01",1]`},
		"1,234":         {"a;b\n1,234;x\n", "may part thousands", `a:Int64 b:String [1234,"x"]`},
		"no header":     {"1,x\n2,y\n", "looks like a row of data", `column_1:Int64 column_2:String [1,"x"] [2,"y"]`},
		"open quote":    {"a,b\n1,\"x\n2,y\n", `"a.csv" line 2 has a quote that is never closed`, `a:Int64 b:String [1,"\"x"] [2,"y"]`},
		"two-row header": {
			"city,Sales,,Cost\n,Q1,Q2,Q1\nOslo,1,2,3\nLyon,4,5,6\n", "seems to go on in the next row",
			`city:String Sales Q1:Int64 Sales Q2:Int64 Cost Q1:Int64 ["Oslo",1,2,3] ["Lyon",4,5,6]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, files{"a.csv": c.content})
			got := f.run(`ff.read_csv("a.csv")`)
			f.wantSaid(got, c.said)
			f.wantTable(f.fixed(got), c.fixed)
		})
	}
}

func TestRefusals(t *testing.T) {
	f := newFolder(t, files{
		"orders.csv": "id,n\n1,2\n2,2.5\n", "empty.csv": "\n", "wide.csv": "a,b\n1,2,3\n4,5,6\n", "old.xls": "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
		"cut.csv.gz": gzipped(cleanCSV)[:40], "mixed/1.csv": "a,b\n1,2\n", "mixed/2.csv": "a,c\n1,2\n", "bad.ndjson": "{\"a\":1}\n\n{\"a\":}\n",
	})
	for expression, want := range map[string]string{
		`ff.read_csv("order.csv")`:                                    `no such file "order.csv"; did you mean "orders.csv"?`,
		`ff.read_csv("*.tsv")`:                                        `no file matches "*.tsv"`,
		`ff.read_csv("empty.csv")`:                                    `"empty.csv" is empty`,
		`ff.read_csv("wide.csv")`:                                     `line 2 has 3 fields, but the header has 2`,
		`ff.read_csv("cut.csv.gz")`:                                   `cannot read "cut.csv.gz"`,
		`ff.read_csv("mixed")`:                                        `"mixed/2.csv" lacks the column "b"`,
		`ff.read_csv("orders.csv", columns=["ID"])`:                   `did you mean "id"?`,
		`ff.read_csv("orders.csv", encoding="klingon")`:               `unknown encoding "klingon"`,
		`ff.read_csv("orders.csv", separator="ab")`:                   `one character`,
		`ff.read_csv("orders.csv", row_index_name="id")`:              `two columns named "id"`,
		`ff.read_csv("orders.csv", schema_overrides={"n": ff.Int64})`: `"orders.csv" line 3: "2.5" in column "n" is not a valid Int64`,
		`ff.read_excel("old.xls")`:                                    `legacy .xls`,
		`ff.read_excel("orders.csv")`:                                 `not an .xlsx workbook`,
		`ff.read_parquet("orders.csv")`:                               `not a Parquet file`,
		`ff.read_ndjson("bad.ndjson")`:                                `"bad.ndjson" line 3 is not valid JSON`,
	} {
		f.wantSaid(f.run(expression), want)
	}
}

func TestFoldersAndGlobs(t *testing.T) {
	f := newFolder(t, files{
		"y=1/a.csv": "y,v\n7,1\n", "y=1/deep/b.csv": "y,v\n8,2.5\n", "y=1/.c.csv": "no", "y=1/notes.md": "no",
		"r[1].csv": "a,b\n1,2\n", "r1.csv": "b,a\n4,3\n",
	})
	f.wantTable(f.run(`ff.read_csv("y=1", include_file_paths="f")`), `y:Int64 v:Float64 f:String [7,1.0,"y=1/a.csv"] [8,2.5,"y=1/deep/b.csv"]`)
	f.wantTable(f.run(`ff.read_csv("r[1].csv")`), `a:Int64 b:Int64 [1,2]`)
	f.wantTable(f.run(`ff.read_csv("r*.csv")`), `b:Int64 a:Int64 [4,3] [2,1]`)
}

func TestTotalsAtTheEndOfALargeFile(t *testing.T) {
	f := newFolder(t, files{"a.csv": "city,n\n" + strings.Repeat("Oslo,1\n", 10_000) + "Total,10000\n"})
	if problems := f.describe(plan.Source{Format: plan.CSV, Path: "a.csv"}, connect.Glance).Problems; len(problems) != 1 || problems[0].Code != "footer-row" {
		t.Errorf("got %v", problems)
	}
}

func TestASampleNotesWhichColumnsAreFull(t *testing.T) {
	f := newFolder(t, files{"a.csv": "a,b\n" + strings.Repeat("1,\n2,3\n", 10_000)})
	layout := f.describe(plan.Source{Format: plan.CSV, Path: "a.csv"}, connect.Glance).Layout
	if !layout.Guessed || !layout.Plain || !layout.Fields[0].Full || layout.Fields[1].Full {
		t.Errorf("got %+v", layout)
	}
}

func TestLateValuesAreNotBentToAGuess(t *testing.T) {
	const header, usual = "note,n,x,day,at,flag,none\n", ",1,0.5,2024-01-01,2024-01-01 10:00:00,true,\n"
	start := header + strings.Repeat(strings.Repeat("x", 1000)+usual, 4500)
	late := func(old, value string) string { return "end" + strings.Replace(usual, old, value, 1) }
	for _, c := range []struct{ last, column, want string }{
		{"end" + usual, "n", `Int64 [1]`},
		{late(",1,", ",1.5,"), "n", `Float64 [1.5]`},
		{late(",1,", ",00042,"), "n", `String ["00042"]`},
		{late("0.5", "007"), "x", `String ["007"]`},
		{late("0.5", "1_0"), "x", `String ["1_0"]`},
		{late("01,", "01 09:30:00,"), "day", `Datetime ["2024-01-01T09:30:00"]`},
		{late(":00:00", ":00:00+02:00"), "at", `String ["2024-01-01 10:00:00+02:00"]`},
		{late("true", "yes"), "flag", `String ["yes"]`},
		{late(",\n", ",3\n"), "none", `Int64 [3]`},
		{"end" + usual + ",,,,,,\n", "n", `Int64 [1]`},
		{strings.Replace("end"+usual, "\n", "\r\n", 1), "note", `String ["end"]`},
	} {
		for _, title := range []string{"", "Title\n\n"} { // with a title the file is read through a copy
			t.Run(c.want, func(t *testing.T) {
				t.Parallel()
				f := newFolder(t, files{"a.csv": title + start + c.last})
				if !f.describe(plan.Source{Format: plan.CSV, Path: "a.csv"}, connect.Sample).Layout.Guessed {
					t.Fatal("the file is too small to be sampled")
				}
				got := f.run(fmt.Sprintf(`ff.read_csv("a.csv").select(%q).tail(1)`, c.column))
				if want := c.column + ":" + c.want; got.table != want {
					t.Errorf("got %s, want %s\n%s", got.table, want, got.said)
				}
			})
		}
	}
	for last, want := range map[string]string{
		late("\n", ",extra\n"): "line 4502 has 8 fields",
		"a, b" + usual:         "line 4502 has 8 fields",
		"end,1\n":              "line 4502 has 2 fields",
		"\xe9" + usual:         "line 4502 is not UTF-8",
	} {
		f := newFolder(t, files{"a.csv": start + last + "end" + usual})
		f.wantSaid(f.run(`ff.read_csv("a.csv").select(ff.col("n").sum())`), want)
	}
}
