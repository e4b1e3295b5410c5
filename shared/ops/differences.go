package ops

// Difference is a way in which Headrace deliberately departs from Polars.
type Difference struct{ Name, Text string }

// Differences is the whole list. The reference prints it, and the comparison with Polars allows no others.
var Differences = []Difference{
	{"overflow", "Integer arithmetic that leaves its type fails the run, as does a product of integers above 2^53. Polars wraps around."},
	{"leading-zeros", "A CSV column with values such as 00042 is read as text. Polars reads the number 42."},
	{"float-text", "The last digits of a float sum depend on the order of adding, and a Float32 may be written with other digits."},
	{"nanoseconds", "Datetimes, times and durations are kept in microseconds."},
	{"mixed-types", "What Polars allows but nobody means is refused at check time: comparing or mixing a date with a number, comparing text with a Boolean, or doing mathematics on text."},
	{"regex", `In a regular expression \b knows only ASCII letters, and the flag (?x) is refused.`},
	{"random", "sample and random_split pick other rows than Polars would, but the same ones for the same seed."},
}
