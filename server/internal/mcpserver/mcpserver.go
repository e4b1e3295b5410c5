// Package mcpserver offers a workspace's tools to an outside model. That model sees what the copilot's
// would, and rows, results and logs only if its token has the scope for them.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"

	"headrace/server/internal/copilot"
	"headrace/server/internal/instance"
	"headrace/server/internal/mcpwire"
	"headrace/server/internal/plugins"
	"headrace/server/internal/workspace"
)

const instructions = "Headrace keeps data pipelines, scripts and workflows, each at a path. Read one with get_item, try an edit with check, " +
	"hand it to the user with propose_change, and run it with run. search_api_endpoints finds all else."

const withheld = `Rows, results, logs and error texts are withheld, because this token lacks the scope "data".`

// client is one caller's use of the services.
type client struct {
	*instance.Instance
	caller workspace.Caller
}

// OfferTo returns the tools that a caller may use.
func OfferTo(ctx context.Context, services *instance.Instance, caller workspace.Caller) (mcpwire.Offer, error) {
	c := client{services, caller.Through(workspace.ViaMCP)}
	tools := []mcpwire.Tool{mcpwire.NewTool("get_item", "Shows a pipeline with its columns, the files it can read and how to write its steps; "+
		"or the code of a script or workflow. With no path, it shows an empty pipeline.", true, plainly(c.getItem))}
	if c.may(workspace.EditItems) {
		tools = append(tools,
			mcpwire.NewTool("check", "Says what is wrong with an edit, or which columns it gives. It changes and runs nothing.", true, plainly(c.check)),
			mcpwire.NewTool("propose_change", "Checks an edit and hands it to the user for review. It makes the item if there is none, and deploys nothing.", false, plainly(c.propose)))
	}
	if c.may(workspace.RunItems) {
		tools = append(tools, mcpwire.NewTool("run", "Runs the user's draft of an item, or else what is deployed, and waits for its end.", false, plainly(c.run)))
	}
	others, err := c.Plugins.Tools(ctx, c.caller)
	for _, tool := range others {
		taken := slices.ContainsFunc(tools, func(ours mcpwire.Tool) bool { return ours.Name == tool.Name })
		if !taken && (!tool.Builtin || !tool.ReadsAttachments) && (!tool.ReturnsData || c.may(workspace.SeeData)) {
			tools = append(tools, c.relay(tool))
		}
	}
	return mcpwire.Offer{Instructions: instructions, Tools: tools}, err
}

func (c client) may(permission workspace.Permission) bool { return c.caller.Need(permission) == nil }

func (c client) relay(tool plugins.Tool) mcpwire.Tool {
	info := mcpwire.ToolInfo{Name: tool.Name, Description: tool.Description, Schema: tool.Schema, ReadOnly: !tool.Mutates}
	return mcpwire.Tool{ToolInfo: info, Call: func(ctx context.Context, input json.RawMessage) (string, error) {
		result, err := c.Plugins.Call(ctx, tool.Name, plugins.Call{Caller: c.caller, Input: input})
		switch {
		case err != nil:
			return "", plain(err)
		case result.Data && !c.may(workspace.SeeData):
			return "The tool ran. " + withheld, nil
		case result.Error != "":
			return "", errors.New(result.Error)
		}
		return string(result.Value), nil
	}}
}

// told is an error in words that are meant for the client.
type told string

func (t told) Error() string { return string(t) }

// plain keeps the server's own failures, whose text may hold its paths, to its log.
func plain(err error) error {
	_, isTold := errors.AsType[told](err)
	_, isRefusal := errors.AsType[*workspace.Error](err)
	_, isFault := errors.AsType[*copilot.Refused](err)
	if err == nil || isTold || isRefusal || isFault || errors.Is(err, context.Canceled) {
		return err
	}
	slog.Error("an MCP call failed", "error", err)
	return told("The server could not do that; its log says why.")
}

func plainly[Input any](call func(context.Context, Input) (string, error)) func(context.Context, Input) (string, error) {
	return func(ctx context.Context, input Input) (string, error) {
		text, err := call(ctx, input)
		return text, plain(err)
	}
}
