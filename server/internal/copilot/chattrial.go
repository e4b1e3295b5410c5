package copilot

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/jobs"
	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/clip"
)

// Try runs an item once the user has approved. If it fails they are asked whether the model may read the error.
func (d *chatDesk) Try(ctx context.Context, ref author.Ref, input json.RawMessage) (agent.Trial, error) {
	item, err := d.itemOf(ref)
	if err != nil {
		return agent.Trial{}, err
	}
	var inputs workspace.Inputs
	if json.Unmarshal(input, &inputs) != nil {
		return agent.Trial{}, workspace.Refuse(workspace.Invalid, "A test's input is a JSON object, by the names of the parameters.")
	}
	call, question := itemCall("test", "Test", ref, item.Files, input), Question{About: Calling, Runs: true, ForChat: true}
	drafts, err := d.draftsUsedBy(ref, item.Files)
	if err != nil {
		return agent.Trial{}, err
	}
	call.Title += withDrafts(drafts)
	call.Item.ID, call.Diff = item.ID, change.CompareFiles(nil, item.Files)
	// What was just written is run on the same approval, with whatever the user's own edits added to it.
	if cleared := d.cleared; cleared.Item != nil && cleared.Item.Path == ref.Path && cleared.Item.Kind == ref.Kind && cleared.Input == call.Input {
		question = Question{}
	}
	d.cleared = ToolCall{}

	var trial agent.Trial
	var failure error
	test := func() (agent.Finding, error) {
		trial, failure = d.test(ctx, item, inputs, drafts, &call)
		shares := d.toolbox.sharesAlways(call) && (trial.Result != nil || trial.Log != "")
		return agent.Finding{Text: dataOf(trial), Failed: trial.Failed(), Data: trial.Failed() || shares}, failure
	}
	finding, err := d.toolbox.perform(ctx, &call, question, test)
	if err != nil || call.State == CallDeclined {
		return agent.Trial{}, cmp.Or(err, author.ErrDeclined)
	}
	if trial.Status == "" && failure == nil { // it had ended before a restart
		_, _ = test()
	}
	if failure != nil || !finding.Shared {
		return trial, failure
	}
	return d.share(trial)
}

// share marks a trial that the user lets the model read, less the values of variables and resources.
func (t *talk) share(trial agent.Trial) (agent.Trial, error) {
	concealer, err := t.config.Resources.Concealer(t.caller)
	return trial.Share(concealer.Mask), err
}

// dataOf returns what sharing a trial would show.
func dataOf(trial agent.Trial) string {
	text := string(trial.Result)
	if trial.Failed() {
		text = trial.Class + ": " + trial.Message
	}
	if trial.Log != "" {
		text = clip.Bytes(text, keptBytes) + "\n\nThe log ends:\n" + trial.Log
	}
	return text
}

// test starts a run, unless the call has one, and waits for it a short while. After that it is a background job.
func (t *talk) test(ctx context.Context, item workspace.Item, inputs workspace.Inputs, drafts jobs.Drafts, call *ToolCall) (agent.Trial, error) {
	if item.Kind == workspace.PipelineKind {
		return t.preview(ctx, item, inputs)
	}
	caller := t.caller.Through(workspace.ViaCopilot)
	if call.Run == "" {
		run, err := t.config.Jobs.Start(ctx, caller, jobs.Request{Item: item.ID, Files: item.Files, Inputs: inputs, Drafts: drafts})
		if err != nil {
			return agent.Trial{}, err
		}
		call.Run = run.ID
		if err := t.toolbox.show(*call); err != nil {
			return agent.Trial{}, err
		}
	}
	waiting, stop := context.WithTimeout(ctx, t.config.ShortWait)
	defer stop()
	run, err := t.config.Workspace.AwaitRun(waiting, caller, call.Run)
	switch {
	case err != nil:
		return agent.Trial{}, err
	case workspace.Ended(run.Status):
		return t.trialOf(ctx, caller, run), nil
	case t.life.Err() != nil:
		return agent.Trial{}, t.life.Err()
	case ctx.Err() != nil:
		_, err = t.config.Jobs.Cancel(t.life, caller, run.ID, "Its chat's turn was stopped.")
		return agent.Trial{}, cmp.Or(err, ctx.Err())
	}
	call.Title += ", as a background job"
	return agent.Trial{Status: string(run.Status) + " in the background. Do not wait or test again: its end will be reported here"}, t.detach(run, *call.Item)
}

// preview tries a pipeline, which writes no file and sends nothing.
func (t *talk) preview(ctx context.Context, item workspace.Item, inputs workspace.Inputs) (agent.Trial, error) {
	request := workspace.PreviewRequest{Step: workspace.Step{Subject: workspace.Subject{Files: item.Files, Inputs: inputs}}}
	request.Limit = 1
	seen, err := t.config.Workspace.Preview(ctx, t.caller, item.ID, request)
	if problem := seen.Problem; problem != nil {
		return agent.Trial{Status: string(runner.Failed), Step: problem.Node, Class: problem.Code, Message: problem.Message, Known: []string{problem.Code}}, err
	}
	trial := agent.Trial{Status: string(runner.Succeeded)}
	if seen.Page != nil {
		trial.Rows = &seen.Page.Total
	}
	return trial, err
}

// logTail is how much of a log's end a trial has, in bytes.
const logTail = 3000

// trialOf returns all that a run gave. None of it is shared yet.
func (s *Service) trialOf(ctx context.Context, caller workspace.Caller, run workspace.Run) agent.Trial {
	trial := agent.Trial{Status: string(run.Status), Step: run.FailedStep, Log: s.endOfLog(ctx, caller, run)}
	switch failure := run.Failure; {
	case run.Kind == workspace.PipelineKind && failure != nil:
		// Its steps may be named after cells.
		trial.Step, trial.Class, trial.Message, trial.Known = "", failure.Class, failure.Message.String(), []string{failure.Class}
	case run.Result != nil:
		trial.Rows = &run.Result.Rows
	case run.Status == runner.Succeeded:
		trial.Result = run.Value
	case run.Status == runner.Failed:
		raised := jobs.FailureOf(run)
		trial.Class, trial.Message, trial.Line = raised.Name, raised.Message, raised.Line()
	}
	return trial
}

// endOfLog returns that of a script, or of a workflow's failed step. A trial can do without.
func (s *Service) endOfLog(ctx context.Context, caller workspace.Caller, run workspace.Run) (log string) {
	request := jobs.LogRequest{Tail: logTail}
	steps, _ := s.config.Jobs.Steps(caller, run.ID, jobs.StepFilter{Latest: true})
	for _, step := range steps.Steps {
		if step.ID == run.FailedStep {
			request.Step = step.Key
		}
	}
	part, _ := s.config.Jobs.Log(ctx, caller, run.ID, request)
	// A line that is cut could hold a part of a value, which nothing would recognise.
	if log = part.Text; part.Cut {
		_, log, _ = strings.Cut(log, "\n")
	}
	return log
}
