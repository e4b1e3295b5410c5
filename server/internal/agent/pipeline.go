package agent

import (
	"fmt"
	"slices"
	"strings"

	"headrace/shared/change"
	"headrace/shared/types"
)

// shownStatement is a statement with its cells hidden.
type shownStatement struct {
	change.Statement
	code    string
	columns []types.Column
}

// describePipeline returns a line for each statement that budget pays for, or "" if the pipeline is empty.
func (p *prompter) describePipeline(budget int) string {
	view := p.view
	if !view.Partial && !slices.ContainsFunc(view.Statements, func(s change.Statement) bool { return len(s.Names) > 0 }) {
		return ""
	}
	weights, pinned := p.weights(), p.pipeline.Graph.Upstream(p.task.Scene.Pinned...)
	columns := min(pipelineBudget, budget/2)
	shown := fitting(p.statements, weights, budget-columns, func(s shownStatement) int { return estimateTokens(s.code) + 4 })
	shown = slices.DeleteFunc(shown, func(s shownStatement) bool {
		// A conversation that starts again must show the steps that it has added.
		return len(pinned) > 0 && s.Schemas != nil && !pinned[s.ID] && p.task.Scene.Pipeline.Step(s.ID) != nil
	})

	lines := []string{"Pipeline so far:"}
	changes := columnChanges(shown)
	var selected []string
	for i, s := range shown {
		isSelected := slices.Contains(p.task.Scene.Pinned, s.ID)
		if isSelected {
			selected = append(selected, s.Names...)
		}
		switch {
		case len(s.columns) == 0:
		case slices.Contains(s.Names, view.Result), isSelected && len(selected) <= 2:
			s.code += "  # " + p.listColumns(s.columns, min(tableBudget, columns))
		case changes[i]:
			s.code += "  # " + p.listColumns(s.columns, max(columns/len(changes), leastBudget))
		default:
			s.code += "  # same columns"
		}
		lines = append(lines, s.code)
	}
	if more := len(p.statements) - len(shown); more > 0 {
		lines = append(lines, fmt.Sprintf("%d other statements are left out.", more))
	}
	if view.Partial {
		lines = append(lines, "Some code does not parse and is left out.")
	}
	if view.Result != "" {
		lines = append(lines, "The result is "+view.Result+".")
	}
	if len(selected) > 0 {
		lines = append(lines, "The user has selected "+strings.Join(selected, ", ")+".")
	}
	if faults := p.standingFaults(view); len(faults) > 0 {
		lines = append(lines, "It has errors:", p.describeFaults(faults))
	}
	return strings.Join(lines, "\n")
}

// weights says how much each statement matters: most if it is selected, named or the result, then the later the more.
func (p *prompter) weights() []float64 {
	if p.pipeline == nil {
		return nil
	}
	pinned, ends := p.pipeline.Graph.Upstream(p.task.Scene.Pinned...), p.pipeline.Graph.Ends()
	weights := make([]float64, len(p.statements))
	for i, s := range p.statements {
		weights[i] = float64(i) / float64(len(weights))
		for _, reason := range []struct {
			holds  bool
			weight float64
		}{
			{slices.Contains(p.task.Scene.Pinned, s.ID), 16},
			{pinned[s.ID], 8},
			{slices.Contains(s.Names, p.view.Result), 4},
			{slices.ContainsFunc(s.Names, func(name string) bool { return p.terms.share(name) > 1 }), 2},
			{ends[s.ID], 1},
		} {
			if reason.holds {
				weights[i] += reason.weight
			}
		}
	}
	return weights
}

// columnChanges returns the indexes of the statements whose columns differ from the line before's.
func columnChanges(statements []shownStatement) map[int]bool {
	changes := map[int]bool{}
	var previous []types.Column
	for i, statement := range statements {
		if !slices.EqualFunc(statement.columns, previous, sameColumn) {
			changes[i], previous = true, statement.columns
		}
	}
	return changes
}

func sameColumn(a, b types.Column) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }
