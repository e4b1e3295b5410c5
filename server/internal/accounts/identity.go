package accounts

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// identity is who someone is at a provider. Unlike an email address, it never passes to another person.
type identity struct {
	Issuer  string `json:"issuer"`
	Subject string `json:"subject"`
}

// visitor is someone whom the provider has signed in.
type visitor struct {
	identity identity
	// email is empty unless the provider has verified it.
	email     string
	nicknames []string
}

// admit returns the visitor's account, which it links or makes if it may.
func (s *Service) admit(tx *store.Tx, provider OpenIDProvider, v visitor, purpose Purpose) (user, error) {
	u, found, err := accountOf(tx, v, purpose.Link)
	switch {
	case err != nil:
		return u, err
	case u.Disabled:
		return u, ErrAccountDisabled
	case !found:
		u, err = s.enrol(tx, provider, v, purpose.Invitation != "")
	case u.Identity != v.identity:
		u.Identity = v.identity
		err = workspace.Audit(tx, workspace.Caller{User: u.Name}.OnServer(), "link identity", v.identity.Subject)
	}
	if err != nil || purpose.Invitation == "" {
		return u, err
	}
	err = s.accept(tx, u.Name, purpose.Invitation)
	if refusal, refused := errors.AsType[*workspace.Error](err); !refused {
		return u, err
	} else if refusal.Reason != workspace.Exists {
		return u, ErrStaleInvitation
	}
	return u, nil
}

func accountOf(tx *store.Tx, v visitor, link string) (user, bool, error) {
	u, found, err := findUser(tx, func(u user) bool { return u.Identity == v.identity })
	switch {
	case found && link != "" && u.Name != link:
		return u, true, ErrIdentityTaken
	case found || err != nil:
		return u, found, err
	case link != "":
		return users.Get(tx, store.Key(link))
	case v.email == "":
		return u, false, nil
	}
	u, found, err = findUser(tx, func(u user) bool { return u.Email == v.email })
	if u.Identity.Issuer == v.identity.Issuer { // the address has passed to someone else
		return u, true, ErrIdentityTaken
	}
	return u, found, err
}

// enrol makes an account for a visitor who is invited, or whose address is at one of the provider's domains.
func (s *Service) enrol(tx *store.Tx, provider OpenIDProvider, v visitor, invited bool) (user, error) {
	at := strings.LastIndexByte(v.email, '@')
	if !invited && (at < 0 || !slices.Contains(provider.Domains, v.email[at+1:])) {
		return user{}, ErrNoAccount
	}
	name, err := freeName(tx, v.nicknames)
	u := user{Name: name, Email: v.email, Identity: v.identity, Created: s.now()}
	if err != nil || invited || provider.Workspace == "" {
		return u, err
	}
	joiner, role := workspace.Caller{User: name, Workspace: provider.Workspace}, cmp.Or(provider.Role, workspace.Operator)
	return u, errors.Join(members.Put(tx, joiner.Key(name), member{User: name, Role: role}),
		workspace.Audit(tx, joiner, "join", "as "+string(role)+", by email domain"))
}

// freeName returns the first nickname that makes a name, with a number if it is taken.
func freeName(tx *store.Tx, nicknames []string) (string, error) {
	const roomForNumber = "-99999"
	stem := "user"
	for _, nickname := range slices.Backward(nicknames) {
		local, _, _ := strings.Cut(foldCase(nickname), "@")
		if checkName("", local+roomForNumber) == nil {
			stem = local
		}
	}
	for name, n := stem, 2; ; name, n = stem+"-"+strconv.Itoa(n), n+1 {
		if _, taken, err := users.Get(tx, store.Key(name)); !taken {
			return name, err
		}
	}
}
