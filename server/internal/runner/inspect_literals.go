package runner

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// mostLookedUp bounds the values of one list that get a warning and a search of their own.
const mostLookedUp = 5

// textTest is how one kind of comparison is tried on the data.
type textTest struct {
	// matches is true for a value v that passes against %s. It is empty for equality.
	matches string
	// parts lists the pieces of v that the sought text w may have been meant to be.
	parts  string
	phrase string
}

var textTests = map[string]textTest{
	"eq": {parts: "[v]"}, "ne": {parts: "[v]"}, "is_in": {parts: "[v]"},
	"starts_with": {"starts_with(v, %s)", "[left(v, length(w)), regexp_extract(v, '^\\s*\\S+')]", "starting with "},
	"ends_with":   {"ends_with(v, %s)", "[right(v, length(w)), regexp_extract(v, '\\S+\\s*$')]", "ending with "},
	"contains": {"contains(v, %s)", "list_append(regexp_extract_all(v, '[\\pL\\pN]+'), CASE WHEN contains(w, ' ') AND strpos(plain, plain_w) = 0 THEN v " +
		"ELSE substr(v, nullif(strpos(plain, plain_w), 0), length(w)) END)", "containing "},
}

// operatorSpellings are the ways to write a test besides its name, those of formulas included.
var operatorSpellings = []string{"", "==", "!=", "=", "<>", "in", "not in", "equals"}

func (j *job) literalChecks() (checks []localCheck) {
	program := j.checked.Program
	for _, test := range program.Comparisons {
		// The definition of another operation may compare too, and is written under that one's name.
		written := strings.ToLower(test.Written.Of(j.request.Text))
		isOwn := written == test.Test || slices.Contains(operatorSpellings, written)
		test.Values = slices.DeleteFunc(slices.Clone(test.Values), func(value ops.Value) bool { return !worthSeeking(test, value) })
		if isOwn && len(test.Values) > 0 && program.Steps[test.Step].Outputs[0].Node != nil && !fansOut(test, program.Comparisons) {
			checks = append(checks, func(ctx context.Context) ([]Finding, error) { return j.checkLiterals(ctx, test) })
		}
	}
	return checks
}

// worthSeeking leaves out the tests that guard against what is rarely there: empty text, a stray
// separator, a zero, a number that stands for missing.
func worthSeeking(test ops.Comparison, value ops.Value) bool {
	switch data := value.Data.(type) {
	case string:
		return test.Subject.Type.IsText() && strings.ContainsFunc(data, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	case int64:
		return test.Subject.Type.IsInteger() && test.Subject.Form == plan.Column && test.Test != "ne" && data > 0
	default:
		return false
	}
}

// fansOut reports whether a test is made of several columns at once, not all of which need have the value.
func fansOut(test ops.Comparison, all []ops.Comparison) bool {
	return test.Written != diag.Span{} && slices.ContainsFunc(all, func(other ops.Comparison) bool {
		return other.Step == test.Step && other.Written == test.Written && !other.Subject.Equal(test.Subject.Expr)
	})
}

// subjectOf returns the values that a comparison tests, as one column of text.
func subjectOf(test ops.Comparison) *plan.Node {
	text := types.Of(types.String)
	value := &plan.Expr{Form: plan.RowCall, Shape: plan.Series, Type: text, SQL: "{0}", Args: []*plan.Expr{test.Subject.Expr}}
	return &plan.Node{Op: &plan.Project{Exprs: []*plan.Expr{value}}, Inputs: []*plan.Node{test.Frame}, Columns: []types.Column{{Name: "v", Type: text}}}
}

func (j *job) checkLiterals(ctx context.Context, test ops.Comparison) ([]Finding, error) {
	found, err := j.foundValues(ctx, test)
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(test.Values), func(value ops.Value) bool { return found[ops.PythonText(value.Data)] })
	var findings []Finding
	for _, value := range missing[:min(len(missing), mostLookedUp)] {
		candidates, err := j.nearestValues(ctx, test, value)
		if err != nil || len(candidates) == 0 { // with no rows at all, an earlier step is to blame
			return nil, err
		}
		// A list may name several spellings of one value, in case any of them turns up.
		if best := candidates[0]; !best.near || best.distance > 0 || !found[best.value] {
			candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.null || found[c.value] })
			findings = append(findings, j.noMatch(test, value, candidates))
		}
	}
	if more := len(missing) - mostLookedUp; more > 0 && findings != nil {
		message := diag.Textf("%s more of the %s listed values match no row", humanize.Comma(int64(more)), humanize.Comma(int64(len(test.Values))))
		findings = append(findings, warning(j.checked.Program.Steps[test.Step], NoMatch, message))
	}
	return findings, nil
}

// foundValues returns those of a comparison's values that some row matches.
func (j *job) foundValues(ctx context.Context, test ops.Comparison) (map[string]bool, error) {
	sought := make([]string, len(test.Values))
	for i, value := range test.Values {
		sought[i] = sqlgen.Quote(ops.PythonText(value.Data))
	}
	sql := "SELECT DISTINCT r0 FROM input_0 WHERE r0 IN (SELECT unnest([" + strings.Join(sought, ", ") + "]))"
	if len(sought) == 1 { // the first row that matches ends the search
		matches := "v = " + sought[0]
		if template := textTests[test.Test].matches; template != "" {
			matches = fmt.Sprintf(template, sought[0])
		}
		sql = "SELECT " + sought[0] + " FROM input_0 AS rows(v) WHERE " + matches + " LIMIT 1"
	}
	rows, err := j.probe(ctx, sql, subjectOf(test))
	found := map[string]bool{}
	for _, row := range rows {
		found[*row[0]] = true
	}
	return found, err
}

func (j *job) noMatch(test ops.Comparison, value ops.Value, candidates []candidate) Finding {
	_, isText := value.Data.(string)
	shown := func(text diag.Text) diag.Text {
		if isText {
			return diag.Textf("%q", text)
		}
		return text
	}
	subject := test.Subject.Column().Label()
	if test.Subject.Form != plan.Column {
		subject = diag.Textf("%s, as computed here,", subject)
	}
	sought := diag.Text{{Text: shorten(ops.PythonText(value.Data)), FromData: j.isCell(value.Span)}}
	finding := warning(j.checked.Program.Steps[test.Step], NoMatch, diag.Textf("no row has %s %s%s", subject, textTests[test.Test].phrase, shown(sought)))

	hint, offered := offer(candidates)
	var labels []diag.Text
	for _, candidate := range offered {
		label, text := shown(diag.Data(candidate.value)), candidate.value
		labels = append(labels, label)
		if test.Pattern {
			text = regexp.QuoteMeta(text)
		}
		if edit, ok := respell(j.checked.Program, value, text); ok {
			finding.Fixes = append(finding.Fixes, diag.Fix{Title: diag.Textf("Change to %s", label), Edits: []diag.Edit{edit}})
		}
	}
	if labels != nil {
		finding.Hint = hint(labels)
	}
	return finding
}

func (j *job) isCell(span diag.Span) bool {
	return slices.ContainsFunc(j.checked.Program.Cells, func(cells diag.Span) bool { return cells.Contains(span) })
}
