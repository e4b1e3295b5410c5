package graph

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Sidecar is what is kept beside an item's text: each node's id and position, with
// enough about the node to recognise it after the text has been edited.
type Sidecar struct {
	entries []entry
}

// entry describes a node without using a variable's name.
type entry struct {
	ID string `json:"id"`
	Op string `json:"op"`
	// Hash covers the settings, with a hole for each node that they refer to.
	Hash string `json:"hash"`
	// Links are the ids of the inputs and then of the bindings that are read.
	Links    []string  `json:"links,omitempty"`
	Position *Position `json:"position,omitempty"`
}

// ReadSidecar reads what String wrote. The item's text is complete without it, so a
// sidecar that cannot be read counts as empty, and the nodes are laid out afresh.
func ReadSidecar(text string) Sidecar {
	var file struct {
		Nodes []entry `json:"nodes"`
	}
	if json.Unmarshal([]byte(text), &file) != nil {
		return Sidecar{}
	}
	taken := map[string]bool{"": true}
	return Sidecar{slices.DeleteFunc(file.Nodes, func(e entry) bool {
		repeated := taken[e.ID]
		taken[e.ID] = true
		return repeated
	})}
}

// String returns the sidecar as JSON, with a line for each node so that it diffs well.
func (s Sidecar) String() string {
	lines := make([]string, len(s.entries))
	for i, e := range s.entries {
		line, _ := json.Marshal(e) // fails only for a position that is not finite, which JSON cannot bring in
		lines[i] = "\n  " + string(line)
	}
	return `{"nodes": [` + strings.Join(lines, ",") + "\n]}\n"
}

// Positions returns the places of the nodes that have one, by id.
func (s Sidecar) Positions() map[string]Position {
	positions := map[string]Position{}
	for _, e := range s.entries {
		if e.Position != nil {
			positions[e.ID] = *e.Position
		}
	}
	return positions
}

// Moved returns the sidecar with the given nodes placed. Unknown ids are ignored.
func (s Sidecar) Moved(positions map[string]Position) Sidecar {
	all := s.Positions()
	maps.Copy(all, positions)
	moved := Sidecar{slices.Clone(s.entries)}
	for i, e := range moved.entries {
		if position, ok := all[e.ID]; ok {
			moved.entries[i].Position = &position
		}
	}
	return moved
}
