package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"time"

	"headrace/server/internal/pause"
	"headrace/server/internal/runner"
	"headrace/server/internal/script"
	"headrace/server/internal/store"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
)

// cancellation is the cause with which a script's context ends when someone stops it.
type cancellation string

func (c cancellation) Error() string { return string(c) }

// launch sees a queued script through to its end, or a deferred workflow to its start.
func (s *Service) launch(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil || s.stops[id] != nil {
		return
	}
	ctx, stop := context.WithCancelCause(s.life)
	s.stops[id] = stop
	s.working.Go(func() {
		switch run, held, err := s.loadRun(id); {
		case errors.Is(err, workspace.ErrNoRun):
		case err != nil:
			slog.Error("starting a run", "run", id, "error", err)
		case run.Kind == workspace.ScriptKind:
			s.superviseScript(ctx, run, held)
		case held.Deferred:
			s.startDeferred(ctx, run, held)
		}
		stop(nil)
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.stops, id)
	})
}

func (s *Service) stop(id, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if stop := s.stops[id]; stop != nil {
		stop(cancellation(reason))
	}
}

func (s *Service) superviseScript(ctx context.Context, run workspace.Run, held ticket) {
	var free func()
	err := pause.For(ctx, time.Until(run.Due))
	if err == nil {
		free, err = s.queue.take(ctx, run.ID)
	}
	if err == nil {
		defer free()
		err = s.config.Store.Update(func(tx *store.Tx) error {
			run.Status, run.Started = runner.Running, time.Now()
			_, err := s.space.UpdateRun(tx, held.Workspace, run.ID, func(stored *workspace.Run) { *stored = run })
			return err
		})
	}
	var x *execution
	if err == nil {
		x, err = s.open(run, held)
	}
	if err == nil {
		defer x.Close()
		err = x.callScript(ctx, &run)
		x.revoke()
	}
	s.conclude(ctx, run, held, x, err)
}

// conclude records the end of a run that launch sees to, unless it is left for the next server to start.
func (s *Service) conclude(ctx context.Context, run workspace.Run, held ticket, x *execution, err error) {
	reason, cancelled := errors.AsType[cancellation](context.Cause(ctx))
	switch {
	case err == nil:
	case cancelled:
		run.Status, run.Reason = runner.Cancelled, string(reason)
	case ctx.Err() != nil && run.Status == workspace.Queued:
		return
	case ctx.Err() != nil:
		run.Interrupt()
	default:
		fail(&run, failureFrom(err, x))
	}
	if !s.space.EndRun(held.Workspace, run, nil) && cancelled {
		s.removeLog(run.ID)
	}
}

func (s *Service) startDeferred(ctx context.Context, run workspace.Run, held ticket) {
	order := &Order{Run: run, event: held.Event}
	var caller workspace.Caller
	err := pause.For(ctx, time.Until(run.Due))
	if err == nil {
		caller, err = s.rightsOf(run.RunHead, held)
	}
	if err == nil {
		order.files, err = s.space.RunFiles(caller, run)
	}
	if err == nil {
		err = s.config.Store.Update(func(tx *store.Tx) error {
			held.Deferred = false
			_, err := s.space.UpdateRun(tx, held.Workspace, run.ID, func(stored *workspace.Run) { stored.Status, stored.Started = runner.Running, time.Now() })
			return errors.Join(ctx.Err(), err, tickets.Put(tx, store.Key(run.ID), held), s.submitWorkflow(tx, caller, order))
		})
	}
	if err != nil {
		s.conclude(ctx, run, held, nil, err)
	}
}

// callScript runs a script that is not a step, and puts its result in run.
func (x *execution) callScript(ctx context.Context, run *workspace.Run) (err error) {
	defer runner.RecoverInto(&err)
	files, err := x.s.space.RunFiles(x.caller, *run)
	if err != nil {
		return err
	}
	log, done := x.s.openLog(run, x.Resolver)
	defer done()
	settings := settingsOf(files)
	call := func(entry string, args workspace.Inputs) (json.RawMessage, error) {
		return x.runScript(ctx, workflow.Task{Script: ScriptOf(run.Path, files), Entry: entry, Args: encode(args), Log: log, Timeout: settings.timeout()})
	}
	args := run.Inputs
	if event := x.ticket.Event; event != nil {
		made, err := call(script.Preprocessor, workspace.Inputs{"event": event})
		if err != nil {
			return err
		}
		if args = nil; json.Unmarshal(made, &args) != nil || args == nil {
			return errors.New("the preprocessor must return an object, which holds the arguments of main")
		}
	}
	if args, err = resolveGiven(x.Resolver, *run, args); err != nil {
		return err
	}
	value, err := call(script.Main, args)
	if err != nil {
		return err
	}
	run.Status, run.Value = runner.Succeeded, x.MaskJSON(value)
	if text := string(value); settings.Kind == "trigger" && (text == "[]" || text == "null") {
		run.Status, run.Reason = workspace.Skipped, "It found nothing new."
	}
	return nil
}
