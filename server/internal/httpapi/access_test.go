package httpapi

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"testing/fstest"

	"headrace/server/internal/workspace"
)

// signIn follows the link and returns the cookie that it sets.
func (s *site) signIn() *http.Cookie {
	s.t.Helper()
	got := s.send("GET", Access{LinkToken: testLink}.SignInLink(""), nil, "Host", "localhost:7480")
	if got.status != http.StatusSeeOther || got.header.Get("Location") != "./" {
		s.t.Fatalf("the link gave %d, to %q", got.status, got.header.Get("Location"))
	}
	cookie, err := http.ParseSetCookie(got.header.Get("Set-Cookie"))
	s.must(err)
	return cookie
}

func TestSignInOutlastsARestart(t *testing.T) {
	s := newSite(t)
	cookie := s.signIn()
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.MaxAge <= 0 {
		t.Errorf("cookie = %v", cookie)
	}
	s.restart()
	signedIn := []string{"Host", "localhost:7480", "Cookie", cookie.Name + "=" + cookie.Value}
	if got := decoded[workspace.Caller](s.send("GET", "/api/session", nil, signedIn...)); got.User != workspace.Owner.User {
		t.Errorf("session = %v", got)
	}
	if got := s.send("GET", "/signin?token=old", nil, signedIn...); got.status != http.StatusSeeOther {
		t.Errorf("an old link in a browser that is signed in gave %d", got.status)
	}
	if got := s.send("GET", "/signin?token=old", nil); got.status != 401 || got.header.Get("Set-Cookie") != "" {
		t.Errorf("an old link gave %d %v", got.status, got.header)
	}
}

func TestAnUnsetTokenLetsNobodyIn(t *testing.T) {
	s := newSite(t, func(setup *setup) { setup.api.Access = Access{} })
	s.send("GET", "/api/session", nil, "Authorization", "Bearer ").refused(401, "not signed in")
	if got := s.send("GET", "/signin?token=", nil); got.status != 401 {
		t.Errorf("an empty token gave %d", got.status)
	}
}

func TestKnownHosts(t *testing.T) {
	named, open := Access{Hosts: []string{"data.example"}}, Access{AnyIP: true}
	for name, want := range map[string][2]bool{
		"localhost": {true, true}, "127.0.0.1": {true, true}, "::1": {true, true},
		"Data.Example": {true, false}, "192.0.2.1": {false, true}, "other.example": {false, false}, "": {false, false},
	} {
		if got := [2]bool{named.knowsHost(name), open.knowsHost(name)}; got != want {
			t.Errorf("%q: got %v, want %v", name, got, want)
		}
	}
}

func TestPublicRoutes(t *testing.T) {
	s := newSite(t)
	decoded[any](s.send("GET", "/healthz", nil))
	if got := decoded[map[string]any](s.send("GET", "/api/openapi.json", nil)); got["paths"] == nil {
		t.Error("the OpenAPI document has no paths")
	}
	page := s.send("GET", "/", nil)
	if !strings.Contains(string(page.body), "<title>") || !strings.Contains(page.header.Get("Content-Security-Policy"), "default-src 'self'") ||
		page.header.Get("Cache-Control") != "no-store" {
		t.Errorf("the page: %d %v", page.status, page.header)
	}
	for _, path := range []string{"/assets/app-1a.js", "/assets/go-2b.wasm"} {
		header := s.send("GET", path, nil, "Accept-Encoding", "gzip").header
		if header.Get("Content-Encoding") != "gzip" || !strings.Contains(header.Get("Cache-Control"), "immutable") {
			t.Errorf("%s: %v", path, header)
		}
	}
	if got := s.send("GET", "/assets/gone.js", nil); got.status != 404 || got.header.Get("Cache-Control") != "" {
		t.Errorf("a missing asset: %d %v", got.status, got.header)
	}
}

func TestMissingUISaysHowToBuildIt(t *testing.T) {
	s := newSite(t, func(setup *setup) { setup.api.UI = fstest.MapFS{} })
	if got := s.send("GET", "/", nil); !strings.Contains(string(got.body), "task@v3.54.0 build") {
		t.Errorf("got %s", got.body)
	}
}

func TestBadRequestsGetPlainErrors(t *testing.T) {
	s := newSite(t)
	s.call("POST", "/api/pipelines", `{"path": `).refused(400, "not valid")
	s.call("POST", "/api/pipelines", `{"path": 5}`).refused(422, "body.path: expected string")
	s.call("POST", "/api/pipelines", strings.Repeat(" ", maxBodyBytes+1)).refused(413, "32 MB")
	s.call("GET", "/api/events", nil).refused(400, "WebSocket")
	if got := s.call("POST", "/api/pipelines", `{"key": "marker-secret"}`); got.status != 422 || strings.Contains(string(got.body), "marker-secret") {
		t.Errorf("got %d %s", got.status, got.body)
	}
}

func TestOnlyTrustedProxiesNameTheClient(t *testing.T) {
	access := Access{Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}
	for _, c := range []struct{ peer, forwarded, want string }{
		{"192.0.2.1", "192.0.2.9", "192.0.2.1"},
		{"127.0.0.1", "192.0.2.8, 192.0.2.9", "192.0.2.9"},
		{"127.0.0.1", "192.0.2.8, 192.0.2.9, 10.0.0.2", "192.0.2.9"},
		{"10.0.0.1", "192.0.2.9", "192.0.2.9"},
		{"10.0.0.1", "", "10.0.0.1"},
	} {
		r := &http.Request{RemoteAddr: c.peer + ":1", Header: http.Header{"X-Forwarded-For": {c.forwarded}}}
		if got := access.clientOf(r).String(); got != c.want {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}
