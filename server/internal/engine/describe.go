package engine

import (
	"context"
	"fmt"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// Describe returns the columns of a node whose Op is a *plan.Query, vetting it first. It
// binds the query to empty inputs, so its errors quote no cell. A column of a type that
// FlowFrame lacks is Unknown.
func (s *Session) Describe(ctx context.Context, node *plan.Node) ([]types.Column, error) {
	q := node.Op.(*plan.Query)
	if err := s.Vet(ctx, q); err != nil {
		return nil, err
	}
	var sql strings.Builder
	for i, input := range node.Inputs {
		nulls := make([]string, len(input.Columns))
		for j, column := range input.Columns {
			nulls[j] = sqlgen.Public("NULL::"+sqlgen.TypeName(column.Type), column.Type) + " AS " + sqlgen.Ident(column.Name)
		}
		keyword := ", "
		if i == 0 {
			keyword = "WITH "
		}
		fmt.Fprintf(&sql, "%s%s AS (SELECT %s)", keyword, sqlgen.Ident(q.Tables[i]), strings.Join(nulls, ", "))
	}
	fmt.Fprintf(&sql, " SELECT * FROM (\n%s\n)", q.SQL)
	last, err := s.call(ctx, request{Verb: describe, SQL: sql.String()}, nil)
	return last.Columns, err
}

func (c *child) describe(sql string) ([]types.Column, error) {
	prepared, err := c.conn.Prepare(sql)
	if err != nil {
		return nil, err
	}
	defer prepared.Close()
	statement := prepared.(*duckdb.Stmt)
	count, err := statement.ColumnCount()
	if err != nil {
		return nil, err
	}
	columns := make([]types.Column, count)
	for i := range columns {
		if columns[i].Name, err = statement.ColumnName(i); err != nil {
			return nil, err
		}
		if info, err := statement.ColumnTypeInfo(i); err == nil {
			columns[i].Type = typeOf(info)
		} else if plain, _ := statement.ColumnType(i); plain == duckdb.TYPE_SQLNULL {
			columns[i].Type = types.Of(types.Null)
		}
	}
	return columns, nil
}

var kinds = map[duckdb.Type]types.Kind{
	duckdb.TYPE_BOOLEAN: types.Boolean,
	duckdb.TYPE_TINYINT: types.Int8, duckdb.TYPE_SMALLINT: types.Int16, duckdb.TYPE_INTEGER: types.Int32,
	duckdb.TYPE_BIGINT: types.Int64, duckdb.TYPE_HUGEINT: types.Int128,
	duckdb.TYPE_UTINYINT: types.UInt8, duckdb.TYPE_USMALLINT: types.UInt16, duckdb.TYPE_UINTEGER: types.UInt32,
	duckdb.TYPE_UBIGINT: types.UInt64,
	duckdb.TYPE_FLOAT:   types.Float32, duckdb.TYPE_DOUBLE: types.Float64,
	duckdb.TYPE_VARCHAR: types.String, duckdb.TYPE_ENUM: types.String, duckdb.TYPE_UUID: types.String,
	duckdb.TYPE_BLOB: types.Binary,
	duckdb.TYPE_DATE: types.Date, duckdb.TYPE_TIME: types.Time, duckdb.TYPE_INTERVAL: types.Duration,
	duckdb.TYPE_TIMESTAMP: types.Datetime, duckdb.TYPE_TIMESTAMP_S: types.Datetime,
	duckdb.TYPE_TIMESTAMP_MS: types.Datetime, duckdb.TYPE_TIMESTAMP_NS: types.Datetime,
}

func typeOf(info duckdb.TypeInfo) types.Type {
	switch details := info.Details().(type) {
	case *duckdb.DecimalDetails:
		return types.DecimalOf(int(details.Width), int(details.Scale))
	case *duckdb.ListDetails:
		return listOf(details.Child)
	case *duckdb.ArrayDetails:
		return listOf(details.Child)
	case *duckdb.StructDetails:
		t := types.Of(types.Struct)
		for _, entry := range details.Entries {
			field := types.Column{Name: entry.Name(), Type: typeOf(entry.Info())}
			if !canNest(field.Type) {
				return types.Type{}
			}
			t.Fields = append(t.Fields, field)
		}
		return t
	}
	if info.InternalType() == duckdb.TYPE_TIMESTAMP_TZ {
		return types.Type{Kind: types.Datetime, Zone: "UTC"}
	}
	return types.Of(kinds[info.InternalType()])
}

func listOf(elem duckdb.TypeInfo) types.Type {
	if t := typeOf(elem); canNest(t) {
		return types.ListOf(t)
	}
	return types.Type{}
}

// canNest is false for an INTERVAL because no cast turns a nested one into microseconds.
func canNest(t types.Type) bool { return !t.Is(types.Unknown, types.Duration) }
