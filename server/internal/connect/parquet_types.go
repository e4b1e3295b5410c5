package connect

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// arrowSchemaKey is where writers keep what Parquet's own types cannot say: zones, durations and categoricals.
const arrowSchemaKey = "ARROW:schema"

// The spellings of fields that are not stored in microseconds, as Arrow names the units.
const (
	seconds      = "s"
	milliseconds = "ms"
	nanoseconds  = "ns"
)

// The units that Polars gives what is stored in these.
var (
	parquetUnits = map[schema.TimeUnitType]string{schema.TimeUnitMillis: milliseconds, schema.TimeUnitNanos: nanoseconds}
	arrowUnits   = map[arrow.TimeUnit]string{arrow.Second: milliseconds, arrow.Millisecond: milliseconds, arrow.Nanosecond: nanoseconds}
)

// entries is the spelling of a map, which is read as a list of keys and values.
const entries = "entries"

func fieldsOfParquet(meta *metadata.FileMetaData, name string) ([]plan.Field, error) {
	root := meta.Schema.Root()
	hints, err := arrowFields(meta)
	if err != nil && hasInt128(meta.Schema) {
		return nil, fail("unsupported", "%q has an Int128 column in Polars' own layout, which cannot be read", name).
			hint("cast it to Decimal or Int64 before writing the file")
	}
	fields := make([]plan.Field, root.NumFields())
	for i := range fields {
		var hint arrow.DataType
		if len(hints) == len(fields) {
			hint = hints[i].Type
		}
		var reader typeReader
		fields[i].Name, fields[i].Type = root.Field(i).Name(), reader.typeOf(root.Field(i), hint)
		fields[i].Spelling, fields[i].FromData = reader.unit, looksPersonal(fields[i].Name)
		if reader.unsupported != "" {
			fields[i].Type, fields[i].Spelling = types.Type{}, reader.unsupported
		}
	}
	return fields, nil
}

// hasInt128 reports whether there is a column of 16 bytes with no stated meaning.
func hasInt128(columns *schema.Schema) bool {
	for _, column := range columns.Columns() {
		if column.TypeLength() == 16 && column.LogicalType().IsNone() {
			return true
		}
	}
	return false
}

func arrowFields(meta *metadata.FileMetaData) ([]arrow.Field, error) {
	encoded := meta.KeyValueMetadata().FindValue(arrowSchemaKey)
	if encoded == nil {
		return nil, nil
	}
	reader, err := ipc.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(*encoded)))
	if err != nil {
		return nil, err
	}
	defer reader.Release()
	return reader.Schema().Fields(), nil
}

// typeReader works out the type of one column, and notes what it meets on the way.
type typeReader struct {
	unit        string
	unsupported string
	depth       int
}

func (r *typeReader) typeOf(node schema.Node, hint arrow.DataType) types.Type {
	if node.RepetitionType() == parquet.Repetitions.Repeated {
		return types.ListOf(r.elementType(node, childHint(hint, 0)))
	}
	return r.elementType(node, hint)
}

// elementType is typeOf for one occurrence of a node.
func (r *typeReader) elementType(node schema.Node, hint arrow.DataType) types.Type {
	if leaf, ok := node.(*schema.PrimitiveNode); ok {
		return r.leafType(leaf, hint)
	}
	group, _ := node.(*schema.GroupNode)
	r.depth++
	switch group.LogicalType().(type) {
	case schema.ListLogicalType:
		// Older writers put the element directly where the standard has a wrapper.
		if wrapper, ok := group.Field(0).(*schema.GroupNode); ok && wrapper.NumFields() == 1 && wrapper.Name() != "array" {
			return types.ListOf(r.typeOf(wrapper.Field(0), childHint(hint, 0)))
		}
		return r.typeOf(group.Field(0), hint)
	case schema.MapLogicalType:
		outermost := r.depth == 1
		t := r.typeOf(group.Field(0), hint)
		if !outermost || r.unit == nanoseconds {
			r.unsupported = "maps within other values, or of nanoseconds"
		}
		r.unit = entries
		return t
	case schema.VariantLogicalType:
		r.unsupported = "variants"
	}
	fields := make([]types.Column, group.NumFields())
	for i := range fields {
		fields[i] = types.Column{Name: group.Field(i).Name(), Type: r.typeOf(group.Field(i), childHint(hint, i))}
	}
	if !fitsStruct(fields) {
		r.unsupported = "a struct whose field names are empty or differ only in letter case"
	}
	return types.Type{Kind: types.Struct, Fields: fields}
}

func childHint(hint arrow.DataType, index int) arrow.DataType {
	if nested, ok := hint.(arrow.NestedType); ok && index < nested.NumFields() {
		return nested.Fields()[index].Type
	}
	return nil
}

var physicalKinds = map[parquet.Type]types.Kind{
	parquet.Types.Boolean: types.Boolean, parquet.Types.Int32: types.Int32, parquet.Types.Int64: types.Int64,
	parquet.Types.Int96: types.Datetime, parquet.Types.Float: types.Float32, parquet.Types.Double: types.Float64,
	parquet.Types.ByteArray: types.Binary, parquet.Types.FixedLenByteArray: types.Binary,
}

func (r *typeReader) leafType(leaf *schema.PrimitiveNode, hint arrow.DataType) types.Type {
	if duration, ok := hint.(*arrow.DurationType); ok {
		if r.unit = duration.Unit.String(); r.depth > 0 && duration.Unit != arrow.Microsecond {
			r.unsupported = "nested durations that are not in microseconds"
		}
		return types.Type{Kind: types.Duration, Unit: arrowUnits[duration.Unit]}
	}
	if temporal, ok := leaf.LogicalType().(schema.TemporalLogicalType); ok && temporal.TimeUnit() == schema.TimeUnitNanos {
		r.unit = nanoseconds
	}
	switch logical := leaf.LogicalType().(type) {
	case schema.StringLogicalType, schema.EnumLogicalType, schema.JSONLogicalType, schema.UUIDLogicalType:
		if _, ok := hint.(*arrow.DictionaryType); ok {
			return types.Of(types.Categorical)
		}
		return types.Of(types.String)
	case schema.IntLogicalType:
		return integerType(int(logical.BitWidth()), logical.IsSigned())
	case schema.DecimalLogicalType:
		if logical.Precision() > types.MaxPrecision {
			r.unsupported = "decimals of more than 38 digits"
		}
		return types.DecimalOf(int(logical.Precision()), int(logical.Scale()))
	case schema.DateLogicalType:
		return types.Of(types.Date)
	case schema.TimeLogicalType:
		return types.Of(types.Time)
	case schema.TimestampLogicalType:
		t := types.Type{Kind: types.Datetime, Unit: parquetUnits[logical.TimeUnit()]}
		if stamp, ok := hint.(*arrow.TimestampType); ok {
			t.Zone = zoneName(stamp.TimeZone)
		} else if logical.IsAdjustedToUTC() && !logical.IsFromConvertedType() {
			t.Zone = "UTC"
		}
		return t
	case schema.Float16LogicalType:
		return types.Of(types.Float32)
	case schema.NullLogicalType:
		return types.Of(types.Null)
	case schema.IntervalLogicalType:
		r.unsupported = "intervals of months and days"
	}
	return types.Of(physicalKinds[leaf.PhysicalType()])
}

// zoneName names a fixed offset as Polars does. One with no name becomes UTC, which keeps the moments.
func zoneName(zone string) string {
	offset, err := time.Parse("-07:00", zone)
	if err != nil {
		return zone
	}
	if _, seconds := offset.Zone(); seconds != 0 && seconds%3600 == 0 {
		return fmt.Sprintf("Etc/GMT%+d", -seconds/3600)
	}
	return "UTC"
}

func integerType(bits int, signed bool) types.Type {
	for _, kind := range types.Kinds {
		if t := types.Of(kind); t.IsInteger() && t.Bits() == bits && t.IsSigned() == signed {
			return t
		}
	}
	return types.Of(types.Int64)
}

var arrowTypes = map[types.Kind]arrow.DataType{
	types.Null: arrow.Null, types.Boolean: arrow.FixedWidthTypes.Boolean,
	types.Int8: arrow.PrimitiveTypes.Int8, types.Int16: arrow.PrimitiveTypes.Int16,
	types.Int32: arrow.PrimitiveTypes.Int32, types.Int64: arrow.PrimitiveTypes.Int64,
	types.UInt8: arrow.PrimitiveTypes.Uint8, types.UInt16: arrow.PrimitiveTypes.Uint16,
	types.UInt32: arrow.PrimitiveTypes.Uint32, types.UInt64: arrow.PrimitiveTypes.Uint64,
	types.Float32: arrow.PrimitiveTypes.Float32, types.Float64: arrow.PrimitiveTypes.Float64,
	types.String: arrow.BinaryTypes.LargeString, types.Binary: arrow.BinaryTypes.LargeBinary,
	types.Categorical: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Uint32, ValueType: arrow.BinaryTypes.LargeString},
	types.Int128:      &arrow.Decimal128Type{Precision: types.MaxPrecision},
	types.Date:        arrow.FixedWidthTypes.Date32, types.Time: arrow.FixedWidthTypes.Time64us,
	types.Duration: arrow.FixedWidthTypes.Duration_us,
}

func arrowType(t types.Type) arrow.DataType {
	switch t.Kind {
	case types.List:
		return arrow.LargeListOf(arrowType(*t.Elem))
	case types.Struct:
		return arrow.StructOf(mapped(t.Fields, arrowField)...)
	case types.Decimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case types.Datetime:
		return &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: t.Zone}
	default:
		return arrowTypes[t.Kind]
	}
}

func arrowField(column types.Column) arrow.Field {
	return arrow.Field{Name: column.Name, Type: arrowType(column.Type), Nullable: true}
}

// arrowSchema returns the value of arrowSchemaKey for a file with these columns.
func arrowSchema(columns []types.Column) (string, error) {
	var encoded bytes.Buffer
	err := ipc.NewWriter(&encoded, ipc.WithSchema(arrow.NewSchema(mapped(columns, arrowField), nil))).Close()
	return base64.StdEncoding.EncodeToString(encoded.Bytes()), err
}
