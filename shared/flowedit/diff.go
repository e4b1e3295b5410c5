package flowedit

import (
	"cmp"
	"maps"
	"slices"

	"headrace/shared/change"
	"headrace/shared/graph"
	"headrace/shared/yamltext"
)

// Compare returns what differs between two versions, and the later one's graph. Steps are paired by
// id, or as renamed. Where the YAML does not read, only the lines are compared.
func Compare(before, after change.Files) (change.Diff, *graph.Graph) {
	none := &graph.Graph{Nodes: []graph.Node{}, Bindings: []graph.Node{}}
	old, now := change.Version{Graph: none, Text: before[flowFile]}, change.Version{Graph: none, Text: after[flowFile]}
	was, wasErr := Open(before)
	is, isErr := Open(after)
	if wasErr == nil && isErr == nil {
		old.Graph, now.Graph = was.graphAs(is), is.Graph()
	}
	others := slices.DeleteFunc(fileNames(before, after), func(name string) bool { return name == flowFile || before[name] == after[name] })
	diff := change.CompareVersions(old, now, others)
	for _, step := range diff.Steps {
		// A node's description, which is compared last, is here its step's summary.
		if len(step.Settings) > 0 && step.Before != nil && step.After != nil && step.Before.Description != step.After.Description {
			step.Settings[len(step.Settings)-1].Param = "summary"
		}
	}
	return diff, now.Graph
}

// Describe says in a line what an edit does.
func Describe(before, after change.Files) string {
	diff, _ := Compare(before, after)
	return diff.Summary
}

func fileNames(versions ...change.Files) []string {
	var names []string
	for _, files := range versions {
		names = slices.AppendSeq(names, maps.Keys(files))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// graphAs returns the graph with the ids that its steps and branches have in a later version.
func (w *Workflow) graphAs(later *Workflow) *graph.Graph {
	same := w.with(w.renamed(renames(w.outline, later.outline)).root)
	ids := map[string]string{}
	for _, s := range same.steps {
		other := later.byID[s.id]
		if other == nil {
			continue
		}
		for i, pair := range pairBranches(s.get("value", "branches").Items(), other.get("value", "branches").Items()) {
			if i >= len(s.bodies) {
				break // branches on a step of another type
			}
			if ids[s.bodies[i].id] = s.bodies[i].id + " (removed)"; pair >= 0 && pair < len(other.bodies) {
				ids[s.bodies[i].id] = other.bodies[pair].id
			}
		}
	}
	g, original := same.Graph(), w.Graph()
	for i := range g.Nodes {
		node := &g.Nodes[i]
		node.ID, node.Parent = cmp.Or(ids[node.ID], node.ID), cmp.Or(ids[node.Parent], node.Parent)
		node.Name, node.Outputs, node.Span = original.Nodes[i].Name, original.Nodes[i].Outputs, original.Nodes[i].Span
		for j, input := range node.Inputs {
			node.Inputs[j].Node = cmp.Or(ids[input.Node], input.Node)
		}
	}
	return g
}

// renames pairs each step that is gone with a new one that is the same but for its id and the ids
// that it reads. Where several are alike, it must also be in the same place.
func renames(before, after *outline) map[string]string {
	only := func(in, notIn *outline) map[string][]*step {
		alike := map[string][]*step{}
		for _, s := range in.steps {
			if notIn.byID[s.id] == nil {
				key := essence(s)
				alike[key] = append(alike[key], s)
			}
		}
		return alike
	}
	pairs, added := map[string]string{}, only(after, before)
	for key, gone := range only(before, after) {
		for _, old := range gone {
			for _, s := range added[key] {
				if len(gone) == 1 && len(added[key]) == 1 || slices.Equal(old.path, s.path) {
					pairs[old.id] = s.id
				}
			}
		}
	}
	return pairs
}

// essence is what a step says, without ids or the steps that it holds.
func essence(s *step) string {
	own := s.entry.Value.Set([]string{"id"}, nil)
	for _, inner := range s.bodies {
		own = own.Set(inner.path[len(s.path):], nil)
	}
	return sorted(withExpressions(own, func(expression string) string {
		return renameMembers(expression, results, func(string) string { return "_" })
	})).JSON()
}

// pairBranches gives, for each earlier branch, its index among the later ones, or -1. Branches have
// no ids, so they are known by their steps, then by their settings, then by their place.
func pairBranches(before, after []*yamltext.Entry) []int {
	modules := []string{"modules"}
	sharesStep := func(a, b *yamltext.Node) bool {
		return slices.ContainsFunc(stepIDs(a.Get(modules...)), func(id string) bool { return slices.Contains(stepIDs(b.Get(modules...)), id) })
	}
	sameSettings := func(a, b *yamltext.Node) bool { return yamltext.Equal(a.Set(modules, nil), b.Set(modules, nil)) }
	tests := []func(i, j int) bool{
		func(i, j int) bool {
			return sharesStep(before[i].Value, after[j].Value) && sameSettings(before[i].Value, after[j].Value) && len(before) != len(after)
		},
		func(i, j int) bool { return i == j && yamltext.Equal(before[i].Value, after[j].Value) },
		func(i, j int) bool { return yamltext.Equal(before[i].Value, after[j].Value) },
		func(i, j int) bool {
			return i == j && len(before) == len(after) && sameSettings(before[i].Value, after[j].Value)
		},
		func(i, j int) bool { return sharesStep(before[i].Value, after[j].Value) },
		func(i, j int) bool { return sameSettings(before[i].Value, after[j].Value) },
		func(i, j int) bool { return i == j },
	}
	pairs := slices.Repeat([]int{-1}, len(before))
	for _, alike := range tests {
		for i := range before {
			for j := range after {
				if pairs[i] < 0 && !slices.Contains(pairs, j) && alike(i, j) {
					pairs[i] = j
				}
			}
		}
	}
	return pairs
}

func stepIDs(list *yamltext.Node) []string {
	ids := make([]string, len(list.Items()))
	for i, item := range list.Items() {
		ids[i] = item.Value.Get("id").Scalar()
	}
	return ids
}
