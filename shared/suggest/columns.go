// Package suggest proposes next steps and formulas from the names and types of columns. It also vets
// those that a model proposes, so that whatever is offered has passed the checker in the same way.
package suggest

import (
	"slices"
	"strings"

	"headrace/shared/form"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// vocabulary is words with a space around each. Where it ranks, the earlier is the better.
type vocabulary string

const (
	earnings   vocabulary = " revenue total sales amount income turnover "
	sums       vocabulary = earnings + "profit spend value cost" + quantities
	quantities vocabulary = " quantity qty units hours nights count "
	prices     vocabulary = " price rate fare fee "
	costs      vocabulary = " cost costs expense expenses spend "
	// levels make no sense added up.
	levels     vocabulary = prices + "unit age score rating temperature temp percent pct share ratio average avg mean discount speed "
	labels     vocabulary = " year month day week weekday quarter hour zip postcode phone lat latitude lon lng longitude index rank version "
	categories vocabulary = " category region segment department country product channel type status city state group team brand "
	prose      vocabulary = " name title address description comment comments note notes text message url phone date time "
	endings    vocabulary = " end ended shipped ship delivered delivery closed due finished completed resolved returned updated "
)

// column is one that suggestions may use.
type column struct {
	types.Column
	words []string
	rank  int // in the vocabulary that it was last sorted by
}

func (c column) quoted() string { return syntax.Quote(c.Name) }
func (c column) expr() string   { return "ff.col(" + c.quoted() + ")" }
func (c column) field() string  { return "[" + c.Name + "]" }

// rank is the place of the column's best word in the vocabulary, or past its end.
func (v vocabulary) rank(c column) int {
	best := len(v)
	for _, word := range c.words {
		if at := strings.Index(string(v), " "+word+" "); at >= 0 {
			best = min(best, at)
		}
	}
	return best
}

func (v vocabulary) has(c column) bool { return v.rank(c) < len(v) }

func (v vocabulary) sort(columns []column) {
	for i := range columns {
		columns[i].rank = v.rank(columns[i])
	}
	slices.SortStableFunc(columns, func(a, b column) int { return a.rank - b.rank })
}

// find returns the best of the columns that has one of the words, other than except.
func (v vocabulary) find(columns []column, except column) (found column, ok bool) {
	for _, c := range columns {
		if c.Name != except.Name && v.rank(c) < v.rank(found) {
			found, ok = c, true
		}
	}
	return found, ok
}

// roles sorts a frame's columns by what they seem to be for, the likeliest of each first.
type roles struct {
	schema                                        types.Schema
	keys, measures, groups, dates, texts, answers []column
}

func rolesOf(schema types.Schema) roles {
	r := roles{schema: schema}
	for _, source := range schema.Columns {
		c := column{Column: source, words: form.Words(source.Name)}
		switch t := c.Type; {
		// A name that is a cell's value would end up in other names, where nothing marks it as one.
		case c.FromData || len(c.words) == 0 || strings.HasPrefix(c.Name, "^"):
		case t.Is(types.Date, types.Datetime):
			r.dates = append(r.dates, c)
		case t.Is(types.Boolean):
			r.answers = append(r.answers, c)
		case (t.IsInteger() || t.IsText()) && form.NamesKey(c.Name):
			r.keys = append(r.keys, c)
		case t.IsNumeric() && !labels.has(c):
			r.measures = append(r.measures, c)
		case t.IsText():
			r.texts = append(r.texts, c)
			if categories.has(c) || !prose.has(c) {
				r.groups = append(r.groups, c)
			}
		}
	}
	var additive, others []column
	for _, c := range r.measures {
		if levels.has(c) {
			others = append(others, c)
		} else {
			additive = append(additive, c)
		}
	}
	sums.sort(additive)
	r.measures = slices.Concat(additive, others)
	categories.sort(r.groups)
	prose.sort(r.texts)
	return r
}

// first returns at most the first n columns, for a loop that may have none to look at.
func first(n int, columns []column) []column { return columns[:min(n, len(columns))] }

// period returns two dates, of which the second seems to be the later.
func (r roles) period() (start, end column, ok bool) {
	if len(r.dates) < 2 {
		return start, end, false
	}
	if start, end = r.dates[0], r.dates[1]; endings.has(start) && !endings.has(end) {
		start, end = end, start
	}
	return start, end, true
}
