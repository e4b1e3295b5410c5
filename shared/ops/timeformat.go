package ops

import (
	"cmp"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// directive matches one % code of Polars' (chrono's) date formats.
var directive = lazyPattern(`%[-_0:#.]?[369]?.?`)

// sameDirectives mean in SQL what they do in Polars.
const sameDirectives = " %Y %y %m %d %H %I %M %S %p %j %a %A %b %B %U %W %V %G %u %w %-d %-m %-H %-I %-M %-S %-j %% "

var renamedDirectives = map[string]string{
	"%F": "%Y-%m-%d", "%T": "%H:%M:%S", "%X": "%H:%M:%S", "%R": "%H:%M", "%D": "%m/%d/%y", "%x": "%m/%d/%y", "%r": "%I:%M:%S %p",
	"%h": "%b", "%n": "\n", "%t": "\t", "%f": "%n", "%9f": "%n", "%6f": "%f", "%3f": "%g", "%.9f": ".%n", "%.6f": ".%f", "%.3f": ".%g",
}

// computedDirectives have no code in SQL. {0} is the local time and {1} the moment itself.
var computedDirectives = map[string]string{
	"%e": "lpad(strftime({0}, '%-d'), 2, ' ')", "%k": "lpad(strftime({0}, '%-H'), 2, ' ')", "%l": "lpad(strftime({0}, '%-I'), 2, ' ')",
	"%P": "lower(strftime({0}, '%p'))", "%q": "quarter({0})::VARCHAR", "%C": "(year({0}) // 100)::VARCHAR",
	"%s":  "floor(epoch({1}))::BIGINT::VARCHAR",
	"%.f": `regexp_replace(strftime({0}, '.%f'), '(\.000)?000$', '')`,
	"%z":  "replace(" + offsetSQL + ", ':', '')", "%:z": offsetSQL,
}

const offsetSQL = "if({0} < {1}, '-', '+') || strftime(make_timestamp(abs(epoch_us({0}) - epoch_us({1}))), '%H:%M')"

func sqlDirective(code string) (string, bool) {
	if strings.Contains(sameDirectives, " "+code+" ") {
		return code, true
	}
	renamed, ok := renamedDirectives[code]
	return renamed, ok
}

// isoFormat is the format in which Polars prints a type.
func isoFormat(t types.Type, separator string) string {
	switch {
	case t.Is(types.Date):
		return "%F"
	case t.Is(types.Time):
		return "%T%.f"
	}
	format := "%F" + separator + "%T" + cmp.Or(map[string]string{"ms": "%.3f", "ns": "%.9f"}[t.Unit], "%.6f")
	if t.Zone != "" {
		format += "%:z"
	}
	return format
}

// formatMoment prints a date, datetime or time. A bad format is blamed on param.
func (c *Call) formatMoment(e *plan.Expr, format, param string) *plan.Expr {
	if e.Type.Is(types.Time) {
		e = c.SQL(datetimeType, "DATE '1970-01-01' + {0}", e)
	}
	args := []*plan.Expr{c.Cast(c.wallClock(e), datetimeType), c.SQL(datetimeType, "{0}", e)}
	var computed []string
	const gap = "\x00" // where a computed directive goes
	translated := directive().ReplaceAllStringFunc(strings.ReplaceAll(format, gap, ""), func(code string) string {
		if sql, ok := sqlDirective(code); ok {
			return sql
		}
		if code == "%Z" && e.Type.Zone == "UTC" { // SQL knows no other zone's abbreviations
			return "UTC"
		}
		if computedDirectives[code] == "" {
			c.Unsupported(param, "the date format code %s", code)
		}
		computed = append(computed, computedDirectives[code])
		return gap
	})
	var parts []string
	for i, run := range strings.Split(translated, gap) {
		if i > 0 {
			parts = append(parts, computed[i-1])
		}
		if run != "" {
			parts, args = append(parts, "strftime({0}, "+hole(len(args))+")"), append(args, Literal(run))
		}
	}
	if parts == nil {
		return c.whereKnown(e, Literal(""))
	}
	return c.SQL(textType, strings.Join(parts, " || "), args...)
}

// formatDuration prints a duration as ISO 8601 does, with days as the longest unit.
func (c *Call) formatDuration(e *plan.Expr) *plan.Expr {
	part := func(count, letter string) string { return "coalesce(nullif(" + count + ", 0) || '" + letter + "', '')" }
	seconds := `regexp_replace(printf('%d.%06d', {1} // 1000000 % 60, {1} % 1000000), '\.?0*$', '')`
	clock := part("{1} // 3600000000 % 24", "H") + " || " + part("{1} // 60000000 % 60", "M") + " || if({1} % 60000000 = 0, '', " + seconds + " || 'S')"
	return c.SQL(textType, "CASE WHEN {0} = 0 THEN 'PT0S' WHEN {0} <> 0 THEN if({0} < 0, '-P', 'P') || "+part("{1} // 86400000000", "D")+
		" || rtrim('T' || "+clock+", 'T') END", e, c.SQL(intType, "abs({0})", e))
}
