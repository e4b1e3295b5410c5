package hub

import (
	"encoding/json"
	"fmt"
	"strings"

	"headrace/shared/change"
	"headrace/shared/flowedit"
	"headrace/shared/openflow"
)

// Inline copies each script of the hub that a step names by its path into that step, so that the
// workflow never changes when the hub does.
func (all Scripts) Inline(files change.Files) (change.Files, error) {
	w, err := flowedit.Open(files)
	if err != nil {
		return files, nil // the checker says what is wrong with the text
	}
	flow, _ := openflow.Parse(files)
	for step := range flow.All() {
		if step.Type != openflow.Script || !strings.HasPrefix(step.Path, Prefix) {
			continue
		}
		found, known := all.At(step.Path)
		if !known {
			return nil, fmt.Errorf("the hub has no script %q", step.Path)
		}
		if w, err = found.Become(w, step); err != nil {
			return nil, err
		}
	}
	return w.Files()
}

// Become makes a step run the script: the workspace's by its path, and any other as a copy.
// The step keeps its id, options and inputs.
func (s Script) Become(w *flowedit.Workflow, step *openflow.Step) (_ *flowedit.Workflow, err error) {
	set := func(value any, field ...string) {
		var encoded []byte
		if value != nil {
			encoded, _ = json.Marshal(value) // a string or a boolean
		}
		if err == nil {
			w, err = w.Set(step.ID, field, string(encoded))
		}
	}
	// Instructions say more of this step than the script's summary, and stay true when it is written anew.
	if step.Summary == "" && s.Summary != "" && step.Node.Get("instructions").IsNull() {
		set(s.Summary, "summary")
	}
	set(nil, "value", "hash")
	set(nil, "value", "lock")
	if s.Source == Workspace {
		set(openflow.Script, "value", "type")
		set(s.Path, "value", "path")
		set(nil, "value", "language")
		set(nil, "value", "content")
		return w, err
	}
	set(openflow.RawScript, "value", "type")
	set(nil, "value", "path")
	set(s.Language, "value", "language")
	if s.Trigger {
		set(true, "value", "is_trigger")
	}
	set(s.Code, "value", "content")
	return w, err
}
