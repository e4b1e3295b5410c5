package script

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"headrace/server/internal/connect"
)

const (
	mostJobsAtOnce = 32
	// idleLife is how long a process waits for its run's next job. It must outlast a turn in a busy
	// server's queue, or every step would start a process and make the queue longer still.
	idleLife = 10 * time.Second
)

// SessionOptions describe a top-level run.
type SessionOptions struct {
	// Files are those that DuckDB and SQLite scripts may use.
	Files connect.Folder
	// Branched means that those files may be linked with a fork's, which a write must not reach.
	Branched bool
}

// Session holds the processes of one top-level run. Its jobs may run at the same time.
type Session struct {
	runtime  *Runtime
	options  SessionOptions
	places   chan struct{} // one token per running job
	patience time.Duration
	idle     shelf
	// linked holds the programs that import other scripts, whose code is fixed for this run alone.
	linked *lru.Cache[programKey, *program]

	life    context.Context
	end     context.CancelFunc
	running sync.RWMutex // read by each job
}

// Session returns a session that has started nothing yet.
func (r *Runtime) Session(options SessionOptions) *Session {
	s := &Session{runtime: r, options: options, places: make(chan struct{}, mostJobsAtOnce), patience: idleLife}
	s.linked, _ = lru.New[programKey, *program](256)
	s.life, s.end = context.WithCancel(context.Background())
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		s.end()
	} else {
		r.sessions[s] = true
	}
	return s
}

// Release ends the processes that wait for another job, as before a sleep or an approval.
func (s *Session) Release() { s.idle.clear() }

// Close ends the session's processes and removes their folders.
func (s *Session) Close() {
	s.end()
	s.running.Lock()
	defer s.running.Unlock()
	s.idle.clear()
	s.runtime.mu.Lock()
	defer s.runtime.mu.Unlock()
	delete(s.runtime.sessions, s)
}

// Run calls a script. Its error is an *Error, or that of ctx.
func (s *Session) Run(ctx context.Context, job Job) (json.RawMessage, error) {
	s.running.RLock()
	defer s.running.RUnlock()
	if err := s.life.Err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()

	result, err := s.run(ctx, job)
	failure, isFailure := errors.AsType[*Error](err)
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case isFailure:
		return nil, failure
	}
	return nil, &Error{Name: ExecutionErr, Message: err.Error()}
}

func (s *Session) run(ctx context.Context, job Job) (json.RawMessage, error) {
	language, err := supported(job.Language, job.Code)
	if err != nil {
		return nil, err
	}
	job.Language, job.Entry, job.Log = language, cmp.Or(job.Entry, Main), &cappedLog{to: job.Log}
	switch job.Args = bytes.TrimSpace(job.Args); {
	case len(job.Args) == 0 || string(job.Args) == "null":
		job.Args = json.RawMessage("{}")
	case job.Args[0] != '{':
		return nil, errors.New("the arguments must be a JSON object")
	}

	var perform func(context.Context, Job) (json.RawMessage, error)
	switch {
	case language == GraphQL:
		perform = queryGraphQL
	case isSQL(language):
		perform = s.querySQL
	default:
		p, err := s.prepare(ctx, job)
		if err != nil {
			return nil, err
		}
		perform = func(ctx context.Context, job Job) (json.RawMessage, error) { return s.call(ctx, p, job) }
	}

	select {
	case s.places <- struct{}{}:
		defer func() { <-s.places }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	limit := cmp.Or(job.Timeout, s.runtime.config.Timeout)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := perform(ctx, job)
	if err != nil && ctx.Err() != nil {
		return nil, fmt.Errorf("the script timed out after %s", limit)
	}
	return result, err
}

// call runs a job in a process that has run the same program in this session, or else in a new one.
func (s *Session) call(ctx context.Context, p *program, job Job) (json.RawMessage, error) {
	key := p.id + job.SharedDir
	w := s.idle.take(key)
	if w == nil {
		var err error
		if w, err = s.runtime.hire(p.tool, job.SharedDir, s != s.runtime.parsers); err != nil {
			return nil, err
		}
		if err := w.install(p); err != nil {
			w.close()
			return nil, err
		}
	}
	result, err := w.call(ctx, p, job)
	// A script that failed may have left its process in any state.
	if err != nil || w.reset() != nil {
		w.process.Kill()
		if !s.runtime.inBackground(w.close) {
			w.close()
		}
	} else {
		s.idle.put(key, w, s.patience)
	}
	if failure, ok := errors.AsType[*Error](err); ok && p.locate != nil {
		p.locate(failure)
	}
	return result, err
}
