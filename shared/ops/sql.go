package ops

import (
	"slices"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

var sqlOps = []Op{{
	Name:    "frame.sql",
	Sig:     `query: str, *, table_name: str = "self"`,
	Doc:     "Runs one SELECT, in DuckDB's dialect, in which this frame is the table table_name.",
	Effect:  RunsCode,
	Example: `orders.sql("SELECT customer, sum(amount) AS total FROM self GROUP BY customer ORDER BY customer")`,
	Step: func(c *Call) *plan.Node {
		return c.sqlStep([]string{c.Text("table_name")}, []*plan.Node{c.Input()})
	},
}, {
	Name:    "ff.sql",
	Sig:     "query: str, **tables: frames",
	Doc:     "Runs one SELECT, in DuckDB's dialect, over the frames given by keyword. It can read nothing else.",
	Effect:  RunsCode,
	Native:  true,
	Example: `ff.sql("SELECT id, city FROM o JOIN c USING (customer) ORDER BY id", o=orders, c=customers)`,
	Step: func(c *Call) *plan.Node {
		var tables []string
		var inputs []*plan.Node
		for _, entry := range c.Dict("tables") {
			tables = append(tables, As[string](c, entry.Key, "a name"))
			inputs = append(inputs, As[*Frame](c, entry.Value, "a frame").Node)
		}
		return c.sqlStep(tables, inputs)
	},
}}

// sqlStep builds a user's query, whose columns the host has to find out.
func (c *Call) sqlStep(tables []string, inputs []*plan.Node) *plan.Node {
	c.checkSQLNames(tables, inputs)
	query := strings.TrimRight(c.Text("query"), "; \t\r\n")
	described := c.Fact(plan.Need{Describe: &plan.Node{Op: &plan.Query{SQL: query, Tables: tables}, Inputs: inputs}})

	var given []types.Column
	for _, input := range inputs {
		given = append(given, input.Columns...)
	}
	columns := slices.Clone(described.Columns)
	for i, column := range columns {
		// DuckDB names an unnamed result after its expression, as in sum(x).
		columns[i].FromData = slices.ContainsFunc(given, func(in types.Column) bool { return givesName(in, column.Name) })
		switch column.Type.Kind {
		case types.Unknown:
			c.Fail("query", "sql", "column %q has an SQL type that a frame cannot hold; cast it, for example to VARCHAR", columns[i].Label())
		case types.Int128: // what DuckDB makes of any sum of integers
			if !slices.ContainsFunc(given, func(in types.Column) bool { return in.Type.Is(types.Int128) }) {
				columns[i].Type = types.Of(types.Int64)
			}
		default:
			columns[i].Type = markFields(column.Type, given)
		}
	}
	return &plan.Node{Op: &plan.Query{SQL: query, Tables: tables}, Inputs: inputs, Columns: columns}
}

// checkSQLNames refuses the names that SQL would mix up, since it ignores letter case.
func (c *Call) checkSQLNames(tables []string, inputs []*plan.Node) {
	for i, table := range tables {
		if table == "" || slices.ContainsFunc(tables[:i], func(other string) bool { return strings.EqualFold(table, other) }) {
			c.Fail(Self, "sql", "each table of a sql step needs a name of its own, whatever its letter case, and %q is not one", table)
		}
		if len(inputs[i].Columns) == 0 {
			c.Fail(Self, "sql", "table %q has no columns", table)
		}
		seen := map[string]bool{"": true}
		for _, column := range inputs[i].Columns {
			folded := strings.ToLower(column.Name)
			if seen[folded] {
				c.Fail(Self, "sql", "rename column %q first: SQL needs names that are not empty and differ in more than letter case", column.Label())
			}
			seen[folded] = true
		}
	}
}

// givesName reports whether name holds a part of column's names that came from data.
func givesName(column types.Column, name string) bool {
	t := column.Type
	for t.Is(types.List) {
		t = *t.Elem
	}
	return column.FromData && strings.Contains(name, column.Name) ||
		slices.ContainsFunc(t.Fields, func(field types.Column) bool { return givesName(field, name) })
}

// markFields flags the struct fields within t whose names came from data.
func markFields(t types.Type, given []types.Column) types.Type {
	if t.Is(types.List) {
		return types.ListOf(markFields(*t.Elem, given))
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		t.Fields[i].Type = markFields(field.Type, given)
		t.Fields[i].FromData = slices.ContainsFunc(given, func(in types.Column) bool { return givesName(in, field.Name) })
	}
	return t
}
