package conformance

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"

	"headrace/shared/ops"
)

// recognisers tell whether a mismatch is one of ops.Differences, by its name. A difference
// with no entry is one that the generator does not reach or that the comparison allows for.
var recognisers = map[string]func(*trial) bool{
	"overflow": func(t *trial) bool {
		return t.err != nil && overflowError.MatchString(t.detail) ||
			t.onlyValuesDiffer() && strings.Contains(t.program, "mean_horizontal") && strings.Contains(t.program, "Int8")
	},
	"float-text": func(t *trial) bool {
		return t.verdict == wrongRows && t.agreesOnce(t.roundNumbersInText) ||
			t.verdict == wrongRows && averaging.MatchString(t.program) && t.agreesOnce(roundMoments) ||
			t.verdict == wrongColumns && strings.Contains(t.program, "to_dummies") && floatInName.MatchString(t.detail)
	},
	"nanoseconds": func(t *trial) bool {
		return t.onlyValuesDiffer() && nanosecondUse.MatchString(t.program)
	},
	"decimal-precision": func(t *trial) bool {
		return t.onlyTypesDiffer(func(_ int, want, got string) bool {
			return decimalPrecision.ReplaceAllString(want, "") == decimalPrecision.ReplaceAllString(got, "")
		})
	},
	"fixed-types": func(t *trial) bool {
		return t.onlyTypesDiffer(func(column int, _, _ string) bool { return !t.want.hasValue(column) }) ||
			t.verdict == wrongColumns && strings.Contains(t.program, "include_boundaries=True") && !strings.Contains(encode(t.want.Columns), "_boundary")
	},
	"regex": func(t *trial) bool {
		return t.verdict == wrongColumns && boundaryInName.MatchString(t.program) && strings.ContainsFunc(t.detail, func(r rune) bool { return r > unicode.MaxASCII })
	},
	"sql": func(t *trial) bool {
		if !strings.Contains(t.program, ".sql(") {
			return false
		}
		return t.verdict == refused && strings.Contains(t.detail, "SQL needs names") || t.onlyTypesDiffer(func(_ int, want, got string) bool {
			return want == "Categorical" && got == "String" || strings.HasPrefix(want, "Datetime(") && got == "Datetime(UTC)"
		})
	},
	"distant-zones": func(t *trial) bool {
		return t.onlyValuesDiffer() && distantMoment.MatchString(t.detail)
	},
	"approximate": func(t *trial) bool {
		return t.onlyValuesDiffer() && strings.Contains(t.program, "approx_n_unique")
	},
	"faults": (*trial).meetsFault,
	"mixed-types": func(t *trial) bool {
		refusal, ok := errors.AsType[refusal](t.err)
		return ok && (refusal.Code == "type" || refusal.Code == "bad-pattern") &&
			slices.ContainsFunc(mixedTypes, func(mix *regexp.Regexp) bool { return mix.MatchString(t.detail) })
	},
}

const (
	temporalName = `(Date|Datetime|Time|Duration)\b`
	numberName   = `(U?Int\d+|Float\d+|Decimal|Boolean|a number|an integer)`
	textName     = `(String|Categorical)`
)

var (
	overflowError = regexp.MustCompile(`(?i)overflow|Invalid value for \w+ \(valid values|HR:product:|too large for exact integers|can't be cast because the value is out of range|` +
		`(Date|Time) out of range|HR:microsecond:|must be from 0 to 999999`)
	nanosecondUse = regexp.MustCompile(`"ns"|nanoseconds=`)
	mixedTypes    = []*regexp.Regexp{
		regexp.MustCompile(temporalName + `.*` + numberName + `|` + numberName + `.*` + temporalName),
		regexp.MustCompile(textName + `.*(Boolean|Decimal)|(Boolean|Decimal).*` + textName),
		regexp.MustCompile(`cannot (mix|compare) ((Time|Duration) with ` + temporalName + `|Date\S* with (Time|Duration))`),
		regexp.MustCompile(`Datetime\(\S+\) with Datetime |Datetime with Datetime\(`),
		regexp.MustCompile(`cannot (mix|compare) ((List\S+|Struct) with [^L]|[^L].* with (List|Struct))`),
		regexp.MustCompile(`^(min|max|mean|median|quantile) needs .*(List|Struct)|^quantile needs .*Boolean`),
		regexp.MustCompile(`^list\.\w+ needs .*List\(List|^list\.set_\w+ needs a list`),
		regexp.MustCompile(`^this pattern has no group`),
		regexp.MustCompile(`needs (a number|an integer).*` + textName + `|^(\S{1,2}) .*` + textName),
	}
	decimalPrecision = regexp.MustCompile(`Decimal\(\d+`)
	boundaryInName   = regexp.MustCompile(`(cs\.matches|name\.replace)\(r"[^"]*\\[bB]`)
	floatInName      = regexp.MustCompile(`\d\.\d+e-?\d+"|\d\.\d{7}`)
	distantMoment    = regexp.MustCompile(`[+-]\d\d:\d\d:\d\d"|"(2[1-9]|[3-9]\d)\d\d-[\d-]+T[\d:.]+[+-]`)
	averaging        = regexp.MustCompile(`mean|median|quantile`)
	plainMoment      = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+`)
	zonedMoment      = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+[+-]\d\d:\d\d`)
	fraction         = regexp.MustCompile(`\d+\.\d+(e[+-]?\d+)?`)
)

func deliberateDifference(t *trial) string {
	for _, difference := range ops.Differences {
		if recognise := recognisers[difference.Name]; recognise != nil && recognise(t) {
			return difference.Name
		}
	}
	return ""
}

func (t *trial) onlyValuesDiffer() bool {
	return t.verdict == wrongRows && len(t.want.Rows) == len(t.got.Rows)
}

// onlyTypesDiffer reports whether the names and rows agree, and allowed holds for each column whose types do not.
func (t *trial) onlyTypesDiffer(allowed func(column int, want, got string) bool) bool {
	if t.verdict != wrongColumns || len(t.want.Columns) != len(t.got.Columns) {
		return false
	}
	for i, want := range t.want.Columns {
		if got := t.got.Columns[i]; got != want && (got.Name != want.Name || !allowed(i, want.Type, got.Type)) {
			return false
		}
	}
	return t.agreesOnce(momentsInUTC)
}

// roundMoments drops the last digit of an average of datetimes, which is computed as a float.
func roundMoments(rows string) string {
	return plainMoment.ReplaceAllStringFunc(rows, func(text string) string {
		const layout = "2006-01-02T15:04:05.999999"
		moment, _ := time.Parse(layout, text)
		return moment.Round(10 * time.Microsecond).Format(layout)
	})
}

func momentsInUTC(rows string) string {
	return zonedMoment.ReplaceAllStringFunc(rows, func(text string) string {
		moment, _ := time.Parse(time.RFC3339, text)
		return moment.UTC().Format(time.RFC3339Nano)
	})
}

func (t *trial) roundNumbersInText(rows string) string {
	digits := 12
	if strings.Contains(t.program, "ff.Float32") {
		digits = 5
	}
	return fraction.ReplaceAllStringFunc(rows, func(text string) string {
		number, _ := strconv.ParseFloat(text, 64)
		if number < 1e-12 {
			return "0"
		}
		return strconv.FormatFloat(number, 'g', digits, 64)
	})
}

// agreesOnce reports whether the two sides' rows agree once both have been rewritten, as JSON.
func (t *trial) agreesOnce(rewrite func(string) string) bool {
	want, got := table{Columns: t.want.Columns, Ordered: t.want.Ordered}, table{}
	err := errors.Join(decode([]byte(rewrite(encode(t.want.Rows))), &want.Rows), decode([]byte(rewrite(encode(t.got.Rows))), &got.Rows))
	return err == nil && want.rowDifference(got.Rows) == ""
}

func TestEveryExceptionIsDocumented(t *testing.T) {
	for name := range recognisers {
		if !slices.ContainsFunc(ops.Differences, func(d ops.Difference) bool { return d.Name == name }) {
			t.Errorf("%q is not in ops.Differences", name)
		}
	}
}
