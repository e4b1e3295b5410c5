// Package clip shortens a text that is too long to show, and ends it with an ellipsis.
package clip

import "strings"

const ellipsis = "…"

// Runes keeps at most that many characters.
func Runes(text string, most int) string {
	for at := range text {
		if most--; most < 0 {
			return text[:at] + ellipsis
		}
	}
	return text
}

// Bytes keeps at most that many bytes, and no part of a character.
func Bytes(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + ellipsis
}
