package snowflake

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"headrace/server/internal/database"
)

type binding struct {
	Type  string  `json:"type"`
	Value *string `json:"value"`
}

func bindings(args []database.Arg) map[string]binding {
	bound := map[string]binding{}
	for i, arg := range args {
		value := gjson.ParseBytes(arg.Value)
		b := binding{Type: "TEXT", Value: &value.Raw}
		switch {
		case value.Type == gjson.Null:
			b.Value = nil
		case value.Type == gjson.String:
			b.Value = &value.Str
		case value.IsBool():
			b.Type = "BOOLEAN"
		case value.Type == gjson.Number && strings.ContainsAny(value.Raw, ".eE"):
			b.Type = "REAL"
		case value.Type == gjson.Number:
			b.Type = "FIXED"
		}
		bound[strconv.Itoa(i+1)] = b
	}
	return bound
}

func object(columns, cells []gjson.Result) (json.RawMessage, error) {
	if len(cells) != len(columns) {
		return nil, fmt.Errorf("a row has %d values for %d columns", len(cells), len(columns))
	}
	names, values := make([]string, len(cells)), make([]any, len(cells))
	for i, cell := range cells {
		if names[i] = columns[i].Get("name").Str; cell.Type != gjson.Null {
			values[i] = valueOf(strings.ToLower(columns[i].Get("type").Str), cell.Str)
		}
	}
	return database.Object(names, values)
}

// valueOf reads a cell, which the API always gives as text.
func valueOf(kind, text string) any {
	switch kind {
	case "fixed", "real", "variant", "object", "array":
		return database.Verbatim(text)
	case "boolean":
		return text == "true" || text == "1"
	case "binary":
		if decoded, err := hex.DecodeString(text); err == nil {
			return decoded
		}
	case "date":
		if days, err := strconv.Atoi(text); err == nil {
			return time.Unix(0, 0).UTC().AddDate(0, 0, days).Format(time.DateOnly)
		}
	case "time":
		return moment(text, time.TimeOnly+".999999999")
	case "timestamp_ntz":
		return moment(text, "2006-01-02T15:04:05.999999999")
	case "timestamp_ltz", "timestamp_tz":
		return moment(text, time.RFC3339Nano)
	}
	return text
}

// moment reads seconds since 1970, which a zone's offset may follow.
func moment(text, layout string) string {
	number, _, _ := strings.Cut(text, " ")
	whole, fraction, _ := strings.Cut(number, ".")
	seconds, err := strconv.ParseInt(whole, 10, 64)
	if err != nil {
		return text
	}
	nanos, _ := strconv.ParseInt((fraction + "000000000")[:9], 10, 64)
	if strings.HasPrefix(whole, "-") {
		nanos = -nanos
	}
	return time.Unix(seconds, nanos).UTC().Format(layout)
}
