package connect

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"

	"headrace/shared/sqlgen"
	"headrace/shared/types"
)

// quickEncoding gives up early on a dictionary for a column with many distinct values,
// and leaves out Bloom filters, as Polars does.
const quickEncoding = "DICTIONARY_SIZE_LIMIT 4096, WRITE_BLOOM_FILTER false"

func (o *Output) prepareParquet() error {
	o.selected = named(o.selectEach(parquetValue), o.sqlNames(o.namesFitSQL()))
	o.options = []string{"FORMAT parquet", "COMPRESSION " + sqlgen.Quote(cmp.Or(o.target.Compression, "zstd")), quickEncoding}
	if !slices.ContainsFunc(o.columns, needsArrowSchema) {
		return nil
	}
	encoded, err := arrowSchema(o.columns)
	o.options = append(o.options, fmt.Sprintf("KV_METADATA {'%s': '%s'}", arrowSchemaKey, encoded))
	return err
}

func needsArrowSchema(column types.Column) bool {
	t := column.Type
	return t.Is(types.Duration, types.Categorical) || t.Zone != "" ||
		t.Is(types.List) && needsArrowSchema(types.Column{Type: *t.Elem}) || slices.ContainsFunc(t.Fields, needsArrowSchema)
}

func parquetValue(column string, t types.Type) string {
	switch {
	case t.Zone != "":
		return column + "::TIMESTAMPTZ"
	case t.Is(types.Int128): // the engine would write a rounded float
		return column + "::DECIMAL(38,0)"
	case t.IsNested():
		// If the engine can prove that there is no null it marks the column as required. That
		// contradicts our Arrow schema, and Polars then reads every element as null.
		return "CASE WHEN random() < 2 THEN " + column + " END"
	default:
		return column
	}
}

// renameParquetColumns rewrites the footer of a file that was written with stand-ins for its columns' names.
func renameParquetColumns(ctx context.Context, path string, columns []types.Column) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	meta, start, err := readFooter(file)
	if err != nil {
		return err
	}
	names := map[string]string{}
	elements := meta.GetSchema()[1:] // depth first, below the root
	for i, column := range columns {
		names[sqlColumn(i)], elements[0].Name = column.Name, column.Name
		for left := int32(1); left > 0; elements = elements[1:] {
			left += elements[0].GetNumChildren() - 1
		}
	}
	for _, group := range meta.RowGroups {
		for _, chunk := range group.Columns {
			chunk.MetaData.PathInSchema[0] = names[chunk.MetaData.PathInSchema[0]]
		}
	}
	footer, err := meta.Serialize(ctx)
	if err != nil {
		return err
	}
	footer = append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), parquetMagic...)
	_, err = file.WriteAt(footer, start)
	return errors.Join(err, file.Truncate(start+int64(len(footer))))
}
