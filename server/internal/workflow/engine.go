// Package workflow runs OpenFlow workflows durably. It knows nothing of users or items: a Host does the steps' work.
package workflow

import (
	"context"
	"encoding/json"
	"errors"

	"headrace/server/internal/store"
	"headrace/shared/openflow"
)

// Config is what an Engine needs. The callbacks are optional and must be quick.
type Config struct {
	Store    *store.Store
	Host     Host
	CacheDir string // keeps the JavaScript engine's machine code

	// Progress tells of steps whose records have just been committed.
	Progress func(run string, steps []Step)
	// Logged tells of text that was added to a step's log.
	Logged func(run, key, text string)
	// Resting tells that a run has begun to do nothing but wait (Queued, Waiting, Sleeping or Retrying), or is Running again.
	Resting func(run string, status Status)
	// Returned hands over the result of the step that early_return names.
	Returned func(run string, result json.RawMessage)
	// Ended is called in the transaction that ends a run.
	Ended func(tx *store.Tx, run string, outcome Outcome) error
	// Wiped is called in the transaction that deletes a run's data for delete_after_secs.
	Wiped func(tx *store.Tx, run string) error
}

// The refusals. Errors that match them say more.
var (
	ErrNotFound   = errors.New("not found")
	ErrInvalid    = errors.New("invalid")
	ErrNotAllowed = errors.New("not allowed")
	ErrConflict   = errors.New("conflict")
)

// Engine runs workflows.
type Engine struct{}

var errSoon = errors.New("the workflow engine is not built yet")

func New(config Config) *Engine { return &Engine{} }

// Start records a run, which begins once tx is committed.
func (e *Engine) Start(tx *store.Tx, request Request) error { return errSoon }

// Retry starts run id from where the ended run from failed, on files or, if that is nil, on the same ones.
func (e *Engine) Retry(tx *store.Tx, from, id, user string, files map[string]string) error {
	return errSoon
}

// Resume carries on every unfinished run.
func (e *Engine) Resume() error { return nil }

// Close stops all runs, and leaves them to be resumed.
func (e *Engine) Close() {}

// Cancel ends a run and its work once tx is committed.
func (e *Engine) Cancel(tx *store.Tx, run, reason string) error { return errSoon }

// Delete removes the records and files of a run that has ended.
func (e *Engine) Delete(tx *store.Tx, run string) error { return nil }

// Files returns the workflow that a run ran.
func (e *Engine) Files(run string) (map[string]string, error) { return nil, errSoon }

// Steps lists what lies directly in the step, iteration or branch at parent; "" is the top.
func (e *Engine) Steps(run, parent string, paging store.Paging) (steps []Step, next string, err error) {
	return nil, "", errSoon
}

// Latest returns the newest record of each step id, for a live graph.
func (e *Engine) Latest(run string) ([]Step, error) { return nil, errSoon }

// Step returns one step with its arguments and result.
func (e *Engine) Step(run, key string) (StepDetail, error) { return StepDetail{}, errSoon }

// LogPath returns the file of a step's log. There is none until the step prints something.
func (e *Engine) LogPath(run, key string) string { return "" }

// Approvals lists the approvals that runs are waiting for; of all runs if run is empty.
func (e *Engine) Approvals(tx *store.Tx, run string) ([]Approval, error) { return nil, nil }

// Allows returns why who may not answer, or nil.
func (a Approval) Allows(who Approver) error { return nil }

// Decide answers the approval of the step at key, or if that step has none the one that the run waits for.
func (e *Engine) Decide(tx *store.Tx, run, key string, who Approver, approve bool, payload json.RawMessage) error {
	return errSoon
}

// State returns a run's user state at key, or null.
func (e *Engine) State(run, key string) (json.RawMessage, error) { return nil, errSoon }

// SetState sets it.
func (e *Engine) SetState(run, key string, value json.RawMessage) error { return errSoon }

// Signatures gives the JSON Schema of the arguments of what a step runs; nil if it cannot be known.
// script is set for script steps. An error says why the step cannot run.
type Signatures func(ctx context.Context, step *openflow.Step, script Script, entry string) (json.RawMessage, error)

// Facts finds out what openflow.Check needs to know.
func (e *Engine) Facts(ctx context.Context, flow *openflow.Flow, library Library, signatures Signatures) (openflow.Facts, error) {
	return openflow.Facts{}, nil
}

// Check parses a workflow and returns all of its diagnostics.
func (e *Engine) Check(ctx context.Context, files map[string]string, library Library, signatures Signatures) (*openflow.Flow, []openflow.Diagnostic, error) {
	flow, parsed := openflow.Parse(files)
	return flow, parsed, nil
}
