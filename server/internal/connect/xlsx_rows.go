package connect

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// sheetRows streams the rows of a sheet, with the empty ones that the file leaves out.
type sheetRows struct {
	*zip.ReadCloser
	book    *workbook
	at      place
	decoder *xml.Decoder
	merges  []merge // whose values are repeated in all their cells

	ahead   row // read, but not yet due
	cells   []cell
	ended   bool
	unsaved func(place) // is told of a formula with no stored result
}

// merge is a block of merged cells. Columns count from 0 and rows from 1.
type merge struct {
	left, top, right, bottom int
	value                    cell
}

func (w *workbook) openSheet(s sheet) (*sheetRows, error) {
	archive, err := openArchive(w.file)
	if err != nil {
		return nil, err
	}
	part, err := archive.Open(s.part)
	if err != nil {
		archive.Close()
		return nil, notWorkbook(w.file.name)
	}
	return &sheetRows{ReadCloser: archive, book: w, at: place{file: w.file.name, sheet: s.Name}, decoder: xml.NewDecoder(part)}, nil
}

func (*sheetRows) plain() bool { return false }

func (r *sheetRows) next() (row, error) {
	if r.ahead.line <= r.at.line && !r.ended {
		if err := r.readRow(); err != nil {
			return row{}, notWorkbook(r.at.file)
		}
	}
	if r.ended {
		return row{}, io.EOF
	}
	r.at.line++
	next := row{line: r.at.line}
	if r.ahead.line == r.at.line {
		next = r.ahead
	}
	return r.fillMerged(next), nil
}

func (r *sheetRows) fillMerged(next row) row {
	for i := 0; i < len(r.merges) && r.merges[i].top <= next.line; i++ {
		m := &r.merges[i]
		if next.line == m.top {
			m.value = next.at(m.left)
		}
		for column := m.left; column <= m.right && next.line <= m.bottom && !m.value.isNull(); column++ {
			next.cells = put(next.cells, column, m.value)
		}
	}
	for len(r.merges) > 0 && r.merges[0].bottom <= next.line {
		r.merges = r.merges[1:]
	}
	return next
}

func put(cells []cell, index int, c cell) []cell {
	cells = append(cells, make([]cell, max(0, index+1-len(cells)))...)
	cells[index] = c
	return cells
}

// storedCell is a cell as the file has it.
type storedCell struct {
	column, style  int
	kind, value    string
	formula, saved bool
}

// readRow reads the next row that the file holds into ahead.
func (r *sheetRows) readRow() error {
	var stored storedCell
	var inValue, inPhonetic bool
	for {
		token, err := r.decoder.RawToken()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch token.Name.Local {
			case "row":
				line, _ := strconv.Atoi(attribute(token, "r"))
				r.ahead, stored.column = row{line: max(line, r.ahead.line+1), cells: r.cells[:0]}, -1
				if r.ahead.line > excelize.TotalRows {
					return excelize.ErrMaxRows
				}
			case "c":
				stored = startCell(token, stored.column+1)
			case "f":
				stored.formula = true
			case "v", "t":
				inValue, stored.saved = !inPhonetic, true
			case "rPh":
				inPhonetic = true
			}
		case xml.CharData:
			if inValue {
				stored.value += string(token)
			}
		case xml.EndElement:
			inValue = false
			switch token.Name.Local {
			case "rPh":
				inPhonetic = false
			case "c":
				r.addCell(stored)
			case "row", "sheetData":
				r.cells, r.ended = r.ahead.cells, token.Name.Local == "sheetData"
				return nil
			}
		}
	}
}

func startCell(element xml.StartElement, nextColumn int) storedCell {
	stored := storedCell{column: nextColumn, kind: attribute(element, "t")}
	stored.style, _ = strconv.Atoi(attribute(element, "s"))
	if column, err := excelize.ColumnNameToNumber(strings.TrimRight(attribute(element, "r"), "0123456789")); err == nil {
		stored.column = column - 1
	}
	return stored
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

func (r *sheetRows) addCell(stored storedCell) {
	if stored.formula && stored.value == "" && (stored.kind != "str" || !stored.saved) && r.unsaved != nil {
		r.unsaved(place{file: r.at.file, sheet: r.at.sheet, line: r.ahead.line})
	}
	if c := r.book.cellOf(stored); !c.isNull() && stored.column >= 0 && stored.column < excelize.MaxColumns {
		r.ahead.cells = put(r.ahead.cells, stored.column, c)
	}
}

func (w *workbook) cellOf(stored storedCell) cell {
	switch stored.kind {
	case "s":
		if at, err := strconv.Atoi(stored.value); err == nil && at >= 0 && at < len(w.texts) {
			return cell{text: w.texts[at]}
		}
		return cell{}
	case "inlineStr", "str", "e":
		return cell{text: richText{Text: stored.value}.String()}
	case "b":
		return cell{text: strconv.FormatBool(stored.value == "1"), kind: native}
	case "d":
		return cell{text: strings.TrimSuffix(stored.value, "Z"), kind: native}
	}
	number, err := strconv.ParseFloat(stored.value, 64)
	if err != nil {
		return cell{text: stored.value}
	}
	var format numberFormat
	if stored.style >= 0 && stored.style < len(w.formats) {
		format = w.formats[stored.style]
	}
	if moment, ok := w.momentOf(number, format); ok {
		return cell{text: moment, kind: native}
	}
	text := stored.value
	if leadingDigits(text) < len(text) {
		notation := byte('f')
		if math.Abs(number) >= math.MaxInt64 {
			notation = 'e'
		}
		text = strconv.FormatFloat(number, notation, -1, 64)
	}
	if len(text) < format.zeros && leadingDigits(text) == len(text) {
		return cell{text: strings.Repeat("0", format.zeros-len(text)) + text}
	}
	return cell{text: text, kind: native}
}

// momentOf spells a count of days as the date or time that its format shows, to the millisecond as Excel does.
func (w *workbook) momentOf(days float64, format numberFormat) (string, bool) {
	const lastDay, falseLeapDay = 2958465, 60
	if !format.date && !format.clock || days < 0 || days >= lastDay+1 {
		return "", false
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if w.date1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < falseLeapDay {
		epoch = epoch.AddDate(0, 0, 1)
	}
	moment := time.UnixMilli(epoch.UnixMilli() + int64(math.Round(days*24*60*60*1000))).UTC()
	switch {
	case !format.date && days < 1:
		return moment.Format("15:04:05.999"), true
	case days == math.Trunc(days):
		return moment.Format(time.DateOnly), true
	default:
		return moment.Format("2006-01-02 15:04:05.999"), true
	}
}

// mergesOf returns a sheet's merged cells, topmost first. They are stored after its rows.
func (w *workbook) mergesOf(s sheet) ([]merge, error) {
	rows, err := w.openSheet(s)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var merges []merge
	for {
		token, err := rows.decoder.RawToken()
		if errors.Is(err, io.EOF) {
			slices.SortStableFunc(merges, func(a, b merge) int { return a.top - b.top })
			return merges, nil
		} else if err != nil {
			return nil, notWorkbook(w.file.name)
		}
		if element, ok := token.(xml.StartElement); ok && element.Name.Local == "mergeCell" {
			from, to, _ := strings.Cut(attribute(element, "ref"), ":")
			left, top, fromErr := excelize.CellNameToCoordinates(from)
			right, bottom, toErr := excelize.CellNameToCoordinates(to)
			if fromErr == nil && toErr == nil {
				merges = append(merges, merge{left: left - 1, top: top, right: right - 1, bottom: bottom})
			}
		}
	}
}
