// Package plainjson writes JSON that people and programs read, in which <, > and & stand for themselves.
package plainjson

import (
	"bytes"
	"encoding/json"
)

// Append adds a value that is known to encode, such as a string, to out.
func Append(out []byte, value any) []byte {
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return out
	}
	return buffer.Bytes()[:buffer.Len()-len("\n")]
}

// Of returns a value that is known to encode.
func Of(value any) []byte { return Append(nil, value) }
