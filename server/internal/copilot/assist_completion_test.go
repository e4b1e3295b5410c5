package copilot

import "testing"

func TestACompletionFitsWhatFollowsIt(t *testing.T) {
	for _, c := range []struct{ text, after, want string }{
		{"a, b)", ")", "a, b"},
		{"len(a)", ")", "len(a)"},
		{"len(a));\nreturn", ")\n", "len(a)"},
		{`paid")`, `")`, "paid"},
		{"1;\n  return a;\n}\n\nfunction more() {}", "\n}\n", "1;\n  return a;"},
		{"\n    b = 2\n", "", "\n    b = 2"},
		{" \n", "", ""},
	} {
		if got := (Cursor{After: c.after}).fit(c.text); got != c.want {
			t.Errorf("%q before %q gives %q, want %q", c.text, c.after, got, c.want)
		}
	}
}
