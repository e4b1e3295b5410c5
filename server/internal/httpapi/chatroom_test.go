package httpapi

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"headrace/server/internal/copilot"
	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/workspace"
)

// room is one person's chat with a scripted model.
type room struct {
	person
	model  *llmtest.Server
	socket *websocket.Conn
	id     string
}

// newRoom starts a server, and a workspace chat of its owner's.
func newRoom(t *testing.T, configure ...func(*setup)) *room {
	model := llmtest.Start()
	t.Cleanup(model.Close)
	scripted := func(s *setup) { s.Model = llm.Config{Provider: "custom", Model: "scripted", BaseURL: model.URL} }
	s := newSite(t, append([]func(*setup){withOwnTools, scripted}, configure...)...)
	return (&room{model: model}).newChatOf(s.owner())
}

func (r *room) newChatOf(p person) *room {
	return r.enter(p, decoded[copilot.WorkspaceChat](p.call("POST", "/api/chats", chatTitle{})).ID)
}

// enter opens a chat in a tab of its own.
func (r *room) enter(p person, id string) *room {
	socket, _ := p.dial()
	p.must(socket.SetReadDeadline(time.Now().Add(patience)))
	return &room{person: p, model: r.model, socket: socket, id: id}
}

func (r *room) restart() {
	r.site.restart()
	*r = *r.enter(r.person, r.id)
}

func (r *room) path(format string, args ...any) string {
	return "/api/chats/" + r.id + fmt.Sprintf(format, args...)
}

func question(turn copilot.Turn) int {
	return slices.IndexFunc(turn.Calls, func(call copilot.ToolCall) bool { return call.Question != nil })
}

// next returns the chat's turn once it has ended or asks something.
func (r *room) next() copilot.Turn {
	r.t.Helper()
	return awaitEvent(r.site, r.socket, "turn", func(turn copilot.Turn) bool {
		return turn.Chat == r.id && (turn.State != copilot.Running && turn.State != copilot.Dismissed || question(turn) >= 0)
	})
}

func (r *room) start(ask copilot.Ask, replies ...llmtest.Reply) copilot.Turn {
	r.t.Helper()
	r.model.Add(replies...)
	r.does("POST", r.path("/turns"), ask)
	return r.next()
}

func (r *room) say(request string, replies ...llmtest.Reply) copilot.Turn {
	r.t.Helper()
	return r.start(copilot.Ask{Request: request}, replies...)
}

func (r *room) answer(turn copilot.Turn, consent copilot.Consent) copilot.Turn {
	r.t.Helper()
	at := question(turn)
	if at < 0 {
		r.t.Fatalf("the turn asks nothing; it is %s: %s %+v", turn.State, turn.Message, turn.Calls)
	}
	r.does("POST", r.path("/turns/%s/calls/%d", turn.ID, at), copilot.Verdict{About: turn.Calls[at].Question.About, Consent: consent})
	return r.next()
}

// answered checks that a turn has ended well, with its calls in these states.
func (r *room) answered(turn copilot.Turn, states ...copilot.CallState) copilot.Turn {
	r.t.Helper()
	same := slices.EqualFunc(turn.Calls, states, func(call copilot.ToolCall, state copilot.CallState) bool { return call.State == state })
	if turn.State != copilot.Answered || !same {
		r.t.Fatalf("the turn is %s (%s), with calls %+v; want %s. The model was last told: %s", turn.State, turn.Message, turn.Calls, states, r.told())
	}
	return turn
}

func (r *room) lastRequest() llmtest.Request {
	requests := r.model.Requests()
	return requests[len(requests)-1]
}

// told returns the newest message that the model got.
func (r *room) told() string {
	messages := r.lastRequest().Messages
	return messages[len(messages)-1].Content
}

func (r *room) turns() []copilot.Turn {
	return decoded[turnList](r.call("GET", r.path("/turns"), nil)).Turns
}
func (r *room) edits() []copilot.ChatEdit {
	return decoded[editList](r.call("GET", r.path("/edits"), nil)).Edits
}

func (r *room) status() copilot.ChatStatus {
	return decoded[copilot.WorkspaceChat](r.call("GET", r.path(""), nil)).Status
}

// script returns the code of the owner's bash script, or "" if there is none.
func (r *room) script(path string) string {
	item, _ := r.Workspace.At(workspace.Owner, workspace.ScriptKind, path)
	return item.Files["script.sh"]
}

const (
	done     = copilot.CallDone
	failed   = copilot.CallFailed
	declined = copilot.CallDeclined
)

func says(text string) llmtest.Reply { return llmtest.Reply{Text: text} }

func uses(tool string, arguments map[string]any) llmtest.Reply {
	encoded, _ := json.Marshal(arguments)
	return calls(tool, "%s", encoded)
}

// writesBash has the model write a script and, given inputs, test it.
func writesBash(path, code string, test ...map[string]any) llmtest.Reply {
	arguments := map[string]any{"kind": "script", "path": path, "language": "bash", "code": code}
	if len(test) > 0 {
		arguments["test"] = test[0]
	}
	return uses("write", arguments)
}

var noInputs = map[string]any{}
