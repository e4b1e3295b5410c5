package pluginhost

import (
	"context"
	"strings"

	"headrace/plugins/sdk"
)

// A database can have more tables than a model has room for.
const maxColumns, maxTables = 250, 200

func (s *session) tables(ctx context.Context, in sdk.SchemaQuery) (sdk.Tables, error) {
	if s.Services.Tables == nil {
		return sdk.Tables{}, errNoServer
	}
	all, err := s.Services.Tables(ctx, strings.TrimPrefix(in.Resource, "$res:"))
	found, columns := sdk.Tables{Tables: []sdk.Table{}}, 0
	for _, table := range all {
		if !strings.Contains(strings.ToLower(table.Name), strings.ToLower(in.Table)) {
			continue
		}
		if columns += len(table.Columns); columns > maxColumns && found.Total > 0 {
			table.Columns = nil
		}
		if found.Total++; found.Total <= maxTables {
			found.Tables = append(found.Tables, table)
		}
	}
	return found, err
}
