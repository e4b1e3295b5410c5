package flowfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/types"
)

// pick is what a node does with one column.
type pick struct {
	old, name string
	keep      bool
	// convert is code that follows ff.col(old).
	convert string
}

// selection is the columns that a node lists. The others follow them, or else are dropped.
type selection struct {
	picks      []pick
	keepOthers bool
	// schema is the input's, if it is known.
	schema types.Schema
	known  bool
}

// newSelection passes over the columns that the input no longer has, as Flowfile does.
func newSelection(listed []settings, schema types.Schema, known bool) (selection, []settings) {
	chosen := selection{keepOthers: true, schema: schema, known: known}
	var present []settings
	for _, entry := range listed {
		old := entry.required("old_name")
		column := pick{old: old, name: cmp.Or(entry.text("new_name"), old), keep: entry.flag("keep", true)}
		if entry.value("data_type"); known && schema.Index(old) >= 0 || !known && entry.flag("is_available", true) {
			chosen.picks, present = append(chosen.picks, column), append(present, entry)
		}
	}
	return chosen, present
}

func (c selection) index(old string) int {
	return slices.IndexFunc(c.picks, func(p pick) bool { return p.old == old })
}

// kept returns the columns of the result, as far as they are known.
func (c selection) kept() []pick {
	kept := slices.DeleteFunc(slices.Clone(c.picks), func(p pick) bool { return !p.keep })
	for _, column := range c.schema.Columns {
		if c.keepOthers && c.index(column.Name) < 0 {
			kept = append(kept, pick{old: column.Name, name: column.Name, keep: true})
		}
	}
	return kept
}

// calls returns the shortest code for the selection, which may be none. Unless ordered, the columns may stay where they are.
func (c selection) calls(s *step, ordered bool) []call {
	var items, listed, dropped, renamed, converted []string
	for _, p := range c.picks {
		item := s.text(p.old)
		if listed = append(listed, item); !p.keep {
			dropped = append(dropped, item)
			continue
		}
		if p.convert != "" {
			item = s.col(p.old) + p.convert
			converted = append(converted, item)
		}
		if p.name != p.old {
			item, renamed = s.aliased(s.col(p.old)+p.convert, p.name), append(renamed, s.text(p.old)+": "+s.text(p.name))
		}
		items = append(items, item)
	}
	inPlace := c.known && slices.IsSortedFunc(c.kept(), func(a, b pick) int { return c.schema.Index(a.old) - c.schema.Index(b.old) })
	if c.keepOthers && (inPlace || !ordered || items == nil) {
		var calls []call
		if dropped != nil {
			calls = append(calls, call{method: "drop", arguments: append(dropped, pycode.If(!c.known, "strict=False"))})
		}
		if converted != nil {
			calls = append(calls, call{method: "with_columns", arguments: converted})
		}
		if renamed != nil {
			calls = append(calls, call{method: "rename", arguments: []string{pycode.Dict(renamed...)}})
		}
		if len(calls) < 2 || !ordered {
			return calls
		}
	}
	return []call{{method: "select", arguments: append(items, pycode.If(c.keepOthers, pycode.Call("ff.exclude", listed...)))}}
}

func selectColumns(s *step) {
	listed := slices.Clone(s.settings.list("select_input"))
	slices.SortStableFunc(listed, func(a, b settings) int { return a.whole("position", 0) - b.whole("position", 0) })
	schema, known := s.schema()
	chosen, listed := newSelection(listed, schema, known)
	chosen.keepOthers = s.settings.flag("keep_missing", true)
	for i, entry := range listed {
		if p := &chosen.picks[i]; p.keep && entry.text("data_type") != "" {
			var from types.Kind
			if known {
				from = schema.Columns[schema.Index(p.old)].Type.Kind
			}
			p.convert = lenientCast(s, from, entry.text("data_type"))
		}
	}
	s.calls = chosen.calls(s, true)
}

// lenientCast converts a column, whose kind may not be known, with a null for each value that does not fit.
func lenientCast(s *step, from types.Kind, spelling string) string {
	if name, _, _ := strings.Cut(spelling, "("); from != "" && name == string(from) {
		return ""
	}
	switch code, to := s.dataType(spelling); {
	case from == to:
		return ""
	case (to == types.Date || to == types.Datetime) && (from == "" || from == types.String):
		return pycode.If(from == "", ".cast(ff.String)") + ".str.to_" + strings.ToLower(string(to)) + "(strict=False)"
	default:
		return ".cast(" + code + ", strict=False)"
	}
}

// formulaText quotes a formula with the quotes that it does not use itself.
func formulaText(formula string) string {
	formula = strings.TrimSpace(formula)
	if code := pycode.Block(formula); strings.ContainsAny(formula, "'\n") || !strings.Contains(formula, `"`) {
		return code
	}
	quoted := strconv.Quote(formula)
	return "'" + strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`) + "'"
}

func addFormula(s *step) {
	function := s.settings.in("function")
	formula, name, cast := function.required("function"), function.in("field").required("name"), ""
	if spelling := cmp.Or(function.in("field").text("data_type"), "Auto"); spelling != "Auto" {
		cast, _ = s.dataType(spelling)
	}
	if s.program.hasParameters(formula) {
		s.call("with_columns", s.aliased(s.formulaAsExpression(formula)+pycode.If(cast != "", ".cast("+cast+")"), name))
		return
	}
	s.call("with_columns", "flowfile_formulas=["+formulaText(formula)+"]", "output_column_names=["+s.text(name)+"]",
		pycode.If(cast != "", "output_column_datatypes=["+cast+"]"))
}

func recordID(s *step) {
	input := s.settings.in("record_id_input")
	name, first, keys := cmp.Or(input.text("output_column_name"), "record_id"), input.whole("offset", 1), input.texts("group_by_columns")
	if !input.flag("group_by", false) || len(keys) == 0 {
		s.call("with_row_index", s.text(name), "offset="+strconv.Itoa(first))
		return
	}
	number := "ff.int_range(ff.len(), dtype=ff.UInt32)" + pycode.Call(".over", s.texts(keys)...)
	if first != 0 {
		number = "(" + number + " + " + strconv.Itoa(first) + ")"
	}
	s.call("select", s.aliased(number, name), "ff.all()")
}

func dynamicRename(s *step) {
	input := s.settings.in("dynamic_rename_input")
	input.value("prefix", "suffix", "formula", "selected_columns", "selected_data_type")
	mode, scope := input.choice("rename_mode", "prefix", "suffix", "formula", "first_row"), ""
	switch input.choice("selection_mode", "all", "list", "data_type") {
	case "list":
		columns := input.texts("selected_columns")
		if schema, known := s.schema(); known {
			columns = slices.DeleteFunc(columns, func(name string) bool { return schema.Index(name) < 0 })
		}
		scope = "columns=" + pycode.List(s.texts(columns)...)
	case "data_type":
		scope = "data_type=" + s.text(input.required("selected_data_type"))
	}
	if mode == "first_row" || input.text(mode) != "" {
		s.call("dynamic_rename", s.text(mode), pycode.Named(mode, s.optional(input.text(mode))), scope)
	}
}

func solveGraph(s *step) {
	input := s.settings.in("graph_solver_input")
	s.call("solve_graph", s.text(input.required("col_from")), s.text(input.required("col_to")),
		pycode.Named("output_column_name", s.unless(input.text("output_column_name"), "graph_group")))
}

// shapeOutput gives a node's result the columns that any node may be told to have.
func shapeOutput(s *step) {
	config := s.settings.in("output_field_config")
	fields := config.list("fields")
	if !config.flag("enabled", false) || len(fields) == 0 || kindOf(s.kind).role == ends {
		s.settings.parts["output_field_config"] = nil
		return
	}
	if s.ports != nil {
		s.refuse("fixed output columns are not supported on a node with several outputs")
	}
	mode := config.choice("validation_mode_behavior", "select_only", "add_missing", "add_missing_keep_extra", "raise_on_missing")
	schema, known := s.schema()
	var names []string
	items := pycode.Map(fields, func(field settings) string {
		name, spelling, value := field.required("name"), cmp.Or(field.text("data_type"), "String"), field.value("default_value")
		at := schema.Index(name)
		if names = append(names, s.text(name)); at >= 0 && config.flag("validate_data_types", false) && lenientCast(s, schema.Columns[at].Type.Kind, spelling) != "" {
			s.refuse("it requires %q to be %s, and that is %s", name, spelling, schema.Columns[at].Type)
		}
		switch {
		case !known || at >= 0 || mode == "raise_on_missing":
			return s.text(name)
		case mode == "select_only":
			return ""
		}
		code, _ := s.dataType(spelling)
		return s.aliased("ff.lit("+pycode.Value(value, s.text)+").cast("+code+", strict=False)", name)
	})
	s.also("select", append(items, pycode.If(mode == "add_missing_keep_extra", pycode.Call("ff.exclude", names...)))...)
	if mode != "raise_on_missing" {
		s.note("its output columns are fitted to the data as it is now; a column that goes missing later is an error")
	}
	if config.flag("validate_data_types", false) {
		s.note("the types of its output columns are not validated on each run")
	}
}
