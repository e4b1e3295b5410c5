package workflow

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"headrace/server/internal/expr"
	"headrace/shared/openflow"
)

func (s *stepRun) agent(ctx context.Context) (*Agent, error) {
	agent, tools := &Agent{Parallel: s.step.Parallel, Once: s.once}, s.step.Tools
	if s.step.Path != "" {
		saved, _, err := s.secrets.lookup("$res:" + strings.TrimPrefix(s.step.Path, "$res:"))
		if err == nil {
			agent.Saved = json.RawMessage(textOf(saved))
			tools, err = s.step.SavedTools(agent.Saved)
		}
		if err != nil {
			return nil, fmt.Errorf("the saved agent %s: %w", s.step.Path, err)
		}
	}
	agent.Call = func(ctx context.Context, name, toolID string, args json.RawMessage) (json.RawMessage, error) {
		at := slices.IndexFunc(tools, func(tool *openflow.Step) bool { return tool.ID == toolID })
		if at < 0 {
			return nil, fmt.Errorf("the agent has no tool with the id %q", toolID)
		}
		return s.callTool(ctx, name, tools[at], args)
	}
	for _, step := range tools {
		script, err := scriptOf(ctx, s.run, s.frame.flow.path, step)
		if err != nil {
			return nil, fmt.Errorf("the tool %s: %w", step.Summary, err)
		}
		tool := AgentTool{Step: step, Script: script}
		for _, input := range step.Inputs {
			if input.Static != nil || input.Expr != nil {
				tool.Fixed = append(tool.Fixed, input.Name)
			}
		}
		agent.Tools = append(agent.Tools, tool)
	}
	return agent, nil
}

func (s *stepRun) callTool(ctx context.Context, name string, tool *openflow.Step, args json.RawMessage) (json.RawMessage, error) {
	chosen := expr.JSON(string(args))
	if !chosen.IsNull() && (!chosen.IsObject() || !json.Valid(args)) {
		return nil, named("TypeError", "a tool's arguments must be a JSON object")
	}
	s.account(1, 0, "")
	defer s.account(-1, 0, "")
	f := s.frame.child(body{key: s.Key}, s.replay, with(chosen, membersOf(s.frame.input)))
	f.previous, f.handling = s.frame.previous, true
	call := f.open(Step{Key: childKey(s.Key, url.PathEscape(name)), ID: tool.ID, Type: tool.Type}, s.replay)
	call.step, call.args, call.Asks = tool, chosen, tool.Suspend != nil
	end := call.complete(ctx)
	switch s.journal.flush(); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case end.failed():
		return nil, &end.Error.Error
	}
	concealed, _ := s.secrets.conceal(textOf(end.value)) // it goes to a model
	return json.RawMessage(concealed), nil
}

func membersOf(object *expr.Value) map[string]*expr.Value {
	members := map[string]*expr.Value{}
	for _, name := range object.Names() {
		members[name] = member(object, name)
	}
	return members
}

func (s *stepRun) once(ctx context.Context, name string, work func() (json.RawMessage, error)) (json.RawMessage, error) {
	note := s.frame.open(Step{Key: childKey(s.Key, url.PathEscape(name)), ID: s.ID, Type: Note}, s.replay)
	if note.Status.Finished() {
		return json.RawMessage(textOf(note.recall().value)), context.Cause(ctx)
	}
	result, err := work()
	if err != nil {
		return nil, err
	}
	if end := note.finish(ending{value: expr.JSON(string(result))}); end.Error != nil {
		return nil, &end.Error.Error
	}
	s.journal.flush()
	return result, context.Cause(ctx)
}
