package sparksql

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// Sink is how Spark saves a writer's input.
type Sink struct {
	Query string
	// Format is Spark's name for that of the files, and is empty for a table.
	Format  string
	Options []Setting
}

// SinkOf compiles a node whose Op is a *plan.Write.
func SinkOf(write *plan.Node) (Sink, error) {
	target, sink, spell := write.Op.(*plan.Write).Target, Sink{}, storedValue
	switch target.Format {
	case plan.Parquet:
		sink.Format, sink.Options = "parquet", []Setting{{"compression", strings.Replace(cmp.Or(target.Compression, "zstd"), "lz4", "lz4_raw", 1)}}
	case plan.CSV:
		quote := cmp.Or(target.Quote, `"`)
		sink.Format, sink.Options = "csv", append(textOptions(target),
			Setting{"header", strconv.FormatBool(!target.NoHeader)}, Setting{"sep", cmp.Or(target.Separator, ",")},
			Setting{"quote", quote}, Setting{"escape", quote}, Setting{"nullValue", target.NullValue}, Setting{"emptyValue", quote + quote},
			Setting{"lineSep", cmp.Or(target.LineTerminator, "\n")},
			Setting{"ignoreLeadingWhiteSpace", "false"}, Setting{"ignoreTrailingWhiteSpace", "false"})
		spell = func(column string, t types.Type) string { return csvValue(column, t, target) }
	case plan.JSON, plan.NDJSON:
		sink.Format, sink.Options, spell = "json", append(textOptions(target), Setting{"ignoreNullFields", "false"}), jsonValue
	}
	var err error
	sink.Query, err = selectNamed(write, writeOptions(target), spell)
	return sink, err
}

// writeOptions gives up the order of rows for a table, which has none.
func writeOptions(target plan.Target) sqlgen.Options {
	return sqlgen.Options{AnyOrder: target.AnyOrder || target.Format == plan.Catalog}
}

func textOptions(target plan.Target) []Setting {
	compression := "none"
	if target.Compression == "gzip" || target.Compression == "" && strings.HasSuffix(target.Path, ".gz") {
		compression = "gzip"
	}
	return []Setting{
		{"compression", compression},
		{"timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"}, {"timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSxx"},
	}
}

// storedValue saves a datetime that has no zone as one.
func storedValue(column string, t types.Type) string {
	if stored := spellType(t, map[types.Kind]string{types.Datetime: "TIMESTAMP_NTZ"}); stored != TypeName(t) {
		return "CAST(" + column + " AS " + stored + ")"
	}
	return column
}

func csvValue(column string, t types.Type, target plan.Target) string {
	switch {
	case t.IsFloat():
		return fill(floatText, "", column)
	case t.IsText() && !target.KeepFormulas: // most text is told apart by the comparison, which costs far less than the patterns
		return fill(`if($0 < 'A' AND rlike($0, $1) AND NOT rlike($0, $2), '\'' || $0, $0)`, "",
			column, Quote(javaPattern(term{value: plan.FormulaStart})), Quote(javaPattern(term{value: plan.Harmless})))
	default:
		return storedValue(column, t)
	}
}

func jsonValue(column string, t types.Type) string {
	switch {
	case t.IsFloat(): // JSON has no NaN and no infinity
		return fill("if(abs($0) < double('inf'), $0, NULL)", "", column)
	case t.Is(types.Datetime) && t.Zone == "":
		return fill(`regexp_replace(date_format($0, 'yyyy-MM-dd HH:mm:ss.SSSSSS'), '(\\.000)?000$', '')`, "", column)
	default:
		return storedValue(column, t)
	}
}

// SpareOf returns where a target's new rows wait while it is replaced.
// Readers of the folder around it skip a name that starts with a dot.
func SpareOf(target plan.Target) plan.Target {
	if target.Format == plan.Catalog {
		target.Path = strings.TrimRight(target.Path, "`") + "_headrace_new"
	} else {
		folder, name := path.Split(strings.TrimRight(target.Path, "/"))
		target.Path = folder + "." + name + ".headrace-new"
	}
	return target
}

// Statements returns SQL that saves the rows as the target says.
func (s Sink) Statements(target plan.Target) []string {
	table := Table(target.Path)
	switch {
	case s.Format != "":
		return []string{"INSERT OVERWRITE DIRECTORY " + Quote(target.Path) + " USING " + s.Format + " OPTIONS (" + optionList(s.Options, " ") + ")\n" + s.Query}
	case target.WriteMode == "append":
		return []string{"INSERT INTO " + table + " BY NAME\n" + s.Query}
	case target.WriteMode == "overwrite":
		spare := Table(SpareOf(target).Path)
		return []string{"CREATE TABLE " + spare + " AS\n" + s.Query, "DROP TABLE IF EXISTS " + table, "ALTER TABLE " + spare + " RENAME TO " + table}
	default:
		return []string{"CREATE TABLE " + table + " AS\n" + s.Query}
	}
}
