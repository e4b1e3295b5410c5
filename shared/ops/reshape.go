package ops

import (
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

const concatenation = `how: vertical|vertical_relaxed|diagonal|diagonal_relaxed|horizontal|align|align_full|align_left|align_right|align_inner = "vertical", rechunk: ignored, parallel: ignored`

var reshapeOps = []Op{
	{Name: "ff.concat", Sig: "items: frames, *, " + concatenation, Step: concat,
		Doc:     "Stacks frames. Diagonal matches columns by name and fills the gaps with nulls; relaxed widens types; align joins on the shared columns.",
		Example: `ff.concat([customers.head(1), orders.select("id").head(1)], how="diagonal")`},
	{Name: "frame.concat", Aliases: "vstack extend", Sig: "other: frames, " + concatenation, Step: concat, Native: true,
		Doc: "Stacks other frames under this one.", Example: `customers.concat(customers.head(1))`},
	frameAs("hstack", "columns: frame", `ff.concat([self, columns], how="horizontal")`,
		"Puts another frame's columns beside this one's.", `customers.hstack(orders.select("id").head(2))`),
	{Name: "frame.merge_sorted", Sig: "other: frame, key: str, *, maintain_order: bool = False", Gives: "frame", Uncommon: true,
		Means: "ff.concat([self, other]).sort(key, maintain_order=True)",
		Doc:   "Merges two frames that are sorted by a column into one that is.", Example: `customers.merge_sorted(customers, "customer")`},
	{Name: "frame.explode", Sig: "*columns/columns: columns list, empty_as_null: bool = True, keep_nulls: bool = True", Step: explodeColumns,
		Doc: "Gives a row for each element of a list. An empty or null list leaves a row with a null.", Example: `orders.select("id", "tags").explode("tags")`},
	{Name: "frame.unpivot", Step: unpivot,
		Sig: `on: columns = None, *, index: columns = None, variable_name: str = "variable", value_name: str = "value", streamable: ignored`,
		Doc: "Turns columns into rows of name and value.", Example: `orders.head(1).unpivot(["id", "amount"], index="customer").sort("variable")`},
	frameAs("melt", `id_vars: columns = None, value_vars: columns = None, variable_name: str = "variable", value_name: str = "value"`,
		"self.unpivot(value_vars, index=id_vars, variable_name=variable_name, value_name=value_name)",
		"The older spelling of unpivot.", `customers.melt("customer").sort("customer")`),
	{Name: "frame.pivot", Step: pivot,
		Sig: `on/columns: columns, on_columns: any = None, *, index: columns = None, values: columns = None, aggregate_function: any = "first", ` +
			`maintain_order: bool = True, sort_columns: bool = False, separator: str = "_"`,
		Doc:     "Makes a column for each value of on. An empty cell is 0 for sum and len, and otherwise null.",
		Example: `orders.pivot("customer", index="day", values="id", aggregate_function="sum").sort("day")`},
	{Name: "frame.to_dummies", Sig: `columns: columns = None, *, separator: str = "_", drop_first: bool = False`, Step: toDummies,
		Doc: "Replaces columns with a 0-or-1 column for each of their values.", Example: `orders.select("id", "customer").to_dummies("customer")`},
}

// stack concatenates inputs that have the same columns.
func stack(inputs []*plan.Node) *plan.Node {
	return &plan.Node{Op: &plan.Concat{}, Inputs: inputs, Columns: inputs[0].Columns}
}

func concat(c *Call) *plan.Node {
	var inputs []*plan.Node
	for _, frame := range c.Frames() {
		inputs = append(inputs, frame.Node)
	}
	if len(inputs) == 0 {
		c.Fail(Self, "missing-argument", "concat needs at least one frame")
	}
	if c.Text("how") == "horizontal" {
		return c.sideBySide(inputs)
	}
	if strings.HasPrefix(c.Text("how"), "align") {
		return c.alignFrames(inputs)
	}
	columns := c.stackedColumns(inputs)
	for i, input := range inputs {
		fields := make([]Field, len(columns))
		for j, column := range columns {
			value := Literal(nil)
			if at := input.Schema().Index(column.Name); at >= 0 {
				value = fieldAt(input, at).Expr
			}
			fields[j] = Field{Expr: c.Cast(value, column.Type)}.named(column)
		}
		inputs[i] = project(input, fields)
	}
	return stack(inputs)
}

func (c *Call) stackedColumns(inputs []*plan.Node) []types.Column {
	how := c.Text("how")
	schema := types.Schema{Columns: slices.Clone(inputs[0].Columns)}
	for _, input := range inputs[1:] {
		if strings.HasPrefix(how, "vertical") && !slices.Equal(input.Schema().Names(), schema.Names()) {
			c.Abort(diag.Diagnostic{
				Code: "columns-differ", Span: c.Span,
				Message: diag.Textf("concat needs the same columns in the same order, but one frame has %s and another %s", listColumns(schema.Columns), listColumns(input.Columns)),
				Hint:    diag.Textf(`rename those that mean the same; how="diagonal" matches columns by name and fills the gaps with nulls`),
			})
		}
		for _, column := range input.Columns {
			at := schema.Index(column.Name)
			if at < 0 {
				schema.Columns = append(schema.Columns, column)
				continue
			}
			known := schema.Columns[at].Type
			wider, ok := types.Supertype(known, column.Type)
			loose := ofKind(types.Null, types.Unknown)
			if !ok || (!strings.HasSuffix(how, "relaxed") && !known.Equal(column.Type) && !loose(known) && !loose(column.Type)) {
				problem := diag.Diagnostic{
					Code: "type", Span: c.Span,
					Message: diag.Textf("column %q is %s in one frame and %s in another", column.Label(), known, column.Type),
					Hint:    diag.Textf("convert it first"),
				}
				if relaxed := diag.Textf("%q", how+"_relaxed"); ok {
					problem.Hint = diag.Textf("convert it first, or let how=%s widen it to %s", relaxed, wider)
					problem.Fixes = c.fixes([]plan.Remedy{{Param: "how", Code: relaxed}})
				}
				c.Abort(problem)
			}
			schema.Columns[at].Type = wider
		}
	}
	return schema.Columns
}

// sideBySide pairs rows by position; a shorter frame is filled with nulls.
func (c *Call) sideBySide(inputs []*plan.Node) *plan.Node {
	node := extend(inputs[0], c.rowIndex(nil))
	for _, input := range inputs[1:] {
		op := &plan.Join{How: "full"}
		pairs, lefts, rights := joined(op, node, extend(input, c.rowIndex(nil)))
		a, b := lefts[len(lefts)-1].Expr, rights[len(rights)-1].Expr
		op.On = []*plan.Expr{c.compare("=", a, b)}
		node = project(pairs, append(c.distinctNames(slices.Concat(lefts[:len(lefts)-1], rights[:len(rights)-1])), Field{Expr: c.coalesce(a, b)}))
	}
	last := len(node.Columns) - 1
	return project(plan.NodeOver(node, &plan.Sort{Keys: []plan.SortKey{{By: fieldAt(node, last).Expr}}}), fieldsOf(node)[:last])
}

func explode(input *plan.Node, op *plan.Explode) *plan.Node {
	node := plan.NodeOver(input, op)
	node.Columns = slices.Clone(input.Columns)
	for _, i := range op.Columns {
		node.Columns[i].Type = *node.Columns[i].Type.Elem
	}
	return node
}

func explodeColumns(c *Call) *plan.Node {
	input, columns := c.Input(), c.Columns("columns")
	lists := exprsOf(pick(fieldsOf(input), columns))
	if len(lists) == 0 {
		c.Fail(Self, "missing-argument", "explode needs at least one column")
	}
	if slices.ContainsFunc(lists, func(list *plan.Expr) bool { return !list.Type.Is(types.List) }) {
		panic(bailout{})
	}
	return c.explodeTogether(input, &plan.Explode{Columns: columns, DropEmpty: !c.Bool("empty_as_null"), DropNulls: !c.Bool("keep_nulls")})
}

// explodeTogether is explode, but fails the run if a row's lists differ in length.
func (c *Call) explodeTogether(input *plan.Node, op *plan.Explode) *plan.Node {
	if lists := exprsOf(pick(fieldsOf(input), op.Columns)); len(lists) > 1 {
		lengths := holes(len(lists), "coalesce(len(%s), 0)", ", ")
		input = where(input, c.SQL(boolType, "CASE WHEN least("+lengths+") < greatest("+lengths+") THEN error({fault:lengths} || {0}[:10]::VARCHAR) ELSE true END", lists...))
	}
	return explode(input, op)
}

func unpivot(c *Call) *plan.Node {
	all := fieldsOf(c.Input())
	index := pick(all, c.Columns("index"))
	on := c.columnsBut(index)
	if c.Has("on") {
		on = pick(all, c.Columns("on"))
	}
	if len(on) == 0 {
		c.Fail(Self, "no-columns", "unpivot has no columns to turn into rows")
	}
	var parts []*plan.Node
	for i, value := range c.unify(exprsOf(on)...) {
		pair := []Field{{Name: c.Text("variable_name"), Expr: Literal(on[i].Name)}, {Name: c.Text("value_name"), Expr: value}}
		parts = append(parts, project(c.Input(), c.distinctNames(slices.Concat(index, pair))))
	}
	return stack(parts)
}
