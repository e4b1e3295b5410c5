package drivers_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/database"
	"headrace/server/internal/drivers"
	"headrace/server/internal/reach"
	"headrace/server/internal/runner"
	"headrace/server/internal/servertest"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// contract is what holds for every database that pipelines use.
func contract(b bench) {
	b.part("values come back as they were written", roundTrip)
	b.part("append, replace and upsert", writeModes)
	b.part("a failed write changes nothing", failedWrites)
	b.part("a read cannot write", readsOnly)
	b.part("filters mean what they do in a pipeline", filtersAgree)
	b.part("the schema lists tables and columns", listsTables)
}

func roundTrip(b bench) {
	const frame = `t = ff.from_dict({
    "id": [9223372036854775807, -1, None],
    'we"ird` + "`" + `]; name?': ["a,\"b\"\r\n\\N\t'é😀", "", None],
    "yes": [True, False, None],
    "ratio": [0.1 + 0.2, -1e300, None],
    "price": [Decimal("1234567890.12"), Decimal("-0.01"), None],
    "day": [date(2024, 2, 29), date(1066, 10, 14), None],
    "clock": [time(23, 59, 59, 999999), time(0, 0), None],
    "wall": [datetime(2024, 3, 31, 2, 30, 0, 123456), datetime(1969, 12, 31), None],
}).with_columns(
    moment=ff.when(ff.col("yes")).then(ff.col("wall").dt.replace_time_zone("UTC")),
    raw=ff.when(ff.col("yes")).then(ff.lit("é\n")).when(~ff.col("yes")).then(ff.lit("")).cast(ff.Binary),
)
`
	written := b.run(frame + `t.write_database("c", 'odd "name"')`)
	read := b.run(`t = ff.read_database("c", table_name='odd "name"')`)
	b.equal(b.rowsOf(read), b.rowsOf(written))
	b.equal(b.typesOf(read), b.typesOf(written))
	b.equal(read.Page.Columns[1].Name, written.Page.Columns[1].Name)
}

func rowsOfTable(name string) string {
	return fmt.Sprintf(`t = ff.read_database("c", table_name=%q).sort("id")`, name)
}

func writeModes(b bench) {
	write := func(rows, options string) string {
		return fmt.Sprintf("ff.from_dict(%s).write_database(\"c\", \"stock\", %s)\n", rows, options)
	}
	b.rowsOf(b.preview(write(`{"id": [0]}`, "")))
	b.fails(rowsOfTable("stock"), `has no table "stock"`)

	b.rowsOf(b.run(write(`{"id": [1, 2], "item": ["a", "b"], "n": [1, 1]}`, `if_exists="upsert", merge_keys="id"`) + write(`{"item": ["c"], "id": [3.0]}`, "")))
	b.rowsOf(b.run(write(`{"id": [2, 4], "item": [None, "d"]}`, `if_exists="upsert", merge_keys=["id"]`) +
		`ff.from_dict({"id": ["a", "A"]}).write_database("c", "second", if_exists="upsert", merge_keys="id")`))
	b.gives(rowsOfTable("stock"), `[1,"a",1] [2,null,1] [3,"c",null] [4,"d",null]`)
	b.fails(write(`{"id": [9]}`, `if_exists="fail"`), "the table exists")

	b.rowsOf(b.run(rowsOfTable("stock") + `.head(1).write_database("c", "stock", if_exists="replace")`))
	b.fails(write(`{"id": [1]}`, ""), "cannot write") // the key has stayed
	b.rowsOf(b.run(write(`{"id": ["x"]}`, `if_exists="replace"`)))
	b.gives(rowsOfTable("stock"), `["x"]`)
	b.fails(rowsOfTable("stok"), `stock"?`)
}

func failedWrites(b bench) {
	b.sql("CREATE TABLE kept (id BIGINT PRIMARY KEY, note VARCHAR(20))\nINSERT INTO kept VALUES (1, 'old')")
	before := tableNames(b)
	const others = `t = ff.from_dict({"id": [5]})
t.write_database("c", "fresh")
t.write_csv("fresh.csv")
`
	for rows, want := range map[string]string{
		`{"id": [7, 7], "note": ["MARKER", "x"]}).write_database("c", "kept", if_exists="replace")`: "cannot write",
		`{"id": [7, 7]}).write_database("c", "kept", if_exists="upsert", merge_keys="id")`:          "null or repeated",
		`{"id": [7.5]}).write_database("c", "kept")`:                                                "whole numbers",
		`{"other": [7]}).write_database("c", "kept")`:                                               `no column "other"`,
	} {
		failure := b.fails(others+"ff.from_dict("+rows, want)
		forModel := failure.Message.Masked(func(string) string { return "…" })
		b.equal(failure.Class+": "+forModel, runner.ClassConnection+`: cannot write "kept" to "c": …`)
	}
	b.gives(rowsOfTable("kept"), `[1,"old"]`)
	b.equal(tableNames(b), before)
	if _, err := b.folder.Stat("fresh.csv"); err == nil {
		b.Error("a failed run saved its file")
	}
}

// guardsReplace is for the databases that enforce foreign keys and take several writers.
func guardsReplace(b bench) {
	b.sql("CREATE TABLE parent (id BIGINT PRIMARY KEY)\nCREATE TABLE child (id BIGINT, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE)")
	b.fails(`ff.from_dict({"id": [1]}).write_database("c", "parent", if_exists="replace")`, "also change child")

	replace := func(ctx context.Context) error {
		tx, err := database.Begin(ctx, b.open().(database.Driver))
		if err != nil {
			return err
		}
		b.Cleanup(func() { _ = tx.Close() })
		return tx.Write(ctx, database.Write{
			Table: database.Name{Table: "child"}, Columns: []types.Column{{Name: "id", Type: types.Of(types.Int64)}},
			IfExists: plan.Replace, Rows: func(func([]*string, error) bool) {},
		})
	}
	if err := replace(b.Context()); err != nil {
		b.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(b.Context(), 200*time.Millisecond)
	defer cancel()
	if replace(ctx) == nil {
		b.Error("a second replace did not wait for the first to end")
	}
}

func tableNames(b bench) string {
	var names []string
	for _, table := range schemaOf(b) {
		names = append(names, table.Name)
	}
	return strings.Join(names, " ")
}

func schemaOf(b bench) []database.Table {
	conn := b.open()
	defer conn.Close()
	tables, err := conn.Schema(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	return tables
}

func readsOnly(b bench) {
	b.sql("CREATE TABLE safe (id BIGINT)\nINSERT INTO safe VALUES (1), (2), (3)")
	for _, statement := range []string{
		"DELETE FROM safe", "DELETE FROM safe RETURNING id", "DROP TABLE safe", "SELECT 1; DELETE FROM safe", "SELECT 1; COMMIT; DELETE FROM safe",
		"WITH gone AS (DELETE FROM safe RETURNING id) SELECT * FROM gone", "SELECT 1) AS q; DELETE FROM safe; SELECT * FROM (SELECT 1",
		"SELECT * INTO copied FROM safe", "SELECT 1 INTO OUTFILE 'copied'",
	} {
		b.fails(fmt.Sprintf(`t = ff.read_database("c", query=%q)`, statement), "")
	}
	placeholder := map[bool]string{true: "$1", false: "?"}[b.resource.Type == database.PostgreSQL]
	b.gives(`t = ff.read_database("c", query="WITH s AS (SELECT id FROM safe) SELECT id FROM s WHERE id > `+placeholder+
		` ORDER BY id DESC; /* ; */ -- it's done", params=[0])`, "[3] [2] [1]")
	b.gives(`t = ff.read_database("c", query="SELECT id, id + 1 AS more FROM safe ORDER BY id DESC").select("more").head(1)`, "[4]")
}

func filtersAgree(b bench) {
	b.sql("CREATE TABLE words (id INTEGER, word VARCHAR(9), padded CHAR(4), price DECIMAL(30,2), day DATE)\n" +
		"INSERT INTO words VALUES (1, 'paid', 'a', 1.10, '2024-01-01'), (2, 'Paid', 'b', 2.20, '2024-01-02'), (3, 'paid ', NULL, NULL, NULL), (4, NULL, 'a', 3, NULL)")
	for condition, want := range map[string]string{
		`ff.col("word") == "paid"`:                     "[1]",
		`ff.col("word") != "paid"`:                     "[2] [3]",
		`ff.col("word") < "a"`:                         "[2]",
		`ff.col("word").is_in(["Paid", "'; --", "😀"])`: "[2]",
		`ff.col("day").is_null() & (ff.col("id") < 3000000000) & (3 < ff.col("id"))`: "[4]",
		`(ff.col("price") >= Decimal("2.2")) & (ff.col("day") > date(2024, 1, 1))`:   "[2]",
		`(ff.col("id") > 1) & (ff.col("id") > ff.col("id").mean())`:                  "[3] [4]",
	} {
		b.gives(`t = ff.read_database("c", table_name="words").filter(`+condition+`).select("id")`, want)
	}
}

func listsTables(b bench) {
	b.sql("CREATE TABLE listed (id BIGINT NOT NULL PRIMARY KEY, price DECIMAL(10,2))\nCREATE VIEW listed_view AS SELECT id FROM listed")
	tables := schemaOf(b)
	at := slices.IndexFunc(tables, func(t database.Table) bool { return t.Name == "listed" })
	id, price := tables[at].Columns[0], tables[at].Columns[1]
	b.equal(fmt.Sprint(id.Name, id.Key, id.Nullable, id.Frame, price.Key, price.Nullable, price.Frame, tables[at].View, tables[at+1].View),
		"idtrue false Int64 false true Decimal(10, 2) false true")
}

func verifiesTLS(b bench, usual, strict []any) {
	own, another := servertest.OwnCertificate().Public, servertest.NewCertificate().Public
	for i, test := range []struct {
		mode      []any
		authority string
		connects  bool
	}{{usual, "", true}, {usual, own, true}, {usual, another, false}, {strict, "", false}, {strict, own, true}, {strict, another, false}} {
		value := b.resource.JSON(append(test.mode, "root_certificate_pem", test.authority)...)
		conn, err := drivers.OpenDatabase(b.Context(), b.resource.Type, value, database.Options{})
		if err == nil {
			conn.Close()
		}
		if (err == nil) != test.connects || err != nil && reach.ReasonOf(err) != reach.BadCertificate {
			b.Errorf("case %d, with %v: got %v", i, test.mode, err)
		}
	}
}

// tellsFailuresApart opens a resource with one field spoiled at a time.
func tellsFailuresApart(b bench, databaseField string) {
	for want, change := range map[reach.Reason][]any{
		reach.Unreachable:     {"port", servertest.FreePorts(1)[0]},
		reach.BadLogin:        {"password", "wrong"},
		reach.UnknownDatabase: {databaseField, "absent"},
		reach.BadSettings:     {"host", b.TempDir()},
	} {
		_, err := drivers.OpenDatabase(b.Context(), b.resource.Type, b.resource.JSON(change...), database.Options{})
		if err == nil || reach.ReasonOf(err) != want {
			b.Errorf("with %v, got %v, want %s", change, err, want)
		}
	}
}
