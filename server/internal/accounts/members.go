package accounts

import (
	"errors"
	"fmt"
	"slices"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

type member struct {
	User string         `json:"user"`
	Role workspace.Role `json:"role"`
}

var members = store.Bucket[member]("members") // by workspace and user

// Member is a user in a workspace.
type Member struct {
	User
	Role workspace.Role `json:"role" enum:"admin,developer,operator"`
}

// keyIn names a record of the caller's workspace, which its forks share.
func keyIn(caller workspace.Caller, name string) store.Key { return store.KeyOf(caller.Root(), name) }

func getMember(tx *store.Tx, caller workspace.Caller, name string) (member, error) {
	return existing(tx, members, keyIn(caller, name), "member", name)
}

// Members lists those of the caller's workspace by name.
func (s *Service) Members(caller workspace.Caller, paging store.Paging) (shown []Member, next string, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		var records []member
		records, next, err = members.Page(tx, store.Key(caller.Root()), store.Forward, paging, nil)
		shown = make([]Member, len(records))
		for i, record := range records {
			u, err := getUser(tx, record.User)
			if err != nil {
				return err
			}
			shown[i] = Member{u.shown(), record.Role}
		}
		return err
	})
	return shown, next, err
}

var errOwnRole = workspace.Refuse(workspace.Invalid, "You cannot change your own role or remove yourself; ask another admin.")

// SetRole changes a member's role. Only a superadmin can add a user this way: an admin who could
// would next reset the password of anyone who is in no other workspace.
func (s *Service) SetRole(caller workspace.Caller, name string, role workspace.Role) error {
	if name == caller.User && !caller.Superadmin {
		return errOwnRole
	}
	return s.act(caller, "set role", fmt.Sprintf("%s as %s", name, role), func(tx *store.Tx) (err error) {
		if caller.Superadmin {
			_, err = getUser(tx, name)
		} else {
			_, err = getMember(tx, caller, name)
		}
		if err != nil {
			return err
		}
		s.demoted(tx, caller, name)
		return members.Put(tx, keyIn(caller, name), member{User: name, Role: role})
	})
}

// RemoveMember also takes back the user's places in groups, their grants and their tokens, so none returns if they do.
func (s *Service) RemoveMember(caller workspace.Caller, name string) error {
	if name == caller.User && !caller.Superadmin {
		return errOwnRole
	}
	return s.act(caller, "remove member", name, func(tx *store.Tx) error {
		if _, err := getMember(tx, caller, name); err != nil {
			return err
		}
		s.demoted(tx, caller, name)
		all, err := groups.List(tx, store.Key(caller.Root()))
		for _, group := range all {
			group.Members = slices.DeleteFunc(group.Members, func(other string) bool { return other == name })
			err = errors.Join(err, groups.Put(tx, keyIn(caller, group.Name), group))
		}
		return errors.Join(err, members.Delete(tx, keyIn(caller, name)), dropGrants(tx, caller, userGrantee, name),
			deleteWhere(tx, tokens, func(_ store.Key, t token) bool { return t.User == name && t.Workspace == caller.Root() }))
	})
}
