package ops

import (
	"math"

	"headrace/shared/plan"
)

const filtering = "*predicates: exprs bool, flowfile_formula: str = None, **constraints: value"

var rowOps = []Op{
	{Name: "frame.filter", Sig: filtering, Step: func(c *Call) *plan.Node { return where(c.Input(), c.rowCondition()) },
		Doc: "Keeps the rows where every condition is true.", Example: `customers.filter(col("city") == "Oslo")`},
	{Name: "frame.remove", Sig: filtering,
		Step: func(c *Call) *plan.Node {
			return where(c.Input(), c.SQL(boolType, "{0} IS NOT TRUE", c.rowCondition()))
		},
		Doc: "Removes the rows where every condition is true.", Example: `customers.remove(col("city") == "Oslo")`},
	{Name: "frame.filter_split", Sig: filtering, Gives: "frame", Value: filterSplit, Native: true, Ports: func(*Call) int { return 2 },
		Doc:     "Gives two frames: the rows that pass and those that fail. Where the condition is null, a row is in neither.",
		Example: `customers.filter_split(flowfile_formula="[city] = 'Oslo'")[1]`},
	{Name: "frame.drop_nulls", Sig: "subset: columns = None", Step: dropRows("ff.all_horizontal(ff.col(*names).is_not_null())", ""),
		Doc: "Removes the rows that have a null in any of these columns, or in any at all.", Example: `orders.select("id", "amount").drop_nulls()`},
	{Name: "frame.drop_nans", Sig: "subset: columns = None", Step: dropRows("ff.all_horizontal(ff.col(*names).is_not_nan().fill_null(True))", "number"),
		Doc: "Removes the rows that have a NaN.", Example: `orders.select(col("amount") * 0 / 0).drop_nans()`},
	{Name: "frame.unique", Sig: `subset: columns = None, *, keep: any|first|last|none = "any", maintain_order: bool = False`,
		Step: func(c *Call) *plan.Node {
			return plan.NodeOver(c.Input(), &plan.Distinct{Keys: c.columnsOrAll("subset"), Keep: c.Text("keep"), KeepOrder: c.Bool("maintain_order")})
		},
		Doc: "Keeps one row for each distinct value of these columns, or of all.", Example: `orders.select("customer", "id").unique("customer", keep="last", maintain_order=True)`},
	{Name: "frame.sort", Sig: "*by/by: exprs, descending: bools = False, nulls_last: bools = False, maintain_order: bool = False, multithreaded: ignored",
		Step: func(c *Call) *plan.Node {
			return plan.NodeOver(c.Input(), &plan.Sort{Keys: c.sortKeys(exprsOf(c.rowFields("by"))), Stable: c.Bool("maintain_order")})
		},
		Doc: "Sorts the rows. Nulls come first in either direction, unless nulls_last is set.", Example: `orders.select("id", "amount").sort("amount", descending=True)`},
	{Name: "frame.reverse", Step: func(c *Call) *plan.Node { return plan.NodeOver(c.Input(), &plan.Reverse{}) },
		Doc: "Turns the order of the rows around.", Example: `customers.reverse()`},
	{Name: "frame.head", Aliases: "limit", Sig: "n: int = 5",
		Step: func(c *Call) *plan.Node { return plan.NodeOver(c.Input(), &plan.Slice{Length: c.count("n", 0)}) },
		Doc:  "Keeps the first n rows.", Example: `customers.head(1)`},
	{Name: "frame.tail", Sig: "n: int = 5",
		Step: func(c *Call) *plan.Node {
			return plan.NodeOver(c.Input(), &plan.Slice{Offset: -c.count("n", 0), Length: c.Int("n")})
		},
		Doc: "Keeps the last n rows.", Example: `customers.tail(1)`},
	{Name: "frame.slice", Sig: "offset: int, length: int = None", Step: sliceRows,
		Doc: "Keeps the rows from an offset, which starts at 0 and counts from the end if negative.", Example: `customers.slice(1, 1)`},
	frameAs("first", "", "self.head(1)", "Keeps the first row.", `customers.first()`),
	frameAs("last", "", "self.tail(1)", "Keeps the last row.", `customers.last()`),
	frameAs("clear", "", "self.head(0)", "Keeps no rows.", `customers.clear()`),
	{Name: "frame.top_k", Sig: "k: int, *, by: exprs, reverse: bools = False", Step: extremeRows(true),
		Doc: "Keeps the k rows with the largest values, largest first.", Example: `orders.select("id", "amount").top_k(1, by="amount")`},
	{Name: "frame.bottom_k", Sig: "k: int, *, by: exprs, reverse: bools = False", Step: extremeRows(false),
		Doc: "Keeps the k rows with the smallest values, smallest first.", Example: `orders.select("id", "amount").bottom_k(1, by="amount")`},
	{Name: "frame.gather_every", Sig: "n: int, offset: int = 0",
		Step: func(c *Call) *plan.Node { return where(c.Input(), c.everyNth(c.rowIndex(nil))) },
		Doc:  "Keeps every nth row.", Example: `orders.select("id").gather_every(2)`},
	{Name: "frame.sample", Sig: "n: int = None, *, fraction: float = None, shuffle: bool = False, seed: int = 0", Step: sample, Native: true,
		Doc: "Keeps n rows, or a fraction of them, picked by the seed.", Example: `orders.select("id").sample(2, seed=1)`},
}

func where(input *plan.Node, keep *plan.Expr) *plan.Node {
	return plan.NodeOver(input, &plan.Filter{Keep: keep})
}

func (c *Call) rowCondition() *plan.Expr {
	if len(c.Arg("predicates").Items()) == 1 && len(c.Fields("predicates")) > 1 {
		c.Fail("predicates", "argument-value", "this condition is about several columns; wrap it in ff.all_horizontal(...) or ff.any_horizontal(...)")
	}
	var formulas []*plan.Expr
	if c.Has("flowfile_formula") {
		formula := c.one(c.host.Formula(c.Arg("flowfile_formula")), false)
		formulas = append(formulas, c.require(formula, Param{Class: "bool"}))
	}
	return c.perRow(c.condition(formulas...), c.Span)
}

func filterSplit(c *Call) any {
	condition := c.rowCondition()
	return []*plan.Node{where(c.Input(), condition), where(c.Input(), c.SQL(boolType, "NOT {0}", condition))}
}

// dropRows keeps the rows that pass a test, which code applies to the named columns of a class.
func dropRows(test, class string) func(*Call) *plan.Node {
	return func(c *Call) *plan.Node {
		var names List
		for _, column := range pick(c.Input().Columns, c.columnsOrAll("subset")) {
			if InClass(class, column.Type) {
				names = append(names, Value{c.Span, column.Name})
			}
		}
		return where(c.Input(), c.ExprAs(test, map[string]any{"names": names}))
	}
}

func sliceRows(c *Call) *plan.Node {
	length := int64(-1)
	if c.Has("length") {
		length = c.count("length", 0)
	}
	return plan.NodeOver(c.Input(), &plan.Slice{Offset: max(c.Int("offset"), -math.MaxInt64), Length: length})
}

func extremeRows(largest bool) func(*Call) *plan.Node {
	return func(c *Call) *plan.Node {
		by := c.some("by")
		keys := make([]plan.SortKey, len(by))
		for i, reverse := range c.flags("reverse", len(by)) {
			keys[i] = plan.SortKey{By: c.sortable(c.perRow(by[i], c.Span)), Descending: largest != reverse, NullsLast: true}
		}
		return plan.NodeOver(plan.NodeOver(c.Input(), &plan.Sort{Keys: keys}), &plan.Slice{Length: c.count("k", 0)})
	}
}

func sample(c *Call) *plan.Node {
	if c.Has("n") && c.Has("fraction") {
		c.Fail(Self, "argument-value", "sample takes n or fraction, not both")
	}
	wanted := Literal(int64(1))
	if c.Has("n") {
		wanted = Literal(c.count("n", 0))
	} else if c.Has("fraction") {
		wanted = c.aggregate(intType, "floor(count(*){each} * {1})", spread(Literal(nil), nil), Literal(c.Float("fraction")))
	}
	lot := c.window(intType, "row_number() OVER ({group} ORDER BY hash(hash({0}) // 2 + hash({1}) // 2))", c.rowIndex(nil), Literal(c.Int("seed")))
	node := c.Input()
	if c.Bool("shuffle") {
		node = plan.NodeOver(node, &plan.Sort{Keys: []plan.SortKey{{By: lot}}})
		lot = c.SQL(intType, "{0} + 1", c.rowIndex(nil))
	}
	return where(node, c.SQL(boolType, "{0} <= {1}", lot, wanted))
}
