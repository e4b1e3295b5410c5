// Package sparksql is what differs on Spark: a table of overrides to the default SQL, how files and
// tables are read and written, and the verdict on what a checked program may not use there.
package sparksql

import (
	"fmt"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// Setting is a session's setting, or an option of a reader or a writer.
type Setting struct{ Name, Value string }

// Settings must be in force for a compiled query to be right.
var Settings = []Setting{
	{"spark.sql.ansi.enabled", "true"},
	{"spark.sql.caseSensitive", "true"},
	{"spark.sql.session.timeZone", "UTC"},
	{"spark.sql.timestampType", "TIMESTAMP_LTZ"},
	{"spark.sql.variable.substitute", "false"},
	{"spark.sql.parser.escapedStringLiterals", "false"},
	{"spark.sql.legacy.timeParserPolicy", "CORRECTED"},
	{"spark.sql.decimalOperations.allowPrecisionLoss", "false"},
	{"spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS"},
	// Either would drop rows without a word.
	{"spark.sql.files.ignoreCorruptFiles", "false"},
	{"spark.sql.files.ignoreMissingFiles", "false"},
	// With it, a row with too many or too few fields passes.
	{"spark.sql.csv.parser.columnPruning.enabled", "false"},
}

// Compile returns one SELECT that yields node's rows, in columns named by sqlgen.ResultColumn.
// Of the options it reads those about order. It fails on what Verdict refuses.
func Compile(node *plan.Node, options sqlgen.Options) (string, error) {
	return compile(node, options, func(*plan.Node) {})
}

func compile(node *plan.Node, options sqlgen.Options, gathers func(*plan.Node)) (sql string, err error) {
	node.Walk(func(part *plan.Node) {
		if refusals := refusalsOf(part); err == nil && refusals != nil {
			err = refusals[0]
		}
	})
	if err != nil {
		return "", err
	}
	options.Table, options.Stored, options.Dialect = scanTable, nil, dialect{gathers}
	return sqlgen.Compile(node, options), nil
}

// Select returns a node's query with its columns under their own names.
func Select(node *plan.Node) (string, error) {
	return selectNamed(node, sqlgen.Options{}, func(column string, _ types.Type) string { return column })
}

func selectNamed(node *plan.Node, options sqlgen.Options, spell func(column string, t types.Type) string) (string, error) {
	sql, err := Compile(node, options)
	items := make([]string, len(node.Columns))
	for i, column := range node.Columns {
		items[i] = spell(sqlgen.ResultColumn(i), column.Type) + " AS " + Ident(column.Name)
	}
	return "SELECT " + strings.Join(items, ", ") + " FROM (\n" + sql + "\n)", err
}

// AsJSON returns a query for at most so many of a node's rows, each a JSON object with members named by sqlgen.ResultColumn.
func AsJSON(node *plan.Node, options sqlgen.Options, most int64) (string, error) {
	// Outermost, a limit needs no sort: Spark reads one partition after another until it has enough.
	var offset int64
	if first, ok := node.Op.(*plan.Slice); ok && first.Offset >= 0 && first.Length >= 0 && first.Offset < 1<<30 {
		node, offset, most = node.Inputs[0], first.Offset, min(first.Length, most)
	}
	sql, err := Compile(node, options)
	members := make([]string, len(node.Columns))
	for i, column := range node.Columns {
		name := sqlgen.ResultColumn(i)
		members[i] = "'" + name + "', " + digitsAsText(name, column.Type)
	}
	return fmt.Sprintf("SELECT to_json(named_struct(%s), map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')) FROM (\n%s\n) LIMIT %d OFFSET %d",
		strings.Join(members, ", "), sql, most, offset), err
}

// digitsAsText keeps decimals from being read back as floats.
func digitsAsText(sql string, t types.Type) string {
	if !holds(t, types.Decimal) && !holds(t, types.Int128) {
		return sql
	}
	return "CAST(" + sql + " AS " + spellType(t, map[types.Kind]string{types.Decimal: "STRING", types.Int128: "STRING"}) + ")"
}
