package author

import (
	"maps"
	"slices"
)

// Memory is what a Session knows between two calls. It can be stored as JSON, so that a task can go on after a restart.
type Memory struct {
	Seen    []remembered `json:"seen,omitempty"`
	Sent    []string     `json:"sent,omitempty"`
	Looking Ref          `json:"looking"`
	Written []Ref        `json:"written,omitempty"`
}

type remembered struct {
	Item  Item     `json:"item"`
	Wrote *Writing `json:"wrote,omitempty"`
	Cut   bool     `json:"cut,omitempty"`
}

// Memory returns what the session knows now.
func (s *Session) Memory() Memory {
	memory := Memory{Sent: slices.Sorted(maps.Keys(s.sent)), Looking: s.looking, Written: s.Written}
	for _, seen := range s.seen {
		memory.Seen = append(memory.Seen, remembered{seen.Item, seen.wrote, seen.cut})
	}
	return memory
}

// Recall gives an equipped session the memory of the one that it follows.
func (s *Session) Recall(memory Memory) {
	s.looking, s.Written = memory.Looking, memory.Written
	for _, topic := range memory.Sent {
		s.sent[topic] = true
	}
	for _, seen := range memory.Seen {
		s.seen[seen.Item.Ref] = &sighting{Item: seen.Item, wrote: seen.Wrote, cut: seen.Cut}
	}
}
