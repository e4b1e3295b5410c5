package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// On a cluster a table lies in partitions, and giving its rows consecutive numbers takes them all to
// one. So the steps here keep an order as the keys that give it, and only ever add to those.

// Dialect overrides the default SQL, for Spark. It has the plan's forms but PerList, Elements and Query.
type Dialect interface {
	TypeName(types.Type) string
	// Literal spells a constant. Items are those of a list.
	Literal(e *plan.Expr, items []string) string
	// Template returns what to fill in for a call.
	Template(call *plan.Expr) string
	// Gathers is told of each node that takes all of its rows to one partition.
	Gathers(*plan.Node)
}

// RowID grows along the rows of a partition, and from each partition to the next.
const RowID = "monotonically_increasing_id()"

// mostTopRows is how many of the first rows each partition may keep in memory, to spare a sort.
const mostTopRows = 1_000_000

func (c *compiler) partitioned() bool { return c.options.Dialect != nil }

func (c *compiler) gather() {
	if c.partitioned() {
		c.options.Dialect.Gathers(c.node)
	}
}

func (c *compiler) cast(sql string, t types.Type) string {
	switch {
	case t.Is(types.Unknown): // a position, which may be several keys in one
		return sql
	case c.partitioned():
		return "CAST(" + sql + " AS " + c.options.Dialect.TypeName(t) + ")"
	default:
		return "(" + sql + ")::" + TypeName(t)
	}
}

func (c *compiler) lambda(element, body string) string {
	if c.partitioned() {
		return element + " -> " + body
	}
	return "lambda " + element + ": " + body
}

// scanPartitions also applies a source's limit on rows, which a dialect's Table leaves to it.
func (c *compiler) scanPartitions(op *plan.Scan, node *plan.Node) *relation {
	table, most := c.options.Table(node), op.Source.MaxRows
	if !c.notes[node].ordered && most == nil { // numbering rows would keep filters from reaching the files
		table.Position = nil
	}
	r := c.scan(table)
	if c.node = node; most != nil {
		r.slicePartitions(0, *most)
	}
	return r
}

// breakTies makes the order total. A table with such ids is shuffled if it is read twice, so the stream's order is given up.
func (r *relation) breakTies() {
	if r.intact {
		r.order = nil
	}
	r.order, r.total, r.intact = append(r.order, key{value: value{sql: RowID}, ordinal: true}), true, false
	r.settle("")
}

// longestRewritten is how long an argument that cannot be a column, such as a constant, may be and still be written out at each use.
const longestRewritten = 600

// binding names an argument within one call.
type binding struct {
	arg       *plan.Expr
	name, sql string
}

// bind keeps a repeated argument from doubling the query at each level, which Spark's planner would not survive.
func (f *filling) bind(arg *plan.Expr, v value) value {
	if !f.partitioned() || len(v.sql) <= longestRewritten || f.call.Form != plan.RowCall || arg.Form == plan.Lambda {
		return v
	}
	at := slices.IndexFunc(f.bound, func(b binding) bool { return b.arg == arg })
	if at < 0 {
		at, f.bound = len(f.bound), append(f.bound, binding{arg, f.fresh("x"), v.sql})
	}
	v.sql = f.bound[at].name
	return v
}

func (f *filling) withBindings(sql string) string {
	for _, b := range f.bound {
		sql = "transform(array(" + b.sql + "), " + f.lambda(b.name, sql) + ")[0]"
	}
	return sql
}

// keysAsOne returns a value that sorts as ascending keys do.
func (f *filling) keysAsOne(keys []key) string {
	terms := make([]string, len(keys))
	for i, key := range keys {
		terms[i] = f.use(key.value)
	}
	return "struct(" + strings.Join(terms, ", ") + ")"
}

// keepWhere filters by a test that holds a window.
func (r *relation) keepWhere(test string) {
	r.settle(" WHERE " + r.define(value{sql: test, layer: len(r.layers)}).sql)
}

// slicePartitions always sorts: a bare LIMIT takes its rows from whichever partitions answer first.
func (r *relation) slicePartitions(offset, length int64) {
	r.pin()
	r.intact = false
	order := "ORDER BY " + orderList(r.order, false)
	if length >= 0 && length <= mostTopRows-offset {
		r.settle(fmt.Sprintf(" %s LIMIT %d OFFSET %d", order, length, offset))
		return
	}
	r.gather()
	if length < 0 {
		r.keepWhere(fmt.Sprintf("row_number() OVER (%s) > %d", order, offset))
	} else {
		r.keepWhere(fmt.Sprintf("row_number() OVER (%s) - %d BETWEEN 1 AND %d", order, offset, length))
	}
}

func (r *relation) explodePartitions(op *plan.Explode) {
	r.settle("")
	position, first := r.fresh("c"), r.columns[op.Columns[0]].sql
	for _, index := range op.Columns {
		r.columns[index] = value{sql: "get(" + r.columns[index].sql + ", " + position + ")"}
	}
	r.from += fmt.Sprintf(" LATERAL VIEW OUTER posexplode(%s) %s AS %s, %s", first, r.fresh("t"), position, r.fresh("c"))
	if len(r.order) > 0 {
		r.order = append(r.order, key{value: named(position), ordinal: true})
	}
	tests := []string{"true"}
	if op.DropEmpty {
		tests = append(tests, "size("+first+") IS DISTINCT FROM 0")
	}
	if op.DropNulls {
		tests = append(tests, first+" IS NOT NULL")
	}
	r.settle(" WHERE " + strings.Join(tests, " AND "))
}

// stackInOrder orders the inputs' rows by the input, and then by its keys, which are null in the others.
func (r *relation) stackInOrder(inputs []*relation) *relation {
	r.order, r.total = []key{{value: named(r.fresh("c")), ordinal: true}}, true
	for _, input := range inputs {
		input.pin()
		for _, by := range input.order {
			by.value = named(r.fresh("c"))
			r.order = append(r.order, by)
		}
	}
	parts, at := make([]string, len(inputs)), 1
	for i, input := range inputs {
		keys := slices.Repeat([]value{named("NULL")}, len(r.order))
		keys[0] = named(fmt.Sprint(i))
		at += copy(keys[at:], keyValues(input.order))
		parts[i] = input.query(aliased(slices.Concat(input.columns, keys), slices.Concat(r.columns, keyValues(r.order))), "")
	}
	r.from = r.table(strings.Join(parts, "\nUNION ALL "))
	return r
}

func keyValues(keys []key) []value {
	values := make([]value, len(keys))
	for i, key := range keys {
		values[i] = key.value
	}
	return values
}

func aliased(values, names []value) []string {
	items := make([]string, len(values))
	for i, v := range values {
		items[i] = v.sql + " AS " + names[i].sql
	}
	return items
}

// joinNearest is an as-of join: both sides are sorted together, and each left row takes the last right one before it.
// Each of the join's conditions compares a column of the left with one of the right.
func (r *relation) joinNearest(op *plan.Join, left, right *relation) *relation {
	var leftKeys, rightKeys, keys []value
	var known []string
	for _, test := range op.On {
		ours, theirs := r.columns[test.Args[0].Index], r.columns[test.Args[1].Index]
		leftKeys, rightKeys, keys = append(leftKeys, ours), append(rightKeys, theirs), append(keys, named(r.fresh("c")))
		known = append(known, theirs.sql+" IS NOT NULL")
	}
	carried, match := slices.Concat(left.columns, keyValues(left.order)), named(r.fresh("c"))
	names, null := slices.Concat(carried, keys, []value{match}), []value{named("NULL")}
	lefts := slices.Concat(carried, leftKeys, null)
	rights := slices.Concat(slices.Repeat(null, len(carried)), rightKeys, []value{{sql: "struct(" + sqlList(right.columns) + ")"}})
	r.from = r.table(left.query(aliased(lefts, names), "") + "\nUNION ALL " + right.query(aliased(rights, names), " WHERE "+strings.Join(known, " AND ")))

	last := len(keys) - 1
	partition, inequality := "", op.On[last].SQL
	if last > 0 {
		partition = "PARTITION BY " + sqlList(keys[:last])
	} else {
		r.gather()
	}
	order := orderList([]key{
		{value: keys[last], descending: strings.Contains(inequality, "<")},
		{value: value{sql: match.sql + " IS NULL"}, descending: !strings.Contains(inequality, "=")},
	}, false)
	nearest := r.define(value{sql: fmt.Sprintf("last_value(%s, true) OVER (%s ORDER BY %s ROWS UNBOUNDED PRECEDING)", match.sql, partition, order)})
	for i, column := range right.columns {
		r.columns[len(left.columns)+i] = value{sql: nearest.sql + "." + column.sql}
	}
	r.settle(" WHERE " + match.sql + " IS NULL")
	return r
}
