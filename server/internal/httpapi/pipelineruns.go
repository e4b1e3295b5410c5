package httpapi

import (
	"cmp"
	"context"
	"net/http"
	"path"

	"headrace/server/internal/workspace"
)

const runPath = pipelinePath + "/runs/{run}"

// RunRef is the part of a request that names a run.
type RunRef struct {
	PipelineRef
	Run string `path:"run"`
}

type (
	runList struct {
		Runs []workspace.Run `json:"runs"`
	}
	runsRequest struct {
		PipelineRef
		Limit int `query:"limit" minimum:"1" maximum:"100" default:"20"`
	}
	rowsRequest struct {
		RunRef
		workspace.View
	}
	exportRequest struct {
		RunRef
		Format string `query:"format" enum:"csv,xlsx,parquet" default:"csv"`
	}
)

func (s *server) pipelineRunRoutes() {
	route(s, operation("startRun", http.MethodPost, pipelinePath+"/runs", "Start a run of the saved pipeline", mayRun, showsData),
		func(_ context.Context, caller workspace.Caller, in *pipelineRequest[*workspace.NewRun]) (workspace.Run, error) {
			return s.Workspace.StartRun(caller, in.Pipeline, *cmp.Or(in.Body, &workspace.NewRun{}))
		})
	route(s, operation("listRuns", http.MethodGet, pipelinePath+"/runs", "List a pipeline's runs, the latest first", mayView, showsData),
		func(_ context.Context, caller workspace.Caller, in *runsRequest) (runList, error) {
			list, err := s.Workspace.Runs(caller, in.Pipeline, in.Limit)
			return runList{list}, err
		})
	route(s, operation("getRun", http.MethodGet, runPath, "Get a run", mayView, showsData),
		func(_ context.Context, caller workspace.Caller, in *RunRef) (workspace.Run, error) {
			return s.Workspace.Run(caller, in.Pipeline, in.Run)
		})
	route(s, operation("cancelRun", http.MethodPost, runPath+"/cancel", "Stop a run", mayRun, showsData),
		func(ctx context.Context, caller workspace.Caller, in *RunRef) (workspace.Run, error) {
			return s.Workspace.CancelRun(ctx, caller, in.Pipeline, in.Run)
		})
	route(s, operation("getRows", http.MethodGet, runPath+"/rows", "Get rows of a run's result", mayView, showsData),
		func(ctx context.Context, caller workspace.Caller, in *rowsRequest) (*workspace.Page, error) {
			return s.Workspace.ResultPage(ctx, caller, in.Pipeline, in.Run, in.View)
		})
	route(s, operation("getReport", http.MethodGet, runPath+"/report", "Get the status, rows and time of a run's steps", mayView, showsData),
		func(_ context.Context, caller workspace.Caller, in *RunRef) (workspace.Report, error) {
			return s.Workspace.Report(caller, in.Pipeline, in.Run)
		})
	route(s, operation("completeReport", http.MethodPost, runPath+"/report", "Count the rows that a run's report lacks", mayRun, showsData),
		func(ctx context.Context, caller workspace.Caller, in *RunRef) (workspace.Report, error) {
			return s.Workspace.CompleteReport(ctx, caller, in.Pipeline, in.Run)
		})
	stream(s, download(operation("downloadResult", http.MethodGet, runPath+"/download", "Download a run's whole result", mayView, hidden)), s.downloadResult)
}

func (s *server) downloadResult(w http.ResponseWriter, r *http.Request, caller workspace.Caller, in *exportRequest) error {
	item, err := s.Workspace.Get(caller, in.Pipeline)
	if err != nil {
		return err
	}
	file := &attachment{w: w, name: path.Base(item.Path) + "." + in.Format}
	return file.end(s.Workspace.ExportResult(r.Context(), caller, in.Pipeline, in.Run, in.Format, file))
}
