package flowfile

import (
	"cmp"
	"strconv"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/plan"
)

// resourceFolder is where a pipeline looks for what Flowfile kept as connections and secrets.
const resourceFolder = "f/flowfile/"

// connection returns the path of the resource that the user has to make, since a flow holds no credentials.
func connection(s *step, name, what string) string {
	resource := resourceFolder + cmp.Or(snake(name), "connection")
	s.note("needs the resource %s, for %s", resource, what)
	return s.text(resource)
}

func databaseOf(s *step, form settings) string {
	name, inline := form.text("database_connection_name"), form.in("database_connection")
	form.parts["database_connection"] = nil // the rest goes into the resource, and may hold a password
	if form.choice("connection_mode", "inline", "reference") == "reference" {
		return connection(s, name, "the database connection "+strconv.Quote(name))
	}
	name = stemOf(inline.text("database"))
	return connection(s, name, strings.Join(strings.Fields("the "+cmp.Or(inline.text("database_type"), "postgresql")+" database "+name+pycode.If(inline.text("host") != "", " on "+inline.text("host"))), " "))
}

func readDatabase(s *step) {
	form := s.settings.in("database_settings")
	database := databaseOf(s, form)
	form.value("query", "table_name", "schema_name")
	if form.choice("query_mode", "table", "query", "reference") == "query" || form.text("table_name") == "" {
		if s.program.hasParameters(form.required("query")) {
			s.note("its parameters are written into the query's text; bind them with params= if others set them")
		}
		s.callModule("read_database", database, "query="+s.program.block(form.text("query")))
		return
	}
	s.name = form.text("table_name")
	s.callModule("read_database", database, "table_name="+s.text(s.name), pycode.Named("schema_name", s.optional(form.text("schema_name"))))
}

func writeDatabase(s *step) {
	form := s.settings.in("database_write_settings")
	s.call("write_database", databaseOf(s, form), s.text(form.required("table_name")), pycode.Named("schema_name", s.optional(form.text("schema_name"))),
		"if_exists="+s.text(form.choice("if_exists", "append", "replace", "fail")))
}

// objectArguments returns what a reader and a writer of cloud storage share, the path first.
func objectArguments(s *step, form settings) []string {
	address, format := form.required("resource_path"), form.choice("file_format", plan.Parquet, plan.CSV, plan.JSON)
	if scheme, _, has := strings.Cut(address, "://"); has && !strings.HasPrefix(scheme, "s3") {
		s.refuse("only S3-compatible storage is supported, and not %s://", scheme)
	}
	s.name = stemOf(address)
	name, delimiter, encoding := form.text("connection_name"), delimiterOf(form, "csv_delimiter"), form.text("csv_encoding")
	return []string{
		s.text(address), "connection_name=" + connection(s, cmp.Or(name, "s3"), "the bucket's address and keys"), "file_format=" + s.text(format),
		pycode.If(format == plan.CSV, "delimiter="+s.text(delimiter)), pycode.If(format == plan.CSV, encodingArgument(s, encoding)),
	}
}

func readObjects(s *step) {
	form := s.settings.in("cloud_storage_settings")
	arguments := objectArguments(s, form)
	if form.value("scan_mode"); form.text("file_format") == plan.JSON { // Flowfile's has an object on each line
		arguments[2] = "file_format=" + s.text(plan.NDJSON)
	}
	s.callModule("read_from_cloud_storage", append(arguments, pycode.If(!form.flag("csv_has_header", true) && form.text("file_format") == plan.CSV, "has_header=False"))...)
}

func writeObject(s *step) {
	form := s.settings.in("cloud_storage_settings")
	if form.choice("write_mode", "overwrite"); len(form.texts("partition_by")) > 0 {
		s.refuse("partition_by is not supported")
	}
	compression := s.unless(form.text("parquet_compression"), "snappy")
	s.callModule("write_to_cloud_storage", append(append([]string{s.input(0)}, objectArguments(s, form)...), pycode.Named("compression", compression))...)
}

func readAPI(s *step) {
	form := s.settings.in("rest_api_settings")
	address, auth, resource := form.required("url"), form.in("auth"), ""
	form.parts["auth"] = nil // the rest goes into the resource
	if method := auth.choice("auth_type", "none", "api_key", "bearer", "basic"); method != "none" {
		resource = connection(s, cmp.Or(auth.text("secret_name"), "api"), "the API's base address and its "+method+" credentials")
	}
	s.name = stemOf(strings.Split(address, "?")[0])
	value := func(key, usual string) string {
		code := pycode.Value(form.value(key), s.text)
		return pycode.If(code != "None" && code != "{}" && strings.TrimSuffix(code, ".0") != usual, code)
	}
	s.callModule("read_api", s.text(address), pycode.Named("connection_name", resource),
		pycode.Named("method", value("method", `"GET"`)), pycode.Named("headers", value("headers", "")), pycode.Named("params", value("query_params", "")),
		pycode.Named("json_body", value("json_body", "")), pycode.Named("record_path", value("record_path", `""`)),
		pycode.Named("pagination", paging(s, form.in("pagination"))),
		pycode.Named("timeout_seconds", value("timeout_seconds", "30")), pycode.Named("max_retries", value("max_retries", "3")))
}

// paging keeps the settings that belong to the chosen way of paging. They have the same names here.
func paging(s *step, form settings) string {
	own := map[string]string{
		"offset": "offset_param limit_param page_size", "page": "page_param limit_param start_page page_size",
		"cursor": "cursor_param cursor_location cursor_response_path initial_cursor",
	}
	for _, keys := range own {
		form.value(strings.Fields(keys)...)
	}
	way, kept := form.choice("pagination_type", "none", "offset", "page", "cursor"), map[string]any{}
	for key := range strings.FieldsSeq(own[way] + " pagination_type max_pages max_records page_delay_seconds") {
		if value := form.value(key); value != nil && value != "" {
			kept[key] = value
		}
	}
	return pycode.If(way != "none" || kept["max_records"] != nil, pycode.Value(kept, s.text))
}
