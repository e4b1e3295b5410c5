package pluginhost

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"headrace/plugins/sdk"
)

const maxSchemaBytes = 16 << 10

var errLargeSchema = fmt.Errorf("it is missing or larger than %d KB, with each $ref written out", maxSchemaBytes>>10)

// inlineReferences writes each $ref out in place. Not every provider follows one, and a few that
// each name the next twice would keep the validator busy for good.
func inlineReferences(schema json.RawMessage) (json.RawMessage, error) {
	if !bytes.Contains(schema, []byte(`"$ref"`)) {
		return schema, nil
	}
	var root map[string]any
	decoder := json.NewDecoder(bytes.NewReader(schema))
	decoder.UseNumber()
	if err := decoder.Decode(&root); err != nil {
		return nil, err
	}
	top := maps.Clone(root)
	delete(top, "$defs")
	delete(top, "definitions")
	in := inliner{root: root, room: maxSchemaBytes}
	written := in.write(top, []string{"#"})
	if in.err != nil {
		return nil, in.err
	}
	return json.Marshal(written)
}

type inliner struct {
	root map[string]any
	room int
	err  error
}

// write takes the references that are being written out. Where one recurs, any value is allowed.
func (in *inliner) write(value any, open []string) any {
	text, _ := value.(string)
	if in.room -= 1 + len(text); in.room < 0 {
		in.err = errLargeSchema
		return nil
	}
	switch value := value.(type) {
	case []any:
		written := make([]any, len(value))
		for i, member := range value {
			written[i] = in.write(member, open)
		}
		return written
	case map[string]any:
		written := map[string]any{}
		reference, refers := value["$ref"].(string)
		if refers && !slices.Contains(open, reference) {
			target, _ := in.write(in.find(reference), append(open, reference)).(map[string]any)
			maps.Copy(written, target)
		}
		for key, member := range value {
			if in.room -= len(key); key != "$ref" || !refers {
				written[key] = in.write(member, open)
			}
		}
		return written
	}
	return value
}

func (in *inliner) find(reference string) (found any) {
	if pointer, err := url.PathUnescape(reference); err == nil && strings.HasPrefix(pointer, "#/") {
		found = in.root
		for key := range strings.SplitSeq(pointer[2:], "/") {
			object, _ := found.(map[string]any)
			found = object[strings.NewReplacer("~1", "/", "~0", "~").Replace(key)]
		}
	}
	if found == nil {
		in.err = fmt.Errorf("its $ref %.100q is not like #/$defs/NAME, or leads nowhere", reference)
	}
	return found
}

func resolveSchema(encoded json.RawMessage) (*jsonschema.Resolved, error) {
	if len(encoded) == 0 || len(encoded) > maxSchemaBytes {
		return nil, errLargeSchema
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(encoded, &schema); err != nil {
		return nil, err
	}
	if schema.Type != "object" {
		return nil, errors.New(`its type is not "object"`)
	}
	if plain, err := json.Marshal(&schema); err != nil || bytes.Contains(plain, []byte(`"$ref":"`)) || bytes.Contains(plain, []byte(`"$dynamicRef":"`)) {
		return nil, errors.Join(err, errors.New("it has a reference that cannot be written out in place"))
	}
	return schema.Resolve(nil)
}

// CheckInput says why a tool cannot take an input, if it cannot.
func CheckInput(tool sdk.ToolSpec, input json.RawMessage) error {
	if len(input) > maxInputBytes {
		return fmt.Errorf("The input is larger than %d MB.", maxInputBytes>>20)
	}
	var value any
	if err := json.Unmarshal(input, &value); err != nil {
		return fmt.Errorf("The input is not JSON: %w.", err)
	}
	schema, err := resolveSchema(tool.InputSchema)
	if err == nil {
		err = schema.Validate(value)
	}
	if err != nil {
		return fmt.Errorf("The input is not what %s takes: %s.", tool.Name, strings.NewReplacer("validating root: ", "", "<invalid reflect.Value>", "null").Replace(err.Error()))
	}
	return nil
}
