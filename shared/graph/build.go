package graph

import "headrace/shared/check"

// Build projects a checked pipeline onto a graph.
func Build(program *check.Program, previous Sidecar, exact map[int]string) (*Graph, Sidecar) {
	return &Graph{}, previous
}
