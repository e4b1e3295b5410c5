package drivers_test

import (
	"os"
	"path/filepath"
	"testing"

	"headrace/server/internal/database"
	"headrace/server/internal/servertest"
)

func sqliteFile(path string) servertest.Resource {
	return servertest.Resource{Type: database.SQLite, Value: map[string]any{"path": path}}
}

func TestSQLite(t *testing.T) {
	t.Parallel()
	b := newBench(t, sqliteFile("data/shop #1?.db"))
	b.fails(orders, "there is no file")
	contract(b)

	// A column's declared type is only where the search for one starts.
	b.sql("CREATE TABLE own (n INTEGER, day DATE, at DATETIME, anything)\n" +
		"WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r LIMIT 2000) INSERT INTO own SELECT i, '2024-01-01', '2024-01-01T10:00:00', i FROM r\n" +
		"INSERT INTO own VALUES (0.5, 'unknown', '2024-01-01 12:00:00+02:00', NULL)")
	read := b.run(`t = ff.read_database("c", table_name="own").tail(1)`)
	b.equal(b.typesOf(read), "Float64; String; Datetime(UTC); Int64")
	b.equal(b.sql("SELECT day FROM own WHERE n < ?", "1"), `{"day":"unknown"}`)
	b.fails(`ff.from_dict({"n": [Decimal("1234567890123456789.01")]}).write_database("c", "exact")`, "would round")
}

func TestSQLiteStaysInTheFolder(t *testing.T) {
	t.Parallel()
	b, outside := newBench(t, sqliteFile("shop.db")), filepath.Join(t.TempDir(), "outside.db")
	conn := b.open()
	defer conn.Close()
	for _, statement := range []string{"ATTACH '" + outside + "' AS other", "VACUUM INTO '" + outside + "'"} {
		var failed error
		for _, failed = range conn.Query(t.Context(), statement) { //nolint:revive // only the error is wanted
		}
		if failed == nil {
			t.Errorf("%s was allowed", statement)
		}
	}
	for _, path := range []string{outside, "../outside.db"} {
		b.resource = sqliteFile(path)
		b.fails(`ff.from_dict({"id": [1]}).write_database("c", "t")`, "outside the data folder")
	}
	if _, err := os.Stat(outside); err == nil {
		t.Error("a file was made outside the folder")
	}
}
