package runner

import (
	"slices"

	"headrace/shared/plan"
)

// upstream returns the roots and all that they depend on, inputs first and each once.
func upstream(roots ...*plan.Node) []*plan.Node {
	var nodes []*plan.Node
	(&plan.Node{Inputs: roots}).Walk(func(node *plan.Node) { nodes = append(nodes, node) })
	return nodes[:len(nodes)-1]
}

// unwritten skips the writers at the end of a plan, which pass their input on.
func unwritten(node *plan.Node) *plan.Node {
	for {
		if _, ok := node.Op.(*plan.Write); !ok {
			return node
		}
		node = node.Inputs[0]
	}
}

func slice(node *plan.Node, offset, length int64) *plan.Node {
	return plan.NodeOver(node, &plan.Slice{Offset: offset, Length: length})
}

// project keeps the columns at these positions.
func project(node *plan.Node, positions []int) *plan.Node {
	op := &plan.Project{}
	projected := &plan.Node{Op: op, Inputs: []*plan.Node{node}}
	for _, position := range positions {
		op.Exprs = append(op.Exprs, columnOf(node.Columns, position))
		projected.Columns = append(projected.Columns, node.Columns[position])
	}
	return projected
}

// shared returns, inputs first, the nodes to store so that no two roots' queries repeat work.
func shared(roots []*plan.Node) []*plan.Node {
	// A node belongs to the query of one root or one stored node. One that two queries want gets its own.
	owners := map[*plan.Node][]any{}
	claim := func(node *plan.Node, owner any) {
		if node = unwritten(node); !slices.Contains(owners[node], owner) {
			owners[node] = append(owners[node], owner)
		}
	}
	for i, root := range roots {
		claim(root, i)
	}
	var stored []*plan.Node
	for _, node := range slices.Backward(upstream(roots...)) {
		if len(owners[node]) == 0 {
			continue
		}
		owner := owners[node][0]
		if len(owners[node]) > 1 && !cheapToReread(node) {
			stored, owner = append(stored, node), node
		}
		for _, input := range node.Inputs {
			claim(input, owner)
		}
	}
	slices.Reverse(stored)
	return stored
}

// cheapToReread is true where each query is better off reading just the columns that it needs.
func cheapToReread(node *plan.Node) bool {
	switch op := node.Op.(type) {
	case *plan.Scan:
		return op.Source.Format == plan.Parquet || op.Source.Format == plan.Computed
	case *plan.Values:
		return true
	default:
		return false
	}
}

// sourceRows is about how many rows are read to compute node.
func sourceRows(node *plan.Node) (rows int64) {
	node.Walk(func(n *plan.Node) {
		if scan, ok := n.Op.(*plan.Scan); ok {
			rows += scan.Fact.Size
		}
	})
	return rows
}
