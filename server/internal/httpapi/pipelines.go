package httpapi

import (
	"cmp"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/plan"
)

const pipelinePath = "/api/pipelines/{pipeline}"

// PipelineRef is the part of a request that names a pipeline. huma reads only exported embedded types.
type PipelineRef struct {
	Pipeline string `path:"pipeline" doc:"The pipeline's id."`
}

// pipelineRequest is a request with a body about one pipeline.
type pipelineRequest[T any] struct {
	PipelineRef
	Body T
}

type (
	pipelineList struct {
		Pipelines []workspace.Summary `json:"pipelines"`
		Next      string              `json:"next,omitempty"`
	}
	newPipeline struct {
		Path  string       `json:"path,omitempty" doc:"Its name; a free one is picked if this is left out."`
		Files change.Files `json:"files,omitempty"`
	}
	newName struct {
		Path string `json:"path"`
	}
	factsRequest struct {
		Text string `json:"text" doc:"Any version of the pipeline's code, saved or not."`
	}
	factsResponse struct {
		Facts plan.Facts `json:"facts"`
	}
)

// onlyPipelines keeps other kinds of item, such as a variable, out of routes whose exposure is that of a pipeline.
func (s *server) onlyPipelines(exchange huma.Context, next func(huma.Context)) {
	if id := exchange.Param("pipeline"); id != "" {
		if err := s.Workspace.NeedKind(callerOf(exchange.Context()), id, workspace.PipelineKind); err != nil {
			_, w := humago.Unwrap(exchange)
			writeError(w, err)
			return
		}
	}
	next(exchange)
}

func (s *server) pipelineRoutes() {
	route(s, operation("listPipelines", http.MethodGet, "/api/pipelines", "List the pipelines", mayView, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *store.OptionalPaging) (pipelineList, error) {
			list, err := s.Workspace.List(caller, workspace.PipelineKind)
			list, next, pageErr := store.PageOf(list, *in, func(item workspace.Summary) string { return item.Path })
			return pipelineList{list, next}, cmp.Or(err, pageErr)
		})
	route(s, operation("createPipeline", http.MethodPost, "/api/pipelines", "Create a pipeline", mayEdit, authors),
		func(_ context.Context, caller workspace.Caller, in *body[newPipeline]) (workspace.Item, error) {
			return s.Workspace.Create(caller, workspace.PipelineKind, in.Body.Path, in.Body.Files)
		})
	route(s, operation("getPipeline", http.MethodGet, pipelinePath, "Get a pipeline", mayView, showsData),
		func(_ context.Context, caller workspace.Caller, in *PipelineRef) (workspace.Item, error) {
			return s.Workspace.Get(caller, in.Pipeline)
		})
	route(s, operation("renamePipeline", http.MethodPatch, pipelinePath, "Rename a pipeline", mayEdit, authors),
		func(_ context.Context, caller workspace.Caller, in *pipelineRequest[newName]) (workspace.Summary, error) {
			return s.Workspace.Rename(caller, in.Pipeline, in.Body.Path)
		})
	action(s, operation("deletePipeline", http.MethodDelete, pipelinePath, "Move a pipeline to the trash", mayEdit, deletes),
		func(_ context.Context, caller workspace.Caller, in *PipelineRef) error {
			return s.Workspace.Delete(caller, in.Pipeline)
		})
	route(s, operation("savePipeline", http.MethodPut, pipelinePath, "Edit a pipeline, merging if it has changed since the base", mayEdit, authors),
		func(ctx context.Context, caller workspace.Caller, in *pipelineRequest[workspace.Save]) (workspace.Item, error) {
			// An edit that has arrived is saved even if its tab has closed.
			return s.Workspace.Save(context.WithoutCancel(ctx), caller, in.Pipeline, in.Body)
		})
	route(s, operation("undo", http.MethodPost, pipelinePath+"/undo", "Undo the latest change", mayEdit, authors),
		func(_ context.Context, caller workspace.Caller, in *PipelineRef) (workspace.Item, error) {
			return s.Workspace.Undo(caller, in.Pipeline)
		})
	route(s, operation("redo", http.MethodPost, pipelinePath+"/redo", "Redo the change that was last undone", mayEdit, authors),
		func(_ context.Context, caller workspace.Caller, in *PipelineRef) (workspace.Item, error) {
			return s.Workspace.Redo(caller, in.Pipeline)
		})
	route(s, operation("findFacts", http.MethodPost, pipelinePath+"/facts", "Find out what checking a text needs to know of the data", mayEdit, hidden),
		func(ctx context.Context, caller workspace.Caller, in *pipelineRequest[factsRequest]) (factsResponse, error) {
			facts, err := s.Workspace.Facts(ctx, caller, in.Pipeline, in.Body.Text)
			return factsResponse{facts}, err
		})
	route(s, operation("preview", http.MethodPost, pipelinePath+"/preview", "Compute rows of one step, writing nothing", mayEdit, showsData),
		func(ctx context.Context, caller workspace.Caller, in *pipelineRequest[workspace.PreviewRequest]) (workspace.Preview, error) {
			return s.Workspace.Preview(ctx, caller, in.Pipeline, in.Body)
		})
}
