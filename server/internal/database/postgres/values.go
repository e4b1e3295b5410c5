package postgres

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"headrace/server/internal/database"
	"headrace/shared/types"
)

// beforeYearOne ends such a date or timestamp. The engine would take no notice of it.
const beforeYearOne = " BC"

func holdsDates(t types.Type) bool { return t.Is(types.List) && t.Elem.Is(types.Date, types.Datetime) }

// misfit stands for a value that spelled cannot convert.
const misfit = "?"

// spelled returns the expression whose text is a column's value as database.Unload must write it.
func spelled(column string, field database.Field) string {
	switch t := field.Type; {
	case t.Zone != "":
		return column + " AT TIME ZONE INTERVAL '0'" // a zone's name would be looked up for every row
	case t.Is(types.Duration):
		return fmt.Sprintf("CASE WHEN %s::text ~ '[mrf]' THEN '%s' ELSE (extract(epoch FROM %[1]s) * 1000000)::int8::text END", column, misfit)
	case t.Is(types.List):
		unfit := "array_ndims(" + column + ") > 1"
		if holdsDates(t) {
			unfit += " OR " + column + "::text ~ '" + beforeYearOne + "'"
		} else if t.Elem.Is(types.String) && !strings.HasPrefix(field.Native, "character") { // the cast would take off padding
			column += "::text[]" // or JSON elements would lose their quotes
		}
		return fmt.Sprintf("CASE WHEN %s THEN '%s' ELSE to_json(%s)::text END", unfit, misfit, column)
	default:
		return column
	}
}

// appendCell adds a spelled value to a line.
func appendCell(line []byte, field *database.Field, cell []byte) ([]byte, error) {
	if field.Loose && !fits(*field, cell) {
		return nil, database.ErrChanged
	}
	switch field.Type.Kind {
	case types.String, types.List:
		return database.AppendQuoted(line, cell), nil
	case types.Date, types.Datetime:
		if moment, early := bytes.CutSuffix(cell, []byte(beforeYearOne)); early {
			day, clock, _ := bytes.Cut(moment, []byte(" "))
			return bytes.TrimSuffix(fmt.Appendf(line, "%s (BC) %s", day, clock), []byte(" ")), nil
		}
	case types.Decimal:
		if string(cell) == "NaN" {
			return nil, fmt.Errorf("column %q holds NaN, which a Decimal cannot; read a query with NULLIF(%[1]q, 'NaN')", field.Name)
		}
	}
	return append(line, cell...), nil
}

// fits reports whether a loose field's type holds a spelled value.
func fits(field database.Field, cell []byte) bool {
	if field.Type.Is(types.Decimal) {
		return database.WidenDecimal(field.Type, string(cell)).Equal(field.Type)
	}
	return field.Type.Is(types.String) || !bytes.Equal(cell, []byte(misfit))
}

// input spells a cell as the column that it goes into reads it.
func input(column database.Pairing, cell string) string {
	switch from, to := column.From, column.To; {
	case from.Is(types.Datetime) && to.Type.Zone != "" && !strings.HasSuffix(cell, "infinity"):
		return cell + "+00"
	case from.Is(types.Duration) && to.Type.Is(types.Duration):
		return cell + " microseconds"
	case from.Is(types.List) && strings.HasSuffix(to.Native, "[]"):
		if !strings.ContainsAny(cell, `"{`) { // numbers, of which NaN and Infinity are not JSON
			return strings.ReplaceAll(strings.ReplaceAll(cell, "[", "{"), "]", "}")
		}
		return arrayLiteral(gjson.Parse(cell))
	default:
		return cell
	}
}

func arrayLiteral(value gjson.Result) string {
	switch {
	case value.IsArray():
		var items []string
		for _, item := range value.Array() {
			items = append(items, arrayLiteral(item))
		}
		return "{" + strings.Join(items, ",") + "}"
	case value.Type == gjson.Null:
		return "NULL"
	default:
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(textOf(value)) + `"`
	}
}

func textOf(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

func parameter(value any) []byte {
	if value == nil {
		return nil
	}
	return fmt.Append([]byte{}, value)
}
