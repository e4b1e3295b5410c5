package graph

import (
	"encoding/json"
	"hash/fnv"
	"slices"
	"strconv"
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
	Hash     string    `json:"hash"`
	Inputs   []string  `json:"inputs,omitempty"`
	Uses     []string  `json:"uses,omitempty"`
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
	var text strings.Builder
	text.Grow(96 * len(s.entries))
	text.WriteString(`{"nodes": [`)
	for i := range s.entries {
		if i > 0 {
			text.WriteByte(',')
		}
		line, _ := json.Marshal(&s.entries[i]) // fails only for a position that is not finite, which JSON cannot bring in
		text.WriteString("\n  ")
		text.Write(line)
	}
	text.WriteString("\n]}\n")
	return text.String()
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

// Placed returns the sidecar with these positions and no others. Unknown ids are ignored.
func (s Sidecar) Placed(positions map[string]Position) Sidecar {
	placed := Sidecar{slices.Clone(s.entries)}
	for i, e := range placed.entries {
		placed.entries[i].Position = nil
		if position, ok := positions[e.ID]; ok {
			placed.entries[i].Position = &position
		}
	}
	return placed
}

// carry gives the drafts their old positions, and ids to those that have none, and returns
// their sidecar. With keepLost it still remembers the nodes that are gone, in case they return.
func (s Sidecar) carry(drafts []*draft, keepLost bool) Sidecar {
	positions, present, taken := s.Positions(), make(map[string]bool, len(drafts)), make(map[string]bool, len(drafts))
	for _, e := range s.entries {
		taken[e.ID] = true
	}
	for _, d := range drafts {
		taken[d.node.ID] = true
	}
	next := Sidecar{make([]entry, 0, len(drafts))}
	twins := map[string]int{}
	for _, d := range drafts {
		e := entry{ID: d.node.ID, Op: d.op, Hash: d.hash, Inputs: idsOf(d.inputs), Uses: idsOf(d.uses)}
		if e.ID == "" {
			// An id comes from what the node first was. Two people who add different
			// steps so give them different ids, and the same step the same id.
			origin := digest(slices.Concat([]string{e.Op, e.Hash}, e.Inputs, e.Uses)...)
			for e.ID = origin; taken[e.ID]; twins[origin]++ {
				e.ID = digest(origin, strconv.Itoa(twins[origin]))
			}
		}
		if position, ok := positions[e.ID]; ok {
			e.Position = &position
		}
		d.node.ID, d.node.Position = e.ID, e.Position
		present[e.ID], taken[e.ID] = true, true
		next.entries = append(next.entries, e)
	}
	for _, e := range s.entries {
		if keepLost && !present[e.ID] {
			next.entries = append(next.entries, e)
		}
	}
	return next
}

func digest(parts ...string) string {
	hash := fnv.New64a()
	for _, part := range parts {
		hash.Write([]byte(part))
		hash.Write([]byte{0})
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}
