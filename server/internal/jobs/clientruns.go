package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"headrace/server/internal/runner"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
)

// Call is a request to run a deployed item.
type Call struct {
	Kind workspace.Kind
	// Path names the item, unless Hash names a version of a script.
	Path, Hash string
	Event      *Event
	// SkipPreprocessor takes the event's body as the inputs. A run's own calls always do.
	SkipPreprocessor bool
	// Child makes it a part of the calling run, with which it is cancelled.
	Child bool
	Delay time.Duration
}

// Run starts a run.
func (c Client) Run(ctx context.Context, call Call) (*Order, error) {
	request := Request{Kind: call.Kind, Path: call.Path, Inputs: call.Event.Body}
	if call.Hash != "" {
		release, err := library{space: c.s.space, caller: c.caller}.byHash(call.Hash)
		if err != nil {
			return nil, err
		}
		request.Item, request.Release = release.ID, release.Number
	}
	if c.x == nil && !call.SkipPreprocessor {
		request.Event = call.Event
	}
	order, err := c.s.Prepare(ctx, c.caller, request)
	if err != nil {
		return nil, err
	}
	if order.WantsRows = true; call.Delay > 0 {
		order.Run.Due = time.Now().Add(call.Delay)
	}
	if c.x != nil {
		order.Run.Trigger = workspace.RunTrigger{Type: workspace.ByRun, Path: c.x.run.Path, Viewer: c.x.run.Trigger.Viewer}
		if call.Child {
			order.Run.Parent = c.x.run.ID
		}
	}
	return order, c.s.Place(c.caller, order)
}

// Answer waits for a run that Run started.
func (c Client) Answer(ctx context.Context, order *Order) (run workspace.Run, answered bool, err error) {
	if err := c.await(order.Run.ID); err != nil {
		return run, false, err
	}
	return c.s.Answer(ctx, c.caller, order)
}

func (c Client) await(run string) error {
	if c.x == nil {
		return nil
	}
	return c.s.queue.await(c.x.run.ID, run)
}

// Job is a run, or a step of one, as the clients know it.
type Job struct {
	ID         string           `json:"id"`
	Type       string           `json:"type" enum:"QueuedJob,CompletedJob"`
	Workspace  string           `json:"workspace_id"`
	Parent     string           `json:"parent_job,omitempty"`
	Path       string           `json:"script_path"`
	Hash       string           `json:"script_hash,omitempty"`
	Kind       string           `json:"job_kind" enum:"script,flow,pipeline"`
	User       string           `json:"created_by"`
	Created    time.Time        `json:"created_at"`
	StartedAt  time.Time        `json:"started_at"`
	DurationMS int64            `json:"duration_ms"`
	Args       workspace.Inputs `json:"args"`
	Running    bool             `json:"running"`
	Cancelled  bool             `json:"canceled"`
	Skipped    bool             `json:"is_skipped"`
	JobResult
}

// JobResult is how far a job has come.
type JobResult struct {
	Started   bool            `json:"started"`
	Completed bool            `json:"completed"`
	Success   bool            `json:"success"`
	Result    json.RawMessage `json:"result"`
}

func (c Client) jobOf(run workspace.Run) Job {
	job := Job{
		ID: run.ID, Type: "QueuedJob", Workspace: c.caller.Workspace, Parent: run.Parent, Path: run.Path, Kind: string(run.Kind), User: run.Author,
		Created: run.Created, StartedAt: run.Started, DurationMS: int64(run.Seconds * 1000), Args: run.Inputs,
		Cancelled: run.Status == runner.Cancelled, Skipped: run.Status == workspace.Skipped,
	}
	switch {
	case run.Kind == workspace.WorkflowKind:
		job.Kind = "flow"
	case run.Kind == workspace.ScriptKind && run.Release > 0:
		job.Hash = hashOf(run.Item, run.Release)
	}
	job.Started, job.Completed = run.Status != workspace.Queued, workspace.Ended(run.Status)
	if job.Running = job.Started && !job.Completed; job.Completed {
		job.Type = "CompletedJob"
		job.Result, job.Success = Outcome(run)
	}
	return job
}

// find names the id in its refusal, since one client takes the text of a refusal to start a run for that run's id.
func (c Client) find(id string) (run workspace.Run, key string, err error) {
	runID, key := splitJobID(id)
	if run, err = c.s.space.FindRun(c.caller, runID); errors.Is(err, workspace.ErrNoRun) {
		err = workspace.Refuse(workspace.NotFound, "There is no such run: %s", id)
	}
	return run, key, err
}

// Job returns a job as it is now.
func (c Client) Job(id string) (Job, error) {
	run, key, err := c.find(id)
	if err != nil {
		return Job{}, err
	}
	if run.Status == workspace.Queued { // whoever asks may be waiting for it to start
		_ = c.await(run.ID) // which refuses only one who is known to wait
	}
	if key == "" {
		return c.jobOf(run), nil
	}
	step, err := c.s.Step(c.caller, run.ID, key)
	if err != nil { // a step's record can lag behind its start
		step.Status = workflow.Running
	}
	run.Parent, run.ID, run.Kind, run.Release, run.Inputs = run.ID, id, workspace.ScriptKind, 0, nil
	run.Status, run.Value, run.Started = runner.Running, step.Result, step.Started
	if step.Status.Finished() {
		run.Status = runner.Status(step.Status)
	}
	return c.jobOf(run), nil
}

// pollPatience is how long a client sleeps between two asks. Waiting as long here spares a short run that sleep.
const pollPatience = 500 * time.Millisecond

// Result returns how far a job has come, for a caller who waits for it.
func (c Client) Result(ctx context.Context, id string) (JobResult, error) {
	run, _, err := c.find(id)
	if err == nil && !workspace.Ended(run.Status) {
		if err = c.await(run.ID); err == nil {
			ctx, stop := context.WithTimeout(ctx, pollPatience)
			defer stop()
			_, err = c.s.space.AwaitRun(ctx, c.caller, run.ID)
		}
	}
	if err != nil {
		return JobResult{}, err
	}
	job, err := c.Job(id)
	return job.JobResult, err
}

// Jobs lists the latest runs at a path, or only those that have not ended.
func (c Client) Jobs(path string, unfinished bool) ([]Job, error) {
	filter := workspace.RunFilter{Path: path}
	if unfinished {
		filter.Status = workspace.UnfinishedStatuses()
	}
	page, err := c.s.space.SearchRuns(c.caller, filter)
	list := []Job{}
	for _, summary := range page.Runs {
		if path == "" || summary.Path == path {
			job := c.jobOf(workspace.Run{RunHead: summary.RunHead, Record: runner.Record{Status: summary.Status, Started: summary.Started, Seconds: summary.Seconds}})
			job.Result = nil
			list = append(list, job)
		}
	}
	return list, err
}

// Cancel stops a job's run.
func (c Client) Cancel(ctx context.Context, id, reason string) error {
	run, _, err := c.find(id)
	if err == nil {
		_, err = c.s.Cancel(context.WithoutCancel(ctx), c.caller, run.ID, c.mask(reason))
	}
	return err
}

func (c Client) mask(text string) string {
	if c.x == nil {
		return text
	}
	return c.x.Mask(text)
}

// Root returns the id of the run that a job is, or is a step of.
func (c Client) Root(id string) (string, error) {
	run, _, err := c.find(id)
	return run.ID, err
}

// own returns the step that a job is of the calling run, and refuses any other job.
func (c Client) own(id string) (key string, err error) {
	if run, key := splitJobID(id); c.x != nil && c.x.run.ID == run {
		return key, nil
	}
	_, _, err = c.find(id)
	return "", cmp.Or(err, error(workspace.Refuse(workspace.Forbidden, "Only a script of that run, with its own token, can do that.")))
}

var errNotInWorkflow = workspace.Refuse(workspace.NotFound, "This run is not a workflow's.")

// UserState returns what a workflow's steps have kept under a key, or null.
func (c Client) UserState(id, key string) (json.RawMessage, error) {
	if _, err := c.own(id); err != nil {
		return nil, err
	}
	if c.x.run.Kind != workspace.WorkflowKind {
		return nil, errNotInWorkflow
	}
	value, err := c.s.engine.State(c.x.run.ID, key)
	return value, refusal(err)
}

// SetUserState keeps a value for the rest of a workflow's run.
func (c Client) SetUserState(id, key string, value json.RawMessage) error {
	if _, err := c.UserState(id, key); err != nil {
		return err
	}
	if len(value) == 0 { // the clients send no body for null
		value = json.RawMessage("null")
	}
	return refusal(c.s.engine.SetState(c.x.run.ID, key, value))
}

// SetProgress says how many percent of a job is done.
func (c Client) SetProgress(id string, percent float64) error {
	key, err := c.own(id)
	if err != nil {
		return err
	}
	percent = min(max(percent, 0), 100)
	c.x.percents.Store(key, int(percent))
	run := c.x.run
	run.Status = runner.Running
	c.s.space.ReportProgress(c.caller.Workspace, run, runner.Progress{Stage: key, Fraction: percent / 100})
	return nil
}

// Progress returns the percent that a job has last reported while it runs, or nil.
func (c Client) Progress(id string) (any, error) {
	run, key, err := c.find(id)
	if x := c.s.executionOf(run.ID); x != nil {
		percent, _ := x.percents.Load(key)
		return percent, err
	}
	return nil, err
}

// ResumeURLs returns a link to the approval that follows one of the calling run's steps.
func (c Client) ResumeURLs(id, nonce, approver string) (ResumeURLs, error) {
	if _, err := c.own(id); err != nil {
		return ResumeURLs{}, err
	}
	link := Link{Workspace: c.caller.Workspace, Job: id, Nonce: nonce, Approver: approver}
	var err error
	link.Signature, err = c.s.sign(link)
	return c.s.urlsOf(link), err
}
