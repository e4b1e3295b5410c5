package flowfile

import (
	"math"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/graph"
)

// The room that a step's card needs, which is more than a node of Flowfile's does.
const cardWidth, cardHeight, mostSpread = 248, 88, 2.5

// placed returns a pipeline's files, with each node's main step where the node was. Anchors count from offset.
func placed(text string, offset int, anchors map[int]*node) change.Files {
	pipeline := change.Open(change.Files{change.CodeFile: text}, check.Options{})
	positions := map[string]graph.Position{}
	for i, step := range pipeline.Program.Steps {
		if n := anchors[step.Span.End-offset]; n != nil {
			positions[pipeline.Graph.Nodes[i].ID] = n.position
		}
	}
	spread := 1.0
	for a, at := range positions {
		for b, other := range positions {
			if a != b {
				spread = max(spread, min(cardWidth/math.Abs(at.X-other.X), cardHeight/math.Abs(at.Y-other.Y)))
			}
		}
	}
	if math.IsInf(spread, 0) { // nodes lie on one another, as in a flow that code made
		return pipeline.Files()
	}
	spread = min(spread, mostSpread)
	for id, at := range positions {
		positions[id] = graph.Position{X: math.Round(at.X * spread), Y: math.Round(at.Y * spread)}
	}
	return pipeline.Move(positions)
}
