package agent

import (
	"regexp"
	"slices"
	"strings"

	"headrace/shared/change"
	"headrace/shared/diag"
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

// NamesColumnsAfterValues reports whether a step's columns depend on its rows.
func NamesColumnsAfterValues(node graph.Node) bool { return slices.Contains(pivots, node.Op) }

// look takes a version of the pipeline, which may be nil, and learns which of its texts are cells.
func (p *prompter) look(pipeline *change.Pipeline) {
	if p.pipeline = pipeline; pipeline == nil {
		return
	}
	for _, text := range pipeline.Program.BuiltCells {
		p.cells.add(text)
	}
	p.view = pipeline.View(func(code string) string {
		if text, ok := stringValue(code); ok {
			p.cells.add(text)
		}
		return p.veil.hideCode(code)
	})
	for _, statement := range p.view.Statements {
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
	for _, name := range lostPivotColumns(pipeline) {
		if !p.plainColumns[name] {
			p.cells.add(name)
		}
	}
	blind := afterUnknownPivots(pipeline, p.view.Partial)
	p.statements = nil
	for _, statement := range p.view.Statements {
		shown := shownStatement{Statement: statement, code: p.hideInCode(statement.Code, blind[statement.ID])}
		if len(statement.Schemas) > 0 {
			shown.columns = statement.Schemas[0].Columns
		}
		p.statements = append(p.statements, shown)
	}
}

// afterUnknownPivots returns the steps that follow a pivot whose values could not be found out, or which does not parse.
// Any text in them may name one of its columns, and the checker cannot say which does.
func afterUnknownPivots(pipeline *change.Pipeline, partial bool) map[string]bool {
	unread := partial && slices.ContainsFunc(pivots, func(op string) bool { return strings.Contains(pipeline.Text, op) })
	return downstream(pipeline.Graph, func(node graph.Node) bool { return NamesColumnsAfterValues(node) && node.Outputs[0].Open }, unread)
}

// lostPivotColumns returns the missing columns that steps after a pivot ask for. Each may be a value that the data once had.
func lostPivotColumns(pipeline *change.Pipeline) []string {
	after := downstream(pipeline.Graph, NamesColumnsAfterValues, false)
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
	var numbers []diag.Edit
	for _, token := range syntax.Tokens(code) {
		if spelled := token.Span.Of(code); token.Kind == syntax.NumberToken && p.copied[spelled] {
			numbers = append(numbers, diag.Edit{Span: token.Span, Text: p.veil.hideCode(spelled)})
		}
	}
	code = rewriteColumnNames(diag.Apply(code, numbers), func(name string) string { return asName.Replace(p.hideCopies(name)) })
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
