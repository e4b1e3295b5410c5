package apps

import (
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
)

// Settings are what raw_app.yaml says.
type Settings struct {
	Summary string
	// Public asks that anyone may open the app, with no login.
	Public bool
	// CustomPath takes the place of the app's id in its address.
	CustomPath string
}

// A custom path starts with a letter, so that it is never an id.
var customPath = pattern(`^[A-Za-z][\w-]{0,63}(/[\w-]{1,64}){0,3}$`)

// SettingsOf takes what is valid from a file that may be half typed.
func SettingsOf(files change.Files) Settings { return newReport(files).settings() }

func (r *report) settings() Settings {
	root := r.mapping(SettingsFile)
	settings := Settings{Summary: textOf(root.Get("summary"))}
	if public := root.Get("public"); !public.IsNull() && public.Kind != openflow.Bool {
		r.errorf(SettingsFile, public.Span, "bad-setting", "public must be true or false")
	} else {
		settings.Public = textOf(public) == "true"
	}
	if custom := root.Get("custom_path"); customPath().MatchString(textOf(custom)) {
		settings.CustomPath = custom.Text
	} else if textOf(custom) != "" {
		r.errorf(SettingsFile, custom.Span, "bad-setting", "custom_path must start with a letter and hold only letters, digits, _, - and /, as in sales/monthly")
	}
	if table := root.Get("data", "datatable"); textOf(table) != "" {
		r.add(SettingsFile, diag.Diagnostic{
			Code: "ignored", Severity: diag.Warning, Span: table.Span, Message: diag.Textf("Headrace has no data tables, so this is ignored"),
		})
	}
	return settings
}
