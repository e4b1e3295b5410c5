package check

import (
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// noteTable remembers the rows of an inline table.
func (c *checker) noteTable(call Call) {
	for i, param := range call.Params {
		if call.Op.Name == "ff.from_dict" && (param == "data" || param == "") {
			c.tables = append(c.tables, call.Syntax.Args[i].Value)
		}
	}
}

// noteUnknownCall treats a list or dict passed to a function that does not exist as a table, since it may be one.
func (c *checker) noteUnknownCall(call *syntax.Call) {
	if attr, ok := call.Func.(*syntax.Attr); ok {
		if _, onName := attr.Of.(*syntax.Name); !onName {
			return
		}
	}
	for _, arg := range call.Args {
		switch arg.Value.(type) {
		case *syntax.Dict, *syntax.List, *syntax.Name:
			c.tables = append(c.tables, arg.Value)
		}
	}
}

// findCells fills in Program.Cells.
func (c *checker) findCells() {
	visited := map[*Binding]bool{}
	var visit func(syntax.Node) bool
	visit = func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Literal:
			c.Cells = append(c.Cells, node.Span())
		case *syntax.Format:
			c.Cells = append(c.Cells, node.Span())
			return false
		case *syntax.Dict: // its keys name columns
			for _, entry := range node.Entries {
				syntax.Walk(entry.Value, visit)
			}
			return false
		case *syntax.Name:
			if binding := c.Uses[node]; binding != nil && binding.Frame == nil && !visited[binding] {
				visited[binding] = true
				syntax.Walk(binding.Value, visit)
			}
		}
		return true
	}
	for _, table := range c.tables {
		syntax.Walk(table, visit)
	}
	c.findDataNames()
	slices.SortFunc(c.Cells, func(a, b diag.Span) int { return a.Start - b.Start })
	c.Cells = slices.Compact(c.Cells)
}

// findDataNames marks the literals that spell a column name that came from data. It also looks
// in facts that are out of date, as the text may still hold names from before a step broke.
func (c *checker) findDataNames() {
	names := map[string]bool{}
	var add func(columns []types.Column)
	add = func(columns []types.Column) {
		for _, column := range columns {
			if column.FromData {
				names[column.Name] = true
			}
			add(column.Type.Fields)
		}
	}
	for _, step := range c.Steps {
		for _, output := range step.Outputs {
			add(output.Schema.Columns)
		}
	}
	for _, fact := range c.options.Facts {
		add(fact.Columns)
		for _, cell := range slices.Concat(fact.Rows...) {
			if cell != nil {
				names[*cell] = true
			}
		}
	}
	if len(names) == 0 {
		return
	}
	for _, stmt := range c.File.Stmts {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if literal, ok := node.(*syntax.Literal); ok {
				if text, ok := literal.Value.(string); ok && (names[text] || refersTo(text, names)) {
					c.Cells = append(c.Cells, literal.Span())
				}
			}
			return true
		})
	}
}

// refersTo reports whether text is a formula that refers to one of the names.
func refersTo(text string, names map[string]bool) bool {
	return slices.ContainsFunc(strings.Split(text, "[")[1:], func(rest string) bool {
		name, _, closed := strings.Cut(rest, "]")
		return closed && names[name]
	})
}
