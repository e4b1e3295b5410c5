package openflow

import (
	"strings"
	"testing"
)

// FuzzTokenize holds that tokens come in order and lie where they say, since a rename edits the code there.
func FuzzTokenize(f *testing.F) {
	f.Add("results?.a['b\\''] / 2 + `x${{ k: /[/]/g }}` // c\n/* d */ (...e) => 1.5")
	f.Add("const {a, 'b': [c], ...d} = results")
	f.Fuzz(func(t *testing.T, code string) {
		done := 0
		for _, each := range tokenize(code) {
			if each.start < done || !strings.HasPrefix(code[each.start:], each.text) {
				t.Fatalf("%+v is not after %d", each, done)
			}
			done = each.start + len(each.text)
		}
		for _, r := range (&Expr{Code: code}).References() {
			if r.Span.Of(code) != r.Name || r.MemberSpan.Of(code) != r.Member {
				t.Fatalf("%+v is not there", r)
			}
		}
	})
}
