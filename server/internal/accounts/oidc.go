package accounts

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// FlowLife is how long a user has to sign in at the provider.
const FlowLife = 10 * time.Minute

// Purpose is what a visit to the provider is for, besides signing in.
type Purpose struct {
	// Invitation is the secret of one to accept.
	Invitation string
	// Link is a signed-in user, who is to have the identity.
	Link string
}

// flow is a visit to the provider that has not come back yet.
type flow struct {
	Purpose
	verifier, nonce string
	expires         time.Time
}

// DenialError is why a visit to the provider signed nobody in. The page has the words for each.
type DenialError string

func (d DenialError) Error() string { return "single sign-on was denied: " + string(d) }

// The denials.
const (
	ErrFlowExpired     DenialError = "expired"
	ErrProviderRefused DenialError = "refused"
	ErrNoAccount       DenialError = "no-account"
	ErrAccountDisabled DenialError = "disabled"
	ErrIdentityTaken   DenialError = "taken"
	ErrStaleInvitation DenialError = "stale-invitation"
)

// relyingParty is this server as the provider's client.
type relyingParty struct {
	settings OpenIDProvider
	provider *oidc.Provider
	oauth    oauth2.Config
}

func (s *Service) relyingParty(ctx context.Context) (*relyingParty, context.Context, error) {
	settings, secret, err := s.provider()
	if settings == nil || err != nil {
		return nil, ctx, errors.Join(err, workspace.Refuse(workspace.NotFound, "Single sign-on is not set up."))
	}
	provider, ctx, err := discover(ctx, settings.Issuer)
	if err != nil {
		return nil, ctx, fmt.Errorf("reaching the OpenID provider: %w", err)
	}
	return &relyingParty{*settings, provider, oauth2.Config{
		ClientID: settings.ClientID, ClientSecret: secret, RedirectURL: settings.RedirectURL,
		Endpoint: provider.Endpoint(), Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
	}}, ctx, nil
}

// StartFlow returns where to send the browser, and the state that the same browser must bring back.
func (s *Service) StartFlow(ctx context.Context, from netip.Addr, purpose Purpose) (address, state string, err error) {
	if err := s.attempts.visit(s.now(), from); err != nil {
		return "", "", err
	}
	if purpose.Invitation != "" {
		if _, err := s.Offer(purpose.Invitation); err != nil {
			return "", "", err
		}
	}
	party, _, err := s.relyingParty(ctx)
	if err != nil {
		return "", "", err
	}
	state, started := rand.Text(), flow{Purpose: purpose, verifier: oauth2.GenerateVerifier(), nonce: rand.Text(), expires: s.now().Add(FlowLife)}
	s.flows.Add(state, started)
	return party.oauth.AuthCodeURL(state, oidc.Nonce(started.nonce), oauth2.S256ChallengeOption(started.verifier)), state, nil
}

// FinishFlow trades the provider's code for the secret of a session. A state works once.
func (s *Service) FinishFlow(ctx context.Context, state, code string) (session string, err error) {
	started, _ := s.flows.Peek(state)
	if !s.flows.Remove(state) || s.now().After(started.expires) {
		return "", ErrFlowExpired
	}
	if code == "" {
		return "", ErrProviderRefused
	}
	party, ctx, err := s.relyingParty(ctx)
	if err != nil {
		return "", err
	}
	visitor, err := party.identify(ctx, started, code)
	if err != nil {
		return "", err
	}
	err = s.update(func(tx *store.Tx) error {
		u, err := s.admit(tx, party.settings, visitor, started.Purpose)
		if err == nil {
			session, err = s.startSession(tx, u, "with single sign-on")
		}
		return err
	})
	return session, err
}

func (p *relyingParty) identify(ctx context.Context, started flow, code string) (visitor, error) {
	granted, err := p.oauth.Exchange(ctx, code, oauth2.VerifierOption(started.verifier))
	if err != nil {
		return visitor{}, fmt.Errorf("exchanging the code: %w", err)
	}
	raw, _ := granted.Extra("id_token").(string)
	token, err := p.provider.VerifierContext(ctx, &oidc.Config{ClientID: p.settings.ClientID}).Verify(ctx, raw)
	if err != nil {
		return visitor{}, err
	}
	if token.Nonce != started.nonce || token.Subject == "" {
		return visitor{}, errors.New("the ID token has another sign-in's nonce, or no subject")
	}
	var claims struct {
		Email    string `json:"email"`
		Verified any    `json:"email_verified"` // some providers send it as text
		Username string `json:"preferred_username"`
	}
	if err := token.Claims(&claims); err != nil {
		return visitor{}, err
	}
	// A provider may leave these claims out of the ID token, and give them only here.
	if claims.Verified == nil && p.provider.UserInfoEndpoint() != "" {
		if info, err := p.provider.UserInfo(ctx, oauth2.StaticTokenSource(granted)); err == nil && info.Subject == token.Subject {
			claims.Email, claims.Verified = info.Email, info.EmailVerified
		}
	}
	found := visitor{identity: identity{p.settings.Issuer, token.Subject}, nicknames: []string{claims.Username, claims.Email}}
	if claims.Verified == true || claims.Verified == "true" {
		found.email = foldCase(claims.Email)
	}
	return found, nil
}
