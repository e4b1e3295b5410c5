package export

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

const sqlHeader = `-- A Headrace pipeline, for DuckDB: duckdb < pipeline.sql
-- Its parameters, its files' columns and any columns named after values are as they were when it was exported.
`

// sqlScript is the statements of one export.
type sqlScript struct {
	Pipeline
	refusal RefusalError
}

// duckDB writes a COPY for each writer, and then a query for the result.
func duckDB(p Pipeline) (string, error) {
	s := &sqlScript{Pipeline: p}
	for _, step := range p.Steps {
		if op := step.Calls[0].Op; op.Effect == ops.Connects || op.Native && op.Effect != ops.Pure && op.Name != "ff.sql" {
			s.refusal.Add(step.Span, "%s %s, which SQL cannot do by itself", op.Title(), string(op.Effect))
		}
	}
	if s.refusal == nil && p.Result.Node == nil {
		s.refusal.Add(p.Result.Step.Span, "the result's columns are not known yet; give each parameter a value")
	}
	if s.refusal != nil {
		return "", s.refusal
	}
	statements := slices.Clone(sqlgen.Settings)
	for _, write := range p.Writes() {
		statements = append(statements, "\n"+s.copy(write))
	}
	statements = append(statements, "\n"+s.query(p.Result.Node))
	if s.refusal != nil {
		return "", s.refusal
	}
	return sqlHeader + strings.Join(statements, ";\n") + ";\n", nil
}

// query gives a node's rows under their own names.
func (s *sqlScript) query(node *plan.Node) string {
	columns := make([]string, len(node.Columns))
	for i, column := range node.Columns {
		if column.Name == "" {
			s.refusal.Add(stepOf(s.Program, node).Span, "SQL cannot give a column with an empty name; rename it")
		}
		columns[i] = sqlgen.Public(sqlgen.ResultColumn(i), column.Type) + " AS " + sqlgen.Ident(column.Name)
	}
	return "SELECT " + strings.Join(columns, ", ") + "\nFROM (\n" + sqlgen.Compile(node, sqlgen.Options{Table: s.table}) + "\n)"
}

func (s *sqlScript) copy(node *plan.Node) string {
	target, step := node.Op.(*plan.Write).Target, stepOf(s.Program, node)
	text := func(option, value string) string { return pycode.If(value != "", option+" "+sqlgen.Quote(value)) }
	var options []string
	switch target.Format {
	case plan.Parquet, plan.NDJSON, plan.JSON:
		options = []string{"FORMAT " + strings.TrimPrefix(target.Format, "nd"), pycode.If(target.Format == plan.JSON, "ARRAY true")}
	case plan.CSV:
		options = []string{
			"FORMAT csv", "HEADER " + strconv.FormatBool(!target.NoHeader), text("DELIMITER", target.Separator), text("QUOTE", target.Quote), text("ESCAPE", target.Quote),
			text("NULLSTR", target.NullValue), text("DATEFORMAT", target.Formats[types.Date]), text("TIMESTAMPFORMAT", target.Formats[types.Datetime]),
			pycode.If(target.QuoteStyle == "always", "FORCE_QUOTE *"), pycode.If(target.LineTerminator != "\n", "NEW_LINE '"+strings.Trim(strconv.Quote(target.LineTerminator), `"`)+"'"),
		}
		if target.BOM || target.DecimalComma || target.FloatPrecision != nil || target.Formats[types.Time] != "" || !pycode.IsUTF8(target.Encoding) ||
			target.QuoteStyle == "never" || target.QuoteStyle == "non_numeric" {
			s.refusal.Add(step.Span, "DuckDB's COPY has no equal of include_bom, decimal_comma, float_precision, time_format, encoding or this quote_style")
		}
	default:
		s.refusal.Add(step.Span, "%s needs an extension of DuckDB; write CSV or Parquet instead", step.Op)
	}
	options = slices.DeleteFunc(append(options, text("COMPRESSION", target.Compression)), func(option string) bool { return option == "" })
	return fmt.Sprintf("COPY (\n%s\n) TO %s (%s)", s.query(node.Inputs[0]), sqlgen.Quote(target.Path), strings.Join(options, ", "))
}
