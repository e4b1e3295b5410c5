package copilot

import (
	"cmp"
	"errors"

	"headrace/server/internal/agent"
	"headrace/server/internal/author"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// bookmark is what a talk needs to go on after a restart.
type bookmark struct {
	Ask  Ask            `json:"ask"`
	Item workspace.Item `json:"item"`
	// Point is how far the Task-th task had come, with the item's Files and the turn's Calls as they were then.
	Task   int               `json:"task,omitempty"`
	Point  *agent.Checkpoint `json:"point,omitempty"`
	Files  change.Files      `json:"files,omitempty"`
	Calls  int               `json:"calls,omitempty"`
	Memory author.Memory     `json:"memory,omitzero"`
	// Overwritten is an item as the call under way found it, once that has begun to write it.
	Overwritten *author.Item `json:"overwritten,omitempty"`
}

var bookmarks = store.Bucket[bookmark]("turn_bookmarks") // by workspace, chat, user and turn

func (t *talk) markStart(tx *store.Tx, turn Turn) error {
	_, isRecorded, err := workspaceChats.Get(tx, recordKey(t.caller, t.chat))
	if err == nil && !isRecorded && t.item.ID == "" {
		err = errNoChat
	}
	return cmp.Or(err, bookmarks.Put(tx, chatKey(t.caller, t.chat, turn.ID), bookmark{Ask: t.ask, Item: t.item}))
}

// mark moves the turn's bookmark on.
func (t *talk) mark(point agent.Checkpoint) error {
	// A turn that is taken up passes its bookmark again, and the calls that were cut are then still to come.
	if was := t.marked.Point; t.tasks < t.marked.Task || t.tasks == t.marked.Task && point.Usage == was.Usage && point.Calling != nil && len(point.Results) == len(was.Results) {
		return nil
	}
	t.toolbox.cut, t.toolbox.answer = nil, ""
	t.marked = bookmark{Ask: t.ask, Item: t.item, Task: t.tasks, Point: &point, Files: t.files, Calls: t.toolbox.calls}
	if t.session != nil {
		t.marked.Memory = t.session.Memory()
	}
	turn := t.turn.now()
	turn.Usage = t.result.Usage.Plus(point.Usage)
	return t.config.Store.Update(func(tx *store.Tx) error {
		return cmp.Or(t.turn.keep(tx, turn), bookmarks.Put(tx, chatKey(t.caller, t.chat, turn.ID), t.marked))
	})
}

func (t *talk) markOverwritten(item author.Item) error {
	marked := t.marked
	marked.Overwritten = &item
	return t.config.Store.Update(func(tx *store.Tx) error {
		id := t.turn.turn.ID
		_, err := getTurn(tx, t.caller, t.chat, id)
		return cmp.Or(err, bookmarks.Put(tx, chatKey(t.caller, t.chat, id), marked))
	})
}

// takeUp has a task go on from the turn's bookmark, if that was left in it.
func (t *talk) takeUp(task *agent.Task) {
	if t.tasks++; t.marked.Task != t.tasks {
		return
	}
	if task.From, t.files = t.marked.Point, t.marked.Files; t.session != nil {
		t.session.Recall(t.marked.Memory)
	}
}

// resumeTalk takes up a turn that a restart cut short. The answer, if there is one, is to the question that it was waiting on.
func (s *Service) resumeTalk(caller workspace.Caller, turn Turn, answer Consent, shown *shownPreview) (Turn, error) {
	key := chatKey(caller, turn.Chat, turn.ID)
	mark, _, err := fetch(s.config.Store, bookmarks, key)
	pictures, unread := s.sentImages(caller, turn)
	if err := errors.Join(err, unread); err != nil {
		return Turn{}, err
	}
	if _, err := s.subjectToChange(caller, turn.Chat); err != nil {
		return Turn{}, err
	}
	t, _, err := s.newTalk(caller, turn.Chat, mark.Item, mark.Ask, pictures)
	if err != nil {
		return Turn{}, err
	}
	b := t.toolbox
	t.marked, t.reports, b.asksAgain = mark, turn.Job, turn.Job != nil
	b.calls, b.cut, b.answer = len(turn.Calls), map[int]ToolCall{}, answer
	for place := mark.Calls; place < len(turn.Calls); place++ {
		b.cut[place] = turn.Calls[place]
	}
	b.shared, b.glimpsed = sharedResults(turn.Calls), shown
	turn.State, turn.Message, turn.Calls = Running, "", withNoneOpen(turn.Calls)
	stillOpen := func(tx *store.Tx) error {
		_, found, err := bookmarks.Get(tx, key)
		if err == nil && !found {
			return workspace.Refuse(workspace.Conflict, "This turn has ended.")
		}
		return err
	}
	return s.open(caller, launch{turn: turn, toolbox: b, base: mark.Item, first: stillOpen, carryOut: t.carryOut})
}

func sharedResults(calls []ToolCall) (results []string) {
	for _, call := range calls {
		if call.wasShared() {
			results = append(results, call.Result)
		}
	}
	return results
}
