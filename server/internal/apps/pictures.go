package apps

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// An item holds only text, so a picture or a font is a data: address in it, and its own bytes in a folder.
const binaryExtensions = ".png .jpg .jpeg .gif .webp .avif .ico .woff .woff2 .ttf .otf .eot"

// IsBinary reports whether a name is that of a picture, other than SVG, or of a font.
func IsBinary(name string) bool {
	return slices.Contains(strings.Fields(binaryExtensions), strings.ToLower(path.Ext(name)))
}

// TextOf returns what an app holds for a file's content, if it can hold it.
func TextOf(name string, content []byte) (text string, ok bool) {
	if !IsBinary(name) {
		return string(content), utf8.Valid(content)
	}
	// A browser tells the format from the bytes.
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(content), true
}

// ContentOf undoes TextOf.
func ContentOf(name, text string) string {
	if !IsBinary(name) || !strings.HasPrefix(text, "data:") {
		return text
	}
	_, encoded, _ := strings.Cut(text, ";base64,")
	content, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return text
	}
	return string(content)
}
