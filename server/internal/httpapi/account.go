package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/accounts"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

type (
	tokenList struct {
		Tokens []accounts.Token `json:"tokens"`
		Next   string           `json:"next,omitempty"`
	}
	tokenRef struct {
		Token string `path:"token" doc:"The token's id."`
	}
)

func (s *server) accountRoutes() {
	route(s, operation("getSession", http.MethodGet, "/api/session", "Who is signed in, and what they may do", signedIn, showsStructure),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (accounts.Session, error) {
			return s.Accounts.Session(caller)
		})
	browserRoute(s, operation("changePassword", http.MethodPut, "/api/account/password", "Set your password, and sign out your other browsers", ownAccount, hidden),
		func(ctx context.Context, b browser, caller workspace.Caller, in *body[accounts.PasswordChange]) (nothing, error) {
			return nothing{}, s.Accounts.ChangePassword(ctx, caller, b.address(), in.Body, sessionsOf(b.r))
		})
	browserRoute(s, operation("signOutElsewhere", http.MethodDelete, "/api/account/sessions", "Sign out your other browsers", ownAccount, hidden),
		func(_ context.Context, b browser, caller workspace.Caller, _ *struct{}) (nothing, error) {
			return nothing{}, s.Accounts.SignOutElsewhere(caller, sessionsOf(b.r))
		})
	action(s, operation("acceptInvitation", http.MethodPost, "/api/account/workspaces", "Join a workspace with an invitation", ownAccount, hidden),
		func(_ context.Context, caller workspace.Caller, in *body[LinkSecret]) error {
			return s.Accounts.Accept(caller, in.Body.Secret)
		})

	route(s, operation("listTokens", http.MethodGet, "/api/tokens", "List your API tokens", ownAccount, hidden),
		func(_ context.Context, caller workspace.Caller, in *store.Paging) (list tokenList, err error) {
			list.Tokens, list.Next, err = s.Accounts.Tokens(caller, *in)
			return list, err
		})
	route(s, operation("createToken", http.MethodPost, "/api/tokens", "Make an API token for this workspace; its secret is shown only now", ownAccount, hidden),
		func(_ context.Context, caller workspace.Caller, in *body[accounts.NewToken]) (accounts.IssuedToken, error) {
			return s.Accounts.AddToken(caller, in.Body)
		})
	action(s, operation("revokeToken", http.MethodDelete, "/api/tokens/{token}", "Revoke one of your API tokens", ownAccount, hidden),
		func(_ context.Context, caller workspace.Caller, in *tokenRef) error {
			return s.Accounts.RevokeToken(caller, in.Token)
		})
}
