package copilot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/grammar"
	"headrace/shared/ops"
)

// conclude turns the end of a task that edits into the result.
func (w *work) conclude(outcome agent.Outcome, err error) error {
	result, reply := &w.result, outcome.Reply
	refused := result.Code
	w.recordEdits()
	gaveUp, _ := errors.AsType[*agent.GaveUp](err)
	noCode := reply.Code == "" && result.Proposals == 0
	switch {
	// Only a chat has a user to review half of the work; elsewhere it would pass for the whole.
	case err != nil && w.Draft != nil && !errors.Is(err, context.Canceled) && differ(w.saved, w.current):
		result.Message = "The agent did not finish, so this change holds only the steps that it had made. " + err.Error()
		w.notice(result.Message)
		w.propose()
		return nil
	case gaveUp != nil && !noCode:
		result.State, result.Message = Failed, gaveUp.Reason
		w.explain(outcome.Last, refused)
	case err != nil && gaveUp == nil:
		return err
	case reply.Declined != "":
		result.State, result.Message, result.Said = Declined, "No such column or file: "+reply.Declined, reply.Text
	case differ(w.saved, w.current):
		w.propose()
	case w.applied && differ(w.start, w.current):
		result.State = Applied
		result.Before, result.After, result.Facts = w.start.Files(), w.current.Files(), w.facts
	case gaveUp != nil && reply.Words == "":
		result.State, result.Message = Failed, gaveUp.Reason
	default:
		result.State, result.Summary = Unchanged, change.Compare(w.current, w.current).Summary
		if result.Message = "The model's reply makes no changes to the pipeline."; noCode {
			result.Message, result.Said = "The model wrote no steps, so there are no changes. It said: "+reply.Words, reply.Text
		}
		return nil
	}
	if reply.Words != "" && !strings.EqualFold(strings.Trim(reply.Words, "`. "), grammar.Done) && result.State != Failed {
		result.Text, result.Said = reply.Text.String(), append(result.Said, reply.Text...)
	}
	return nil
}

// propose makes a pending change of the edits that are not applied.
func (w *work) propose() {
	result := &w.result
	if w.applied && differ(w.start, w.saved) {
		w.notice("This is applied already, and stays if you reject the rest: " + result.Summary)
	}
	result.State, result.Summary = Pending, change.Compare(w.saved, w.current).Summary
	result.Before, result.After, result.Facts = w.saved.Files(), w.current.Files(), w.facts
	result.HoldsCode = len(author.Unapproved(w.saved, w.current, ops.RunsCode)) > 0
}

// recordEdits puts in the result what the applied replies said, and what they have already changed.
func (w *work) recordEdits() {
	var code []string
	for _, edit := range w.edits {
		code = append(code, edit.Code)
		w.result.Assumptions = append(w.result.Assumptions, edit.Assumptions...)
		w.result.Said = append(append(w.result.Said, edit.Text...), diag.Part{Text: "\n"})
	}
	w.result.Code = strings.Join(code, "\n")
	if w.applied {
		w.result.Summary = change.Compare(w.start, w.saved).Summary
	}
}

// explain adds to a failure's message what was wrong with the last code.
func (w *work) explain(last agent.Observation, code string) {
	result := &w.result
	if failure := last.Failure; failure != nil {
		result.Code = code
		result.Message += fmt.Sprintf(" The step %s could not run: %s", failure.StepName, w.lastFailure)
	}
	if len(last.Faults) == 0 {
		return
	}
	fault := last.Faults[0]
	message := "The model's code was not accepted: "
	if fault.Line == 0 && fault.Name != "" {
		message += "it breaks the step " + fault.Name + ": "
	}
	message += fault.Message.String()
	if hint := fault.Hint.String(); hint != "" {
		message += " (" + hint + ")"
	}
	if w.Mode == Agent || w.model.Grammar {
		message = result.Message + " " + message
	}
	result.Message, result.Code, result.Line = message, cmp.Or(code, result.Code), fault.Line
}
