package connect

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// cell is one value as a file writes it.
type cell struct {
	text string
	kind cellKind
}

// cellKind says what the file itself tells about a cell.
type cellKind uint8

const (
	bare   cellKind = iota // text that is null when empty
	quoted                 // text, even when empty
	native                 // a number, boolean, date or time that the format stores as one, in ISO spelling
	nested                 // a list or an object, as JSON
)

func (c cell) isNull() bool { return c.text == "" && c.kind == bare }

func (c cell) isBlank() bool { return strings.TrimSpace(c.text) == "" }

// row is a line of text or of a sheet. Its cells are valid until the next row is read.
type row struct {
	line  int
	cells []cell
}

func (r row) clone() row { return row{line: r.line, cells: slices.Clone(r.cells)} }

func (r row) isBlank() bool { return r.firstFilled() < 0 }

func (r row) firstFilled() int {
	return slices.IndexFunc(r.cells, func(c cell) bool { return !c.isBlank() })
}

func (r row) filled() int { return len(r.cells) - count(r.cells, cell.isBlank) }

// at returns the cell at index, which is null beyond the row's end.
func (r row) at(index int) cell {
	if index < len(r.cells) {
		return r.cells[index]
	}
	return cell{}
}

// rowReader yields the rows of a file or a sheet, and then io.EOF.
type rowReader interface {
	io.Closer
	next() (row, error)
	// plain reports whether the engine would have read the rows so far alike.
	plain() bool
}

// headRows is how many rows the header and the dialect are worked out from.
const headRows = 100

// readHead returns the first rows after skip of them, and as many as it could read if it fails.
// fullestSkipped is the most values that a skipped row had.
func readHead(rows rowReader, skip int) (head []row, fullestSkipped int, err error) {
	for ; len(head) < headRows; skip-- {
		next, err := rows.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return head, fullestSkipped, err
		}
		if skip <= 0 {
			head = append(head, next.clone())
		} else {
			fullestSkipped = max(fullestSkipped, next.filled())
		}
	}
	return head, fullestSkipped, nil
}

// place is where in a source something is.
type place struct {
	file, sheet string
	line        int
}

func (p place) String() string {
	text, unit := fmt.Sprintf(`"%s"`, p.file), "line"
	if p.sheet != "" {
		text, unit = fmt.Sprintf(`%s sheet "%s"`, text, p.sheet), "row"
	}
	if p.line == 0 {
		return text
	}
	return fmt.Sprintf("%s %s %d", text, unit, p.line)
}

// visitor is given each row of a table, with one cell per column or fewer.
type visitor func(at place, cells []cell) error

// errEnough is a visitor's way to end the reading early.
var errEnough = errors.New("enough rows")

// table is a source that Go reads row by row.
type table interface {
	each(visit visitor) error
}
