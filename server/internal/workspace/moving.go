package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"strings"

	"headrace/server/internal/export"
	"headrace/server/internal/flowfile"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/lang"
	"headrace/shared/ops"
)

// NotAFlow refuses to import a file that Flowfile did not save, which may well be data.
const NotAFlow Reason = "not-a-flow"

// FlowImport is a file that Flowfile saved.
type FlowImport struct {
	Name   string `json:"name" doc:"The file's name."`
	Text   string `json:"text"`
	Folder string `json:"folder,omitempty" doc:"The folder for the new pipeline."`
}

// ImportedFlow is the draft that a flow became.
type ImportedFlow struct {
	Item  Item                  `json:"item"`
	Notes []flowfile.ImportNote `json:"notes"`
}

// ImportFlow makes a draft of a flow, under a free name.
func (s *Service) ImportFlow(ctx context.Context, caller Caller, file FlowImport) (ImportedFlow, error) {
	if !flowfile.Is(file.Name, []byte(file.Text)) {
		return ImportedFlow{}, Refuse(NotAFlow, "%q is not a flow that Flowfile saved as YAML or JSON.", file.Name)
	}
	free, err := s.previewSlots.take(ctx)
	if err != nil {
		return ImportedFlow{}, err
	}
	defer free()
	request := s.request(caller, "", nil)
	imported, err := flowfile.Import([]byte(file.Text), flowfile.Host{
		Check: s.runner.Checker(ctx, request),
		Exists: func(name string) bool {
			resolved, outside := request.Folder.Resolve(name)
			_, missing := os.Stat(resolved)
			return outside == nil && missing == nil
		},
	})
	if err != nil {
		return ImportedFlow{}, Refuse(Invalid, "%s: %s.", file.Name, err)
	}
	name := strings.Join(strings.Fields(strings.ReplaceAll(cmp.Or(imported.Name, strings.TrimSuffix(file.Name, path.Ext(file.Name))), "/", " ")), " ")
	err = s.db.View(func(tx *store.Tx) (err error) {
		name, err = freePath(tx, caller, PipelineKind, path.Join(file.Folder, cmp.Or(name, "Untitled")))
		return err
	})
	if err = cmp.Or(err, ctx.Err()); err != nil { // an import that was cut short has not seen the files
		return ImportedFlow{}, err
	}
	item, err := s.Create(caller, PipelineKind, name, imported.Files)
	return ImportedFlow{item, append([]flowfile.ImportNote{}, imported.Notes...)}, err
}

// CodeRequest asks for a pipeline in another language.
type CodeRequest struct {
	Subject
	To string `json:"to" doc:"The name of a language, such as polars or sql."`
}

// ExportedCode is a pipeline in another language, or the reasons why it cannot be.
type ExportedCode struct {
	Code     string            `json:"code"`
	Problems []lang.Diagnostic `json:"problems,omitempty"`
	Params   []ops.Parameter   `json:"params,omitempty" doc:"The pipeline's parameters, whose values the code holds."`
}

// ExportCode writes a pipeline so that it runs without Headrace, beside the files that it reads.
func (s *Service) ExportCode(ctx context.Context, caller Caller, id string, asked CodeRequest) (exported ExportedCode, err error) {
	target, err := export.Find(asked.To)
	if err != nil {
		return exported, Refuse(Invalid, "%s", err)
	}
	held, err := s.ask(ctx, caller, id, asked.Subject, s.previewSlots, func(_ *change.Pipeline, request runner.Request) (*runner.Outcome, error) {
		request.Exact, request.FilesOnly = true, true
		checked, err := s.runner.Check(ctx, request)
		if err != nil {
			return nil, err
		}
		exported.Params = checked.Program.Params
		exported.Code, err = target.Export(export.Pipeline{Program: checked.Program, Facts: checked.Facts, Inputs: request.Inputs})
		if refusal, refused := errors.AsType[export.RefusalError](err); refused {
			exported.Problems, err = lang.Diagnostics(request.Text, refusal), nil
		}
		return &runner.Outcome{Checked: *checked}, err
	})
	if held != nil {
		exported.Problems = append(exported.Problems, *held)
	}
	return exported, err
}
