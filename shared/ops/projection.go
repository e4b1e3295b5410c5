package ops

import (
	"slices"

	"headrace/shared/plan"
	"headrace/shared/types"
)

var projectionOps = []Op{
	{Name: "frame.select", Aliases: "select_seq", Sig: "*exprs: exprs, **named: exprs",
		Step: func(c *Call) *plan.Node { return c.selectFields(slices.Concat(c.Fields("exprs"), c.Fields("named"))) },
		Doc:  "Keeps or computes these columns. If all are aggregates, there is one row.", Example: `orders.select("id", gross=col("amount") * 1.25)`},
	{Name: "frame.with_columns", Aliases: "with_columns_seq", Step: withColumns,
		Sig: "*exprs: exprs, flowfile_formulas: strs = None, output_column_names: strs = None, output_column_datatypes: any = None, **named: exprs",
		Doc: "Adds or replaces columns. All see the frame as it was before the step.", Example: `customers.with_columns(code=col("city").str.head(3))`},
	{Name: "frame.drop", Sig: "*columns/columns: columns, strict: bool = True", Step: drop,
		Doc: "Removes columns.", Example: `orders.drop("at", "tags")`},
	{Name: "frame.rename", Sig: "mapping: any, *, strict: bool = True", Step: rename,
		Doc: "Renames columns, from a dict of old to new names.", Example: `customers.rename({"city": "town"})`},
	{Name: "frame.cast", Sig: "dtypes: any, *, strict: bool = True", Step: castColumns,
		Doc: "Converts columns, from a dict of names to types.", Example: `orders.select("id").cast({"id": ff.String})`},
	{Name: "frame.with_row_index", Sig: `name: str = "index", offset: int = 0`, Step: withRowIndex,
		Doc: "Adds a first column that numbers the rows.", Example: `customers.with_row_index("n", offset=1)`},
	{Name: "frame.with_row_count", Sig: `name: str = "row_nr", offset: int = 0`, Step: withRowIndex, Uncommon: true,
		Doc: "The older spelling of with_row_index, with another default.", Example: `customers.with_row_count()`},
	{Name: "frame.fill_null", Sig: "value: value = None, strategy: " + fillStrategies + " = None, limit: int = None", Step: fillNulls,
		Doc: "Replaces nulls in every column that can hold the value.", Example: `orders.select("customer", "amount").fill_null(0)`},
	frameAs("fill_nan", "value: value", "self.with_columns(cs.float().fill_nan(value))",
		"Replaces NaN in every float column.", `orders.select(col("amount") * 0 / 0).fill_nan(0)`),
	frameAs("shift", "n: int = 1, *, fill_value: value = None", "self.with_columns(ff.all().shift(n, fill_value=fill_value))",
		"Moves every column down by n rows.", `customers.shift(1)`),
	frameAs("interpolate", "", "self.with_columns((cs.numeric() | cs.temporal()).interpolate())",
		"Fills the nulls between two values in every column of numbers, dates or times.", `ff.from_dict({"n": [1, None, 4]}).interpolate()`),
	{Name: "frame.unnest", Sig: "*columns/columns: columns struct", Step: unnest,
		Doc: "Replaces struct columns with their fields.", Example: `orders.select(col("customer").value_counts(sort=True)).unnest("customer")`},
	{Name: "frame.collect", Sig: "*, engine: ignored, streaming: ignored", Effect: Collects, Step: (*Call).Input,
		Doc: "Does nothing, since a run computes the result anyway. It lets pasted Polars run.", Example: `customers.collect()`},
	{Name: "frame.lazy", Aliases: "cache clone rechunk", Step: (*Call).Input, Doc: "Does nothing.", Example: `customers.lazy()`},
	{Name: "frame.set_sorted", Sig: "*columns: columns, descending: ignored", Step: (*Call).Input,
		Doc: "Does nothing; no step relies on its input being sorted.", Example: `customers.set_sorted("customer")`},
}

// frameAs defines a step in terms of others.
func frameAs(name, signature, means, doc, example string) Op {
	return Op{Name: "frame." + name, Sig: signature, Gives: "frame", Means: means, Doc: doc, Example: example}
}

func (c *Call) selectFields(fields []Field) *plan.Node {
	if len(fields) == 0 {
		c.Fail(Self, "no-columns", "%s leaves no columns", c.Op.Title())
	}
	if slices.ContainsFunc(fields, func(f Field) bool { return f.Type.Is(types.Unknown) }) {
		return project(c.Input(), c.distinctNames(fields))
	}
	if slices.ContainsFunc(fields, func(f Field) bool { return f.source != nil }) {
		return c.selectUnpacked(c.Input(), fields)
	}
	node := project(c.Input(), c.distinctNames(fields))
	exprs := exprsOf(fields)
	if slices.ContainsFunc(exprs, func(e *plan.Expr) bool { return e.Shape == plan.Series }) {
		projection := &plan.Project{}
		projection.Exprs, projection.Rows = c.align(exprs)
		node.Op = projection
	} else {
		node.Op = &plan.Aggregate{Values: exprs}
	}
	return node
}

// replacing returns input with the fields added, or put in the place of their namesakes.
func (c *Call) replacing(input *plan.Node, fields []Field) *plan.Node {
	all := fieldsOf(input)
	for _, field := range c.distinctNames(fields) {
		all = withField(all, field)
	}
	return project(input, all)
}

// withField returns fields with added in the place of its namesake, or else at the end.
func withField(fields []Field, added Field) []Field {
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == added.Name }); i >= 0 {
		added.FromData = fields[i].FromData
		fields[i] = added
		return fields
	}
	return append(fields, added)
}

func withColumns(c *Call) *plan.Node {
	node := c.replacing(c.Input(), c.rowFields("exprs", "named"))
	formulas, names, dtypes := c.Arg("flowfile_formulas").Items(), c.Texts("output_column_names"), c.Arg("output_column_datatypes").Items()
	if len(names) != len(formulas) || (len(dtypes) != 0 && len(dtypes) != len(formulas)) {
		c.Fail(Self, "argument-value", "with_columns needs one of output_column_names, and of any output_column_datatypes, for each of flowfile_formulas")
	}
	// As in Flowfile, each formula sees the columns of those before it.
	for i, formula := range formulas {
		field := c.On(node, "").one(c.host.Formula(formula), false).named(types.Column{Name: names[i]})
		if len(dtypes) != 0 && dtypes[i].Data != nil && dtypes[i].Data != "Auto" {
			field.Expr = c.Cast(field.Expr, c.typeIn(dtypes[i]))
		}
		node = c.replacing(node, []Field{field})
	}
	return node
}

// typeIn reads a type, or its name as Flowfile writes it.
func (c *Call) typeIn(value Value) types.Type {
	name, isText := value.Data.(string)
	if t, ok := TypeNamed(name); isText && ok {
		return t
	}
	return As[types.Type](c, value, "a type such as ff.Int64")
}

// TypeNamed returns the type that a name such as "Int64" stands for.
func TypeNamed(name string) (types.Type, bool) {
	switch name {
	case "Utf8", "str", "string":
		return textType, true
	case "int", "integer", "Integer":
		return intType, true
	case "float", "double", "Double":
		return floatType, true
	case "bool":
		return boolType, true
	case "Decimal":
		return types.DecimalOf(types.MaxPrecision, 0), true
	case "List":
		return types.ListOf(types.Of(types.Null)), true
	default:
		return types.Of(types.Kind(name)), slices.Contains(types.Kinds, types.Kind(name))
	}
}

// isAbsent reports whether a step with strict=False should pass over a name.
func (c *Call) isAbsent(name Value) bool {
	text, isText := name.Data.(string)
	return isText && !c.Bool("strict") && c.Input().Schema().Index(text) < 0
}

func drop(c *Call) *plan.Node {
	var dropped []Field
	for _, item := range slices.DeleteFunc(c.Arg("columns").Items(), c.isAbsent) {
		dropped = append(dropped, c.resolve(item, true)...)
	}
	return c.selectFields(c.columnsBut(dropped))
}

func rename(c *Call) *plan.Node {
	if change, ok := c.Arg("mapping").Data.(CaseChange); ok {
		return c.StepAs("self.select(ff.all().name."+string(change)+"())", nil)
	}
	fields := fieldsOf(c.Input())
	for _, entry := range c.Dict("mapping") {
		if c.isAbsent(entry.Key) {
			continue
		}
		old := c.one(entry.Key, true)
		if old.Form != plan.Column || old.Index < 0 {
			As[string](c, entry.Key, "a column's name")
			panic(bailout{})
		}
		fields[old.Index] = old.named(types.Column{Name: As[string](c, entry.Value, "a new name")})
		fields[old.Index].Span = entry.Value.Span
	}
	return c.selectFields(fields)
}

func castColumns(c *Call) *plan.Node {
	dict, isDict := c.Arg("dtypes").Data.(Dict)
	if !isDict {
		dict = Dict{{Key: Value{c.Span, "*"}, Value: c.Arg("dtypes")}}
	}
	var fields []Field
	for _, entry := range dict {
		if t, ok := entry.Key.Data.(types.Type); ok {
			entry.Key = c.expand("ff.col(t)", map[string]any{"t": t})
		}
		for _, field := range c.resolve(entry.Key, true) {
			field.Expr = c.convert(field.Expr, As[types.Type](c, entry.Value, "a type"), c.Bool("strict"))
			fields = append(fields, field)
		}
	}
	return c.replacing(c.Input(), fields)
}

func withRowIndex(c *Call) *plan.Node {
	index := Field{Name: c.Text("name"), Expr: c.SQL(countType, "{0} + {1}", c.rowIndex(nil), Literal(c.count("offset", 0)))}
	return c.selectFields(append([]Field{index}, fieldsOf(c.Input())...))
}

func fillNulls(c *Call) *plan.Node {
	fits := func(t types.Type) bool { return !t.IsNested() }
	value, strategy := c.Expr("value"), c.Text("strategy")
	switch {
	case strategy == "mean" || strategy == "zero" || strategy == "one":
		fits = func(t types.Type) bool {
			return InClass("measure", t) || (t.Is(types.String) && strategy == "zero")
		}
	case strategy != "":
		fits = func(t types.Type) bool { return !t.IsNested() || strategy == "forward" || strategy == "backward" }
	case value.Weak:
		fits = types.Type.IsNumeric
	case !c.Arg("value").IsExpr() || (value.Type.IsTemporal() && value.Shape == plan.Constant):
		fits = ofKind(value.Type.Kind, types.Null)
	}
	columns := c.columnsWhere(func(column types.Column) bool { return fits(column.Type) })
	var filled []Field
	for _, column := range columns {
		column.Expr = c.ExprAs("column.fill_null(value, strategy, limit)", map[string]any{"column": column})
		filled = append(filled, column)
	}
	return c.replacing(c.Input(), filled)
}

func unnest(c *Call) *plan.Node {
	structs := c.Columns("columns")
	var fields []Field
	for i, field := range fieldsOf(c.Input()) {
		if slices.Contains(structs, i) {
			fields = append(fields, c.members(field)...)
		} else {
			fields = append(fields, field)
		}
	}
	return c.selectFields(fields)
}
