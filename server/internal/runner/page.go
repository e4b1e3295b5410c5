package runner

import (
	"encoding/json"
	"strconv"
	"strings"

	"headrace/shared/clip"
	"headrace/shared/types"
)

// Page is some of the rows of a table.
type Page struct {
	Columns []types.Column
	// Rows holds a JSON array per row.
	Rows []json.RawMessage
	// Total is the number of rows in the whole table, or -1 if they were not counted.
	Total int64
	// Limit is how many rows a full page of a View has.
	Limit int64

	compact bool
}

// Cells returns the rows as text to be shown, with nil for null.
func (p *Page) Cells() [][]*string {
	cells := make([][]*string, len(p.Rows))
	for i, row := range p.Rows {
		var values []json.RawMessage
		_ = json.Unmarshal(row, &values) // the engine wrote it
		cells[i] = make([]*string, len(p.Columns))
		for j, column := range p.Columns {
			if cells[i][j] = cellText(values[j], column.Type); p.compact && cells[i][j] != nil {
				*cells[i][j] = clip.Runes(*cells[i][j], compactLength)
			}
		}
	}
	return cells
}

const shownDigits = 15

func cellText(value json.RawMessage, t types.Type) *string {
	text := string(value)
	switch {
	case text == "null":
		return nil
	case text[0] == '"':
		_ = json.Unmarshal(value, &text)
	case t.IsFloat() && !strings.HasSuffix(text, ".0"):
		// As in a spreadsheet, 15 digits hide the noise of arithmetic. A Float32 has fewer still.
		wide, _ := strconv.ParseFloat(text, 64)
		wide, _ = strconv.ParseFloat(strconv.FormatFloat(wide, 'e', shownDigits-1, 64), 64)
		notation := byte('f')
		if strings.Contains(text, "e") {
			notation = 'e'
		}
		if text = strconv.FormatFloat(wide, notation, -1, t.Bits()); !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
	}
	return &text
}
