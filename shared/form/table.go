package form

import (
	"slices"

	"headrace/shared/syntax"
	"headrace/shared/types"
)

// cellTypes are what a column of an inline table can be said to hold. Unsaid, it holds the first that fits all its cells.
var cellTypes = []FormOption{
	{ID: string(types.Float64), Label: "Number"}, {ID: string(types.Boolean), Label: "True or false"},
	{ID: string(types.Date), Label: "Date"}, {ID: string(types.Datetime), Label: "Date and time"}, {ID: string(types.String), Label: "Text"},
}

// The Items of a table's column: its name, its type, and its cells from here on.
const firstCell = 2

// tableField is for a dict of columns, each a list. A blank cell is None.
func (s *step) tableField(a *argument, _ arguments) *field {
	if a.wording().kind != Table {
		return nil
	}
	l, entries, ok := a.dict()
	var was FormValue
	var lists []list
	for _, entry := range entries {
		column, isList := entry.Value.(*syntax.List)
		if ok = ok && isList && !slices.ContainsFunc(column.Items, isSpread); ok {
			was.Items = append(was.Items, s.readColumn(entry.Key, column.Items))
			lists = append(lists, s.listOfExprs(column.Span(), column.Items).bracketed())
		}
	}
	if !ok {
		return s.scalarField(a, FormControl{Kind: Formula}, asCode)
	}
	spell := func(column FormValue, cells list) string {
		return s.write(oneLine, column.item(0)) + ": " + cells.String()
	}
	control := FormControl{Kind: Table, Noun: "column", Needed: true, Options: append([]FormOption{{Label: "Automatic"}}, cellTypes...)}
	return &field{FormField{Control: control, Value: was}, arguments{a}, func(v FormValue) codes {
		before, after := make([]string, len(was.Items)), make([]string, len(v.Items))
		for i, column := range was.Items {
			before[i] = spell(column, lists[i])
		}
		for i, column := range v.Items {
			cells, old := list{separator: ","}.bracketed(), []string(nil)
			at := slices.IndexFunc(was.Items, func(c FormValue) bool { return c.item(0).Text == column.item(0).Text })
			if len(v.Items) == len(was.Items) {
				at = i
			}
			now := s.writeCells(column)
			if at >= 0 && len(now) > 0 {
				cells, old = lists[at], s.writeCells(was.Items[at])
			}
			if len(now) > 0 {
				cells = cells.with(old, now)
			}
			after[i] = spell(column, cells)
		}
		return codes{a: a.rewrite(l, before, after, unfinished)}
	}}
}

func (s *step) readColumn(name syntax.Expr, exprs []syntax.Expr) FormValue {
	var best FormValue
	fewest := len(exprs) + 1
	for _, option := range cellTypes {
		column, formulas := row(s.read(oneLine.asking("Name the column"), name), FormValue{Text: option.ID}), 0
		c := s.literal(types.Of(types.Kind(option.ID)))
		for _, expr := range exprs {
			var cell FormValue
			if !isNone(expr) {
				cell = s.read(c, expr)
			}
			if column.Items = append(column.Items, cell); cell.As == AsFormula {
				formulas++
			}
		}
		if formulas < fewest {
			best, fewest = column, formulas
		}
	}
	if s.fittingType(best) == best.Items[1].Text {
		best.Items[1].Text = ""
	}
	return best
}

// fittingType returns the first of cellTypes that every cell of a column can be.
func (s *step) fittingType(column FormValue) string {
	for _, option := range cellTypes {
		c := s.literal(types.Of(types.Kind(option.ID)))
		if !slices.ContainsFunc(cellsOf(column), func(cell FormValue) bool { return cell.Text != "" && cell.As == "" && c.write(cell.Text) == "" }) {
			return option.ID
		}
	}
	return string(types.String)
}

func cellsOf(column FormValue) []FormValue { return column.Items[min(firstCell, len(column.Items)):] }

func (s *step) writeCells(column FormValue) []string {
	kind := column.item(1).Text
	if kind == "" {
		kind = s.fittingType(column)
	}
	c := s.literal(types.Of(types.Kind(kind)))
	return each(cellsOf(column), func(cell FormValue) string {
		if cell.Text == "" {
			return "None"
		}
		return s.write(c, cell)
	})
}
