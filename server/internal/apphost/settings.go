package apphost

import (
	"headrace/server/internal/apps"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// AppSettingsText is raw_app.yaml, as text and as a form.
type AppSettingsText struct {
	Text     string            `json:"text"`
	Settings *apps.AppSettings `json:"settings,omitempty" doc:"In a request, what to write into the text."`
}

// Settled returns the text and the settings in agreement. The settings win, if there are any.
func (t AppSettingsText) Settled() (_ AppSettingsText, err error) {
	if t.Settings != nil {
		if t.Text, err = t.Settings.Write(t.Text); err != nil {
			return t, workspace.Refuse(workspace.Invalid, "In %s, %s.", apps.SettingsFile, err)
		}
	}
	return AppSettingsText{t.Text, new(apps.SettingsOf(change.Files{apps.SettingsFile: t.Text}))}, nil
}
