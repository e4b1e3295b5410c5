package apps

import (
	"context"
	"encoding/json"
	"slices"

	"headrace/server/internal/schemas"
	"headrace/server/internal/script"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
)

// Inspection is all that can be told of an app without running it.
type Inspection struct {
	Bundle      Bundle           `json:"-"`
	Client      string           `json:"client" doc:"The text of wmill.ts, which declares the app's runnables."`
	Diagnostics []FileDiagnostic `json:"diagnostics"`
}

// Check is Build, and also reads what each runnable takes.
func Check(ctx context.Context, files change.Files, options Options) Inspection {
	r := newReport(files)
	bundle, backend := r.build(ctx, options)
	text := r.signatures(ctx, backend, options)
	return Inspection{bundle, text, r.found}
}

// CheckBackend is the part of Check that Build leaves out.
func CheckBackend(ctx context.Context, files change.Files, options Options) Inspection {
	r := newReport(files)
	text := r.signatures(ctx, BackendOf(files), options)
	return Inspection{Client: text, Diagnostics: r.found}
}

// signatures returns the client.
func (r *report) signatures(ctx context.Context, backend Backend, options Options) string {
	inputs := map[string]json.RawMessage{}
	for _, id := range backend.IDs() {
		if runnable := backend[id]; runnable.Fault == "" {
			inputs[id] = r.schemaOf(ctx, runnable, options)
			r.checkFields(runnable, inputs[id])
		}
	}
	return client(backend, inputs)
}

// schemaOf returns nil if it is not known.
func (r *report) schemaOf(ctx context.Context, runnable Runnable, options Options) json.RawMessage {
	switch {
	case runnable.Path != "" && options.Library != nil:
		schema, err := options.Library(ctx, runnable.Kind, runnable.Path)
		if err != nil {
			r.errorf(runnable.SettingsFile(), runnable.PathSpan(), "unknown-item", "%s", err.Error())
			return nil
		}
		return schema
	case runnable.Path == "" && options.Scripts != nil:
		signature, err := options.Scripts.Signature(ctx, runnable.Language, runnable.Code, script.Main)
		for _, found := range signature.Diagnostics {
			r.add(runnable.CodeFile, found)
		}
		if err != nil {
			r.errorf(runnable.CodeFile, diag.Span{}, "runtime", "%s", err.Error())
		} else if !signature.HasEntry && !diag.HasErrors(signature.Diagnostics) {
			r.errorf(runnable.CodeFile, diag.Span{}, "no-main", "a runnable needs a function named main")
		}
		return signature.Schema
	}
	return nil
}

func (r *report) checkFields(runnable Runnable, schema json.RawMessage) {
	parameters, known := openflow.Parameters(schema)
	if schema == nil || !known {
		return
	}
	file, names := runnable.SettingsFile(), make([]string, len(parameters))
	for i, parameter := range parameters {
		names[i] = parameter.Name
		if parameter.Required && takesResource(parameter) && !runnable.Fixes(parameter.Name) {
			at := file
			if runnable.settings == nil {
				at = runnable.CodeFile
			}
			r.errorf(at, diag.Span{}, "bad-field", "%s is a resource, which a page cannot choose; in %s, write fields: {%s: {type: static, value: \"$res:PATH\"}}",
				parameter.Name, file, parameter.Name)
		}
	}
	for _, entry := range entriesOf(runnable.settings.Get("fields")) {
		name := entry.Key.Text
		at, value := slices.Index(names, name), runnable.Static[name]
		if at < 0 && runnable.Fixes(name) {
			r.unknown(file, entry.Key.Span, "bad-field", diag.Textf("%s has no parameter %q", runnable.ID, name), name, names)
		} else if value != nil && string(value) != "null" && !reference().Match(value) {
			if fault := schemas.Misfit(parameters[at].Schema.JSON(), value); fault != "" {
				r.errorf(file, entry.Value.Span, "bad-field", "this does not fit %s (%s)", name, fault)
			}
		}
	}
}

// reference finds a variable or a resource, whose value is not known until it is used.
var reference = pattern(`"\$(var|res|jsonvar):`)
