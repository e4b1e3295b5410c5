package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"headrace/shared/types"
)

// excelDigits is how many digits a spreadsheet's number keeps. Longer ones are written as text.
const excelDigits = 15

var excelFormats = map[types.Kind]string{
	types.Date: "yyyy-mm-dd", types.Datetime: "yyyy-mm-dd hh:mm:ss", types.Time: "hh:mm:ss", types.Duration: "[h]:mm:ss",
}

// prepareExcel has the engine write plain text, from which Commit makes the workbook.
func (o *Output) prepareExcel() error {
	if len(o.columns) > excelize.MaxColumns {
		return fmt.Errorf("a sheet holds at most %d columns", excelize.MaxColumns)
	}
	o.selected = o.selectEach(func(column string, t types.Type) string {
		if t.IsNested() {
			return "to_json(" + jsonValue(column, t) + ")"
		}
		return localTime(column, t)
	})
	o.options = []string{"FORMAT csv", "COMPRESSION none", "HEADER false"}
	o.rewrite = o.writeWorkbook
	return nil
}

func (o *Output) writeWorkbook(_ context.Context, w io.Writer, text io.Reader) error {
	book := excelize.NewFile()
	defer book.Close()
	name := cmp.Or(o.target.Sheet, book.GetSheetName(0))
	if err := book.SetSheetName(book.GetSheetName(0), name); err != nil {
		return err
	}
	sheet, err := book.NewStreamWriter(name)
	if err != nil {
		return err
	}
	s := &sheetWriter{StreamWriter: sheet, columns: o.columns}
	if err := s.start(book, !o.target.NoHeader); err != nil {
		return err
	}
	rows := newCSVRows(&textFile{Reader: text, name: o.target.Path}, dialect{separator: ",", quote: `"`}, 0)
	for {
		next, err := rows.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = s.addCells(next.cells)
		}
		if err != nil {
			return err
		}
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

type sheetWriter struct {
	*excelize.StreamWriter
	columns []types.Column
	styles  []int
	rows    int
}

func (s *sheetWriter) start(book *excelize.File, withHeader bool) error {
	bold, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	s.styles = make([]int, len(s.columns))
	header := make([]any, len(s.columns))
	for i, column := range s.columns {
		format, ok := excelFormats[column.Type.Kind]
		if ok {
			s.styles[i], err = book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		}
		// A date in too narrow a column shows as ####.
		width := min(max(len(column.Name), len(format), 10)+2, 60)
		if err := errors.Join(err, s.SetColWidth(i+1, i+1, float64(width))); err != nil {
			return err
		}
		header[i] = excelize.Cell{StyleID: bold, Value: column.Name}
	}
	if !withHeader {
		return nil
	}
	return s.add(header)
}

func (s *sheetWriter) add(values []any) error {
	if s.rows++; s.rows > excelize.TotalRows {
		return fmt.Errorf("a sheet holds at most %d rows; write CSV or Parquet instead", excelize.TotalRows)
	}
	return s.SetRow("A"+strconv.Itoa(s.rows), values)
}

func (s *sheetWriter) addCells(cells []cell) error {
	values := make([]any, len(cells))
	for i, c := range cells {
		if len(c.text) > excelize.TotalCellChars && len(utf16.Encode([]rune(c.text))) > excelize.TotalCellChars {
			return fmt.Errorf("row %d has a text of over %d characters, which a cell cannot hold", s.rows+1, excelize.TotalCellChars)
		}
		if !c.isNull() {
			values[i] = excelize.Cell{StyleID: s.styles[i], Value: excelValue(c.text, s.columns[i].Type)}
		}
	}
	return s.add(values)
}

// excelValue returns the engine's text for a value as what a cell holds. What a cell would change stays text.
func excelValue(text string, t types.Type) any {
	const day = 24 * time.Hour
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case t.Is(types.Boolean):
		return text == "true"
	case t.IsFloat() && !math.IsNaN(number) && !math.IsInf(number, 0):
		return number
	case t.IsNumeric() && !t.IsFloat() && len(strings.Trim(strings.Replace(text, ".", "", 1), "-0")) <= excelDigits:
		return number
	case t.Is(types.Duration) && err == nil:
		return number / float64(day.Microseconds())
	case t.Is(types.Time):
		if sinceMidnight, ok := readClock(text); ok {
			return sinceMidnight.Seconds() / day.Seconds()
		}
	case t.Is(types.Date, types.Datetime):
		if m, ok := defaultDates[0].read(text); ok && m.Year() >= 1900 {
			return m.Time
		}
	}
	return text
}
