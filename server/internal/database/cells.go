package database

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"headrace/shared/types"
)

// bytesPrefix starts a binary cell, which goes on in hexadecimal.
const bytesPrefix = `\x`

func timeLayout(t types.Type, separator string) string {
	switch t.Kind {
	case types.Date:
		return time.DateOnly
	case types.Time:
		return time.TimeOnly + ".999999"
	default:
		return time.DateOnly + separator + time.TimeOnly + ".999999"
	}
}

func (d *Dialect) read(field Field, value any) any {
	if value == nil {
		return nil
	}
	return d.Read(field, value)
}

// appendCell spells a value as a field of CSV, in which only a null is empty.
func appendCell(line []byte, t types.Type, value any) []byte {
	if text, ok := value.(string); ok {
		value = []byte(text)
	} else if _, isBytes := value.([]byte); !isBytes && value != nil && t.Is(types.Binary) {
		value = fmt.Append(nil, value)
	}
	switch v := value.(type) {
	case nil:
		return line
	case []byte:
		if t.Is(types.Binary) {
			return hex.AppendEncode(append(line, bytesPrefix...), v)
		}
		return AppendQuoted(line, v)
	case int64:
		return strconv.AppendInt(line, v, 10)
	case time.Time:
		return v.UTC().AppendFormat(line, timeLayout(t, " "))
	default:
		return fmt.Append(line, v)
	}
}

// AppendQuoted appends text as a quoted field of CSV.
func AppendQuoted(line, text []byte) []byte {
	if bytes.IndexByte(text, '"') >= 0 {
		text = bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))
	}
	return append(append(append(line, '"'), text...), '"')
}

// bind turns a cell into the value that a database/sql driver takes.
func (d *Dialect) bind(column Pairing, cell *string) (any, error) {
	if cell == nil {
		return d.Bind(column, nil)
	}
	var value any = *cell
	var err error
	switch from := column.From; {
	case from.Is(types.Boolean):
		value = *cell == "true"
	case from.Is(types.Binary):
		value, err = hex.DecodeString(strings.TrimPrefix(*cell, bytesPrefix))
	case from.IsInteger() || from.Is(types.Duration):
		if whole, err := strconv.ParseInt(*cell, 10, 64); err == nil {
			value = whole
		}
	case from.IsFloat():
		number, err := strconv.ParseFloat(*cell, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, fmt.Errorf("this database cannot hold %s; use fill_nan first", *cell)
		}
		value = number
	}
	if err != nil {
		return nil, err
	}
	return d.Bind(column, value)
}

// Targets returns the quoted names of the columns that are written.
func (d *Dialect) Targets(columns []Pairing) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = d.Quote(column.To.Name)
	}
	return names
}
