// Package apps reads, checks and bundles the files of an app, which are those of Windmill's raw apps.
// It needs no server: package apphost is what deploys and runs them.
package apps

import (
	"embed"
	"io/fs"
	"regexp"
	"sync"

	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/lang"
	"headrace/shared/openflow"
)

// The files that mean something by their names.
const (
	SettingsFile = "raw_app.yaml"
	PackageFile  = "package.json"
	// LockFile and ClientFile are written at each deploy.
	LockFile   = "package.lock"
	ClientFile = "wmill.ts"
	// BackendFolder holds what runs on the server, none of which reaches a browser.
	BackendFolder = "backend/"
)

//go:embed starter
var starter embed.FS

// Starter returns the files of a new app.
func Starter() change.Files {
	folder, _ := fs.Sub(starter, "starter") // it is embedded
	files, _ := readAll(folder)
	return files
}

// FileDiagnostic is a finding in one of an app's files.
type FileDiagnostic struct {
	File string `json:"file" doc:"It may be one that is missing."`
	lang.Diagnostic
	// Found is the same with its span in bytes.
	Found diag.Diagnostic `json:"-"`
}

// String gives the file, the line and the message.
func (d FileDiagnostic) String() string {
	text := diag.Textf("%s:%s: %s", d.File, d.Line, d.Message).String()
	if d.Hint != "" {
		text += " (" + d.Hint + ")"
	}
	return text
}

// Errors leaves out the warnings.
func Errors(found []FileDiagnostic) (errors []FileDiagnostic) {
	for _, d := range found {
		if d.Severity == diag.Error {
			errors = append(errors, d)
		}
	}
	return errors
}

const mostDiagnostics = 100

// report gathers diagnostics.
type report struct {
	files change.Files
	found []FileDiagnostic
}

func newReport(files change.Files) *report { return &report{files: files, found: []FileDiagnostic{}} }

func (r *report) add(file string, found diag.Diagnostic) {
	if len(r.found) < mostDiagnostics || found.Severity == diag.Error && Errors(r.found) == nil {
		r.found = append(r.found, FileDiagnostic{file, lang.Diagnostics(r.files[file], []diag.Diagnostic{found})[0], found})
	}
}

func (r *report) errorf(file string, at diag.Span, code, format string, args ...any) {
	r.add(file, diag.Diagnostic{Code: code, Severity: diag.Error, Span: at, Message: diag.Textf(format, args...)})
}

// unknown reports a name that is not among the known ones, with the nearest of them.
func (r *report) unknown(file string, at diag.Span, code string, message diag.Text, name string, known []string) {
	found := diag.Diagnostic{Code: code, Severity: diag.Error, Span: at, Message: message}
	if nearest := diag.Nearest(name, known); nearest >= 0 {
		found.Hint = diag.Textf("did you mean %q?", known[nearest])
	}
	r.add(file, found)
}

// mapping reads a file of YAML or JSON fields. It returns nil for one that is missing or empty, too.
func (r *report) mapping(file string) *openflow.Node {
	root, fault := openflow.ParseYAML(r.files[file])
	switch {
	case blankYAML().MatchString(r.files[file]):
	case fault != nil:
		r.add(file, fault.Diagnostic)
	case root.IsNull():
	case root.Kind != openflow.Map:
		r.errorf(file, root.Span, "syntax", "%s must be a mapping of fields", file)
	default:
		return root
	}
	return nil
}

func spanOf(node *openflow.Node) diag.Span {
	if node == nil {
		return diag.Span{}
	}
	return node.Span
}

func entriesOf(node *openflow.Node) []openflow.Entry {
	if node == nil {
		return nil
	}
	return node.Entries
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var blankYAML = pattern(`^(\s|#.*)*$`)
