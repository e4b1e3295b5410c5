package accounts

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/netip"
	"reflect"
	"slices"
	"time"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// SessionLife is how long a browser stays signed in.
const SessionLife = 90 * 24 * time.Hour

// maxSessions is how many browsers a user is signed in to at once. One more signs the earliest out.
const maxSessions = 100

type session struct {
	Caller struct {
		User string `json:"user"`
	} `json:"caller"`
	Expires time.Time `json:"expires"`
}

var sessions = store.Bucket[session]("sessions") // by the digest of the secret

// ErrWrongPassword does not say which of the two was wrong.
var ErrWrongPassword = errors.New("the name or the password is wrong")

var errDisabled = workspace.Refuse(workspace.Forbidden, "This account is disabled; ask a superadmin.")

// startSession saves u, and returns the secret of a new session of theirs.
func (s *Service) startSession(tx *store.Tx, u user, how string) (string, error) {
	if u.Disabled {
		return "", errDisabled
	}
	u.SignedIn = s.now()
	started := session{Expires: u.SignedIn.Add(SessionLife)}
	started.Caller.User = u.Name
	secret := rand.Text()
	return secret, errors.Join(
		s.pruneSessions(tx, u.Name), putUser(tx, u), sessions.Put(tx, store.Key(digest(secret)), started),
		workspace.Audit(tx, workspace.Caller{User: u.Name}.OnServer(), "sign in", how),
	)
}

// pruneSessions drops those that have expired, and makes room for one more of a user's.
func (s *Service) pruneSessions(tx *store.Tx, name string) error {
	var own []store.Key
	expiry := map[store.Key]time.Time{}
	err := deleteWhere(tx, sessions, func(key store.Key, old session) bool {
		if old.Caller.User == name {
			own, expiry[key] = append(own, key), old.Expires
		}
		return s.now().After(old.Expires)
	})
	if err != nil || len(own) < maxSessions {
		return err
	}
	return sessions.Delete(tx, slices.MinFunc(own, func(a, b store.Key) int { return expiry[a].Compare(expiry[b]) }))
}

// SignInOwner starts a session for whoever holds the link that the server printed.
func (s *Service) SignInOwner() (secret string, err error) {
	err = s.update(func(tx *store.Tx) error {
		owner, err := getUser(tx, workspace.Owner.User)
		if err == nil {
			secret, err = s.startSession(tx, owner, "with the printed link")
		}
		return err
	})
	return secret, err
}

// Login is a user's name and password.
type Login struct {
	Name     string `json:"name"`
	Password string `json:"password"`
}

// SignIn starts a session for the right password.
func (s *Service) SignIn(ctx context.Context, from netip.Addr, login Login) (secret string, err error) {
	checked, err := s.checkPassword(ctx, from, foldCase(login.Name), login.Password)
	if err != nil {
		return "", err
	}
	err = s.update(func(tx *store.Tx) error {
		u, err := stillHasPassword(tx, checked)
		if err == nil {
			err = checkPasswordsAllowed(tx, u)
		}
		if err == nil {
			secret, err = s.startSession(tx, u, "with a password")
		}
		return err
	})
	return secret, err
}

func (s *Service) checkPassword(ctx context.Context, from netip.Addr, name, password string) (u user, err error) {
	exists := false
	if err := s.db.View(func(tx *store.Tx) error {
		u, exists, err = users.Get(tx, store.Key(name))
		return err
	}); err != nil {
		return user{}, err
	}
	succeeded, err := s.attempts.begin(s.now(), from, name, exists)
	if err != nil {
		return user{}, err
	}
	right, err := s.hasher.matches(ctx, password, u.Password)
	if err != nil {
		return user{}, err
	}
	if !right {
		slog.Warn("a wrong password", "user", u.Name, "from", from) // a name with no account may be a mistyped password
		return user{}, ErrWrongPassword
	}
	succeeded()
	return u, nil
}

// stillHasPassword returns the user as they are now, unless their password changed while it was checked.
func stillHasPassword(tx *store.Tx, checked user) (user, error) {
	u, err := getUser(tx, checked.Name)
	if err == nil && !reflect.DeepEqual(u.Password, checked.Password) {
		err = ErrWrongPassword
	}
	return u, err
}

// SignOut ends the sessions whose secrets are given, if there are any.
func (s *Service) SignOut(secrets []string) error {
	for _, secret := range secrets {
		// Anyone can ask, so only a real session costs a write.
		_, known, err := s.BySession(secret, "")
		if known {
			err = s.update(func(tx *store.Tx) error { return sessions.Delete(tx, store.Key(digest(secret))) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// SignOutElsewhere ends the caller's sessions but the ones whose secrets are given.
func (s *Service) SignOutElsewhere(caller workspace.Caller, kept []string) error {
	return s.act(caller.OnServer(), "sign out elsewhere", caller.User, func(tx *store.Tx) error { return endOtherSessions(tx, caller.User, kept) })
}

func endOtherSessions(tx *store.Tx, name string, kept []string) error {
	return deleteWhere(tx, sessions, func(key store.Key, s session) bool {
		return s.Caller.User == name && !slices.ContainsFunc(kept, func(secret string) bool { return digest(secret) == string(key) })
	})
}

// PasswordChange is a user's own.
type PasswordChange struct {
	Current string `json:"current,omitempty" doc:"Needed if the user has a password."`
	New     string `json:"new"`
}

// ChangePassword also ends the caller's sessions but the ones whose secrets are given.
func (s *Service) ChangePassword(ctx context.Context, caller workspace.Caller, from netip.Addr, change PasswordChange, kept []string) error {
	checked, err := read(s, func(tx *store.Tx) (user, error) { return getUser(tx, caller.User) })
	if err == nil && checked.Password != nil {
		checked, err = s.checkPassword(ctx, from, caller.User, change.Current)
	}
	if errors.Is(err, ErrWrongPassword) {
		return workspace.Refuse(workspace.Invalid, "The current password is wrong.")
	} else if err != nil {
		return err
	}
	hashed, err := s.hasher.hash(ctx, change.New)
	if err != nil {
		return err
	}
	return s.act(caller.OnServer(), "change password", caller.User, func(tx *store.Tx) error {
		u, err := stillHasPassword(tx, checked)
		if err != nil {
			return err
		}
		u.Password = hashed
		return errors.Join(putUser(tx, u), endOtherSessions(tx, u.Name, kept), resets.Delete(tx, store.Key(u.Name)))
	})
}
