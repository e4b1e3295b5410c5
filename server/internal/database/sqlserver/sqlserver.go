// Package sqlserver is the driver for Microsoft SQL Server.
package sqlserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/microsoft/go-mssqldb/msdsn"

	"headrace/server/internal/database"
	"headrace/server/internal/reach"
)

// Settings are the value of a ms_sql_server resource.
type Settings struct {
	Host     string      `json:"host"`
	Port     json.Number `json:"port"`
	Instance string      `json:"instance_name"`
	User     string      `json:"user"`
	Password string      `json:"password"`
	Database string      `json:"dbname"`
	Encrypt  bool        `json:"encrypt"`
	Trust    bool        `json:"trust_cert"`
	Roots    string      `json:"ca_cert"`
}

// Conn is a database.Driver.
type Conn struct{ *database.SQL }

// Open connects to the database of a ms_sql_server resource. It needs a user, without which Windows would sign in as the server's own.
func Open(ctx context.Context, value json.RawMessage) (database.Conn, error) {
	s := Settings{Encrypt: true}
	if err := cmp.Or(reach.Decode(value, &s, "host", "user"), reach.Host(s.Host)); err != nil {
		return nil, err
	}
	options := url.Values{
		"database": {s.Database}, "app name": {"headrace"}, "protocol": {"tcp"}, "encrypt": {"disable"},
		"trustservercertificate": {strconv.FormatBool(s.Trust)},
	}
	if s.Encrypt {
		options.Set("encrypt", "true")
	}
	address := url.URL{Scheme: "sqlserver", User: url.UserPassword(s.User, s.Password), Host: s.Host, Path: s.Instance, RawQuery: options.Encode()}
	if s.Port != "" || s.Instance == "" {
		address.Host = net.JoinHostPort(s.Host, cmp.Or(s.Port.String(), "1433"))
	}
	config, err := msdsn.Parse(address.String())
	if err != nil {
		return nil, reach.Errorf(reach.BadSettings, "the resource's host or port is not valid")
	}
	if config.TLSConfig != nil {
		if config.TLSConfig.RootCAs, err = reach.Roots(s.Roots); err != nil {
			return nil, err
		}
	}
	session, err := database.Connect(ctx, mssql.NewConnectorConfig(config), dialect(), typeOf)
	if refusal, ok := errors.AsType[mssql.Error](err); ok {
		return nil, reach.Errorf(reasonOf(refusal), "%s", refusal.Message)
	} else if err != nil {
		return nil, err
	}
	return Conn{session}, nil
}

// reasonOf looks at all of a refusal, since a missing database is followed by "login failed".
func reasonOf(refusal mssql.Error) reach.Reason {
	const cannotOpenDatabase, loginFailed = 4060, 18456
	has := func(number int32) bool {
		return refusal.Number == number || slices.ContainsFunc(refusal.All, func(e mssql.Error) bool { return e.Number == number })
	}
	switch {
	case has(cannotOpenDatabase):
		return reach.UnknownDatabase
	case has(loginFailed):
		return reach.BadLogin
	default:
		return reach.Refused
	}
}

const catalog = `
SELECT s.name AS [schema], o.name AS [table], CASE o.type WHEN 'V' THEN 1 ELSE 0 END AS [view], c.name AS [column],
	CASE WHEN t.name IN ('decimal', 'numeric') THEN CONCAT(t.name, '(', c.precision, ',', c.scale, ')') ELSE t.name END AS [type],
	c.is_nullable, CASE WHEN k.column_id IS NULL THEN 0 ELSE 1 END AS [key]
FROM sys.objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN sys.columns c ON c.object_id = o.object_id
JOIN sys.types t ON t.user_type_id = c.user_type_id
LEFT JOIN sys.indexes i ON i.object_id = o.object_id AND i.is_primary_key = 1
LEFT JOIN sys.index_columns k ON k.object_id = o.object_id AND k.index_id = i.index_id AND k.column_id = c.column_id
WHERE o.type IN ('U', 'V') AND o.is_ms_shipped = 0
ORDER BY s.name, o.name, c.column_id`

// Schema implements database.Conn.
func (c Conn) Schema(ctx context.Context) ([]database.Table, error) {
	return database.Tables(c.Query(ctx, catalog), typeOf)
}

// Find implements database.Driver.
func (c Conn) Find(ctx context.Context, table database.Name) (int64, bool, error) {
	const query = "SELECT COALESCE((SELECT SUM(p.rows) FROM sys.partitions p WHERE p.object_id = o.object_id AND p.index_id < 2), 0) " +
		"FROM sys.all_objects o WHERE o.object_id = OBJECT_ID(@p1)"
	return c.Estimate(ctx, query, c.Dialect().Table(table))
}

// Fields implements database.Driver.
func (c Conn) Fields(ctx context.Context, query string, args ...any) (fields []database.Field, err error) {
	if !onlySelects(query) {
		return nil, database.ErrNotSelect
	}
	declared := make([]string, len(args))
	for i, arg := range args {
		declared[i] = fmt.Sprintf("@p%d %s", i+1, parameterType(arg))
	}
	const describe = "SELECT name, system_type_name, error_message FROM sys.dm_exec_describe_first_result_set(@p1, NULLIF(@p2, ''), 0) ORDER BY column_ordinal"
	for row, err := range c.Rows(ctx, describe, query, strings.Join(declared, ", ")) {
		if err != nil {
			return nil, err
		}
		if message, failed := row[2].(string); failed {
			return nil, errors.New(message)
		}
		name, _ := row[0].(string)
		native, _ := row[1].(string)
		field := typeOf(native)
		field.Name, field.Native = name, native
		fields = append(fields, field)
	}
	return fields, nil
}

func parameterType(arg any) string {
	switch arg.(type) {
	case bool:
		return "bit"
	case int64:
		return "bigint"
	case float64:
		return "float"
	default:
		return "nvarchar(max)"
	}
}

// onlySelects stands in for a read-only transaction, which SQL Server lacks. A batch needs no
// semicolons, so every word with which another statement can start, or a SELECT write, is refused.
// They are reserved, so none can be a bare name.
func onlySelects(query string) bool {
	const refused = "alter backup begin checkpoint commit create dbcc delete deny drop exec execute grant insert into kill merge " +
		"opendatasource openquery openrowset reconfigure restore revert revoke rollback save set setuser shutdown truncate " +
		"update updatetext use waitfor writetext"
	// A number may run straight into a keyword, as in 1e1DELETE, and a line comment ends at either line end.
	token := regexp.MustCompile(`(?is)'[^']*'|"[^"]*"|\[(?:[^\]]|\]\])*\]|--[^\r\n]*|/\*.*?\*/|0x[0-9a-f]*|[0-9]+\.?[0-9]*(?:e[+-]?[0-9]*)?|[\pL_@#][\pL\w@#$]*`)
	var words []string
	for _, text := range token.FindAllString(strings.ToLower(query), -1) {
		isComment := strings.HasPrefix(text, "--") || strings.HasPrefix(text, "/*")
		switch {
		case words == nil && !isComment && text != "select" && text != "with": // a batch that starts with a name calls that procedure
			return false
		case strings.HasPrefix(text, "/*") && strings.Contains(text[2:], "/*"): // comments nest, which the pattern does not follow
			return false
		case text[0] >= 'a' && text[0] <= 'z':
			words = append(words, text)
		}
	}
	spaced := " " + strings.Join(words, " ") + " "
	return words != nil && !strings.Contains(spaced, " next value for ") && !strings.Contains(spaced, "able trigger ") &&
		!slices.ContainsFunc(strings.Fields(refused), func(word string) bool { return slices.Contains(words, word) })
}
