package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/shared/change"
)

// activeRun is a pipeline's run that has not ended.
type activeRun struct {
	id     string
	cancel context.CancelFunc
	// done closes once this run and all that were in line before it have ended.
	done chan struct{}
}

// PipelineRun is a run of a pipeline that is about to start.
type PipelineRun struct {
	Run
	Files change.Files
	// WantsRows makes the result's rows the run's value, for a caller that is another run or a webhook.
	WantsRows bool
	// Resolved, if set, is what the pipeline gets in place of the inputs on record, and Secrets hides what those hold.
	Resolved Inputs
	Secrets  Secrets
}

// Secrets hides those that a run has been given.
type Secrets interface {
	Mask(string) string
	MaskJSON(json.RawMessage) json.RawMessage
	Masking(io.Writer) io.WriteCloser
}

// NewRun is what a person chooses for a pipeline's run.
type NewRun struct {
	Inputs  Inputs `json:"inputs,omitempty" doc:"Values for the pipeline's parameters."`
	Profile bool   `json:"profile,omitempty" doc:"Runs the steps one at a time, which is slower but times each."`
}

// StartRun starts a pipeline as the caller sees it; for one who cannot edit, its deployed version.
// The run goes on after this returns, and reports by events.
func (s *Service) StartRun(caller Caller, id string, request NewRun) (Run, error) {
	head, files, err := s.Runnable(caller, id)
	if err != nil {
		return Run{}, err
	}
	if head.Kind != PipelineKind {
		return Run{}, Refuse(NotFound, "%q is a %s, not a pipeline.", head.Path, head.Kind)
	}
	start := PipelineRun{Run: Run{RunHead: head, Inputs: request.Inputs, Profiled: request.Profile}, Files: files}
	err = s.db.Update(func(tx *store.Tx) error {
		if len(unfinished.Keys(tx, caller.Key(id))) > 0 {
			return Refuse(Conflict, "This pipeline is already running; wait for that run or cancel it.")
		}
		return s.SubmitPipeline(tx, caller, &start)
	})
	return start.Run, err
}

// Runnable returns what the caller runs when they run an item: their draft if they have one and may edit, else the deployed version.
func (s *Service) Runnable(caller Caller, id string) (RunHead, change.Files, error) {
	item, err := s.Get(caller, id)
	if err != nil {
		return RunHead{}, nil, err
	}
	if item.Draft && caller.Need(EditItems) == nil {
		return RunHead{Kind: item.Kind, Item: id, Path: item.Path, Source: FromDraft, Version: item.Version}, item.Files, nil
	}
	release, err := s.Release(caller, id, 0)
	return HeadOf(release), release.Files, err
}

// HeadOf returns the head of a run of a deployed version.
func HeadOf(release Release) RunHead {
	return RunHead{Kind: release.Kind, Item: release.ID, Path: release.Path, Source: FromRelease, Version: release.Version, Release: release.Number}
}

// SubmitPipeline records a run, which starts once tx is on disk and the pipeline's earlier runs have ended.
func (s *Service) SubmitPipeline(tx *store.Tx, caller Caller, start *PipelineRun) error {
	if s.life.Err() != nil {
		return Refuse(TooMany, "The server is stopping.")
	}
	given := start.Inputs
	if start.Resolved != nil {
		given = start.Resolved
	}
	values, err := given.decode()
	if err != nil {
		return err
	}
	start.Status = runner.Running
	if err := s.AddRun(tx, caller, &start.Run, start.Files); err != nil {
		return err
	}
	tx.OnCommit(func() { s.launch(caller, *start, values) })
	return nil
}

func (s *Service) launch(caller Caller, start PipelineRun, inputs map[string]any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return // the next start marks it as interrupted
	}
	ctx, cancel := context.WithCancel(s.life)
	key, active := caller.Key(start.Item), &activeRun{id: start.ID, cancel: cancel, done: make(chan struct{})}
	turn := make(chan struct{})
	if line := s.active[key]; len(line) > 0 {
		turn = line[len(line)-1].done
	} else {
		close(turn)
	}
	s.active[key] = append(s.active[key], active)
	s.working.Go(func() {
		defer cancel()
		ended, report := start.Run, Report{}
		select {
		case <-turn:
			ended, report = s.execute(ctx, caller, start, inputs)
		case <-ctx.Done():
			ended.Status = runner.Cancelled
		}
		if ended.Status == runner.Cancelled && errors.Is(context.Cause(ctx), errInterrupted) {
			ended.Interrupt()
		}
		s.finish(caller, ended, report)
		<-turn
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.active[key] = slices.Delete(s.active[key], 0, 1); len(s.active[key]) == 0 {
			delete(s.active, key)
		}
		close(active.done)
	})
}

// CancelRun stops a pipeline's run and returns it as it ended. A run that has already ended is left as it is.
func (s *Service) CancelRun(ctx context.Context, caller Caller, id, runID string) (Run, error) {
	run, err := s.Run(caller, id, runID)
	if err != nil || Ended(run.Status) {
		return run, err
	}
	if err := caller.NeedControl(run.RunHead); err != nil {
		return Run{}, err
	}
	// The run stops first, since a full disk must not keep it going.
	s.cancelWhere(caller, id, func(active *activeRun) bool { return active.id == runID })
	if err := s.db.Update(func(tx *store.Tx) error { return Audit(tx, caller, "cancel", run.Label()) }); err != nil {
		return Run{}, err
	}
	return s.AwaitRun(ctx, caller, runID)
}

func (s *Service) cancel(caller Caller, id string) {
	s.cancelWhere(caller, id, func(*activeRun) bool { return true })
}

func (s *Service) cancelWhere(caller Caller, id string, picks func(*activeRun) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, active := range s.active[caller.Key(id)] {
		if picks(active) {
			active.cancel()
		}
	}
}
