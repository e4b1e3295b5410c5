// Package sqlite is the driver for SQLite files.
package sqlite

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"

	"headrace/server/internal/database"
	"headrace/server/internal/reach"
	"headrace/shared/plan"
)

// Settings are the value of a sqlite resource.
type Settings struct {
	Path string `json:"path"`
}

// Conn is a database.Driver.
type Conn struct {
	*database.SQL
	created string // the file, if this connection made it
}

// Open opens the file of a sqlite resource.
func Open(ctx context.Context, value json.RawMessage, options database.Options) (database.Conn, error) {
	var s Settings
	if err := reach.Decode(value, &s, "path"); err != nil {
		return nil, err
	}
	if options.Resolve == nil {
		return nil, reach.Errorf(reach.BadSettings, "there is no data folder in which to look for %q", s.Path)
	}
	if plan.FormatOf(s.Path) != "" { // a fork shares such files with its parent, since they are never changed in place
		return nil, reach.Errorf(reach.BadSettings, "%q is the name of a data file; end it in .db", s.Path)
	}
	path, err := options.Resolve(s.Path)
	if err != nil {
		return nil, &reach.Error{Reason: reach.BadSettings, Err: err}
	}
	c, mode := &Conn{}, "rwc"
	if options.ReadOnly {
		mode = "ro"
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if options.ReadOnly || os.MkdirAll(filepath.Dir(path), 0o777) != nil {
			return nil, reach.Errorf(reach.UnknownDatabase, "there is no file %q in the data folder", s.Path)
		}
		c.created = path
	}
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_busy_timeout=30000&_sync=FULL&mode=" + mode,
	}
	if c.SQL, err = database.Connect(ctx, connector(address.String()), dialect(), typeOf); err == nil {
		if err = c.Exec(ctx, "PRAGMA schema_version"); err != nil { // the first thing that reads the file
			_ = c.Close()
		}
	}
	if err != nil {
		return nil, reach.Errorf(reach.UnknownDatabase, "cannot open %q: %w", s.Path, err)
	}
	return c, nil
}

// Close leaves no empty file behind.
func (c *Conn) Close() error {
	err := c.SQL.Close()
	if info, statErr := os.Stat(c.created); statErr == nil && info.Size() == 0 {
		return errors.Join(err, os.Remove(c.created))
	}
	return err
}

// connector opens a file so that statements can reach no other.
type connector string

func (connector) Driver() driver.Driver { return &sqlite3.SQLiteDriver{} }

func (c connector) Connect(context.Context) (driver.Conn, error) {
	opened, err := c.Driver().Open(string(c))
	if err != nil {
		return nil, err
	}
	conn, _ := opened.(*sqlite3.SQLiteConn)
	conn.SetLimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0) // which also stops VACUUM INTO
	conn.RegisterAuthorizer(func(action int, name, _, _ string) int {
		processWide := []string{"temp_store_directory", "data_store_directory", "hard_heap_limit", "soft_heap_limit"}
		if action == sqlite3.SQLITE_PRAGMA && slices.Contains(processWide, strings.ToLower(name)) {
			return sqlite3.SQLITE_DENY
		}
		return sqlite3.SQLITE_OK
	})
	return asStored{conn}, nil
}

// asStored gives values as the file has them. Left to itself, the driver turns what
// a DATE column holds into a time, and into the year 1 if it cannot.
type asStored struct{ *sqlite3.SQLiteConn }

func (c asStored) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := c.SQLiteConn.QueryContext(ctx, query, args)
	if result, ok := rows.(*sqlite3.SQLiteRows); ok && err == nil {
		clear(result.DeclTypes())
	}
	return rows, err
}

const catalog = `
SELECT '' AS "schema", m.name AS "table", m.type = 'view', c.name, c.type, NOT c."notnull", c.pk > 0
FROM sqlite_schema m JOIN pragma_table_xinfo(m.name) c
WHERE m.type IN ('table', 'view') AND m.name NOT LIKE 'sqlite\_%' ESCAPE '\' AND c.hidden <> 1
ORDER BY m.name, c.cid`

// Schema implements database.Conn.
func (c *Conn) Schema(ctx context.Context) ([]database.Table, error) {
	return database.Tables(c.Query(ctx, catalog), typeOf)
}

// Find implements database.Driver.
func (c *Conn) Find(ctx context.Context, table database.Name) (int64, bool, error) {
	return c.Estimate(ctx, "SELECT 0 FROM pragma_table_xinfo(?) LIMIT 1", table.Table)
}

// Fields implements database.Driver. SQLite runs nothing of a query until a row is asked for.
func (c *Conn) Fields(ctx context.Context, query string, args ...any) ([]database.Field, error) {
	if err := c.Parses(ctx, query); err != nil {
		return nil, err
	}
	if c.Parses(ctx, "SELECT * FROM (\n"+query+"\n)") != nil {
		return nil, database.ErrNotSelect
	}
	return c.ResultFields(ctx, query, args)
}
