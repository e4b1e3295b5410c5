package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"headrace/server/internal/runner"
	"headrace/shared/diag"
	"headrace/shared/lang"
)

// The statuses that a run can have besides the runner's.
const (
	// Queued has not started: it waits for its time or for its turn.
	Queued runner.Status = "queued"
	// Waiting sleeps or waits for an approval, and holds no process.
	Waiting runner.Status = "waiting"
	// Interrupted was cut short by the server's stopping, and could not resume.
	Interrupted runner.Status = "interrupted"
	// Skipped had nothing to do, or was due while the run before it went on.
	Skipped runner.Status = "skipped"
	// Missed was due while the server could not start it.
	Missed runner.Status = "missed"
)

// Ended reports whether a status is final.
func Ended(status runner.Status) bool {
	return status != Queued && status != runner.Running && status != Waiting
}

// UnfinishedStatuses lists the others, for a RunFilter.
func UnfinishedStatuses() []string {
	return []string{string(Queued), string(runner.Running), string(Waiting)}
}

// RunSource says which text of an item ran.
type RunSource string

// The sources. All but a release are seen only by whoever ran them, and by admins.
const (
	FromRelease RunSource = "release"
	FromDraft   RunSource = "draft"
	FromUnsaved RunSource = "unsaved"
)

// TriggerType says how a run came to start.
type TriggerType string

// The ways.
const (
	ByHand     TriggerType = "manual"
	BySchedule TriggerType = "schedule"
	ByWebhook  TriggerType = "webhook"
	// ByRun was started by a script or a workflow's step.
	ByRun TriggerType = "run"
	// ByNotice is a handler that tells of another run.
	ByNotice TriggerType = "notice"
	// ByApp was started from an app's page.
	ByApp TriggerType = "app"
)

// RunTrigger is what started a run.
type RunTrigger struct {
	Type   TriggerType `json:"type" enum:"manual,schedule,webhook,run,notice,app"`
	Via    Via         `json:"via,omitempty" doc:"What acted for the user, such as the copilot."`
	Item   string      `json:"item,omitempty" doc:"The id of the schedule, webhook or app."`
	Path   string      `json:"path,omitempty" doc:"Its path."`
	Viewer string      `json:"viewer,omitempty" doc:"Who used the app, if they were signed in."`
	Slot   time.Time   `json:"slot,omitzero" doc:"When the schedule was due."`
}

// RunHead says what ran, for whom and why. It does not change.
type RunHead struct {
	ID      string     `json:"id"`
	Kind    Kind       `json:"kind"`
	Item    string     `json:"item" doc:"Empty for code that belongs to no item."`
	Path    string     `json:"path" doc:"The item's path at the time."`
	Source  RunSource  `json:"source" enum:"release,draft,unsaved"`
	Version int64      `json:"version" doc:"The version of the item that ran; for unsaved code, the one it was edited from."`
	Release int64      `json:"release,omitempty" doc:"The number of the deployed version that ran."`
	Author  string     `json:"author" doc:"The user whose rights it had."`
	Trigger RunTrigger `json:"trigger"`
	Parent  string     `json:"parent,omitempty" doc:"The run that started this one."`
	Retry   *RunRetry  `json:"retry,omitempty"`
	Created time.Time  `json:"created"`
}

// Label says for the audit log what ran, and in which run.
func (r RunHead) Label() string {
	version := string(r.Source)
	if r.Source == FromRelease {
		version = fmt.Sprint("v", r.Release)
	}
	if r.ID != "" {
		version += ", run " + r.ID
	}
	return fmt.Sprintf("%s %s (%s)", r.Kind, r.Path, version)
}

// RunRetry says which run a run tries again.
type RunRetry struct {
	Of      string `json:"of"`
	Version string `json:"version" enum:"original,current"`
	Attempt int    `json:"attempt" doc:"1 for the first retry."`
}

// RunSummary is a run as lists show it. It holds no input, result or error text.
type RunSummary struct {
	RunHead
	Status     runner.Status `json:"status" enum:"queued,running,waiting,succeeded,failed,cancelled,interrupted,skipped,missed"`
	Started    time.Time     `json:"started"`
	Seconds    float64       `json:"seconds"`
	Reason     string        `json:"reason,omitempty"`
	FailedStep string        `json:"failed_step,omitempty"`
}

// Run is one execution of an item of any kind, or a schedule's slot that did not run.
type Run struct {
	RunHead
	Inputs  Inputs   `json:"inputs,omitempty"`
	Literal []string `json:"literal,omitempty" doc:"The inputs that came from outside, in which $var: and $res: are only text."`
	runner.Record
	Reason     string          `json:"reason,omitempty" doc:"Why it was skipped, missed, late or cancelled."`
	Due        time.Time       `json:"due,omitzero" doc:"It does not start before this time."`
	Value      json.RawMessage `json:"value,omitempty" doc:"What a script or workflow returned. After a failure, {error: {name, message, stack, step_id}}."`
	FailedStep string          `json:"failed_step,omitempty"`
	// Progress is not stored.
	Progress *runner.Progress `json:"progress,omitempty"`
	Bytes    int64            `json:"bytes,omitempty" doc:"What its log and step records take."`

	Profiled bool `json:"profiled,omitempty" doc:"A pipeline's steps ran one at a time, so that each has a time."`
	// Stamps tell whether the data has changed since.
	Stamps  map[string]string `json:"stamps,omitempty" doc:"The state of the files that each of a pipeline's steps read, by its id."`
	Problem *lang.Diagnostic  `json:"problem,omitempty" doc:"A pipeline's error, placed in the version that ran."`
	Result  *Result           `json:"result,omitempty"`
}

// Summary returns the run as lists show it.
func (r *Run) Summary() RunSummary {
	summary := RunSummary{RunHead: r.RunHead, Status: r.Status, Started: r.Started, Seconds: r.Seconds, FailedStep: r.FailedStep}
	if r.Status != runner.Cancelled { // a script that cancels a run says why in its own words
		summary.Reason = r.Reason
	}
	return summary
}

var errInterrupted = errors.New("the server stopped before the run finished")

// Interrupt marks a run that the server's stopping cut short.
func (r *Run) Interrupt() {
	r.Status = Interrupted
	r.Failure = &runner.Failure{Class: string(Interrupted), Message: diag.Textf("%s", errInterrupted)}
}

// Sees reports whether the caller may look at a run.
func (c Caller) Sees(run RunHead) bool {
	return c.Reads(run.Path) && (run.Source == FromRelease || run.Author == c.User || c.seesAllRuns())
}

func (c Caller) seesAllRuns() bool { return c.Superadmin || c.Role == Admin }

// NeedControl refuses a caller who may not stop a run: that takes having started it, or the right to change its item.
func (c Caller) NeedControl(run RunHead) error {
	if run.Author == c.User || c.Writes(run.Path) {
		return nil
	}
	return Refuse(Forbidden, "Only %s, who started this run, and those who may edit %q can stop it.", run.Author, run.Path)
}
