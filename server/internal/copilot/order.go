// Package copilot holds the AI features, each a task for the agent loop.
package copilot

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/connect"
	"headrace/server/internal/llm"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// Mode names a feature.
type Mode string

// The modes.
const (
	SimpleBuild Mode = "build"
	Agent       Mode = "agent"
	Command     Mode = "command" // one instruction, with any operation
	Chat        Mode = "chat"    // answers, and changes nothing
	Auto        Mode = "auto"    // becomes Chat or Agent
	Explain     Mode = "explain"
	Describe    Mode = "describe"   // writes a step's description
	Regenerate  Mode = "regenerate" // proposes new code for a step
	Lineage     Mode = "lineage"    // answers about the latest runs
	Diagnose    Mode = "diagnose"   // says why a run failed
	Document    Mode = "document"
)

// Variant is a way for the agent to work.
type Variant string

// The variants.
const (
	Live       Variant = "live"   // each edit is applied and tried at once
	Staged     Variant = "staged" // one step a round, with no tools, bundled into one change
	SingleShot Variant = "single" // all tools at once, for one change
)

// Order is a request and what it is about.
type Order struct {
	// Mode is SimpleBuild if empty.
	Mode    Mode
	Variant Variant
	// Verify adds a round in which the agent checks its work against the request.
	Verify      bool
	Request     string
	Images      []llm.Image
	Folder      *connect.Folder
	Connections author.Connections
	// Files are the pipeline as the user sees it, and Facts what is known of its data. Both may be empty.
	Files change.Files
	Facts plan.Facts
	// Steps are the ids of the steps that the request is about.
	Steps   []string
	History []agent.Exchange
	// Restored is that of the pipeline's earlier results.
	Restored []string
	// Failure is set if the request is about a failed run.
	Failure *agent.Failure
	// Shared are the parts of the failure's shared text that came from the data.
	Shared []string
	// Toolbox has the tools of plugins, and the attachments. It is nil if there is no user to approve their calls.
	Toolbox *Toolbox
	// Draft is the pipeline that the user may be editing meanwhile. It is nil if there is none.
	Draft Draft
	// Progress, if set, is told in words what is being done.
	Progress func(string)
	// Show, if set, is given a way to render the answer so far as HTML, each time that it grows.
	Show func(render func() string)
	// Router is the model that Auto asks, if not the order's own, and Routed is told what was chosen.
	Router llm.Model
	Routed func(Routing)
	// Runs are what Lineage is about, and Title is the pipeline's name in its documentation.
	Runs  *RunHistory
	Title string

	guest *guest
}

// Result is what an order came to.
type Result struct {
	Answer
	// Variant is how the agent worked, if it did.
	Variant Variant
	// Before and After are the pipeline's files, and Facts covers both. Only a Pending or Applied result has them.
	Before, After change.Files
	Facts         plan.Facts
	// HoldsCode means that After has a code step which the user has not seen.
	HoldsCode bool
	// Restored are the texts from the data that the replies put into the code, or that a reader could.
	Restored []string
	// Said is what a later message may recall of the answer.
	Said diag.Text
	// Proposals counts the replies that held code, Refused those that the checker refused,
	// and Misnamed those of them that named something which does not exist.
	Proposals, Refused, Misnamed int
	// Err is the cause of a failure, if it was not the model's code.
	Err error
}

// endedBy makes a stop or a failure the state of the result, and returns it.
func (r *Result) endedBy(ctx context.Context, err error) Result {
	switch {
	case ctx.Err() != nil:
		r.State, r.Message = Stopped, "Stopped."
	case err != nil:
		r.State, r.Message, r.Err = Failed, err.Error(), err
	}
	return *r
}

// Answer is the part of a result that the user reads.
type Answer struct {
	State State `json:"state" enum:"running,paused,interrupted,pending,accepted,dismissed,applied,reverted,answered,unchanged,declined,failed,stopped"`
	// Message says why nothing is proposed, or only a part.
	Message string `json:"message,omitempty"`
	Text    string `json:"text,omitempty" doc:"What the model said, in Markdown."`
	HTML    string `json:"html,omitempty" doc:"Text as safe HTML; while the turn runs, the reply so far."`
	// Code is what the model wrote, and Line the line of it that Message is about.
	Code        string   `json:"code,omitempty"`
	Line        int      `json:"line,omitempty"`
	Assumptions []string `json:"assumptions,omitempty"`
	// Summary is computed from the diff, never taken from the model.
	Summary string      `json:"summary,omitempty"`
	Usage   agent.Usage `json:"usage"`
}

// State is how far a request has come.
type State string

// The states.
const (
	Running     State = "running"
	Paused      State = "paused"      // by the user's edit, until it is resumed or stopped
	Interrupted State = "interrupted" // by the server's stopping, until it is resumed or stopped
	Pending     State = "pending"     // a change waits for the user
	Accepted    State = "accepted"
	Dismissed   State = "dismissed"
	Applied     State = "applied" // by the Live agent
	Reverted    State = "reverted"
	Answered    State = "answered"  // in words alone
	Unchanged   State = "unchanged" // the reply changes nothing
	Declined    State = "declined"  // the data cannot answer the request
	Failed      State = "failed"
	Stopped     State = "stopped"
)

// maxRequest is the length of a request, in characters.
const maxRequest = 20_000

// The errors for a request that is not worth a model's time.
var (
	ErrEmptyRequest = errors.New("The request is empty. Say what you want.")
	ErrLongRequest  = errors.New("The request is longer than 20,000 characters. Put data in a file, not in the message.")
)

// CheckRequest returns ErrEmptyRequest, ErrLongRequest or nil.
func CheckRequest(request string) error {
	switch {
	case strings.TrimSpace(request) == "":
		return ErrEmptyRequest
	case utf8.RuneCountInString(request) > maxRequest:
		return ErrLongRequest
	}
	return nil
}
