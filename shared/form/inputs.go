package form

import (
	"cmp"
	"slices"
	"strconv"

	"headrace/shared/check"
	"headrace/shared/graph"
)

// FormSource is a frame that could be an input.
type FormSource struct {
	From  graph.Port `json:"from"`
	Label string     `json:"label"`
	// Detail tells it from others of the same label.
	Detail string `json:"detail"`
}

// sources lists the frames of all steps but this one and those that it feeds, the latest first.
func (s *step) sources() []FormSource {
	sources := []FormSource{}
	downstream := map[*check.Step]bool{s.Step: true}
	for i, other := range s.pipeline.Program.Steps {
		if slices.ContainsFunc(other.Inputs, func(input *check.Frame) bool { return input != nil && downstream[input.Step] }) {
			downstream[other] = true
		}
		if downstream[other] || len(s.Inputs) == 0 {
			continue
		}
		node := s.pipeline.Graph.Nodes[i]
		title, _ := wordingOf(other)
		for port, output := range node.Outputs {
			source := FormSource{From: graph.Port{Node: node.ID, Port: port}, Label: cmp.Or(output.Name, title), Detail: node.Gist}
			if output.Name != "" {
				source.Detail = title + onlyIf(node.Gist != "", ": "+node.Gist)
			} else if len(node.Outputs) > 1 {
				source.Label += ", output " + strconv.Itoa(port+1)
			}
			sources = append(sources, source)
		}
	}
	slices.Reverse(sources)
	return sources
}

// frameName returns the variable that holds an input, if one does.
func (s *step) frameName(slot int) string {
	if slot >= len(s.Inputs) || s.Inputs[slot] == nil {
		return ""
	}
	return s.pipeline.NameOf(s.Inputs[slot])
}
