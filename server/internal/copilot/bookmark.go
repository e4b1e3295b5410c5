package copilot

import (
	"cmp"
	"errors"

	"headrace/server/internal/agent"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

// bookmark is what a talk needs to go on after a restart.
type bookmark struct {
	Ask  Ask            `json:"ask"`
	Item workspace.Item `json:"item"`
	// Point is how far the Task-th task had come, with the item's Files and the turn's Calls as they were then.
	Task  int               `json:"task,omitempty"`
	Point *agent.Checkpoint `json:"point,omitempty"`
	Files change.Files      `json:"files,omitempty"`
	Calls int               `json:"calls,omitempty"`
}

var bookmarks = store.Bucket[bookmark]("turn_bookmarks") // by workspace, chat, user and turn

func (t *talk) markStart(tx *store.Tx, turn Turn) error {
	_, isRecorded, err := workspaceChats.Get(tx, recordKey(t.caller, t.chat))
	if err == nil && !isRecorded && t.item.ID == "" {
		err = errNoChat
	}
	return cmp.Or(err, bookmarks.Put(tx, chatKey(t.caller, t.chat, turn.ID), bookmark{Ask: t.ask, Item: t.item}))
}

func (t *talk) mark(point agent.Checkpoint) error {
	t.mu.Lock()
	turn := t.turn.snapshot()
	t.mu.Unlock()
	turn.Usage = t.result.Usage.Plus(point.Usage)
	mark := bookmark{Ask: t.ask, Item: t.item, Task: t.tasks, Point: &point, Files: t.files, Calls: t.toolbox.calls}
	if from := t.from; from != nil && from.Task == t.tasks {
		// This is where it was taken up, and the calls that were cut are still to come.
		if t.from = nil; point.Calling != nil {
			return nil
		}
	}
	t.toolbox.cut, t.toolbox.answer = nil, ""
	return t.config.Store.Update(func(tx *store.Tx) error {
		return cmp.Or(t.turn.keep(tx, turn), bookmarks.Put(tx, chatKey(t.caller, t.chat, turn.ID), mark))
	})
}

// resumeTalk takes up a turn that a restart cut short. The answer, if there is one, is to the question that it was waiting on.
func (s *Service) resumeTalk(caller workspace.Caller, turn Turn, answer Consent) (Turn, error) {
	key := chatKey(caller, turn.Chat, turn.ID)
	mark, _, err := fetch(s.config.Store, bookmarks, key)
	pictures, unread := fetchAll(s.config.Store, images, key)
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
	t.from, t.reports, b.asksAgain = &mark, turn.Job, turn.Job != nil
	b.calls, b.cut, b.answer = len(turn.Calls), map[int]ToolCall{}, answer
	for place := mark.Calls; place < len(turn.Calls); place++ {
		b.cut[place] = turn.Calls[place]
	}
	turn.State, turn.Message, turn.Calls = Running, "", withNoneOpen(turn.Calls)
	stillOpen := func(tx *store.Tx, _ Turn) error {
		_, found, err := bookmarks.Get(tx, key)
		if err == nil && !found {
			return workspace.Refuse(workspace.Conflict, "This turn has ended.")
		}
		return err
	}
	return s.open(caller, launch{turn: turn, toolbox: b, base: mark.Item, also: stillOpen, carryOut: t.carryOut})
}
