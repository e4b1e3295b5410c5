package ops

import (
	"math"
	"slices"

	"headrace/shared/plan"
	"headrace/shared/types"
)

var flowfileOps = []Op{{
	Name: "frame.fuzzy_join", Sig: "other: frame, fuzzy_mappings: any", Native: true,
	Doc: "Pairs the rows whose text is alike under every mapping, ignoring letter case, and adds each mapping's score, " +
		"from 0 to 1. It compares every distinct value of the first mapping's left column with every one on the right.",
	Step:    fuzzyJoin,
	Example: `orders.select("id", "customer").fuzzy_join(customers, [ff.FuzzyMapping("customer", threshold_score=75)])`,
}, {
	Name: "ff.FuzzyMapping", Native: true,
	Sig: "left_col: columns text, right_col: columns text = None, threshold_score: float = 80.0, fuzzy_type: " +
		similarityMethods + ` = "levenshtein", perc_unique: ignored, output_column_name: str = None`,
	Doc:   "Says which columns fuzzy_join compares, by which method, and the least score, from 0 to 100, that counts as a match.",
	Value: newFuzzyMapping,
	Example: `customers.select("city").fuzzy_join(ff.from_dict({"typed": ["Berlim", "Pariss"]}), ` +
		`[ff.FuzzyMapping("city", "typed", 85, "jaro_winkler")])`,
}, {
	Name: "frame.text_to_rows", Native: true,
	Sig:     "column: columns text, output_column: str = None, delimiter: str = None, split_by_column: columns text = None",
	Doc:     "Splits a column's text and gives a row for each part. It splits at delimiter, at the text in split_by_column, or else at commas.",
	Step:    textToRows,
	Example: `ff.from_dict({"id": [1, 2], "tags": ["new,gift", None]}).text_to_rows("tags")`,
}, {
	Name: "frame.random_split", Sig: "splits: any, seed: int = None", Native: true,
	Doc:   "Shuffles the rows and deals them into one frame per entry of splits, by percentage. The same rows and seed give the same split.",
	Value: randomSplit, Gives: "frame", Ports: func(c *Call) int { return len(argument[Dict](c, "splits")) },
	Example: `orders.random_split({"train": 75, "test": 25}, seed=1)[0].select(ff.len())`,
}, {
	Name: "frame.dynamic_rename", Native: true,
	Sig: `mode: prefix|suffix|formula|first_row = "prefix", *, prefix: str = "", suffix: str = "", formula: str = "", ` +
		"columns: columns = None, data_type: Numeric|String|Date|Boolean|Binary|Complex|Other = None",
	Doc: "Renames all columns, those listed, or those of a group of types: with a prefix, a suffix, " +
		"a formula over [column_name], or the values of the first row, which is then dropped.",
	Step:    dynamicRename,
	Example: `orders.dynamic_rename("formula", formula="uppercase([column_name])", data_type="Numeric")`,
}, {
	Name: "frame.solve_graph", Native: true,
	Sig: `col_from: columns ordered, col_to: columns ordered, output_column_name: str = "graph_group"`,
	Doc: "Reads each row as a link between two values, and numbers the connected groups from 1 in order of appearance. " +
		"A row with a null at either end gets 0.",
	Step:    solveGraph,
	Example: `ff.from_dict({"a": ["x", "p", "y"], "b": ["y", "q", "z"]}).solve_graph("a", "b")`,
}}

// oneColumn returns a `columns` argument that must name a single column.
func (c *Call) oneColumn(name string) Field {
	positions := c.Columns(name)
	if len(positions) != 1 {
		c.Fail(name, "argument-value", "%s needs one column for %q, not %s", c.Op.Title(), name, len(positions))
	}
	return fieldAt(c.Input(), positions[0])
}

func textToRows(c *Call) *plan.Node {
	parts, delimiter := c.oneColumn("column"), Literal(",")
	switch {
	case c.Has("split_by_column"):
		delimiter = c.oneColumn("split_by_column").Expr
	case c.Has("delimiter"):
		delimiter = Literal(c.Text("delimiter"))
	}
	if name := c.Text("output_column"); name != "" {
		parts = parts.named(types.Column{Name: name})
	}
	parts.Expr = c.ExprAs("text.str.split(by)", map[string]any{"text": parts.Expr, "by": delimiter})
	lists := c.replacing(c.Input(), []Field{parts})
	position, columns := lists.Schema().Index(parts.Name), slices.Clone(lists.Columns)
	columns[position].Type = textType
	return &plan.Node{Op: &plan.Explode{Columns: []int{position}}, Inputs: []*plan.Node{lists}, Columns: columns}
}

func randomSplit(c *Call) any {
	const whole, tolerance = 100, 0.01
	shuffled := c.shuffleByContent(c.Input(), c.Int("seed"))
	var parts []*plan.Node
	total, splits := 0.0, c.Dict("splits")
	for i, split := range splits {
		share, isFloat := split.Value.Data.(float64)
		if !isFloat {
			share = float64(As[int64](c, split.Value, "a percentage"))
		}
		if share <= 0 {
			c.FailAt(split.Value.Span, "argument-value", "%s needs percentages above 0", c.Op.Title())
		}
		start, end := total, total+share
		if total = end; i == len(splits)-1 {
			end = whole
		}
		keep := c.On(shuffled, "").ExprAs(
			`row.is_between((ff.len() * start).round(), (ff.len() * end).round(), closed="left")`,
			map[string]any{"row": c.rowIndex(nil), "start": start / whole, "end": end / whole})
		parts = append(parts, plan.NodeOver(shuffled, &plan.Filter{Keep: keep}))
	}
	if math.Abs(total-whole) > tolerance {
		c.Fail("splits", "argument-value", "%s needs percentages that add up to 100, not %s", c.Op.Title(), total)
	}
	return parts
}

// shuffleByContent orders rows by a hash of their values. Each part of a split may be computed by
// a query of its own, in which a join's rows come in another order; by position, parts would overlap.
func (c *Call) shuffleByContent(input *plan.Node, seed int64) *plan.Node {
	hashType := types.Of(types.UInt64)
	values := []*plan.Expr{Literal(seed)}
	for _, field := range fieldsOf(input) {
		if field.Type.Is(types.Float64) { // the last digits of a sum vary between queries too
			field.Expr = c.SQL(types.Of(types.Float32), "TRY_CAST({0} AS FLOAT)", field.Expr)
		}
		values = append(values, field.Expr)
	}
	content := c.SQL(hashType, "hash("+holes(len(values), "%s", ", ")+")", values...)
	repeat := c.ExprAs("row.over(content)", map[string]any{"row": c.rowIndex(nil), "content": content})
	key := c.SQL(hashType, "hash(hash({0}, {1}))", content, repeat)
	return plan.NodeOver(input, &plan.Sort{Keys: []plan.SortKey{{By: key}}})
}
