package script

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"headrace/shared/diag"
)

// Config sets up a Runtime.
type Config struct {
	// CacheDir keeps packages and compiled scripts; by default it is in the user's cache folder.
	CacheDir string
	// WorkDir holds the folders of running scripts, and is emptied first; by default it is temporary.
	WorkDir string
	// Private are folders that no script may read, wherever they lie.
	Private []string
	// KeepSpares starts processes ahead, once a language has been used.
	KeepSpares bool
	// Timeout bounds a job that has none of its own.
	Timeout time.Duration
}

// Runtime runs scripts. It starts nothing until it is used.
type Runtime struct{}

// New returns a runtime.
func New(Config) *Runtime { return &Runtime{} }

// ServeIfChild never returns if this process was started to run a script. Call it first in main and in TestMain.
func ServeIfChild() {}

// Close ends every process.
func (r *Runtime) Close() {}

// Sandboxed reports whether scripts are confined on this machine.
func (r *Runtime) Sandboxed() bool { return false }

// Signature is what a script takes, and what is wrong with its text.
type Signature struct {
	// Schema is a JSON Schema with Windmill's `order`. It is nil if there are errors.
	Schema json.RawMessage
	// Params names the parameters in order, and Required those that have no default.
	Params, Required []string
	// HasEntry is false for a script that others only import.
	HasEntry        bool
	HasPreprocessor bool
	Diagnostics     []diag.Diagnostic
}

// Signature reads the parameters of entry (Main, if empty) without running anything.
func (r *Runtime) Signature(ctx context.Context, language, code, entry string) (Signature, error) {
	return Signature{}, errors.ErrUnsupported
}

// Lock pins the packages that a script needs. It is empty if there are none.
func (r *Runtime) Lock(ctx context.Context, source Source) (string, error) { return "", nil }

// Availability says whether a language can run here.
type Availability struct {
	Language
	Runtime string `json:"runtime,omitempty" doc:"Such as Bun 1.3.0"`
	Missing string `json:"missing,omitempty" doc:"What to install, if the language cannot run"`
}

// Available describes each of Languages.
func (r *Runtime) Available() []Availability { return nil }

// SessionOptions describe a top-level run.
type SessionOptions struct {
	// DataDir is the folder of files that DuckDB and SQLite scripts may use.
	DataDir string
}

// Session holds the processes of one top-level run. Its jobs may run at the same time.
type Session struct{}

// Session returns a session that has started nothing yet.
func (r *Runtime) Session(SessionOptions) *Session { return &Session{} }

// Run calls a script. Its error is an *Error, or that of ctx.
func (s *Session) Run(ctx context.Context, job Job) (json.RawMessage, error) {
	return nil, errors.ErrUnsupported
}

// Release ends the processes that wait for another job, as before a sleep or an approval.
func (s *Session) Release() {}

// Close ends the session's processes and removes their folders.
func (s *Session) Close() {}
