package plugins

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"

	"headrace/plugins/sdk"
	"headrace/server/internal/pluginhost"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// Tool is something that a model or a workflow can call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema" doc:"The JSON Schema of its input."`
	Source      string          `json:"source" doc:"The plugin or server that it comes from."`
	Builtin     bool            `json:"builtin,omitempty"`
	Mutates     bool            `json:"mutates,omitempty"`
	ReturnsData bool            `json:"returns_data,omitempty" doc:"Every result is data. Of other tools, some may be."`
	Hosts       []string        `json:"hosts,omitempty" doc:"Where its input may be sent."`
	// AlwaysAsks means that one approval cannot stand for later calls, since each may do something else.
	AlwaysAsks       bool                 `json:"-"`
	ReadsAttachments bool                 `json:"reads_attachments,omitempty"`
	Needs            workspace.Permission `json:"-"`
	// Check, if set, refuses an input before anyone is asked to approve it.
	Check func(input json.RawMessage) error `json:"-"`
	// Run is for Service.Call alone.
	Run func(context.Context, Call) Result `json:"-"`
}

// Call is one use of a tool.
type Call struct {
	Caller      workspace.Caller
	Input       json.RawMessage
	Attachments []pluginhost.Attachment
	// Approved, if set, is the tool as the user was asked about it. One that has since come to do more is not run.
	Approved *Tool
}

// Result is a value or an error. If it is Data, a model may see it only by the user's act.
type Result = pluginhost.Result

// Source lists the tools that a workspace has from somewhere. It is asked often, so it must be quick.
type Source func(context.Context, workspace.Caller) ([]Tool, error)

// AddSource must be called before the service is used. Of two tools with one name, the earlier source's counts.
func (s *Service) AddSource(source Source) { s.sources = append(s.sources, source) }

// Tools returns those that the caller may use.
func (s *Service) Tools(ctx context.Context, caller workspace.Caller) ([]Tool, error) {
	tools, err := s.allTools(ctx, caller)
	return slices.DeleteFunc(tools, func(tool Tool) bool { return caller.Need(tool.Needs) != nil }), err
}

func (s *Service) allTools(ctx context.Context, caller workspace.Caller) ([]Tool, error) {
	tools, taken := []Tool{}, map[string]bool{}
	for _, source := range s.sources {
		offered, err := source(ctx, caller)
		if err != nil {
			return nil, err
		}
		for _, tool := range offered {
			if !taken[tool.Name] {
				tools, taken[tool.Name] = append(tools, tool), true
			}
		}
	}
	return tools, nil
}

// Tool returns one that the caller may use.
func (s *Service) Tool(ctx context.Context, caller workspace.Caller, name string) (Tool, error) {
	tools, err := s.allTools(ctx, caller)
	if err != nil {
		return Tool{}, err
	}
	at := slices.IndexFunc(tools, func(tool Tool) bool { return tool.Name == name })
	if at < 0 {
		return Tool{}, workspace.Refuse(workspace.NotFound, "There is no tool %q. Its plugin may be disabled or removed.", name)
	}
	return tools[at], caller.Need(tools[at].Needs)
}

// Call runs a tool as it is installed now. It asks nobody: getting approval is the caller's job.
// An error means that the tool was not run.
func (s *Service) Call(ctx context.Context, name string, call Call) (Result, error) {
	tool, err := s.Tool(ctx, call.Caller, name)
	if asked := call.Approved; err == nil && asked != nil && (tool.Mutates != asked.Mutates || tool.AlwaysAsks != asked.AlwaysAsks || !slices.Equal(tool.Hosts, asked.Hosts)) {
		err = workspace.Refuse(workspace.Conflict, "%s has been upgraded since this message was sent; send it again.", name)
	}
	if err == nil && tool.Mutates {
		err = s.config.Store.Update(func(tx *store.Tx) error { return workspace.Audit(tx, call.Caller, "call a tool", name) })
	}
	if err != nil {
		return Result{}, err
	}
	if len(call.Input) == 0 {
		call.Input = json.RawMessage("{}")
	}
	result := tool.Run(ctx, call)
	result.Data = result.Data || tool.ReturnsData
	return result, nil
}

// ToolSchema returns the schema of a tool's input, for checking a workflow.
func (s *Service) ToolSchema(ctx context.Context, caller workspace.Caller, name string) (json.RawMessage, error) {
	tool, err := s.Tool(ctx, caller, name)
	return tool.Schema, err
}

// RunTool is Call for a workflow's step.
func (s *Service) RunTool(ctx context.Context, caller workspace.Caller, name string, input json.RawMessage, log io.Writer) (json.RawMessage, error) {
	schema, err := s.ToolSchema(ctx, caller, name)
	if err != nil {
		return nil, err
	}
	result, err := s.Call(ctx, name, Call{Caller: caller, Input: withoutUnset(input, schema)})
	if err != nil {
		return nil, err
	}
	_, _ = io.WriteString(log, result.Log) // a log that is full does not fail its step
	if result.Error != "" {
		return nil, errors.New(result.Error)
	}
	return result.Value, nil
}

// withoutUnset leaves out the optional inputs that are null, which is what a step gets from an empty field of a form.
func withoutUnset(input, schema json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	var takes struct{ Required []string }
	if json.Unmarshal(input, &fields) != nil || json.Unmarshal(schema, &takes) != nil {
		return input
	}
	maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool {
		return string(value) == "null" && !slices.Contains(takes.Required, name)
	})
	return sdk.NewReply(fields, nil).Result
}
