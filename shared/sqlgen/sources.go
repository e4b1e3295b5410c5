package sqlgen

import (
	"strconv"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

func (c *compiler) scan(table Table) *relation {
	r := &relation{compiler: c, from: table.From, intact: !table.Scattered, total: len(table.Position) > 0}
	for _, column := range table.Columns {
		r.columns = append(r.columns, value{sql: column})
	}
	for _, position := range table.Position {
		r.order = append(r.order, key{value: value{sql: position}, ordinal: true})
	}
	r.settle("")
	return r
}

func (c *compiler) values(op *plan.Values, node *plan.Node) *relation {
	rows := strconv.Itoa(len(op.Columns[0]))
	table, open, end := Table{From: "(SELECT 1)", Position: []string{"unnest(range(" + rows + "))"}}, "unnest(", ")"
	if c.partitioned() {
		table, open, end = Table{From: "range(0, " + rows + ", 1, 1)", Position: []string{"id"}}, "get(", ", id)"
	}
	for i, column := range op.Columns {
		list := c.literal(&plan.Expr{Type: types.ListOf(node.Columns[i].Type), Value: column})
		table.Columns = append(table.Columns, open+list.sql+end)
	}
	return c.scan(table)
}

// subquery gives each input its public name and columns, in a scope where the query sees nothing else by those names.
func (c *compiler) subquery(op *plan.Query, node *plan.Node) *relation {
	var tables []string
	for i, input := range node.Inputs {
		r := c.relation(input)
		items := make([]string, len(r.columns))
		for j, column := range r.columns {
			items[j] = Public(column.sql, input.Columns[j].Type) + " AS " + Ident(input.Columns[j].Name)
		}
		tables = append(tables, Ident(op.Tables[i])+" AS (FROM "+c.table(r.query(items, r.orderBy()))+")")
	}
	with := ""
	if tables != nil {
		with = "WITH " + strings.Join(tables, ", ") + " "
	}
	table := Table{From: "(" + with + "FROM (\n" + op.SQL + "\n))"}
	for i, column := range node.Columns {
		table.Columns = append(table.Columns, internal("#"+strconv.Itoa(i+1), column.Type))
	}
	if node.Columns == nil { // it is being described
		table.Columns = []string{"1"}
	}
	return c.scan(table)
}

// Public converts a column from how a compiled query holds it to the type that SQL's users expect.
func Public(sql string, t types.Type) string {
	switch {
	case t.Is(types.Duration):
		return "to_microseconds(" + sql + ")"
	case t.Zone != "":
		return sql + "::TIMESTAMPTZ"
	default:
		return sql
	}
}

// internal is the inverse of Public.
func internal(sql string, t types.Type) string {
	if t.Is(types.Duration) {
		return "epoch_us(" + sql + ")"
	}
	return sql + "::" + TypeName(t)
}

func (c *compiler) concat(node *plan.Node) *relation {
	inputs := make([]*relation, len(node.Inputs))
	intact := true
	for i, input := range node.Inputs {
		inputs[i] = c.relation(input)
		intact = intact && inputs[i].intact
	}
	result := &relation{compiler: c, intact: intact}
	for range node.Columns {
		result.columns = append(result.columns, named(c.fresh("c")))
	}
	if c.notes[node].ordered && !intact {
		if c.partitioned() {
			return result.stackInOrder(inputs)
		}
		result.order, result.total = []key{{value: named(c.fresh("c")), ordinal: true}, {value: named(c.fresh("c")), ordinal: true}}, true
	}
	parts := make([]string, len(inputs))
	for i, input := range inputs {
		if result.order != nil {
			input.number()
		}
		var items []string
		for j, column := range input.columns {
			items = append(items, column.sql+" AS "+result.columns[j].sql)
		}
		if result.order != nil {
			items = append(items, strconv.Itoa(i)+" AS "+result.order[0].sql, input.order[0].sql+" AS "+result.order[1].sql)
		}
		parts[i] = input.query(items, "")
	}
	result.from = c.table(strings.Join(parts, "\nUNION ALL "))
	return result
}

var mirroredJoins = map[string]string{"inner": "inner", "left": "right", "right": "left", "full": "full", "cross": "cross"}

func (c *compiler) join(op *plan.Join, node *plan.Node) *relation {
	sides := []*relation{c.relation(node.Inputs[0]), c.relation(node.Inputs[1])}
	result := &relation{compiler: c}
	c.node = node
	order := c.joinOrder(op, node)
	for _, i := range order {
		sides[i].pin()
	}
	for _, side := range sides {
		side.settle("")
		result.columns = append(result.columns, side.columns...)
	}
	for _, i := range order {
		// The rows that only the other side has come last.
		if op.How == "full" || op.How == []string{"right", "left"}[i] {
			for j := range sides[i].order {
				if key := &sides[i].order[j]; key.ordinal {
					key.ordinal, key.nullsLast = false, true
				}
			}
		}
		result.order = append(result.order, sides[i].order...)
	}
	result.total = len(order) == 2 || (len(order) == 1 && (op.AsOf || mirroredJoins[op.How] == ""))

	if op.AsOf && c.partitioned() {
		return result.joinNearest(op, sides[0], sides[1])
	}

	on := result.newScope(nil, nil)
	on.inline = true
	conditions := make([]string, len(op.On))
	for i, e := range op.On {
		conditions[i] = on.value(e).sql
		if e.Form == plan.RowCall { // the planner has to see the comparison itself
			conditions[i] = strings.TrimSuffix(conditions[i], "::BOOLEAN")
		}
	}
	result.columns = result.columns[:len(node.Columns)]

	// The right side is held in memory, so it should be the smaller one.
	how, left, right := op.How, sides[0].from, sides[1].from
	if mirroredJoins[how] != "" && !op.AsOf && 2*c.notes[node.Inputs[0]].size < c.notes[node.Inputs[1]].size {
		how, left, right = mirroredJoins[how], right, left
	}
	if op.AsOf {
		how = "asof " + how
	}
	result.from = left + " " + strings.ToUpper(how) + " JOIN " + right
	if len(conditions) > 0 {
		result.from += " ON " + strings.Join(conditions, " AND ")
	}
	result.settle("")
	return result
}
