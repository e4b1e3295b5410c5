package spark

import (
	"context"
	"encoding/json"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// dataType is one of Spark's types: a single member, named after its kind.
type dataType map[string]struct {
	Precision, Scale int
	ElementType      dataType
	Fields           []struct {
		Name     string
		DataType dataType
	}
}

var plainTypes = map[string]types.Type{
	"null": {Kind: types.Null}, "boolean": {Kind: types.Boolean},
	"byte": {Kind: types.Int8}, "short": {Kind: types.Int16}, "integer": {Kind: types.Int32}, "long": {Kind: types.Int64},
	"float": {Kind: types.Float32}, "double": {Kind: types.Float64},
	"string": {Kind: types.String}, "char": {Kind: types.String}, "varChar": {Kind: types.String},
	"date": {Kind: types.Date}, "timestampNtz": {Kind: types.Datetime}, "timestamp": {Kind: types.Datetime, Zone: "UTC"},
}

// ours returns the type that a frame has for it, or else the function that makes text of it.
func (d dataType) ours() (t types.Type, asText string) {
	for kind, detail := range d {
		switch t = plainTypes[kind]; kind {
		case "decimal":
			return types.DecimalOf(detail.Precision, detail.Scale), ""
		case "array":
			if elem, asText := detail.ElementType.ours(); asText == "" {
				return types.ListOf(elem), ""
			}
			return types.Of(types.String), "to_json"
		case "struct":
			for _, field := range detail.Fields {
				member, asText := field.DataType.ours()
				if asText != "" {
					return types.Of(types.String), "to_json"
				}
				t.Kind, t.Fields = types.Struct, append(t.Fields, types.Column{Name: field.Name, Type: member})
			}
		case "map", "variant":
			return types.Of(types.String), "to_json"
		case "binary":
			return types.Of(types.String), "hex"
		}
	}
	if t.Is(types.Unknown) {
		return types.Of(types.String), "string"
	}
	return t, ""
}

// analyze asks one question about a relation, which runs nothing.
func (s *Session) analyze(ctx context.Context, question, from string, more object, answer any) error {
	more["plan"] = object{"root": query("SELECT * FROM " + from)}
	var reply map[string]json.RawMessage
	if err := s.call(ctx, "AnalyzePlan", object{question: more}, &reply); err != nil {
		return err
	}
	return json.Unmarshal(reply[question], answer)
}

// fields returns the columns of Parquet files or of a table.
func (s *Session) fields(ctx context.Context, from string) (fields []plan.Field, err error) {
	var answer struct{ Schema dataType }
	err = s.analyze(ctx, "schema", from, object{}, &answer)
	for _, column := range answer.Schema["struct"].Fields {
		field := plan.Field{Column: types.Column{Name: column.Name}}
		field.Type, field.Spelling = column.DataType.ours()
		fields = append(fields, field)
	}
	return fields, err
}
