package copilot

import (
	"context"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/connector"
	"headrace/server/internal/database"
	"headrace/server/internal/rest"
	"headrace/server/internal/workspace"
	"headrace/shared/plan"
)

func (s *Service) connectionsOf(caller workspace.Caller) author.Connections {
	known := s.config.Catalog
	if known == nil {
		return author.Connections{}
	}
	connections := author.Connections{Resources: s.config.Workspace.Resources(caller), Schema: func(ctx context.Context, path string) ([]database.Table, error) {
		schema, err := known.Schema(ctx, caller, path, false)
		return schema.Tables, err
	}}
	listed, _ := known.Connections(caller) // a turn can do without
	for _, resource := range listed {
		connection := agent.Connection{Path: resource.Path, Description: resource.Description, Product: resource.Type}
		switch {
		case database.ServesPipelines(resource.Type):
			connection.Format = plan.Database
		case resource.Type == rest.Type:
			connection.Format = plan.API
		case resource.Type != connector.S3:
			continue
		}
		connections.All = append(connections.All, connection)
	}
	return connections
}
