package engine

import (
	"database/sql/driver"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // zones must work on machines without a zone database

	"github.com/duckdb/duckdb-go/v2"

	"headrace/shared/plainjson"
	"headrace/shared/types"
)

// encoder appends the JSON of one value, as the driver returns it, to out.
type encoder func(out []byte, value any) ([]byte, error)

// rowEncoder encodes rows as arrays. Columns beyond columnTypes are encoded by their Go type alone.
func rowEncoder(columnTypes []types.Type) (func([]byte, []driver.Value) ([]byte, error), error) {
	encoders := make([]encoder, len(columnTypes))
	for i, t := range columnTypes {
		var err error
		if encoders[i], err = encoderFor(t); err != nil {
			return nil, err
		}
	}
	return func(out []byte, row []driver.Value) (_ []byte, err error) {
		out = append(out, '[')
		for i, value := range row {
			if i > 0 {
				out = append(out, ',')
			}
			encode := appendPlain
			if i < len(encoders) {
				encode = encoders[i]
			}
			if out, err = encode(out, value); err != nil {
				return nil, err
			}
		}
		return append(out, ']'), nil
	}, nil
}

func encoderFor(t types.Type) (encoder, error) {
	switch t.Kind {
	case types.Date:
		return typed(func(out []byte, day time.Time) ([]byte, error) {
			return day.AppendFormat(out, `"2006-01-02"`), nil
		}), nil
	case types.Time:
		return clockEncoder("15:04:05", "", time.UTC), nil
	case types.Datetime:
		if t.Zone == "" {
			return clockEncoder("2006-01-02T15:04:05", "", time.UTC), nil
		}
		zone, err := time.LoadLocation(t.Zone)
		return clockEncoder("2006-01-02T15:04:05", "-07:00", zone), err
	case types.Duration:
		return typed(appendSeconds), nil
	case types.List:
		return listEncoder(*t.Elem)
	case types.Struct:
		return structEncoder(t.Fields)
	default:
		return appendPlain, nil
	}
}

// typed makes an encoder for values that are null or a T.
func typed[T any](encode func([]byte, T) ([]byte, error)) encoder {
	return func(out []byte, value any) ([]byte, error) {
		if value == nil {
			return append(out, "null"...), nil
		}
		known, ok := value.(T)
		if !ok {
			return nil, fmt.Errorf("the query gave a %T where a %T was predicted", value, known)
		}
		return encode(out, known)
	}
}

func clockEncoder(layout, offset string, zone *time.Location) encoder {
	whole, fractional := `"`+layout+offset+`"`, `"`+layout+".000000"+offset+`"`
	return typed(func(out []byte, moment time.Time) ([]byte, error) {
		if moment.Nanosecond() == 0 {
			return moment.In(zone).AppendFormat(out, whole), nil
		}
		return moment.In(zone).AppendFormat(out, fractional), nil
	})
}

func appendSeconds(out []byte, micros int64) ([]byte, error) {
	seconds := strings.TrimRight(scaled(big.NewInt(micros), 6), "0")
	return append(out, strings.TrimSuffix(seconds, ".")...), nil
}

// scaled writes digits with a point before the last scale of them.
func scaled(digits *big.Int, scale int) string {
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return new(big.Rat).SetFrac(digits, unit).FloatString(scale)
}

func listEncoder(elem types.Type) (encoder, error) {
	encode, err := encoderFor(elem)
	return typed(func(out []byte, items []any) (_ []byte, err error) {
		out = append(out, '[')
		for i, item := range items {
			if i > 0 {
				out = append(out, ',')
			}
			if out, err = encode(out, item); err != nil {
				return nil, err
			}
		}
		return append(out, ']'), nil
	}), err
}

func structEncoder(fields []types.Column) (encoder, error) {
	encoders := make([]encoder, len(fields))
	for i, field := range fields {
		var err error
		if encoders[i], err = encoderFor(field.Type); err != nil {
			return nil, err
		}
	}
	return typed(func(out []byte, values map[string]any) (_ []byte, err error) {
		out = append(out, '{')
		for i, field := range fields {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(appendString(out, field.Name), ':')
			if out, err = encoders[i](out, values[field.Name]); err != nil {
				return nil, err
			}
		}
		return append(out, '}'), nil
	}), nil
}

// appendPlain encodes the values whose Go type says all there is to know.
func appendPlain(out []byte, value any) ([]byte, error) {
	switch v := value.(type) {
	case nil:
		return append(out, "null"...), nil
	case string:
		return appendString(out, v), nil
	case int64:
		return strconv.AppendInt(out, v, 10), nil
	case bool, int8, int16, int32, uint8, uint16, uint32, uint64, *big.Int:
		return fmt.Append(out, v), nil
	case float32:
		return appendFloat(out, float64(v)), nil
	case float64:
		return appendFloat(out, v), nil
	case duckdb.Decimal:
		return appendString(out, scaled(v.Value, int(v.Scale))), nil
	case []byte:
		return appendString(out, base64.StdEncoding.EncodeToString(v)), nil
	default:
		encoded, err := json.Marshal(v)
		return append(out, encoded...), err
	}
}

// appendFloat writes a whole number as 3.0, so that it does not read as an integer.
func appendFloat(out []byte, v float64) []byte {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return append(out, `"NaN"`...)
	case math.IsInf(v, 1):
		return append(out, `"inf"`...)
	case math.IsInf(v, -1):
		return append(out, `"-inf"`...)
	case size >= 1e16 || (size != 0 && size < 1e-5):
		return strconv.AppendFloat(out, v, 'e', -1, 64)
	case v == math.Trunc(v):
		return strconv.AppendFloat(out, v, 'f', 1, 64)
	default:
		return strconv.AppendFloat(out, v, 'f', -1, 64)
	}
}

func appendString(out []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return append(append(append(out, '"'), text...), '"')
	}
	return plainjson.Append(out, text)
}
