// Package copilot holds the AI features, each a task for the agent loop.
package copilot

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/server/internal/llm"
	"headrace/server/internal/runner"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// maxRequest is the length of a request, in characters.
const maxRequest = 20_000

// The errors for a request that is not worth a model's time.
var (
	ErrEmptyRequest = errors.New("The request is empty. Say what the pipeline should do.")
	ErrLongRequest  = errors.New("The request is longer than 20,000 characters. Put data in a file, not in the message.")
)

// Builder is Simple build: one request becomes one proposed edit. It stores nothing.
type Builder struct {
	runner  *runner.Runner
	catalog catalog
}

// NewBuilder returns a Builder that checks replies with r.
func NewBuilder(r *runner.Runner) *Builder { return &Builder{runner: r} }

// Order is a request and what it is about.
type Order struct {
	Request string
	Folder  *connect.Folder
	// Files are the pipeline as the user sees it, and Facts what is known of its data. Both may be empty.
	Files change.Files
	Facts plan.Facts
	// Restored is that of the pipeline's earlier results.
	Restored []string
	// Failure is set if the request is to fix a run.
	Failure *agent.Failure
	Images  []llm.Image
}

// Result is what a build came to.
type Result struct {
	Answer
	// Before and After are the pipeline's files, and Facts covers both. Only a Pending result has them.
	Before, After change.Files
	Facts         plan.Facts
	// Restored are the texts from the data that the reply put into After.
	Restored []string
}

// Answer is the part of a build that the user reads.
type Answer struct {
	State State `json:"state" enum:"running,pending,accepted,dismissed,unchanged,declined,failed,stopped"`
	// Message says why nothing is proposed.
	Message string `json:"message,omitempty"`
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

// The states. Only Running and Pending lead on to others.
const (
	Running   State = "running"
	Pending   State = "pending" // a change waits for the user
	Accepted  State = "accepted"
	Dismissed State = "dismissed"
	Unchanged State = "unchanged" // the reply changes nothing
	Declined  State = "declined"  // the data cannot answer the request
	Failed    State = "failed"
	Stopped   State = "stopped"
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

// Build asks the model for steps and checks them. Whatever goes wrong is a state of the result.
func (b *Builder) Build(ctx context.Context, model llm.Stream, order Order, observer agent.Observer) Result {
	judge := &judge{runner: b.runner, folder: order.Folder}
	outcome, err := b.ask(ctx, model, order, judge, observer)
	reply := outcome.Reply
	answer := Answer{Usage: outcome.Usage}
	switch {
	case ctx.Err() != nil:
		answer.State, answer.Message = Stopped, "Stopped."
	case err != nil:
		answer.State, answer.Message = Failed, err.Error()
	case reply.Declined != "":
		answer.State, answer.Message = Declined, "No such column or file: "+reply.Declined
	case reply.Code == "":
		answer.State, answer.Message = Unchanged, "The model wrote no steps, so there are no changes. It said: "+reply.Words
		answer.Summary = change.Compare(judge.before, judge.before).Summary
	case len(outcome.Faults) > 0:
		answer.State, answer.Code = Failed, reply.Code
		answer.Message, answer.Line = explain(outcome.Faults[0]), outcome.Faults[0].Line
	default:
		diff := change.Compare(judge.before, judge.after)
		answer.Code, answer.Summary = reply.Code, diff.Summary
		if len(diff.Steps)+len(diff.Bindings) == 0 && !diff.ResultMoved {
			answer.State, answer.Message = Unchanged, "The model's reply makes no changes to the pipeline."
			answer.Summary = change.Compare(judge.before, judge.before).Summary
			break
		}
		answer.State, answer.Assumptions = Pending, reply.Assumptions
		return Result{Answer: answer, Before: judge.before.Files(), After: judge.after.Files(), Facts: judge.facts, Restored: reply.Restored}
	}
	return Result{Answer: answer}
}

func (b *Builder) ask(ctx context.Context, model llm.Stream, order Order, judge *judge, observer agent.Observer) (agent.Outcome, error) {
	if err := CheckRequest(order.Request); err != nil {
		return agent.Outcome{}, err
	}
	checked, err := b.runner.Check(ctx, runner.Request{Folder: order.Folder, Text: order.Files[change.CodeFile], Facts: order.Facts})
	if err != nil {
		return agent.Outcome{}, err
	}
	judge.facts = plan.Facts{}
	maps.Copy(judge.facts, checked.Facts)
	judge.before = change.Open(order.Files, check.Options{Facts: checked.Facts})
	tables, err := b.catalog.tables(ctx, order.Folder, order.Request)
	if err != nil {
		return agent.Outcome{}, err
	}
	return agent.Run(ctx, model, agent.Task{
		Instructions: buildInstructions(),
		Scene:        agent.Scene{Tables: tables, Pipeline: judge.before, Restored: order.Restored, Failure: order.Failure, Request: order.Request, Images: order.Images},
		Judge:        judge.judge,
		MaxRounds:    2,
	}, observer)
}

func explain(fault change.Fault) string {
	message := "The model's code was not accepted: "
	if fault.Line == 0 && fault.Name != "" {
		message += "it breaks the step " + fault.Name + ": "
	}
	message += fault.Message.String()
	if hint := fault.Hint.String(); hint != "" {
		message += " (" + hint + ")"
	}
	return message
}

// judge applies replies to a pipeline and checks them against the real files.
type judge struct {
	runner *runner.Runner
	folder *connect.Folder
	// facts grows with each reply, so that a repair reads no file twice.
	facts plan.Facts
	// after is the pipeline with the last reply applied, if that had no faults.
	before, after *change.Pipeline
}

func faultOf(message string) []change.Fault {
	return []change.Fault{{Diagnostic: diag.Diagnostic{Message: diag.Text{{Text: message}}}}}
}

func (j *judge) judge(ctx context.Context, reply agent.Reply) ([]change.Fault, error) {
	if reply.Declined != "" {
		return nil, nil
	}
	if reply.Code == "" {
		return faultOf("the reply holds no code"), nil
	}
	edit, err := j.before.ApplyReply(reply.Code)
	if unusable, ok := errors.AsType[*change.Unusable](err); ok {
		return unusable.Faults, nil
	}
	if err != nil {
		return nil, err
	}
	if err := j.learn(ctx, edit.Files); err != nil {
		return nil, err
	}
	// The user's own steps may be ones that a model could not write, so both sides are checked alike.
	strict := check.Options{Facts: j.facts, Simple: true}
	after := change.Open(edit.Files, strict)
	faults := edit.Faults(change.Open(j.before.Files(), strict), after)
	faults = slices.DeleteFunc(faults, func(f change.Fault) bool { return f.Severity == diag.Warning })
	if len(faults) > 0 {
		return faults, nil
	}
	if len(after.Program.Steps)+len(j.before.Program.Steps) == 0 {
		return faultOf("it has no step; start by reading a file"), nil
	}
	return nil, j.pin(ctx, edit.Files)
}

// learn finds out the facts that a version of the pipeline needs.
func (j *judge) learn(ctx context.Context, files change.Files) error {
	checked, err := j.runner.Check(ctx, runner.Request{Folder: j.folder, Text: files[change.CodeFile], Facts: j.facts, Simple: true})
	if err == nil {
		maps.Copy(j.facts, checked.Facts)
	}
	return err
}

// pin writes into each added reader the arguments that were worked out from its file,
// and keeps the outcome as j.after.
func (j *judge) pin(ctx context.Context, files change.Files) error {
	options := check.Options{Facts: j.facts}
	j.after = change.Open(files, options)
	found := j.after
	for i, node := range found.Graph.Nodes {
		scan := agent.ScanOf(found.Program.Steps[i])
		if scan == nil || len(scan.Fact.Layout.Arguments()) == 0 || j.before.Step(node.ID) != nil {
			continue
		}
		pinned, err := j.after.SetArguments(node.ID, scan.Fact.Layout.Arguments())
		if err != nil {
			return err
		}
		if err := j.learn(ctx, pinned); err != nil {
			return err
		}
		j.after = change.Open(pinned, options)
	}
	return nil
}
