package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// endless is a query that only ends by being stopped.
const endless = "SELECT count(*) FROM range(1000000000000) WHERE hash(range) = 0"

func TestMain(m *testing.M) {
	ServeIfChild()
	m.Run()
}

func open(t *testing.T, options Options, access Access) *Session {
	t.Helper()
	pool := NewPool(options)
	t.Cleanup(pool.Close)
	session, err := pool.Open(t.Context(), access)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return session
}

func rowsOf(t *testing.T, s *Session, sql string, columnTypes ...types.Type) string {
	t.Helper()
	var rows []string
	for row, err := range s.Rows(t.Context(), sql, columnTypes) {
		if err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
		rows = append(rows, string(row))
	}
	return strings.Join(rows, " ")
}

func wantKind(t *testing.T, err error, want ErrorKind) {
	t.Helper()
	if kind, ok := KindOf(err); !ok || kind != want {
		t.Errorf("got %v (kind %d), want an error of kind %d", err, kind, want)
	}
}

func TestValuesAsJSON(t *testing.T) {
	s := open(t, Options{}, Access{})
	of := types.Of
	for _, c := range []struct {
		sql  string
		typ  types.Type
		want string
	}{
		{"9223372036854775807", of(types.Int64), "9223372036854775807"},
		{"18446744073709551615", of(types.UInt64), "18446744073709551615"},
		{"-170141183460469231731687303715884105727", of(types.Int128), "-170141183460469231731687303715884105727"},
		{"[1, -1]", types.ListOf(of(types.Int8)), "[1,-1]"},
		{"[3, 0.1, 1e300, 1e-7, 'nan'::DOUBLE, 'inf'::DOUBLE, '-inf'::DOUBLE]", types.ListOf(of(types.Float64)), `[3.0,0.1,1e+300,1e-07,"NaN","inf","-inf"]`},
		{"-0.5", types.DecimalOf(10, 2), `"-0.50"`},
		{"7", types.DecimalOf(38, 0), `"7"`},
		{`'<é"\' || chr(10) || chr(0)`, of(types.String), `"<é\"\\\n\u0000"`},
		{"'ab'", of(types.Binary), `"YWI="`},
		{"true", of(types.Boolean), "true"},
		{"'2024-02-29'", of(types.Date), `"2024-02-29"`},
		{"NULL", of(types.Date), "null"},
		{"'21:05:00.25'", of(types.Time), `"21:05:00.250000"`},
		{"'2024-02-29 21:05'", of(types.Datetime), `"2024-02-29T21:05:00"`},
		{"'2024-07-01 10:00:00.000001'", types.Type{Kind: types.Datetime, Zone: "Europe/Paris"}, `"2024-07-01T12:00:00.000001+02:00"`},
		{"[0, 10000000, -1500000, 1, NULL]", types.ListOf(of(types.Duration)), "[0,10,-1.5,0.000001,null]"},
		{
			"{z: '2024-01-02', a: NULL}",
			types.Type{Kind: types.Struct, Fields: []types.Column{{Name: "z", Type: of(types.Date)}, {Name: "a", Type: of(types.Int64)}}},
			`{"z":"2024-01-02","a":null}`,
		},
	} {
		if got := rowsOf(t, s, "SELECT ("+c.sql+")::"+sqlgen.TypeName(c.typ), c.typ); got != "["+c.want+"]" {
			t.Errorf("%s as %s: got %s, want [%s]", c.sql, c.typ, got, c.want)
		}
	}
}

func TestSessionSurvivesErrorsAndUnreadRows(t *testing.T) {
	s := open(t, Options{}, Access{})
	for row, err := range s.Rows(t.Context(), "FROM range(200000)", nil) {
		if err != nil || string(row) == "[1]" {
			break
		}
	}
	_, err := s.Exec(t.Context(), "SELECT 'x'::INT")
	wantKind(t, err, BadValue)
	if got := rowsOf(t, s, "SELECT 1"); got != "[1]" {
		t.Errorf("got %s", got)
	}
}

func TestConfinement(t *testing.T) {
	dir := t.TempDir()
	granted, other := filepath.Join(dir, "granted.csv"), filepath.Join(dir, "other.csv")
	for _, path := range []string{granted, other} {
		if err := os.WriteFile(path, []byte("a\n1\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s := open(t, Options{}, Access{Files: []string{granted}})
	if got := rowsOf(t, s, "FROM read_csv("+sqlgen.Quote(granted)+")"); got != "[1]" {
		t.Errorf("got %s", got)
	}
	for _, sql := range []string{
		"FROM read_csv(" + sqlgen.Quote(other) + ")",
		"FROM glob(" + sqlgen.Quote(filepath.Join(dir, "*")) + ")",
		"COPY (SELECT 1) TO " + sqlgen.Quote(filepath.Join(dir, "new.csv")),
		"ATTACH " + sqlgen.Quote(filepath.Join(dir, "new.db")),
		"SET enable_external_access=true",
		"SET memory_limit='1TB'",
	} {
		if _, err := s.Exec(t.Context(), sql); err == nil {
			t.Errorf("%s was allowed", sql)
		}
	}
}

func TestCancelEndsTheProcess(t *testing.T) {
	s := open(t, Options{}, Access{})
	ctx, cancel := context.WithCancel(t.Context())
	s.OnProgress = func(float64) { cancel() }
	if _, err := s.Exec(ctx, endless); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	s.Close()
	if _, err := os.Stat(s.dir); err == nil || s.cmd.ProcessState == nil {
		t.Error("the process or its folder is left")
	}
}

func TestCrashEndsOnlyItsSession(t *testing.T) {
	pool := NewPool(Options{KeepSpare: true})
	defer pool.Close()
	s, err := pool.Open(t.Context(), Access{})
	if err != nil {
		t.Fatal(err)
	}
	s.OnProgress = func(float64) { _ = s.cmd.Process.Kill() }
	_, err = s.Exec(t.Context(), endless)
	wantKind(t, err, Crashed)
	s.Close()

	pool.spare.stop()
	next, err := pool.Open(t.Context(), Access{})
	if err != nil {
		t.Fatalf("after the spare died: %v", err)
	}
	defer next.Close()
	if got := rowsOf(t, next, "SELECT 1"); got != "[1]" {
		t.Errorf("got %s", got)
	}
}

func TestOrphanCleansUpAndExits(t *testing.T) {
	scratch := filepath.Join(t.TempDir(), "scratch")
	if err := os.Mkdir(scratch, 0o700); err != nil {
		t.Fatal(err)
	}
	s := open(t, Options{}, Access{Scratch: scratch})
	s.OnProgress = func(float64) { _ = s.stdin.Close() } // all that a child sees of its parent's death
	_, err := s.Exec(t.Context(), endless)
	wantKind(t, err, Crashed)
	for _, dir := range []string{scratch, s.dir} {
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("%s is left", dir)
		}
	}
}

func TestMemoryLimit(t *testing.T) {
	s := open(t, Options{MemoryLimit: 64 << 20}, Access{})
	if _, err := s.Exec(t.Context(), "CREATE TABLE big AS SELECT hash(range) a, hash(range + 1) b FROM range(6000000)"); err != nil {
		t.Fatalf("96 MB did not spill: %v", err)
	}
	if spilled, _ := os.ReadDir(filepath.Join(s.dir, "spill")); len(spilled) == 0 {
		t.Error("nothing was spilled to the session's folder")
	}
	_, err := s.Exec(t.Context(), "SELECT len(list(range)) FROM range(100000000)")
	wantKind(t, err, OutOfMemory)
}
