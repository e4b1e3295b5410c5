package agent

import (
	"regexp"
	"slices"
	"strings"

	"headrace/shared/change"
	"headrace/shared/graph"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// manyCells matches a row of placeholders that is too long to be worth its tokens.
var manyCells = regexp.MustCompile(`"<data_\d+>"(, "<data_\d+>"){8,}`)

// credentials matches a connection string that holds a password.
var credentials = regexp.MustCompile(`(?i)://[^/\s]*:\S*@|\b(password|pwd)=`)

// pivots are the steps that name columns after values.
var pivots = []string{"pivot", "to_dummies", "dynamic_rename"}

// describePipeline returns a line for each statement, or "" if the pipeline is empty.
func (p *prompter) describePipeline(view change.View) string {
	if !view.Partial && !slices.ContainsFunc(view.Statements, func(s change.Statement) bool { return len(s.Names) > 0 }) {
		return ""
	}
	for _, statement := range view.Statements {
		for _, schema := range statement.Schemas {
			for _, column := range schema.Columns {
				if column.FromData {
					p.cells.add(column.Name)
				} else if !column.Type.Is(types.Unknown) {
					p.plainColumns[column.Name] = true
				}
			}
		}
	}
	for _, name := range lostPivotColumns(p.task.Scene.Pipeline) {
		if !p.plainColumns[name] {
			p.cells.add(name)
		}
	}
	lines := []string{"Pipeline so far:"}
	blind := afterUnknownPivots(p.task.Scene.Pipeline, view.Partial)
	changes := columnChanges(view)
	for i, statement := range view.Statements {
		line := p.hideInCode(statement.Code, blind[statement.ID])
		switch columns := columnsOf(statement); {
		case len(columns) == 0:
		case slices.Contains(statement.Names, view.Result):
			line += "  # " + p.listColumns(columns, tableBudget)
		case changes[i]:
			line += "  # " + p.listColumns(columns, max(pipelineBudget/len(changes), leastBudget))
		default:
			line += "  # same columns"
		}
		lines = append(lines, line)
	}
	if view.Partial {
		lines = append(lines, "Some code does not parse and is left out.")
	}
	if view.Result != "" {
		lines = append(lines, "The result is "+view.Result+".")
	}
	if faults := p.standingFaults(view); len(faults) > 0 {
		lines = append(lines, "It has errors:", p.describeFaults(faults))
	}
	return strings.Join(lines, "\n")
}

// columnChanges returns the indexes of the statements whose columns differ from the line before's.
func columnChanges(view change.View) map[int]bool {
	changes := map[int]bool{}
	var previous []types.Column
	for i, statement := range view.Statements {
		if columns := columnsOf(statement); !slices.EqualFunc(columns, previous, sameColumn) {
			changes[i], previous = true, columns
		}
	}
	return changes
}

func columnsOf(statement change.Statement) []types.Column {
	if len(statement.Schemas) == 0 {
		return nil
	}
	return statement.Schemas[0].Columns
}

func sameColumn(a, b types.Column) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }

// afterUnknownPivots returns the steps that follow a pivot whose values could not be found out, or which does not parse.
// Any text in them may name one of its columns, and the checker cannot say which does.
func afterUnknownPivots(pipeline *change.Pipeline, partial bool) map[string]bool {
	unread := partial && slices.ContainsFunc(pivots, func(op string) bool { return strings.Contains(pipeline.Text, op) })
	return downstream(pipeline.Graph, func(node graph.Node) bool { return slices.Contains(pivots, node.Op) && node.Outputs[0].Open }, unread)
}

// lostPivotColumns returns the missing columns that steps after a pivot ask for. Each may be a value that the data once had.
func lostPivotColumns(pipeline *change.Pipeline) []string {
	after := downstream(pipeline.Graph, func(node graph.Node) bool { return slices.Contains(pivots, node.Op) }, false)
	var names []string
	for _, problem := range pipeline.Program.Diagnostics {
		if node := pipeline.Graph.At(problem.Span); problem.Code == "unknown-column" && node != nil && after[node.ID] {
			for _, token := range syntax.Tokens(problem.Span.Of(pipeline.Text)) {
				if token.Kind == syntax.StringToken {
					names = append(names, token.Text)
				}
			}
		}
	}
	return names
}

// downstream returns the steps that follow a source or, with loose, an input that is not connected.
func downstream(g *graph.Graph, isSource func(graph.Node) bool, loose bool) map[string]bool {
	reached, after := map[string]bool{"": loose}, map[string]bool{}
	for _, node := range g.Nodes {
		after[node.ID] = slices.ContainsFunc(node.Inputs, func(input graph.Port) bool { return reached[input.Node] })
		reached[node.ID] = after[node.ID] || isSource(node)
	}
	return after
}

// hideInCode shortens inline tables, and hides cells that an earlier reply copied into other literals.
func (p *prompter) hideInCode(code string, allText bool) string {
	code = manyCells.ReplaceAllStringFunc(code, func(row string) string {
		return p.veil.hideCode(p.veil.codeOf(row))
	})
	code = rewriteColumnNames(code, func(name string) string { return asName.Replace(p.hideCopies(name)) })
	return rewriteStrings(code, func(text string) string {
		if credentials.MatchString(text) || allText && !p.plainColumns[text] && !placeholder.MatchString(text) {
			return syntax.Quote(p.veil.hide(text))
		}
		return syntax.Quote(p.hideCopies(text))
	})
}

func (p *prompter) hideCopies(text string) string {
	if p.cells.values[text] && text != "" && !placeholder.MatchString(text) {
		return p.veil.hide(text)
	}
	return p.cells.replace(text, shortestPart, p.veil.hide)
}
