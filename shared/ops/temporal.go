package ops

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

const (
	ambiguity = `ambiguous: raise|earliest|latest|null = "raise"`
	parsing   = "strict: bool = True, cache: ignored"
	timeUnits = "ns|us|ms"
)

var temporalOps = []Op{
	{Name: "ff.date", Sig: "year: expr number, month: expr number, day: expr number", Expr: makeDate, Rename: fixedName("date"),
		Doc: "A date from its parts.", Example: `ff.date(2024, "id", 1)`},
	{Name: "ff.datetime", Expr: makeDatetime, Rename: fixedName("datetime"),
		Sig: "year: expr number, month: expr number, day: expr number, hour: expr number = 0, minute: expr number = 0, " +
			"second: expr number = 0, microsecond: expr number = 0, *, time_zone/tzinfo: str = None, " + ambiguity,
		Doc: "A datetime from its parts.", Example: `ff.datetime(2024, 1, 31, 9, 30)`},
	{Name: "ff.time", Sig: "hour: expr number = 0, minute: expr number = 0, second: expr number = 0, microsecond: expr number = 0",
		Expr: makeTime, Rename: fixedName("time"), Doc: "A time of day from its parts.", Example: `ff.time(9, 30)`},
	{Name: "ff.duration", Expr: makeDuration, Rename: durationName,
		Sig: "*, weeks: expr number = 0, days: expr number = 0, hours: expr number = 0, minutes: expr number = 0, " +
			"seconds: expr number = 0, milliseconds: expr number = 0, microseconds: expr number = 0",
		Doc: "A length of time.", Example: `col("day") + ff.duration(days="id")`},
	{Name: "ff.from_epoch", Sig: `column: expr number, time_unit: d|s|ms|us|ns = "s"`, Expr: fromEpoch,
		Doc: "Reads a count of days, seconds or less since 1970.", Example: `ff.from_epoch(col("id") * 86400)`},
	{Name: "datetime.date", Sig: "year: int, month: int, day: int", Means: "ff.date(year, month, day)", Rename: fixedName("literal"),
		Doc: "Python's date, after from datetime import date.", Example: `col("day") >= date(2024, 2, 1)`},
	{Name: "datetime.datetime", Rename: fixedName("literal"),
		Sig:   "year: int, month: int, day: int, hour: int = 0, minute: int = 0, second: int = 0, microsecond: int = 0, tzinfo: str = None",
		Means: "ff.datetime(year, month, day, hour, minute, second, microsecond, time_zone=tzinfo)",
		Doc:   "Python's datetime.", Example: `col("at") < datetime(2024, 2, 1, 12)`},
	{Name: "datetime.time", Sig: "hour: int = 0, minute: int = 0, second: int = 0, microsecond: int = 0", Rename: fixedName("literal"),
		Means: "ff.time(hour, minute, second, microsecond)", Doc: "Python's time.", Example: `col("at").dt.time() < time(12)`},
	{Name: "datetime.timedelta", Expr: makeDuration, Rename: fixedName("literal"),
		Sig: "days: value number = 0, seconds: value number = 0, microseconds: value number = 0, milliseconds: value number = 0, " +
			"minutes: value number = 0, hours: value number = 0, weeks: value number = 0",
		Doc: "Python's timedelta.", Example: `col("day") + timedelta(days=7)`},
	{Name: "clock.now", SQL: "now()", Result: always(datetimeType), Native: true,
		Doc: "Written datetime.now(). The time in UTC at which the run started.", Example: `col("at") < datetime.now()`},
	{Name: "clock.today", SQL: "now()", Result: always(dateType), Native: true,
		Doc: "Written date.today(). The date in UTC at which the run started.", Example: `col("day") < date.today()`},

	{Name: "str.to_date", Sig: "self: text, format: str = None, *, exact: bool = True, " + parsing,
		Expr: func(c *Call) *plan.Expr { return c.parseMoment(dateType) },
		Doc:  "Reads a date. Without a format, the first value decides between year first and day first.", Example: `ff.lit("31/01/2024").str.to_date("%d/%m/%Y")`},
	{Name: "str.to_datetime", Sig: "self: text, format: str = None, *, time_unit: " + timeUnits + " = None, time_zone: str = None, exact: bool = True, " + parsing + ", " + ambiguity,
		Expr: func(c *Call) *plan.Expr { return c.parseMoment(c.timeType(types.Datetime, c.zone())) },
		Doc:  "Reads a datetime.", Example: `ff.lit("2024-01-31 09:30").str.to_datetime()`},
	{Name: "str.to_time", Sig: "self: text, format: str = None, *, " + parsing,
		Expr: func(c *Call) *plan.Expr { return c.parseMoment(timeType) },
		Doc:  "Reads a time of day.", Example: `ff.lit("09:30").str.to_time("%H:%M")`},
	{Name: "str.strptime", Sig: "self: text, dtype: dtype, format: str = None, *, exact: bool = True, " + parsing + ", " + ambiguity, Expr: parseAs,
		Doc: "Reads a date, datetime or time.", Example: `ff.lit("31 Jan 2024").str.strptime(ff.Date, "%d %b %Y")`},
	{Name: "dt.to_string", Aliases: "strftime", Sig: `self: temporal, format: str = "iso"`, Expr: formatAs,
		Doc: "Writes the value in a format.", Example: `col("day").dt.strftime("%Y-%m")`},

	datePart("year", "date", types.Int32, "year({0})", "The year."),
	datePart("iso_year", "date", types.Int32, "isoyear({0})", "The year that the ISO week belongs to."),
	datePart("quarter", "date", types.Int8, "quarter({0})", "The quarter, from 1 to 4."),
	datePart("month", "date", types.Int8, "month({0})", "The month, from 1 to 12."),
	datePart("week", "date", types.Int8, "week({0})", "The ISO week, from 1 to 53."),
	datePart("weekday", "date", types.Int8, "isodow({0})", "The day of the week: Monday is 1 and Sunday 7."),
	datePart("day", "date", types.Int8, "day({0})", "The day of the month."),
	datePart("ordinal_day", "date", types.Int16, "dayofyear({0})", "The day of the year."),
	datePart("days_in_month", "date", types.Int8, "day(last_day({0}))", "The length of the month."),
	datePart("is_leap_year", "date", types.Boolean, "dayofyear(make_date(year({0}), 12, 31)) = 366", "Whether the year has 366 days."),
	datePart("date", "date", types.Date, "{0}", "The date."),
	datePart("time", "clock", types.Time, "{0}", "The time of day."),
	datePart("hour", "clock", types.Int8, "hour({0})", "The hour, from 0 to 23."),
	datePart("minute", "clock", types.Int8, "minute({0})", "The minute."),
	datePart("second", "clock", types.Int8, "second({0})", "The second."),
	datePart("millisecond", "clock", types.Int32, "millisecond({0}) % 1000", "The milliseconds past the second."),
	datePart("microsecond", "clock", types.Int32, "microsecond({0}) % 1000000", "The microseconds past the second."),
	datePart("nanosecond", "clock", types.Int32, "microsecond({0}) % 1000000 * 1000", "The nanoseconds past the second."),
	{Name: "dt.epoch", Aliases: "timestamp", Sig: `self: date, time_unit: d|s|ms|us|ns = "us"`, Expr: epoch,
		Doc: "The count of days, seconds or less since 1970.", Example: `col("at").dt.epoch("s")`},
	{Name: "dt.truncate", Sig: "self: date, every: any",
		Expr: func(c *Call) *plan.Expr { return c.truncate(c.Expr(Self), c.interval("every")) },
		Doc:  `Rounds down to a length such as "1h", "1w" or "1mo". Weeks start on Monday.`, Example: `col("day").dt.truncate("1mo")`},
	{Name: "dt.round", Sig: "self: date, every: any", Expr: roundMoment,
		Doc: "Rounds to the nearest multiple of a length.", Example: `col("at").dt.round("1h")`},
	{Name: "dt.offset_by", Sig: "self: date, by: value text", Expr: offset,
		Doc: `Moves by a length such as "1mo" or "-2d", stopping at the end of a short month.`, Example: `col("day").dt.offset_by("1mo")`},
	{Name: "dt.month_start", Sig: "self: date", Expr: withinMonth("1 - day({0})"),
		Doc: "The first day of the month, at the same time of day.", Example: `col("day").dt.month_start()`},
	{Name: "dt.month_end", Sig: "self: date", Expr: withinMonth("day(last_day({0})) - day({0})"),
		Doc: "The last day of the month, at the same time of day.", Example: `col("day").dt.month_end()`},
	{Name: "dt.century", Sig: "self: date", Means: "(self.dt.year() - 1) // 100 + 1", Uncommon: true,
		Doc: "The century; the 21st began in 2001.", Example: `col("day").dt.century()`},
	{Name: "dt.replace", Expr: replaceParts, Uncommon: true,
		Sig: "self: date, *, year: expr number = None, month: expr number = None, day: expr number = None, hour: expr number = None, " +
			"minute: expr number = None, second: expr number = None, microsecond: expr number = None, " + ambiguity,
		Doc: "Sets some parts of a date or datetime and keeps the others.", Example: `col("day").dt.replace(day=1)`},
	{Name: "dt.is_business_day", Sig: "self: date, *, " + workingDays, Expr: isBusinessDay, Uncommon: true,
		Doc: "Whether the day is worked: by default Monday to Friday, less the holidays.", Example: `col("day").dt.is_business_day()`},
	{Name: "dt.add_business_days", Sig: "self: date, n: expr int, *, " + workingDays + `, roll: raise|forward|backward = "raise"`,
		Expr: addBusinessDays, Uncommon: true,
		Doc: "Moves by n business days. Roll says where to start from a day off.", Example: `col("day").dt.add_business_days(5, roll="forward")`},
	{Name: "ff.business_day_count", Sig: "start: expr date, end: expr date, *, " + workingDays, Expr: countBusinessDays, Uncommon: true,
		Doc: "The business days from start up to, but without, end.", Example: `ff.business_day_count("day", date(2024, 6, 1), holidays=[date(2024, 5, 1)])`},
	{Name: "dt.combine", Sig: "self: date, time: expr clock", Expr: combine,
		Doc: "The date at a time of day.", Example: `col("day").dt.combine(ff.time(9))`},
	{Name: "dt.convert_time_zone", Sig: "self: datetime, time_zone: str", Expr: convertZone,
		Doc: "The same moment in another zone. A datetime without one is taken as UTC.", Example: `col("at").dt.convert_time_zone("Europe/Oslo")`},
	{Name: "dt.replace_time_zone", Sig: "self: datetime, time_zone: any, *, " + ambiguity + `, non_existent: raise|null = "raise"`, Expr: replaceZone,
		Doc: "The same clock time in another zone, or with None in none.", Example: `col("at").dt.replace_time_zone("Europe/Oslo")`},
	{Name: "dt.cast_time_unit", Sig: "self: measure, time_unit: " + timeUnits,
		Expr: func(c *Call) *plan.Expr {
			return c.Cast(c.Expr(Self), c.timeType(c.Expr(Self).Type.Kind, c.Expr(Self).Type.Zone))
		},
		Doc: "Counts a datetime or duration in another unit.", Example: `col("at").dt.cast_time_unit("ms")`},
	total("days", "d"), total("hours", "h"), total("minutes", "m"), total("seconds", "s"),
	total("milliseconds", "ms"), total("microseconds", "us"),
	{Name: "dt.total_nanoseconds", Sig: "self: duration", SQL: "{self} * 1000", Result: always(intType),
		Doc: "The nanoseconds in a duration.", Example: `ff.duration(seconds="id").dt.total_nanoseconds()`},
}

func datePart(name, class string, kind types.Kind, template, doc string) Op {
	return Op{
		Name: "dt." + name, Sig: "self: " + class, Doc: doc, Example: `col("at").dt.` + name + "()",
		Expr: func(c *Call) *plan.Expr { return c.SQL(types.Of(kind), template, c.wallClock(c.Expr(Self))) },
	}
}

func total(name, unit string) Op {
	return Op{
		Name: "dt.total_" + name, Sig: "self: duration, *, fractional: bool = False",
		Doc: "The whole " + name + " in a duration.", Example: `(col("at") - col("day")).dt.total_` + name + "()",
		Expr: func(c *Call) *plan.Expr {
			size, _ := unitSize(unit)
			if c.Bool("fractional") {
				return c.SQL(floatType, "{0} / {1}", c.Expr(Self), Literal(size.length()))
			}
			return c.SQL(intType, "{0} // {1}", c.Expr(Self), Literal(size.length()))
		},
	}
}

// timeType is a datetime or duration in the unit of the time_unit argument.
func (c *Call) timeType(kind types.Kind, zone string) types.Type {
	if kind != types.Datetime && kind != types.Duration {
		c.Fail(Self, "type", "%s needs a datetime or a duration, but got %s", c.Op.Title(), kind)
	}
	return types.Type{Kind: kind, Zone: zone, Unit: strings.TrimSuffix(c.Text("time_unit"), "us")}
}

func makeDate(c *Call) *plan.Expr {
	parts := c.wholeParts("year", "month", "day")
	year, fixedYear := parts[0].Value.(int64)
	month, fixedMonth := parts[1].Value.(int64)
	day, fixedDay := parts[2].Value.(int64)
	if !fixedYear || !fixedMonth || !fixedDay {
		return c.SQL(dateType, "make_date({0}, {1}, {2})", parts...)
	}
	date := time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC)
	if int64(date.Month()) != month || int64(date.Day()) != day || year < 1 || year > 9999 {
		c.Fail(Self, "argument-value", "there is no such date; the order is year, month, day")
	}
	return typedLiteral(dateType, date.Unix()*microsPerSecond/microsPerDay)
}

const timeSQL = "make_time({0}, {1}, {2}::DOUBLE) + " +
	"to_microseconds(CASE WHEN {3} NOT BETWEEN 0 AND 999999 THEN error({fault:microsecond} || {3}::VARCHAR) ELSE {3} END)"

func makeTime(c *Call) *plan.Expr {
	return c.SQL(timeType, timeSQL, c.wholeParts("hour", "minute", "second", "microsecond")...)
}

// wholeParts returns the parts of a date or time as integers.
func (c *Call) wholeParts(names ...string) []*plan.Expr {
	parts := make([]*plan.Expr, len(names))
	for i, name := range names {
		parts[i] = c.convert(c.orZero(name), intType, false)
	}
	return parts
}

func (c *Call) orZero(name string) *plan.Expr {
	if !c.Has(name) {
		return Literal(int64(0))
	}
	return c.Expr(name)
}

func makeDatetime(c *Call) *plan.Expr {
	return c.inZone(c.SQL(datetimeType, "{0} + {1}", makeDate(c), makeTime(c)), c.zone(), c.Text("ambiguous"), "raise")
}

// durationName follows Polars, which names a duration after its weeks unless its parts are all fixed.
func durationName(c *Call) types.Column {
	if slices.ContainsFunc(c.args, func(arg Value) bool { return arg.IsExpr() || holds[string](arg) }) {
		return c.Field("weeks").Column()
	}
	return types.Column{Name: "duration"}
}

// longestDuration, in microseconds, leaves room to add up the parts of one.
const longestDuration = 1e18

func makeDuration(c *Call) *plan.Expr {
	var fixed int64
	var terms []*plan.Expr
	for _, part := range [][2]string{
		{"weeks", "w"}, {"days", "d"}, {"hours", "h"}, {"minutes", "m"}, {"seconds", "s"}, {"milliseconds", "ms"}, {"microseconds", "us"},
	} {
		count := c.orZero(part[0])
		size, _ := unitSize(part[1])
		if n, err := strconv.ParseFloat(PythonText(count.Value), 64); err == nil && !(math.Abs(n)*float64(size.length()) < longestDuration) {
			c.Unsupported(part[0], "a duration of more than 30,000 years")
		}
		switch n := count.Value.(type) {
		case int64:
			fixed += n * size.length()
		case float64:
			fixed += int64(math.RoundToEven(n * float64(size.length())))
		default:
			terms = append(terms, c.convert(c.multiply(count, typedLiteral(intType, size.length())), intType, false))
		}
	}
	if terms = append(terms, typedLiteral(durationType, fixed)); len(terms) == 1 {
		return terms[0]
	}
	return c.SQL(durationType, holes(len(terms), "%s", " + "), terms...)
}

func fromEpoch(c *Call) *plan.Expr {
	count, unit := c.Expr("column"), c.Text("time_unit")
	switch unit {
	case "d":
		return c.Cast(count, dateType)
	case "ns":
		return c.Cast(count, types.Type{Kind: types.Datetime, Unit: unit})
	}
	size, _ := unitSize(unit)
	return c.Cast(c.multiply(count, typedLiteral(intType, size.length())), datetimeType)
}

func epoch(c *Call) *plan.Expr {
	count := c.countIn(c.Text("time_unit"), c.micros(c.Expr(Self)))
	if c.Text("time_unit") == "d" {
		return c.SQL(types.Of(types.Int32), "{0}", count)
	}
	return count
}

func parseAs(c *Call) *plan.Expr {
	if !InClass("moment", c.Type("dtype")) {
		c.Fail("dtype", "argument-value", "str.strptime reads ff.Date, ff.Datetime or ff.Time, not %s", c.Type("dtype"))
	}
	return c.parseMoment(c.Type("dtype"))
}

func formatAs(c *Call) *plan.Expr {
	self, format := c.Expr(Self), c.Text("format")
	if self.Type.Is(types.Duration) {
		if format != "iso" && format != "iso:strict" {
			c.Unsupported("format", `writing a duration in any format but "iso"`)
		}
		return c.formatDuration(self)
	}
	switch format {
	case "iso":
		format = isoFormat(self.Type, " ")
	case "iso:strict":
		format = isoFormat(self.Type, "T")
	default:
		c.needCodes(diag.Warning)
	}
	return c.formatMoment(self, format, "format")
}

func roundMoment(c *Call) *plan.Expr {
	self, every := c.Expr(Self), c.interval("every")
	halfway := c.offsetBy(c.withClock(self), interval{micros: every.length() / 2})
	return c.Cast(c.truncate(halfway, every), self.Type)
}

func offset(c *Call) *plan.Expr {
	if by := c.Expr("by"); by.Form != plan.Literal {
		return c.offsetByText(c.Expr(Self), by)
	}
	return c.offsetBy(c.Expr(Self), c.interval("by"))
}

func withinMonth(days string) func(*Call) *plan.Expr {
	return func(c *Call) *plan.Expr {
		self, zero := c.Expr(Self), Literal(int64(0))
		return c.moved(self, zero, c.SQL(intType, days, c.wallClock(self)), zero)
	}
}

func replaceParts(c *Call) *plan.Expr {
	self := c.Expr(Self)
	part := func(name string) *plan.Expr {
		return c.SQL(intType, "coalesce({0}, {1})", c.convert(c.Expr(name), intType, false), c.ExprAs("self.dt."+name+"()", nil))
	}
	local := c.SQL(dateType, "make_date({0}, {1}, {2})", part("year"), part("month"), part("day"))
	if self.Type.Is(types.Datetime) {
		clock := c.SQL(timeType, timeSQL, part("hour"), part("minute"), part("second"), part("microsecond"))
		local = c.inZone(c.SQL(datetimeType, "{0} + {1}", local, clock), self.Type.Zone, c.Text("ambiguous"), "raise")
	}
	return c.whereKnown(self, c.Cast(local, self.Type))
}

func combine(c *Call) *plan.Expr {
	self := c.Expr(Self)
	return c.inZone(c.SQL(datetimeType, "{0} + {1}", c.Cast(self, dateType), c.Cast(c.Expr("time"), timeType)), self.Type.Zone, "raise", "raise")
}

func convertZone(c *Call) *plan.Expr {
	t := c.Expr(Self).Type
	t.Zone = c.zone()
	return c.SQL(t, "{0}", c.Expr(Self))
}

func replaceZone(c *Call) *plan.Expr {
	if c.Has("time_zone") {
		As[string](c, c.Arg("time_zone"), "a time zone")
	}
	self := c.Expr(Self)
	local := c.SQL(types.Type{Kind: types.Datetime, Unit: self.Type.Unit}, "{0}", c.wallClock(self))
	return c.inZone(local, c.zone(), c.Text("ambiguous"), c.Text("non_existent"))
}
