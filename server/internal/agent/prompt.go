package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headrace/server/internal/llm"
	"headrace/shared/change"
	"headrace/shared/clip"
	"headrace/shared/diag"
	"headrace/shared/grammar"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

const (
	maxFaults = 5
	// longestFault cuts a hint that lists the columns of a very wide table.
	longestFault = 600
)

// prompter writes the messages of one task.
type prompter struct {
	task     Task
	window   int
	grammar  *grammar.Writer // nil if the replies are free
	messages []llm.Message
	// digest has a line for each call that no longer fitted the window.
	digest []string
	// sceneAt is the place of the message that has the request.
	sceneAt int
	terms   terms
	// listed are the tables that the model has been shown with their columns.
	listed []Table
	offers []offer
	counts int
	// loaded are the tools of the toolbox that the model has found.
	loaded []Tool
	// searchHeld is why web search is no longer offered.
	searchHeld string

	// pipeline is the latest version, and view and statements are of it.
	pipeline   *change.Pipeline
	view       change.View
	statements []shownStatement

	veil *veil
	// cells are the texts that the pipeline is known to have taken from the data.
	cells valueSet
	// copied are the cells that replies have put into the code, as text or as numbers.
	copied map[string]bool
	// plainColumns are the pipeline's other columns.
	plainColumns map[string]bool
	// shown are the from-data columns that the model has been told of.
	shown []string
}

func newPrompter(task Task, model llm.Model) *prompter {
	if model.Guidance != "" {
		task.Instructions += "\n\nThis workspace's admins add:\n" + model.Guidance
	}
	p := &prompter{
		task: task, window: cmp.Or(model.Window, anyWindow), terms: newTerms(task.Scene.Request),
		veil: newVeil(), copied: map[string]bool{}, plainColumns: map[string]bool{},
	}
	p.weighScene(task.Scene)
	if task.Stepwise && model.Grammar {
		p.grammar = grammar.NewWriter()
	}
	for _, tool := range task.Toolbox {
		if tool.Loaded {
			p.load(tool)
		}
	}
	p.noteCopied(task.Scene.Restored)
	p.look(task.Scene.Pipeline)
	return p
}

func (p *prompter) noteCopied(values []string) {
	for _, value := range values {
		p.cells.add(value)
		p.copied[value] = true
	}
}

// lift puts the values back into a reply, and keeps them hidden wherever it takes them.
func (p *prompter) lift(written Reply) Reply {
	reply := p.veil.lift(written)
	p.noteCopied(reply.Restored)
	reply.Code = p.withReaders(reply.Code)
	return reply
}

// turnTo makes another pipeline the task's, and shows it.
func (p *prompter) turnTo(other Scene) []string {
	scene := &p.task.Scene
	shown := !scene.NoFiles && slices.Equal(scene.Connections, other.Connections)
	scene.Pipeline, scene.Pinned, scene.Tables, scene.Connections, scene.NoFiles = other.Pipeline, nil, other.Tables, other.Connections, false
	p.weighScene(other)
	p.noteCopied(other.Restored)
	p.look(other.Pipeline)
	sections := []string{p.describePipeline(p.window / 3)}
	if !shown {
		sections = p.describeData(p.window / 3)
	}
	if len(p.veil.values) > 0 {
		sections = append(sections, p.describePlaceholders())
	}
	return sections
}

// describeData spends about budget on the files and the pipeline.
func (p *prompter) describeData(budget int) (sections []string) {
	scene := p.task.Scene
	pipeline := p.describePipeline(budget * 3 / 4)
	if !scene.NoFiles {
		files := min(budget, sceneBudget)
		sections = append(sections, "Files:\n"+p.describeTables(scene.Tables, max(files-estimateTokens(pipeline), files/3)))
	}
	if len(scene.Connections) > 0 {
		sections = append(sections, p.describeConnections())
	}
	if pipeline != "" {
		sections = append(sections, pipeline)
	}
	return append(sections, p.describeExcerpts(budget-estimateTokens(pipeline))...)
}

func (p *prompter) describeScene(budget int) string {
	scene := p.task.Scene
	sections := p.describeData(budget)
	if scene.Failure != nil {
		sections = append(sections, describeFailure(*scene.Failure, p.view))
	}
	if scene.Trial != nil {
		sections = append(sections, p.describeTrial(*scene.Trial))
	}
	if len(scene.Details) > 0 {
		sections = append(sections, p.describeDetails(budget))
	}
	if len(scene.Attachments) > 0 {
		sections = append(sections, describeAttachments(scene.Attachments))
	}
	if len(p.veil.values) > 0 {
		sections = append(sections, p.describePlaceholders())
	}
	return strings.Join(append(sections, "Request: "+scene.Request), "\n\n")
}

func describeAttachments(attachments []Attachment) string {
	lines := []string{"The user has attached, the latest last, for read_file and search_files:"}
	for _, attachment := range attachments {
		line := fmt.Sprintf("%q, %d bytes", attachment.Name, attachment.Bytes)
		if attachment.Files > 0 {
			line += fmt.Sprintf(", a folder of %d files, which list_files names", attachment.Files)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func (p *prompter) describeDetails(budget int) string {
	var lines []string
	for i, detail := range p.task.Scene.Details {
		line := p.hideText(detail)
		if budget -= estimateTokens(line); budget < 0 {
			lines = append(lines, fmt.Sprintf("and %d more lines", len(p.task.Scene.Details)-i))
			break
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func (p *prompter) describePlaceholders() string {
	return `Each "<data_N>" is a private name or value. Write it exactly so, in quotes.` + p.describeMentions()
}

// standingFaults returns the errors that the pipeline has before any reply.
func (p *prompter) standingFaults(view change.View) []change.Fault {
	pipeline := p.pipeline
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

func (p *prompter) hideMessage(text diag.Text) string {
	return clip.Runes(p.hideText(text), longestFault)
}

// hideText hides the parts that are marked as data, and known cells in the rest.
func (p *prompter) hideText(text diag.Text) string {
	var hidden strings.Builder
	for _, part := range text {
		if part.FromData {
			hidden.WriteString(p.veil.hide(part.Text))
		} else {
			hidden.WriteString(p.hideCopies(p.veil.restored.replace(part.Text, 1, p.veil.hide)))
		}
	}
	return hidden.String()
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
		if statement.ID == id && id != "" {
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

// columnName returns what the model calls a column.
func (p *prompter) columnName(column types.Column) string {
	if column.FromData || p.cells.values[column.Name] && column.Name != "" {
		p.shown = append(p.shown, column.Name)
		return p.veil.hide(column.Name)
	}
	return p.hideCopies(column.Name)
}

// describeColumn returns a column's name and type.
func (p *prompter) describeColumn(column types.Column) string {
	name := p.columnName(column)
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
