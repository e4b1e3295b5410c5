package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"headrace/server/internal/runner"
	"headrace/shared/types"
)

// table is a result as the corpus stores it.
type table struct {
	Columns []column `json:"columns"`
	Rows    [][]any  `json:"rows"`
	Ordered bool     `json:"ordered"`
}

type column struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// decode reads JSON without rounding its integers.
func decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

func encode(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func columnsOf(schema []types.Column) []column {
	columns := make([]column, len(schema))
	for i, c := range schema {
		columns[i] = column{c.Name, c.Type.String()}
	}
	return columns
}

func tableOf(page *runner.Page) (table, error) {
	t := table{Columns: columnsOf(page.Columns), Rows: make([][]any, len(page.Rows))}
	for i, row := range page.Rows {
		if err := decode(row, &t.Rows[i]); err != nil {
			return t, fmt.Errorf("reading row %s: %w", row, err)
		}
	}
	return t, nil
}

// columnDifference describes how columns depart from the table's, or returns "".
func (t table) columnDifference(columns []column) string {
	if slices.Equal(t.Columns, columns) {
		return ""
	}
	return fmt.Sprintf("columns %q, want %q", columns, t.Columns)
}

// rowDifference describes the first way in which rows depart from the table's, or returns "".
func (t table) rowDifference(rows [][]any) string {
	if len(rows) != len(t.Rows) {
		return fmt.Sprintf("%d rows, want %d: %.200s, want %.200s", len(rows), len(t.Rows), encode(rows), encode(t.Rows))
	}
	unmatched := slices.Clone(rows)
	var missing [][]any
	for _, want := range t.Rows {
		if i := slices.IndexFunc(unmatched, func(got []any) bool { return t.sameRow(want, got) }); i >= 0 {
			unmatched = slices.Delete(unmatched, i, i+1)
		} else {
			missing = append(missing, want)
		}
	}
	if missing != nil {
		return fmt.Sprintf("rows %.300s, want %.300s", encode(unmatched), encode(missing))
	}
	if t.Ordered && !slices.EqualFunc(t.Rows, rows, t.sameRow) {
		return fmt.Sprintf("order %.300s, want %.300s", encode(rows), encode(t.Rows))
	}
	return ""
}

func (t table) sameRow(want, got []any) bool {
	if len(got) != len(t.Columns) {
		return false
	}
	for i, column := range t.Columns {
		if !sameValue(want[i], got[i], column.Type) {
			return false
		}
	}
	return true
}

var paddedFraction = regexp.MustCompile(`(\.\d*[1-9])0+\b`)

func sameValue(want, got any, typeName string) bool {
	same := func(want, got any) bool { return sameValue(want, got, typeName) }
	switch want := want.(type) {
	case []any:
		got, ok := got.([]any)
		return ok && slices.EqualFunc(want, got, same)
	case map[string]any:
		got, ok := got.(map[string]any)
		return ok && maps.EqualFunc(want, got, same)
	case json.Number:
		got, ok := got.(json.Number)
		return ok && (want == got || closeEnough(want, got, typeName))
	case string:
		if got, ok := got.(string); ok && (strings.Contains(typeName, "Datetime") || strings.Contains(typeName, "Time")) {
			return paddedFraction.ReplaceAllString(want, "$1") == paddedFraction.ReplaceAllString(got, "$1")
		}
	}
	return want == got
}

// closeEnough allows for the last digits of a float, which depend on the order of summation.
func closeEnough(want, got json.Number, typeName string) bool {
	relative, absolute := 1e-9, 1e-12
	switch {
	case strings.Contains(typeName, "Float32"):
		relative, absolute = 1e-5, 1e-6
	case strings.Contains(typeName, "Int"), strings.Contains(typeName, "Decimal"):
		return false
	}
	a, errA := want.Float64()
	b, errB := got.Float64()
	return errA == nil && errB == nil && math.Abs(a-b) <= max(absolute, relative*max(math.Abs(a), math.Abs(b)))
}
