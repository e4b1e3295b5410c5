package ops

import (
	"slices"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// MaxPivotColumns is the most distinct values that a pivot turns into columns.
const MaxPivotColumns = 2000

// distinctValues asks the host for the distinct rows of some fields, as text.
func (c *Call) distinctValues(fields []Field, sorted bool) [][]*string {
	node := project(c.Input(), fields)
	node = &plan.Node{Op: &plan.Aggregate{Keys: exprsOf(fieldsOf(node)), KeepOrder: !sorted}, Inputs: []*plan.Node{node}, Columns: node.Columns}
	texts := fieldsOf(node)
	var keys []plan.SortKey
	for i, field := range texts {
		if field.Type.Is(types.Unknown) {
			panic(bailout{})
		}
		keys, texts[i].Expr = append(keys, plan.SortKey{By: field.Expr}), c.Cast(field.Expr, textType)
	}
	if sorted {
		node = plan.NodeOver(node, &plan.Sort{Keys: keys})
	}
	rows := c.Fact(plan.Need{Rows: project(plan.NodeOver(node, &plan.Slice{Length: MaxPivotColumns + 1}), texts)}).Rows
	if len(rows) > MaxPivotColumns {
		c.Fail(Self, "too-many-columns", "%s would make more than %s columns; filter or group the values first", c.Op.Title(), MaxPivotColumns)
	}
	return rows
}

// nullName names the column that is made for nulls.
const nullName = "null"

// pivotColumn is one of the columns that a pivot makes, and the test for the rows that go into it.
type pivotColumn struct {
	types.Column
	holds *plan.Expr
}

func (c *Call) columnsOfValues(on []Field, sorted bool) []pivotColumn {
	rows := c.distinctValues(on, sorted)
	texts := c.allText(exprsOf(on))
	columns := make([]pivotColumn, len(rows))
	for i, row := range rows {
		var names []string
		var tests []*plan.Expr
		for j, cell := range row {
			name, value := nullName, Literal(nil)
			if cell != nil {
				name, value = *cell, Literal(*cell)
				if len(row) > 1 && on[j].Type.Is(types.String) {
					name = `"` + name + `"`
				}
			}
			names, tests = append(names, name), append(tests, c.compare("IS NOT DISTINCT FROM", texts[j], value))
		}
		name := strings.Join(names, ",")
		if len(row) > 1 {
			name = "{" + name + "}"
		}
		columns[i] = pivotColumn{types.Column{Name: name, FromData: true}, c.SQL(boolType, holes(len(tests), "%s", " AND "), tests...)}
	}
	return columns
}

func (c *Call) listedColumns(on []Field) []pivotColumn {
	if len(on) != 1 {
		c.Unsupported("on_columns", "on_columns with several columns in on")
	}
	var columns []pivotColumn
	for _, item := range c.Arg("on_columns").Items() {
		if item.IsExpr() || holds[float64](item) {
			c.FailAt(item.Span, "unsupported", "anything but text, integers and Booleans in on_columns is not supported")
		}
		name := strings.ToLower(strings.Replace(PythonText(item.Data), "None", nullName, 1))
		if text, ok := item.Data.(string); ok {
			name = text
		}
		columns = append(columns, pivotColumn{types.Column{Name: name}, c.compare("IS NOT DISTINCT FROM", on[0].Expr, c.constant(item).Expr)})
	}
	return columns
}

func pivot(c *Call) *plan.Node {
	all := fieldsOf(c.Input())
	on, index, values := pick(all, c.Columns("on")), pick(all, c.Columns("index")), pick(all, c.Columns("values"))
	switch {
	case len(on) == 0 || (!c.Has("index") && !c.Has("values")):
		c.Fail(Self, "missing-argument", "pivot needs on, and index or values")
	case !c.Has("index"):
		index = c.columnsBut(slices.Concat(on, values))
	case !c.Has("values"):
		values = c.columnsBut(slices.Concat(on, index))
	}
	var columns []pivotColumn
	if c.Has("on_columns") {
		columns = c.listedColumns(on)
	} else {
		columns = c.columnsOfValues(on, c.Bool("sort_columns"))
	}
	var cells []Field
	for _, value := range values {
		for _, column := range columns {
			if len(values) > 1 {
				column.Name, column.FromData = value.Name+c.Text("separator")+column.Name, column.FromData || value.FromData
			}
			cells = append(cells, Field{Expr: c.pivotCell(c.keep(value.Expr, column.holds))}.named(column.Column))
		}
	}
	if len(index)+len(cells) == 0 {
		c.Fail(Self, "no-columns", "pivot has no index and no values to make columns of")
	}
	return c.aggregateBy(c.Input(), index, cells, c.Bool("maintain_order"))
}

// PivotFunctions are the ways in which pivot can sum up a cell.
var PivotFunctions = []string{"first", "last", "sum", "mean", "median", "min", "max", "len", "count", "item"}

func (c *Call) pivotCell(values *plan.Expr) *plan.Expr {
	function := c.Arg("aggregate_function")
	if function.IsExpr() {
		inner := *c
		inner.scope.element = values
		return inner.one(function, false).Expr
	}
	if function.Data == nil {
		function.Data = "item"
	}
	c.checkChoice(Param{Name: "aggregate_function", Choices: PivotFunctions}, function)
	method := As[string](c, function, "text")
	switch method {
	case "item":
		return c.aggregate(values.Type, "CASE WHEN count(*){each} > 1 THEN error({fault:several-values} || count(*){each}) ELSE any_value({0}){each} END", values)
	case "count":
		method = "len"
	}
	cell := c.ExprAs("cell."+method+"()", map[string]any{"cell": values})
	if cell.Type.Is(types.Unknown) {
		panic(bailout{}) // one report is enough
	}
	return cell
}

func toDummies(c *Call) *plan.Node {
	chosen := c.columnsOrAll("columns")
	var fields []Field
	for i, field := range fieldsOf(c.Input()) {
		if !slices.Contains(chosen, i) {
			fields = append(fields, field)
			continue
		}
		if field.Type.IsTemporal() && !field.Type.Is(types.Date) {
			c.Unsupported(Self, "to_dummies of a %s column", field.Type)
		}
		columns := c.columnsOfValues([]Field{field}, false)
		if first := slices.IndexFunc(columns, func(column pivotColumn) bool { return column.Name != nullName }); c.Bool("drop_first") && first >= 0 {
			columns = slices.Delete(columns, first, first+1)
		}
		slices.SortFunc(columns, func(a, b pivotColumn) int { return strings.Compare(a.Name, b.Name) })
		for _, column := range columns {
			column.Name = field.Name + c.Text("separator") + column.Name
			fields = append(fields, Field{Expr: c.Cast(column.holds, types.Of(types.UInt8))}.named(column.Column))
		}
	}
	return c.selectFields(fields)
}
