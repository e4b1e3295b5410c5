package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"headrace/server/internal/aistep"
	"headrace/server/internal/llm"
	"headrace/server/internal/localflow"
	"headrace/server/internal/runner"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
	"headrace/shared/diag"
	"headrace/shared/lang"
	"headrace/shared/openflow"
)

// workflowRun is how `run` was asked to run a workflow.
type workflowRun struct{ inputs, event, approve string }

func plainDiagnostics(found []openflow.Diagnostic) []diag.Diagnostic {
	plain := make([]diag.Diagnostic, len(found))
	for i, d := range found {
		plain[i] = d.Diagnostic
	}
	return plain
}

func (a *app) checkWorkflow(ctx context.Context, name string) error {
	file, err := localflow.Load(name)
	if err != nil {
		return cannotRead(name, err)
	}
	service := runner.New(a.runnerConfig())
	defer service.Close()
	flow, found, err := file.Check(ctx, service)
	if err != nil {
		return err
	}
	if a.json {
		err = a.printJSON(fields{"diagnostics": lang.WorkflowDiagnostics(flow.Text, found)})
	} else {
		printDiagnostics(a.stderr, file.File, flow.Text, plainDiagnostics(found))
	}
	if err == nil && openflow.FirstError(found) != nil {
		return errReported
	}
	return err
}

func (a *app) runWorkflow(ctx context.Context, name string, run workflowRun) error {
	if err := errors.Join(needObject("input", run.inputs), needObject("event", run.event)); err != nil {
		return err
	}
	if run.approve != "" && !json.Valid([]byte(run.approve)) {
		return usagef(`--approve takes JSON, such as --approve='{"reason": "fine"}'`)
	}
	file, err := localflow.Load(name)
	if err != nil {
		return cannotRead(name, err)
	}
	flow, found := openflow.Parse(file.Files)
	found = openflow.Merge(found, openflow.Check(flow, openflow.Facts{}))
	printDiagnostics(a.stderr, file.File, flow.Text, plainDiagnostics(found))
	// Windmill runs a workflow whatever its inputs are, and files written for it may rely on that.
	if err := checkInputs(flow.Schema, run.inputs); err != nil && run.event == "" {
		fmt.Fprintf(a.stderr, "%s: warning: %s\n", printable(file.File), printable(err.Error()))
	}

	service := runner.New(a.runnerConfig())
	defer service.Close()
	report := &stepReport{app: a}
	options := localflow.Options{Inputs: json.RawMessage(run.inputs), Progress: report.steps, Log: report.log, Confined: a.mcp != nil}
	model := addModelFlags(&cobra.Command{}) // only its variables apply here
	defer model.host.Close()
	options.Agents = aistep.Runner{Model: func(ctx context.Context, _ workspace.Caller, id string) (llm.Model, error) {
		named := *model
		named.model = cmp.Or(id, named.model)
		connected, _, err := a.connectModel(ctx, &named)
		return connected.Model, err
	}}
	options.Ask, options.Refused = a.approver(run.approve)
	if run.event != "" {
		options.Event = json.RawMessage(run.event)
	}
	outcome, err := file.Run(ctx, service, options)
	switch {
	case errors.Is(err, workflow.ErrInvalid) && !a.json && slices.ContainsFunc(found, workflow.Blocks):
		return errReported
	case err != nil:
		return err
	case outcome.Error == nil:
		return a.printValue(outcome.Revealed)
	}
	if step := flow.Step(outcome.Error.StepID); step != nil {
		line, _ := diag.Position(flow.Text, step.Node.Span.Start)
		file.File += fmt.Sprint(":", line)
	}
	fmt.Fprintf(a.stderr, "%s: error: %s failed: %s\n", printable(file.File), printable(cmp.Or(outcome.Error.StepID, "the workflow")), printableLines(outcome.Error.Error.Error()))
	if stack := strings.TrimRight(outcome.Error.Stack, "\n"); stack != "" {
		fmt.Fprintln(a.stderr, printableLines(stack))
	}
	if a.json {
		err = a.printValue(outcome.Result)
	}
	return errors.Join(err, errReported)
}

func needObject(flag, value string) error {
	if value != "" && json.Unmarshal([]byte(value), new(map[string]json.RawMessage)) != nil {
		return usagef(`--%s must be a JSON object, such as '{"limit": 10}'`, flag)
	}
	return nil
}

// stepReport shows a workflow's progress on standard error.
type stepReport struct {
	*app
	mu sync.Mutex
}

func (r *stepReport) log(key, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for line := range strings.Lines(text) {
		fmt.Fprintf(r.stderr, "%s | %s\n", printable(key), printableLines(strings.TrimSuffix(line, "\n")))
	}
}

// steps leaves out what goes well inside a step, of which a loop has too much.
func (r *stepReport) steps(steps []workflow.Step) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, step := range steps {
		switch inner := strings.Contains(step.Key, "/"); {
		case step.Type == workflow.Iteration || step.Type == workflow.Branch:
		case step.Status == workflow.Failed || step.Status.Finished() && !inner:
			fmt.Fprintf(r.stderr, "%s %s in %s\n", printable(step.Key), step.Status, step.Ended.Sub(step.Started).Round(time.Millisecond))
		case time.Until(step.WakeAt) > time.Second:
			fmt.Fprintf(r.stderr, "%s is %s, until %s\n", printable(step.Key), step.Status, step.WakeAt.Format(time.DateTime))
		}
	}
}
