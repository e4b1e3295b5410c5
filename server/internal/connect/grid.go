package connect

import (
	"errors"
	"io"
	"slices"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// maxColumns is above what a spreadsheet holds.
const maxColumns = 20_000

// grid is a table laid out for people, in delimited files or in sheets: it may
// have titles above it, empty rows within it and a footer below it.
type grid struct {
	source plan.Source
	parts  []part
	layout plan.Layout

	// What reading finds out.
	header    []types.Column // of the first part
	titles    []int          // how many rows were above the header, for each part
	irregular bool           // the engine could not read the files as they are
	emptyRows int
	doubts    []*problem // about the header
	warnings  []*problem
}

// part is one file or sheet of a grid.
type part struct {
	place
	open func() (rowReader, error)
}

func (g *grid) found(param string, code any) {
	g.layout.Found = append(g.layout.Found, argument(param, code))
}

func (g *grid) warn(warning *problem) { g.warnings = append(g.warnings, warning) }

func (g *grid) isSheet() bool { return g.source.Format == plan.Excel }

// each visits the data rows of all parts. Once a visitor has had enough, only headers are checked.
func (g *grid) each(visit visitor) error {
	g.header, g.titles, g.emptyRows = nil, nil, 0
	var ended error
	for _, p := range g.parts {
		err := g.readPart(p, visit)
		if errors.Is(err, errEnough) {
			ended, visit = err, nil
		} else if err != nil {
			return err
		}
	}
	if g.header == nil {
		return fail("empty-file", "%s is empty", g.parts[0].place)
	}
	return ended
}

func (g *grid) readPart(p part, visit visitor) error {
	rows, err := p.open()
	if err != nil {
		return asProblem(err, p.file)
	}
	defer func() {
		g.irregular = g.irregular || !rows.plain()
		rows.Close()
	}()
	head, fullestSkipped, err := readHead(rows, or(g.source.SkipRows, 0))
	if err != nil {
		return err
	}
	titles := leadingRows(head, g.source)
	if head = head[titles:]; len(head) == 0 {
		g.irregular = true
		return nil
	}
	g.titles = append(g.titles, titles)
	g.irregular = g.irregular || head[0].line > 1 || g.source.HeaderRows > 1 || g.source.SkipAfterHeader > 0 ||
		or(g.source.SkipFooter, 0) > 0 || g.source.TruncateRagged
	header, head := splitHeader(head, g.source, fullestSkipped)
	if len(header.columns) > maxColumns {
		return fail("too-many-columns", "%s has more than %s columns", p.place, maxColumns)
	}
	if g.header == nil {
		g.header = header.columns
		g.doubts = header.doubts(p.place, head, g.source)
	}
	order, err := g.align(p, header.columns)
	if err != nil || visit == nil {
		return err
	}
	b := &body{grid: g, at: p.place, head: head, rows: rows, skip: g.source.SkipAfterHeader}
	b.measure(header.columns)
	return b.each(order, visit)
}

// align returns where a part has each of the grid's columns, or nil if they are in the same order.
func (g *grid) align(p part, columns []types.Column) ([]int, error) {
	want, got := types.Schema{Columns: g.header}, types.Schema{Columns: columns}
	if slices.Equal(want.Names(), got.Names()) {
		return nil, nil
	}
	g.irregular = true
	order := make([]int, len(g.header))
	for i, column := range g.header {
		if order[i] = got.Index(column.Name); order[i] < 0 {
			return nil, differentColumns(p.place, "lacks", column, g.parts[0].place)
		}
	}
	for _, column := range columns {
		if want.Index(column.Name) < 0 {
			return nil, differentColumns(p.place, "adds", column, g.parts[0].place)
		}
	}
	return order, nil
}

func differentColumns(at place, verb string, column types.Column, first place) *problem {
	return fail("different-columns", "%s %s the column %q, compared with %s", at, verb, column.Label(), first).
		hint(`read them one by one and stack them with concat(how="diagonal")`)
}

// body reads the rows below one part's header.
type body struct {
	*grid
	at         place
	head       []row // read already
	rows       rowReader
	skip       int
	held       []row // may yet turn out to be the footer
	heldFilled int   // how many of those are not blank

	width, fewest, most int // how many fields the header has, and a row may have
}

// measure allows for a separator at the end of only the header, or of all the other rows.
func (b *body) measure(columns []types.Column) {
	b.width, b.fewest, b.most = len(columns), len(columns), len(columns)
	all := func(test func(row) bool) bool {
		return !slices.ContainsFunc(b.head, func(r row) bool { return !r.isBlank() && !test(r) })
	}
	if all(func(r row) bool { return len(r.cells) == b.width+1 && r.cells[b.width].isNull() }) {
		b.most++
	}
	if columns[b.width-1].Name == "" && all(func(r row) bool { return len(r.cells) == b.width-1 }) {
		b.fewest--
	}
}

func (b *body) read() (row, error) {
	if len(b.head) == 0 {
		return b.rows.next()
	}
	next := b.head[0]
	b.head = b.head[1:]
	return next, nil
}

// next returns the next row that is neither skipped nor part of the footer.
func (b *body) next() (row, error) {
	footer := or(b.source.SkipFooter, 0)
	for {
		if b.heldFilled > footer {
			next := b.held[0]
			if b.held = b.held[1:]; !next.isBlank() {
				b.heldFilled--
			}
			return next, nil
		}
		next, err := b.read()
		switch {
		case err != nil:
			return row{}, err
		case b.skip > 0:
			b.skip--
		case footer == 0:
			return next, nil
		case !next.isBlank():
			b.held, b.heldFilled = append(b.held, next.clone()), b.heldFilled+1
		case !b.dropsEmptyRows():
			b.held = append(b.held, next.clone())
		}
	}
}

// dropsEmptyRows is false by default for text with one column, where an empty line is how a null is written.
func (b *body) dropsEmptyRows() bool { return or(b.source.DropEmptyRows, b.width > 1 || b.isSheet()) }

func (b *body) each(order []int, visit visitor) error {
	aligned := make([]cell, len(order))
	for {
		next, err := b.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		b.at.line = next.line
		switch blank := next.isBlank(); {
		case blank && b.dropsEmptyRows():
			b.emptyRows++
			b.irregular = true
			continue
		case b.isSheet() || len(next.cells) == b.width:
		case blank || b.fits(next) || b.source.TruncateRagged:
			next.cells = next.cells[:min(len(next.cells), b.width)]
			b.irregular = true
		default:
			return b.ragged(next)
		}
		if order != nil {
			for i, from := range order {
				aligned[i] = next.at(from)
			}
			aligned = append(aligned[:len(order)], next.cells[min(len(order), len(next.cells)):]...)
			next.cells = aligned
		}
		if err := visit(b.at, next.cells); err != nil {
			return err
		}
	}
}

func (b *body) fits(r row) bool {
	return b.fewest <= len(r.cells) && len(r.cells) <= b.most && r.at(b.width).isNull()
}

func (b *body) ragged(r row) *problem {
	fields, model := "fields", "the header"
	if len(r.cells) == 1 {
		fields = "field"
	}
	if !or(b.source.HasHeader, true) {
		model = "the first row"
	}
	ragged := fail("ragged-row", "%s has %s %s, but %s has %s", b.at, len(r.cells), fields, model, b.width)
	if len(r.cells) > b.width {
		return ragged.hint("put quotes around a value that holds the separator").
			offer("truncate_ragged_lines", "True", "to drop extra fields")
	}
	if footer := b.shortRowsToEnd(); footer > 0 {
		ragged = ragged.offer("skip_footer", or(b.source.SkipFooter, 0)+footer, "to leave out a footer")
	}
	return ragged.offer("truncate_ragged_lines", "True", "to fill short rows with nulls")
}

// shortRowsToEnd counts the short row just read and those after it, if only a few such are left.
func (b *body) shortRowsToEnd() int {
	const longestFooter = 10
	for short := 1; short <= longestFooter; {
		next, err := b.next()
		switch {
		case errors.Is(err, io.EOF):
			return short
		case err == nil && next.isBlank():
		case err != nil || len(next.cells) >= b.width:
			return 0
		default:
			short++
		}
	}
	return 0
}
