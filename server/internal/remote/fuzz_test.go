package remote

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzEscapePath holds that a path reads back from its file's name, which leads neither up nor into a hidden folder.
func FuzzEscapePath(f *testing.F) {
	f.Add("f/../a: b/CON.x/100%/x.flow/.")
	f.Fuzz(func(t *testing.T, path string) {
		name := escapePath(path)
		isHidden := slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return strings.HasPrefix(part, ".") })
		if utf8.ValidString(path) && (isHidden || unescapePath(name) != path) {
			t.Fatalf("it is written %q and read as %q", name, unescapePath(name))
		}
	})
}
