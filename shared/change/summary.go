package change

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/graph"
	"headrace/shared/ops"
)

// summary names operations and variables, but no setting or column, so it holds no data.
func (d Diff) summary(after *graph.Graph) string {
	var clauses []string
	holders := map[string]int{}
	for _, node := range after.Nodes {
		holders[node.Outputs[0].Name]++
	}
	verbs := map[Kind]string{Added: "adds ", Changed: "changes ", Removed: "removes ", Rewired: "rewires ", Renamed: "renames "}
	for _, kind := range []Kind{Added, Changed, Removed, Rewired, Renamed} {
		if steps := namesOf(d.Steps, kind, holders); steps != nil {
			clauses = append(clauses, verbs[kind]+counted(steps, "step"))
		}
		if bindings := namesOf(d.Bindings, kind, nil); bindings != nil {
			clauses = append(clauses, verbs[kind]+counted(bindings, "value"))
		}
	}
	reconnected := slices.DeleteFunc(slices.Clone(d.Steps), func(step NodeDiff) bool {
		return !slices.ContainsFunc(step.Settings, func(setting SettingDiff) bool { return setting.Param == ops.ConnectionParam })
	})
	if steps := namesOf(reconnected, Changed, holders); steps != nil {
		clauses = append(clauses, "changes the connection of "+counted(steps, "step"))
	}
	if len(d.Files) > 0 {
		clauses = append(clauses, "changes "+strings.Join(d.Files, ", "))
	}
	switch {
	case d.ResultMoved && d.Result != "":
		clauses = append(clauses, "the result is now "+strconv.Quote(d.Result))
	case d.ResultMoved:
		clauses = append(clauses, "another step is now the result")
	case clauses == nil && d.Empty():
		return "no changes"
	case clauses == nil:
		return "edits the code, but changes no step"
	}
	return strings.Join(clauses, "; ")
}

// namesOf lists the nodes of a kind by name or, if that is missing or has other holders, by operation.
func namesOf(diffs []NodeDiff, kind Kind, holders map[string]int) []string {
	var names []string
	for _, diff := range diffs {
		if node := cmp.Or(diff.After, diff.Before); diff.Kind == kind && holders[node.Name] > 1 {
			names = append(names, node.Op)
		} else if diff.Kind == kind && kind == Renamed {
			names = append(names, cmp.Or(diff.Before.Name, node.Op)+" to "+node.Name)
		} else if diff.Kind == kind {
			names = append(names, cmp.Or(node.Name, node.Op))
		}
	}
	return names
}

// counted gives "2 steps (paid, sort)".
func counted(items []string, noun string) string {
	const mostListed = 6
	count := strconv.Itoa(len(items))
	if len(items) > 1 {
		noun += "s"
	}
	if len(items) > mostListed {
		items = append(items[:mostListed], "…")
	}
	return count + " " + noun + " (" + strings.Join(items, ", ") + ")"
}
