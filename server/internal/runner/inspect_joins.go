package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
)

// joinChecks looks at the joins on equal keys. Semi, anti and cross joins exist to change the rows.
func (j *job) joinChecks() (checks []localCheck) {
	for _, step := range j.checked.Program.Steps {
		if node, join := joinOf(step); join != nil && slices.Contains([]string{"inner", "left", "right", "full"}, join.How) {
			checks = append(checks, func(ctx context.Context) ([]Finding, error) { return j.checkJoin(ctx, step, node) })
		}
	}
	return checks
}

func isA[T plan.Op](node *plan.Node) bool {
	_, ok := node.Op.(T)
	return ok
}

// joinSide describes one input of a join by its keys.
type joinSide struct {
	name  string
	frame *check.Frame
	// rows counts them all, and unmatched those that the other side has no key for.
	rows, unmatched int64
	// Of the keys that both sides have: how many this side repeats, and its fewest and most rows for one.
	repeated, fewest, most int64
	// Examples of such keys.
	unmatchedKey, repeatedKey *string
}

// sideSQL gives the numbers of a joinSide, in order, for the side %[1]s against %[2]s.
const sideSQL = `sum(%[1]s.n)::VARCHAR, (sum(%[1]s.n) FILTER (%[2]s.n IS NULL))::VARCHAR,
	(count(%[2]s.n) FILTER (%[1]s.n > 1))::VARCHAR,
	(min(%[1]s.n) FILTER (%[2]s.n > 0))::VARCHAR, (max(%[1]s.n) FILTER (%[2]s.n > 0))::VARCHAR,
	min(%[1]s.key) FILTER (%[2]s.n IS NULL), min(%[1]s.key) FILTER (%[1]s.n > 1 AND %[2]s.n > 0)`

const sideColumns = 7

func (s *joinSide) read(row []*string) {
	s.rows, s.unmatched, s.repeated, s.fewest, s.most = number(row[0]), number(row[1]), number(row[2]), number(row[3]), number(row[4])
	s.unmatchedKey, s.repeatedKey = row[5], row[6]
}

// keyCountSQL counts each side's rows by key and joins the counts, so it stays small however the join grows.
func keyCountSQL(node *plan.Node) string {
	var keys [2][]string
	var conditions []string
	for _, equal := range node.Op.(*plan.Join).On {
		left, right := sqlgen.ResultColumn(equal.Args[0].Index), sqlgen.ResultColumn(equal.Args[1].Index-len(node.Inputs[0].Columns))
		keys[0], keys[1] = append(keys[0], left), append(keys[1], right)
		conditions = append(conditions, strings.NewReplacer("{0}", "l."+left, "{1}", "r."+right).Replace(equal.SQL))
	}
	counted := func(side int) string {
		return fmt.Sprintf("(SELECT %[1]s, count(*)::HUGEINT AS n, nullif(concat_ws(', ', %[2]s::VARCHAR), '') AS key FROM input_%[3]d GROUP BY %[1]s)",
			strings.Join(keys[side], ", "), strings.Join(keys[side], "::VARCHAR, "), side)
	}
	return fmt.Sprintf("SELECT sum(l.n * r.n)::VARCHAR, count(l.n * r.n)::VARCHAR, %s, %s FROM %s l FULL JOIN %s r ON %s",
		fmt.Sprintf(sideSQL, "l", "r"), fmt.Sprintf(sideSQL, "r", "l"), counted(0), counted(1), strings.Join(conditions, " AND "))
}

func (j *job) checkJoin(ctx context.Context, step *check.Step, node *plan.Node) ([]Finding, error) {
	rows, err := j.probe(ctx, keyCountSQL(node), node.Inputs...)
	if err != nil {
		return nil, err
	}
	pairs, sharedKeys := number(rows[0][0]), number(rows[0][1])
	main, other := joinSide{name: "left", frame: step.Inputs[0]}, joinSide{name: "right", frame: step.Inputs[1]}
	main.read(rows[0][2:])
	other.read(rows[0][2+sideColumns:])
	how := node.Op.(*plan.Join).How
	if how == "right" {
		main, other = other, main
	}
	if main.rows == 0 || other.rows == 0 { // an earlier step is to blame
		return nil, nil
	}
	if pairs == 0 {
		found := warning(step, JoinDrops, diag.Textf("none of the %s on the %s has a match on the %s", english.Plural(int(main.rows), "row", ""), main.name, other.name))
		found.Hint = diag.Textf("the %s has keys such as %s, and the %s such as %s", main.name, keyText(main.unmatchedKey), other.name, keyText(other.unmatchedKey))
		return []Finding{found}, nil
	}

	var findings []Finding
	// Joining each customer to their orders is meant to give more rows; a list with a stray duplicate is not.
	expands := main.repeated == 0 && 2*other.repeated > sharedKeys && other.fewest < other.most
	switch {
	case expands:
		main, other = other, main
	case other.repeated > 0 && !slices.Contains(step.Calls[0].Params, "validate"):
		findings = append(findings, multiplied(step, main, other, pairs))
	}
	// Joining to a table that was narrowed first is a way to filter.
	if how == "inner" && main.unmatched > 0 && !isNarrowed(other.frame) {
		found := warning(step, JoinDrops, diag.Textf("this join drops %s of the %s on the %s, for lack of a match on the %s",
			humanize.Comma(main.unmatched), english.Plural(int(main.rows), "row", ""), main.name, other.name))
		found.Hint = diag.Textf("one has the key %s", keyText(main.unmatchedKey))
		found.Fixes = []diag.Fix{setting(step, diag.Textf("Keep them, with a %s join", main.name), "how", main.name)}
		findings = append(findings, found)
	}
	return findings, nil
}

func multiplied(step *check.Step, main, other joinSide, pairs int64) Finding {
	found := warning(step, JoinMultiplies, diag.Textf("this join multiplies rows: %s with a match on the %s become %s",
		english.Plural(int(main.rows-main.unmatched), "row", ""), other.name, humanize.Comma(pairs)))
	found.Hint = diag.Textf("the %s has the key %s more than once; keep one row for each key before joining", other.name, keyText(other.repeatedKey))
	relation := "m:m"
	if main.repeated == 0 {
		relation = map[string]string{"left": "1:m", "right": "m:1"}[main.name]
	}
	found.Fixes = []diag.Fix{setting(step, diag.Textf("Mark as intended"), "validate", relation)}
	return found
}

func setting(step *check.Step, title diag.Text, param, choice string) diag.Fix {
	return diag.Fix{Title: title, Edits: []diag.Edit{step.Calls[0].Set(param, `"`+choice+`"`)}}
}

func isNarrowed(frame *check.Frame) bool {
	return slices.ContainsFunc(upstream(frame.Node), func(node *plan.Node) bool {
		join, _ := node.Op.(*plan.Join)
		return isA[*plan.Filter](node) || isA[*plan.Slice](node) ||
			join != nil && (join.How == "semi" || join.How == "anti")
	})
}

func keyText(key *string) diag.Text {
	if key == nil {
		return diag.Textf("null")
	}
	return diag.Textf("%q", diag.Data(shorten(*key)))
}
