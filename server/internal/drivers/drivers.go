// Package drivers links the vendors' clients. Only the top of the program imports it, and hands it down.
package drivers

import (
	"context"
	"encoding/json"

	"headrace/server/internal/bucket"
	"headrace/server/internal/connector"
	"headrace/server/internal/database"
	"headrace/server/internal/database/bigquery"
	"headrace/server/internal/database/mysql"
	"headrace/server/internal/database/postgres"
	"headrace/server/internal/database/snowflake"
	"headrace/server/internal/database/sqlite"
	"headrace/server/internal/database/sqlserver"
	"headrace/server/internal/reach"
)

// OpenDatabase is the database.Opener of every supported database.
func OpenDatabase(ctx context.Context, resourceType string, value json.RawMessage, options database.Options) (database.Conn, error) {
	switch resourceType {
	case database.PostgreSQL:
		return postgres.Open(ctx, value)
	case database.MySQL:
		return mysql.Open(ctx, value)
	case database.SQLServer:
		return sqlserver.Open(ctx, value)
	case database.SQLite:
		return sqlite.Open(ctx, value, options)
	case database.Snowflake:
		return snowflake.Open(ctx, value)
	case database.BigQuery:
		return bigquery.Open(ctx, value)
	default:
		return nil, reach.Errorf(reach.BadSettings, "a resource of type %q is not a database", resourceType)
	}
}

// All returns the drivers that pipelines use.
func All() connector.Drivers { return connector.Drivers{Database: OpenDatabase, Bucket: bucket.Open} }
