package check

import (
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// noteTable remembers the rows of an inline table.
func (c *checker) noteTable(call Call, arguments []ops.Argument) {
	if call.Op.Name != "ff.from_dict" {
		return
	}
	for _, argument := range arguments {
		if argument.Param == "data" || argument.Param == "" {
			c.noteBuiltCells(argument.Value)
		}
	}
	for i, param := range call.Params {
		if param == "data" || param == "" {
			c.tables = append(c.tables, call.Syntax.Args[i].Value)
		}
	}
}

// noteBuiltCells fills in Program.BuiltCells.
func (c *checker) noteBuiltCells(value ops.Value) {
	switch data := value.Data.(type) {
	case string:
		if code := value.Span.Of(c.File.Text); len(code) < 2 || code[1:len(code)-1] != data {
			c.BuiltCells = append(c.BuiltCells, data)
		}
	case ops.List:
		for _, item := range data {
			c.noteBuiltCells(item)
		}
	case ops.Dict:
		for _, entry := range data {
			c.noteBuiltCells(entry.Value)
		}
	}
}

func isCollection(value ops.Value) bool {
	switch value.Data.(type) {
	case ops.List, ops.Dict:
		return true
	default:
		return false
	}
}

// noteUnknownCall treats a list or dict passed to a function that does not exist as a table, since it may be one.
func (c *checker) noteUnknownCall(call *syntax.Call, arguments []ops.Argument, origins []int) {
	if attr, ok := call.Func.(*syntax.Attr); ok {
		if _, onName := attr.Of.(*syntax.Name); !onName {
			return
		}
	}
	for i, argument := range arguments {
		code := call.Args[origins[i]].Value
		if _, named := code.(*syntax.Name); (named || isCollection(argument.Value)) && (i == 0 || origins[i] != origins[i-1]) {
			c.tables = append(c.tables, code)
		}
	}
}

// noteUnusedValues treats a list or dict that nothing reads as a table: its step may be unwritten yet, or not parse.
func (c *checker) noteUnusedValues() {
	used := map[*Binding]bool{}
	for _, binding := range c.Uses {
		used[binding] = true
	}
	for _, binding := range c.collections {
		if !used[binding] {
			c.tables = append(c.tables, binding.Value)
		}
	}
}

// findCells fills in Program.Cells.
func (c *checker) findCells() {
	c.noteUnusedValues()
	finder := cellFinder{c.Program, map[visit]bool{}}
	for _, table := range c.tables {
		finder.find(table, true)
	}
	c.findDataNames()
	slices.SortFunc(c.Cells, func(a, b diag.Span) int { return a.Start - b.Start })
	c.Cells = slices.Compact(c.Cells)
}

// cellFinder marks the literals from which a table is built, through any variables.
type cellFinder struct {
	*Program
	visited map[visit]bool
}

type visit struct {
	binding *Binding
	headed  bool
}

// find marks the cells in expr. While headed, the keys of a dict name columns. Past any call,
// index or unpacking they may end up as values, as in list(prices), and so are cells too.
func (f cellFinder) find(expr syntax.Expr, headed bool) {
	syntax.Walk(expr, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Literal, *syntax.Format:
			f.Cells = append(f.Cells, node.Span())
		case *syntax.Dict:
			return f.findInDict(node, headed)
		case *syntax.Call:
			f.findInCall(node, headed)
			return false
		case *syntax.Name:
			if binding := f.Uses[node]; binding != nil && binding.Frame == nil && !f.visited[visit{binding, headed}] {
				f.visited[visit{binding, headed}] = true
				f.find(binding.Value, headed)
			}
		case *syntax.Index, *syntax.Unary, *syntax.Attr:
			if headed {
				f.find(node.(syntax.Expr), false)
				return false
			}
		}
		return true
	})
}

func (f cellFinder) findInDict(dict *syntax.Dict, headed bool) (descend bool) {
	if !headed {
		return true
	}
	for _, entry := range dict.Entries {
		if spread, ok := entry.Value.(*syntax.Unary); ok && entry.Key == nil {
			f.find(spread.Operand, true)
		} else {
			f.find(entry.Value, false)
		}
	}
	return false
}

func (f cellFinder) findInCall(call *syntax.Call, headed bool) {
	name, _ := call.Func.(*syntax.Name)
	f.find(call.Func, false)
	for _, arg := range call.Args {
		if arg.Name != nil && name != nil && name.Name == "dict" && !headed {
			f.Cells = append(f.Cells, arg.Name.Span())
		}
		f.find(arg.Value, false)
	}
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
			if attr, ok := node.(*syntax.Attr); ok && c.columnAttributes[attr.Name] && names[attr.Name.Name] {
				c.Cells = append(c.Cells, attr.Span())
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
