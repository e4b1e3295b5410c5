package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"headrace/server/internal/copilot"
	"headrace/server/internal/instance"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/workspace"
)

const overdueScript = `type Invoice = { id: string; customer: string; cents: number; due: string; paid: boolean };

export async function main(invoices: Invoice[], today: string) {
  const owed = new Map<string, { customer: string; cents: number; oldest_days: number }>();
  for (const invoice of invoices) {
    const days = Math.floor((Date.parse(today) - Date.parse(invoice.due)) / 86_400_000);
    if (invoice.paid || days <= 0) continue;
    const entry = owed.get(invoice.customer) ?? { customer: invoice.customer, cents: 0, oldest_days: 0 };
    entry.cents += invoice.cents;
    entry.oldest_days = Math.max(entry.oldest_days, days);
    owed.set(invoice.customer, entry);
  }
  return [...owed.values()].sort((a, b) => b.cents - a.cents);
}
`

// pricingWorkflow has five scripts, besides its loop and its branch.
const pricingWorkflow = `schema:
  properties:
    orders: {type: array}
    threshold: {type: integer, default: 10000}
  required: [orders]
modules:
  - id: live
    summary: Drop cancelled orders
    language: bun
    input_transforms:
      orders: flow_input.orders
    content: |
      export async function main(orders: { id: string; cents: number; cancelled: boolean }[]) {
        return orders.filter((order) => !order.cancelled);
      }
  - id: priced
    type: forloopflow
    iterator: results.live
    modules:
      - id: route
        type: branchone
        branches:
          - expr: flow_input.iter.value.cents >= flow_input.threshold
            modules:
              - id: discount
                summary: Take 10% off
                language: bun
                input_transforms:
                  order: flow_input.iter.value
                content: |
                  export async function main(order: { id: string; cents: number }) {
                    return { id: order.id, price: order.cents - Math.floor(order.cents / 10), discounted: true };
                  }
        default:
          - id: shipping
            summary: Add shipping
            language: bun
            input_transforms:
              order: flow_input.iter.value
            content: |
              export async function main(order: { id: string; cents: number }) {
                return { id: order.id, price: order.cents + 495, discounted: false };
              }
  - id: totals
    summary: Add up the prices
    language: bun
    input_transforms:
      orders: results.priced
    content: |
      export async function main(orders: { price: number; discounted: boolean }[]) {
        return { total: orders.reduce((sum, order) => sum + order.price, 0), discounted: orders.filter((order) => order.discounted).length };
      }
  - id: message
    summary: Write the summary
    language: bun
    input_transforms:
      totals: results.totals
    content: |
      export async function main(totals: { total: number; discounted: number }) {
        return "Total " + (totals.total / 100).toFixed(2) + ", " + totals.discounted + " discounted";
      }
`

func toolCall(name string, arguments map[string]any) llmtest.Reply {
	encoded, _ := json.Marshal(arguments) // plain data
	return llmtest.Reply{Calls: []llm.ToolCall{{Name: name, Arguments: string(encoded)}}}
}

// authoringCosts measures whole requests, tools included, of the global chat as it builds and tests an item.
func authoringCosts(ctx context.Context, b *bench) error {
	model := llmtest.Start()
	defer model.Close()
	in, err := instance.Open(instance.Config{Dir: filepath.Join(b.work, "authoring"), Model: llm.Config{Provider: "custom", Model: "scripted", BaseURL: model.URL}})
	if err != nil {
		return err
	}
	defer in.Close()
	if err := furnishSales(ctx, in); err != nil {
		return err
	}

	invoices := json.RawMessage(`{"today":"2027-03-01","invoices":[{"id":"1","customer":"mill","cents":500,"due":"2027-02-01","paid":false},` +
		`{"id":"2","customer":"mill","cents":900,"due":"2027-01-01","paid":true}]}`)
	orders := json.RawMessage(`{"orders":[{"id":"a","cents":20000,"cancelled":false},{"id":"b","cents":500,"cancelled":false},{"id":"c","cents":900,"cancelled":true}]}`)
	workflow := func(path, code string) llmtest.Reply {
		return toolCall("write", map[string]any{"kind": "workflow", "path": path, "summary": "Price orders", "code": code, "test": orders})
	}
	mend := func(old, mended string) llmtest.Reply {
		return toolCall("patch", map[string]any{"edits": []map[string]string{{"old": old, "new": mended}}, "kind": "workflow", "path": "u/admin/mended", "test": orders})
	}
	const pricing = "Build and test a workflow that takes orders, drops the cancelled ones, loops over the rest, gives 10% off to those over a threshold " +
		"and adds 4.95 shipping to the others, then totals the prices and writes a one-line summary."
	for _, c := range []struct {
		name, request  string
		calls          []llmtest.Reply
		rounds, tokens int
	}{
		{
			"A script", "Write and test a script that takes invoices and today's date, and lists each customer's overdue amount and oldest delay, largest first.",
			[]llmtest.Reply{toolCall("write", map[string]any{
				"kind": "script", "path": "u/admin/overdue", "language": "bun", "summary": "Overdue amounts by customer", "code": overdueScript, "test": invoices,
			})}, 2, 5000,
		},
		{"A workflow of five steps, with a loop and a branch", pricing, []llmtest.Reply{workflow("u/admin/pricing", pricingWorkflow)}, 4, 15_000},
		{"The same, after a fault that the checker finds and one that the test does", pricing, []llmtest.Reply{
			workflow("u/admin/mended", strings.NewReplacer("results.priced", "results.prices", "orders.reduce", "orders.fold").Replace(pricingWorkflow)),
			mend("results.prices", "results.priced"), mend("orders.fold", "orders.reduce"),
		}, 4, 15_000},
		{"A dashboard over a pipeline and a workflow", dashboardRequest, []llmtest.Reply{writeDashboard("u/admin/revenue", dashboardApp)}, 5, 20_000},
		{"The same, after a look-up and a build error", dashboardRequest, roundaboutDashboard(), 5, 20_000},
	} {
		earlier := len(model.Requests())
		model.Add(append(c.calls, llmtest.Reply{Text: "It is saved as a draft, and its test passed."})...)
		if err := approveAll(ctx, in, c.request); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		requests, tokens := model.Requests()[earlier:], 0
		for _, request := range requests {
			tokens += request.Tokens()
		}
		last := requests[len(requests)-1].Messages
		if told := last[len(last)-1].Content; !strings.Contains(told, "Test succeeded") && !strings.Contains(told, "It builds.") {
			return fmt.Errorf("%s: the model was last told: %s", c.name, told)
		}
		b.target(len(requests) <= c.rounds && tokens <= c.tokens, "%s: %d rounds, %d input tokens, %d in the first (at most %d and %d)",
			c.name, len(requests), tokens, requests[0].Tokens(), c.rounds, c.tokens)
	}
	return nil
}

// approveAll carries one message through a new chat, as a user who allows all that is asked.
func approveAll(ctx context.Context, in *instance.Instance, request string) error {
	chat, err := in.Copilot.CreateChat(workspace.Owner, "")
	if err != nil {
		return err
	}
	events, stop := in.Workspace.Subscribe(workspace.Owner)
	defer stop()
	defer context.AfterFunc(ctx, stop)()
	started, err := in.Copilot.Start(workspace.Owner, chat.ID, copilot.Ask{Request: request})
	if err != nil {
		return err
	}
	for event := range events {
		turn, isTurn := event.Data.(copilot.Turn)
		switch last := len(turn.Calls) - 1; {
		case !isTurn || turn.ID != started.ID:
		case turn.State == copilot.Failed:
			return errors.New(turn.Message)
		case turn.State != copilot.Running:
			return nil
		case last >= 0 && turn.Calls[last].Question != nil:
			verdict := copilot.Verdict{About: turn.Calls[last].Question.About, Consent: copilot.Once}
			_, _ = in.Copilot.AnswerCall(workspace.Owner, chat.ID, turn.ID, last, verdict) // two events may show one question
		}
	}
	return errors.New("the turn did not end")
}
