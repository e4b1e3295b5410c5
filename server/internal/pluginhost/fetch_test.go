package pluginhost

import (
	"compress/gzip"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"testing"

	"headrace/plugins/sdk"
)

const secret = "Zq/7391+key"

// site is a loopback server that notes what it is sent.
type site struct {
	*httptest.Server
	host string
	mu   sync.Mutex
	seen []string
}

func newSite(t *testing.T) *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given := r.Header.Get("Authorization") + r.URL.Query().Get("key")
		s.mu.Lock()
		s.seen = append(s.seen, fmt.Sprint(r.URL.Query(), r.Header))
		s.mu.Unlock()
		switch w.Header().Set("Echo", given); r.URL.Path {
		case "/away":
			http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
		case "/carry":
			http.Redirect(w, r, r.URL.Query().Get("to")+"?"+r.URL.RawQuery, http.StatusFound)
		case "/large":
			_, _ = w.Write(make([]byte, maxResponseBytes+1))
		default:
			w.Header().Set("Content-Encoding", "gzip")
			packed := gzip.NewWriter(w)
			defer packed.Close()
			fmt.Fprintln(packed, given, url.QueryEscape(given))
			for _, before := range []string{"", "a", "ab"} {
				fmt.Fprintln(packed, base64.StdEncoding.EncodeToString([]byte(before+given)))
			}
		}
	}))
	t.Cleanup(s.Close)
	s.host = strings.TrimPrefix(s.URL, "http://")
	return s
}

func (s *site) requests() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.seen, "\n")
}

// toLoopback resolves every name to where the test's servers are.
func toLoopback(context.Context, string, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.MustParseAddr("::ffff:127.0.0.1")}, nil
}

func TestFetchReachesOnlyGrantedHosts(t *testing.T) {
	granted, other := newSite(t), newSite(t)
	renamed := strings.Replace(other.host, "127.0.0.1", "api.plugin.test", 1)
	grants := sdk.Grants{Hosts: []string{granted.host, strings.Replace(renamed, "api", "*", 1)}}
	fetch := func(address string) (sdk.HTTPResponse, Result) {
		return relay(t, grants, Services{Resolve: toLoopback}, sdk.Fetch, sdk.HTTPRequest{URL: address})
	}
	if response, result := fetch(granted.URL + "/away?to=/"); response.Status != http.StatusOK {
		t.Errorf("got %+v", result)
	}
	for address, want := range map[string]string{
		other.URL:                                        "not granted the host " + other.host,
		granted.URL + "/away?to=" + other.URL:            "not granted the host " + other.host,
		"http://" + granted.host + "@" + other.host:      "not granted the host " + other.host,
		"http://" + strings.Replace(renamed, ".", "", 1): "not granted the host",
		"http://" + renamed:                              "has the private address " + other.host,
		granted.URL + "/away?to=http://" + renamed:       "has the private address " + other.host,
		"file://" + t.TempDir():                          "only http and https",
		granted.URL + "/large":                           "larger than 4 MB",
	} {
		_, result := fetch(address)
		fails(t, result, want)
	}
	if other.requests() != "" {
		t.Errorf("the other server was sent %s", other.requests())
	}
	grants.Hosts = append(grants.Hosts, other.host)
	if response, result := fetch("http://" + renamed); response.Status != http.StatusOK {
		t.Errorf("with the address named: %+v", result)
	}
}

// Nothing is dialled here.
func TestWhichAddressesArePublic(t *testing.T) {
	for address, want := range map[string]bool{
		"203.0.113.9": true, "2001:db8::1": true, "127.0.0.2": false, "10.1.2.3": false, "172.16.0.9": false, "192.168.1.1": false, "169.254.1.1": false,
		"100.64.0.1": false, "0.0.0.0": false, "224.0.0.1": false, "::1": false, "fd00::1": false, "fe80::1%eth0": false, "64:ff9b::a00:1": false, "2002:a00:1::": false,
	} {
		if isPublic(netip.MustParseAddr(address)) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}

func TestASecretGoesOnlyToItsHostsAndIsMasked(t *testing.T) {
	for _, how := range []sdk.Secret{{Header: "Authorization", Prefix: "Bearer "}, {Query: "key"}} {
		own, other := newSite(t), newSite(t)
		how.Name, how.Hosts = "KEY", []string{own.host}
		grants := sdk.Grants{Hosts: []string{own.host, other.host}, Secrets: []sdk.Secret{how}}
		services := Services{Secrets: map[string]string{"KEY": secret}}
		response, result := relay(t, grants, services, sdk.Fetch, sdk.HTTPRequest{URL: own.URL, Headers: map[string]string{"Accept-Encoding": "gzip", "Range": "bytes=0-3"}})
		if !strings.Contains(own.requests(), how.Prefix+secret) || strings.Contains(own.requests(), "Range") {
			t.Errorf("its host was sent %s", own.requests())
		}
		if strings.Count(response.Body, "[secret]") != 5 || response.Headers["echo"] != how.Prefix+"[secret]" || strings.Contains(string(result.Value), "7391") {
			t.Errorf("the plugin got %s %s", result.Value, result.Error)
		}
		if cut, _ := relay(t, grants, services, sdk.Fetch, sdk.HTTPRequest{URL: own.URL, MaxBytes: len(how.Prefix) + 4}); cut.Body != how.Prefix+"[sec" || !cut.Cut {
			t.Errorf("a cut body is %q", cut.Body)
		}
		for _, address := range []string{other.URL, own.URL + "/away?to=" + other.URL, own.URL + "/carry?to=" + other.URL} {
			if _, result := relay(t, grants, services, sdk.Fetch, sdk.HTTPRequest{URL: address}); strings.Contains(result.Error+string(result.Value), "7391+") {
				t.Errorf("%s gave %+v", address, result)
			}
		}
		if sent := other.requests(); sent == "" || strings.Contains(sent, "Zq") {
			t.Errorf("the other host was sent %q", sent)
		}
		_, result = relay(t, grants, Services{}, sdk.Fetch, sdk.HTTPRequest{URL: own.URL})
		fails(t, result, "KEY has not been set")
	}
	plain := sdk.Grants{Hosts: []string{"api.plugin.test"}, Secrets: []sdk.Secret{{Name: "KEY", Header: "A", Hosts: []string{"api.plugin.test"}}}}
	_, result := relay(t, plain, Services{Secrets: map[string]string{"KEY": secret}, Resolve: toLoopback}, sdk.Fetch, sdk.HTTPRequest{URL: "http://api.plugin.test"})
	fails(t, result, "only over https")
}
