package sqlite

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"headrace/server/internal/database"
	"headrace/shared/types"
)

func dialect() *database.Dialect {
	return &database.Dialect{
		// In double quotes, a name that is missing would be read as a text.
		Quotes: [2]string{"`", "`"}, LongestName: math.MaxInt, MostBound: 900,
		Placeholder: func(int, types.Type) string { return "?" },
		BeginRead:   []string{"PRAGMA query_only = true", "BEGIN"},
		BeginWrite:  []string{"BEGIN IMMEDIATE"},
		ColumnType:  columnType,
		Stage: func(name, columns, table string, _ []database.Field) (string, string) {
			return name, "CREATE TEMPORARY TABLE " + name + " AS SELECT " + columns + " FROM " + table + " LIMIT 0"
		},
		Update: database.UpdateFrom,
		Widen:  widen, Read: read, Bind: bind,
	}
}

// typeOf follows SQLite's rules of affinity, and the names by which programs declare what it has no type for.
// Any column can hold any value, so all are loose.
func typeOf(native string) database.Field {
	name, numbers := database.SplitType(native)
	has := func(parts ...string) bool {
		for _, part := range parts {
			if strings.Contains(name, part) {
				return true
			}
		}
		return false
	}
	field := database.Field{Loose: true}
	switch {
	case has("int"):
		field.Type, field.Comparable = types.Of(types.Int64), true
	case has("char", "clob", "text"):
		field.Type, field.Comparable = types.Of(types.String), true
	case has("blob"):
		field.Type = types.Of(types.Binary)
	case has("real", "floa", "doub"): //nolint:misspell // as SQLite matches it
		field.Type, field.Comparable = types.Of(types.Float64), true
	case has("bool"):
		field.Type = types.Of(types.Boolean)
	case name == "timestamptz":
		field.Type = database.Zoned()
	case has("datetime", "timestamp"):
		field.Type = types.Of(types.Datetime)
	case name == "date":
		field.Type = types.Of(types.Date)
	case name == "time":
		field.Type = types.Of(types.Time)
	case has("decimal", "numeric") && !database.Decimal(numbers).Loose:
		field.Type = database.Decimal(numbers).Type
	case has("json", "uuid"):
		field.Type = types.Of(types.String)
	default:
		field.Type = types.Of(types.Null)
	}
	return field
}

// widen moves a type up a ladder that ends in text, and then bytes, until it holds value.
func widen(field database.Field, value any) types.Type {
	t := field.Type
	for !holds(t, value) {
		switch {
		case t.Is(types.Null, types.Boolean):
			t = types.Of(types.Int64)
		case t.Is(types.Int64, types.Decimal):
			t = types.Of(types.Float64)
		case t.Is(types.Date):
			t = types.Of(types.Datetime)
		case t.Is(types.Datetime) && t.Zone == "":
			t = database.Zoned()
		case t.Is(types.String):
			t = types.Of(types.Binary)
		default:
			t = types.Of(types.String)
		}
	}
	return t
}

func holds(t types.Type, value any) bool {
	const exactFloat = 1 << 53
	if t.Is(types.Binary) {
		return true
	}
	switch v := value.(type) {
	case int64:
		return t.Is(types.Int64, types.String) || t.Is(types.Boolean) && (v == 0 || v == 1) ||
			t.Is(types.Float64) && -exactFloat <= v && v <= exactFloat || isDecimal(t, strconv.FormatInt(v, 10))
	case float64:
		return t.Is(types.Float64, types.String) || isDecimal(t, strconv.FormatFloat(v, 'f', -1, 64))
	case string:
		_, isTime := parseTime(t, v)
		return isTime || t.Is(types.String) && utf8.ValidString(v)
	default:
		return false
	}
}

func isDecimal(t types.Type, number string) bool {
	return t.Is(types.Decimal) && database.WidenDecimal(t, number).Equal(t)
}

// parseTime reads the spellings that SQLite's own date functions take.
func parseTime(t types.Type, text string) (time.Time, bool) {
	var layouts []string
	switch {
	case t.Is(types.Date):
		layouts = []string{time.DateOnly}
	case t.Is(types.Time):
		layouts = []string{time.TimeOnly, "15:04"}
	case t.Is(types.Datetime):
		layouts, text = []string{time.DateTime, "2006-01-02 15:04", time.DateOnly}, strings.Replace(text, "T", " ", 1)
		if t.Zone != "" {
			layouts = append([]string{time.DateTime + "Z07:00"}, layouts...)
		}
	}
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed, parsed.Nanosecond()%1000 == 0
		}
	}
	return time.Time{}, false
}

func read(field database.Field, value any) any {
	switch v := value.(type) {
	case string:
		if parsed, ok := parseTime(field.Type, v); ok {
			return parsed
		}
	case int64:
		if field.Type.Is(types.Boolean) && holds(field.Type, v) {
			return v == 1
		}
	case float64:
		if field.Type.Is(types.Decimal) {
			return []byte(strconv.FormatFloat(v, 'f', -1, 64))
		}
	}
	return value
}

// bind refuses a number that SQLite would round to a float.
func bind(column database.Pairing, value any) (any, error) {
	text, isText := value.(string)
	switch {
	case isText && column.From.Zone != "":
		return text + "+00:00", nil
	case isText && column.From.IsNumeric() && !column.To.Type.Is(types.String):
		if strings.Contains(text, ".") {
			text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
			return whole, nil
		}
		number, _ := strconv.ParseFloat(text, 64)
		if strconv.FormatFloat(number, 'f', -1, 64) != text {
			return nil, fmt.Errorf("SQLite would round %s; cast the column to String or Float64 first", text)
		}
		return number, nil
	default:
		return value, nil
	}
}

func columnType(t types.Type, _ bool) string {
	switch {
	case t.IsInteger() || t.Is(types.Duration): // not INTEGER, which as a key would number the rows whose key is null
		return "BIGINT"
	case t.IsFloat():
		return "REAL"
	case t.Is(types.Decimal):
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case t.Zone != "":
		return "TIMESTAMPTZ"
	case t.Is(types.Boolean, types.Date, types.Time, types.Datetime):
		return strings.ToUpper(string(t.Kind))
	case t.Is(types.Binary):
		return "BLOB"
	default:
		return "TEXT"
	}
}
