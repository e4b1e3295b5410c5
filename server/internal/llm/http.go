package llm

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"
)

const (
	maxRedirects  = 5
	maxErrorBytes = 64 << 10
	maxJSONBytes  = 16 << 20
)

// Do makes one HTTP request to the endpoint, with its key and headers. Any answer but a
// success is an Error. It gives up, also while the body is being read, once the server has
// been silent for too long.
func (e Endpoint) Do(req *http.Request) (*http.Response, error) {
	resp, err := e.send(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK && !strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") {
		return resp, nil
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes)) // the status says enough if the body is cut
	return nil, e.failure(resp.StatusCode, resp.Header, body)
}

// JSON posts body to the address, or gets it if body is nil, and returns the answer.
func (e Endpoint) JSON(ctx context.Context, address string, body any) (gjson.Result, error) {
	method, content := http.MethodGet, &bytes.Buffer{}
	if body != nil {
		method = http.MethodPost
		if err := json.NewEncoder(content).Encode(body); err != nil {
			return gjson.Result{}, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, address, content)
	if err != nil {
		return gjson.Result{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := e.Do(req)
	if err != nil {
		return gjson.Result{}, err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(resp.Body, maxJSONBytes))
	if err == nil && !json.Valid(answer) {
		err = e.NotAnAPI()
	}
	return gjson.ParseBytes(answer), e.Explain(err)
}

// WithCAFile returns the endpoint with a transport that also trusts its CA file, if it has one.
func (e Endpoint) WithCAFile() (Endpoint, error) {
	if e.CAFile == "" {
		return e, nil
	}
	// A device or a pipe might never end.
	if info, err := os.Stat(e.CAFile); err != nil || !info.Mode().IsRegular() || info.Size() > maxJSONBytes {
		return e, Errorf(BadSettings, "There is no CA file at %s.", e.CAFile)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if certificates, err := os.ReadFile(e.CAFile); err != nil || !roots.AppendCertsFromPEM(certificates) {
		return e, Errorf(BadSettings, "No PEM certificate can be read from the CA file %s.", e.CAFile)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	e.Transport = transport
	return e, nil
}

// SetBody replaces a request's body, also for a redirect.
func SetBody(req *http.Request, body []byte) {
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	req.Body, _ = req.GetBody()
	req.ContentLength = int64(len(body))
}

// ReadBody returns a request's body, and leaves it to be sent.
func ReadBody(req *http.Request) ([]byte, error) {
	if req.Body == nil {
		return nil, nil
	}
	defer req.Body.Close()
	body, err := io.ReadAll(req.Body)
	SetBody(req, body)
	return body, err
}

func (e Endpoint) send(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(req.Context())
	watch := &silenceWatch{ctx: ctx, cancel: cancel, limit: e.Silence}
	watch.timer = time.AfterFunc(e.Silence, func() {
		cancel(Errorf(Silent, "The model sent nothing for %s. If it is just slow, raise the silence timeout in the model settings.", e.Silence))
	})
	req = req.Clone(ctx)
	e.setHeaders(req.Header)
	client := http.Client{Transport: e.Transport, CheckRedirect: stayOnHost}
	resp, err := client.Do(req)
	if err != nil {
		defer watch.stop()
		return nil, e.unanswered(ctx, req.URL, err)
	}
	watch.timer.Reset(e.Silence)
	watch.body, resp.Body = resp.Body, watch
	return resp, nil
}

// setHeaders lets the instance's headers give way to the key or a signature, and those to the provider's.
func (e Endpoint) setHeaders(header http.Header) {
	set := func(name, value string) {
		if asked := header.Get(name); asked != "" && strings.EqualFold(name, "anthropic-beta") {
			value = asked + "," + value // a list
		}
		header.Set(name, value)
	}
	signature := header.Get("Authorization")
	for name, value := range e.InstanceHeaders {
		set(name, value)
	}
	switch {
	case signature != "":
		header.Set("Authorization", signature)
	case e.Key == "":
	case e.Provider.KeyHeader != "" && !e.Vertex:
		header.Set(e.Provider.KeyHeader, e.Key)
	default:
		header.Set("Authorization", "Bearer "+e.Key)
	}
	for name, value := range e.Headers {
		set(name, value)
	}
}

func (e Endpoint) unanswered(ctx context.Context, address *url.URL, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return Errorf(Unreachable, "The certificate of %s is signed by an unknown authority. If it is a private one, give its CA file in the model settings.", address.Host)
	}
	failure := Errorf(Unreachable, "Cannot reach the model at %s: %s. Check the base URL, and that the server is running.", address.Host, e.Quote(errors.Unwrap(err).Error()))
	// A connection that opened and was then dropped may just have been idle for too long.
	failure.crashed = errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET)
	failure.Transient = failure.crashed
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
