package connect

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// ErrTooLarge reports an Arrival that has passed its limit.
var ErrTooLarge = errors.New("there are too many rows")

// Arrival is a file of rows on their way from a database to the engine, spelled as database.Unload says.
type Arrival struct {
	file    *os.File
	out     *bufio.Writer
	left    int64
	rows    int64
	longest int
}

// NewArrival starts a file in dir of at most limit bytes, or of any size if that is negative.
func NewArrival(dir string, limit int64) (*Arrival, error) {
	file, err := os.CreateTemp(dir, "*.csv")
	return &Arrival{file: file, out: bufio.NewWriterSize(file, 1<<18), left: limit}, err
}

// Write takes one row.
func (a *Arrival) Write(row []byte) (int, error) {
	if a.left >= 0 {
		if a.left -= int64(len(row)); a.left < 0 {
			return 0, ErrTooLarge
		}
	}
	a.rows, a.longest = a.rows+1, max(a.longest, len(row))
	return a.out.Write(row)
}

// Close returns how to read the file, which has the picked ones of the columns. The others are null.
func (a *Arrival) Close(columns []types.Column, picks []int) (Input, error) {
	selected, held := make([]string, len(columns)), make([]string, len(picks))
	for i, column := range columns {
		selected[i] = "NULL::" + sqlgen.TypeName(column.Type)
	}
	for i, pick := range picks {
		switch t := columns[pick].Type; {
		case t.Is(types.Binary):
			held[i], selected[pick] = "VARCHAR", "from_hex("+sqlColumn(i)+"[3:])"
		case t.IsNested():
			held[i], selected[pick] = "VARCHAR", sqlColumn(i)+"::JSON::"+sqlgen.TypeName(t)
		default:
			held[i], selected[pick] = sqlgen.TypeName(t), sqlColumn(i)
		}
	}
	path, err := filepath.EvalSymlinks(a.file.Name())
	input := Input{Table: sqlgen.Table{From: readStaged(path, held, a.longest), Columns: selected}, Paths: []string{path}, Rows: a.rows}
	return input, errors.Join(err, a.out.Flush(), a.file.Close())
}

// Departure is a file of rows on their way from the engine to a database.
type Departure struct {
	path    string
	columns []types.Column
}

// NewDeparture names a file in dir.
func NewDeparture(dir string, columns []types.Column) *Departure {
	return &Departure{filepath.Join(dir, rand.Text()+".ndjson"), columns}
}

// Copy returns the statement that fills the file from a compiled query.
func (d *Departure) Copy(query string) string {
	cells := make([]string, len(d.columns))
	for i, column := range d.columns {
		switch value := sqlgen.ResultColumn(i); {
		case column.Type.Is(types.Binary):
			cells[i] = `'\x' || hex(` + value + ")"
		case column.Type.IsNested():
			cells[i] = "to_json(" + value + ")::VARCHAR"
		default:
			cells[i] = value + "::VARCHAR"
		}
	}
	return fmt.Sprintf("COPY (SELECT [%s] AS v FROM (%s)) TO %s (FORMAT json, COMPRESSION none, USE_TMP_FILE false)",
		strings.Join(cells, ", "), query, sqlgen.Quote(d.path))
}

// Rows yields the cells of each row as text, or nil. They are valid until the next row.
func (d *Departure) Rows() iter.Seq2[[]*string, error] {
	return func(yield func([]*string, error) bool) {
		file, err := os.Open(d.path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		lines := bufio.NewReaderSize(file, 1<<18)
		texts, row := make([]string, len(d.columns)), make([]*string, 0, len(d.columns))
		for {
			line, err := lines.ReadString('\n')
			if errors.Is(err, io.EOF) {
				return
			}
			row = row[:0]
			gjson.Get(line, "v").ForEach(func(_, cell gjson.Result) bool {
				at := len(row)
				if texts[at], row = cell.Str, append(row, nil); cell.Type != gjson.Null {
					row[at] = &texts[at]
				}
				return true
			})
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
}
