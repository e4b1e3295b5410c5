package llm

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"headrace/shared/clip"
)

// Error is a failure of a model or of the way to it. Its message is for the user and holds no key.
type Error struct {
	Kind    ErrorKind
	Message string
	// Transient marks a failure that another attempt may not meet.
	Transient bool
	// RetryAfter is the wait that the server asked for.
	RetryAfter time.Duration
	// Status is the HTTP status that the failure came with, if any.
	Status int
	// Refused is the option that the server named, if the request had it.
	Refused Option

	// gist is all the server's words, which may hold a secret. They are matched, never shown.
	gist    string
	crashed bool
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

const (
	longestQuote = 300
	// A shorter header value, such as "1", would be found in any sentence.
	shortestSecret = 4
)

// Quote makes a server's words fit for a message: one short line without the keys and
// header values, which some servers repeat.
func (e Endpoint) Quote(text string) string {
	for _, secret := range e.secrets() {
		text = strings.ReplaceAll(text, secret, "[key]")
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return clip.Runes(strings.Join(words, " "), longestQuote)
}

// secrets lists what may never be shown, the longest first since one may hold another.
func (e Endpoint) secrets() []string {
	secrets := []string{e.Key, e.AccessKeyID, e.SecretAccessKey, e.SessionToken}
	for _, headers := range []map[string]string{e.Headers, e.InstanceHeaders} {
		for _, value := range headers {
			parts := []string{value, value[strings.LastIndex(value, " ")+1:]} // also without its "Bearer"
			secrets = append(secrets, slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortestSecret })...)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return slices.DeleteFunc(secrets, func(secret string) bool { return secret == "" })
}
