package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"slices"
	"time"

	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/types"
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

// StartRun starts a pipeline as the caller sees it; for one who cannot edit, its deployed version.
// The run goes on after this returns, and reports by events.
func (s *Service) StartRun(caller Caller, id string, inputs Inputs) (Run, error) {
	return s.start(caller, id, inputs, false)
}

// StartProfiledRun is StartRun with the steps run one at a time, which is slower but times each.
func (s *Service) StartProfiledRun(caller Caller, id string, inputs Inputs) (Run, error) {
	return s.start(caller, id, inputs, true)
}

func (s *Service) start(caller Caller, id string, inputs Inputs, profiled bool) (Run, error) {
	head, files, err := s.Runnable(caller, id)
	if err != nil {
		return Run{}, err
	}
	if head.Kind != PipelineKind {
		return Run{}, Refuse(NotFound, "%q is a %s, not a pipeline.", head.Path, head.Kind)
	}
	start := PipelineRun{Run: Run{RunHead: head, Inputs: inputs, Profiled: profiled}, Files: files}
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

// execute returns the run as it ended.
func (s *Service) execute(ctx context.Context, caller Caller, start PipelineRun, inputs map[string]any) (Run, Report) {
	run := start.Run
	if wait := run.Due.Sub(s.now()); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	free, err := s.runSlots.take(ctx)
	if err != nil {
		run.Status = runner.Cancelled
		return run, Report{}
	}
	defer free()
	item, itemErr := s.Get(caller, run.Item) // for its facts, without which the run finds them out itself
	request := s.request(caller, start.Files[change.CodeFile], item.Facts)
	request.Inputs = inputs
	request.RunCode = request.RunCode || run.Source == FromRelease // only one who may write code can have deployed it
	options := runner.RunOptions{Keep: s.resultPath(run.ID), Profile: run.Profiled, Report: true}
	if start.WantsRows {
		options.Head = runner.MaxValueRows
	}
	options.Progress = func(progress runner.Progress) { s.ReportProgress(caller.Workspace, start.Run, progress) }
	var closeLog func()
	options.Log, closeLog = s.openLog(&run, start.Secrets)
	outcome := s.runner.Run(ctx, request, options)
	closeLog()
	if len(outcome.Record.Written) > 0 {
		s.Broadcast(caller.Workspace, "", "files", struct{}{})
	}
	if outcome.Program != nil && itemErr == nil {
		if _, err := s.keepFacts(caller, item, outcome.Facts); err != nil && !errors.Is(err, errNoItem) {
			slog.Error("saving what a run found out about its files", "run", run.ID, "error", err)
		}
	}
	run.Record = outcome.Record
	pipeline := change.Open(start.Files, check.Options{Facts: outcome.Facts})
	run.Stamps = pipeline.Stamps()
	switch run.Status {
	case runner.Succeeded:
		if outcome.Table == nil { // a cluster has saved it, and it is too large to come back
			break
		}
		run.Result = &Result{Columns: append([]types.Column{}, outcome.Table.Columns...), Rows: outcome.Table.Rows}
		if start.WantsRows {
			run.Value = outcome.Page.Value()
		}
	case runner.Failed:
		run.Problem = locate(pipeline, outcome)
		for _, node := range pipeline.Graph.Nodes {
			if run.Problem != nil && node.ID == run.Problem.Node {
				run.FailedStep = cmp.Or(node.Name, node.Op) // its id means nothing to whoever reads a list or a notice
			}
		}
	}
	start.hideSecrets(&run)
	return run, newReport(pipeline, outcome.Report)
}

func (p PipelineRun) hideSecrets(run *Run) {
	if p.Secrets == nil {
		return
	}
	run.Value = p.Secrets.MaskJSON(run.Value)
	if run.Failure != nil {
		for _, text := range []diag.Text{run.Failure.Message, run.Failure.Hint} {
			for i, part := range text {
				text[i].Text = p.Secrets.Mask(part.Text)
			}
		}
	}
	if run.Problem != nil {
		run.Problem.Message, run.Problem.Hint = p.Secrets.Mask(run.Problem.Message), p.Secrets.Mask(run.Problem.Hint)
	}
}

func (s *Service) finish(caller Caller, run Run, report Report) {
	recorded := s.EndRun(caller.Workspace, run, func(tx *store.Tx) error {
		return errors.Join(reports.Put(tx, runKey(caller.Workspace, run.RunHead), report), s.addResult(tx, caller, run), s.pruneResults(tx))
	})
	if !recorded {
		s.removeResultFile(run.ID)
	}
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

// Run returns one of an item's runs.
func (s *Service) Run(caller Caller, id, runID string) (Run, error) {
	run, err := s.FindRun(caller, runID)
	if err == nil && run.Item != id {
		return Run{}, ErrNoRun
	}
	return run, err
}

// Runs returns up to limit of an item's runs, the latest first. Other users' runs of their drafts
// are left out, and so are a schedule's slots that did not run.
func (s *Service) Runs(caller Caller, id string, limit int) (list []Run, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		if _, err := find(tx, caller, id); err != nil {
			return err
		}
		list, _, err = runs.Page(tx, caller.Key(id), store.Backward, store.Paging{Limit: limit}, func(run Run) bool {
			return caller.Sees(run.RunHead) && (run.Source == FromRelease || run.Author == caller.User) && run.Status != Skipped && run.Status != Missed
		})
		return err
	})
	for i := range list {
		list[i].Progress = s.book.get(list[i].ID).progress
	}
	return list, err
}
