package plugins

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/mcpwire"
	"headrace/server/internal/pluginhost"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const outsideTimeout = time.Minute

// OutsideServer is an MCP server whose tools a workspace uses.
type OutsideServer struct {
	Name     string `json:"name"`
	URL      string `json:"url"`
	HasToken bool   `json:"has_token"`
	// Open is the admin's word, since the protocol has no mark for data.
	Open  bool               `json:"open" doc:"Its results hold no records, so a model gets them unasked."`
	Tools []mcpwire.ToolInfo `json:"tools" doc:"As they were when it was last attached."`
}

// OutsideAddress is how to reach an OutsideServer.
type OutsideAddress struct {
	URL   string  `json:"url" maxLength:"2000"`
	Token *string `json:"token,omitempty" writeOnly:"true" doc:"A bearer token. If left out it is kept, but only for the same address."`
	Open  bool    `json:"open,omitempty" doc:"Its results hold no records, so a model gets them unasked."`
}

var outsideServers = store.Bucket[OutsideServer]("mcp_servers") // by workspace and name

func tokenKey(caller workspace.Caller, server string) store.Key {
	return key(caller, "mcp_token", server)
}

// OutsideServers lists those that are attached.
func (s *Service) OutsideServers(caller workspace.Caller) (list []OutsideServer, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		list, err = outsideServers.List(tx, key(caller))
		return err
	})
	return list, err
}

// Attach asks a server for its tools and keeps them. They change only when an admin attaches it again,
// so a server cannot slip in a tool, or say later that one only reads.
func (s *Service) Attach(ctx context.Context, caller workspace.Caller, name string, address OutsideAddress) (OutsideServer, error) {
	address.URL = strings.TrimSpace(address.URL)
	if !regexp.MustCompile(`^[a-z][a-z0-9_]{0,23}$`).MatchString(name) {
		return OutsideServer{}, workspace.Refuse(workspace.Invalid, "A server's name starts its tools' names, so it is up to 24 small letters, digits and _, a letter first.")
	}
	if parsed, err := url.Parse(address.URL); err != nil || parsed.Host == "" || parsed.User != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return OutsideServer{}, workspace.Refuse(workspace.Invalid, "The address must be one such as https://example.com/mcp, with no password in it.")
	}
	remote, err := s.remote(caller, name, address.URL)
	if err != nil {
		return OutsideServer{}, err
	}
	if address.Token != nil {
		remote.Token = strings.TrimSpace(*address.Token)
	}
	ctx, cancel := context.WithTimeout(ctx, outsideTimeout)
	defer cancel()
	server := OutsideServer{Name: name, URL: address.URL, HasToken: remote.Token != "", Open: address.Open}
	if server.Tools, err = remote.Tools(ctx); err != nil {
		return OutsideServer{}, workspace.Refuse(workspace.Invalid, "That address did not list its tools as an MCP server does: %s.", withoutToken(remote, err.Error()))
	}
	taken := slices.Clone(reserved)
	for _, tool := range server.Tools {
		callable := mcpwire.CallableName(name, tool.Name)
		if slices.Contains(taken, callable) {
			return OutsideServer{}, workspace.Refuse(workspace.Exists, "Its tool %.100q would be called %s, like another; try a shorter or other name for the server.", tool.Name, callable)
		}
		taken = append(taken, callable)
	}
	return server, s.config.Store.Update(func(tx *store.Tx) error {
		return errors.Join(outsideServers.Put(tx, key(caller, name), server), s.config.Vault.Put(tx, tokenKey(caller, name), remote.Token),
			workspace.Audit(tx, caller, "attach MCP server", name))
	})
}

// Detach removes a server and its token.
func (s *Service) Detach(caller workspace.Caller, name string) error {
	return s.config.Store.Update(func(tx *store.Tx) error {
		if _, found, err := outsideServers.Get(tx, key(caller, name)); !found {
			return cmp.Or[error](err, workspace.Refuse(workspace.NotFound, "No MCP server %q is attached.", name))
		}
		return errors.Join(outsideServers.Delete(tx, key(caller, name)), s.config.Vault.Delete(tx, tokenKey(caller, name)),
			workspace.Audit(tx, caller, "detach MCP server", name))
	})
}

// remote has the saved token only if that is for this address.
func (s *Service) remote(caller workspace.Caller, name, address string) (mcpwire.Remote, error) {
	remote := mcpwire.Remote{URL: address}
	err := s.config.Store.View(func(tx *store.Tx) error {
		saved, _, err := outsideServers.Get(tx, key(caller, name))
		if saved.URL == address {
			remote.Token, _, err = s.config.Vault.Get(tx, tokenKey(caller, name))
		}
		return err
	})
	return remote, err
}

func withoutToken(remote mcpwire.Remote, text string) string {
	if pluginhost.CheckSecret(remote.Token) != nil { // a short one would spoil the text
		return text
	}
	return strings.ReplaceAll(text, remote.Token, "[secret]")
}

// outsideTools is the Source of the attached servers.
func (s *Service) outsideTools(_ context.Context, caller workspace.Caller) (tools []Tool, err error) {
	servers, err := s.OutsideServers(caller)
	for _, server := range servers {
		for _, info := range server.Tools {
			tools = append(tools, s.outsideTool(server, info))
		}
	}
	return tools, err
}

func (s *Service) outsideTool(server OutsideServer, info mcpwire.ToolInfo) Tool {
	address, _ := url.Parse(server.URL) // Attach has checked it
	tool := Tool{
		Name: mcpwire.CallableName(server.Name, info.Name), Description: info.Description, Schema: info.Schema, Source: server.Name,
		Mutates: !info.ReadOnly, ReturnsData: !server.Open, Hosts: []string{address.Host}, Needs: workspace.RunItems,
	}
	if tool.Mutates {
		tool.Needs = workspace.EditItems
	}
	tool.Run = func(ctx context.Context, call Call) Result {
		ctx, cancel := context.WithTimeout(ctx, outsideTimeout)
		defer cancel()
		var value json.RawMessage
		remote, err := s.remote(call.Caller, server.Name, server.URL)
		if err == nil {
			value, err = remote.Call(ctx, info.Name, call.Input)
		}
		if err != nil {
			return Result{Error: withoutToken(remote, err.Error())}
		}
		return Result{Value: json.RawMessage(withoutToken(remote, string(value)))}
	}
	return tool
}
