// Package dbschema is the plugin that lists a database's tables.
package dbschema

import (
	"strings"

	"headrace/plugins/sdk"
)

// Plugin has get_db_schema.
func Plugin() sdk.Plugin {
	return sdk.Plugin{Name: "database", Version: "1", Description: "Lists the tables and columns of a connected database, and reads no rows.", Tools: []sdk.Tool{
		sdk.NewTool(sdk.ToolSpec{
			Name: "get_db_schema", Grants: sdk.Grants{Database: true},
			Description: "Lists the tables and columns of a database resource: PostgreSQL, MySQL, SQL Server, SQLite, Snowflake or BigQuery. " +
				"Use it before writing SQL. The API's listResources has their paths.",
		}, describe),
	}}
}

// schema spends few tokens on a column.
type schema struct {
	Tables map[string]string `json:"tables"`
	Others []string          `json:"others,omitempty"`
	Total  int               `json:"total"`
	Advice string            `json:"advice,omitempty"`
}

func describe(query sdk.SchemaQuery) (schema, error) {
	found, err := sdk.DatabaseSchema.Call(query)
	result := schema{Tables: map[string]string{}, Total: found.Total}
	for _, table := range found.Tables {
		if len(table.Columns) == 0 {
			result.Others = append(result.Others, table.Name)
			continue
		}
		columns := make([]string, len(table.Columns))
		for i, column := range table.Columns {
			columns[i] = column.Name + " " + column.Type
		}
		result.Tables[table.Name] = strings.Join(columns, ", ")
	}
	if len(result.Tables) < found.Total {
		result.Advice = "For the columns of another table, give its name as table."
	}
	return result, err
}
