// Package jobs runs scripts, workflows and pipelines on the server, for a caller and on the record.
package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"sync"

	"headrace/server/internal/connector"
	"headrace/server/internal/resources"
	"headrace/server/internal/script"
	"headrace/server/internal/secrets"
	"headrace/server/internal/store"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
)

// Tools are what a workflow's tool steps call.
type Tools interface {
	RunTool(ctx context.Context, caller workspace.Caller, name string, input json.RawMessage, log io.Writer) (json.RawMessage, error)
	// ToolSchema returns the JSON Schema of a tool's input, or why the caller cannot use the tool.
	ToolSchema(ctx context.Context, caller workspace.Caller, name string) (json.RawMessage, error)
}

// Agents run a workflow's aiagent steps.
type Agents interface {
	RunAgent(ctx context.Context, step AgentStep) (json.RawMessage, error)
}

// AgentStep is an aiagent step, with the run that it is part of.
type AgentStep struct {
	workflow.Task
	Caller workspace.Caller
	Run    workspace.RunHead
	// Secrets resolves references for the step, so that what it hands out is masked with the rest.
	Secrets *resources.Resolver
	// Schema returns the JSON Schema of the arguments of one of the agent's tools.
	Schema func(context.Context, workflow.AgentTool) (json.RawMessage, error)
	Files  AgentFiles
}

// AgentFiles holds an agent's attachments, and the pictures that it draws.
type AgentFiles interface {
	ReadFile(ctx context.Context, file FileRef, w io.Writer) error
	SaveFile(ctx context.Context, upload Upload, content io.Reader, size int64) (key string, err error)
}

// Config holds what the service works with.
type Config struct {
	Store     *store.Store
	Vault     *secrets.Vault
	Workspace *workspace.Service
	Resources *resources.Service
	Scripts   *script.Runtime
	// OpenBucket opens the bucket of an s3 resource.
	OpenBucket func(value json.RawMessage, name string) (connector.Bucket, error)
	// LocalURL is where scripts reach the server, and PublicURL where people do.
	LocalURL, PublicURL string
	// MaxScripts is how many scripts run at once. 0 means four for each processor, and at least 16.
	MaxScripts int
}

// Service is safe for concurrent use.
type Service struct {
	config Config
	space  *workspace.Service
	engine *workflow.Engine
	queue  *queue
	tools  Tools
	agents Agents

	life    context.Context
	end     context.CancelCauseFunc
	working sync.WaitGroup
	mu      sync.Mutex
	live    map[string]*execution              // by run
	tokens  map[string]*execution              // by token
	stops   map[string]context.CancelCauseFunc // of what launch sees to, by run
	early   map[string]chan json.RawMessage    // by run
}

var errStopping = errors.New("the server is stopping")

// New registers the script and workflow kinds. Nothing is resumed before Resume.
func New(config Config) *Service {
	if config.MaxScripts <= 0 {
		config.MaxScripts = max(16, 4*runtime.NumCPU())
	}
	s := &Service{
		config: config, space: config.Workspace, queue: newQueue(config.MaxScripts),
		live: map[string]*execution{}, tokens: map[string]*execution{}, early: map[string]chan json.RawMessage{},
		stops: map[string]context.CancelCauseFunc{},
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	s.engine = workflow.New(workflow.Config{
		Store: config.Store, Host: host{s}, CacheDir: config.Store.Path(store.CacheDir, "wasm"),
		Progress: s.stepsChanged, Resting: s.workflowRests, Returned: s.workflowReturned, Ended: s.workflowEnded, Wiped: s.workflowWiped,
	})
	s.space.Register(s.scriptRules())
	s.space.Register(s.workflowRules())
	s.space.SetLogs(s.openLog)
	s.space.OnRunEnd(s.runEnded)
	s.space.OnRunRemoved(s.runRemoved)
	s.space.OnTrash(s.itemTrashed)
	s.space.OnDelete(func(tx *store.Tx, caller workspace.Caller, id string) error {
		return states.DeleteAll(tx, caller.Key(id))
	})
	return s
}

// SetTools must be called before Resume.
func (s *Service) SetTools(tools Tools) { s.tools = tools }

// SetAgents must be called before Resume.
func (s *Service) SetAgents(agents Agents) { s.agents = agents }

// Resume sees to the runs that the last server left: workflows go on, scripts that had not started
// start, and whatever was cut short in the middle is marked as interrupted.
func (s *Service) Resume() error {
	if err := os.MkdirAll(s.config.Store.Path(logsDir), 0o700); err != nil {
		return err
	}
	err := s.space.EachUnfinishedRun(func(space string, run workspace.Run) error {
		switch {
		case run.Status == workspace.Queued:
			s.launch(run.ID)
		case run.Kind == workspace.WorkflowKind:
		default:
			run.Interrupt()
			run.Bytes += s.logBytes(run.ID)
			s.space.EndRun(space, run, nil)
		}
		return nil
	})
	if err = errors.Join(err, s.engine.Resume()); err != nil {
		return fmt.Errorf("resuming runs: %w", err)
	}
	return nil
}

// Close interrupts the scripts that are running, and leaves workflows and queued scripts for the next start.
func (s *Service) Close() {
	s.mu.Lock()
	s.end(errStopping)
	s.mu.Unlock()
	s.engine.Close()
	s.working.Wait()
}

// spawn does nothing once the service is closed.
func (s *Service) spawn(work func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() == nil {
		s.working.Go(work)
	}
}

func (s *Service) runEnded(tx *store.Tx, _ string, run workspace.Run) error {
	tx.OnCommit(func() {
		s.queue.forget(run.ID)
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.early, run.ID)
	})
	return nil
}

func (s *Service) runRemoved(tx *store.Tx, _ string, run workspace.Run) error {
	held, _, err := tickets.Get(tx, store.Key(run.ID))
	tx.OnCommit(func() {
		s.stop(run.ID, itemDeleted)
		s.removeLog(run.ID)
	})
	switch {
	case run.Kind != workspace.WorkflowKind || held.Deferred:
	case workspace.Ended(run.Status):
		err = errors.Join(err, s.engine.Delete(tx, run.ID))
	default: // its end finds no ticket, and so deletes the rest
		err = errors.Join(err, s.engine.Cancel(tx, run.ID, itemDeleted))
	}
	return errors.Join(err, tickets.Delete(tx, store.Key(run.ID)))
}

const itemDeleted = "Its item was deleted."

func (s *Service) itemTrashed(caller workspace.Caller, id string) {
	s.spawn(func() {
		if err := s.cancelAll(s.life, caller, workspace.RunFilter{Item: id}, itemDeleted); err != nil {
			slog.Error("stopping a deleted item's runs", "error", err)
		}
	})
}

// refusal turns the engine's refusals into the workspace's.
func refusal(err error) error {
	for cause, reason := range map[error]workspace.Reason{
		workflow.ErrNotFound: workspace.NotFound, workflow.ErrInvalid: workspace.Invalid,
		workflow.ErrNotAllowed: workspace.Forbidden, workflow.ErrConflict: workspace.Conflict,
	} {
		if errors.Is(err, cause) {
			return workspace.Refuse(reason, "%s", sentence(err.Error()))
		}
	}
	return err
}
