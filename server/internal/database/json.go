package database

import (
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"headrace/shared/types"
)

// maxColumns bounds a schema, over all its tables.
const maxColumns = 500_000

// Tables gathers the rows of a catalog query, which come in order and have these fields:
// schema, table, whether it is a view, column, type, whether it is nullable, whether it is a key.
func Tables(rows iter.Seq2[json.RawMessage, error], typeOf func(native string) Field) ([]Table, error) {
	tables, count := []Table{}, 0
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		if count++; count > maxColumns {
			return nil, fmt.Errorf("the login sees more than %d columns; use one that sees fewer schemas", maxColumns)
		}
		cells := gjson.GetBytes(row, "@values").Array()
		if len(cells) != 7 {
			return nil, fmt.Errorf("the catalog gave %d fields in a row", len(cells))
		}
		schema, name := cells[0].String(), cells[1].String()
		if last := len(tables) - 1; last < 0 || tables[last].Schema != schema || tables[last].Name != name {
			tables = append(tables, Table{Schema: schema, Name: name, View: cells[2].Bool()})
		}
		column := TableColumn{Name: cells[3].String(), Type: cells[4].String(), Nullable: cells[5].Bool(), Key: cells[6].Bool()}
		if typeOf != nil {
			column.Frame = typeOf(column.Type).Type
		}
		table := &tables[len(tables)-1]
		table.Columns = append(table.Columns, column)
	}
	return tables, nil
}

// Object returns a row as a JSON object, with its columns in order. Bytes become base64.
func Object(names []string, values []any) (json.RawMessage, error) {
	object := []byte{'{'}
	for i, value := range values {
		if number, ok := value.(float64); ok && (math.IsNaN(number) || math.IsInf(number, 0)) {
			value = fmt.Sprint(number)
		}
		encoded, err := json.Marshal(value)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", names[i], err)
		}
		if i > 0 {
			object = append(object, ',')
		}
		object = append(append(gjson.AppendJSONString(object, names[i]), ':'), encoded...)
	}
	return append(object, '}'), nil
}

// Verbatim returns text that is JSON, such as a number, as it is, and any other, such as NaN, as a string.
func Verbatim(text string) any {
	if json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return text
}

// jsonValue turns what a database/sql driver gave into what Object should write.
func jsonValue(field Field, value any) any {
	switch v := value.(type) {
	case []byte:
		switch {
		case field.Type.Is(types.Binary, types.Null):
			return v
		case field.Type.IsNumeric() || field.Native == "json":
			return Verbatim(string(v))
		default:
			return string(v)
		}
	case time.Time:
		if field.Type.Zone == "" {
			return v.Format(timeLayout(field.Type, "T"))
		}
	}
	return value
}

// Plain returns an argument as nil, a bool, an int64, a float64 or a string. A number that
// neither would hold exactly is given as its digits, and a list or an object as its JSON.
func (a Arg) Plain() any {
	switch value := gjson.ParseBytes(a.Value); value.Type {
	case gjson.Number:
		if whole, err := strconv.ParseInt(value.Raw, 10, 64); err == nil {
			return whole
		}
		const exactDigits = 15
		if len(value.Raw) <= exactDigits {
			return value.Num
		}
		return value.Raw
	case gjson.JSON:
		return value.Raw
	default:
		return value.Value()
	}
}

// Sequence turns a function that may fail into an iterator that ends with its error.
func Sequence[T any](each func(yield func(T) bool) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		wanted := true
		err := each(func(item T) bool {
			wanted = yield(item, nil)
			return wanted
		})
		if err != nil && wanted {
			yield(*new(T), err)
		}
	}
}
