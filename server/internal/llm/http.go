package llm

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"
)

const maxRedirects = 5

// Send makes one HTTP request to the endpoint, with its key. It gives up, also while the
// body is being read, once the server has been silent for too long. A nil transport is
// the default one.
func (e Endpoint) Send(transport http.RoundTripper, req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(req.Context())
	watch := &silenceWatch{ctx: ctx, cancel: cancel, limit: e.Silence}
	watch.timer = time.AfterFunc(e.Silence, func() {
		cancel(Errorf(Silent, "The model sent nothing for %s. If it is just slow, raise the silence timeout in the model settings.", e.Silence))
	})
	req = req.Clone(ctx)
	switch {
	case e.Key == "":
	case e.Provider.KeyHeader != "":
		req.Header.Set(e.Provider.KeyHeader, e.Key)
	default:
		req.Header.Set("Authorization", "Bearer "+e.Key)
	}
	client := http.Client{Transport: transport, CheckRedirect: stayOnHost}
	resp, err := client.Do(req)
	if err != nil {
		defer watch.stop()
		return nil, e.unanswered(ctx, req.URL, err)
	}
	watch.timer.Reset(e.Silence)
	watch.body, resp.Body = resp.Body, watch
	return resp, nil
}

func (e Endpoint) unanswered(ctx context.Context, address *url.URL, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	failure := Errorf(Unreachable, "Cannot reach the model at %s: %s. Check the base URL, and that the server is running.", address.Host, e.Quote(errors.Unwrap(err).Error()))
	// A connection that opened and was then dropped may just have been idle for too long.
	failure.Transient = errors.Is(err, io.EOF)
	return failure
}

// stayOnHost keeps the key and the prompt from any host but the one that the user named.
// Go would drop only some headers, and would count another port as the same host.
func stayOnHost(next *http.Request, earlier []*http.Request) error {
	first := earlier[0].URL
	if next.URL.Host != first.Host || next.URL.Scheme != first.Scheme && next.URL.Scheme != "https" {
		return Errorf(NotAnAPI, "The model's address redirects to %s://%s, where nothing was sent. If you trust that host, make it the base URL.", next.URL.Scheme, next.URL.Host)
	}
	if len(earlier) > maxRedirects {
		return Errorf(NotAnAPI, "The model's address redirects in a loop.")
	}
	return nil
}

// silenceWatch is a response body that ends its request when no byte comes in time.
type silenceWatch struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	limit  time.Duration
	timer  *time.Timer
	body   io.ReadCloser
}

func (w *silenceWatch) Read(p []byte) (int, error) {
	n, err := w.body.Read(p)
	w.timer.Reset(w.limit)
	if err != nil && w.ctx.Err() != nil {
		err = context.Cause(w.ctx)
	}
	return n, err
}

func (w *silenceWatch) Close() error {
	w.stop()
	return w.body.Close()
}

func (w *silenceWatch) stop() {
	w.timer.Stop()
	w.cancel(nil)
}
