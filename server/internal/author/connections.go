package author

import (
	"context"
	"slices"
	"sync"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/server/internal/connector"
	"headrace/server/internal/database"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// schemaPatience is how long a task waits for a database, before it goes on without its tables.
const schemaPatience = 5 * time.Second

// Connections are a user's. The zero value has none.
type Connections struct {
	Resources connector.Resources
	All       []agent.Connection
	Schema    func(ctx context.Context, path string) ([]database.Table, error)
}

// relevant are those that the request speaks of, and those that the pipeline reads.
func (c Connections) relevant(scene *agent.Scene) []agent.Connection {
	relevant := agent.Mentioned(scene.Request, c.All)
	for _, connection := range c.All {
		read := slices.ContainsFunc(slices.Concat(scene.Pipeline.Program.Used, scene.Pipeline.Program.Needs), func(need plan.Need) bool {
			return need.Source != nil && need.Source.Remote != nil && need.Source.Remote.Connection == connection.Path
		})
		if read && !slices.Contains(relevant, connection) {
			relevant = append(relevant, connection)
		}
	}
	return relevant
}

// AddTo puts the relevant connections and their tables in a scene.
func (c Connections) AddTo(ctx context.Context, scene *agent.Scene, folder *connect.Folder) error {
	scene.Connections = c.relevant(scene)
	ctx, cancel := context.WithTimeout(ctx, schemaPatience)
	defer cancel()
	schemas := make([][]database.Table, len(scene.Connections))
	var asking sync.WaitGroup
	for i, connection := range scene.Connections {
		if connection.Format == plan.Database {
			asking.Go(func() { schemas[i], _ = c.Schema(ctx, connection.Path) }) // the checker says why, if a step reads it
		}
	}
	asking.Wait()
	for i, tables := range schemas {
		for _, table := range tables {
			columns := make([]types.Column, len(table.Columns))
			for j, column := range table.Columns {
				columns[j] = types.Column{Name: column.Name, Type: column.Frame}
			}
			if err := folder.MarkWithheld(columns); err != nil {
				return err
			}
			scene.Tables = append(scene.Tables, agent.Table{
				Connection: scene.Connections[i].Path, Schema: table.Schema, File: table.Name, Format: plan.Database, Columns: columns,
			})
		}
	}
	return nil
}
