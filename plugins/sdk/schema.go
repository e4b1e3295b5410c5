package sdk

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"
)

// schema is the part of JSON Schema that a Go type can say. The zero value allows anything.
type schema struct {
	Type        string            `json:"type,omitempty"`
	Description string            `json:"description,omitempty"`
	Format      string            `json:"format,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
	Others      any               `json:"additionalProperties,omitempty"`
}

// schemaOf describes what encoding/json reads into t. A type that lies within itself may be anything there.
func schemaOf(t reflect.Type, within []reflect.Type) schema {
	switch pointer := reflect.PointerTo(t); {
	case t == reflect.TypeFor[time.Time]():
		return schema{Type: "string", Format: "date-time"}
	case slices.Contains(within, t), pointer.Implements(reflect.TypeFor[json.Unmarshaler]()):
		return schema{}
	case pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()), t == reflect.TypeFor[[]byte]():
		return schema{Type: "string"}
	}
	within = append(within, t)
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return schemaOf(t.Elem(), within)
	case kind == reflect.String:
		return schema{Type: "string"}
	case kind == reflect.Bool:
		return schema{Type: "boolean"}
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return schema{Type: "integer"}
	case kind == reflect.Float32, kind == reflect.Float64:
		return schema{Type: "number"}
	case kind == reflect.Slice, kind == reflect.Array:
		items := schemaOf(t.Elem(), within)
		return schema{Type: "array", Items: &items}
	case kind == reflect.Map:
		return schema{Type: "object", Others: schemaOf(t.Elem(), within)}
	case kind == reflect.Struct:
		object := schema{Type: "object", Properties: map[string]schema{}, Others: false}
		for i := range t.NumField() { //nolint:modernize // the SDK also builds with Go 1.24
			object.addField(t.Field(i), within)
		}
		return object
	}
	return schema{}
}

func (s *schema) addField(field reflect.StructField, within []reflect.Type) {
	name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
	if name == "-" || !field.IsExported() && !field.Anonymous {
		return
	}
	property := schemaOf(field.Type, within)
	if field.Anonymous && name == "" && property.Properties != nil {
		for name, promoted := range property.Properties {
			if _, shadowed := s.Properties[name]; !shadowed {
				s.Properties[name] = promoted
			}
		}
		s.Required = append(s.Required, property.Required...)
		return
	}
	if slices.Contains(strings.Split(options, ","), "string") {
		property.Type = "string"
	}
	if values := field.Tag.Get("enum"); values != "" {
		property.Enum = strings.Split(values, ",")
	}
	name, property.Description = cmp.Or(name, field.Name), field.Tag.Get("doc")
	if s.Properties[name] = property; !strings.Contains(options, "omit") {
		s.Required = append(s.Required, name)
	}
}
