package sparksql

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// nullMark is what a field with nothing in it is read as. Spark would otherwise take "" for null too.
const nullMark = "\x00"

// wrongGuess ends a run whose types, guessed from the first rows, do not fit a later one.
const wrongGuess = "raise_error('" + sqlgen.FaultPrefix + "guess:')"

// Files returns the relation that reads the files at a path in one of Spark's formats.
func Files(format, path string, options ...Setting) string {
	from := format + "." + Ident(path)
	if options != nil {
		from += " WITH (" + optionList(options, " = ") + ")"
	}
	return from
}

func optionList(options []Setting, separator string) string {
	pairs := make([]string, len(options))
	for i, option := range options {
		pairs[i] = Quote(option.Name) + separator + Quote(option.Value)
	}
	return strings.Join(pairs, ", ")
}

// Table quotes the parts of a table's name, such as shop.orders.
func Table(name string) string {
	parts := strings.Split(name, ".")
	for i, part := range parts {
		parts[i] = Ident(strings.Trim(part, "`"))
	}
	return strings.Join(parts, ".")
}

// filesOf says where a source is. Of one that no cluster has described, it assumes the worst.
func filesOf(source plan.Source, layout *plan.Layout) plan.ClusterFiles {
	if layout.Cluster != nil {
		return *layout.Cluster
	}
	return plan.ClusterFiles{Path: source.Path, Lines: source.Format == plan.NDJSON}
}

// scanTable reads a source. One file's parts come in order, but Spark deals out several files by their sizes.
func scanTable(node *plan.Node) sqlgen.Table {
	scan := node.Op.(*plan.Scan)
	source, layout := scan.Source, scan.Fact.Layout
	files := filesOf(source, layout)
	table := sqlgen.Table{Scattered: !files.OneFile}
	var read func(at int, field plan.Field) string
	switch source.Format {
	case plan.Catalog:
		table.From, table.Scattered, read = Table(source.Path), false, storedColumn
	case plan.Parquet:
		table.From, table.Position, read = Files("parquet", files.Path), []string{"_metadata.row_index"}, storedColumn
		if !files.OneFile {
			table.Position = []string{"_metadata.file_path", "_metadata.row_index"}
		}
	case plan.CSV:
		table.From, read = csvRows(source, layout), func(at int, field plan.Field) string { return csvColumn(at, field, layout.Guessed) }
		if test := mayBeEmptyRow(source, layout); layout.Guessed && test != "" {
			table.From = fmt.Sprintf("(SELECT * FROM %s WHERE if(%s, %s, true))", table.From, test, wrongGuess)
		}
	default:
		row := types.Type{Kind: types.Struct}
		for _, pick := range layout.Picks {
			row.Fields = append(row.Fields, layout.Fields[pick].Column)
		}
		table.From = fmt.Sprintf("(SELECT from_json(value, %s, map('mode', 'FAILFAST')) AS record, file, block FROM %s)", Quote(TypeName(row)), JSONRecords(files))
		read = func(_ int, field plan.Field) string { return "record." + Ident(field.Name) }
	}
	if table.Scattered && table.Position == nil {
		table.Position = []string{"file", "block", sqlgen.RowID}
	}
	for _, pick := range layout.Picks {
		table.Columns = append(table.Columns, read(pick, layout.Fields[pick]))
	}
	return table
}

// storedColumn reads a column that has a type of its own. Its Spelling is any function that makes text of a type that a frame lacks.
func storedColumn(_ int, field plan.Field) string {
	if field.Spelling != "" && field.Type.Is(types.String) {
		return field.Spelling + "(" + Ident(field.Name) + ")"
	}
	return "CAST(" + Ident(field.Name) + " AS " + TypeName(field.Type) + ")"
}

const placeColumns = "_metadata.file_path AS file, _metadata.file_block_start AS block"

// JSONRecords returns a relation with the text of each object of JSON files, as value, and where it is, as file and block.
func JSONRecords(files plan.ClusterFiles) string {
	if files.Lines {
		return fmt.Sprintf("(SELECT value, %s FROM %s WHERE trim(value) <> '')", placeColumns, Files("text", files.Path))
	}
	const objects = `explode(from_json(if(value RLIKE '\\A\\s*\\[', value, '[' || value || ']'), 'ARRAY<STRING>', map('mode', 'FAILFAST')))`
	return fmt.Sprintf("(SELECT %s AS value, %s FROM %s)", objects, placeColumns, Files("text", files.Path, Setting{"wholetext", "true"}))
}

func csvDialect(source plan.Source, layout *plan.Layout) []Setting {
	quote := `"`
	if source.Quote != nil {
		quote = *source.Quote
	}
	return []Setting{{"sep", layout.Separator}, {"quote", quote}, {"escape", cmp.Or(quote, `"`)}}
}

// csvRows reads every field as text, in columns named f0, f1..., since Spark's own types are not Polars'.
func csvRows(source plan.Source, layout *plan.Layout) string {
	files := filesOf(source, layout)
	options := append(csvDialect(source, layout),
		Setting{"header", strconv.FormatBool(source.HasHeader == nil || *source.HasHeader)}, Setting{"multiLine", strconv.FormatBool(!files.Lines)},
		Setting{"mode", "FAILFAST"}, Setting{"nullValue", nullMark}, Setting{"enforceSchema", strconv.FormatBool(files.OneFile)})
	return fmt.Sprintf("(SELECT *, %s FROM %s) AS source(%s, file, block)", placeColumns, Files("csv", files.Path, options...), fieldList(layout))
}

func fieldName(at int) string { return "f" + strconv.Itoa(at) }

func fieldList(layout *plan.Layout) string {
	names := make([]string, len(layout.Fields))
	for i := range names {
		names[i] = fieldName(i)
	}
	return strings.Join(names, ", ")
}

func fieldText(at int, field plan.Field) string {
	text := fieldName(at)
	for _, null := range field.Nulls {
		text = "nullif(" + text + ", " + Quote(null) + ")"
	}
	if !field.Type.IsText() {
		text = "nullif(" + text + ", '')"
	}
	return text
}

func csvColumn(at int, field plan.Field, guessed bool) string {
	text := fieldText(at, field)
	if test := misfit(text, field); guessed && test != "" {
		text = "if(" + test + ", " + wrongGuess + ", " + text + ")"
	}
	return "CAST(" + text + " AS " + TypeName(field.Type) + ")"
}

// misfit tests for text that Spark's cast would take, but that would have changed the guess at a field's type.
func misfit(text string, field plan.Field) string {
	// A code has a leading zero, plus or space. Most numbers are cleared by the first comparison.
	const code = "$0 < '0:' AND ($0 >= '00' OR $0 >= '-00' AND $0 < '-0:' OR $0 < '-')"
	var test string
	switch t := field.Type; {
	case field.Empty && !field.Declared:
		test = "$0 IS NOT NULL"
	case t.IsText():
	case t.IsFloat():
		test = code + " OR right($0, 1) > '9' AND $0 NOT IN ('inf', '-inf', 'NaN')"
	case t.IsNumeric():
		test = code
	case t.Is(types.Boolean):
		test = "octet_length($0) < 4"
	case t.Is(types.Date):
		test = "octet_length($0) <> 10"
	case t.Zone != "":
		test = "NOT endswith($0, 'Z')"
	default:
		test = `octet_length($0) <> 19 AND $0 NOT RLIKE '^\\d+-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?)?$'`
	}
	return fill(test, "", text)
}

// mayBeEmptyRow is true at least for rows with no value, which are to be dropped. It reads one column, if one has had no null so far.
func mayBeEmptyRow(source plan.Source, layout *plan.Layout) string {
	if source.DropEmptyRows != nil && !*source.DropEmptyRows {
		return ""
	}
	for i, field := range layout.Fields {
		if field.Full {
			return fieldName(i) + " IS NULL"
		}
	}
	return "coalesce(" + fieldList(layout) + ") IS NULL"
}

// Misfits returns a query for lines of a CSV source that do not fit its layout: a few for each way not to.
func Misfits(source plan.Source, layout *plan.Layout) string {
	tests := []string{cmp.Or(mayBeEmptyRow(source, layout), "false")}
	for _, pick := range layout.Picks {
		field := layout.Fields[pick]
		if text := fieldText(pick, field); misfit(text, field) != "" {
			tests = append(tests, fmt.Sprintf("%s IS NOT NULL AND TRY_CAST(%[1]s AS %s) IS NULL", text, TypeName(field.Type)), misfit(text, field))
		}
	}
	options := append(csvDialect(source, layout), Setting{"ignoreLeadingWhiteSpace", "false"}, Setting{"ignoreTrailingWhiteSpace", "false"})
	return fmt.Sprintf("SELECT explode(array(min(line), max(line))) FROM (SELECT array(%s) AS tests, to_csv(struct(%s), map(%s)) AS line FROM %s) WHERE array_contains(tests, true) GROUP BY tests",
		strings.Join(tests, ", "), fieldList(layout), optionList(options, ", "), csvRows(source, layout))
}
