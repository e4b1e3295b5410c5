package accounts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const invitationLife = 7 * day

// NewInvitation asks for a link that lets one person into the caller's workspace.
type NewInvitation struct {
	For  string         `json:"for,omitempty" maxLength:"254" doc:"A note of whom it is for. Whoever holds the link can use it."`
	Role workspace.Role `json:"role" enum:"admin,developer,operator"`
}

// Invitation is one that has not been used yet.
type Invitation struct {
	NewInvitation
	ID        string    `json:"id"`
	Workspace string    `json:"workspace"`
	By        string    `json:"by"`
	Expires   time.Time `json:"expires"`
}

type invitation struct {
	Invitation
	seal
}

var invitations = store.Bucket[invitation]("invitations") // by id

// Invite returns the link of a new invitation.
func (s *Service) Invite(caller workspace.Caller, wanted NewInvitation) (link SecretLink, err error) {
	made := invitation{Invitation: Invitation{NewInvitation: wanted, Workspace: caller.Root(), By: caller.User, Expires: s.now().Add(invitationLife)}}
	err = s.act(caller, "invite", made.spelled(), func(tx *store.Tx) (err error) {
		if made.ID, err = tx.NewID(); err != nil {
			return err
		}
		link.Secret, made.seal = newSecret(made.ID, made.Expires)
		return errors.Join(
			deleteWhere(tx, invitations, func(_ store.Key, old invitation) bool { return old.expired(s.now()) }),
			invitations.Put(tx, store.Key(made.ID), made),
		)
	})
	return newLink("join", link.Secret, made.Expires), err
}

func (i Invitation) spelled() string {
	return fmt.Sprintf("%s as %s", cmp.Or(i.For, "someone"), i.Role)
}

// Invitations lists those of the caller's workspace that still wait.
func (s *Service) Invitations(caller workspace.Caller, paging store.Paging) ([]Invitation, string, error) {
	records, next, err := page(s, invitations, "", paging, func(i invitation) bool { return i.Workspace == caller.Root() && !i.expired(s.now()) })
	shown := make([]Invitation, len(records))
	for i, record := range records {
		shown[i] = record.Invitation
	}
	return shown, next, err
}

// Withdraw ends an invitation.
func (s *Service) Withdraw(caller workspace.Caller, id string) error {
	return s.update(func(tx *store.Tx) error {
		doomed, _, err := invitations.Get(tx, store.Key(id))
		if doomed.Workspace != caller.Root() {
			return cmp.Or[error](err, workspace.Refuse(workspace.NotFound, "There is no invitation %q.", id))
		}
		return errors.Join(invitations.Delete(tx, store.Key(id)), workspace.Audit(tx, caller, "withdraw invitation", doomed.spelled()))
	})
}

func (s *Service) openInvitation(tx *store.Tx, secret string) (invitation, error) {
	stored, valid, err := unseal(tx, invitations, secret, s.now())
	if !valid {
		return invitation{}, cmp.Or[error](err, errStaleLink)
	}
	_, err = stillAdmin(tx, stored.By, stored.Workspace)
	return stored, err
}

// Offer returns what an invitation would let its holder into.
func (s *Service) Offer(secret string) (Membership, error) {
	return read(s, func(tx *store.Tx) (Membership, error) {
		offered, err := s.openInvitation(tx, secret)
		if err != nil {
			return Membership{}, err
		}
		place, err := getWorkspace(tx, offered.Workspace)
		return Membership{place.ID, place.Name, offered.Role}, err
	})
}

// Accept lets a user who has an account in, and uses the invitation up.
func (s *Service) Accept(caller workspace.Caller, secret string) error {
	return s.update(func(tx *store.Tx) error { return s.accept(tx, caller.User, secret) })
}

func (s *Service) accept(tx *store.Tx, name, secret string) error {
	offered, err := s.openInvitation(tx, secret)
	if err != nil {
		return err
	}
	joiner := workspace.Caller{User: name, Workspace: offered.Workspace}
	if _, already, err := members.Get(tx, joiner.Key(name)); already || err != nil {
		return cmp.Or[error](err, workspace.Refuse(workspace.Exists, "You are already a member of this workspace, so the invitation is left for someone else."))
	}
	return errors.Join(
		members.Put(tx, joiner.Key(name), member{User: name, Role: offered.Role}), invitations.Delete(tx, store.Key(offered.ID)),
		workspace.Audit(tx, joiner, "join", fmt.Sprintf("as %s, invited by %s", offered.Role, offered.By)),
	)
}

// Join makes an account for the holder of an invitation, and returns the secret of its first session.
func (s *Service) Join(ctx context.Context, secret string, login Login) (session string, err error) {
	if _, err := s.Offer(secret); err != nil { // before the costly hash
		return "", err
	}
	joiner := user{Name: foldCase(login.Name), Created: s.now()}
	if joiner.Password, err = s.hasher.hash(ctx, login.Password); err != nil {
		return "", err
	}
	err = s.update(func(tx *store.Tx) (err error) {
		if err := cmp.Or(checkPasswordsAllowed(tx, joiner), addUser(tx, joiner), s.accept(tx, joiner.Name, secret)); err != nil {
			return err
		}
		session, err = s.startSession(tx, joiner, "with an invitation")
		return err
	})
	return session, err
}
