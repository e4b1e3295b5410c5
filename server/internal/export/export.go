// Package export writes a checked pipeline in a language that runs without Headrace.
package export

import (
	"fmt"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// Pipeline is a program that has been checked against its files, and has no errors.
type Pipeline struct {
	*check.Program
	Facts plan.Facts
	// Inputs are the values that were given for its parameters.
	Inputs map[string]any
}

// Target is a language that a pipeline can be written in.
type Target struct {
	Name      string `json:"name"`
	Title     string `json:"title"`
	Extension string `json:"extension"`
	// Write returns the text, or a RefusalError.
	Write func(Pipeline) (string, error) `json:"-"`
}

// FlowFrame is the target that pipelines are written in already.
const FlowFrame = "flowframe"

// Targets lists every language. The command line, the API and the editor all read it.
func Targets() []Target {
	return []Target{
		{Name: FlowFrame, Title: "FlowFrame", Extension: ".py", Write: func(p Pipeline) (string, error) { return p.File.Text, nil }},
		{Name: "polars", Title: "Polars", Extension: ".py", Write: polars},
		{Name: "sql", Title: "DuckDB SQL", Extension: ".sql", Write: duckDB},
		{Name: "spark-sql", Title: "Spark SQL", Extension: ".sql", Write: sparkSQL},
	}
}

// Names lists the targets' names.
func Names() []string {
	var names []string
	for _, target := range Targets() {
		names = append(names, target.Name)
	}
	return names
}

// Find returns the target of that name.
func Find(name string) (Target, error) {
	at := slices.Index(Names(), name)
	if at < 0 {
		return Target{}, fmt.Errorf("a pipeline converts to %s, not to %q", strings.Join(Names(), ", "), name)
	}
	return Targets()[at], nil
}

// RefusalError lists what a target cannot express, each at its place in the pipeline.
type RefusalError []diag.Diagnostic

func (r RefusalError) Error() string {
	messages := make([]string, len(r))
	for i, problem := range r {
		messages[i] = problem.Message.String()
	}
	return strings.Join(messages, "; ")
}

// Add notes one thing that cannot be exported, unless it has been noted.
func (r *RefusalError) Add(span diag.Span, format string, args ...any) {
	problem := diag.Diagnostic{Code: "not-exportable", Severity: diag.Error, Span: span, Message: diag.Textf(format, args...)}
	if !slices.ContainsFunc(*r, func(d diag.Diagnostic) bool { return d.Span == span && d.Message.String() == problem.Message.String() }) {
		*r = append(*r, problem)
	}
}

// Export writes the pipeline. One that has errors, or is unfinished, is refused with those.
func (t Target) Export(p Pipeline) (string, error) {
	var faults RefusalError
	for _, problem := range p.Diagnostics {
		if problem.Severity == diag.Error || problem.Severity == diag.Incomplete {
			faults = append(faults, problem)
		}
	}
	if faults == nil && p.Result == nil {
		faults.Add(diag.Span{}, "the pipeline has no steps")
	}
	if faults != nil {
		return "", faults
	}
	return t.Write(p)
}
