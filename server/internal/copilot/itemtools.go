package copilot

import (
	"headrace/server/internal/agent"
	"headrace/server/internal/workspace"
)

// itemTools are those that every chat has for finding items.
func (t *talk) itemTools() []agent.Findable { return nil }

func (t *talk) itemAt(kind workspace.Kind, path string) (workspace.Item, error) {
	return t.config.Workspace.At(t.caller, kind, path)
}
