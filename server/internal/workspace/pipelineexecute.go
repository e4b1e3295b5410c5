package workspace

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"headrace/server/internal/pause"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/types"
)

// execute returns the run as it ended.
func (s *Service) execute(ctx context.Context, caller Caller, start PipelineRun, inputs map[string]any) (Run, Report) {
	run := start.Run
	_ = pause.For(ctx, run.Due.Sub(s.now())) // what follows ends at once if the run was cancelled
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
			if start.WantsRows {
				run.Value = runner.RowsLeftOut(nil)
			}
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
