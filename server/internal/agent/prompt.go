package agent

import (
	"fmt"
	"slices"
	"strings"

	"headrace/server/internal/llm"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// Scene is what a task is about. It may hold cell values, marked as such; a model gets none of them.
type Scene struct {
	Tables []Table
	// Pipeline may be nil.
	Pipeline *change.Pipeline
	// Restored are the texts from the data that earlier replies put into the pipeline. They stay
	// hidden after the step or the value that they came from has gone.
	Restored []string
	// Failure is set if the task is about a failed run.
	Failure *Failure
	// Request and Images are the user's own, and are sent as they are.
	Request string
	Images  []llm.Image
}

// Table is a data file, or one sheet of a workbook.
type Table struct {
	File  string
	Sheet string
	// HasHeaderRow means that the columns are named after a row of the file.
	HasHeaderRow bool
	// Columns is empty if they are not known.
	Columns []types.Column
}

// Failure is what a model may know of a failed run.
type Failure struct {
	// StepID is the step to blame, if there is one.
	StepID string
	Class  string
	// SharedText is the error in full, data included. Only the user's own act may set it.
	SharedText string
}

// attempt is a reply as the model wrote it, and why it was sent back.
type attempt struct {
	reply  Reply
	faults []change.Fault
}

const (
	maxFaults = 5
	// longestFault cuts a hint that lists the columns of a very wide table.
	longestFault = 600
)

// prompter writes the messages of one task.
type prompter struct {
	task  Task
	veil  *veil
	terms terms
	// cells are the texts that the pipeline is known to have taken from the data.
	cells valueSet
	// plainColumns are the pipeline's other columns.
	plainColumns map[string]bool
	// shown are the from-data columns that the model has been told of.
	shown []string
	scene string
}

func newPrompter(task Task) *prompter {
	return &prompter{task: task, veil: newVeil(), terms: newTerms(task.Scene.Request), plainColumns: map[string]bool{}}
}

// messages returns everything that a model sees. No other code builds a request.
func (p *prompter) messages(rejected []attempt) []llm.Message {
	if p.scene == "" {
		p.scene = p.describeScene()
	}
	messages := []llm.Message{{Role: llm.System, Text: p.task.Instructions}, {Role: llm.User, Text: p.scene, Images: p.task.Scene.Images}}
	for _, attempt := range rejected {
		messages = append(messages,
			llm.Message{Role: llm.Assistant, Text: attempt.reply.String()},
			llm.Message{Role: llm.User, Text: "That was not applied:\n" + p.describeFaults(attempt.faults) +
				"\nWrite the whole reply again, corrected, or `cannot: REASON` if the data lacks what is needed."},
		)
	}
	return messages
}

func (p *prompter) describeScene() string {
	scene := p.task.Scene
	for _, text := range scene.Restored {
		p.cells.add(text)
	}
	var view change.View
	if scene.Pipeline != nil {
		for _, text := range scene.Pipeline.Program.BuiltCells {
			p.cells.add(text)
		}
		view = scene.Pipeline.View(func(code string) string {
			if text, ok := stringValue(code); ok {
				p.cells.add(text)
			}
			return p.veil.hideCode(code)
		})
	}
	pipeline := p.describePipeline(view)
	sections := []string{"Files:\n" + p.describeTables(scene.Tables, max(sceneBudget-estimateTokens(pipeline), sceneBudget/3))}
	if pipeline != "" {
		sections = append(sections, pipeline)
	}
	if scene.Failure != nil {
		sections = append(sections, describeFailure(*scene.Failure, view))
	}
	if len(p.veil.values) > 0 {
		sections = append(sections, `Each "<data_N>" is a private name or value. Write it exactly so, in quotes.`+p.describeMentions())
	}
	return strings.Join(append(sections, "Request: "+scene.Request), "\n\n")
}

// standingFaults returns the errors that the pipeline has before any reply.
func (p *prompter) standingFaults(view change.View) []change.Fault {
	pipeline := p.task.Scene.Pipeline
	var faults []change.Fault
	for _, diagnostic := range pipeline.Program.Diagnostics {
		node := pipeline.Graph.At(diagnostic.Span)
		// Outside a step nothing is known about the text, which the message may quote.
		if diagnostic.Severity == diag.Error && node != nil {
			faults = append(faults, change.Fault{Diagnostic: diagnostic, Name: stepName(view, node.ID)})
		}
	}
	return faults
}

func (p *prompter) describeFaults(faults []change.Fault) string {
	var lines []string
	for _, fault := range faults[:min(len(faults), maxFaults)] {
		line := "- "
		if fault.Line > 0 {
			line += fmt.Sprintf("line %d: ", fault.Line)
		} else if fault.Name != "" {
			line += "in " + fault.Name + ": "
		}
		line += p.hideMessage(fault.Message)
		if hint := p.hideMessage(fault.Hint); hint != "" {
			line += " (" + hint + ")"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// hideMessage hides the parts of a diagnostic that are marked as data, and known cells in the rest.
func (p *prompter) hideMessage(text diag.Text) string {
	var message []rune
	for _, part := range text {
		if part.FromData {
			message = append(message, []rune(p.veil.hide(part.Text))...)
			continue
		}
		message = append(message, []rune(p.hideCopies(p.veil.restored.replace(part.Text, 1, p.veil.hide)))...)
	}
	if len(message) > longestFault {
		return string(message[:longestFault]) + "…"
	}
	return string(message)
}

func describeFailure(failure Failure, view change.View) string {
	text := "The last run failed"
	if name := stepName(view, failure.StepID); name != "" {
		text += " at " + name
	}
	text += fmt.Sprintf(" with an error of class %q.", failure.Class)
	if failure.SharedText != "" {
		text += " The error says: " + failure.SharedText
	}
	return text
}

func stepName(view change.View, id string) string {
	for _, statement := range view.Statements {
		if statement.ID == id {
			return strings.Join(statement.Names, ", ")
		}
	}
	return ""
}

// describeMentions ties hidden columns to the words that the user wrote for them.
// Otherwise no request could be about one.
func (p *prompter) describeMentions() string {
	var notes strings.Builder
	slices.Sort(p.shown)
	for _, name := range slices.Compact(p.shown) {
		if typed := p.terms.spelling(name); typed != "" {
			fmt.Fprintf(&notes, "\nThe request's %q may mean the column %q.", typed, p.veil.hide(name))
		}
	}
	return notes.String()
}

// describeColumn returns a column's name and type.
func (p *prompter) describeColumn(column types.Column) string {
	name := p.hideCopies(column.Name)
	if column.FromData || p.cells.values[column.Name] && column.Name != "" {
		name = p.veil.hide(column.Name)
		p.shown = append(p.shown, column.Name)
	}
	if !syntax.IsIdentifier(name) {
		name = syntax.Quote(name)
	}
	return name + ":" + p.typeName(column.Type)
}

// typeName spells a type in few tokens.
func (p *prompter) typeName(t types.Type) string {
	switch {
	case t.IsInteger():
		return "int"
	case t.IsFloat():
		return "float"
	case t.Is(types.String):
		return "str"
	case t.Is(types.Boolean):
		return "bool"
	case t.Is(types.List):
		return "list[" + p.typeName(*t.Elem) + "]"
	case t.Is(types.Struct):
		return "struct{" + p.listColumns(t.Fields, 2*leastBudget) + "}"
	}
	return strings.ToLower(string(t.Kind))
}
