package httpapi

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"headrace/server/internal/accounts"
	"headrace/server/internal/workspace"
)

// LinkSecret is the part of a request that holds an invitation or a reset link.
type LinkSecret struct {
	Secret string `json:"secret" doc:"The last part of the link."`
}

type (
	joinRequest struct {
		LinkSecret
		accounts.Login
	}
	resetRequest struct {
		LinkSecret
		Password string `json:"password"`
	}
	resetUser struct {
		User string `json:"user"`
	}
	flowRequest struct {
		Invitation string `json:"invitation,omitempty" doc:"The secret of an invitation to accept."`
	}
	flowStart struct {
		URL string `json:"url" doc:"Where to send the browser."`
	}
	flowReturn struct {
		State string `query:"state"`
		Code  string `query:"code"`
	}
	nothing struct{}
)

// followLink trades the printed link's token for a session.
func (s *server) followLink(w http.ResponseWriter, r *http.Request) {
	b := browser{s, w, r}
	if matches(r.URL.Query().Get("token"), s.Access.LinkToken) {
		session, err := s.Accounts.SignInOwner()
		if err == nil {
			err = b.enter(session)
		}
		if err != nil {
			writeError(w, err)
			return
		}
	} else if _, known, _ := s.identify(r); !known {
		http.Error(w, "This sign-in link is not valid. Each start of `headrace serve` prints a new one; open the latest.", http.StatusUnauthorized)
		return
	}
	b.redirect("./")
}

// entered finishes a request that has started a session, if it has.
func (b browser) entered(secret string, err error) (accounts.Session, error) {
	if errors.Is(err, accounts.ErrWrongPassword) {
		err = refuse(http.StatusUnauthorized, "The name or the password is wrong.")
	}
	if err != nil {
		return accounts.Session{}, err
	}
	caller, _, err := b.Accounts.BySession(secret, "")
	if err := errors.Join(err, b.enter(secret)); err != nil {
		return accounts.Session{}, err
	}
	return b.Accounts.Session(caller)
}

func (s *server) signInRoutes() {
	route(s, operation("getSignInMethods", http.MethodGet, "/api/signin", "Get the ways to sign in", public, hidden),
		func(context.Context, workspace.Caller, *struct{}) (accounts.SignInMethods, error) {
			return s.Accounts.Methods()
		})
	browserRoute(s, operation("signIn", http.MethodPost, "/api/signin", "Sign in with a password, which sets a cookie", public, hidden),
		func(ctx context.Context, b browser, _ workspace.Caller, in *body[accounts.Login]) (accounts.Session, error) {
			return b.entered(s.Accounts.SignIn(ctx, b.address(), in.Body))
		})
	browserRoute(s, operation("signOut", http.MethodPost, "/api/signout", "End the session whose cookie is sent", public, hidden),
		func(_ context.Context, b browser, _ workspace.Caller, _ *struct{}) (nothing, error) {
			b.setCookie(cookieName(b.r), "", -time.Second, http.SameSiteStrictMode)
			return nothing{}, b.leave()
		})
	browserRoute(s, operation("readInvitation", http.MethodPost, "/api/join/offer", "Get what an invitation lets its holder into", public, hidden),
		func(_ context.Context, _ browser, _ workspace.Caller, in *body[LinkSecret]) (accounts.Membership, error) {
			return s.Accounts.Offer(in.Body.Secret)
		})
	browserRoute(s, operation("join", http.MethodPost, "/api/join", "Make an account with an invitation, and sign in", public, hidden),
		func(ctx context.Context, b browser, _ workspace.Caller, in *body[joinRequest]) (accounts.Session, error) {
			return b.entered(s.Accounts.Join(ctx, in.Body.Secret, in.Body.Login))
		})
	browserRoute(s, operation("readReset", http.MethodPost, "/api/reset/user", "Get whose password a reset link sets", public, hidden),
		func(_ context.Context, _ browser, _ workspace.Caller, in *body[LinkSecret]) (resetUser, error) {
			name, err := s.Accounts.ResetUser(in.Body.Secret)
			return resetUser{name}, err
		})
	browserRoute(s, operation("finishReset", http.MethodPost, "/api/reset", "Set a password with a reset link, and sign in", public, hidden),
		func(ctx context.Context, b browser, _ workspace.Caller, in *body[resetRequest]) (accounts.Session, error) {
			return b.entered(s.Accounts.FinishReset(ctx, in.Body.Secret, in.Body.Password))
		})
}

func (s *server) providerRoutes() {
	const settingsPath = "/api/server/oidc"
	browserRoute(s, operation("startSingleSignOn", http.MethodPost, "/api/oidc", "Begin to sign in through the OpenID provider", public, hidden),
		func(ctx context.Context, b browser, _ workspace.Caller, in *body[flowRequest]) (flowStart, error) {
			return b.startFlow(ctx, accounts.Purpose{Invitation: in.Body.Invitation})
		})
	browserRoute(s, operation("linkIdentity", http.MethodPost, "/api/oidc-link", "Begin to link your account to your identity at the OpenID provider", ownAccount, hidden),
		func(ctx context.Context, b browser, caller workspace.Caller, _ *struct{}) (flowStart, error) {
			return b.startFlow(ctx, accounts.Purpose{Link: caller.User})
		})
	finish := operation("finishSingleSignOn", http.MethodGet, "/api/oidc", "Where the OpenID provider sends the browser back", public, hidden)
	finish.DefaultStatus = http.StatusSeeOther
	stream(s, finish, func(w http.ResponseWriter, r *http.Request, _ workspace.Caller, in *flowReturn) error {
		b := browser{s, w, r}
		err := b.finishFlow(in)
		if denial, denied := errors.AsType[accounts.DenialError](err); denied {
			b.redirect("../#/denied/" + string(denial))
		} else if err != nil {
			slog.Error("single sign-on failed", "error", err)
			b.redirect("../#/denied/failed")
		} else {
			b.redirect("../")
		}
		return nil
	})

	route(s, operation("getOpenIDProvider", http.MethodGet, settingsPath, "Get the OpenID provider, without its secret", superadminOnly, hidden),
		func(context.Context, workspace.Caller, *struct{}) (accounts.SignInSettings, error) {
			return s.Accounts.SignInSettings()
		})
	action(s, operation("setOpenIDProvider", http.MethodPut, settingsPath, "Set the OpenID provider, once it has answered", superadminOnly, hidden),
		func(ctx context.Context, caller workspace.Caller, in *body[accounts.OpenIDUpdate]) error {
			return s.Accounts.SetProvider(ctx, caller, in.Body)
		})
	action(s, operation("removeOpenIDProvider", http.MethodDelete, settingsPath, "Turn single sign-on off", superadminOnly, hidden),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) error {
			return s.Accounts.RemoveProvider(caller)
		})
}

// stateCookie ties a visit to the provider to the browser that began it.
func (b browser) stateCookie() string { return cookieName(b.r) + "-state" }

func (b browser) startFlow(ctx context.Context, purpose accounts.Purpose) (flowStart, error) {
	address, state, err := b.Accounts.StartFlow(ctx, b.address(), purpose)
	if err == nil {
		// Lax, since the browser comes back from another site.
		b.setCookie(b.stateCookie(), state, accounts.FlowLife, http.SameSiteLaxMode)
	}
	return flowStart{address}, err
}

func (b browser) finishFlow(back *flowReturn) error {
	if began, err := b.r.Cookie(b.stateCookie()); err != nil || !matches(back.State, began.Value) {
		return accounts.ErrFlowExpired
	}
	b.setCookie(b.stateCookie(), "", -time.Second, http.SameSiteLaxMode)
	session, err := b.Accounts.FinishFlow(b.r.Context(), back.State, back.Code)
	if err != nil {
		return err
	}
	return b.enter(session)
}
