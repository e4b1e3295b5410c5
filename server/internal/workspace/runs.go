package workspace

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"

	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/lang"
	"headrace/shared/types"
)

// Interrupted is the status of a run that the server's stopping cut short.
const Interrupted runner.Status = "interrupted"

var errInterrupted = errors.New("the server stopped before the run finished")

// Run is one execution of an item.
type Run struct {
	ID       string `json:"id"`
	Item     string `json:"item"`
	Version  int64  `json:"version" doc:"The version of the item that ran."`
	Author   string `json:"author"`
	Inputs   Inputs `json:"inputs,omitempty"`
	Profiled bool   `json:"profiled,omitempty" doc:"Its steps ran one at a time, so that each has a time."`
	// Stamps tell whether the data has changed since.
	Stamps map[string]string `json:"stamps,omitempty" doc:"The state of the files that each step read, by its id."`
	runner.Record
	// Progress is not stored.
	Progress *runner.Progress `json:"progress,omitempty"`
	Problem  *lang.Diagnostic `json:"problem,omitempty" doc:"The error, placed in the version that ran."`
	Result   *Result          `json:"result,omitempty"`
}

var (
	runs = store.Bucket[Run]("runs") // by workspace, item and run
	// unfinished has the keys of the runs that are going on, so that a start need not read them all.
	unfinished = store.Bucket[bool]("unfinished_runs")
)

type activeRun struct {
	id       string
	cancel   context.CancelFunc
	progress atomic.Pointer[runner.Progress]
	done     chan struct{}
}

// StartRun starts an item's current version. The run goes on after this returns, and reports by events.
func (s *Service) StartRun(caller Caller, id string, inputs Inputs) (Run, error) {
	return s.start(caller, id, inputs, false)
}

// StartProfiledRun is StartRun with the steps run one at a time, which is slower but times each.
func (s *Service) StartProfiledRun(caller Caller, id string, inputs Inputs) (Run, error) {
	return s.start(caller, id, inputs, true)
}

func (s *Service) start(caller Caller, id string, inputs Inputs, profiled bool) (Run, error) {
	values, err := inputs.decode()
	if err != nil {
		return Run{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.life.Err() != nil:
		return Run{}, Refuse(Conflict, "The server is stopping.")
	case s.active[caller.Key(id)] != nil:
		return Run{}, Refuse(Conflict, "This pipeline is already running; wait for that run or cancel it.")
	}
	var item Item
	run := Run{Item: id, Author: caller.User, Inputs: inputs, Profiled: profiled}
	run.Record = runner.Record{Status: runner.Running, Started: s.now(), Stages: []runner.Stage{}}
	err = s.db.Update(func(tx *store.Tx) error {
		if item, err = load(tx, caller, id); err != nil {
			return err
		}
		run.Version = item.Version
		if run.ID, err = tx.NewID(); err != nil {
			return err
		}
		key := caller.Key(id, run.ID)
		return errors.Join(keepVersion(tx, caller, id), runs.Put(tx, key, run), unfinished.Put(tx, key, true))
	})
	if err != nil {
		return Run{}, err
	}
	s.Publish(caller, "run", run)
	ctx, cancel := context.WithCancel(s.life)
	active := &activeRun{id: run.ID, cancel: cancel, done: make(chan struct{})}
	s.active[caller.Key(id)] = active
	s.working.Go(func() {
		defer close(active.done)
		defer cancel()
		ended, report := s.execute(ctx, caller, item, values, run, active)
		if ended.Status == runner.Cancelled && errors.Is(context.Cause(ctx), errInterrupted) {
			ended.interrupt()
		}
		s.finish(caller, ended, report)
	})
	return run, nil
}

// execute returns the run as it ended.
func (s *Service) execute(ctx context.Context, caller Caller, item Item, inputs map[string]any, run Run, active *activeRun) (Run, Report) {
	free, err := s.runSlots.take(ctx)
	if err != nil {
		run.Status = runner.Cancelled
		return run, Report{}
	}
	defer free()
	request := s.request(caller, item.Files[change.CodeFile], item.Facts)
	request.Inputs = inputs
	options := runner.RunOptions{Keep: s.resultPath(run.ID), Profile: run.Profiled, Report: true}
	options.Progress = func(progress runner.Progress) {
		active.progress.Store(&progress)
		update := run
		update.Progress = &progress
		s.Publish(caller, "run", update)
	}
	outcome := s.runner.Run(ctx, request, options)
	if len(outcome.Record.Written) > 0 {
		s.Publish(caller, "files", struct{}{})
	}
	if outcome.Program != nil {
		if _, err := s.keepFacts(caller, item, outcome.Facts); err != nil && !errors.Is(err, errNoItem) {
			slog.Error("saving what a run found out about its files", "run", run.ID, "error", err)
		}
	}
	run.Record = outcome.Record
	run.Stages = append([]runner.Stage{}, run.Stages...)
	pipeline := change.Open(item.Files, check.Options{Facts: outcome.Facts})
	run.Stamps = pipeline.Stamps()
	switch run.Status {
	case runner.Succeeded:
		run.Result = &Result{Columns: append([]types.Column{}, outcome.Table.Columns...), Rows: outcome.Table.Rows}
	case runner.Failed:
		run.Problem = locate(pipeline, outcome)
	}
	return run, newReport(pipeline, outcome.Report)
}

func (r *Run) interrupt() {
	r.Status = Interrupted
	r.Failure = &runner.Failure{Class: string(Interrupted), Message: diag.Textf("%s", errInterrupted)}
}

// finish records the end of a run, unless its item was deleted meanwhile.
func (s *Service) finish(caller Caller, run Run, report Report) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.active, caller.Key(run.Item))
	err := s.db.Update(func(tx *store.Tx) error {
		if _, err := find(tx, caller, run.Item); err != nil {
			return err
		}
		key := caller.Key(run.Item, run.ID)
		return errors.Join(runs.Put(tx, key, run), reports.Put(tx, key, report), unfinished.Delete(tx, key),
			s.addResult(tx, caller, run), s.prune(tx, caller, run.Item))
	})
	if err != nil {
		s.removeResultFile(run.ID)
		if errors.Is(err, errNoItem) {
			return
		}
		slog.Error("recording a run", "run", run.ID, "error", err)
		run.Status, run.Result = runner.Failed, nil
		run.Failure = &runner.Failure{Class: runner.ClassInternal, Message: diag.Textf("the run could not be recorded: %s", err)}
	}
	s.Publish(caller, "run", run)
}

// recoverRuns marks the runs that a crash left unfinished, and removes their files.
func (s *Service) recoverRuns() error {
	return s.db.Update(func(tx *store.Tx) error {
		for _, key := range unfinished.Keys(tx, "") {
			run, _, err := runs.Get(tx, key)
			run.interrupt()
			if err := errors.Join(err, runs.Put(tx, key, run), unfinished.Delete(tx, key)); err != nil {
				return err
			}
		}
		return s.removeStrayResults(tx)
	})
}

// CancelRun stops a run and returns it as it ended. A run that has already ended is left as it is.
func (s *Service) CancelRun(ctx context.Context, caller Caller, id, runID string) (Run, error) {
	if active := s.activeRun(caller, id); active != nil && active.id == runID {
		active.cancel()
		select {
		case <-active.done:
		case <-ctx.Done():
			return Run{}, ctx.Err()
		}
	}
	return s.Run(caller, id, runID)
}

func (s *Service) cancel(caller Caller, id string) {
	if active := s.activeRun(caller, id); active != nil {
		active.cancel()
	}
}

func (s *Service) activeRun(caller Caller, id string) *activeRun {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.active[caller.Key(id)]
}

// Run returns one of an item's runs.
func (s *Service) Run(caller Caller, id, runID string) (run Run, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		var found bool
		if run, found, err = runs.Get(tx, caller.Key(id, runID)); err == nil && !found {
			return Refuse(NotFound, "There is no such run; only a pipeline's latest %d are kept.", maxRuns)
		}
		return err
	})
	s.addProgress(caller, &run)
	return run, err
}

// Runs returns up to limit of an item's runs, the latest first.
func (s *Service) Runs(caller Caller, id string, limit int) (list []Run, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		if _, err := find(tx, caller, id); err != nil {
			return err
		}
		list, err = runs.Last(tx, caller.Key(id), limit)
		return err
	})
	if len(list) > 0 {
		s.addProgress(caller, &list[0])
	}
	return list, err
}

func (s *Service) addProgress(caller Caller, run *Run) {
	if active := s.activeRun(caller, run.Item); active != nil && active.id == run.ID {
		run.Progress = active.progress.Load()
	}
}
