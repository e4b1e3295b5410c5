package sparksql

import (
	"cmp"
	"strconv"
	"strings"

	"headrace/shared/types"
)

// function reads a call after its opening bracket, with what says which rows it covers.
func (t *translator) function(name string) term {
	distinct := t.take("DISTINCT")
	args := t.arguments()
	rows := ""
	switch {
	case t.take("{each}"):
		rows = "{each}"
		t.mask(args)
	case t.take("OVER", "("):
		rows = " OVER (" + joined(t.list(")")) + ")"
	}
	if name == "list" && len(args) == 1 {
		panic(unmatched(""))
	}
	key := name + "/" + strconv.Itoa(len(args))
	form := functions[key]
	if len(args) > 0 && isDecimal(args[0].t) {
		form = cmp.Or(decimalFunctions[key], form)
	}
	switch computed := computedFunctions[name]; {
	case computed != nil:
		return term{sql: computed(args)}
	case distinct && t.call.Args[0].Type.IsNested():
		panic(unmatched("a distinct count of lists or structs"))
	case distinct: // which a window cannot count. In a set, floats are equal only as text
		return term{sql: "size(collect_set(" + asKey(args[0]) + ")" + rows + ")"}
	case form != "":
		return term{sql: fill(form, rows, grouped(args)...)}
	case name == "length" && args[0].t.Is(types.List):
		return term{sql: "size(" + args[0].sql + ")"}
	case name == "row":
		return term{sql: "struct(" + joined(args) + ")"}
	case name == "length" || listed(sameFunctions, name):
		return term{sql: name + "(" + joined(args) + ")" + rows}
	default:
		panic(unmatched(""))
	}
}

// arguments = ("*" | sequence ("," sequence)*)? ("ORDER BY {order}" | "IGNORE NULLS")? ")"
func (t *translator) arguments() (args []term) {
	if t.take("*", ")") {
		return []term{{sql: "1"}}
	}
	for !t.take(")") {
		switch {
		case t.take("IGNORE", "NULLS"):
		case t.take("ORDER", "BY", "{order}"):
			args = append(args, term{sql: "{position}"})
		case args == nil || t.take(","):
			args = append(args, t.sequence("ORDER"))
		default:
			panic(unmatched(""))
		}
	}
	return args
}

// mask hides from an aggregate the rows that it does not cover. Before Spark 4.2 a window has no FILTER.
func (t *translator) mask(args []term) {
	if len(t.call.Args) == 0 || !t.call.Args[0].Rows.Narrowed() {
		return
	}
	for i, arg := range args {
		if i == 0 || arg.value == nil {
			args[i].sql = "if({mask}, " + arg.sql + ", NULL)"
		}
	}
}

func isDecimal(t types.Type) bool { return t.Is(types.Decimal, types.Int128) }

func asKey(value term) string {
	if value.t.IsFloat() {
		return "string(" + value.sql + " + 0)"
	}
	return value.sql
}

// grouped brackets the arguments that an override could pull apart by putting an operator beside them.
func grouped(args []term) []string {
	all := texts(args)
	for i, sql := range all {
		if strings.Contains(sql, " ") && !args[i].lambda {
			all[i] = "(" + sql + ")"
		}
	}
	return all
}

// computedFunctions are those whose constant arguments are in a language of their own.
var computedFunctions = map[string]func(args []term) string{
	"regexp_matches": func(args []term) string { return "rlike(" + args[0].sql + ", " + Quote(javaPattern(args[1])) + ")" },
	"regexp_full_match": func(args []term) string {
		return "rlike(" + args[0].sql + ", " + Quote(`\A`+javaGroup(args[1])+`\z`) + ")"
	},
	"regexp_extract":     extractMatch,
	"regexp_extract_all": extractMatches,
	"regexp_replace":     replaceMatches,
	"strftime":           formatMoment,
	"try_strptime":       parseMoment,
}
