package flowfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/ops"
)

func aggregate(s *step, column, function string) string {
	switch {
	case function == "concat":
		return s.col(column) + `.cast(ff.String).str.join(",")`
	case !slices.Contains([]string{"sum", "min", "max", "mean", "median", "count", "n_unique", "first", "last", "std", "var", "implode"}, function):
		s.refuse("the aggregate %q is not supported", function)
	}
	return s.col(column) + "." + function + "()"
}

// summarise adds one step that groups and aggregates.
func (s *step) summarise(keys, aggregates []string) {
	s.call("agg", aggregates...)
	s.calls[s.main].lead = pycode.Call(".group_by", keys...)
}

func groupBy(s *step) {
	var keys, names, aggregates []string
	for _, column := range s.settings.in("groupby_input").list("agg_cols") {
		old, function, name := column.required("old_name"), column.required("agg"), column.text("new_name")
		switch {
		case function != "groupby":
			aggregates = append(aggregates, s.aliased(aggregate(s, old, function), cmp.Or(name, old+"_"+function)))
		case name == "" || name == old:
			keys, names = append(keys, s.text(old)), append(names, old)
		default:
			keys, names = append(keys, s.aliased(s.col(old), name)), append(names, name)
		}
	}
	switch {
	case keys == nil && aggregates == nil:
		s.refuse("it has no columns")
	case keys == nil:
		s.call("select", aggregates...)
	case aggregates == nil:
		s.also("select", keys...)
		s.call("unique")
	default:
		s.summarise(keys, aggregates)
	}
	if len(names) == 1 || len(names) == 2 {
		s.name = "by " + strings.Join(names, " and ")
	}
}

func recordCount(s *step) { s.call("select", s.aliased("ff.len()", "number_of_records")) }

func pivot(s *step) {
	input := s.settings.in("pivot_input")
	index, on, value, functions := input.texts("index_columns"), input.required("pivot_column"), input.required("value_col"), input.texts("aggregations")
	spread := func(values []string, function, more string) {
		s.call("pivot", s.text(on), pycode.If(len(index) > 0, "index="+s.names(index)), "values="+s.names(values),
			"aggregate_function="+s.text(function), "sort_columns=True", more)
	}
	s.name = "wide"
	switch {
	case len(functions) == 0:
		s.refuse("it has no aggregation")
	case len(functions) > 1:
		s.summarise(s.texts(append(slices.Clip(index), on)), pycode.Map(functions, func(f string) string { return s.aliased(aggregate(s, value, f), f) }))
		spread(functions, "first", `separator=":"`)
		nameCells(s, index, functions)
	case functions[0] != "count" && slices.Contains(ops.PivotFunctions, functions[0]) && len(index) > 0:
		spread([]string{value}, functions[0], "")
	default:
		s.summarise(s.texts(append(slices.Clip(index), on)), []string{s.aliased(aggregate(s, value, functions[0]), functions[0])})
		spread(functions, cmp.Or(pycode.If(zeroWhenEmpty(functions[0]), "sum"), "first"), "")
	}
}

func zeroWhenEmpty(function string) bool { return function == "sum" || function == "count" }

// nameCells turns the columns of a pivot with several aggregations from sum:North into North_sum, and puts each value's together.
func nameCells(s *step, index, functions []string) {
	var zeroed, values []string
	var formula strings.Builder
	for _, function := range functions {
		if zeroWhenEmpty(function) {
			zeroed = append(zeroed, "ff.starts_with("+s.text(function+":")+").fill_null(0)")
		}
		fmt.Fprintf(&formula, "if starts_with([column_name], '%s:') then right([column_name], -%d) + '_%[1]s'\nelse", function, len(function)+1)
	}
	if schema, known := s.schema(); known {
		for _, column := range schema.Columns {
			if value, isCell := strings.CutPrefix(column.Name, functions[0]+":"); isCell {
				values = append(values, regexp.QuoteMeta(value))
			}
		}
	}
	if zeroed != nil {
		s.also("with_columns", zeroed...)
	}
	if pattern := func(value string) string { return s.text(`^\w+:` + value + "$") }; values != nil {
		// Patterns, since a value may be gone tomorrow. New ones come last.
		others := pycode.Call("ff.exclude", append(s.texts(index), pattern("("+strings.Join(values, "|")+")"))...)
		s.also("select", slices.Concat(s.texts(index), pycode.Map(values, pattern), []string{others})...)
	} else {
		s.note("its columns are in order of aggregation, where Flowfile had them in order of value")
	}
	s.also("dynamic_rename", `"formula"`, "formula="+pycode.Block(formula.String()+" [column_name] endif"))
}

func unpivot(s *step) {
	input := s.settings.in("unpivot_input")
	index, values := input.texts("index_columns"), input.texts("value_columns")
	on := pycode.If(len(values) > 0, s.names(values))
	if selector := input.choice("data_type_selector", "all", "float", "date", "numeric", "string"); input.choice("data_type_selector_mode", "column", "data_type") == "data_type" {
		s.program.imports[pycode.SelectorsImport], on = true, "cs."+selector+"()"
	}
	s.call("unpivot", on, pycode.If(len(index) > 0, "index="+s.names(index)))
}

func windows(s *step) {
	input := s.settings.in("window_input")
	keys, order := input.texts("partition_by"), sortKeys(s, input.list("order_by"))
	over := pycode.If(len(keys) > 0, pycode.Call(".over", s.texts(keys)...))
	columns := pycode.Map(input.list("window_functions"), func(w settings) string {
		return s.aliased(windowFunction(s, w)+over, w.required("new_column_name"))
	})
	if len(columns) == 0 {
		return
	} else if len(order) > 0 {
		s.also("sort", order...)
	}
	s.call("with_columns", columns...)
}

func windowFunction(s *step, w settings) string {
	w.value("column", "window_size", "min_periods", "edge_behavior", "number_of_groups", "rank_method") // each function has all of these
	function := w.choice("function", "rolling_sum", "rolling_mean", "rolling_min", "rolling_max", "rolling_std",
		"cum_sum", "cum_count", "cum_min", "cum_max", "rank", "tile")
	if function == "tile" {
		// As SQL's NTILE: the first groups get one row more than the others.
		return strings.NewReplacer("ROW", "ff.int_range(ff.len())", "N", strconv.Itoa(max(w.whole("number_of_groups", 1), 1))).Replace(
			"(ff.max_horizontal(ROW // (ff.len() // N + 1), (ROW - ff.len() % N) // (ff.len() // N).clip(1)) + 1).cast(ff.Int64)")
	}
	call := s.col(w.required("column")) + "." + function
	switch {
	case function == "rank":
		return pycode.Call(call, s.text(w.choice("rank_method", "ordinal", "dense", "min", "max", "average")))
	case strings.HasPrefix(function, "cum_"):
		return call + "()"
	}
	w.required("window_size")
	edge, least := w.choice("edge_behavior", "require_full", "partial", "fill_zero"), w.whole("min_periods", 0)
	if edge != "require_full" {
		least = 1
	}
	return pycode.Call(call, strconv.Itoa(w.whole("window_size", 1)), pycode.If(least > 0, "min_samples="+strconv.Itoa(least))) +
		pycode.If(edge == "fill_zero", ".fill_null(0)")
}
