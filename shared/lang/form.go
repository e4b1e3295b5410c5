package lang

import (
	"slices"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/form"
	"headrace/shared/plan"
)

// FormRequest asks for the settings of a step.
type FormRequest struct {
	Files change.Files `json:"files"`
	Facts plan.Facts   `json:"facts,omitempty"`
	Node  string       `json:"node"`
}

// Form returns a step's settings as fields.
func Form(request FormRequest) (*form.Form, error) {
	opened, err := form.Open(change.Open(request.Files, check.Options{Facts: request.Facts}), request.Facts, request.Node)
	if err != nil {
		return nil, err
	}
	for _, field := range opened.Fields {
		countInUTF16(field.Problems, field.Value)
	}
	return opened, nil
}

// FillRequest gives a field a value.
type FillRequest struct {
	FormRequest
	Field string         `json:"field"`
	Value form.FormValue `json:"value"`
	// Found are the arguments that were worked out from a file, to pin if a new reader is being given it.
	Found []plan.Remedy `json:"found,omitempty"`
}

// FillResponse is a pipeline after a field has been filled in.
type FillResponse struct {
	Files change.Files `json:"files"`
	// Code is what the field's code now is.
	Code string `json:"code"`
	// Problems are the parts of the value that could not be written.
	Problems []form.FormProblem `json:"problems"`
}

// Fill sets the arguments that a field stands for.
func Fill(request FillRequest) (FillResponse, error) {
	pipeline := change.Open(request.Files, check.Options{Facts: request.Facts})
	arguments, problems, err := form.Fill(pipeline, request.Facts, request.Node, request.Field, request.Value)
	if err != nil {
		return FillResponse{}, err
	}
	countInUTF16(problems, request.Value)
	if len(arguments) > 0 {
		if request.Files, err = pipeline.SetSettings(request.Node, arguments, request.Found); err != nil {
			return FillResponse{}, err
		}
	}
	filled, err := Form(request.FormRequest)
	if err != nil {
		return FillResponse{}, err
	}
	response := FillResponse{Files: request.Files, Problems: problems}
	if i := slices.IndexFunc(filled.Fields, func(field form.FormField) bool { return field.ID == request.Field }); i >= 0 {
		response.Code = filled.Fields[i].Code
	}
	return response, nil
}

func countInUTF16(problems []form.FormProblem, value form.FormValue) {
	for _, problem := range problems {
		if problem.Span != nil {
			*problem.Span = UTF16(value.At(problem.Path).Text, *problem.Span)
		}
	}
}
