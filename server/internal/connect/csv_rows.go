package connect

import (
	"bufio"
	"errors"
	"io"
	"strings"
)

const (
	// maxRecord bounds the text of one row, so that a stray quote cannot swallow a huge file.
	maxRecord = 64 << 20
	// maxPlainRecord stays below the longest line that the engine reads unasked.
	maxPlainRecord = 1 << 20
)

// dialect is how a text is cut into cells.
type dialect struct {
	separator, quote, comment string
	trim                      bool
}

// csvRows cuts delimited text into rows. encoding/csv cannot serve: it does not tell "" from
// an absent value, hides empty lines, rewrites line ends within quotes and has one quote character.
type csvRows struct {
	*textFile
	dialect
	lines     *bufio.Scanner
	line      int
	skipLines int
	lineEnd   string // of the first row
	cells     []cell
	irregular bool
}

func newCSVRows(text *textFile, d dialect, skipLines int) *csvRows {
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 32<<10), maxRecord)
	lines.Split(splitLine)
	return &csvRows{textFile: text, dialect: d, lines: lines, skipLines: skipLines}
}

// splitLine yields lines with their ends, which are LF, CRLF or CR.
func splitLine(data []byte, atEOF bool) (int, []byte, error) {
	for i, b := range data {
		switch {
		case b > '\r' || b != '\n' && b != '\r':
		case b == '\r' && i+1 < len(data) && data[i+1] == '\n':
			return i + 2, data[:i+2], nil
		case b == '\n' || i+1 < len(data):
			return i + 1, data[:i+1], nil
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (r *csvRows) plain() bool {
	return !r.irregular && !r.decoded && !r.trim && r.comment == "" && r.skipLines == 0 && r.lineEnd != "\r"
}

// readLine returns the next line and its end.
func (r *csvRows) readLine() (line, end string, err error) {
	more := r.lines.Scan()
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return "", "", fail("line-too-long", "%s is longer than %s MB", r.at(r.line+1), maxRecord>>20)
	case err != nil:
		return "", "", asProblem(err, r.name)
	case !more:
		return "", "", io.EOF
	}
	r.line++
	whole := r.lines.Text()
	if !r.valid(whole) {
		return "", "", r.badEncoding(r.line)
	}
	if r.line == 1 && strings.ContainsRune(whole, 0) {
		return "", "", fail("bad-encoding", "%q has zero bytes, so it is not UTF-8 text", r.name).
			offer("encoding", `"utf-16"`, "if it was saved as Unicode text")
	}
	r.irregular = r.irregular || len(whole) > maxPlainRecord
	line = strings.TrimSuffix(strings.TrimSuffix(whole, "\n"), "\r")
	return line, whole[len(line):], nil
}

func (r *csvRows) at(line int) place { return place{file: r.name, line: line} }

func (r *csvRows) next() (row, error) {
	rest, end, err := r.readLine()
	for err == nil && (r.line <= r.skipLines || r.comment != "" && strings.HasPrefix(rest, r.comment)) {
		rest, end, err = r.readLine()
	}
	if err != nil {
		return row{}, err
	}
	start := r.line
	r.cells = r.cells[:0]
	for more := true; more; {
		var next cell
		if r.trim {
			rest = strings.TrimLeft(rest, " ")
		}
		if r.quote != "" && strings.HasPrefix(rest, r.quote) {
			if next, rest, end, err = r.quotedCell(rest[len(r.quote):], end); err != nil {
				return row{}, err
			}
			rest, more = strings.CutPrefix(rest, r.separator)
		} else {
			next.text, rest, more = strings.Cut(rest, r.separator)
			if r.trim {
				next.text = strings.TrimRight(next.text, " ")
			}
			// The engine would take a quote after a space as an opening one.
			r.irregular = r.irregular || strings.HasPrefix(next.text, " ") && strings.Contains(next.text, r.quote)
		}
		r.cells = append(r.cells, next)
	}
	if r.lineEnd == "" {
		r.lineEnd = end
	}
	r.irregular = r.irregular || end != r.lineEnd && end != ""
	return row{line: start, cells: r.cells}, nil
}

// quotedCell reads from after an opening quote, over as many lines as it takes.
// It returns what is left of the last of them, and that line's end.
func (r *csvRows) quotedCell(rest, end string) (found cell, left, lastEnd string, err error) {
	start := r.line
	var text strings.Builder
	for {
		before, after, closed := strings.Cut(rest, r.quote)
		text.WriteString(before)
		if !closed {
			text.WriteString(end)
			rest, end, err = r.readLine()
			if errors.Is(err, io.EOF) || text.Len() > maxRecord {
				err = r.badQuote(start, "is never closed")
			}
			if err != nil {
				return cell{}, "", "", err
			}
			continue
		}
		var doubled bool
		if rest, doubled = strings.CutPrefix(after, r.quote); !doubled {
			break
		}
		text.WriteString(r.quote)
	}
	r.irregular = r.irregular || text.Len() > maxPlainRecord
	if r.separator != " " && strings.HasPrefix(rest, " ") {
		rest, r.irregular = strings.TrimLeft(rest, " "), true
	}
	if rest != "" && !strings.HasPrefix(rest, r.separator) {
		return cell{}, "", "", r.badQuote(start, "closes before the field ends")
	}
	return cell{text: text.String(), kind: quoted}, rest, end, nil
}

func (r *csvRows) badQuote(line int, fault string) *problem {
	return fail("bad-quote", "%s has a quote that %s", r.at(line), fault).
		hint("write a quote inside a quoted field twice").offer("quote_char", "None", "to read quotes as text")
}
