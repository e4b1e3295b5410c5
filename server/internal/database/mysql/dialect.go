package mysql

import (
	"bytes"
	"fmt"
	"math/big"
	"strings"
	"time"

	"headrace/server/internal/database"
	"headrace/shared/types"
)

// readOnly holds for the whole session, so also after a statement that ends a transaction.
const readOnly = "SET SESSION TRANSACTION READ ONLY"

const givenSchema = "COALESCE(NULLIF(?, ''), DATABASE())"

func dialect() *database.Dialect {
	return &database.Dialect{
		Quotes: [2]string{"`", "`"}, LongestName: 4 * 64, MostBound: 20_000,
		Placeholder: func(_ int, t types.Type) string {
			if t.Is(types.Decimal) { // as text, it would be compared as a float
				return "CAST(? AS " + columnType(t, false) + ")"
			}
			return "?"
		},
		BeginRead: []string{readOnly, "START TRANSACTION"},
		// At a stricter level, a table that was created after the first read cannot be read.
		BeginWrite: []string{"SET TRANSACTION ISOLATION LEVEL READ COMMITTED", "START TRANSACTION"},
		ColumnType: columnType,
		Prepares:   true, // as text, a FLOAT has only six digits
		Claim:      "SELECT GET_LOCK(SHA2(CONCAT(" + givenSchema + ", '.', ?), 224), 31536000)",
		// Any foreign key counts: it would follow the old table when a new one is renamed into its place.
		Followers: "SELECT table_name FROM information_schema.referential_constraints WHERE unique_constraint_schema = " + givenSchema +
			" AND referenced_table_name = ? AND (constraint_schema, table_name) <> (unique_constraint_schema, referenced_table_name)",
		Stage: stage,
		Discard: func(table, stage, match string) string {
			return "DELETE s FROM " + table + " AS t JOIN " + stage + " AS s ON " + match
		},
		Update: func(table, stage string, columns []string, match string) string {
			return "UPDATE " + table + " AS t JOIN " + stage + " AS s ON " + match + " SET " + database.Each(columns, "t.{} = s.{}", ", ")
		},
		Widen: widen, Read: read, Bind: bind,
	}
}

// stage indexes the keys. If the table does not, each of its rows would be compared with every new one.
func stage(name, columns, table string, keys []database.Field) (quoted, create string) {
	parts := make([]string, len(keys))
	for i, key := range keys {
		if parts[i] = dialect().Quote(key.Name); strings.HasSuffix(key.Native, "text") || strings.HasSuffix(key.Native, "blob") {
			parts[i] += "(60)" // these can only be indexed by their start
		}
	}
	return name, "CREATE TEMPORARY TABLE " + name + " (INDEX (" + strings.Join(parts, ", ") + ")) AS SELECT " + columns + " FROM " + table + " LIMIT 0"
}

func typeOf(native string) database.Field {
	name, numbers := database.SplitType(native)
	unsigned := strings.Contains(name, "unsigned")
	name = strings.TrimSpace(strings.NewReplacer("unsigned", "", "zerofill", "").Replace(name))
	integer := func(signedKind, unsignedKind types.Kind) database.Field {
		if unsigned {
			return database.Field{Type: types.Of(unsignedKind), Comparable: true}
		}
		return database.Field{Type: types.Of(signedKind), Comparable: true}
	}
	if native == "tinyint(1)" {
		name = "boolean"
	}
	switch name {
	case "boolean": // a TINYINT(1), which may hold more than 0 and 1
		return database.Field{Type: types.Of(types.Boolean), Loose: true}
	case "tinyint":
		return integer(types.Int8, types.UInt8)
	case "smallint":
		return integer(types.Int16, types.UInt16)
	case "mediumint", "int":
		return integer(types.Int32, types.UInt32)
	case "bigint":
		return integer(types.Int64, types.UInt64)
	case "year":
		return database.Field{Type: types.Of(types.Int16)}
	case "bit":
		return database.Field{Type: types.Of(types.Boolean), Loose: true}
	case "float":
		return database.Field{Type: types.Of(types.Float32)}
	case "double":
		return database.Field{Type: types.Of(types.Float64)}
	case "decimal":
		return database.Decimal(numbers)
	case "varchar", "text", "tinytext", "mediumtext", "longtext":
		return database.Field{Type: types.Of(types.String), Comparable: true}
	case "binary", "varbinary", "blob", "tinyblob", "mediumblob", "longblob", "geometry", "vector":
		return database.Field{Type: types.Of(types.Binary)}
	case "date":
		return database.Field{Type: types.Of(types.Date), Comparable: true, HidesNulls: true}
	case "datetime":
		return database.Field{Type: types.Of(types.Datetime), Comparable: true, HidesNulls: true}
	case "timestamp":
		return database.Field{Type: database.Zoned(), HidesNulls: true}
	case "time": // it reaches 838 hours either way
		return database.Field{Type: types.Of(types.Time), Loose: true}
	case "null":
		return database.Field{Type: types.Of(types.Null)}
	default:
		return database.Field{Type: types.Of(types.String)}
	}
}

func widen(field database.Field, value any) types.Type {
	text, _ := value.([]byte)
	switch t := field.Type; {
	case t.Is(types.Decimal):
		return database.WidenDecimal(t, string(text))
	case t.Is(types.Boolean) && field.Native == "bit" && (len(text) != 1 || text[0] > 1):
		return types.Of(types.UInt64)
	case t.Is(types.Boolean) && field.Native != "bit" && value != int64(0) && value != int64(1):
		return types.Of(types.Int8)
	case t.Is(types.Time) && (duration(text) < 0 || duration(text) >= 24*time.Hour):
		return types.Of(types.Duration)
	default:
		return t
	}
}

// duration reads a TIME, such as -100:30:00.5.
func duration(text []byte) time.Duration {
	parsed, _ := time.ParseDuration(strings.Replace(strings.Replace(string(text), ":", "h", 1), ":", "m", 1) + "s")
	return parsed
}

func read(field database.Field, value any) any {
	text, isText := value.([]byte)
	switch {
	case !isText:
		return value
	case field.Native == "bit":
		return new(big.Int).SetBytes(text).Uint64()
	case field.Type.Is(types.Duration):
		return duration(text).Microseconds()
	case field.HidesNulls && bytes.HasPrefix(text, []byte("0000-00-00")):
		return nil
	case field.Type.Is(types.Datetime):
		if moment, err := time.Parse(time.DateTime, string(text)); err == nil {
			return moment
		}
	}
	return value
}

func bind(column database.Pairing, value any) (any, error) {
	if micros, ok := value.(int64); ok && column.From.Is(types.Duration) && column.To.Native == "time" {
		sign := ""
		if micros < 0 {
			sign, micros = "-", -micros
		}
		return fmt.Sprintf("%s%d:%s", sign, micros/time.Hour.Microseconds(), time.UnixMicro(micros).UTC().Format("04:05.000000")), nil
	}
	return value, nil
}

func columnType(t types.Type, isKey bool) string {
	integers := map[int]string{8: "TINYINT", 16: "SMALLINT", 32: "INT", 64: "BIGINT", 128: "DECIMAL(39,0)"}
	switch {
	case t.IsSigned():
		return integers[t.Bits()]
	case t.IsUnsigned():
		return integers[t.Bits()] + " UNSIGNED"
	case t.Is(types.Boolean):
		return "BOOLEAN"
	case t.IsFloat(): // most clients get only six digits of a FLOAT
		return "DOUBLE"
	case t.Is(types.Decimal):
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case t.Is(types.Date):
		return "DATE"
	case t.Is(types.Time):
		return "TIME(6)"
	case t.Zone != "" && !isKey:
		return "TIMESTAMP(6) NULL"
	case t.Is(types.Datetime):
		return "DATETIME(6)"
	case t.Is(types.Duration):
		return "BIGINT"
	case t.IsNested():
		return "JSON"
	case t.Is(types.Binary) && isKey:
		return "VARBINARY(255)"
	case t.Is(types.Binary):
		return "LONGBLOB"
	case isKey: // keys that differ in letter case or accents stay apart, as in a frame
		return "VARCHAR(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"
	default:
		return "LONGTEXT CHARACTER SET utf8mb4"
	}
}
