package workflow

import (
	"encoding/json"
	"time"

	"headrace/server/internal/script"
	"headrace/shared/openflow"
)

// Status is how far a run or a step has got.
type Status string

// The statuses. A run ends with one of the last four.
const (
	Running   Status = "running"
	Queued    Status = "queued"   // behind a concurrency limit
	Retrying  Status = "retrying" // between tries
	Waiting   Status = "waiting"  // for approvals
	Sleeping  Status = "sleeping"
	Succeeded Status = "succeeded"
	Skipped   Status = "skipped"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Finished reports whether nothing more will happen.
func (s Status) Finished() bool {
	return s == Succeeded || s == Skipped || s == Failed || s == Cancelled
}

// Request is a run to start.
type Request struct {
	ID    string // new, and fit for a file's name
	Path  string // the workflow's
	Files map[string]string
	Args  json.RawMessage // an object; the schema's defaults fill it in
	// Literal names the Args that came from outside, in which a marker is only text.
	Literal []string
	// Event is set if the run was triggered from outside. It goes to the preprocessor, if there is one.
	Event json.RawMessage
	// Workspace bounds concurrency keys and the cache; User bounds the cache.
	Workspace, User string
	// Starter is who may not approve their own run; by default User.
	Starter string

	// Until names the step after which a test ends.
	Until string
	// Only names the one step that a test runs. Its expressions see Args and Results; Inputs replace its own.
	Only    string
	Results map[string]json.RawMessage
	Inputs  map[string]json.RawMessage
}

// Outcome is the end of a run.
type Outcome struct {
	Status Status
	Result json.RawMessage // also if it failed: the error, a loop's results, or what the failure handler returned
	Error  *Error          // if it failed or was cancelled
	// Revealed is Result with secrets in place of their markers. It must not be stored.
	Revealed json.RawMessage
}

// Error is why a step failed. Its message may quote data.
type Error struct {
	script.Error
	StepID string `json:"step_id,omitempty"`
}

// The types of the Steps that stand for one pass through a body, and for what an agent has recorded.
const (
	Iteration openflow.StepType = "iteration"
	Branch    openflow.StepType = "branch"
	Note      openflow.StepType = "note"
)

// Step is what a run has recorded of one step, iteration or branch. It holds no result and no log.
type Step struct {
	Key     string            `json:"key" doc:"Its place in the run: ids and indexes joined by slashes, such as loop/3/send."`
	ID      string            `json:"id" doc:"The step's id. An iteration or a branch has that of its step."`
	Type    openflow.StepType `json:"type"`
	Index   int               `json:"index,omitempty" doc:"Of an iteration or a branch. The default of a branchone comes after its branches."`
	Status  Status            `json:"status" enum:"running,queued,retrying,waiting,sleeping,succeeded,skipped,failed,cancelled"`
	Started time.Time         `json:"started"`
	Ended   time.Time         `json:"ended,omitzero"`
	WakeAt  time.Time         `json:"wake_at,omitzero" doc:"When a sleep, the wait before a retry or the wait for approvals ends."`
	Retries int               `json:"retries,omitempty"`
	Total   int               `json:"total,omitempty" doc:"How many iterations a for loop has."`
	Version string            `json:"version,omitempty" doc:"Of the script that it ran."`
	Origin  string            `json:"origin,omitempty" enum:"mock,cache,earlier_run" doc:"Where the result came from, if the step did not run."`
}

// StepDetail is a step with its data. Secrets are markers.
type StepDetail struct {
	Step
	Args   json.RawMessage `json:"args,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *Error          `json:"error,omitempty"`

	FirstItem json.RawMessage `json:"first_item,omitempty" doc:"Of those that a for loop went through."`
}

// Approval is a step's wait for approvals or events.
type Approval struct {
	Run       string          `json:"run"`
	Key       string          `json:"key" doc:"The step's place in the run."`
	StepID    string          `json:"step_id"`
	Summary   string          `json:"summary,omitempty"`
	Workspace string          `json:"workspace"`
	Starter   string          `json:"starter" doc:"Who started the run."`
	Since     time.Time       `json:"since,omitzero" doc:"Absent while the step is still running."`
	Deadline  time.Time       `json:"deadline,omitzero"`
	Required  int             `json:"required"`
	Form      json.RawMessage `json:"form,omitempty" doc:"The JSON Schema of what an approver fills in."`
	Decisions []Decision      `json:"decisions"`

	NeedsLogin     bool     `json:"needs_login,omitempty"`
	Groups         []string `json:"groups,omitempty" doc:"An approver must be in one of them."`
	NoSelfApproval bool     `json:"no_self_approval,omitempty"`
	HideCancel     bool     `json:"hide_cancel,omitempty"`
}

// Decision is one answer to an Approval.
type Decision struct {
	Approved bool            `json:"approved"`
	Approver string          `json:"approver" doc:"The user's name, or the name in the resume URL."`
	Payload  json.RawMessage `json:"payload,omitempty"`
	At       time.Time       `json:"at"`
	// Voter tells answers apart: each user, and each resume URL, counts once.
	Voter string `json:"voter"`
}

// Approver is who answers: a user, or whoever holds a resume URL.
type Approver struct {
	User   string // empty if nobody is signed in
	Groups []string
	Name   string // shown if there is no User
	Nonce  string // of the resume URL, if one is used
}
