package schedule

import (
	"encoding/json"

	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/yamltext"
)

// SpecEdit is what a form does to a schedule's or a webhook's file.
type SpecEdit struct {
	Kind  workspace.Kind  `json:"kind" enum:"schedule,trigger"`
	Files change.Files    `json:"files,omitempty" doc:"Left out for a new one."`
	Set   json.RawMessage `json:"set,omitempty" doc:"An object of the settings to change; null removes one. Without it the file is only read."`
}

// EditedSpec is a file with what it says.
type EditedSpec struct {
	Files change.Files `json:"files"`
	Spec  Spec         `json:"spec"`
}

// Edit changes some settings, and keeps the others and the comments. It stores nothing.
func Edit(edit SpecEdit) (EditedSpec, error) {
	name := fileOf(edit.Kind)
	if edit.Set == nil { // a draft may be unfinished
		spec, err := decodeSpec(edit.Kind, edit.Files[name])
		return EditedSpec{edit.Files, spec}, faultIn(name, err)
	}
	settings, err := yamltext.FromJSON(string(edit.Set))
	if err != nil || !settings.Is(yamltext.Mapping) {
		return EditedSpec{}, workspace.Refuse(workspace.Invalid, "The settings to change must be an object.")
	}
	document, err := yamltext.Parse(edit.Files[name])
	if err != nil {
		return EditedSpec{}, faultIn(name, err)
	}
	root := document.Root
	for _, setting := range settings.Members() {
		if path := []string{setting.Key}; setting.Value.IsNull() {
			root = root.Set(path, nil)
		} else {
			root = root.Set(path, root.Get(path...).Becoming(setting.Value))
		}
	}
	text, err := document.Write(root)
	if err != nil {
		return EditedSpec{}, faultIn(name, err)
	}
	files := change.Files{name: text}
	spec, err := ParseSpec(edit.Kind, files)
	return EditedSpec{files, spec}, err
}
