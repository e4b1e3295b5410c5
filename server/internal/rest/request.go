package rest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"headrace/server/internal/pause"
	"headrace/server/internal/reach"
	"headrace/shared/plan"
)

const (
	maxAnswer    = 256 << 20
	firstBackoff = 500 * time.Millisecond
	longestWait  = 5 * time.Minute
)

// answer is a whole response.
type answer struct {
	address *url.URL // after redirects
	status  int
	header  http.Header
	body    []byte
}

// err explains an answer that is not a success.
func (a answer) err() error {
	const quoted = 16 << 10 // it is cut shorter once it is masked, since half a secret would not be
	said := strings.ToValidUTF8(string(a.body[:min(len(a.body), quoted)]), "")
	switch a.status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return reach.Errorf(reach.BadLogin, "%s answered %d %s: %s", a.address.Host, a.status, http.StatusText(a.status), said)
	default:
		return reach.Errorf(reach.Refused, "%s answered %d %s: %s", a.address.Host, a.status, http.StatusText(a.status), said)
	}
}

// Ping asks for the base address. Any answer will do but one that refuses the credentials or fails.
func (c *Client) Ping(ctx context.Context) error {
	address, err := c.address("")
	if err != nil {
		return err
	}
	got, err := c.caller(address, plan.Request{Method: http.MethodGet, Timeout: reach.Timeout.Seconds()}).once(ctx, address, nil)
	if err == nil && (reach.ReasonOf(got.err()) == reach.BadLogin || got.status >= http.StatusInternalServerError) {
		return got.err()
	}
	return err
}

// caller sends the requests of one step.
type caller struct {
	plan.Request
	client *http.Client
}

func (c *Client) caller(home *url.URL, request plan.Request) caller {
	return caller{request, &http.Client{Transport: signer{c, origin(home), request.Headers}, Timeout: seconds(request.Timeout)}}
}

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

// call tries again after what may pass: no answer, too many requests, or a server's error.
func (c caller) call(ctx context.Context, address *url.URL, body []byte) (answer, error) {
	for attempt := int64(0); ; attempt++ {
		got, err := c.once(ctx, address, body)
		passing := got.status == http.StatusTooManyRequests || got.status == http.StatusRequestTimeout ||
			got.status >= http.StatusInternalServerError || err != nil && reach.ReasonOf(err) == reach.Unreachable
		if !passing || attempt >= c.Retries {
			return got, err
		}
		wait := retryAfter(got.header, firstBackoff<<min(attempt, 6))
		if wait > longestWait {
			return got, fmt.Errorf("%w, and asks for a wait of %s", got.err(), wait.Round(time.Second))
		}
		if err := pause.For(ctx, wait); err != nil {
			return got, err
		}
	}
}

func (c caller) once(ctx context.Context, address *url.URL, body []byte) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, c.Method, address.String(), bytes.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	request.Header = http.Header{"Accept": {"application/json"}, "User-Agent": {"headrace"}}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := c.client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok { // its address may hold a token
		return answer{}, reach.Errorf(reach.ReasonOf(err), "%s: %w", address.Host, failed.Err)
	} else if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	got := answer{address: response.Request.URL, status: response.StatusCode, header: response.Header}
	if got.body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer+1)); err != nil {
		return got, &reach.Error{Reason: reach.Unreachable, Err: err}
	}
	if len(got.body) > maxAnswer {
		return got, fmt.Errorf("a page is larger than %d MB", maxAnswer>>20)
	}
	return got, nil
}

func retryAfter(header http.Header, otherwise time.Duration) time.Duration {
	if count, err := strconv.ParseUint(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(count) * time.Second
	}
	if moment, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(moment)
	}
	return otherwise
}
