// Package author is how a model writes, checks, tests and repairs items. It knows no chat and no user:
// a Desk says where the items are, and a Craft how one kind of them is written.
package author

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/jobs"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/plan"
)

// Desk is where a task finds, writes and tries items. A *workspace.Error and ErrDeclined are told to
// the model, so their messages must hold no data. Any other error ends the task.
type Desk interface {
	// Read returns an item, which has no files if it does not exist.
	Read(ctx context.Context, ref Ref) (Item, error)
	// Write may wait for approval, and merges if the item has moved on since Before.
	Write(ctx context.Context, edit Edit) error
	// Try runs the item as it now is. It may wait for approval.
	Try(ctx context.Context, ref Ref, input json.RawMessage) (agent.Trial, error)
}

// ErrDeclined is a Desk's answer when the user does not allow a write or a run.
var ErrDeclined = errors.New("the user declined")

// Ref names an item.
type Ref struct {
	Kind workspace.Kind `json:"kind"`
	Path string         `json:"path"`
}

func (r Ref) String() string { return string(r.Kind) + " " + r.Path }

// Item is one version of an item.
type Item struct {
	Ref
	Files change.Files
	// Facts and Restored are a pipeline's: what is known of its data, and the cells that earlier replies put in its code.
	Facts    plan.Facts
	Restored []string
}

// Edit is a change that has passed its kind's checker.
type Edit struct {
	Ref
	// Before is what the model saw, and nil for a new item.
	Before, After change.Files
	// Restored are the cells that After holds in place of placeholders. Keep them, and return them from Read.
	Restored []string
	// Tests means that a Try follows at once with TestInput, so one approval may cover both.
	Tests     bool
	TestInput json.RawMessage
}

// Listing returns all that a person must read to know what an item does: a script's code, or else each file but the locks.
func Listing(item Item) string {
	if item.Kind == workspace.ScriptKind {
		return jobs.ScriptOf(item.Path, item.Files).Code
	}
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(item.Files)) {
		if len(item.Files) == 1 {
			return item.Files[name]
		} else if !strings.HasSuffix(name, ".lock") {
			texts = append(texts, "# "+name+"\n"+item.Files[name])
		}
	}
	return strings.Join(texts, "\n")
}
