package agent

import (
	"slices"

	"headrace/shared/grammar"
	"headrace/shared/plan"
)

// maxFrames bounds the frames that a step may read, since each adds to the grammar.
const maxFrames = 6

// scope returns what the next step may refer to, under the names that the model knows.
func (p *prompter) scope() grammar.Scope {
	scope := grammar.Scope{MayFinish: p.pipeline != p.task.Scene.Pipeline}
	readings := p.readings()
	for _, table := range p.listed {
		isRead := func(scan *plan.Scan) bool {
			return scan.Source.Path == table.File && (table.Sheet == "" || scan.Source.Sheet == table.Sheet)
		}
		if !slices.ContainsFunc(readings, isRead) {
			scope.Files = append(scope.Files, grammar.File{Format: table.Format, Path: table.File, Sheet: table.Sheet})
		}
	}
	for _, at := range byScore(p.weights())[:min(len(p.statements), maxFrames)] {
		s := p.statements[at]
		if len(s.columns) == 0 {
			continue
		}
		frame := grammar.Frame{Name: s.Names[0]}
		for _, column := range p.fittingColumns(s.columns, tableBudget) {
			column.Name = p.columnName(column)
			frame.Columns = append(frame.Columns, column)
		}
		scope.Frames = append(scope.Frames, frame)
		if start := p.task.Scene.Pipeline; start != nil && start.Step(s.ID) != nil {
			scope.Removable = append(scope.Removable, frame.Name)
		}
	}
	return scope
}
