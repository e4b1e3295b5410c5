// Package snowflake queries Snowflake.
package snowflake

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"regexp"

	"headrace/server/internal/database"
	"headrace/server/internal/reach"
)

// Settings are the value of a snowflake resource.
type Settings struct {
	Account    string `json:"account_identifier"`
	User       string `json:"username"`
	PrivateKey string `json:"private_key"`
	Token      string `json:"token"`
	Database   string `json:"database,omitempty"`
	Schema     string `json:"schema,omitempty"`
	Warehouse  string `json:"warehouse,omitempty"`
	Role       string `json:"role,omitempty"`
	Endpoint   string `json:"endpoint"`
}

// Conn is a database.Conn.
type Conn struct {
	session     *database.SQL
	hasDatabase bool
}

// Open signs in to the account of a snowflake resource.
func Open(ctx context.Context, value json.RawMessage) (database.Conn, error) {
	var s Settings
	if err := cmp.Or(reach.Decode(value, &s, "account_identifier"), reach.Host(s.Account)); err != nil {
		return nil, err
	}
	connector, err := s.connector()
	if err != nil {
		return nil, err
	}
	session, err := database.Connect(ctx, connector, &database.Dialect{Read: valueOf}, func(string) database.Field { return database.Field{} })
	if err != nil {
		return nil, explainLogin(err)
	}
	return Conn{session, s.Database != ""}, nil
}

// Close implements database.Conn.
func (c Conn) Close() error { return c.session.Close() }

const catalog = `
SELECT c.table_schema, c.table_name, t.table_type LIKE '%VIEW' AS is_view, c.column_name,
	IFF(c.data_type = 'NUMBER', 'NUMBER(' || c.numeric_precision || ',' || c.numeric_scale || ')', c.data_type) AS data_type,
	c.is_nullable = 'YES' AS is_nullable, FALSE AS is_key
FROM information_schema.columns c
JOIN information_schema.tables t ON t.table_schema = c.table_schema AND t.table_name = c.table_name
WHERE c.table_schema <> 'INFORMATION_SCHEMA'
ORDER BY c.table_schema, c.table_name, c.ordinal_position`

// Schema implements database.Conn.
func (c Conn) Schema(ctx context.Context) ([]database.Table, error) {
	if !c.hasDatabase {
		return nil, reach.Errorf(reach.BadSettings, `the resource has no "database" whose tables could be listed`)
	}
	return database.Tables(c.Query(ctx, catalog), nil)
}

// fileTransfer matches all that the driver would carry out itself, on this machine's files.
const fileTransfer = `(?is)^(?:\s|/\*.*\*/)*(?:put|get)\s`

// Query implements database.Conn.
func (c Conn) Query(ctx context.Context, statement string, args ...database.Arg) iter.Seq2[json.RawMessage, error] {
	if regexp.MustCompile(fileTransfer).MatchString(statement) {
		return database.Sequence(func(func(json.RawMessage) bool) error {
			return reach.Errorf(reach.Refused, "PUT and GET would use the server's own files, which a script may not")
		})
	}
	return c.session.Query(ctx, statement, args...)
}
