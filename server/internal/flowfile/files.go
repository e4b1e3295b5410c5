package flowfile

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"strconv"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/plan"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// baseName returns the last part of a path that may have been written on Windows.
func baseName(name string) string { return path.Base(strings.ReplaceAll(name, `\`, "/")) }

func stemOf(name string) string {
	stem, _, _ := strings.Cut(baseName(reference().ReplaceAllString(name, "")), ".")
	return strings.Trim(stem, "*/")
}

// templateFolder stands for their own folder in the flows that come with Flowfile.
const templateFolder = "__TEMPLATE_DATA_DIR__/"

// locate finds a place for a path that was saved on another machine.
func (s *step) locate(saved string, reading bool) string {
	place, moved := s.placeOf(saved, reading)
	// Files of one name from two folders stay two, or a flow could write over what it reads.
	for origins := s.program.origins; moved && cmp.Or(origins[place], saved) != saved; {
		place = path.Join(path.Dir(place), snake(baseName(path.Dir(strings.ReplaceAll(saved, `\`, "/"))))+"_"+path.Base(place))
	}
	if s.program.origins[path.Clean(place)] = saved; moved {
		s.note("uses %s, since %s is not within reach", place, saved)
	}
	return place
}

func (s *step) placeOf(saved string, reading bool) (place string, moved bool) {
	host, slashed := s.program.host, strings.ReplaceAll(saved, `\`, "/")
	folder, name := path.Split(slashed)
	beside, isAbsolute := path.Join(host.Beside, name), path.IsAbs(slashed) || strings.HasPrefix(slashed, "~") || strings.Index(slashed, ":") == 1
	isPattern := strings.ContainsAny(name, "*?$") || name == ""
	if isPattern || path.Ext(name) == "" { // the last folder is what tells these files from others
		beside = path.Join(host.Beside, pycode.If(isPattern && !strings.Contains(name, "$"), path.Base(folder)), name)
	}
	switch rest, inTemplate := strings.CutPrefix(slashed, templateFolder); {
	case inTemplate:
		return path.Join(host.Beside, rest), false
	case s.program.hasParameters(folder), host.Exists(saved), (!reading || isPattern) && host.Exists(cmp.Or(folder, ".")):
		return saved, false
	case !isAbsolute && reading && host.Exists(path.Join(host.Beside, slashed)):
		return path.Join(host.Beside, slashed), false
	case !isAbsolute && (!reading || !host.Exists(beside)):
		return slashed, false
	}
	return beside, true
}

func readFile(s *step) {
	file := s.settings.in("received_file")
	saved, table := cmp.Or(file.text("path"), file.text("abs_file_path")), file.in("table_settings")
	s.name = stemOf(saved)
	format := file.choice("file_type", plan.CSV, plan.Parquet, plan.Excel, plan.JSON, plan.NDJSON)
	switch {
	case saved == "":
		s.refuse("it names no file")
	case strings.Contains(saved, "://"):
		s.refuse("a file is not read from an address; download it, or use read_api")
	}
	if name := file.text("name"); name != "" && path.Ext(saved) == "" && file.text("scan_mode") != "directory" && baseName(saved) != name {
		saved, s.name = saved+"/"+name, stemOf(name) // older flows keep the folder and the name apart
	}
	file.choice("scan_mode", "single_file", "directory")
	arguments := []string{s.text(s.locate(saved, true))}
	switch format {
	case plan.CSV:
		arguments = append(arguments, csvArguments(s, table)...)
	case plan.Excel:
		arguments = append(arguments, sheetArguments(s, table)...)
	default:
		file.parts["table_settings"] = nil // those of JSON are a copy of CSV's
	}
	s.callModule("read_"+format, append(arguments, pycode.Named("include_file_paths", s.optional(file.text("include_file_paths"))))...)
	if first := table.whole("start_column", 0); first > 0 && table.whole("end_column", 0) == 0 {
		s.also("drop", fmt.Sprintf("ff.by_index(list(range(%d)))", first))
	}
}

func encodingArgument(s *step, encoding string) string {
	return pycode.Named("encoding", pycode.If(!pycode.IsUTF8(encoding), s.optional(encoding)))
}

func delimiterOf(s settings, key string) string {
	return cmp.Or(strings.Replace(s.text(key), `\t`, "\t", 1), ",")
}

func csvArguments(s *step, table settings) []string {
	table.choice("row_delimiter", "\n", "\r\n", "\r", `\n`, `\r\n`)
	skipped := table.whole("starting_from_line", 0)
	return []string{
		pycode.Named("separator", s.unless(delimiterOf(table, "delimiter"), ",")),
		pycode.If(!table.flag("has_headers", true), "has_header=False"),
		pycode.If(skipped > 0, "skip_rows="+strconv.Itoa(skipped)),
		encodingArgument(s, table.text("encoding")),
		pycode.Named("quote_char", s.unless(table.text("quote_char"), `"`)),
		pycode.If(!table.flag("infer_schema", true), "infer_schema=False"),
		pycode.If(table.flag("truncate_ragged_lines", false), "truncate_ragged_lines=True"),
		pycode.If(table.flag("ignore_errors", false), "ignore_errors=True"),
	}
}

func sheetArguments(s *step, table settings) []string {
	top, bottom, left, right := table.whole("start_row", 0), table.whole("end_row", 0), table.whole("start_column", 0), table.whole("end_column", 0)
	header := table.flag("has_headers", true)
	if bottom > 0 && !header {
		s.refuse("a last row without a header is not supported, as Flowfile counts it in three ways")
	}
	return []string{
		pycode.Named("sheet_name", s.optional(table.text("sheet_name"))),
		pycode.If(!header, "has_header=False"),
		pycode.If(top > 0, "skip_rows="+strconv.Itoa(top)),
		pycode.If(bottom > 0, "n_rows="+strconv.Itoa(bottom-top)),
		pycode.If(right > 0, fmt.Sprintf("columns=list(range(%d, %d))", left, right)),
		pycode.If(left > 0 || right > 0, "drop_empty_cols=False"),
	}
}

func inlineTable(s *step) {
	if s.name = s.settings.text("input_name"); s.kind == "flow_input" {
		s.note("holds the sample rows that it was saved with, since no other flow calls a pipeline")
	}
	table := s.settings.in("raw_data_format")
	columns, data := table.list("columns"), table.items("data")
	if len(columns) == 0 || len(data) != len(columns) && len(data) > 0 {
		s.refuse("it needs columns, and a list of values for each")
		return
	}
	var entries, schema, conversions []string
	for i, column := range columns {
		name, spelling := column.required("name"), cmp.Or(column.text("data_type"), "String")
		code, kind := s.dataType(spelling)
		if t := types.Of(kind); t.IsTemporal() || t.Is(types.Decimal) { // the file holds these as text
			conversions = append(conversions, s.col(name)+lenientCast(s, types.String, spelling))
			code, kind = "ff.String", types.String
		}
		var cells []any
		if i < len(data) {
			cells, _ = data[i].([]any)
		}
		entries = append(entries, syntax.Quote(name)+": "+pycode.List(pycode.Map(cells, func(value any) string { return cell(s, value, kind) })...))
		schema = append(schema, syntax.Quote(name)+": "+code)
	}
	if s.callModule("from_dict", pycode.Dict(entries...), "schema="+pycode.Dict(schema...)); conversions != nil {
		s.also("with_columns", conversions...)
	}
}

// cell writes a value of an inline table. As in Flowfile, one that does not fit its column is null.
func cell(s *step, value any, kind types.Kind) string {
	t, text := types.Of(kind), fmt.Sprint(value)
	if number, isFloat := value.(float64); isFloat {
		if text = pycode.Value(number, nil); t.IsInteger() {
			text = strconv.FormatFloat(math.Trunc(number), 'f', 0, 64)
		}
	}
	code, fits := constant(text, kind)
	switch {
	case value == nil || t.IsNested():
		return pycode.Value(value, syntax.Quote)
	case t.Is(types.String):
		return s.text(text)
	case !fits:
		return "None"
	}
	return code
}

func writeFile(s *step) {
	output := s.settings.in("output_settings")
	name, target, table := output.required("name"), output.text("directory"), output.in("table_settings")
	if baseName(target) != name {
		target = strings.TrimPrefix(strings.TrimRight(cmp.Or(target, "."), `/\`)+"/"+name, "./")
	}
	format := output.choice("file_type", plan.CSV, plan.Parquet, plan.Excel, plan.NDJSON)
	output.choice("write_mode", "overwrite")
	table.value("delimiter", "encoding", "sheet_name", "compression")
	arguments := []string{s.text(s.locate(target, false))}
	switch format {
	case plan.CSV:
		arguments = append(arguments, pycode.Named("separator", s.unless(delimiterOf(table, "delimiter"), ",")), encodingArgument(s, table.text("encoding")), `quote_style="always"`)
	case plan.Excel:
		arguments = append(arguments, pycode.Named("worksheet", s.unless(table.text("sheet_name"), "Sheet1")))
	case plan.Parquet:
		arguments = append(arguments, pycode.Named("compression", s.unless(table.text("compression"), "zstd")))
	default:
		arguments = append(arguments, pycode.Named("compression", s.unless(table.choice("compression", "uncompressed", "gzip"), "uncompressed")))
	}
	s.call("write_"+format, arguments...)
}
