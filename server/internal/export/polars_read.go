package export

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/plan"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// reader writes a reader that is left nothing to guess, since Polars would guess otherwise.
func (s *polarsScript) reader(c stepCall) string {
	node := c.step.Outputs[0].Node
	if node == nil {
		return s.refuse(c, "the file of %s is not known; give each parameter a value")
	}
	r, obstacle := readingOf(node.Op.(*plan.Scan))
	if r.Format == plan.Excel && obstacle == "" {
		obstacle = sheetObstacle(r)
	}
	if obstacle != "" {
		return s.refuse(c, "%s cannot be written for Polars with "+obstacle)
	}
	path := cmp.Or(s.argument(c, "source"), syntax.Quote(r.Path))
	if r.pattern != "" {
		path = syntax.Quote(strings.TrimSuffix(r.Path, "/") + r.pattern)
	}
	shared := []string{pycode.If(r.NoGlob, "glob=False"), pycode.If(r.PathColumn != "", "include_file_paths="+syntax.Quote(r.PathColumn))}
	columns := make([]types.Column, len(r.Fields))
	for i, field := range r.Fields {
		columns[i] = field.Column
	}
	var links []string
	switch r.Format {
	case plan.CSV:
		links = csvLinks(r, path, shared)
	case plan.Parquet:
		hive := pycode.If(r.Hive != nil || r.pattern != "", "hive_partitioning="+pycode.Value(or(r.Hive, true), nil))
		links = []string{pycode.Call("pl.scan_parquet", slices.Concat([]string{path, hive}, shared)...)}
	case plan.NDJSON:
		links = []string{pycode.Call("pl.scan_ndjson", path, "schema="+pycode.Schema("pl", columns), pycode.If(r.IgnoreErrors, "ignore_errors=True"), shared[1])}
	case plan.JSON:
		links = []string{pycode.Call("pl.read_json", path, "schema="+pycode.Schema("pl", columns)), "lazy()"}
	default:
		s.openpyxl, links = true, sheetLinks(r, path)
	}
	names := pycode.Map(r.picked(), func(field plan.Field) string { return syntax.Quote(field.Name) })
	if r.Format != plan.Excel && (len(r.Picks) < len(r.Fields) || !slices.IsSorted(r.Picks)) {
		links = append(links, pycode.Call("select", append(names, pycode.If(r.PathColumn != "", syntax.Quote(r.PathColumn)))...))
	}
	if r.MaxRows != nil {
		links = append(links, fmt.Sprintf("head(%d)", *r.MaxRows))
	}
	if r.RowIndex != "" {
		links = append(links, fmt.Sprintf("with_row_index(%s, %d)", syntax.Quote(r.RowIndex), r.RowIndexOffset))
	}
	if len(links) <= 2 {
		return strings.Join(links, ".")
	}
	return "(\n" + pycode.Indented(strings.Join(links, "\n.")) + "\n)"
}

func csvLinks(r reading, path string, shared []string) []string {
	held, late := make([]types.Column, len(r.Fields)), r.footer > 0
	var conversions []string
	for i, field := range r.Fields {
		held[i] = types.Column{Name: unnamed(i) + "_unused", Type: types.Of(types.String)}
		if !slices.Contains(r.Picks, i) {
			continue
		}
		if held[i].Name = field.Name; r.isSpelled(field) || late && !field.Type.Is(types.String) {
			conversions = append(conversions, csvConversion(r, field))
		} else {
			held[i].Type = field.Type
		}
	}
	quote := pycode.If(r.quote != `"`, "quote_char="+cmp.Or(pycode.If(r.quote == "", "None"), syntax.Quote(r.quote)))
	count := func(name string, n int) string { return pycode.If(n > 0, name+"="+strconv.Itoa(n)) }
	links := []string{pycode.Call("pl.scan_csv", slices.Concat([]string{
		path, pycode.If(r.separator != ",", "separator="+syntax.Quote(r.separator)), quote, pycode.If(!r.header, "has_header=False"),
		count("skip_rows", r.titles), count("skip_rows_after_header", r.SkipAfterHeader),
		pycode.If(r.CommentPrefix != "", "comment_prefix="+syntax.Quote(r.CommentPrefix)),
		pycode.If(r.TruncateRagged, "truncate_ragged_lines=True"), pycode.If(r.EmptyIsText, "empty_string_is_null=False"),
		"schema=" + pycode.Schema("pl", held),
	}, shared)...)}
	if r.dropEmpty {
		links = append(links, `filter(pl.any_horizontal(pl.all().cast(pl.String).str.strip_chars() != ""))`)
	}
	if late {
		links = append(links, fmt.Sprintf("filter(pl.int_range(pl.len()) + %d < pl.len())", r.footer))
	}
	if conversions != nil {
		links = append(links, pycode.Call("with_columns", conversions...))
	}
	return links
}

func csvConversion(r reading, field plan.Field) string {
	t, code, nulls := field.Type, "pl.col("+syntax.Quote(field.Name)+")", field.Nulls
	if r.trim || !t.Is(types.String) {
		code, nulls = code+".str.strip_chars()", append([]string{""}, nulls...)
	}
	if nulls != nil {
		code += ".replace(" + pycode.List(pycode.Map(slices.Compact(slices.Sorted(slices.Values(nulls))), syntax.Quote)...) + ", None)"
	}
	lenient := pycode.If(r.IgnoreErrors, "strict=False")
	switch formats := timeFormats(field); {
	case t.Is(types.String):
		return code
	case t.Is(types.Boolean):
		return code + `.str.to_lowercase().replace_strict({"true": True, "false": False}` + pycode.If(r.IgnoreErrors, ", default=None") + ")"
	case t.IsTemporal() && (field.Spelling == "" || field.Spelling == isoDate):
		return code + pycode.Call(".str.to_"+strings.ToLower(string(t.Kind)), pycode.If(t.Zone != "", "time_zone="+syntax.Quote(t.Zone)), lenient)
	case t.IsTemporal() && len(formats) == 1:
		return code + pycode.Call(".str.to_"+strings.ToLower(string(t.Kind)), syntax.Quote(field.Spelling), lenient)
	case t.IsTemporal():
		return pycode.Call("pl.coalesce", pycode.Map(append(formats, isoDate), func(format string) string {
			return code + ".str.to_datetime(" + syntax.Quote(format) + ", strict=False)"
		})...)
	case t.IsNumeric():
		code += pycode.If(r.thousand != "", ".str.replace_all("+syntax.Quote(r.thousand)+`, "", literal=True)`) + pycode.If(r.Decimal == ",", `.str.replace(",", ".")`)
	}
	return code + pycode.Call(".cast", pycode.Type("pl", t), lenient)
}

// sheetObstacle names what Polars' reader of workbooks has no setting for.
func sheetObstacle(r reading) string {
	switch {
	case r.titles > 0 || r.SkipAfterHeader > 0 || r.footer > 0:
		return "rows above or below the table"
	case r.PathColumn != "":
		return "include_file_paths"
	case slices.ContainsFunc(r.picked(), func(f plan.Field) bool { return f.Nulls != nil || f.Spelling != "" && f.Spelling != isoDate }):
		return "null_values, or dates that are written as text"
	}
	return ""
}

func sheetLinks(r reading, path string) []string {
	sheet := pycode.If(r.SheetID > 0, "sheet_id="+strconv.Itoa(r.SheetID))
	for _, argument := range r.Found {
		sheet = cmp.Or(sheet, pycode.If(argument.Param == "sheet_name", argument.String()))
	}
	columns := pycode.Map(r.Picks, func(pick int) string {
		return fmt.Sprintf("pl.nth(%d).cast(%s).alias(%s)", pick, pycode.Type("pl", r.Fields[pick].Type), syntax.Quote(r.Fields[pick].Name))
	})
	return []string{
		pycode.Call("pl.read_excel", path, cmp.Or(pycode.If(r.Sheet != "", "sheet_name="+syntax.Quote(r.Sheet)), sheet), pycode.If(!r.header, "has_header=False"),
			`engine="openpyxl"`, "infer_schema_length=None", "drop_empty_cols=False", pycode.If(!r.dropEmpty, "drop_empty_rows=False")),
		"lazy()", pycode.Call("select", columns...),
	}
}
