package ops

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"headrace/shared/plan"
	"headrace/shared/types"
)

var inlineOps = []Op{
	{Name: "ff.from_dict", Aliases: "DataFrame LazyFrame FlowFrame from_dicts from_records", Step: inlineTable,
		Sig: "data: any, schema: any = None, *, schema_overrides: any = None, orient: col|row = None, strict: ignored, flow_graph: ignored",
		Doc: "A table written in the program: a dict of columns, or a list of rows.", Example: `ff.from_dict({"id": [1, 2], "size": ["S", None]})`},
	{Name: "ff.select", Sig: "*exprs: exprs, **named: exprs", Uncommon: true,
		Step: func(c *Call) *plan.Node {
			return c.StepAs("nothing.select(*exprs, **named)", map[string]any{"nothing": noRows()})
		},
		Doc: "A table of expressions that need no input, such as a range.", Example: `ff.select(day=ff.date_range(date(2024, 2, 28), date(2024, 3, 1)))`},
	{Name: "ff.param", Sig: "name: str, type: dtype, default: any = None", Value: parameter, Native: true,
		Doc: "A value that each run may set. Without a default it must be given.", Example: `col("amount") > ff.param("minimum", ff.Float64, 10.0)`},
	{Name: "type.List", Sig: "inner: dtype", Value: func(c *Call) any { return types.ListOf(c.Type("inner")) },
		Doc: "Written ff.List(ff.String). The type of lists.", Example: `ff.concat_list("id").cast(ff.List(ff.String))`},
	{Name: "type.Enum", Sig: "categories: strs", Value: func(c *Call) any { return c.enumOf(c.Texts("categories")) },
		Doc:     `Written ff.Enum(["low", "high"]). The type of text from a fixed list, which sorts in the list's order.`,
		Example: `col("customer").cast(ff.Enum(["south", "north"])).sort()`},
	{Name: "type.Decimal", Sig: "precision: int = None, scale: int = 0", Value: decimalType,
		Doc: "Written ff.Decimal(10, 2). The type of exact numbers.", Example: `col("amount").cast(ff.Decimal(10, 2))`},
	{Name: "type.Datetime", Sig: "time_unit: " + timeUnits + " = None, time_zone: str = None",
		Value: func(c *Call) any { return c.timeType(types.Datetime, c.zone()) },
		Doc:   `Written ff.Datetime("us", "UTC"). The type of datetimes with a unit or zone.`, Example: `col("at").cast(ff.Datetime("us", "UTC"))`},
	{Name: "type.Duration", Sig: "time_unit: " + timeUnits + " = None", Value: func(c *Call) any { return c.timeType(types.Duration, "") },
		Doc: `Written ff.Duration("ms"). The type of durations with a unit.`, Example: `col("id").cast(ff.Duration("ms"))`},
}

// Parameter is an input of a pipeline, declared by ff.param.
type Parameter struct {
	Name     string     `json:"name"`
	Type     types.Type `json:"type"`
	Required bool       `json:"required"`
	Default  string     `json:"default,omitempty"` // as text, if it is a plain value
}

func (c *Call) enumOf(categories []string) types.Type {
	distinct := slices.Compact(slices.Sorted(slices.Values(categories)))
	if len(distinct) == 0 || len(distinct) < len(categories) || strings.Contains(strings.Join(distinct, ""), "\x00") {
		c.Fail(Self, "argument-value", "%s needs at least one category, and each only once", c.Op.Title())
	}
	return types.Type{Kind: types.Enum, Categories: categories}
}

func decimalType(c *Call) any {
	precision := int64(types.MaxPrecision)
	if c.Has("precision") {
		precision = c.count("precision", 1)
	}
	if precision > types.MaxPrecision || c.count("scale", 0) > precision {
		c.Fail(Self, "argument-value", "a Decimal has at most %s digits, of which scale come after the point", types.MaxPrecision)
	}
	return types.DecimalOf(int(precision), int(c.Int("scale")))
}

// inlineColumn is a column of an inline table, before its type is settled.
type inlineColumn struct {
	name   string
	values List
}

func inlineTable(c *Call) *plan.Node {
	if dict, ok := c.Arg("data").Data.(Dict); ok && slices.ContainsFunc(dict.values(), Value.IsExpr) {
		return c.computedTable(dict)
	}
	names, declared := c.declaredSchema()
	columns := c.inlineColumns(names)
	values := &plan.Values{}
	var fields []Field
	for _, column := range columns {
		if len(column.values) != len(columns[0].values) {
			c.Fail("data", "argument-value", "column %q has %s values, but %q has %s", column.name, len(column.values), columns[0].name, len(columns[0].values))
		}
		items, t := c.constants(column.values, declared[column.name])
		values.Columns, fields = append(values.Columns, items), append(fields, Field{Name: column.name, Expr: &plan.Expr{Type: t}})
	}
	if len(fields) == 0 {
		c.Fail("data", "argument-value", "a table needs at least one column")
	}
	return &plan.Node{Op: values, Columns: columnsOf(c.distinctNames(fields))}
}

// noRows is the input of a step that has none.
func noRows() *plan.Node {
	return &plan.Node{Op: &plan.Values{Columns: [][]*plan.Expr{nil}}, Columns: []types.Column{{Name: "\x00", Type: intType}}}
}

// computedTable is an inline table in which a column is a range or the like.
func (c *Call) computedTable(columns Dict) *plan.Node {
	if c.Has("schema") || c.Has("schema_overrides") {
		c.Unsupported("data", "a schema for columns that are expressions")
	}
	inner := c.On(noRows(), "")
	var fields []Field
	for _, entry := range columns {
		for _, field := range inner.resolve(entry.Value, false) {
			if holds[List](entry.Value) {
				field = unpack(field, field.Expr)
			}
			fields = append(fields, field.named(types.Column{Name: As[string](c, entry.Key, "a column's name")}))
		}
	}
	return inner.selectFields(fields)
}

// declaredSchema reads the names and types in the schema and schema_overrides arguments.
func (c *Call) declaredSchema() (names []string, declared map[string]types.Type) {
	declared = map[string]types.Type{}
	schema, isDict := c.Arg("schema").Data.(Dict)
	if !isDict {
		for _, item := range c.Arg("schema").Items() {
			names = append(names, As[string](c, item, "a column's name"))
		}
	}
	for i, entry := range slices.Concat(schema, c.Dict("schema_overrides")) {
		name := As[string](c, entry.Key, "a column's name")
		declared[name] = As[types.Type](c, entry.Value, "a type")
		if i < len(schema) {
			names = append(names, name)
		}
	}
	return names, declared
}

func (c *Call) inlineColumns(names []string) []inlineColumn {
	var columns []inlineColumn
	if dict, ok := c.Arg("data").Data.(Dict); ok {
		for _, entry := range dict {
			values, ok := entry.Value.Data.(List)
			if !ok {
				values = List{entry.Value}
			}
			columns = append(columns, inlineColumn{As[string](c, entry.Key, "a column's name"), values})
		}
		return columns
	}
	rows := As[List](c, c.Arg("data"), "a dict of columns or a list of rows")
	if len(rows) > 0 && holds[Dict](rows[0]) {
		return c.columnsOfRecords(rows, names)
	}
	byRow := c.Text("orient") == "row" || (!c.Has("orient") && len(rows) != len(names))
	for i, name := range names {
		columns = append(columns, inlineColumn{name: name})
		if !byRow && i < len(rows) {
			columns[i].values = As[List](c, rows[i], "a list of values")
			continue
		}
		for _, row := range rows {
			cells := As[List](c, row, "a list of values")
			if len(cells) != len(names) {
				c.FailAt(row.Span, "argument-value", "this row has %s values for %s columns", len(cells), len(names))
			}
			columns[i].values = append(columns[i].values, cells[i])
		}
	}
	return columns
}

func (c *Call) columnsOfRecords(rows List, names []string) []inlineColumn {
	var columns []inlineColumn
	positions := map[string]int{}
	add := func(name string) {
		positions[name] = len(columns)
		columns = append(columns, inlineColumn{name, make(List, len(rows))})
	}
	for _, name := range names {
		add(name)
	}
	for i, row := range rows {
		for _, entry := range As[Dict](c, row, "a dict") {
			name := As[string](c, entry.Key, "a column's name")
			if _, known := positions[name]; !known && names == nil {
				add(name)
			}
			if position, known := positions[name]; known {
				columns[position].values[i] = entry.Value
			}
		}
	}
	return columns
}

// parameter gives plain values as such, so that they can serve as a path or a count too.
func parameter(c *Call) any {
	declared := Parameter{Name: c.Text("name"), Type: c.Type("type"), Required: !c.Given("default")}
	if value := c.Arg("default"); value.Data != nil && value.IsPlain() {
		declared.Default = PythonText(value.Data)
	}
	input, given := c.host.Input(declared, c.spanOf("name"))
	switch {
	case given:
		return c.inputValue(input, declared.Type)
	case declared.Required:
		return Broken{}
	case c.Arg("default").IsExpr():
		return Field{Expr: c.Cast(c.Expr("default"), declared.Type), Name: "literal"}
	default:
		return c.inputValue(c.Arg("default").Data, declared.Type)
	}
}

func (c *Call) inputValue(input any, t types.Type) any {
	if number, ok := input.(json.Number); ok {
		input = string(number)
		if t.Is(types.String) {
			input = false
		}
	}
	var value any
	switch data := input.(type) {
	case nil:
		return nil
	case []any:
		list := make(List, len(data))
		for i, item := range data {
			list[i] = Value{c.Span, item}
		}
		return c.inputValue(list, t)
	case List:
		if t.Is(types.List) {
			list := slices.Clone(data)
			for i := range list {
				list[i].Data = c.inputValue(list[i].Data, *t.Elem)
			}
			value = list
		}
	case bool:
		if t.Is(types.Boolean) {
			value = data
		}
	case int64:
		value = c.readInput(strconv.FormatInt(data, 10), t)
	case float64:
		value = c.readInput(strconv.FormatFloat(data, 'f', -1, 64), t)
	case string:
		value = c.readInput(data, t)
	}
	if value == nil {
		c.Fail("name", "bad-input", "the value of parameter %q is not of its type, %s", c.Text("name"), t)
	}
	return value
}

// readInput returns nil if text does not spell a value of the type.
func (c *Call) readInput(text string, t types.Type) any {
	whole, notWhole := strconv.ParseInt(text, 10, 64)
	number, notNumber := strconv.ParseFloat(text, 64)
	switch {
	case t.Is(types.String):
		return text
	case t.Is(types.Boolean) && (text == "true" || text == "false"):
		return text == "true"
	case t.IsInteger() && notWhole == nil && t.Holds(whole):
		return whole
	case t.IsFloat() && notNumber == nil:
		return number
	case t.Is(types.Decimal) && notNumber == nil:
		return Field{Expr: c.Cast(Literal(text), t), Name: "literal"}
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04"} {
		moment, err := time.Parse(layout, text)
		if err == nil && (t.Is(types.Datetime) || (t.Is(types.Date) && layout == time.DateOnly)) {
			local := typedLiteral(datetimeType, moment.UnixMicro())
			return Field{Expr: c.Cast(c.inZone(local, t.Zone, "raise", "raise"), t), Name: "literal"}
		}
	}
	return nil
}
