package ops

import (
	"slices"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

const joinKeys = `left_on: exprs = None, right_on: exprs = None, suffix: str = "_right", coalesce: bool = None`

var joinOps = []Op{
	{Name: "frame.join", Step: join,
		Sig: `other: frame, on: exprs = None, how: inner|left|right|full|outer|semi|anti|cross = "inner", *, ` + joinKeys +
			`, nulls_equal/join_nulls: bool = False, maintain_order: none|left|right|left_right|right_left = None, validate: m:m|m:1|1:m|1:1 = "m:m"`,
		Doc:     "Pairs the rows that have equal keys. Null keys match nothing. A right column whose name is taken gets the suffix.",
		Example: `orders.select("id", "customer").join(customers, on="customer", how="left", maintain_order="left")`},
	{Name: "frame.join_where", Sig: `other: frame, *predicates: exprs bool, suffix: str = "_right"`, Step: joinWhere,
		Doc: "Pairs the rows for which every condition holds.", Example: `customers.join_where(customers, col("city") < col("city_right"))`},
	{Name: "frame.update", Step: update, Uncommon: true,
		Sig:     `other: frame, on: columns = None, how: left|inner|full = "left", *, left_on: columns = None, right_on: columns = None, include_nulls: bool = False`,
		Doc:     "Overwrites values with those that the other frame has in the matching row, which by default is the one in the same position.",
		Example: `customers.update(ff.from_dict({"customer": ["north"], "city": ["Bodø"]}), on="customer")`},
	{Name: "frame.join_asof", Step: joinAsOf,
		Sig: `other: frame, *, on: exprs = None, ` + joinKeys + `, by: exprs = None, by_left: exprs = None, by_right: exprs = None, ` +
			`strategy: backward|forward|nearest = "backward", tolerance: any = None, allow_exact_matches: bool = True, check_sortedness: ignored`,
		Doc:     "Gives each row the nearest row of the other frame: by default the last at or before its key. Neither needs sorting.",
		Example: `orders.select("id").join_asof(ff.from_dict({"id": [0, 3], "tier": ["a", "b"]}), on="id")`},
}

// side is one input of a join: its own columns, then one working column per key.
type side struct {
	node *plan.Node
	own  int
	keys []Field // as written, over the input
}

func (s side) key(i int) int { return s.own + i }

// keyColumns returns the positions of the keys, if all of them are plain columns.
func (s side) keyColumns() ([]int, bool) {
	var positions []int
	for _, key := range s.keys {
		if key.Form != plan.Column {
			return nil, false
		}
		positions = append(positions, key.Index)
	}
	return positions, true
}

// keyPairs reads keys given for both sides at once, or for each.
func (c *Call) keyPairs(both, leftOnly, rightOnly string) (left, right []Field) {
	other := c.On(c.Frame("other"), argument[*Frame](c, "other").Name)
	if c.Has(both) {
		if c.Has(leftOnly) || c.Has(rightOnly) {
			c.Fail(both, "argument-value", "%s takes %s, or %s with %s, but not both", c.Op.Title(), both, leftOnly, rightOnly)
		}
		leftOnly, rightOnly = both, both
	}
	for _, key := range slices.Concat(c.Arg(leftOnly).Items(), c.Arg(rightOnly).Items()) {
		if call, ok := key.Data.(*Call); ok && call.Op.Receiver() == "name" {
			c.FailAt(key.Span, "unsupported", "renaming a key of %s is not supported", c.Op.Title())
		}
	}
	left, right = c.rowFields(leftOnly), other.rowFields(rightOnly)
	if len(left) != len(right) {
		c.Fail(Self, "argument-value", "%s has %s keys in %s and %s in %s", c.Op.Title(), len(left), leftOnly, len(right), rightOnly)
	}
	return left, right
}

// sides appends the keys to both inputs, in types that can be compared.
func (c *Call) sides(leftKeys, rightKeys []Field) (left, right side) {
	var lefts, rights []*plan.Expr
	for i, a := range leftKeys {
		b := rightKeys[i]
		if a.Type.Is(types.Unknown) || b.Type.Is(types.Unknown) {
			panic(bailout{})
		}
		_, related := types.Supertype(a.Type, b.Type)
		alike := a.Type.Kind == b.Type.Kind || (a.Type.IsInteger() && b.Type.IsInteger()) || (a.Type.IsFloat() && b.Type.IsFloat()) ||
			(InClass("text", a.Type) && InClass("text", b.Type)) || a.Type.Is(types.Null) || b.Type.Is(types.Null)
		if !related || !alike {
			c.Abort(diag.Diagnostic{
				Code: "type", Span: b.Span,
				Message: diag.Textf("the keys differ in type: on the left %s, and on the right %s", typed(a), typed(b)),
				Hint:    diag.Textf("convert one of them first, as with .cast(ff.%s)", b.Type.Kind),
			})
		}
		pair := c.comparable(a.Expr, b.Expr)
		lefts, rights = append(lefts, pair[0]), append(rights, pair[1])
	}
	a, b := c.Input(), c.Frame("other")
	return side{extend(a, lefts...), len(a.Columns), leftKeys}, side{extend(b, rights...), len(b.Columns), rightKeys}
}

// joined returns the join of two inputs, and their columns as fields of it.
func joined(op *plan.Join, left, right *plan.Node) (node *plan.Node, lefts, rights []Field) {
	node = &plan.Node{Op: op, Inputs: []*plan.Node{left, right}, Columns: slices.Concat(left.Columns, right.Columns)}
	fields := fieldsOf(node)
	if op.How == "semi" || op.How == "anti" {
		node.Columns = left.Columns
	}
	return node, fields[:len(left.Columns):len(left.Columns)], fields[len(left.Columns):]
}

// suffixed puts the right fields after the left ones, renaming those whose names are taken.
func (c *Call) suffixed(lefts, rights []Field) []Field {
	fields := slices.Clone(lefts)
	for _, field := range rights {
		if hasField(lefts, field.Name) {
			field.Name += c.Text("suffix")
		}
		fields = append(fields, field)
	}
	return c.distinctNames(fields)
}

func omit(fields []Field, positions []int) []Field {
	var kept []Field
	for i, field := range fields {
		if !slices.Contains(positions, i) {
			kept = append(kept, field)
		}
	}
	return kept
}

func join(c *Call) *plan.Node {
	op := &plan.Join{How: c.Text("how"), Order: c.Text("maintain_order")}
	if op.How == "outer" {
		op.How = "full"
	}
	if op.Order == "none" {
		op.Order = ""
	}
	left, right := c.sides(c.keyPairs("on", "left_on", "right_on"))
	if op.How == "cross" && len(left.keys) > 0 {
		c.Fail("how", "argument-value", "a cross join takes no keys")
	} else if op.How != "cross" && len(left.keys) == 0 {
		c.Fail(Self, "missing-argument", "join needs its keys: on, or left_on and right_on")
	}
	validate := c.Text("validate")
	node, lefts, rights := joined(op, c.validated(left, validate[0] == '1'), c.validated(right, validate[2] == '1'))
	equal := "{0} = {1}"
	if c.Bool("nulls_equal") {
		equal = "{0} IS NOT DISTINCT FROM {1}"
	}
	for i := range left.keys {
		op.On = append(op.On, c.SQL(boolType, equal, lefts[left.key(i)].Expr, rights[right.key(i)].Expr))
	}
	lefts, rights = lefts[:left.own], rights[:right.own]
	leftKeys, plainLeft := left.keyColumns()
	rightKeys, plainRight := right.keyColumns()
	merge := plainLeft && plainRight && (c.Bool("coalesce") || (!c.Has("coalesce") && op.How != "full"))
	switch {
	case op.How == "semi" || op.How == "anti":
		rights = nil
	case merge && op.How == "right":
		lefts = omit(lefts, leftKeys)
	case merge:
		for i := range leftKeys {
			if op.How == "full" {
				lefts[leftKeys[i]].Expr = c.coalesce(lefts[leftKeys[i]].Expr, rights[rightKeys[i]].Expr)
			}
		}
		rights = omit(rights, rightKeys)
	}
	return project(node, c.suffixed(lefts, rights))
}

// validated makes the run fail on a repeated key, if the side's keys must be unique.
func (c *Call) validated(s side, unique bool) *plan.Node {
	if !unique || len(s.keys) == 0 {
		return s.node
	}
	keys := exprsOf(fieldsOf(s.node)[s.own:])
	counted := "true"
	if !c.Bool("nulls_equal") {
		counted = holes(len(keys), "%s IS NOT NULL", " AND ")
	}
	repeated := c.window(boolType, "count(*) OVER ({group}, "+holes(len(keys), "%s", ", ")+") > 1 AND "+counted, keys...)
	return where(s.node, c.SQL(boolType, "CASE WHEN "+hole(len(keys))+" THEN error({fault:repeated-key} || concat_ws(', ', "+
		holes(len(keys), "%s::VARCHAR", ", ")+")) ELSE true END", append(keys, repeated)...))
}

func joinWhere(c *Call) *plan.Node {
	op := &plan.Join{How: "inner"}
	node, lefts, rights := joined(op, c.Input(), c.Frame("other"))
	node.Columns = columnsOf(c.suffixed(lefts, rights))
	op.On = c.On(node, "the two frames").some("predicates")
	if slices.ContainsFunc(op.On, func(test *plan.Expr) bool { return !isRowWise(test) }) {
		c.Unsupported("predicates", "an aggregate or window in join_where")
	}
	return node
}

func joinAsOf(c *Call) *plan.Node {
	leftOn, rightOn := c.keyPairs("on", "left_on", "right_on")
	leftBy, rightBy := c.keyPairs("by", "by_left", "by_right")
	if len(leftOn) != 1 {
		c.Fail(Self, "missing-argument", "join_asof needs one key: on, or left_on and right_on")
	}
	left, right := c.sides(append(leftBy, leftOn...), append(rightBy, rightOn...))
	moment := len(leftBy)
	strategy := c.Text("strategy")
	node, match := c.nearestRows(left.node, left, right, strategy == "forward")
	here := fieldAt(node, left.key(moment)).Expr
	if strategy == "nearest" {
		var ahead []Field
		node, ahead = c.nearestRows(node, left, right, true)
		backGap, aheadGap := c.gap(here, match[right.key(moment)].Expr), c.gap(here, ahead[right.key(moment)].Expr)
		isAhead := c.SQL(boolType, "{0} IS NULL OR ({1} <= {0} AND {0} > 0)", backGap, aheadGap)
		for i := range match {
			match[i].Expr = c.choose(isAhead, ahead[i].Expr, match[i].Expr)
		}
	}
	if c.Has("tolerance") {
		near := c.compare("<=", c.gap(here, match[right.key(moment)].Expr), c.tolerance(here.Type))
		for i := range match {
			match[i].Expr = c.choose(near, match[i].Expr, Literal(nil))
		}
	}
	merged, _ := right.keyColumns()
	if merged != nil && ((c.Has("coalesce") && !c.Bool("coalesce")) || leftOn[0].Name != rightOn[0].Name) {
		merged = merged[:moment]
	}
	return project(node, c.suffixed(fieldsOf(node)[:left.own], omit(match[:right.own], merged)))
}

// nearestRows joins to each row of input, which starts with the left side's columns, the nearest on the right.
func (c *Call) nearestRows(input *plan.Node, left, right side, forward bool) (*plan.Node, []Field) {
	ties, inequality := "last", ">"
	if forward {
		ties, inequality = "first", "<"
	}
	if c.Text("strategy") == "nearest" {
		ties = "last"
	}
	if c.Bool("allow_exact_matches") {
		inequality += "="
	}
	op := &plan.Join{How: "left", AsOf: true, Order: "left"}
	candidates := plan.NodeOver(right.node, &plan.Distinct{Keys: upTo(len(right.node.Columns))[right.own:], Keep: ties})
	node, lefts, rights := joined(op, input, candidates)
	for i := range left.keys {
		operator := "="
		if i == len(left.keys)-1 {
			operator = inequality
		}
		op.On = append(op.On, c.SQL(boolType, "{0} "+operator+" {1}", lefts[left.key(i)].Expr, rights[right.key(i)].Expr))
	}
	return node, rights
}

// gap is the distance between two keys: in microseconds, for dates and times.
func (c *Call) gap(a, b *plan.Expr) *plan.Expr {
	switch {
	case a.Type.IsTemporal():
		a, b = c.micros(a), c.micros(b)
	case !a.Type.IsNumeric():
		c.Fail(Self, "type", "join_asof can only measure the distance between numbers, dates or times, but got %s", a.Type)
	}
	return c.SQL(a.Type, "CASE WHEN {0} > {1} THEN {0} - {1} ELSE {1} - {0} END", a, b)
}

func (c *Call) tolerance(key types.Type) *plan.Expr {
	if !key.IsTemporal() {
		return c.one(c.Arg("tolerance"), false).Expr
	}
	if count := c.one(c.Arg("tolerance"), false); count.Type.IsNumeric() {
		return c.microsIn(unitOf(key), c.Cast(count.Expr, intType))
	}
	length := c.interval("tolerance")
	if length.months != 0 {
		c.Fail("tolerance", "argument-value", "a tolerance cannot be in months, whose lengths differ")
	}
	return Literal(length.length())
}
