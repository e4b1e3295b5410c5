package connect

import (
	"context"
	"errors"

	"headrace/shared/plan"
	"headrace/shared/sqlgen"
)

// Effort says how much of a source Describe reads.
type Effort int

// The efforts.
const (
	Sample Effort = iota // all of a small source, the start of a large one
	Glance               // only the start, for listing the columns of many files
	Whole                // everything, so the layout is never Guessed
)

// Describe answers a need for a source. What is wrong with the files is in the fact's Problems; the error is ctx's.
func (f Folder) Describe(ctx context.Context, source plan.Source, effort Effort) (plan.Fact, error) {
	return plan.Fact{}, nil
}

// Stamp returns what Describe would give as the fact's Stamp, without opening a file.
func (f Folder) Stamp(source plan.Source) string { return "" }

// ErrStale reports that a scan's fact does not fit its files.
var ErrStale = errors.New("stale")

// Input is how the engine reads a Scan.
type Input struct {
	Table sqlgen.Table
	Paths []string
}

// Open prepares a node whose Op is a *plan.Scan.
func (f Folder) Open(ctx context.Context, node *plan.Node, scratch string) (Input, error) { return Input{}, nil }
