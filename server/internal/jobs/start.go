package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"headrace/server/internal/resources"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// Request says what to run.
type Request struct {
	Item     string           `json:"item,omitempty" doc:"An item's id. Runs the caller's draft if they have one and may edit, else the deployed version."`
	Kind     workspace.Kind   `json:"kind,omitempty" doc:"With path, names a deployed item. With files alone, says what they are."`
	Path     string           `json:"path,omitempty"`
	Deployed bool             `json:"deployed,omitempty" doc:"Runs the deployed version, even if there is a draft."`
	Release  int64            `json:"release,omitempty" minimum:"0" doc:"Runs this deployed version."`
	Files    change.Files     `json:"files,omitempty" doc:"Unsaved files to test."`
	Inputs   workspace.Inputs `json:"inputs,omitempty"`

	Step       string           `json:"step,omitempty" doc:"Tests only this step of a workflow."`
	StepInputs workspace.Inputs `json:"step_inputs,omitempty" doc:"With step: arguments that replace the step's own."`
	Results    workspace.Inputs `json:"results,omitempty" doc:"With step: what its expressions see as results."`
	UpTo       string           `json:"up_to,omitempty" doc:"Tests a workflow up to this step."`

	// Event is set for a request from outside, which goes to the preprocessor if there is one.
	Event *Event `json:"-"`
	// Literal names the inputs that neither the caller nor an author gave. No reference in them is looked up.
	Literal []string `json:"-"`
	// Drafts are for a test of unsaved files.
	Drafts Drafts `json:"-"`
}

func (r Request) partial() bool { return r.Step != "" || r.UpTo != "" }

// Order is a run that has been checked and is not recorded yet. Its trigger, parent and due time may still be set.
type Order struct {
	Run workspace.Run
	// WantsRows makes a pipeline's rows its value.
	WantsRows bool

	files   change.Files
	request Request
	event   json.RawMessage // only if a preprocessor takes it
	// resolved are the inputs of a pipeline, as secrets gave them.
	resolved workspace.Inputs
	secrets  *resources.Resolver
	// resumes is the workflow's run whose finished steps this one keeps.
	resumes string
	// stateOf is the schedule or webhook whose state a retry shares.
	stateOf string
	// early gets the result of the step that early_return names.
	early chan json.RawMessage
}

// ticket is what a script's or a workflow's run needs besides its record, to start or resume.
type ticket struct {
	Workspace string                 `json:"workspace"`
	Scopes    []workspace.Permission `json:"scopes"`
	Event     json.RawMessage        `json:"event,omitempty"`
	StateOf   string                 `json:"state_of,omitempty"`
	Drafts    Drafts                 `json:"drafts,omitempty"`
	// Deferred is set for a workflow that the engine has not been given yet, since it is not due.
	Deferred bool `json:"deferred,omitempty"`
}

var tickets = store.Bucket[ticket]("run_tickets") // by run

// Start starts a run, which goes on after this returns and reports by events.
func (s *Service) Start(ctx context.Context, caller workspace.Caller, request Request) (workspace.Run, error) {
	order, err := s.Prepare(ctx, caller, request)
	if err != nil {
		return workspace.Run{}, err
	}
	err = s.Place(caller, order)
	return order.Run, err
}

// Place is Submit in a transaction of its own.
func (s *Service) Place(caller workspace.Caller, order *Order) error {
	return s.config.Store.Update(func(tx *store.Tx) error { return s.Submit(tx, caller, order) })
}

// Prepare finds what a request names, and checks the caller's right to run it and the inputs.
func (s *Service) Prepare(ctx context.Context, caller workspace.Caller, request Request) (*Order, error) {
	if err := caller.Need(workspace.RunItems); err != nil {
		return nil, err
	}
	head, files, err := s.find(caller, request)
	if err != nil {
		return nil, err
	}
	order := &Order{Run: workspace.Run{RunHead: head, Inputs: request.Inputs, Literal: request.Literal}, files: files, request: request}
	return order, s.check(ctx, caller, order)
}

func (s *Service) find(caller workspace.Caller, request Request) (head workspace.RunHead, files change.Files, err error) {
	var release workspace.Release
	switch {
	case len(request.Files) > 0:
		head, err = s.findUnsaved(caller, request)
		return head, request.Files, err
	case request.Item == "" && (request.Kind == "" || request.Path == ""):
		return head, nil, workspace.Refuse(workspace.Invalid, "Say what to run: an item, a kind and a path, or a kind and files.")
	case request.Item == "":
		release, err = s.space.Released(caller, request.Kind, request.Path, request.Release)
	case request.Deployed || request.Release > 0:
		release, err = s.space.Release(caller, request.Item, request.Release)
	default:
		return s.space.Runnable(caller, request.Item)
	}
	return workspace.HeadOf(release), release.Files, err
}

func (s *Service) findUnsaved(caller workspace.Caller, request Request) (workspace.RunHead, error) {
	head := workspace.RunHead{Kind: request.Kind, Path: "u/" + caller.User + "/unsaved", Source: workspace.FromUnsaved}
	if request.Item != "" {
		item, err := s.space.Get(caller, request.Item)
		if err != nil {
			return head, err
		}
		head.Kind, head.Item, head.Path, head.Version = item.Kind, item.ID, item.Path, item.Version
	}
	if head.Kind == "" {
		return head, workspace.Refuse(workspace.Invalid, "Say which item these files are of, or their kind.")
	}
	return head, nil
}

func (s *Service) check(ctx context.Context, caller workspace.Caller, order *Order) error {
	run, request := &order.Run, order.request
	if request.partial() {
		if run.Kind != workspace.WorkflowKind {
			return workspace.Refuse(workspace.Invalid, "Only a workflow can be tested by step.")
		}
		// Part of a workflow is not the version that was deployed, and skips that version's approvals.
		run.Source, run.Release, run.Reason = workspace.FromUnsaved, 0, "A test up to step "+request.UpTo+"."
		if request.Step != "" {
			run.Reason = "A test of step " + request.Step + "."
		}
	}
	if run.Source != workspace.FromRelease {
		if err := s.space.Admit(caller, run.Kind, order.files); err != nil {
			return err
		}
	}
	if err := cmp.Or(checkSize(request), s.admitDrafts(caller, request.Drafts)); err != nil {
		return err
	}
	form, err := s.formOf(ctx, run.Kind, order.files)
	switch {
	case err != nil:
		return err
	case request.Event != nil && form.preprocessed:
		order.event, err = json.Marshal(request.Event)
		return err
	case request.Step != "":
		return nil
	}
	return cmp.Or(CheckInputs(form.schema, request.Inputs, request.Literal), s.resolveParameters(caller, order))
}

// resolveParameters looks up the references among a pipeline's inputs, which its record keeps as they are.
func (s *Service) resolveParameters(caller workspace.Caller, order *Order) (err error) {
	if order.Run.Kind != workspace.PipelineKind {
		return nil
	}
	order.secrets = s.config.Resources.For(caller)
	order.resolved, err = resolveGiven(order.secrets, order.Run, order.Run.Inputs)
	return err
}

// Submit records a run, which starts once tx is on disk.
func (s *Service) Submit(tx *store.Tx, caller workspace.Caller, order *Order) error {
	run := &order.Run
	if s.life.Err() != nil {
		return workspace.Refuse(workspace.TooMany, "The server is stopping.")
	}
	if run.Kind == workspace.PipelineKind {
		return s.submitPipeline(tx, caller, order)
	}
	if run.Status = workspace.Queued; run.Kind == workspace.WorkflowKind && !run.Due.After(time.Now()) {
		run.Status = runner.Running
	}
	run.Bytes = int64(len(order.event))
	if err := s.space.AddRun(tx, caller, run, order.files); err != nil {
		return err
	}
	held := ticket{Workspace: caller.Workspace, Scopes: caller.Scopes, Event: order.event, StateOf: cmp.Or(order.stateOf, run.Trigger.Item), Drafts: order.request.Drafts}
	held.Deferred = run.Kind == workspace.WorkflowKind && run.Status == workspace.Queued
	if err := tickets.Put(tx, store.Key(run.ID), held); err != nil {
		return err
	}
	if run.Status == workspace.Queued {
		tx.OnCommit(func() { s.launch(run.ID) })
		return nil
	}
	return refusal(s.submitWorkflow(tx, caller, order))
}

func (s *Service) submitPipeline(tx *store.Tx, caller workspace.Caller, order *Order) error {
	start := workspace.PipelineRun{Run: order.Run, Files: order.files, WantsRows: order.WantsRows, Resolved: order.resolved, Secrets: order.secrets}
	err := s.space.SubmitPipeline(tx, caller, &start)
	order.Run = start.Run
	return err
}

func (s *Service) submitWorkflow(tx *store.Tx, caller workspace.Caller, order *Order) error {
	run, request := order.Run, order.request
	order.early = make(chan json.RawMessage, 1)
	tx.OnCommit(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.early[run.ID] = order.early
	})
	if order.resumes != "" {
		files := order.files
		if run.Retry.Version == Original {
			files = nil // so that the engine also keeps the versions of the scripts and subflows that ran
		}
		return s.engine.Retry(tx, order.resumes, run.ID, caller.User, files)
	}
	start := workflow.Request{
		ID: run.ID, Path: run.Path, Files: order.files, Args: encode(run.Inputs), Literal: run.Literal, Event: order.event,
		Workspace: caller.Workspace, User: caller.User, Starter: run.Trigger.Viewer, Until: request.UpTo,
	}
	if request.Step != "" {
		start.Only, start.Inputs, start.Results = request.Step, request.StepInputs, request.Results
	}
	return s.engine.Start(tx, start)
}

// Answer waits for what a synchronous caller gets: the run once it has ended or, as its value, the result of
// the step that early_return names. When ctx ends first the run goes on, and is returned as it is.
func (s *Service) Answer(ctx context.Context, caller workspace.Caller, order *Order) (run workspace.Run, answered bool, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		run, err = s.space.AwaitRun(ctx, caller, order.Run.ID)
	}()
	var early json.RawMessage
	select {
	case early = <-order.early:
		stop()
		<-ended
	case <-ended:
		select {
		case early = <-order.early:
		default:
			return run, workspace.Ended(run.Status), err
		}
	}
	run.Status, run.Value, run.Failure = runner.Succeeded, early, nil
	return run, true, err
}

// encode spells inputs as an object, even if there are none.
func encode(inputs workspace.Inputs) json.RawMessage {
	if len(inputs) == 0 {
		return json.RawMessage("{}")
	}
	encoded, _ := json.Marshal(inputs) // each was read as JSON
	return encoded
}
