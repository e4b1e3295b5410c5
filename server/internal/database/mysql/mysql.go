// Package mysql is the driver for MySQL and MariaDB.
package mysql

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"

	"github.com/go-sql-driver/mysql"

	"headrace/server/internal/database"
	"headrace/server/internal/reach"
)

// Settings are the value of a mysql resource.
type Settings struct {
	Host     string      `json:"host"`
	Port     json.Number `json:"port"`
	User     string      `json:"user"`
	Password string      `json:"password"`
	Database string      `json:"database"`
	SSL      bool        `json:"ssl"`
	Roots    string      `json:"root_certificate_pem"`
}

// Conn is a database.Driver.
type Conn struct {
	*database.SQL
	config *mysql.Config
	id     int64 // of the session, on the server
}

// Open connects to the database of a mysql resource.
func Open(ctx context.Context, value json.RawMessage) (database.Conn, error) {
	var s Settings
	if err := cmp.Or(reach.Decode(value, &s, "host", "user"), reach.Host(s.Host)); err != nil {
		return nil, err
	}
	config := mysql.NewConfig()
	config.Net, config.Addr = "tcp", net.JoinHostPort(s.Host, cmp.Or(s.Port.String(), "3306"))
	config.User, config.Passwd, config.DBName, config.Logger = s.User, s.Password, s.Database, &mysql.NopLogger{}
	// Without the strict mode, a value that is too long or too large is cut to fit.
	config.Params = map[string]string{"time_zone": "'+00:00'", "sql_mode": "CONCAT(@@sql_mode, ',STRICT_ALL_TABLES')"}
	config.TLSConfig = "preferred"
	if s.SSL || s.Roots != "" {
		roots, err := reach.Roots(s.Roots)
		if err != nil {
			return nil, err
		}
		config.TLSConfig, config.TLS = "", &tls.Config{ServerName: s.Host, RootCAs: roots}
	}
	c, err := connect(ctx, config, false)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// connect opens a session. Only with booleans set does it tell a TINYINT(1) from other integers, but it then reads 2 as true.
func connect(ctx context.Context, config *mysql.Config, booleans bool) (*Conn, error) {
	config = config.Clone()
	if err := config.Apply(mysql.TinyInt1IsBool(booleans)); err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, &reach.Error{Reason: reach.BadSettings, Err: err}
	}
	session, err := database.Connect(ctx, connector, dialect(), typeOf)
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		// 1044 is what a login gets for any database that it has no rights to, whether or not that exists.
		reason := map[uint16]reach.Reason{1045: reach.BadLogin, 1698: reach.BadLogin, 1044: reach.UnknownDatabase, 1049: reach.UnknownDatabase}
		return nil, reach.Errorf(cmp.Or(reason[refusal.Number], reach.Refused), "%s", refusal.Message)
	} else if err != nil {
		return nil, err
	}
	c := &Conn{SQL: session, config: config}
	if err := session.Session.QueryRowContext(ctx, "SELECT CONNECTION_ID()").Scan(&c.id); err != nil {
		return nil, errors.Join(err, session.Close())
	}
	return c, nil
}

// Close also ends a statement that was cancelled, which the server would otherwise finish.
func (c *Conn) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), reach.Timeout)
	defer cancel()
	if c.Session.PingContext(ctx) != nil {
		_ = c.ExecApart(ctx, fmt.Sprintf("KILL %d", c.id)) // fails if it has ended already
	}
	return c.SQL.Close()
}

const catalog = `
SELECT c.table_schema, c.table_name, t.table_type = 'VIEW', c.column_name, CAST(c.column_type AS CHAR), c.is_nullable = 'YES', c.column_key = 'PRI'
FROM information_schema.columns c
JOIN information_schema.tables t ON t.table_schema = c.table_schema AND CAST(t.table_name AS BINARY) = CAST(c.table_name AS BINARY)
WHERE %s
ORDER BY c.table_schema, CAST(c.table_name AS BINARY), c.ordinal_position`

// Schema implements database.Conn. It lists the resource's database, or all of them if it names none.
func (c *Conn) Schema(ctx context.Context) ([]database.Table, error) {
	within := "c.table_schema = DATABASE() AND t.table_schema = DATABASE()"
	if c.config.DBName == "" {
		within = "c.table_schema NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys')"
	}
	return database.Tables(c.Query(ctx, fmt.Sprintf(catalog, within)), typeOf)
}

const oneTable = " FROM information_schema.tables t LEFT JOIN information_schema.engines e ON e.engine = t.engine " +
	"WHERE t.table_schema = " + givenSchema + " AND t.table_name = ?"

// Find implements database.Driver.
func (c *Conn) Find(ctx context.Context, table database.Name) (int64, bool, error) {
	return c.Estimate(ctx, "SELECT COALESCE(t.table_rows, 0)"+oneTable, table.Schema, table.Table)
}

// CanRollBack implements database.Autocommitter.
func (c *Conn) CanRollBack(ctx context.Context, table database.Name) error {
	_, cannot, err := c.Estimate(ctx, "SELECT 1"+oneTable+" AND e.transactions = 'NO'", table.Schema, table.Table)
	if cannot {
		return errors.New("its storage engine has no transactions, so a failed write could not be undone; use InnoDB")
	}
	return err
}

// ExecApart implements database.Autocommitter.
func (c *Conn) ExecApart(ctx context.Context, statement string) error {
	_, err := c.Pool.ExecContext(ctx, statement)
	return err
}

// Fields implements database.Driver.
func (c *Conn) Fields(ctx context.Context, query string, args ...any) ([]database.Field, error) {
	session, err := connect(ctx, c.config, true)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	if err := session.Exec(ctx, readOnly); err != nil {
		return nil, err
	}
	// A statement that parses both alone and as a subquery is a SELECT without INTO.
	if err := session.Parses(ctx, query); err != nil {
		return nil, err
	}
	fields, err := session.ResultFields(ctx, "SELECT * FROM (\n"+query+"\n) AS q LIMIT 0", args)
	const parseError = 1064
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok && refusal.Number == parseError {
		return nil, database.ErrNotSelect
	}
	return fields, err
}
