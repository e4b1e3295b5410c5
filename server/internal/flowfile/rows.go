package flowfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"headrace/server/internal/pycode"
	"headrace/shared/types"
)

func filter(s *step) {
	input, method := s.settings.in("filter_input"), "filter"
	if s.settings.flag("split_mode", false) {
		method, s.ports = "filter_split", []string{"passed", "failed"}
	}
	input.value("basic_filter", "advanced_filter") // the form of the other mode is kept too
	mode := input.value("mode", "filter_type")
	switch {
	case mode != "advanced" && input.values["basic_filter"] == nil && s.ports == nil:
	case mode != "advanced":
		s.call(method, basicFilter(s, input.in("basic_filter")))
	case s.program.hasParameters(input.required("advanced_filter")):
		s.call(method, s.formulaAsExpression(input.text("advanced_filter")))
	default:
		s.call(method, pycode.Named("flowfile_formula", formulaText(input.text("advanced_filter"))))
	}
}

func basicFilter(s *step, form settings) string {
	name := form.required("field")
	operator, text := cmp.Or(form.text("filter_type"), "equals"), cmp.Or(form.text("value"), form.text("filter_value"))
	operator = cmp.Or(form.text("operator"), operator)
	form.value("value2")
	var kind types.Kind
	if schema, known := s.schema(); known && schema.Index(name) >= 0 {
		kind = schema.Columns[schema.Index(name)].Type.Kind
	}
	column, value := s.col(name), func(text string) string { return comparand(s, text, kind) }
	symbols := map[string]string{
		"equals": "==", "=": "==", "not_equals": "!=", "<>": "!=",
		"greater_than": ">", "greater_than_or_equals": ">=", "less_than": "<", "less_than_or_equals": "<=",
	}
	negation := pycode.If(strings.HasPrefix(operator, "not_"), "~")
	switch operator = cmp.Or(symbols[operator], operator); operator {
	case "==", "!=", ">", ">=", "<", "<=":
		return column + " " + operator + " " + value(text)
	case "contains", "not_contains":
		return negation + column + ".str.contains(" + s.text(text) + ")"
	case "starts_with", "ends_with":
		return column + ".str." + operator + "(" + s.text(text) + ")"
	case "is_null", "is_not_null":
		return column + "." + operator + "()"
	case "in", "not_in":
		if param, whole := s.program.parameterIn(text); whole && param.kind == types.String { // it may hold a list
			listed := "ff.lit(" + param.variable + `).str.split(",").list.eval(ff.element().str.strip_chars())`
			return negation + listed + ".list.contains(" + column + ".cast(ff.String)) & " + column + ".is_not_null()"
		}
		return negation + column + ".is_in(" + pycode.List(pycode.Map(strings.Split(text, ","), func(item string) string { return value(strings.TrimSpace(item)) })...) + ")"
	case "between":
		return "(" + column + " >= " + value(text) + ") & (" + column + " <= " + value(form.required("value2")) + ")"
	}
	s.refuse("the operator %q is not supported", operator)
	return ""
}

// comparand writes a form's text as a value for a column. Where its kind is not known and the guess is wrong, the checker says so.
func comparand(s *step, text string, kind types.Kind) string {
	t := types.Of(kind)
	param, isParam := s.program.parameterIn(text)
	switch {
	case isParam && param.kind != types.String && !t.Is(types.String):
		return param.variable
	case t.Is(types.Date, types.Datetime):
		day, err := time.Parse(time.DateOnly, text)
		if err != nil {
			return "ff.lit(" + s.text(text) + ").str.to_datetime()"
		}
		return fmt.Sprintf("ff.date(%d, %d, %d)", day.Year(), day.Month(), day.Day())
	case s.program.hasParameters(text) && (t.IsNumeric() || t.Is(types.Boolean)):
		return "ff.lit(" + s.text(text) + ").cast(ff.Float64)"
	}
	kinds := []types.Kind{kind}
	if kind == "" || t.IsNumeric() {
		kinds = []types.Kind{types.Int64, types.Float64}
	}
	for _, kind := range kinds {
		if code, fits := constant(text, kind); fits && kind != types.String && !strings.HasPrefix(code, "float(") {
			return code
		}
	}
	return s.text(text)
}

// sortKeys returns the arguments of a sort, or none.
func sortKeys(s *step, keys []settings) []string {
	var descending []bool
	arguments := pycode.Map(keys, func(key settings) string {
		descending = append(descending, slices.Contains([]string{"desc", "descending"}, strings.ToLower(key.text("how"))))
		return s.text(key.required("column"))
	})
	switch {
	case !slices.Contains(descending, true):
		return arguments
	case !slices.Contains(descending, false):
		return append(arguments, "descending=True")
	default:
		return append(arguments, "descending="+pycode.List(pycode.Map(descending, func(down bool) string { return pycode.Value(down, nil) })...))
	}
}

func sortRows(s *step) {
	if keys := sortKeys(s, s.settings.list("sort_input")); len(keys) > 0 {
		s.call("sort", keys...)
	}
}

func unique(s *step) {
	input := s.settings.in("unique_input")
	columns, keep := input.texts("columns"), input.choice("strategy", "any", "first", "last", "none")
	if input.value("columns") == nil { // Flowfile then passes over the strategy
		keep = "any"
	}
	s.call("unique", pycode.If(len(columns) > 0, s.names(columns)), pycode.Named("keep", s.unless(keep, "any")))
}

func sample(s *step) {
	size, share := strconv.Itoa(s.settings.whole("sample_size", 1000)), s.settings.number("fraction", 10)/100
	switch seed := seedOf(s); s.settings.choice("sample_method", "first", "random", "random_fraction") {
	case "first":
		s.call("head", size)
		return
	case "random":
		s.call("sample", size, seed)
	default:
		s.call("sample", "fraction="+pycode.Value(share, nil), seed)
	}
	s.note("picks as many rows at random as Flowfile did, but other ones")
}

func seedOf(s *step) string {
	return pycode.If(s.settings.value("seed") != nil, "seed="+strconv.Itoa(s.settings.whole("seed", 0)))
}

func randomSplit(s *step) {
	shares := pycode.Map(s.settings.list("splits"), func(split settings) string {
		s.ports = append(s.ports, split.required("name"))
		return s.text(split.text("name")) + ": " + strconv.FormatFloat(split.number("percentage", 0), 'f', -1, 64)
	})
	if len(shares) == 0 {
		s.ports, shares = []string{"train", "test"}, []string{`"train": 80`, `"test": 20`}
	}
	if len(shares) == 1 { // all of the rows
		s.ports = nil
		return
	}
	s.call("random_split", pycode.Dict(shares...), seedOf(s))
	s.note("deals out as many rows at random as Flowfile did, but other ones")
}

func textToRows(s *step) {
	input := s.settings.in("text_to_rows_input")
	input.value("split_fixed_value", "split_by_column")
	by := pycode.Named("delimiter", pycode.If(input.value("split_fixed_value") != nil, s.text(input.text("split_fixed_value"))))
	if !input.flag("split_by_fixed_value", true) {
		by = "split_by_column=" + s.text(input.required("split_by_column"))
	}
	s.call("text_to_rows", s.text(input.required("column_to_split")), pycode.Named("output_column", s.optional(input.text("output_column_name"))), by)
}

func union(s *step) {
	if inputs := s.allInputs(); len(inputs) > 1 {
		s.callModule("concat", pycode.List(inputs...), `how="diagonal_relaxed"`)
	}
}

// passOn is for the nodes that only mark a table.
func passOn(s *step) {
	s.settings.value("output_name", "orientation")
	if charts := s.settings.in("graphic_walker_input"); len(charts.items("specList")) > 0 {
		s.note("its charts are left out; draw them again under Charts")
	}
	s.settings.parts["graphic_walker_input"] = nil
	if limit := s.settings.whole("max_rows", 0); limit > 0 {
		s.call("head", strconv.Itoa(limit))
	}
}
