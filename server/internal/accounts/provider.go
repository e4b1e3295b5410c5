package accounts

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const (
	providerKey      store.Key = "oidc"
	clientSecretName store.Key = "oidc client secret"
	providerTimeout            = 15 * time.Second
)

// OpenIDProvider is the OpenID provider through which users sign in.
type OpenIDProvider struct {
	Label       string `json:"label,omitempty" maxLength:"60" doc:"Its name on the sign-in page."`
	Issuer      string `json:"issuer" maxLength:"2000"`
	ClientID    string `json:"client_id" minLength:"1" maxLength:"2000"`
	RedirectURL string `json:"redirect_url" maxLength:"2000" doc:"This server's /api/oidc, as a browser reaches it."`
	// Domains, Workspace and Role let people in who have neither an account nor an invitation.
	Domains   []string       `json:"domains,omitempty" maxItems:"100" doc:"Anyone with a verified email address at one of these gets an account."`
	Workspace string         `json:"workspace,omitempty" doc:"Where such an account starts; by default in no workspace."`
	Role      workspace.Role `json:"role,omitempty" enum:"admin,developer,operator" doc:"Its role there; by default operator."`
	Required  bool           `json:"required,omitempty" doc:"Only superadmins may still use a password."`
}

var providers = store.Bucket[OpenIDProvider]("sign_in")

// OpenIDUpdate is a OpenIDProvider with its secret, which is never shown again.
type OpenIDUpdate struct {
	OpenIDProvider
	ClientSecret *string `json:"client_secret,omitempty" maxLength:"2000" doc:"Left out, it stays as it is, unless the issuer changes. A public client has none."`
}

// SignInSettings says how users sign in besides by password.
type SignInSettings struct {
	Provider  *OpenIDProvider `json:"provider,omitempty"`
	HasSecret bool            `json:"has_secret"`
}

// SignInSettings returns them without the secret.
func (s *Service) SignInSettings() (SignInSettings, error) {
	provider, secret, err := s.provider()
	return SignInSettings{Provider: provider, HasSecret: secret != ""}, err
}

// provider returns nil if there is none.
func (s *Service) provider() (provider *OpenIDProvider, secret string, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		stored, found, err := providers.Get(tx, providerKey)
		if found {
			provider = &stored
			secret, _, err = s.vault.Get(tx, clientSecretName)
		}
		return err
	})
	return provider, secret, err
}

// SignInMethods is what the sign-in page offers.
type SignInMethods struct {
	Provider         string `json:"provider,omitempty" doc:"The OpenID provider's name, if there is one."`
	ProviderRequired bool   `json:"provider_required"`
}

// Methods is for anyone to know.
func (s *Service) Methods() (SignInMethods, error) {
	provider, _, err := s.provider()
	if provider == nil {
		return SignInMethods{}, err
	}
	return SignInMethods{Provider: cmp.Or(provider.Label, "single sign-on"), ProviderRequired: provider.Required}, err
}

// SetProvider saves a provider that answers as the issuer which it is said to be.
func (s *Service) SetProvider(ctx context.Context, caller workspace.Caller, update OpenIDUpdate) error {
	provider := update.OpenIDProvider
	if !isProtected(provider.Issuer) {
		return workspace.Refuse(workspace.Invalid, "The issuer must be an https address, or an http one on loopback.")
	}
	if back, err := url.Parse(provider.RedirectURL); err != nil || back.Host == "" || !strings.HasSuffix(back.Path, "/api/oidc") {
		return workspace.Refuse(workspace.Invalid, "The redirect URL must be this server's address followed by /api/oidc.")
	}
	if _, _, err := discover(ctx, provider.Issuer); err != nil {
		return workspace.Refuse(workspace.Invalid, "The issuer could not be read: %.300s", err)
	}
	for i, domain := range provider.Domains {
		provider.Domains[i] = strings.TrimPrefix(foldCase(domain), "@")
	}
	return s.act(caller.OnServer(), "set OpenID provider", provider.Issuer, func(tx *store.Tx) error {
		if provider.Workspace != "" {
			if _, err := getWorkspace(tx, provider.Workspace); err != nil {
				return err
			}
		}
		old, _, err := providers.Get(tx, providerKey)
		if update.ClientSecret != nil || old.Issuer != provider.Issuer {
			err = errors.Join(err, s.vault.Put(tx, clientSecretName, *cmp.Or(update.ClientSecret, new(""))))
		}
		return errors.Join(err, providers.Put(tx, providerKey, provider))
	})
}

// RemoveProvider leaves passwords as the only way in.
func (s *Service) RemoveProvider(caller workspace.Caller) error {
	return s.act(caller.OnServer(), "remove OpenID provider", "", func(tx *store.Tx) error {
		return errors.Join(providers.Delete(tx, providerKey), s.vault.Delete(tx, clientSecretName))
	})
}

func isProtected(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	return parsed.Scheme == "https" || parsed.Scheme == "http" && (ip.IsLoopback() || parsed.Hostname() == "localhost")
}

// discover also returns the context in which later calls reach the provider.
func discover(ctx context.Context, issuer string) (*oidc.Provider, context.Context, error) {
	ctx = oidc.ClientContext(ctx, &http.Client{Timeout: providerTimeout})
	provider, err := oidc.NewProvider(ctx, issuer)
	return provider, ctx, err
}

// checkPasswordsAllowed exempts superadmins, who must be able to mend a broken provider.
func checkPasswordsAllowed(tx *store.Tx, u user) error {
	provider, _, err := providers.Get(tx, providerKey)
	if provider.Required && !u.Superadmin {
		return workspace.Refuse(workspace.Forbidden, "This server requires single sign-on.")
	}
	return err
}
