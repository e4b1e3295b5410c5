package conformance

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"headrace/shared/check"
	"headrace/shared/ops"
	"headrace/shared/types"
)

// recognisers tell whether a mismatch is one of ops.Differences, by its name. A difference
// with no entry is one that the generator does not reach or that the comparison allows for.
var recognisers = map[string]func(*trial) bool{
	"overflow": func(t *trial) bool {
		return t.verdict == failed && overflowError.MatchString(t.detail)
	},
	"float-text": func(t *trial) bool {
		return t.verdict == wrongRows && strings.Contains(t.program, "ff.Float32") && t.agreesOnce(roundNumbersInText)
	},
	"nanoseconds": func(t *trial) bool {
		return t.verdict == wrongRows && nanosecondUse.MatchString(t.program)
	},
	"decimal-precision": func(t *trial) bool {
		return t.onlyTypesDiffer(func(_ int, want, got string) bool {
			return decimalPrecision.ReplaceAllString(want, "") == decimalPrecision.ReplaceAllString(got, "")
		})
	},
	"fixed-types": func(t *trial) bool {
		return t.onlyTypesDiffer(func(column int, _, _ string) bool { return !t.want.hasValue(column) })
	},
	"sql": func(t *trial) bool {
		if !strings.Contains(t.program, ".sql(") {
			return false
		}
		return t.verdict == refused && strings.Contains(t.detail, "SQL needs names") || t.onlyTypesDiffer(func(_ int, want, got string) bool {
			return want == "Categorical" && got == "String" || strings.HasPrefix(want, "Datetime(") && got == "Datetime(UTC)"
		})
	},
	"faults": func(t *trial) bool {
		return t.verdict == wrongRows && nearInfinity.MatchString(t.program) && t.agreesOnce(strings.NewReplacer(`"-inf"`, `"NaN"`, `"inf"`, `"NaN"`).Replace) ||
			slices.ContainsFunc(check.Check(t.program, check.Options{}).Steps, t.meetsFault)
	},
	"mixed-types": func(t *trial) bool {
		refusal, ok := errors.AsType[refusal](t.err)
		return ok && (refusal.Code == "type" || refusal.Code == "bad-pattern") && slices.ContainsFunc(mixedTypes, func(mix *regexp.Regexp) bool { return mix.MatchString(t.detail) })
	},
}

const (
	temporalName = `(Date|Datetime|Time|Duration)\b`
	numberName   = `(U?Int\d+|Float\d+|Decimal|Boolean|a number|an integer)`
	textName     = `(String|Categorical)`
)

var (
	overflowError = regexp.MustCompile(`(?i)overflow|HR:product:|too large for exact integers|can't be cast because the value is out of range|(Date|Time) out of range`)
	nanosecondUse = regexp.MustCompile(`"ns"|nanoseconds=`)
	mixedTypes    = []*regexp.Regexp{
		regexp.MustCompile(temporalName + `.*` + numberName + `|` + numberName + `.*` + temporalName),
		regexp.MustCompile(textName + `.*Boolean|Boolean.*` + textName),
		regexp.MustCompile(`^(min|max|mean|median|quantile) needs .*(List|Struct)|^quantile needs .*Boolean|^this pattern has no group`),
		regexp.MustCompile(`needs (a number|an integer).*` + textName + `|^(\S{1,2}) .*` + textName),
	}
	decimalPrecision = regexp.MustCompile(`Decimal\(\d+`)
	nearInfinity     = regexp.MustCompile(`(?s)inf".*(median|quantile|qcut)`)
	backwardSum      = regexp.MustCompile(`cum_sum\(reverse=True`)
	longFraction     = regexp.MustCompile(`(\d\.\d{4})\d+`)
)

func deliberateDifference(t *trial) string {
	for _, difference := range ops.Differences {
		if recognise := recognisers[difference.Name]; recognise != nil && recognise(t) {
			return difference.Name
		}
	}
	return ""
}

// meetsFault reports whether a step is one of those that Polars gets wrong.
func (t *trial) meetsFault(step *check.Step) bool {
	if len(step.Inputs) == 0 || step.Inputs[0] == nil || t.verdict == refused {
		return false
	}
	input, code := step.Inputs[0].Schema.Columns, step.Span.Of(t.program)
	switch {
	case step.Op == "group_by.head", step.Op == "group_by.tail":
		return strings.HasSuffix(code, "n=0)") || len(input) == 1
	case step.Op == "median", backwardSum.MatchString(code):
		return slices.ContainsFunc(input, func(c types.Column) bool { return c.Type.Is(types.Decimal) })
	default:
		return false
	}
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
	return t.want.rowDifference(t.got.Rows) == ""
}

func roundNumbersInText(rows string) string { return longFraction.ReplaceAllString(rows, "$1") }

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
