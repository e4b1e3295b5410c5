package form

import (
	"slices"

	"headrace/shared/ops"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// function is a way to sum up a group. The first pattern is written, and all are read.
type function struct {
	FormOption
	patterns []pattern
}

// typical has a type of each family, to ask an operation whether it takes the family.
var typical = []types.Kind{types.Float64, types.String, types.Date, types.Datetime, types.Time, types.Boolean, types.Duration}

func functions() []function {
	method := func(name, label string) function {
		f := function{FormOption{ID: name, Label: label, Name: "{}_" + name, For: []Family{Unknown}}, []pattern{pattern("_0." + name + "()")}}
		if ops.Lookup("ff", name) != nil && name != "all" && name != "any" {
			f.patterns = append(f.patterns, pattern("ff."+name+"(_0)"))
		}
		class := ""
		if params := ops.Lookup("expr", name).Params(); len(params) > 0 && params[0].Name == ops.Self {
			class = params[0].Class
		}
		for _, kind := range typical {
			if ops.InClass(class, types.Of(kind)) {
				f.For = append(f.For, familyOf(types.Of(kind)))
			}
		}
		return f
	}
	return []function{
		method("sum", "Sum"), method("count", "Count values"),
		{FormOption{ID: "len", Label: "Count rows", Alone: true, Name: "rows"}, []pattern{"ff.len()"}},
		method("n_unique", "Count distinct"), method("null_count", "Count empty"),
		method("mean", "Average"), method("median", "Median"), method("min", "Minimum"), method("max", "Maximum"),
		method("first", "First"), method("last", "Last"), method("std", "Standard deviation"), method("var", "Variance"),
		method("any", "Any is true"), method("all", "All are true"),
		{FormOption{ID: "as_is", Label: "As it is", Help: "A formula that sums up by itself. Anything else gives a list."}, []pattern{"_0"}},
	}
}

func (n namedRows) readAggregate(expr syntax.Expr) (column, function FormValue) {
	if isEllipsis(expr) {
		return n.step.read(n.column(), expr), FormValue{}
	}
	for _, f := range n.functions {
		for _, p := range f.patterns {
			if holes, ok := n.match(p, expr); ok && (!n.hasComment(expr) || p == "_0") {
				if p == "_0" {
					holes[0] = expr
				}
				return n.step.read(n.column(), holes[0]), FormValue{Text: f.ID}
			}
		}
	}
	return column, function
}

func (n namedRows) aggregate(id, code string) string {
	i := slices.IndexFunc(n.functions, func(f function) bool { return f.ID == id })
	switch {
	case i < 0:
		return unfinished
	case n.functions[i].patterns[0] == "_0":
		return code
	case code == unfinished: // a method of `...` alone would be taken for a step
		return n.fill(n.functions[i].patterns[0], n.fill("ff.col(...)"))
	default:
		return n.fill(n.functions[i].patterns[0], tight(code))
	}
}
