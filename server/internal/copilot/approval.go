package copilot

import (
	"slices"

	"headrace/server/internal/agent"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/ops"
)

// unapproved returns the ids of the steps with one of the effects that the user has not seen as they are in edited.
func (w *work) unapproved(edited *change.Pipeline, effects ...ops.Effect) []string {
	return unapproved(w.saved, edited, effects...)
}

func unapproved(saved, edited *change.Pipeline, effects ...ops.Effect) []string {
	diff := change.Compare(saved, edited)
	var ids []string
	for i, node := range edited.Graph.Nodes {
		hasEffect := slices.ContainsFunc(edited.Program.Steps[i].Calls, func(call check.Call) bool {
			return slices.Contains(effects, call.Effect())
		})
		touched := slices.ContainsFunc(diff.Steps, func(step change.NodeDiff) bool {
			return step.ID == node.ID && (step.Kind == change.Added || step.Kind == change.Changed)
		})
		if hasEffect && (touched || len(node.Uses) > 0 && len(diff.Bindings) > 0) {
			ids = append(ids, node.ID)
		}
	}
	return ids
}

// wouldRunCode refuses a version that cannot even be checked without running a code step that waits for approval.
func (w *work) wouldRunCode(edited *change.Pipeline) []change.Fault {
	if w.Mode == SimpleBuild || w.Mode == "" {
		return nil // the checker refuses the code step itself
	}
	after := edited.Graph.Downstream(w.unapproved(edited, ops.RunsCode)...)
	for _, node := range edited.Graph.Nodes {
		if after[node.ID] && agent.NamesColumnsAfterValues(node) {
			return agent.Mistake(diag.Textf("%s needs the rows of a code step, which runs only once the user has approved it; stop at the code step", node.Op)).Faults
		}
	}
	return nil
}
