package jobs

import (
	"headrace/server/internal/schemas"
	"headrace/server/internal/workspace"
	"headrace/shared/yamltext"
)

// FormFilling says whether a model may fill in an item's run form, and how.
type FormFilling struct {
	Enabled      bool   `json:"enabled"`
	Instructions string `json:"instructions,omitempty" maxLength:"8000"`
}

// SettingsEdit is what a form does to a script.yaml or a flow.yaml. A setting that is left out is only read.
type SettingsEdit struct {
	Text        string       `json:"text"`
	Summary     *string      `json:"summary,omitempty"`
	FormFilling *FormFilling `json:"form_filling,omitempty"`
}

// EditedSettings is a file with what it says.
type EditedSettings struct {
	Text        string      `json:"text"`
	Summary     string      `json:"summary"`
	FormFilling FormFilling `json:"form_filling"`
}

// EditSettings changes some settings, and keeps the file's other bytes. It stores nothing.
func EditSettings(edit SettingsEdit) (EditedSettings, error) {
	document, err := yamltext.Parse(edit.Text)
	if err != nil {
		return EditedSettings{}, workspace.Refuse(workspace.Invalid, "The settings are not YAML: %s.", err)
	}
	root, filling := document.Root, []string{"schema", schemas.FillingKeyword}
	if !root.IsNull() && !root.Is(yamltext.Mapping) {
		return EditedSettings{}, workspace.Refuse(workspace.Invalid, "The settings must be lines of name: value.")
	}
	if edit.Summary != nil {
		root = root.Set([]string{"summary"}, yamltext.Text(*edit.Summary))
	}
	switch {
	case edit.FormFilling == nil:
	case edit.FormFilling.Enabled:
		root = root.Set(filling, yamltext.Text(edit.FormFilling.Instructions))
	case root.Get(filling...) != nil && len(root.Get("schema").Members()) == 1:
		root = root.Set([]string{"schema"}, nil)
	default:
		root = root.Set(filling, nil)
	}
	text, err := document.Write(root)
	if err != nil {
		return EditedSettings{}, workspace.Refuse(workspace.Invalid, "The settings could not be changed: %s.", err)
	}
	instructions := root.Get(filling...)
	return EditedSettings{text, root.Get("summary").Scalar(), FormFilling{instructions.Is(yamltext.String), instructions.Scalar()}}, nil
}
