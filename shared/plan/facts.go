package plan

import (
	"headrace/shared/diag"
	"headrace/shared/types"
)

// Facts holds what the checker cannot work out from the text, by Need.Key.
type Facts map[string]Fact

// Need is a question that the checker has for its host. One of Source, Rows, Describe, Code and Verdict is set.
type Need struct {
	// Key is a hash of the call and of everything upstream, the Stamps of its files included.
	Key string
	// Source asks for the columns and layout of files.
	Source *Source
	// Rows asks for the rows of a plan whose columns are all text, such as a pivot's values.
	Rows *Node
	// Describe asks for the columns of a Query node, which has none yet.
	Describe *Node
	// Code asks for what a code step gives.
	Code *Code
	// Verdict asks what the program's engine cannot run, or runs badly, as Problems with a Span.
	Verdict bool
}

// Fact answers a Need.
type Fact struct {
	// Stamp changes whenever a source's files do; a host compares it before a run.
	Stamp   string         `json:"stamp,omitempty"`
	Columns []types.Column `json:"columns,omitempty"`
	// Size is about how many rows a source has. It only steers the choice of SQL.
	Size   int64       `json:"size,omitempty"`
	Layout *Layout     `json:"layout,omitempty"`
	Rows   [][]*string `json:"rows,omitempty"`
	// Learned marks what only running a code step could tell.
	Learned bool `json:"learned,omitempty"`
	// Problems become diagnostics on the step that asked. With an error, the rest is unset.
	Problems []Problem `json:"problems,omitempty"`
}

// Problem is something wrong with what a step reads.
type Problem struct {
	Code     string        `json:"code"`
	Severity diag.Severity `json:"severity"`
	Message  diag.Text     `json:"message"`
	Hint     diag.Text     `json:"hint,omitempty"`
	// Param names the argument to blame; without it the step's first argument is.
	Param string `json:"param,omitempty"`
	// Line, from 1, narrows the blame to a line of that argument's text.
	Line int `json:"line,omitempty"`
	// Span is the place in the text, for a problem in a verdict.
	Span diag.Span `json:"span,omitzero"`
	// Remedies are offered as fixes, each on its own.
	Remedies []Remedy `json:"remedies,omitempty"`
}

// Remedy sets one argument of a step. Code is FlowFrame, such as `"windows-1252"` with its quotes.
type Remedy struct {
	Param string    `json:"param"`
	Code  diag.Text `json:"code"`
}
