package localflow

import (
	"bytes"
	"context"
	"encoding/json"

	"headrace/server/internal/connect"
	"headrace/server/internal/jobs"
	"headrace/server/internal/resources"
	"headrace/server/internal/runner"
	"headrace/server/internal/script"
	"headrace/server/internal/workflow"
	"headrace/shared/openflow"
)

// session is the engine's host for the one run that there is.
type session struct {
	workflow.Library
	*resources.Resolver
	flow     *Workflow
	runner   *runner.Runner
	scripts  *script.Session
	agents   jobs.Agents
	confined bool
	client   *client
}

func (s *session) Open(context.Context, string) (workflow.Session, error) {
	s.scripts = s.runner.Scripts().Session(script.SessionOptions{Files: connect.Folder{Dir: "."}})
	return s, nil
}

func (s *session) Rest()  { s.scripts.Release() }
func (s *session) Close() { s.scripts.Close() }

func (s *session) Run(ctx context.Context, task workflow.Task) (json.RawMessage, error) {
	switch task.Type {
	case openflow.Pipeline:
		return s.runPipeline(ctx, task)
	case openflow.Agent:
		schema := func(ctx context.Context, tool workflow.AgentTool) (json.RawMessage, error) {
			return s.flow.signatures(s.runner)(ctx, tool.Step, tool.Script, script.Main)
		}
		return s.agents.RunAgent(ctx, jobs.AgentStep{Task: task, Secrets: s.Resolver, Schema: schema, Files: agentFiles{s.client.Storages}})
	case openflow.Tool:
		return nil, needsServer(task.StepID, task.Type)
	}
	job := task.Job(s.Resource)
	job.Imports = script.FolderImporter(s.flow.root)
	job.Env = map[string]string{"WM_JOB_PATH": task.Script.Path, "WM_FLOW_PATH": task.FlowPath, "WM_FLOW_STEP_ID": task.StepID}
	s.client.introduce(job.Env, task.FlowPath, task.StepID)
	return s.scripts.Run(ctx, job)
}

func (s *session) runPipeline(ctx context.Context, task workflow.Task) (json.RawMessage, error) {
	code, err := s.flow.pipeline(task.Name)
	if err != nil {
		return nil, err
	}
	request := runner.Request{Text: code, Folder: &connect.Folder{Dir: ".", Unconfined: !s.confined}, Resources: s.Resolver, RunCode: true}
	inputs := json.NewDecoder(bytes.NewReader(task.Args))
	inputs.UseNumber()
	if err := inputs.Decode(&request.Inputs); err != nil {
		return nil, err
	}
	outcome := s.runner.Run(ctx, request, runner.RunOptions{Head: runner.MaxValueRows})
	switch {
	case outcome.Record.Failure != nil:
		return nil, &script.Error{Name: "PipelineError", Message: outcome.Record.Failure.Message.String()}
	case outcome.Page == nil: // it is large, and a writer has saved it
		return nil, nil
	}
	return outcome.Page.Value(), nil
}
