package apps

import (
	"cmp"
	"errors"
	"strings"

	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// AppSettings are what raw_app.yaml says.
type AppSettings struct {
	Summary    string `json:"summary" maxLength:"500"`
	Public     bool   `json:"public" doc:"Anyone may open the app, with no login."`
	CustomPath string `json:"custom_path" doc:"Takes the place of the app's id in its address."`
}

// A custom path starts with a letter, so that it is never an id.
var customPath = pattern(`^[A-Za-z][\w-]{0,63}(/[\w-]{1,64}){0,3}$`)

// SettingsOf takes what is valid from a file that may be half typed.
func SettingsOf(files change.Files) AppSettings { return newReport(files).settings() }

func (r *report) settings() AppSettings {
	root := r.mapping(SettingsFile)
	settings := AppSettings{Summary: root.Get("summary").Scalar()}
	if public := root.Get("public"); !public.IsNull() && public.Kind != openflow.Bool {
		r.errorf(SettingsFile, public.Span, "bad-setting", "public must be true or false")
	} else {
		settings.Public = public.Scalar() == "true"
	}
	if custom := root.Get("custom_path"); customPath().MatchString(custom.Scalar()) {
		settings.CustomPath = custom.Text
	} else if custom.Scalar() != "" {
		r.errorf(SettingsFile, custom.Span, "bad-setting", "custom_path must start with a letter and hold only letters, digits, _, - and /, as in sales/monthly")
	}
	if table := root.Get("data", "datatable"); table.Scalar() != "" {
		r.add(SettingsFile, diag.Diagnostic{
			Code: "ignored", Severity: diag.Warning, Span: table.Span, Message: diag.Textf("Headrace has no data tables, so this is ignored"),
		})
	}
	return settings
}

// Write returns the text of raw_app.yaml with these settings, and all else as it was.
func (s AppSettings) Write(text string) (string, error) {
	if blankYAML().MatchString(text) {
		text += "\nsummary: \"\"\n"
	}
	document, err := yamltext.Parse(strings.TrimPrefix(text, "\n"))
	if err != nil {
		return "", err
	}
	root := document.Root.Put([]string{"summary"}, yamltext.Text(s.Summary))
	if s.Public || root.Get("public") != nil {
		root = root.Put([]string{"public"}, yamltext.Bool(s.Public))
	}
	if s.CustomPath != "" || root.Get("custom_path") != nil {
		root = root.Put([]string{"custom_path"}, yamltext.Text(s.CustomPath))
	}
	text, err = document.Write(root)
	r := newReport(change.Files{SettingsFile: text})
	if r.settings(); Errors(r.found) != nil {
		err = cmp.Or(err, errors.New(Errors(r.found)[0].Message))
	}
	return text, err
}
