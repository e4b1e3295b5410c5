package copilot

import (
	"context"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/llm"
)

// editOpen lets the model answer about the chat's own item or edit it, with tools or else by replying with its text.
// The prompts are KIND-chat and KIND-reply, and furnish adds what is particular to the kind.
func (t *talk) editOpen(ctx context.Context, furnish func(*agent.Task) error) error {
	kind := t.item.Kind
	task := agent.Task{Instructions: instructions(string(kind) + "-chat"), Scene: t.scene(), Verbatim: true}
	session := t.authoring(kind)
	if !t.model.Tools {
		task.Instructions = instructions(string(kind) + "-reply")
		task.Judge = func(ctx context.Context, reply agent.Reply) (agent.Observation, error) {
			blocks, _ := reply.Blocks()
			return session.Take(ctx, t.item.Path, blocks)
		}
	}
	if err := session.Open(ctx, &task, author.Ref{Kind: kind, Path: t.item.Path}); err != nil {
		return err
	}
	session.Equip(&task)
	if err := furnish(&task); err != nil {
		return err
	}
	outcome, err := t.run(ctx, task)
	if llm.KindOf(err) == llm.NoTools && t.model.Tools { // some providers tell only now
		t.model.Tools = false
		return t.editOpen(ctx, furnish)
	}
	return t.conclude(outcome, err)
}
