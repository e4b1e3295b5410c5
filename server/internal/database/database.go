// Package database lists, queries, reads and writes SQL databases. It holds what they have in common,
// and imports no driver: each is a package below it, and package drivers opens the right one.
package database

import (
	"context"
	"encoding/json"
	"iter"
	"slices"

	"headrace/shared/types"
)

// The resource types of databases.
const (
	PostgreSQL = "postgresql"
	MySQL      = "mysql"
	SQLServer  = "ms_sql_server"
	SQLite     = "sqlite"
	Snowflake  = "snowflake"
	BigQuery   = "bigquery"
)

// IsDatabase reports whether an Opener takes resources of a type.
func IsDatabase(resourceType string) bool {
	return ServesPipelines(resourceType) || resourceType == Snowflake || resourceType == BigQuery
}

// ServesPipelines reports whether a type's Conn is also a Driver.
func ServesPipelines(resourceType string) bool {
	return slices.Contains([]string{PostgreSQL, MySQL, SQLServer, SQLite}, resourceType)
}

// Opener connects and signs in, given a resource whose references have been resolved. reach.ReasonOf classifies its errors.
type Opener func(ctx context.Context, resourceType string, value json.RawMessage, options Options) (Conn, error)

// Options are what a connection needs besides its resource.
type Options struct {
	// Resolve returns the absolute path of a SQLite file, or refuses it. Without it no file can be opened.
	Resolve func(name string) (string, error)
	// ReadOnly keeps a SQLite file from being created or changed.
	ReadOnly bool
}

// Conn is one session, for one goroutine. The texts of its errors may hold cell values and secrets.
type Conn interface {
	// Schema lists the tables and views that the login can see, by schema and name.
	Schema(ctx context.Context) ([]Table, error)
	// Query runs one statement, which may write, and yields each row as a JSON object. Numbers keep all their digits.
	Query(ctx context.Context, statement string, args ...Arg) iter.Seq2[json.RawMessage, error]
	Close() error
}

// Arg is the value of a placeholder. Arguments fill placeholders in order, except BigQuery's, which are named.
type Arg struct {
	Name string
	// Type is the SQL type that the statement's author declared, if any.
	Type  string
	Value json.RawMessage
}

// Table is a table or a view.
type Table struct {
	Schema  string        `json:"schema,omitempty"`
	Name    string        `json:"name"`
	View    bool          `json:"view,omitempty"`
	Columns []TableColumn `json:"columns"`
}

// TableColumn is a column as its database declares it.
type TableColumn struct {
	Name     string `json:"name"`
	Type     string `json:"type" doc:"The database's own name for the type"`
	Nullable bool   `json:"nullable"`
	Key      bool   `json:"key,omitempty" doc:"Part of the primary key"`
	// Frame is about the type that a pipeline gives it.
	Frame types.Type `json:"-"`
}
