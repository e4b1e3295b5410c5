package connect

import (
	"context"

	"headrace/shared/plan"
)

// Output is a file that is being written.
type Output struct{ Temp string }

// Create prepares a node whose Op is a *plan.Write.
func (f Folder) Create(node *plan.Node) (*Output, error) { return &Output{}, nil }

// Copy returns the statement that writes the rows of query to Temp.
func (o *Output) Copy(query string) string { return "" }

// Commit puts the file in place.
func (o *Output) Commit(ctx context.Context) error { return nil }

// Discard removes what is left.
func (o *Output) Discard() {}
