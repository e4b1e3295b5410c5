package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/workspace"
)

type (
	versionsRequest struct {
		PipelineRef
		Before int64 `query:"before" minimum:"0" doc:"Lists the versions before this one; by default the latest."`
	}
	versionRef struct {
		PipelineRef
		Version int64 `path:"version" minimum:"1"`
	}
)

func (s *server) reviewRoutes() {
	route(s, operation("findEffect", http.MethodPost, pipelinePath+"/effect", "Try a change on the data, writing nothing", mayEdit, hidden),
		func(ctx context.Context, caller workspace.Caller, in *pipelineRequest[workspace.EffectRequest]) (workspace.Effect, error) {
			return s.Workspace.Effect(ctx, caller, in.Pipeline, in.Body)
		})
	route(s, operation("findWarnings", http.MethodPost, pipelinePath+"/warnings", "Look in the data for unmatched values, faulty joins and an empty result", mayEdit, hidden),
		func(ctx context.Context, caller workspace.Caller, in *pipelineRequest[workspace.Subject]) (workspace.Warnings, error) {
			return s.Workspace.Warnings(ctx, caller, in.Pipeline, in.Body)
		})
	route(s, operation("listVersions", http.MethodGet, pipelinePath+"/versions", "List a pipeline's saved versions, the latest first", mayView, showsData),
		func(_ context.Context, caller workspace.Caller, in *versionsRequest) (workspace.History, error) {
			return s.Workspace.Versions(caller, in.Pipeline, in.Before)
		})
	route(s, operation("getVersion", http.MethodGet, pipelinePath+"/versions/{version}", "Get a saved version; saving its files restores it", mayView, showsData),
		func(_ context.Context, caller workspace.Caller, in *versionRef) (workspace.Version, error) {
			return s.Workspace.Version(caller, in.Pipeline, in.Version)
		})
}
