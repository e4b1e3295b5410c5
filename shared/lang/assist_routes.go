package lang

import (
	"errors"
	"unicode/utf16"

	"headrace/shared/assist"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

func assistRoutes() []Route {
	return []Route{
		route("complete", "List what can be typed at a place in the code", Complete),
		route("hover", "Say what stands at a place in the code", Hover),
		route("check_field", "Check one argument of a step", CheckField),
		route("diagnose", "Check a pipeline's code, without working out its graph", sure(Diagnose)),
	}
}

// TypedField is one argument of a step, as it is being typed in a form.
type TypedField struct {
	Node string `json:"node"`
	// Param is as in the step's settings. Without it, Code is an expression over the step's input.
	Param string `json:"param,omitempty"`
	// Code is the argument, or one item of a parameter that takes any number.
	Code string `json:"code"`
	// Formula means that Code is in Flowfile's formula language, without quotes around it.
	Formula bool `json:"formula,omitempty"`
}

// PlaceRequest asks about a place in a pipeline's code, or in a field.
type PlaceRequest struct {
	Files change.Files `json:"files"`
	Facts plan.Facts   `json:"facts,omitempty"`
	// With a Field, Offset and the answer's spans are in its code.
	Field *TypedField `json:"field,omitempty"`
	// Offset is in UTF-16 code units.
	Offset int `json:"offset"`
	// DataFiles are the names that a reader's source is completed with.
	DataFiles []string `json:"data_files,omitempty"`
}

// CompleteResponse lists what can take the place of Span, the likeliest first.
type CompleteResponse struct {
	Span        diag.Span           `json:"span"`
	Completions []assist.Completion `json:"completions"`
}

// HoverResponse has no Explanation where there is nothing to say.
type HoverResponse struct {
	Explanation *assist.Explanation `json:"explanation,omitempty"`
}

// Complete lists what can be typed at a place.
func Complete(request PlaceRequest) (CompleteResponse, error) {
	field, offset, err := request.place()
	if err != nil {
		return CompleteResponse{}, err
	}
	span, found := assist.Complete(field.Text, offset, request.Facts, request.DataFiles)
	return CompleteResponse{fieldSpan(field, span), append([]assist.Completion{}, found...)}, nil
}

// Hover says what stands at a place.
func Hover(request PlaceRequest) (HoverResponse, error) {
	field, offset, err := request.place()
	if err != nil {
		return HoverResponse{}, err
	}
	found := assist.Explain(field.Text, offset, request.Facts)
	if found != nil {
		found.Span = fieldSpan(field, found.Span)
	}
	return HoverResponse{found}, nil
}

// place returns the code that is being typed, which may be the whole text, and the offset in bytes.
func (r PlaceRequest) place() (field assist.Field, offset int, err error) {
	text := r.Files[change.CodeFile]
	field = assist.Field{Text: text, Span: diag.Span{End: len(text)}}
	if r.Field != nil {
		field, err = r.Field.in(r.Files)
	}
	units := 0
	for at, char := range field.Span.Of(field.Text) {
		if units >= r.Offset {
			return field, field.Span.Start + at, err
		}
		units += utf16.RuneLen(char)
	}
	return field, field.Span.End, err
}

func (f TypedField) in(files change.Files) (assist.Field, error) {
	pipeline := change.Open(files, check.Options{})
	step := pipeline.Step(f.Node)
	if step == nil {
		return assist.Field{}, errors.New("the pipeline has no such step")
	}
	return assist.NewField(pipeline.Program, step, f.Param, f.Code, f.Formula)
}

func fieldSpan(field assist.Field, span diag.Span) diag.Span {
	return UTF16(field.Span.Of(field.Text), field.Within(span))
}

// CheckFieldRequest asks what is wrong with a field.
type CheckFieldRequest struct {
	Files change.Files `json:"files"`
	Facts plan.Facts   `json:"facts,omitempty"`
	Field TypedField   `json:"field"`
}

// CheckFieldResponse places its diagnostics in the field's code.
type CheckFieldResponse struct {
	Diagnostics []Diagnostic `json:"diagnostics"`
	// Type is that of the expression, if it is one and its type is known.
	Type string `json:"type,omitempty"`
}

// CheckField checks a field as if it had been set.
func CheckField(request CheckFieldRequest) (CheckFieldResponse, error) {
	field, err := request.Field.in(request.Files)
	if err != nil {
		return CheckFieldResponse{}, err
	}
	found, typed := field.Check(request.Facts)
	return CheckFieldResponse{Diagnostics(request.Field.Code, found), typed}, nil
}

// DiagnoseRequest asks for diagnostics alone, which is quick enough for every keystroke.
type DiagnoseRequest struct {
	Code  string     `json:"code"`
	Facts plan.Facts `json:"facts,omitempty"`
}

// DiagnoseResponse has the diagnostics that Check would give, without their nodes.
type DiagnoseResponse struct {
	Diagnostics []Diagnostic `json:"diagnostics"`
}

// Diagnose checks a pipeline's code.
func Diagnose(request DiagnoseRequest) DiagnoseResponse {
	return DiagnoseResponse{Diagnostics(request.Code, check.Check(request.Code, check.Options{Facts: request.Facts}).Diagnostics)}
}
