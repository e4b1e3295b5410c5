package conformance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/connect"
	"headrace/server/internal/engine"
	"headrace/server/internal/runner"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/sparksql"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

const (
	patience = 30 * time.Second // for one program, on either side
	replays  = 24
)

// verdict is how a program fared.
type verdict string

const (
	agreed      verdict = "agreed"
	excused     verdict = "deliberate difference"
	dropped     verdict = "dropped"     // Polars rejects it, or does not specify its result
	unsupported verdict = "unsupported" // we refuse it by name

	refused      verdict = "refused"
	failed       verdict = "failed"
	wrongColumns verdict = "wrong columns"
	wrongRows    verdict = "wrong rows"
)

func (v verdict) isMismatch() bool {
	return v == refused || v == failed || v == wrongColumns || v == wrongRows
}

// trial is one program, run on both sides.
type trial struct {
	program   string
	want, got table
	err       error // ours
	verdict   verdict
	detail    string
}

// judge compares programs, one at a time, in a copy of the test data.
type judge struct {
	polars  oracle
	folder  *connect.Folder
	engines *engine.Pool
	session *engine.Session
}

func newJudge(python, dir string) (*judge, error) {
	folder := &connect.Folder{Dir: filepath.Join(dir, "data"), Unconfined: true}
	j := &judge{polars: oracle{python: python, dir: folder.Dir}, folder: folder, engines: engine.NewPool(engine.Options{Threads: 1})}
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		return nil, err
	}
	if reply := j.polars.ask(preamble+"df = ff.LazyFrame()", 0); reply.Dropped != "" {
		return nil, fmt.Errorf("%s cannot run the oracle, which needs Polars 1.44.2 and openpyxl: %s", python, reply.Dropped)
	}
	return j, nil
}

func (j *judge) close() {
	j.polars.stop()
	j.closeSession()
	j.engines.Close()
}

func (j *judge) closeSession() {
	if j.session != nil {
		j.session.Close()
		j.session = nil
	}
}

var writerCall = regexp.MustCompile(`\.(?:write|sink)_\w+\("(out\.\w+)"`)

// readBack is the line that has Polars read what a program's writer saved, if it has one.
func readBack(program string) string {
	if match := writerCall.FindStringSubmatch(program); match != nil {
		return "df = " + readers[match[1]] + "\n"
	}
	return ""
}

// try runs a program on both sides, and takes all of Polars' answer as specified.
func (j *judge) try(ctx context.Context, program string) trial {
	t, reading := trial{program: program}, readBack(program)
	if !t.expect(j.polars.ask(program+reading, 0)) {
		return t
	}
	if t.got, t.err = j.run(ctx, program); t.err == nil && reading != "" {
		written := j.polars.ask(preamble+reading, 0)
		if t.got = written.table; written.Dropped != "" {
			t.err = errors.New("reading the file back: " + written.Dropped)
		}
	}
	t.compare()
	return t
}

// confirm asks how much of its answer Polars guarantees. That is slow, so it waits for a mismatch.
func (j *judge) confirm(t trial) trial {
	if t.verdict.isMismatch() && t.expect(j.polars.ask(t.program+readBack(t.program), replays)) {
		t.compare()
	}
	return t
}

// expect takes Polars' answer as the wanted result, or drops the trial if there is none.
func (t *trial) expect(reply answer) bool {
	if t.want = reply.table; reply.Dropped != "" {
		t.verdict, t.detail = dropped, reply.Dropped
	}
	return reply.Dropped == ""
}

func (t *trial) compare() {
	refusal, wasRefused := errors.AsType[refusal](t.err)
	switch {
	case wasRefused && (refusal.Code == "unsupported" || refusal.Code == "no-columns" || refusal.Code == sparksql.Refused):
		t.verdict, t.detail = unsupported, refusal.Error()
	case wasRefused && !t.want.hasValue(len(t.want.Columns)-1): // where a program puts what it computes
		t.verdict, t.detail = dropped, "Polars may have accepted it for want of values: "+refusal.Error()
	case wasRefused:
		t.verdict, t.detail = refused, refusal.Error()
	case t.err != nil:
		t.verdict, t.detail = failed, t.err.Error()
	default:
		t.verdict, t.detail = wrongColumns, t.want.columnDifference(t.got.Columns)
		if t.detail == "" {
			t.verdict, t.detail = wrongRows, t.want.rowDifference(t.got.Rows)
		}
		if t.detail == "" {
			t.verdict = agreed
		}
	}
	if t.verdict.isMismatch() {
		if name := deliberateDifference(t); name != "" {
			t.verdict, t.detail = excused, name
		}
	}
}

// hasValue reports whether there is a value in a column. Polars checks many types only when it meets one.
func (t table) hasValue(column int) bool {
	return slices.ContainsFunc(t.Rows, func(row []any) bool {
		return len(row) > 0 && strings.Trim(strings.ReplaceAll(encode(row[column]), "null", ""), "[,]") != ""
	})
}

// run is our side. The runner starts a process per run, which would be most of the
// test's time, so a program that needs no files or facts goes straight to a kept engine.
func (j *judge) run(ctx context.Context, text string) (_ table, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	program := check.Check(text, check.Options{})
	if i := slices.IndexFunc(program.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error }); i >= 0 {
		return table{}, refusal{program.Diagnostics[i]}
	}
	if defaultEngine != "" || program.Result == nil || program.Result.Node == nil || len(program.Result.Node.Columns) == 0 || len(program.Writes()) > 0 {
		return run(ctx, j.folder, text)
	}
	if j.session == nil {
		if j.session, err = j.engines.Open(ctx, engine.Access{}); err != nil {
			return table{}, err
		}
	}
	page := &runner.Page{Columns: program.Result.Node.Columns}
	var columnTypes []types.Type
	for _, column := range page.Columns {
		columnTypes = append(columnTypes, column.Type)
	}
	for row, err := range j.session.Rows(ctx, sqlgen.Compile(program.Result.Node, sqlgen.Options{}), columnTypes) {
		if err != nil {
			if kind, _ := engine.KindOf(err); kind == engine.Crashed || ctx.Err() != nil {
				j.closeSession()
			}
			return table{}, err
		}
		page.Rows = append(page.Rows, slices.Clone(row))
	}
	return tableOf(page)
}
