package sparksql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// dialect implements sqlgen.Dialect, for plans that have no refusals.
type dialect struct{ gathers func(*plan.Node) }

func (dialect) TypeName(t types.Type) string { return TypeName(t) }

func (d dialect) Gathers(node *plan.Node) { d.gathers(node) }

func (dialect) Template(call *plan.Expr) string {
	template, _ := translate(call)
	return template
}

func (dialect) Literal(e *plan.Expr, items []string) string {
	sql := "NULL"
	switch data := e.Value.(type) {
	case bool:
		return strconv.FormatBool(data)
	case string:
		return Quote(data)
	case float64:
		sql = "'" + strconv.FormatFloat(data, 'g', -1, 64) + "'"
	case int64:
		switch sql = strconv.FormatInt(data, 10); e.Type.Kind {
		case types.Date:
			return time.Unix(data*24*60*60, 0).UTC().Format("DATE '2006-01-02'")
		case types.Datetime, types.Time:
			return "timestamp_micros(" + sql + ")"
		}
	case []*plan.Expr:
		sql = "array(" + strings.Join(items, ", ") + ")"
	}
	return "CAST(" + sql + " AS " + TypeName(e.Type) + ")"
}

// typeNames has the kinds that Spark can hold. An unsigned integer is held in the next wider type,
// a datetime as a timestamp in UTC, and a time as one on the first day of 1970.
var typeNames = map[types.Kind]string{
	types.Null: "INT", types.Boolean: "BOOLEAN",
	types.Int8: "TINYINT", types.Int16: "SMALLINT", types.Int32: "INT", types.Int64: "BIGINT", types.Int128: "DECIMAL(38,0)",
	types.UInt8: "SMALLINT", types.UInt16: "INT", types.UInt32: "BIGINT",
	types.Float32: "FLOAT", types.Float64: "DOUBLE", types.String: "STRING", types.Categorical: "STRING",
	types.Date: "DATE", types.Time: "TIMESTAMP", types.Datetime: "TIMESTAMP", types.Duration: "BIGINT",
}

// lackedKinds are the others.
var lackedKinds = []types.Kind{types.UInt64, types.Enum, types.Binary}

// TypeName returns the type that holds t inside a query.
func TypeName(t types.Type) string { return spellType(t, nil) }

func spellType(t types.Type, instead map[types.Kind]string) string {
	switch t.Kind {
	case types.List:
		return "ARRAY<" + spellType(*t.Elem, instead) + ">"
	case types.Struct:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = Ident(field.Name) + ": " + spellType(field.Type, instead)
		}
		return "STRUCT<" + strings.Join(fields, ", ") + ">"
	case types.Decimal:
		return cmp.Or(instead[t.Kind], fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale))
	case types.Datetime:
		if t.Zone != "" {
			return typeNames[t.Kind]
		}
	}
	return cmp.Or(instead[t.Kind], typeNames[t.Kind])
}

// holds reports whether t is of a kind, or has one inside.
func holds(t types.Type, kind types.Kind) bool {
	return t.Is(kind) || t.Is(types.List) && holds(*t.Elem, kind) ||
		slices.ContainsFunc(t.Fields, func(field types.Column) bool { return holds(field.Type, kind) })
}

// Ident quotes name as an identifier.
func Ident(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// Quote returns text as a literal. A brace is escaped too: it would open a hole of a template, or a variable.
func Quote(text string) string {
	var out strings.Builder
	out.WriteByte('\'')
	for _, r := range text {
		switch {
		case r == '\'' || r == '\\':
			out.WriteString(`\` + string(r))
		case r < ' ' || r == '{':
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String() + "'"
}
