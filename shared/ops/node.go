package ops

import (
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// fieldAt returns a column of node as an expression.
func fieldAt(node *plan.Node, index int) Field {
	column := node.Columns[index]
	expr := &plan.Expr{Form: plan.Column, Shape: plan.Series, Type: column.Type, Index: index}
	return Field{Expr: expr, root: column}.named(column)
}

// fieldsOf returns the columns of node as expressions.
func fieldsOf(node *plan.Node) []Field {
	fields := make([]Field, len(node.Columns))
	for i := range fields {
		fields[i] = fieldAt(node, i)
	}
	return fields
}

func columnsOf(fields []Field) []types.Column {
	columns := make([]types.Column, len(fields))
	for i, field := range fields {
		columns[i] = field.Column()
	}
	return columns
}

// project computes fields, each with a value per row of input. Their names may repeat.
func project(input *plan.Node, fields []Field) *plan.Node {
	return &plan.Node{Op: &plan.Project{Exprs: exprsOf(fields)}, Inputs: []*plan.Node{input}, Columns: columnsOf(fields)}
}

// extend appends nameless working columns to input.
func extend(input *plan.Node, exprs ...*plan.Expr) *plan.Node {
	fields := fieldsOf(input)
	for _, expr := range exprs {
		fields = append(fields, Field{Expr: expr})
	}
	return project(input, fields)
}

// distinctNames ends the step if two of the fields have the same name.
func (c *Call) distinctNames(fields []Field) []Field {
	seen := make(map[string]bool, len(fields))
	for _, field := range fields {
		if seen[field.Name] {
			span := field.Span
			if span == (diag.Span{}) {
				span = c.Span
			}
			c.Abort(diag.Diagnostic{
				Code: "duplicate-column", Span: span,
				Message: diag.Textf("%s would give two columns named %q", c.Op.Title(), field.Column().Label()),
				Hint:    diag.Textf(`give one another name, as with .alias("other")`),
			})
		}
		seen[field.Name] = true
	}
	return fields
}

// rowFields returns an `exprs` argument with each expression giving a value per row.
func (c *Call) rowFields(names ...string) []Field {
	var fields []Field
	for _, name := range names {
		for _, field := range c.Fields(name) {
			field.Expr = c.perRow(field.Expr, field.Span)
			fields = append(fields, field)
		}
	}
	return fields
}

// columnsOrAll returns a `columns` argument, where None means every column.
func (c *Call) columnsOrAll(name string) []int {
	if c.Has(name) {
		return c.Columns(name)
	}
	return upTo(len(c.Input().Columns))
}

func upTo(n int) []int {
	positions := make([]int, n)
	for i := range positions {
		positions[i] = i
	}
	return positions
}

func pick[T any](all []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = all[position]
	}
	return picked
}
