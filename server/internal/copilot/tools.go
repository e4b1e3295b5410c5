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
	"headrace/shared/clip"
)

// Toolbox holds the tools of one turn, and asks the user what must be asked. It knows nothing of
// what the chat is about. Its zero value is empty.
type Toolbox struct {
	config Config
	caller workspace.Caller
	chat   store.Key
	tools  []plugins.Tool
	// attachments are all that the file tools read: the files of messages, and those in folders.
	attachments []pluginhost.Attachment
	// announced are those that the model is told of, with each folder as one.
	announced []agent.Attachment
	// sharesData is set if the chat may recall replies to data, and hasReadFiles if replies to its attachments.
	sharesData, hasReadFiles bool
	// show is told of each change to a call.
	show     func(ToolCall) error
	verdicts chan Consent
	// glimpsed came with the latest verdict.
	glimpsed *shownPreview

	// asksAgain sets aside what the chat has allowed for good, in a turn that the user did not start.
	asksAgain bool

	calls int
	// cut are the calls that were under way when the server stopped, by their places, and answer what the user has since said to the last.
	cut    map[int]ToolCall
	answer Consent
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
	if b.hasReadFiles, err = b.recallsFiles(); err != nil {
		return nil, err
	}
	if b.attachments, err = s.attachments(chat, attached); err != nil {
		return nil, err
	}
	for _, attachment := range b.attachments {
		b.announced = append(b.announced, agent.Attachment{Name: attachment.Name, Bytes: attachment.Bytes})
	}
	return b, b.addFolders()
}

func (b *Toolbox) recallsFiles() (read bool, err error) {
	reads := func(call ToolCall) bool {
		return slices.ContainsFunc(b.tools, func(tool plugins.Tool) bool { return tool.Name == call.Name && tool.ReadsAttachments })
	}
	err = b.config.Store.View(func(tx *store.Tx) error {
		recalled, err := turns.Last(tx, b.chat, recalledTurns)
		read = slices.ContainsFunc(recalled, func(turn Turn) bool { return slices.ContainsFunc(turn.Calls, reads) })
		return err
	})
	return read, err
}

// ToolboxOf returns one whose tools are offered and not called, for measuring requests.
func ToolboxOf(tools []plugins.Tool) *Toolbox { return &Toolbox{tools: tools} }

// PackageSearch is the tool that looks up npm packages, for a task with no chat.
func PackageSearch(ctx context.Context) agent.Findable {
	spec, call := plugins.PackageSearch(ctx)
	return agent.Findable{
		Tool: llm.Tool{Name: spec.Name, Description: spec.Description, Schema: spec.InputSchema}, Loaded: true,
		Run: func(_ context.Context, arguments string) (agent.Finding, error) {
			result := call(json.RawMessage(arguments))
			return agent.Finding{Text: cmp.Or(result.Error, string(result.Value)), Failed: result.Error != ""}, nil
		},
	}
}

// equip gives a task the tools and tells it of the attachments. A task that edits is not told the names of
// Headrace's own tools, which it seldom needs and would pay for in every round.
func (b *Toolbox) equip(task *agent.Task, nameAll bool) {
	task.Scene.Attachments = b.announced
	if slices.ContainsFunc(b.announced, func(attached agent.Attachment) bool { return attached.Files > 0 }) {
		task.Toolbox = append(task.Toolbox, b.listFilesTool())
	}
	for _, tool := range b.tools {
		reader := tool.Builtin && tool.ReadsAttachments
		taken := slices.ContainsFunc(task.Tools, func(own agent.Tool) bool { return own.Name == tool.Name }) ||
			slices.ContainsFunc(task.Toolbox, func(own agent.Findable) bool { return own.Name == tool.Name })
		if taken || reader && len(b.attachments) == 0 {
			continue
		}
		task.Toolbox = append(task.Toolbox, agent.Findable{
			Tool:  llm.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Schema},
			Named: !reader && (nameAll || !tool.Builtin), Loaded: reader, Foreign: reader || !tool.Builtin,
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

// use calls a plugin's tool.
func (b *Toolbox) use(ctx context.Context, tool plugins.Tool, input string) (agent.Finding, error) {
	call := &ToolCall{Name: tool.Name, Source: tool.Source, Input: input}
	if tool.Check != nil {
		if err := tool.Check(json.RawMessage(input)); err != nil {
			return b.fail(ctx, call, err)
		}
	}
	return b.perform(ctx, call, questionBefore(tool), func() (agent.Finding, error) {
		result, err := b.config.Plugins.Call(ctx, tool.Name, plugins.Call{
			Caller: b.caller.Through(workspace.ViaCopilot), Input: json.RawMessage(input), Attachments: b.attachments, Approved: &tool,
		})
		call.Log = clip.Bytes(result.Log, keptBytes)
		return agent.Finding{Text: cmp.Or(result.Error, string(result.Value)), Failed: result.Error != "", Data: result.Data}, err
	})
}
