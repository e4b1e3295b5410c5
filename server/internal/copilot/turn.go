package copilot

import (
	"cmp"
	"encoding/json"
	"errors"
	"time"

	"headrace/plugins/sdk"
	"headrace/server/internal/author"
	"headrace/server/internal/llm"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// Turn is one request in a chat, and what came of it.
type Turn struct {
	ID       string            `json:"id"`
	Chat     string            `json:"chat"`
	Pipeline string            `json:"pipeline" doc:"The chat's id if the chat is a pipeline's, and else empty."`
	Started  time.Time         `json:"started"`
	Model    string            `json:"model"`
	Request  string            `json:"request"`
	Mode     Mode              `json:"mode,omitempty" doc:"Missing means build. Auto becomes chat or agent, once routing is set."`
	Routing  *Routing          `json:"routing,omitempty" doc:"Set if the mode was chosen for the user."`
	Lineage  *RunHistory       `json:"lineage,omitempty" doc:"The runs that a lineage turn is about."`
	Variant  Variant           `json:"variant,omitempty" enum:"live,staged,single" doc:"How the agent worked, if it did."`
	Steps    []string          `json:"steps,omitempty" doc:"The ids of the steps that were selected."`
	FixRun   string            `json:"fix_run,omitempty"`
	Context  []Mention         `json:"context,omitempty" doc:"What the user added to the request."`
	Place    *author.CodePlace `json:"place,omitempty" doc:"The code that it is about."`
	Job      *ChatJob          `json:"job,omitempty" doc:"Set if the turn is no message of the user's, but the report of a background job."`
	// SharedError is data that the user chose to send.
	SharedError string         `json:"shared_error,omitempty" doc:"The error text that was sent, if the user chose to."`
	Images      int            `json:"images,omitempty" doc:"How many pictures the user attached."`
	Attached    []sdk.Attached `json:"attached,omitempty" doc:"The text files that the user attached."`
	Answer
	Workings
	Note          string         `json:"note,omitempty" doc:"Why the user rejected the change."`
	Revertible    bool           `json:"revertible,omitempty" doc:"The turn has applied edits, which one call takes back."`
	PartlyApplied bool           `json:"partly_applied,omitempty" doc:"Some hunks have been applied, and change holds the rest."`
	HoldsCode     bool           `json:"holds_code,omitempty" doc:"The proposal has a code step, which does not run, even for a preview, until it is approved or accepted."`
	Revision      int            `json:"revision,omitempty" doc:"Counts the events of a turn that is running, paused or pending."`
	Partial       string         `json:"partial,omitempty" doc:"The reply so far, while the turn is running."`
	Change        *change.Change `json:"change,omitempty" doc:"The proposal, while it is pending."`
	Facts         plan.Facts     `json:"facts,omitempty" doc:"What checking both sides of the change needs."`
}

// UnmarshalJSON gives its chat to a turn from when only pipelines had chats.
func (t *Turn) UnmarshalJSON(data []byte) error {
	type plain Turn
	err := json.Unmarshal(data, (*plain)(t))
	t.Chat = cmp.Or(t.Chat, t.Pipeline)
	return err
}

// Workings are what a model did on the way to its answer.
type Workings struct {
	Activity  []string     `json:"activity,omitempty" doc:"What was done, in words."`
	Reasoning string       `json:"reasoning,omitempty"`
	Searching string       `json:"searching,omitempty" doc:"The query of a web search, while the model writes it."`
	Searches  []llm.Search `json:"searches,omitempty"`
	Calls     []ToolCall   `json:"calls,omitempty" doc:"The tools that were used. Only the last can have a question."`
	Notices   []string     `json:"notices,omitempty" doc:"What the user should know about how the request was made."`
}

// TurnDelta is more of a running turn's reply.
type TurnDelta struct {
	Turn     string        `json:"turn"`
	Chat     string        `json:"chat"`
	Pipeline string        `json:"pipeline"`
	Kind     llm.EventKind `json:"kind" enum:"text,reasoning,restart,html" doc:"A restart voids the text that came before."`
	Revision int           `json:"revision" doc:"The turn's revision with this applied. A turn that has reached it already holds it."`
	Text     string        `json:"text"`
	Keep     int           `json:"keep,omitempty" doc:"Of kind html: the turn's html becomes its first so many UTF-16 units, and then text."`
}

// All are by workspace, chat, user and turn.
var (
	turns    = store.Bucket[Turn]("turns")
	restored = store.Bucket[[]string]("restored_values") // see Result.Restored
	// said holds Result.Said, whose marks a Turn would lose.
	said = store.Bucket[diag.Text]("said")
	// liveEdits are the edits that a turn has applied, in order.
	liveEdits = store.Bucket[[]change.ItemChange]("live_edits")
)

const interrupted = "The server stopped before the model had answered."

var errNoTurn = workspace.Refuse(workspace.NotFound, "There is no such message in this chat.")

// Turns returns the caller's side of a chat, oldest first.
func (s *Service) Turns(caller workspace.Caller, chat string) (list []Turn, err error) {
	if _, err := s.subject(caller, chat); err != nil {
		return nil, err
	}
	own := s.lockTurns(caller.User)
	defer own.Unlock()
	err = s.config.Store.View(func(tx *store.Tx) error {
		list, err = turns.List(tx, chatKey(caller, chat))
		return err
	})
	for i, turn := range list {
		list[i] = own.latest(caller, turn)
	}
	return list, err
}

// Follow returns a turn as it is, and the caller's events from just then on, until stop is called.
func (s *Service) Follow(caller workspace.Caller, chat, id string) (turn Turn, events <-chan workspace.Event, stop func(), err error) {
	own := s.lockTurns(caller.User)
	defer own.Unlock()
	if turn, err = s.turn(caller, chat, id); err != nil {
		return Turn{}, nil, nil, err
	}
	events, stop = s.config.Workspace.Subscribe(caller)
	return own.latest(caller, turn), events, stop, nil
}

func (t Turn) settled(state State) Turn {
	if state == Dismissed && t.PartlyApplied {
		state = Accepted
	}
	t.State, t.Change, t.Facts, t.HoldsCode = state, nil, nil, false
	return t
}

func (s *Service) turn(caller workspace.Caller, chat, id string) (turn Turn, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		turn, err = getTurn(tx, caller, chat, id)
		return err
	})
	return turn, err
}

func getTurn(tx *store.Tx, caller workspace.Caller, chat, id string) (Turn, error) {
	turn, found, err := turns.Get(tx, chatKey(caller, chat, id))
	if err == nil && !found {
		err = errNoTurn
	}
	return turn, err
}

func (s *Service) putTurn(tx *store.Tx, caller workspace.Caller, turn Turn) error {
	tx.OnCommit(func() { s.config.Workspace.Publish(caller, "turn", turn) })
	return errors.Join(turns.Put(tx, chatKey(caller, turn.Chat, turn.ID), turn), s.touchChat(tx, caller, turn))
}
