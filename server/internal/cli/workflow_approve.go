package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"headrace/server/internal/localflow"
	"headrace/server/internal/workflow"
	"headrace/shared/openflow"
	"headrace/shared/plainjson"
)

// shortApproval is the longest wait that is sat out when there is nobody to ask.
const shortApproval = time.Minute

// approver answers a workflow's approvals: with the payload of --approve if there is one, else by asking.
func (a *app) approver(payload string) (ask func(context.Context, workflow.Approval) (localflow.Answer, error), refused func(error) error) {
	ask = func(ctx context.Context, approval workflow.Approval) (localflow.Answer, error) {
		switch {
		case payload != "":
			return localflow.Answer{Given: true, Approve: true, Payload: json.RawMessage(payload)}, nil
		case a.canAsk():
			asking, cancel := context.WithDeadline(ctx, approval.Deadline)
			defer cancel()
			answer := a.askApproval(asking, approval)
			answer.Given = asking.Err() == nil
			return answer, nil
		case time.Until(approval.Deadline) <= shortApproval:
			return localflow.Answer{}, nil
		}
		return localflow.Answer{}, fmt.Errorf("step %s waits for an approval, and there is no terminal to ask at; pass --approve, or run the workflow on a server", approval.Key)
	}
	refused = func(reason error) error {
		if payload != "" {
			return fmt.Errorf("--approve: %w", reason)
		}
		fmt.Fprintln(a.stderr, printable(reason.Error()))
		return nil
	}
	return ask, refused
}

func (a *app) askApproval(ctx context.Context, approval workflow.Approval) localflow.Answer {
	question := fmt.Sprintf("Approve %s (%d of %d)?", printable(approval.Key), len(approval.Decisions)+1, approval.Required)
	if approval.Summary != "" {
		question = printable(approval.Summary) + ". " + question
	}
	if !a.confirm(ctx, question) {
		return localflow.Answer{}
	}
	values := fields{}
	form, _ := openflow.Parameters(approval.Form)
	for _, field := range form {
		switch text := a.askLine(ctx, "  "+printable(field.Name)+": "); {
		case text == "":
		case json.Valid([]byte(text)) && string(field.Schema.Get("type").JSON()) != `"string"`:
			values[field.Name] = json.RawMessage(text)
		default:
			values[field.Name] = text
		}
	}
	return localflow.Answer{Approve: true, Payload: plainjson.Of(values)}
}
