package ops

import "headrace/shared/plan"

var formulaDateOps = []Op{{
	Name: "formula.now", Aliases: "today", Sig: "", Native: true,
	Doc: "Gives the date and time of the run, in UTC.",
	SQL: "make_timestamp(epoch_us(now()))", Result: always(datetimeType), Example: "now() > [day]",
}, {
	Name: "formula.year", Sig: "date: value", Native: true,
	Doc:  "Gives the year.",
	Expr: onDates, Means: "date.dt.year()", Example: "year([day])",
}, {
	Name: "formula.quarter", Sig: "date: value", Native: true,
	Doc:  "Gives the quarter, from 1 to 4.",
	Expr: onDates, Means: "date.dt.quarter()", Example: "quarter([day])",
}, {
	Name: "formula.month", Sig: "date: value", Native: true,
	Doc:  "Gives the month, from 1 to 12.",
	Expr: onDates, Means: "date.dt.month()", Example: "month([day])",
}, {
	Name: "formula.week", Sig: "date: value", Native: true,
	Doc:  "Gives the ISO week of the year.",
	Expr: onDates, Means: "date.dt.week()", Example: "week([day])",
}, {
	Name: "formula.day", Sig: "date: value", Native: true,
	Doc:  "Gives the day of the month.",
	Expr: onDates, Means: "date.dt.day()", Example: "day([day])",
}, {
	Name: "formula.dayofyear", Sig: "date: value", Native: true,
	Doc:  "Gives the day of the year, from 1.",
	Expr: onDates, Means: "date.dt.ordinal_day()", Example: "dayofyear([day])",
}, {
	Name: "formula.weekday", Aliases: "dayofweek", Sig: "date: value", Native: true,
	Doc:  "Gives the day of the week; Monday is 1.",
	Expr: onDates, Means: "date.dt.weekday()", Example: "weekday([day])",
}, {
	Name: "formula.hour", Sig: "date: value", Native: true,
	Doc:  "Gives the hour.",
	Expr: onDates, Means: "date.dt.hour()", Example: `hour("2024-01-31 09:30:15")`,
}, {
	Name: "formula.minute", Sig: "date: value", Native: true,
	Doc:  "Gives the minute.",
	Expr: onDates, Means: "date.dt.minute()", Example: `minute("2024-01-31 09:30:15")`,
}, {
	Name: "formula.second", Sig: "date: value", Native: true,
	Doc:  "Gives the second.",
	Expr: onDates, Means: "date.dt.second()", Example: `second("2024-01-31 09:30:15")`,
}, {
	Name: "formula.start_of_month", Sig: "date: value", Native: true,
	Doc:  "Gives the first day of the month.",
	Expr: onDates, Means: "date.dt.month_start()", Example: "start_of_month([day])",
}, {
	Name: "formula.end_of_month", Sig: "date: value", Native: true,
	Doc:  "Gives the last day of the month.",
	Expr: onDates, Means: "date.dt.month_end()", Example: "end_of_month([day])",
}, {
	Name: "formula.add_seconds", Sig: "date: value, count: value int", Native: true,
	Doc:  "Adds seconds. A date stays a date.",
	Expr: onDates, Means: "date + ff.duration(seconds=count)", Example: `add_seconds("2024-01-31 09:30:15", 2)`,
}, {
	Name: "formula.add_minutes", Sig: "date: value, count: value int", Native: true,
	Doc:  "Adds minutes. A date stays a date.",
	Expr: onDates, Means: "date + ff.duration(minutes=count)", Example: `add_minutes("2024-01-31 09:30:15", 2)`,
}, {
	Name: "formula.add_hours", Sig: "date: value, count: value int", Native: true,
	Doc:  "Adds hours. A date stays a date.",
	Expr: onDates, Means: "date + ff.duration(hours=count)", Example: `add_hours("2024-01-31 09:30:15", 2)`,
}, {
	Name: "formula.add_days", Sig: "date: value, count: value int", Native: true,
	Doc:  "Adds days.",
	Expr: onDates, Means: "date + ff.duration(days=count)", Example: "add_days([day], 2)",
}, {
	Name: "formula.add_weeks", Sig: "date: value, count: value int", Native: true,
	Doc:  "Adds weeks.",
	Expr: onDates, Means: "date + ff.duration(weeks=count)", Example: "add_weeks([day], 2)",
}, {
	Name: "formula.add_months", Sig: "date: value, count: value int", Native: true,
	Doc:  "Adds calendar months, stopping at the month's last day.",
	Expr: onDates, Means: `date.dt.offset_by(count.cast(ff.String) + "mo")`, Example: "add_months([day], 1)",
}, {
	Name: "formula.add_years", Sig: "date: value, count: value int", Native: true,
	Doc:  "Adds years of 365 days each. For calendar years, use add_months.",
	Expr: onDates, Means: "date + ff.duration(days=count.cast(ff.Int64) * 365)", Example: "add_years([day], 1)",
}, {
	Name: "formula.date_diff_days", Sig: "date: value, since: value", Native: true,
	Doc:  "Gives the whole days from the second date to the first.",
	Expr: onDates, Means: "(date - since).dt.total_days()", Example: `date_diff_days([day], "2024-01-01")`,
}, {
	Name: "formula.datetime_diff_seconds", Sig: "date: value, since: value", Native: true,
	Doc:  "Gives the whole seconds from the second date to the first.",
	Expr: onDates, Means: "(date - since).dt.total_seconds()", Example: `datetime_diff_seconds("2024-01-31 09:30:15", "2024-01-31 09:30:00")`,
}, {
	Name: "formula.datetime_diff_nanoseconds", Sig: "date: value, since: value", Native: true,
	Doc:  "Gives the whole nanoseconds from the second date to the first.",
	Expr: onDates, Means: "(date - since).dt.total_nanoseconds()", Example: `datetime_diff_nanoseconds("2024-01-31 09:30:15", "2024-01-31 09:30:00")`,
}, {
	Name: "formula.date_trim", Sig: "date: value, part: year|month|day|hour|minute|second", Native: true,
	Doc:  "Goes back to the start of the year, month, day, hour, minute or second.",
	Expr: onDates, Means: `date.dt.truncate({"year": "1y", "month": "1mo", "day": "1d", "hour": "1h", "minute": "1m", "second": "1s"}[part])`, Example: `date_trim([day], "month")`,
}, {
	Name: "formula.date_truncate", Sig: "date: value, every: str", Native: true,
	Doc:  `Goes back to the start of a period such as "1w" or "15m".`,
	Expr: onDates, Means: "date.dt.truncate(every)", Example: `date_truncate([day], "1w")`,
}, {
	Name: "formula.format_date", Sig: `date: value, format: str = "%Y-%m-%d"`, Native: true,
	Doc:  "Writes the date as text.",
	Expr: onDates, Means: "date.dt.to_string(format)", Example: `format_date([day], "%d %b %Y")`,
}}

// onDates gives the Means of a function whose dates may also be written as text, such as "2024-01-31".
func onDates(c *Call) *plan.Expr {
	parsed := map[string]any{}
	for _, param := range c.Op.Params() {
		if _, written := c.Arg(param.Name).Data.(string); written && param.Kind == ValueParam {
			parsed[param.Name] = c.ExprAs(param.Name+".str.to_datetime()", nil)
		}
	}
	return c.ExprAs(c.Op.Means, parsed)
}
