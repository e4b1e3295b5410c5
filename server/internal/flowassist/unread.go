package flowassist

import (
	"encoding/json"
	"slices"
	"strings"

	"headrace/shared/change"
	"headrace/shared/lang"
	"headrace/shared/openflow"
)

// withoutUnread removes the workflow's inputs that were read before an edit, and are no longer.
func (s *Spot) withoutUnread(files change.Files) (change.Files, error) {
	flow, _ := openflow.Parse(files)
	stillRead := inputsRead(flow)
	if flow.Preprocessor != nil || slices.Contains(stillRead, "") {
		return files, nil
	}
	var set []lang.SetField
	var unread []string
	for _, name := range inputsRead(s.flow) {
		// A concurrency key reads an input as $args[name].
		if flow.Root.Get("schema", "properties", name) != nil && !slices.Contains(stillRead, name) && !strings.Contains(flow.Text, "$args["+name) {
			set, unread = append(set, lang.SetField{Path: []string{"schema", "properties", name}}), append(unread, name)
		}
	}
	if set == nil {
		return files, nil
	}
	for _, key := range []string{"required", "order"} {
		if names := schemaNames(flow, key); names != nil {
			listed, _ := json.Marshal(slices.DeleteFunc(names, func(name string) bool { return slices.Contains(unread, name) }))
			set = append(set, lang.SetField{Path: []string{"schema", key}, Value: string(listed)})
		}
	}
	edited, err := lang.EditWorkflow(lang.WorkflowEditRequest{Files: files, Set: set})
	return edited.Files, err
}

// inputsRead holds "" if an expression reads all the inputs at once.
func inputsRead(flow *openflow.Flow) (names []string) {
	for _, expression := range flow.Expressions() {
		for _, reference := range expression.References() {
			if reference.Name == "flow_input" && !slices.Contains(names, reference.Member) {
				names = append(names, reference.Member)
			}
		}
	}
	return names
}

// schemaNames returns a list of the workflow's inputs, such as the required ones. It is nil for what is no list of names.
func schemaNames(flow *openflow.Flow, key string) (names []string) {
	if list := flow.Root.Get("schema", key); list != nil {
		_ = json.Unmarshal(list.JSON(), &names)
	}
	return names
}
