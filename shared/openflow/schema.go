package openflow

import (
	"encoding/json"
	"slices"
)

// Parameter is a property of the JSON Schema that describes a workflow's inputs, a script's
// arguments or an approval's form.
type Parameter struct {
	Name     string
	Required bool            // and it has no default
	Default  json.RawMessage // nil if it has none
	Schema   *Node
}

// Parameters lists a schema's properties. It returns false if the schema does not say which there are.
func Parameters(schema json.RawMessage) (parameters []Parameter, known bool) {
	root, _ := ParseYAML(string(schema))
	properties := root.Get("properties")
	if properties.IsNull() {
		return nil, false
	}
	var required []*Node
	if node := root.Get("required"); node != nil {
		required = node.Items
	}
	for _, entry := range properties.Entries {
		p := Parameter{Name: entry.Key.Text, Schema: entry.Value}
		if value := entry.Value.Get("default"); !value.IsNull() {
			p.Default = value.JSON()
		}
		p.Required = p.Default == nil && slices.ContainsFunc(required, func(n *Node) bool { return n.Text == p.Name })
		parameters = append(parameters, p)
	}
	return parameters, true
}

func parameterNames(parameters []Parameter) []string {
	names := make([]string, len(parameters))
	for i, p := range parameters {
		names[i] = p.Name
	}
	return names
}
