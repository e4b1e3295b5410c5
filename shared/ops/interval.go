package ops

import (
	"strconv"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/types"
)

const (
	microsPerSecond = 1_000_000
	microsPerDay    = 86_400 * microsPerSecond
	shortestMonth   = 28 * microsPerDay
)

// interval is a length such as "1mo2d". Months and days follow the calendar, so they are kept apart.
type interval struct {
	months, days, micros int64
	weeks                bool // the days were written as weeks, which start on Mondays
}

var intervalUnits = []struct {
	name string
	size interval
}{
	{"y", interval{months: 12}}, {"q", interval{months: 3}}, {"mo", interval{months: 1}},
	{"w", interval{days: 7, weeks: true}}, {"d", interval{days: 1}},
	{"h", interval{micros: 3600 * microsPerSecond}}, {"m", interval{micros: 60 * microsPerSecond}},
	{"s", interval{micros: microsPerSecond}}, {"ms", interval{micros: 1000}}, {"us", interval{micros: 1}},
	{"i", interval{micros: 1}}, // steps of an integer index
}

func unitSize(name string) (interval, bool) {
	for _, unit := range intervalUnits {
		if unit.name == name {
			return unit.size, true
		}
	}
	return interval{}, false
}

func (i interval) times(n int64) interval {
	return interval{i.months * n, i.days * n, i.micros * n, i.weeks}
}

// length is in microseconds, with each month taken as the shortest.
func (i interval) length() int64 { return i.months*shortestMonth + i.days*microsPerDay + i.micros }

func parseInterval(text string) (interval, bool) {
	rest, negative := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
	var total interval
	for ok := rest != ""; ok; {
		afterNumber := strings.TrimLeft(rest, "0123456789")
		afterUnit := strings.TrimLeft(afterNumber, "abcdefghijklmnopqrstuvwxyz")
		n, err := strconv.ParseInt(rest[:len(rest)-len(afterNumber)], 10, 32)
		size, known := unitSize(afterNumber[:len(afterNumber)-len(afterUnit)])
		if negative {
			n = -n
		}
		size = size.times(n)
		total = interval{total.months + size.months, total.days + size.days, total.micros + size.micros, size.weeks}
		if rest, ok = afterUnit, known && err == nil; ok && rest == "" {
			return total, true
		}
	}
	return total, false
}

// interval returns an argument that is text such as "1h30m", or a timedelta.
func (c *Call) interval(name string) interval {
	value := c.one(c.Arg(name), false)
	if micros, ok := value.Value.(int64); ok && value.Type.Is(types.Duration) {
		return interval{days: micros / microsPerDay, micros: micros % microsPerDay}
	}
	text, _ := value.Value.(string)
	parsed, ok := parseInterval(text)
	if !ok {
		c.Fail(name, "argument-value", `%s needs a length such as "15m", "1d", "2w" or "1mo" for %q, not %s; the units are y, q, mo, w, d, h, m, s, ms and us`, c.Op.Title(), name, quoted(c.Arg(name)))
	}
	return parsed
}

// withClock makes a date the datetime of its midnight, and leaves any other value as it is.
func (c *Call) withClock(e *plan.Expr) *plan.Expr {
	if e.Type.Is(types.Date) {
		return c.Cast(e, datetimeType)
	}
	return e
}

// onTimeline widens a date or an integer, so that any interval can be taken from it.
func (c *Call) onTimeline(e *plan.Expr) *plan.Expr {
	if e.Type.IsInteger() {
		return c.Cast(e, intType)
	}
	return c.withClock(e)
}

// micros counts the microseconds of a duration, or since 1970 or midnight. An integer stays as it is.
func (c *Call) micros(e *plan.Expr) *plan.Expr {
	if e.Type.Is(types.Date, types.Datetime, types.Time) {
		return c.SQL(intType, "epoch_us({0})", e)
	}
	return c.SQL(intType, "{0}", e)
}

func (c *Call) fromMicros(micros *plan.Expr, to types.Type) *plan.Expr {
	if to.Is(types.Date, types.Datetime, types.Time) {
		return c.SQL(to, "make_timestamp({0})", micros)
	}
	return c.SQL(to, "{0}", micros)
}

// countIn turns microseconds into whole units, rounding down.
func (c *Call) countIn(unit string, micros *plan.Expr) *plan.Expr {
	size, ok := unitSize(unit)
	switch {
	case !ok:
		return c.SQL(intType, "{0} * 1000", micros)
	case size.length() == 1:
		return micros
	default:
		return c.floorDivide(micros, Literal(size.length()))
	}
}

// microsIn is the inverse of countIn.
func (c *Call) microsIn(unit string, count *plan.Expr) *plan.Expr {
	if size, ok := unitSize(unit); ok {
		return c.SQL(intType, "{0} * {1}", count, typedLiteral(intType, size.length()))
	}
	return c.floorDivide(c.Cast(count, intType), Literal(int64(1000)))
}

func (c *Call) offsetBy(e *plan.Expr, by interval) *plan.Expr {
	return c.offsetTimes(e, by, typedLiteral(intType, int64(1)))
}

// offsetTimes moves by a multiple of an interval.
func (c *Call) offsetTimes(e *plan.Expr, by interval, times *plan.Expr) *plan.Expr {
	all := func(n int64) *plan.Expr { return c.SQL(intType, "{0} * {1}", times, Literal(n)) }
	if by.months == 0 && by.days == 0 {
		return c.fromMicros(c.SQL(intType, "{0} + {1}", c.micros(e), all(by.micros)), e.Type)
	}
	if !e.Type.IsTemporal() {
		c.Fail(Self, "argument-value", `on an integer column a length is a number of steps, such as "3i"`)
	}
	return c.moved(e, all(by.months), all(by.days), all(by.micros))
}

// moved adds months and days on the local calendar, and then exact microseconds.
func (c *Call) moved(e, months, days, micros *plan.Expr) *plan.Expr {
	local := c.SQL(datetimeType, "{0}::TIMESTAMP + to_months({1}::INTEGER) + to_days({2}::INTEGER)", c.wallClock(e), months, days)
	return c.SQL(e.Type, "{0} + to_microseconds({1})", c.inZone(local, e.Type.Zone, "raise", "raise"), micros)
}

// offsetByText reads each row's own interval.
func (c *Call) offsetByText(e, by *plan.Expr) *plan.Expr {
	var months, days, micros, names []string
	for _, unit := range intervalUnits[:len(intervalUnits)-1] {
		n := `coalesce(TRY_CAST(regexp_extract({0}, '(\d+)` + unit.name + `(\d|$)', 1) AS BIGINT), 0) * `
		switch size := unit.size; {
		case size.months != 0:
			months = append(months, n+strconv.FormatInt(size.months, 10))
		case size.days != 0:
			days = append(days, n+strconv.FormatInt(size.days, 10))
		default:
			micros = append(micros, n+strconv.FormatInt(size.micros, 10))
		}
		names = append(names, unit.name)
	}
	valid := `[+-]?(\d+(` + strings.Join(names, "|") + `))+`
	sign := c.checked("interval", c.SQL(intType, "CASE WHEN regexp_full_match({0}, {1}) THEN if({0} LIKE '-%', -1, 1) END", by, Literal(valid)), by, true)
	total := func(terms []string) *plan.Expr {
		return c.SQL(intType, "("+strings.Join(terms, " + ")+") * {1}", by, sign)
	}
	return c.moved(e, total(months), total(days), total(micros))
}

// truncate rounds down to a multiple of every, counted from 1970 on the local clock.
func (c *Call) truncate(e *plan.Expr, every interval) *plan.Expr {
	if every.length() <= 0 || (every.months != 0 && (every.days != 0 || every.micros != 0)) {
		c.Fail("every", "argument-value", `%s needs a length above zero, in months or in shorter units but not both`, c.Op.Title())
	}
	local := c.wallClock(e)
	if every.months != 0 {
		local = c.SQL(datetimeType, "time_bucket(to_months({1}), {0}::TIMESTAMP, TIMESTAMP '1970-01-01')", local, Literal(every.months))
		return c.SQL(e.Type, "{0}", c.inZone(local, e.Type.Zone, "earliest", "raise"))
	}
	origin := int64(0)
	if every.weeks {
		origin = 4 * microsPerDay // the first Monday
	}
	excess := c.remainder(c.SQL(intType, "{0} - {1}", c.micros(local), Literal(origin)), Literal(every.length()))
	exact := c.fromMicros(c.SQL(intType, "{0} - {1}", c.micros(e), excess), e.Type)
	if e.Type.Zone == "" {
		return exact
	}
	// If the clocks changed in between, going back by the excess misses the local time.
	wanted := c.SQL(datetimeType, "{0} - to_microseconds({1})", local, excess)
	return c.SQL(e.Type, "CASE WHEN {0} = {1} THEN {2} ELSE {3} END", c.wallClock(exact), wanted, exact, c.inZone(wanted, e.Type.Zone, "earliest", "raise"))
}
