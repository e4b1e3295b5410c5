package workflow

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/tidwall/gjson"

	"headrace/server/internal/expr"
	"headrace/shared/openflow"
)

// fillForm gives an answer its form's defaults, and checks the fields' presence, types and choices.
// Windmill's editor writes forms that a validator of JSON Schema would refuse, with null for absent keywords.
func fillForm(form, answer json.RawMessage) (json.RawMessage, error) {
	fields, _ := openflow.Parameters(form)
	value := expr.JSON(string(answer))
	if len(fields) == 0 {
		return json.RawMessage(textOf(value)), nil
	}
	if !value.IsNull() && !value.IsObject() {
		return nil, refuse(ErrInvalid, "the answer must be an object with the form's fields")
	}
	for _, field := range fields {
		given, schema := member(value, field.Name), gjson.ParseBytes(field.Schema.JSON())
		parsed, choices := gjson.Parse(textOf(given)), schema.Get("enum").Array()
		switch kind := schema.Get("type").Str; {
		case given.IsNull() && field.Required:
			return nil, refuse(ErrInvalid, "the form's field %q must be filled in", field.Name)
		case given.IsNull() || schema.Get("format").Exists() && kind == "object": // a resource, which is given by its path
		case !hasType(parsed, kind):
			return nil, refuse(ErrInvalid, "the form's field %q must be of type %s", field.Name, kind)
		case len(choices) > 0 && kind != "array" && !slices.ContainsFunc(choices, func(c gjson.Result) bool { return c.String() == parsed.String() }):
			return nil, refuse(ErrInvalid, "the form's field %q must be one of %s", field.Name, schema.Get("enum").Raw)
		}
	}
	return json.RawMessage(textOf(withDefaults(value, fields))), nil
}

func hasType(value gjson.Result, kind string) bool {
	switch kind {
	case "string":
		return value.Type == gjson.String
	case "number", "integer":
		return value.Type == gjson.Number && (kind == "number" || value.Num == math.Trunc(value.Num))
	case "boolean":
		return value.IsBool()
	case "array":
		return value.IsArray()
	case "object":
		return value.IsObject()
	}
	return true
}
