// Package openflow reads and checks workflows written in OpenFlow. Everything that it reads keeps
// its place in the text, so that diagnostics point at it and editors change nothing else.
package openflow

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"headrace/shared/diag"
)

// File is the name of a workflow's text among its files.
const File = "flow.yaml"

// Diagnostic is a finding whose span lies in File.
type Diagnostic struct {
	diag.Diagnostic
	Step string // the id of the step that it is about, if any
}

// Flow is a workflow. Times are in seconds, and zero means that none was given.
type Flow struct {
	Text string // of File
	Root *Node  // nil if the text is not YAML

	Summary, Description string
	Schema               json.RawMessage // of the inputs

	Steps        []*Step
	Failure      *Step
	Preprocessor *Step

	SkipIf      *Expr
	EarlyReturn string // a step's id
	Env         map[string]json.RawMessage
	SameWorker  bool
	Chat        bool
	CacheTTL    float64
	DeleteAfter *float64
	Concurrency Concurrency
}

// StepType says what a step does.
type StepType string

// The types of step. MCPTools and WebSearch occur only among an agent's tools.
const (
	RawScript StepType = "rawscript"
	Script    StepType = "script"
	Subflow   StepType = "flow"
	Identity  StepType = "identity"
	ForLoop   StepType = "forloopflow"
	WhileLoop StepType = "whileloopflow"
	BranchOne StepType = "branchone"
	BranchAll StepType = "branchall"
	Agent     StepType = "aiagent"
	Pipeline  StepType = "pipeline"
	Tool      StepType = "tool"
	MCPTools  StepType = "mcp"
	WebSearch StepType = "websearch"
)

// Step is one of a workflow's modules, or one of an agent's tools.
type Step struct {
	Node        *Node // the mapping that holds id, value and the options
	ID          string
	Summary     string // for an agent's tool, the name that the model calls
	Description string // of an agent's tool
	Type        StepType

	Inputs     []Input
	Path, Hash string // of a script, subflow or pipeline; the resource of MCPTools or of a saved Agent
	Name       string // of a plugin's tool

	Language      string
	Content, Lock string // with `!inline` files read
	ContentFile   string // the file that `!inline` names, if any
	LockFile      string
	IsTrigger     bool
	Concurrency   Concurrency

	Steps        []*Step // a loop's body, or the default of a BranchOne
	Branches     []*Branch
	Iterator     *Transform
	Parallel     bool
	Parallelism  *Transform
	SkipFailures bool

	Tools                      []*Step
	IncludeTools, ExcludeTools []string
	ToolInputs                 map[string][]Input // by the id of a tool, whose own they replace

	SkipIf          *Expr
	Mock            json.RawMessage // nil unless enabled
	Retry           *Retry
	ContinueOnError bool
	StopAfter       *Stop
	StopAfterAll    *Stop
	Sleep, Timeout  *Transform
	CacheTTL        float64
	DeleteAfter     *float64
	Suspend         *Suspend
}

// Branch is one way through a BranchOne or a BranchAll.
type Branch struct {
	Node        *Node
	Summary     string
	If          *Expr // BranchOne only
	SkipFailure bool  // BranchAll only
	Steps       []*Step
}

// Input is one argument of a step.
type Input struct {
	Name string
	Key  *Node
	*Transform
}

// Transform gives a value: a constant, an expression, or whatever an agent chooses.
type Transform struct {
	Node   *Node
	Static json.RawMessage // nil if there is none, which is not the same as null
	Expr   *Expr
	AI     bool
}

// Expr is JavaScript: one expression, or statements.
type Expr struct {
	Node *Node
	Code string
}

// Retry says how a failed step is tried again. Constant attempts come first.
type Retry struct {
	Constant, Exponential Backoff
	If                    *Expr
}

// Backoff is a number of extra tries and the wait before each.
type Backoff struct {
	Attempts            int
	Seconds, Multiplier float64
	RandomFactor        float64 // in percent
}

// Stop ends a workflow or a loop early.
type Stop struct {
	If            *Expr
	Skip          bool    // the run counts as skipped
	ErrorMessage  *string // the run fails
	IncludeResult bool    // in the error
}

// Suspend makes a workflow wait for approvals after a step.
type Suspend struct {
	Events           int
	Timeout          float64
	Form             json.RawMessage // a JSON Schema
	NeedsLogin       bool
	Groups           *Transform
	NoSelfApproval   bool
	HideCancel       bool
	ContinueIfDenied bool // or if the time runs out
}

// Concurrency limits how many runs that share a key go on at once, or start within a window.
type Concurrency struct {
	Limit  int
	Key    string
	Window float64
}

// IsLoop reports whether the step repeats its body.
func (s *Step) IsLoop() bool { return s.Type == ForLoop || s.Type == WhileLoop }

// Complete reports whether the step says what it runs, in a way that Headrace implements. If not, Parse has reported why.
func (s *Step) Complete() bool {
	switch s.Type {
	case RawScript:
		return slices.Contains(Languages(), s.Language) && (s.Content != "" || s.ContentFile == "")
	case Script, Subflow, Pipeline:
		return s.Path != "" && !strings.HasPrefix(s.Path, "hub/")
	case Tool:
		return s.Name != ""
	default:
		return true
	}
}

// Bodies returns the lists of steps directly inside s: its branches, then its body or default, or its tools.
func (s *Step) Bodies() [][]*Step {
	var bodies [][]*Step
	for _, branch := range s.Branches {
		bodies = append(bodies, branch.Steps)
	}
	switch s.Type {
	case ForLoop, WhileLoop, BranchOne:
		bodies = append(bodies, s.Steps)
	case Agent:
		bodies = append(bodies, s.Tools)
	}
	return bodies
}

// Walk yields the steps and all that are inside them, each before its children.
func Walk(steps ...*Step) iter.Seq[*Step] {
	return func(yield func(*Step) bool) { walk(steps, yield) }
}

func walk(steps []*Step, yield func(*Step) bool) bool {
	for _, step := range steps {
		if step == nil {
			continue
		}
		if !yield(step) {
			return false
		}
		for _, body := range step.Bodies() {
			if !walk(body, yield) {
				return false
			}
		}
	}
	return true
}

// All yields every step: the preprocessor first, and the failure handler last.
func (f *Flow) All() iter.Seq[*Step] {
	return Walk(append(append([]*Step{f.Preprocessor}, f.Steps...), f.Failure)...)
}

// Step returns the first step with this id, or nil.
func (f *Flow) Step(id string) *Step {
	for step := range f.All() {
		if step.ID == id {
			return step
		}
	}
	return nil
}

// FirstError returns the first diagnostic that is an error, or nil.
func FirstError(diagnostics []Diagnostic) *Diagnostic {
	for i := range diagnostics {
		if diagnostics[i].Severity == diag.Error {
			return &diagnostics[i]
		}
	}
	return nil
}
