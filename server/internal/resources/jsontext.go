package resources

import (
	"bytes"
	"encoding/json"
)

// replaceStrings offers each string of a JSON text to replace, which returns nil to leave it.
// The text is not decoded and encoded again, so keys keep their order and numbers their digits.
func replaceStrings(text json.RawMessage, replace func(text string, isKey bool) (json.RawMessage, error)) (json.RawMessage, error) {
	tokens := json.NewDecoder(bytes.NewReader(text))
	tokens.UseNumber()
	var out []byte
	copied := 0
	for {
		before := int(tokens.InputOffset())
		token, err := tokens.Token()
		if err != nil {
			return append(out, text[copied:]...), nil //nolint:nilerr // the end, or text that is not JSON and so holds no string
		}
		value, isString := token.(string)
		if !isString {
			continue
		}
		end := int(tokens.InputOffset())
		replacement, err := replace(value, bytes.HasPrefix(bytes.TrimLeft(text[end:], " \t\r\n"), []byte(":")))
		if err != nil {
			return nil, err
		}
		if replacement != nil {
			start := before + bytes.IndexByte(text[before:], '"')
			out, copied = append(append(out, text[copied:start]...), replacement...), end
		}
	}
}
