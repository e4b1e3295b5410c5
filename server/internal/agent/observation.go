package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headrace/shared/change"
	"headrace/shared/diag"
)

// Observation is what came of a reply or a call. Like a Scene, it may hold cell values, marked as such.
type Observation struct {
	// Done ends the task.
	Done bool
	// Overtaken means that the user has edited meanwhile, so the reply's later calls are out of date.
	Overtaken bool
	// Faults are why nothing was applied.
	Faults []change.Fault
	// Failure is a step that could not run, and was undone.
	Failure *Failure
	// Scene turns the task to another pipeline, with its tables and connections, which are shown first.
	Scene *Scene
	// Pipeline is set if it has changed. The model is shown the steps that differ.
	Pipeline *change.Pipeline
	// Counts are figures from the engine. Only the first few of a task are shown.
	Counts []Count
	// Finding is set, alone, for a tool of the toolbox.
	Finding *Finding
	// Trial is a test run of what was written.
	Trial *Trial
	// Note is in the product's own words.
	Note diag.Text
	// Texts come last, and whole: guides, and code as its author wrote it. They hold nothing from the data.
	Texts []string
}

// Count is a number of rows.
type Count struct {
	// StepID is set for the rows of a whole step, and Of for any others.
	StepID string
	Of     diag.Text
	Rows   int64
}

// maxCounts bounds the counts of one task, since each tells a model a little about the values.
const maxCounts = 24

// Mistake is the observation of a reply or call that cannot be used.
func Mistake(message diag.Text) Observation {
	return Observation{Faults: []change.Fault{{Diagnostic: diag.Diagnostic{Message: message}}}}
}

func (o Observation) failed() bool {
	return len(o.Faults) > 0 || o.Failure != nil || o.Finding != nil && o.Finding.Failed || o.Trial != nil && o.Trial.Failed()
}

// describe tells a model what came of the code that it wrote.
func (p *prompter) describe(o Observation, written string) string {
	if o.Finding != nil {
		return p.describeFinding(*o.Finding)
	}
	var lines []string
	if o.Scene != nil {
		lines = p.turnTo(*o.Scene)
	}
	if len(o.Faults) > 0 {
		lines = append(lines, "That was not applied:", p.describeFaults(o.Faults))
	}
	if o.Failure != nil {
		lines = append(lines, fmt.Sprintf("That was undone: the step %s failed to run, with an error of class %q.", o.Failure.StepName, o.Failure.Class))
	}
	known := len(p.veil.values)
	if o.Pipeline != nil {
		lines = append(lines, p.describeChanges(o.Pipeline, written)...)
	}
	for i, count := range o.Counts {
		if p.counts++; p.counts > maxCounts {
			lines = append(lines, fmt.Sprintf("%d more counts are withheld; this request has had all that it may.", len(o.Counts)-i))
			break
		}
		lines = append(lines, fmt.Sprintf("%s: %d rows", cmp.Or(stepName(p.view, count.StepID), p.hideMessage(count.Of)), count.Rows))
	}
	if known == 0 && len(p.veil.values) > 0 {
		lines = append(lines, p.describePlaceholders())
	}
	if len(o.Note) > 0 {
		lines = append(lines, p.hideMessage(o.Note))
	}
	if o.Trial != nil {
		lines = append(lines, p.describeTrial(*o.Trial))
	}
	return cmp.Or(strings.Join(append(lines, o.Texts...), "\n"), "Nothing changed.")
}

// describeChanges takes a new version of the pipeline, and lists the statements that the model has not seen so.
func (p *prompter) describeChanges(pipeline *change.Pipeline, written string) []string {
	before := p.statements
	p.look(pipeline)
	squeezed := func(code string) string { return strings.Join(strings.Fields(strings.ReplaceAll(code, "'", `"`)), "") }
	written = squeezed(written)
	var lines []string
	for _, old := range before {
		if len(old.Names) > 0 && !slices.ContainsFunc(p.statements, old.same) {
			lines = append(lines, "What was "+old.Names[0]+" is removed.")
		}
	}
	for _, s := range p.statements {
		var old shownStatement
		if at := slices.IndexFunc(before, s.same); at >= 0 {
			old = before[at]
		}
		isResult, sameColumns := slices.Contains(s.Names, p.view.Result), slices.EqualFunc(old.columns, s.columns, sameColumn)
		isOffer := slices.ContainsFunc(p.offers, func(o offer) bool { return strings.HasSuffix(s.code, o.table.reader()) })
		switch {
		case len(s.Names) == 0, isOffer && !isResult, old.code == s.code && (sameColumns || !isResult):
		case len(s.columns) == 0:
			lines = append(lines, s.code)
		case old.code == s.code || strings.Contains(written, squeezed(s.code)):
			lines = append(lines, s.Names[0]+" has "+p.listColumns(s.columns, tableBudget))
		case old.code != "" && old.Names[0] != s.Names[0]:
			lines = append(lines, s.code+"  # renamed from "+old.Names[0])
		case sameColumns:
			lines = append(lines, s.code)
		default:
			lines = append(lines, s.code+"  # "+p.listColumns(s.columns, tableBudget/3))
		}
	}
	// After one step, the result is plain from the last line.
	if p.view.Result != "" && (!p.task.Stepwise || len(lines) == 0 || !strings.HasPrefix(lines[len(lines)-1], p.view.Result+" has ")) {
		lines = append(lines, "The result is "+p.view.Result+".")
	}
	return lines
}

// same reports whether both are one step or binding, in whatever versions.
func (s shownStatement) same(other shownStatement) bool {
	return s.ID == other.ID && (s.ID != "" || slices.Equal(s.Names, other.Names))
}
