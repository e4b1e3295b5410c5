package workspace

import (
	"errors"
	"fmt"
	"syscall"

	"headrace/server/internal/store"
	"headrace/shared/change"
)

// Reason says why a request was refused.
type Reason string

// The reasons.
const (
	Invalid    Reason = "invalid"
	Forbidden  Reason = "forbidden"
	NotFound   Reason = "not-found"
	Exists     Reason = "exists"
	Conflict   Reason = "conflict"
	AddsErrors Reason = "adds-errors"
	// HasProblems refuses to deploy a broken item, unless the request allows it.
	HasProblems Reason = "has-problems"
	TooMany     Reason = "too-many"
	TooLarge    Reason = "too-large"
)

// Error is a refusal that the caller can act on. Any other error is the server's own failure.
type Error struct {
	Reason  Reason
	Message string
	// Conflicts lists where an edit could not be merged.
	Conflicts []change.Conflict
	// Copy is the new item that holds a refused edit.
	Copy *Summary
}

func (e *Error) Error() string { return e.Message }

// Refuse returns an Error.
func Refuse(reason Reason, format string, args ...any) *Error {
	return &Error{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Plainly returns the system's own reason for an error, if it has one, since the rest may hold the server's paths.
func Plainly(err error) error {
	if cause, ok := errors.AsType[syscall.Errno](err); ok {
		return cause
	}
	if errors.Is(err, store.ErrUnwritable) {
		return store.ErrUnwritable
	}
	return err
}

// IsRefusal reports whether err refuses a request for that reason.
func IsRefusal(err error, reason Reason) bool {
	refusal, refused := errors.AsType[*Error](err)
	return refused && refusal.Reason == reason
}
