package lang

import (
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/graph"
	"headrace/shared/plan"
)

// DiffRequest asks what an edit does. Facts only add columns and errors to the answer.
type DiffRequest struct {
	Before change.Files `json:"before"`
	After  change.Files `json:"after"`
	Facts  plan.Facts   `json:"facts,omitempty"`
	// Stamps are those of a run of Before. With Facts, they tell which data files have changed since.
	Stamps map[string]string `json:"stamps,omitempty"`
}

// DiffResponse describes an edit.
type DiffResponse struct {
	Diff change.Diff `json:"diff"`
	// Graph is the pipeline after the edit. Removed steps are in Diff.
	Graph graph.Graph `json:"graph"`
	// NewErrors are the errors that the edit adds. With any, it cannot be accepted.
	NewErrors []Diagnostic `json:"new_errors"`
	// Stale lists the steps whose rows may differ, through the edit or because DataChanged.
	Stale       []string `json:"stale"`
	DataChanged bool     `json:"data_changed,omitempty"`
}

// Diff compares two versions of a pipeline.
func Diff(request DiffRequest) DiffResponse {
	before := change.Open(request.Before, check.Options{Facts: request.Facts})
	after := before.Edited(request.After)
	diff, reread := compare(before, after), after.Reread(request.Stamps)
	return DiffResponse{
		Diff: diff, Graph: newRuler(after.Text).graph(after.Graph), NewErrors: newErrors(before, after),
		Stale: diff.Stale(after.Graph, reread), DataChanged: len(reread) > 0,
	}
}

// compare is change.Compare with the spans converted.
func compare(before, after *change.Pipeline) change.Diff {
	return convertDiff(change.Compare(before, after), newRuler(before.Text), newRuler(after.Text))
}

func convertDiff(diff change.Diff, beforeRuler, afterRuler ruler) change.Diff {
	for _, nodes := range [][]change.NodeDiff{diff.Steps, diff.Bindings} {
		for i, node := range nodes {
			nodes[i].Before, nodes[i].After = beforeRuler.node(node.Before), afterRuler.node(node.After)
		}
	}
	return diff
}

// PickRequest asks for a part of an edit.
type PickRequest struct {
	Before change.Files `json:"before"`
	After  change.Files `json:"after"`
	// Nodes are ids from the edit's diff, of steps or bindings.
	Nodes []string   `json:"nodes"`
	Facts plan.Facts `json:"facts,omitempty"`
}

// PickResponse is a pipeline with a part of an edit made.
type PickResponse struct {
	Files change.Files `json:"files"`
	// Nodes are those that were asked for and all that they depend on, in the order of the diff.
	Nodes []string `json:"nodes"`
	// Requires gives, for every node of the diff, the others that it directly depends on.
	Requires map[string][]string `json:"requires"`
	// NewErrors are the errors that Files have and Before does not.
	NewErrors []Diagnostic `json:"new_errors"`
}

// Pick makes a part of an edit, with what that part depends on.
func Pick(request PickRequest) (PickResponse, error) {
	before := change.Open(request.Before, check.Options{Facts: request.Facts})
	part, err := change.Pick(before, before.Edited(request.After), request.Nodes)
	if err != nil {
		return PickResponse{}, err
	}
	return PickResponse{Files: part.Files(), Nodes: part.Nodes, Requires: part.Requires, NewErrors: newErrors(before, part.Pipeline)}, nil
}

func newErrors(before, after *change.Pipeline) []Diagnostic {
	return locate(after, newRuler(after.Text), change.NewErrors(before, after))
}
