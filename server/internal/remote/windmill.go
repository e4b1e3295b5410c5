package remote

import (
	"maps"
	"slices"
	"strings"

	"headrace/server/internal/apps"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

const variableFile, scheduleFile = "variable.yaml", "schedule.yaml"

// spelled gives an item's files the names that the folder has for them already, or else those that its settings ask for.
func (f folder) spelled(key itemKey, old localItem, files change.Files) change.Files {
	stem, named := escapePath(key.Path), change.Files{}
	for name, text := range files {
		for dotted, undotted := range map[string]string{workflowSuffix: undottedWorkflowSuffix, apps.FolderSuffix: apps.UndottedSuffix} {
			rest, inside := strings.CutPrefix(name, stem+dotted+"/")
			if inside && (old.names == nil && f.NonDottedPaths || old.names != nil && strings.HasPrefix(old.names[0], stem+undotted+"/")) {
				name = stem + undotted + "/" + rest
			}
		}
		for _, runtime := range typeScriptRuntimes {
			if other := stem + runtime + ".ts"; name == stem+".ts" && slices.Contains(old.names, other) {
				name = other
			}
		}
		named[name] = text
	}
	return named
}

// edited returns an item's files with one of them changed. A file that is not YAML is for the server to refuse.
func edited(files change.Files, name string, edit func(*yamltext.Node) *yamltext.Node) change.Files {
	document, err := yamltext.Parse(files[name])
	if err != nil || !document.Root.Is(yamltext.Mapping) {
		return files
	}
	root := edit(document.Root)
	text, err := document.Write(root)
	if err != nil || root == document.Root {
		return files
	}
	files = maps.Clone(files)
	files[name] = text
	return files
}

// withoutSecret empties a secret's value, which Windmill writes encrypted with a key of its own.
func withoutSecret(files change.Files) change.Files {
	return edited(files, variableFile, func(root *yamltext.Node) *yamltext.Node {
		if root.Get("is_secret").Scalar() != "true" || root.Get("value").IsNull() {
			return root
		}
		return root.Set([]string{"value"}, yamltext.Text(""))
	})
}

// complete writes out the settings that Headrace has defaults for and Windmill requires. The meaning stays the same.
func complete(kind workspace.Kind, files change.Files) change.Files {
	switch kind {
	case workspace.WorkflowKind:
		return edited(files, openflow.File, func(root *yamltext.Node) *yamltext.Node {
			return within(orElse(root, "summary", yamltext.Text("")), "value", completeSteps)
		})
	case workspace.ScheduleKind:
		return edited(files, scheduleFile, func(root *yamltext.Node) *yamltext.Node {
			root = orElse(orElse(root, "timezone", yamltext.Text("UTC")), "enabled", yamltext.Bool(true))
			return orElse(root, "is_flow", yamltext.Bool(root.Get("kind").Scalar() == string(workspace.WorkflowKind)))
		})
	}
	return files
}

func orElse(n *yamltext.Node, key string, value *yamltext.Node) *yamltext.Node {
	if !n.Get(key).IsNull() {
		return n
	}
	return n.Set([]string{key}, value)
}

// within edits the mapping under a key, or each in the list there.
func within(n *yamltext.Node, key string, edit func(*yamltext.Node) *yamltext.Node) *yamltext.Node {
	switch value := n.Get(key); {
	case value.Is(yamltext.Mapping):
		return n.Set([]string{key}, edit(value))
	case value.Is(yamltext.Sequence):
		items := slices.Clone(value.Entries)
		for i, item := range items {
			items[i] = item.Holding(edit(item.Value))
		}
		return n.Set([]string{key}, value.WithEntries(yamltext.Sequence, items))
	}
	return n
}

// completeSteps is for anything that holds a list of steps: a workflow, a loop or a branch.
func completeSteps(n *yamltext.Node) *yamltext.Node {
	n = orElse(n, "modules", yamltext.List())
	for _, key := range []string{"modules", "failure_module", "preprocessor_module"} {
		n = within(n, key, completeStep)
	}
	return n
}

func completeStep(step *yamltext.Node) *yamltext.Node {
	return within(withoutNulls(step), "value", func(value *yamltext.Node) *yamltext.Node {
		switch value = withoutNulls(value); value.Get("type").Scalar() {
		case "rawscript", "script", "flow":
			return orElse(value, "input_transforms", &yamltext.Node{Kind: yamltext.Mapping})
		case "aiagent":
			return within(value, "tools", completeStep)
		case "forloopflow", "whileloopflow":
			return completeSteps(orElse(value, "skip_failures", yamltext.Bool(false)))
		case "branchone":
			value = within(orElse(value, "default", yamltext.List()), "default", completeStep)
			fallthrough
		case "branchall":
			return within(orElse(value, "branches", yamltext.List()), "branches", completeSteps)
		}
		return value
	})
}

// withoutNulls drops the settings that are null, which means unset here and is refused there.
func withoutNulls(n *yamltext.Node) *yamltext.Node {
	for _, entry := range n.Members() {
		if entry.Value.IsNull() {
			n = n.Set([]string{entry.Key}, nil)
		}
	}
	return n
}
