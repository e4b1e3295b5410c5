package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"

	"headrace/server/internal/reach"
)

// batchBytes ends a batch of rows early, well within the size of a statement that servers take.
const batchBytes = 1 << 20

// SQL is most of a Driver, for a database that has a database/sql driver.
type SQL struct {
	// Pool gives further sessions.
	Pool    *sql.DB
	Session *sql.Conn
	dialect *Dialect
	typeOf  func(native string) Field
}

// Connect opens a session.
func Connect(ctx context.Context, connector driver.Connector, dialect *Dialect, typeOf func(native string) Field) (*SQL, error) {
	ctx, cancel := context.WithTimeout(ctx, reach.Timeout)
	defer cancel()
	pool := sql.OpenDB(connector)
	session, err := pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &SQL{Pool: pool, Session: session, dialect: dialect, typeOf: typeOf}, nil
}

// Close ends the session, which undoes what it has not committed.
func (s *SQL) Close() error {
	_ = s.Session.Close() // fails only for a session that has broken, and so is closed
	return s.Pool.Close()
}

// Dialect implements Driver.
func (s *SQL) Dialect() *Dialect { return s.dialect }

// Exec implements Driver.
func (s *SQL) Exec(ctx context.Context, statement string) error {
	_, err := s.Session.ExecContext(ctx, statement)
	return err
}

// Rows implements Driver.
func (s *SQL) Rows(ctx context.Context, query string, args ...any) iter.Seq2[[]any, error] {
	return Sequence(func(yield func([]any) bool) error {
		start := func() (*sql.Rows, error) { return s.Session.QueryContext(ctx, query, args...) }
		if s.dialect.Prepares {
			prepared, err := s.Session.PrepareContext(ctx, query)
			if err != nil {
				return err
			}
			defer prepared.Close()
			start = func() (*sql.Rows, error) { return prepared.QueryContext(ctx, args...) }
		}
		return s.each(start, func(_ []Field, values []any) bool { return yield(values) })
	})
}

// Query implements Conn.
func (s *SQL) Query(ctx context.Context, statement string, args ...Arg) iter.Seq2[json.RawMessage, error] {
	bound := make([]any, len(args))
	for i, arg := range args {
		bound[i] = arg.Plain()
	}
	return Sequence(func(yield func(json.RawMessage) bool) error {
		var encodeErr error
		start := func() (*sql.Rows, error) { return s.Session.QueryContext(ctx, statement, bound...) }
		err := s.each(start, func(fields []Field, values []any) bool {
			for i, field := range fields {
				values[i] = jsonValue(field, s.dialect.read(field, values[i]))
			}
			var row json.RawMessage
			row, encodeErr = Object(namesOf(fields), values)
			return encodeErr == nil && yield(row)
		})
		return errors.Join(err, encodeErr)
	})
}

func (s *SQL) each(start func() (*sql.Rows, error), visit func([]Field, []any) bool) error {
	rows, err := start()
	if err != nil {
		return err
	}
	defer rows.Close()
	fields, err := s.fieldsOf(rows)
	if err != nil {
		return err
	}
	values, targets := make([]any, len(fields)), make([]any, len(fields))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if len(fields) > 0 && !visit(fields, values) {
			return nil
		}
	}
	return errors.Join(rows.Err(), rows.Close())
}

// ResultFields starts a query only to learn its columns.
func (s *SQL) ResultFields(ctx context.Context, query string, args []any) ([]Field, error) {
	rows, err := s.Session.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	return s.fieldsOf(rows)
}

// Parses has the database parse a statement, and not run it.
func (s *SQL) Parses(ctx context.Context, statement string) error {
	prepared, err := s.Session.PrepareContext(ctx, statement)
	if err != nil {
		return err
	}
	return prepared.Close() //nolint:sqlclosecheck // it is never used
}

// Estimate is Find, given a query for one number that has no row if there is no such table.
func (s *SQL) Estimate(ctx context.Context, query string, args ...any) (rows int64, found bool, err error) {
	err = s.Session.QueryRowContext(ctx, query, args...).Scan(&rows)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, false, nil
	}
	return rows, err == nil, err
}

func (s *SQL) fieldsOf(rows *sql.Rows) ([]Field, error) {
	columns, err := rows.ColumnTypes()
	fields := make([]Field, len(columns))
	for i, column := range columns {
		native := strings.ToLower(column.DatabaseTypeName())
		if precision, scale, ok := column.DecimalSize(); ok && native == "decimal" {
			native = fmt.Sprintf("decimal(%d,%d)", precision, scale)
		}
		fields[i] = s.typeOf(native)
		fields[i].Name, fields[i].Native = column.Name(), native
	}
	return fields, err
}

// Load implements Driver, with many rows to a statement.
func (s *SQL) Load(ctx context.Context, table string, columns []Pairing, rows iter.Seq2[[]*string, error]) error {
	const mostRows = 1000
	batchRows := min(mostRows, max(1, s.dialect.MostBound/len(columns)))
	full, err := s.Session.PrepareContext(ctx, s.insert(table, columns, batchRows))
	if err != nil {
		return err
	}
	defer full.Close()
	var batch []any
	size := 0
	flush := func() (err error) {
		if count := len(batch) / len(columns); count == batchRows {
			_, err = full.ExecContext(ctx, batch...)
		} else if count > 0 {
			_, err = s.Session.ExecContext(ctx, s.insert(table, columns, count), batch...)
		}
		batch, size = batch[:0], 0
		return err
	}
	for row, err := range rows {
		if err != nil {
			return err
		}
		for i, cell := range row {
			value, err := s.dialect.bind(columns[i], cell)
			if err != nil {
				return fmt.Errorf("column %q: %w", columns[i].To.Name, err)
			}
			if batch = append(batch, value); cell != nil {
				size += len(*cell)
			}
		}
		if len(batch) == batchRows*len(columns) || size > batchBytes {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

func (s *SQL) insert(table string, columns []Pairing, rows int) string {
	tuples, placeholders := make([]string, rows), make([]string, len(columns))
	for row := range tuples {
		for i, column := range columns {
			placeholders[i] = s.dialect.Placeholder(row*len(columns)+i+1, column.From)
		}
		tuples[row] = "(" + strings.Join(placeholders, ", ") + ")"
	}
	return "INSERT INTO " + table + " (" + strings.Join(s.dialect.Targets(columns), ", ") + ") VALUES " + strings.Join(tuples, ", ")
}

func namesOf(fields []Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}
