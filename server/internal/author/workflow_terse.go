package author

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headrace/shared/change"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// A model reads and writes OpenFlow less its wrapping: the fields of each `value` stand beside it, an inline
// script needs no type, and an input is its expression alone. This file makes that form; workflow_revise.go undoes it.

type node = yamltext.Node

const inputsKey = "input_transforms"

// valueKeys are the fields of a step that OpenFlow keeps under `value`, and optionKeys the others.
func valueKeys() []string {
	return strings.Fields(`type tool_type language path hash name is_trigger input_transforms content iterator parallel parallelism skip_failures
		modules branches default tools resource_path include_tools exclude_tools agent tool_inputs
		concurrent_limit concurrency_time_window_s custom_concurrency_key lock tag assets`)
}

func optionKeys() []string {
	return strings.Fields(`id summary description instructions skip_if mock retry continue_on_error stop_after_if stop_after_all_iters_if
		sleep timeout cache_ttl suspend delete_after_secs`)
}

// flowKeys are the fields of a workflow's `value`.
func flowKeys() []string {
	return strings.Fields(`preprocessor_module modules failure_module flow_env skip_expr early_return same_worker
		concurrent_limit concurrency_time_window_s concurrency_key cache_ttl delete_after_secs`)
}

func isBody(key string) bool    { return key == "modules" || key == "default" || key == "tools" }
func isHandler(key string) bool { return key == "failure_module" || key == "preprocessor_module" }

func isTransform(key string) bool {
	return key == "iterator" || key == "parallelism" || key == "sleep" || key == "timeout"
}

func mapping() *node { return &node{Kind: yamltext.Mapping} }

func with(n *node, key string, value *node) *node { return n.Set([]string{key}, value) }

// terse writes the form that a model sees.
type terse struct {
	files change.Files
	// longest, if set, is the size of code from which only a mark is shown.
	longest int
}

func (t terse) flow(root *node) *node {
	shown := mapping()
	for _, key := range []string{"summary", "description"} {
		if root.Get(key).Scalar() != "" {
			shown = with(shown, key, root.Get(key))
		}
	}
	if schema := root.Get("schema"); len(schema.Get("properties").Members()) > 0 {
		shown = with(shown, "schema", with(with(with(schema, "$schema", nil), "order", nil), "type", nil))
	}
	for _, key := range flowKeys() {
		switch value := root.Get("value", key); {
		case value.IsNull():
		case isHandler(key):
			shown = with(shown, key, t.step(value))
		case isBody(key):
			shown = with(shown, key, t.steps(value))
		default:
			shown = with(shown, key, value)
		}
	}
	return shown
}

func (t terse) steps(list *node) *node {
	var shown []*node
	for _, item := range list.Items() {
		shown = append(shown, t.step(item.Value))
	}
	return yamltext.List(shown...)
}

func (t terse) step(step *node) *node {
	shown := mapping()
	for _, e := range flattened(step).Members() {
		value := t.field(step, e.Key)
		switch {
		case value == nil:
			continue
		case isBody(e.Key):
			value = t.steps(value)
		case e.Key == "branches":
			var branches []*node
			for _, branch := range value.Items() {
				branches = append(branches, with(branch.Value, "modules", t.steps(branch.Value.Get("modules"))))
			}
			value = yamltext.List(branches...)
		}
		shown = with(shown, e.Key, value)
	}
	return shown
}

// field returns one of a step's fields as it is shown, or nil if it is not. What a model is not shown, it cannot lose.
func (t terse) field(step *node, key string) *node {
	value := step.Get(pathOf(key)...)
	switch {
	case value.IsNull(), key == "lock", key == "tag", key == "assets", key == "type" && value.Scalar() == string(openflow.RawScript):
		return nil
	case key == "summary" && value.Scalar() == "", !slices.Contains(valueKeys(), key) && !slices.Contains(optionKeys(), key):
		return nil
	case key == "mock": // its value is often a real result
		return with(value, "return_value", nil)
	case key == "content":
		code := t.code(step)
		if t.longest > 0 && len(code) > t.longest {
			code = fmt.Sprintf("<code of %s, %d lines>", step.Get("id").Scalar(), strings.Count(code, "\n")+1)
		}
		return yamltext.Text(code)
	case key == inputsKey:
		inputs := mapping()
		for _, e := range value.Members() {
			inputs = with(inputs, e.Key, terseTransform(e.Value))
		}
		if len(inputs.Members()) == 0 {
			return nil
		}
		return inputs
	case isTransform(key):
		return terseTransform(value)
	}
	return value
}

func (t terse) code(step *node) string {
	content := step.Get("value", "content").Scalar()
	if name, isFile := openflow.InlineFile(content); isFile {
		return t.files[name]
	}
	return content
}

func pathOf(key string) []string {
	if slices.Contains(valueKeys(), key) {
		return []string{"value", key}
	}
	return []string{key}
}

// flattened puts the fields of a step's or a workflow's `value` in its place, if it has one.
func flattened(n *node) *node {
	flat := mapping()
	for _, e := range n.Members() {
		members := []*yamltext.Entry{e}
		if e.Key == "value" && e.Value.Is(yamltext.Mapping) {
			members = e.Value.Members()
		}
		for _, member := range members {
			flat = with(flat, member.Key, member.Value)
		}
	}
	return flat
}

// terseTransform returns the shortest form that fullTransform reads back the same, or nil for an input that is not set.
func terseTransform(transform *node) *node {
	value := transform.Get("value")
	if transform.Get("type").Scalar() == "static" && value == nil {
		return nil
	}
	for _, short := range []*node{cmp.Or(transform.Get("expr"), value, transform), yamltext.Text(value.JSON())} {
		if yamltext.Equal(fullTransform(short), transform) && (short.Value != value.Scalar() || !value.Is(yamltext.String) || isReference(short.Value)) {
			return short
		}
	}
	return transform
}

// render writes a tree with none of the comments or the layout that it was read with.
func render(root *node) (string, error) {
	fresh, err := yamltext.FromJSON(root.JSON())
	if err != nil {
		return "", err
	}
	empty, _ := yamltext.Parse("") // an empty text is YAML
	return empty.Write(fresh)
}
