package change

import (
	"slices"

	"headrace/shared/graph"
	"headrace/shared/ops"
	"headrace/shared/plan"
)

// Stamps identifies, by step, the state of the files that each reader's facts were found from.
func (p *Pipeline) Stamps() map[string]string {
	stamps := map[string]string{}
	for i, step := range p.Program.Steps {
		if node := step.Outputs[0].Node; node != nil && len(step.Inputs) == 0 {
			if scan, ok := node.Op.(*plan.Scan); ok && scan.Fact.Stamp != "" && scan.Source.Format != plan.Computed {
				stamps[p.Graph.Nodes[i].ID] = scan.Fact.Stamp
			}
		}
	}
	return stamps
}

// Reread returns the readers whose files are known to have changed since they had those stamps.
func (p *Pipeline) Reread(stamps map[string]string) (readers []string) {
	for id, now := range p.Stamps() {
		if then, known := stamps[id]; known && then != now {
			readers = append(readers, id)
		}
	}
	return readers
}

// Stale returns the steps whose rows may differ: those that the diff touches, the ones
// that are named, and all that depend on either.
func (d Diff) Stale(after *graph.Graph, also []string) []string {
	stale := map[string]bool{}
	for _, id := range also {
		stale[id] = true
	}
	for _, node := range slices.Concat(d.Bindings, d.Steps) {
		stale[node.ID] = stale[node.ID] || node.changesRows()
	}
	// A binding may read a step, so one pass in either order can miss some.
	all := slices.Concat(after.Bindings, after.Nodes)
	for spreading := true; spreading; {
		spreading = false
		for _, node := range all {
			if !stale[node.ID] && (slices.ContainsFunc(node.Inputs, func(input graph.Port) bool { return stale[input.Node] }) ||
				slices.ContainsFunc(node.Uses, func(id string) bool { return stale[id] })) {
				stale[node.ID], spreading = true, true
			}
		}
	}
	steps := []string{}
	for _, node := range after.Nodes {
		if stale[node.ID] {
			steps = append(steps, node.ID)
		}
	}
	return steps
}

func (n NodeDiff) changesRows() bool {
	return n.Before == nil || n.After == nil || n.Before.Op != n.After.Op || n.Rewired ||
		slices.ContainsFunc(n.Settings, func(setting SettingDiff) bool { return setting.Param != ops.Description })
}
