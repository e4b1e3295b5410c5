// Package postgres is the driver for PostgreSQL.
package postgres

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"headrace/server/internal/database"
	"headrace/server/internal/reach"
)

// Settings are the value of a postgresql resource.
type Settings struct {
	Host     string      `json:"host"`
	Port     json.Number `json:"port"`
	User     string      `json:"user"`
	Password string      `json:"password"`
	Database string      `json:"dbname"`
	SSLMode  string      `json:"sslmode"`
	Roots    string      `json:"root_certificate_pem"`
}

// Conn is a database.Driver.
type Conn struct {
	pg      *pgconn.PgConn
	dialect *database.Dialect
}

// Open connects to the database of a postgresql resource.
func Open(ctx context.Context, value json.RawMessage) (database.Conn, error) {
	var s Settings
	if err := cmp.Or(reach.Decode(value, &s, "host", "user"), reach.Host(s.Host)); err != nil {
		return nil, err
	}
	config, err := s.config()
	if err != nil {
		return nil, err
	}
	pg, err := pgconn.ConnectConfig(ctx, config)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		reason := map[string]reach.Reason{"28000": reach.BadLogin, "28P01": reach.BadLogin, "3D000": reach.UnknownDatabase}[refusal.Code]
		return nil, reach.Errorf(cmp.Or(reason, reach.Refused), "%s", refusal.Message)
	} else if err != nil {
		return nil, err
	}
	return &Conn{pg, dialect()}, nil
}

// config spells out every setting, since pgx takes any other from PG* variables and the home folder.
func (s Settings) config() (*pgconn.Config, error) {
	const fixed = "password=unset passfile='' sslcert='' sslkey='' sslpassword='' sslrootcert='' sslsni=1 sslcertmode=disable " +
		"sslnegotiation=postgres target_session_attrs=any channel_binding=prefer require_auth='' " +
		"min_protocol_version=3.0 max_protocol_version=3.0 user=unset"
	mode := cmp.Or(s.SSLMode, "prefer")
	if s.Roots != "" && slices.Contains([]string{"allow", "prefer", "require"}, mode) { // which would ignore the authority
		mode = "verify-ca"
	}
	if !slices.Contains([]string{"disable", "allow", "prefer", "require", "verify-ca", "verify-full"}, mode) {
		return nil, reach.Errorf(reach.BadSettings, "sslmode must be disable, allow, prefer, require, verify-ca or verify-full")
	}
	config, err := pgconn.ParseConfig(fixed + " connect_timeout=" + strconv.Itoa(int(reach.Timeout.Seconds())) +
		" sslmode=" + mode + " port=" + cmp.Or(s.Port.String(), "5432") + " host='" + strings.ReplaceAll(s.Host, "'", `\'`) + "'")
	if err != nil {
		return nil, reach.Errorf(reach.BadSettings, "the resource's host or port is not valid")
	}
	config.User, config.Password, config.Database = s.User, s.Password, cmp.Or(s.Database, s.User)
	config.RuntimeParams = map[string]string{"application_name": "headrace", "client_encoding": "UTF8", "DateStyle": "ISO"}
	if config.TLSConfig != nil {
		config.TLSConfig.RootCAs, err = reach.Roots(s.Roots)
	}
	return config, err
}

// Close implements database.Conn.
func (c *Conn) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), reach.Timeout)
	defer cancel()
	err := c.pg.Close(ctx)
	select {
	case <-c.pg.CleanupDone(): // by then the server has been told to stop a cancelled statement
	case <-ctx.Done():
	}
	return err
}

// Dialect implements database.Driver.
func (c *Conn) Dialect() *database.Dialect { return c.dialect }

// Exec implements database.Driver.
func (c *Conn) Exec(ctx context.Context, statement string) error {
	_, err := c.pg.ExecParams(ctx, statement, nil, nil, nil, nil).Close()
	return detailed(err)
}

// detailed adds what the server said besides its message, such as the key that clashed.
func detailed(err error) error {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	parts := slices.DeleteFunc([]string{refusal.Message, refusal.Detail, refusal.Hint, refusal.Where}, func(part string) bool { return part == "" })
	return reach.Errorf(reach.Refused, "%s (SQLSTATE %s)", strings.Join(parts, "; "), refusal.Code)
}

// each visits rows as text. The extended protocol takes only one statement.
func (c *Conn) each(ctx context.Context, query string, args []any, visit func([][]byte) bool) error {
	params := make([][]byte, len(args))
	for i, arg := range args {
		params[i] = parameter(arg)
	}
	result := c.pg.ExecParams(ctx, query, params, nil, nil, nil)
	for result.NextRow() && visit(result.Values()) { //nolint:revive // visit does the work
	}
	_, err := result.Close()
	return detailed(err)
}

// Rows implements database.Driver. Its values are text.
func (c *Conn) Rows(ctx context.Context, query string, args ...any) iter.Seq2[[]any, error] {
	return database.Sequence(func(yield func([]any) bool) error {
		return c.each(ctx, query, args, func(cells [][]byte) bool {
			values := make([]any, len(cells))
			for i, cell := range cells {
				if cell != nil {
					values[i] = string(cell)
				}
			}
			return yield(values)
		})
	})
}

// Find implements database.Driver.
func (c *Conn) Find(ctx context.Context, table database.Name) (rows int64, found bool, err error) {
	const query = "SELECT greatest(reltuples, 0)::int8 FROM pg_catalog.pg_class WHERE oid = to_regclass($1)"
	err = c.each(ctx, query, []any{c.dialect.Table(table)}, func(cells [][]byte) bool {
		rows, _ = strconv.ParseInt(string(cells[0]), 10, 64)
		found = true
		return true
	})
	return rows, found, err
}

// Fields implements database.Driver.
func (c *Conn) Fields(ctx context.Context, query string, _ ...any) ([]database.Field, error) {
	// A statement that parses alone cannot break out of the parentheses that Spell puts it in.
	described, err := c.pg.Prepare(ctx, "", query, nil)
	if err != nil {
		return nil, detailed(err)
	}
	if _, err := c.pg.Prepare(ctx, "", "SELECT FROM (\n"+query+"\n) AS q", nil); err != nil {
		return nil, database.ErrNotSelect
	}
	var oids, modifiers []string
	for _, field := range described.Fields {
		oids, modifiers = append(oids, strconv.Itoa(int(field.DataTypeOID))), append(modifiers, strconv.Itoa(int(field.TypeModifier)))
	}
	var fields []database.Field
	const names = "SELECT format_type(id, modifier) FROM unnest($1::oid[], $2::int4[]) WITH ORDINALITY AS t(id, modifier, n) ORDER BY n"
	err = c.each(ctx, names, []any{"{" + strings.Join(oids, ",") + "}", "{" + strings.Join(modifiers, ",") + "}"}, func(cells [][]byte) bool {
		field := typeOf(string(cells[0]))
		field.Name, field.Native = described.Fields[len(fields)].Name, string(cells[0])
		fields = append(fields, field)
		return true
	})
	return fields, err
}

// Spell implements database.Speller.
func (c *Conn) Spell(ctx context.Context, query string, args []any, fields []database.Field, part database.Part, w io.Writer) error {
	aliases, selected := make([]string, len(fields)), make([]string, len(part.Picks))
	for i := range fields {
		aliases[i] = "c" + strconv.Itoa(i)
	}
	for i, pick := range part.Picks {
		selected[i] = spelled(aliases[pick], fields[pick])
	}
	query = "SELECT " + strings.Join(selected, ", ") + " FROM (\n" + query + "\n) AS q(" + strings.Join(aliases, ", ") + ")"
	if part.Limit >= 0 {
		query += " LIMIT " + strconv.FormatInt(part.Limit, 10)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var line []byte
	err := c.each(ctx, query, args, func(cells [][]byte) bool {
		line = line[:0]
		var err error
		for i := 0; i < len(cells) && err == nil; i++ {
			if cells[i] != nil {
				line, err = appendCell(line, &fields[part.Picks[i]], cells[i])
			}
			line = append(line, ',')
		}
		if line = append(line, '\n'); err == nil {
			_, err = w.Write(line)
		}
		if err != nil {
			stop(err)
		}
		return err == nil
	})
	return cmp.Or(context.Cause(ctx), err)
}

// Load implements database.Driver, with COPY.
func (c *Conn) Load(ctx context.Context, table string, columns []database.Pairing, rows iter.Seq2[[]*string, error]) error {
	reader, writer := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := writeCSV(writer, columns, rows)
		_ = writer.CloseWithError(err)
		written <- err
	}()
	_, err := c.pg.CopyFrom(ctx, reader, "COPY "+table+" ("+strings.Join(c.dialect.Targets(columns), ", ")+") FROM STDIN (FORMAT csv)")
	_ = reader.Close()
	if own := <-written; own != nil && !errors.Is(own, io.ErrClosedPipe) {
		return own
	}
	return detailed(err)
}

func writeCSV(w io.Writer, columns []database.Pairing, rows iter.Seq2[[]*string, error]) error {
	out := bufio.NewWriterSize(w, 1<<16)
	var line []byte
	for row, err := range rows {
		if err != nil {
			return err
		}
		line = line[:0]
		for i, cell := range row {
			if cell != nil {
				line = database.AppendQuoted(line, []byte(input(columns[i], *cell)))
			}
			line = append(line, ',')
		}
		line[len(line)-1] = '\n'
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return out.Flush()
}
