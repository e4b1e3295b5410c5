package script

import (
	"encoding/json"
	"strings"
)

// wireError is an Error as a harness sends it.
type wireError struct {
	*Error
	Line int `json:"line"`
}

func decodeError(encoded []byte) *Error {
	const longest = 32 << 10
	sent := wireError{Error: &Error{Name: ExecutionErr, Message: "the script's error is not JSON"}}
	_ = json.Unmarshal(encoded, &sent)
	clip := func(text string) string { return strings.ToValidUTF8(text[:min(len(text), longest)], "") }
	return &Error{Name: clip(sent.Name), Message: clip(sent.Message), Stack: clip(sent.Stack), Line: sent.Line}
}
