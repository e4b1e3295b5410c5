// Package remote is the command line's side of a server's API.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Client calls one server as one user.
type Client struct {
	URL, Token string
	// Workspace may be empty, for the token's own.
	Workspace string
}

// Error is a server's refusal.
type Error struct {
	Status int    `json:"status"`
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

func (e *Error) Error() string { return e.Detail }

// Call sends body, unless it is nil, as JSON, and decodes the answer into result, unless that is nil.
func (c Client) Call(ctx context.Context, method, path string, body, result any) error {
	answer, err := c.Open(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer answer.Close()
	if result != nil {
		if err := json.NewDecoder(answer).Decode(result); err != nil {
			return fmt.Errorf("%s did not answer as a Headrace server does: %w", c.URL, err)
		}
	}
	return nil
}

// Open is Call for an answer that is read as it comes. A body that is an io.Reader is sent as it is.
func (c Client) Open(ctx context.Context, method, path string, body any) (io.ReadCloser, error) {
	content, isRaw := body.(io.Reader)
	contentType := "application/octet-stream"
	if !isRaw && body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		content, contentType = bytes.NewReader(encoded), "application/json"
	}
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(c.URL, "/")+path, content)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", contentType)
	if c.Workspace != "" {
		request.Header.Set("Headrace-Workspace", c.Workspace)
	}
	response, err := http.DefaultClient.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("no server answers at %s: %w", c.URL, failed.Err)
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := &Error{Status: response.StatusCode}
	_ = json.NewDecoder(response.Body).Decode(refusal) // a proxy's error page is not JSON
	refusal.Detail = cmp.Or(refusal.Detail, fmt.Sprintf("%s answered %s", c.URL, response.Status))
	return nil, refusal
}
