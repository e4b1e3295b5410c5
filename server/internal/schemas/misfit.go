// Package schemas checks JSON values against JSON Schemas: those that users write, and those of Go structs.
package schemas

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// FillingKeyword is where a form's schema holds its author's instructions for AI form filling, as in Windmill.
// The feature is on if it is there, even empty.
const FillingKeyword = "prompt_for_ai"

// Decode keeps every digit of a number. What is not JSON is nil.
func Decode(raw json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}

const longestFault = 200

// Misfit returns why a value does not fit, or "". A schema that cannot be read allows anything.
func Misfit(property, value json.RawMessage) string {
	var schema jsonschema.Schema
	encoded, _ := json.Marshal(standardise(Decode(property)))
	if json.Unmarshal(encoded, &schema) != nil {
		return ""
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return ""
	}
	if err = resolved.Validate(Decode(value)); err == nil {
		return ""
	}
	fault := regexp.MustCompile(`validating \S+: `).ReplaceAllString(err.Error(), "")
	if len(fault) > longestFault {
		fault = strings.ToValidUTF8(fault[:longestFault/2]+"…"+fault[len(fault)-longestFault/2:], "")
	}
	return fault
}

// standardise rewrites Windmill's habits as JSON Schema: it leaves keywords null or empty, writes a bare
// object for any value, marks a nullable one with a keyword of its own, and means any of by oneOf.
func standardise(value any) any {
	schema, ok := value.(map[string]any)
	if !ok {
		return value
	}
	for keyword, setting := range schema {
		if list, isList := setting.([]any); setting == nil || setting == "" || isList && len(list) == 0 {
			delete(schema, keyword)
		}
	}
	properties, _ := schema["properties"].(map[string]any)
	for _, property := range properties {
		standardise(property)
	}
	standardise(schema["items"])
	if choices, ok := schema["oneOf"].([]any); ok {
		for _, choice := range choices {
			standardise(choice)
		}
		schema["anyOf"] = choices
		delete(schema, "oneOf")
	}
	switch name, _ := schema["type"].(string); {
	case name == "resource", name == "object" && len(properties) == 0:
		delete(schema, "type")
	case name != "" && schema["nullable"] == true:
		schema["type"] = []any{name, "null"}
	}
	return schema
}
