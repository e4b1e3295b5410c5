package conformance

import (
	"regexp"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// fault is a kind of step that Polars gets wrong. The "faults" of ops.Differences describe them all.
type fault struct {
	code  string // a pattern for the step's code
	given func(t *trial, step *check.Step) bool
}

var polarsFaults = []fault{
	{`cum_sum\(reverse=True|^median\(|^join_asof\(.*tolerance=|shift\(.*fill_value=`, takes(types.Decimal)},
	{`^group_by\(.*\)\.(head|tail)\(`, func(t *trial, step *check.Step) bool {
		return strings.HasSuffix(step.Span.Of(t.program), "n=0)") || len(step.Inputs[0].Schema.Columns) == 1
	}},
	{`median|quantile|qcut`, func(t *trial, _ *check.Step) bool {
		return t.verdict == wrongRows && t.agreesOnce(strings.NewReplacer(`"-inf"`, `"NaN"`, `"inf"`, `"NaN"`).Replace)
	}},
	{`^(rolling|group_by_dynamic)\(.*\b(min|max)\(|^merge_sorted\(`, rowsShow(`"NaN"`)},
	{`\.dt\.combine\(|date_ranges?\(`, func(t *trial, _ *check.Step) bool {
		return t.verdict == wrongRows && strings.Contains(t.program, `"Europe/Amsterdam"`) && lateInUTC.MatchString(t.program)
	}},
	{`ff\.lit\(\[[^\]]*\]\)(\.cast\(ff\.List\(ff\.\w+\)\))?\.list\.`, func(*trial, *check.Step) bool { return true }},
	{`\.agg\(`, func(t *trial, step *check.Step) bool {
		if t.verdict != wrongColumns || step.Outputs[0].Node == nil {
			return false
		}
		op, ok := step.Outputs[0].Node.Op.(*plan.Aggregate)
		return ok && slices.ContainsFunc(op.Values, func(e *plan.Expr) bool { return e.Shape == plan.Constant && e.Form != plan.Literal })
	}},
	{`(ff\.lit|implode|first|last|min|max)\(.*\.(clip|(str|list|dt)\.\w+)\(.*ff\.col`, func(t *trial, _ *check.Step) bool {
		return t.verdict == wrongRows && len(t.want.Rows) <= 1 && len(t.got.Rows) > 1
	}},
	{`\.list\.(slice|head|tail)\(.*(n|length)=ff\.`, func(t *trial, step *check.Step) bool {
		return len(t.want.Rows) == 1 && rowsShow("null")(t, step)
	}},
	{`ff\.lit\(datetime\([^)]*\)\)\.dt\.replace\(.*ff\.col`, rowsShow("")},
	{`\.agg\(.*\.(std|var)\(ddof=0`, func(t *trial, _ *check.Step) bool {
		return t.verdict == wrongRows && t.agreesOnce(strings.NewReplacer(",0.0]", ",null]").Replace)
	}},
	{`\.list\.set_\w+\((ff\.lit\()?\[`, func(t *trial, _ *check.Step) bool {
		return t.verdict == wrongRows && len(t.want.Rows) == 1 && len(t.got.Rows) == 0
	}},
	{`\.list\.gather\(`, func(t *trial, _ *check.Step) bool { return t.verdict == failed && len(t.want.Rows) == 1 }},
	{`^interpolate\(`, misleadsSelectors(types.Boolean)},
	{`^group_by\(.*\)\.(mean|median|quantile)\(`, misleadsSelectors(types.List)},
	{`^remove\(""\)`, rowsShow("")},
	{`^write_excel\(`, func(t *trial, step *check.Step) bool {
		names := step.Inputs[0].Schema.Names()
		return slices.Contains(names, "") && strings.Contains(t.detail, "'Column") ||
			len(t.want.Rows) == 0 && slices.Contains(names, "a") && slices.Contains(names, "A")
	}},
}

var lateInUTC = regexp.MustCompile(`datetime\(\d+, \d+, \d+, 2[23]`)

func takes(kind types.Kind) func(*trial, *check.Step) bool {
	return func(_ *trial, step *check.Step) bool {
		return slices.ContainsFunc(step.Inputs[0].Schema.Columns, func(c types.Column) bool { return c.Type.Is(kind) })
	}
}

func misleadsSelectors(kind types.Kind) func(*trial, *check.Step) bool {
	return func(t *trial, step *check.Step) bool { return t.verdict == wrongColumns && takes(kind)(t, step) }
}

func rowsShow(text string) func(*trial, *check.Step) bool {
	return func(t *trial, _ *check.Step) bool { return t.verdict == wrongRows && strings.Contains(t.detail, text) }
}

// meetsFault reports whether the program has one of polarsFaults. Those never excuse a refusal.
func (t *trial) meetsFault() bool {
	for _, step := range check.Check(t.program, check.Options{}).Steps {
		for _, fault := range polarsFaults {
			matches, _ := regexp.MatchString(fault.code, step.Span.Of(t.program))
			if matches && t.verdict != refused && len(step.Inputs) > 0 && step.Inputs[0] != nil && fault.given(t, step) {
				return true
			}
		}
	}
	return false
}
