package form

import (
	"strings"

	"headrace/shared/ops"
)

// paramWording says of a parameter what its signature does not. Without one, a
// parameter is labelled after its name and gets the control for its kind.
type paramWording struct {
	label, help, placeholder string
	// kind is that of one value, and many means that there can be several.
	kind    Kind
	many    bool
	options []FormOption
	pairs   []FormControl // the key and value of a dict
	table   int
	// usual and rare settle whether the field is on show while it is not given.
	usual, rare bool
	first       int // a higher one moves the field up
}

// wording looks for "method.param", then for the likes of "read_*.param", then for "param".
func (a *argument) wording() paramWording {
	_, method, _ := strings.Cut(a.opName(), ".")
	family, _, _ := strings.Cut(method, "_")
	if a.Kind == ops.IgnoredParam {
		return paramWording{}
	}
	if op := a.call.Op; op != nil && op.Param(ops.ConnectionParam) >= 0 {
		for _, key := range []string{method + "." + a.Name, a.Name} {
			if wording, ok := connectionWordings[key]; ok {
				return wording
			}
		}
	}
	for _, key := range []string{method + "." + a.Name, family + "_*." + a.Name, a.Name} {
		if wording, ok := paramWordings[key]; ok {
			return wording
		}
	}
	return paramWording{}
}

func labelled(idsAndLabels ...string) []FormOption {
	var options []FormOption
	for i := 0; i < len(idsAndLabels); i += 2 {
		label, help, _ := strings.Cut(idsAndLabels[i+1], ": ")
		options = append(options, FormOption{ID: idsAndLabels[i], Label: label, Help: sentence(help)})
	}
	return options
}

var (
	typePairs  = []FormControl{{Kind: Column, Label: "Column"}, {Kind: Choice, Label: "Type", Options: typeOptions}}
	separators = labelled(",", "Comma", ";", "Semicolon", "\t", "Tab", "|", "Vertical bar", " ", "Space")
	lineEnds   = labelled("\n", "LF", "\r\n", "CRLF", "\r", "CR")
	encodings  = labelled("utf8", "UTF-8", "windows-1252", "Windows-1252", "latin1", "Latin-1", "utf-16", "UTF-16")
	joinKinds  = labelled(
		"inner", "Inner: only the rows that match in both tables.",
		"left", "Left: every left row, with the right columns where they match.",
		"right", "Right: every right row, with the left columns where they match.",
		"full", "Full: every row of both tables, matched where they can be.",
		"semi", "Has a match: the left rows that have a match. No columns are added.",
		"anti", "Has no match: the left rows that have no match.",
		"cross", "Cross: every left row with every right row.",
	)
	stackings = labelled(
		"vertical", "Same columns: one under the other. Columns and types must agree.",
		"vertical_relaxed", "Same columns, any types: one under the other, with types widened.",
		"diagonal", "By column name: a column that a table lacks is left empty.",
		"diagonal_relaxed", "By column name, any types: missing columns are left empty, and types are widened.",
		"horizontal", "Side by side: row by row, in order.",
		"align", "Joined: a full join on the shared columns.",
		"align_left", "Joined, left: a left join on the shared columns.",
		"align_right", "Joined, right: a right join on the shared columns.",
		"align_inner", "Joined, inner: an inner join on the shared columns.",
	)
)

var paramWordings = map[string]paramWording{
	"read_*.source":       {label: "File", kind: File},
	"read_*.columns":      {label: "Read only these columns", kind: Column, many: true, placeholder: "All columns"},
	"n_rows":              {label: "Most rows to read", placeholder: "All"},
	"row_index_name":      {label: "Column for row numbers"},
	"row_index_offset":    {label: "First row number"},
	"include_file_paths":  {label: "Column for the file's name"},
	"glob":                {label: "Take * in the name as a wildcard"},
	"read_*.separator":    {kind: Choice, options: separators, usual: true},
	"write_*.separator":   {kind: Choice, options: separators, usual: true},
	"encoding":            {kind: Choice, options: encodings},
	"has_header":          {label: "First row has the column names", usual: true},
	"skip_rows":           {label: "Rows to skip at the top", placeholder: "Automatic", usual: true},
	"skip_footer":         {label: "Rows to skip at the bottom", placeholder: "Automatic"},
	"new_columns":         {label: "Column names"},
	"null_values":         {label: "Texts that mean empty", kind: Text, many: true},
	"infer_schema":        {label: "Work out column types"},
	"infer_schema_length": {label: "Rows to work types out from"},
	"try_parse_dates":     {label: "Recognise dates"},
	"thousands":           {label: "Thousands separator"},
	"currency":            {label: "Currency signs"},
	"accounting":          {label: "Read (5) and 5- as negative"},
	"ignore_errors":       {label: "Leave unreadable cells empty"},
	"quote_char":          {label: "Quote character", kind: Text},
	"eol_char":            {label: "Line end", kind: Choice, options: lineEnds},
	"line_terminator":     {label: "Line end", kind: Choice, options: lineEnds},
	"sheet_name":          {label: "Sheet", placeholder: "The first", usual: true},
	"sheet_id":            {label: "Sheet number"},
	"stack_sheets":        {label: "Read all sheets, named in the column"},
	"fill_merged":         {label: "Repeat merged cells"},
	"schema":              {label: "Name and type of every column", pairs: typePairs, rare: true},
	"from_dict.schema":    {label: "Name and type of every column", pairs: typePairs, kind: Text, many: true, rare: true},
	"schema_overrides":    {label: "Column types", pairs: typePairs, rare: true},
	"data":                {label: "Table", kind: Table},
	"orient":              {label: "Each list is a", options: labelled("col", "Column", "row", "Row"), rare: true},
	"write_*.file":        {label: "File to write", placeholder: "out/result"},
	"write_*.workbook":    {label: "File to write", placeholder: "out/result.xlsx"},

	"select.exprs":       {label: "Columns"},
	"with_columns.exprs": {label: "Expressions", kind: Formula, help: "FlowFrame, which can also rank, look across rows and more."},
	"flowfile_formulas": {
		label: "Formulas", usual: true, first: 1,
		help: `As in a spreadsheet: if [total] > 100 then "large" else "small" endif`,
	},
	"output_column_datatypes": {label: "Types of the formulas", kind: Text, many: true},
	"mapping":                 {label: "New names", pairs: []FormControl{{Kind: Column, Label: "Column"}, {Kind: Text, Label: "New name", Placeholder: "New name"}}},
	"dtypes":                  {label: "New types", pairs: typePairs},
	"cast.strict":             {label: "Fail on a value that does not convert", usual: true},
	"strict":                  {label: "Fail if a column is missing"},
	"name":                    {label: "Column name"},
	"with_*.offset":           {label: "Start at"},
	"fill_null.value":         {label: "Fill with"},
	"fill_null.strategy":      {label: "Or fill by", placeholder: "Nothing else"},

	"predicates":       {label: "Conditions"},
	"flowfile_formula": {label: "Condition as a formula", kind: Spreadsheet, placeholder: "[amount] > 100", rare: true},
	"constraints":      {label: "Columns that equal a value", rare: true},
	"subset":           {label: "Columns to look at", placeholder: "All columns"},
	"keep":             {label: "Row to keep", options: labelled("any", "Any", "first", "First", "last", "Last", "none", "None: drop every row that has a duplicate.")},
	"maintain_order":   {label: "Keep the order of rows"},
	"sort.by":          {label: "Sort by"},
	"nulls_last":       {label: "Empty cells last", usual: true},
	"n":                {label: "Number of rows"},
	"k":                {label: "Number of rows"},
	"slice.offset":     {label: "Rows to skip"},
	"slice.length":     {label: "Rows to keep", placeholder: "All the rest"},

	"group_by.by":    {label: "Group by"},
	"aggs":           {label: "Summaries"},
	"index_column":   {label: "Time column"},
	"every":          {kind: Literal, help: "Such as 1d, 1w, 1mo, 1q or 1y."},
	"period":         {kind: Literal, help: "How long a window is, such as 7d."},
	"group_*.offset": {kind: Literal},
	"group_by":       {label: "Also group by", usual: true},

	"join.how":           {label: "Kind of join", options: joinKinds, usual: true, first: 1},
	"on":                 {label: "Match on", usual: true},
	"join_asof.on":       {label: "Nearest by", usual: true},
	"join_asof.by":       {label: "Match exactly on", usual: true},
	"right_on":           {table: 1},
	"by_right":           {table: 1},
	"join.suffix":        {label: "Suffix", help: "Added to a right column whose name is taken.", usual: true},
	"coalesce":           {label: "Merge the key columns"},
	"nulls_equal":        {label: "Empty keys match each other"},
	"validate":           {label: "Fail unless keys are", options: labelled("m:m", "Anything", "m:1", "Unique on the right", "1:m", "Unique on the left", "1:1", "Unique on both sides")},
	"join_asof.strategy": {label: "Take the row", usual: true, options: labelled("backward", "At or before", "forward", "At or after", "nearest", "Nearest either way")},
	"tolerance":          {kind: Literal, help: "How far apart keys may be: a number, or a time such as 2d."},
	"fuzzy_mappings":     {label: "Match on"},
	"concat.how":         {label: "Line up", options: stackings},
	"merge_sorted.key":   {kind: Column},

	"unpivot.on":            {label: "Columns to turn into rows", placeholder: "All the others", usual: true},
	"unpivot.index":         {label: "Columns to keep", usual: true},
	"variable_name":         {label: "Column for the names", usual: true},
	"value_name":            {label: "Column for the values", usual: true},
	"pivot.on":              {label: "New columns from"},
	"pivot.index":           {label: "One row for each", placeholder: "All other columns", usual: true},
	"pivot.values":          {label: "Values from", placeholder: "All other columns", usual: true},
	"on_columns":            {label: "Only these values", kind: Literal, many: true},
	"aggregate_function":    {label: "Combine values by", kind: Choice, options: optionsOf(ops.PivotFunctions), usual: true},
	"sort_columns":          {label: "Sort the new columns", usual: true},
	"text_to_rows.column":   {kind: Column},
	"split_by_column":       {kind: Column},
	"col_from":              {label: "From", kind: Column},
	"col_to":                {label: "To", kind: Column},
	"splits":                {label: "Parts", pairs: []FormControl{{Kind: Text, Label: "Name", Placeholder: "Name"}, {Kind: Number, Label: "Percent", Placeholder: "Percent"}}},
	"dynamic_rename.mode":   {label: "Rename with", usual: true},
	"dynamic_rename.prefix": {usual: true},
	"dynamic_rename.suffix": {usual: true},
	"query":                 {kind: SQL},
	"polars_code.code":      {kind: Python},
	"python_script.code":    {kind: Python},
}
