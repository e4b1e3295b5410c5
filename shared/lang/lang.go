// Package lang is the language service: checking, diffing and editing pipelines and workflows.
// It holds no state, so the server and the browser module serve the same code.
// Every span that it returns is in UTF-16 code units.
package lang

import (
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
	// Engine is the Spark resource that the pipeline runs on, if it names one.
	Engine string `json:"engine,omitempty"`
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
		Engine:      program.Engine,
		Needs:       make([]string, len(program.Needs)),
	}
	for i, need := range program.Needs {
		response.Needs[i] = need.Key
	}
	return response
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
