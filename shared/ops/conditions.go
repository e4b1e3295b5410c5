package ops

import (
	"slices"

	"headrace/shared/plan"
	"headrace/shared/types"
)

const predicates = "*predicates: exprs bool, **constraints: value"

var conditionOps = []Op{
	{Name: "ff.when", Sig: predicates, Gives: "when", Expr: when,
		Doc: "Starts a choice: when(a).then(x).when(b).then(y).otherwise(z).", Example: `ff.when(col("amount") > 0).then(1).otherwise(0)`},
	{Name: "when.then", Sig: "statement: expr", Gives: "then", Expr: then, Rename: nameOfFirstThen,
		Doc: "The value where the condition holds. Text names a column; wrap fixed text in ff.lit.", Example: `ff.when(col("id") > 1).then("customer")`},
	{Name: "then.when", Sig: predicates, Gives: "when", Expr: when,
		Doc: "A further condition.", Example: `ff.when(col("id") == 1).then(10).when(col("id") == 2).then(20)`},
	{Name: "then.otherwise", Sig: "statement: expr", Expr: then,
		Doc: "The value where no condition holds. Without it that is null.", Example: `ff.when(col("id") > 1).then(ff.lit("later")).otherwise(ff.lit("first"))`},
	{Name: "expr.is_null", SQL: "{self} IS NULL", Result: always(boolType),
		Doc: "Whether the value is missing. Empty text and NaN are not.", Example: `col("amount").is_null()`},
	{Name: "expr.is_not_null", SQL: "{self} IS NOT NULL", Result: always(boolType),
		Doc: "Whether there is a value.", Example: `col("amount").is_not_null()`},
	{Name: "expr.is_in", Sig: "other: expr, *, nulls_equal: bool = False", Expr: isIn,
		Doc: "Whether the value is in a list.", Example: `col("id").is_in([1, 3])`},
	{Name: "expr.is_between", Sig: `lower_bound: expr, upper_bound: expr, closed: both|left|right|none = "both"`,
		Expr: func(c *Call) *plan.Expr {
			return c.between(c.Expr(Self), c.Expr("lower_bound"), c.Expr("upper_bound"), c.Text("closed"))
		},
		Doc: "Whether the value lies between two others, by default including both.", Example: `col("id").is_between(2, 3)`},
	{Name: "expr.fill_null", Sig: "value: value = None, strategy: " + fillStrategies + " = None, limit: int = None", Expr: fillNull,
		Doc: "Replaces nulls with a value, or by a strategy.", Example: `col("amount").fill_null(0)`},
	{Name: "expr.fill_nan", Sig: "self: number, value: value", Means: "ff.when(self.is_nan()).then(value).otherwise(self)",
		Doc: "Replaces NaN.", Example: `(col("amount") * 0 / 0).fill_nan(None)`},
	{Name: "ff.coalesce", Sig: "*exprs: exprs", Expr: func(c *Call) *plan.Expr { return c.coalesce(c.some("exprs")...) },
		Doc: "The first value that is not null.", Example: `ff.coalesce("amount", "id")`},
	{Name: "expr.replace", Sig: "old: any, new: any = None", Expr: replace,
		Doc: "Replaces whole values, given as a dict or as old and new, and keeps the rest.", Example: `col("customer").replace({"north": "N"})`},
	{Name: "expr.replace_strict", Sig: "old: any, new: any = None, *, default: value = None, return_dtype: dtype = None", Expr: replaceStrict,
		Doc: "Maps every value. One that is not listed takes the default, or fails the run.", Example: `col("customer").replace_strict({"north": 1}, default=0)`},
}

const fillStrategies = "forward|backward|min|max|mean|zero|one"

// condition joins the predicates and `column=value` constraints of filter and when.
func (c *Call) condition(more ...*plan.Expr) *plan.Expr {
	tests := append(exprsOf(c.Fields("predicates")), more...)
	for _, entry := range c.Dict("constraints") {
		column, value := c.one(entry.Key, true).Expr, c.one(entry.Value, false).Expr
		if column.Type.Is(types.Unknown) || value.Type.Is(types.Unknown) {
			return unknown
		}
		tests = append(tests, c.compare("=", column, value))
		c.noteConstraint(entry)
	}
	switch len(tests) {
	case 0:
		c.Fail(Self, "missing-argument", "%s needs a condition", c.Op.Title())
	case 1:
		return tests[0]
	}
	return c.SQL(boolType, holes(len(tests), "%s", " AND "), tests...)
}

func when(c *Call) *plan.Expr {
	if c.self.Data != nil {
		c.result = slices.Clone(c.Field(Self).branches)
	}
	c.result = append(c.result, c.condition())
	return c.result[len(c.result)-1]
}

func nameOfFirstThen(c *Call) types.Column {
	if previous, ok := c.self.Data.(*Call); ok && previous.Op.Name == "ff.when" {
		return c.Field("statement").Column()
	}
	return c.Field(Self).Column()
}

func then(c *Call) *plan.Expr {
	c.result = append(slices.Clone(c.Field(Self).branches), c.Expr("statement"))
	args := slices.Clone(c.result)
	var values []int
	template := "CASE"
	for i := 0; i < len(args); i += 2 {
		if i+1 == len(args) {
			template, values = template+" ELSE "+hole(i), append(values, i)
		} else {
			template, values = template+" WHEN "+hole(i)+" THEN "+hole(i+1), append(values, i+1)
		}
	}
	for i, value := range c.unify(pick(args, values)...) {
		args[values[i]] = value
	}
	return c.SQL(args[1].Type, template+" END", args...)
}

// choose is yes where test holds, and no elsewhere.
func (c *Call) choose(test, yes, no *plan.Expr) *plan.Expr {
	values := c.unify(yes, no)
	return c.SQL(values[0].Type, "CASE WHEN {0} THEN {1} ELSE {2} END", test, values[0], values[1])
}

func (c *Call) coalesce(values ...*plan.Expr) *plan.Expr {
	values = c.unify(values...)
	return c.SQL(values[0].Type, "coalesce("+holes(len(values), "%s", ", ")+")", values...)
}

func (c *Call) between(value, lower, upper *plan.Expr, closed string) *plan.Expr {
	if lower.Type.Is(types.Null) || upper.Type.Is(types.Null) {
		return c.SQL(boolType, "NULL", value, lower, upper)
	}
	above, below := ">", "<"
	if closed == "both" || closed == "left" {
		above = ">="
	}
	if closed == "both" || closed == "right" {
		below = "<="
	}
	return c.SQL(boolType, "{0} AND {1}", c.compare(above, value, lower), c.compare(below, value, upper))
}

func isIn(c *Call) *plan.Expr {
	self, other := c.Expr(Self), c.Expr("other")
	values := other
	if other.Form == plan.AggCall && other.SQL == implodeSQL {
		values = other.Args[0]
	}
	if self.Shape == plan.Series && values.Shape == plan.Series && self.Rows == nil && values.Rows == nil && !values.Type.IsNested() {
		return c.amongValues(self, values, c.Bool("nulls_equal"))
	}
	if !other.Type.Is(types.List) {
		if other.Shape != plan.Series {
			c.Fail("other", "type", "is_in needs a list, such as [1, 2], but got %s", other.Type)
		}
		other = c.implode(other)
	}
	return c.contains(other, self, c.Bool("nulls_equal"))
}

func (c *Call) contains(list, item *plan.Expr, nullsEqual bool) *plan.Expr {
	member := &plan.Expr{Type: *list.Type.Elem}
	c.comparable(item, member)
	common := c.commonType([]*plan.Expr{item, member})
	item = c.Cast(item, common)
	ifNull := "NULL"
	if nullsEqual {
		ifNull = "list_count({1}) < len({1})"
	}
	items, fixed := list.Value.([]*plan.Expr)
	items = slices.DeleteFunc(slices.Clone(items), isNullLiteral)
	if worthJoining(item, items) && !nullsEqual {
		return c.window(boolType, "{0} IN (SELECT unnest({1}))", item, c.listLiteral(common, items))
	}
	if !fixed || nullsEqual || len(items) == 0 || len(items) >= manyKeys {
		return c.SQL(boolType, "CASE WHEN {0} IS NULL THEN "+ifNull+" ELSE list_contains({1}, {0}) END", item, c.Cast(list, types.ListOf(common)))
	}
	for i := range items {
		items[i] = c.Cast(items[i], common)
	}
	return c.SQL(boolType, hole(len(items))+" IN ("+holes(len(items), "%s", ", ")+")", append(items, item)...)
}

func fillNull(c *Call) *plan.Expr {
	if c.Has("value") == c.Has("strategy") {
		c.Fail(Self, "argument-value", "fill_null needs either a value or a strategy")
	}
	if c.Has("value") {
		return c.coalesce(c.Expr(Self), c.Expr("value"))
	}
	self, strategy := c.Expr(Self), c.Text("strategy")
	fills := map[string]string{"min": "self.min()", "max": "self.max()", "mean": "self.mean()", "zero": "0", "one": "1"}
	switch {
	case fills[strategy] == "":
		return c.fillFrom(self, strategy == "backward")
	case self.Type.Is(types.String) && strategy == "zero":
		return c.coalesce(self, Literal(""))
	default:
		return c.coalesce(self, c.Cast(c.ExprAs(fills[strategy], nil), self.Type))
	}
}

// mapping reads the old and new values of replace, as two lists of the same length.
func (c *Call) mapping() (old, replacements List) {
	if c.Expr(Self).Type.IsNested() {
		c.Unsupported(Self, "%s on lists or structs", c.Op.Title())
	}
	if dict, ok := c.Arg("old").Data.(Dict); ok {
		for _, entry := range dict {
			old = append(old, entry.Key)
		}
		return old, dict.values()
	}
	if !c.Given("new") {
		c.Fail("old", "missing-argument", "%s needs a dict, or both old and new", c.Op.Title())
	}
	old, ok := c.Arg("old").Data.(List)
	if !ok {
		old = List{c.Arg("old")}
	}
	if replacements, ok = c.Arg("new").Data.(List); !ok {
		replacements = List{c.Arg("new")}
	}
	if len(replacements) == 1 {
		replacements = slices.Repeat(replacements, len(old))
	}
	if len(replacements) != len(old) {
		c.Fail("new", "argument-value", "%s has %s old values and %s new ones", c.Op.Title(), len(old), len(replacements))
	}
	return old, replacements
}

// lookUp gives the replacement of the receiver's value, or else fallback.
func (c *Call) lookUp(old List, replacements []*plan.Expr, fallback *plan.Expr) *plan.Expr {
	if len(old) == 0 {
		return fallback
	}
	self := c.Expr(Self)
	keys, values := make([]*plan.Expr, len(old)), make([]*plan.Expr, len(old))
	for i, value := range old {
		keys[i], values[i] = c.one(value, false).Expr, c.Cast(replacements[i], fallback.Type)
		if !self.Type.Is(types.String) || !keys[i].Type.IsInteger() {
			c.comparable(self, keys[i])
		}
	}
	if worthJoining(self, keys) && worthJoining(self, values) {
		return c.SQL(fallback.Type, "CASE WHEN {0} IS NULL THEN {2} ELSE {1}[{0}] END", c.positionAmong(self, keys), c.listLiteral(fallback.Type, values), fallback)
	}
	args, template := []*plan.Expr{self, fallback}, "CASE"
	for i, key := range keys {
		template += " WHEN {0} IS NOT DISTINCT FROM " + hole(len(args)) + " THEN " + hole(len(args)+1)
		args = append(args, c.Cast(key, c.commonType([]*plan.Expr{self, key})), values[i])
	}
	return c.SQL(fallback.Type, template+" ELSE {1} END", args...)
}

func replace(c *Call) *plan.Expr {
	old, values := c.mapping()
	replacements := make([]*plan.Expr, len(values))
	for i, value := range values {
		replacements[i] = c.one(value, false).Expr
		if self := c.Expr(Self); replacements[i].Type.Is(types.String) && !InClass("text", self.Type) {
			c.FailAt(value.Span, "type", "replace keeps the type %s, so it cannot put in a String; use replace_strict", self.Type)
		}
	}
	return c.lookUp(old, replacements, c.Expr(Self))
}

func replaceStrict(c *Call) *plan.Expr {
	old, values := c.mapping()
	replacements, t := c.constants(values, types.Type{})
	fallback := c.Expr("default")
	if c.Has("return_dtype") {
		t = c.Type("return_dtype")
	} else {
		t = c.commonType([]*plan.Expr{{Type: t}, fallback})
	}
	return c.lookUp(old, replacements, c.checked("unmapped", c.Cast(fallback, t), c.Expr(Self), !c.Given("default")))
}
