package formfill

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/resources"
	"headrace/server/internal/schemas"
)

// Read returns the inputs in a model's answer to a request, or all that is wrong with them.
func (f *Form) Read(answer, request string) (map[string]json.RawMessage, error) {
	var inputs map[string]json.RawMessage
	start, end := strings.Index(answer, "{"), strings.LastIndex(answer, "}")
	if start < 0 || end < start || json.Unmarshal([]byte(answer[start:end+1]), &inputs) != nil {
		return nil, errors.New("it is not one JSON object")
	}
	maps.DeleteFunc(inputs, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	if len(inputs) == 0 {
		return nil, errors.New("it fills in no field")
	}
	c := checker{f, regexp.MustCompile(`\$\w+:\S*\w`).FindAllString(request+"\n"+f.Instructions, -1)}
	var faults []string
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		if fault := c.member(f.schema, name, schemas.Decode(inputs[name])); fault != "" {
			faults = append(faults, fault)
		}
	}
	if faults != nil {
		return nil, errors.New(strings.Join(faults, "; "))
	}
	return inputs, nil
}

type checker struct {
	*Form
	// named are the references that the user or the author wrote. A run would hand any other's secret to a field of the model's choice.
	named []string
}

func (c checker) member(object field, name string, value any) string {
	property, known := object.properties()[name]
	if !known && len(object.properties()) > 0 {
		return fmt.Sprintf("there is no field %q", name)
	}
	if fault := c.value(fieldOf(property), value); fault != "" {
		return name + ": " + fault
	}
	return ""
}

func (c checker) value(schema field, value any) string {
	text, _ := value.(string)
	wanted, isResource := schema.resourceType()
	switch {
	case isResource:
		if !slices.ContainsFunc(c.Resources, func(r Resource) bool { return r.Type == wanted && text == "$res:"+r.Path }) {
			return fmt.Sprintf(`it takes "$res:PATH" with a listed %s resource; if none is meant, leave it out`, wanted)
		}
		return ""
	case resources.IsReference(text) && slices.Contains(c.named, text):
		return ""
	case resources.IsReference(text):
		return "it takes a plain value, not a reference"
	case schema["format"] == "date-time":
		if _, err := time.Parse(time.RFC3339, text); err != nil {
			return "it takes a time such as 2027-01-31T09:00:00+01:00"
		}
	}
	if fault := c.parts(schema, value); fault != "" || schema == nil {
		return fault
	}
	// The parts have been checked, and a reference among them would not fit its type.
	own := maps.Clone(schema)
	delete(own, "items")
	if properties := maps.Clone(schema.properties()); properties != nil {
		for name := range properties {
			properties[name] = true
		}
		own["properties"] = properties
	}
	encodedSchema, _ := json.Marshal(own) // both were decoded from JSON
	encoded, _ := json.Marshal(value)
	return schemas.Misfit(encodedSchema, encoded)
}

func (c checker) parts(schema field, value any) string {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if fault := c.value(fieldOf(schema["items"]), item); fault != "" {
				return fmt.Sprintf("item %d: %s", i+1, fault)
			}
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if fault := c.member(schema, name, value[name]); fault != "" {
				return fault
			}
		}
	}
	return ""
}
