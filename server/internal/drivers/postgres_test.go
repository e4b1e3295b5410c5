package drivers_test

import (
	"os"
	"path/filepath"
	"testing"

	"headrace/server/internal/database"
	"headrace/server/internal/drivers"
	"headrace/server/internal/reach"
	"headrace/server/internal/runner"
	"headrace/server/internal/servertest"
)

func TestPostgres(t *testing.T) {
	b := newBench(t, servertest.Need(t, servertest.Postgres))
	contract(b)
	tellsFailuresApart(b, "dbname")
	verifiesTLS(b, []any{"sslmode", "prefer"}, []any{"sslmode", "verify-full"})
	b.part("its own types", postgresTypes)
	b.part("values at the edges", postgresEdges)
	b.part("a replace harms no other table or run", guardsReplace)
	b.sql("CREATE TABLE orders (id int8, status text, total numeric(10,2), at timestamptz, note text)\n" +
		"INSERT INTO orders VALUES (1, 'paid', 10, '2024-01-01 00:00+00', ''), (2, 'open', 20, '2024-01-02 00:00+00', '')")
	b.part("a run asks only for what it needs", pushesDown)
	b.part("previews share a copy, and a run is fresh", previewsShare)
	b.part("an unapproved query does not run", holdsQueries)
	b.part("the environment gives no credential", ignoresEnvironment)
}

func postgresTypes(b bench) {
	b.sql(`CREATE TABLE own (free numeric, id uuid, doc jsonb, tags text[], grid int[], span interval, months interval, odd float8, padded char(3))
INSERT INTO own VALUES (12345678901234567890.123456789, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"n": 9007199254740993}', '{"a\"b",NULL,""}', '{{1},{2}}', '1 day 00:00:00.5', '1 mon', 'NaN', 'a')`)
	read := b.run(`t = ff.read_database("c", table_name="public.own")` + "\n" + `t.write_database("c", "own")`)
	b.equal(b.typesOf(read), "Decimal(38, 9); String; String; List(String); String; Duration; String; Float64; String")
	b.equal(b.sql("SELECT count(*) AS n, count(DISTINCT own::text) AS different FROM (SELECT free, id, doc, tags, grid, extract(epoch FROM span), months, odd, padded FROM own) own"),
		`{"n":2,"different":1}`)
	b.equal(b.sql("SELECT free, doc, tags, odd, $1::int8[] AS ids, $2::jsonb AS given, '2024-01-01 12:00+02'::timestamptz AS at, '\\x00ff'::bytea AS raw FROM own LIMIT 1",
		"[9007199254740993,null]", `"text"`),
		`{"free":12345678901234567890.123456789,"doc":{"n":9007199254740993},"tags":["a\"b",null,""],"odd":"NaN",`+
			`"ids":[9007199254740993,null],"given":"text","at":"2024-01-01T10:00:00Z","raw":"AP8="}`)

	// The scale that the first rows suggest is too small for the last.
	b.sql("CREATE TABLE late AS SELECT CASE n WHEN 5000 THEN 0.125 ELSE 1 END::numeric AS x FROM generate_series(1, 5000) n")
	b.gives(`t = ff.read_database("c", table_name="late").sum().cast(ff.String)`, `["4999.125"]`)

	b.sql("CREATE SEQUENCE counter")
	b.fails(`t = ff.read_database("c", query="SELECT nextval('counter')")`, "read-only")
}

func postgresEdges(b bench) {
	b.sql(`CREATE TABLE edges (id int GENERATED ALWAYS AS IDENTITY, day date, at timestamptz, days date[], floats float8[], docs jsonb[], free numeric)
INSERT INTO edges VALUES (DEFAULT, '0044-03-15 BC', '0044-03-15 10:00+00 BC', '{"0044-03-15 BC"}', '{NaN,-Infinity,NULL,1.5}', ARRAY['"x"', 'null']::jsonb[], 1e30)
INSERT INTO edges (day, free) VALUES ('infinity', 0.123456789012)
CREATE TABLE copied (LIKE edges INCLUDING ALL)`)
	b.rowsOf(b.run(`ff.read_database("c", table_name="edges").write_database("c", "copied", if_exists="upsert", merge_keys="id")`))
	b.equal(b.sql("SELECT * FROM copied ORDER BY id"), b.sql("SELECT * FROM edges ORDER BY id"))
	b.fails(`t = ff.read_database("c", query="SELECT 'NaN'::numeric(5,2) AS x")`, `"x" holds NaN`)
}

const orders = `t = ff.read_database("c", table_name="orders")`

func pushesDown(b bench) {
	for steps, want := range map[string]string{
		`.rename({"status": "s"}).filter(s="paid").select("id")`: `id,status WHERE "status" = ($1::text)`,
		`.filter(ff.col("total").is_between(5, 15), ff.col("id").is_in([1, 3])).select(ff.len())`: `id,total WHERE "total" >= ($1::numeric(38,2)) AND ` +
			`"total" <= ($2::numeric(38,2)) AND "id" IN ($3::bigint, $4::bigint)`,
		`.filter(ff.col("at") < ff.datetime(2024, 1, 1, 3, time_zone="UTC")).select("id")`: `id,at WHERE "at" < ($1::timestamptz)`,
		`.filter(ff.col("status") > "p").select("id")`:                                     `id,status`,
		`.with_row_index().filter(status="paid").select(ff.col("index") + 1)`:              `status`,
		`.select("id").head(1)`: `id LIMIT 1`,
		".drop('note', 'at')\nu = t.filter(id=1).join(t.filter(id=2), how='cross').select('id')": `id`,
	} {
		b.spy.taken()
		b.gives(orders+steps, "[1]")
		b.equal(b.spy.taken(), want)
	}
}

func previewsShare(b bench) {
	b.spy.taken()
	if _, err := b.runner.Check(b.Context(), b.request(orders)); err != nil {
		b.Fatal(err)
	}
	b.equal(b.spy.taken(), "")
	b.equal(b.rowsOf(b.preview(orders+`.filter(id=1).select("status")`)), `["paid"]`)
	b.sql("INSERT INTO orders (id) VALUES (3)")
	b.equal(b.rowsOf(b.preview(orders+`.select(ff.col("id").max())`)), "[2]")
	b.equal(b.spy.taken(), "id,status,total,at,note")
	b.gives(orders+`.select(ff.col("id").max())`, "[3]")
	b.equal(b.rowsOf(b.preview(orders+`.select(ff.col("id").max())`)), "[3]")

	withoutRights := b.request(orders)
	withoutRights.Resources, withoutRights.Facts = servertest.Resources{}, b.preview(orders).Facts
	if b.runner.Preview(b.Context(), withoutRights, runner.View{Limit: 1}).Page != nil {
		b.Error("the kept rows were shown to a caller who may not use the connection")
	}
}

func holdsQueries(b bench) {
	request := b.request(`t = ff.read_database("c", query="SELECT (1 / (id - id))::numeric AS fault FROM orders")`)
	request.Approved = new("")
	b.spy.taken()
	outcome := b.runner.Preview(b.Context(), request, runner.View{Limit: 1})
	b.equal(outcome.Program.Result.Schema.Columns[0].Name+": "+outcome.Record.Failure.Error(), "fault: the query does not run until it is approved")
	b.equal(b.spy.taken(), "")
}

func ignoresEnvironment(b bench) {
	home := b.TempDir()
	if err := os.WriteFile(filepath.Join(home, ".pgpass"), []byte("*:*:*:*:"+servertest.Password), 0o600); err != nil {
		b.Fatal(err)
	}
	b.Setenv("HOME", home)
	b.Setenv("PGPASSFILE", filepath.Join(home, ".pgpass"))
	b.Setenv("PGPASSWORD", servertest.Password)
	b.Setenv("PGOPTIONS", "-c search_path=elsewhere")
	b.Setenv("PGSSLMODE", "verify-full")
	if _, err := drivers.OpenDatabase(b.Context(), b.resource.Type, b.resource.JSON("password", ""), database.Options{}); reach.ReasonOf(err) != reach.BadLogin {
		b.Errorf("without a password, got %v", err)
	}
	b.equal(b.sql("SELECT current_schema"), `{"current_schema":"public"}`)
}
