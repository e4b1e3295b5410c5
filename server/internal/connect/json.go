package connect

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// jsonTable reads objects, from an array or one after another, as rows with a cell for each key met so far.
type jsonTable struct {
	source plan.Source
	files  []dataFile
	keys   []string
	index  map[string]int
	cells  []cell
}

func newJSONTable(source plan.Source, files []dataFile, known []plan.Field) *jsonTable {
	t := &jsonTable{source: source, files: files, index: map[string]int{}}
	for _, field := range known {
		t.column(field.Name)
	}
	return t
}

func (t *jsonTable) column(key string) int {
	at, ok := t.index[key]
	if !ok {
		key, at = strings.Clone(key), len(t.keys)
		t.index[key], t.keys, t.cells = at, append(t.keys, key), append(t.cells, cell{})
	}
	return at
}

func (t *jsonTable) each(visit visitor) error {
	for _, file := range t.files {
		if err := t.readFile(file, visit); err != nil {
			return err
		}
	}
	return nil
}

func (t *jsonTable) readFile(file dataFile, visit visitor) error {
	text, err := openText(file, t.source.Encoding)
	if err != nil {
		return asProblem(err, file.name)
	}
	defer text.Close()
	values := newJSONValues(text)
	for {
		value, at, err := values.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := t.split(value, at); err != nil {
			return err
		}
		if err := visit(at, t.cells); err != nil {
			return err
		}
	}
}

// split spreads an object over the cells.
func (t *jsonTable) split(value gjson.Result, at place) error {
	if !value.IsObject() && value.Type != gjson.Null {
		return fail("bad-json", "%s holds a value that is not an object, so it has no columns", at)
	}
	clear(t.cells)
	if value.IsObject() {
		value.ForEach(func(key, member gjson.Result) bool {
			if _, known := t.index[key.Str]; known || t.source.Schema == nil {
				column := t.column(key.Str)
				t.cells[column] = jsonCell(member)
			}
			return true
		})
	}
	if len(t.keys) > maxColumns {
		return fail("too-many-columns", "%s has more than %s different keys", at, maxColumns)
	}
	return nil
}

func jsonCell(value gjson.Result) cell {
	switch value.Type {
	case gjson.Null:
		return cell{}
	case gjson.String:
		return cell{text: value.Str, kind: quoted}
	case gjson.JSON:
		return cell{text: value.Raw, kind: nested}
	default:
		return cell{text: value.Raw, kind: native}
	}
}

// jsonValues yields a file's values, or the elements of its array, without holding the whole file.
type jsonValues struct {
	text    *textFile
	decoder *json.Decoder
	raw     json.RawMessage
	started bool
	inArray bool

	unread bytes.Buffer // what the decoder has taken in beyond offset
	offset int64
	line   int
}

func newJSONValues(text *textFile) *jsonValues {
	v := &jsonValues{text: text, line: 1}
	v.decoder = json.NewDecoder(io.TeeReader(bufio.NewReaderSize(text, 64<<10), &v.unread))
	return v
}

// here returns the place of the next value.
func (v *jsonValues) here() place {
	passed := v.unread.Next(int(v.decoder.InputOffset() - v.offset))
	v.offset += int64(len(passed))
	v.line += bytes.Count(passed, []byte("\n"))
	ahead := v.unread.Bytes()
	gap := ahead[:len(ahead)-len(bytes.TrimLeft(ahead, ", \t\r\n"))]
	return place{file: v.text.name, line: v.line + bytes.Count(gap, []byte("\n"))}
}

func (v *jsonValues) next() (gjson.Result, place, error) {
	more := v.decoder.More()
	at := v.here()
	opens := !v.started && bytes.HasPrefix(bytes.TrimSpace(v.unread.Bytes()), []byte("["))
	v.started = true
	var err error
	if opens || v.inArray && !more {
		if _, err = v.decoder.Token(); err == nil {
			v.inArray = opens
			return v.next()
		}
	} else {
		err = v.decoder.Decode(&v.raw)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return gjson.Result{}, at, fail("bad-json", "the value at %s is not valid JSON: %s", at, excerpt(syntax.Error()))
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) && v.inArray {
		return gjson.Result{}, at, fail("bad-json", "the JSON at %s is cut off", at)
	}
	value := string(v.raw)
	if err == nil && !v.text.valid(value) {
		err = v.text.badEncoding(at.line)
	}
	return gjson.Parse(value), at, err
}

func (d *description) describeJSON(ctx context.Context) error {
	layout := &d.layout
	layout.Decimal = plainNumbers.decimal
	for _, column := range d.source.Schema {
		layout.Fields = append(layout.Fields, plan.Field{Column: column, Declared: true})
	}
	t := newJSONTable(d.source, d.files, layout.Fields)
	var shapes []shape
	err := d.sample(ctx, t, func(_ place, cells []cell) error {
		shapes = append(shapes, make([]shape, len(cells)-len(shapes))...)
		for i, c := range cells {
			shapes[i].add(c, 0)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if d.source.Schema == nil {
		for _, column := range columnsOfKeys(t.keys, shapes, int(d.rows)) {
			layout.Fields = append(layout.Fields, plan.Field{Column: column, Empty: column.Type.Is(types.Null)})
		}
	}
	if err := d.pick(nil); err != nil {
		return err
	}
	d.declare()
	for _, pick := range layout.Picks {
		if field := layout.Fields[pick]; !field.Declared && isText(field.Type) && shapes[pick].natives*2 >= shapes[pick].present {
			d.warn(warn("mixed-column", "column %q is read as text because its values differ in type", field.Label()).
				hint("give its type in schema_overrides, with ignore_errors=True to make the rest null"))
		}
	}
	if at := slices.IndexFunc(layout.Fields, func(f plan.Field) bool { return f.Type.Is(types.Duration, types.Binary) }); at >= 0 {
		return fail("unsupported", "column %q cannot be read as %s", layout.Fields[at].Label(), layout.Fields[at].Type).blame("schema_overrides")
	}
	return d.checkDeclared(ctx, t)
}
