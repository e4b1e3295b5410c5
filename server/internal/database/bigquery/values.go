package bigquery

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	api "google.golang.org/api/bigquery/v2"

	"headrace/server/internal/database"
)

const repeated = "REPEATED"

func columnsOf(schema *api.TableSchema) []database.TableColumn {
	columns := []database.TableColumn{}
	for _, field := range cmp.Or(schema, &api.TableSchema{}).Fields {
		column := database.TableColumn{Name: field.Name, Type: field.Type, Nullable: field.Mode != "REQUIRED"}
		if field.Mode == repeated {
			column.Type = "ARRAY<" + field.Type + ">"
		}
		columns = append(columns, column)
	}
	return columns
}

func parameters(args []database.Arg) []*api.QueryParameter {
	var all []*api.QueryParameter
	for _, arg := range args {
		value := gjson.ParseBytes(arg.Value)
		all = append(all, &api.QueryParameter{
			Name: arg.Name, ParameterType: parameterType(strings.ToUpper(arg.Type), value), ParameterValue: parameterValue(strings.ToUpper(arg.Type), value),
		})
	}
	return all
}

// parameterType is the declared type, or else the value's own.
func parameterType(declared string, value gjson.Result) *api.QueryParameterType {
	if element, isArray := strings.CutSuffix(declared, "[]"); isArray || value.IsArray() && declared == "" {
		return &api.QueryParameterType{Type: "ARRAY", ArrayType: parameterType(element, value.Get("0"))}
	}
	own := "STRING"
	switch value.Type {
	case gjson.True, gjson.False:
		own = "BOOL"
	case gjson.Number:
		if own = "INT64"; strings.ContainsAny(value.Raw, ".eE") {
			own = "FLOAT64"
		}
	}
	aliases := map[string]string{"INT": "INT64", "INTEGER": "INT64", "FLOAT": "FLOAT64", "BOOLEAN": "BOOL", "TEXT": "STRING"}
	return &api.QueryParameterType{Type: cmp.Or(aliases[declared], declared, own)}
}

func parameterValue(declared string, value gjson.Result) *api.QueryParameterValue {
	bound := &api.QueryParameterValue{Value: value.Raw, ForceSendFields: []string{"Value"}}
	switch {
	case value.Type == gjson.Null:
		return &api.QueryParameterValue{NullFields: []string{"Value"}}
	case declared == "JSON":
	case value.IsArray():
		bound = &api.QueryParameterValue{}
		for _, item := range value.Array() {
			bound.ArrayValues = append(bound.ArrayValues, parameterValue("", item))
		}
	case value.Type == gjson.String:
		bound.Value = value.Str
	}
	return bound
}

func object(schema *api.TableSchema, row *api.TableRow) (json.RawMessage, error) {
	encoded, err := json.Marshal(row) // nested records are left undecoded by the client, so all are read as JSON
	if err != nil {
		return nil, err
	}
	return record(cmp.Or(schema, &api.TableSchema{}).Fields, gjson.ParseBytes(encoded))
}

func record(fields []*api.TableFieldSchema, row gjson.Result) (_ json.RawMessage, err error) {
	names, values := make([]string, len(fields)), make([]any, len(fields))
	for i, field := range fields {
		names[i] = field.Name
		if values[i], err = valueOf(field, row.Get("f."+strconv.Itoa(i)+".v")); err != nil {
			return nil, err
		}
	}
	return database.Object(names, values)
}

func valueOf(field *api.TableFieldSchema, cell gjson.Result) (_ any, err error) {
	switch {
	case cell.Type == gjson.Null:
		return json.RawMessage("null"), nil
	case cell.IsArray():
		items := make([]any, len(cell.Array()))
		for i, item := range cell.Array() {
			if items[i], err = valueOf(field, item.Get("v")); err != nil {
				return nil, err
			}
		}
		return items, nil
	case cell.IsObject():
		return record(field.Fields, cell)
	}
	switch field.Type {
	case "INTEGER", "INT64", "FLOAT", "FLOAT64", "NUMERIC", "BIGNUMERIC", "BOOLEAN", "BOOL", "JSON":
		return database.Verbatim(cell.Str), nil
	case "TIMESTAMP":
		return time.UnixMicro(cell.Int()).UTC().Format(time.RFC3339Nano), nil
	default:
		return cell.Str, nil
	}
}
