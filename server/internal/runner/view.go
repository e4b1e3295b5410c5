package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

const (
	// A compact page has at most this many cells, and a cell this many characters.
	compactCells  = 25_000
	compactLength = 200
)

// View chooses rows of a table. Search and Sort apply to all of them, before the page is cut.
type View struct {
	// Frame is the table, if that is one of a pipeline's.
	Frame         Pick
	Offset, Limit int64
	// Count asks for Page.Total even if that takes another query.
	Count bool
	// Search keeps the rows in which some cell holds this text, in any letter case.
	Search string
	Sort   *Sort
	// Columns are the positions of those to return; nil means all.
	Columns []int
	// Compact cuts long cells, and gives fewer rows of a wide table.
	Compact bool
}

// Sort orders rows by the column at a position. Nulls come last, and ties keep their order.
type Sort struct {
	Column     int
	Descending bool
}

// limit returns the size of a page.
func (v View) limit(columns int) int64 {
	limit := min(max(v.Limit, 0), math.MaxInt64/4)
	if v.Compact {
		return min(limit, int64(max(compactCells/max(columns, 1), 1)))
	}
	return limit
}

// newPage returns a page with no rows yet.
func (v View) newPage(columns []types.Column) *Page {
	return &Page{Columns: columns, Rows: []json.RawMessage{}, Limit: v.limit(len(columns)), compact: v.Compact}
}

func (j *job) view(ctx context.Context, node *plan.Node, view View) (*Page, error) {
	if len(node.Columns) == 0 {
		return view.newPage(node.Columns), nil
	}
	if err := checkPositions(node, view.Columns...); err != nil {
		return nil, err
	}
	found := search(node, view.Search)
	shown := found
	if by := view.Sort; by != nil {
		if err := checkPositions(node, by.Column); err != nil {
			return nil, err
		}
		key := plan.SortKey{By: columnOf(node.Columns, by.Column), Descending: by.Descending, NullsLast: true}
		shown = plan.NodeOver(found, &plan.Sort{Keys: []plan.SortKey{key}, Stable: true})
	}
	if view.Columns != nil {
		shown = project(shown, view.Columns)
	}
	page, offset := view.newPage(shown.Columns), min(max(view.Offset, 0), math.MaxInt64/4)
	// One row more than was asked for tells whether these are the last.
	shown = slice(shown, offset, page.Limit+1)
	if err := j.backend.preparePage(ctx, shown); err != nil {
		return nil, err
	}
	if view.Compact {
		shown = shortened(shown)
	}
	options := j.sqlOptions()
	options.Repeatable = true
	rows, err := j.collect(ctx, sqlgen.Compile(shown, options), shown.Columns)
	if err != nil {
		return nil, err
	}
	got := int64(len(rows))
	page.Rows = rows[:min(got, page.Limit)]
	total, known := j.knownRows(found)
	switch {
	case got <= page.Limit && (got > 0 || offset == 0):
		total = offset + got
	case known:
	case view.Count:
		if total, err = j.backend.count(ctx, found); err != nil {
			return nil, err
		}
	default:
		page.Total = -1
		return page, nil
	}
	page.Total = total
	j.remember(found, total)
	return page, nil
}

func checkPositions(node *plan.Node, positions ...int) error {
	for _, position := range positions {
		if position < 0 || position >= len(node.Columns) {
			message := diag.Textf("the table has %s columns, so none is at position %s", len(node.Columns), position)
			return &Failure{Class: ClassNoColumn, Message: message}
		}
	}
	return nil
}

// search filters a node's rows. The text is a value and never a pattern.
func search(node *plan.Node, text string) *plan.Node {
	if text == "" {
		return node
	}
	keep := &plan.Expr{Form: plan.RowCall, Shape: plan.Series, Type: types.Of(types.Boolean)}
	keep.Args = []*plan.Expr{{Form: plan.Literal, Type: types.Of(types.String), Value: text}}
	tests := []string{"false"}
	for i, column := range node.Columns {
		for _, spelling := range shownAs(fmt.Sprintf("{%d}", len(keep.Args)), column.Type, strings.ToLower(text)) {
			tests = append(tests, "contains(lower("+spelling+"), lower({0}))")
		}
		keep.Args = append(keep.Args, columnOf(node.Columns, i))
	}
	keep.SQL = strings.Join(tests, " OR ")
	return plan.NodeOver(node, &plan.Filter{Keep: keep})
}

// shownAs returns SQL for a value as a page shows it. It returns none if no value of the
// type can hold the text, which spares a search for a word the formatting of every number.
func shownAs(value string, t types.Type, text string) []string {
	madeOf := func(characters string) bool { return strings.Trim(text, "0123456789"+characters) == "" }
	plain := value + "::VARCHAR"
	switch {
	case t.IsFloat() && !madeOf(".-+einfa"), t.IsNumeric() && !t.IsFloat() && !madeOf(".-"), t.IsTemporal() && !madeOf(".-+:t "):
		return nil
	case t.Is(types.Float64):
		return []string{plain, fmt.Sprintf("printf('%%.%dg', %s)", shownDigits, value)}
	case t.Is(types.Datetime):
		local := wallClock(value, t) + "::VARCHAR"
		return []string{local, "replace(" + local + ", ' ', 'T')"}
	case t.Is(types.Duration):
		return []string{"rtrim(rtrim((" + value + "::DECIMAL(19,0) * 0.000001)::VARCHAR, '0'), '.')"}
	case t.Is(types.Binary):
		return []string{"to_base64(" + value + ")"}
	case t.IsNested():
		return []string{"to_json(" + value + ")::VARCHAR"}
	default:
		return []string{plain}
	}
}

// wallClock returns SQL for a value as its time zone shows it, if it has one.
func wallClock(value string, t types.Type) string {
	if t.Zone == "" {
		return value
	}
	return "timezone(" + sqlgen.Quote(t.Zone) + ", " + sqlgen.Public(value, t) + ")"
}

// shortened keeps huge cells inside the engine. What it leaves is still long enough to be cut, and marked so.
func shortened(node *plan.Node) *plan.Node {
	exprs := make([]*plan.Expr, len(node.Columns))
	for i, column := range node.Columns {
		exprs[i] = columnOf(node.Columns, i)
		if column.Type.Is(types.String, types.Binary, types.List) {
			sql := fmt.Sprintf("array_slice({0}, 1, %d)", compactLength+1)
			exprs[i] = &plan.Expr{Form: plan.RowCall, Shape: plan.Series, Type: column.Type, SQL: sql, Args: slices.Clone(exprs[i : i+1])}
		}
	}
	return plan.NodeOver(node, &plan.Project{Exprs: exprs})
}
