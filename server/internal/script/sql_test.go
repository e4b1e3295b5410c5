package script

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/database"
	"headrace/server/internal/database/mysql"
	"headrace/server/internal/database/postgres"
	"headrace/server/internal/database/sqlite"
	"headrace/server/internal/servertest"
)

func sqlSession(t *testing.T) *Session {
	open := func(ctx context.Context, kind string, value json.RawMessage, options database.Options) (database.Conn, error) {
		switch kind {
		case database.PostgreSQL:
			return postgres.Open(ctx, value)
		case database.MySQL:
			return mysql.Open(ctx, value)
		}
		return sqlite.Open(ctx, value, options)
	}
	return newRuntime(t, "", Config{OpenDatabase: open}).Session(SessionOptions{Files: connect.Folder{Dir: t.TempDir()}})
}

const sqlArgs = `{"database": %s, "id": 9223372036854775807, "note": "'); DROP TABLE notes; --", "tags": ["a", "b,c"]}`

func TestSQL(t *testing.T) {
	const want = `[{"id":9223372036854775807,"note":"'); DROP TABLE notes; --","n":7}]`
	t.Run(PostgreSQL, func(t *testing.T) {
		args := fmt.Sprintf(sqlArgs, servertest.Need(t, servertest.Postgres).JSON())
		expect(t, sqlSession(t), jobOf(PostgreSQL, `-- $1 n = 7
-- $2 id
-- $3 note
-- $4 tags
CREATE TEMP TABLE notes (id bigint, note text);
DO $body$ BEGIN PERFORM 1; END $body$;
INSERT INTO notes VALUES ($2::bigint, $3);
SELECT *, $1::int AS n FROM notes WHERE id = $2 AND 'b,c' = ANY($4::text[]); -- the end`, args), want)
	})
	t.Run(MySQL, func(t *testing.T) {
		args := fmt.Sprintf(sqlArgs, servertest.Need(t, servertest.MariaDB).JSON())
		expect(t, sqlSession(t), jobOf(MySQL, `-- ? id (bigint)
-- ? note (text)
-- :n (int) = 7
CREATE TEMPORARY TABLE notes (id bigint, note text);
INSERT INTO notes VALUES (?, ?);
SELECT *, :n AS n FROM notes WHERE :n > 0 AND note <> 'it\'s; ?'`, args), want)
	})
	t.Run(SQLite, func(t *testing.T) {
		expect(t, sqlSession(t), jobOf(SQLite, `-- :id (integer)
-- :note (text)
CREATE TABLE notes (id integer, note text, n integer);
CREATE TRIGGER fill AFTER INSERT ON notes BEGIN UPDATE notes SET n = CASE WHEN 1 THEN 7 END; END;
INSERT INTO notes (id, note) VALUES (:id, :note);
SELECT * FROM notes`, fmt.Sprintf(sqlArgs, `{"path": "notes.db"}`)), want)
	})
}

func TestSQLDirectivesAndErrors(t *testing.T) {
	s := sqlSession(t)
	named := func(code string) Job {
		job := jobOf(SQLite, "-- database f/team/notes\n"+code, "")
		job.Resource = func(path string) (json.RawMessage, error) {
			return fmt.Appendf(nil, `{"path": "%s.db"}`, path[7:]), nil
		}
		return job
	}
	for collection, want := range map[string]string{
		"last_statement_all_rows":         `[{"b":2,"a":0},{"b":3,"a":0}]`,
		"last_statement_first_row":        `{"b":2,"a":0}`,
		"last_statement_all_rows_scalar":  `[2,3]`,
		"last_statement_first_row_scalar": `2`,
		"all_statements_all_rows_scalar":  `[[],[2,3]]`,
		"all_statements_first_row":        `[null,{"b":2,"a":0}]`,
	} {
		expect(t, s, named("-- result_collection="+collection+"\nSELECT 1 WHERE 0; SELECT 2 AS b, 0 AS a UNION SELECT 3, 0"), want)
	}
	if failure := expectFailure(t, s, named("SELECT 1;\n-- next\nSELECT * FROM missing"), "no such table"); failure.Line != 4 {
		t.Errorf("it failed on line %d", failure.Line)
	}
	expectFailure(t, s, jobOf(SQLite, "SELECT 1", ""), "must be a sqlite resource")
	expectFailure(t, s, jobOf(SQLite, "SELECT 1", `{"database": {"path": "../outside.db"}}`), "outside")
}

func TestPlaceholdersOfOtherDatabases(t *testing.T) {
	given := map[string]json.RawMessage{"a": []byte("1"), "b": []byte("2")}
	for _, c := range []struct{ language, code, want string }{
		{SQLServer, "-- @P1 a (int)\n-- @P2 b (int)\nSELECT @P1; SELECT @P2, @p2", "SELECT @P1 [1]|SELECT @P1, @P1 [2]|"},
		{SQLServer, "-- @P1 a (int)\nDECLARE @n int = @P1; SELECT @n", "DECLARE @n int = @P1; SELECT @n [1]|"},
		{BigQuery, "-- @a (int64)\n-- @b (int64)\nSELECT @b; SELECT '@a', @b", "SELECT @b; SELECT '@a', @b [2]|"},
		{Snowflake, "-- ? a (int)\n-- ? b (int)\nSELECT ?, $$?;$$; SELECT ?", "SELECT ?, $$?;$$ [1]|SELECT ? [2]|"},
	} {
		parsed, got := parseSQL(c.language, c.code), ""
		for _, each := range parsed.statements {
			text, args := parsed.bind(c.language, c.code, each, given)
			got += fmt.Sprintf("%s [%s]|", strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:]), args[len(args)-1].Value)
			if len(args) != 1 {
				t.Errorf("%q got %d values", text, len(args))
			}
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestGraphQL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var sent struct {
			Query     string
			Variables json.RawMessage
		}
		switch _ = json.NewDecoder(r.Body).Decode(&sent); {
		case r.Header.Get("Authorization") != "Bearer key" || r.Header.Get("X-Team") != "a":
			http.Error(w, "who are you?", http.StatusUnauthorized)
		case strings.Contains(sent.Query, "nope"):
			_, _ = io.WriteString(w, `{"errors": [{"message": "no field nope", "locations": [{"line": 2, "column": 3}]}]}`)
		default:
			fmt.Fprintf(w, `{"data": %s}`, sent.Variables)
		}
	}))
	defer server.Close()
	s := newSession(t, "")
	args := `{"api": {"base_url": "` + server.URL + `", "bearer_token": "key", "custom_headers": {"X-Team": "a"}}, "id": 9223372036854775807, "extra": 1}`
	expect(t, s, jobOf(GraphQL, "query ($id: ID!, $first: Int = 3) { node }", args), `{"id":9223372036854775807}`)
	if failure := expectFailure(t, s, jobOf(GraphQL, "{\n  nope }", args), "no field nope"); failure.Line != 2 {
		t.Errorf("it failed on line %d", failure.Line)
	}
	expectFailure(t, s, jobOf(GraphQL, "{ node }", strings.Replace(args, `"key"`, `"wrong"`, 1)), "401 Unauthorized")
	expectFailure(t, s, jobOf(GraphQL, "{ node }", ""), "must be a graphql resource")
}
