package sqlgen

import (
	"slices"
	"strconv"
	"strings"

	"headrace/shared/plan"
)

// Compile returns one SELECT that yields node's rows, in columns named by ResultColumn.
func Compile(node *plan.Node, options Options) string {
	c := &compiler{options: options, notes: map[*plan.Node]*notes{}}
	c.survey(node, !options.AnyOrder)
	result := c.relation(node)
	columns := make([]string, len(result.columns))
	for i, column := range result.columns {
		columns[i] = column.sql + " AS " + ResultColumn(i)
	}
	if options.AnyOrder {
		result.order = nil
	}
	last := result.query(columns, result.orderBy())
	return "WITH " + strings.Join(c.tables, ",\n") + "\n" + last
}

type compiler struct {
	options Options
	notes   map[*plan.Node]*notes
	tables  []string // the common table expressions so far
	names   int
	node    *plan.Node // the one being compiled
	list    string     // the column whose elements a PerList is compiled over
}

// fresh returns a name that nothing else in the query has.
func (c *compiler) fresh(prefix string) string {
	c.names++
	return prefix + strconv.Itoa(c.names)
}

// table adds a query to the WITH list and returns its name.
func (c *compiler) table(query string) string { return c.tableAs("", query) }

func (c *compiler) tableAs(modifier, query string) string {
	name := c.fresh("t")
	c.tables = append(c.tables, name+" AS "+modifier+"("+query+")")
	return name
}

// relation compiles a node, once however many others read it. The caller may change the result.
func (c *compiler) relation(node *plan.Node) *relation {
	notes := c.notes[node]
	if notes.compiled == nil {
		compiled := c.compile(node, notes)
		compiled.large = notes.size > fewRows
		if notes.readers < 2 {
			return compiled
		}
		compiled.settle("")
		notes.compiled = compiled
	}
	shared := *notes.compiled
	shared.columns, shared.order = slices.Clone(shared.columns), slices.Clone(shared.order)
	return &shared
}

func (c *compiler) compile(node *plan.Node, notes *notes) *relation {
	if notes.stored != nil {
		return c.scan(*notes.stored)
	}
	switch op := node.Op.(type) {
	case *plan.Scan:
		if c.partitioned() {
			return c.scanPartitions(op, node)
		}
		return c.scan(c.options.Table(node))
	case *plan.Values:
		return c.values(op, node)
	case *plan.Elements:
		return c.elements()
	case *plan.Join:
		return c.join(op, node)
	case *plan.Concat:
		return c.concat(node)
	case *plan.Query:
		return c.subquery(op, node)
	}
	input := c.relation(node.Inputs[0])
	inputOrdered := c.notes[node.Inputs[0]].ordered
	c.node = node
	switch op := node.Op.(type) {
	case *plan.Project:
		input.project(op, notes.ordered)
	case *plan.Filter:
		input.filter(op.Keep, notes.ordered)
	case *plan.Aggregate:
		return input.aggregate(op, notes.ordered)
	case *plan.Sort:
		input.sort(op.Keys, inputOrdered && c.keepsTies(op, node))
	case *plan.Reverse:
		input.reverse()
	case *plan.Slice:
		input.slice(op)
	case *plan.Distinct:
		input.distinct(op, c.picksByOrder(op, node), notes.ordered)
	case *plan.Explode:
		input.explode(op)
	}
	return input
}
