package copilot

import (
	"context"
	"regexp"
	"strings"
	"time"

	"headrace/server/internal/agent"
)

// Routing says how Auto chose a mode.
type Routing struct {
	Asked  Mode   `json:"asked"`
	Chosen Mode   `json:"chosen" enum:"chat,agent"`
	By     string `json:"by" enum:"rule,model,fallback" doc:"A local rule, the cheap model, or neither because that model gave no answer."`
	Reason string `json:"reason" doc:"A sentence for the user."`
}

// routingTime allows for an on-device model's start.
const routingTime = 30 * time.Second

var (
	verdict = regexp.MustCompile(`(?i)^\W*(chat|agent)\b|\b(chat|agent)\W*$`)
	reasons = map[Mode]string{Chat: "This reads as a question.", Agent: "This reads as a request to change the pipeline."}
)

// route turns Auto into Chat or Agent. In doubt it is Chat, which changes nothing.
func (w *work) route(ctx context.Context) {
	routing := Routing{Asked: w.Mode, Chosen: plainIntent(w.Request), By: "rule"}
	if routing.Chosen == "" {
		routing.Chosen, routing.By = w.askRouter(ctx), "model"
	}
	if routing.Reason = reasons[routing.Chosen]; routing.Chosen == "" {
		routing.Chosen, routing.By, routing.Reason = Chat, "fallback", "It was not clear whether you want a change, so nothing is changed."
	}
	if w.Mode = routing.Chosen; w.Routed != nil {
		w.Routed(routing)
	}
}

// askRouter shows the cheap model the message and the exchange before it, which "yes, do that" needs.
func (w *work) askRouter(ctx context.Context) Mode {
	ctx, stop := context.WithTimeout(ctx, routingTime)
	defer stop()
	model := w.model
	if w.Router.Stream != nil {
		model = w.Router.Learnt(ctx)
	}
	scene := agent.Scene{NoFiles: true, History: w.History[max(len(w.History)-1, 0):], Restored: w.Restored, Request: w.Request}
	outcome, err := agent.Run(ctx, model, agent.Task{Instructions: instructions("route"), Scene: scene}, agent.Observer{Sending: w.observer.Sending})
	w.result.Usage = w.result.Usage.Plus(outcome.Usage)
	match := verdict.FindStringSubmatch(outcome.Reply.Text.String())
	if err != nil || match == nil {
		return ""
	}
	return Mode(strings.ToLower(match[1] + match[2]))
}
