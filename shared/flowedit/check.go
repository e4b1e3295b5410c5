package flowedit

import (
	"cmp"

	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// Checked is a workflow with what is wrong with it.
type Checked struct {
	// Workflow and Graph are nil if the text does not read.
	*Workflow
	Graph *graph.Graph
	// Inputs is the JSON Schema of a run's inputs.
	Inputs string
	// Each diagnostic's Step is the id of a node, if it is about one.
	Diagnostics []openflow.Diagnostic
}

// Check reads and checks a workflow, and marks the nodes that have errors.
func Check(files change.Files, facts openflow.Facts) Checked {
	flow, parsed := openflow.Parse(files)
	checked := Checked{Diagnostics: parsed, Inputs: string(flow.Schema)}
	if flow.Root == nil {
		return checked
	}
	checked.Diagnostics = openflow.Merge(parsed, openflow.Check(flow, facts))
	w, err := open(files, yamltext.Read(flow.Text, flow.Root))
	if err != nil {
		return checked
	}
	checked.Workflow, checked.Graph = w, w.Graph()
	failed := map[string]bool{}
	for i, d := range checked.Diagnostics {
		node := cmp.Or(nodeAt(checked.Graph, d.Span.Start), d.Step)
		checked.Diagnostics[i].Step, failed[node] = node, failed[node] || d.Severity == diag.Error
	}
	for i, node := range checked.Graph.Nodes {
		if failed[node.ID] {
			checked.Graph.Nodes[i].Status = graph.Failed
		}
	}
	return checked
}
