// Package form turns a step's arguments into the fields of a settings form, and a field's
// value back into code. The fields follow from the table of operations, and a view only
// draws their kinds. Code that a field cannot hold stays code, as a formula.
package form

import (
	"fmt"
	"maps"
	"slices"

	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// Form is a step's settings.
type Form struct {
	Title string `json:"title"`
	Doc   string `json:"doc"`
	// Sources are the frames that can be an input without making a loop.
	Sources []FormSource `json:"sources"`
	Fields  []FormField  `json:"fields"`
	// Tables hold the columns that the fields choose from.
	Tables []FormTable `json:"tables"`
	// Problems are those that belong to no field.
	Problems []FormProblem `json:"problems"`
}

// FormField is one setting, which may stand for several parameters.
type FormField struct {
	ID      string      `json:"id"`
	Control FormControl `json:"control"`
	Help    string      `json:"help,omitempty"`
	Value   FormValue   `json:"value"`
	// Code is the field's arguments as written. It tells a view when Value is news.
	Code string `json:"code"`
	// Advanced marks a setting that is seldom needed, and not given.
	Advanced bool          `json:"advanced,omitempty"`
	Problems []FormProblem `json:"problems"`
}

// Open returns the form of a step. The facts are those that the pipeline was opened with.
func Open(pipeline *change.Pipeline, facts plan.Facts, id string) (*Form, error) {
	s, err := newStep(pipeline, facts, id)
	if err != nil {
		return nil, err
	}
	form := &Form{Fields: []FormField{}}
	form.Title, form.Doc = wordingOf(s.Step)
	form.Sources = s.sources()
	fields := s.fields()
	form.Problems = s.placeProblems(fields)
	for _, f := range fields {
		form.Fields = append(form.Fields, f.FormField)
	}
	form.Tables = s.tables
	return form, nil
}

// Fill returns the arguments that change when a field takes a value. A part of the value that
// is blank becomes `...`. So does one that cannot be written, which is then among the problems;
// but a formula that does not read leaves the one before it in place.
func Fill(pipeline *change.Pipeline, facts plan.Facts, id, fieldID string, value FormValue) ([]plan.Remedy, []FormProblem, error) {
	s, err := newStep(pipeline, facts, id)
	if err != nil {
		return nil, nil, err
	}
	fields := s.fields()
	i := slices.IndexFunc(fields, func(f *field) bool { return f.ID == fieldID })
	if i < 0 {
		return nil, nil, fmt.Errorf("the step has no setting %q", fieldID)
	}
	codes := fields[i].write(s.admit(value, fields[i].Value))
	var arguments []plan.Remedy
	for _, a := range slices.SortedFunc(maps.Keys(codes), func(a, b *argument) int { return a.rank - b.rank }) {
		if codes[a] != a.code() {
			arguments = append(arguments, plan.Remedy{Param: a.key, Code: diag.Text{{Text: codes[a]}}})
		}
	}
	return arguments, s.refused, nil
}
