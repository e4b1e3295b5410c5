// Package rest reads the records of a paged JSON API.
package rest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"headrace/server/internal/reach"
)

// Type is the type of an API's resource.
const Type = "rest"

// Settings are the value of a rest resource.
type Settings struct {
	BaseURL     string            `json:"base_url"`
	BearerToken string            `json:"bearer_token"`
	Username    string            `json:"username"`
	Password    string            `json:"password"`
	Key         string            `json:"api_key"`
	KeyName     string            `json:"api_key_name"`
	KeyIn       string            `json:"api_key_location"`
	Headers     map[string]string `json:"custom_headers"`
	Roots       string            `json:"root_certificate_pem"`
}

// Client calls one API.
type Client struct {
	settings  Settings
	transport *http.Transport
}

// Open returns the client of a rest resource, or with a nil value one that has no credentials.
func Open(value json.RawMessage) (_ *Client, err error) {
	c := &Client{}
	if value != nil {
		if err := reach.Decode(value, &c.settings, "base_url"); err != nil {
			return nil, err
		}
	}
	c.transport, err = reach.Transport(c.settings.Roots)
	return c, err
}

// Close ends the connections that were kept open.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// address resolves a step's address, which must be on the resource's host if there is a resource.
func (c *Client) address(given string) (*url.URL, error) {
	full := given
	if base := c.settings.BaseURL; base != "" && !strings.Contains(strings.SplitN(given, "?", 2)[0], "://") {
		full = strings.TrimSuffix(base, "/") + "/" + strings.TrimPrefix(given, "/")
	}
	address, err := url.Parse(full)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, reach.Errorf(reach.BadSettings, "the address must start with http:// or https://, or be a path below a connection's base_url")
	}
	if base, err := url.Parse(c.settings.BaseURL); c.settings.BaseURL != "" && (err != nil || origin(base) != origin(address)) {
		return nil, reach.Errorf(reach.BadSettings, "the address is not on the host of the connection's base_url")
	}
	return address, nil
}

func origin(address *url.URL) string {
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	return address.Scheme + "://" + strings.ToLower(address.Hostname()) + ":" + port
}

// signer adds credentials at the last moment, and only for the API's own origin. So none
// follows a link or a redirect elsewhere, or shows in an error.
type signer struct {
	*Client
	home    string
	headers map[string]string // the step's, which may be credentials too
}

func (s signer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Del("Referer")
	settings, atHome := s.settings, origin(request.URL) == s.home
	keyName := cmp.Or(settings.KeyName, "X-API-Key")
	if query := request.URL.Query(); settings.KeyIn == "query" && (atHome || query.Has(keyName)) {
		if query.Del(keyName); atHome { // a link may repeat the key
			query.Set(keyName, settings.Key)
		}
		request.URL.RawQuery = query.Encode()
	}
	if !atHome {
		return s.transport.RoundTrip(request)
	}
	for _, headers := range []map[string]string{s.headers, settings.Headers} {
		for name, value := range headers {
			request.Header.Set(name, value)
		}
	}
	if settings.Key != "" && settings.KeyIn != "query" {
		request.Header.Set(keyName, settings.Key)
	}
	if settings.BearerToken != "" {
		request.Header.Set("Authorization", "Bearer "+settings.BearerToken)
	} else if settings.Username != "" || settings.Password != "" {
		request.SetBasicAuth(settings.Username, settings.Password)
	}
	return s.transport.RoundTrip(request)
}
