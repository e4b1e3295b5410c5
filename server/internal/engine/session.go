package engine

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"strings"
	"sync"

	"headrace/shared/types"
)

// inheritedEnv is all that a child sees of the environment, which may hold keys.
var inheritedEnv = []string{"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PATH", "SYSTEMROOT", "GOCOVERDIR"}

// Session is one DuckDB instance in a process of its own. It runs one statement at a time.
// When a statement's context ends the process is killed, and the session is of no more use.
type Session struct {
	// OnProgress, if set, is told the fraction of a long statement that is done; negative if unknown.
	OnProgress func(fraction float64)

	dir     string
	cmd     *exec.Cmd
	stdin   io.WriteCloser // its end tells the child that the parent is gone
	encoder *gob.Encoder
	decoder *gob.Decoder
	stderr  firstBytes
	stop    func() // kills the process and waits for it, once
	release func() // gives the session's place back to its pool
}

// start launches a child and returns while it is still opening its database.
func start() (_ *Session, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "headrace-run-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = os.Remove(dir)
		}
	}()

	s := &Session{dir: dir, cmd: exec.Command(self), release: func() {}}
	s.cmd.Env = []string{childEnv + "=" + dir}
	for _, name := range inheritedEnv {
		if value, ok := os.LookupEnv(name); ok {
			s.cmd.Env = append(s.cmd.Env, name+"="+value)
		}
	}
	s.cmd.Stderr = &s.stderr
	if s.stdin, err = s.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := s.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	s.encoder, s.decoder = gob.NewEncoder(s.stdin), gob.NewDecoder(bufio.NewReaderSize(stdout, 64<<10))
	s.stop = sync.OnceFunc(func() {
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
	})
	return s, nil
}

// Close ends the process and removes its temporary files.
func (s *Session) Close() {
	s.stop()
	_ = os.RemoveAll(s.dir)
	s.release()
}

// Exec runs statements and returns how many rows the last one wrote.
func (s *Session) Exec(ctx context.Context, sql string) (int64, error) {
	last, err := s.call(ctx, request{Verb: execute, SQL: sql}, nil)
	return last.Changed, err
}

// Rows runs a query and yields each row as a JSON array. columnTypes says what the columns
// stand for. DuckDB holds the whole result meanwhile, so a large one should be read in parts.
func (s *Session) Rows(ctx context.Context, sql string, columnTypes []types.Type) iter.Seq2[json.RawMessage, error] {
	return s.rows(ctx, request{Verb: query, SQL: sql, Types: columnTypes})
}

func (s *Session) rows(ctx context.Context, next request) iter.Seq2[json.RawMessage, error] {
	return func(yield func(json.RawMessage, error) bool) {
		wanted := true
		_, err := s.call(ctx, next, func(batch []byte) {
			for line := range bytes.Lines(batch) {
				wanted = wanted && yield(line[:len(line)-1], nil)
			}
		})
		if err != nil && wanted {
			yield(nil, err)
		}
	}
}

func (s *Session) call(ctx context.Context, next request, onRows func([]byte)) (reply, error) {
	defer context.AfterFunc(ctx, s.stop)()
	if err := ctx.Err(); err != nil {
		return reply{}, err
	}
	if s.encoder.Encode(next) != nil {
		return reply{}, s.lost(ctx)
	}
	for {
		var part reply
		switch {
		case s.decoder.Decode(&part) != nil:
			return reply{}, s.lost(ctx)
		case part.Err != nil:
			return reply{}, part.Err
		case part.Done:
			return part, nil
		case part.Rows != nil:
			onRows(part.Rows)
		case s.OnProgress != nil:
			s.OnProgress(part.Progress)
		}
	}
}

// lost explains why the child no longer answers.
func (s *Session) lost(ctx context.Context) error {
	s.stop()
	if err := ctx.Err(); err != nil {
		return err
	}
	said, _, _ := strings.Cut(string(s.stderr), "\n")
	return &Error{Kind: Crashed, Message: strings.TrimSpace(fmt.Sprintf("%s %s", s.cmd.ProcessState, said))}
}

// KindOf returns the kind of a DuckDB error, and false for any other error.
func KindOf(err error) (ErrorKind, bool) {
	if cause, ok := errors.AsType[*Error](err); ok {
		return cause.Kind, true
	}
	return 0, false
}

// firstBytes keeps the start of what a dying child says.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	const limit = 1 << 10
	*b = append(*b, p[:min(len(p), limit-len(*b))]...)
	return len(p), nil
}
