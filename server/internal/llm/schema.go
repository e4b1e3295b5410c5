package llm

import (
	"encoding/json"
	"maps"
	"strings"
)

// deepestReference stops the inlining of a schema that refers to itself.
const deepestReference = 3

// Parameters returns the tool's schema in the subset that every provider takes: an object
// that has properties, with references inlined. The caller checks the arguments anyway.
func (t Tool) Parameters() map[string]any {
	var root map[string]any
	_ = json.Unmarshal(t.Schema, &root) // a tool without a schema takes no arguments
	schema := portable(root, root, 0)
	for _, key := range []string{"oneOf", "anyOf", "allOf"} {
		delete(schema, key)
	}
	schema["type"] = "object"
	if schema["properties"] == nil {
		schema["properties"] = map[string]any{}
	}
	return schema
}

func portable(node any, root map[string]any, references int) map[string]any {
	given, _ := node.(map[string]any)
	schema := map[string]any{}
	if path, ok := given["$ref"].(string); ok && references < deepestReference {
		maps.Copy(schema, portable(resolve(path, root), root, references+1))
	}
	for key, value := range given {
		switch key {
		case "$ref", "$schema", "$id", "$defs", "definitions", "title", "examples", "exclusiveMinimum", "exclusiveMaximum":
		case "const":
			schema["enum"] = []any{value}
		case "items":
			schema[key] = portable(value, root, references)
		case "additionalProperties":
			if schema[key] = value; value != true && value != false {
				schema[key] = portable(value, root, references)
			}
		case "properties":
			named, _ := value.(map[string]any)
			properties := map[string]any{}
			for name, property := range named {
				properties[name] = portable(property, root, references)
			}
			schema[key] = properties
		case "oneOf", "anyOf", "allOf":
			listed, _ := value.([]any)
			choices := make([]any, len(listed))
			for i, choice := range listed {
				choices[i] = portable(choice, root, references)
			}
			schema[key] = choices
		default:
			schema[key] = value
		}
	}
	return schema
}

func resolve(path string, root map[string]any) any {
	var node any = root
	for _, name := range strings.Split(path, "/")[1:] {
		object, _ := node.(map[string]any)
		node = object[name]
	}
	return node
}
