package connect

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/plan"
)

// separators are in order of preference. A comma is last, as it also occurs in text and numbers.
var separators = []string{"\t", ";", "|", ","}

// sniffed is how much text the dialect is worked out from.
const sniffed = 256 << 10

// csvGrid prepares to read delimited files, which all have the dialect of the first.
func csvGrid(source plan.Source, files []dataFile) (*grid, error) {
	text, err := openText(files[0], source.Encoding)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	start, err := io.ReadAll(io.LimitReader(text, sniffed))
	if err != nil {
		return nil, err
	}
	d := sniff(source, func(d dialect) []row {
		text.Reader = bytes.NewReader(start)
		head, _, _ := readHead(newCSVRows(text, d, source.SkipLines), or(source.SkipRows, 0))
		return head // a wrong guess may well not parse; a fault with the right one is met again
	})

	g := &grid{source: source, layout: plan.Layout{Separator: d.separator, Gzip: text.gzipped}}
	if source.Separator == "" && d.separator != "," {
		g.found("separator", strconv.Quote(d.separator))
	}
	if source.Trim == nil && d.trim {
		g.found("trim", "True")
	}
	for _, file := range files {
		g.parts = append(g.parts, part{place: place{file: file.name}, open: func() (rowReader, error) {
			text, err := openText(file, source.Encoding)
			if err != nil {
				return nil, err
			}
			g.irregular = g.irregular || text.gzipped != g.layout.Gzip
			return newCSVRows(text, d, source.SkipLines), nil
		}})
	}
	return g, nil
}

// sniff picks the dialect under which the most rows are as wide as the header.
func sniff(source plan.Source, head func(dialect) []row) dialect {
	candidates := separators
	if source.Separator != "" {
		candidates = []string{source.Separator}
	}
	given := dialect{quote: or(source.Quote, `"`), comment: source.CommentPrefix, trim: or(source.Trim, false)}
	best, bestScore := given, []int{0, 0}
	best.separator = candidates[len(candidates)-1]
	for _, separator := range candidates {
		d := given
		d.separator = separator
		rows := fromHeader(head(d), source)
		if source.Trim == nil && isPadded(rows) {
			d.trim = true
			rows = fromHeader(head(d), source)
		}
		if len(rows) == 0 || len(rows[0].cells) == 1 {
			continue
		}
		width := len(rows[0].cells)
		alike := count(rows, func(r row) bool { return len(r.cells) == width })
		if score := []int{alike, width}; slices.Compare(score, bestScore) > 0 {
			best, bestScore = d, score
		}
	}
	return best
}

// lastLine roughly splits the end of a delimited file, without reading the rest. It is empty if that cannot be done.
func lastLine(file dataFile, layout plan.Layout) row {
	opened, err := os.Open(file.path)
	if err != nil {
		return row{}
	}
	defer opened.Close()
	tail := make([]byte, min(file.info.Size(), 4<<10))
	if _, err := opened.ReadAt(tail, file.info.Size()-int64(len(tail))); err != nil || layout.Gzip || layout.Separator == "" {
		return row{}
	}
	text := strings.TrimRight(strings.ToValidUTF8(string(tail), ""), "\r\n"+layout.Separator)
	fields := strings.Split(text[strings.LastIndexAny(text, "\r\n")+1:], layout.Separator)
	return row{cells: mapped(fields, func(field string) cell { return cell{text: strings.Trim(field, `"`)} })}
}

func fromHeader(head []row, source plan.Source) []row { return head[leadingRows(head, source):] }

// isPadded reports whether the table is written as "a, b", or with its columns lined up by spaces.
func isPadded(rows []row) bool {
	if len(rows) < 2 || len(rows[0].cells) < 2 {
		return false
	}
	hasPadding := func(c cell) bool { return c.kind == bare && len(strings.Trim(c.text, " ")) < len(c.text) }
	padded := count(rows, func(r row) bool { return slices.ContainsFunc(r.cells, hasPadding) })
	return slices.ContainsFunc(rows[0].cells, hasPadding) && padded > 1 && padded*4 >= len(rows)*3
}

func count[T any](items []T, matches func(T) bool) int {
	n := 0
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}
