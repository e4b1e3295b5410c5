package pluginhost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"headrace/plugins/sdk"
)

const maxResponseBytes, maxHeaderBytes = 4 << 20, 64 << 10

func (s *session) fetch(ctx context.Context, in sdk.HTTPRequest) (sdk.HTTPResponse, error) {
	if s.client == nil {
		// Each call has its own connections, since one may go where only that call's grants allow.
		// There is no proxy, which would resolve names out of our sight.
		s.client = &http.Client{Transport: guard{s, &http.Transport{DialContext: s.dial, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: maxHeaderBytes}}}
	}
	mask := masker(s.Services.Secrets)
	response, err := s.exchange(ctx, in, mask)
	if err != nil {
		return response, errors.New(mask(err.Error()))
	}
	return response, nil
}

func (s *session) exchange(ctx context.Context, in sdk.HTTPRequest, mask func(string) string) (out sdk.HTTPResponse, err error) {
	request, err := http.NewRequestWithContext(ctx, strings.ToUpper(in.Method), in.URL, strings.NewReader(in.Body+string(in.Bytes)))
	if err != nil {
		return out, err
	}
	for name, value := range in.Headers {
		request.Header.Set(name, value)
	}
	request.Header.Del("Accept-Encoding") // the transport then unpacks the body, so that it can be masked
	response, err := s.client.Do(request)
	if err != nil {
		return out, err
	}
	defer response.Body.Close()
	if encoding := response.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return out, fmt.Errorf("the response is encoded as %q, which was not asked for", encoding)
	}
	read, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	if err != nil {
		return out, err
	}
	// The cut comes after the mask, or it could leave the start of a secret.
	body := mask(string(read))
	if most := min(in.MaxBytes, maxResponseBytes/2); most > 0 && len(body) > most {
		body, out.Cut = body[:runeStart(body, most)], true
	} else if len(read) > maxResponseBytes {
		return out, fmt.Errorf("the response is larger than %d MB", maxResponseBytes>>20)
	}
	if out.Body = body; !utf8.ValidString(body) {
		out.Body, out.Bytes = "", []byte(body)
	}
	out.Status, out.Headers = response.StatusCode, map[string]string{}
	for name, values := range response.Header {
		out.Headers[mask(strings.ToLower(name))] = mask(strings.Join(values, ", "))
	}
	return out, nil
}

// guard sees each request, those of redirects too.
type guard struct {
	*session
	*http.Transport
}

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := g.Tool.Grants.AllowURL(request.URL); err != nil {
		return nil, err
	}
	// The client builds a redirect from its own request, which therefore must not get the secrets.
	request = request.Clone(request.Context())
	if err := g.addSecrets(request); err != nil {
		return nil, err
	}
	return g.Transport.RoundTrip(request)
}

// dial connects to an address that it has checked itself, so a name cannot change its meaning in between.
func (s *session) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	resolve := s.Services.Resolve
	if resolve == nil {
		resolve = net.DefaultResolver.LookupNetIP
	}
	addresses, err := resolve(ctx, "ip", host)
	var failed error
	for _, address := range addresses {
		address = address.Unmap()
		target := net.JoinHostPort(address.String(), port)
		named := sdk.Covers(s.Tool.Grants.Hosts, &url.URL{Host: target}) || address.IsLoopback() && strings.EqualFold(host, "localhost")
		if !named && !isPublic(address) {
			err = fmt.Errorf("%s has the private address %s, which this tool was not granted", host, target)
			continue
		}
		var connection net.Conn
		if connection, failed = (&net.Dialer{Timeout: DefaultTime / 3}).DialContext(ctx, network, target); failed == nil {
			return connection, nil
		}
	}
	return nil, cmp.Or(failed, err, fmt.Errorf("%s has no address", host))
}

// reserved are the ranges that package netip takes for global, but that are not, or that wrap an IPv4 address.
const reserved = "0.0.0.0/8 100.64.0.0/10 192.0.0.0/24 198.18.0.0/15 240.0.0.0/4 ::/96 64:ff9b::/32 2001::/32 2002::/16 fec0::/10"

func isPublic(address netip.Addr) bool {
	within := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address.WithZone("")) }
	return address.IsGlobalUnicast() && !address.IsPrivate() && !slices.ContainsFunc(strings.Fields(reserved), within)
}
