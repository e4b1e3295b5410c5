// Package drivers links the vendors' clients. Only the top of the program imports it, and hands it down.
package drivers

import (
	"context"
	"encoding/json"

	"headrace/server/internal/database"
	"headrace/server/internal/reach"
)

// OpenDatabase is the database.Opener of every supported database.
func OpenDatabase(ctx context.Context, resourceType string, value json.RawMessage, options database.Options) (database.Conn, error) {
	return nil, reach.Errorf(reach.BadSettings, "a resource of type %q is not a database", resourceType)
}
