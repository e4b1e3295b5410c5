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
				} else {
					p.plainColumns[column.Name] = true
				}
			}
		}
	}
	lines := []string{"Pipeline so far:"}
	blind := afterUnknownPivots(p.task.Scene.Pipeline.Graph)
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

// afterUnknownPivots returns the steps that follow a pivot whose values could not be found out.
// Any text in them may name one of its columns, and the checker cannot say which does.
func afterUnknownPivots(g *graph.Graph) map[string]bool {
	unknown, after := map[string]bool{}, map[string]bool{}
	for _, node := range g.Nodes {
		after[node.ID] = slices.ContainsFunc(node.Inputs, func(input graph.Port) bool { return unknown[input.Node] })
		unknown[node.ID] = after[node.ID] || slices.Contains(pivots, node.Op) && node.Outputs[0].Open
	}
	return after
}

// hideInCode shortens inline tables, and hides cells that an earlier reply copied into other literals.
func (p *prompter) hideInCode(code string, allText bool) string {
	code = manyCells.ReplaceAllStringFunc(code, func(row string) string {
		return p.veil.hideCode(p.veil.codeOf(row))
	})
	return rewriteStrings(code, func(text string) string {
		if allText && !p.plainColumns[text] && !placeholder.MatchString(text) {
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
