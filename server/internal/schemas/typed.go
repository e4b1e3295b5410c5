package schemas

import (
	"encoding/json"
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
