package workspace

import (
	"context"

	"headrace/server/internal/connect"
	"headrace/shared/diag"
	"headrace/shared/lang"
	"headrace/shared/plan"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// FileDescription is what a data file holds when it is read with no arguments but its encoding.
type FileDescription struct {
	Columns   []types.Column `json:"columns"`
	Arguments []plan.Remedy  `json:"arguments" doc:"What was worked out from the file, to pin in a step that reads it."`
	Problems  []string       `json:"problems"`
	Sheets    []string       `json:"sheets,omitempty" doc:"All the sheets of a workbook."`
}

// DescribeFile reads the start of a data file. One that is missing or unreadable has Problems.
func (s *Service) DescribeFile(ctx context.Context, caller Caller, name string) (FileDescription, error) {
	source, err := s.sourceOf(caller, name)
	if err != nil {
		return FileDescription{}, err
	}
	fact, err := s.Folder(caller).Describe(ctx, source, connect.Sample)
	description := FileDescription{
		Columns:   append([]types.Column{}, fact.Columns...),
		Arguments: append([]plan.Remedy{}, fact.Layout.Arguments()...),
		Problems:  problemsOf(fact),
		Sheets:    sheetsOf(fact),
	}
	if source.Encoding != "" {
		description.Arguments = append(description.Arguments, plan.Remedy{Param: encodingParam, Code: diag.Text{{Text: syntax.Quote(source.Encoding)}}})
	}
	return description, err
}

func problemsOf(fact plan.Fact) []string {
	problems := make([]string, len(fact.Problems))
	for i, problem := range fact.Problems {
		problems[i] = problem.Message.String()
	}
	return problems
}

func sheetsOf(fact plan.Fact) []string {
	if fact.Layout == nil {
		return nil
	}
	return fact.Layout.Sheets
}

// PreviewFile returns rows of a data file, as a reader with no arguments but the sheet and the encoding would give them.
func (s *Service) PreviewFile(ctx context.Context, caller Caller, name, sheet string, view View) (Preview, error) {
	source, err := s.sourceOf(caller, name)
	if err != nil {
		return Preview{}, err
	}
	if _, err := s.Folder(caller).Stat(name); err != nil {
		return Preview{}, explainFileError(name, err)
	}
	arguments := syntax.Quote(name)
	if sheet != "" && source.Format == plan.Excel {
		arguments += ", sheet_name=" + syntax.Quote(sheet)
	}
	if source.Encoding != "" {
		arguments += ", encoding=" + syntax.Quote(source.Encoding)
	}
	free, err := s.previewSlots.take(ctx)
	if err != nil {
		return Preview{}, err
	}
	defer free()
	request := s.request(caller, newPipeline+"rows = ff.read_"+source.Format+"("+arguments+")\n", nil)
	outcome := s.runner.Preview(ctx, request, view.options())
	if failure := outcome.Record.Failure; failure != nil {
		return Preview{Problem: &lang.Diagnostic{Code: failure.Class, Severity: "error", Message: failure.Message.String(), Hint: failure.Hint.String()}}, nil
	}
	return Preview{Page: newPage(outcome.Page, view.Window)}, nil
}
