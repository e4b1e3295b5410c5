package grammar

import (
	"slices"

	"headrace/shared/ops"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// input is a frame that a step may take.
type input struct {
	name pattern
	*frameRules
}

func invoke(name string, arguments ...pattern) pattern {
	return seq(lit(name+"("), seq(arguments...), lit(")"))
}

func keyword(name string, value pattern) pattern { return seq(lit(name+"="), value) }

// step matches a method of the frame that gives another.
func (f *frameRules) step(others []input) pattern {
	// The arguments of these depend on each other, which a signature does not tell.
	options := []pattern{
		invoke("select", f.outputs(f.column(anySort), false)),
		invoke("with_columns", f.outputs(never, false)),
		invoke("rename", f.byColumn(label)),
		invoke("cast", f.byColumn(f.oneOf(dtypes...))),
		f.grouping(), f.sorting(), f.pivoting(), f.joining(others), f.joiningNearest(others),
	}
	for _, c := range f.calls.steps {
		options = append(options, c.pattern(f, maxDepth+1))
	}
	return f.either(options...)
}

// outputs matches expressions that become columns: first those that name themselves, then keywords.
func (f *frameRules) outputs(bare pattern, grouped bool) pattern {
	value, operand := f.expression(anySort, place{maxDepth, false, grouped}), f.expression(anySort, place{maxDepth, true, grouped})
	alias := invoke(".alias", label)
	if !grouped { // an aggregate with no name may take its key's
		alias = f.maybe(alias)
	}
	positional, named := f.either(bare, seq(operand, alias)), seq(f.identifier(), lit("="), value)
	return f.either(seq(f.list(maxColumns, positional), f.upTo(maxTerms, seq(comma, named))), f.list(maxTerms+1, named), f.bracketed(maxColumns, positional))
}

func (f *frameRules) grouping() pattern {
	key := f.either(f.column(anySort), seq(f.expression(anySort, place{depth: 1, operand: true}), f.maybe(invoke(".alias", label))))
	keys := f.either(f.list(4, key), f.bracketed(4, key))
	return seq(invoke("group_by", keys), f.either(invoke(".agg", f.outputs(never, true)), lit(".len()"), invoke(".head", digits)))
}

// sorting gives as many directions as keys, and may go on to take the first rows.
func (f *frameRules) sorting() pattern {
	key, direction := f.either(f.column(anySort), f.col(anySort)), f.literal(flag)
	var bare, listed pattern
	for n := 4; n > 0; n-- {
		directions := seq(lit("["), direction, seq(slices.Repeat([]pattern{seq(comma, direction)}, n-1)...), lit("]"))
		order := f.options(keyword("descending", f.either(direction, directions)), lit("nulls_last=True"))
		bare = seq(key, f.either(order, seq(comma, bare)))
		listed = seq(key, f.either(seq(lit("]"), order), seq(comma, listed)))
	}
	return seq(invoke("sort", f.either(bare, seq(lit("["), listed))), f.maybe(invoke(".head", digits)))
}

func (f *frameRules) byColumn(value pattern) pattern {
	return seq(lit("{"), f.list(maxColumns, seq(f.column(anySort), lit(": "), value)), lit("}"))
}

func (f *frameRules) columnList() pattern {
	return f.either(f.column(anySort), f.bracketed(4, f.column(anySort)))
}

func choicesOf(method, param string) slot {
	op := ops.Lookup("frame", method)
	return slotsFor(op.Params()[op.Param(param)], anySort)[0]
}

func (f *frameRules) joining(others []input) pattern {
	how := keyword("how", choicesOf("join", "how").pattern(f, 0))
	return invoke("join", f.either(each(others, func(other input) pattern {
		pairs := seq(keyword("left_on", f.bracketed(4, f.column(anySort))), comma, keyword("right_on", other.bracketed(4, other.column(anySort))))
		keys := f.either(f.keys(other, ""), keyword("on", f.bracketed(4, f.sharedColumn(other, ""))), pairs)
		return seq(other.name, comma, f.either(seq(keys, f.options(how, keyword("suffix", quoted))), seq(how, comma, keys), lit(`how="cross"`)))
	})...))
}

func (f *frameRules) joiningNearest(others []input) pattern {
	strategy := keyword("strategy", choicesOf("join_asof", "strategy").pattern(f, 0))
	return invoke("join_asof", f.either(each(others, func(other input) pattern {
		return seq(other.name, comma, f.keys(other, "quantity"), f.options(keyword("by", f.sharedColumn(other, "")), strategy))
	})...))
}

func joinable(a, b types.Type) bool {
	return a.IsInteger() && b.IsInteger() || a.IsText() && b.IsText() || a.Equal(b)
}

func (f *frameRules) sharedColumn(other input, class string) pattern {
	var names []string
	for _, column := range f.columns {
		twin := func(c types.Column) bool { return c.Name == column.Name && joinable(c.Type, column.Type) }
		if ops.InClass(class, column.Type) && slices.ContainsFunc(other.columns, twin) {
			names = append(names, syntax.Quote(column.Name))
		}
	}
	return f.oneOf(names...)
}

// keys matches one key of a class, whose types agree on both sides.
func (f *frameRules) keys(other input, class string) pattern {
	var pairs []pattern
	var seen []types.Type
	for _, column := range f.columns {
		alike := func(t types.Type) bool { return joinable(t, column.Type) }
		if ops.InClass(class, column.Type) && !slices.ContainsFunc(seen, alike) {
			seen = append(seen, column.Type)
			pairs = append(pairs, seq(f.columnsWhere(alike), comma, keyword("right_on", other.columnsWhere(alike))))
		}
	}
	return f.either(keyword("on", f.sharedColumn(other, class)), keyword("left_on", f.either(pairs...)))
}

func (f *frameRules) pivoting() pattern {
	by := func(class string, functions ...string) pattern {
		return seq(f.columnIn(class), comma, keyword("aggregate_function", f.oneOf(each(functions, syntax.Quote)...)))
	}
	values := f.either(by("number", "sum", "mean", "median"), by("ordered", "min", "max", "first", "last", "len"))
	return invoke("pivot", f.maybe(lit("on=")), f.column(anySort), comma, keyword("index", f.columnList()), comma, keyword("values", values))
}
