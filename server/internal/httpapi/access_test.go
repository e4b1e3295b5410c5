package httpapi

import (
	"net/http"
	"regexp"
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

func TestEveryRouteIsGuarded(t *testing.T) {
	s := newSite(t)
	session := s.signIn()
	cookie, bearer := session.Name+"="+session.Value, "Bearer "+testBearer
	callers := []struct {
		name    string
		status  int
		headers []string
	}{
		{"no credentials", 401, nil},
		{"a wrong token", 401, []string{"Authorization", "Bearer wrong"}},
		{"the link's token as a bearer", 401, []string{"Authorization", "Bearer " + testLink}},
		{"a wrong cookie", 401, []string{"Cookie", session.Name + "=wrong"}},
		{"another site", 403, []string{"Cookie", cookie, "Origin", "https://other.example"}},
		{"another port", 403, []string{"Cookie", cookie, "Origin", "http://localhost:3000"}},
		{"a sandboxed page", 403, []string{"Cookie", cookie, "Origin", "null"}},
		{"another site's image", 403, []string{"Cookie", cookie, "Sec-Fetch-Site", "same-site"}},
		{"another name", 403, []string{"Authorization", bearer, "Host", "other.example:7480", "Origin", "http://other.example:7480"}},
		{"a name that starts like ours", 403, []string{"Authorization", bearer, "Host", "localhost.other.example"}},
	}
	walked := 0
	for pattern, item := range document().Paths {
		path := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(pattern, "1")
		for method, exists := range map[string]bool{
			"GET": item.Get != nil, "POST": item.Post != nil, "PUT": item.Put != nil, "PATCH": item.Patch != nil, "DELETE": item.Delete != nil,
		} {
			if !exists {
				continue
			}
			walked++
			for _, caller := range callers {
				got := s.send(method, path, nil, append([]string{"Host", "localhost:7480"}, caller.headers...)...)
				if got.status != caller.status {
					t.Errorf("%s %s with %s gave %d, want %d", method, path, caller.name, got.status, caller.status)
				}
			}
			got := s.send(method, path, nil, "Host", "localhost:7480", "Cookie", cookie, "Origin", "http://localhost:7480")
			if got.status == 401 || got.status == 403 || got.status >= 500 {
				t.Errorf("%s %s from our own page gave %d %s", method, path, got.status, got.body)
			}
		}
	}
	if walked < 20 {
		t.Errorf("walked only %d routes", walked)
	}
	s.send("GET", "/api/unknown", nil).refused(401, "not signed in")
	s.call("GET", "/api/unknown", nil).refused(404, "no route")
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
