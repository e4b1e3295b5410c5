package author

import (
	"encoding/json"
	"maps"
	"path"
	"strings"

	"headrace/server/internal/jobs"
	"headrace/server/internal/script"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/flowedit"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// CodePlace names the one text of an item that a code editor shows. A script's needs no name.
type CodePlace struct {
	Step string `json:"step,omitempty" maxLength:"200" doc:"The id of a workflow's inline step."`
	File string `json:"file,omitempty" maxLength:"500" doc:"The name of an app's file."`
}

// Source is the code at a place.
type Source struct {
	// Language is a script's, or else the file's extension.
	Language, Code string
	// Entry is the function that is run. It is empty for a file that is no script.
	Entry string
	// Connection is the path of the database or GraphQL API that it is known to query.
	Connection string
}

// Padded returns files in which the place is empty if it is a missing file, as either side of a change has one that is added or deleted.
func (p CodePlace) Padded(files change.Files) change.Files {
	if _, exists := files[p.File]; exists || p.File == "" {
		return files
	}
	padded := change.Files{p.File: ""}
	maps.Copy(padded, files)
	return padded
}

// Read returns the code at the place.
func (p CodePlace) Read(kind workspace.Kind, files change.Files) (source Source, err error) {
	switch code, exists := files[p.File]; {
	case kind == workspace.ScriptKind:
		found := jobs.ScriptOf("", files)
		if source = (Source{Language: found.Language, Code: found.Code, Entry: script.Main}); found.Language == "" {
			return Source{}, mistake("Choose the script's language first.")
		}
	case kind == workspace.WorkflowKind:
		if source, err = readStep(files, p.Step); err != nil {
			return Source{}, err
		}
	case !exists:
		return Source{}, mistake("The %s has no file %q.", kind, p.File)
	default:
		source = Source{Language: strings.TrimPrefix(path.Ext(p.File), "."), Code: code}
		if language, isScript := script.LanguageOf(p.File); isScript && path.Dir(p.File) == "backend" {
			source.Language, source.Entry = language.Name, script.Main
		}
	}
	if named := script.DatabaseOf(source.Language, source.Code); named != "" {
		source.Connection = named
	}
	return source, nil
}

func readStep(files change.Files, id string) (Source, error) {
	flow, _ := openflow.Parse(files) // its other mistakes do not matter here
	step := flow.Step(id)
	if step == nil || step.Type != openflow.RawScript {
		return Source{}, mistake("The workflow has no step %q with code of its own.", id)
	}
	source := Source{Language: step.Language, Code: step.Content, Entry: script.Main}
	if step == flow.Preprocessor {
		source.Entry = script.Preprocessor
	}
	for _, input := range step.Inputs {
		var text string
		if input.Transform != nil && input.Name == script.ConnectionParam(step.Language) && json.Unmarshal(input.Static, &text) == nil {
			if path, isResource := strings.CutPrefix(text, "$res:"); isResource {
				source.Connection = path
			}
		}
	}
	return source, nil
}

// Write returns the files with other code at the place, and all else as it was.
func (p CodePlace) Write(kind workspace.Kind, files change.Files, code string) (change.Files, error) {
	source, err := p.Read(kind, files)
	switch {
	case err != nil || source.Code == code:
		return files, err
	case kind == workspace.ScriptKind:
		language, _ := script.LanguageNamed(source.Language)
		return withCode(files, language, code), nil
	case kind == workspace.WorkflowKind:
		flow, err := flowedit.Open(files)
		if err == nil {
			flow, err = flow.Set(p.Step, []string{"value", "content"}, yamltext.Text(code).JSON())
		}
		if err == nil {
			files, err = flow.Files()
		}
		if err != nil {
			return nil, mistake("The step's code could not be changed: %s.", err)
		}
		return files, nil
	}
	files = maps.Clone(files)
	files[p.File] = code
	return files, nil
}
