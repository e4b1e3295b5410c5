package workspace

import (
	"maps"
	"slices"

	"headrace/server/internal/store"
)

// announce tells open pages how an item now looks to their user: to one user, or with none to all.
// The record is the item before the change, so that those who lose sight of it are told too.
func (s *Service) announce(tx *store.Tx, caller Caller, was record, user string) {
	tx.OnCommit(func() {
		for _, viewer := range s.events.viewers(caller.Workspace, user) {
			v, err := reading(s, func(tx *store.Tx) (view, error) { return peek(tx, viewer, was.ID) })
			if err != nil || viewer.Workspace != caller.Workspace && v.ID != "" && !v.borrowed {
				continue // a fork that has its own version
			}
			eventType := "item"
			if v.Trashed != nil || !v.knownTo(viewer) {
				if v.record, eventType = was, "item_deleted"; !v.knownTo(viewer) {
					continue
				}
			}
			s.Publish(viewer, eventType, v.summary())
			if v.Kind == PipelineKind {
				s.Publish(viewer, string(PipelineKind)+eventType[len("item"):], v.summary())
			}
		}
	})
}

// viewers lists once each who is subscribed to a workspace or its forks; with a user, only them in the workspace.
func (h *hub) viewers(workspace, user string) []Caller {
	h.mu.Lock()
	defer h.mu.Unlock()
	distinct := map[store.Key]Caller{}
	for _, c := range h.subscribers {
		if c.Workspace == workspace && c.User == user || user == "" && (c.Workspace == workspace || c.Parent().Workspace == workspace) {
			distinct[c.Key(c.User)] = c
		}
	}
	return slices.Collect(maps.Values(distinct))
}
