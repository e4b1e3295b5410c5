package engine

import (
	"bufio"
	"context"
	"database/sql/driver"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/duckdb/duckdb-go/v2/mapping"

	"headrace/shared/sqlgen"
)

const (
	progressInterval = 100 * time.Millisecond
	batchBytes       = 256 << 10
)

// startup holds the settings that are the same for every run, so a spare applies them while it waits.
var startup = append([]string{
	"SET enable_progress_bar=true",
	"SET enable_progress_bar_print=false",
	"SET progress_bar_time=0",
	"SET max_expression_depth=20000", // each step of a pipeline adds a level
	"SET allow_persistent_secrets=false",
}, sqlgen.Settings...)

// ServeIfChild turns this process into an engine if it was started as one, and then never
// returns. Call it first in main, and in the TestMain of any test that runs a pipeline.
func ServeIfChild() {
	dir := os.Getenv(childEnv)
	if dir == "" {
		return
	}
	// These reach a whole process group, or follow the parent's death. The parent
	// decides what they mean, and if they end it the child must live to clean up.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	volunteerForOOMKiller()

	requests := make(chan request)
	go func() {
		decoder := gob.NewDecoder(os.Stdin)
		temporary := []string{dir}
		for {
			var next request
			if decoder.Decode(&next) != nil { // the parent is gone, perhaps in the middle of a query
				for _, path := range temporary {
					_ = os.RemoveAll(path)
				}
				os.Exit(0)
			}
			temporary = append(temporary, next.Temporary...)
			requests <- next
		}
	}()

	out := bufio.NewWriter(os.Stdout)
	c := &child{out: out, encoder: gob.NewEncoder(out)}
	if err := c.open(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	for next := range requests {
		c.send(c.serve(next))
	}
}

// child is the DuckDB side of a session.
type child struct {
	conn    *duckdb.Conn
	out     *bufio.Writer
	encoder *gob.Encoder
}

func (c *child) open() error {
	connector, err := duckdb.NewConnector("?autoinstall_known_extensions=false&autoload_known_extensions=false", nil)
	if err != nil {
		return err
	}
	conn, err := connector.Connect(context.Background())
	if err != nil {
		return err
	}
	c.conn = conn.(*duckdb.Conn)
	for _, setting := range startup {
		if _, err := c.conn.ExecContext(context.Background(), setting, nil); err != nil {
			return err
		}
	}
	return nil
}

// send ignores errors: they mean that the parent is gone, which the reader of requests handles.
func (c *child) send(part reply) {
	_ = c.encoder.Encode(part)
	_ = c.out.Flush()
}

func (c *child) serve(next request) reply {
	last := reply{Done: true}
	var err error
	if next.Folder != "" {
		if err := os.Chdir(next.Folder); err != nil {
			return reply{Err: &Error{Kind: BadFile, Message: err.Error()}}
		}
	}
	switch next.Verb {
	case statement:
		err = c.statement(next)
	case execute:
		last.Changed, err = c.execute(next.SQL)
	case query:
		err = c.query(next)
	case describe:
		last.Columns, err = c.describe(next.SQL)
	}
	last.Err = classify(err)
	return last
}

func (c *child) execute(sql string) (int64, error) {
	var result driver.Result
	err := c.withProgress(func() (err error) {
		result, err = c.conn.ExecContext(context.Background(), sql, nil)
		return err
	})
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (c *child) query(next request) error {
	encode, err := rowEncoder(next.Types)
	if err != nil {
		return err
	}
	var rows driver.Rows
	err = c.withProgress(func() (err error) {
		rows, err = c.conn.QueryContext(context.Background(), next.SQL, nil)
		return err
	})
	if err != nil {
		return err
	}
	return c.sendRows(rows, encode)
}

func (c *child) sendRows(rows driver.Rows, encode func([]byte, []driver.Value) ([]byte, error)) (err error) {
	defer rows.Close()
	values := make([]driver.Value, len(rows.Columns()))
	var batch []byte
	for err = rows.Next(values); err == nil; err = rows.Next(values) {
		if batch, err = encode(batch, values); err != nil {
			return err
		}
		if batch = append(batch, '\n'); len(batch) >= batchBytes {
			c.send(reply{Rows: batch})
			batch = batch[:0]
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	if len(batch) > 0 {
		c.send(reply{Rows: batch})
	}
	return nil
}

// withProgress reports how far DuckDB has come while work runs.
func (c *child) withProgress(work func() error) error {
	return duckdb.WithNativeConnection(c.conn, func(handle mapping.Connection) error {
		done := make(chan error, 1)
		go func() { done <- work() }()
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		for {
			select {
			case err := <-done:
				return err
			case <-ticker.C:
				progress := mapping.QueryProgress(handle)
				percent, _, _ := mapping.QueryProgressTypeMembers(&progress)
				c.send(reply{Progress: percent / 100})
			}
		}
	})
}

func classify(err error) *Error {
	if err == nil {
		return nil
	}
	cause, ok := errors.AsType[*duckdb.Error](err)
	if !ok {
		return &Error{Kind: BadValue, Message: err.Error()}
	}
	kind := BadValue
	switch cause.Type {
	case duckdb.ErrorTypeParser, duckdb.ErrorTypeSyntax, duckdb.ErrorTypeBinder, duckdb.ErrorTypeCatalog,
		duckdb.ErrorTypeNotImplemented:
		kind = BadQuery
	case duckdb.ErrorTypeIO, duckdb.ErrorTypePermission:
		kind = BadFile
	case duckdb.ErrorTypeOutOfMemory:
		kind = OutOfMemory
	case duckdb.ErrorTypeFatal, duckdb.ErrorTypeInternal:
		kind = Crashed
	}
	return &Error{Kind: kind, Message: cause.Msg}
}
