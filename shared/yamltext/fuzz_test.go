package yamltext

import (
	"errors"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzSet holds that an edit is either refused or reads back, and that any text can be set in a plain document.
func FuzzSet(f *testing.F) {
	f.Add("# top\na: &x\n  k: 1 # one\nb:\n- - 1\n  - |+\n    x\n\n- {c: 'd'}\ne: *x\n", "b.0.1", "two\nlines\n")
	f.Add("\ufeff---\r\n? a\r\n: >-\r\n  x\r\n...", "b", "- no: #list")
	f.Add("a: { # one\n  k: [1, # two\n  2] }\n", "a.k.0", "x")
	f.Fuzz(func(t *testing.T, text, path, value string) {
		if !utf8.ValidString(path) || !utf8.ValidString(value) { // both come from JSON
			return
		}
		for _, start := range []string{"", text} {
			doc, err := Parse(start)
			if err != nil {
				return
			}
			keys := strings.SplitN(path, ".", 8)
			edited := doc.Root.Set(keys, Text(value))
			written, err := doc.Write(edited)
			if errors.Is(err, ErrLayout) && (start != "" || len(strconv.Quote(path)) > 1000) { // YAML bounds a key's length
				return
			}
			if back, backErr := Parse(written); err != nil || backErr != nil || !Equal(back.Root, edited) {
				t.Fatalf("%q became %q: %v", start, written, errors.Join(err, backErr))
			}
		}
	})
}
