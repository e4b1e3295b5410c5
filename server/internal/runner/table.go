package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"headrace/server/internal/connect"
	"headrace/server/internal/fingerprint"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

const (
	// streamedCells is about how many values the engine holds at once while a whole table is read.
	streamedCells = 1 << 20
	// The first rows of this many kept results stay in memory, if they are within these bounds.
	cachedHeads = 16
	headCells   = 10_000
	headBytes   = 1 << 20
)

// Table is a result kept in a file. It can be stored as JSON.
type Table struct {
	Path    string         `json:"path"`
	Columns []types.Column `json:"columns"`
	Rows    int64          `json:"rows"`
}

// relation is a computed table whose rows are numbered from 0 by position.
type relation struct {
	from, position string
	columns        []types.Column
	rows           int64
}

func (t Table) relation() relation {
	from := "read_parquet(" + sqlgen.Quote(sqlgen.Pattern(t.Path)) + ", hive_partitioning=false)"
	return relation{from: from, position: "file_row_number", columns: t.Columns, rows: t.Rows}
}

func (r relation) table() sqlgen.Table {
	table := sqlgen.Table{From: r.from, Position: []string{r.position}}
	for i, column := range r.columns {
		value := sqlgen.ResultColumn(i)
		if !column.Type.Equal(parquetType(column.Type)) {
			value += "::" + sqlgen.TypeName(column.Type)
		}
		table.Columns = append(table.Columns, value)
	}
	return table
}

func (r relation) selectAll() string {
	values := r.table().Columns
	for i := range values {
		values[i] += " AS " + sqlgen.ResultColumn(i)
	}
	return "SELECT " + strings.Join(values, ", ") + " FROM " + r.from
}

func (r relation) selectRows(offset, limit int64) string {
	return fmt.Sprintf("%s WHERE %s >= %d AND %[2]s < %[4]d", r.selectAll(), r.position, offset, offset+limit)
}

// parquetType is t with text for 128-bit integers, which DuckDB would write as floats.
func parquetType(t types.Type) types.Type {
	return replaceKinds(t, map[types.Kind]types.Kind{types.Int128: types.String})
}

// replaceKinds returns t with other kinds in the place of some, at any depth.
func replaceKinds(t types.Type, instead map[types.Kind]types.Kind) types.Type {
	if kind, ok := instead[t.Kind]; ok {
		return types.Of(kind)
	}
	if t.Is(types.List) {
		return types.ListOf(replaceKinds(*t.Elem, instead))
	}
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		t.Fields[i].Type = replaceKinds(t.Fields[i].Type, instead)
	}
	return t
}

// keep writes a node's rows to a file that the session may write.
func (j *job) keep(ctx context.Context, node *plan.Node, path, compression string) (Table, error) {
	var casts []string
	for i, column := range node.Columns {
		if kept, name := parquetType(column.Type), sqlgen.ResultColumn(i); !kept.Equal(column.Type) {
			casts = append(casts, name+"::"+sqlgen.TypeName(kept)+" AS "+name)
		}
	}
	sql := j.compile(node)
	if len(casts) > 0 {
		sql = "SELECT * REPLACE (" + strings.Join(casts, ", ") + ") FROM (" + sql + ")"
	}
	rows, err := j.session.Exec(ctx, fmt.Sprintf("COPY (%s) TO %s (FORMAT parquet, COMPRESSION %s, USE_TMP_FILE false)",
		sql, sqlgen.Quote(path), compression))
	if len(node.Columns) == 0 {
		rows = 0
	}
	return Table{Path: path, Columns: node.Columns, Rows: rows}, blame(node, err)
}

func (j *job) page(ctx context.Context, r relation, offset, limit int64) (page *Page, err error) {
	page = &Page{Columns: r.columns, Rows: []json.RawMessage{}, Total: r.rows}
	if len(r.columns) == 0 {
		page.Total = 0
	}
	offset = max(offset, 0)
	if limit = min(limit, page.Total-offset); limit > 0 {
		page.Rows, err = j.collect(ctx, r.selectRows(offset, limit), r.columns)
	}
	return page, err
}

// stream reads a relation in parts, since the driver builds each result whole.
func (j *job) stream(ctx context.Context, r relation) iter.Seq2[json.RawMessage, error] {
	return func(yield func(json.RawMessage, error) bool) {
		if len(r.columns) == 0 {
			return
		}
		part := int64(streamedCells/len(r.columns) + 1)
		for offset := int64(0); offset < r.rows; offset += part {
			for row, err := range j.session.Rows(ctx, r.selectRows(offset, part), typesOf(r.columns)) {
				if !yield(row, err) || err != nil {
					return
				}
			}
		}
	}
}

// publish gives a kept result its name.
func (j *job) publish(ctx context.Context, rows relation, path string) (*Table, error) {
	j.runner.heads.Remove(path)
	if head, err := j.page(ctx, rows, 0, int64(headCells/max(len(rows.columns), 1))); err == nil {
		size := 0
		for _, row := range head.Rows {
			size += len(row)
		}
		if size <= headBytes {
			j.runner.heads.Add(path, head.Rows)
		}
	}
	return &Table{Path: path, Columns: rows.columns, Rows: rows.rows}, os.Rename(partial(path), path)
}

// Page reads rows of a kept result.
func (r *Runner) Page(ctx context.Context, table Table, view View) (*Page, error) {
	info, err := os.Stat(table.Path)
	if err != nil {
		return nil, err
	}
	page := view.newPage(table.Columns)
	page.Total = table.Rows
	start := min(max(view.Offset, 0), table.Rows)
	end := start + min(page.Limit, table.Rows-start)
	asKept := view.Search == "" && view.Sort == nil && view.Columns == nil
	if head, ok := r.heads.Get(table.Path); ok && asKept && end <= int64(len(head)) {
		page.Rows = head[start:end:end]
		return page, nil
	}
	j := r.newJob(Request{})
	defer j.close()
	if err := j.connect(ctx, []string{table.Path}, nil); err != nil {
		return nil, err
	}
	kept := table.relation()
	if asKept { // rows are found by their position, and not by skipping those before
		read, err := j.page(ctx, kept, start, page.Limit)
		page.Rows = read.Rows
		return page, err
	}
	node := &plan.Node{Op: &plan.Scan{Fact: plan.Fact{Size: table.Rows}}, Columns: table.Columns}
	j.scans[node], j.keys[node] = connect.Input{Table: kept.table()}, fingerprint.OfValues(table, info.ModTime())
	j.remember(node, table.Rows)
	return j.view(ctx, node, view)
}

// Export writes a kept result to w as "csv", "xlsx" or "parquet". If computing the file fails, w gets nothing.
func (r *Runner) Export(ctx context.Context, table Table, format string, w io.Writer) error {
	if _, err := os.Stat(table.Path); err != nil {
		return err
	}
	j := r.newJob(Request{})
	defer j.close()
	return j.export(ctx, []string{table.Path}, table.Columns, table.relation().selectAll(), format, w)
}

// export writes to w the rows of a query that reads these files.
func (j *job) export(ctx context.Context, files []string, columns []types.Column, sql, format string, w io.Writer) error {
	scratch, err := j.scratchDir()
	if err != nil {
		return err
	}
	target := plan.Target{Path: "result." + format}
	if target.Format = plan.FormatOf(target.Path); target.Format == "" {
		return fmt.Errorf("cannot export as %q", format)
	}
	output, err := connect.Folder{Dir: scratch}.Create(plan.NodeOver(&plan.Node{Columns: columns}, &plan.Write{Target: target}))
	if err != nil {
		return err
	}
	if err := j.connect(ctx, files, []string{output.Temp}); err != nil {
		return err
	}
	if _, err := j.session.Exec(ctx, output.Copy(sql)); err != nil {
		return j.explain(ctx, err)
	}
	j.closeSession() // a slow download must not hold an engine
	if err := output.Commit(ctx); err != nil {
		return err
	}
	file, err := os.Open(filepath.Join(scratch, target.Path))
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
