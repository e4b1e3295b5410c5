package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/accounts"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// UserRef is the part of a request that names a user.
type UserRef struct {
	User string `path:"user"`
}

// GroupRef is the part of a request that names a group.
type GroupRef struct {
	Group string `path:"group"`
}

type (
	memberList struct {
		Members []accounts.Member `json:"members"`
		Next    string            `json:"next,omitempty"`
	}
	roleChoice struct {
		Role workspace.Role `json:"role" enum:"admin,developer,operator"`
	}
	roleRequest struct {
		UserRef
		Body roleChoice
	}
	invitationList struct {
		Invitations []accounts.Invitation `json:"invitations"`
		Next        string                `json:"next,omitempty"`
	}
	invitationRef struct {
		Invitation string `path:"invitation" doc:"The invitation's id."`
	}
	groupList struct {
		Groups []accounts.Group `json:"groups"`
		Next   string           `json:"next,omitempty"`
	}
	groupMembers struct {
		Members []string `json:"members" maxItems:"10000"`
	}
	groupRequest struct {
		GroupRef
		Body groupMembers
	}
	restrictedList struct {
		Folders []accounts.RestrictedFolder `json:"folders"`
		Next    string                      `json:"next,omitempty"`
	}
	restrictedRef struct {
		Path string `query:"path" required:"true"`
	}
)

func (s *server) memberRoutes() {
	const memberPath = "/api/members/{user}"
	route(s, operation("listMembers", http.MethodGet, "/api/members", "List the workspace's members", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *store.Paging) (list memberList, err error) {
			list.Members, list.Next, err = s.Accounts.Members(caller, *in)
			return list, err
		})
	action(s, operation("setRole", http.MethodPut, memberPath, "Change a member's role; a superadmin can add any user so", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *roleRequest) error {
			return s.Accounts.SetRole(caller, in.User, in.Body.Role)
		})
	action(s, operation("removeMember", http.MethodDelete, memberPath, "Remove a member, with their grants and tokens", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *UserRef) error {
			return s.Accounts.RemoveMember(caller, in.User)
		})
	route(s, operation("startReset", http.MethodPost, memberPath+"/reset", "Make a link that sets a member's password; a superadmin can for any user", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *UserRef) (accounts.SecretLink, error) {
			return s.Accounts.StartReset(caller, in.User)
		})

	route(s, operation("listInvitations", http.MethodGet, "/api/invitations", "List the invitations that wait", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *store.Paging) (list invitationList, err error) {
			list.Invitations, list.Next, err = s.Accounts.Invitations(caller, *in)
			return list, err
		})
	route(s, operation("invite", http.MethodPost, "/api/invitations", "Make a link that lets one person in", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *body[accounts.NewInvitation]) (accounts.SecretLink, error) {
			return s.Accounts.Invite(caller, in.Body)
		})
	action(s, operation("withdrawInvitation", http.MethodDelete, "/api/invitations/{invitation}", "Withdraw an invitation", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *invitationRef) error {
			return s.Accounts.Withdraw(caller, in.Invitation)
		})

	route(s, operation("listAuditLog", http.MethodGet, "/api/audit", "Read the workspace's audit log, the latest entry first", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *workspace.AuditQuery) (workspace.AuditPage, error) {
			return s.Workspace.AuditLog(caller, *in)
		})
}

func (s *server) grantRoutes() {
	const groupPath = "/api/groups/{group}"
	route(s, operation("listGroups", http.MethodGet, "/api/groups", "List the workspace's groups", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *store.Paging) (list groupList, err error) {
			list.Groups, list.Next, err = s.Accounts.Groups(caller, *in)
			return list, err
		})
	action(s, operation("setGroup", http.MethodPut, groupPath, "Make a group, or replace its members", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *groupRequest) error {
			return s.Accounts.SetGroup(caller, accounts.Group{Name: in.Group, Members: in.Body.Members})
		})
	action(s, operation("deleteGroup", http.MethodDelete, groupPath, "Delete a group, with its grants", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *GroupRef) error {
			return s.Accounts.DeleteGroup(caller, in.Group)
		})

	route(s, operation("listGrants", http.MethodGet, "/api/grants", "List the restricted folders with their grants", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *store.Paging) (list restrictedList, err error) {
			list.Folders, list.Next, err = s.Accounts.Folders(caller, *in)
			return list, err
		})
	action(s, operation("setGrants", http.MethodPut, "/api/grants", "Restrict a folder, or replace its grants", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *body[accounts.RestrictedFolder]) error {
			return s.Accounts.SetFolder(caller, in.Body)
		})
	action(s, operation("liftGrants", http.MethodDelete, "/api/grants", "End a folder's restriction", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *restrictedRef) error {
			return s.Accounts.LiftFolder(caller, in.Path)
		})
}
