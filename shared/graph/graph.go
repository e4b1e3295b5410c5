// Package graph is the form in which items are drawn, compared and merged: nodes
// with ids that survive edits. Variable names only label a node; they never identify it.
package graph

import (
	"headrace/shared/diag"
	"headrace/shared/types"
)

// Graph is an item's steps and the values that they share.
type Graph struct {
	// Nodes are the steps, each after its inputs.
	Nodes []Node `json:"nodes"`
	// Bindings are the constants and expression variables. Each has one setting, "value".
	Bindings []Node `json:"bindings"`
	// Result is the frame that a run gives, if there is one.
	Result *Port `json:"result,omitempty"`
}

// BindingOp is the operation of every binding.
const BindingOp = "binding"

// Node is a step or a binding.
type Node struct {
	ID string `json:"id"`
	Op string `json:"op"`
	// Name is the variable that the node is assigned to. A step has none inside a chain,
	// or if a later step takes its name.
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	// Gist is the settings on one short line.
	Gist     string    `json:"gist"`
	Settings []Setting `json:"settings"`
	Inputs   []Port    `json:"inputs"`
	// Slots label the inputs, as "left" and "right" do a join's.
	Slots []string `json:"slots,omitempty"`
	// Variadic means that the step takes one more input, in the slot after its last.
	Variadic bool `json:"variadic,omitempty"`
	// Uses lists the bindings that the settings read.
	Uses    []string `json:"uses,omitempty"`
	Outputs []Output `json:"outputs"`
	Status  Status   `json:"status" enum:"ready,waiting,blocked,incomplete,error"`
	// Span is where the node is written.
	Span     diag.Span `json:"span"`
	Position *Position `json:"position,omitempty"`
	// Parent and Children nest nodes, as a loop holds its body. Pipelines are flat.
	Parent   string   `json:"parent,omitempty"`
	Children []string `json:"children,omitempty"`
	// Language is that of a workflow's inline script.
	Language string `json:"language,omitempty"`

	extent diag.Span // Span with the receiver, where a `...` or an unknown name may stand
}

// Setting is the code given for one parameter.
type Setting struct {
	Param string `json:"param"`
	Code  string `json:"code"`
	// Meaning is equal for settings that differ only in layout, quoting and variable names.
	Meaning string `json:"-"`
}

// Port is one output of a node. As an input that is not connected, it has no Node.
type Port struct {
	Node string `json:"node"`
	Port int    `json:"port"`
}

// Output is a frame that a step yields.
type Output struct {
	Name    string         `json:"name,omitempty"`
	Columns []types.Column `json:"columns"`
	// Open means that there may be more columns than are known.
	Open bool `json:"open,omitempty"`
}

// Status says whether a node can run.
type Status string

// The statuses.
const (
	Ready      Status = "ready"
	Waiting    Status = "waiting"    // for facts about the data
	Blocked    Status = "blocked"    // by an earlier node that is incomplete or has an error
	Incomplete Status = "incomplete" // has a `...`
	Failed     Status = "error"
)

// Position is a node's place on the canvas.
type Position struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// At returns the innermost node whose code holds span, or nil.
func (g *Graph) At(span diag.Span) *Node {
	var found *Node
	for _, nodes := range [][]Node{g.Bindings, g.Nodes} {
		for i := range nodes {
			if node := &nodes[i]; node.extent.Contains(span) && (found == nil || found.extent.Contains(node.extent)) {
				found = node
			}
		}
	}
	return found
}
