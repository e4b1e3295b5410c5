package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"headrace/server/internal/connect"
	"headrace/server/internal/connector"
	"headrace/server/internal/engine"
	"headrace/server/internal/fingerprint"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// job is the state of one call to a Runner: its facts, its files and its engine session.
type job struct {
	runner     *Runner
	request    Request
	backend    backend
	checked    Checked
	record     Record
	onProgress func(Progress)
	willRun    bool // rows are wanted, and not just a check
	isRun      bool // connections are read anew
	isQuestion bool // the rows that it prepares serve only the frame that was asked about
	isPreview  bool // of those it needs one page
	profiling  bool
	background bool // nobody waits on it, so it leaves cores to others
	keys       map[*plan.Node]string
	vetted     map[string]bool // by the hash of a query

	wantsCode *codeWanted
	coded     plan.Facts // what code steps have given this job
	log       io.Writer  // of code steps

	unstoppable  bool // outputs are being changed, and a cancel is no longer honoured
	currentStage string
	computed     []computed

	scratch  string
	inputs   map[string]connect.Input // by the scan's version
	scans    map[*plan.Node]connect.Input
	uncached []*plan.Node // scans that the source cache could have served
	cleanups []func()

	outside *connector.Access
	looks   map[string]look // by the hash of the source
	thinned []*plan.Node    // lack the rows that a database left out for a later step

	session *engine.Session
	access  engine.Access
	stored  map[*plan.Node]storedTable
	queries int // how many have been run; it also names a stored table
}

// storedTable holds a node's rows inside the session.
type storedTable struct {
	name string
	rows int64
}

func (t storedTable) relation(columns []types.Column) relation {
	return relation{from: t.name, position: "rowid", columns: columns, rows: t.rows}
}

func (r *Runner) newJob(request Request) *job {
	j := &job{
		runner: r, request: request, checked: Checked{Facts: request.Facts},
		record: Record{Status: Running, Started: time.Now(), Stages: []Stage{}},
		inputs: map[string]connect.Input{}, scans: map[*plan.Node]connect.Input{}, vetted: map[string]bool{},
		keys: map[*plan.Node]string{}, looks: map[string]look{}, coded: plan.Facts{},
	}
	j.backend = local{j}
	return j
}

// close ends the session first, so that nothing writes to what is then removed.
func (j *job) close() {
	j.closeSession()
	for _, cleanup := range slices.Backward(j.cleanups) {
		cleanup()
	}
	j.cleanups = nil
}

func (j *job) closeSession() {
	if j.session != nil {
		j.session.Close()
		j.session = nil
	}
}

func (j *job) report(stage string, fraction float64) {
	if j.onProgress != nil {
		j.onProgress(Progress{Stage: stage, Fraction: fraction})
	}
}

// stage runs work, reporting its progress and recording its time.
func (j *job) stage(name string, work func() error) error {
	j.currentStage = name
	j.report(name, -1)
	if j.session != nil {
		j.session.OnProgress = func(fraction float64) { j.report(name, fraction) }
	}
	start := time.Now()
	err := work()
	j.record.Stages = append(j.record.Stages, Stage{Name: name, Seconds: time.Since(start).Seconds()})
	return err
}

func (j *job) scratchDir() (string, error) {
	if j.scratch == "" {
		dir, err := os.MkdirTemp("", "headrace-scratch-")
		if err != nil {
			return "", err
		}
		j.scratch = dir
		j.cleanups = append(j.cleanups, func() { _ = os.RemoveAll(dir) })
	}
	return j.scratch, nil
}

func (j local) prepare(ctx context.Context, roots []*plan.Node, outputs ...string) error {
	var files []string
	var queries []*plan.Query
	var parts []*plan.Node
	for _, node := range upstream(roots...) {
		switch op := node.Op.(type) {
		case *plan.Scan:
			if j.loadsPart(node) {
				parts = append(parts, node)
				continue
			}
			input, err := j.open(ctx, node)
			if err != nil {
				return blame(node, err)
			}
			j.scans[node] = input
			files = append(files, input.Paths...)
		case *plan.Query:
			queries = append(queries, op)
		}
	}
	if err := j.connect(ctx, files, outputs); err != nil {
		return err
	}
	if parts != nil {
		kept, err := j.loadParts(ctx, roots, parts)
		if err == nil {
			err = j.connect(ctx, append(files, kept...), outputs)
		}
		if err != nil {
			return err
		}
	}
	// A query whose columns came from a saved fact has not been through Describe.
	for _, query := range queries {
		if key := fingerprint.OfValues(query); !j.vetted[key] {
			if err := j.session.Vet(ctx, query); err != nil {
				return err
			}
			j.vetted[key] = true
		}
	}
	return nil
}

// open returns how to read a scan. Each check makes new nodes, so scans are matched by content.
func (j *job) open(ctx context.Context, scan *plan.Node) (connect.Input, error) {
	if input, ok := j.inputs[j.versionOf(scan)]; ok {
		return input, nil
	}
	if scan.Op.(*plan.Scan).Source.Format == plan.Computed {
		return j.openResult(ctx, scan)
	}
	if reading := j.readingOf(scan); reading != nil {
		input, err := j.connections().Open(ctx, reading)
		if err == nil {
			j.inputs[reading.Version] = input
		}
		return input, err
	}
	entry := entryFor(*j.request.Folder, scan)
	if input, release, ok := j.runner.sources.lookup(entry, scan); ok {
		j.cleanups = append(j.cleanups, release)
		j.inputs[entry.version] = input
		return input, nil
	}
	scratch, err := j.scratchDir()
	if err != nil {
		return connect.Input{}, err
	}
	input, err := j.request.Folder.Open(ctx, scan, scratch)
	if err == nil {
		j.inputs[entry.version] = input
		j.uncached = append(j.uncached, scan)
	}
	return input, err
}

// connect keeps the open session if it can reach the files. Its confinement cannot be widened.
func (j *job) connect(ctx context.Context, files, outputs []string) error {
	if j.session != nil && containsAll(j.access.Files, files) && containsAll(j.access.Outputs, outputs) {
		return nil
	}
	j.closeSession()
	scratch, err := j.scratchDir()
	if err != nil {
		return err
	}
	j.access = engine.Access{Files: slices.Sorted(slices.Values(files)), Outputs: slices.Sorted(slices.Values(outputs)), Scratch: scratch}
	j.access.Background = j.background
	j.stored = map[*plan.Node]storedTable{}
	j.session, err = j.runner.pool.Open(ctx, j.access)
	return err
}

func containsAll(sorted, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(path string) bool {
		_, found := slices.BinarySearch(sorted, path)
		return !found
	})
}

func (j *job) compile(node *plan.Node) string { return sqlgen.Compile(node, j.sqlOptions()) }

func (j *job) sqlOptions() sqlgen.Options {
	return sqlgen.Options{
		Table: func(scan *plan.Node) sqlgen.Table { return j.scans[scan].Table },
		Stored: func(node *plan.Node) (sqlgen.Table, bool) {
			table, ok := j.stored[node]
			return table.relation(node.Columns).table(), ok
		},
	}
}

// store computes a node once, for later queries to read. The table spills like any other data.
func (j *job) store(ctx context.Context, node *plan.Node) (storedTable, error) {
	if table, ok := j.stored[node]; ok {
		return table, nil
	}
	return j.storeQuery(ctx, node, j.compile(node))
}

func (j *job) storeQuery(ctx context.Context, node *plan.Node, sql string) (storedTable, error) {
	j.queries++
	table := storedTable{name: fmt.Sprintf("memory.main.stored_%d", j.queries)}
	var err error
	if table.rows, err = j.session.Exec(ctx, "CREATE TABLE "+table.name+" AS "+sql); err != nil {
		return table, blame(node, err)
	}
	j.stored[node] = table
	j.noteComputed(node, table.rows)
	return table, nil
}

func (j *job) drop(ctx context.Context, node *plan.Node) error {
	table := j.stored[node]
	delete(j.stored, node)
	_, err := j.session.Exec(ctx, "DROP TABLE "+table.name)
	return err
}

// collect returns all the rows of a query, which must have few.
func (j *job) collect(ctx context.Context, sql string, columns []types.Column) ([]json.RawMessage, error) {
	j.queries++
	rows := []json.RawMessage{}
	for row, err := range j.session.Rows(ctx, sql, typesOf(columns)) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func typesOf(columns []types.Column) []types.Type {
	columnTypes := make([]types.Type, len(columns))
	for i, column := range columns {
		columnTypes[i] = column.Type
	}
	return columnTypes
}
