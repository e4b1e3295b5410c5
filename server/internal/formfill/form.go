// Package formfill says what a model is shown of a run's form, and which of its answers the form takes.
package formfill

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"headrace/server/internal/schemas"
)

// Form is a schema whose author lets a model fill it in.
type Form struct {
	Instructions string
	// Resources are those that an answer may name.
	Resources []Resource
	schema    field
}

// Resource has no value.
type Resource struct{ Path, Type, Description string }

// field is a JSON Schema.
type field map[string]any

func fieldOf(value any) field {
	schema, _ := value.(map[string]any)
	return schema
}

func (f field) properties() map[string]any { return fieldOf(f["properties"]) }

func (f field) resourceType() (string, bool) {
	format, _ := f["format"].(string)
	return strings.CutPrefix(format, "resource-")
}

// walk visits a schema and all within it.
func (f field) walk(visit func(field)) {
	if f == nil {
		return
	}
	visit(f)
	choices, _ := f["oneOf"].([]any)
	for _, inner := range slices.Concat(slices.Collect(maps.Values(f.properties())), choices, []any{f["items"]}) {
		fieldOf(inner).walk(visit)
	}
}

// Open reads the schema of an item's inputs. Passwords are left for the user to type.
func Open(schema json.RawMessage) (*Form, error) {
	root := fieldOf(schemas.Decode(schema))
	instructions, enabled := root[schemas.FillingKeyword].(string)
	if !enabled {
		return nil, errors.New("AI form filling is off for this item. Its author can switch it on in its settings.")
	}
	root.walk(func(f field) {
		maps.DeleteFunc(f.properties(), func(_ string, property any) bool { return fieldOf(property)["password"] == true })
		// What is required may have been typed already, or is asked of the user.
		maps.DeleteFunc(f, func(keyword string, setting any) bool {
			return setting == nil || setting == "" || slices.Contains([]string{schemas.FillingKeyword, "$schema", "order", "required"}, keyword)
		})
		if name, isResource := f.resourceType(); name == "s3_object" { // which is a file's key, and no resource
			delete(f, "format")
			f["properties"] = map[string]any{"s3": map[string]any{"type": "string"}}
		} else if isResource { // an author may have written a whole value there
			delete(f, "default")
		}
	})
	if len(root.properties()) == 0 {
		return nil, errors.New("This form has no field that a model may fill in.")
	}
	return &Form{Instructions: strings.TrimSpace(instructions), schema: root}, nil
}

// Schema is the form's fields as a model is shown them.
func (f *Form) Schema() string {
	text, _ := json.Marshal(f.schema.properties()) // it was decoded from JSON
	return string(text)
}

// ResourceTypes are those that the fields ask for.
func (f *Form) ResourceTypes() (types []string) {
	f.schema.walk(func(f field) {
		if name, isResource := f.resourceType(); isResource {
			types = append(types, name)
		}
	})
	return types
}

// ResourceLines lists the resources, one on each line.
func (f *Form) ResourceLines() string {
	var lines strings.Builder
	for _, resource := range f.Resources {
		fmt.Fprintf(&lines, "%s (%s) %s\n", resource.Path, resource.Type, strings.Join(strings.Fields(resource.Description), " "))
	}
	return lines.String()
}
