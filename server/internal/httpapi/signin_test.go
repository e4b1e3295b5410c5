package httpapi

import (
	"crypto/ed25519"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"

	"headrace/server/internal/accounts"
	"headrace/server/internal/workspace"
)

func TestPasswordsOverTheAPI(t *testing.T) {
	s := newSite(t)
	first, login := s.owner().invite("dev1", workspace.Developer), accounts.Login{Name: " Dev1", Password: testPassword}
	s.stranger().with("Origin", "https://other.example").call("POST", "/api/signin", login).refused(403, "other sites")
	s.stranger().call("POST", "/api/signin", accounts.Login{Name: "dev1", Password: strings.Repeat("x", maxCredentialBytes)}).refused(413, "16 KB")
	second := s.browserOf(s.stranger().call("POST", "/api/signin", login))

	second.call("PUT", "/api/account/password", accounts.PasswordChange{New: "a new password"}).refused(422, "current password is wrong")
	second.does("PUT", "/api/account/password", accounts.PasswordChange{Current: testPassword, New: "a new password"})
	first.call("GET", "/api/session", nil).refused(401, "not signed in")
	second.does("GET", "/api/session", nil)
	s.stranger().call("POST", "/api/signin", login).refused(401, "name or the password is wrong")

	link := decoded[accounts.SecretLink](s.call("POST", "/api/members/dev1/reset", nil))
	third := s.browserOf(s.stranger().call("POST", "/api/reset", resetRequest{LinkSecret{link.Secret}, testPassword}))
	second.call("GET", "/api/session", nil).refused(401, "not signed in")
	third.does("POST", "/api/signout", nil)
	third.call("GET", "/api/session", nil).refused(401, "not signed in")
}

type claims = map[string]any

// identityProvider is an OpenID provider on loopback, which holds its client to PKCE and to its secret.
type identityProvider struct {
	*httptest.Server
	mu sync.Mutex
	// next is whom it signs in.
	next   claims
	visits map[string]url.Values // by code
}

func startProvider(t *testing.T) *identityProvider {
	public, private, _ := ed25519.GenerateKey(nil)
	keys := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: public, KeyID: "1", Algorithm: oidc.EdDSA}}, Algorithms: []string{oidc.EdDSA}}
	p, routes := &identityProvider{visits: map[string]url.Values{}}, http.NewServeMux()
	routes.Handle("/", keys)
	routes.HandleFunc("/auth", func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		asked, code := r.URL.Query(), oauth2.GenerateVerifier()
		p.visits[code] = asked
		http.Redirect(w, r, asked.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": {asked.Get("state")}}.Encode(), http.StatusFound)
	})
	routes.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		asked := p.visits[r.FormValue("code")]
		if _, secret, _ := r.BasicAuth(); secret != "client-secret" || asked.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
			http.Error(w, "invalid_grant", http.StatusBadRequest)
			return
		}
		said := claims{"iss": p.URL, "aud": asked.Get("client_id"), "nonce": asked.Get("nonce"), "exp": time.Now().Add(time.Hour).Unix()}
		maps.Copy(said, p.next)
		text, _ := json.Marshal(said)
		writeJSON(w, http.StatusOK, claims{"access_token": "unused", "token_type": "Bearer", "id_token": oidctest.SignIDToken(private, "1", oidc.EdDSA, string(text))})
	})
	p.Server = httptest.NewServer(routes)
	keys.SetIssuer(p.URL)
	t.Cleanup(p.Close)
	return p
}

func newBrowser() *http.Client {
	jar, _ := cookiejar.New(nil)
	return &http.Client{Jar: jar}
}

// fetch returns the address at which a browser ends, and the body there.
func (s *site) fetch(browser *http.Client, method, address, content string, into any) *url.URL {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, address, strings.NewReader(content))
	s.must(err)
	response, err := browser.Do(request)
	s.must(err)
	defer response.Body.Close()
	if into != nil {
		s.must(json.NewDecoder(response.Body).Decode(into))
	}
	return response.Request.URL
}

func TestSingleSignOn(t *testing.T) {
	s, provider := newSite(t), startProvider(t)
	owner := s.owner()
	settings := accounts.OpenIDUpdate{ClientSecret: new("client-secret"), OpenIDProvider: accounts.OpenIDProvider{
		Issuer: provider.URL + "/elsewhere", ClientID: "headrace", RedirectURL: s.url + "/api/oidc", Domains: []string{"Team.example"}, Workspace: "default",
	}}
	owner.call("PUT", "/api/server/oidc", settings).refused(422, "could not be read")
	settings.Issuer = provider.URL
	owner.does("PUT", "/api/server/oidc", settings)
	if got := owner.does("GET", "/api/server/oidc", nil); strings.Contains(string(got.body), "client-secret") {
		t.Errorf("the secret is in %s", got.body)
	}
	owner.does("POST", "/api/users", accounts.NewUser{Name: "admin2", Email: "admin2@other.example", Superadmin: true})
	owner.invite("dev1", workspace.Developer)
	invitation := `{"invitation": "` + decoded[accounts.SecretLink](owner.call("POST", "/api/invitations", `{"role": "developer"}`)).Secret + `"}`

	// visit returns who is signed in afterwards, or else why nobody is.
	visit := func(begins, returns *http.Client, route, request string, who claims) string {
		provider.mu.Lock()
		provider.next = who
		provider.mu.Unlock()
		var start flowStart
		s.fetch(begins, "POST", s.url+route, request, &start)
		if end := s.fetch(returns, "GET", start.URL, "", nil); end.Fragment != "" {
			return end.Fragment
		}
		var session accounts.Session
		s.fetch(returns, "GET", s.url+"/api/session", "", &session)
		return session.User + " " + string(session.Role)
	}
	for _, c := range []struct {
		request string
		who     claims
		want    string
	}{
		{"{}", claims{"sub": "1", "email": "admin2@other.example", "email_verified": false}, "/denied/no-account"},
		{"{}", claims{"sub": "1", "email": "admin2@other.example"}, "/denied/no-account"},
		{"{}", claims{"sub": "1", "email": "x@team.example", "email_verified": false}, "/denied/no-account"},
		{"{}", claims{"sub": "1", "email": "x@not-team.example", "email_verified": true}, "/denied/no-account"},
		{"{}", claims{"sub": "2", "email": "Admin2@other.example", "email_verified": true}, "admin2 admin"},
		{"{}", claims{"sub": "2", "email": "moved@other.example"}, "admin2 admin"},
		{"{}", claims{"sub": "3", "email": "admin2@other.example", "email_verified": true}, "/denied/taken"},
		{"{}", claims{"sub": "2", "nonce": "another"}, "/denied/failed"},
		{"{}", claims{"sub": "2", "aud": "another"}, "/denied/failed"},
		{"{}", claims{"sub": "2", "exp": 1}, "/denied/failed"},
		{"{}", claims{"sub": "4", "email": "x@team.example", "email_verified": "true", "preferred_username": "admin"}, "admin-2 operator"},
		{invitation, claims{"sub": "5", "email": "admin2@other.example"}, "admin2-2 developer"},
	} {
		browser := newBrowser()
		if got := visit(browser, browser, "/api/oidc", c.request, c.who); got != c.want {
			t.Errorf("%v gave %q, want %q", c.who, got, c.want)
		}
	}
	if got := visit(newBrowser(), newBrowser(), "/api/oidc", "{}", claims{"sub": "2"}); got != "/denied/expired" {
		t.Errorf("finishing in another browser gave %q", got)
	}

	own, login := newBrowser(), `{"name": "dev1", "password": "`+testPassword+`"}`
	s.fetch(own, "POST", s.url+"/api/signin", login, nil)
	if got := visit(own, own, "/api/oidc-link", "", claims{"sub": "2"}); got != "/denied/taken" {
		t.Errorf("linking another's identity gave %q", got)
	}
	visit(own, own, "/api/oidc-link", "", claims{"sub": "6"})
	settings.Required, settings.ClientSecret = true, nil
	owner.does("PUT", "/api/server/oidc", settings)
	s.stranger().call("POST", "/api/signin", login).refused(403, "requires single sign-on")
	for _, want := range []string{"dev1 developer", "/denied/disabled"} {
		browser := newBrowser()
		if got := visit(browser, browser, "/api/oidc", "{}", claims{"sub": "6"}); got != want {
			t.Errorf("the linked user got %q, want %q", got, want)
		}
		owner.does("PATCH", "/api/users/dev1", `{"disabled": true}`)
	}
}

func TestThePrintedLinkReplacesAnEarlierSignIn(t *testing.T) {
	s, browser := newSite(t), newBrowser()
	s.owner().invite("dev1", workspace.Developer)
	for _, want := range []string{"dev1", "admin", "dev1"} {
		if want == "admin" {
			s.fetch(browser, "GET", Access{LinkToken: testLink}.SignInLink(s.url), "", nil)
		} else {
			s.fetch(browser, "POST", s.url+"/api/signin", `{"name": "dev1", "password": "`+testPassword+`"}`, nil)
		}
		var session accounts.Session
		if s.fetch(browser, "GET", s.url+"/api/session", "", &session); session.User != want {
			t.Errorf("signed in as %q, want %q", session.User, want)
		}
	}
}
