package graph

import "slices"

// Downstream returns the steps with those ids, and all that read them, directly or not.
func (g *Graph) Downstream(ids ...string) map[string]bool {
	reached := map[string]bool{}
	for _, node := range g.Nodes {
		if slices.Contains(ids, node.ID) || slices.ContainsFunc(node.Inputs, func(input Port) bool { return reached[input.Node] }) {
			reached[node.ID] = true
		}
	}
	return reached
}

// Upstream returns the steps with those ids, and all that they read, directly or not.
func (g *Graph) Upstream(ids ...string) map[string]bool {
	reached := map[string]bool{}
	for _, node := range slices.Backward(g.Nodes) {
		if !reached[node.ID] && !slices.Contains(ids, node.ID) {
			continue
		}
		reached[node.ID] = true
		for _, input := range node.Inputs {
			if input.Node != "" {
				reached[input.Node] = true
			}
		}
	}
	return reached
}

// Ends returns the steps that no other reads.
func (g *Graph) Ends() map[string]bool {
	ends := map[string]bool{}
	for _, node := range g.Nodes {
		ends[node.ID] = true
		for _, input := range node.Inputs {
			delete(ends, input.Node)
		}
	}
	return ends
}
