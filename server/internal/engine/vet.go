package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/sqlgen"
)

// tableFunctions are those that make rows from their arguments alone.
var tableFunctions = []string{"generate_series", "json_each", "json_tree", "range", "unnest"}

// The scalar functions that look at, or act on, anything but their arguments, the clock and chance.
// `error` is among them because it could pass a cell off as one of the compiler's own faults.
var (
	refusedFunctions = []string{
		"current_catalog", "current_connection_id", "current_database", "current_query", "current_query_id",
		"current_schema", "current_schemas", "current_setting", "current_transaction_id", "currval", "error",
		"format_type", "get_block_size", "getenv", "getvariable", "in_search_path", "invoke", "json_serialize_plan",
		"nextval", "setseed", "setval", "sleep_ms", "stats", "txid_current", "write_log",
	}
	refusedPrefixes = []string{"__", "duckdb_", "pg_"}
)

// Vet refuses, with a BadQuery error, an untrusted query that is anything but one SELECT over its own tables.
func (s *Session) Vet(ctx context.Context, q *plan.Query) error {
	if q.Trusted {
		return nil
	}
	if strings.ContainsRune(q.SQL, 0) { // the parser would stop reading there
		return refuse("the query holds a NUL character")
	}
	var row []struct {
		Error      bool
		ErrorType  string `json:"error_type"`
		Message    string `json:"error_message"`
		Statements []any
	}
	for encoded, err := range s.Rows(ctx, "SELECT json_serialize_sql("+sqlgen.Quote(q.SQL)+")", nil) {
		if err != nil {
			return err
		}
		if err := json.Unmarshal(encoded, &row); err != nil {
			return refuse("the query is nested too deeply")
		}
	}
	switch parsed := row[0]; {
	case parsed.ErrorType == "parser":
		return refuse("%s", parsed.Message)
	case parsed.Error || len(parsed.Statements) != 1:
		return refuse("the query must be exactly one SELECT (in which a PIVOT lists its values with IN)")
	default:
		return vetTree(parsed.Statements[0], q.Tables)
	}
}

func refuse(format string, args ...any) error {
	return &Error{Kind: BadQuery, Message: fmt.Sprintf(format, args...)}
}

// vetTree checks a part of DuckDB's syntax tree, in which the given tables are in scope.
// Scope matters, because DuckDB takes an unknown table's name for a file's.
func vetTree(tree any, tables []string) error {
	switch tree := tree.(type) {
	case []any:
		for _, item := range tree {
			if err := vetTree(item, tables); err != nil {
				return err
			}
		}
	case map[string]any:
		return vetNode(tree, tables)
	}
	return nil
}

func vetNode(node map[string]any, tables []string) error {
	with, _ := node["cte_map"].(map[string]any)
	entries, _ := with["map"].([]any)
	for _, entry := range entries {
		if err := vetTree(entry, tables); err != nil {
			return err
		}
		tables = append(slices.Clip(tables), text(entry, "key"))
	}
	if err := vetKind(node, tables); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(node)) {
		scope := tables
		if key == "right" && text(node, "type") == "RECURSIVE_CTE_NODE" {
			scope = append(slices.Clip(tables), text(node, "cte_name"))
		}
		if key != "cte_map" {
			if err := vetTree(node[key], scope); err != nil {
				return err
			}
		}
	}
	return nil
}

// vetKind checks a node apart from its children.
func vetKind(node map[string]any, tables []string) error {
	if name := strings.ToLower(text(node, "function_name")); slices.Contains(refusedFunctions, name) ||
		slices.ContainsFunc(refusedPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
		return refuse("the function %s is not available in a sql step", name)
	}
	switch kind := text(node, "type"); kind {
	case "BASE_TABLE":
		name := text(node, "table_name")
		if qualifier := text(node, "catalog_name") + text(node, "schema_name"); qualifier != "" {
			name = qualifier + "." + name
		} else if slices.ContainsFunc(tables, func(table string) bool { return foldName(table) == foldName(name) }) {
			return nil
		}
		return refuse("no table %q; a sql step reads only its inputs (%s)", name, strings.Join(tables, ", "))
	case "TABLE_FUNCTION":
		if name := strings.ToLower(text(node["function"], "function_name")); !slices.Contains(tableFunctions, name) {
			return refuse("the table function %s is not available in a sql step, which has %s",
				name, strings.Join(tableFunctions, ", "))
		}
	case "SHOW_REF":
		return refuse("DESCRIBE, SHOW and SUMMARIZE are not available in a sql step")
	case "VALUE_PARAMETER":
		return refuse("a sql step cannot have placeholders such as ? or $1")
	case "SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE":
	default:
		if strings.HasSuffix(kind, "_NODE") { // WITH can hold INSERT, DELETE or COPY
			return refuse("the query must only SELECT")
		}
	}
	return nil
}

// foldName drops letter case as DuckDB does: for ASCII alone.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

func text(node any, key string) string {
	fields, _ := node.(map[string]any)
	value, _ := fields[key].(string)
	return value
}
