package lang

import (
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/graph"
	"headrace/shared/plan"
	"headrace/shared/suggest"
)

func suggestRoutes() []Route {
	return []Route{
		route("next_steps", "Suggest steps to follow an output", NextSteps),
		route("formulas", "Suggest formulas for a field of a step's form", Formulas),
	}
}

// NextStepsRequest asks what could follow an output.
type NextStepsRequest struct {
	Files change.Files `json:"files"`
	Facts plan.Facts   `json:"facts,omitempty"`
	After graph.Port   `json:"after"`
	// DataFiles may be joined, if they come with their columns, and are not overwritten.
	DataFiles []suggest.KnownFile `json:"data_files,omitempty"`
}

// NextStepsResponse lists steps that pass the checker, the likeliest first. An edit can take one.
type NextStepsResponse struct {
	Steps []suggest.NextStep `json:"steps"`
}

// NextSteps suggests steps. There are none while the output's columns are not known.
func NextSteps(request NextStepsRequest) (NextStepsResponse, error) {
	output, err := suggest.OutputAt(change.Open(request.Files, check.Options{Facts: request.Facts}), request.After)
	if err != nil {
		return NextStepsResponse{}, err
	}
	return NextStepsResponse{append([]suggest.NextStep{}, output.Steps(request.DataFiles)...)}, nil
}

// FormulasRequest asks what a field of a step's form could hold.
type FormulasRequest struct {
	FormRequest
	Field string `json:"field"`
}

// FormulasResponse lists formulas that pass the checker, the likeliest first.
type FormulasResponse struct {
	Formulas []suggest.FormulaIdea `json:"formulas"`
}

// Formulas suggests formulas. There are none for a field that takes no formula over columns.
func Formulas(request FormulasRequest) (FormulasResponse, error) {
	response := FormulasResponse{[]suggest.FormulaIdea{}}
	field, err := suggest.FieldOf(change.Open(request.Files, check.Options{Facts: request.Facts}), request.Node, request.Field)
	if field != nil {
		response.Formulas = append(response.Formulas, field.Formulas()...)
	}
	return response, err
}
