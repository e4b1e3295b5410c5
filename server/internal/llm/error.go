package llm

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
)

// Error is a failure of a model or of the way to it. Its message is for the user and holds no key.
type Error struct {
	Kind    ErrorKind
	Message string
	// Transient marks a failure that another attempt may not meet.
	Transient bool
	// RetryAfter is the wait that the server asked for.
	RetryAfter time.Duration
}

// ErrorKind is the cause of an Error.
type ErrorKind string

// The causes.
const (
	BadSettings  ErrorKind = "bad_settings"
	Unreachable  ErrorKind = "unreachable"
	BadKey       ErrorKind = "bad_key"
	UnknownModel ErrorKind = "unknown_model"
	NotAnAPI     ErrorKind = "not_an_api" // something answers at the address, but not in the protocol
	Limited      ErrorKind = "limited"    // by rate or by quota
	TooLong      ErrorKind = "too_long"   // for the model's window
	Silent       ErrorKind = "silent"
	CutOff       ErrorKind = "cut_off"
	Empty        ErrorKind = "empty"
	NoTools      ErrorKind = "no_tools" // the model cannot call tools, so ask without them
	BadCall      ErrorKind = "bad_call" // the provider refused the model's tool call; the model may repair it
	Failed       ErrorKind = "failed"
)

// Errorf returns an Error that is not transient.
func Errorf(kind ErrorKind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// KindOf returns the kind of the Error in err's chain, or "" if there is none.
func KindOf(err error) ErrorKind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return ""
}

const longestQuote = 300

// Quote makes a server's words fit for a message: one short line without the key,
// which some servers repeat.
func (e Endpoint) Quote(text string) string {
	if e.Key != "" {
		text = strings.ReplaceAll(text, e.Key, "[key]")
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > longestQuote {
		return string(line[:longestQuote]) + "…"
	}
	return string(line)
}
