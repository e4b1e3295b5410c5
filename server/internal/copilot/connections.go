package copilot

import (
	"context"
	"slices"
	"sync"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/connector"
	"headrace/server/internal/database"
	"headrace/server/internal/rest"
	"headrace/server/internal/workspace"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// schemaPatience is how long a turn waits for a database, before it goes on without its tables.
const schemaPatience = 5 * time.Second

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

// relevantConnections are those that the request speaks of, and those that the pipeline reads.
func (w *work) relevantConnections() []agent.Connection {
	relevant := agent.Mentioned(w.Request, w.Connections.All)
	for _, connection := range w.Connections.All {
		read := slices.ContainsFunc(slices.Concat(w.current.Program.Used, w.current.Program.Needs), func(need plan.Need) bool {
			return need.Source != nil && need.Source.Remote != nil && need.Source.Remote.Connection == connection.Path
		})
		if read && !slices.Contains(relevant, connection) {
			relevant = append(relevant, connection)
		}
	}
	return relevant
}

// addConnections puts the relevant connections and their tables in a scene.
func (w *work) addConnections(ctx context.Context, scene *agent.Scene) error {
	if w.Mode == SimpleBuild || w.Mode == "" { // which may not use any
		return nil
	}
	scene.Connections = w.relevantConnections()
	ctx, cancel := context.WithTimeout(ctx, schemaPatience)
	defer cancel()
	schemas := make([][]database.Table, len(scene.Connections))
	var asking sync.WaitGroup
	for i, connection := range scene.Connections {
		if connection.Format == plan.Database {
			asking.Go(func() { schemas[i], _ = w.Connections.Schema(ctx, connection.Path) }) // the checker says why, if a step reads it
		}
	}
	asking.Wait()
	for i, tables := range schemas {
		for _, table := range tables {
			columns := make([]types.Column, len(table.Columns))
			for j, column := range table.Columns {
				columns[j] = types.Column{Name: column.Name, Type: column.Frame}
			}
			if err := w.Folder.MarkWithheld(columns); err != nil {
				return err
			}
			scene.Tables = append(scene.Tables, agent.Table{
				Connection: scene.Connections[i].Path, Schema: table.Schema, File: table.Name, Format: plan.Database, Columns: columns,
			})
		}
	}
	return nil
}
