package accounts

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// The kinds of grantee.
const (
	userGrantee  = "user"
	groupGrantee = "group"
)

// RestrictedFolder restricts the items under a path to admins, and to those whom it grants.
type RestrictedFolder struct {
	Path   string  `json:"path" maxLength:"200" doc:"Such as f/finance."`
	Grants []Grant `json:"grants" maxItems:"1000"`
}

// Grant gives a user or a group access to a folder.
type Grant struct {
	Kind  string          `json:"kind" enum:"user,group"`
	Name  string          `json:"name" doc:"The group \"all\" holds every member."`
	Level workspace.Level `json:"level" enum:"read,write"`
}

var folders = store.Bucket[RestrictedFolder]("folders") // by workspace and path

// levelOf returns the best that any grant gives the caller.
func (f RestrictedFolder) levelOf(caller workspace.Caller) workspace.Level {
	level := workspace.NoAccess
	for _, grant := range f.Grants {
		applies := grant.Kind == userGrantee && grant.Name == caller.User || grant.Kind == groupGrantee && slices.Contains(caller.Groups, grant.Name)
		if applies && level != workspace.Write {
			level = grant.Level
		}
	}
	return level
}

func (f RestrictedFolder) spelled() string {
	grants := make([]string, len(f.Grants))
	for i, grant := range f.Grants {
		grants[i] = fmt.Sprintf("%s %s: %s", grant.Kind, grant.Name, grant.Level)
	}
	return fmt.Sprintf("%s (%s)", f.Path, strings.Join(grants, ", "))
}

// Folders lists the restricted folders of the caller's workspace by path.
func (s *Service) Folders(caller workspace.Caller, paging store.Paging) ([]RestrictedFolder, string, error) {
	return page(s, folders, store.Key(caller.Root()), paging, nil)
}

// SetFolder restricts a folder, or replaces its grants.
func (s *Service) SetFolder(caller workspace.Caller, folder RestrictedFolder) error {
	folder.Path, folder.Grants = strings.Trim(folder.Path, "/ "), append([]Grant{}, folder.Grants...)
	if err := workspace.CheckGrantable(folder.Path); err != nil {
		return err
	}
	return s.act(caller, "set grants", folder.spelled(), func(tx *store.Tx) (err error) {
		for _, grant := range folder.Grants {
			if grant.Kind == userGrantee {
				_, err = getMember(tx, caller, grant.Name)
			} else if grant.Name != everyone {
				_, err = existing(tx, groups, keyIn(caller, grant.Name), "group", grant.Name)
			}
			if err != nil {
				return err
			}
		}
		return folders.Put(tx, keyIn(caller, folder.Path), folder)
	})
}

// LiftFolder ends a folder's restriction, and leaves its items where they are.
func (s *Service) LiftFolder(caller workspace.Caller, path string) error {
	return s.act(caller, "lift grants", path, func(tx *store.Tx) error {
		if _, err := existing(tx, folders, keyIn(caller, path), "restricted folder", path); err != nil {
			return err
		}
		return folders.Delete(tx, keyIn(caller, path))
	})
}

// dropGrants leaves a folder restricted even if no grant remains.
func dropGrants(tx *store.Tx, caller workspace.Caller, kind, name string) error {
	all, err := folders.List(tx, store.Key(caller.Root()))
	for _, folder := range all {
		folder.Grants = slices.DeleteFunc(folder.Grants, func(grant Grant) bool { return grant.Kind == kind && grant.Name == name })
		err = errors.Join(err, folders.Put(tx, keyIn(caller, folder.Path), folder))
	}
	return err
}
