package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/expr"
	"headrace/server/internal/store"
)

const defaultApprovalSeconds = 1800

func (s *stepRun) approvalKey() store.Key { return store.KeyOf(s.id, s.Key) }

func (s *stepRun) approval(tx *store.Tx) (Approval, error) {
	a, found, err := approvals.Get(tx, s.approvalKey())
	if rule := s.step.Suspend; !found {
		a = Approval{
			Run: s.id, Key: s.Key, StepID: s.ID, Summary: s.step.Summary, Workspace: s.header.Workspace, Starter: cmp.Or(s.header.Starter, s.header.User),
			Required: rule.Events, Form: rule.Form, Decisions: []Decision{}, HideCancel: rule.HideCancel, NoSelfApproval: rule.NoSelfApproval,
			NeedsLogin: rule.NeedsLogin || rule.NoSelfApproval,
		}
		if g := rule.Groups; g != nil && (g.Expr != nil || len(expr.JSON(string(g.Static)).Items()) > 0) {
			a.NeedsLogin = true
		}
	}
	return a, err
}

// expectApproval lets an answer arrive while the step that asked for it is still running.
func (s *stepRun) expectApproval(tx *store.Tx) error {
	a, err := s.approval(tx)
	return errors.Join(err, approvals.Put(tx, s.approvalKey(), a))
}

func (s *stepRun) closeApproval(tx *store.Tx) error { return approvals.Delete(tx, s.approvalKey()) }

func (s *stepRun) awaitApprovals(ctx context.Context, end ending) ending {
	rule := s.step.Suspend
	if s.Status != Waiting {
		groups, err := s.frame.scope("user_groups_required", end.value).value(ctx, rule.Groups)
		if err == nil && json.Unmarshal([]byte(textOf(groups)), &s.Groups) != nil {
			err = errors.New("user_groups_required must give an array of names")
		}
		if err != nil {
			return s.failAfter(end, err)
		}
		s.Status, s.WakeAt = Waiting, time.Now().Add(seconds(cmp.Or(rule.Timeout, defaultApprovalSeconds)))
		s.save()
	}
	a := s.listen(ctx)
	var payloads []json.RawMessage
	var approvers []string
	var denial error
	for _, d := range a.Decisions {
		if !d.Approved {
			denial = named(disapproved, "%s rejected the approval", d.Approver)
			continue
		}
		payloads, approvers = append(payloads, d.Payload), append(approvers, d.Approver)
	}
	if !a.answered() {
		denial = named(timedOut, "the time ran out with %d of %d approvals", len(payloads), a.Required)
	}
	resumed := map[string]any{"resumes": append([]json.RawMessage{}, payloads...), "approvers": append([]string{}, approvers...)}
	switch {
	case denial == nil:
		resumed["resume"] = payloads[len(payloads)-1]
	case rule.ContinueIfDenied:
		resumed["resume"] = map[string]*Error{"error": describe(denial, s.ID, s.mask)}
	default:
		return s.fail(denial)
	}
	var err error
	if s.Resumed, err = s.pack(s.dir, expr.Of(resumed)); err != nil {
		return s.fail(err)
	}
	return end
}

// listen returns the approval once it is answered or its time is up.
func (s *stepRun) listen(ctx context.Context) (a Approval) {
	signal := make(chan struct{}, 1)
	s.listeners.Store(s.Key, signal)
	defer s.listeners.Delete(s.Key)
	for over := false; ctx.Err() == nil; s.wait(ctx, signal) {
		// Reading among the writers sees every answer that was accepted before the deadline.
		err := s.journal.commit(func(tx *store.Tx) (err error) {
			a, err = s.approval(tx)
			a.Since, a.Deadline, a.Groups = cmp.Or(a.Since, time.Now()), s.WakeAt, s.Groups
			over = a.answered() || !time.Now().Before(a.Deadline)
			return errors.Join(err, approvals.Put(tx, s.approvalKey(), a))
		})
		if over || err != nil {
			break
		}
	}
	return a
}

func (a Approval) answered() bool {
	return len(a.Decisions) >= max(a.Required, 1) || slices.ContainsFunc(a.Decisions, func(d Decision) bool { return !d.Approved })
}

// Approvals lists the approvals that runs are waiting for; of all runs if run is empty.
func (e *Engine) Approvals(tx *store.Tx, run string) ([]Approval, error) {
	list, err := approvals.List(tx, store.Key(run))
	return slices.DeleteFunc(list, func(a Approval) bool { return a.Since.IsZero() || a.answered() }), err
}

func (who Approver) voter(a Approval) string {
	if who.User != "" && (a.NeedsLogin || who.Nonce == "") {
		return "user " + who.User
	}
	return "link " + who.Nonce + " " + who.Name
}

// Allows returns why who may not approve, or nil.
func (a Approval) Allows(who Approver) error {
	switch {
	case a.NeedsLogin && who.User == "":
		return refuse(ErrNotAllowed, "this approval needs a user who is signed in")
	case len(a.Groups) > 0 && !slices.ContainsFunc(a.Groups, func(group string) bool { return slices.Contains(who.Groups, strings.TrimPrefix(group, "g/")) }):
		return refuse(ErrNotAllowed, "this approval needs a member of %s", strings.Join(a.Groups, " or "))
	case a.NoSelfApproval && who.User == a.Starter:
		return refuse(ErrNotAllowed, "whoever started this run may not approve it")
	case slices.ContainsFunc(a.Decisions, func(d Decision) bool { return d.Voter == who.voter(a) }):
		return refuse(ErrConflict, "you have already answered this approval")
	}
	return nil
}

// Decide answers the approval of the step at key. If that step asks for none, it answers the one that the run waits for.
func (e *Engine) Decide(tx *store.Tx, run, key string, who Approver, approve bool, payload json.RawMessage) error {
	a, err := e.findApproval(tx, run, key)
	switch {
	case err != nil:
		return err
	case a.Since.IsZero() && a.NeedsLogin:
		return refuse(ErrConflict, "the step is still running; answer once it waits")
	case a.answered() || !a.Deadline.IsZero() && !time.Now().Before(a.Deadline):
		return refuse(ErrConflict, "the approval is no longer open")
	}
	rules := a
	rules.NoSelfApproval = a.NoSelfApproval && approve
	if err := rules.Allows(who); err != nil {
		return err
	}
	if len(payload) > MaxStateBytes || len(payload) > 0 && !json.Valid(payload) {
		return refuse(ErrInvalid, "an answer must be JSON of at most %d MiB", MaxStateBytes>>20)
	}
	if approve {
		if payload, err = fillForm(a.Form, payload); err != nil {
			return err
		}
	}
	name := cmp.Or(who.User, who.Name, "anonymous")
	a.Decisions = append(a.Decisions, Decision{Approved: approve, Approver: name, Payload: payload, At: time.Now(), Voter: who.voter(a)})
	tx.OnCommit(func() { e.running(run).notify(a.Key) })
	return approvals.Put(tx, store.KeyOf(run, a.Key), a)
}

func (e *Engine) findApproval(tx *store.Tx, run, key string) (Approval, error) {
	a, found, err := approvals.Get(tx, store.KeyOf(run, key))
	if err != nil || found {
		return a, err
	}
	if _, err := findHeader(tx, run); err != nil {
		return a, err
	}
	// A link that an earlier approval sent out must not answer a later one.
	sender, known, err := records.Get(tx, recordKey(run, key))
	if err != nil {
		return a, err
	}
	open, err := e.Approvals(tx, run)
	switch {
	case err != nil:
		return a, fmt.Errorf("finding the approval: %w", err)
	case len(open) == 0 || !known || sender.Asks:
		return a, refuse(ErrConflict, "the run is not waiting for this approval")
	case len(open) > 1:
		return a, refuse(ErrConflict, "the run is waiting for %d approvals; say which step's", len(open))
	}
	return open[0], nil
}

func (r *run) notify(key string) {
	if r == nil {
		return
	}
	if signal, found := r.listeners.Load(key); found {
		select {
		case signal.(chan struct{}) <- struct{}{}:
		default:
		}
	}
}
