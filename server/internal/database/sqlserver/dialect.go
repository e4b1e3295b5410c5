package sqlserver

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	mssql "github.com/microsoft/go-mssqldb"

	"headrace/server/internal/database"
	"headrace/shared/types"
)

func dialect() *database.Dialect {
	return &database.Dialect{
		Quotes: [2]string{"[", "]"}, LongestName: 4 * 128, Top: true, MostBound: 2000,
		Placeholder: func(n int, t types.Type) string {
			// Text takes the type of what it meets, and a DATETIME cannot read microseconds.
			if t.Is(types.Decimal, types.Date, types.Time, types.Datetime) {
				return fmt.Sprintf("CAST(@p%d AS %s)", n, columnType(t, false))
			}
			return "@p" + strconv.Itoa(n)
		},
		BeginRead:  []string{"BEGIN TRANSACTION"}, // which is never committed
		BeginWrite: []string{"SET XACT_ABORT ON; BEGIN TRANSACTION"},
		ColumnType: columnType,
		Followers: "SELECT OBJECT_NAME(parent_object_id) FROM sys.foreign_keys WHERE delete_referential_action <> 0 " +
			"AND referenced_object_id = OBJECT_ID(CONCAT(QUOTENAME(NULLIF(@p1, '')) + '.', QUOTENAME(@p2)))",
		Stage: func(name, columns, table string, _ []database.Field) (string, string) {
			none := "SELECT TOP 0 " + columns // the UNION keeps a column from inheriting IDENTITY
			return "#" + name, none + " INTO #" + name + " FROM " + table + " UNION ALL " + none + " FROM " + table
		},
		Update: func(table, stage string, columns []string, match string) string {
			return "UPDATE t SET " + database.Each(columns, "{} = s.{}", ", ") + " FROM " + table + " AS t JOIN " + stage + " AS s ON " + match
		},
		Widen: widen, Read: read, Bind: bind,
	}
}

func typeOf(native string) database.Field {
	pushable := func(kind types.Kind) database.Field { return database.Field{Type: types.Of(kind), Comparable: true} }
	switch name, numbers := database.SplitType(native); name {
	case "bit":
		return pushable(types.Boolean)
	case "tinyint":
		return pushable(types.UInt8)
	case "smallint":
		return pushable(types.Int16)
	case "int":
		return pushable(types.Int32)
	case "bigint":
		return pushable(types.Int64)
	case "real":
		return database.Field{Type: types.Of(types.Float32)}
	case "float":
		return pushable(types.Float64)
	case "decimal", "numeric":
		return database.Decimal(numbers)
	case "money", "smallmoney":
		return database.Field{Type: types.DecimalOf(19, 4)}
	case "varchar", "nvarchar":
		return pushable(types.String)
	case "binary", "varbinary", "image", "timestamp", "rowversion", "geography", "geometry", "hierarchyid":
		return database.Field{Type: types.Of(types.Binary)}
	case "date":
		return pushable(types.Date)
	// These count finer than microseconds, or in 300ths of a second, so they would compare otherwise.
	case "time":
		return database.Field{Type: types.Of(types.Time)}
	case "datetime", "datetime2", "smalldatetime":
		return database.Field{Type: types.Of(types.Datetime)}
	case "datetimeoffset":
		return database.Field{Type: database.Zoned()}
	default:
		return database.Field{Type: types.Of(types.String)}
	}
}

func widen(field database.Field, value any) types.Type {
	text, _ := value.([]byte)
	return database.WidenDecimal(field.Type, string(text))
}

func read(field database.Field, value any) any {
	var id mssql.UniqueIdentifier
	if field.Native == "uniqueidentifier" && id.Scan(value) == nil {
		return strings.ToLower(id.String())
	}
	if moment, ok := value.(time.Time); ok && field.Native == "datetime" {
		return moment.Round(time.Millisecond)
	}
	return value
}

// bind gives a null its type: a plain one is sent as text, which does not convert to bytes.
func bind(column database.Pairing, value any) (any, error) {
	if value == nil && column.To.Type.Is(types.Binary) {
		return []byte(nil), nil
	}
	return value, nil
}

func columnType(t types.Type, isKey bool) string {
	size := "MAX"
	if isKey {
		size = "450" // an index entry holds 900 bytes
	}
	switch t.Kind {
	case types.Boolean:
		return "BIT"
	case types.UInt8:
		return "TINYINT"
	case types.Int8, types.Int16:
		return "SMALLINT"
	case types.Int32, types.UInt16:
		return "INT"
	case types.Int64, types.UInt32, types.Duration:
		return "BIGINT"
	case types.UInt64, types.Int128:
		return "DECIMAL(38,0)"
	case types.Float32:
		return "REAL"
	case types.Float64:
		return "FLOAT"
	case types.Decimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case types.Binary:
		return "VARBINARY(" + size + ")"
	case types.Date:
		return "DATE"
	case types.Time:
		return "TIME(6)"
	case types.Datetime:
		if t.Zone != "" {
			return "DATETIMEOFFSET(6)"
		}
		return "DATETIME2(6)"
	default:
		return "NVARCHAR(" + size + ")"
	}
}
