package connect

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// ErrStale reports that a scan's fact does not fit its files: they have changed, or a guess
// was wrong. Describing the source again, Whole, gives a fact that fits or the reason why none does.
var ErrStale = errors.New("the file is not as it was when it was checked")

// Input is how the engine reads a Scan.
type Input struct {
	Table sqlgen.Table
	// Paths are what the engine must be allowed to read: Table's files.
	Paths []string
	// Rows counts those that came from a database.
	Rows int64
}

// Open prepares a node whose Op is a *plan.Scan. What the engine cannot read as it stands is
// copied, cleaned, to a file in scratch, which is the caller's to empty after the run.
func (f Folder) Open(ctx context.Context, node *plan.Node, scratch string) (Input, error) {
	scan, _ := node.Op.(*plan.Scan)
	source, layout := scan.Source, scan.Fact.Layout
	files, err := f.match(source)
	if err != nil || stamp(files, nil) != scan.Fact.Stamp || !isSound(layout, node, source) {
		return Input{}, fmt.Errorf("%q: %w", source.Path, ErrStale)
	}
	var input Input
	switch {
	case source.Format == plan.Parquet:
		input = parquetInput(source, layout, files)
	case layout.Plain:
		input, err = plainInput(source, layout, files), checkRowEnds(ctx, source, layout, files)
	default:
		input, err = stagedInput(ctx, source, layout, files, scratch)
	}
	if ctx.Err() != nil {
		return Input{}, ctx.Err()
	}
	if _, inData := errors.AsType[*problem](err); inData {
		err = ErrStale
	}
	if err != nil {
		return Input{}, fmt.Errorf("read %q: %w", source.Path, withoutPath(err))
	}
	input.Table = limitAndNumber(input.Table, source)
	return input, nil
}

// isSound reports whether a layout, which may have been stored or come from a browser, matches its node.
func isSound(layout *plan.Layout, node *plan.Node, source plan.Source) bool {
	if layout == nil {
		return false
	}
	extras := count([]string{source.RowIndex, source.StackSheets, source.PathColumn}, func(name string) bool { return name != "" })
	inRange := count(layout.Picks, func(pick int) bool { return pick >= 0 && pick < len(layout.Fields) })
	return inRange == len(layout.Picks) && inRange+extras == len(node.Columns)
}

// limitAndNumber applies n_rows and adds the row index.
func limitAndNumber(table sqlgen.Table, source plan.Source) sqlgen.Table {
	if source.MaxRows == nil && source.RowIndex == "" {
		return table
	}
	selected := table.Columns
	if source.RowIndex != "" {
		selected = append([]string{fmt.Sprintf("(row_number() OVER () - 1 + %d)::UINTEGER", source.RowIndexOffset)}, selected...)
	}
	names := make([]string, len(selected))
	for i := range selected {
		names[i] = sqlColumn(i)
	}
	query := "SELECT " + strings.Join(selected, ", ") + " FROM " + table.From
	if source.MaxRows != nil {
		query += fmt.Sprintf(" LIMIT %d", *source.MaxRows)
	}
	return sqlgen.Table{From: fmt.Sprintf("(SELECT * FROM (%s) AS source(%s))", query, strings.Join(names, ", ")), Columns: names}
}

// guessFailed is SQL that ends a run whose sampled fact turns out wrong.
const guessFailed = "error('" + sqlgen.FaultPrefix + "guess:')"

// csvBuffer is just over twice the longest line that the engine takes. Its default costs memory and gains no speed.
const csvBuffer = 4_200_000

// plainInput reads delimited files in place. Nothing is left to the engine's own detection, and its
// casts, which round 1.5 to 2 and cut a time off a date, are used only on text known to be safe.
func plainInput(source plan.Source, layout *plan.Layout, files []dataFile) Input {
	held := make([]string, len(layout.Fields))
	for i := range held {
		held[i] = "VARCHAR"
	}
	var columns []string
	for _, pick := range layout.Picks {
		field, text := layout.Fields[pick], sqlColumn(pick)
		if field.Nulls != nil {
			text = fmt.Sprintf("(CASE WHEN %s NOT IN (%s) THEN %[1]s END)", text, quoteAll(field.Nulls))
		}
		switch {
		case layout.Guessed:
			text = guarded(text, field)
		case field.Nulls != nil:
			text += "::" + sqlgen.TypeName(field.Type)
		default:
			held[pick] = sqlgen.TypeName(field.Type)
		}
		columns = append(columns, text)
	}
	if source.PathColumn != "" {
		columns = append(columns, perFile(fileNames(files)))
	}
	compression := "none"
	if layout.Gzip {
		compression = "gzip"
	}
	paths := filePaths(files)
	from := readCSV(paths, held, fmt.Sprintf("header=%t, delim=%s, quote=%s, escape=%[3]s, compression='%s', buffer_size=%d",
		or(source.HasHeader, true), sqlgen.Quote(layout.Separator), sqlgen.Quote(or(source.Quote, `"`)), compression, csvBuffer))
	if layout.Guessed && or(source.DropEmptyRows, true) {
		from = fmt.Sprintf("(SELECT *, file_index FROM %s WHERE CASE WHEN %s THEN %s ELSE true END)", from, mayBeEmptyRow(layout), guessFailed)
	}
	return Input{Table: sqlgen.Table{From: from, Columns: columns}, Paths: paths}
}

// mayBeEmptyRow is true at least for rows with no value. It reads one column, if one has had no null so far.
func mayBeEmptyRow(layout *plan.Layout) string {
	var tests []string
	for i, field := range layout.Fields {
		test := fmt.Sprintf("coalesce(%s, '') = ''", sqlColumn(i))
		if field.Full {
			return test
		}
		tests = append(tests, test)
	}
	return strings.Join(tests, " AND ")
}

// guarded casts text to a field's guessed type, and fails on any value that would have changed the guess.
// The cast itself refuses most; these tests for the rest are far cheaper than a pattern.
func guarded(text string, field plan.Field) string {
	const leadingZero = "{} >= '00' AND {} < '0:' OR {} >= '-00' AND {} < '-0:'"
	var misfit string
	switch t := field.Type; {
	case field.Empty && !field.Declared:
		misfit = "{} IS NOT NULL"
	case isText(t):
		return text
	case t.IsInteger():
		misfit = "{}::" + sqlgen.TypeName(t) + "::VARCHAR <> {}"
	case t.IsFloat():
		misfit = "contains({}, '_') OR {} >= ':' AND {} NOT IN ('inf', 'NaN') OR " + leadingZero
	case t.Is(types.Boolean):
		misfit = "strlen({}) < 4"
	case t.Is(types.Date):
		misfit = "strlen({}) <> 10"
	case t.Zone != "":
		misfit = "NOT suffix({}, 'Z') OR strlen({}) > 27"
	default:
		misfit = `strlen({}) <> 19 AND NOT regexp_full_match({}, '\d{4}-\d\d-\d\d([ T][0-2]\d:\d\d:\d\d(\.\d{1,6})?)?')`
	}
	sql := fmt.Sprintf("CASE WHEN %s THEN %s ELSE {} END::%s", misfit, guessFailed, sqlgen.TypeName(field.Type))
	return strings.ReplaceAll(sql, "{}", text)
}

// readCSV returns the call that reads files whose columns have the given SQL types.
func readCSV(paths, sqlTypes []string, options string) string {
	columns := make([]string, len(sqlTypes))
	for i, sqlType := range sqlTypes {
		columns[i] = fmt.Sprintf("'%s': %s", sqlColumn(i), sqlgen.Quote(sqlType))
	}
	return fmt.Sprintf("read_csv(%s, columns={%s}, auto_detect=false, hive_partitioning=false, allow_quoted_nulls=false, %s)",
		pathList(paths), strings.Join(columns, ", "), options)
}

// pathList returns paths as an SQL list. The engine takes each for a pattern.
func pathList(paths []string) string {
	return "[" + quoteAll(mapped(paths, sqlgen.Pattern)) + "]"
}

// perFile returns SQL for the value that belongs to the file that a row is from.
func perFile(values []string) string { return "[" + quoteAll(values) + "][file_index::BIGINT + 1]" }

func quoteAll(texts []string) string { return strings.Join(mapped(texts, sqlgen.Quote), ", ") }

func fileNames(files []dataFile) []string {
	return mapped(files, func(f dataFile) string { return f.name })
}

func filePaths(files []dataFile) []string {
	return mapped(files, func(f dataFile) string { return f.path })
}

func mapped[T, U any](items []T, change func(T) U) []U {
	changed := make([]U, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}
