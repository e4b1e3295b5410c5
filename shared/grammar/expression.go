package grammar

import (
	"headrace/shared/ops"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// Bounds on an expression, set above what people write.
const (
	maxDepth   = 3 // of brackets
	maxTerms   = 5
	maxColumns = 12
)

// frameRules writes the patterns that depend on a frame's columns.
//
// An expression is read from left to right: an opening, methods, then operators. Alternatives
// part only after the opening, since the server's time multiplies with each nested one that they share.
type frameRules struct {
	*rules
	calls   table
	columns []types.Column
	// blank is the frame with no columns.
	blank *frameRules
	known map[any]pattern
}

// place is where an expression stands.
type place struct {
	depth int
	// operand forbids operators, whose precedence would join the expression to its neighbours.
	operand bool
	// grouped asks for one value for each group.
	grouped bool
}

func (f *frameRules) once(key any, build func() pattern) pattern {
	p, found := f.known[key]
	if !found {
		p = f.short(build())
		f.known[key] = p
	}
	return p
}

func (f *frameRules) columnsWhere(fits func(types.Type) bool) pattern {
	var names []string
	for _, column := range f.columns {
		if fits(column.Type) {
			names = append(names, syntax.Quote(column.Name))
		}
	}
	return f.oneOf(names...)
}

// column matches the quoted name of a column of exactly that sort.
func (f *frameRules) column(s sort) pattern {
	return f.once(s, func() pattern {
		return f.columnsWhere(func(t types.Type) bool { return s == anySort || sortOf(t) == s })
	})
}

func (f *frameRules) columnIn(class string) pattern {
	return f.once(class, func() pattern {
		return f.columnsWhere(func(t types.Type) bool { return ops.InClass(class, t) })
	})
}

func (f *frameRules) col(s sort) pattern { return f.short(invoke("ff.col", f.column(s))) }

// value matches a literal or an expression. Text is a literal only if isText, and otherwise names a column.
func (f *frameRules) value(s sort, depth int, isText bool) pattern {
	simple := f.literal(s)
	if s == text && !isText {
		simple = f.either(f.column(text), invoke("ff.lit", simple))
	}
	if depth < 0 {
		return f.either(simple, f.col(s))
	}
	return f.either(simple, f.expression(s, place{depth: depth}))
}

func (f *frameRules) expression(want sort, at place) pattern {
	if at.depth < 0 || f == f.blank {
		return never
	}
	type key struct {
		want sort
		at   place
	}
	return f.once(key{want, at}, func() pattern {
		var options []pattern
		for _, from := range allStates {
			if opening := f.opening(from, at); opening != never {
				options = append(options, seq(opening, f.rest(from, want, at)))
			}
		}
		inner := place{at.depth, true, at.grouped}
		if !at.operand && number.fits(want) { // as in 1 - ff.col("discount")
			options = append(options, seq(f.literal(number), f.arithmetic(), f.expression(number, inner), f.operators(number, number, at)))
		}
		if !at.operand && flag.fits(want) {
			options = append(options, seq(lit("~"), f.expression(flag, inner), f.operators(flag, flag, at)))
		}
		return f.either(options...)
	})
}

// opening matches what an expression can start with to be in a state.
func (f *frameRules) opening(s state, at place) pattern {
	type key struct {
		s  state
		at place
	}
	at.operand = false
	return f.once(key{s, at}, func() pattern {
		var options []pattern
		if s.level == perRow {
			options = append(options, f.col(s.sort), f.conditional(s.sort, at.depth-1))
		}
		if s.level == single && (s.sort == number || s.sort == text) {
			options = append(options, invoke("ff.lit", f.literal(s.sort)))
		}
		if (s.level == perRow || s.level == single && at.grouped) && (s.sort == number || s.sort == flag || s.sort == duration) {
			options = append(options, invoke("", f.expression(s.sort, place{depth: at.depth - 1, grouped: s.level == single})))
		}
		// Only at the top may a method's argument be more than a column, as in filter(...).sum().
		arguments := 0
		if at.depth >= maxDepth-1 {
			arguments = 2
		}
		return f.either(append(options, f.functions(s, arguments))...)
	})
}

// functions matches the calls that give a state at once: functions, and a column's first method if that takes other columns.
func (f *frameRules) functions(to state, depth int) pattern {
	type key struct {
		to    state
		depth int
	}
	return f.once(key{to, depth}, func() pattern {
		var options []pattern
		for i := range f.calls.functions {
			if next, ok := (state{}).after(&f.calls.functions[i]); ok && next == to {
				options = append(options, f.call(&f.calls.functions[i], 0))
			}
		}
		for _, s := range allSorts {
			if f.col(s) != never {
				options = append(options, seq(f.col(s), dot, f.methods(state{s, perRow}, to, depth)))
			}
		}
		return f.either(options...)
	})
}

func (f *frameRules) conditional(s sort, depth int) pattern {
	if s != number && s != text && s != date {
		return never
	}
	value := f.value(s, min(depth, 1), false)
	branch := f.short(seq(invoke(".when", f.expression(flag, place{depth: depth})), invoke(".then", value)))
	return seq(lit("ff"), branch, f.upTo(maxTerms, branch), f.maybe(invoke(".otherwise", f.either(value, lit("None")))))
}

// rest matches what follows an opening.
func (f *frameRules) rest(from state, want sort, at place) pattern {
	if at.operand {
		return seq(f.path(from, want, at.grouped, maxTurns), f.window(want, at))
	}
	type key struct {
		s, want sort
		at      place
	}
	var options []pattern
	for _, s := range []sort{number, text, flag, date, duration} {
		ending := f.once(key{s, want, at}, func() pattern { return seq(f.window(s, at), f.operators(s, want, at)) })
		options = append(options, seq(f.path(from, s, at.grouped, maxTurns), ending))
	}
	if want == anySort {
		options = append(options, f.path(from, texts, at.grouped, maxTurns))
	}
	return f.either(options...)
}

// window matches the `over` that may follow the methods.
func (f *frameRules) window(s sort, at place) pattern {
	if at.grouped {
		return nothing
	}
	keys := f.either(f.list(4, f.column(anySort)), f.bracketed(4, f.column(anySort)))
	then := nothing
	if s == number || s == anySort {
		then = f.maybe(invoke(".round", f.count()))
	}
	return f.maybe(seq(invoke(".over", keys, f.options(keyword("order_by", f.column(anySort)))), then))
}

func (r *rules) arithmetic() pattern { return r.oneOf(" + ", " - ", " * ", " / ", " // ", " % ") }

// operators matches what may follow a value of sort s to give want, which may be nothing.
func (f *frameRules) operators(s, want sort, at place) pattern {
	inner := place{at.depth, true, at.grouped}
	operand := func(s sort) pattern { return f.either(f.literal(s), f.expression(s, inner)) }
	var terms pattern
	switch s {
	case number:
		terms = seq(f.arithmetic(), operand(number))
	case text:
		terms = seq(lit(" + "), operand(text))
	case flag:
		terms = seq(f.oneOf(" & ", " | "), f.maybe(lit("~")), f.expression(flag, inner))
	default:
		terms = seq(f.oneOf(" + ", " - "), operand(duration))
	}
	terms = f.upTo(maxTerms, terms)
	if s == flag && flag.fits(want) {
		return f.either(terms, seq(lit(" == "), f.literal(flag)))
	}
	var options []pattern
	if s.fits(want) {
		options = append(options, nothing)
	}
	if flag.fits(want) {
		options = append(options, seq(f.oneOf(" == ", " != ", " > ", " >= ", " < ", " <= "), operand(s), terms))
	}
	if s == date && duration.fits(want) {
		options = append(options, seq(lit(" - "), operand(date)))
	}
	return seq(terms, f.either(options...))
}
