package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/export"
	"headrace/server/internal/workspace"
)

type exportTargets struct {
	Targets []export.Target `json:"targets"`
}

func (s *server) movingRoutes() {
	route(s, operation("importFlow", http.MethodPost, "/api/imports/flowfile", "Make a pipeline of a flow that Flowfile saved", mayEdit, authors),
		func(ctx context.Context, caller workspace.Caller, in *body[workspace.FlowImport]) (workspace.ImportedFlow, error) {
			return s.Workspace.ImportFlow(ctx, caller, in.Body)
		})
	route(s, operation("listExportTargets", http.MethodGet, "/api/exports", "List the languages that a pipeline exports to", mayView, showsStructure),
		func(context.Context, workspace.Caller, *struct{}) (exportTargets, error) {
			return exportTargets{export.Targets()}, nil
		})
	route(s, operation("exportPipeline", http.MethodPost, pipelinePath+"/export", "Write a pipeline as code that runs without Headrace", mayEdit, showsData),
		func(ctx context.Context, caller workspace.Caller, in *pipelineRequest[workspace.CodeRequest]) (workspace.ExportedCode, error) {
			return s.Workspace.ExportCode(ctx, caller, in.Pipeline, in.Body)
		})
}
