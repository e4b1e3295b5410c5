package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/sqlgen"
	"headrace/shared/syntax"
)

const (
	mostOffered = 3
	// A column with at most fewValues has them all offered, if none is near.
	fewValues = 6
	// longestOffered, in bytes, also keeps the quadratic comparison cheap.
	longestOffered = 200
)

// candidate is a value in the data that a literal may have meant.
type candidate struct {
	value string
	// null stands for the rows that have no value to offer.
	null bool
	near bool
	// distance is 0 for a near value that differs only in case, accents, spaces or punctuation.
	distance int64
}

// nearestTextSQL ranks the distinct pieces (%[2]s) of a column by how far they are from the text %[1]s.
// Distances are in bytes, so a letter with no plain form is allowed its extra ones. The cheap
// tests come first, since there may be millions of values.
const nearestTextSQL = `
WITH seen AS (
	SELECT v, n, lower(strip_accents(v)) AS plain, w, lower(strip_accents(w)) AS plain_w
	FROM (SELECT r0 AS v, count(*) AS n FROM input_0 GROUP BY r0), (SELECT %[1]s AS w)
), pieces AS (
	SELECT CASE WHEN strlen(piece) BETWEEN 1 AND %[3]d THEN piece END AS piece, sum(n) AS n
	FROM (SELECT unnest(list_append(list_distinct(%[2]s), NULL)) AS piece, n FROM seen) GROUP BY 1
), folded AS (
	SELECT piece, n, regexp_replace(lower(strip_accents(piece)), '[^\pL\pN]', '', 'g') AS f,
		regexp_replace(lower(strip_accents(%[1]s)), '[^\pL\pN]', '', 'g') AS g,
		least(greatest(1, strlen(g) // 3), 4) + abs(strlen(f) - length(f) - strlen(g) + length(g)) AS allowed
	FROM pieces
), measured AS (
	SELECT *, CASE WHEN abs(strlen(f) - strlen(g)) <= allowed THEN
		CASE WHEN levenshtein(f, g) <= 2 * allowed THEN damerau_levenshtein(f, g) END END AS edits
	FROM folded
), ranked AS (
	SELECT piece, n, CASE
		WHEN edits <= allowed AND edits < strlen(g) THEN edits
		WHEN least(length(f), length(g)) > 2 AND (contains(f, g) OR starts_with(g, f)) THEN 1000
	END AS distance FROM measured
)
SELECT piece, distance::VARCHAR FROM ranked ORDER BY ranked.distance NULLS LAST, n DESC, piece LIMIT %[4]d`

const nearestNumberSQL = `SELECT r0, (1 + abs(r0::HUGEINT - %[1]d))::VARCHAR FROM input_0 GROUP BY r0 ORDER BY abs(r0::HUGEINT - %[1]d) NULLS LAST, r0 LIMIT %[2]d`

// nearestValues returns what the data has in place of a value: the nearest first, and then the
// commonest. It is empty only if there are no rows.
func (j *job) nearestValues(ctx context.Context, test ops.Comparison, value ops.Value) ([]candidate, error) {
	const limit = fewValues + 2 // room for the null, and for one too many
	var sql string
	if text, ok := value.Data.(string); ok {
		sql = fmt.Sprintf(nearestTextSQL, sqlgen.Quote(text), textTests[test.Test].parts, longestOffered, limit)
	} else {
		sql = fmt.Sprintf(nearestNumberSQL, value.Data, limit)
	}
	rows, err := j.probe(ctx, sql, subjectOf(test))
	candidates := make([]candidate, len(rows))
	for i, row := range rows {
		// Pieces of values are worth offering only if they are near.
		if near := row[1] != nil; row[0] != nil && (near || textTests[test.Test].matches == "") {
			candidates[i] = candidate{value: *row[0], near: near, distance: number(row[1])}
		} else {
			candidates[i].null = true
		}
	}
	return candidates, err
}

// offer picks the candidates that are worth a fix, and how to word a hint about them.
func offer(candidates []candidate) (hint func(labels []diag.Text) diag.Text, offered []candidate) {
	if len(candidates) > 0 && candidates[0].near {
		best := candidates[0]
		offered = slices.DeleteFunc(candidates, func(c candidate) bool { return !c.near || c.distance != best.distance })
		return func(labels []diag.Text) diag.Text { return diag.Textf("did you mean %s?", diag.Join(labels, " or ")) },
			offered[:min(len(offered), mostOffered)]
	}
	wording := "it has %s"
	if len(candidates) > fewValues {
		wording, candidates = "its commonest values are %s", candidates[:mostOffered]
	}
	return func(labels []diag.Text) diag.Text { return diag.Textf(wording, diag.Join(labels, ", ")) }, candidates
}

// respell returns the edit that changes a value to text where it is written, which may be
// in a variable or a formula. A value that is computed has no such place.
func respell(program *check.Program, value ops.Value, text string) (diag.Edit, bool) {
	old, isText := value.Data.(string)
	if places := spellings(program, value.Span, value.Data); len(places) == 1 {
		if isText {
			text = syntax.Quote(text)
		}
		return diag.Edit{Span: places[0], Text: text}, true
	}
	// Within a formula, an escape would have to suit two languages.
	code := value.Span.Of(program.File.Text)
	if isText && len(code) == len(old)+2 && code[1:len(code)-1] == old && syntax.Quote(text) == `"`+text+`"` && !strings.Contains(text, "'") {
		return diag.Edit{Span: diag.Span{Start: value.Span.Start + 1, End: value.Span.End - 1}, Text: text}, true
	}
	return diag.Edit{}, false
}

// spellings finds the literals equal to data within a span, and in the variables that are read there.
func spellings(program *check.Program, span diag.Span, data any) (places []diag.Span) {
	followed := map[*check.Binding]bool{}
	var search func(root syntax.Node, within diag.Span)
	search = func(root syntax.Node, within diag.Span) {
		syntax.Walk(root, func(node syntax.Node) bool {
			if !within.Contains(node.Span()) {
				return node.Span().Contains(within)
			}
			switch node := node.(type) {
			case *syntax.Literal:
				if node.Value == data {
					places = append(places, node.Span())
				}
			case *syntax.Name:
				if binding := program.Uses[node]; binding != nil && !followed[binding] {
					followed[binding] = true
					search(binding.Value, binding.Value.Span())
				}
			}
			return true
		})
	}
	for _, stmt := range program.File.Stmts {
		search(stmt, span)
	}
	return places
}
