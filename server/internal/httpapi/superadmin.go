package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/accounts"
	"headrace/server/internal/connect"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// WorkspaceRef names the workspace that a superadmin changes, which need not be the one that they are in.
type WorkspaceRef struct {
	ID string `path:"id"`
}

type (
	userList struct {
		Users []accounts.User `json:"users"`
		Next  string          `json:"next,omitempty"`
	}
	userRequest struct {
		UserRef
		Body accounts.UserPatch
	}
	workspaceList struct {
		Workspaces []accounts.Workspace `json:"workspaces"`
		Next       string               `json:"next,omitempty"`
	}
	workspaceRequest[T any] struct {
		WorkspaceRef
		Body T
	}
	mountRef struct {
		WorkspaceRef
		Name string `path:"name"`
	}
)

func (s *server) userRoutes() {
	route(s, operation("listUsers", http.MethodGet, "/api/users", "List the server's users", superadminOnly, hidden),
		func(_ context.Context, _ workspace.Caller, in *store.Paging) (list userList, err error) {
			list.Users, list.Next, err = s.Accounts.Users(*in)
			return list, err
		})
	route(s, operation("createUser", http.MethodPost, "/api/users", "Make an account, with no password or workspace yet", superadminOnly, hidden),
		func(_ context.Context, caller workspace.Caller, in *body[accounts.NewUser]) (accounts.User, error) {
			return s.Accounts.AddUser(caller, in.Body)
		})
	route(s, operation("changeUser", http.MethodPatch, "/api/users/{user}", "Disable, promote or change a user", superadminOnly, hidden),
		func(_ context.Context, caller workspace.Caller, in *userRequest) (accounts.User, error) {
			return s.Accounts.ChangeUser(caller, in.User, in.Body)
		})
	route(s, operation("listServerAuditLog", http.MethodGet, "/api/server/audit", "Read the log of sign-ins and of superadmins' acts, the latest entry first", superadminOnly, hidden),
		func(_ context.Context, caller workspace.Caller, in *workspace.AuditQuery) (workspace.AuditPage, error) {
			return s.Workspace.AuditLog(caller.OnServer(), *in)
		})
}

func (s *server) workspaceRoutes() {
	const workspacePath = "/api/workspaces/{id}"
	route(s, operation("listWorkspaces", http.MethodGet, "/api/workspaces", "List the server's workspaces with their mounts", superadminOnly, hidden),
		func(_ context.Context, _ workspace.Caller, in *store.Paging) (list workspaceList, err error) {
			list.Workspaces, list.Next, err = s.Accounts.Workspaces(*in)
			return list, err
		})
	route(s, operation("createWorkspace", http.MethodPost, "/api/workspaces", "Make an empty workspace", superadminOnly, hidden),
		func(_ context.Context, caller workspace.Caller, in *body[accounts.NewWorkspace]) (accounts.Workspace, error) {
			return s.Accounts.AddWorkspace(caller, in.Body)
		})
	route(s, operation("changeWorkspace", http.MethodPatch, workspacePath, "Rename, archive or restore a workspace", superadminOnly, hidden),
		func(_ context.Context, caller workspace.Caller, in *workspaceRequest[accounts.WorkspacePatch]) (accounts.Workspace, error) {
			return s.Accounts.ChangeWorkspace(caller, in.ID, in.Body)
		})
	route(s, operation("mount", http.MethodPost, workspacePath+"/mounts", "Show a folder of the server among a workspace's files", superadminOnly, hidden),
		func(_ context.Context, caller workspace.Caller, in *workspaceRequest[connect.Mount]) (accounts.Workspace, error) {
			return s.Accounts.Mount(caller, in.ID, in.Body)
		})
	route(s, operation("unmount", http.MethodDelete, workspacePath+"/mounts/{name}", "Remove a mount, and leave its folder as it is", superadminOnly, hidden),
		func(_ context.Context, caller workspace.Caller, in *mountRef) (accounts.Workspace, error) {
			return s.Accounts.Unmount(caller, in.ID, in.Name)
		})
}
