package sqlgen

import (
	"math"
	"strconv"
	"strings"
	"time"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// literal spells a constant with its type, since SQL would read 1.1 as a decimal and 1 as 32 bits.
func (c *compiler) literal(e *plan.Expr) value {
	list, _ := e.Value.([]*plan.Expr)
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = c.constant(item)
	}
	if c.partitioned() {
		return named(c.options.Dialect.Literal(e, items))
	}
	sql := "NULL"
	switch data := e.Value.(type) {
	case bool:
		return named(strconv.FormatBool(data))
	case string:
		sql = Quote(data)
	case float64:
		sql = "'" + strconv.FormatFloat(data, 'g', -1, 64) + "'"
		if math.IsInf(data, 1) {
			sql = "'inf'"
		}
	case int64:
		sql = integer(data, e.Type)
	case []*plan.Expr:
		sql = "[" + strings.Join(items, ", ") + "]"
	}
	return named(sql + "::" + TypeName(e.Type))
}

func integer(n int64, t types.Type) string {
	switch {
	case t.Is(types.Date):
		return time.Unix(n*24*60*60, 0).UTC().Format("'2006-01-02'")
	case t.Is(types.Datetime, types.Time):
		return "make_timestamp(" + strconv.FormatInt(n, 10) + "::BIGINT)"
	case n < 0:
		return "(" + strconv.FormatInt(n, 10) + ")"
	default:
		return strconv.FormatInt(n, 10)
	}
}

// constant spells an expression that refers to no column.
func (c *compiler) constant(e *plan.Expr) string {
	if e.Form == plan.Literal {
		return c.literal(e).sql
	}
	alone := (&relation{compiler: &compiler{options: c.options}}).newScope(nil, nil)
	alone.inline = true
	return alone.value(e).sql
}
