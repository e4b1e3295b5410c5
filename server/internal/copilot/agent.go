package copilot

import (
	"context"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/shared/diag"
)

type editArguments struct {
	Code string `json:"code" jsonschema:"FlowFrame statements that add, replace, insert or remove steps"`
}

// runAgent works in the variant that was ordered or, with a model that cannot call tools, in steps.
func (w *work) runAgent(ctx context.Context) error {
	if w.result.Variant = w.Variant; w.Variant == Staged {
		return w.buildInSteps(ctx)
	}
	if w.model.Tools {
		scene, err := w.sceneWithFiles(ctx)
		if err != nil {
			return err
		}
		task := agent.Task{Instructions: instructions("agent"), Scene: scene, Tools: w.agentTools(), Judge: w.judgeAgent, Search: true}
		w.Toolbox.equip(&task, false)
		outcome, err := w.runAloud(ctx, task, slices.Clip)
		if llm.KindOf(err) != llm.NoTools {
			return w.conclude(outcome, err)
		}
	}
	w.result.Variant = Staged
	w.notice("This model cannot call tools, so the agent works Staged: one step at a time, for you to accept.")
	return w.buildInSteps(ctx)
}

func (w *work) agentTools() []agent.Tool {
	return []agent.Tool{
		agent.NewTool("edit", "Edits the pipeline, and tells what came of it.", func(ctx context.Context, call editArguments, hidden agent.Hidden) (agent.Observation, error) {
			drifts := w.drifts
			seen, err := w.agentEdit(ctx, hidden.Code(call.Code))
			seen.Overtaken = w.drifts > drifts
			return seen, err
		}),
		w.countTool(),
	}
}

func (w *work) agentEdit(ctx context.Context, reply agent.Reply) (agent.Observation, error) {
	before := w.current
	seen, err := w.edit(ctx, reply)
	switch {
	case err != nil || len(seen.Faults) > 0:
		return seen, err
	case !differ(before, w.current):
		return agent.Mistake(diag.Textf("the pipeline already says that")), nil
	case w.Variant == SingleShot:
		return seen, nil
	}
	return w.applyLive(ctx)
}

// judgeAgent takes a reply that calls no tool. A model that writes its first code there means it as an edit.
func (w *work) judgeAgent(ctx context.Context, reply agent.Reply) (agent.Observation, error) {
	if len(w.edits) > 0 && !w.reminded && w.isNew(reply.Code) {
		w.reminded = true
		return agent.Observation{Note: diag.Textf("Code in a reply is not applied. If the pipeline needs it, use the edit tool; if not, finish in words.")}, nil
	}
	if reply.Code == "" || len(w.edits) > 0 {
		return w.finish(ctx, reply)
	}
	seen, err := w.agentEdit(ctx, reply)
	if err != nil || len(seen.Faults) > 0 || seen.Failure != nil || w.Verify {
		return seen, err
	}
	return w.finish(ctx, reply)
}

// isNew reports whether code has a line that none of the edits had. If not, it only sums them up.
func (w *work) isNew(code string) bool {
	return code != "" && slices.ContainsFunc(strings.Split(code, "\n"), func(line string) bool {
		return !slices.ContainsFunc(w.edits, func(edit agent.Reply) bool { return strings.Contains(edit.Code, line) })
	})
}

// finish ends the task, unless the user's edits have undone it or its work is still to be verified.
func (w *work) finish(ctx context.Context, reply agent.Reply) (agent.Observation, error) {
	if reply.Declined != "" {
		return agent.Observation{Done: true}, nil
	}
	if lost, err := w.catchUp(ctx); err != nil || lost != nil {
		return orNothing(lost), err
	}
	if !w.Verify || len(w.edits) == 0 {
		return agent.Observation{Done: true}, nil
	}
	w.Verify = false
	w.tell("Checking the result against the request")
	note := diag.Textf("Go through the request part by part, and check that a step does each. If one is missing or wrong, mend it now; if not, finish as you did.")
	return agent.Observation{Pipeline: w.current, Note: note}, nil
}
