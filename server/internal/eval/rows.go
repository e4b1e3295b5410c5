package eval

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/runner"
)

// mostRows is more than any task's result has.
const mostRows = 1000

// table is a result by columns, with each cell as text.
type table [][]string

func (e examiner) rows(ctx context.Context, code string) (table, error) {
	outcome := e.runner.Preview(ctx, runner.Request{Folder: e.folder, Text: code}, runner.View{Limit: mostRows})
	if failure := outcome.Record.Failure; failure != nil {
		return nil, failure
	}
	columns := make(table, len(outcome.Page.Columns))
	for _, encoded := range outcome.Page.Rows {
		var row []any
		if err := json.Unmarshal(encoded, &row); err != nil {
			return nil, err
		}
		for i, cell := range row {
			text := fmt.Sprintf("%#v", cell)
			if number, ok := cell.(float64); ok {
				text = strconv.FormatFloat(number, 'g', 9, 64) // the order of a sum may change the last digits
			}
			columns[i] = append(columns[i], text)
		}
	}
	return columns, nil
}

func (t table) size() string {
	if len(t) == 0 {
		return "0 columns"
	}
	return fmt.Sprintf("%d rows of %d columns", len(t[0]), len(t))
}

// matches reports whether got has the same rows, whatever its columns are called and in whatever order they stand.
func (t table) matches(got table, ordered bool) bool {
	return len(got) == len(t) && t.arrange(nil, got, ordered)
}

// arrange tries each of the rest as the next column, as long as the rows so far agree.
func (t table) arrange(placed, rest table, ordered bool) bool {
	if !slices.Equal(t[:len(placed)].lines(ordered), placed.lines(ordered)) {
		return false
	}
	for i, column := range rest {
		if t.arrange(append(slices.Clip(placed), column), slices.Concat(rest[:i], rest[i+1:]), ordered) {
			return true
		}
	}
	return len(rest) == 0
}

func (t table) lines(ordered bool) (lines []string) {
	for row := 0; len(t) > 0 && row < len(t[0]); row++ {
		var cells []string
		for _, column := range t {
			cells = append(cells, column[row])
		}
		lines = append(lines, strings.Join(cells, "\x00"))
	}
	if !ordered {
		slices.Sort(lines)
	}
	return lines
}
