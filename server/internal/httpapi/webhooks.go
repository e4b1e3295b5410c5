package httpapi

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"headrace/server/internal/jobs"
	"headrace/server/internal/schedule"
	"headrace/server/internal/workspace"
)

// longestAnswer is how long a synchronous caller waits. The run goes on after that.
const longestAnswer = 15 * time.Minute

// CallOptions are what a request to run something may add.
type CallOptions struct {
	Token            string `query:"token" doc:"A webhook's token, for a sender that cannot set the Authorization header."`
	Payload          string `query:"payload" doc:"The body in URL-safe base64, for a GET."`
	Parent           string `query:"parent_job" doc:"From a run: the new run is cancelled with it."`
	Delay            int    `query:"scheduled_in_secs" minimum:"0" maximum:"31536000"`
	SkipPreprocessor bool   `query:"skip_preprocessor"`
}

type (
	callRequest struct {
		PathRef
		CallOptions
	}
	resultRequest struct {
		JobRef
		Token string `query:"token" doc:"The token of the webhook that started the run."`
	}
	hookRequest struct {
		ClientRef
		ItemRef
		Token string `query:"token" doc:"The webhook's token, for a sender that cannot set the Authorization header."`
	}
)

var errBadHookToken = refuse(http.StatusUnauthorized, "That is not this webhook's token; it may have been revoked.")

// These routes take a webhook's token too, so they are public and admit a user themselves.
func (s *server) webhookRoutes() {
	for _, target := range []struct {
		name, segment string
		kind          workspace.Kind
	}{{"Script", "p", workspace.ScriptKind}, {"Hash", "h", ""}, {"Workflow", "f", workspace.WorkflowKind}, {"Pipeline", "pipeline", workspace.PipelineKind}} {
		what := "a deployed " + cmp.Or(string(target.kind), "version of a script")
		add := func(id, method, verb, summary string, sync bool) {
			stream(s, takesAnyBody(clientOperation(id+target.name, method, "jobs/"+verb+"/"+target.segment+"/{path...}", summary, public)),
				func(w http.ResponseWriter, r *http.Request, _ workspace.Caller, in *callRequest) error {
					s.call(w, r, target.kind, sync, in)
					return nil
				})
		}
		add("clientRun", http.MethodPost, "run", "Start "+what+", and get the run's id", false)
		add("clientAwait", http.MethodPost, "run_wait_result", "Run "+what+", and get its result", true)
		add("clientFetch", http.MethodGet, "run_wait_result", "Run "+what+", and get its result", true)
	}
	stream(s, takesAnyBody(operation("fireWebhook", http.MethodPost, clientPath+"hooks/{item}", "Call a webhook", public, hidden)),
		func(w http.ResponseWriter, r *http.Request, _ workspace.Caller, in *hookRequest) error {
			hook, err := s.webhookOf(in.Workspace, cmp.Or(bearerOf(r), in.Token), func(hook schedule.Webhook) bool { return hook.ID == in.Item })
			if err == nil {
				err = s.fire(w, r, hook, hook.Sync, "")
			}
			return err
		})
	s.resultRoute("clientAwaitResult", "get_result_maybe/{job...}", "Get a run's result, if it has ended",
		func(job jobs.JobResult) (any, error) { return job, nil })
	s.resultRoute("clientGetResult", "get_result/{job}", "Get the result of a run that has ended", func(job jobs.JobResult) (any, error) {
		if !job.Completed {
			return nil, refuse(http.StatusNotFound, "That run has not ended yet.")
		}
		return job.Result, nil
	})
}

// resultRoute answers a user, or the token of the webhook that started the run.
func (s *server) resultRoute(id, path, summary string, answer func(jobs.JobResult) (any, error)) {
	stream(s, clientOperation(id, http.MethodGet, "jobs_u/completed/"+path, summary, public),
		func(w http.ResponseWriter, r *http.Request, _ workspace.Caller, in *resultRequest) error {
			var caller workspace.Caller
			var job jobs.JobResult
			var out any
			var admitted bool
			var err error
			if token := cmp.Or(bearerOf(r), in.Token); schedule.IsWebhookToken(token) {
				var hook schedule.Webhook
				hook, err = s.webhookOf(in.Workspace, token, func(hook schedule.Webhook) bool {
					run, err := s.Workspace.FindRun(hook.Owner, in.Job)
					return err == nil && run.Trigger.Type == workspace.ByWebhook && run.Trigger.Item == hook.ID
				})
				caller = hook.Owner
			} else if caller, admitted = s.admit(w, r, workspace.SeeData); !admitted {
				return nil
			}
			if err == nil {
				job, err = s.Jobs.Client(caller, bearerOf(r)).Result(r.Context(), in.Job)
			}
			if err == nil {
				out, err = answer(job)
			}
			answerClient(w, http.StatusOK, out, err)
			return nil
		})
}

func (s *server) webhookOf(space, token string, isMeant func(schedule.Webhook) bool) (schedule.Webhook, error) {
	hook, err := s.Schedule.Webhook(space, token)
	if errors.Is(err, schedule.ErrBadToken) || err == nil && !isMeant(hook) {
		err = errBadHookToken
	}
	return hook, err
}

func (s *server) call(w http.ResponseWriter, r *http.Request, kind workspace.Kind, sync bool, in *callRequest) {
	var err error
	if token := cmp.Or(bearerOf(r), in.Token); schedule.IsWebhookToken(token) {
		var hook schedule.Webhook
		hook, err = s.webhookOf(in.Workspace, token, func(hook schedule.Webhook) bool { return hook.Kind == kind && hook.Target == in.Path })
		if err == nil {
			err = s.fire(w, r, hook, sync, in.Payload)
		}
	} else if caller, admitted := s.admit(w, r, mayRun); admitted {
		err = s.callAs(w, r, caller, kind, sync, in)
	}
	if err != nil {
		answerClient(w, 0, nil, err)
	}
}

func (s *server) callAs(w http.ResponseWriter, r *http.Request, caller workspace.Caller, kind workspace.Kind, sync bool, in *callRequest) error {
	if r.Method == http.MethodGet && bearerOf(r) == "" {
		return refuse(http.StatusUnauthorized, "Following a link starts no run; send a token.")
	}
	if err := caller.Need(workspace.SeeData); sync && err != nil {
		return err
	}
	event, err := readEvent(w, r, in.Payload)
	if err != nil {
		return err
	}
	call := jobs.Call{Kind: kind, Path: in.Path, Event: event, SkipPreprocessor: in.SkipPreprocessor, Child: in.Parent != "" || sync, Delay: time.Duration(in.Delay) * time.Second}
	if kind == "" {
		call.Hash = in.Path
	}
	client := s.Jobs.Client(caller, bearerOf(r))
	order, err := client.Run(r.Context(), call)
	if err != nil {
		return err
	}
	return answerRun(w, r, client, order, sync)
}

func (s *server) fire(w http.ResponseWriter, r *http.Request, hook schedule.Webhook, sync bool, payload string) error {
	event, err := readEvent(w, r, payload)
	if err != nil {
		return err
	}
	order, err := s.Schedule.Fire(r.Context(), hook, event)
	if err != nil {
		return err
	}
	return answerRun(w, r, s.Jobs.Client(hook.Owner, ""), order, sync)
}

func answerRun(w http.ResponseWriter, r *http.Request, client jobs.Client, order *jobs.Order, sync bool) error {
	id := order.Run.ID
	w.Header().Set("Headrace-Run", id)
	if !sync {
		answerClient(w, http.StatusCreated, plainText(id), nil)
		return nil
	}
	ctx, stop := context.WithTimeout(r.Context(), longestAnswer)
	defer stop()
	run, answered, err := client.Answer(ctx, order)
	if err == nil && !answered {
		err = refuse(http.StatusGatewayTimeout, "Run %s has not ended yet. It goes on.", id)
	}
	if err != nil {
		return err
	}
	reply := jobs.ReplyOf(run)
	// A script may choose the type, so a browser must not take the answer for a page of this server.
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	w.Header().Set("Content-Type", reply.ContentType)
	w.WriteHeader(reply.Status)
	_, _ = w.Write(reply.Body) // fails only if the client has gone
	return nil
}
