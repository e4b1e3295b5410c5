package postgres

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/tidwall/gjson"

	"headrace/server/internal/database"
)

const catalog = `
SELECT n.nspname, c.relname, c.relkind IN ('v', 'm'), a.attname, format_type(a.atttypid, a.atttypmod), NOT a.attnotnull,
	coalesce(a.attnum = ANY (k.conkey), false)
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
LEFT JOIN pg_catalog.pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p'
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
	AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT, INSERT')
ORDER BY n.nspname, c.relname, a.attnum`

// Schema implements database.Conn.
func (c *Conn) Schema(ctx context.Context) ([]database.Table, error) {
	return database.Tables(c.Query(ctx, catalog), typeOf)
}

// Query implements database.Conn.
func (c *Conn) Query(ctx context.Context, statement string, args ...database.Arg) iter.Seq2[json.RawMessage, error] {
	return database.Sequence(func(yield func(json.RawMessage) bool) error {
		described, err := c.pg.Prepare(ctx, "", statement, nil)
		if err != nil {
			return detailed(err)
		}
		if len(args) < len(described.ParamOIDs) {
			return fmt.Errorf("the statement has %d placeholders, but %d values were given", len(described.ParamOIDs), len(args))
		}
		bound := make([]any, len(described.ParamOIDs))
		for i, oid := range described.ParamOIDs {
			bound[i] = argument(oid, gjson.ParseBytes(args[i].Value))
		}
		names, values := make([]string, len(described.Fields)), make([]any, len(described.Fields))
		for i, field := range described.Fields {
			names[i] = field.Name
		}
		known := pgtype.NewMap()
		var encodeErr error
		err = c.each(ctx, statement, bound, func(cells [][]byte) bool {
			for i, cell := range cells {
				if values[i] = nil; cell != nil {
					values[i] = jsonValue(known, described.Fields[i].DataTypeOID, string(cell))
				}
			}
			var row json.RawMessage
			row, encodeErr = database.Object(names, values)
			return encodeErr == nil && yield(row)
		})
		return cmp.Or(err, encodeErr)
	})
}

func argument(oid uint32, value gjson.Result) any {
	switch {
	case value.Type == gjson.Null:
		return nil
	case oid == pgtype.JSONOID || oid == pgtype.JSONBOID:
		return value.Raw
	case value.IsArray() && oid != pgtype.TextOID && oid != pgtype.VarcharOID:
		return arrayLiteral(value)
	default:
		return textOf(value)
	}
}

func jsonValue(known *pgtype.Map, oid uint32, text string) any {
	switch oid {
	case pgtype.BoolOID:
		return text == "t"
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID, pgtype.Float4OID, pgtype.Float8OID, pgtype.NumericOID,
		pgtype.JSONOID, pgtype.JSONBOID:
		return database.Verbatim(text)
	case pgtype.ByteaOID:
		if decoded, err := hex.DecodeString(strings.TrimPrefix(text, `\x`)); err == nil {
			return decoded
		}
	case pgtype.TimestampOID:
		return strings.Replace(text, " ", "T", 1)
	case pgtype.TimestamptzOID:
		var moment pgtype.Timestamptz
		if moment.Scan(text) == nil && moment.InfinityModifier == pgtype.Finite {
			return moment.Time.UTC().Format(time.RFC3339Nano)
		}
	}
	if t, ok := known.TypeForOID(oid); ok {
		var array pgtype.Array[*string]
		codec, isArray := t.Codec.(*pgtype.ArrayCodec)
		if isArray && known.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, []byte(text), &array) == nil && len(array.Dims) <= 1 {
			items := make([]any, len(array.Elements))
			for i, element := range array.Elements {
				if element != nil {
					items[i] = jsonValue(known, codec.ElementType.OID, *element)
				}
			}
			return items
		}
	}
	return text
}
