package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/hub"
	"headrace/server/internal/workspace"
)

func (s *server) hubRoutes() {
	route(s, withoutData(operation("searchHub", http.MethodGet, "/api/hub", "Find scripts for a step, in the hub and the workspace; no model is asked", mayEdit, hidden)),
		func(ctx context.Context, caller workspace.Caller, in *hub.Query) (hub.Matches, error) {
			return s.Hub.Search(ctx, caller, *in)
		})
	route(s, withoutData(operation("getHubScript", http.MethodGet, "/api/hub/script", "Get the code of one of the hub's scripts", mayEdit, hidden)),
		func(ctx context.Context, caller workspace.Caller, in *hub.Ref) (hub.HubCode, error) {
			return s.Hub.Code(ctx, caller, in.Path)
		})
	route(s, operation("getHubSetting", http.MethodGet, "/api/hub/setting", "Get the folder or address of the workspace's added hub", mayAdminister, hidden),
		func(ctx context.Context, caller workspace.Caller, _ *struct{}) (hub.HubSetting, error) {
			return s.Hub.Setting(ctx, caller)
		})
	route(s, operation("setHubSetting", http.MethodPut, "/api/hub/setting", "Add a hub, or read it again; only a superadmin may name a folder", mayAdminister, hidden),
		func(ctx context.Context, caller workspace.Caller, in *body[hub.HubSetting]) (hub.HubSetting, error) {
			return s.Hub.Set(ctx, caller, in.Body.Location)
		})
}
