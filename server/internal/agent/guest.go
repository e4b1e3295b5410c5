package agent

import (
	"context"
	"strings"

	"headrace/server/internal/llm"
)

// Host carries out one round of a task for a model that calls us, such as an MCP client, so that it is
// shown no more than ours is. It returns what that model is to be told: with no reply the task's opening,
// and else what came of the reply.
func Host(ctx context.Context, task Task, reply string) (Outcome, string, error) {
	r := &run{task: task, prompt: newPrompter(task, llm.Model{})}
	request, err := r.prompt.request()
	if err != nil {
		return Outcome{}, "", err
	}
	if reply == "" {
		var opening []string
		for _, message := range request.Messages {
			opening = append(opening, message.Text)
		}
		return Outcome{}, strings.Join(opening, "\n\n"), nil
	}
	var code []string
	r.Reply = Hidden{r.prompt, &code}.Code(reply)
	if r.Last, err = task.Judge(ctx, r.Reply); err != nil {
		return r.Outcome, "", err
	}
	return r.Outcome, r.prompt.describe(r.Last, code[0]), nil
}
