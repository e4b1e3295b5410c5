package openflow

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// scalar gives a scalar its meaning in YAML 1.2's core schema. The library's own reading keeps
// parts of 1.1, where 010 is eight, 1_000 a number and 2026-01-01 a time.
func scalar(y *yaml.Node) (Kind, string) {
	tagged, text := y.Style&yaml.TaggedStyle != 0, y.Value
	switch {
	case tagged && y.Tag == inlinePrefix:
		return String, inlinePrefix + " " + text
	case tagged && y.Tag == "!!str", !tagged && y.Style != 0:
		return String, text
	}
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null, "null"
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool, strings.ToLower(text)
	}
	if number, ok := jsonNumber(text); ok {
		return Number, number
	}
	return String, text
}

// jsonNumber respells a YAML number for JSON, which has no infinity and no NaN: those stay text.
func jsonNumber(text string) (string, bool) {
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o") {
		n, err := strconv.ParseUint(text, 0, 64)
		return strconv.FormatUint(n, 10), err == nil && !strings.Contains(text, "_")
	}
	if strings.Trim(text, "0123456789+-.eE") != "" {
		return "", false
	}
	if json.Valid([]byte(text)) {
		return text, true
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return strconv.FormatInt(n, 10), true
	}
	n, err := strconv.ParseFloat(text, 64)
	return strconv.FormatFloat(n, 'g', -1, 64), err == nil && !math.IsInf(n, 0) && !strings.Contains(text, "_")
}
