package ops

import (
	"strings"
	"unicode/utf8"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// Parameters that several readers share. In all of them, None leaves the matter to be worked out from the file.
const (
	sourceSig = `source/file_path: strs, *, ` + frameSig
	frameSig  = `columns: any = None, n_rows: int = None, row_index_name: str = None, ` +
		`row_index_offset: int = 0, include_file_paths: str = None, glob: bool = True, ` +
		`scan_mode: ignored, low_memory: ignored, rechunk: ignored, cache: ignored, `
	typesSig = `schema: any = None, schema_overrides/dtypes: any = None, ignore_errors: bool = False, infer_schema_length: int = None, `
	gridSig  = `has_header: bool = None, skip_rows: int = None, header_rows: int = 1, skip_rows_after_header: int = 0, ` +
		`skip_footer: int = None, drop_empty_rows: bool = None, drop_empty_cols: bool = True, new_columns: strs = None, ` +
		`null_values: any = None, infer_schema: bool = True, try_parse_dates: bool = None, date_format: strs = None, ` +
		`decimal_comma: bool = None, thousands: str = None, currency: strs = None, accounting: bool = False, raise_if_empty: ignored, `
	jsonSig = sourceSig + typesSig + `encoding: str = "utf8", batch_size: ignored`
)

var readerOps = []Op{{
	Name: "ff.read_csv", Aliases: "scan_csv",
	Sig: sourceSig + `separator: str = None, encoding: str = "utf8", ` + gridSig + typesSig +
		`quote_char: any = '"', comment_prefix: str = None, skip_lines: int = 0, trim: bool = None, ` +
		`truncate_ragged_lines: bool = False, empty_string_is_null: bool = True, missing_utf8_is_empty_string: bool = False, ` +
		`eol_char: str = "\n", n_threads: ignored, batch_size: ignored, sample_size: ignored, use_pyarrow: ignored`,
	Doc:     "Reads delimited text from a file, a folder or a glob, gzipped or not. The separator, title rows and the spelling of numbers and dates are worked out unless given.",
	Example: `ff.read_csv("orders.csv", columns=["id", "day"])`,
	Step: func(c *Call) *plan.Node {
		source := c.gridSource(plan.CSV)
		source.Separator = c.character("separator")
		source.Encoding, source.CommentPrefix = c.Text("encoding"), c.Text("comment_prefix")
		if quote := c.character("quote_char"); quote != `"` {
			source.Quote = &quote
		}
		if source.Separator == c.Text("quote_char") && c.Has("separator") {
			c.Fail("separator", "argument-value", "the separator cannot also be the quote character")
		}
		if strings.Trim(c.Text("eol_char"), "\r\n") != "" {
			c.Unsupported("eol_char", "a line end other than LF, CRLF or CR")
		}
		source.SkipLines, source.Trim = int(c.count("skip_lines", 0)), optional[bool](c, "trim")
		source.TruncateRagged = c.Bool("truncate_ragged_lines")
		source.EmptyIsText = c.Bool("missing_utf8_is_empty_string") || !c.Bool("empty_string_is_null")
		return c.scan(source)
	},
}, {
	Name: "ff.read_parquet", Aliases: "scan_parquet",
	Sig: sourceSig + `hive_partitioning: bool = None, cut_nanoseconds: bool = False, ` +
		`parallel: ignored, use_statistics: ignored, use_pyarrow: ignored, memory_map: ignored`,
	Doc:     "Reads Parquet from a file, a folder or a glob. Below a folder, names such as year=2024 become columns.",
	Example: `ff.read_parquet("orders.parquet", n_rows=2)`,
	Step: func(c *Call) *plan.Node {
		source := c.source(plan.Parquet)
		source.Hive, source.CutNanoseconds = optional[bool](c, "hive_partitioning"), c.Bool("cut_nanoseconds")
		return c.scan(source)
	},
}, {
	Name: "ff.read_excel", Aliases: "scan_excel",
	Sig: sourceSig + `sheet_name: str = None, sheet_id: int = None, stack_sheets: str = None, fill_merged: bool = False, ` +
		gridSig + typesSig + `read_options: any = None, engine: ignored`,
	Doc:     "Reads a sheet of an .xlsx workbook, the first unless one is named. stack_sheets reads every sheet with the same header, and names a column for the sheet.",
	Example: `ff.read_excel("orders.xlsx")`,
	Step: func(c *Call) *plan.Node {
		source := c.gridSource(plan.Excel)
		source.Sheet, source.StackSheets, source.FillMerged = c.Text("sheet_name"), c.Text("stack_sheets"), c.Bool("fill_merged")
		if c.Has("sheet_id") {
			if c.Int("sheet_id") == 0 {
				c.Fail("sheet_id", "unsupported", `sheet_id counts from 1; to read all sheets, pass stack_sheets="sheet"`)
			}
			source.SheetID = int(c.count("sheet_id", 1))
		}
		if c.Has("sheet_id") && c.Has("sheet_name") {
			c.Fail("sheet_id", "argument-value", "%s takes sheet_name or sheet_id, not both", c.Op.Title())
		}
		for _, option := range c.Dict("read_options") {
			if option.Key.Data != "header_row" {
				c.FailAt(option.Key.Span, "unsupported", "only header_row is supported in read_options; use skip_rows, n_rows or columns")
			}
			source.SkipRows = new(int(As[int64](c, option.Value, "an integer")))
		}
		return c.scan(source)
	},
}, {
	Name: "ff.read_json", Sig: jsonSig,
	Doc:     "Reads a JSON array of objects, one column per key. Text stays text.",
	Example: `ff.read_json("orders.json")`,
	Step:    func(c *Call) *plan.Node { return c.scanJSON(plan.JSON) },
}, {
	Name: "ff.read_ndjson", Aliases: "scan_ndjson", Sig: jsonSig,
	Doc:     "Reads one JSON object per line, one column per key. Text stays text.",
	Example: `ff.read_ndjson("orders.ndjson")`,
	Step:    func(c *Call) *plan.Node { return c.scanJSON(plan.NDJSON) },
}}

func (c *Call) scan(source plan.Source) *plan.Node {
	fact := c.Fact(plan.Need{Source: &source})
	return &plan.Node{Op: &plan.Scan{Source: source, Fact: fact}, Columns: fact.Columns}
}

func (c *Call) scanJSON(format string) *plan.Node {
	source := c.typedSource(format)
	source.Encoding = c.Text("encoding")
	return c.scan(source)
}

// source reads the arguments of sourceSig.
func (c *Call) source(format string) plan.Source {
	paths := c.Texts("source")
	if len(paths) == 0 || paths[0] == "" {
		c.Fail("source", "argument-value", "%s needs the name of a file", c.Op.Title())
	}
	source := plan.Source{
		Format: format, Path: paths[0], MorePaths: paths[1:], NoGlob: !c.Bool("glob"),
		RowIndex: c.Text("row_index_name"), RowIndexOffset: c.count("row_index_offset", 0),
		PathColumn: c.Text("include_file_paths"),
	}
	if c.Has("n_rows") {
		source.MaxRows = new(c.count("n_rows", 0))
	}
	for _, column := range c.Arg("columns").Items() {
		if index, ok := column.Data.(int64); ok {
			source.ColumnIndexes = append(source.ColumnIndexes, int(index))
		} else {
			source.Columns = append(source.Columns, As[string](c, column, "a column's name or position"))
		}
	}
	return source
}

// typedSource also reads the arguments of typesSig.
func (c *Call) typedSource(format string) plan.Source {
	source := c.source(format)
	source.Schema, source.Overrides = c.declaredColumns("schema"), c.declaredColumns("schema_overrides")
	source.IgnoreErrors = c.Bool("ignore_errors")
	source.AllText = c.Has("infer_schema_length") && c.Int("infer_schema_length") == 0
	return source
}

// gridSource also reads the arguments of gridSig.
func (c *Call) gridSource(format string) plan.Source {
	source := c.typedSource(format)
	source.HasHeader, source.DropEmptyRows = optional[bool](c, "has_header"), optional[bool](c, "drop_empty_rows")
	source.SkipRows, source.SkipFooter = c.optionalCount("skip_rows"), c.optionalCount("skip_footer")
	if c.Given("header_rows") {
		source.HeaderRows = int(c.count("header_rows", 1))
	}
	source.SkipAfterHeader = int(c.count("skip_rows_after_header", 0))
	source.KeepEmptyCols, source.NewColumns = !c.Bool("drop_empty_cols"), c.Texts("new_columns")
	source.AllText = source.AllText || !c.Bool("infer_schema")
	source.DateFormats, source.Currency, source.Accounting = c.Texts("date_format"), c.Texts("currency"), c.Bool("accounting")
	source.DatesAsText = !c.Bool("try_parse_dates") && (c.Has("try_parse_dates") || c.Polars && !c.Has("date_format"))
	source.DecimalComma, source.Thousands = optional[bool](c, "decimal_comma"), optional[string](c, "thousands")
	if perColumn, ok := c.Arg("null_values").Data.(Dict); ok {
		source.ColumnNulls = map[string][]string{}
		for _, entry := range perColumn {
			source.ColumnNulls[As[string](c, entry.Key, "a column's name")] = c.textsIn(entry.Value)
		}
	} else {
		source.NullValues = c.textsIn(c.Arg("null_values"))
	}
	return source
}

func (c *Call) textsIn(value Value) []string {
	var texts []string
	for _, item := range value.Items() {
		texts = append(texts, As[string](c, item, "text"))
	}
	return texts
}

// declaredColumns reads a dict of names and types, or a list of types, whose columns get no names.
func (c *Call) declaredColumns(param string) []types.Column {
	const want = "a type such as ff.Int64"
	var columns []types.Column
	if _, isList := c.Arg(param).Data.(List); isList && param != "schema" {
		for _, item := range c.Arg(param).Items() {
			columns = append(columns, types.Column{Type: As[types.Type](c, item, want)})
		}
		return columns
	}
	for _, entry := range c.Dict(param) {
		columns = append(columns, types.Column{Name: As[string](c, entry.Key, "a column's name"), Type: As[types.Type](c, entry.Value, want)})
	}
	return columns
}

// character returns an argument that is one character, or "" for None.
func (c *Call) character(param string) string {
	text := c.Text(param)
	if c.Has(param) {
		text = As[string](c, c.Arg(param), "text")
	}
	if c.Has(param) && (utf8.RuneCountInString(text) != 1 || strings.ContainsAny(text, "\r\n\x00")) {
		c.Fail(param, "argument-value", `%s must be one character, such as ";" or "\t"`, param)
	}
	return text
}

func optional[T any](c *Call, param string) *T {
	if !c.Has(param) {
		return nil
	}
	return new(argument[T](c, param))
}

func (c *Call) optionalCount(param string) *int {
	if !c.Has(param) {
		return nil
	}
	return new(int(c.count(param, 0)))
}
