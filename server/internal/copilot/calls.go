package copilot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/artifacts"
	"headrace/server/internal/llm"
	"headrace/server/internal/schemas"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/clip"
)

// ToolCall is one use of a tool, as the user sees it.
type ToolCall struct {
	Name     string    `json:"name"`
	Source   string    `json:"source" doc:"The plugin or server that the tool comes from, or workspace for the chat's own."`
	Input    string    `json:"input" doc:"In JSON."`
	State    CallState `json:"state" enum:"asking,running,done,failed,declined,stopped"`
	Question *Question `json:"question,omitempty" doc:"What the turn waits for the user to decide."`
	Result   string    `json:"result,omitempty" doc:"JSON or text. If it is data, a model gets it only once it is shared."`
	Log      string    `json:"log,omitempty" doc:"No model sees it."`
	Allowed  Consent   `json:"allowed,omitempty" enum:"once,chat,deny" doc:"Whether the call might be made, if that took approval."`
	Shared   Consent   `json:"shared,omitempty" enum:"once,chat,deny" doc:"Whether the model got the result, if that is data."`

	Title    string                     `json:"title,omitempty" doc:"What the call does, in words that come from no model. Only the chat's own tools have it."`
	Item     *ItemRef                   `json:"item,omitempty" doc:"The item that it writes, tests or deletes. The input of a write is that of the test which follows it."`
	Diff     []change.FileDiff          `json:"diff,omitempty" doc:"What would be written, or the code that would run, while the user is asked."`
	Run      string                     `json:"run,omitempty" doc:"The id of the run that it started."`
	Page     *PageRef                   `json:"page,omitempty" doc:"The page to open. A tab that sees the call end goes there, and the card stays as a link."`
	Artifact *artifacts.ArtifactVersion `json:"artifact,omitempty" doc:"The version that it wrote."`

	// place is the call's among those of its turn.
	place int
}

// ItemRef names an item.
type ItemRef struct {
	ID     string         `json:"id,omitempty" doc:"Missing until the item exists."`
	Kind   workspace.Kind `json:"kind"`
	Path   string         `json:"path"`
	Digest string         `json:"digest,omitempty" doc:"Stands for the files that the call is about."`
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

const (
	// keptBytes bounds the result and the log that a chat keeps of a call. It is more than a model is shown.
	keptBytes = 20_000
	// ownSource is that of the tools which are no plugin's.
	ownSource = "workspace"
	declined  = "The user declined this call, so it was not made. Do not try it again."
)

var errCut = errors.New("The server restarted during this call, so it may or may not have been carried out. Find out which before you repeat it.")

// perform carries out a call once the user has answered its question, and shows them each stage of it.
// An error of act's is the call's result. One that is returned ends the turn.
func (b *Toolbox) perform(ctx context.Context, call *ToolCall, question Question, act func() (agent.Finding, error)) (finding agent.Finding, err error) {
	b.place(call)
	defer func() {
		if call.Question, call.Diff = nil, nil; err != nil {
			call.State = CallStopped
		}
		err = cmp.Or(err, b.show(*call))
	}()
	// A call that a restart cut short goes on from the stage that it had reached.
	switch {
	case call.State == CallDeclined:
		return agent.Finding{Text: declined}, nil
	case call.State == CallDone, call.State == CallFailed:
		return b.found(*call), nil
	case call.State == CallAsking && call.Question.About == Sharing:
		finding = agent.Finding{Text: call.Result, Failed: call.Question.Failed}
	default:
		if finding, err = b.carryOut(ctx, call, question, act); err != nil || !finding.Data {
			return finding, err
		}
	}
	call.Shared, err = b.ask(ctx, *call, Question{About: Sharing, Failed: finding.Failed, ForChat: true})
	call.State = endState(finding)
	return b.found(*call), err
}

func (b *Toolbox) carryOut(ctx context.Context, call *ToolCall, question Question, act func() (agent.Finding, error)) (finding agent.Finding, err error) {
	switch {
	case call.State != CallRunning:
		if call.Allowed, err = b.ask(ctx, *call, question); err != nil || call.Allowed == Deny {
			call.State = CallDeclined
			return agent.Finding{Text: declined}, err
		}
	case call.Allowed != "" && call.Title == "": // a plugin's; the chat's own tools can be repeated
		act = func() (agent.Finding, error) { return agent.Finding{}, errCut }
	}
	call.State, call.Question, call.Diff = CallRunning, nil, nil
	if err := b.show(*call); err != nil {
		return finding, err
	}
	if finding, err = act(); err != nil {
		finding = agent.Finding{Text: err.Error(), Failed: true}
	}
	// What was done just as the turn was stopped is shown as done.
	if finding.Failed && ctx.Err() != nil {
		return finding, ctx.Err()
	}
	if finding.Data {
		concealer, err := b.config.Resources.Concealer(b.caller)
		if err != nil {
			return agent.Finding{}, err
		}
		finding.Text = concealer.Mask(finding.Text)
	}
	call.State, call.Result = endState(finding), clip.Bytes(finding.Text, keptBytes)
	return finding, nil
}

func endState(finding agent.Finding) CallState {
	if finding.Failed {
		return CallFailed
	}
	return CallDone
}

// fail shows a call that cannot be made, so that nobody is asked to approve it.
func (b *Toolbox) fail(ctx context.Context, call *ToolCall, reason error) (agent.Finding, error) {
	return b.perform(ctx, call, Question{}, func() (agent.Finding, error) { return agent.Finding{}, reason })
}

// found returns what a model may have of a call that has ended.
func (b *Toolbox) found(call ToolCall) agent.Finding {
	finding := agent.Finding{Text: call.Result, Data: call.Shared != "", Shared: call.wasShared()}
	if finding.Shared {
		b.shared = append(b.shared, call.Result)
	}
	// Whether a withheld call failed could depend on the data too.
	finding.Failed = call.State == CallFailed && finding.Data == finding.Shared
	return finding
}

func (c ToolCall) wasShared() bool { return c.Shared == Once || c.Shared == ForChat }

// place gives a call its place in the turn: a new one, or that of the same call before a restart, with its progress.
func (b *Toolbox) place(call *ToolCall) {
	for place := range b.calls {
		if cut, was := b.cut[place]; was && cut.Name == call.Name && cut.Input == call.Input && cut.Item.is(call.Item) {
			delete(b.cut, place)
			*call = cut
			call.place = place
			return
		}
	}
	call.place = b.calls
	b.calls++
}

func (r *ItemRef) is(other *ItemRef) bool {
	return r == other || r != nil && other != nil && r.Kind == other.Kind && r.Path == other.Path && r.Digest == other.Digest
}

// showCall is a Toolbox's show. The turn is stored with it, so that a restart loses no question and repeats no call.
func (a *activeTurn) showCall(call ToolCall) error {
	turn := a.update(func(t *Turn) {
		// Published turns share their list, so it is copied.
		t.Calls = slices.Concat(t.Calls[:call.place], []ToolCall{call}, t.Calls[min(call.place+1, len(t.Calls)):])
	})
	if call.State == CallStopped {
		return nil
	}
	return a.service.config.Store.Update(func(tx *store.Tx) error { return a.keep(tx, turn) })
}

// keep stores a turn that is at work, unless its chat has been deleted.
func (a *activeTurn) keep(tx *store.Tx, turn Turn) error {
	if _, err := getTurn(tx, a.caller, turn.Chat, turn.ID); err != nil {
		return err
	}
	turn.Partial, turn.Searching = "", ""
	return errors.Join(turns.Put(tx, chatKey(a.caller, turn.Chat, turn.ID), turn), a.service.touchChat(tx, a.caller, turn))
}

// ownTool returns a tool of the chat's own, whose arguments are a struct with `jsonschema` tags.
func ownTool[Arguments any](name, description string, run func(context.Context, Arguments, *ToolCall) (agent.Finding, error)) agent.Findable {
	schema, read := schemas.For[Arguments]()
	return agent.Findable{Tool: llm.Tool{Name: name, Description: description, Schema: schema}, Named: true, Run: func(ctx context.Context, written string) (agent.Finding, error) {
		written = cmp.Or(strings.TrimSpace(written), "{}")
		arguments, err := read([]byte(written))
		if err != nil {
			return agent.Finding{Text: fmt.Sprintf("The arguments do not fit: %s. Their schema is %s", err, schema), Failed: true}, nil
		}
		return run(ctx, arguments, &ToolCall{Name: name, Source: ownSource, Input: unambiguous(written)})
	}}
}

// lookup returns an ownTool that asks nobody, since it changes no item and its result holds no data. It sets its call's title.
func lookup[Arguments any](b *Toolbox, name, description string, look func(context.Context, Arguments, *ToolCall) (string, error)) agent.Findable {
	return ownTool(name, description, func(ctx context.Context, arguments Arguments, call *ToolCall) (agent.Finding, error) {
		return b.perform(ctx, call, Question{}, func() (agent.Finding, error) {
			text, err := look(ctx, arguments, call)
			return agent.Finding{Text: text}, err
		})
	})
}

// deedsOf tells a later turn what one has done. It holds nothing that a tool returned.
func deedsOf(turn Turn) string {
	var deeds []string
	for _, call := range turn.Calls {
		if call.Item != nil || call.Artifact != nil || call.Allowed != "" && turn.Pipeline == "" {
			deeds = append(deeds, fmt.Sprintf("%s (%s)", cmp.Or(call.Title, call.Name), call.State))
		}
	}
	if len(deeds) == 0 {
		return ""
	}
	return "Calls: " + strings.Join(slices.Compact(deeds), "; ") + ". "
}
