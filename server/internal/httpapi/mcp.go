package httpapi

import (
	"cmp"
	"context"
	"net/http"

	"headrace/server/internal/mcpserver"
	"headrace/server/internal/plugins"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const (
	mcpPath           = "/mcp"
	outsideServerPath = "/api/mcp-servers/{server}"
)

type (
	// OutsideRef names an attached server. It is exported so that requests can embed it.
	OutsideRef struct {
		Server string `path:"server" doc:"Its name, which starts its tools' names."`
	}
	attachRequest struct {
		OutsideRef
		Body plugins.OutsideAddress
	}
	outsideList struct {
		Servers []plugins.OutsideServer `json:"servers"`
		Next    string                  `json:"next,omitempty"`
	}
)

func (s *server) mcpRoutes() {
	stream(s, withoutData(operation("mcp", http.MethodPost, mcpPath, "The Model Context Protocol, over streamable HTTP", mayView, hidden)),
		func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, _ *struct{}) error {
			offer, err := mcpserver.OfferTo(r.Context(), s.Instance, caller)
			if err == nil {
				offer.ServeHTTP(w, r)
			}
			return err
		})

	route(s, operation("listMcpServers", http.MethodGet, "/api/mcp-servers", "List the outside MCP servers whose tools the workspace has", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *store.OptionalPaging) (outsideList, error) {
			servers, err := s.Plugins.OutsideServers(caller)
			servers, next, pageErr := store.PageOf(servers, *in, func(each plugins.OutsideServer) string { return each.Name })
			return outsideList{servers, next}, cmp.Or(err, pageErr)
		})
	route(s, operation("attachMcpServer", http.MethodPut, outsideServerPath, "Attach an outside MCP server, or take its tools anew", mayAdminister, hidden),
		func(ctx context.Context, caller workspace.Caller, in *attachRequest) (plugins.OutsideServer, error) {
			return s.Plugins.Attach(ctx, caller, in.Server, in.Body)
		})
	action(s, operation("detachMcpServer", http.MethodDelete, outsideServerPath, "Detach an outside MCP server", mayAdminister, hidden),
		func(_ context.Context, caller workspace.Caller, in *OutsideRef) error {
			return s.Plugins.Detach(caller, in.Server)
		})
}

// noMCPSession answers a client that asks for a stream or ends a session, as the protocol has a server do that keeps neither.
func noMCPSession(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Allow", http.MethodPost)
	writeError(w, refuse(http.StatusMethodNotAllowed, "MCP takes POST here, with an API token as a bearer token."))
}
