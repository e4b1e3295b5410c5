package sqlgen

import (
	"strconv"
	"strings"

	"headrace/shared/types"
)

var typeNames = map[types.Kind]string{
	types.Null: "INTEGER", types.Boolean: "BOOLEAN",
	types.Int8: "TINYINT", types.Int16: "SMALLINT", types.Int32: "INTEGER", types.Int64: "BIGINT", types.Int128: "HUGEINT",
	types.UInt8: "UTINYINT", types.UInt16: "USMALLINT", types.UInt32: "UINTEGER", types.UInt64: "UBIGINT",
	types.Float32: "FLOAT", types.Float64: "DOUBLE",
	types.String: "VARCHAR", types.Categorical: "VARCHAR", types.Binary: "BLOB",
	types.Date: "DATE", types.Time: "TIME", types.Datetime: "TIMESTAMP", types.Duration: "BIGINT",
}

// TypeName returns the SQL type that holds t inside a query. A duration is a count of
// microseconds, and a datetime with a zone is a plain timestamp in UTC.
func TypeName(t types.Type) string {
	switch t.Kind {
	case types.List:
		return TypeName(*t.Elem) + "[]"
	case types.Decimal:
		return "DECIMAL(" + strconv.Itoa(t.Precision) + "," + strconv.Itoa(t.Scale) + ")"
	case types.Enum:
		categories := make([]string, len(t.Categories))
		for i, category := range t.Categories {
			categories[i] = Quote(category)
		}
		return "ENUM(" + strings.Join(categories, ", ") + ")"
	case types.Struct:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = Ident(field.Name) + " " + TypeName(field.Type)
		}
		return "STRUCT(" + strings.Join(fields, ", ") + ")"
	default:
		return typeNames[t.Kind]
	}
}

// Ident quotes name as an identifier.
func Ident(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Quote returns an SQL expression whose value is text.
func Quote(text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	if strings.ContainsRune(text, 0) { // it would end the query
		return "(" + strings.ReplaceAll(quoted, "\x00", "' || chr(0) || '") + ")"
	}
	return quoted
}

var patternEscaper = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

// Pattern returns the glob that matches path alone. DuckDB's readers take every path for one.
func Pattern(path string) string { return patternEscaper.Replace(path) }

// ResultColumn is the name of a compiled query's column at index. The real names cannot
// serve, since SQL ignores their letter case and refuses an empty one.
func ResultColumn(index int) string { return "r" + strconv.Itoa(index) }
