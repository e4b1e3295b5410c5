package connect

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/sqlgen"
)

// stagedInput copies a source's picked columns, in plain spelling, to a file that the engine can read.
func stagedInput(ctx context.Context, source plan.Source, layout *plan.Layout, files []dataFile, scratch string) (Input, error) {
	var t table
	if isJSON(source.Format) {
		t = newJSONTable(source, files, layout.Fields)
	} else {
		g, err := openGrid(source, files)
		if err != nil {
			return Input{}, err
		}
		t = g
	}
	s := &stager{source: source, layout: layout, converters: convertersOf(source, layout)}
	path := filepath.Join(scratch, rand.Text()+".csv")
	err := writeFile(path, func(file io.Writer) error {
		s.out = bufio.NewWriterSize(file, 1<<18)
		if err := eachRow(ctx, t, source.MaxRows, s.add); err != nil {
			return err
		}
		if s.endsInUnseenTotals(files[len(files)-1]) {
			return ErrStale // describing it whole warns of that row
		}
		return s.out.Flush()
	})
	return Input{Table: s.table(path), Paths: []string{path}}, err
}

type stager struct {
	source     plan.Source
	layout     *plan.Layout
	converters []converter
	out        *bufio.Writer
	line       []byte
	longest    int
	// lastLabel is the first value in the latest row.
	lastLabel string
}

// endsInUnseenTotals reports a totals row that a sample could not see, since it cannot skip to the end of such a file.
func (s *stager) endsInUnseenTotals(last dataFile) bool {
	return s.layout.Guessed && !isJSON(s.source.Format) && s.source.SkipFooter == nil && s.source.MaxRows == nil &&
		totalsLabel().MatchString(s.lastLabel) && lastLine(last, *s.layout).firstFilled() < 0
}

func (s *stager) add(at place, cells []cell) error {
	if s.layout.Guessed && s.hasUnforeseen(cells) {
		return ErrStale
	}
	if first := (row{cells: cells}).firstFilled(); first >= 0 {
		s.lastLabel = cells[first].text
	}
	s.line = s.line[:0]
	for _, pick := range s.layout.Picks {
		converter := &s.converters[pick]
		plain, ok := converter.convert(row{cells: cells}.at(pick))
		if !ok && (!converter.Declared || !s.source.IgnoreErrors) {
			return ErrStale
		}
		s.append(plain)
	}
	if s.source.StackSheets != "" {
		s.append(cell{text: at.sheet, kind: quoted})
	}
	if s.source.PathColumn != "" {
		s.append(cell{text: at.file, kind: quoted})
	}
	// The field that is left open keeps a row of one null from being an empty line.
	s.line = append(s.line, '\n')
	s.longest = max(s.longest, len(s.line))
	_, err := s.out.Write(s.line)
	return err
}

// hasUnforeseen reports whether a row has a value in a column that the sample did not show.
func (s *stager) hasUnforeseen(cells []cell) bool {
	if s.source.Columns != nil || s.source.ColumnIndexes != nil || len(cells) <= len(s.layout.Picks) && len(s.layout.Picks) == len(s.converters) {
		return false
	}
	for i, c := range cells {
		if !c.isNull() && !slices.Contains(s.layout.Picks, i) {
			return true
		}
	}
	return false
}

func (s *stager) append(c cell) {
	if c.kind == quoted {
		s.line = append(append(append(s.line, '"'), strings.ReplaceAll(c.text, `"`, `""`)...), '"')
	} else {
		s.line = append(s.line, c.text...)
	}
	s.line = append(s.line, ',')
}

func (s *stager) table(path string) sqlgen.Table {
	var held, columns []string
	for i, pick := range s.layout.Picks {
		t, column := s.layout.Fields[pick].Type, sqlColumn(i)
		sqlType := sqlgen.TypeName(t)
		if t.IsNested() {
			sqlType, column = "VARCHAR", fmt.Sprintf("from_json(%s, %s)", column, sqlgen.Quote(strconv.Quote(sqlType)))
		}
		held, columns = append(held, sqlType), append(columns, column)
	}
	for _, name := range []string{s.source.StackSheets, s.source.PathColumn} {
		if name != "" {
			held, columns = append(held, "VARCHAR"), append(columns, sqlColumn(len(held)))
		}
	}
	return sqlgen.Table{From: readStaged(path, held, s.longest), Columns: columns}
}

// readStaged returns the call that reads a file of ours, whose lines end in an empty field.
func readStaged(path string, sqlTypes []string, longestLine int) string {
	options := `header=false, delim=',', quote='"', escape='"', new_line='\n'`
	if longestLine > maxPlainRecord {
		options += fmt.Sprintf(", max_line_size=%d, buffer_size=%d, parallel=false", 2*longestLine, 4*longestLine)
	}
	return readCSV([]string{path}, append(sqlTypes, "VARCHAR"), options)
}
