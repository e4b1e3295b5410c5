package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"headrace/server/internal/plugins"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const pluginPath = "/api/plugins/{plugin}"

type (
	// PluginRef names a plugin. It is exported so that requests can embed it.
	PluginRef struct {
		Plugin string `path:"plugin" doc:"The plugin's name."`
	}
	pluginRequest[T any] struct {
		PluginRef
		Body T
	}
	pluginUpload   struct{ FileBody }
	pluginApproval struct {
		Digest string `json:"digest" doc:"That of the pending build."`
	}
	pluginSwitch struct {
		Enabled bool `json:"enabled"`
	}
	pluginSecret struct {
		Name  string `json:"name"`
		Value string `json:"value" doc:"Empty removes it. It cannot be read back."`
	}
	pluginList struct {
		Plugins []plugins.Plugin `json:"plugins"`
		Next    string           `json:"next,omitempty"`
	}
	toolList struct {
		Tools []plugins.Tool `json:"tools"`
		Next  string         `json:"next,omitempty"`
	}
	toolInput struct {
		Input json.RawMessage `json:"input,omitempty"`
	}
	toolRequest struct {
		Tool string `path:"tool" doc:"The tool's name."`
		Body toolInput
	}
	toolResult plugins.Result
)

func (s *server) pluginRoutes() {
	route(s, operation("listPlugins", http.MethodGet, "/api/plugins", "List the plugins, with their grants", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *store.OptionalPaging) (pluginList, error) {
			list, err := s.Plugins.List(caller)
			list, next, pageErr := store.PageOf(list, *in, func(each plugins.Plugin) string { return each.Name })
			return pluginList{list, next}, cmp.Or(err, pageErr)
		})
	install := operation("installPlugin", http.MethodPost, "/api/plugins", "Install or upgrade a plugin, sent as the body; new grants wait for approval", mayAdminister, hidden)
	route(s, withFile(install), func(ctx context.Context, caller workspace.Caller, in *pluginUpload) (plugins.Plugin, error) {
		return s.Plugins.Install(ctx, caller, in.content)
	})
	route(s, operation("approvePlugin", http.MethodPost, pluginPath+"/approve", "Grant what a plugin's pending build asks", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *pluginRequest[pluginApproval]) (plugins.Plugin, error) {
			return s.Plugins.Approve(caller, in.Plugin, in.Body.Digest)
		})
	action(s, operation("rejectPlugin", http.MethodDelete, pluginPath+"/pending", "Drop a plugin's pending build", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *PluginRef) error {
			return s.Plugins.Reject(caller, in.Plugin)
		})
	route(s, operation("switchPlugin", http.MethodPatch, pluginPath, "Enable or disable a plugin", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *pluginRequest[pluginSwitch]) (plugins.Plugin, error) {
			return s.Plugins.SetEnabled(caller, in.Plugin, in.Body.Enabled)
		})
	route(s, operation("setPluginSecret", http.MethodPut, pluginPath+"/secret", "Set a secret that a plugin asks for", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *pluginRequest[pluginSecret]) (plugins.Plugin, error) {
			return s.Plugins.SetSecret(caller, in.Plugin, in.Body.Name, in.Body.Value)
		})
	action(s, operation("removePlugin", http.MethodDelete, pluginPath, "Remove a plugin, with its secrets and stored values", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *PluginRef) error {
			return s.Plugins.Remove(caller, in.Plugin)
		})

	route(s, withoutData(operation("listTools", http.MethodGet, "/api/tools", "List the tools that the caller may use", mayView, hidden)),
		func(ctx context.Context, caller workspace.Caller, in *store.OptionalPaging) (toolList, error) {
			tools, err := s.Plugins.Tools(ctx, caller)
			tools, next, pageErr := store.PageOf(tools, *in, func(each plugins.Tool) string { return each.Name })
			return toolList{tools, next}, cmp.Or(err, pageErr)
		})
	route(s, operation("callTool", http.MethodPost, "/api/tools/{tool}/call", "Call a tool, with no model, and get its result and log", mayRun, hidden),
		func(ctx context.Context, caller workspace.Caller, in *toolRequest) (toolResult, error) {
			result, err := s.Plugins.Call(ctx, in.Tool, plugins.Call{Caller: caller, Input: in.Body.Input})
			return toolResult(result), err
		})
}
