package accounts

import (
	"slices"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// BySession returns whom a browser's secret stands for, in the workspace asked for or else their first.
// Like ByToken and ByName, it gives a caller with no workspace for one that they may not enter.
func (s *Service) BySession(secret, asked string) (caller workspace.Caller, known bool, err error) {
	stored, err := read(s, func(tx *store.Tx) (session, error) {
		stored, _, err := sessions.Get(tx, store.Key(digest(secret)))
		return stored, err
	})
	if err != nil || !s.now().Before(stored.Expires) {
		return caller, false, err
	}
	return s.ByName(stored.Caller.User, asked)
}

// ByName returns the rights of a user who has proved who they are. A disabled user is not known.
func (s *Service) ByName(name, asked string) (workspace.Caller, bool, error) {
	return s.resolve(asked, func(tx *store.Tx) (user, bool, error) { return users.Get(tx, store.Key(name)) })
}

// ByDataFolder returns the rights of whoever can read the data folder: all, whatever has become of the first admin.
func (s *Service) ByDataFolder(asked string) (workspace.Caller, bool, error) {
	return s.resolve(asked, func(*store.Tx) (user, bool, error) {
		return user{Name: workspace.Owner.User, Superadmin: true}, true, nil
	})
}

func (s *Service) resolve(asked string, who func(*store.Tx) (user, bool, error)) (caller workspace.Caller, known bool, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		u, found, err := who(tx)
		if known = found && !u.Disabled; known {
			caller, err = rightsOf(tx, u, asked)
		}
		return err
	})
	if err != nil || !caller.InFork() {
		return caller, known, err
	}
	if exists, err := s.workspaces.HasFork(caller.Workspace); !exists {
		return caller.Outside(), known, err
	}
	// A fork has copies of the data files, but shares the mounts.
	for i := range caller.Mounts {
		caller.Mounts[i].ReadOnly = true
	}
	return caller, known, nil
}

// callerOf is the workspace's Directory.
func (s *Service) callerOf(name, id string) (workspace.Caller, error) {
	caller, known, err := s.ByName(name, id)
	if err == nil && (!known || id == "" || caller.Workspace != id) {
		return workspace.Caller{}, workspace.Refuse(workspace.Forbidden, "%s is disabled, or is not a member of the workspace %q.", name, id)
	}
	return caller, err
}

func rightsOf(tx *store.Tx, u user, asked string) (workspace.Caller, error) {
	caller := workspace.Caller{User: u.Name, Superadmin: u.Superadmin, Workspace: asked}
	if asked == "" {
		open, err := membershipsOf(tx, u)
		if len(open) == 0 {
			return caller, err
		}
		caller.Workspace = open[0].ID
	}
	place, found, err := workspaces.Get(tx, store.Key(caller.Root()))
	if found {
		caller.Role, err = roleIn(tx, place, u)
	}
	if caller.Role == "" || err != nil {
		return caller.Outside(), err
	}
	caller.Mounts = place.Mounts
	if caller.Groups, err = groupsOf(tx, place.ID, u.Name); err != nil || caller.Role == workspace.Admin {
		return caller, err
	}
	restricted, err := folders.List(tx, store.Key(place.ID))
	caller.Folders = make(map[string]workspace.Level, len(restricted))
	for _, folder := range restricted {
		caller.Folders[folder.Path] = folder.levelOf(caller)
	}
	return caller, err
}

// roleIn is empty for a user who may not enter.
func roleIn(tx *store.Tx, place Workspace, u user) (workspace.Role, error) {
	switch {
	case place.Archived:
		return "", nil
	case u.Superadmin:
		return workspace.Admin, nil
	}
	membership, _, err := members.Get(tx, store.KeyOf(place.ID, u.Name))
	return membership.Role, err
}

// Membership is a workspace that a user may enter.
type Membership struct {
	ID   string         `json:"id"`
	Name string         `json:"name"`
	Role workspace.Role `json:"role" enum:"admin,developer,operator"`
}

// membershipsOf lists the oldest workspace first, so that adding one moves nobody's requests.
func membershipsOf(tx *store.Tx, u user) ([]Membership, error) {
	all, err := workspaces.List(tx, "")
	slices.SortStableFunc(all, func(a, b Workspace) int { return a.Created.Compare(b.Created) })
	open := []Membership{}
	for _, place := range all {
		if role, err := roleIn(tx, place, u); err != nil {
			return nil, err
		} else if role != "" {
			open = append(open, Membership{place.ID, place.Name, role})
		}
	}
	return open, err
}

// Session is who is signed in, and what they may do.
type Session struct {
	workspace.Caller
	Permissions []workspace.Permission `json:"permissions" enum:"view,run,edit,data,administer,superadminister,account"`
	Workspaces  []Membership           `json:"workspaces"`
	Account     User                   `json:"account"`
}

// Session describes a caller. A token or a script is shown only the workspace that it is for.
func (s *Service) Session(caller workspace.Caller) (Session, error) {
	return read(s, func(tx *store.Tx) (Session, error) {
		u, err := getUser(tx, caller.User)
		if err != nil {
			return Session{}, err
		}
		open, err := membershipsOf(tx, u)
		if caller.Need(workspace.ManageAccount) != nil {
			open = slices.DeleteFunc(open, func(m Membership) bool { return m.ID != caller.Root() })
		}
		return Session{Caller: caller, Permissions: caller.Permissions(), Workspaces: open, Account: u.shown()}, err
	})
}
