package httpapi

import (
	"context"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"headrace/server/internal/workspace"
)

const signInPath = "/signin"

// Access says who may use the server, and by which names.
type Access struct {
	// LinkToken is the secret in the sign-in link.
	LinkToken string
	// BearerToken is an admin's token for scripts. Empty means that there is none.
	BearerToken string
	// LocalToken is an admin's token for commands that are given the data folder.
	LocalToken string
	// Hosts are the names, besides loopback's, by which the server is reached.
	Hosts []string
	// AnyIP also allows every IP address, for a server that listens beyond loopback.
	// It is a name that another site can point at this server, never an address.
	AnyIP bool
}

// SignInLink returns the address that signs a browser in to the server at base.
func (a Access) SignInLink(base string) string { return base + signInPath + "?token=" + a.LinkToken }

func (a Access) listed(name string) bool {
	return slices.ContainsFunc(a.Hosts, func(host string) bool { return strings.EqualFold(host, name) })
}

func (a Access) knowsHost(name string) bool {
	if ip, err := netip.ParseAddr(name); err == nil && (a.AnyIP || ip.IsLoopback()) {
		return true
	}
	return strings.EqualFold(name, "localhost") || a.listed(name)
}

// fromOwnPage refuses what a page of any other origin sends, one on another port of this machine
// included. A program sends neither header.
func fromOwnPage(r *http.Request) bool {
	switch r.Header.Get("Sec-Fetch-Site") {
	case "", "same-origin", "none":
	default:
		return false
	}
	origin := r.Header.Get("Origin")
	parsed, err := url.Parse(origin)
	return origin == "" || err == nil && strings.EqualFold(parsed.Host, r.Host)
}

// requireKnownHost stops DNS rebinding, where another site's name is pointed at this server.
func (s *server) requireKnownHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name := (&url.URL{Host: r.Host}).Hostname(); !s.Access.knowsHost(name) {
			writeError(w, refuse(http.StatusForbidden, "This server does not answer to the name %q. If it should, start it with --host.", name))
			return
		}
		next.ServeHTTP(w, r)
	})
}

type callerKey struct{}

// callerOf panics for a request that guard did not let in.
func callerOf(ctx context.Context) workspace.Caller { return ctx.Value(callerKey{}).(workspace.Caller) }

// guard stands before every route, so nothing of a request is read until its caller is known.
func (s *server) guard(exchange huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(exchange)
	needs, _ := exchange.Operation().Extensions[permissionField].(workspace.Permission)
	if caller, admitted := s.admit(w, r, needs); admitted {
		next(huma.WithValue(exchange, callerKey{}, caller))
	}
}

// admit answers a request that may not go on.
func (s *server) admit(w http.ResponseWriter, r *http.Request, needs workspace.Permission) (workspace.Caller, bool) {
	if needs == public {
		return workspace.Caller{}, true
	}
	if !fromOwnPage(r) {
		writeError(w, refuse(http.StatusForbidden, "Requests from other sites are refused."))
		return workspace.Caller{}, false
	}
	caller, known, err := s.identify(r)
	switch {
	case err != nil:
	case !known:
		w.Header().Set("WWW-Authenticate", "Bearer")
		err = refuse(http.StatusUnauthorized,
			"You are not signed in. Open the link that `headrace serve` printed, or send HEADRACE_TOKEN as a bearer token.")
	default:
		err = caller.Need(needs)
	}
	if err != nil {
		writeError(w, err)
	}
	return caller, err == nil
}

func (s *server) identify(r *http.Request) (caller workspace.Caller, known bool, err error) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return workspace.Owner, matches(token, s.Access.BearerToken) || matches(token, s.Access.LocalToken), nil
	}
	for _, cookie := range r.CookiesNamed(cookieName(r)) {
		if caller, known, err = s.Workspace.Session(cookie.Value); known || err != nil {
			break
		}
	}
	return caller, known, err
}

func matches(given, secret string) bool {
	return secret != "" && subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// cookieName holds the port, because a browser shares cookies among the servers of one machine.
func cookieName(r *http.Request) string { return "headrace" + (&url.URL{Host: r.Host}).Port() }

// signIn trades the link's token for a session. The cookie's path and the redirect are
// relative to the link, so they hold behind a proxy at a sub-path.
func (s *server) signIn(w http.ResponseWriter, r *http.Request) {
	if matches(r.URL.Query().Get("token"), s.Access.LinkToken) {
		token, err := s.Workspace.StartSession(workspace.Owner)
		if err != nil {
			writeError(w, err)
			return
		}
		http.SetCookie(w, &http.Cookie{
			Name: cookieName(r), Value: token, MaxAge: int(workspace.SessionLife.Seconds()),
			HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
		})
	} else if _, known, _ := s.identify(r); !known {
		http.Error(w, "This sign-in link is not valid. Each start of `headrace serve` prints a new one; open the latest.", http.StatusUnauthorized)
		return
	}
	w.Header().Set("Location", "./")
	w.WriteHeader(http.StatusSeeOther)
}

type session struct {
	workspace.Caller
	Permissions []workspace.Permission `json:"permissions" enum:"view,run,edit,administer,superadminister"`
}

func (s *server) sessionRoutes() {
	route(s, operation("getSession", http.MethodGet, "/api/session", "Who is signed in", mayView, showsStructure),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (session, error) {
			return session{caller, caller.Permissions()}, nil
		})
}
