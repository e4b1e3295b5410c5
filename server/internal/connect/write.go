package connect

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// Output is a file that is being written. The engine runs Copy; nothing is in place until Commit.
type Output struct {
	// Temp is the file that Copy writes.
	Temp string

	target   plan.Target
	columns  []types.Column
	path     string
	selected []string // SQL over a compiled query's columns
	options  []string // of the COPY statement
	// rewrite makes the real file from Temp, where the engine cannot write it directly.
	rewrite  func(ctx context.Context, w io.Writer, temp io.Reader) error
	finished bool
}

// Create prepares a node whose Op is a *plan.Write.
func (f Folder) Create(node *plan.Node) (*Output, error) {
	write, _ := node.Op.(*plan.Write)
	o := &Output{target: write.Target, columns: node.Columns}
	if err := o.prepare(f); err != nil {
		return nil, o.failure(err)
	}
	return o, nil
}

func (o *Output) prepare(f Folder) (err error) {
	if strings.Contains(o.target.Path, "://") {
		return errors.New("it is an address, and only files can be written")
	}
	if o.path, err = f.ResolveWritable(o.target.Path); err != nil {
		return err
	}
	if old, err := os.Stat(o.path); err == nil && !old.Mode().IsRegular() || strings.HasSuffix(o.target.Path, "/") {
		return errors.New("it is a folder or a device, not a file")
	}
	switch o.target.Format {
	case plan.CSV:
		err = o.prepareCSV()
	case plan.Excel:
		err = o.prepareExcel()
	case plan.Parquet:
		err = o.prepareParquet()
	default:
		o.prepareJSON()
	}
	if err == nil {
		o.Temp, err = tempBeside(o.path)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(o.Temp, nil, 0o666) // so that a folder that cannot be written is found out before the run
}

func (o *Output) failure(err error) error {
	if err == nil || errors.Is(err, ErrOutside) || errors.Is(err, ErrReadOnly) || errors.Is(err, ErrUnmounted) {
		return err
	}
	return fmt.Errorf("cannot write %q: %w", o.target.Path, withoutPath(err))
}

// Copy returns the statement that writes to Temp the rows of a query compiled from the node.
func (o *Output) Copy(query string) string {
	return fmt.Sprintf("COPY (SELECT %s FROM (%s)) TO %s (%s, USE_TMP_FILE false)",
		strings.Join(o.selected, ", "), query, sqlgen.Quote(o.Temp), strings.Join(o.options, ", "))
}

// Finish completes what Copy wrote, which may fail on the data. With several outputs,
// finishing all before committing any keeps a failure from leaving some in place.
func (o *Output) Finish(ctx context.Context) error {
	if o.finished {
		return nil
	}
	var err error
	switch {
	case o.rewrite != nil:
		err = o.rewriteTemp(ctx)
	case o.target.Format == plan.Parquet && !o.namesFitSQL():
		err = renameParquetColumns(ctx, o.Temp, o.columns)
	}
	o.finished = err == nil
	return o.failure(err)
}

// Commit finishes the file and puts it in place, replacing any that was there.
func (o *Output) Commit(ctx context.Context) error {
	if err := o.Finish(ctx); err != nil {
		return err
	}
	if err := noteWithheld(filepath.Dir(o.path), o.columns); err != nil {
		return o.failure(err)
	}
	return o.failure(putInPlace(o.Temp, o.path))
}

// Discard removes what an output that was not committed has left.
func (o *Output) Discard() { _ = os.Remove(o.Temp) }

func (o *Output) rewriteTemp(ctx context.Context) error {
	copied, err := os.Open(o.Temp)
	if err != nil {
		return err
	}
	defer os.Remove(copied.Name())
	defer copied.Close()
	if o.Temp, err = tempBeside(o.path); err != nil {
		return err
	}
	return writeFile(o.Temp, func(w io.Writer) error {
		if !o.gzipped() {
			return o.rewrite(ctx, w, cancellable{ctx, copied})
		}
		zipped := gzip.NewWriter(w)
		return errors.Join(o.rewrite(ctx, zipped, cancellable{ctx, copied}), zipped.Close())
	})
}

// cancellable is a reader that fails once its context has ended.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (r cancellable) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

func (o *Output) gzipped() bool {
	return o.target.Compression == "gzip" || o.target.Compression == "" && strings.HasSuffix(o.target.Path, ".gz")
}

// textCompression is the COPY option for a text file that needs no rewriting.
func (o *Output) textCompression() string {
	if o.gzipped() && o.rewrite == nil {
		return "COMPRESSION gzip"
	}
	return "COMPRESSION none"
}

// namesFitSQL reports whether the engine would keep the columns' names: it ignores letter case, and refuses an empty one.
func (o *Output) namesFitSQL() bool {
	return fitsStruct(o.columns) && !slices.ContainsFunc(o.columns, func(c types.Column) bool { return strings.ContainsRune(c.Name, 0) })
}

// selectEach makes the SQL for each column's value, given its SQL and type.
func (o *Output) selectEach(value func(column string, t types.Type) string) []string {
	values := make([]string, len(o.columns))
	for i, column := range o.columns {
		values[i] = value(sqlgen.ResultColumn(i), column.Type)
	}
	return values
}

// named gives each of the values a name.
func named(values, names []string) []string {
	aliased := make([]string, len(values))
	for i, value := range values {
		aliased[i] = value + " AS " + sqlgen.Ident(names[i])
	}
	return aliased
}

// sqlNames returns the columns' own names if asked to, and otherwise stand-ins.
func (o *Output) sqlNames(own bool) []string {
	names := types.Schema{Columns: o.columns}.Names()
	for i := 0; i < len(names) && !own; i++ {
		names[i] = sqlColumn(i)
	}
	return names
}
