package aistep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/mcpwire"
	"headrace/server/internal/script"
	"headrace/server/internal/workflow"
	"headrace/shared/openflow"
)

const parallelCalls = 8

// call carries out one call, which name tells from the step's others. An error ends the step.
type call func(ctx context.Context, name string, arguments json.RawMessage) (outcome, error)

// outcome is what the model is told of a call.
type outcome struct {
	Text   string `json:"text"`
	Failed bool   `json:"failed,omitempty"`
}

func (c *conversation) equip(ctx context.Context, task *agent.Task) error {
	calls := map[string]call{}
	offer := func(tool llm.Tool, run call) {
		task.Wired.Tools, calls[tool.Name] = append(task.Wired.Tools, tool), run
	}
	for _, tool := range c.Agent.Tools {
		var err error
		switch {
		case tool.Type == openflow.MCPTools:
			err = c.offerServer(ctx, tool, offer)
		case !c.enabled(tool.Summary, tool.ID, string(tool.Type)):
		case tool.Type == openflow.WebSearch:
			task.Search = true
		default:
			err = c.offerStep(ctx, tool, offer)
		}
		if err != nil {
			return fmt.Errorf("the tool %s: %w", cmp.Or(tool.Summary, tool.ID), err)
		}
	}
	task.Wired.Call = func(ctx context.Context, asked []llm.ToolCall) ([]llm.ToolResult, error) {
		return c.answer(ctx, calls, asked)
	}
	return nil
}

// enabled reports whether enabled_tools is unset, or has one of a tool's names.
func (c *conversation) enabled(names ...string) bool {
	return c.EnabledTools == nil || slices.ContainsFunc(names, func(name string) bool { return slices.Contains(c.EnabledTools, name) })
}

func (c *conversation) answer(ctx context.Context, calls map[string]call, asked []llm.ToolCall) ([]llm.ToolResult, error) {
	results := make([]llm.ToolResult, len(asked))
	group, ctx := errgroup.WithContext(ctx)
	if group.SetLimit(1); c.Agent.Parallel {
		group.SetLimit(parallelCalls)
	}
	for i, one := range asked {
		group.Go(func() (err error) {
			arguments := json.RawMessage(cmp.Or(one.Arguments, "{}"))
			told := outcome{"There is no such tool, or its arguments are not JSON.", true}
			if run := calls[one.Name]; run != nil && json.Valid(arguments) && ctx.Err() == nil {
				told, err = run(ctx, fmt.Sprintf("%s-%d.%d", one.Name, c.replies, i+1), arguments)
			}
			results[i] = llm.ToolResult{CallID: one.ID, Name: one.Name, Text: c.Secrets.Mask(told.Text), Failed: told.Failed}
			return err
		})
	}
	err := group.Wait()
	for _, result := range results {
		c.Messages = append(c.Messages, said{Role: "tool", Content: result.Text, CallID: result.CallID})
	}
	return results, err
}

// offerStep leaves to the model the parameters that the workflow does not set.
func (c *conversation) offerStep(ctx context.Context, tool workflow.AgentTool, offer func(llm.Tool, call)) error {
	whole, err := c.Schema(ctx, tool)
	if err != nil {
		return err
	}
	open := struct {
		Type       string                     `json:"type"`
		Properties map[string]json.RawMessage `json:"properties"`
		Required   []string                   `json:"required,omitempty"`
		Defs       json.RawMessage            `json:"$defs,omitempty"`
	}{Type: "object", Properties: map[string]json.RawMessage{}}
	_ = json.Unmarshal(whole, &open) // a step with no signature takes nothing
	for _, name := range tool.Fixed {
		delete(open.Properties, name)
	}
	open.Required = slices.DeleteFunc(open.Required, func(name string) bool { return open.Properties[name] == nil })
	schema, _ := json.Marshal(open) // it came as JSON
	description := cmp.Or(tool.Node.Get("description"), &openflow.Node{Text: tool.Summary}).Text
	offer(llm.Tool{Name: tool.Summary, Description: description, Schema: schema}, func(ctx context.Context, name string, arguments json.RawMessage) (outcome, error) {
		value, err := c.Agent.Call(ctx, name, tool.ID, arguments)
		if failure, failed := errors.AsType[*script.Error](err); failed {
			return outcome{failure.Name + ": " + failure.Message, true}, nil
		}
		return outcome{Text: string(value)}, err
	})
	return nil
}

// offerServer offers the tools of an MCP server, whose resource has a name, a url and perhaps a token.
func (c *conversation) offerServer(ctx context.Context, tool workflow.AgentTool, offer func(llm.Tool, call)) error {
	if !c.enabled(tool.Path, "$res:"+tool.Path, tool.Summary, tool.ID) {
		return nil
	}
	var server struct{ Name, URL, Token string }
	_, value, err := c.Secrets.Resource(tool.Path)
	if err != nil || json.Unmarshal(value, &server) != nil || server.URL == "" {
		return cmp.Or(err, errors.New("its resource needs a url"))
	}
	var only struct {
		Include []string `json:"include_tools"`
		Exclude []string `json:"exclude_tools"`
	}
	_ = json.Unmarshal(tool.Node.Get("value").JSON(), &only) // the checker has seen to its shape
	remote := mcpwire.Remote{URL: server.URL, Token: server.Token}
	listed, err := remote.Tools(ctx)
	for _, info := range listed {
		if len(only.Include) > 0 && !slices.Contains(only.Include, info.Name) || slices.Contains(only.Exclude, info.Name) {
			continue
		}
		name := mcpwire.CallableName("mcp_"+cmp.Or(server.Name, tool.ID), info.Name)
		offer(llm.Tool{Name: name, Description: info.Description, Schema: info.Schema}, func(ctx context.Context, name string, arguments json.RawMessage) (outcome, error) {
			return once(ctx, c, name, func() (outcome, error) {
				value, err := remote.Call(ctx, info.Name, arguments)
				if err != nil {
					return outcome{err.Error(), true}, ctx.Err()
				}
				return outcome{Text: string(value)}, nil
			})
		})
	}
	return err
}
