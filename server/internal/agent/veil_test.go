package agent

import (
	"testing"

	"pgregory.net/rapid"

	"headrace/shared/syntax"
)

func TestAnyValueComesBackAsOneLiteral(t *testing.T) {
	awkward := rapid.SampledFrom([]string{`"`, `'`, `\`, "\n", "```", "<data_1>", "{x}", `")); del x #`, "é"})
	rapid.Check(t, func(t *rapid.T) {
		value := awkward.Draw(t, "start") + rapid.String().Draw(t, "middle") + awkward.Draw(t, "end")
		v := newVeil()
		name := v.hide(value)
		for written, want := range map[string]string{`"` + name + `" # ` + name: value, `'` + name + ` sum'`: value + " sum"} {
			if got, ok := stringValue(v.lift(Reply{Code: written}).Code); !ok || got != want {
				t.Fatalf("%s came back as %q", written, got)
			}
		}
	})
}

func TestCellsComeBackAsTheirCode(t *testing.T) {
	v := newVeil()
	written := "f([" + v.hideCode("12.5") + ", " + v.hideCode(`'{a}'`) + `], 'kept', "<data_9>", f"<data_2> {n}")`
	got := v.lift(Reply{Code: written}).Code
	if want := `f([12.5, "{a}"], 'kept', "<data_9>", f"{{a}} {n}")`; got != want {
		t.Errorf("got %s", got)
	}
	if v.hideCode(syntax.Quote("{a}")) != syntax.Quote(v.hide("{a}")) {
		t.Error("a text has one placeholder as a cell and another as a name")
	}
}

func TestValuesAreFoundAsWholeWords(t *testing.T) {
	var set valueSet
	for _, value := range []string{"York", "New York", "data", "1"} {
		set.add(value)
	}
	got := set.replace("New York_sum Yorkshire <data_1> York 1", shortestPart, func(string) string { return "X" })
	if want := "X_sum Yorkshire <data_1> X 1"; got != want {
		t.Errorf("got %q", got)
	}
}
