package drivers_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/database"
	"headrace/server/internal/drivers"
	"headrace/server/internal/engine"
	"headrace/server/internal/runner"
	"headrace/server/internal/servertest"
)

func TestMain(m *testing.M) {
	engine.ServeIfChild()
	os.Exit(m.Run())
}

// bench runs pipelines that have one connection, called "c".
type bench struct {
	*testing.T
	runner   *runner.Runner
	folder   *connect.Folder
	resource servertest.Resource
	spy      *spy
}

func newBench(t *testing.T, resource servertest.Resource) bench {
	t.Helper()
	b := bench{T: t, folder: &connect.Folder{Dir: t.TempDir()}, resource: resource, spy: &spy{}}
	all := drivers.All()
	all.Database = b.spy.open
	b.runner = runner.New(runner.Config{Drivers: all, RowsDir: t.TempDir()})
	t.Cleanup(b.runner.Close)
	return b
}

func (b bench) part(name string, test func(bench)) {
	b.Run(name, func(t *testing.T) {
		b.T = t
		test(b)
	})
}

func (b bench) request(code string) runner.Request {
	const imports = "import flowfile as ff\nfrom datetime import date, datetime, time, timedelta\nfrom decimal import Decimal\n"
	return runner.Request{Folder: b.folder, Resources: servertest.Resources{"c": b.resource}, Text: imports + code}
}

func (b bench) run(code string) *runner.Outcome {
	return b.runner.Run(b.Context(), b.request(code), runner.RunOptions{Head: 100})
}

func (b bench) preview(code string) *runner.Outcome {
	return b.runner.Preview(b.Context(), b.request(code), runner.View{Limit: 100})
}

func (b bench) rowsOf(outcome *runner.Outcome) string {
	b.Helper()
	if failure := outcome.Record.Failure; failure != nil {
		b.Fatalf("%s: %s (%s)", failure.Class, failure.Message, failure.Hint)
	}
	var rows []string
	for _, row := range outcome.Page.Rows {
		rows = append(rows, string(row))
	}
	return strings.Join(rows, " ")
}

func (b bench) typesOf(outcome *runner.Outcome) string {
	b.Helper()
	b.rowsOf(outcome)
	var names []string
	for _, column := range outcome.Page.Columns {
		names = append(names, column.Type.String())
	}
	return strings.Join(names, "; ")
}

func (b bench) equal(got, want string) {
	b.Helper()
	if got != want {
		b.Errorf("\n got %s\nwant %s", got, want)
	}
}

func (b bench) gives(code, want string) {
	b.Helper()
	b.equal(b.rowsOf(b.run(code)), want)
}

func (b bench) fails(code, want string) runner.Failure {
	b.Helper()
	failure := b.run(code).Record.Failure
	if failure == nil {
		b.Fatalf("%s succeeded", code)
	}
	if said := failure.Message.String() + " " + failure.Hint.String(); !strings.Contains(said, want) {
		b.Errorf("%s\nfailed with %q, which lacks %q", code, said, want)
	}
	return *failure
}

func (b bench) open() database.Conn {
	b.Helper()
	conn, err := drivers.OpenDatabase(b.Context(), b.resource.Type, b.resource.JSON(), database.Options{Resolve: b.folder.Resolve})
	if err != nil {
		b.Fatal(err)
	}
	return conn
}

// sql runs statements, one to a line, and returns the rows of the last.
func (b bench) sql(statements string, args ...string) (rows string) {
	b.Helper()
	conn := b.open()
	defer conn.Close()
	for statement := range strings.Lines(statements) {
		rows = query(b.T, conn, statement, args...)
	}
	return rows
}

func query(t *testing.T, conn database.Conn, statement string, args ...string) string {
	t.Helper()
	var bound []database.Arg
	for _, arg := range args {
		bound = append(bound, database.Arg{Value: json.RawMessage(arg)})
	}
	var rows []string
	for row, err := range conn.Query(t.Context(), statement, bound...) {
		if err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
		rows = append(rows, string(row))
	}
	return strings.Join(rows, " ")
}
