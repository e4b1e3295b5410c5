package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"headrace/server/internal/script"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/lang"
	"headrace/shared/openflow"
)

// Runtimes says what this server can run.
type Runtimes struct {
	Languages []script.Availability `json:"languages"`
	Sandboxed bool                  `json:"sandboxed"`
	MayWrite  bool                  `json:"may_write" doc:"False for all but admins where there is no sandbox."`
}

// Runtimes lists the languages, with what is missing for any that cannot run.
func (s *Service) Runtimes(caller workspace.Caller) Runtimes {
	return Runtimes{
		Languages: s.config.Scripts.Available(), Sandboxed: s.space.Sandboxed(),
		MayWrite: caller.Need(workspace.EditItems) == nil && s.space.MayWriteCode(caller) == nil,
	}
}

// Code is a script's text as it is being typed.
type Code struct {
	Language string `json:"language"`
	Code     string `json:"code" maxLength:"4194304"`
	Entry    string `json:"entry,omitempty" enum:"main,preprocessor"`
}

// ScriptSignature is what a script takes, and what is wrong with it.
type ScriptSignature struct {
	Schema          json.RawMessage   `json:"schema,omitempty" doc:"The JSON Schema of its arguments; absent while it has errors."`
	Diagnostics     []lang.Diagnostic `json:"diagnostics"`
	HasPreprocessor bool              `json:"has_preprocessor,omitempty"`
	Missing         string            `json:"missing,omitempty" doc:"What must be installed before the code can be read."`
}

// Signature reads code without running it.
func (s *Service) Signature(ctx context.Context, code Code) (ScriptSignature, error) {
	if _, known := script.LanguageNamed(code.Language); !known {
		return ScriptSignature{}, workspace.Refuse(workspace.Invalid, "Headrace has no language called %q.", code.Language)
	}
	signature, err := s.config.Scripts.Signature(ctx, code.Language, code.Code, code.Entry)
	return ScriptSignature{
		Schema: signature.Schema, Diagnostics: lang.Diagnostics(code.Code, signature.Diagnostics),
		HasPreprocessor: signature.HasPreprocessor, Missing: textOf(err),
	}, ctx.Err()
}

// WorkflowFacts finds out what checking a workflow needs, from the items that the caller may use.
func (s *Service) WorkflowFacts(ctx context.Context, caller workspace.Caller, files change.Files, drafts ...Draft) (openflow.Facts, error) {
	flow, _ := openflow.Parse(files) // whoever checks it reports its shape
	items := library{space: s.space, caller: caller, peers: Drafts(drafts).peer}
	return s.engine.Facts(ctx, flow, items, s.signatures(items))
}

// ScriptSchema returns the JSON Schema of a step's arguments, or why its script cannot run.
func ScriptSchema(ctx context.Context, runtime *script.Runtime, source workflow.Script, entry string) (json.RawMessage, error) {
	signature, err := runtime.Signature(ctx, source.Language, source.Code, entry)
	if problem := firstError(source.Code, signature.Diagnostics); problem != "" {
		err = errors.New(problem)
	}
	return signature.Schema, err
}

func (s *Service) signatures(items library) workflow.Signatures {
	return func(ctx context.Context, step *openflow.Step, source workflow.Script, entry string) (json.RawMessage, error) {
		switch step.Type {
		case openflow.RawScript, openflow.Script:
			if strings.TrimSpace(source.Code) == "" && !step.Node.Get("instructions").IsNull() {
				return nil, errors.New("this step has instructions, and is yet to be written")
			}
			return ScriptSchema(ctx, s.config.Scripts, source, entry)
		case openflow.Subflow, openflow.Pipeline:
			release, err := items.find(namedKinds[step.Type], step.Path)
			if err != nil {
				return nil, err
			}
			form, err := s.formOf(ctx, release.Kind, release.Files)
			return form.schema, err
		case openflow.Tool:
			if s.tools == nil {
				return nil, errNoTools
			}
			return s.tools.ToolSchema(ctx, items.caller, step.Name)
		}
		return nil, nil
	}
}
