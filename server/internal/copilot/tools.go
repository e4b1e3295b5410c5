package copilot

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"headrace/plugins/sdk"
	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/pluginhost"
	"headrace/server/internal/plugins"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// ToolCall is one use of a tool, as the user sees it.
type ToolCall struct {
	Name     string    `json:"name"`
	Source   string    `json:"source" doc:"The plugin or server that the tool comes from."`
	Input    string    `json:"input" doc:"In JSON."`
	State    CallState `json:"state" enum:"asking,running,done,failed,declined,stopped"`
	Question *Question `json:"question,omitempty" doc:"What the turn waits for the user to decide."`
	Result   string    `json:"result,omitempty" doc:"JSON, or the error's text."`
	Log      string    `json:"log,omitempty" doc:"No model sees it."`
	Allowed  Consent   `json:"allowed,omitempty" enum:"once,chat,deny" doc:"Whether the call might be made, if that took approval."`
	Shared   Consent   `json:"shared,omitempty" enum:"once,chat,deny" doc:"Whether the model got the result, if that is data."`
}

// CallState is how far a call has come.
type CallState string

// The states of a call.
const (
	CallAsking   CallState = "asking"
	CallRunning  CallState = "running"
	CallDone     CallState = "done"
	CallFailed   CallState = "failed"
	CallDeclined CallState = "declined"
	CallStopped  CallState = "stopped"
)

// keptBytes bounds the result and the log that a chat keeps of a call. It is more than a model is shown.
const keptBytes = 20_000

// Toolbox holds the tools of one turn, and asks the user what must be asked. It knows nothing of
// what the chat is about. Its zero value is empty.
type Toolbox struct {
	config      Config
	caller      workspace.Caller
	chat        store.Key
	tools       []plugins.Tool
	attachments []pluginhost.Attachment
	// sharesData is set if the chat may recall replies to data.
	sharesData bool
	// show is told of each change to the call at a place.
	show     func(place int, call ToolCall)
	verdicts chan Consent

	calls int
	// waited is the time spent waiting for the user, and shared the data that they have let the model see.
	waited time.Duration
	shared []string
}

func (s *Service) toolbox(caller workspace.Caller, chat store.Key, attached []TextFile) (*Toolbox, error) {
	tools, err := s.config.Plugins.Tools(s.life, caller)
	if err != nil {
		return nil, err
	}
	b := &Toolbox{config: s.config, caller: caller, chat: chat, tools: tools, verdicts: make(chan Consent, 1)}
	given, err := readConsents(s.config.Store, chat)
	if err != nil {
		return nil, err
	}
	b.sharesData = slices.ContainsFunc(given, func(need string) bool { return strings.HasPrefix(need, dataNeed) })
	b.attachments, err = s.attachments(chat, attached)
	return b, err
}

// ToolboxOf returns one whose tools are offered and not called, for measuring requests.
func ToolboxOf(tools []plugins.Tool) *Toolbox { return &Toolbox{tools: tools} }

// equip gives a task the tools and tells it of the attachments. A task that edits is not told the names of
// Headrace's own tools, which it seldom needs and would pay for in every round.
func (b *Toolbox) equip(task *agent.Task, nameAll bool) {
	for _, attachment := range b.attachments {
		task.Scene.Attachments = append(task.Scene.Attachments, agent.Attachment{Name: attachment.Name, Bytes: attachment.Bytes})
	}
	for _, tool := range b.tools {
		reader := tool.Builtin && tool.ReadsAttachments
		if reader && len(b.attachments) == 0 {
			continue
		}
		task.Toolbox = append(task.Toolbox, agent.Findable{
			Tool:  llm.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Schema},
			Named: !reader && (nameAll || !tool.Builtin), Loaded: reader,
			Run: func(ctx context.Context, arguments string) (agent.Finding, error) {
				return b.use(ctx, tool, unambiguous(cmp.Or(strings.TrimSpace(arguments), "{}")))
			},
		})
	}
}

// unambiguous drops repeated keys from JSON, which the user's page and the tool might each read in its own way.
func unambiguous(input string) string {
	var value any
	decoder := json.NewDecoder(strings.NewReader(input))
	if decoder.UseNumber(); !json.Valid([]byte(input)) || decoder.Decode(&value) != nil {
		return input
	}
	return string(sdk.NewReply(value, nil).Result)
}

// use carries out a call, and shows the user each stage of it.
func (b *Toolbox) use(ctx context.Context, tool plugins.Tool, input string) (finding agent.Finding, err error) {
	place, call := b.calls, ToolCall{Name: tool.Name, Source: tool.Source, Input: input}
	b.calls++
	defer func() {
		if err != nil {
			call.State = CallStopped
		}
		b.show(place, call)
	}()
	if tool.Check != nil {
		if err := tool.Check(json.RawMessage(input)); err != nil {
			call.State, call.Result = CallFailed, err.Error()
			return agent.Finding{Text: call.Result, Failed: true}, nil
		}
	}
	if call.Allowed, err = b.ask(ctx, place, call, questionBefore(tool)); err != nil || call.Allowed == Deny {
		call.State = CallDeclined
		return agent.Finding{Text: "The user declined this call, so it was not made. Do not try it again."}, err
	}

	call.State = CallRunning
	b.show(place, call)
	result, err := b.config.Plugins.Call(ctx, tool.Name, plugins.Call{
		Caller: b.caller.Through(workspace.ViaCopilot), Input: json.RawMessage(input), Attachments: b.attachments, Approved: &tool,
	})
	if err != nil {
		result.Error = err.Error()
	}
	finding = agent.Finding{Text: cmp.Or(result.Error, string(result.Value)), Failed: result.Error != "", Data: result.Data}
	call.State, call.Result, call.Log = CallDone, clip(finding.Text), clip(result.Log)
	if finding.Failed {
		call.State = CallFailed
	}
	if !finding.Data || ctx.Err() != nil {
		return finding, ctx.Err()
	}

	call.Shared, err = b.ask(ctx, place, call, Question{About: Sharing, ForChat: true})
	if finding.Shared = err == nil && call.Shared != Deny; finding.Shared {
		b.shared = append(b.shared, call.Result)
	}
	// Whether a withheld call failed could depend on the data too.
	finding.Failed = finding.Failed && finding.Shared
	return finding, err
}

func clip(text string) string {
	if len(text) > keptBytes {
		return strings.ToValidUTF8(text[:keptBytes], "") + "…"
	}
	return text
}
