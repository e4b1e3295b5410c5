package jobs

import (
	"cmp"
	"encoding/json"
	"net/url"

	"headrace/server/internal/workspace"
	"headrace/shared/openflow"
)

// FormField is one value that an approver fills in on a page with no scripts.
type FormField struct {
	Name, Title, Description string
	// Type is that of JSON Schema.
	Type     string
	Choices  []string
	Required bool
	Value    string
}

func spelled(node *openflow.Node) string {
	switch {
	case node.IsNull():
		return ""
	case node.Kind == openflow.String:
		return node.Text
	}
	return string(node.JSON())
}

// FormFields lists the fields of an approval's form, with their defaults.
func FormFields(schema json.RawMessage) (fields []FormField) {
	parameters, _ := openflow.Parameters(schema)
	for _, p := range parameters {
		field := FormField{
			Name: p.Name, Title: cmp.Or(spelled(p.Schema.Get("title")), p.Name), Description: spelled(p.Schema.Get("description")),
			Type: cmp.Or(spelled(p.Schema.Get("type")), "string"), Required: p.Required, Value: spelled(p.Schema.Get("default")),
		}
		if choices := p.Schema.Get("enum"); choices != nil {
			for _, choice := range choices.Items {
				field.Choices = append(field.Choices, spelled(choice))
			}
		}
		fields = append(fields, field)
	}
	return fields
}

// FillForm gives the fields the values that a browser sent under a prefix, and returns them as a payload.
func FillForm(fields []FormField, sent url.Values, prefix string) (payload json.RawMessage, err error) {
	values := workspace.Inputs{}
	for i := range fields {
		field := &fields[i]
		switch field.Value = sent.Get(prefix + field.Name); {
		case field.Type == "boolean": // a box that is not ticked is not sent
			values[field.Name], _ = json.Marshal(field.Value == "true")
		case field.Value == "":
		case field.Type == "string":
			values[field.Name], _ = json.Marshal(field.Value)
		case json.Valid([]byte(field.Value)):
			values[field.Name] = json.RawMessage(field.Value)
		default:
			err = workspace.Refuse(workspace.Invalid, "%s must be of the type %s, written as JSON.", field.Title, field.Type)
		}
	}
	return encode(values), err
}
