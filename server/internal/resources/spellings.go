package resources

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf16"

	"headrace/shared/plainjson"
)

// minMaskedPart is for a part of a secret, such as one of its lines, which may be as common as a brace.
const minMaskedPart = 16

// spellings returns a secret as it is, and as programs usually escape or encode it.
func spellings(secret string) []string {
	forGo, _ := json.Marshal(secret) // a string always can be
	inJSON, inQuery := unquoted(plainjson.Of(secret)), url.QueryEscape(secret)
	forPython, percented := asASCII(utf16.Encode([]rune(inJSON)), `\u%04x`), strings.ReplaceAll(inQuery, "+", "%20")
	forms := []string{
		secret, strings.TrimSpace(secret), base64.RawStdEncoding.EncodeToString([]byte(secret)),
		inJSON, unquoted(forGo), forPython, strings.ReplaceAll(forPython, "/", `\/`), // the last is PHP's
		asASCII([]byte(secret), `\x%02x`), // Python's bytes
		inQuery, percented, url.PathEscape(secret), strings.TrimPrefix(url.UserPassword("", secret).String(), ":"),
		strings.ReplaceAll(percented, "%2F", "/"),                                                          // Python's quote
		strings.NewReplacer("%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(percented), // encodeURIComponent
	}
	for _, part := range append(strings.Split(secret, "\n"), withinBase64(secret)...) {
		if part = strings.TrimSpace(part); len(part) >= minMaskedPart {
			forms = append(forms, part)
		}
	}
	return forms
}

func unquoted(quoted []byte) string { return string(quoted[1 : len(quoted)-1]) }

// asASCII spells in a format each unit of a text that is beyond ASCII.
func asASCII[Unit byte | uint16](text []Unit, format string) string {
	var escaped strings.Builder
	for _, unit := range text {
		if unit > unicode.MaxASCII {
			fmt.Fprintf(&escaped, format, unit)
		} else {
			escaped.WriteByte(byte(unit))
		}
	}
	return escaped.String()
}

// withinBase64 returns the digits that a secret alone decides in the Base64 of a longer text, such as
// a Basic login, for each place in a group of three bytes at which it may start.
func withinBase64(secret string) (parts []string) {
	const bitsPerByte, bitsPerDigit = 8, 6
	for before := range 3 {
		text := append(make([]byte, before), secret...)
		from, to := (before*bitsPerByte+bitsPerDigit-1)/bitsPerDigit, len(text)*bitsPerByte/bitsPerDigit
		parts = append(parts, base64.RawStdEncoding.EncodeToString(text)[from:to], base64.RawURLEncoding.EncodeToString(text)[from:to])
	}
	return parts
}
