package httpapi

import (
	"cmp"
	"context"
	"crypto/subtle"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"headrace/server/internal/workspace"
)

const (
	workspaceHeader = "Headrace-Workspace"
	// userHeader is whom a page takes itself to be, so that it saves nothing as someone who signed in since.
	userHeader = "Headrace-User"
	// readmitEvery finds the credential of an open stream that has expired.
	readmitEvery = time.Minute
)

var errOtherSite = refuse(http.StatusForbidden, "Requests from other sites are refused.")

type callerKey struct{}

// callerOf panics for a request that guard did not let in.
func callerOf(ctx context.Context) workspace.Caller { return ctx.Value(callerKey{}).(workspace.Caller) }

// guard stands before every route, so nothing of a request is read until its caller is known.
// Nobody has the permission of a route that declares none.
func (s *server) guard(exchange huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(exchange)
	declared := exchange.Operation().Extensions
	needs, _ := declared[permissionField].(workspace.Permission)
	caller, admitted := s.admit(w, r, needs)
	if !admitted {
		return
	}
	if err := caller.Need(workspace.SeeData); err != nil && declared[dataField] == true {
		writeError(w, err)
		return
	}
	next(huma.WithValue(exchange, callerKey{}, caller))
}

// admit answers a request that may not go on.
func (s *server) admit(w http.ResponseWriter, r *http.Request, needs workspace.Permission) (workspace.Caller, bool) {
	if needs == public {
		return workspace.Caller{}, true
	}
	if !fromOwnPage(r) {
		writeError(w, errOtherSite)
		return workspace.Caller{}, false
	}
	caller, known, err := s.identify(r)
	switch {
	case err != nil:
	case !known || cmp.Or(r.Header.Get(userHeader), caller.User) != caller.User:
		w.Header().Set("WWW-Authenticate", "Bearer")
		err = refuse(http.StatusUnauthorized, "You are not signed in. Sign in on the page, or send an API token as a bearer token.")
	case needs != signedIn:
		err = caller.Need(needs)
	}
	if err != nil {
		writeError(w, err)
	}
	return caller, err == nil
}

func (s *server) identify(r *http.Request) (caller workspace.Caller, known bool, err error) {
	if inner, ok := r.Context().Value(innerCallKey{}).(innerCall); ok {
		return inner.caller, true, nil
	}
	asked := cmp.Or(r.PathValue("workspace"), r.Header.Get(workspaceHeader), r.URL.Query().Get("workspace"))
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.identifyBearer(token, asked)
	}
	for _, secret := range sessionsOf(r) {
		if caller, known, err = s.Accounts.BySession(secret, asked); known || err != nil {
			break
		}
	}
	return caller, known, err
}

func (s *server) identifyBearer(token, asked string) (workspace.Caller, bool, error) {
	if matches(token, s.Access.BearerToken) {
		return s.Accounts.ByName(workspace.Owner.User, asked)
	}
	if matches(token, s.Access.LocalToken) {
		return s.Accounts.ByDataFolder(asked)
	}
	if caller, known := s.Jobs.Identify(token, asked); known {
		return caller, true, nil
	}
	return s.Accounts.ByToken(token, asked)
}

func matches(given, secret string) bool {
	return secret != "" && subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// whileAdmitted returns the request with a context that ends as soon as its credential stops standing
// for the same rights. A page then connects again, and so learns what they now are.
func (s *server) whileAdmitted(r *http.Request, admitted workspace.Caller) (*http.Request, context.CancelFunc) {
	if admitted.User == "" {
		return r, func() {}
	}
	ctx, stop := context.WithCancel(r.Context())
	asked := r.Clone(ctx) // the handler may change its own
	go func() {
		defer stop()
		for ctx.Err() == nil {
			changed := s.Accounts.Changes()
			if now, known, err := s.identify(asked); err != nil || !known || !reflect.DeepEqual(now, admitted) {
				return
			}
			select {
			case <-changed:
			case <-time.After(readmitEvery):
			case <-ctx.Done():
			}
		}
	}()
	return r.WithContext(ctx), stop
}
