package sqlgen

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/plan"
)

// A call's template is SQL with these holes:
//
//	{0}, {1}...   its arguments
//	{type}        the SQL type of its result, which it is cast to in any case
//	{fault:CODE}  the start of an error's text, to which the template appends the offending value
//	{each}        after an aggregate function: whatever makes it cover the rows of one group
//	{group}       PARTITION BY the group; more keys may follow it, after a comma
//	{order}       the keys that put the group's rows in order
//	{window}      {group} ORDER BY {order}; {backward} is the same, last row first
//	{keys}        the group's keys, each followed by a comma
//	{table}       the rows that the call is computed over, for a subquery
//	{position}    a single value that sorts as {order} does
//	{mask}        for a Dialect, whose {each} does not filter: whether the row is among those covered
//
// An aggregate or window covers the rows of its first argument.

const (
	// An argument longer than this is computed once rather than repeated.
	longestRepeated = 48
	// An expression longer than this is given a name, which also bounds its depth.
	longestInline = 4000
)

// scope compiles expressions over the rows of a relation, within groups.
type scope struct {
	*relation
	groups []value
	within []key // the order of rows within a group
	// grouped is set while compiling the aggregates of a GROUP BY; elsewhere they are windows.
	grouped bool
	// inline is set where there are no layers, as in a join's condition.
	inline   bool
	inLambda bool
	values   map[*plan.Expr]value
	rows     map[*plan.Rows]*rows
	computed map[string]value // windows by their SQL, so that equal ones are computed once
}

// rows is a compiled plan.Rows.
type rows struct {
	mask     *value
	order    []key
	position *value
}

// scope prepares the relation for computing exprs. Ordered says whether its order is needed afterwards.
func (r *relation) scope(ordered bool, exprs ...*plan.Expr) *scope {
	if usesOrder(exprs...) {
		r.pin()
	}
	if usesWindow(exprs...) {
		r.forget(ordered)
	}
	return r.newScope(nil, r.order)
}

func (r *relation) newScope(groups []value, within []key) *scope {
	return &scope{
		relation: r, groups: groups, within: within,
		values: map[*plan.Expr]value{}, rows: map[*plan.Rows]*rows{}, computed: map[string]value{},
	}
}

func (s *scope) value(e *plan.Expr) value {
	known, ok := s.values[e]
	if ok {
		return s.share(e, known)
	}
	switch e.Form {
	case plan.Column:
		return s.column(e.Index)
	case plan.Literal:
		return s.literal(e)
	case plan.Lambda:
		element := value{sql: s.fresh("x"), simple: true, inline: true}
		inner := *s
		inner.values, inner.inLambda = maps.Clone(s.values), true
		inner.values[e.Args[1]] = element
		body := inner.value(e.Args[0])
		return value{sql: s.lambda(element.sql, body.sql), layer: body.layer, inline: s.inLambda}
	case plan.PerList:
		known = s.perList(e)
	case plan.Over:
		known = s.newScope(slices.Concat(s.groups, s.names(e.Args[1:])), slices.Concat(s.keys(e.Order), s.within)).value(e.Args[0])
	default:
		known = s.call(e)
	}
	s.values[e] = known
	return known
}

// share returns the value of an expression that is used more than once.
func (s *scope) share(e *plan.Expr, v value) value {
	if len(v.sql) > longestRepeated && !s.inline && e.Form != plan.Lambda && e.Shape != plan.Constant {
		v = s.name(v)
		s.values[e] = v
	}
	return v
}

// names computes expressions as columns. Constants too, which SQL would take for positions.
func (s *scope) names(exprs []*plan.Expr) []value {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		if values[i] = s.value(e); !isName(values[i]) {
			values[i] = s.define(values[i])
		}
	}
	return values
}

func isName(v value) bool { return v.simple && v.sql[0] == 'c' }

func (s *scope) keys(sortKeys []plan.SortKey) []key {
	keys := make([]key, len(sortKeys))
	for i, by := range s.names(keyExprs(sortKeys)) {
		keys[i] = key{value: by, descending: sortKeys[i].Descending, nullsLast: sortKeys[i].NullsLast}
	}
	return keys
}

func (s *scope) rowsOf(of *plan.Rows) *rows {
	if known := s.rows[of]; known != nil {
		return known
	}
	compiled := &rows{order: s.within}
	if of != nil {
		parent := s.rowsOf(of.Parent)
		compiled = &rows{mask: parent.mask, order: slices.Concat(s.keys(of.Order), parent.order)}
		if of.Reversed {
			compiled.order = reversed(compiled.order)
		}
		if of.Keep != nil {
			mask := s.value(of.Keep)
			mask.sql, mask.simple = "("+mask.sql+" IS TRUE)", false
			if parent.mask != nil {
				mask.sql, mask.layer = "("+parent.mask.sql+" AND "+mask.sql+")", max(mask.layer, parent.mask.layer)
			}
			compiled.mask = new(s.name(mask))
		}
	}
	s.rows[of] = compiled
	return compiled
}

func reversed(keys []key) []key {
	keys = slices.Clone(keys)
	for i := range keys {
		keys[i].descending, keys[i].nullsLast = !keys[i].descending, !keys[i].nullsLast
	}
	return keys
}

// filling is a template being filled in.
type filling struct {
	*scope
	call     *plan.Expr
	template string
	result   value
	bound    []binding
	// group is how an aggregate that is not a window covers its rows: by the GROUP BY.
	group bool
}

func (s *scope) call(e *plan.Expr) value {
	f := &filling{scope: s, call: e, group: s.grouped && e.Form == plan.AggCall}
	if f.group {
		perRow := *s
		perRow.grouped = false
		f.scope = &perRow
	}
	if e.SQL == "{0}" && TypeName(e.Args[0].Type) == TypeName(e.Type) {
		return f.value(e.Args[0])
	}
	var sql strings.Builder
	if f.template = e.SQL; s.partitioned() {
		f.template = s.options.Dialect.Template(e)
	}
	rest := f.template
	for {
		before, after, opened := strings.Cut(rest, "{")
		name, after, closed := strings.Cut(after, "}")
		sql.WriteString(before)
		if !opened || !closed {
			break
		}
		if filled := f.hole(name); strings.HasPrefix(after, "[") { // after a cast, that would be read as part of the type
			sql.WriteString("(" + filled + ")")
		} else {
			sql.WriteString(filled)
		}
		rest = after
	}
	result := f.result
	result.sql = s.cast(f.withBindings(sql.String()), e.Type)
	switch {
	case f.group:
		return result
	case e.Form != plan.RowCall:
		return s.once(result)
	case len(result.sql) > longestInline && !s.inline:
		return s.name(result)
	default:
		return result
	}
}

func (s *scope) once(window value) value {
	if _, ok := s.computed[window.sql]; !ok {
		s.computed[window.sql] = s.define(window)
	}
	return s.computed[window.sql]
}

// use notes that the result depends on v, and returns its SQL.
func (f *filling) use(v value) string {
	f.result.layer, f.result.inline = max(f.result.layer, v.layer), f.result.inline || v.inline
	return v.sql
}

func (f *filling) hole(name string) string {
	if i, err := strconv.Atoi(name); err == nil && i < len(f.call.Args) {
		arg := f.call.Args[i]
		v := f.value(arg)
		if strings.Count(f.template, "{"+name+"}") > 1 {
			v = f.bind(arg, f.share(arg, v))
		}
		if f.call.Form == plan.WinCall && strings.Contains(v.sql, "error(") { // which a window's keys may not hold
			v = f.name(v)
		}
		return f.use(v)
	}
	if code, ok := strings.CutPrefix(name, "fault:"); ok {
		return Quote(FaultPrefix + code + ":" + strconv.Itoa(f.call.Step) + ":")
	}
	switch name {
	case "type":
		return TypeName(f.call.Type)
	case "each":
		return f.each()
	case "mask":
		return f.use(*f.covered().mask)
	case "group":
		return f.partition(f.covered().mask)
	case "order":
		return f.orderList(false)
	case "window", "backward":
		return f.partition(f.covered().mask) + " ORDER BY " + f.orderList(name == "backward")
	case "keys":
		keys := make([]string, len(f.groups))
		for i, group := range f.groups {
			keys[i] = f.use(group) + ", "
		}
		return strings.Join(keys, "")
	case "table":
		return previousLayer
	case "position":
		return f.position()
	default:
		return "{" + name + "}"
	}
}

func (f *filling) covered() *rows {
	if len(f.call.Args) == 0 {
		return f.rowsOf(nil)
	}
	return f.rowsOf(f.call.Args[0].Rows)
}

func (f *filling) each() string {
	sql := ""
	if mask := f.covered().mask; mask != nil && !f.partitioned() {
		sql = " FILTER (" + f.use(*mask) + ")"
	}
	if f.group {
		return sql
	}
	return sql + " OVER (" + f.partition(nil) + ")"
}

func (f *filling) partition(mask *value) string {
	hasOwnKeys := strings.Contains(f.template, "{group},")
	if len(f.groups) == 0 && !hasOwnKeys {
		f.gather()
	}
	var terms []string
	for _, group := range f.groups {
		terms = append(terms, f.use(group))
	}
	if mask != nil {
		terms = append(terms, f.use(*mask))
	}
	if terms != nil {
		return "PARTITION BY " + strings.Join(terms, ", ")
	}
	if hasOwnKeys {
		return "PARTITION BY true"
	}
	return ""
}

func (f *filling) orderList(backward bool) string {
	for _, key := range f.covered().order {
		f.use(key.value)
	}
	return orderList(f.covered().order, backward)
}

func (f *filling) position() string {
	covered := f.covered()
	if len(covered.order) == 1 && covered.order[0].ordinal && !covered.order[0].descending {
		return f.use(covered.order[0].value)
	}
	if f.partitioned() && !slices.ContainsFunc(covered.order, func(k key) bool { return k.descending || k.nullsLast && !k.ordinal }) {
		return f.keysAsOne(covered.order)
	}
	if covered.position == nil {
		inner := &filling{scope: f.scope, call: f.call, template: f.template}
		sql := "row_number() OVER (" + inner.partition(nil) + " ORDER BY " + inner.orderList(false) + ")"
		covered.position = new(f.once(value{sql: sql, layer: inner.result.layer}))
	}
	return f.use(*covered.position)
}
