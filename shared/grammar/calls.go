package grammar

import (
	"slices"
	"strings"
	"sync"

	"headrace/shared/check"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// call is a way to call an operation that the checker has accepted. Calls are found by trying
// the table's signatures on it, so nothing here repeats what an operation takes or gives.
type call struct {
	name               string
	required, optional []argument
	gives              sort
	shape              shape
	// takesSingle is set if a method also applies to an aggregate.
	takesSingle bool
}

type argument struct {
	param ops.Param
	slot
}

// shape is what a call does to the number of values.
type shape int

const (
	keeps shape = iota
	reduces
	resizes
)

func (c call) sample(extra ...argument) string {
	var codes []string
	for i, a := range slices.Concat(c.required, extra) {
		if a.param.ByName || i >= len(c.required) {
			a.sample = a.param.Name + "=" + a.sample
		}
		codes = append(codes, a.sample)
	}
	return c.name + "(" + strings.Join(codes, ", ") + ")"
}

// table holds the calls that a step may use.
type table struct {
	methods   map[sort][]call // by receiver
	functions []call
	steps     []call
}

var namespaces = []string{"expr", "str", "dt", "list"}

// writtenOut have patterns of their own, or only repeat one that has.
var writtenOut = []string{
	"expr.alias", "expr.over", "expr.exclude", "ff.col", "ff.lit", "ff.when", "ff.date", "ff.datetime", "ff.all", "ff.exclude", "ff.nth", "ff.int_range",
	"frame.concat", "frame.select", "frame.with_columns", "frame.rename", "frame.cast", "frame.sort", "frame.pivot",
}

var calls = sync.OnceValue(func() table {
	found := table{methods: map[sort][]call{}}
	for _, op := range ops.All() {
		switch receiver := op.Receiver(); {
		case op.Uncommon || op.Effect != ops.Pure || op.Ports != nil || slices.Contains(writtenOut, op.Name):
		case receiver == "frame" && ops.Lookup("expr", op.Method()) != nil && len(op.Params()) == 0 && op.Method() != "reverse":
			// A small model takes frame.sum() for the sum of one column.
		case receiver == "frame" && op.IsStep():
			found.steps = append(found.steps, discover(op, anySort, tryStep)...)
		case receiver == "ff" && !op.IsStep():
			for _, s := range []sort{number, text, flag, date} {
				found.functions = append(found.functions, discover(op, s, tryExpression)...)
			}
		case slices.Contains(namespaces, receiver):
			for _, s := range allSorts {
				found.methods[s] = append(found.methods[s], discoverMethod(op, s)...)
			}
		}
	}
	return found
})

func discoverMethod(op *ops.Op, self sort) []call {
	column := `ff.col("` + string(self) + `").`
	found := discover(op, self, func(code string) (sort, shape, bool) { return tryExpression(column + code) })
	for i, c := range found {
		_, ok := lastColumn("select(" + column + "first()." + c.sample() + ")")
		found[i].takesSingle = ok && c.shape == keeps
	}
	return found
}

// A trial checks the code of a call, and says what it gives.
type trial func(code string) (gives sort, shape shape, ok bool)

// discover returns the ways to call op beside a value of sort self: one, or one for each type that it can be told to give.
func discover(op *ops.Op, self sort, try trial) []call {
	var required, optional []ops.Param
	for _, param := range op.Params() {
		switch {
		case param.Name == ops.Self && !ops.InClass(param.Class, typical[self]):
			return nil
		case param.Name == ops.Self || param.Keywords || param.Kind == ops.IgnoredParam:
		case param.Default == "":
			required = append(required, param)
		default:
			optional = append(optional, param)
		}
	}
	bare := call{name: op.Title()}
	if len(required) > 0 && required[0].Kind == ops.TypeParam {
		var variants []call
		for _, dtype := range dtypes {
			bare.required = []argument{{required[0], choice(dtype)}}
			variants = append(variants, complete(bare, required[1:], optional, self, try)...)
		}
		return variants
	}
	found := complete(bare, required, optional, self, try)
	if found == nil && len(optional) > 0 { // as in fill_null, which needs one of its options
		found = complete(bare, append(required, optional[0]), optional[1:], self, try)
	}
	return found
}

// complete fills the required parameters in the first way that checks, then adds each option that changes nothing else.
func complete(start call, required, optional []ops.Param, self sort, try trial) []call {
	for _, arguments := range combinations(required, self) {
		var ok bool
		c := start
		c.required = slices.Concat(start.required, arguments)
		if c.gives, c.shape, ok = try(c.sample()); !ok {
			continue
		}
		for _, param := range optional {
			for _, s := range slotsFor(param, self) {
				if gives, shape, ok := try(c.sample(argument{param, s})); ok && gives == c.gives && shape == c.shape {
					c.optional = append(c.optional, argument{param, s})
					break
				}
			}
		}
		return []call{c}
	}
	return nil
}

func combinations(params []ops.Param, self sort) [][]argument {
	if len(params) == 0 {
		return [][]argument{nil}
	}
	var all [][]argument
	for _, s := range slotsFor(params[0], self) {
		for _, rest := range combinations(params[1:], self) {
			all = append(all, append([]argument{{params[0], s}}, rest...))
		}
	}
	return all
}

const sampleReader = "import flowfile as ff\nt = ff.read_parquet(\"t\")\n"

// sampleFacts give the sample table a column of each sort.
var sampleFacts = sync.OnceValue(func() plan.Facts {
	columns := each(allSorts, func(s sort) types.Column { return types.Column{Name: string(s), Type: typical[s]} })
	return plan.Facts{check.Check(sampleReader, check.Options{}).Needs[0].Key: {Columns: columns}}
})

// lastColumn checks a step on the sample table.
func lastColumn(step string) (types.Type, bool) {
	program := check.Check(sampleReader+"t = t."+step, check.Options{Facts: sampleFacts(), Simple: true})
	if len(program.Diagnostics) > 0 || program.Result == nil || len(program.Result.Schema.Columns) == 0 {
		return types.Type{}, false
	}
	columns := program.Result.Schema.Columns
	return columns[len(columns)-1].Type, true
}

func tryStep(code string) (sort, shape, bool) {
	_, ok := lastColumn(code)
	return anySort, keeps, ok
}

func tryExpression(code string) (sort, shape, bool) {
	gives, ok := lastColumn("select(x=" + code + ")")
	if !ok || sortOf(gives) == other {
		return anySort, keeps, false
	}
	if grouped, ok := lastColumn(`group_by("flag").agg(x=` + code + ")"); ok && grouped.Equal(gives) {
		return sortOf(gives), reduces, true
	}
	if _, ok := lastColumn("with_columns(x=" + code + ")"); !ok {
		return sortOf(gives), resizes, true
	}
	return sortOf(gives), keeps, true
}

// pattern matches the call: its required arguments, and then any of the others by name, in order.
func (c call) pattern(f *frameRules, depth int) pattern {
	named := func(a argument) pattern { return seq(lit(a.param.Name+"="), a.pattern(f, depth)) }
	given := nothing
	for i, a := range c.required {
		if i > 0 {
			given = seq(given, comma)
		}
		if a.param.ByName {
			given = seq(given, named(a))
		} else {
			given = seq(given, a.pattern(f, depth))
		}
	}
	options := each(c.optional, named)
	if len(options) > 0 && !c.optional[0].param.ByName && c.optional[0].param.Kind != ops.BoolParam {
		options[0] = f.either(options[0], c.optional[0].pattern(f, depth))
	}
	if len(c.required)+len(options) == 0 {
		return lit(c.name + "()")
	}
	if len(c.required) > 0 {
		return f.short(invoke(c.name, given, f.options(options...)))
	}
	openings := []pattern{nothing}
	for i, option := range options {
		openings = append(openings, seq(option, f.options(options[i+1:]...)))
	}
	return f.short(invoke(c.name, f.either(openings...)))
}

// options matches any of the arguments in order, each after a comma.
func (r *rules) options(arguments ...pattern) pattern {
	return seq(each(arguments, func(p pattern) pattern { return r.maybe(seq(comma, p)) })...)
}
