package ops

import "headrace/shared/diag"

// faults word the errors that templates raise with {fault:CODE}.
var faults = map[string]string{
	"cast":           "the value %q does not fit the type that it is converted to; strict=False would make it null",
	"date":           "the text %q is not a date or time in the expected format; strict=False would make it null",
	"date-format":    `no value is in a date format that can be guessed, such as %q; give a format, or a time_zone if the text has an offset`,
	"day-off":        `%s is not a business day; say where to start with roll="forward" or "backward"`,
	"unmapped":       "the value %q is not in the mapping; give replace_strict a default",
	"index":          "the list %s has no element at that position; null_on_oob=True would give null",
	"lengths":        "the lists that are exploded together differ in length, as in the row with %s",
	"range":          "ff.int_range would give %s values, which is not the number of rows",
	"long-range":     "a range of %s values is longer than the limit of 50 million",
	"power":          "an integer cannot be raised to the negative power %s; convert it to a float first",
	"product":        "the product, about %s, is too large for exact integers; convert them to floats first",
	"microsecond":    "the microsecond %s is out of range; it must be from 0 to 999999",
	"interval":       `the text %q is not a length such as "1mo" or "-2d"`,
	"ambiguous-time": `the time %s occurs twice in that zone, as the clocks go back; choose with ambiguous="earliest" or "latest"`,
	"skipped-time":   "the time %s does not occur in that zone, as the clocks go forward",
	"repeated-key":   "the key %q occurs more than once, which validate forbids",
	"several-values": "a cell of the pivot has %s values; choose an aggregate_function",
	"null-index":     "the index column has a %s; drop those rows first",
}

// FaultMessage words an error that a compiled query raised. It is nil for a code that no operation uses.
func FaultMessage(code, value string) diag.Text {
	format, ok := faults[code]
	if !ok {
		return nil
	}
	return diag.Textf(format, diag.Data(value))
}
