// Package lang is the language service: checking, diffing and editing a pipeline.
// It holds no state, so the server and the browser module serve the same code.
// Every span that it returns is in UTF-16 code units.
package lang

import (
	"errors"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/ops"
	"headrace/shared/plan"
)

// CheckRequest asks for a pipeline's graph and diagnostics.
type CheckRequest struct {
	// Files hold the text, and the layout from the last response or from the server.
	Files  change.Files `json:"files"`
	Facts  plan.Facts   `json:"facts,omitempty"`
	Simple bool         `json:"simple,omitempty"`
}

// CheckResponse describes a pipeline.
type CheckResponse struct {
	Graph graph.Graph `json:"graph"`
	// Parses is false while some of the text cannot be read, so that steps may be missing from Graph.
	Parses bool `json:"parses"`
	// Layout is the layout file, carried over to the text that was checked.
	Layout      string          `json:"layout"`
	Diagnostics []Diagnostic    `json:"diagnostics"`
	Params      []ops.Parameter `json:"params"`
	// Needs are the keys of the facts that were missing, which only a server can find out.
	Needs []string `json:"needs"`
}

// Check checks a pipeline.
func Check(request CheckRequest) CheckResponse {
	return Describe(change.Open(request.Files, check.Options{Facts: request.Facts, Simple: request.Simple}))
}

// Describe is Check for a pipeline that is already open.
func Describe(pipeline *change.Pipeline) CheckResponse {
	program, ruler := pipeline.Program, newRuler(pipeline.Text)
	response := CheckResponse{
		Graph:       ruler.graph(pipeline.Graph),
		Parses:      graph.Parses(program),
		Layout:      pipeline.Files()[change.LayoutFile],
		Diagnostics: locate(pipeline, ruler, program.Diagnostics),
		Params:      append([]ops.Parameter{}, program.Params...),
		Needs:       make([]string, len(program.Needs)),
	}
	for i, need := range program.Needs {
		response.Needs[i] = need.Key
	}
	return response
}

// DiffRequest asks what an edit does. Facts only add columns and errors to the answer.
type DiffRequest struct {
	Before change.Files `json:"before"`
	After  change.Files `json:"after"`
	Facts  plan.Facts   `json:"facts,omitempty"`
}

// DiffResponse describes an edit.
type DiffResponse struct {
	Diff change.Diff `json:"diff"`
	// Graph is the pipeline after the edit. Removed steps are in Diff.
	Graph graph.Graph `json:"graph"`
	// NewErrors are the errors that the edit adds. With any, it cannot be accepted.
	NewErrors []Diagnostic `json:"new_errors"`
}

// Diff compares two versions of a pipeline.
func Diff(request DiffRequest) DiffResponse {
	before := change.Open(request.Before, check.Options{Facts: request.Facts})
	after := before.Edited(request.After)
	beforeRuler, afterRuler := newRuler(before.Text), newRuler(after.Text)
	diff := change.Compare(before, after)
	for _, nodes := range [][]change.NodeDiff{diff.Steps, diff.Bindings} {
		for i, node := range nodes {
			nodes[i].Before, nodes[i].After = beforeRuler.node(node.Before), afterRuler.node(node.After)
		}
	}
	return DiffResponse{
		Diff:      diff,
		Graph:     afterRuler.graph(after.Graph),
		NewErrors: locate(after, afterRuler, change.NewErrors(before, after)),
	}
}

// EditRequest asks for one structured edit: exactly one of the fields after Files is set.
type EditRequest struct {
	Files change.Files `json:"files"`
	// Move places nodes on the canvas, by id.
	Move map[string]graph.Position `json:"move,omitempty"`
	// Tidy forgets every position.
	Tidy         bool          `json:"tidy,omitempty"`
	SetArguments *SetArguments `json:"set_arguments,omitempty"`
	AddReader    *AddReader    `json:"add_reader,omitempty"`
	// Reply is code in the form that a model writes.
	Reply string `json:"reply,omitempty"`
}

// SetArguments sets arguments of a step.
type SetArguments struct {
	Node      string        `json:"node"`
	Arguments []plan.Remedy `json:"arguments"`
}

// AddReader adds a step that reads a file, with any arguments that are to be pinned.
type AddReader struct {
	Path      string        `json:"path"`
	Format    string        `json:"format" enum:"csv,parquet,excel,json,ndjson"`
	Arguments []plan.Remedy `json:"arguments,omitempty"`
}

// EditResponse is a pipeline after an edit.
type EditResponse struct {
	Files change.Files `json:"files"`
	// Node is the id of the step that AddReader added.
	Node string `json:"node,omitempty"`
}

// Edit makes a structured edit. An error says why the request cannot be met.
func Edit(request EditRequest) (response EditResponse, err error) {
	pipeline := change.Open(request.Files, check.Options{})
	switch move, set, add, reply := request.Move != nil, request.SetArguments != nil, request.AddReader != nil, request.Reply != ""; {
	case count(move, request.Tidy, set, add, reply) != 1:
		err = errors.New("an edit needs exactly one of move, tidy, set_arguments, add_reader and reply")
	case move:
		response.Files = pipeline.Move(request.Move)
	case request.Tidy:
		response.Files = pipeline.Tidy()
	case set:
		response.Files, err = pipeline.SetArguments(request.SetArguments.Node, request.SetArguments.Arguments)
	case add:
		response.Files, response.Node, err = pipeline.AddReader(request.AddReader.Path, request.AddReader.Format, request.AddReader.Arguments)
	default:
		var edit *change.Edit
		if edit, err = pipeline.ApplyReply(request.Reply); err == nil {
			response.Files = edit.Files
		}
	}
	return response, err
}

func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

// locate converts diagnostics and names the node that each is in.
func locate(pipeline *change.Pipeline, r ruler, found []diag.Diagnostic) []Diagnostic {
	converted := r.diagnostics(found)
	for i, d := range found {
		if node := pipeline.Graph.At(d.Span); node != nil {
			converted[i].Node = node.ID
		}
	}
	return converted
}

func (r ruler) graph(g *graph.Graph) graph.Graph {
	return graph.Graph{Nodes: r.nodes(g.Nodes), Bindings: r.nodes(g.Bindings), Result: g.Result}
}

func (r ruler) nodes(nodes []graph.Node) []graph.Node {
	converted := make([]graph.Node, len(nodes))
	for i := range nodes {
		converted[i] = *r.node(&nodes[i])
	}
	return converted
}

func (r ruler) node(node *graph.Node) *graph.Node {
	if node == nil {
		return nil
	}
	converted := *node
	converted.Span = r.span(node.Span)
	return &converted
}
