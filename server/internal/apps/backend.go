package apps

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"headrace/server/internal/script"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
)

// The kinds of item that an app can run.
const (
	Script   = "script"
	Workflow = "workflow"
	Pipeline = "pipeline"
)

// kindsByType has Windmill's words too.
var kindsByType = map[string]string{"script": Script, "flow": Workflow, "workflow": Workflow, "pipeline": Pipeline}

// Runnable is one thing that an app's front end may call.
type Runnable struct {
	ID, Kind string
	// Path names a deployed item. An inline script has the four after it instead.
	Path                           string
	CodeFile, Language, Code, Lock string
	// Static and Context are the arguments that the page cannot choose: values, and the names of facts about the viewer.
	Static  map[string]json.RawMessage
	Context map[string]string
	// Fault is set for one whose files are wrong. It must not run, since what they fix is not known.
	Fault string

	settings *openflow.Node
}

// Backend has an app's runnables by id.
type Backend map[string]Runnable

// IDs are in order.
func (b Backend) IDs() []string { return slices.Sorted(maps.Keys(b)) }

// SettingsFile may be missing for an inline script.
func (r Runnable) SettingsFile() string { return BackendFolder + r.ID + ".yaml" }

// LockFile pins an inline script's packages.
func (r Runnable) LockFile() string { return BackendFolder + r.ID + ".lock" }

// PathSpan is where SettingsFile has Path.
func (r Runnable) PathSpan() diag.Span { return spanOf(r.settings.Get("path")) }

// Fixes reports whether an argument is not the page's to give.
func (r Runnable) Fixes(name string) bool { return r.Static[name] != nil || r.Context[name] != "" }

// BackendOf reads the backend folder. Check tells what is wrong with it.
func BackendOf(files change.Files) Backend { return newReport(files).backend() }

var runnableID = pattern(`^[A-Za-z_][\w-]{0,99}$`)

func (r *report) backend() Backend {
	filesByID := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(r.files)) {
		name, inside := strings.CutPrefix(file, BackendFolder)
		id, extension, _ := strings.Cut(name, ".")
		_, isCode := script.LanguageOf(name)
		switch {
		case !inside, extension == "lock", path.Ext(name) == ".md":
		case !runnableID().MatchString(id):
			r.errorf(file, diag.Span{}, "bad-runnable", "a runnable lies right in %s, and its name holds only letters, digits, _ and -", BackendFolder)
		case !isCode && extension != "yaml":
			r.errorf(file, diag.Span{}, "bad-runnable", "a runnable is a script, such as %s.ts or %s.py, or is named by %s.yaml", id, id, id)
			filesByID[id] = append(filesByID[id], file)
		default:
			filesByID[id] = append(filesByID[id], file)
		}
	}
	backend := Backend{}
	for _, id := range slices.Sorted(maps.Keys(filesByID)) {
		own := newReport(r.files)
		runnable := own.runnable(id, filesByID[id])
		for _, found := range own.found {
			r.add(found.File, found.Found)
			runnable.Fault = found.String()
		}
		backend[id] = runnable
	}
	return backend
}

func (r *report) runnable(id string, names []string) Runnable {
	runnable := Runnable{ID: id, Kind: Script}
	file := runnable.SettingsFile()
	for _, name := range names {
		language, isCode := script.LanguageOf(name)
		switch {
		case isCode && runnable.CodeFile == "":
			runnable.CodeFile, runnable.Lock = name, r.files[runnable.LockFile()]
			runnable.Language, runnable.Code = language.Name, r.files[name]
		case isCode:
			r.errorf(name, diag.Span{}, "bad-runnable", "the runnable %s already has its code in %s", id, runnable.CodeFile)
		case name != file:
			runnable.Fault = name + " is neither a script nor " + file
		}
	}
	root := r.mapping(file)
	if runnable.settings = root; len(r.found) > 0 {
		return runnable
	}
	typeNode := root.Get("type")
	if typeNode.Scalar() == "path" {
		typeNode = root.Get("runType")
	}
	switch kind, named := kindsByType[typeNode.Scalar()], typeNode.Scalar(); {
	case kind != "" && runnable.CodeFile != "":
		r.errorf(file, spanOf(typeNode), "bad-runnable", "%s is both a deployed %s and the code in %s; delete one", id, kind, runnable.CodeFile)
	case kind != "" && root.Get("path").Scalar() == "":
		r.errorf(file, spanOf(typeNode), "bad-runnable", "say which %s to run, as in `path: f/sales/monthly`", kind)
	case kind != "":
		runnable.Kind, runnable.Path = kind, root.Get("path").Scalar()
	case named == "hubscript":
		r.errorf(file, spanOf(typeNode), "bad-runnable", "a script is not run from a hub; put its code in a file such as %s.ts, and make the type inline", BackendFolder+id)
	case named != "" && named != "inline":
		r.errorf(file, spanOf(typeNode), "bad-runnable", "type is inline, script, flow or pipeline; not %q", named)
	case runnable.CodeFile == "":
		r.errorf(file, spanOf(typeNode), "bad-runnable", "%s needs code, such as %s.ts, or a type (script, flow or pipeline) and a path", id, BackendFolder+id)
	}
	r.fields(&runnable)
	return runnable
}

// contextNames are the facts that a field can be fixed to.
var contextNames = []string{"username", "email", "groups", "workspace", "author"}

func (r *report) fields(runnable *Runnable) {
	file, fields := runnable.SettingsFile(), runnable.settings.Get("fields")
	for _, entry := range entriesOf(runnable.settings) {
		// Other keys are Windmill's, but a slip in this one would leave every argument open.
		if key := entry.Key.Text; key != "fields" && (key == "args" || diag.Nearest(key, []string{"fields"}) == 0) {
			r.errorf(file, entry.Key.Span, "bad-field", "fixed arguments go under `fields`, not %q", key)
		}
	}
	if !fields.IsNull() && fields.Kind != openflow.Map {
		r.errorf(file, fields.Span, "bad-field", "fields must be a mapping, as in `limit: {type: static, value: 10}`")
	}
	runnable.Static, runnable.Context = map[string]json.RawMessage{}, map[string]string{}
	for _, entry := range entriesOf(fields) {
		name, value, fact := entry.Key.Text, entry.Value.Get("value"), entry.Value.Get("ctx").Scalar()
		switch kind := entry.Value.Get("type").Scalar(); {
		case kind == "user":
		case kind == "static" && value != nil:
			runnable.Static[name] = value.JSON()
		case kind == "ctx" && slices.Contains(contextNames, fact):
			runnable.Context[name] = fact
		case kind == "ctx":
			r.errorf(file, entry.Key.Span, "bad-field", "ctx is one of %s; not %q", strings.Join(contextNames, ", "), fact)
		default:
			r.errorf(file, entry.Key.Span, "bad-field", "write %s as {type: static, value: …} or {type: ctx, ctx: username}", name)
		}
	}
}

// runnableUse finds backend.x( and useBackend(backend.x, but not a member of something else.
var runnableUse = pattern(`(?:^|[^\w.$"'/-])backend(?:Async)?\.(\w+)\s*[(,)]`)

// calls reports those of runnables that are not there, which bundling cannot tell.
func (r *report) calls(backend Backend, bundled []string) {
	for _, file := range bundled {
		text := r.files[file]
		if !strings.Contains(text, "/wmill") {
			continue
		}
		for _, match := range runnableUse().FindAllStringSubmatchIndex(text, -1) {
			id, before := text[match[2]:match[3]], strings.TrimSpace(text[strings.LastIndexByte(text[:match[2]], '\n')+1:match[2]])
			if _, known := backend[id]; !known && !comment().MatchString(before) {
				message := diag.Textf("there is no runnable %q: add %s.ts, or %s.yaml for a deployed item", id, BackendFolder+id, BackendFolder+id)
				r.unknown(file, diag.Span{Start: match[2], End: match[3]}, "unknown-runnable", message, id, backend.IDs())
			}
		}
	}
}

var comment = pattern(`^\*|(^|\s)//|/\*`)
