package schemas

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// For returns the schema of a struct whose `jsonschema` tags describe its fields, as a model is
// shown it, and the function that reads a value of it.
func For[T any]() (shown json.RawMessage, read func(json.RawMessage) (T, error)) {
	anyObject := map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[json.RawMessage](): {Type: "object"}}
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: anyObject})
	if err != nil {
		panic(err) // a struct that no call can change
	}
	for _, property := range schema.Properties {
		if slices.Contains(property.Types, "array") { // not every provider takes a list of types
			property.Type, property.Types = "array", nil
		}
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		panic(err)
	}
	brief := *schema
	brief.AdditionalProperties = nil // it would cost tokens in every request
	shown, _ = json.Marshal(&brief)  // it has just been made from a struct
	return shown, func(written json.RawMessage) (value T, err error) {
		written = withoutNulls(written)
		var loose any
		if err = json.Unmarshal(written, &loose); err == nil {
			err = resolved.Validate(loose)
		}
		if err == nil {
			err = json.Unmarshal(written, &value)
		}
		return value, err
	}
}

// withoutNulls drops the members of an object that are null, as models write the arguments that they do not use.
func withoutNulls(object json.RawMessage) json.RawMessage {
	var members map[string]json.RawMessage
	if json.Unmarshal(object, &members) != nil || members == nil {
		return object
	}
	maps.DeleteFunc(members, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	var kept bytes.Buffer
	encoder := json.NewEncoder(&kept)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(members) // each was read as JSON
	return kept.Bytes()
}
