package copilot

import (
	"context"

	"headrace/server/internal/workspace"
)

// talkMode is what sets one mode of a chat apart, where that is not a pipeline's.
type talkMode struct {
	carryOut func(*talk, context.Context) error
	// prepare, if set, is called before the turn is recorded, and again if it is resumed. Its error refuses the request.
	prepare func(*talk) error
	// request stands in for one that the user did not type.
	request string
	// alone means that it is not shown the chat so far.
	alone bool
}

// modesOf returns the modes of the chat about an item of a kind, or with none those of a workspace chat. Agent is the default.
func modesOf(kind workspace.Kind) map[Mode]talkMode {
	switch kind {
	case "":
		return workspaceModes()
	case workspace.ScriptKind:
		return scriptModes()
	case workspace.WorkflowKind:
		return workflowModes()
	case workspace.AppKind:
		return appModes()
	default:
		return nil
	}
}
