package engine

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"headrace/server/internal/database"
	"headrace/shared/types"
)

// Connection is a session for statements that a user wrote.
type Connection struct{ session *Session }

// Connect returns a connection whose paths start at folder and stay within it. With no folder it reaches no file.
// A file that folder lacks is looked for in copies, if that is given.
func (p *Pool) Connect(ctx context.Context, folder, copies string) (Connection, error) {
	session, err := p.Open(ctx, Access{Folder: folder, Scratch: copies})
	return Connection{session}, err
}

// Query runs one statement, and yields each row as a JSON object.
func (c Connection) Query(ctx context.Context, sql string, args ...database.Arg) iter.Seq2[json.RawMessage, error] {
	return c.session.rows(ctx, request{Verb: statement, SQL: sql, Args: args})
}

// Close ends the session.
func (c Connection) Close() error {
	c.session.Close()
	return nil
}

func (c *child) statement(next request) error {
	var args []driver.NamedValue
	for i, arg := range next.Args {
		args = append(args, driver.NamedValue{Ordinal: i + 1, Value: arg.Plain()})
	}
	rows, err := c.conn.QueryContext(context.Background(), next.SQL, args)
	if err != nil {
		return err
	}
	names := rows.Columns()
	encoders := make([]encoder, len(names))
	for i := range names {
		encoders[i] = encoderNamed(rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i))
	}
	return c.sendRows(rows, func(out []byte, row []driver.Value) ([]byte, error) {
		return appendEach(out, "{}", len(row), func(out []byte, i int) ([]byte, error) {
			return encoders[i](append(appendString(out, names[i]), ':'), row[i])
		})
	})
}

// encoderNamed returns the encoder of a type that DuckDB calls name.
func encoderNamed(name string) encoder {
	var t types.Type
	switch {
	case strings.HasSuffix(name, "[]"):
		element := encoderNamed(strings.TrimSuffix(name, "[]"))
		return typed(func(out []byte, items []any) ([]byte, error) {
			return appendEach(out, "[]", len(items), func(out []byte, i int) ([]byte, error) { return element(out, items[i]) })
		})
	case name == "UUID":
		return typed(func(out, id []byte) ([]byte, error) {
			return fmt.Appendf(out, `"%x-%x-%x-%x-%x"`, id[:4], id[4:6], id[6:8], id[8:10], id[10:]), nil
		})
	case name == "DATE":
		t.Kind = types.Date
	case name == "TIME":
		t.Kind = types.Time
	case name == "TIMESTAMP":
		t.Kind = types.Datetime
	default:
		return appendLoose
	}
	encode, _ := encoderFor(t) // fails only for a zone
	return encode
}

// appendLoose encodes a value of any type.
func appendLoose(out []byte, value any) ([]byte, error) {
	switch v := value.(type) {
	case duckdb.Decimal:
		return append(out, scaled(v.Value, int(v.Scale))...), nil
	case []any:
		return appendEach(out, "[]", len(v), func(out []byte, i int) ([]byte, error) { return appendLoose(out, v[i]) })
	case duckdb.OrderedMap:
		fields, values := map[string]any{}, v.Values()
		for i, key := range v.Keys() {
			fields[fmt.Sprint(key)] = values[i]
		}
		return appendLoose(out, fields)
	case map[string]any:
		keys := slices.Sorted(maps.Keys(v))
		return appendEach(out, "{}", len(keys), func(out []byte, i int) ([]byte, error) {
			return appendLoose(append(appendString(out, keys[i]), ':'), v[keys[i]])
		})
	}
	return appendPlain(out, value)
}

// appendEach encodes count items, with commas between them and the two brackets around.
func appendEach(out []byte, brackets string, count int, item func(out []byte, i int) ([]byte, error)) (_ []byte, err error) {
	out = append(out, brackets[0])
	for i := range count {
		if i > 0 {
			out = append(out, ',')
		}
		if out, err = item(out, i); err != nil {
			return nil, err
		}
	}
	return append(out, brackets[1]), nil
}
