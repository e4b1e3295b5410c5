package connect

import (
	"encoding/binary"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/parquet/metadata"

	"headrace/shared/plan"
	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// tailSize covers the footer's length and the closing magic.
const tailSize = 8

// readFooter returns a Parquet file's metadata and where it starts.
func readFooter(file *os.File) (*metadata.FileMetaData, int64, error) {
	tail := make([]byte, tailSize)
	end, err := file.Seek(-tailSize, io.SeekEnd)
	if err == nil {
		_, err = io.ReadFull(file, tail)
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	if err != nil || string(tail[4:]) != parquetMagic || size > end {
		return nil, 0, io.ErrUnexpectedEOF
	}
	footer := make([]byte, size)
	if _, err := file.ReadAt(footer, end-size); err != nil {
		return nil, 0, err
	}
	meta, err := metadata.NewFileMetaData(footer, nil)
	return meta, end - size, err
}

// parquetFields returns a file's columns and how many rows it has.
func parquetFields(file dataFile) (fields []plan.Field, rows int64, err error) {
	opened, err := os.Open(file.path)
	if err != nil {
		return nil, 0, asProblem(err, file.name)
	}
	defer opened.Close()
	damaged := fail("wrong-format", "%q is not a Parquet file, or is cut off or damaged", file.name)
	defer func() {
		if recover() != nil { // the library panics on some malformed footers
			err = damaged
		}
	}()
	meta, _, err := readFooter(opened)
	if err != nil {
		return nil, 0, damaged
	}
	fields, err = fieldsOfParquet(meta, file.name)
	return fields, meta.NumRows, err
}

func (d *description) describeParquet() error {
	layout := &d.layout
	for i, file := range d.files {
		fields, rows, err := parquetFields(file)
		if err != nil {
			return err
		}
		if d.rows += rows; i == 0 {
			layout.Fields = fields
		} else if err := sameFields(fields, layout.Fields, place{file: file.name}, place{file: d.files[0].name}); err != nil {
			return err
		}
	}
	layout.Fields = append(layout.Fields, partitionFields(d.source, d.files, layout.Fields)...)
	if err := d.pick(nil); err != nil {
		return err
	}
	if hasField(layout.Fields, "file_index") && (d.source.PathColumn != "" || layout.Fields[len(layout.Fields)-1].Spelling == partition) {
		return fail("unsupported", `a column named "file_index" cannot be combined with include_file_paths or with partitions`)
	}
	for _, pick := range layout.Picks {
		if field := layout.Fields[pick]; field.Type.Is(types.Unknown) {
			return fail("unsupported", "column %q of %q holds %s, which cannot be read", field.Label(), d.source.Path, field.Spelling).
				hint("leave it out with columns=[...]")
		}
	}
	return nil
}

// sameFields refuses files that the engine would quietly cast to the first one's types.
func sameFields(got, want []plan.Field, at, first place) error {
	find := func(fields []plan.Field, name string) int {
		return slices.IndexFunc(fields, func(f plan.Field) bool { return f.Name == name })
	}
	for _, field := range want {
		other := find(got, field.Name)
		if other < 0 {
			return differentColumns(at, "lacks", field.Column, first)
		}
		if !got[other].Type.Equal(field.Type) || got[other].Spelling != field.Spelling {
			return differentColumns(at, "has another type or unit for", field.Column, first)
		}
	}
	if extra := slices.IndexFunc(got, func(f plan.Field) bool { return find(want, f.Name) < 0 }); extra >= 0 {
		return differentColumns(at, "adds", got[extra].Column, first)
	}
	return nil
}

// hasField ignores letter case, as the engine does when a file's column hides one of its own.
func hasField(fields []plan.Field, name string) bool {
	return slices.ContainsFunc(fields, func(f plan.Field) bool { return strings.EqualFold(f.Name, name) })
}

// partition is the spelling of a field that comes from folders named key=value.
const partition = "partition"

// partitionFields returns the keys that folders name and the files do not hold. As in Polars,
// they count unasked only below a folder that the source names.
func partitionFields(source plan.Source, files []dataFile, stored []plan.Field) []plan.Field {
	base := path.Clean(source.Path) + "/"
	below, isFolder := strings.CutPrefix(files[0].name, base)
	if !or(source.Hive, isFolder || base == "./") {
		return nil
	}
	var fields []plan.Field
	for folder := range strings.SplitSeq(path.Dir(below), "/") {
		key, _, ok := strings.Cut(folder, "=")
		if !ok || slices.ContainsFunc(stored, func(f plan.Field) bool { return f.Name == key }) {
			continue
		}
		values := profile{traits: traits{valid: 1 | booleanReading | isoReading}}
		for _, value := range partitionValues(files, key) {
			values.add(cell{text: value}, place{}, dateFormats(), amountStyle{})
		}
		kind := types.String
		switch {
		case !values.isUniform() || values.respelled || values.timed || values.digits > 0:
		case values.fractional.has(0):
			kind = types.Float64
		case values.valid.has(0):
			kind = types.Int64
		case values.valid&booleanReading != 0:
			kind = types.Boolean
		default:
			kind = types.Date
		}
		fields = append(fields, plan.Field{Column: types.Column{Name: key, Type: types.Of(kind)}, Spelling: partition})
	}
	return fields
}

// partitionValues returns the value of a key for each file, or "" for null.
func partitionValues(files []dataFile, key string) []string {
	return mapped(files, func(file dataFile) string {
		_, rest, _ := strings.Cut("/"+path.Dir(file.name), "/"+key+"=")
		value, _, _ := strings.Cut(rest, "/")
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = unescaped
		}
		return strings.TrimPrefix(value, "__HIVE_DEFAULT_PARTITION__")
	})
}

func parquetInput(source plan.Source, layout *plan.Layout, files []dataFile) Input {
	var table sqlgen.Table
	var stored []string
	for i, field := range layout.Fields {
		if field.Spelling != partition {
			stored = append(stored, sqlColumn(i))
		}
	}
	for _, pick := range layout.Picks {
		field, column := layout.Fields[pick], sqlColumn(pick)
		if field.Spelling == partition {
			column = "nullif(" + perFile(partitionValues(files, field.Name)) + ", '')"
		}
		table.Columns = append(table.Columns, parquetColumn(column, field, source))
	}
	if source.PathColumn != "" {
		table.Columns = append(table.Columns, perFile(fileNames(files)))
	}
	if !hasField(layout.Fields, "file_row_number") && !hasField(layout.Fields, "file_index") {
		table.Position = []string{"file_row_number"}
		if len(files) > 1 {
			table.Position = []string{"file_index", "file_row_number"}
		}
	}
	paths := filePaths(files)
	table.From = fmt.Sprintf("read_parquet(%s, hive_partitioning=false) AS parquet(%s)", pathList(paths), strings.Join(stored, ", "))
	return Input{Table: table, Paths: paths}
}

// parquetColumn converts a column to how a query holds its type.
func parquetColumn(column string, field plan.Field, source plan.Source) string {
	if field.Spelling == entries {
		column = "map_entries(" + column + ")"
	}
	value := column + "::" + sqlgen.TypeName(field.Type)
	exact := value + " IS NOT DISTINCT FROM " + column
	if field.Type.Is(types.Duration) {
		value = column + map[string]string{seconds: " * 1000000", milliseconds: " * 1000", nanoseconds: " // 1000"}[field.Spelling]
		exact = "coalesce(" + column + " % 1000 = 0, true)"
	}
	if field.Spelling != nanoseconds || source.CutNanoseconds {
		return "(" + value + ")"
	}
	return fmt.Sprintf("CASE WHEN %s THEN %s ELSE error('%snanoseconds::' || %s::VARCHAR) END", exact, value, sqlgen.FaultPrefix, column)
}
