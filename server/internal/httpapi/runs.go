package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"headrace/server/internal/jobs"
	"headrace/server/internal/store"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

const (
	anyRunPath = "/api/runs/{run}"
	// longPoll is below the time after which proxies usually hang up.
	longPoll = 25 * time.Second
)

// AnyRunRef is the part of a request that names a run of any item.
type AnyRunRef struct {
	Run string `path:"run"`
}

type (
	awaitedRun struct {
		AnyRunRef
		Wait bool `query:"wait" doc:"Waits up to 25 seconds for the run to end."`
	}
	runRequest[T any] struct {
		AnyRunRef
		Body T
	}
	retryChoice struct {
		Version string `json:"version" enum:"original,current" doc:"The version that failed, or the item as it is now."`
	}
	stepsRequest struct {
		AnyRunRef
		jobs.StepFilter
	}
	stepRequest struct {
		AnyRunRef
		Key string `query:"key" required:"true"`
	}
	logRequest struct {
		AnyRunRef
		jobs.LogRequest
	}
	codeFiles struct {
		Files change.Files `json:"files"`
	}
	approvalsRequest struct {
		store.Paging
		Run string `query:"run" doc:"Lists only those of this run."`
	}
	stepVerdict struct {
		Key string `json:"key" doc:"The step's place in the run."`
		jobs.Verdict
	}
	inputsRequest struct {
		ItemRef
		Deployed bool `query:"deployed" doc:"Of the deployed version, even if there is a draft."`
	}
	stateRequest struct {
		ItemRef
		Trigger string `query:"trigger" doc:"The id of a schedule or webhook, to forget only what its runs have kept."`
	}
	inputSchema struct {
		Schema json.RawMessage `json:"schema"`
	}
)

func (s *server) runRoutes() {
	route(s, operation("runItem", http.MethodPost, "/api/runs", "Start a run of a pipeline, script or workflow", mayRun, showsStructure),
		func(ctx context.Context, caller workspace.Caller, in *body[jobs.Request]) (workspace.Run, error) {
			return s.Jobs.Start(ctx, caller, in.Body)
		})
	route(s, operation("searchRuns", http.MethodGet, "/api/runs", "List runs of every kind, the latest first", mayView, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *workspace.RunFilter) (workspace.RunPage, error) {
			return s.Workspace.SearchRuns(caller, *in)
		})
	route(s, operation("findRun", http.MethodGet, anyRunPath, "Get a run with its inputs and its result or error", mayView, showsData),
		func(ctx context.Context, caller workspace.Caller, in *awaitedRun) (workspace.Run, error) {
			if !in.Wait {
				return s.Workspace.FindRun(caller, in.Run)
			}
			ctx, stop := context.WithTimeout(ctx, longPoll)
			defer stop()
			return s.Workspace.AwaitRun(ctx, caller, in.Run)
		})
	route(s, operation("stopRun", http.MethodPost, anyRunPath+"/cancel", "Cancel a run and the runs that it started", mayRun, showsData),
		func(ctx context.Context, caller workspace.Caller, in *AnyRunRef) (workspace.Run, error) {
			return s.Jobs.Cancel(context.WithoutCancel(ctx), caller, in.Run, "")
		})
	route(s, operation("retryRun", http.MethodPost, anyRunPath+"/retry", "Retry a run, a workflow's from its failed step", mayRun, showsData),
		func(_ context.Context, caller workspace.Caller, in *runRequest[*retryChoice]) (workspace.Run, error) {
			return s.Jobs.Retry(caller, in.Run, cmp.Or(in.Body, &retryChoice{jobs.Current}).Version)
		})
	route(s, operation("listRunSteps", http.MethodGet, anyRunPath+"/steps", "List the status and times of a workflow's steps", mayView, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *stepsRequest) (jobs.StepPage, error) {
			return s.Jobs.Steps(caller, in.Run, in.StepFilter)
		})
	route(s, operation("getRunStep", http.MethodGet, anyRunPath+"/step", "Get a step's arguments and result", mayView, showsData),
		func(_ context.Context, caller workspace.Caller, in *stepRequest) (workflow.StepDetail, error) {
			return s.Jobs.Step(caller, in.Run, in.Key)
		})
	route(s, operation("getRunLog", http.MethodGet, anyRunPath+"/log", "Get or follow the log of a script or a step", mayView, showsData),
		func(ctx context.Context, caller workspace.Caller, in *logRequest) (jobs.LogPart, error) {
			ctx, stop := context.WithTimeout(ctx, longPoll)
			defer stop()
			return s.Jobs.Log(ctx, caller, in.Run, in.LogRequest)
		})
	route(s, operation("getRunFiles", http.MethodGet, anyRunPath+"/files", "Get the code that a run ran", mayView, showsData),
		func(_ context.Context, caller workspace.Caller, in *AnyRunRef) (ran codeFiles, err error) {
			run, err := s.Workspace.FindRun(caller, in.Run)
			if err == nil {
				ran.Files, err = s.Workspace.RunFiles(caller, run)
			}
			return ran, err
		})

	route(s, operation("listApprovals", http.MethodGet, "/api/approvals", "List the approvals that runs are waiting for", mayView, showsData),
		func(_ context.Context, caller workspace.Caller, in *approvalsRequest) (jobs.ApprovalPage, error) {
			return s.Jobs.Approvals(caller, in.Run, in.Paging)
		})
	// An approval asks for a person, so it is not among the routes that a model can call.
	action(s, withoutData(operation("answerApproval", http.MethodPost, "/api/approvals/{run}", "Approve or reject a step", mayRun, hidden)),
		func(_ context.Context, caller workspace.Caller, in *runRequest[stepVerdict]) error {
			return s.Jobs.Decide(caller, in.Run, in.Body.Key, in.Body.Verdict)
		})
}

func (s *server) codeRoutes() {
	route(s, operation("listLanguages", http.MethodGet, "/api/scripts/languages", "List the script languages and their runtimes", mayView, showsStructure),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (jobs.Runtimes, error) {
			return s.Jobs.Runtimes(caller), nil
		})
	route(s, operation("getSignature", http.MethodPost, "/api/scripts/signature", "Read a script's parameters and find its mistakes", mayView, showsStructure),
		func(ctx context.Context, _ workspace.Caller, in *body[jobs.Code]) (jobs.ScriptSignature, error) {
			return s.Jobs.Signature(ctx, in.Body)
		})
	route(s, withoutData(operation("getWorkflowFacts", http.MethodPost, "/api/workflows/facts", "Find out what checking a workflow needs", mayView, hidden)),
		func(ctx context.Context, caller workspace.Caller, in *body[codeFiles]) (openflow.Facts, error) {
			return s.Jobs.WorkflowFacts(ctx, caller, in.Body.Files)
		})
	route(s, operation("getInputs", http.MethodGet, itemPath+"/inputs", "Get the JSON Schema of an item's inputs", mayView, showsStructure),
		func(ctx context.Context, caller workspace.Caller, in *inputsRequest) (inputSchema, error) {
			schema, err := s.Jobs.Inputs(ctx, caller, jobs.Request{Item: in.Item, Deployed: in.Deployed})
			return inputSchema{schema}, err
		})
	action(s, operation("clearState", http.MethodDelete, itemPath+"/state", "Forget the state that an item's runs have kept", mayEdit, deletes),
		func(_ context.Context, caller workspace.Caller, in *stateRequest) error {
			return s.Jobs.ClearState(caller, in.Item, in.Trigger)
		})
}
