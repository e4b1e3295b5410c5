package drivers_test

import (
	"testing"

	"headrace/server/internal/servertest"
)

func TestMariaDB(t *testing.T) {
	t.Parallel()
	b := newBench(t, servertest.Need(t, servertest.MariaDB))
	contract(b)
	tellsFailuresApart(b, "database")
	verifiesTLS(b, []any{"ssl", false}, []any{"ssl", true})
	b.part("a replace harms no other table or run", guardsReplace)

	b.sql("CREATE TABLE floats (x FLOAT)\nINSERT INTO floats VALUES (16777216)")
	b.gives(`t = ff.read_database("c", table_name="floats").cast(ff.Int64)`, "[16777216]")

	b.sql("CREATE TABLE own (big BIGINT UNSIGNED, flag TINYINT(1), level TINYINT(1), bit1 BIT(1), bits BIT(9), span TIME, none DATE, wide DECIMAL(50,3), doc JSON, y YEAR)\n" +
		`INSERT INTO own VALUES (18446744073709551615, 1, 2, 1, 257, '-100:00:01', '0000-00-00', 1.5, '{"a": 1}', 2024)`)
	read := b.run(`t = ff.read_database("c", table_name="own").filter(ff.col("none").is_null()).with_columns(ff.col("span").dt.total_seconds(), ff.col("wide").cast(ff.String))`)
	b.equal(b.typesOf(read), "UInt64; Boolean; Int8; Boolean; UInt64; Int64; Date; String; String; Int16")
	b.equal(b.rowsOf(read), `[18446744073709551615,true,2,true,257,-360001,null,"1.500","{\"a\": 1}",2024]`)
	b.equal(b.sql("SELECT big, level, wide, ? AS given FROM own", `"it's"`), `{"big":18446744073709551615,"level":2,"wide":1.500,"given":"it's"}`)

	b.sql("CREATE TABLE plain (id INT) ENGINE=MyISAM\nCREATE TABLE short (id INT PRIMARY KEY, code VARCHAR(2) UNIQUE)\nINSERT INTO short VALUES (1, 'a')")
	b.fails(`ff.from_dict({"id": [1]}).write_database("c", "plain")`, "no transactions")
	b.fails(`ff.from_dict({"id": [2], "code": ["long"]}).write_database("c", "short")`, "too long")
	// A clash on another unique column is an error, and does not overwrite that row.
	b.fails(`ff.from_dict({"id": [2], "code": ["a"]}).write_database("c", "short", if_exists="upsert", merge_keys="id")`, "Duplicate")
}
