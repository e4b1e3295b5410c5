package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"headrace/server/internal/runner"
	"headrace/server/internal/script"
	"headrace/server/internal/store"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
	"headrace/shared/openflow"
)

// host is the server, as the workflow engine sees it.
type host struct{ s *Service }

func (h host) Open(_ context.Context, id string) (workflow.Session, error) {
	run, held, err := h.s.loadRun(id)
	if err != nil {
		return nil, err
	}
	x, err := h.s.open(run, held)
	if err != nil {
		return nil, err
	}
	return x, nil
}

func (x *execution) Rest() { x.scripts.Release() }

// Run does one step's work, unless the run's user has lost access since it started.
func (x *execution) Run(ctx context.Context, task workflow.Task) (json.RawMessage, error) {
	s := x.s
	caller, err := s.rightsOf(x.run.RunHead, x.ticket)
	if err != nil {
		return nil, err
	}
	switch task.Type {
	case openflow.Pipeline:
		return x.runPipeline(ctx, caller, task)
	case openflow.Tool:
		if s.tools == nil {
			return nil, errNoTools
		}
		return s.tools.RunTool(ctx, caller, task.Name, task.Args, task.Log)
	case openflow.Agent:
		if s.agents == nil {
			return nil, errors.New("this server cannot run aiagent steps")
		}
		schema := func(ctx context.Context, tool workflow.AgentTool) (json.RawMessage, error) {
			return s.signatures(x.library(caller))(ctx, tool.Step, tool.Script, script.Main)
		}
		return s.agents.RunAgent(ctx, AgentStep{Task: task, Caller: caller, Run: x.run.RunHead, Secrets: x.Resolver, Schema: schema, Files: Client{s: s, caller: caller, x: x}})
	}
	free, err := s.queue.take(ctx, x.run.ID)
	if err != nil {
		return nil, err
	}
	defer free()
	return x.runScript(ctx, task)
}

var errNoTools = errors.New("this server has no tools for steps")

// runPipeline runs a pipeline as a run of its own, so that its report and its whole result can be seen.
func (x *execution) runPipeline(ctx context.Context, caller workspace.Caller, task workflow.Task) (json.RawMessage, error) {
	var inputs, shown workspace.Inputs
	if err := errors.Join(json.Unmarshal(task.Args, &inputs), json.Unmarshal(x.MaskJSON(task.Args), &shown)); err != nil {
		return nil, err
	}
	head, files, err := x.pipeline(caller, task.Name)
	if err != nil {
		return nil, err
	}
	start := workspace.PipelineRun{
		Run:   workspace.Run{RunHead: head, Inputs: shown},
		Files: files, WantsRows: true, Resolved: inputs, Secrets: x.Resolver,
	}
	start.Parent, start.Trigger = x.run.ID, workspace.RunTrigger{Type: workspace.ByRun, Path: x.run.Path}
	if err := x.s.config.Store.Update(func(tx *store.Tx) error { return x.s.space.SubmitPipeline(tx, caller, &start) }); err != nil {
		return nil, err
	}
	run, err := x.s.space.AwaitRun(ctx, caller, start.ID)
	switch {
	case ctx.Err() != nil:
		_, err = x.s.space.CancelRun(context.WithoutCancel(ctx), caller, start.Item, start.ID)
		return nil, errors.Join(ctx.Err(), err)
	case err != nil || run.Status == runner.Succeeded:
		return run.Value, err
	}
	return nil, &script.Error{Name: "PipelineError", Message: FailureOf(run).Message}
}

// stepsEvery spaces the events about a run's steps, of which there can be a thousand a second.
const stepsEvery = 200 * time.Millisecond

// StepsChanged is the event that some of a workflow's steps have started or ended.
type StepsChanged struct {
	Run string `json:"run"`
}

func (s *Service) stepsChanged(id string, _ []workflow.Step) {
	x := s.executionOf(id)
	if x == nil || x.stepsDue.Swap(true) {
		return
	}
	time.AfterFunc(stepsEvery, func() {
		x.stepsDue.Store(false)
		s.space.AnnounceAbout(x.caller.Workspace, x.run.RunHead, "run_steps", StepsChanged{Run: id})
	})
}

// workflowRests shows on a run's record whether it is at work.
func (s *Service) workflowRests(id string, status workflow.Status) {
	x := s.executionOf(id)
	if x == nil {
		return
	}
	x.rest.Store(&status)
	s.spawn(func() {
		// A failure leaves only the shown status behind, and the run's end will report it.
		_ = s.config.Store.Update(func(tx *store.Tx) error {
			_, err := s.space.UpdateRun(tx, x.caller.Workspace, id, func(run *workspace.Run) {
				switch *x.rest.Load() { // the latest, whichever of these writes comes last
				case workflow.Running:
					run.Status = runner.Running
				case workflow.Queued:
					run.Status = workspace.Queued
				default:
					run.Status = workspace.Waiting
				}
			})
			return err
		})
	})
}

func (s *Service) workflowReturned(id string, result json.RawMessage) {
	s.mu.Lock()
	early, x := s.early[id], s.live[id]
	delete(s.early, id)
	s.mu.Unlock()
	if early != nil && x != nil {
		early <- x.MaskJSON(result)
	}
}

func (s *Service) workflowEnded(tx *store.Tx, id string, outcome workflow.Outcome) error {
	held, found, err := tickets.Get(tx, store.Key(id))
	if err != nil {
		return err
	}
	if !found { // the run was removed with its item
		return s.engine.Delete(tx, id)
	}
	x := s.executionOf(id)
	if x != nil {
		x.revoke()
		outcome.Result = x.MaskJSON(outcome.Result)
	}
	_, err = s.space.UpdateRun(tx, held.Workspace, id, func(run *workspace.Run) {
		switch run.Status = runner.Status(outcome.Status); outcome.Status {
		case workflow.Failed:
			failure := failureFrom(&outcome.Error.Error, x)
			failure.StepID = outcome.Error.StepID
			fail(run, failure)
		case workflow.Cancelled:
			run.Reason = outcome.Error.Message
		case workflow.Skipped:
			run.Reason = "It stopped early, with nothing to do."
		}
		run.Value, run.Bytes = outcome.Result, run.Bytes+s.engine.Size(tx, id)
	})
	return err
}

func (s *Service) workflowWiped(tx *store.Tx, id string) error {
	held, found, err := tickets.Get(tx, store.Key(id))
	if !found {
		return err
	}
	return errors.Join(tickets.Delete(tx, store.Key(id)), s.space.WipeRun(tx, held.Workspace, id))
}
