package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/drivers"
	"headrace/server/internal/runner"
	"headrace/server/internal/script"
)

func TestSQLScriptsReadMounts(t *testing.T) {
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	for name, text := range map[string]string{"a.csv": "n\n1\n", "b.csv": "n\n2\n", ".hidden.csv": "n\n4\n"} {
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	r := runner.New(runner.Config{Drivers: drivers.All()})
	defer r.Close()
	files := connect.Folder{Dir: t.TempDir(), Mounts: []connect.Mount{{Name: "past", Dir: dir, ReadOnly: true}, {Name: "open", Dir: dir}}}
	for _, c := range []struct{ language, code, args, want string }{
		{script.DuckDB, `-- it's all of them` + "\nSELECT sum(n) AS n FROM 'past/*.csv'", `{}`, `[{"n":3}]`},
		{script.DuckDB, "-- $file (text)\nFROM read_csv($file)", `{"file": "past/b.csv"}`, `[{"n":2}]`},
		{script.DuckDB, "COPY (FROM 'past/a.csv') TO 'own.parquet'; FROM 'own.parquet'", `{}`, `[{"n":1}]`},
		{script.DuckDB, "FROM read_csv('past/.hidden.csv')", `{}`, "No files found"},
		{script.DuckDB, "COPY (SELECT 9 AS n) TO 'past/a.csv'", `{}`, "IO Error"},
		{script.SQLite, "CREATE TABLE t AS SELECT 5 AS n", `{"database": {"path": "open/shop.db"}}`, `[]`},
		{script.SQLite, "SELECT n FROM t", `{"database": {"path": "past/shop.db"}}`, `[{"n":5}]`},
		{script.SQLite, "DELETE FROM t", `{"database": {"path": "past/shop.db"}}`, "readonly"},
	} {
		job := script.Job{Language: c.language, Code: c.code, Args: json.RawMessage(c.args)}
		got, err := r.Scripts().RunAlone(t.Context(), job, script.SessionOptions{Files: files})
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), c.want) {
			t.Errorf("%s gave %s, want %s", c.code, got, c.want)
		}
	}
	if text := must(os.ReadFile(filepath.Join(dir, "a.csv"))); string(text) != "n\n1\n" {
		t.Errorf("a read-only file became %q", text)
	}
}
