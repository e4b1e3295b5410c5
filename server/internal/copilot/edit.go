package copilot

import (
	"context"
	"slices"

	"headrace/server/internal/agent"
	"headrace/shared/change"
	"headrace/shared/diag"
)

// misnamings are the codes of faults that name what does not exist.
var misnamings = []string{"unknown-column", "unknown-name", "missing-file", "missing-table", "unknown-sheet"}

// editOrDecline takes a reply that must hold code, unless it declines.
func (w *work) editOrDecline(ctx context.Context, reply agent.Reply) (agent.Observation, error) {
	switch {
	case reply.Declined != "":
		return agent.Observation{}, nil
	case reply.Code == "":
		return agent.Mistake(diag.Textf("the reply holds no code")), nil
	}
	return w.edit(ctx, reply)
}

// edit applies a reply to the current pipeline, if the checker finds nothing wrong with it.
func (w *work) edit(ctx context.Context, reply agent.Reply) (agent.Observation, error) {
	w.result.Proposals++
	w.result.Code = reply.Code
	w.result.Restored = slices.Concat(w.result.Restored, reply.Restored, w.sharedIn(reply.Code))
	edited, faults, err := w.checker().Apply(ctx, w.current, reply.Code)
	if err != nil {
		return agent.Observation{}, err
	}
	if len(faults) > 0 {
		w.result.Refused++
		if slices.ContainsFunc(faults, func(f change.Fault) bool { return slices.Contains(misnamings, f.Code) }) {
			w.result.Misnamed++
		}
		w.tell("The checker refused an edit: %s", faults[0].Message)
		return agent.Observation{Faults: faults}, nil
	}
	before := w.current
	w.current = edited
	if lost, err := w.catchUp(ctx); err != nil || lost != nil {
		return orNothing(lost), err
	}
	w.edits = append(w.edits, reply)
	w.tell("%s", change.Compare(before, edited).Summary)
	return agent.Observation{Pipeline: w.current}, nil
}

func orNothing(seen *agent.Observation) agent.Observation {
	if seen == nil {
		return agent.Observation{}
	}
	return *seen
}

// differ reports whether two versions do different things.
func differ(before, after *change.Pipeline) bool {
	diff := change.Compare(before, after)
	return len(diff.Steps)+len(diff.Bindings) > 0 || diff.ResultMoved
}
