package sqlgen

import (
	"strings"

	"headrace/shared/plan"
)

// perList compiles an aggregate over the elements of each row's list, as a correlated subquery.
func (s *scope) perList(e *plan.Expr) value {
	list := s.names(e.Args)[0]
	inner := &compiler{notes: map[*plan.Node]*notes{}, names: s.compiler.names, list: list.sql}
	inner.survey(e.Table, false)
	result := inner.relation(e.Table)
	last := result.query([]string{result.columns[0].sql}, "")
	s.compiler.names = inner.names
	return s.define(value{sql: "(WITH " + strings.Join(inner.tables, ", ") + " " + last + ")", layer: list.layer})
}

func (c *compiler) elements() *relation {
	r := c.scan(Table{From: "(SELECT 1)", Columns: []string{"unnest(" + c.list + ")"}, Position: []string{"generate_subscripts(" + c.list + ", 1)"}})
	r.intact = false
	return r
}
