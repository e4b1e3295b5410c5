package ops

import (
	"slices"

	"headrace/shared/plan"
	"headrace/shared/types"
)

const similarityMethods = "levenshtein|damerau_levenshtein|jaro|jaro_winkler|hamming|indel"

// commonSubsequenceSQL is the length of the longest common subsequence, by Hunt and Szymanski's method:
// ends[n] is the earliest place in {1} at which one of length n can end.
const commonSubsequenceSQL = `len(list_reduce(
	flatten(list_transform(string_split({0}, ''), lambda letter:
		list_transform(list_filter(range(length({1}), 0, -1), lambda place: ({1})[place] = letter), lambda place: [place]))),
	lambda ends, found: list_filter(ends, lambda place: place < found[1]) || found || list_filter(ends, lambda place: place >= found[1])[2:],
	[]::BIGINT[]))`

const longerSQL = "greatest(length({0}), length({1}))"

// similarity scores two texts from 0, for nothing in common, to 1, for the same.
func (c *Call) similarity(method string, a, b *plan.Expr) *plan.Expr {
	var score string
	switch method {
	case "levenshtein", "damerau_levenshtein":
		score = "1 - " + method + "({0}, {1}) / " + longerSQL
	case "jaro", "jaro_winkler":
		score = method + "_similarity({0}, {1})"
	case "hamming": // DuckDB's own refuses texts of different lengths
		score = "len(list_filter(range(1, length({0}) + 1), lambda place: ({0})[place] = ({1})[place])) / " + longerSQL
	default:
		score = "2 * " + commonSubsequenceSQL + " / (length({0}) + length({1}))"
	}
	return c.SQL(floatType, "CASE WHEN {0} = {1} THEN 1::DOUBLE WHEN {0} <> {1} THEN "+score+" END", a, b)
}

// similarityBound is SQL, far cheaper than the score, that the score cannot exceed.
func similarityBound(method string) string {
	switch method {
	case "jaro", "jaro_winkler":
		return "1"
	case "indel":
		return "1 - levenshtein({0}, {1}) / greatest(length({0}) + length({1}), 1)"
	default:
		return "1 - abs(length({0}) - length({1})) / greatest(length({0}), length({1}), 1)"
	}
}

// fuzzyMapping is a bound call of ff.FuzzyMapping, whose columns are looked up once it meets its frames.
type fuzzyMapping struct{ call *Call }

// GoString identifies the mapping in a fingerprint.
func (m fuzzyMapping) GoString() string { return m.call.key(0) }

func newFuzzyMapping(c *Call) any {
	if score := c.Float("threshold_score"); score < 0 || score > 100 {
		c.Fail("threshold_score", "argument-value", "%s needs a threshold_score from 0 to 100", c.Op.Title())
	}
	return fuzzyMapping{c}
}

// fuzzyKey is a fuzzyMapping that has met its frames.
type fuzzyKey struct {
	left, right int // positions in the two inputs
	method      string
	threshold   float64 // from 0 to 1
	scoreName   string
}

func (c *Call) fuzzyKeys() []fuzzyKey {
	const roundingError = 1e-9 // so that a score of exactly the threshold matches
	frames := c.Frames()
	var all []fuzzyKey
	for _, item := range c.Arg("fuzzy_mappings").Items() {
		mapping := As[fuzzyMapping](c, item, "an ff.FuzzyMapping(...)").call
		rightParam := "left_col"
		if mapping.Has("right_col") {
			rightParam = "right_col"
		}
		all = append(all, fuzzyKey{
			left:      mapping.On(frames[0].Node, frames[0].Name).oneColumn("left_col").Index,
			right:     mapping.On(frames[1].Node, frames[1].Name).oneColumn(rightParam).Index,
			method:    mapping.Text("fuzzy_type"),
			threshold: mapping.Float("threshold_score")/100 - roundingError,
			scoreName: mapping.Text("output_column_name"),
		})
	}
	if all == nil {
		c.Fail("fuzzy_mappings", "missing-argument", "%s needs at least one ff.FuzzyMapping(...)", c.Op.Title())
	}
	return all
}

func (c *Call) lowered(node *plan.Node, position int) *plan.Expr {
	return c.SQL(textType, "lower({0})", fieldAt(node, position).Expr)
}

// alike tests two lower-case texts.
func (c *Call) alike(by fuzzyKey, a, b *plan.Expr) *plan.Expr {
	return c.SQL(boolType, "CASE WHEN "+similarityBound(by.method)+" >= {3} THEN {2} >= {3} ELSE false END",
		a, b, c.similarity(by.method, a, b), Literal(by.threshold))
}

// pairRows joins two nodes on a condition over the columns of both.
func pairRows(left, right *plan.Node, how, order string, on func(both *plan.Node) *plan.Expr) *plan.Node {
	op := &plan.Join{How: how, Order: order}
	both, _, _ := joined(op, left, right)
	op.On = []*plan.Expr{on(both)}
	return both
}

// equalAt is the condition that two columns are equal.
func (c *Call) equalAt(a, b int) func(*plan.Node) *plan.Expr {
	return func(both *plan.Node) *plan.Expr {
		return c.SQL(boolType, "{0} = {1}", fieldAt(both, a).Expr, fieldAt(both, b).Expr)
	}
}

// fuzzyJoin scores each pair of distinct texts once, and only then brings in the rows that hold them.
func fuzzyJoin(c *Call) *plan.Node {
	keys := c.fuzzyKeys()
	first, leftWidth, rightWidth := keys[0], len(c.Input().Columns), len(c.Frame("other").Columns)
	left := extend(c.Input(), c.lowered(c.Input(), first.left))
	right := extend(c.Frame("other"), c.lowered(c.Frame("other"), first.right))
	texts := func(side *plan.Node) *plan.Node {
		return plan.NodeOver(project(side, fieldsOf(side)[len(side.Columns)-1:]), &plan.Distinct{Keys: []int{0}, Keep: "any"})
	}
	matches := pairRows(texts(left), texts(right), "inner", "", func(both *plan.Node) *plan.Expr {
		return c.alike(first, fieldAt(both, 0).Expr, fieldAt(both, 1).Expr)
	})
	// The columns become: left's, its text, right's, its text, and the two texts of the match.
	right = pairRows(right, matches, "inner", "left", c.equalAt(rightWidth, rightWidth+2))
	rightStart := leftWidth + 1
	joined := pairRows(left, right, "inner", "left_right", c.equalAt(leftWidth, rightStart+rightWidth+1))

	all := fieldsOf(joined)
	fields := slices.Concat(all[:leftWidth], all[rightStart:][:rightWidth])
	for i := leftWidth; i < len(fields); i++ {
		if c.Input().Schema().Index(fields[i].Name) >= 0 {
			fields[i].Name = freeName(fields, fields[i].Name, "_right")
		}
	}
	for i, by := range keys {
		a, b := c.lowered(joined, by.left), c.lowered(joined, rightStart+by.right)
		if i > 0 {
			joined = plan.NodeOver(joined, &plan.Filter{Keep: c.alike(by, a, b)})
		}
		name := types.Column{Name: by.scoreName}
		if name.Name == "" {
			left, right := fields[by.left], fields[leftWidth+by.right]
			name.Name, name.FromData = freeName(fields, left.Name+"_vs_"+right.Name+"_"+by.method, "_1"), left.FromData || right.FromData
		}
		fields = append(fields, Field{Expr: c.similarity(by.method, a, b)}.named(name))
	}
	return project(joined, c.distinctNames(fields))
}

// freeName adds suffix to name until none of the fields has it.
func freeName(fields []Field, name, suffix string) string {
	for slices.ContainsFunc(fields, func(f Field) bool { return f.Name == name }) {
		name += suffix
	}
	return name
}
