package ops

import (
	"slices"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

var horizontalOps = []Op{
	{Name: "ff.sum_horizontal", Sig: "*exprs: exprs summable, ignore_nulls: bool = True", Expr: sumAcross,
		Doc: "The sum across columns, skipping nulls.", Example: `ff.sum_horizontal("id", "amount")`},
	{Name: "ff.cum_sum_horizontal", Sig: "*exprs: exprs number", Expr: runningSumAcross, Rename: fixedName("cum_sum"), Uncommon: true,
		Doc: "The running sum across columns, as a struct. From a null on it is null.", Example: `ff.cum_sum_horizontal("id", "amount")`},
	{Name: "ff.mean_horizontal", Sig: "*exprs: exprs numeric, ignore_nulls: bool = True", Expr: meanAcross,
		Doc: "The average across columns, skipping nulls.", Example: `ff.mean_horizontal("id", "amount")`},
	{Name: "ff.min_horizontal", Sig: "*exprs: exprs ordered", Expr: extremeAcross("least"),
		Doc: "The smallest value across columns.", Example: `ff.min_horizontal("id", "amount")`},
	{Name: "ff.max_horizontal", Sig: "*exprs: exprs ordered", Expr: extremeAcross("greatest"),
		Doc: "The largest value across columns.", Example: `ff.max_horizontal("id", "amount")`},
	{Name: "ff.any_horizontal", Sig: "*exprs: exprs numeric", Expr: logicAcross("OR", false),
		Doc: "Whether any of the columns is true.", Example: `ff.any_horizontal(ff.all().is_null())`},
	{Name: "ff.all_horizontal", Sig: "*exprs: exprs numeric", Expr: logicAcross("AND", true),
		Doc: "Whether all of the columns are true.", Example: `ff.all_horizontal(ff.numeric() > 0)`},
	{Name: "ff.concat_str", Sig: `*exprs: exprs, separator: str = "", ignore_nulls: bool = False`, Expr: concatText,
		Doc: "Joins columns as text. A null makes the result null unless ignore_nulls is set.", Example: `ff.concat_str("customer", "id", separator="-")`},
	{Name: "ff.format", Sig: "f_string: str, *args: exprs", Expr: formatText,
		Doc: "Puts values in the place of each {} in a text.", Example: `ff.format("{} #{}", "customer", "id")`},
	{Name: "ff.concat_list", Sig: "*exprs: exprs", Expr: concatLists,
		Doc: "Makes one list of values and lists.", Example: `ff.concat_list("id", col("id") * 10)`},
}

func sumAcross(c *Call) *plan.Expr {
	values := c.unify(c.some("exprs")...)
	t := values[0].Type
	if t.Is(types.Boolean, types.Decimal) {
		t = summed(t)
	}
	term := "%s::{type}"
	if c.Bool("ignore_nulls") {
		term = "coalesce(%s::{type}, 0)"
	}
	return c.SQL(t, holes(len(values), term, " + "), values...)
}

func runningSumAcross(c *Call) *plan.Expr {
	fields := slices.Clone(c.Fields("exprs"))
	for i, value := range c.unify(c.some("exprs")...) {
		if i > 0 {
			value = c.add(fields[i-1].Expr, value)
		}
		fields[i].Expr = value
	}
	return c.structOf(fields)
}

func meanAcross(c *Call) *plan.Expr {
	values := c.some("exprs")
	if len(values) == 1 && values[0].Type.Is(types.Decimal) {
		return values[0]
	}
	term := "%s::DOUBLE"
	if c.Bool("ignore_nulls") {
		term = "coalesce(%s::DOUBLE, 0)"
	}
	sum, count := holes(len(values), term, " + "), holes(len(values), "(%s IS NOT NULL)::INTEGER", " + ")
	return c.SQL(floating(c.commonType(values)), "("+sum+") / nullif("+count+", 0)", values...)
}

func extremeAcross(function string) func(*Call) *plan.Expr {
	return func(c *Call) *plan.Expr {
		values := c.unify(c.some("exprs")...)
		template := function + "(" + holes(len(values), "%s", ", ") + ")"
		if values[0].Type.IsFloat() {
			template = "coalesce(" + function + "(" + holes(len(values), "nullif(%s, 'nan'::DOUBLE)", ", ") + "), " + template + ")"
		}
		return c.SQL(values[0].Type, template, values...)
	}
}

func logicAcross(operator string, ofNothing bool) func(*Call) *plan.Expr {
	return func(c *Call) *plan.Expr {
		var tests []*plan.Expr
		for _, field := range c.Fields("exprs") {
			tests = append(tests, c.Cast(field.Expr, boolType))
		}
		if len(tests) == 0 {
			return Literal(ofNothing)
		}
		return c.SQL(boolType, holes(len(tests), "%s", " "+operator+" "), tests...)
	}
}

func (c *Call) allText(values []*plan.Expr) []*plan.Expr {
	texts := make([]*plan.Expr, len(values))
	for i, value := range values {
		texts[i] = c.Cast(value, textType)
	}
	return texts
}

func concatText(c *Call) *plan.Expr {
	texts := c.allText(c.some("exprs"))
	separator := hole(len(texts))
	template := holes(len(texts), "%s", " || "+separator+" || ")
	if c.Bool("ignore_nulls") {
		template = "concat_ws(" + separator + ", " + holes(len(texts), "%s", ", ") + ")"
	}
	return c.SQL(textType, template, append(texts, Literal(c.Text("separator")))...)
}

func formatText(c *Call) *plan.Expr {
	values, pieces := c.allText(exprsOf(c.Fields("args"))), strings.Split(c.Text("f_string"), "{}")
	if len(pieces) != len(values)+1 {
		c.Fail("f_string", "argument-value", "ff.format has %s places for %s values", len(pieces)-1, len(values))
	}
	var parts []*plan.Expr
	for i, piece := range pieces {
		if unescaped := strings.NewReplacer("{{", "", "}}", "").Replace(piece); strings.ContainsAny(unescaped, "{}") {
			c.Unsupported("f_string", "anything but {} between the braces of ff.format")
		}
		parts = append(parts, Literal(strings.NewReplacer("{{", "{", "}}", "}").Replace(piece)))
		parts = append(parts, values[min(i, len(values)):min(i+1, len(values))]...)
	}
	return c.SQL(textType, holes(len(parts), "%s", " || "), parts...)
}

func concatLists(c *Call) *plan.Expr {
	lists := slices.Clone(c.some("exprs"))
	var members []*plan.Expr
	for _, value := range lists {
		if value.Type.Is(types.List) {
			value = &plan.Expr{Type: *value.Type.Elem}
		}
		members = append(members, value)
	}
	t := types.ListOf(c.commonType(members))
	for i, value := range lists {
		if value.Type.Is(types.List) {
			lists[i] = c.Cast(value, t)
		} else {
			lists[i] = c.SQL(t, "[{0}]", c.Cast(value, *t.Elem))
		}
	}
	return c.SQL(t, holes(len(lists), "%s", " || "), lists...)
}
