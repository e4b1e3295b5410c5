package author

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"headrace/shared/yamltext"
)

func isReference(text string) bool {
	return strings.HasPrefix(text, "$res:") || strings.HasPrefix(text, "$var:") || strings.HasPrefix(text, "$jsonvar:")
}

func javascript(expression string) *node {
	return with(with(mapping(), "type", yamltext.Text("javascript")), "expr", yamltext.Text(expression))
}

func static(value *node) *node {
	return with(with(mapping(), "type", yamltext.Text("static")), "value", value)
}

// fullTransform reads an input as a model wrote it. Text is JavaScript, and a constant becomes one that a form can show.
func fullTransform(written *node) *node {
	switch {
	case slices.Contains([]string{"static", "javascript", "ai"}, written.Get("type").Scalar()):
		return written
	case !written.Is(yamltext.String) && readsRun(written.JSON()):
		return javascript("(" + objectLiteral(written) + ")")
	case !written.Is(yamltext.String):
		return static(written)
	}
	text := strings.TrimSpace(written.Value)
	var constant string
	switch {
	// As JavaScript, a bare 2026-01-31 would be a subtraction.
	case text == "", isReference(text), regexp.MustCompile(`^\d[\w:./+-]*$`).MatchString(text):
		return static(yamltext.Text(written.Value))
	case text[0] == '"' && json.Unmarshal([]byte(text), &constant) == nil:
		return static(yamltext.Text(constant))
	case regexp.MustCompile(`^'[^'\\]*'$`).MatchString(text):
		return static(yamltext.Text(text[1 : len(text)-1]))
	}
	return javascript(written.Value)
}

func readsRun(text string) bool {
	return regexp.MustCompile(`\b((results|flow_input|flow_env|resume)[.?\[]|previous_result\b)`).MatchString(text)
}

// objectLiteral spells as JavaScript a list or mapping with expressions in it, which YAML has taken for its own.
func objectLiteral(n *node) string {
	if !readsRun(n.JSON()) {
		return n.JSON()
	}
	var parts []string
	for _, e := range n.Entries {
		if part := objectLiteral(e.Value); n.Is(yamltext.Mapping) {
			parts = append(parts, yamltext.Text(e.Key).JSON()+": "+part)
		} else {
			parts = append(parts, part)
		}
	}
	switch n.Kind {
	case yamltext.Mapping:
		return "{" + strings.Join(parts, ", ") + "}"
	case yamltext.Sequence:
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		return n.Value
	}
}
