package sqlgen

import (
	"strconv"
	"strings"

	"headrace/shared/plan"
)

// maxLayers bounds how far columns that are no longer needed are carried along, which slows planning.
const maxLayers = 8

func (r *relation) project(op *plan.Project, ordered bool) {
	reorders := false
	for rows := op.Rows; rows != nil; rows = rows.Parent {
		reorders = reorders || rows.Keep == nil
	}
	if reorders {
		r.pin()
		r.intact = false
	}
	s := r.scope(ordered, op.Exprs...)
	columns := make([]value, len(op.Exprs))
	for i, e := range op.Exprs {
		if e.Form != plan.Column {
			columns[i] = s.value(e)
		}
	}
	kept := s.rowsOf(op.Rows)
	for i, e := range op.Exprs {
		if e.Form == plan.Column { // passed on as it is, even if still pending
			columns[i] = r.columns[e.Index]
		}
	}
	r.columns, r.order = columns, kept.order
	if kept.mask != nil {
		r.settle(" WHERE " + kept.mask.sql)
	} else if len(r.layers) >= maxLayers {
		r.settle("")
	}
}

func (r *relation) filter(keep *plan.Expr, ordered bool) {
	r.settle(" WHERE " + r.scope(ordered, keep).value(keep).sql)
}

func (r *relation) sort(keys []plan.SortKey, keepTies bool) {
	if keepTies {
		r.remember()
	}
	by := r.scope(keepTies, keyExprs(keys)...).keys(keys)
	if keepTies {
		by = append(by, r.order...)
	}
	r.order, r.intact, r.total = by, false, r.total && keepTies
}

func (r *relation) reverse() {
	r.pin()
	r.order, r.intact = reversed(r.order), false
}

func (r *relation) slice(op *plan.Slice) {
	offset, length := op.Offset, op.Length
	if offset < 0 {
		// Counting from the end is counting from the start of the reverse.
		if length < 0 || length > -offset {
			length = -offset
		}
		r.reverse()
		r.slice(&plan.Slice{Offset: -offset - length, Length: length})
		r.reverse()
		return
	}
	if r.partitioned() {
		r.slicePartitions(offset, length)
		return
	}
	clauses := r.orderBy()
	if length >= 0 {
		clauses += " LIMIT " + strconv.FormatInt(length, 10)
	}
	if offset > 0 {
		clauses += " OFFSET " + strconv.FormatInt(offset, 10)
	}
	r.settle(clauses)
	r.intact = true
}

func (r *relation) distinct(op *plan.Distinct, byOrder, ordered bool) {
	if byOrder {
		r.pin()
	}
	r.intact = false
	keys := make([]*plan.Expr, len(op.Keys))
	for i, index := range op.Keys {
		keys[i] = &plan.Expr{Form: plan.Column, Index: index}
	}
	groups := sqlList(r.newScope(nil, nil).names(keys))
	test := "row_number() OVER (PARTITION BY " + groups + ") = 1"
	switch {
	case op.Keep == "none":
		test = "count(*) OVER (PARTITION BY " + groups + ") = 1"
	case byOrder:
		test = "row_number() OVER (PARTITION BY " + groups + " ORDER BY " + orderList(r.order, op.Keep == "last") + ") = 1"
	case r.partitioned(): // where a window must have an order
		test = "row_number() OVER (PARTITION BY " + groups + " ORDER BY " + groups + ") = 1"
	}
	if !byOrder || !ordered {
		r.order, r.total = nil, false
	}
	if r.partitioned() {
		r.keepWhere(test)
		return
	}
	r.settle(" QUALIFY " + test)
}

func sqlList(values []value) string {
	terms := make([]string, len(values))
	for i, v := range values {
		terms[i] = v.sql
	}
	return strings.Join(terms, ", ")
}

func (r *relation) explode(op *plan.Explode) {
	if r.partitioned() {
		r.explodePartitions(op)
		return
	}
	var list string
	for _, index := range op.Columns {
		list = r.column(index).sql
		kept := list
		if !op.DropEmpty {
			kept = "CASE WHEN len(" + list + ") = 0 THEN [NULL] ELSE " + kept + " END"
		}
		if !op.DropNulls {
			kept = "coalesce(" + kept + ", [NULL])"
		}
		list = kept
		r.columns[index] = value{sql: "unnest(" + list + ")"}
	}
	if r.intact {
		r.order, r.total = nil, false
	} else if len(r.order) > 0 {
		r.order = append(r.order, key{value: value{sql: "generate_subscripts(" + list + ", 1)"}, ordinal: true})
	}
	r.settle("")
}

func (r *relation) aggregate(op *plan.Aggregate, ordered bool) *relation {
	byAppearance := ordered && op.KeepOrder && len(op.Keys) > 0
	if byAppearance || usesOrder(op.Keys...) || usesOrder(op.Values...) {
		r.pin()
	}
	keys := r.newScope(nil, r.order).names(op.Keys)
	each := r.newScope(keys, r.order)
	each.grouped = true

	result := &relation{compiler: r.compiler, intact: len(keys) == 0}
	after := result.newScope(nil, nil)
	var items []string
	add := func(v value) value {
		name := r.fresh("c")
		items = append(items, v.sql+" AS "+name)
		return named(name)
	}
	var gather func(e *plan.Expr)
	seen := map[*plan.Expr]bool{}
	gather = func(e *plan.Expr) {
		if seen[e] {
			return
		}
		seen[e] = true
		if e.Form == plan.AggCall {
			after.values[e] = add(each.call(e))
			return
		}
		for _, arg := range e.Args {
			gather(arg)
		}
	}
	byKeys := ordered && !byAppearance && (!r.partitioned() || r.ordersFully(r.node.Inputs[0]))
	for _, by := range keys {
		column := add(by)
		result.columns = append(result.columns, column)
		if byKeys { // any order would do, but this one is the same in every run
			result.order, result.total = append(result.order, key{value: column}), true
		}
	}
	for _, e := range op.Values {
		gather(e)
	}
	if byAppearance {
		across := r.newScope(nil, r.order)
		across.grouped = true
		first := across.call(&plan.Expr{Form: plan.AggCall, SQL: "min({position})"})
		result.order, result.total = []key{{value: add(first), ordinal: true}}, true
	}
	clauses := ""
	if len(keys) > 0 {
		clauses = " GROUP BY " + sqlList(keys)
	} else if items == nil {
		items = []string{"count(*)"} // gives the one row
	}
	result.from = r.table(r.query(items, clauses))
	for _, e := range op.Values {
		result.columns = append(result.columns, after.value(e))
	}
	return result
}
