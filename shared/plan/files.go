package plan

import (
	"path"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/types"
)

// The formats of a Source or a Target.
const (
	CSV     = "csv"
	Parquet = "parquet"
	Excel   = "excel"
	JSON    = "json"
	NDJSON  = "ndjson"
	// Catalog is a table of a cluster, whose name is the Path.
	Catalog = "catalog"
)

// FormatOf returns the format that a file's name suggests, or "". Its reader is "read_" + format.
func FormatOf(name string) string {
	switch path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")) {
	case ".csv", ".tsv", ".tab", ".psv", ".txt":
		return CSV
	case ".parquet", ".pq":
		return Parquet
	case ".xlsx", ".xlsm", ".xls":
		return Excel
	case ".json":
		return JSON
	case ".ndjson", ".jsonl":
		return NDJSON
	default:
		return ""
	}
}

// Source is what a reader was asked to read: its arguments, with those left out unset.
type Source struct {
	Format string `json:"format"`
	// Path names a file, a folder or a glob.
	Path      string   `json:"path"`
	MorePaths []string `json:"more_paths,omitempty"`
	NoGlob    bool     `json:"no_glob,omitempty"`
	Remote    *Remote  `json:"remote,omitempty"`

	// How text is cut into cells.
	Encoding      string  `json:"encoding,omitempty"`
	Separator     string  `json:"separator,omitempty"`
	Quote         *string `json:"quote,omitempty"` // empty for none
	CommentPrefix string  `json:"comment_prefix,omitempty"`
	SkipLines     int     `json:"skip_lines,omitempty"`
	Trim          *bool   `json:"trim,omitempty"`

	// Which sheets of a workbook are read. SheetID counts from 1.
	Sheet       string `json:"sheet,omitempty"`
	SheetID     int    `json:"sheet_id,omitempty"`
	StackSheets string `json:"stack_sheets,omitempty"` // names the column that holds each row's sheet
	FillMerged  bool   `json:"fill_merged,omitempty"`

	// Which rows are the table.
	SkipRows        *int  `json:"skip_rows,omitempty"`
	HasHeader       *bool `json:"has_header,omitempty"`
	HeaderRows      int   `json:"header_rows,omitempty"`
	SkipAfterHeader int   `json:"skip_after_header,omitempty"`
	SkipFooter      *int  `json:"skip_footer,omitempty"`
	DropEmptyRows   *bool `json:"drop_empty_rows,omitempty"`
	KeepEmptyCols   bool  `json:"keep_empty_cols,omitempty"`
	TruncateRagged  bool  `json:"truncate_ragged,omitempty"`

	// How cells become values.
	NullValues   []string            `json:"null_values,omitempty"`
	ColumnNulls  map[string][]string `json:"column_nulls,omitempty"`
	EmptyIsText  bool                `json:"empty_is_text,omitempty"`
	AllText      bool                `json:"all_text,omitempty"`
	DatesAsText  bool                `json:"dates_as_text,omitempty"`
	DateFormats  []string            `json:"date_formats,omitempty"`
	DecimalComma *bool               `json:"decimal_comma,omitempty"`
	Thousands    *string             `json:"thousands,omitempty"` // empty for none
	Currency     []string            `json:"currency,omitempty"`
	Accounting   bool                `json:"accounting,omitempty"` // (5) and 5- are -5
	IgnoreErrors bool                `json:"ignore_errors,omitempty"`
	// Schema names and types every column. Overrides types some: by name, or by position if unnamed.
	Schema    []types.Column `json:"schema,omitempty"`
	Overrides []types.Column `json:"overrides,omitempty"`

	// What the frame holds of the table.
	Columns        []string `json:"columns,omitempty"`
	ColumnIndexes  []int    `json:"column_indexes,omitempty"`
	NewColumns     []string `json:"new_columns,omitempty"`
	MaxRows        *int64   `json:"max_rows,omitempty"`
	PathColumn     string   `json:"path_column,omitempty"`
	RowIndex       string   `json:"row_index,omitempty"`
	RowIndexOffset int64    `json:"row_index_offset,omitempty"`
	Hive           *bool    `json:"hive,omitempty"` // folders named key=value become columns
	CutNanoseconds bool     `json:"cut_nanoseconds,omitempty"`
}

// IsOnNewHost reports whether the path would send a cluster to a bucket or a host that a known text does not name.
func (s *Source) IsOnNewHost(known string) bool {
	scheme, rest, isAddress := strings.Cut(s.Path, "//")
	host, _, _ := strings.Cut(rest, "/")
	return isAddress && host != "" && (scheme == "" || strings.HasSuffix(scheme, ":")) && !strings.Contains(known, scheme+"//"+host+"/")
}

// Layout is how a source's files turned out to be written.
type Layout struct {
	// Guessed means that only the start of the data was read. A run then verifies the
	// rest as it scans, and fails rather than bend a value to a guessed type.
	Guessed bool `json:"guessed,omitempty"`
	// Sheets are all the sheets of a workbook.
	Sheets []string `json:"sheets,omitempty"`
	// Found are the arguments that were left out and turned out to differ from their defaults.
	Found []Remedy `json:"found,omitempty"`

	// The rest is for the reader alone.

	// Plain means that the engine can read the text as it is, without a cleaned copy.
	Plain     bool    `json:"plain,omitempty"`
	Separator string  `json:"separator,omitempty"`
	Gzip      bool    `json:"gzip,omitempty"`
	Decimal   string  `json:"decimal,omitempty"`
	Thousands string  `json:"thousands,omitempty"`
	Fields    []Field `json:"fields,omitempty"`
	// Picks gives the position among Fields of each column that comes from one.
	Picks []int `json:"picks,omitempty"`
	// Cluster is set if a cluster described the source.
	Cluster *ClusterFiles `json:"cluster,omitempty"`
}

// ClusterFiles is how a cluster finds a source's rows.
type ClusterFiles struct {
	Path    string `json:"path"`
	OneFile bool   `json:"one_file,omitempty"`
	// Lines means that each line is a row, so that a file can be read in parts.
	Lines bool `json:"lines,omitempty"`
}

// Field is a column as a file holds it.
type Field struct {
	types.Column
	// Declared means that the type was given, not worked out.
	Declared bool `json:"declared,omitempty"`
	// Empty and Full mean that no cell that was read, or every one, had a value.
	Empty bool `json:"empty,omitempty"`
	Full  bool `json:"full,omitempty"`
	// Spelling is how values are written, where that varies: a date format, or a Parquet unit.
	Spelling string `json:"spelling,omitempty"`
	// Nulls are the texts that stand for null.
	Nulls []string `json:"nulls,omitempty"`
}

// Arguments returns the worked-out arguments, which the editor shows and pins in the step.
func (l *Layout) Arguments() []Remedy {
	if l == nil {
		return nil
	}
	return l.Found
}

// String returns the argument as code, such as `separator=";"`.
func (r Remedy) String() string { return diag.Textf("%s=%s", r.Param, r.Code).String() }

// Target is where and how a writer saves its input. What is unset takes Polars' default.
type Target struct {
	Format      string  `json:"format"`
	Path        string  `json:"path"`
	Compression string  `json:"compression,omitempty"`
	NoHeader    bool    `json:"no_header,omitempty"`
	Sheet       string  `json:"sheet,omitempty"`
	Remote      *Remote `json:"remote,omitempty"`
	// WriteMode is what a write does to a table of a catalog that exists: overwrite, append or error.
	WriteMode string `json:"write_mode,omitempty"`
	// AnyOrder lets a cluster write the rows as they come.
	AnyOrder bool `json:"any_order,omitempty"`

	Separator      string `json:"separator,omitempty"`
	Quote          string `json:"quote,omitempty"`
	QuoteStyle     string `json:"quote_style,omitempty"`
	LineTerminator string `json:"line_terminator,omitempty"`
	NullValue      string `json:"null_value,omitempty"`
	Encoding       string `json:"encoding,omitempty"`
	BOM            bool   `json:"bom,omitempty"`
	DecimalComma   bool   `json:"decimal_comma,omitempty"`
	FloatPrecision *int64 `json:"float_precision,omitempty"`
	// Formats holds, by kind, how dates and times are written, in the codes of SQL's strftime.
	Formats map[types.Kind]string `json:"formats,omitempty"`
	// KeepFormulas writes text such as =A1 as it is, where a spreadsheet would run it.
	KeepFormulas bool `json:"keep_formulas,omitempty"`
}

// A spreadsheet runs text that has the start of a formula, unless it is only a signed number or a dash.
const (
	FormulaStart = `^[=+\-@\t\r]`
	Harmless     = `^[+-]+$|^[+-][0-9., ]+([eE][+-]?[0-9]+|%)?$`
)
