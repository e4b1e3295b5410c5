package accounts

import (
	"cmp"
	"errors"
	"log/slog"
	"slices"
	"time"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const (
	// tokenPrefix lets a scanner for leaked secrets know one.
	tokenPrefix = "hr_"
	maxTokens   = 100
	day         = 24 * time.Hour
	tokenDays   = 90
	// useGrain keeps a busy token from costing a write for each request.
	useGrain = time.Minute
)

// Token lets a program act as a user in one workspace, within the user's rights and its own scopes.
type Token struct {
	ID        string                 `json:"id"`
	Name      string                 `json:"name"`
	Workspace string                 `json:"workspace"`
	Scopes    []workspace.Permission `json:"scopes" enum:"view,run,edit,data,administer,superadminister"`
	Created   time.Time              `json:"created"`
	Expires   time.Time              `json:"expires,omitzero"`
	Used      time.Time              `json:"used,omitzero" doc:"When it was last used, to the minute."`
}

type token struct {
	Token
	seal
	User string `json:"user"`
}

var tokens = store.Bucket[token]("tokens") // by id

// NewToken asks for a token in the caller's workspace.
type NewToken struct {
	Name   string                 `json:"name" minLength:"1" maxLength:"100" doc:"What it is for."`
	Scopes []workspace.Permission `json:"scopes" maxItems:"6" enum:"view,run,edit,data,administer,superadminister" doc:"Every token may view. Without data, it is shown no rows, results or logs."`
	Days   *int                   `json:"days,omitempty" minimum:"0" maximum:"3650" doc:"How long it lasts: 90 days if left out, and for ever if 0."`
}

// IssuedToken holds the secret, which is never shown again.
type IssuedToken struct {
	Token
	Secret string `json:"secret"`
}

// AddToken refuses a scope that the caller lacks.
func (s *Service) AddToken(caller workspace.Caller, wanted NewToken) (issued IssuedToken, err error) {
	scopes := slices.Compact(slices.Sorted(slices.Values(append([]workspace.Permission{workspace.ViewItems}, wanted.Scopes...))))
	for _, scope := range scopes {
		if err := caller.Need(scope); err != nil {
			return issued, err
		}
	}
	added := token{Token: Token{Name: wanted.Name, Workspace: caller.Root(), Scopes: scopes, Created: s.now()}, User: caller.User}
	if days := *cmp.Or(wanted.Days, new(tokenDays)); days > 0 {
		added.Expires = added.Created.Add(time.Duration(days) * day)
	}
	err = s.act(caller, "add token", wanted.Name, func(tx *store.Tx) error {
		own, _, err := tokens.Page(tx, "", store.Forward, store.Paging{Limit: maxTokens}, ownedBy(caller))
		if len(own) == maxTokens || err != nil {
			return cmp.Or[error](err, workspace.Refuse(workspace.Invalid, "A user can have %d tokens; revoke one first.", maxTokens))
		}
		id, err := tx.NewID()
		added.ID = tokenPrefix + id
		issued.Secret, added.seal = newSecret(added.ID, added.Expires)
		return errors.Join(err, tokens.Put(tx, store.Key(added.ID), added))
	})
	issued.Token = added.Token
	return issued, err
}

func ownedBy(caller workspace.Caller) func(token) bool {
	return func(t token) bool { return t.User == caller.User }
}

// Tokens lists the caller's own, of every workspace.
func (s *Service) Tokens(caller workspace.Caller, paging store.Paging) ([]Token, string, error) {
	records, next, err := page(s, tokens, "", paging, ownedBy(caller))
	shown := make([]Token, len(records))
	for i, record := range records {
		shown[i] = record.Token
	}
	return shown, next, err
}

// RevokeToken ends one of the caller's own.
func (s *Service) RevokeToken(caller workspace.Caller, id string) error {
	return s.update(func(tx *store.Tx) error {
		doomed, _, err := tokens.Get(tx, store.Key(id))
		if doomed.User != caller.User {
			return cmp.Or[error](err, workspace.Refuse(workspace.NotFound, "You have no token %q.", id))
		}
		caller.Workspace = doomed.Workspace
		return errors.Join(tokens.Delete(tx, store.Key(id)), workspace.Audit(tx, caller, "revoke token", doomed.Name))
	})
}

// ByToken returns whom an API token stands for.
func (s *Service) ByToken(secret, asked string) (caller workspace.Caller, known bool, err error) {
	var stored token
	err = s.db.View(func(tx *store.Tx) error {
		stored, known, err = unseal(tx, tokens, secret, s.now())
		return err
	})
	if !known {
		return caller, false, err
	}
	if s.now().Sub(stored.Used) >= useGrain {
		s.noteUse(store.Key(stored.ID))
	}
	caller, known, err = s.ByName(stored.User, cmp.Or(asked, stored.Workspace))
	if caller.Root() != stored.Workspace {
		caller = caller.Outside()
	}
	caller.Scopes = stored.Scopes
	caller.Superadmin = caller.Superadmin && slices.Contains(stored.Scopes, workspace.Superadminister)
	return caller, known, err
}

// noteUse fails no request, so that a full disk can still be read.
func (s *Service) noteUse(key store.Key) {
	err := s.db.Update(func(tx *store.Tx) error {
		used, found, err := tokens.Get(tx, key)
		if !found {
			return err
		}
		used.Used = s.now()
		return tokens.Put(tx, key, used)
	})
	if err != nil {
		slog.Warn("a token's use was not recorded", "error", err)
	}
}
