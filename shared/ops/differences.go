package ops

// Difference is a way in which Headrace deliberately departs from Polars.
type Difference struct{ Name, Text string }

// Differences is the whole list. The reference prints it, and the comparison with Polars allows no others.
var Differences = []Difference{
	{"overflow", "Integer arithmetic that leaves its type fails the run, as does a product of integers above 2^53 or a date or time with an impossible part. " +
		"Polars wraps around, even inside `mean_horizontal`, or gives null."},
	{"leading-zeros", "A CSV column with values such as 00042 is read as text. Polars reads the number 42."},
	{"csv-layout", "A CSV's separator, and [other things about its layout](files.md), are worked out from the file when the arguments leave them out. " +
		"Polars assumes a comma, and a header in the first line. A short row is an error, where Polars pads it."},
	{"csv-types", "Types come from the whole file, whatever `infer_schema_length` is, except that 0 reads everything as text. " +
		"Dates among datetimes are a Datetime, and `\"\"` among numbers is null, where Polars gives text."},
	{"csv-formulas", "In written CSV, text that a spreadsheet would run as a formula gets a leading `'`, unless `escape_formulas=False`. " +
		"Text that holds `#` is quoted, and a duration is written as `PT90S`."},
	{"float-text", "The last digits of a float, or of an average of dates, depend on the order of adding and on the mathematics library. " +
		"A Float32, or a float that `to_dummies` names a column after, may be written with other digits."},
	{"nanoseconds", "Datetimes, times and durations are kept in microseconds."},
	{"distant-zones", "Before a place had a standard time, its offset from UTC may differ from Polars' by some minutes. After 2099 Polars has no summer time."},
	{"approximate", "`approx_n_unique` is exact."},
	{"decimal-precision", "A computed Decimal has Polars' value and scale, but may have a precision of 38 where Polars keeps its input's, or the reverse."},
	{"fixed-types", "Types never depend on the data. Where there are no values, Polars may give a column another type, or leave out the boundaries of `group_by_dynamic`."},
	{"mixed-types", "What Polars allows but nobody means is refused at check time: comparing or mixing a date with a number, a time or duration with another kind, text with a Boolean or a Decimal, " +
		"a list or struct with a plain value, or a datetime that has a zone with one that has none; " +
		"doing mathematics on text or on whole lists, or summing dates; and extracting a group that a pattern lacks."},
	{"single-value", "An aggregate or window of a single value, such as `ff.lit(1).sum()`, is refused. Polars takes the value for a column of one row."},
	{"no-columns", "A frame with no columns, or a struct with no fields, is refused."},
	{"ties", "Of equal values, `arg_min`, `arg_max`, `min_by`, `max_by`, `top_k_by` and `bottom_k_by` take the first. In Polars that varies with the type and the plan."},
	{"regex", "In a regular expression that is computed, picks columns or can match empty text, `\\b` knows only ASCII letters. The flag `(?x)` is refused."},
	{"random", "`sample` and `random_split` pick other rows than Polars would, but the same ones for the same seed."},
	{"sql", "The `sql` step is in DuckDB's dialect, with its types: a Categorical comes back as text, and a datetime with a zone in UTC. " +
		"Its inputs' names must not be empty or differ only in case."},
	{"faults", "Headrace gives the documented result where Polars 1.44 does not:" +
		"\n  - With a Decimal, Polars leaves `cum_sum(reverse=True)` backwards, makes a frame's `median` null, " +
		"and misplaces the point in a `tolerance` or in the `fill_value` of `shift`." +
		"\n  - It gives one row for a group's `head` or `tail` if `n` is 0 or there are only key columns, and a variance of 0 for a group of one null." +
		"\n  - It makes a median or quantile next to an infinity NaN, lets NaN win `min` and `max` in overlapping windows, and misorders NaN keys in `merge_sorted`." +
		"\n  - In `dt.combine` and `date_ranges` it takes the date in UTC of a datetime with a zone." +
		"\n  - It may make a list of a function of literals, use only the first row of a column given to a method of a single value, " +
		"give a row for an empty frame in a set operation with a literal, and ignore a null length or a missing position in just one list." +
		"\n  - Its selectors take a Boolean for a float after a frame's `interpolate`, and a list after a group's `mean`." +
		"\n  - Given a column with an empty name, it removes every row in `remove` and renames the column in Excel. " +
		"It writes an empty sheet if two names differ only in case."},
}
