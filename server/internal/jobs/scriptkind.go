package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"

	"headrace/server/internal/schemas"
	"headrace/server/internal/script"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
)

// A script's files. Its code is in CodePrefix and its language's extension.
const (
	CodePrefix   = "script."
	SettingsFile = "script.yaml"
	LockFile     = "script.lock"
)

// settings are what script.yaml says.
type settings struct {
	Summary string `json:"summary"`
	// Kind is "trigger" for a script that polls.
	Kind    string          `json:"kind"`
	Timeout float64         `json:"timeout"`
	Schema  json.RawMessage `json:"schema"`
}

// settingsOf takes what it can from a file that may be half typed.
func settingsOf(files change.Files) (found settings) {
	root, _ := openflow.ParseYAML(files[SettingsFile])
	_ = json.Unmarshal(root.JSON(), &found)
	return found
}

func (s settings) timeout() time.Duration {
	return time.Duration(max(0, s.Timeout) * float64(time.Second))
}

// ScriptOf reads the files of a script. It has no language if there is no code yet.
func ScriptOf(path string, files change.Files) workflow.Script {
	for name, code := range files {
		if language, isCode := script.LanguageOf(name); isCode {
			return workflow.Script{Language: language.Name, Code: code, Lock: files[LockFile], Path: path}
		}
	}
	return workflow.Script{Path: path}
}

func (s *Service) scriptRules() workspace.KindRules {
	return workspace.KindRules{
		Kind:    workspace.ScriptKind,
		Blank:   change.Files{SettingsFile: "summary: \"\"\n"},
		Check:   checkScriptFiles,
		Allows:  func(caller workspace.Caller, _ change.Files) error { return s.space.MayWriteCode(caller) },
		Summary: func(files change.Files) string { return settingsOf(files).Summary },
		Prepare: s.prepareScript,
	}
}

func checkScriptFiles(files change.Files) error {
	codeFiles := 0
	for name := range files {
		if _, isCode := script.LanguageOf(name); isCode && strings.HasPrefix(name, CodePrefix) {
			codeFiles++
		} else if name != SettingsFile && name != LockFile {
			return workspace.Refuse(workspace.Invalid, "A script holds its code, in a file such as script.py or script.pg.sql, %s and %s; not %q.",
				SettingsFile, LockFile, name)
		}
	}
	if codeFiles > 1 {
		return workspace.Refuse(workspace.Invalid, "A script has one file of code, not %d.", codeFiles)
	}
	return nil
}

var errNoCode = workspace.Refuse(workspace.Invalid, "This script has no code yet.")

func (s *Service) prepareScript(ctx context.Context, candidate workspace.Candidate) (prepared workspace.Prepared, err error) {
	source := ScriptOf(candidate.Path, candidate.Files)
	if source.Language == "" {
		return prepared, errNoCode
	}
	if err := s.space.MayWriteCode(candidate.Caller); err != nil {
		return prepared, err
	}
	if _, fault := openflow.ParseYAML(candidate.Files[SettingsFile]); fault != nil {
		prepared.Problems = append(prepared.Problems, SettingsFile+": "+placed(candidate.Files[SettingsFile], fault.Diagnostic))
	}
	if problem := s.checkScript(ctx, source); problem != "" {
		prepared.Problems = append(prepared.Problems, problem)
		return prepared, ctx.Err()
	}
	deployed, _ := s.space.Released(candidate.Caller, workspace.ScriptKind, candidate.Path, 0) // a new script has none
	lock, err := s.Lock(ctx, candidate, source, ScriptOf(candidate.Path, deployed.Files))
	if err != nil {
		prepared.Problems = append(prepared.Problems, "Its dependencies could not be locked: "+err.Error())
		return prepared, ctx.Err()
	}
	if prepared.Files = maps.Clone(candidate.Files); lock != "" {
		prepared.Files[LockFile] = lock
	} else if source.Lock != "" {
		delete(prepared.Files, LockFile)
	}
	return prepared, nil
}

// Lock pins a script's packages. It keeps the pins that came with the code, or else the deployed ones, while they fit.
func (s *Service) Lock(ctx context.Context, candidate workspace.Candidate, source, deployed workflow.Script) (string, error) {
	imports := library{space: s.space, caller: candidate.Caller, peers: candidate.Peer}.importer
	code := script.Source{Language: source.Language, Code: source.Code, Path: source.Path, Imports: imports}
	return s.config.Scripts.Relock(ctx, code, cmp.Or(source.Lock, deployed.Lock))
}

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func placed(text string, found diag.Diagnostic) string {
	line, _ := diag.Position(text, found.Span.Start)
	return fmt.Sprintf("line %d: %s", line, found.Message)
}

func firstError(code string, found []diag.Diagnostic) string {
	for _, one := range found {
		if one.Severity == diag.Error {
			return placed(code, one)
		}
	}
	return ""
}

// scriptForm has no schema for code that cannot be read: its run then fails with the language's own words.
func (s *Service) scriptForm(ctx context.Context, files change.Files) (form, error) {
	source := ScriptOf("", files)
	if source.Language == "" {
		return form{}, errNoCode
	}
	signature, _ := s.config.Scripts.Signature(ctx, source.Language, source.Code, script.Main)
	return form{annotated(signature.Schema, settingsOf(files).Schema), signature.HasPreprocessor}, ctx.Err()
}

// annotated adds to the schema that the code gives what script.yaml says of the same parameters, such as
// descriptions and limits. The code decides which there are, their types and their defaults.
func annotated(fromCode, written json.RawMessage) json.RawMessage {
	notes, _ := schemas.Decode(written).(map[string]any)
	noted, _ := notes["properties"].(map[string]any)
	schema, _ := schemas.Decode(fromCode).(map[string]any)
	properties, _ := schema["properties"].(map[string]any)
	if len(notes) == 0 || len(properties) == 0 {
		return fromCode
	}
	if instructions, enabled := notes[schemas.FillingKeyword]; enabled {
		schema[schemas.FillingKeyword] = instructions
	}
	for name, value := range properties {
		property, _ := value.(map[string]any)
		note, _ := noted[name].(map[string]any)
		if property == nil || note["type"] != nil && fmt.Sprint(note["type"]) != fmt.Sprint(property["type"]) {
			continue
		}
		for keyword, setting := range note {
			if old := property[keyword]; keyword != "default" && (old == nil || old == "") {
				property[keyword] = setting
			}
		}
	}
	merged, _ := json.Marshal(schema)
	return merged
}
