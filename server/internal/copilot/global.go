package copilot

import (
	"context"
	"slices"

	"headrace/server/internal/agent"
)

func workspaceModes() map[Mode]talkMode {
	return map[Mode]talkMode{Agent: {carryOut: (*talk).assist}}
}

func (t *talk) assist(ctx context.Context) error {
	task := agent.Task{Instructions: instructions("global"), Scene: t.scene(), Verbatim: true, Toolbox: slices.Concat(t.pageTools(), t.artifactTools())}
	return t.conclude(t.run(ctx, task))
}
