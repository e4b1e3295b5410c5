package jobs

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math"

	"golang.org/x/sync/errgroup"

	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
)

// Cancel stops a run and the runs that it started, and returns it as it ended. One that has ended is left as it is.
func (s *Service) Cancel(ctx context.Context, caller workspace.Caller, id, reason string) (workspace.Run, error) {
	run, err := s.space.FindRun(caller, id)
	if err != nil || workspace.Ended(run.Status) {
		return run, err
	}
	if run.Kind == workspace.PipelineKind {
		return s.space.CancelRun(ctx, caller, run.Item, id)
	}
	if err := caller.NeedControl(run.RunHead); err != nil {
		return workspace.Run{}, err
	}
	reason = cmp.Or(reason, "Cancelled by "+caller.User+".")
	s.stop(id, reason) // before the write, since a full disk must not keep it going
	err = s.config.Store.Update(func(tx *store.Tx) error {
		if run.Kind == workspace.WorkflowKind {
			// The engine may have just ended it, or not have been given it yet.
			if err := s.engine.Cancel(tx, id, reason); err != nil && !errors.Is(err, workflow.ErrConflict) && !errors.Is(err, workflow.ErrNotFound) {
				return err
			}
		}
		return workspace.Audit(tx, caller, "cancel", run.Label())
	})
	if err != nil {
		return workspace.Run{}, err
	}
	if run, err = s.space.AwaitRun(ctx, caller, id); err != nil {
		return run, err
	}
	return run, s.cancelAll(ctx, caller, workspace.RunFilter{Parent: id, Since: run.Created}, "The run that started it was cancelled.")
}

// cancelAll stops runs that go with something that the caller has stopped, whatever they may do with each.
func (s *Service) cancelAll(ctx context.Context, caller workspace.Caller, filter workspace.RunFilter, reason string) error {
	caller.Role, caller.Scopes = workspace.Admin, nil
	filter.Status = workspace.UnfinishedStatuses()
	filter.Limit = math.MaxInt
	page, err := s.space.SearchRuns(caller, filter)
	var group errgroup.Group
	for _, child := range page.Runs {
		group.Go(func() error {
			_, err := s.Cancel(ctx, caller, child.ID, reason)
			return err
		})
	}
	return errors.Join(err, group.Wait())
}

// CancelShutOut stops a user's runs in the workspaces that they may no longer enter.
func (s *Service) CancelShutOut(by workspace.Caller, user string) {
	s.spawn(func() {
		spaces := map[string]bool{}
		err := s.space.EachUnfinishedRun(func(space string, run workspace.Run) error {
			spaces[space] = spaces[space] || run.Author == user
			return nil
		})
		for space, hasRuns := range spaces {
			if by.Workspace = space; hasRuns && s.space.ShutOut(user, space) {
				err = errors.Join(err, s.cancelAll(s.life, by, workspace.RunFilter{User: user}, user+" lost access to the workspace."))
			}
		}
		if err != nil {
			slog.Error("stopping the runs of a user who lost access", "error", err)
		}
	})
}

// The versions that a retry can run.
const (
	Original = "original"
	Current  = "current"
)

// Retry starts a run that has not succeeded again, with the same inputs. A workflow keeps the results of the steps that had finished.
func (s *Service) Retry(caller workspace.Caller, id, version string) (workspace.Run, error) {
	before, err := s.space.FindRun(caller, id)
	switch {
	case err != nil:
		return workspace.Run{}, err
	case before.Status != runner.Failed && before.Status != runner.Cancelled && before.Status != workspace.Interrupted:
		return workspace.Run{}, workspace.Refuse(workspace.Conflict, "This run's status is %s; only a failed, cancelled or interrupted one can be retried.", before.Status)
	}
	if before.Kind == workspace.PipelineKind && before.Parent != "" {
		return workspace.Run{}, workspace.Refuse(workspace.Conflict, "This run was a part of run %s; retry that one.", before.Parent)
	}
	order := &Order{Run: workspace.Run{RunHead: before.RunHead, Inputs: before.Inputs, Literal: before.Literal}}
	switch {
	case version != Current:
		order.files, err = s.space.RunFiles(caller, before)
	case before.Source == workspace.FromUnsaved:
		err = workspace.Refuse(workspace.Conflict, "A test has no current version; retry the original, or test again.")
	default:
		order.Run.RunHead, order.files, err = s.find(caller, Request{Item: before.Item, Deployed: before.Source == workspace.FromRelease})
	}
	if err == nil && order.Run.Source != workspace.FromRelease {
		err = s.space.Admit(caller, before.Kind, order.files)
	}
	if err == nil {
		err = s.resolveParameters(caller, order)
	}
	if err != nil {
		return workspace.Run{}, err
	}
	retry := workspace.RunRetry{Of: id, Version: version, Attempt: 1}
	if before.Retry != nil {
		retry.Attempt += before.Retry.Attempt
	}
	order.Run.Retry, order.Run.Trigger, order.Run.Parent = &retry, workspace.RunTrigger{}, ""
	err = s.config.Store.Update(func(tx *store.Tx) error {
		held, _, err := tickets.Get(tx, store.Key(id))
		if err != nil {
			return err
		}
		if before.Kind == workspace.WorkflowKind && !held.Deferred {
			order.resumes = id
		}
		order.event, order.stateOf, order.request.Drafts = held.Event, held.StateOf, held.Drafts
		return s.Submit(tx, caller, order)
	})
	return order.Run, err
}

// StepPage is a page of a workflow's steps.
type StepPage struct {
	Steps []workflow.Step `json:"steps"`
	Next  string          `json:"next,omitempty"`
}

// StepFilter picks some of a run's steps.
type StepFilter struct {
	store.Paging
	Parent string `query:"parent" doc:"The key of the step, iteration or branch to look into; by default the top."`
	Latest bool   `query:"latest" doc:"Lists the newest record of each step, at any depth, as a graph shows them."`
}

// Steps lists the steps of a workflow's run. Other runs have none.
func (s *Service) Steps(caller workspace.Caller, id string, filter StepFilter) (page StepPage, err error) {
	run, err := s.space.FindRun(caller, id)
	switch {
	case err != nil || run.Kind != workspace.WorkflowKind:
	case filter.Latest:
		page.Steps, err = s.engine.Latest(id)
	default:
		page.Steps, page.Next, err = s.engine.Steps(id, filter.Parent, filter.Paging)
	}
	if errors.Is(err, workflow.ErrNotFound) { // as for a slot that did not run
		err = nil
	}
	page.Steps = append([]workflow.Step{}, page.Steps...)
	return page, refusal(err)
}

// Step returns one step of a workflow's run, with its arguments and result.
func (s *Service) Step(caller workspace.Caller, id, key string) (workflow.StepDetail, error) {
	if _, err := s.space.FindRun(caller, id); err != nil {
		return workflow.StepDetail{}, err
	}
	step, err := s.engine.Step(id, key)
	if x := s.executionOf(id); x != nil { // whose token is good until it ends
		step.Args, step.Result = x.MaskJSON(step.Args), x.MaskJSON(step.Result)
	}
	return step, refusal(err)
}
