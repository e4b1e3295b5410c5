package apps

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"headrace/shared/openflow"
)

// Viewer is what a field of the type ctx can tell a runnable. A stranger has no name and no groups.
type Viewer struct {
	Name   string
	Groups []string
	// Workspace and Author are the app's.
	Workspace, Author string
}

func (v Viewer) fact(name string) json.RawMessage {
	facts := map[string]any{
		"username": v.Name, "email": v.Name, "groups": append([]string{}, v.Groups...), "workspace": v.Workspace, "author": v.Author,
	}
	encoded, _ := json.Marshal(facts[name]) // plain data
	return encoded
}

// takesResource reports whether a parameter says where to connect, or with what, which is never for a page to say.
func takesResource(parameter openflow.Parameter) bool {
	return strings.HasPrefix(parameter.Schema.Get("format").Scalar(), "resource-")
}

// open returns the parameters of a runnable's schema that the page may give.
func (r Runnable) open(schema json.RawMessage) []openflow.Parameter {
	parameters, _ := openflow.Parameters(schema)
	return slices.DeleteFunc(parameters, func(p openflow.Parameter) bool { return r.Fixes(p.Name) || takesResource(p) })
}

// Arguments joins what a page gives with the fixed fields, which win. Literal names those that the
// author did not write, in which a reference to a variable or a resource must stay text.
func (r Runnable) Arguments(schema json.RawMessage, given map[string]json.RawMessage, viewer Viewer) (args map[string]json.RawMessage, literal []string, err error) {
	// Else renaming a fixed parameter, in an item that is deployed apart, would hand it to the page.
	parameters, known := openflow.Parameters(schema)
	for _, entry := range entriesOf(r.settings.Get("fields")) {
		name := entry.Key.Text
		if known && r.Fixes(name) && !slices.ContainsFunc(parameters, func(p openflow.Parameter) bool { return p.Name == name }) {
			return nil, nil, fmt.Errorf("%s cannot run, since %s fixes %q and it has no such parameter", r.ID, r.SettingsFile(), name)
		}
	}
	var open []string
	for _, parameter := range r.open(schema) {
		open = append(open, parameter.Name)
	}
	args = map[string]json.RawMessage{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if slices.Contains(open, name) {
			args[name] = given[name]
		} else if !r.Fixes(name) {
			return nil, nil, fmt.Errorf("%s takes no argument %q from the page; it takes {%s}", r.ID, name, strings.Join(open, ", "))
		}
	}
	for name, fact := range r.Context {
		args[name] = viewer.fact(fact)
	}
	literal = slices.Sorted(maps.Keys(args))
	maps.Copy(args, r.Static)
	return args, literal, nil
}
