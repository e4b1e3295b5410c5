package workflow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"

	"github.com/tidwall/gjson"

	"headrace/server/internal/expr"
	"headrace/server/internal/script"
	"headrace/shared/openflow"
)

func isScript(step *openflow.Step) bool {
	return step.Type == openflow.RawScript || step.Type == openflow.Script
}

// doesWork reports whether the host runs the step.
func doesWork(step *openflow.Step) bool {
	return isScript(step) || step.Type == openflow.Pipeline || step.Type == openflow.Tool || step.Type == openflow.Agent
}

func entryOf(flow *openflow.Flow, step *openflow.Step) string {
	if flow.Preprocessor != nil && flow.Preprocessor.ID == step.ID {
		return script.Preprocessor
	}
	return script.Main
}

// scriptOf returns a step's code, or none if it is not a script.
func scriptOf(ctx context.Context, library Library, flowPath string, step *openflow.Step) (Script, error) {
	switch step.Type {
	case openflow.RawScript:
		return Script{Language: step.Language, Code: step.Content, Lock: step.Lock, Path: path.Join(flowPath, step.ID)}, nil
	case openflow.Script:
		return library.Script(ctx, step.Path, step.Hash)
	default:
		return Script{}, nil
	}
}

// Script makes the run a Library that remembers.
func (r *run) Script(ctx context.Context, path, hash string) (Script, error) {
	key := [2]string{path, hash}
	if found, ok := r.scripts.Load(key); ok {
		return found.(Script), nil
	}
	found, err := r.session.Script(ctx, path, hash)
	if err == nil {
		r.scripts.Store(key, found)
	}
	return found, err
}

// Workflow implements Library.
func (r *run) Workflow(ctx context.Context, path string) (map[string]string, error) {
	return r.session.Workflow(ctx, path)
}

// work has the host run the step.
func (s *stepRun) work(ctx context.Context) ending {
	task, err := s.task(ctx)
	if err != nil {
		return s.fail(err)
	}
	identity := func() []string {
		parts := []string{string(task.Type), task.Name, task.Entry, task.Script.Language, task.Script.Code, task.Script.Lock, string(task.Args)}
		if task.Agent != nil {
			parts = append(parts, s.frame.flow.program.source, s.ID, string(task.Agent.Saved))
		}
		return parts
	}
	return s.cached(s.step.CacheTTL, identity, func() ending {
		defer s.admit(ctx, s.step.Concurrency, task.Script.Path, s.args)()
		s.Version = task.Script.Version
		s.save()
		if s.journal.flush(); ctx.Err() != nil {
			return s.fail(context.Cause(ctx))
		}
		result, err := s.perform(ctx, task)
		if err != nil {
			return s.fail(err)
		}
		return s.returned(expr.JSON(string(result)))
	})
}

// returned fails a script whose result asks for that by Windmill's convention, and keeps the rest of the result.
func (s *stepRun) returned(result *expr.Value) ending {
	if isScript(s.step) && result.IsObject() {
		if message := gjson.Get(textOf(result), "wm_failure"); message.Type == gjson.String {
			end := s.fail(named(manualFailure, "%s", message.Str))
			end.value = with(result, map[string]*expr.Value{"error": expr.Of(end.Error)})
			return end
		}
	}
	return ending{value: result}
}

func (s *stepRun) task(ctx context.Context) (task Task, err error) {
	flow := s.frame.flow
	task = Task{
		Type: s.Type, Name: s.step.Name, Entry: entryOf(flow.program.Flow, s.step),
		Key: s.Key, StepID: s.ID, FlowPath: flow.path, Timeout: s.Timeout,
	}
	switch s.Type {
	case openflow.Pipeline:
		task.Name = s.step.Path
	case openflow.Agent:
		task.Agent, err = s.agent(ctx)
	default:
		task.Script, err = scriptOf(ctx, s.run, flow.path, s.step)
	}
	if err == nil && flow.sharesFolder {
		task.SharedDir = s.sharedDir(s.id)
		err = os.MkdirAll(task.SharedDir, 0o700)
	}
	if err != nil {
		return task, err
	}
	args, err := s.resolvedArguments()
	task.Args = json.RawMessage(args)
	return task, err
}

func (s *stepRun) perform(ctx context.Context, task Task) (json.RawMessage, error) {
	if task.Timeout > 0 && !isScript(s.step) { // a script's time starts once it is installed and compiled
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, task.Timeout, fmt.Errorf("the step ran for more than its timeout of %s", task.Timeout))
		defer cancel()
	}
	file := &stepLog{run: s.run, key: s.Key, retry: s.Retries}
	log := s.session.Masking(file)
	task.Log = log
	result, err := s.session.Run(ctx, task)
	logFailure("writing a step's log", errors.Join(log.Close(), file.Close()))
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err == nil && len(result) > 0 && !json.Valid(result):
		return nil, errors.New("the step's result is not JSON")
	}
	return result, err
}
