package localflow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"headrace/server/internal/jobs"
	"headrace/server/internal/runner"
	"headrace/server/internal/store"
	"headrace/server/internal/workflow"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
)

const runID = "local"

// machineCodeDir keeps the compiled JavaScript engine between commands, if the user has a cache.
func machineCodeDir() string {
	dir, err := os.UserCacheDir()
	if dir = filepath.Join(dir, "headrace", "wasm"); err != nil || os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	return dir
}

// Check returns all of the workflow's diagnostics.
func (w *Workflow) Check(ctx context.Context, service *runner.Runner) (*openflow.Flow, []openflow.Diagnostic, error) {
	engine := workflow.New(workflow.Config{CacheDir: machineCodeDir()})
	defer engine.Close()
	flow, found, err := engine.Check(ctx, w.Files, w, w.signatures(service))
	for i, one := range found {
		if w.mayBeElsewhere(flow, one) {
			found[i].Severity = diag.Warning
		}
	}
	return flow, found, err
}

// Facts finds out what checking the workflow needs.
func (w *Workflow) Facts(ctx context.Context, service *runner.Runner) (openflow.Facts, error) {
	engine := workflow.New(workflow.Config{CacheDir: machineCodeDir()})
	defer engine.Close()
	flow, _ := openflow.Parse(w.Files) // whoever checks it reports its shape
	return engine.Facts(ctx, flow, w, w.signatures(service))
}

// mayBeElsewhere reports whether a diagnostic is about a file that is missing only because the
// workflow has been taken out of its own folder, or out of its workspace's.
func (w *Workflow) mayBeElsewhere(flow *openflow.Flow, found openflow.Diagnostic) bool {
	inWorkspace := strings.Contains(w.path, "/")
	if step := flow.Step(found.Step); step != nil && found.Code == "cannot-run" {
		_, absent := w.absent.Load(step.Path)
		return absent && !inWorkspace
	}
	return found.Code == "missing-file" && !inWorkspace && !w.inFolder
}

func (w *Workflow) signatures(service *runner.Runner) func(context.Context, *openflow.Step, workflow.Script, string) (json.RawMessage, error) {
	return func(ctx context.Context, step *openflow.Step, source workflow.Script, entry string) (json.RawMessage, error) {
		switch step.Type {
		case openflow.Pipeline:
			code, err := w.pipeline(step.Path)
			return jobs.PipelineSchema(change.Files{change.CodeFile: code}), err
		case openflow.Tool: // only a server knows its tools
			return nil, nil
		}
		return jobs.ScriptSchema(ctx, service.Scripts(), source, entry)
	}
}

// Options say what a run gets, and who hears of it.
type Options struct {
	Surroundings
	Inputs   json.RawMessage
	Event    json.RawMessage // for the preprocessor
	Progress func([]workflow.Step)
	Log      func(key, text string)
	// Ask gets one answer to an approval. An error cancels the run.
	Ask func(context.Context, workflow.Approval) (Answer, error)
	// Refused tells why an answer was not accepted. An error cancels the run; else Ask is called again.
	Refused func(error) error
	Agents  jobs.Agents
	// Confined keeps pipelines to the working folder.
	Confined bool
}

// Answer is an answer to an approval. The zero Answer leaves it to time out.
type Answer struct {
	Given, Approve bool
	Payload        json.RawMessage
}

func needsServer(id string, kind openflow.StepType) error {
	return fmt.Errorf("step %s is of type %s, which needs a server; push the workflow to one, or mock the step", id, kind)
}

// Run runs the workflow to its end, on a store that is then deleted.
func (w *Workflow) Run(ctx context.Context, service *runner.Runner, options Options) (workflow.Outcome, error) {
	dir, err := os.MkdirTemp("", "headrace-workflow-")
	if err != nil {
		return workflow.Outcome{}, err
	}
	defer os.RemoveAll(dir)
	db, err := store.Open(dir)
	if err != nil {
		return workflow.Outcome{}, err
	}
	defer db.Close()
	client := serveClient(options.Surroundings, w.dir, w.root)
	defer client.close()
	ended, resting := make(chan workflow.Outcome, 1), make(chan struct{}, 1)
	engine := workflow.New(workflow.Config{
		Store: db, CacheDir: machineCodeDir(),
		Host:     &session{Library: w, Resolver: client.Resolver, client: client, flow: w, runner: service, agents: options.Agents, confined: options.Confined},
		Progress: func(_ string, steps []workflow.Step) { options.Progress(steps) },
		Logged:   func(_, key, text string) { options.Log(key, text) },
		Resting: func(string, workflow.Status) {
			select {
			case resting <- struct{}{}:
			default:
			}
		},
		Ended: func(tx *store.Tx, _ string, outcome workflow.Outcome) error {
			tx.OnCommit(func() { ended <- outcome })
			return nil
		},
	})
	defer engine.Close()
	request := workflow.Request{ID: runID, Path: w.path, Files: w.Files, Args: options.Inputs, Event: options.Event}
	err = db.Update(func(tx *store.Tx) error { return engine.Start(tx, request) })
	for err == nil {
		select {
		case outcome := <-ended:
			return outcome, nil
		case <-resting:
			err = answerAll(ctx, db, engine, options)
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	return workflow.Outcome{}, err
}

// answerAll lets whoever runs the command stand in for every approver.
func answerAll(ctx context.Context, db *store.Store, engine *workflow.Engine, options Options) error {
	var open []workflow.Approval
	err := db.View(func(tx *store.Tx) (err error) {
		open, err = engine.Approvals(tx, runID)
		return err
	})
	for i := 0; i < len(open) && err == nil; i++ {
		for a := open[i]; len(a.Decisions) < a.Required && err == nil; {
			var answer Answer
			if answer, err = options.Ask(ctx, a); err != nil || !answer.Given {
				break
			}
			who := workflow.Approver{User: fmt.Sprint("approver", len(a.Decisions)+1), Groups: a.Groups}
			err = db.Update(func(tx *store.Tx) error { return engine.Decide(tx, runID, a.Key, who, answer.Approve, answer.Payload) })
			if errors.Is(err, workflow.ErrConflict) || err == nil && !answer.Approve { // its time is up, or it is rejected
				err = nil
				break
			}
			if errors.Is(err, workflow.ErrInvalid) {
				err = options.Refused(err)
			} else {
				a.Decisions = append(a.Decisions, workflow.Decision{})
			}
		}
	}
	return err
}
