package plugins

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"headrace/plugins/sdk"
	"headrace/server/internal/apicatalog"
	"headrace/server/internal/pluginhost"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// pluginTools is the Source of the plugins that are enabled.
func (s *Service) pluginTools(_ context.Context, caller workspace.Caller) (tools []Tool, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		all, err := s.records(tx, caller)
		for _, plugin := range all {
			if plugin.Installed != nil && !plugin.Disabled {
				for _, spec := range plugin.Installed.Manifest.Tools {
					tools = append(tools, s.tool(plugin, spec))
				}
			}
		}
		return err
	})
	return tools, err
}

func (s *Service) tool(plugin record, spec sdk.ToolSpec) Tool {
	hosts := spec.Grants.Hosts
	if spec.Grants.NPM {
		hosts = append([]string{s.npm().Host()}, hosts...)
	}
	return Tool{
		Name: spec.Name, Description: spec.Description, Schema: spec.InputSchema, Source: plugin.Name, Builtin: plugin.builtin(),
		Mutates: spec.Mutates, ReturnsData: spec.ReturnsData, Hosts: hosts, Needs: needs(spec),
		AlwaysAsks: spec.Grants.API == sdk.APIWrite, ReadsAttachments: spec.Grants.Attachments,
		Check: func(input json.RawMessage) error { return pluginhost.CheckInput(spec, input) },
		Run: func(ctx context.Context, call Call) Result {
			result, err := s.run(ctx, plugin, spec, call)
			if err != nil {
				return Result{Error: err.Error()}
			}
			return result
		},
	}
}

// needs says who may use a tool. What it does through the API is checked again for each route.
func needs(spec sdk.ToolSpec) workspace.Permission {
	switch {
	case spec.Mutates && spec.Grants.API != sdk.APIWrite:
		return workspace.EditItems
	case spec.Mutates, len(spec.Grants.Hosts) > 0, spec.Grants.NPM:
		return workspace.RunItems
	}
	return workspace.ViewItems
}

func (s *Service) run(ctx context.Context, plugin record, spec sdk.ToolSpec, call Call) (Result, error) {
	services, err := s.services(plugin.Name, spec.Grants, call)
	if err != nil {
		return Result{}, err
	}
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
	compiled, release, err := s.module(ctx, plugin.Installed.Digest)
	if err != nil {
		return Result{}, err
	}
	defer release()
	return compiled.Call(ctx, pluginhost.Call{Tool: spec, Input: call.Input, Services: services}), nil
}

func (s *Service) services(plugin string, grants sdk.Grants, call Call) (pluginhost.Services, error) {
	caller := call.Caller
	services := pluginhost.Services{
		Attachments: call.Attachments, NPM: s.npm(), Secrets: map[string]string{}, Store: values{s.config.Store, key(caller, plugin, caller.User)},
		Tables: func(ctx context.Context, resource string) ([]sdk.Table, error) {
			return s.tables(ctx, caller, resource)
		},
	}
	if grants.API != "" && s.routes != nil {
		routes, err := s.routes()
		if err != nil {
			return services, err
		}
		services.API = apicatalog.Client{
			Catalog: routes,
			Need:    func(permission string) error { return caller.Need(workspace.Permission(permission)) },
			Serve:   func(w http.ResponseWriter, r *http.Request, route string) { s.serve(w, r, caller, route) },
		}
	}
	return services, s.config.Store.View(func(tx *store.Tx) (err error) {
		for _, secret := range grants.Secrets {
			if services.Secrets[secret.Name], _, err = s.config.Vault.Get(tx, secretKey(caller, plugin, secret.Name)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Service) tables(ctx context.Context, caller workspace.Caller, resource string) ([]sdk.Table, error) {
	found, err := s.config.Catalog.Schema(ctx, caller, resource, false)
	tables := make([]sdk.Table, len(found.Tables))
	for i, table := range found.Tables {
		tables[i].Name = strings.TrimPrefix(table.Schema+"."+table.Name, ".")
		for _, column := range table.Columns {
			tables[i].Columns = append(tables[i].Columns, sdk.Column{Name: column.Name, Type: column.Type})
		}
	}
	return tables, err
}

var stores = store.Bucket[pluginhost.Values]("plugin_values") // by workspace, plugin and user

// values is a pluginhost.Store.
type values struct {
	db  *store.Store
	key store.Key
}

func (v values) Read() (read pluginhost.Values, err error) {
	err = v.db.View(func(tx *store.Tx) error {
		read, _, err = stores.Get(tx, v.key)
		return err
	})
	return read, err
}

func (v values) Update(change func(*pluginhost.Values) error) error {
	return v.db.Update(func(tx *store.Tx) error {
		kept, _, err := stores.Get(tx, v.key)
		if err == nil {
			err = change(&kept)
		}
		if err != nil {
			return err
		}
		return stores.Put(tx, v.key, kept)
	})
}
