package accounts

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// everyone is the group that each member is in.
const everyone = "all"

// Group is some members of a workspace, to whom a folder can be granted together.
type Group struct {
	Name    string   `json:"name"`
	Members []string `json:"members" maxItems:"10000"`
}

var groups = store.Bucket[Group]("groups") // by workspace and name

func groupsOf(tx *store.Tx, id, name string) ([]string, error) {
	all, err := groups.List(tx, store.Key(id))
	own := []string{everyone}
	for _, group := range all {
		if slices.Contains(group.Members, name) {
			own = append(own, group.Name)
		}
	}
	return own, err
}

// Groups lists those of the caller's workspace by name.
func (s *Service) Groups(caller workspace.Caller, paging store.Paging) ([]Group, string, error) {
	return page(s, groups, store.Key(caller.Root()), paging, nil)
}

// SetGroup makes a group, or replaces its members.
func (s *Service) SetGroup(caller workspace.Caller, group Group) error {
	if err := checkName("group's name", group.Name); err != nil {
		return err
	}
	if group.Name == everyone {
		return workspace.Refuse(workspace.Invalid, "The group %q is built in, and always holds every member.", everyone)
	}
	group.Members = append([]string{}, slices.Compact(slices.Sorted(slices.Values(group.Members)))...)
	return s.act(caller, "set group", fmt.Sprintf("%s (%s)", group.Name, strings.Join(group.Members, ", ")), func(tx *store.Tx) error {
		for _, name := range group.Members {
			if _, err := getMember(tx, caller, name); err != nil {
				return err
			}
		}
		return groups.Put(tx, keyIn(caller, group.Name), group)
	})
}

// DeleteGroup also takes back its grants, so a later group of that name starts with none.
func (s *Service) DeleteGroup(caller workspace.Caller, name string) error {
	return s.act(caller, "delete group", name, func(tx *store.Tx) error {
		if _, err := existing(tx, groups, keyIn(caller, name), "group", name); err != nil {
			return err
		}
		return errors.Join(groups.Delete(tx, keyIn(caller, name)), dropGrants(tx, caller, groupGrantee, name))
	})
}
