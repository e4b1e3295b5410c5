package grammar

import (
	"headrace/shared/ops"
	"headrace/shared/types"
)

// sort is a family of column types that take the same methods.
type sort string

// The sorts. Each but anySort also names a column of the table that calls are tried on.
const (
	anySort  sort = ""
	number   sort = "number"
	text     sort = "text"
	flag     sort = "flag"
	date     sort = "date"
	datetime sort = "datetime"
	duration sort = "duration"
	numbers  sort = "numbers"
	texts    sort = "texts"
	other    sort = "other"
)

var allSorts = []sort{number, text, flag, date, datetime, duration, numbers, texts, other}

// typical gives a type of each sort.
var typical = map[sort]types.Type{
	number: types.Of(types.Float64), text: types.Of(types.String), flag: types.Of(types.Boolean),
	date: types.Of(types.Date), datetime: types.Of(types.Datetime), duration: types.Of(types.Duration),
	numbers: types.ListOf(types.Of(types.Int64)), texts: types.ListOf(types.Of(types.String)), other: types.Of(types.Time),
}

func sortOf(t types.Type) sort {
	switch {
	case t.IsNumeric():
		return number
	case t.IsText():
		return text
	case t.Is(types.List) && t.Elem.IsNumeric():
		return numbers
	case t.Is(types.List) && t.Elem.IsText():
		return texts
	}
	for _, s := range []sort{flag, date, datetime, duration} {
		if t.Is(typical[s].Kind) {
			return s
		}
	}
	return other
}

// fits reports whether a value of sort s will do where want is asked for. Dates and datetimes mix.
func (s sort) fits(want sort) bool {
	return want == anySort || s == want || s.isMoment() && want.isMoment()
}

func (s sort) isMoment() bool { return s == date || s == datetime }

// in returns the sort that a parameter of a class takes beside a value of sort s: the same if it can.
func (s sort) in(class string) sort {
	element := map[sort]sort{numbers: number, texts: text}[s]
	if class == "" && element != anySort {
		return element
	}
	for _, candidate := range append([]sort{s}, allSorts...) {
		if candidate != anySort && ops.InClass(class, typical[candidate]) {
			return candidate
		}
	}
	return number // an integer
}

// samples are a literal of each sort that has one.
var samples = map[sort]string{
	number: "2", text: `"zz"`, flag: "True", date: "ff.date(2024, 1, 2)", datetime: "ff.date(2024, 1, 2)", duration: "ff.duration(days=1)",
}

const (
	digits   pattern = `[1-9] [0-9]{0,9}`
	quoted   pattern = `"\"" [^"\\\n]{0,48} "\""`
	regular  pattern = `"r\"" [^"\n]{0,47} [^"\\\n] "\""`
	interval pattern = `"\"" "-"? [1-9] [0-9]{0,2} ("y" | "q" | "mo" | "w" | "d" | "h" | "m" | "s") "\""`
	// label is a name that is made up for a column.
	label pattern = `"\"" [A-Za-z] [^"\\\n]{0,31} "\""`
)

func (r *rules) count() pattern { return r.either(lit("0"), digits) }

func (r *rules) integer() pattern { return seq(r.maybe(lit("-")), r.count()) }

func (r *rules) literal(s sort) pattern {
	switch s {
	case number:
		return r.name(seq(r.integer(), r.maybe(`"." [0-9]{1,6}`)))
	case text:
		return r.either(quoted, regular)
	case flag:
		return r.oneOf("True", "False")
	case date, datetime:
		day := r.name(`[12] [0-9]{3} ", " ([1-9] | "1" [0-2]) ", " ([1-9] | [12] [0-9] | "3" [01])`)
		clock := r.upTo(3, seq(comma, `[1-5]? [0-9]`))
		return r.either(seq(lit("ff.date("), day, lit(")")), seq(lit("ff.datetime("), day, clock, lit(")")))
	case duration:
		return seq(lit("ff.duration("), r.oneOf("weeks=", "days=", "hours=", "minutes=", "seconds="), r.count(), lit(")"))
	}
	return never
}
