package ops

import (
	"slices"
	"strconv"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

var listOps = []Op{
	{Name: "list.len", Sig: "self: list", SQL: "len({self})", Result: always(countType), Doc: "The number of elements.", Example: `col("tags").list.len()`},
	{Name: "list.get", Sig: "self: list, index: expr int, *, null_on_oob: bool = False", Expr: listElement,
		Doc: "The element at a position, from 0. Past the end the run fails, unless null_on_oob is set.", Example: `col("tags").list.get(1, null_on_oob=True)`},
	{Name: "list.first", Sig: "self: list", SQL: "{self}[1]", Result: element, Doc: "The first element, or null.", Example: `col("tags").list.first()`},
	{Name: "list.last", Sig: "self: list", SQL: "{self}[-1]", Result: element, Doc: "The last element, or null.", Example: `col("tags").list.last()`},
	{Name: "list.slice", Sig: "self: list, offset: expr int, length: expr int = None", Expr: sliceElements,
		Doc: "The elements from an offset.", Example: `col("tags").list.slice(1)`},
	{Name: "list.head", Sig: "self: list, n: expr int = 5", Means: "self.list.slice(0, n)", Doc: "The first n elements.", Example: `col("tags").list.head(1)`},
	{Name: "list.tail", Sig: "self: list, n: expr int = 5", Means: "self.list.slice(-n.cast(ff.Int64), n)", Doc: "The last n elements.", Example: `col("tags").list.tail(1)`},
	{Name: "list.contains", Sig: "self: list, item: value, *, nulls_equal: bool = True",
		Expr: func(c *Call) *plan.Expr { return c.contains(c.Expr(Self), c.Expr("item"), c.Bool("nulls_equal")) },
		Doc:  "Whether the list has the item.", Example: `col("tags").list.contains("gift")`},
	{Name: "list.count_matches", Sig: "self: list, element: value", Expr: countElements,
		Doc: "How often the list has the element.", Example: `col("tags").list.count_matches("gift")`},
	{Name: "list.join", Sig: "self: list, separator: str, *, ignore_nulls: bool = True", Expr: joinElements,
		Doc: "Joins a list of text into one text.", Example: `col("tags").list.join("+")`},
	{Name: "list.sort", Sig: "self: list, *, descending: bool = False, nulls_last: bool = False", Result: same,
		SQL: "list_sort({self}, if({descending}, 'DESC', 'ASC'), if({nulls_last}, 'NULLS LAST', 'NULLS FIRST'))",
		Doc: "Sorts the elements.", Example: `col("tags").list.sort()`},
	{Name: "list.gather", Sig: "self: list, indices: expr list, *, null_on_oob: bool = False", Expr: gatherElements, Uncommon: true,
		Doc: "The elements at several positions.", Example: `col("tags").list.gather([0, -1], null_on_oob=True)`},
	{Name: "list.shift", Sig: "self: list, n: expr int = 1", Uncommon: true,
		Expr: func(c *Call) *plan.Expr { return c.shiftElements(c.Expr(Self), c.Expr("n")) },
		Doc:  "Moves the elements n places on, and fills the gap with nulls.", Example: `col("tags").list.shift()`},
	{Name: "list.diff", Sig: `self: list, n: int = 1, null_behavior: ignore|drop = "ignore"`, Expr: diffElements, Uncommon: true,
		Doc: "The change of each element from n places earlier.", Example: `ff.concat_list("id", 10).list.diff()`},
	{Name: "list.reverse", Sig: "self: list", SQL: "list_reverse({self})", Result: same, Doc: "The list backwards.", Example: `col("tags").list.reverse()`},
	{Name: "list.unique", Sig: "self: list, *, maintain_order: bool = False", SQL: distinctSQL("{self}", "true"), Result: same,
		Doc: "The first of each distinct element.", Example: `ff.concat_list("id", 2).list.unique().list.sort()`},
	{Name: "list.n_unique", Sig: "self: list", Means: "self.list.unique().list.len()", Doc: "The number of distinct elements.", Example: `col("tags").list.n_unique()`},
	{Name: "list.drop_nulls", Sig: "self: list", SQL: "list_filter({self}, lambda x: x IS NOT NULL)", Result: same,
		Doc: "The elements that are not null.", Example: `ff.concat_list("id", "amount").list.drop_nulls()`},
	{Name: "list.concat", Sig: "self: list, other: exprs", Means: "ff.concat_list(self, other)", Doc: "Appends values or lists.", Example: `col("tags").list.concat("customer")`},
	setOperation("union", "{0} || {1}", "true", "either list"),
	setOperation("intersection", "{0}", "list_position({1}, x) IS NOT NULL", "both lists"),
	setOperation("difference", "{0}", "list_position({1}, x) IS NULL", "only the first list"),
	setOperation("symmetric_difference", "{0} || {1}", "list_position({0}, x) IS NULL OR list_position({1}, x) IS NULL", "just one of the lists"),
	listAggregate("sum", "summable", "coalesce(list_sum({0}), if({0} IS NULL, NULL, 0))", summed),
	listAggregate("mean", "numeric", "list_avg({0}::DOUBLE[])", floating),
	listAggregate("median", "number", "list_median({0}::DOUBLE[])", floating),
	listAggregate("std", "number", "list_stddev_samp({0}::DOUBLE[])", floating),
	listAggregate("var", "number", "list_var_samp({0}::DOUBLE[])", floating),
	listAggregate("min", "ordered", "list_min({0})", same),
	listAggregate("max", "ordered", "coalesce(list_max(list_filter({0}, lambda x: x::VARCHAR <> 'nan' OR typeof(x) = 'VARCHAR')), list_max({0}))", same),
	{Name: "list.arg_min", Sig: "self: list", Expr: positionOf("self.list.min()"), Doc: "The position of the smallest element.", Example: `col("tags").list.arg_min()`},
	{Name: "list.arg_max", Sig: "self: list", Expr: positionOf("self.list.max()"), Doc: "The position of the largest element.", Example: `col("tags").list.arg_max()`},
	{Name: "list.any", Sig: "self: list", Means: "self.cast(ff.List(ff.Boolean)).list.contains(True)", Doc: "Whether any element is true.", Example: `ff.concat_list(col("id") > 2, False).list.any()`},
	{Name: "list.all", Sig: "self: list", Means: "~self.cast(ff.List(ff.Boolean)).list.contains(False)", Doc: "Whether every element is true.", Example: `ff.concat_list(col("id") > 2, True).list.all()`},
	{Name: "list.eval", Sig: "self: list, expr: any, *, parallel: ignored", Expr: evalElements,
		Doc: "Computes each element anew, from ff.element().", Example: `col("tags").list.eval(ff.element().str.to_uppercase())`},
	{Name: "list.agg", Sig: "self: list, expr: any", Expr: aggregateElements, Uncommon: true,
		Doc: "Aggregates the elements of each list, which ff.element() stands for.", Example: `col("tags").list.agg(ff.element().str.len_chars().sum())`},
	{Name: "list.filter", Sig: "self: list, predicate: any", Means: "self.list.eval(ff.element().filter(predicate))",
		Doc: "Keeps the elements where a condition on ff.element() holds.", Example: `col("tags").list.filter(ff.element() != "gift")`},
	{Name: "ff.element", Fields: currentElement, Doc: "The element, inside list.eval and list.filter.", Example: `col("tags").list.eval(ff.element() + "!")`},
	{Name: "list.to_struct", Sig: "self: list, *, fields: strs", Expr: listToStruct,
		Doc: "Makes the first elements into the named fields of a struct.", Example: `col("tags").list.to_struct(fields=["a", "b"])`},

	{Name: "ff.struct", Sig: "*exprs: exprs, **named: exprs",
		Expr: func(c *Call) *plan.Expr { return c.structOf(slices.Concat(c.Fields("exprs"), c.Fields("named"))) },
		Doc:  "Bundles columns into one value.", Example: `ff.struct("id", "customer").is_duplicated()`},
	{Name: "struct.field", Sig: "self: struct, *names: str", Fields: structFields,
		Doc: "Fields of a struct, by name.", Example: `ff.struct("id", "day").struct.field("day")`},
	{Name: "struct.unnest", Sig: "self: struct", Fields: func(c *Call) []Field { return c.members(c.Field(Self)) },
		Doc: "Every field of a struct.", Example: `ff.struct("id", "day").struct.unnest()`},
	{Name: "struct.rename_fields", Sig: "self: struct, names: strs", Expr: renameFields,
		Doc: "Gives the fields new names, in order.", Example: `ff.struct("id").struct.rename_fields(["n"])`},
}

// distinctSQL keeps the first of each element x of a list that passes a test.
func distinctSQL(list, test string) string {
	return "list_filter(" + list + ", lambda x, i: list_position(" + list + ", x) = i AND (" + test + "))"
}

func setOperation(name, candidates, test, where string) Op {
	return Op{
		Name: "list.set_" + name, Sig: "self: list, other: expr list",
		Doc: "The distinct elements that are in " + where + ".", Example: `col("tags").list.set_` + name + `(["gift", "new"]).list.sort()`,
		Expr: binary(func(c *Call, a, b *plan.Expr) *plan.Expr {
			lists := c.unify(a, b)
			return c.SQL(lists[0].Type, "CASE WHEN {1} IS NOT NULL THEN "+distinctSQL(candidates, test)+" END", lists...)
		}),
	}
}

func listAggregate(name, class, template string, result Result) Op {
	return Op{
		Name: "list." + name, Sig: "self: list", Doc: "The " + name + " of the elements.", Example: `ff.concat_list("id", 4).list.` + name + "()",
		Expr: func(c *Call) *plan.Expr { return c.SQL(result(c.elements(class)), template, c.Expr(Self)) },
	}
}

// elements returns the type of the receiver's elements, which must be of a class.
func (c *Call) elements(class string) types.Type {
	t := *c.Expr(Self).Type.Elem
	if !InClass(class, t) {
		c.Fail(Self, "type", "%s needs elements that are %s, but got %s", c.Op.Title(), classes[class].wording, c.Expr(Self).Type)
	}
	return t
}

func listElement(c *Call) *plan.Expr { return c.elementAt(c.Expr(Self), c.Expr("index")) }

func (c *Call) elementAt(list, index *plan.Expr) *plan.Expr {
	template := "{0}[{1} + ({1} >= 0)::INTEGER]"
	if !c.Bool("null_on_oob") {
		template = "CASE WHEN {1} >= len({0}) OR {1} < -len({0}) THEN error({fault:index} || {0}::VARCHAR) ELSE " + template + " END"
	}
	return c.SQL(*list.Type.Elem, template, list, c.Cast(index, intType))
}

// sliceElements follows Polars, where a negative length takes all the rest.
func sliceElements(c *Call) *plan.Expr {
	length := c.Expr("length")
	part := c.part(c.Expr(Self), c.Expr("offset"), c.SQL(length.Type, "CASE WHEN {0} >= 0 THEN {0} END", length))
	if c.Has("length") {
		return c.whereKnown(length, part)
	}
	return part
}

func countElements(c *Call) *plan.Expr {
	self := c.Expr(Self)
	return c.SQL(countType, "len(list_filter({0}, {1}))", self, c.lambda(self, func(item *plan.Expr) *plan.Expr {
		return c.compare("IS NOT DISTINCT FROM", item, c.Expr("element"))
	}), c.Expr("element"))
}

func joinElements(c *Call) *plan.Expr {
	c.elements("text")
	complete := "{0} IS NOT NULL"
	if !c.Bool("ignore_nulls") {
		complete = "list_count({0}) = len({0})"
	}
	return c.SQL(textType, "CASE WHEN "+complete+" THEN coalesce(list_aggregate({0}, 'string_agg', {1}), '') END", c.Expr(Self), Literal(c.Text("separator")))
}

func positionOf(code string) func(*Call) *plan.Expr {
	return func(c *Call) *plan.Expr {
		return c.SQL(countType, "CASE WHEN {1} IS NOT NULL THEN list_position({0}, {1}) - 1 END", c.Expr(Self), c.ExprAs(code, nil))
	}
}

func currentElement(c *Call) []Field {
	if c.scope.element == nil {
		c.Fail(Self, "argument-value", "ff.element() only has a meaning inside list.eval or list.filter")
	}
	return []Field{{Expr: c.scope.element}}
}

// elementwise resolves the "expr" argument with ff.element() standing for item.
func (c *Call) elementwise(item *plan.Expr) *plan.Expr {
	inner := *c
	inner.scope.element = item
	body := inner.one(c.Arg("expr"), false).Expr
	if body.Type.Is(types.Unknown) {
		panic(bailout{})
	}
	return body
}

func evalElements(c *Call) *plan.Expr {
	list := c.Expr(Self)
	function := c.lambda(list, c.elementwise)
	body, item := function.Args[0], function.Args[1]
	switch {
	case body.Shape == plan.Constant:
		c.Unsupported("expr", "list.eval without ff.element()")
	case body.Shape == plan.Scalar:
		return c.whereKnown(list, c.SQL(types.ListOf(body.Type), "[{0}]", aggregateElements(c)))
	case !isRowWise(body) || (body.Rows != nil && (body.Rows.Keep == nil || body.Rows.Parent != nil)):
		return aggregateElements(c)
	case body.Rows != nil:
		list = c.SQL(list.Type, "list_filter({0}, {1})", list, &plan.Expr{Form: plan.Lambda, Args: []*plan.Expr{body.Rows.Keep, item}})
	}
	return c.SQL(types.ListOf(body.Type), "list_transform({0}, {1})", list, function)
}

// aggregateElements treats each list as a small frame, which is slower than a lambda but can do anything.
func aggregateElements(c *Call) *plan.Expr {
	list := c.Expr(Self)
	if c.scope.element != nil {
		c.Unsupported("expr", "an aggregate, window or sort in one list.eval inside another")
	}
	body := c.elementwise(fieldAt(elementsOf(list), 0).Expr)
	if body.Shape == plan.Series {
		body = c.implode(body)
	}
	return c.whereKnown(list, overElements(list, body))
}

// isRowWise reports whether e is computed from one row alone.
func isRowWise(e *plan.Expr) bool {
	return !e.Any(func(part *plan.Expr) bool {
		return part.Form == plan.AggCall || part.Form == plan.WinCall || part.Form == plan.Over || part.Form == plan.PerList
	})
}

func numberedField(i int) string { return "field_" + strconv.Itoa(i) }

func listToStruct(c *Call) *plan.Expr {
	self := c.Expr(Self)
	var fields []Field
	for i, name := range c.Texts("fields") {
		fields = append(fields, Field{Name: name, Expr: c.SQL(*self.Type.Elem, "{0}[{1}]", self, Literal(int64(i+1)))})
	}
	return c.structOf(fields)
}

// whereKnown is result, or null where input is.
func (c *Call) whereKnown(input, result *plan.Expr) *plan.Expr {
	return c.SQL(result.Type, "CASE WHEN {0} IS NOT NULL THEN {1} END", input, result)
}

func (c *Call) structOf(fields []Field) *plan.Expr {
	if len(fields) == 0 {
		c.Fail(Self, "no-columns", "%s needs at least one field", c.Op.Title())
	}
	folded := map[string]bool{"": true}
	for _, field := range c.distinctNames(fields) {
		if folded[strings.ToLower(field.Name)] {
			c.Unsupported(Self, "a struct with an empty field name, or with two that differ only in case,")
		}
		folded[strings.ToLower(field.Name)] = true
	}
	return c.SQL(types.Type{Kind: types.Struct, Fields: columnsOf(fields)}, "row("+holes(len(fields), "%s", ", ")+")", exprsOf(fields)...)
}

// members returns the fields of a struct as expressions.
func (c *Call) members(value Field) []Field {
	if !value.Type.Is(types.Struct) {
		panic(bailout{})
	}
	var fields []Field
	for _, member := range value.Type.Fields {
		expr := c.SQL(member.Type, "struct_extract({0}, {1})", value.Expr, Literal(member.Name))
		fields = append(fields, Field{Expr: expr, Span: value.Span, root: member}.named(member))
	}
	return fields
}

func structFields(c *Call) []Field {
	members := c.members(c.Field(Self))
	inside := c.On(&plan.Node{Columns: columnsOf(members)}, "this struct")
	var fields []Field
	// As in Polars, they come in the struct's order.
	for _, found := range slices.SortedFunc(slices.Values(inside.namedColumns()), func(a, b Field) int { return a.Index - b.Index }) {
		if found.Index >= 0 {
			found = members[found.Index]
		}
		fields = append(fields, found)
	}
	return fields
}

func renameFields(c *Call) *plan.Expr {
	fields, names := c.members(c.Field(Self)), c.Texts("names")
	fields = fields[:min(len(fields), len(names))]
	for i := range fields {
		fields[i] = fields[i].named(types.Column{Name: names[i]})
	}
	return c.whereKnown(c.Expr(Self), c.structOf(fields))
}
