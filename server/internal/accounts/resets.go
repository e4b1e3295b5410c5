package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const resetLife = day

// A reset lets its holder choose a user's password, once.
type reset struct {
	seal
	User string `json:"user"`
	// By and Workspace are the admin who made it, and where.
	By        string `json:"by"`
	Workspace string `json:"workspace"`
}

var resets = store.Bucket[reset]("password_resets") // by user

// SecretLink is a secret that an admin passes on to someone. It is never shown again.
type SecretLink struct {
	Secret  string    `json:"secret"`
	Link    string    `json:"link" doc:"What to open, relative to the server's address."`
	Expires time.Time `json:"expires"`
}

// newLink puts the secret in the fragment, which a browser sends to no server or proxy.
func newLink(page, secret string, expires time.Time) SecretLink {
	return SecretLink{Secret: secret, Link: "#/" + page + "/" + secret, Expires: expires}
}

var errStaleLink = workspace.Refuse(workspace.NotFound, "This link has expired, or has been used or withdrawn. Ask an admin for a new one.")

// StartReset returns a link that sets a user's password, in place of any earlier one. Until it is used, nothing changes.
func (s *Service) StartReset(caller workspace.Caller, name string) (link SecretLink, err error) {
	secret, seal := newSecret(name, s.now().Add(resetLife))
	err = s.act(caller, "start password reset", name, func(tx *store.Tx) error {
		if _, err := resettable(tx, caller, name); err != nil {
			return err
		}
		return resets.Put(tx, store.Key(name), reset{seal: seal, User: name, By: caller.User, Workspace: caller.Root()})
	})
	return newLink("reset", secret, seal.Until), err
}

// resettable returns a user whose account would give the admin no right that they lack.
func resettable(tx *store.Tx, admin workspace.Caller, name string) (user, error) {
	if err := admin.Need(workspace.Administer); err != nil {
		return user{}, err
	}
	if !admin.Superadmin {
		if _, err := getMember(tx, admin, name); err != nil {
			return user{}, err
		}
	}
	u, err := getUser(tx, name)
	switch {
	case err != nil:
		return u, err
	case u.Disabled:
		return u, errDisabled
	case admin.Superadmin:
		return u, nil
	}
	beyond := u.Superadmin || u.Identity != identity{}
	for _, id := range workspaces.Keys(tx, "") {
		_, isMember, err := members.Get(tx, store.KeyOf(string(id), name))
		if err != nil {
			return u, err
		}
		beyond = beyond || isMember && string(id) != admin.Root()
	}
	if beyond {
		return u, workspace.Refuse(workspace.Forbidden,
			"Only a superadmin can reset the password of a superadmin, of a member of another workspace, or of a user of single sign-on.")
	}
	return u, nil
}

// openReset judges the admin again, since they or the user may have changed since the link was made.
func (s *Service) openReset(tx *store.Tx, secret string) (user, error) {
	stored, valid, err := unseal(tx, resets, secret, s.now())
	if !valid {
		return user{}, cmp.Or[error](err, errStaleLink)
	}
	admin, err := stillAdmin(tx, stored.By, stored.Workspace)
	if err != nil {
		return user{}, err
	}
	u, err := resettable(tx, admin, stored.User)
	if _, refused := errors.AsType[*workspace.Error](err); refused {
		err = errStaleLink
	}
	return u, err
}

// stillAdmin returns the maker of a link, which is good only while they could make it again.
func stillAdmin(tx *store.Tx, name, id string) (workspace.Caller, error) {
	u, err := getUser(tx, name)
	if err != nil {
		return workspace.Caller{}, err
	}
	admin, err := rightsOf(tx, u, id)
	if err == nil && (u.Disabled || admin.Role != workspace.Admin) {
		err = errStaleLink
	}
	return admin, err
}

// ResetUser returns the name of the user whose password a link sets.
func (s *Service) ResetUser(secret string) (string, error) {
	u, err := read(s, func(tx *store.Tx) (user, error) { return s.openReset(tx, secret) })
	if err != nil {
		return "", err
	}
	return u.Name, nil
}

// FinishReset sets the password, ends the user's sessions and tokens, and returns the secret of a new session.
func (s *Service) FinishReset(ctx context.Context, secret, password string) (session string, err error) {
	if _, err := s.ResetUser(secret); err != nil { // before the costly hash
		return "", err
	}
	hashed, err := s.hasher.hash(ctx, password)
	if err != nil {
		return "", err
	}
	err = s.update(func(tx *store.Tx) error {
		u, err := s.openReset(tx, secret)
		if err != nil {
			return err
		}
		if err := errors.Join(checkPasswordsAllowed(tx, u), revokeCredentials(tx, u.Name)); err != nil {
			return err
		}
		tx.OnCommit(func() { s.attempts.forgive(u.Name) })
		u.Password = hashed
		session, err = s.startSession(tx, u, "with a password reset")
		return err
	})
	return session, err
}

// Recover makes a user an enabled superadmin with a new password, which it returns, and ends
// their sessions and tokens. It is for whoever holds the data folder.
func Recover(ctx context.Context, db *store.Store, name string) (string, error) {
	password := rand.Text()
	hashed, err := newHasher().hash(ctx, password)
	if err != nil {
		return "", err
	}
	return password, db.Update(func(tx *store.Tx) error {
		if len(users.Keys(tx, "")) == 0 {
			if err := addOwner(tx, time.Now()); err != nil {
				return err
			}
		}
		u, err := getUser(tx, name)
		if err != nil {
			return err
		}
		u.Password, u.Superadmin, u.Disabled = hashed, true, false
		return errors.Join(putUser(tx, u), revokeCredentials(tx, name), workspace.Audit(tx, workspace.Caller{User: name}.OnServer(), "recover superadmin", name))
	})
}
