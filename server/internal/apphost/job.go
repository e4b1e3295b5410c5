package apphost

import (
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"strings"

	"headrace/server/internal/jobs"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// claim says who may have a run's result through an app. Strangers have no name, so the secret is what parts them.
type claim struct {
	App     string `json:"app"`
	Visitor string `json:"visitor,omitempty"`
	Secret  string `json:"secret"`
	Owner   string `json:"owner"`
}

var claims = store.Bucket[claim]("app_jobs") // by run

var errNoJob = workspace.Refuse(workspace.NotFound, "This app started no such job for you.")

// streamMark starts a line of a script's log that is meant for the page, as in Windmill. The page gets no other.
const streamMark = "WM_STREAM: "

// JobRequest says how to follow a job.
type JobRequest struct {
	Job    string `path:"job" maxLength:"100"`
	Wait   bool   `query:"wait" doc:"Waits up to 25 seconds for the end or, with stream, for more text."`
	Stream bool   `query:"stream" doc:"Adds what a script has streamed since offset."`
	Offset int64  `query:"offset" minimum:"0"`
}

// AppJob is as much of a run as a page may know: no argument, log or stack.
type AppJob struct {
	ID        string          `json:"id"`
	Status    runner.Status   `json:"status" enum:"queued,running,waiting,succeeded,failed,cancelled,interrupted,skipped"`
	Completed bool            `json:"completed"`
	Success   bool            `json:"success"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     *AppJobError    `json:"error,omitempty"`
	Stream    string          `json:"new_result_stream,omitempty"`
	Offset    int64           `json:"stream_offset,omitempty"`
}

// AppJobError is why a job did not succeed.
type AppJobError struct {
	Name    string `json:"name"`
	Message string `json:"message"`
}

// Job returns a job that the visitor started through the app, while they may still use that app.
func (s *Service) Job(ctx context.Context, visitor Visitor, name string, request JobRequest) (AppJob, error) {
	app, _, err := s.lookUp(visitor.caller.Workspace, name)
	if err != nil {
		return AppJob{}, err
	}
	id, secret, _ := strings.Cut(request.Job, "-")
	var held claim
	err = s.Store.View(func(tx *store.Tx) (err error) {
		held, _, err = claims.Get(tx, store.Key(id))
		return err
	})
	if err != nil || held.App != app || held.Visitor != visitor.caller.User || subtle.ConstantTimeCompare([]byte(secret), []byte(held.Secret)) != 1 {
		return AppJob{}, cmp.Or(err, error(errNoJob))
	}
	// Whoever it ran as may read it anyway, and the app need not be deployed.
	owner := visitor.caller
	if held.Owner != owner.User {
		if _, _, err = s.find(visitor, app); err == nil {
			owner, err = s.Workspace.CallerOf(held.Owner, owner.Workspace)
		}
	}
	if err != nil {
		return AppJob{}, err
	}
	return s.follow(ctx, owner, id, request)
}

func (s *Service) follow(ctx context.Context, owner workspace.Caller, id string, request JobRequest) (AppJob, error) {
	job, drained := AppJob{ID: request.Job}, true
	if request.Stream {
		part, err := s.Jobs.Log(ctx, owner, id, jobs.LogRequest{Offset: request.Offset, Wait: request.Wait})
		if err != nil {
			return job, err
		}
		job.Stream, job.Offset = streamed(part)
		drained = part.Ended
	} else if request.Wait {
		if _, err := s.Workspace.AwaitRun(ctx, owner, id); err != nil {
			return job, err
		}
	}
	run, err := s.Workspace.FindRun(owner, id)
	if job.Status, job.Completed = run.Status, drained && workspace.Ended(run.Status); err != nil || !job.Completed {
		return job, err
	}
	switch value, ok := jobs.Outcome(run); {
	case !ok:
		failure := jobs.FailureOf(run)
		job.Error = &AppJobError{failure.Name, failure.Message}
	case run.Result != nil && run.Result.Rows > runner.MaxValueRows && len(run.Written) == 0: // one that writes has done its job
		job.Error = &AppJobError{"TooManyRows", fmt.Sprintf("The pipeline gave %d rows, and an app gets at most %d; filter or group them in the pipeline.", run.Result.Rows, runner.MaxValueRows)}
	case run.Result != nil:
		job.Success, job.Result = true, withNumbers(value, run.Result.Columns)
	default:
		job.Success, job.Result = true, value
	}
	return job, nil
}

// streamed returns the text that a part of a log has for the page, and where to read on. A line that is
// not all there is left for the next time, unless it is all that there is.
func streamed(part jobs.LogPart) (text string, offset int64) {
	whole := part.Text
	if end := strings.LastIndexByte(whole, '\n'); end >= 0 && !part.Ended {
		whole = whole[:end+1]
	}
	var out strings.Builder
	for line := range strings.Lines(whole) {
		if chunk, meant := strings.CutPrefix(line, streamMark); meant {
			out.WriteString(strings.ReplaceAll(strings.TrimSuffix(chunk, "\n"), `\n`, "\n"))
		}
	}
	return out.String(), part.Offset - int64(len(part.Text)-len(whole))
}
