package httpapi

import (
	"context"
	"net/http"

	"headrace/server/internal/catalog"
	"headrace/server/internal/workspace"
)

type schemaRequest struct {
	Path  string `query:"path" required:"true" doc:"Of a database's resource."`
	Fresh bool   `query:"fresh" doc:"Ask the database again, and have previews do so too."`
}

func (s *server) connectionRoutes() {
	route(s, operation("getDatabaseSchema", http.MethodGet, "/api/connections/schema", "List a database's tables and their columns", mayView, showsStructure),
		func(ctx context.Context, caller workspace.Caller, in *schemaRequest) (catalog.DatabaseSchema, error) {
			return s.Catalog.Schema(ctx, caller, in.Path, in.Fresh)
		})
	route(s, operation("testConnection", http.MethodPost, "/api/connections/test", "Connect and sign in with a resource", mayRun, hidden),
		func(ctx context.Context, caller workspace.Caller, in *body[catalog.ConnectionTest]) (catalog.ConnectionVerdict, error) {
			return s.Catalog.Test(ctx, caller, in.Body)
		})
}
