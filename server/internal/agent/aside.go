package agent

import (
	"cmp"

	"headrace/server/internal/llm"
	"headrace/shared/change"
	"headrace/shared/types"
)

// Aside is a pipeline that a task refers to, and does not edit.
type Aside struct {
	Pipeline *change.Pipeline
	// Restored are as in a Scene.
	Restored []string
}

func (a Aside) prompter() *prompter {
	p := newPrompter(Task{Scene: Scene{Pipeline: a.Pipeline, Restored: a.Restored}}, llm.Model{})
	// After a pivot whose values are not known, a column of unknown type may be named after one.
	blind := afterUnknownPivots(a.Pipeline, p.view.Partial)
	for _, statement := range p.statements {
		for _, column := range statement.columns {
			if blind[statement.ID] && !p.plainColumns[column.Name] {
				p.cells.add(column.Name)
			}
		}
	}
	return p
}

// Text returns the code and the columns. Its cells have no numbers, so no reply can bring one back.
func (a Aside) Text() string {
	return cmp.Or(placeholder.ReplaceAllString(a.prompter().describePipeline(excerptBudget), "<private>"), "(empty)")
}

// Rows returns the shape of the result as a workflow's step gets it, or nil if its columns are not all known.
func (a Aside) Rows() *Shape {
	result := a.Pipeline.Program.Result
	if result == nil || result.Schema.Open {
		return nil
	}
	p, row := a.prompter(), &Shape{Types: []string{"object"}, Fields: map[string]*Shape{}}
	for _, column := range result.Schema.Columns {
		if len(row.Fields) < shapeFields && p.columnName(column) == column.Name {
			row.Fields[column.Name] = &Shape{Types: []string{jsonType(column.Type)}}
		} else {
			row.Others = &Shape{Types: []string{"any"}}
		}
	}
	return &Shape{Types: []string{"array"}, Items: row}
}

func jsonType(t types.Type) string {
	switch {
	case t.IsInteger(), t.IsFloat():
		return "number"
	case t.Is(types.Boolean):
		return "boolean"
	case t.IsText(), t.Is(types.Date, types.Time, types.Datetime):
		return "string"
	}
	return "any"
}
