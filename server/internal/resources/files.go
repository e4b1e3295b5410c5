package resources

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"headrace/server/internal/workspace"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// The one file of each kind.
const (
	variableFile = "variable.yaml"
	ResourceFile = "resource.yaml"

	blankVariable = "value: \"\"\ndescription: \"\"\nis_secret: false\n"
	blankResource = "resource_type: \"\"\ndescription: \"\"\nvalue:\n"
)

// Variable is a named text.
type Variable struct {
	Path        string  `json:"path"`
	Value       *string `json:"value,omitempty" maxLength:"1000000" doc:"A secret's is never returned. Left out, the value stays as it is."`
	Secret      bool    `json:"secret,omitempty"`
	Description string  `json:"description,omitempty" maxLength:"2000"`
}

// Resource is a typed value, such as how to reach a database.
type Resource struct {
	Path        string          `json:"path"`
	Type        string          `json:"type" maxLength:"100" doc:"One of the built-in types, or any other name."`
	Value       json.RawMessage `json:"value" doc:"A string in it may be a reference: $var:PATH, $jsonvar:PATH or $res:PATH."`
	Description string          `json:"description,omitempty" maxLength:"2000"`
}

// variableText is what a variable's file holds.
type variableText struct {
	Value, Description string
	IsSecret           bool
	// Changed makes a new value of a secret a new version, though no file holds it.
	Changed string
}

func parse(name, text string) (*openflow.Node, error) {
	root, fault := openflow.ParseYAML(text)
	switch {
	case fault != nil: // its message may quote a value
		line := strings.Count(text[:min(fault.Span.Start, len(text))], "\n") + 1
		return nil, workspace.Refuse(workspace.Invalid, "%s is not valid YAML near line %d.", name, line)
	case root == nil || root.Kind != openflow.Map:
		return nil, workspace.Refuse(workspace.Invalid, "%s must be a mapping of fields.", name)
	}
	return root, nil
}

func textOf(node *openflow.Node) string {
	if node.IsNull() {
		return ""
	}
	if node.Kind == openflow.Map || node.Kind == openflow.List {
		return string(node.JSON())
	}
	return node.Text
}

func parseVariable(name, text string) (variableText, error) {
	root, err := parse(name, text)
	if err != nil {
		return variableText{}, err
	}
	// Anything but a plain no could be meant as a secret, and must not be taken for an open value.
	secret := root.Get("is_secret")
	if !secret.IsNull() && secret.Kind != openflow.Bool {
		return variableText{}, workspace.Refuse(workspace.Invalid, "In %s, is_secret must be true or false.", name)
	}
	value := textOf(root.Get("value"))
	if node := root.Get("value"); !node.IsNull() && node.Kind == openflow.Number && !node.Alias {
		value = text[node.Span.Start:node.Span.End] // as written: 007 and 1.10 are texts here
	}
	return variableText{
		Value: value, IsSecret: textOf(secret) == "true", Description: textOf(root.Get("description")), Changed: textOf(root.Get("secret_changed")),
	}, nil
}

func parseResource(name, text string) (Resource, *openflow.Node, error) {
	root, err := parse(name, text)
	if err != nil {
		return Resource{}, nil, err
	}
	value := root.Get("value")
	parsed := Resource{Type: textOf(root.Get("resource_type")), Value: value.JSON(), Description: textOf(root.Get("description"))}
	if value == nil {
		parsed.Value = json.RawMessage("null")
	}
	return parsed, value, nil
}

func (v variableText) render(old string) (string, error) {
	fields := map[string]any{"value": v.Value, "description": v.Description, "is_secret": v.IsSecret}
	if v.Changed != "" {
		fields["secret_changed"] = v.Changed
	}
	return render(cmp.Or(old, blankVariable), fields)
}

func (r Resource) render(old string) (string, error) {
	return render(cmp.Or(old, blankResource), map[string]any{"resource_type": r.Type, "description": r.Description, "value": r.Value})
}

// render keeps the comments and the layout of the text that it replaces.
func render(old string, fields map[string]any) (string, error) {
	encoded, err := json.Marshal(fields)
	if err != nil {
		return "", err
	}
	root, rootErr := yamltext.FromJSON(string(encoded))
	document, err := yamltext.Parse(old)
	if err := errors.Join(rootErr, err); err != nil {
		return "", err
	}
	text, err := document.Write(document.Root.Becoming(root))
	if errors.Is(err, yamltext.ErrLayout) {
		return string(encoded) + "\n", nil
	}
	return text, err
}
