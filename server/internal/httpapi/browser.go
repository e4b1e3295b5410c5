package httpapi

import (
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"headrace/server/internal/accounts"
	"headrace/server/internal/workspace"
)

// maxCredentialBytes keeps strangers from filling the server's memory with requests that wait for a hash.
const maxCredentialBytes = 16 << 10

// browser is a request that reads or sets cookies.
type browser struct {
	*server
	w http.ResponseWriter
	r *http.Request
}

type browserKey struct{}

// browserRoute is route for a small request from our own page or a program, whose handler needs the browser.
// One that sets a cookie must be directly under /api/: a cookie's path is left to the browser, which takes
// the route's folder, so that it holds behind a proxy at a sub-path.
func browserRoute[In, Out any](s *server, op huma.Operation, handle func(context.Context, browser, workspace.Caller, *In) (Out, error)) {
	if op.MaxBodyBytes == maxBodyBytes {
		op.MaxBodyBytes = maxCredentialBytes
	}
	op.Middlewares = append(op.Middlewares, func(exchange huma.Context, next func(huma.Context)) {
		if r, w := humago.Unwrap(exchange); fromOwnPage(r) {
			next(huma.WithValue(exchange, browserKey{}, browser{s, w, r}))
		} else {
			writeError(w, errOtherSite)
		}
	})
	route(s, op, func(ctx context.Context, caller workspace.Caller, in *In) (Out, error) {
		return handle(ctx, ctx.Value(browserKey{}).(browser), caller, in)
	})
}

// cookieName holds the port, because a browser shares cookies among the servers of one machine.
func cookieName(r *http.Request) string { return "headrace" + (&url.URL{Host: r.Host}).Port() }

// sessionsOf may return two: the printed link's cookie has a shorter path than those that the API sets,
// and so is sent last. It is tried first, since signing in through the API would have ended it.
func sessionsOf(r *http.Request) (secrets []string) {
	for _, cookie := range slices.Backward(r.CookiesNamed(cookieName(r))) {
		secrets = append(secrets, cookie.Value)
	}
	return secrets
}

func (b browser) setCookie(name, value string, life time.Duration, sameSite http.SameSite) {
	http.SetCookie(b.w, &http.Cookie{
		Name: name, Value: value, MaxAge: int(life.Seconds()), HttpOnly: true, SameSite: sameSite,
		Secure: b.r.TLS != nil || b.r.Header.Get("X-Forwarded-Proto") == "https" || strings.HasPrefix(b.PublicURL, "https:"),
	})
}

// enter gives the browser a session in place of any that it had.
func (b browser) enter(session string) error {
	if err := b.leave(); err != nil {
		return err
	}
	b.setCookie(cookieName(b.r), session, accounts.SessionLife, http.SameSiteStrictMode)
	return nil
}

func (b browser) leave() error { return b.Accounts.SignOut(sessionsOf(b.r)) }

func (b browser) address() netip.Addr { return b.Access.clientOf(b.r) }

// redirect keeps the address relative, which http.Redirect would not.
func (b browser) redirect(to string) {
	b.w.Header().Set("Location", to)
	b.w.WriteHeader(http.StatusSeeOther)
}
