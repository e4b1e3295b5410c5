package change

import (
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// Diff is what an edit does to a pipeline.
type Diff struct {
	// Summary is computed from the rest, and is "no changes" if there is nothing.
	Summary string `json:"summary"`
	// Steps and Bindings list the nodes that differ.
	Steps    []NodeDiff `json:"steps"`
	Bindings []NodeDiff `json:"bindings"`
	// ResultMoved means that another frame is now the result.
	ResultMoved bool `json:"result_moved,omitempty"`
	// Columns are those that the result gains and loses, where both sides are known.
	Columns ColumnDiff `json:"columns"`
	// Lines is the diff of the code: the changed lines with a little context.
	Lines []Line `json:"lines"`
}

// Kind is what happened to a node or a line.
type Kind string

// The kinds.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed" // in its operation or settings, and perhaps rewired too
	Rewired Kind = "rewired" // only in its inputs
	Kept    Kind = "kept"
)

// NodeDiff is what happened to one step or binding.
type NodeDiff struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind" enum:"added,removed,changed,rewired"`
	// Before is missing for an added node, and After for a removed one.
	Before   *graph.Node   `json:"before,omitempty"`
	After    *graph.Node   `json:"after,omitempty"`
	Settings []SettingDiff `json:"settings,omitempty"`
	Rewired  bool          `json:"rewired,omitempty"`
	// Columns compares a step with its old self, or an added step with its first input.
	Columns ColumnDiff `json:"columns"`
}

// SettingDiff is a setting's code on both sides, empty where it is not given.
type SettingDiff struct {
	Param  string `json:"param"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// ColumnDiff lists columns gained and lost. One that changes type is in both.
type ColumnDiff struct {
	Gained []types.Column `json:"gained,omitempty"`
	Lost   []types.Column `json:"lost,omitempty"`
}

// Line is a line of code, with its number from 1 on each side that has it.
type Line struct {
	Kind   Kind   `json:"kind" enum:"added,removed,kept"`
	Text   string `json:"text"`
	Before int    `json:"before,omitempty"`
	After  int    `json:"after,omitempty"`
}

// Compare returns what differs between two versions of a pipeline.
func Compare(before, after *Pipeline) Diff { return Diff{} }

// Empty reports whether the code is the same on both sides.
func (d Diff) Empty() bool { return len(d.Lines) == 0 }

// Conflict is a place where two edits cannot both be kept.
type Conflict struct {
	File    string `json:"file"`
	Node    string `json:"node,omitempty"`
	Param   string `json:"param,omitempty"`
	Message string `json:"message"`
}

// Onto returns the files that the item has once c is applied to current.
func (c ItemChange) Onto(current Files, facts plan.Facts) (Files, []Conflict) { return c.After, nil }

// SetArguments returns the files with arguments of a step set.
func (p *Pipeline) SetArguments(id string, arguments []plan.Remedy) (Files, error) { return nil, nil }

// AddReader returns the files with a step added that reads a file, and the step's id.
func (p *Pipeline) AddReader(path string, arguments []plan.Remedy) (Files, string, error) {
	return nil, "", nil
}

// View is a pipeline as a model sees it.
type View struct {
	Statements []Statement
	Result     string
	Partial    bool
}

// Statement is one line of a View.
type Statement struct {
	ID      string
	Names   []string
	Code    string
	Schemas []types.Schema
}

// View returns the pipeline as a model sees it.
func (p *Pipeline) View(mask func(string) string) View { return View{} }

func (v View) String() string { return "" }

// Edit is a pipeline with a model's reply applied.
type Edit struct{ Files Files }

// Fault is a diagnostic that a reply is to blame for.
type Fault struct {
	diag.Diagnostic
	Line int
	Name string
}

// Declined is the error for a reply of the form `cannot: REASON`.
type Declined struct{ Reason string }

func (d *Declined) Error() string { return d.Reason }

// Unusable is the error for a reply that cannot be applied at all.
type Unusable struct{ Faults []Fault }

func (u *Unusable) Error() string { return u.Faults[0].Message.String() }

// ApplyReply applies the code that a model wrote against View.
func (p *Pipeline) ApplyReply(reply string) (*Edit, error) { return nil, nil }

// Faults returns the diagnostics of after that the reply is to blame for.
func (e *Edit) Faults(before, after *Pipeline) []Fault { return nil }
