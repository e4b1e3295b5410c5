package ops

import (
	"cmp"
	"regexp"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// parsedDirectives are those that read differently from how they print.
var parsedDirectives = map[string]string{
	"%e": "%d", "%k": "%H", "%l": "%I", "%P": "%p", "%.f": ".%n", "%z": "%z", "%:z": "%z", "%#z": "%z",
}

// otherReadings are what some directives read besides their own form.
var otherReadings = [][2]string{{"%.f", ""}, {"%B", "%b"}, {"%A", "%a"}, {"%#z", "Z"}, {"%#z", "z"}}

func replaceDirective(format, code, with string) string {
	return directive().ReplaceAllStringFunc(format, func(found string) string {
		if found == code {
			return with
		}
		return found
	})
}

// parseFormats translates a format for reading, into one for each form that it allows.
func (c *Call) parseFormats(format string) []string {
	formats := []string{format}
	for _, reading := range otherReadings {
		for _, known := range formats {
			if other := replaceDirective(known, reading[0], reading[1]); other != known {
				formats = append(formats, other)
			}
		}
	}
	for i := range formats {
		formats[i] = directive().ReplaceAllStringFunc(formats[i], func(code string) string {
			sql, _ := sqlDirective(code)
			if sql = cmp.Or(parsedDirectives[code], sql); sql == "" {
				c.Unsupported("format", "reading the date format code %s", code)
			}
			return sql
		})
	}
	return formats
}

func (c *Call) tryFormats(text *plan.Expr, formats ...string) *plan.Expr {
	var all []string
	for _, format := range formats {
		all = append(all, c.parseFormats(format)...)
	}
	// SQL also reads words such as "infinity", and skips white space at the end.
	parsed := c.SQL(datetimeType, `CASE WHEN regexp_matches({0}, '(?s)\d(.*\S)?$') THEN try_strptime({0}, {1})::TIMESTAMP END`, text, literalList(textType, all))
	if strings.Contains(all[0], "%y") { // SQL's century turns a year before Polars'
		return c.SQL(datetimeType, "CASE WHEN year({0}) = 1969 THEN {0} + INTERVAL 100 YEAR ELSE {0} END", parsed)
	}
	return parsed
}

var zoneDirective = lazyPattern(`%[:#]?z`)

// parseMoment reads the receiver's text as a date, datetime or time.
func (c *Call) parseMoment(to types.Type) *plan.Expr {
	text, format := c.Expr(Self), replaceDirective(c.Text("format"), "%+", "%FT%T%.f%#z")
	c.needCodes(diag.Error)
	exact := c.Op.Param("exact") < 0 || c.Bool("exact")
	var parsed *plan.Expr
	switch {
	case zoneDirective().MatchString(format) && exact && !to.Is(types.Datetime): // a date or time is the one written, not that in UTC
		parsed = c.tryFormats(c.SQL(textType, `regexp_replace({0}, '[+-]\d\d(:?\d\d)?$', '+00')`, text), format)
	case c.Has("format") && exact:
		parsed = c.tryFormats(text, format)
	case c.Has("format"):
		parsed = c.findMoment(text, format)
	case !exact:
		c.Unsupported("exact", "exact=False without a format")
	case to.Is(types.Time):
		parsed = c.tryFormats(text, guessedClocks...)
	default:
		parsed = c.guessMoment(text, to)
	}
	if to.Is(types.Datetime) && zoneDirective().MatchString(format) {
		to.Zone = cmp.Or(to.Zone, "UTC")
	} else if c.Has("format") {
		parsed = c.localTo(to, parsed)
	}
	whole := c.SQL(types.Type{Kind: to.Kind, Zone: to.Zone}, "{0}", parsed) // before it is cut to a coarser unit
	return c.checked("date", c.Cast(whole, to), text, c.Bool("strict"))
}

// localTo takes a time that was read without an offset to be in the zone of a type.
func (c *Call) localTo(to types.Type, parsed *plan.Expr) *plan.Expr {
	if to.Zone == "" {
		return parsed
	}
	return c.inZone(parsed, to.Zone, c.Text("ambiguous"), "raise")
}

var guessedClocks = []string{"%T%.f", "%R"}

// guessedFormats spells a day, given with dashes, in each way that Polars tries.
func guessedFormats(day string, kind types.Kind, zone string) []string {
	var formats []string
	for _, separator := range []string{"-", "/", "."} {
		spelled := strings.ReplaceAll(day, "-", separator)
		if zone == "" {
			formats = append(formats, spelled)
		}
		for _, clock := range guessedClocks {
			if kind == types.Datetime {
				formats = append(formats, spelled+"T"+clock+zone, spelled+" "+clock+zone)
			}
		}
	}
	return formats
}

// guessMoment reads text that has no format. The first value that can be read
// decides for all the others: year first, day first, or with an offset.
func (c *Call) guessMoment(text *plan.Expr, to types.Type) *plan.Expr {
	read := func(day, zone string) *plan.Expr { return c.tryFormats(text, guessedFormats(day, to.Kind, zone)...) }
	const dayFirst, yearFirst, withOffset = "1", "2", "3"
	style := c.SQL(intType, `CASE WHEN regexp_matches({0}, '^\d\d?\D') THEN `+dayFirst+
		` WHEN regexp_matches({0}, ':.*[Zz+-]') THEN `+withOffset+" ELSE "+yearFirst+" END", text)
	readings := []*plan.Expr{style, c.localTo(to, read("%d-%m-%Y", "")), c.localTo(to, read("%Y-%m-%d", "")), typedLiteral(to, nil)}
	if to.Zone != "" {
		readings[3] = read("%Y-%m-%d", "%#z")
	}
	parsed := c.SQL(to, "CASE {0} WHEN "+dayFirst+" THEN {1} WHEN "+yearFirst+" THEN {2} ELSE {3} END", readings...)
	if text.Shape != plan.Series || c.scope.element != nil {
		return parsed
	}
	first := c.aggregate(intType, "arg_min({0}, {position}){each}", c.whereKnown(parsed, style))
	return c.SQL(to, "CASE WHEN {0} = {1} THEN {2} WHEN {1} IS NULL AND {3} IS NOT NULL THEN error({fault:date-format} || {3}) END", style, first, parsed, text)
}

// directiveShapes match what SQL's directives read, where that is not one or two digits.
var directiveShapes = map[string]string{
	"%Y": `\d{1,4}`, "%j": `\d{1,3}`, "%n": `\d{1,9}`, "%f": `\d{6}`, "%g": `\d{3}`, "%z": `[+-]\d\d:?\d\d`, "%%": "%",
	"%b": `[A-Za-z]{3}`, "%a": `[A-Za-z]{3}`, "%B": `[A-Za-z]{3,9}`, "%A": `[A-Za-z]{6,9}`, "%p": `[AaPp][Mm]`,
}

// findMoment reads the first part of a text that fits a format.
func (c *Call) findMoment(text *plan.Expr, format string) *plan.Expr {
	var shapes []string
	for _, form := range c.parseFormats(format) {
		shapes = append(shapes, directive().ReplaceAllStringFunc(regexp.QuoteMeta(form), func(code string) string {
			return cmp.Or(directiveShapes[code], `\d\d?`)
		}))
	}
	shape := "(?:" + strings.Join(shapes, "|") + ")"
	atStart := func(rest *plan.Expr) *plan.Expr {
		return c.tryFormats(c.SQL(textType, "regexp_extract({0}, {1})", rest, Literal("^"+shape)), format)
	}
	// The first part with the right shape nearly always is a date. If not, every later start is tried.
	rest := c.SQL(textType, "regexp_extract({0}, {1})", text, Literal(shape+"(?s:.*)"))
	later := c.SQL(types.ListOf(textType), "list_transform(range(2, length({0})), lambda i: substring({0}, i, {1}))", rest, Literal(int64(8*len(format))))
	return c.SQL(datetimeType, "coalesce({0}, list_any_value({1}))", atStart(rest), c.mapList(later, atStart))
}
