package sqlserver

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"headrace/server/internal/database"
	"headrace/server/internal/reach"
	"headrace/shared/plan"
	"headrace/shared/types"
)

func (s *standIn) open(t *testing.T, password, name string) (database.Conn, error) {
	t.Helper()
	return Open(t.Context(), fmt.Appendf(nil, `{"host": "127.0.0.1", "port": %d, "user": "sa", "password": %q, "dbname": %q, "encrypt": false}`, s.port, password, name))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLoginFailures(t *testing.T) {
	s := startStandIn(t, nil)
	if _, err := s.open(t, "wrong", "shop"); reach.ReasonOf(err) != reach.BadLogin {
		t.Errorf("with a wrong password, got %v", err)
	}
	if _, err := s.open(t, password, "absent"); reach.ReasonOf(err) != reach.UnknownDatabase {
		t.Errorf("with a missing database, got %v", err)
	}
}

func TestReadAndWrite(t *testing.T) {
	s := startStandIn(t, map[string][]byte{
		"sys.index_columns": result("a b c d e f g", []any{"dbo", "a]b", int64(0), "id", "bigint", int64(0), int64(1)}),
		"OBJECT_ID":         result("rows", []any{int64(2)}),
		"dm_exec_describe":  result("name type error", []any{"id", "bigint", nil}, []any{"note", "nvarchar(20)", nil}, []any{"uuid", "uniqueidentifier", nil}),
		"SELECT [id], [note], [uuid] FROM": result("id note uuid",
			[]any{int64(1 << 62), "", guid{1, 2, 3, 4, 5, 6, 7, 8}}, []any{int64(2), nil, guid{}}),
	})
	conn, err := s.open(t, password, "shop")
	must(t, err)
	db, ctx, table := conn.(database.Driver), t.Context(), database.Name{Schema: "dbo", Table: "a]b"}
	tables, err := db.Schema(ctx)
	must(t, err)
	if len(tables) != 1 || tables[0].Name != "a]b" || !tables[0].Columns[0].Key {
		t.Errorf("tables = %+v", tables)
	}

	columns := []types.Column{{Name: "id", Type: types.Of(types.Int64)}, {Name: "note", Type: types.Of(types.String)}, {Name: "uuid", Type: types.Of(types.String)}}
	part := database.Part{Picks: []int{0, 1, 2}, Limit: -1, Where: []database.Condition{{Op: ">", Values: []any{int64(1)}, Type: columns[0].Type}}}
	var rows strings.Builder
	must(t, database.Unload(ctx, db, database.Read{Table: table}, columns, part, &rows))
	if want := "4611686018427387904,\"\",\"04030201-0605-0807-0000-000000000000\",\n2,,\"00000000-0000-0000-0000-000000000000\",\n"; rows.String() != want {
		t.Errorf("rows = %q", rows.String())
	}

	tx, err := database.Begin(ctx, db)
	must(t, err)
	defer tx.Close()
	must(t, tx.Write(ctx, database.Write{
		Table: table, Columns: columns[:2], IfExists: plan.Upsert, Keys: []string{"id"},
		Rows: func(yield func([]*string, error) bool) { yield([]*string{new("1"), new("it's")}, nil) },
	}))
	must(t, tx.Commit(ctx))
	heard := regexp.MustCompile(`#headrace_\w+`).ReplaceAllString(s.heard(), "#s")
	for _, statement := range []string{
		"SELECT [id], [note], [uuid] FROM [dbo].[a]]b] WHERE [id] > (@p1)",
		"SET XACT_ABORT ON; BEGIN TRANSACTION",
		"INSERT INTO #s ([id], [note]) VALUES (@p1, @p2)",
		"UPDATE t SET [note] = s.[note] FROM [dbo].[a]]b] AS t JOIN #s AS s ON t.[id] = s.[id]",
		"WHERE t.[id] IS NULL\nCOMMIT",
	} {
		var found bool
		if _, heard, found = strings.Cut(heard, statement); !found {
			t.Fatalf("%q is missing or out of order in\n%s", statement, s.heard())
		}
	}
}

func TestOnlySelects(t *testing.T) {
	for query, want := range map[string]bool{
		"WITH a AS (SELECT 'delete' AS [update]]], \"drop\" FROM t) SELECT last_update, @set FROM a -- into": true,
		"SELECT 1 DELETE FROM t":                       false,
		"SELECT 1e1DELETE FROM t":                      false,
		"SELECT * INTO copy FROM t":                    false,
		"SELECT 1 /* /* */ ' */ COMMIT --'":            false,
		"SELECT 1 -- a\rEXEC('drop table t')":          false,
		"SELECT NEXT /* */ VALUE FOR counter":          false,
		"sp_rename 'a', 'b'":                           false,
		"[sp_who] SELECT 1":                            false,
		"WITH a AS (SELECT 1 AS n) UPDATE a SET n = 2": false,
	} {
		if onlySelects(query) != want {
			t.Errorf("onlySelects(%q) = %t", query, !want)
		}
	}
}
