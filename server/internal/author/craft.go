package author

import (
	"context"
	"slices"

	"headrace/server/internal/agent"
	"headrace/server/internal/connect"
	"headrace/server/internal/hub"
	"headrace/server/internal/runner"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/openflow"
)

// Craft is how a model writes one kind of item.
type Craft struct {
	Kind workspace.Kind
	// Guides begin with the one that the kind cannot be written without.
	Guides []Guide
	// Text returns an item, or one part of it, as a model reads, patches and writes it.
	Text func(item Item, part string) (Shown, error)
	// Build turns a model's text into files, and checks them. It runs nothing and stores nothing.
	Build func(ctx context.Context, item Item, text Writing) (Proposal, error)
	// Code is set for a kind that can be run. It returns the texts, free of cells, whose words may be named as a result's keys.
	Code func(change.Files) []string
	// Adds, if set, reports whether a text only adds parts, and so is safe from a model that has not seen all of the item.
	Adds func(item Item, text Writing) bool
	// Brief, if set, returns what a model needs to know besides an item's text. The item has no files if it is yet to be written.
	Brief func(ctx context.Context, item Item, request string) ([]agent.Excerpt, error)
	// Scene is set in place of Text for a kind whose code may hold cells, which only the prompter can hide.
	Scene func(ctx context.Context, item Item, request string) (agent.Scene, error)
}

// Shown is an item as text.
type Shown struct {
	Text string
	// About is said before the text, such as its language. Topics are the guides that it takes to edit it.
	About  string
	Topics []string
}

// Writing is the text that a model wants an item, or one part of it, to have.
type Writing struct {
	Code, Part string
	// Language and Summary are empty if they are to stay.
	Language, Summary string
	// Hidden fills in placeholders.
	Hidden agent.Hidden
}

// Proposal is what came of a Writing: files, or faults.
type Proposal struct {
	Files    change.Files
	Restored []string
	Faults   []change.Fault
	// Note tells the model what was computed, or is left for the user.
	Note diag.Text
	// Unfinished means that it still has errors which it had before.
	Unfinished bool
	// Topics are the guides that would help, if it has faults or fails its test.
	Topics []string
	// Uses are items that must exist.
	Uses []Ref
	// Pipeline is the new version of one.
	Pipeline *change.Pipeline
}

func refuse(format string, args ...any) Proposal {
	return Proposal{Faults: agent.Mistake(diag.Textf(format, args...)).Faults}
}

// Host is what the crafts check against.
type Host struct {
	Runner *runner.Runner
	// WorkflowFacts finds the signatures of a workflow's steps.
	WorkflowFacts func(ctx context.Context, files change.Files) (openflow.Facts, error)
	// Hub returns the ready-made scripts that a step may name. Without it they are the built-in ones.
	Hub func(context.Context) (hub.Scripts, error)
	// Folder and Connections are what pipelines read.
	Folder      *connect.Folder
	Connections Connections
	Library     Library
}

// Crafts returns the craft of each kind that a model can write or, if kinds are given, of those.
func Crafts(host Host, kinds ...workspace.Kind) (crafts []Craft) {
	for _, craft := range []Craft{scriptCraft(host), workflowCraft(host), pipelineCraft(host), appCraft(host), scheduleCraft(), resourceCraft()} {
		if len(kinds) == 0 || slices.Contains(kinds, craft.Kind) {
			crafts = append(crafts, craft)
		}
	}
	return crafts
}
