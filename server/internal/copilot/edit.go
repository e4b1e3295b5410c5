package copilot

import (
	"context"
	"errors"
	"slices"

	"headrace/server/internal/agent"
	"headrace/shared/change"
	"headrace/shared/check"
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
	edited, faults, err := w.tryReply(ctx, reply.Code)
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

// tryReply returns the current pipeline with code applied, or what is wrong with that.
func (w *work) tryReply(ctx context.Context, code string) (*change.Pipeline, []change.Fault, error) {
	edit, err := w.current.ApplyReply(code)
	if unusable, ok := errors.AsType[*change.Unusable](err); ok {
		return nil, unusable.Faults, nil
	}
	if err != nil {
		return nil, nil, err
	}
	options := check.Options{Facts: w.facts, Simple: w.Mode == SimpleBuild || w.Mode == ""}
	if fault := w.wouldRunCode(change.Open(edit.Files, check.Options{Facts: w.facts})); fault != nil {
		return nil, fault, nil
	}
	if _, err := w.open(ctx, edit.Files); err != nil {
		return nil, nil, err
	}
	// The user's own steps may be ones that a model could not write, so both sides are checked alike.
	after := change.Open(edit.Files, options)
	faults := edit.Faults(change.Open(w.current.Files(), options), after)
	if options.Simple && len(faults) == 0 { // what follows such a step has not been checked yet
		faults = edit.Faults(w.current, change.Open(edit.Files, check.Options{Facts: w.facts}))
	}
	if faults = slices.DeleteFunc(faults, func(f change.Fault) bool { return f.Severity == diag.Warning }); len(faults) > 0 {
		return nil, faults, nil
	}
	if len(after.Program.Steps)+len(w.current.Program.Steps) == 0 {
		return nil, agent.Mistake(diag.Textf("it has no step; start by reading a file")).Faults, nil
	}
	pinned, err := w.pin(ctx, edit.Files)
	return pinned, nil, err
}

// pin writes into each added reader the arguments that were worked out from its file.
func (w *work) pin(ctx context.Context, files change.Files) (*change.Pipeline, error) {
	found := change.Open(files, check.Options{Facts: w.facts})
	pinned := found
	for i, node := range found.Graph.Nodes {
		scan := agent.ScanOf(found.Program.Steps[i])
		if scan == nil || len(scan.Fact.Layout.Arguments()) == 0 || w.current.Step(node.ID) != nil {
			continue
		}
		files, err := pinned.SetArguments(node.ID, scan.Fact.Layout.Arguments())
		if err == nil {
			pinned, err = w.open(ctx, files)
		}
		if err != nil {
			return nil, err
		}
	}
	return pinned, nil
}

// differ reports whether two versions do different things.
func differ(before, after *change.Pipeline) bool {
	diff := change.Compare(before, after)
	return len(diff.Steps)+len(diff.Bindings) > 0 || diff.ResultMoved
}
