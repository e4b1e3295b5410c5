package form

import (
	"strings"

	"headrace/shared/ops"
)

var (
	textPairs   = []FormControl{{Kind: Text, Label: "Name", Placeholder: "Name"}, {Kind: Literal, Label: "Value"}}
	pagingPairs = []FormControl{{Kind: Choice, Label: "Setting", Options: labelled(
		"pagination_type", "Kind of paging: page, offset, cursor or link.", "page_size", "Page size", "max_pages", "Most pages",
		"max_records", "Most records", "limit_param", "Parameter for the size", "page_param", "Parameter for the page",
		"start_page", "First page", "offset_param", "Parameter for the offset", "cursor_param", "Parameter for the cursor",
		"cursor_response_path", "Path of the next cursor", "cursor_location", "Place of the cursor: body or header.",
		"initial_cursor", "First cursor", "next_link_path", "Path of the next link: by default it is in the Link header.",
		"page_delay_seconds", "Seconds between pages",
	)}, {Kind: Literal, Label: "Value"}}
	tableWrites = labelled(
		"append", "Append: add the rows to those that are there.",
		"replace", "Replace: the table holds only these rows.",
		"upsert", "Upsert: update the rows whose keys match, and add the rest.",
		"fail", "Fail: write only if the table is new.",
	)
)

// connectionWordings come before paramWordings, for the steps that have a connection.
var connectionWordings = map[string]paramWording{
	ops.ConnectionParam:    {label: "Connection", kind: Connection, usual: true, first: 1},
	"table_name":           {label: "Table", kind: DatabaseTable, usual: true},
	"schema_name":          {label: "Schema", placeholder: "The default one", rare: true},
	"query":                {label: "Or a query", kind: SQL, usual: true, help: "One SELECT, in the database's own dialect."},
	"read_database.params": {label: "Values for the query's placeholders", kind: Literal, many: true, rare: true},
	"if_exists":            {label: "If the table exists", options: tableWrites, usual: true},
	"merge_keys":           {label: "Keys of an upsert", kind: Column, many: true, usual: true},
	"source":               {label: "Path", kind: Text, placeholder: "folder/*.csv"},
	"path":                 {label: "Path", placeholder: "folder/name.parquet"},
	"file_format":          {label: "Format", placeholder: "By the name", usual: true},
	"delimiter":            {label: "Separator", kind: Choice, options: separators},
	"sheet_name":           {label: "Sheet", placeholder: "The first"},
	"has_header":           {label: "First row has the column names"},
	"skip_rows":            {label: "Rows to skip at the top", placeholder: "Automatic"},
	"url":                  {label: "Address", placeholder: "orders, or https://…"},
	"record_path":          {label: "Path of the records", usual: true, help: "Where the list is in an answer, such as data.items."},
	"pagination":           {label: "Paging", pairs: pagingPairs, usual: true},
	"read_api.params":      {label: "Query parameters", pairs: textPairs, usual: true},
	"headers":              {pairs: textPairs, help: "Credentials belong in the connection."},
	"json_body":            {label: "JSON body"},
}

// connectControl says which resources a connection's control offers, and whose tables a table's does.
func connectControl(control *FormControl, a *argument, all arguments) {
	text := func(param string) (value string) {
		if other := all.named(param); other != nil && other.given() {
			value, _ = stringIn(other.value())
		}
		return value
	}
	switch method := a.call.Op.Method(); {
	case control.Kind == DatabaseTable:
		control.Connection, control.Schema = text(ops.ConnectionParam), text("schema_name")
	case strings.HasSuffix(method, "_database"):
		control.ResourceTypes = []string{"postgresql", "mysql", "ms_sql_server", "sqlite"}
	case strings.HasSuffix(method, "_api"):
		control.ResourceTypes = []string{"rest"}
	default:
		control.ResourceTypes = []string{"s3"}
	}
}
