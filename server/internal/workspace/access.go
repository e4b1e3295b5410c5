package workspace

import (
	"slices"
	"strings"
	"unicode"

	"headrace/server/internal/connect"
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
	// SeeData is for rows, results and logs. Every role has it, and a token may lack it.
	SeeData Permission = "data"
	// ManageAccount is for a user's own password and tokens, so nothing that acts for them has it.
	ManageAccount Permission = "account"
)

var permissions = map[Role][]Permission{
	Admin:     {ViewItems, SeeData, RunItems, EditItems, Administer},
	Developer: {ViewItems, SeeData, RunItems, EditItems},
	Operator:  {ViewItems, SeeData, RunItems},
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
	User       string          `json:"user"`
	Workspace  string          `json:"workspace" doc:"Empty if the user may not enter the one asked for, or is in none."`
	Role       Role            `json:"role,omitempty" enum:"admin,developer,operator"`
	Superadmin bool            `json:"superadmin"`
	Groups     []string        `json:"-"`
	Mounts     []connect.Mount `json:"-"`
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

// IsModel reports whether the answer goes to a model.
func (c Caller) IsModel() bool { return c.Via == ViaCopilot || c.Via == ViaMCP }

// Root returns the workspace whose members and grants apply: the caller's own, or a fork's parent.
func (c Caller) Root() string { return c.Parent().Workspace }

// Outside returns the user in no workspace, where they can only see to their account.
func (c Caller) Outside() Caller {
	return Caller{User: c.User, Superadmin: c.Superadmin, Scopes: c.Scopes, Via: c.Via}
}

// Need refuses a caller who lacks a permission.
func (c Caller) Need(permission Permission) error {
	switch {
	case permission == ManageAccount && c.User != "" && c.Scopes == nil && c.Via == "":
		return nil
	case permission == ManageAccount:
		return Refuse(Forbidden, "Only a user who has signed in can do that; a token cannot.")
	case c.Workspace == "":
		return Refuse(Forbidden, "There is no such workspace, or you may not enter it.")
	case permission == Superadminister && !c.Superadmin:
		return Refuse(Forbidden, "Only a superadmin can do that.")
	case permission != Superadminister && !slices.Contains(permissions[c.Role], permission):
		return Refuse(Forbidden, "Your role here, %s, does not allow that.", c.Role)
	case c.Via == ViaScript && (permission == Administer || permission == Superadminister):
		// Otherwise whoever wrote a script would become an admin when one ran it.
		return Refuse(Forbidden, "A script cannot administer, whoever runs it.")
	case c.Scopes != nil && !slices.Contains(c.Scopes, permission):
		return Refuse(Forbidden, "This token lacks the scope %q.", permission)
	}
	return nil
}

// Permissions returns all that the caller has.
func (c Caller) Permissions() []Permission {
	all := slices.Concat(permissions[Admin], []Permission{Superadminister, ManageAccount})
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
	if c.Workspace == "" {
		return NoAccess
	}
	if c.Role == Admin {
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

// CheckGrantable refuses a path that cannot be that of a folder with grants.
func CheckGrantable(folder string) error {
	parts := strings.Split(folder, "/")
	if parts[0] == userFolders {
		return Refuse(Invalid, "The folders under %s/ are each private to a user, and cannot be granted.", userFolders)
	}
	if strings.ContainsFunc(folder, unicode.IsControl) ||
		slices.ContainsFunc(parts, func(part string) bool { return strings.Trim(part, ".") == "" || part != strings.TrimSpace(part) }) {
		return Refuse(Invalid, "%q is not the path of a folder, such as f/finance.", folder)
	}
	return nil
}

// Directory returns a user's rights in a workspace as they are now, or refuses one who has none.
type Directory func(user, workspace string) (Caller, error)

// SetDirectory must be called before the service is used. Without one, Owner is the only user.
func (s *Service) SetDirectory(directory Directory) { s.directory = directory }

// CallerOf serves what acts later for a user, such as a schedule or a resumed run.
func (s *Service) CallerOf(user, workspace string) (Caller, error) {
	return s.directory(user, workspace)
}

// ShutOut reports whether a user is disabled, or may no longer enter a workspace.
func (s *Service) ShutOut(user, workspace string) bool {
	_, err := s.CallerOf(user, workspace)
	return isRefusal(err, Forbidden)
}

func ownerOnly(user, workspace string) (Caller, error) {
	if user != Owner.User || workspace != Owner.Workspace {
		return Caller{}, Refuse(Forbidden, "%s is not a member of the workspace %q.", user, workspace)
	}
	return Owner, nil
}
