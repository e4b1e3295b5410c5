package httpapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"syscall"

	"github.com/danielgtaylor/huma/v2"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// apiError is the one shape of every error, after RFC 9457.
type apiError struct {
	Status    int                `json:"status"`
	Title     string             `json:"title"`
	Detail    string             `json:"detail" doc:"A plain message for the user."`
	Code      workspace.Reason   `json:"code,omitempty" enum:"invalid,forbidden,not-found,exists,conflict,adds-errors,has-problems,too-large,too-many,not-a-flow"`
	Conflicts []change.Conflict  `json:"conflicts,omitempty"`
	Copy      *workspace.Summary `json:"copy,omitempty" doc:"The new item that holds an edit which could not be merged."`
}

func (e *apiError) Error() string { return e.Detail }

// GetStatus makes it a huma.StatusError.
func (e *apiError) GetStatus() int { return e.Status }

var statuses = map[workspace.Reason]int{
	workspace.Invalid:     http.StatusUnprocessableEntity,
	workspace.NotAFlow:    http.StatusUnprocessableEntity,
	workspace.Forbidden:   http.StatusForbidden,
	workspace.NotFound:    http.StatusNotFound,
	workspace.Exists:      http.StatusConflict,
	workspace.Conflict:    http.StatusConflict,
	workspace.AddsErrors:  http.StatusConflict,
	workspace.HasProblems: http.StatusConflict,
	workspace.TooMany:     http.StatusTooManyRequests,
	workspace.TooLarge:    http.StatusRequestEntityTooLarge,
}

func refuse(status int, format string, args ...any) *apiError {
	return &apiError{Status: status, Title: http.StatusText(status), Detail: fmt.Sprintf(format, args...)}
}

// newError is huma's way to make any error: its own about a request, or a handler's as a 500.
func newError(status int, message string, causes ...error) huma.StatusError {
	if status == http.StatusInternalServerError && len(causes) == 1 {
		return asAPIError(causes[0])
	}
	if status == http.StatusRequestEntityTooLarge {
		for _, limit := range []int{maxCredentialBytes, maxStrangerBytes} {
			if strings.Contains(message, fmt.Sprintf("limit=%d ", limit)) {
				return refuse(status, "The request is larger than %d KB.", limit>>10)
			}
		}
		return refuse(status, "The request is larger than %d MB.", maxBodyBytes>>20)
	}
	// The offending values are left out, since one may be a key.
	var faults []string
	for _, cause := range causes {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			faults = append(faults, detail.Location+": "+detail.Message)
		}
	}
	if len(faults) > 0 {
		return refuse(status, "The request is not valid. %s.", strings.Join(faults[:min(len(faults), 5)], "; "))
	}
	return refuse(status, "%s", message)
}

func asAPIError(err error) *apiError {
	if known, ok := errors.AsType[*apiError](err); ok {
		return known
	}
	if refusal, ok := errors.AsType[*workspace.Error](err); ok {
		answer := refuse(statuses[refusal.Reason], "%s", refusal.Message)
		answer.Code, answer.Conflicts, answer.Copy = refusal.Reason, refusal.Conflicts, refusal.Copy
		return answer
	}
	if errors.Is(err, store.ErrBadCursor) {
		return asAPIError(workspace.Refuse(workspace.Invalid, "The request is not valid: %s.", err))
	}
	if errors.Is(err, context.Canceled) {
		return refuse(http.StatusServiceUnavailable, "The request was stopped before it finished.")
	}
	slog.Error("a request failed", "error", err)
	// The error's own text may hold the server's paths.
	if errors.Is(err, store.ErrUnwritable) || errors.As(err, new(syscall.Errno)) {
		return refuse(http.StatusInternalServerError, "The server could not do that: %s.", workspace.Plainly(err))
	}
	return refuse(http.StatusInternalServerError, "The server could not do that; its log says why.")
}

func writeError(w http.ResponseWriter, err error) {
	answer := asAPIError(err)
	writeJSON(w, answer.Status, answer)
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // fails only if the client has gone
}
