package conformance

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"headrace/shared/ops"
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
	"mixed-types": func(t *trial) bool {
		refusal, ok := errors.AsType[refusal](t.err)
		return ok && refusal.Code == "type" && slices.ContainsFunc(mixedTypes, func(mix *regexp.Regexp) bool { return mix.MatchString(t.detail) })
	},
}

const (
	temporalName = `(Date|Datetime|Time|Duration)\b`
	numberName   = `(U?Int\d+|Float\d+|Decimal|Boolean|a number|an integer)`
	textName     = `(String|Categorical)`
)

var (
	overflowError = regexp.MustCompile(`(?i)overflow|HR:product:|too large for exact integers|can't be cast because the value is out of range`)
	nanosecondUse = regexp.MustCompile(`"ns"|nanoseconds=`)
	mixedTypes    = []*regexp.Regexp{
		regexp.MustCompile(temporalName + `.*` + numberName + `|` + numberName + `.*` + temporalName),
		regexp.MustCompile(textName + `.*Boolean|Boolean.*` + textName),
		regexp.MustCompile(`needs (a number|an integer).*` + textName + `|^(\S{1,2}) .*` + textName),
	}
	longFraction = regexp.MustCompile(`(\d\.\d{4})\d+`)
)

func deliberateDifference(t *trial) string {
	for _, difference := range ops.Differences {
		if recognise := recognisers[difference.Name]; recognise != nil && recognise(t) {
			return difference.Name
		}
	}
	return ""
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
