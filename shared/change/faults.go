package change

import (
	"slices"
	"sort"
	"strings"

	"headrace/shared/diag"
)

// Edit is a pipeline with a model's reply applied.
type Edit struct {
	Files   Files
	origins []origin
}

// Fault is a diagnostic that a reply is to blame for.
type Fault struct {
	diag.Diagnostic
	// Line is the line of the reply at fault, from 1. It is 0 if the reply broke code that it did not write.
	Line int
	// Name is what the View calls the step or binding at fault.
	Name string
}

// Faults returns those of after's diagnostics that the reply is to blame for: all in the steps
// that it wrote, and elsewhere those that before did not have. So a user's own writer does not
// count against Simple build, while a reply that edits that writer does. After is e.Files, and
// both are opened with the same options.
func (e *Edit) Faults(before, after *Pipeline) []Fault {
	added := newFindings(before, after)
	var faults []Fault
	for _, d := range after.Program.Diagnostics {
		fault := Fault{Diagnostic: d}
		if i := sort.Search(len(e.origins), func(i int) bool { return e.origins[i].offset > d.Span.Start }) - 1; i >= 0 {
			from := e.origins[i]
			if fault.Line = from.definition.replyLine; from.replyLine > 0 {
				fault.Line = from.replyLine + strings.Count(after.Text[from.offset:d.Span.Start], "\n")
			}
			if vars := from.definition.vars; len(vars) > 0 {
				fault.Name = vars[0].label
			}
		}
		if fault.Line > 0 || slices.ContainsFunc(added, func(a diag.Diagnostic) bool { return a.Span == d.Span && a.Code == d.Code }) {
			faults = append(faults, fault)
		}
	}
	return faults
}
