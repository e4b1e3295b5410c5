package copilot

import (
	"errors"
	"strings"
	"testing"

	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/store"
)

func TestALongChatDropsItsOldestTurns(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	d.script.Add(llmtest.Reply{Text: keepLarge})
	oldest := d.ask(id, "the oldest request")
	d.must(d.config.Store.Update(func(tx *store.Tx) (err error) {
		for range keptTurns + spareTurns {
			filler, _ := tx.NewID()
			err = errors.Join(err, turns.Put(tx, chatKey(owner, id, filler), Turn{ID: filler, Answer: Answer{State: Answered}}))
		}
		return err
	}))
	latest := d.ask(id, "the latest request")
	if _, err := d.Requests(owner, id, oldest.ID); err == nil {
		t.Error("the oldest turn is kept")
	}
	if sent, err := d.Requests(owner, id, latest.ID); err != nil || !strings.Contains(sent[0].Body, "the latest request") {
		t.Errorf("the latest turn sent %v, %v", sent, err)
	}
	d.must(d.config.Store.View(func(tx *store.Tx) error {
		kept, err := pieces.List(tx, chatKey(owner, id))
		if count := len(turns.Keys(tx, chatKey(owner, id))); count != keptTurns+1 || strings.Contains(strings.Join(kept, ""), "the oldest request") {
			t.Errorf("%d turns are kept, or the oldest one's request", count)
		}
		return err
	}))
}
