package ops

import (
	"cmp"
	"regexp"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

// directive matches one % code of Polars' (chrono's) date formats.
var directive = regexp.MustCompile(`%[-_0:#.]?[369]?.?`)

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

// parsedDirectives are those that read differently from how they print.
var parsedDirectives = map[string]string{
	"%e": "%d", "%k": "%H", "%l": "%I", "%P": "%p", "%.f": ".%n", "%z": "%z", "%:z": "%z", "%#z": "%z",
}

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
	translated := directive.ReplaceAllStringFunc(strings.ReplaceAll(format, gap, ""), func(code string) string {
		if sql, ok := sqlDirective(code); ok {
			return sql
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

// parseFormats translates a format for reading. An optional fraction makes it two.
func (c *Call) parseFormats(format string) []*plan.Expr {
	var formats []*plan.Expr
	if before, after, optional := strings.Cut(format, "%.f"); optional {
		formats = c.parseFormats(before + after)
	}
	return append(formats, Literal(directive.ReplaceAllStringFunc(format, func(code string) string {
		if sql, ok := parsedDirectives[code]; ok {
			return sql
		}
		sql, ok := sqlDirective(code)
		if !ok {
			c.Unsupported("format", "reading the date format code %s", code)
		}
		return sql
	})))
}

// guessedFormats are the ones that Polars tries when given none, with a date's parts in an order such as "%Y-%m-%d".
func guessedFormats(kind types.Kind, order string) []string {
	clocks := []string{"%H:%M:%S%.f", "%H:%M"}
	if kind == types.Time {
		return clocks
	}
	var formats []string
	for _, separator := range []string{"-", "/", "."} {
		day := strings.ReplaceAll(order, "-", separator)
		formats = append(formats, day)
		if kind == types.Datetime {
			formats = append(formats, day+"T"+clocks[0], day+" "+clocks[0], day+"T"+clocks[1], day+" "+clocks[1])
		}
	}
	return formats
}

var zoneDirective = regexp.MustCompile(`%[:#]?z`)

// parseMoment reads the receiver's text as a date, datetime or time.
func (c *Call) parseMoment(to types.Type) *plan.Expr {
	text, format := c.Expr(Self), c.Text("format")
	hasOffset := zoneDirective.MatchString(format)
	var parsed *plan.Expr
	switch {
	case !c.Has("format"):
		parsed = c.SQL(datetimeType, `CASE WHEN regexp_matches({0}, '^\d\d?\D') THEN {1} ELSE {2} END`,
			text, c.tryFormats(text, guessedFormats(to.Kind, "%d-%m-%Y")), c.tryFormats(text, guessedFormats(to.Kind, "%Y-%m-%d")))
	case hasOffset && !to.Is(types.Datetime): // a date or time is the one written, not that in UTC
		inUTC := c.SQL(textType, `regexp_replace({0}, '[+-]\d\d(:?\d\d)?$', '+00')`, text)
		parsed = c.tryFormats(inUTC, []string{format})
	default:
		parsed = c.tryFormats(text, []string{format})
	}
	switch {
	case !to.Is(types.Datetime):
	case hasOffset:
		to.Zone = cmp.Or(to.Zone, "UTC")
	case to.Zone != "":
		parsed = c.inZone(parsed, to.Zone, c.Text("ambiguous"), "raise")
		if !c.Has("format") {
			parsed = c.SQL(to, "coalesce({0}, {1})", parsed, c.tryFormats(text, []string{"%FT%T%.f%z", "%F %T%.f%z"}))
		}
	}
	return c.checked("date", c.SQL(to, "{0}", parsed), text, c.Bool("strict"))
}

func (c *Call) tryFormats(text *plan.Expr, formats []string) *plan.Expr {
	var all []*plan.Expr
	for _, format := range formats {
		all = append(all, c.parseFormats(format)...)
	}
	// SQL also reads words such as "infinity", and skips white space at the end.
	return c.SQL(datetimeType, `CASE WHEN regexp_matches({0}, '(?s)\d(.*\S)?$') THEN try_strptime({0}, {1})::TIMESTAMP END`,
		text, typedLiteral(types.ListOf(textType), all))
}
