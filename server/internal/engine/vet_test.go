package engine

import (
	"fmt"
	"strings"
	"testing"

	"headrace/shared/plan"
	"headrace/shared/types"
)

func TestVet(t *testing.T) {
	s := open(t, Options{}, Access{})
	for sql, refusal := range map[string]string{
		"SELECT a FROM SELF -- note":                                                        "",
		"FROM self, range(3), unnest([1]) WHERE a IN (SELECT a FROM self)":                  "",
		"WITH x AS (FROM self), y AS (FROM x) FROM y UNION FROM x":                          "",
		"WITH RECURSIVE n AS (SELECT 1 i UNION ALL SELECT i + 1 FROM n WHERE i < 3) FROM n": "",
		"FROM self PIVOT (sum(a) FOR b IN ('x'))":                                           "",
		"VALUES (1), (2)": "",

		"":                        "exactly one SELECT",
		"SELECT 1; SELECT 2":      "exactly one SELECT",
		"DROP TABLE self":         "exactly one SELECT",
		"PIVOT self ON b":         "exactly one SELECT",
		"SELECT 1) UNION (FROM t": "syntax error",
		"SELECT 1\x00; DROP":      "NUL",
		"SELECT ?":                "placeholders",
		"DESCRIBE self":           "DESCRIBE",
		"WITH x AS (DELETE FROM self RETURNING *) FROM x": "only SELECT",

		"FROM 'a.csv'":                                                     `no table "a.csv"`,
		"FROM memory.main.stored_1":                                        "no table",
		"FROM main.self":                                                   "no table",
		"FROM information_schema.tables":                                   "no table",
		"SELECT 1 ORDER BY (FROM duckdb_tables)":                           "no table",
		`WITH "a.csv" AS (FROM "a.csv") FROM "a.csv"`:                      "no table",
		`WITH x AS (FROM "a.csv"), "a.csv" AS (SELECT 1) FROM x`:           "no table",
		`FROM (WITH "a.csv" AS (SELECT 1) FROM "a.csv"), "a.csv"`:          "no table",
		`WITH RECURSIVE "a.csv" AS (FROM "a.csv" UNION SELECT 1) SELECT 1`: "no table",

		"FROM READ_CSV('a.csv')":                           "read_csv",
		"FROM query('SELECT 1')":                           "query",
		"FROM unnest((SELECT [size] FROM read_text('a')))": "read_text",
		"FROM duckdb_settings()":                           "duckdb_settings",
		"SELECT getenv('HOME')":                            "getenv",
		"SELECT 'temp_directory'.current_setting()":        "current_setting",
		"SELECT [main.error(b) FOR x IN [1]] FROM self":    "error",
	} {
		err := s.Vet(t.Context(), &plan.Query{SQL: sql, Tables: []string{"self"}})
		if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: got %v, want %q", sql, err, refusal)
		}
	}
}

func TestDescribe(t *testing.T) {
	s := open(t, Options{}, Access{})
	input := &plan.Node{Columns: []types.Column{{Name: "a b", Type: types.Of(types.Int32)}}}
	sql := `SELECT "a b", 1.50 d, [now()] l, {x: 'y'} s, INTERVAL 1 DAY i, MAP {1: 2} m, NULL n, '1'::JSON j FROM t -- end`
	columns, err := s.Describe(t.Context(), &plan.Node{Op: &plan.Query{SQL: sql, Tables: []string{"t"}}, Inputs: []*plan.Node{input}})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, column := range columns {
		got = append(got, fmt.Sprint(column.Name, ":", column.Type))
	}
	want := "a b:Int32 d:Decimal(3, 2) l:List(Datetime(UTC)) s:Struct i:Duration m:Unknown n:Null j:String"
	if strings.Join(got, " ") != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
