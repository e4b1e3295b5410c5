package export

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// table reads a scan's files with DuckDB's own readers, which are left nothing to guess.
func (s *sqlScript) table(node *plan.Node) sqlgen.Table {
	r, obstacle := readingOf(node.Op.(*plan.Scan))
	if r.Format == plan.Excel {
		obstacle = "a workbook, for which DuckDB needs an extension"
	}
	table := sqlgen.Table{From: "(SELECT 1)", Columns: slices.Repeat([]string{"NULL"}, len(node.Columns))}
	if obstacle != "" {
		step := stepOf(s.Program, node)
		s.refusal.Add(step.Span, "%s cannot be written as SQL with %s", step.Op, obstacle)
		return table
	}
	paths := pycode.Map(append([]string{strings.TrimSuffix(r.Path, "/") + r.pattern}, r.MorePaths...), func(path string) string {
		if r.NoGlob {
			path = sqlgen.Pattern(path)
		}
		return sqlgen.Quote(path)
	})
	files := "[" + strings.Join(paths, ", ") + "]" + pycode.If(r.PathColumn != "", ", filename="+sqlgen.Quote(r.PathColumn))
	var from string
	var columns []string
	switch r.Format {
	case plan.CSV:
		from, columns = csvTable(r, files)
	case plan.Parquet:
		from, columns = "read_parquet("+files+", union_by_name=true"+pycode.If(r.Hive != nil, fmt.Sprint(", hive_partitioning=", or(r.Hive, false)))+")", namedColumns(r)
	default:
		format := map[string]string{plan.JSON: "array", plan.NDJSON: "newline_delimited"}[r.Format]
		from = fmt.Sprintf("read_json(%s, format='%s', columns={%s})", files, format,
			strings.Join(pycode.Map(r.picked(), func(f plan.Field) string { return sqlgen.Quote(f.Name) + ": " + sqlgen.Quote(sqlgen.TypeName(f.Type)) }), ", "))
		columns = namedColumns(r)
	}
	if r.RowIndex != "" {
		columns = slices.Insert(columns, 0, fmt.Sprintf("(row_number() OVER () - 1 + %d)::UINTEGER", r.RowIndexOffset))
	}
	if r.PathColumn != "" {
		columns = append(columns, sqlgen.Ident(r.PathColumn))
	}
	for i := range columns {
		table.Columns[i] = unnamed(i)
		columns[i] += " AS " + unnamed(i)
	}
	table.From = "(SELECT " + strings.Join(columns, ", ") + "\n  FROM " + from + pycode.If(r.MaxRows != nil, fmt.Sprint(" LIMIT ", or(r.MaxRows, 0))) + ")"
	return table
}

func namedColumns(r reading) []string {
	return pycode.Map(r.picked(), func(f plan.Field) string { return sqlgen.Ident(f.Name) + "::" + sqlgen.TypeName(f.Type) })
}

func csvTable(r reading, files string) (from string, columns []string) {
	held, filled := make([]string, len(r.Fields)), make([]string, len(r.Fields))
	for i, field := range r.Fields {
		name, sqlType := "c"+strconv.Itoa(i+1), "VARCHAR"
		if slices.Contains(r.Picks, i) && !r.isSpelled(field) && r.footer+r.SkipAfterHeader == 0 {
			sqlType = sqlgen.TypeName(field.Type)
		}
		held[i], filled[i] = "'"+name+"': "+sqlgen.Quote(sqlType), "trim("+name+"::VARCHAR) <> ''"
	}
	for _, pick := range r.Picks {
		columns = append(columns, csvCell(r, "c"+strconv.Itoa(pick+1), r.Fields[pick]))
	}
	from = fmt.Sprintf("read_csv(%s, auto_detect=false, hive_partitioning=false, header=%t, delim=%s, quote=%s, escape=%[4]s, allow_quoted_nulls=false%s,\n    columns={%s})",
		files, r.header, sqlgen.Quote(r.separator), sqlgen.Quote(r.quote),
		pycode.If(r.titles > 0, ", skip="+strconv.Itoa(r.titles))+pycode.If(r.CommentPrefix != "", ", comment="+sqlgen.Quote(r.CommentPrefix))+
			pycode.If(!r.Plain, ", null_padding=true, strict_mode=false, parallel=false"), strings.Join(held, ", "))
	if r.dropEmpty {
		from = "(FROM " + from + " WHERE " + strings.Join(filled, " OR ") + ")"
	}
	if r.footer+r.SkipAfterHeader > 0 {
		from = fmt.Sprintf("(FROM %s QUALIFY row_number() OVER () BETWEEN %d AND count(*) OVER () - %d)", from, r.SkipAfterHeader+1, r.footer)
	}
	return from, columns
}

// csvCell converts a column of text.
func csvCell(r reading, cell string, field plan.Field) string {
	t, cast := field.Type, pycode.If(r.IgnoreErrors, "TRY_")+"CAST(%s AS "+strings.ReplaceAll(sqlgen.TypeName(field.Type), "%", "%%")+")"
	if r.EmptyIsText && t.Is(types.String) {
		cell = "coalesce(" + cell + ", '')"
	}
	if !r.isSpelled(field) {
		return cell + pycode.If(r.footer+r.SkipAfterHeader > 0, "::"+sqlgen.TypeName(t))
	}
	if r.trim || !t.Is(types.String) {
		cell = "nullif(trim(" + cell + "), '')"
	}
	for _, null := range field.Nulls {
		cell = "nullif(" + cell + ", " + sqlgen.Quote(null) + ")"
	}
	switch {
	case t.IsNumeric():
		if r.thousand != "" {
			cell = "replace(" + cell + ", " + sqlgen.Quote(r.thousand) + ", '')"
		}
		if r.Decimal == "," {
			cell = "replace(" + cell + ", ',', '.')"
		}
		if t.IsInteger() && r.IgnoreErrors { // the cast would round 1.5
			cell = "regexp_extract(" + cell + `, '^[+-]?\d+$')`
		}
	case t.Is(types.Date, types.Datetime) && field.Spelling != "" && field.Spelling != isoDate:
		cell = pycode.If(r.IgnoreErrors, "try_") + "strptime(" + cell + ", [" + strings.Join(pycode.Map(append(timeFormats(field), isoDate), sqlgen.Quote), ", ") + "])"
	case t.Zone != "":
		cell += "::TIMESTAMPTZ"
	}
	return fmt.Sprintf(cast, cell)
}
