package change

import (
	"cmp"
	"path"
	"strings"
)

// NameFor makes a variable's name from a file's or a sheet's.
func NameFor(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return cmp.Or(Identifier(strings.ToLower(stem), "table"), "table")
}
