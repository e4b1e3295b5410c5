package workspace

import (
	"slices"
	"strings"

	"headrace/server/internal/store"
)

// Role is what a member may do in a workspace.
type Role string

// The roles.
const (
	Admin     Role = "admin"
	Developer Role = "developer"
	Operator  Role = "operator"
)

// Permission is what an act takes.
type Permission string

// The permissions.
const (
	ViewItems       Permission = "view"
	RunItems        Permission = "run"
	EditItems       Permission = "edit"
	Administer      Permission = "administer"
	Superadminister Permission = "superadminister"
)

var permissions = map[Role][]Permission{
	Admin:     {ViewItems, RunItems, EditItems, Administer},
	Developer: {ViewItems, RunItems, EditItems},
	Operator:  {ViewItems, RunItems},
}

// Level is a user's access to a folder.
type Level string

// The levels.
const (
	NoAccess Level = "none"
	Read     Level = "read"
	Write    Level = "write"
)

// Via says what acted for a user. It is empty when they did it themselves.
type Via string

// The ways.
const (
	ViaCopilot Via = "copilot"
	ViaMCP     Via = "mcp"
	ViaTrigger Via = "trigger"
	ViaScript  Via = "script"
)

// Caller is a user acting in a workspace, with the rights that they had when the request came.
type Caller struct {
	User       string `json:"user"`
	Workspace  string `json:"workspace"`
	Role       Role   `json:"role" enum:"admin,developer,operator"`
	Superadmin bool   `json:"superadmin"`
	// Folders has the user's level in each folder that has grants. Other folders are open to all members.
	Folders map[string]Level `json:"-"`
	// Scopes narrow what the role allows, for a token. Nil leaves it whole.
	Scopes []Permission `json:"-"`
	Via    Via          `json:"-"`
}

// Owner is whoever started the server.
var Owner = Caller{User: "admin", Workspace: "default", Role: Admin, Superadmin: true}

// Key returns a key under the caller's workspace.
func (c Caller) Key(parts ...string) store.Key {
	return store.KeyOf(append([]string{c.Workspace}, parts...)...)
}

// Through returns the caller with something else acting for them.
func (c Caller) Through(via Via) Caller {
	c.Via = via
	return c
}

// Need refuses a caller who lacks a permission.
func (c Caller) Need(permission Permission) error {
	switch {
	case !c.Superadmin && !slices.Contains(permissions[c.Role], permission):
		return Refuse(Forbidden, "Your role here, %s, does not allow that.", c.Role)
	case c.Scopes != nil && !slices.Contains(c.Scopes, permission):
		return Refuse(Forbidden, "This token lacks the scope %q.", permission)
	}
	return nil
}

// Permissions lists those that the caller has.
func (c Caller) Permissions() []Permission {
	all := append(slices.Clone(permissions[Admin]), Superadminister)
	return slices.DeleteFunc(all, func(permission Permission) bool { return c.Need(permission) != nil })
}

// Reads reports whether the caller may see, and so run or use, what is at a path.
func (c Caller) Reads(path string) bool { return c.level(path) != NoAccess }

// Writes reports whether the caller may change what is at a path.
func (c Caller) Writes(path string) bool { return c.NeedWrite(path) == nil }

// NeedWrite refuses a caller who may not change what is at a path.
func (c Caller) NeedWrite(path string) error {
	if err := c.Need(EditItems); err != nil || c.level(path) == Write {
		return err
	}
	return Refuse(Forbidden, "You have no write access to the folder of %q.", path)
}

// userFolders holds a private folder for each user.
const userFolders = "u"

// level is decided by the nearest folder that has grants.
func (c Caller) level(path string) Level {
	if c.Superadmin || c.Role == Admin {
		return Write
	}
	for end := strings.LastIndexByte(path, '/'); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		folder := path[:end]
		if folder == userFolders+"/"+c.User {
			return Write
		}
		if level, granted := c.Folders[folder]; granted {
			return level
		}
		if parent, user, _ := strings.Cut(folder, "/"); parent == userFolders && user != "" && !strings.Contains(user, "/") {
			return NoAccess
		}
	}
	return Write
}

// Directory returns a user's rights in a workspace as they are now, or refuses one who has none.
type Directory func(user, workspace string) (Caller, error)

// SetDirectory must be called before the service is used. Without one, Owner is the only user.
func (s *Service) SetDirectory(directory Directory) { s.directory = directory }

// CallerOf serves what acts later for a user, such as a schedule or a resumed run.
func (s *Service) CallerOf(user, workspace string) (Caller, error) {
	return s.directory(user, workspace)
}

func ownerOnly(user, workspace string) (Caller, error) {
	if user != Owner.User || workspace != Owner.Workspace {
		return Caller{}, Refuse(Forbidden, "%s is not a member of the workspace %q.", user, workspace)
	}
	return Owner, nil
}
