package agent

import (
	"cmp"
	"context"
	"strings"

	"headrace/server/internal/llm"
	"headrace/server/internal/schemas"
	"headrace/shared/diag"
	"headrace/shared/syntax"
)

// maxCalls bounds the calls of one round.
const maxCalls = 12

// Tool is something that a model may do. Its result is an Observation, so it cannot carry a cell.
type Tool struct {
	llm.Tool
	run func(ctx context.Context, arguments string, hidden Hidden) (Observation, error)
}

// Hidden fills in the placeholders that a model wrote in a call's arguments.
type Hidden struct {
	prompt *prompter
	// code collects what was passed to Code.
	code *[]string
}

// Text returns a name or value.
func (h Hidden) Text(written string) string { return h.prompt.veil.restore(written) }

// Code returns FlowFrame code, which may be fenced.
func (h Hidden) Code(written string) Reply {
	reply := Reply{Code: cmp.Or(fencedCode(written), strings.TrimSpace(syntax.Dedent(written)))}
	reply.Text = diag.Text{{Text: reply.String()}}
	*h.code = append(*h.code, reply.Code)
	return h.prompt.lift(reply)
}

// NewTool returns a tool whose arguments are a struct, with `jsonschema` tags that describe its fields.
// A call that does not fit goes back to the model as a mistake. An error ends the task.
func NewTool[Arguments any](name, description string, run func(context.Context, Arguments, Hidden) (Observation, error)) Tool {
	schema, read := schemas.For[Arguments]()
	return Tool{llm.Tool{Name: name, Description: description, Schema: schema}, func(ctx context.Context, written string, hidden Hidden) (Observation, error) {
		arguments, err := read([]byte(written))
		if err != nil {
			return Mistake(diag.Textf("the arguments are not the JSON that %s takes: %s", name, err)), nil
		}
		return run(ctx, arguments, hidden)
	}}
}

// call runs a message's calls in order. After one that fails the rest are skipped, since they may build on it.
func (r *run) call(ctx context.Context, message llm.Message) error {
	answer := llm.Message{Role: llm.User, Results: r.begun}
	r.Last, r.begun = Observation{}, nil
	for i, call := range message.Calls {
		if i < len(answer.Results) {
			continue
		}
		result := llm.ToolResult{CallID: call.ID, Name: call.Name, Text: "Not run, because of the calls before it.", Failed: true}
		if !r.Last.failed() && !r.Last.Done && !r.Last.Overtaken && i < maxCalls {
			if err := r.reach(&message, answer.Results); err != nil {
				return err
			}
			var code []string
			observation, err := r.tool(call.Name)(ctx, call.Arguments, Hidden{r.prompt, &code})
			if r.Last = observation; err != nil {
				return err
			}
			result.Text, result.Failed = r.prompt.describe(observation, strings.Join(code, "\n")), observation.failed()
			if finding := observation.Finding; finding != nil && (!finding.Data || finding.Shared) {
				answer.Images = append(answer.Images, finding.Images...)
			}
		}
		answer.Results = append(answer.Results, result)
	}
	r.prompt.add(message, answer)
	return nil
}

func (r *run) tool(name string) func(context.Context, string, Hidden) (Observation, error) {
	var names []string
	for _, tool := range r.prompt.tools() {
		if names = append(names, tool.Name); tool.Name == name {
			return tool.run
		}
	}
	// A model that knows a tool's name need not search first.
	for _, findable := range r.task.Toolbox {
		if findable.Name == name {
			return r.prompt.load(findable).run
		}
	}
	return func(context.Context, string, Hidden) (Observation, error) {
		return Mistake(diag.Textf("there is no tool %q; the tools are: %s", name, cmp.Or(strings.Join(names, ", "), "none"))), nil
	}
}
