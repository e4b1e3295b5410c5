package ops

// Difference is a way in which Headrace deliberately departs from Polars.
type Difference struct{ Name, Text string }

// Differences is the whole list. The reference prints it, and the comparison with Polars allows no others.
var Differences = []Difference{
	{"overflow", "Integer arithmetic that leaves its type fails the run, as does a product of integers above 2^53 or a date or time with an impossible part. " +
		"Polars wraps around, or gives null."},
	{"leading-zeros", "A CSV column with values such as 00042 is read as text. Polars reads the number 42."},
	{"csv-layout", "A CSV's separator, and [other things about its layout](files.md), are worked out from the file when the arguments leave them out. " +
		"Polars assumes a comma, and a header in the first line."},
	{"csv-formulas", "In written CSV, text that a spreadsheet would run as a formula gets a leading `'`, unless `escape_formulas=False`."},
	{"float-text", "The last digits of a float depend on the order of adding and on the mathematics library. A Float32, or a float that `to_dummies` names a column after, may be written with other digits."},
	{"nanoseconds", "Datetimes, times and durations are kept in microseconds."},
	{"decimal-precision", "A computed Decimal has Polars' value and scale, but may have a precision of 38 where Polars keeps its input's, or the reverse."},
	{"fixed-types", "Types never depend on the data. Where there are no values, Polars may give a column another type, or leave out the boundaries of `group_by_dynamic`."},
	{"mixed-types", "What Polars allows but nobody means is refused at check time: comparing or mixing a date with a number, text with a Boolean, a list with a plain value, or a datetime that has a zone with one that has none; " +
		"doing mathematics on text or on whole lists, or extracting a group that a pattern lacks."},
	{"single-value", "An aggregate or window of a single value, such as `ff.lit(1).sum()`, is refused. Polars takes the value for a column of one row."},
	{"no-columns", "A frame with no columns, or a struct with no fields, is refused."},
	{"ties", "Of equal values, `arg_min`, `arg_max`, `min_by`, `max_by`, `top_k_by` and `bottom_k_by` take the first. In Polars that varies with the type and the plan."},
	{"regex", "In a regular expression `\\b` knows only ASCII letters, and the flag `(?x)` is refused."},
	{"random", "`sample` and `random_split` pick other rows than Polars would, but the same ones for the same seed."},
	{"sql", "The `sql` step is in DuckDB's dialect, with its types: a Categorical comes back as text, and a datetime with a zone in UTC. " +
		"Its inputs' names must not be empty or differ only in case."},
	{"faults", "Headrace gives the documented result where Polars 1.44 does not:" +
		"\n  - With a Decimal, Polars leaves `cum_sum(reverse=True)` backwards, makes a frame's `median` null, and misreads the `fill_value` of `shift` in a group." +
		"\n  - It gives one row for a group's `head` or `tail` if `n` is 0 or there are only key columns." +
		"\n  - It makes a median or quantile next to an infinity NaN." +
		"\n  - It may spread a function of a literal list over the rows, and ignores a null length in a slice of just one list." +
		"\n  - After a frame's `interpolate` it takes a Boolean column for a float."},
}
