package conformance

import (
	"slices"
	"strings"

	"headrace/shared/syntax"
	"headrace/shared/types"
)

// domain is a column type and the values that generated tables draw from. They are few, so that they tie.
type domain struct {
	types.Type
	code   string
	values []string
	weight int
}

func plain(kind types.Kind, weight int, values string) domain {
	return domain{types.Of(kind), "ff." + string(kind), alternatives(values), weight}
}

func listOf(elem types.Kind, values string) domain {
	return domain{types.ListOf(types.Of(elem)), "ff.List(ff." + string(elem) + ")", alternatives(values), 2}
}

// literal writes one of the values for use outside a table.
func (g *generator) literal(d domain) string {
	if d.Is(types.Decimal) {
		return "ff.lit(" + oneOf(g, d.values) + ").cast(" + d.code + ")"
	}
	return oneOf(g, d.values)
}

// alternatives splits a list of choices.
func alternatives(list string) []string { return strings.Split(list, " ¦ ") }

const moments = `datetime(2024, 1, 31, 9, 30) ¦ datetime(2024, 1, 31, 9, 45, 30) ¦ datetime(2024, 2, 29, 23, 59, 59, 999999) ¦ datetime(2024, 1, 1) ¦ ` +
	`datetime(2024, 3, 31, 0, 30) ¦ datetime(2024, 3, 31, 12, 0, 0, 120000) ¦ datetime(2024, 10, 27, 5) ¦ datetime(1969, 12, 31, 18, 5, 7, 500) ¦ datetime(2021, 1, 3, 12)`

var domains = []domain{
	plain(types.Int64, 8, `0 ¦ 1 ¦ 2 ¦ 3 ¦ -1 ¦ -7 ¦ 5 ¦ 10 ¦ 25 ¦ 1234`),
	plain(types.Int32, 2, `0 ¦ 1 ¦ 2 ¦ -3 ¦ 7 ¦ 100 ¦ 40000`),
	plain(types.Int16, 1, `0 ¦ 1 ¦ -2 ¦ 9 ¦ 150`),
	plain(types.Int8, 1, `0 ¦ 1 ¦ 2 ¦ -5 ¦ 11 ¦ 127`),
	plain(types.UInt8, 1, `0 ¦ 1 ¦ 3 ¦ 12 ¦ 200`),
	plain(types.UInt16, 1, `0 ¦ 2 ¦ 3 ¦ 250`),
	plain(types.UInt32, 2, `0 ¦ 1 ¦ 2 ¦ 6 ¦ 1000`),
	plain(types.UInt64, 1, `0 ¦ 1 ¦ 4 ¦ 5000000000`),
	plain(types.Float64, 5, `0.0 ¦ 1.0 ¦ 0.5 ¦ 2.5 ¦ -1.5 ¦ 0.1 ¦ 2.675 ¦ -7.25 ¦ 1234.5678 ¦ 3.0`),
	plain(types.Float64, 3, `0.0 ¦ 1.0 ¦ -2.5 ¦ 0.3 ¦ float("nan") ¦ float("nan") ¦ float("inf") ¦ float("-inf")`),
	plain(types.Float32, 1, `0.0 ¦ 1.5 ¦ -0.25 ¦ 8.0 ¦ float("nan")`),
	plain(types.Boolean, 4, `True ¦ False`),
	plain(types.String, 5, `"a" ¦ "b" ¦ "ab" ¦ "" ¦ "Ab c" ¦ " a b\t" ¦ "a,b,,c" ¦ "banana" ¦ "x-12.y" ¦ "it's"`),
	plain(types.String, 2, `"é" ¦ "Café au lait" ¦ "日本語" ¦ "Straße" ¦ "😀a" ¦ "ΟΔΟΣ" ¦ "\u00a0b\n" ¦ "a%_\\"`),
	plain(types.String, 2, `"1" ¦ "-5" ¦ "+3" ¦ "007" ¦ "1.5" ¦ "1e3" ¦ " 12" ¦ "NaN" ¦ "x"`),
	plain(types.Date, 4, `date(2024, 1, 31) ¦ date(2024, 2, 1) ¦ date(2024, 2, 29) ¦ date(2023, 12, 31) ¦ date(2024, 12, 30) ¦ date(2021, 1, 3) ¦ date(1969, 7, 20)`),
	plain(types.Datetime, 4, moments),
	{types.Type{Kind: types.Datetime, Zone: "Europe/Amsterdam"}, `ff.Datetime("us", "Europe/Amsterdam")`, alternatives(moments), 2},
	plain(types.Time, 1, `time(0, 0) ¦ time(9, 30) ¦ time(12, 0, 5, 250000) ¦ time(23, 59, 59)`),
	plain(types.Duration, 2, `timedelta(0) ¦ timedelta(days=1) ¦ timedelta(hours=36) ¦ timedelta(minutes=-90) ¦ timedelta(seconds=1, microseconds=500)`),
	{types.DecimalOf(10, 2), "ff.Decimal(10, 2)", alternatives(`"0.00" ¦ "1.00" ¦ "2.50" ¦ "-0.35" ¦ "19.99"`), 2},
	{types.DecimalOf(18, 4), "ff.Decimal(18, 4)", alternatives(`"0.1250" ¦ "3.0000" ¦ "-1234.5678"`), 1},
	plain(types.Categorical, 1, `"b" ¦ "a" ¦ "c"`),
	listOf(types.Int64, `[] ¦ [1] ¦ [3, 1, 2] ¦ [2, None, 2] ¦ [None] ¦ [-1, 5, 5, 0]`),
	listOf(types.Float64, `[] ¦ [0.5] ¦ [2.5, None, -1.0] ¦ [float("nan"), 1.0]`),
	listOf(types.String, `[] ¦ ["a"] ¦ ["b", "a", "b"] ¦ ["", None, "é"]`),
	listOf(types.Boolean, `[] ¦ [True] ¦ [True, False] ¦ [None, True] ¦ [False, None]`),
}

var (
	plainNames = []string{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"}
	oddNames   = []string{"A", "", "unit price", `q"uo'te`, "größe", "select", "a.b", "{0}", "c0", "r0", "a_right", "literal", "len", "名前"}
)

// typeFilter is a set of types.
type typeFilter func(types.Type) bool

func anyType(types.Type) bool { return true }

// like is the set of types that a program would ordinarily combine with t.
func like(t types.Type) typeFilter {
	return func(other types.Type) bool { return other.Equal(t) || other.IsNumeric() && t.IsNumeric() }
}

func oneOf[T any](g *generator, choices []T) T { return choices[g.random.IntN(len(choices))] }

// chance reports true that many times in a hundred.
func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

// domain draws one of the wanted types, or any if there is none.
func (g *generator) domain(wanted typeFilter) domain {
	var weighted []domain
	for _, d := range domains {
		if wanted(d.Type) {
			weighted = append(weighted, slices.Repeat([]domain{d}, d.weight)...)
		}
	}
	if weighted == nil {
		return g.domain(anyType)
	}
	return oneOf(g, weighted)
}

func (g *generator) columnNames(n int) []string {
	names := slices.Clone(plainNames[:n])
	for i := range names {
		if odd := oneOf(g, oddNames); g.chance(8) && !slices.Contains(names, odd) {
			names[i] = odd
		}
	}
	return names
}

// table writes an inline table with random rows.
func (g *generator) table(names []string, columns []domain, rows int) string {
	var data, schema []string
	for i, d := range columns {
		nulls, cells := oneOf(g, []int{0, 0, 0, 15, 15, 15, 15, 40, 40, 100}), make([]string, rows)
		values := d.values
		if i == 0 { // the first column serves as a key
			values = values[:min(3, len(values))]
		}
		for row := range cells {
			if cells[row] = oneOf(g, values); g.chance(nulls) {
				cells[row] = "None"
			}
		}
		data = append(data, syntax.Quote(names[i])+": ["+strings.Join(cells, ", ")+"]")
		schema = append(schema, syntax.Quote(names[i])+": "+d.code)
	}
	return "ff.from_dict({" + strings.Join(data, ", ") + "}, schema={" + strings.Join(schema, ", ") + "})"
}
