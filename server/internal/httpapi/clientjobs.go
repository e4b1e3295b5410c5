package httpapi

import (
	"context"
	"encoding/json"
	"net/http"

	"headrace/server/internal/jobs"
	"headrace/server/internal/workspace"
)

// JobRef is the part of a client's request that names a run or one of its steps.
type JobRef struct {
	ClientRef
	Job string `path:"job"`
}

type (
	jobRequest[T any] struct {
		JobRef
		Body T
	}
	jobsRequest struct {
		ClientRef
		Path    string `query:"script_path_exact"`
		Running bool   `query:"running"`
	}
	cancelReason struct {
		Reason string `json:"reason,omitempty" maxLength:"1000"`
	}
	jobProgress struct {
		_       struct{} `additionalProperties:"true"`
		Percent float64  `json:"percent"`
	}
	userStateRequest struct {
		JobRef
		Key string `path:"key"`
	}
	userStateChange struct {
		JobRef
		Key  string          `path:"key"`
		Body json.RawMessage `required:"false"`
	}
	resumeURLsRequest struct {
		JobRef
		Nonce    string `path:"nonce" maxLength:"100"`
		Approver string `query:"approver" maxLength:"200"`
	}
	clientUser struct {
		Username string `json:"username"`
		Email    string `json:"email" doc:"The user's name, again."`
	}
)

func (s *server) clientJobRoutes() {
	clientRoute(s, clientOperation("clientGetJob", http.MethodGet, "jobs_u/get/{job}", "Get a run or a step", mayView),
		func(_ context.Context, c jobs.Client, in *JobRef) (jobs.Job, error) { return c.Job(in.Job) })
	clientRoute(s, clientOperation("clientListJobs", http.MethodGet, "jobs/list", "List the latest runs", mayView),
		func(_ context.Context, c jobs.Client, in *jobsRequest) ([]jobs.Job, error) {
			return c.Jobs(in.Path, in.Running)
		})
	clientRoute(s, clientOperation("clientGetRoot", http.MethodGet, "jobs_u/get_root_job_id/{job}", "Get the run that a step is of", mayView),
		func(_ context.Context, c jobs.Client, in *JobRef) (string, error) { return c.Root(in.Job) })
	clientRoute(s, clientOperation("clientCancelJob", http.MethodPost, "jobs_u/queue/cancel/{job}", "Cancel a run", mayRun),
		func(ctx context.Context, c jobs.Client, in *jobRequest[cancelReason]) (plainText, error) {
			return plainText(in.Job), c.Cancel(ctx, in.Job, in.Body.Reason)
		})
	clientRoute(s, clientOperation("clientSetProgress", http.MethodPost, "job_metrics/set_progress/{job}", "Report a run's progress", mayRun),
		func(_ context.Context, c jobs.Client, in *jobRequest[jobProgress]) (any, error) {
			return nil, c.SetProgress(in.Job, in.Body.Percent)
		})
	clientRoute(s, clientOperation("clientGetProgress", http.MethodGet, "job_metrics/get_progress/{job}", "Get a run's progress", mayView),
		func(_ context.Context, c jobs.Client, in *JobRef) (any, error) { return c.Progress(in.Job) })
	clientRoute(s, clientOperation("clientGetUserState", http.MethodGet, "jobs/flow/user_states/{job}/{key...}", "Get a value that a workflow's steps share", mayView),
		func(_ context.Context, c jobs.Client, in *userStateRequest) (json.RawMessage, error) {
			return c.UserState(in.Job, in.Key)
		})
	clientRoute(s, clientOperation("clientSetUserState", http.MethodPost, "jobs/flow/user_states/{job}/{key...}", "Set a value that a workflow's steps share", mayRun),
		func(_ context.Context, c jobs.Client, in *userStateChange) (plainText, error) {
			return saved, c.SetUserState(in.Job, in.Key, in.Body)
		})
	clientRoute(s, clientOperation("clientGetResumeURLs", http.MethodGet, "jobs/resume_urls/{job}/{nonce}", "Get the links that answer a step's approval", mayRun),
		func(_ context.Context, c jobs.Client, in *resumeURLsRequest) (jobs.ResumeURLs, error) {
			return c.ResumeURLs(in.Job, in.Nonce, in.Approver)
		})
	route(s, withoutData(operation("clientWhoAmI", http.MethodGet, "/api/users/whoami", "Say whom a token acts for", mayView, hidden)),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (clientUser, error) {
			return clientUser{caller.User, caller.User}, nil
		})
}
