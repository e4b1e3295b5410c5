package agent

import (
	"slices"
	"strings"

	"headrace/server/internal/llm"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// mostRowFields bounds the type of a very wide table.
const mostRowFields = 80

// RowType spells the rows of a scene's pipeline as TypeScript gets them. Columns that are named after cells are left out,
// since code that is not FlowFrame could not keep them behind placeholders.
func RowType(scene Scene) string {
	p := newPrompter(Task{Scene: scene}, llm.Model{})
	at := slices.IndexFunc(p.statements, func(s shownStatement) bool { return slices.Contains(s.Names, p.view.Result) })
	if at < 0 || len(p.statements[at].columns) == 0 {
		return "unknown columns"
	}
	result := p.statements[at]
	if afterUnknownPivots(scene.Pipeline, p.view.Partial)[result.ID] {
		for _, column := range result.columns {
			if !p.plainColumns[column.Name] {
				p.cells.add(column.Name)
			}
		}
	}
	return p.objectType(result.columns)
}

func (p *prompter) objectType(columns []types.Column) string {
	var fields []string
	for _, column := range columns {
		if name := column.Name; p.columnName(column) == name && len(fields) < mostRowFields {
			if !syntax.IsIdentifier(name) {
				name = syntax.Quote(name)
			}
			fields = append(fields, name+": "+p.jsonType(column.Type))
		}
	}
	if len(fields) < len(columns) {
		fields = append(fields, "[other: string]: any")
	}
	return "{ " + strings.Join(fields, "; ") + " }"
}

func (p *prompter) jsonType(t types.Type) string {
	switch {
	case t.IsInteger(), t.IsFloat():
		return "number"
	case t.Is(types.Boolean):
		return "boolean"
	case t.IsText():
		return "string"
	case t.Is(types.List):
		return p.jsonType(*t.Elem) + "[]"
	case t.Is(types.Struct):
		return p.objectType(t.Fields)
	case t.Is(types.Unknown):
		return "any"
	}
	return "string /* " + p.typeName(t) + " */"
}
