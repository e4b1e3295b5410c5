package workflow

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"headrace/server/internal/script"
	"headrace/shared/openflow"
)

// Host is the world around the engine: who a run acts for, and what its steps do.
type Host interface {
	// Open is called each time that a run starts or resumes, outside any transaction. An error fails the run.
	Open(ctx context.Context, run string) (Session, error)
}

// Library finds what steps name by path.
type Library interface {
	// Script returns the latest version of a script, or the one that hash names.
	Script(ctx context.Context, path, hash string) (Script, error)
	// Workflow returns the files of a workflow.
	Workflow(ctx context.Context, path string) (map[string]string, error)
}

// Session serves one top-level run, subflows included. It must be safe for concurrent use.
type Session interface {
	Library
	// Run does a step's work, and ends soon after ctx does. A *script.Error keeps its name and
	// stack; any other error is an ExecutionErr. The engine masks the error and the log.
	Run(ctx context.Context, task Task) (json.RawMessage, error)
	// Resolve replaces the `$var:`, `$jsonvar:` and `$res:` markers in a value.
	Resolve(value json.RawMessage) (json.RawMessage, error)
	// Mask hides every secret that has been handed out.
	Mask(text string) string
	// Masking does the same for all that is written to w, wherever the writes are cut.
	Masking(w io.Writer) io.WriteCloser
	// Rest ends idle processes: the run has nothing to do but wait.
	Rest()
	// Close is called once the run's end is recorded, or when the engine stops.
	Close()
}

// Script is the code that a step runs.
type Script struct {
	Language, Code, Lock string
	Path                 string // of the script, or for inline code of the workflow and then the step's id
	Version              string // shown with the step
}

// Task is one try of a step that does work.
type Task struct {
	// Type is RawScript or Script, for both of which Script is set; or Pipeline, Tool or Agent.
	Type   openflow.StepType
	Script Script
	Entry  string // script.Main or script.Preprocessor
	Name   string // a pipeline's path, or a tool's name
	Agent  *Agent

	Key      string // the step's place in the run, as in Step
	StepID   string
	FlowPath string // of the workflow or subflow that holds the step

	Args      json.RawMessage // an object, with its markers resolved
	Timeout   time.Duration   // 0 for the default. For all but scripts, ctx ends by then too
	SharedDir string          // set for same_worker
	Log       io.Writer
}

// Job returns the call of the task's script, but for its imports and its environment.
func (t Task) Job(resource func(path string) (resourceType string, value json.RawMessage, err error)) script.Job {
	return script.Job{
		Language: t.Script.Language, Code: t.Script.Code, Lock: t.Script.Lock, Path: t.Script.Path,
		Entry: t.Entry, Args: t.Args, Timeout: t.Timeout, Log: t.Log, SharedDir: t.SharedDir,
		Resource: func(path string) (json.RawMessage, error) {
			_, value, err := resource(path)
			return value, err
		},
	}
}

// Agent is what an aiagent step may do. Its inputs are the task's Args. After a crash the task is run
// again from its start, so it must ask for the same things under the same names, which are unique within it.
type Agent struct {
	Tools []AgentTool
	// Saved is the value of the resource that the step names, if any. What it sets wins over the task's Args.
	Saved    json.RawMessage
	Parallel bool // the calls of one reply may run at once
	// Call runs a tool that is a step, as a durable child of the agent's step. The tool's own inputs win
	// over args. The error is a *script.Error if the tool failed, which the model may be told.
	Call func(ctx context.Context, name, toolID string, args json.RawMessage) (json.RawMessage, error)
	// Once returns what was recorded under name, or calls work and records that: a model's reply, say.
	Once func(ctx context.Context, name string, work func() (json.RawMessage, error)) (json.RawMessage, error)
}

// AgentTool is a tool of an agent. Its Summary is the name that the model calls.
type AgentTool struct {
	*openflow.Step
	Script Script   // if the tool is one
	Fixed  []string // the inputs that the workflow sets; the model chooses the others
}
