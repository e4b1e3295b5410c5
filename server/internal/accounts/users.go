package accounts

import (
	"errors"
	"fmt"
	"net/mail"
	"strings"
	"time"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// A user is never deleted, so nobody inherits a name's private folder, drafts or entries in the audit log.
type user struct {
	Name string `json:"name"`
	// Email was set by a superadmin or verified by the provider. Nobody else's word may link two identities.
	Email      string        `json:"email,omitempty"`
	Superadmin bool          `json:"superadmin,omitempty"`
	Disabled   bool          `json:"disabled,omitempty"`
	Password   *passwordHash `json:"password,omitempty"`
	Identity   identity      `json:"identity,omitzero"`
	Created    time.Time     `json:"created"`
	SignedIn   time.Time     `json:"signed_in,omitzero"`
}

var users = store.Bucket[user]("users") // by name

// User is an account, without its credentials.
type User struct {
	Name        string    `json:"name"`
	Email       string    `json:"email,omitempty"`
	Superadmin  bool      `json:"superadmin"`
	Disabled    bool      `json:"disabled"`
	HasPassword bool      `json:"has_password"`
	Linked      bool      `json:"linked" doc:"The user can sign in through the OpenID provider."`
	Created     time.Time `json:"created"`
	SignedIn    time.Time `json:"signed_in,omitzero" doc:"When they last did."`
}

func (u user) shown() User {
	return User{
		Name: u.Name, Email: u.Email, Superadmin: u.Superadmin, Disabled: u.Disabled,
		HasPassword: u.Password != nil, Linked: u.Identity != identity{}, Created: u.Created, SignedIn: u.SignedIn,
	}
}

func getUser(tx *store.Tx, name string) (user, error) {
	return existing(tx, users, store.Key(name), "user", name)
}

func putUser(tx *store.Tx, u user) error { return users.Put(tx, store.Key(u.Name), u) }

func findUser(tx *store.Tx, wanted func(user) bool) (user, bool, error) {
	found, _, err := users.Page(tx, "", store.Forward, store.Paging{Limit: 1}, wanted)
	if len(found) == 0 {
		return user{}, false, err
	}
	return found[0], true, err
}

func addUser(tx *store.Tx, u user) error {
	if err := checkName("user's name", u.Name); err != nil {
		return err
	}
	if _, taken, err := users.Get(tx, store.Key(u.Name)); taken || err != nil {
		return errors.Join(err, workspace.Refuse(workspace.Exists, "The name %q is taken.", u.Name))
	}
	if err := checkEmail(tx, u); err != nil {
		return err
	}
	return putUser(tx, u)
}

func checkEmail(tx *store.Tx, u user) error {
	if u.Email == "" {
		return nil
	}
	if parsed, err := mail.ParseAddress(u.Email); err != nil || parsed.Address != u.Email {
		return workspace.Refuse(workspace.Invalid, "%q is not an email address.", u.Email)
	}
	other, taken, err := findUser(tx, func(other user) bool { return other.Email == u.Email && other.Name != u.Name })
	if taken {
		return workspace.Refuse(workspace.Exists, "%s already has that email address.", other.Name)
	}
	return err
}

// foldCase leaves letters beyond ASCII alone, since some of them would become another address's.
func foldCase(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, strings.TrimSpace(text))
}

// Users lists the server's accounts by name.
func (s *Service) Users(paging store.Paging) ([]User, string, error) {
	records, next, err := page(s, users, "", paging, nil)
	shown := make([]User, len(records))
	for i, record := range records {
		shown[i] = record.shown()
	}
	return shown, next, err
}

// NewUser is an account that a superadmin makes. It has no password until a reset gives it one.
type NewUser struct {
	Name       string `json:"name"`
	Email      string `json:"email,omitempty" maxLength:"254" doc:"Whoever the OpenID provider verifies as this address signs in as this user."`
	Superadmin bool   `json:"superadmin,omitempty"`
}

// AddUser makes an account that is in no workspace yet.
func (s *Service) AddUser(caller workspace.Caller, wanted NewUser) (User, error) {
	added := user{Name: wanted.Name, Email: foldCase(wanted.Email), Superadmin: wanted.Superadmin, Created: s.now()}
	return added.shown(), s.act(caller.OnServer(), "add user", added.standing(), func(tx *store.Tx) error { return addUser(tx, added) })
}

// standing spells for the audit log what a superadmin decides of a user.
func (u user) standing() string {
	return fmt.Sprintf("%s (email %q, superadmin %t, disabled %t)", u.Name, u.Email, u.Superadmin, u.Disabled)
}

// UserPatch changes what it holds.
type UserPatch struct {
	Email      *string `json:"email,omitempty" maxLength:"254"`
	Superadmin *bool   `json:"superadmin,omitempty"`
	Disabled   *bool   `json:"disabled,omitempty" doc:"Disabling ends the user's sessions, tokens and open connections for good."`
	Unlink     bool    `json:"unlink,omitempty" doc:"Forgets the user's identity at the OpenID provider."`
}

func (p UserPatch) applied(u user) user {
	if p.Email != nil {
		u.Email = foldCase(*p.Email)
	}
	if p.Superadmin != nil {
		u.Superadmin = *p.Superadmin
	}
	if p.Disabled != nil {
		u.Disabled = *p.Disabled
	}
	if p.Unlink {
		u.Identity = identity{}
	}
	return u
}

// ChangeUser leaves its caller a superadmin, so the server always has one.
func (s *Service) ChangeUser(caller workspace.Caller, name string, patch UserPatch) (User, error) {
	var changed user
	err := s.update(func(tx *store.Tx) error {
		old, err := getUser(tx, name)
		if err != nil {
			return err
		}
		changed = patch.applied(old)
		if err := errors.Join(checkEmail(tx, changed), putUser(tx, changed)); err != nil {
			return err
		}
		if self, err := getUser(tx, caller.User); err != nil || self.Disabled || !self.Superadmin {
			return errors.Join(err, workspace.Refuse(workspace.Invalid, "You cannot disable or demote yourself; ask another superadmin."))
		}
		s.demoted(tx, caller, name)
		if changed.Disabled {
			err = revokeCredentials(tx, name)
		}
		return errors.Join(err, workspace.Audit(tx, caller.OnServer(), "change user", changed.standing()))
	})
	return changed.shown(), err
}

func revokeCredentials(tx *store.Tx, name string) error {
	return errors.Join(
		deleteWhere(tx, sessions, func(_ store.Key, s session) bool { return s.Caller.User == name }),
		deleteWhere(tx, tokens, func(_ store.Key, t token) bool { return t.User == name }),
		resets.Delete(tx, store.Key(name)),
	)
}
