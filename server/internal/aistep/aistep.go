// Package aistep runs a workflow's aiagent steps on the agent loop. The model gets what the step's author wires in.
package aistep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"headrace/server/internal/agent"
	"headrace/server/internal/jobs"
	"headrace/server/internal/llm"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/diag"
)

const defaultRounds, maxRounds = 10, 1000

// Runner is a jobs.Agents.
type Runner struct {
	// Store keeps memories. Without one, none outlasts its step.
	Store *store.Store
	// Model serves a step that names no resource. The id is PROVIDER/NAME, or empty for the default.
	Model func(ctx context.Context, caller workspace.Caller, id string) (llm.Model, error)
}

// inputs are Windmill's.
type inputs struct {
	Provider         provider        `json:"provider"`
	UserMessage      string          `json:"user_message"`
	SystemPrompt     string          `json:"system_prompt"`
	OutputType       string          `json:"output_type"`
	OutputSchema     json.RawMessage `json:"output_schema"`
	Memory           memory          `json:"memory"`
	MemoryID         string          `json:"memory_id"`
	PreviousMessages []said          `json:"previous_messages"`
	UserAttachments  []attachment    `json:"user_attachments"`
	EnabledTools     []string        `json:"enabled_tools"`
	Temperature      *float64        `json:"temperature"`
	MaxTokens        int             `json:"max_completion_tokens"`
	MaxIterations    int             `json:"max_iterations"`
}

// said is a message as a step's inputs and result have it.
type said struct {
	Role    string         `json:"role"`
	Content string         `json:"content"`
	Calls   []llm.ToolCall `json:"tool_calls,omitempty"`
	CallID  string         `json:"tool_call_id,omitempty"`
}

type result struct {
	Output   json.RawMessage `json:"output"`
	Messages []said          `json:"messages"`
	Usage    agent.Usage     `json:"usage"`
}

// conversation is one try of a step.
type conversation struct {
	jobs.AgentStep
	inputs
	result
	replies int
}

// RunAgent records each reply and each call, so a step that is resumed neither pays nor acts twice.
func (r Runner) RunAgent(ctx context.Context, step jobs.AgentStep) (json.RawMessage, error) {
	c := &conversation{AgentStep: step}
	if err := c.read(); err != nil {
		return nil, err
	}
	if c.OutputType == "image" {
		return c.draw(ctx)
	}
	model, err := r.connect(ctx, c)
	if err != nil {
		return nil, err
	}
	earlier, err := r.recall(ctx, c)
	if err != nil {
		return nil, err
	}
	task, err := c.task(ctx, earlier)
	if err != nil {
		return nil, err
	}
	model = model.Learnt(ctx)
	model.Stream, model.Guidance = c.recorded(model.Stream), ""
	outcome, err := agent.Run(ctx, model, task, agent.Observer{})
	if err != nil {
		return nil, err
	}
	c.Usage = outcome.Usage
	if err := r.remember(ctx, c, outcome.Reply.Text.String()); err != nil {
		return nil, err
	}
	return json.Marshal(c.result)
}

func (c *conversation) read() error {
	err := json.Unmarshal(c.Args, &c.inputs)
	if err == nil && c.Agent.Saved != nil {
		err = json.Unmarshal(c.Agent.Saved, &c.inputs)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the input %s cannot be of type %s", wrong.Field, wrong.Value)
	}
	switch {
	case c.OutputType != "" && c.OutputType != "text" && c.OutputType != "image":
		return fmt.Errorf("output_type must be text or image, not %q", c.OutputType)
	case c.MaxIterations < 0 || c.MaxIterations > maxRounds:
		return fmt.Errorf("max_iterations must be from 1 to %d", maxRounds)
	}
	return err
}

func (c *conversation) task(ctx context.Context, earlier []said) (agent.Task, error) {
	wired := &agent.Wired{MaxTokens: c.MaxTokens, Temperature: c.Temperature}
	// The step's own timeout and rounds are its limits.
	task := agent.Task{Wired: wired, Limits: agent.Limits{Rounds: cmp.Or(c.MaxIterations, defaultRounds), Tokens: math.MaxInt, Time: math.MaxInt64}}
	schema, err := c.outputSchema()
	if err != nil {
		return task, err
	}
	task.Judge = func(_ context.Context, reply agent.Reply) (agent.Observation, error) {
		return c.judge(reply, schema), nil
	}
	instructions := c.SystemPrompt
	if schema != nil {
		instructions += "\n\nYour final answer is one JSON value and nothing else. It must fit this JSON Schema:\n" + string(c.OutputSchema)
	}
	if c.UserMessage != "" {
		earlier = append(earlier, said{Role: "user", Content: c.UserMessage})
	}
	for _, message := range earlier {
		switch c.Messages = append(c.Messages, message); message.Role {
		case "system":
			instructions += "\n\n" + message.Content
		case "user":
			wired.Messages = append(wired.Messages, llm.Message{Role: llm.User, Text: message.Content})
		case "assistant":
			wired.Messages = append(wired.Messages, llm.Message{Role: llm.Assistant, Text: message.Content})
		default:
			return task, fmt.Errorf("a message's role must be user, assistant or system, not %q", message.Role)
		}
	}
	if len(wired.Messages) == 0 {
		return task, errors.New("the step needs a user_message")
	}
	if err := c.attach(ctx, &wired.Messages[len(wired.Messages)-1]); err != nil {
		return task, err
	}
	if instructions = strings.TrimSpace(instructions); instructions != "" {
		wired.Messages = append([]llm.Message{{Role: llm.System, Text: instructions}}, wired.Messages...)
	}
	return task, c.equip(ctx, &task)
}

// outputSchema is nil for an answer in text.
func (c *conversation) outputSchema() (*jsonschema.Resolved, error) {
	if text := string(c.OutputSchema); text == "" || text == "null" || text == "{}" {
		return nil, nil
	}
	var schema jsonschema.Schema
	err := json.Unmarshal(c.OutputSchema, &schema)
	if err == nil && schema.Type == "object" && len(schema.Properties) == 0 { // a form that was left empty
		return nil, nil
	}
	resolved, resolveErr := schema.Resolve(nil)
	if err = cmp.Or(err, resolveErr); err != nil {
		return nil, fmt.Errorf("output_schema is not a JSON Schema: %w", err)
	}
	return resolved, nil
}

// judge sends an answer that does not fit the schema back, which works with any provider.
func (c *conversation) judge(reply agent.Reply, schema *jsonschema.Resolved) agent.Observation {
	text := reply.Text.String()
	if schema == nil {
		c.Output, _ = json.Marshal(text) // a string always encodes
		return agent.Observation{Done: true}
	}
	if strings.HasPrefix(text, "```") {
		_, text, _ = strings.Cut(strings.TrimSuffix(text, "```"), "\n")
	}
	var value any
	err := json.Unmarshal([]byte(text), &value)
	if err == nil {
		err = schema.Validate(value)
	}
	if err != nil {
		return agent.Mistake(diag.Textf("the answer must be JSON that fits the schema, and nothing else: %s", err))
	}
	c.Output = json.RawMessage(text)
	return agent.Observation{Done: true}
}

// reply is what is recorded of one.
type reply struct {
	Message llm.Message `json:"message"`
	Usage   llm.Usage   `json:"usage"`
}

// recorded returns a stream that gives each reply whole, from the record if it is there. A new one goes to the step's log as it comes.
func (c *conversation) recorded(stream llm.Stream) llm.Stream {
	return func(ctx context.Context, request llm.Request) iter.Seq2[llm.Event, error] {
		return func(yield func(llm.Event, error) bool) {
			c.replies++
			got, err := once(ctx, c, fmt.Sprint("reply-", c.replies), func() (reply, error) { return c.ask(ctx, stream, request) })
			if err != nil {
				yield(llm.Event{}, err)
				return
			}
			c.Messages = append(c.Messages, said{Role: "assistant", Content: got.Message.Text, Calls: got.Message.Calls})
			_ = yield(llm.Event{Kind: llm.Text, Text: got.Message.Text}, nil) && yield(llm.Event{Kind: llm.Counted, Usage: got.Usage}, nil) &&
				yield(llm.Event{Kind: llm.Done, Message: got.Message}, nil)
		}
	}
}

func (c *conversation) ask(ctx context.Context, stream llm.Stream, request llm.Request) (got reply, _ error) {
	defer io.WriteString(c.Log, "\n") //nolint:errcheck // a log that is full does not fail its step
	for event, err := range stream(ctx, request) {
		switch {
		case err != nil:
			return got, err
		case event.Kind == llm.Text || event.Kind == llm.Notice:
			_, _ = io.WriteString(c.Log, event.Text)
		case event.Kind == llm.Counted:
			got.Usage.InputTokens += event.Usage.InputTokens
			got.Usage.OutputTokens += event.Usage.OutputTokens
		case event.Kind == llm.Done:
			got.Message = event.Message
		}
	}
	return got, nil
}

// once returns what the step has recorded under a name, or else does the work and records it.
func once[T any](ctx context.Context, c *conversation, name string, work func() (T, error)) (value T, err error) {
	record, err := c.Agent.Once(ctx, name, func() (json.RawMessage, error) {
		done, err := work()
		if err != nil {
			return nil, err
		}
		return json.Marshal(done)
	})
	if err == nil {
		err = json.Unmarshal(record, &value)
	}
	return value, err
}
