package types

import (
	"strings"
	"unicode"
)

// Spaced returns a column's name in small letters, with a space where a capital began a word.
func Spaced(name string) string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return spaced.String()
}
