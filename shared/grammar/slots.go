package grammar

import (
	"slices"

	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// slot is one way to fill a parameter: a sample for the checker to try, and all that is like it.
type slot struct {
	sample  string
	pattern func(f *frameRules, depth int) pattern
}

func fixed(sample string, p func(*rules) pattern) slot {
	return slot{sample, func(f *frameRules, _ int) pattern { return p(f.rules) }}
}

func choice(codes ...string) slot {
	return fixed(codes[0], func(r *rules) pattern { return r.oneOf(codes...) })
}

func literal(s sort, sample string) slot {
	return fixed(sample, func(r *rules) pattern { return r.literal(s) })
}

func literals(s sort) slot {
	return fixed("["+samples[s]+"]", func(r *rules) pattern { return r.bracketed(8, r.literal(s)) })
}

var (
	intervalSlot = fixed(`"1d"`, func(*rules) pattern { return interval })
	dtypes       = []string{"ff.Float64", "ff.Int64", "ff.Int32", "ff.String", "ff.Boolean", "ff.Date", "ff.Datetime"}
	// keyParams take columns to group or order by, whatever the type of the values.
	keyParams = []string{"by", "partition_by", "order_by"}
)

// slotsFor returns the ways to fill a parameter of a call on a value of sort self, the likeliest first.
func slotsFor(param ops.Param, self sort) []slot {
	s := self.in(param.Class)
	if param.Kind == ops.ColumnsParam || slices.Contains(keyParams, param.Name) && param.Kind != ops.ValueParam {
		return []slot{columnSlot(param)}
	}
	switch param.Kind {
	case ops.IntParam:
		return []slot{fixed("-1", (*rules).integer), fixed("2", func(*rules) pattern { return digits })}
	case ops.FloatParam:
		return []slot{literal(number, "20.5"), fixed("0.5", func(*rules) pattern { return `"0." [0-9]{1,3}` })}
	case ops.BoolParam:
		return []slot{literal(flag, "True")}
	case ops.BoolsParam:
		return []slot{fixed("True", func(r *rules) pattern { return r.either(r.literal(flag), r.bracketed(4, r.literal(flag))) })}
	case ops.ChoiceParam:
		return []slot{choice(each(param.Choices, syntax.Quote)...)}
	case ops.TextParam:
		return []slot{literal(text, samples[text]), literal(text, `"%Y-%m-%d"`), literal(text, `"UTC"`), literal(text, `"0"`)}
	case ops.TextsParam:
		return []slot{literals(text)}
	case ops.ExprParam:
		return []slot{literals(s), valueSlot(param, s)}
	case ops.ValueParam, ops.ExprsParam:
		return []slot{valueSlot(param, s), intervalSlot}
	case ops.AnyParam:
		return []slot{mapping(s), literals(s), intervalSlot, namedColumn(s)}
	}
	return nil
}

func mapping(s sort) slot {
	return fixed("{"+samples[s]+": "+samples[s]+"}", func(r *rules) pattern {
		return seq(lit("{"), r.list(8, seq(r.literal(s), lit(": "), r.literal(s))), lit("}"))
	})
}

func namedColumn(s sort) slot {
	return slot{syntax.Quote(string(s)), func(f *frameRules, _ int) pattern { return f.column(s) }}
}

// columnSlot takes names of columns of the parameter's class.
func columnSlot(param ops.Param) slot {
	return slot{syntax.Quote(string(anySort.in(param.Class))), func(f *frameRules, _ int) pattern {
		names := f.columnIn(param.Class)
		switch {
		case param.Kind == ops.ExprParam:
			return names
		case param.Rest:
			return f.either(f.list(maxColumns, names), f.bracketed(maxColumns, names))
		}
		return f.either(names, f.bracketed(maxColumns, names))
	}}
}

// valueSlot takes an expression. Where bare text names a column, only a column's name is allowed.
func valueSlot(param ops.Param, s sort) slot {
	sample := `ff.col("` + string(s) + `")`
	if param.Kind == ops.ValueParam && samples[s] != "" || param.Class == "int" {
		sample = samples[s]
	}
	return slot{sample, func(f *frameRules, depth int) pattern {
		value := f.value(s, depth-1, param.Kind == ops.ValueParam)
		switch {
		case param.Class == "int":
			return f.integer()
		case param.Class == "bool":
			return f.expression(flag, place{depth: depth - 1})
		case param.Rest:
			return f.list(6, value)
		}
		return value
	}}
}
