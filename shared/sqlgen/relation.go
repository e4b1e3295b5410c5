package sqlgen

import (
	"strings"
)

// value is an SQL expression over a relation.
type value struct {
	sql string
	// layer is how many of the relation's layers have to be computed before it can be.
	layer int
	// simple means that it is a name or a constant, so repeating it costs nothing.
	simple bool
	// inline means that it depends on a lambda's argument, so it cannot be computed in a layer.
	inline bool
}

// key is one term of an ORDER BY.
type key struct {
	value
	descending, nullsLast bool
	ordinal               bool // it is a row number: never null, and compared as it is
}

// relation is a table under construction. Computed columns stay pending for as long as
// they can, so that a run of steps that each add a column becomes a single SELECT.
//
// The order of its rows is a property known at compile time. It is given by order, if
// that is set, and also by the order in which the engine streams them, if intact is.
type relation struct {
	*compiler
	from    string
	layers  [][]string // each is a SELECT that adds these columns to the one before
	columns []value
	order   []key
	intact  bool
	total   bool // no two rows tie in order
	large   bool
}

func named(name string) value { return value{sql: name, simple: true} }

// name computes v in a layer, so that what uses it can refer to it by name.
func (r *relation) name(v value) value {
	if v.simple || v.inline {
		return v
	}
	return r.define(v)
}

func (r *relation) define(v value) value {
	for len(r.layers) <= v.layer {
		r.layers = append(r.layers, nil)
	}
	name := r.fresh("c")
	r.layers[v.layer] = append(r.layers[v.layer], v.sql+" AS "+name)
	return value{sql: name, layer: v.layer + 1, simple: true}
}

// column returns a column for use in another expression.
func (r *relation) column(index int) value {
	r.columns[index] = r.name(r.columns[index])
	return r.columns[index]
}

// previousLayer stands for the table that a layer reads, which has no name yet. Quote never lets it through.
const previousLayer = "\x00"

// query returns a SELECT over the relation with its layers computed.
func (r *relation) query(items []string, clauses string) string {
	for _, layer := range r.layers {
		r.from = r.table("SELECT *, " + strings.ReplaceAll(strings.Join(layer, ", "), previousLayer, r.from) + " FROM " + r.from)
	}
	r.layers = nil
	return "SELECT " + strings.Join(items, ", ") + " FROM " + r.from + clauses
}

// export gives every column and key a new name, and returns the select list that does so.
func (r *relation) export() []string {
	var items []string
	rename := func(v *value) {
		name := r.fresh("c")
		items = append(items, v.sql+" AS "+name)
		*v = named(name)
	}
	for i := range r.columns {
		rename(&r.columns[i])
	}
	for i := range r.order {
		rename(&r.order[i].value)
	}
	return items
}

// settle makes the relation a table of its own, applying clauses such as a WHERE.
func (r *relation) settle(clauses string) {
	r.from = r.table(r.query(r.export(), clauses))
}

func orderList(keys []key, backward bool) string {
	terms := make([]string, len(keys))
	for i, key := range keys {
		terms[i] = key.sql
		if key.descending != backward {
			terms[i] += " DESC"
		}
		if key.ordinal {
			continue
		}
		if key.nullsLast != backward {
			terms[i] += " NULLS LAST"
		} else {
			terms[i] += " NULLS FIRST"
		}
	}
	return strings.Join(terms, ", ")
}

// orderBy returns the clause that puts the rows in order, if they are not already.
func (r *relation) orderBy() string {
	if r.intact || len(r.order) == 0 {
		return ""
	}
	return " ORDER BY " + orderList(r.order, false)
}

// remember makes sure that order holds the rows' order, before something loses the stream's.
func (r *relation) remember() {
	if len(r.order) == 0 || (r.intact && !r.total) {
		r.number()
	}
}

// pin makes the order total, so that all that depends on it sees the same one.
func (r *relation) pin() {
	if !r.total {
		r.number()
	}
}

// number makes the rows' position their only key.
func (r *relation) number() {
	if r.partitioned() {
		r.breakTies()
		return
	}
	if r.large && r.orderBy() == "" {
		// Numbering a stream takes one thread. This keeps what feeds it, such as parsing, on all of them.
		r.from = r.tableAs("MATERIALIZED ", r.query(r.export(), ""))
	}
	position := value{sql: "row_number() OVER (" + strings.TrimSpace(r.orderBy()) + ")"}
	r.order, r.total = []key{{value: position, ordinal: true}}, true
	r.settle("")
}

// forget gives up the order of the stream, keeping it as keys only if it is wanted.
func (r *relation) forget(wanted bool) {
	if wanted && r.intact {
		r.remember()
	}
	r.intact = false
}
