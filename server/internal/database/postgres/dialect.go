package postgres

import (
	"fmt"
	"strconv"
	"strings"

	"headrace/server/internal/database"
	"headrace/shared/types"
)

func dialect() *database.Dialect {
	return &database.Dialect{
		Quotes: [2]string{`"`, `"`}, LongestName: 63,
		Placeholder: func(n int, t types.Type) string { return "$" + strconv.Itoa(n) + "::" + columnType(t, false) },
		BeginRead: []string{
			"BEGIN READ ONLY",
			"SELECT set_config('bytea_output', 'hex', true), set_config('IntervalStyle', 'postgres', true), " +
				"set_config('extra_float_digits', '3', true), set_config('synchronize_seqscans', 'off', true)",
		},
		BeginWrite: []string{"BEGIN"},
		ColumnType: columnType,
		Claim:      "SELECT pg_advisory_xact_lock(hashtext(coalesce(nullif($1, ''), current_schema)), hashtext($2))",
		Followers: "SELECT conrelid::regclass FROM pg_catalog.pg_constraint WHERE confdeltype IN ('c', 'n', 'd') AND conrelid <> confrelid " +
			"AND confrelid = to_regclass(concat_ws('.', quote_ident(nullif($1, '')), quote_ident($2)))",
		Overriding: "OVERRIDING SYSTEM VALUE ",
		Stage: func(name, columns, table string, _ []database.Field) (string, string) {
			return name, "CREATE TEMPORARY TABLE " + name + " ON COMMIT DROP AS SELECT " + columns + " FROM " + table + " WITH NO DATA"
		},
		Update: database.UpdateFrom,
		Widen: func(field database.Field, value any) types.Type {
			text, _ := value.(string)
			return widen(field.Type, text)
		},
	}
}

func typeOf(native string) database.Field {
	if element, isArray := strings.CutSuffix(native, "[]"); isArray {
		if field := typeOf(element); !field.Loose && !field.Type.Is(types.Binary) && field.Type.Zone == "" {
			return database.Field{Type: types.ListOf(field.Type), Loose: true} // it may have more dimensions
		}
		return database.Field{Type: types.Of(types.String)}
	}
	pushable := func(kind types.Kind) database.Field { return database.Field{Type: types.Of(kind), Comparable: true} }
	switch name, numbers := database.SplitType(native); name {
	case "boolean":
		return pushable(types.Boolean)
	case "smallint":
		return pushable(types.Int16)
	case "integer":
		return pushable(types.Int32)
	case "bigint":
		return pushable(types.Int64)
	case "real":
		return database.Field{Type: types.Of(types.Float32)}
	case "double precision": // NaN equals itself and is greatest, as in a pipeline
		return pushable(types.Float64)
	case "numeric":
		return database.Decimal(numbers)
	case "text", "character varying":
		return pushable(types.String)
	case "bytea":
		return database.Field{Type: types.Of(types.Binary)}
	case "date":
		return pushable(types.Date)
	case "time without time zone":
		return database.Field{Type: types.Of(types.Time)}
	case "timestamp without time zone":
		return pushable(types.Datetime)
	case "timestamp with time zone":
		return database.Field{Type: database.Zoned(), Comparable: true}
	case "interval":
		return database.Field{Type: types.Of(types.Duration), Loose: true}
	default:
		return database.Field{Type: types.Of(types.String)}
	}
}

// widen leaves as text an interval with months, whose length is not fixed, and an array that a list cannot hold.
func widen(t types.Type, value string) types.Type {
	switch {
	case t.Is(types.Decimal):
		return database.WidenDecimal(t, value)
	case t.Is(types.Duration) && strings.ContainsAny(value, "mrf"), // mon, year, infinity
		t.Is(types.List) && (strings.HasPrefix(value, "{{") || strings.HasPrefix(value, "[")),
		holdsDates(t) && strings.Contains(value, beforeYearOne):
		return types.Of(types.String)
	default:
		return t
	}
}

func columnType(t types.Type, _ bool) string {
	switch t.Kind {
	case types.Boolean:
		return "boolean"
	case types.Int8, types.Int16, types.UInt8:
		return "smallint"
	case types.Int32, types.UInt16:
		return "integer"
	case types.Int64, types.UInt32:
		return "bigint"
	case types.UInt64:
		return "numeric(20,0)"
	case types.Int128:
		return "numeric(39,0)"
	case types.Float32:
		return "real"
	case types.Float64:
		return "double precision"
	case types.Decimal:
		return fmt.Sprintf("numeric(%d,%d)", t.Precision, t.Scale)
	case types.Binary:
		return "bytea"
	case types.Date:
		return "date"
	case types.Time:
		return "time"
	case types.Duration:
		return "interval"
	case types.Datetime:
		if t.Zone != "" {
			return "timestamptz"
		}
		return "timestamp"
	case types.List:
		if element := *t.Elem; element.IsNumeric() || element.IsText() || element.Is(types.Boolean, types.Date) {
			return columnType(element, false) + "[]"
		}
		return "jsonb"
	case types.Struct:
		return "jsonb"
	default:
		return "text"
	}
}
