package connect

import (
	"slices"
	"strconv"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// leadingRows counts the rows of head that are above the table: empty ones, and titles
// unless the program has said how many rows to skip.
func leadingRows(head []row, source plan.Source) int {
	first := slices.IndexFunc(head, func(r row) bool { return !r.isBlank() })
	if first < 0 {
		return len(head)
	}
	if source.SkipRows != nil || !or(source.HasHeader, true) {
		return first
	}
	widest := slices.MaxFunc(head, func(a, b row) int { return a.filled() - b.filled() })
	start := first
	for start < len(head) && isTitle(head[start:], widest, source) {
		start++
	}
	if start == first || start == len(head) {
		return first
	}
	// Skipping a row loses data, so the row after the titles has to pass for a header.
	header, below := head[start], head[start+1:]
	sameWidth := !slices.ContainsFunc(below, func(r row) bool { return !r.isBlank() && len(r.cells) != len(header.cells) })
	if !isValue(header.cells[header.firstFilled()]) &&
		(head[start-1].isBlank() || namesValues(header, below) || widest.filled() > 2 && sameWidth) {
		return start
	}
	return first
}

// isTitle reports whether rows starts with something that people write above a table.
func isTitle(rows []row, widest row, source plan.Source) bool {
	filled, first := rows[0].filled(), rows[0].firstFilled()
	switch {
	case filled == 0:
		return true
	case len(rows[0].cells) < len(widest.cells) && strings.HasPrefix(rows[0].cells[0].text, "#"):
		return true
	case filled == 2 && strings.HasSuffix(strings.TrimSpace(rows[0].cells[first].text), ":"):
		return true
	case filled == widest.filled() || filled > max(2, widest.filled()/2):
		return false
	case filled == 1 && first <= widest.firstFilled() && source.HeaderRows <= 1:
		return true
	}
	// Other sparse rows may be the upper half of a header, unless a gap parts them from the table.
	for _, next := range rows[1:] {
		if next.isBlank() || next.filled() > max(2, widest.filled()/2) || next.filled() == widest.filled() {
			return next.isBlank()
		}
	}
	return false
}

// isValue reports whether a cell holds a number, a date, a time or a boolean.
func isValue(c cell) bool {
	return c.kind == native || readingsOf(strings.TrimSpace(c.text), allReadings, defaultDates, true).valid != 0
}

// holdsValues reports whether a column of the rows is mostly numbers, dates and the like.
func holdsValues(rows []row, column int) bool {
	filled := count(rows, func(r row) bool { return !r.at(column).isBlank() })
	return filled > 0 && count(rows, func(r row) bool { return isValue(r.at(column)) })*4 >= filled*3
}

// isWord reports whether a cell holds text that does not stand for a missing value.
func isWord(c cell) bool { return !c.isBlank() && !isValue(c) && !isMissingMark(c.text) }

// namesValues reports whether header has a word above some column of values.
func namesValues(header row, below []row) bool {
	for i, c := range header.cells {
		if isWord(c) && holdsValues(below, i) {
			return true
		}
	}
	return false
}

// header is the names of a part's columns.
type header struct {
	columns []types.Column
	rows    []row // that the names were made from
}

// splitHeader takes the header off the top of a table.
func splitHeader(rows []row, source plan.Source, fullestSkipped int) (header, []row) {
	if !or(source.HasHeader, true) {
		columns := make([]types.Column, len(rows[0].cells))
		for i := range columns {
			columns[i].Name = numberedName(i)
		}
		return header{columns: columns}, rows
	}
	height := min(max(source.HeaderRows, 1), len(rows))
	h, below := header{rows: rows[:height]}, rows[height:]
	// A program that skips or comments out the real header would make names of any row it liked.
	moved := fullestSkipped >= rows[0].filled() || source.SkipLines > 0 || source.CommentPrefix != "" ||
		height > 1 && rows[0].filled() == len(rows[0].cells) && !hasRepeats(rows[0])
	fromData := slices.ContainsFunc(h.rows, func(r row) bool { return mayBeData(r, below, moved) })
	repeats := map[string]int{}
	for _, name := range joinNames(h.rows) {
		column := types.Column{Name: name, FromData: fromData || looksPersonal(name)}
		for repeats[column.Name] > 0 && (name != "" || source.Format != plan.Excel) {
			column.Name = name + "_duplicated_" + strconv.Itoa(repeats[name]-1)
			repeats[name]++
		}
		repeats[column.Name]++
		h.columns = append(h.columns, column)
	}
	return h, below
}

// hasRepeats reports whether neighbouring cells are equal, as under a merged heading.
func hasRepeats(r row) bool { return len(slices.Compact(r.clone().cells)) < len(r.cells) }

func numberedName(index int) string { return "column_" + strconv.Itoa(index+1) }

// joinNames makes one name of each column's header cells. A heading in an upper row also
// covers the empty cells to its right, as a merged cell does.
func joinNames(rows []row) []string {
	width := len(slices.MaxFunc(rows, func(a, b row) int { return len(a.cells) - len(b.cells) }).cells)
	names := make([]string, width)
	headings := make([]string, len(rows))
	for column := range names {
		var words []string
		for level, r := range rows {
			word := strings.TrimSpace(r.at(column).text)
			if word == "" && level < len(rows)-1 && !rows[level+1].at(column).isBlank() {
				word = headings[level]
			}
			if headings[level] = word; word != "" {
				words = append(words, word)
			}
		}
		names[column] = strings.Join(slices.Compact(words), " ")
	}
	return names
}

// doubts warns of a header that seems to be a row of data, or to go on in the next row.
func (h header) doubts(at place, below []row, source plan.Source) []*problem {
	if len(h.rows) != 1 || len(below) == 0 {
		return nil
	}
	at.line = h.rows[0].line
	switch {
	case source.HasHeader == nil && matchesValues(h.rows[0], below) && !namesValues(h.rows[0], below):
		return []*problem{warn("no-header", "%s is used as the header, but looks like a row of data", at).
			offer("has_header", "False", "to read it as data")}
	case source.HeaderRows == 0 && source.SkipAfterHeader == 0 && continuesHeader(h.rows[0], below):
		return []*problem{warn("two-row-header", "the header at %s seems to go on in the next row", at).
			offer("header_rows", 2, "to join the two").offer("skip_rows", at.line, "to leave out the first").
			offer("skip_rows_after_header", 1, "to leave out the second")}
	default:
		return nil
	}
}

// matchesValues reports whether some cell of r is a value like those below it. A year above other numbers is a name.
func matchesValues(r row, below []row) bool {
	isYear := func(c cell) bool {
		year, err := strconv.Atoi(strings.TrimSpace(c.text))
		return err == nil && year >= 1900 && year <= 2100
	}
	years := count(r.cells, isYear)
	for i, c := range r.cells {
		namesYear := years > 1 && isYear(c) && len(below) > 0 && !isYear(below[0].at(i))
		if isValue(c) && holdsValues(below, i) && !namesYear {
			return true
		}
	}
	return false
}

// continuesHeader reports whether the first row below the header has words wherever the rest have values.
func continuesHeader(header row, below []row) bool {
	second := below[0]
	return !slices.ContainsFunc(second.cells, isValue) && namesValues(second, below[1:]) &&
		(header.filled() < len(second.cells) || len(below) > 2 && second.filled() > 1)
}
