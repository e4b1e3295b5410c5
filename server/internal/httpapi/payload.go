package httpapi

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"headrace/server/internal/jobs"
)

func takesAnyBody(op huma.Operation) huma.Operation {
	if op.Method == http.MethodPost {
		op.RequestBody = &huma.RequestBody{
			Description: "The inputs or the answer, as a JSON object or a form.",
			Content:     map[string]*huma.MediaType{"*/*": {}},
		}
	}
	return op
}

// readBody reads what a route that takes any type of body was sent.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	control := http.NewResponseController(w)
	// Without a deadline a slow sender only holds its own connection.
	_ = control.SetReadDeadline(time.Now().Add(bodyReadTimeout))
	defer func() { _ = control.SetReadDeadline(time.Time{}) }()
	content, err := io.ReadAll(http.MaxBytesReader(w, r.Body, jobs.MaxInputBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, refuse(http.StatusRequestEntityTooLarge, "The request is larger than %d MB.", jobs.MaxInputBytes>>20)
	} else if err != nil {
		return nil, refuse(http.StatusBadRequest, "The request was cut off.")
	}
	return content, nil
}

// decodePayload reads the JSON that an address carries in place of a body.
func decodePayload(payload string) ([]byte, error) {
	content, err := base64.RawURLEncoding.DecodeString(strings.NewReplacer("=", "", "+", "-", " ", "-", "/", "_").Replace(payload))
	if err != nil || payload != "" && !json.Valid(content) {
		return nil, refuse(http.StatusUnprocessableEntity, "The payload must be JSON in URL-safe base64.")
	}
	return content, nil
}

func readEvent(w http.ResponseWriter, r *http.Request, payload string) (*jobs.Event, error) {
	content, err := readBody(w, r)
	if err != nil {
		return nil, err
	}
	contentType := r.Header.Get("Content-Type")
	if len(content) == 0 && payload != "" {
		contentType = "application/json"
		if content, err = decodePayload(payload); err != nil {
			return nil, err
		}
	}
	return jobs.NewEvent(contentType, content, r.URL.Query(), r.Header)
}
