package agent

import (
	"headrace/shared/grammar"
	"headrace/shared/types"
)

// maxFrames bounds the frames that a step may read, since each adds to the grammar.
const maxFrames = 5

// scope returns what the next step may refer to, under the names that the model knows.
func (p *prompter) scope() grammar.Scope {
	scope := grammar.Scope{MayFinish: p.pipeline != p.task.Scene.Pipeline}
	for _, table := range p.listed {
		if !p.reads(table) {
			scope.Readers = append(scope.Readers, table.reader())
		}
	}
	for _, o := range p.untaken() {
		scope.Frames = append(scope.Frames, p.frame(o.name, o.columns))
	}
	for _, at := range byScore(p.weights())[:min(len(p.statements), maxFrames)] {
		s := p.statements[at]
		if len(s.columns) == 0 {
			continue
		}
		scope.Frames = append(scope.Frames, p.frame(s.Names[0], s.columns))
		if start := p.task.Scene.Pipeline; start != nil && start.Step(s.ID) != nil {
			scope.Removable = append(scope.Removable, s.Names[0])
		}
	}
	return scope
}

func (p *prompter) frame(name string, columns []types.Column) grammar.Frame {
	frame := grammar.Frame{Name: name}
	for _, column := range p.fittingColumns(columns, tableBudget) {
		column.Name = p.columnName(column)
		frame.Columns = append(frame.Columns, column)
	}
	return frame
}
