package schedule

import (
	"errors"
	"strings"
	"time"

	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

func wentWrong(status runner.Status) bool {
	return status == runner.Failed || status == workspace.Interrupted || status == workspace.Missed
}

// runEnded decides who is told of a run, in the transaction that ends it. So a notice is neither lost nor made twice.
func (s *Service) runEnded(tx *store.Tx, space string, run workspace.Run) error {
	switch {
	case run.Trigger.Type == workspace.ByNotice:
		return s.handlerEnded(tx, space, run)
	case run.Source != workspace.FromRelease || run.Parent != "":
		return nil // a test is watched by its author, and a parent answers for its steps
	}
	t, found, err := triggers.Get(tx, store.KeyOf(space, run.Trigger.Item))
	switch {
	case err != nil:
		return err
	case found && wentWrong(run.Status):
		return s.triggerFailed(tx, t, run)
	case found && run.Status == runner.Succeeded:
		return s.triggerSucceeded(tx, t, run)
	case wentWrong(run.Status):
		return s.tellWorkspace(tx, space, "", newNotice(space, run, 1))
	}
	return nil
}

func (s *Service) triggerFailed(tx *store.Tx, t trigger, run workspace.Run) error {
	if retried, err := s.retry(tx, t, run); retried || err != nil {
		return err
	}
	t.Failures++
	if err := s.save(tx, t); err != nil {
		return err
	}
	spec, notice := t.Spec, newNotice(t.Workspace, run, t.Failures)
	to := Recipients{URL: spec.NotifyURL, Handler: spec.OnFailure, Args: spec.OnFailureArgs}
	if t.LostAccess { // without which no handler runs and no variable is read
		if to.Handler = ""; strings.HasPrefix(to.URL, variablePrefix) {
			to.URL = ""
		}
	}
	threshold := max(1, spec.OnFailureTimes)
	switch {
	case to.none() && (t.LostAccess || !spec.MuteWorkspaceWide):
		return s.tellWorkspace(tx, t.Workspace, t.ID, notice)
	case !t.LostAccess && (t.Failures < threshold || spec.OnFailureExact && t.Failures > threshold):
		return nil
	}
	return s.post(tx, letter{Workspace: t.Workspace, Trigger: t.ID, As: t.Owner, To: to, Notice: notice})
}

func (s *Service) triggerSucceeded(tx *store.Tx, t trigger, run workspace.Run) error {
	told := letter{Workspace: t.Workspace, Trigger: t.ID, As: t.Owner, Notice: newNotice(t.Workspace, run, t.Failures)}
	told.To = Recipients{Handler: t.Spec.OnSuccess, Args: t.Spec.OnSuccessArgs}
	err := s.post(tx, told)
	if t.Failures > 0 {
		told.To, t.Failures = Recipients{Handler: t.Spec.OnRecovery, Args: t.Spec.OnRecoveryArgs}, 0
		err = errors.Join(err, s.post(tx, told), s.save(tx, t))
	}
	return err
}

// retry arranges another try of a schedule's run, if the schedule allows one more.
func (s *Service) retry(tx *store.Tx, t trigger, run workspace.Run) (bool, error) {
	attempt := 1
	if run.Retry != nil {
		attempt = run.Retry.Attempt + 1
	}
	policy, _ := t.Spec.retry()
	delay, allowed := policy.Delay(attempt)
	if !allowed || run.Status == workspace.Missed || !t.active() {
		return false, nil
	}
	again := &again{
		Target: t.Spec.Target, Kind: t.Spec.Kind, Trigger: run.Trigger, Inputs: t.Spec.Args, Due: time.Now().Add(delay),
		Retry: workspace.RunRetry{Of: run.ID, Version: "current", Attempt: attempt},
	}
	return true, s.enqueue(tx, letter{Workspace: t.Workspace, Trigger: t.ID, As: t.Owner, Again: again})
}

// handlerEnded counts a handler that failed as a notice that was not delivered.
func (s *Service) handlerEnded(tx *store.Tx, space string, run workspace.Run) error {
	if !wentWrong(run.Status) {
		return nil
	}
	return s.noteDelivery(tx, space, run.Trigger.Item, &Undelivered{Time: time.Now(), Error: "The handler " + run.Path + " failed.", Run: run.ID})
}
