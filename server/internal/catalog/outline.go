package catalog

import (
	"context"
	"strings"

	"headrace/server/internal/script"
	"headrace/server/internal/workspace"
	"headrace/shared/types"
)

// Outline returns a resource's type, and its schema with a line for each table of a database, or each operation
// and type of a GraphQL API. Neither that nor the error holds a value.
func (s *Service) Outline(ctx context.Context, caller workspace.Caller, path string) (resourceType, lines string, err error) {
	resource, err := s.resources.Resource(caller, path)
	if err != nil {
		return "", "", err
	}
	if resource.Type == script.GraphQL {
		lines, err = s.graphQLSchema(ctx, caller, path)
		return resource.Type, lines, err
	}
	schema, err := s.Schema(ctx, caller, path, false)
	if err != nil {
		return "", "", err
	}
	var text strings.Builder
	for _, table := range schema.Tables {
		marks := make([]types.Column, len(table.Columns))
		for i, column := range table.Columns {
			marks[i].Name = column.Name
		}
		if err := s.workspace.Folder(caller).MarkWithheld(marks); err != nil {
			return "", "", err
		}
		columns := make([]string, len(table.Columns))
		for i, column := range table.Columns {
			if marks[i].FromData { // a pivot named it after a cell
				column.Name = "<private>"
			}
			if columns[i] = column.Name + " " + column.Type; column.Key {
				columns[i] += " key"
			}
		}
		text.WriteString(strings.TrimPrefix(table.Schema+"."+table.Name, ".") + "(" + strings.Join(columns, ", ") + ")\n")
	}
	return resource.Type, text.String(), nil
}
