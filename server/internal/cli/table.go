package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/rivo/uniseg"

	"github.com/dustin/go-humanize/english"

	"headrace/server/internal/runner"
	"headrace/shared/types"
)

const (
	widestCell = 48
	gap        = "  "
	ellipsis   = "…"
)

// gridColumn is one column of aligned text.
type gridColumn struct {
	head, cells []string
	right       bool
}

func (c gridColumn) width() (width int) {
	for _, text := range slices.Concat(c.head, c.cells) {
		width = max(width, uniseg.StringWidth(text))
	}
	return width
}

// printGrid writes columns side by side, with a rule under their heads.
func printGrid(w io.Writer, columns []gridColumn) {
	var lines []string
	for _, column := range columns {
		width := column.width()
		for i, text := range slices.Concat(column.head, []string{strings.Repeat("─", width)}, column.cells) {
			if i == len(lines) {
				lines = append(lines, "")
			}
			padding := strings.Repeat(" ", width-uniseg.StringWidth(text))
			if column.right {
				lines[i] += padding + text + gap
			} else {
				lines[i] += text + padding + gap
			}
		}
	}
	for _, line := range lines {
		fmt.Fprintln(w, strings.TrimRight(line, " "))
	}
}

// printTable writes the first rows of a result, and says what it left out.
func printTable(w io.Writer, page *runner.Page) {
	cells := page.Cells()
	room := terminalWidth(w)
	var grid []gridColumn
	for i, column := range page.Columns {
		next := gridColumn{
			head:  []string{clip(printable(column.Name), widestCell), column.Type.String()},
			right: column.Type.IsNumeric() || column.Type.Is(types.Duration),
		}
		for _, row := range cells {
			next.cells = append(next.cells, clip(showCell(row[i], column.Type), widestCell))
		}
		if room != 0 { // wrapped lines would lose the alignment
			if next.width() > room && i > 0 {
				break
			}
			room = max(room-next.width()-len(gap), 1)
		}
		grid = append(grid, next)
	}
	printGrid(w, grid)

	summary := english.Plural(int(page.Total), "row", "")
	if shown := int64(len(cells)); shown < page.Total {
		summary = fmt.Sprintf("%s first %d of %s", ellipsis, shown, summary)
	}
	if len(grid) < len(page.Columns) {
		summary += fmt.Sprintf("; %d of %d columns fit", len(grid), len(page.Columns))
	}
	fmt.Fprintln(w, summary)
}

// showCell quotes the text that would otherwise pass for null, for nothing, or for other text.
func showCell(cell *string, t types.Type) string {
	switch {
	case cell == nil:
		return "null"
	case t.Is(types.Duration):
		return *cell + "s"
	case *cell == "" || *cell == "null" || *cell == `""` || strings.TrimFunc(*cell, unicode.IsSpace) != *cell:
		return strconv.Quote(*cell)
	default:
		return printable(*cell)
	}
}

// clip shortens text to a width on the screen, never inside a character.
func clip(text string, width int) string {
	used, fits := 0, 0
	for graphemes := uniseg.NewGraphemes(text); graphemes.Next(); {
		if used += graphemes.Width(); used > width {
			return text[:fits] + ellipsis
		}
		if used < width {
			_, fits = graphemes.Positions()
		}
	}
	return text
}

func printColumns(w io.Writer, columns []types.Column) {
	names, typeNames := gridColumn{head: []string{"column"}}, gridColumn{head: []string{"type"}}
	for _, column := range columns {
		names.cells = append(names.cells, printable(column.Name))
		typeNames.cells = append(typeNames.cells, column.Type.String())
	}
	printGrid(w, []gridColumn{names, typeNames})
}

func printProfile(w io.Writer, steps []runner.StepProfile) {
	grid := []gridColumn{
		{head: []string{"line"}, right: true}, {head: []string{"step"}},
		{head: []string{"rows"}, right: true}, {head: []string{"seconds"}, right: true},
	}
	for _, step := range steps {
		for i, text := range []string{strconv.Itoa(step.Step.Line), step.Step.Op, humanize.Comma(step.Rows), fmt.Sprintf("%.3f", step.Seconds)} {
			grid[i].cells = append(grid[i].cells, text)
		}
	}
	fmt.Fprintln(w)
	printGrid(w, grid)
}
