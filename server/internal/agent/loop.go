// Package agent is the loop behind every AI feature: show the model a scene, act on its
// reply, and show it what came of that. A feature is a Task. Features hand over typed
// values, never prompt text about the user's data, so that the prompter alone decides
// what a model sees.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"headrace/server/internal/llm"
	"headrace/shared/diag"
)

// Task configures the loop.
type Task struct {
	// Instructions are the system prompt. They are the same for every user and request.
	Instructions string
	// Examples are worked requests, of which the few most like this one are shown.
	Examples []Example
	Scene    Scene
	Tools    []Tool
	// Toolbox has further tools, which the model finds by search.
	Toolbox []Findable
	// Judge acts on a reply that calls no tool. Without one, such a reply ends the task.
	Judge func(context.Context, Reply) (Observation, error)
	// Stepwise holds each reply to one step, by a grammar if the model takes one.
	Stepwise bool
	// Verbatim is for replies that are not FlowFrame: they stay in the conversation as written. See Reply.Blocks.
	Verbatim bool
	// Search offers the provider's own web search, until the prompter holds it back.
	Search bool
	// Wired, if set, replaces all above but Judge and Search.
	Wired  *Wired
	Limits Limits
	// From, if set, is where the same task was cut short. It goes on from there.
	From *Checkpoint
}

// Limits end a task that is getting nowhere. They are checked between rounds; zero means the default.
type Limits struct {
	Rounds int
	// Failures is how many rounds in a row may fail.
	Failures int
	Tokens   int
	Time     time.Duration
	// Waited, if set, returns how much of the time was spent waiting for the user, which does not count.
	Waited func() time.Duration
}

var defaultLimits = Limits{Rounds: 16, Failures: 4, Tokens: 300_000, Time: 20 * time.Minute}

// Usage is what a task cost.
type Usage struct {
	Rounds       int `json:"rounds"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// Plus returns the cost of two tasks.
func (u Usage) Plus(other Usage) Usage {
	return Usage{u.Rounds + other.Rounds, u.InputTokens + other.InputTokens, u.OutputTokens + other.OutputTokens}
}

// Observer follows a task. Any function may be nil.
type Observer struct {
	// Sending is called before each request leaves. An error holds it back.
	Sending func(Request) error
	// Streaming gets the Text, Reasoning, Searching, Searched, Notice and Restart events. A new round starts with a Restart.
	Streaming func(llm.Event)
	// Writing gets the reply so far each time that it grows, with its placeholders filled in.
	Writing func(diag.Text)
	// Reached is called before each call of a tool and after each round. An error ends the task.
	Reached func(Checkpoint) error
}

// Outcome is how a task ended.
type Outcome struct {
	// Reply is the last one, and Last what came of it.
	Reply Reply
	Last  Observation
	Usage Usage
}

// GaveUp is the error for a task that met a limit or kept failing.
type GaveUp struct{ Reason string } //nolint:errname // an outcome, named like change.Declined

func (g *GaveUp) Error() string { return g.Reason }

// Explain adds to a GaveUp what was wrong with the last proposal. Any other error stays as it is.
func (o Outcome) Explain(err error) error {
	if gaveUp, ok := errors.AsType[*GaveUp](err); ok && len(o.Last.Faults) > 0 {
		return &GaveUp{gaveUp.Reason + " Its last proposal was not accepted: " + o.Last.Faults[0].Message.String()}
	}
	return err
}

// Run carries out a task. The outcome is valid even with an error.
func Run(ctx context.Context, model llm.Model, task Task, observer Observer) (Outcome, error) {
	r := &run{task: task, model: model, observer: observer, prompt: newPrompter(task, model), started: time.Now()}
	var calling *llm.Message
	if task.From != nil {
		r.takeUp(*task.From)
		calling = task.From.Calling
	}
	for ; ; calling = nil {
		message, err := r.next(ctx, calling)
		if err != nil {
			return r.Outcome, err
		}
		if err := r.act(ctx, message); err != nil || r.Last.Done {
			return r.Outcome, err
		}
		if reason := r.stalled(message); reason != "" {
			return r.Outcome, &GaveUp{reason}
		}
		if err := r.reach(nil, nil); err != nil {
			return r.Outcome, err
		}
		observer.stream(llm.Event{Kind: llm.Restart})
	}
}

// next asks the model, unless the calls of its last reply are still to be finished.
func (r *run) next(ctx context.Context, calling *llm.Message) (llm.Message, error) {
	if calling != nil {
		return *calling, nil
	}
	return r.round(ctx)
}

// run is a task under way.
type run struct {
	Outcome
	task     Task
	model    llm.Model
	observer Observer
	prompt   *prompter
	started  time.Time
	// spent counts tokens also where the server does not.
	spent int
	// failures counts the latest rounds that failed, and failed is what the model said in the last.
	failures int
	failed   string
	// begun are the results of the calls that a checkpoint found done.
	begun []llm.ToolResult
	// toldOfSearch is set once the user knows that web search is held back.
	toldOfSearch bool
}

// act carries out a message, and adds it to the conversation with what came of it.
func (r *run) act(ctx context.Context, message llm.Message) (err error) {
	written := parseReply(message.Text)
	r.Reply = r.prompt.lift(written)
	if len(message.Calls) > 0 && r.task.Wired != nil {
		return r.callWired(ctx, message)
	}
	if len(message.Calls) > 0 {
		return r.call(ctx, message)
	}
	if r.Last = (Observation{Done: true}); r.task.Judge != nil {
		r.Last, err = r.task.Judge(ctx, r.Reply)
	}
	if err == nil && !r.Last.Done {
		if !r.task.Stepwise && !r.task.Verbatim {
			message.Text = written.String()
		}
		r.prompt.add(llm.Message{Role: llm.Assistant, Text: message.Text}, llm.Message{Role: llm.User, Text: r.prompt.describe(r.Last, written.Code)})
	}
	return err
}

// stalled says why there is to be no other round.
func (r *run) stalled(message llm.Message) string {
	limits, said := r.task.Limits, message.Text
	for _, call := range message.Calls {
		said = fmt.Sprint(said, call.Name, call.Arguments)
	}
	repeated := r.failures > 0 && said == r.failed
	if r.failures, r.failed = r.failures+1, said; !r.Last.failed() {
		r.failures = 0
	}
	worked := time.Since(r.started)
	if limits.Waited != nil {
		worked -= limits.Waited()
	}
	switch rounds := cmp.Or(limits.Rounds, defaultLimits.Rounds); {
	case r.failures > 0 && repeated:
		return "The model made the same failing proposal twice."
	case r.failures >= cmp.Or(limits.Failures, defaultLimits.Failures):
		return fmt.Sprintf("The model failed %d times in a row.", r.failures)
	case r.Usage.Rounds >= rounds:
		return fmt.Sprintf("The model had not finished after %d rounds.", rounds)
	case r.spent >= cmp.Or(limits.Tokens, defaultLimits.Tokens):
		return fmt.Sprintf("The model had not finished after %d tokens.", r.spent)
	case worked >= cmp.Or(limits.Time, defaultLimits.Time):
		return fmt.Sprintf("The model had not finished after %s.", worked.Round(time.Second))
	}
	return ""
}
