package copilot

import (
	"maps"
	"strings"
	"testing"
	"time"

	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

func (d *desk) chat(id string) []Turn {
	d.t.Helper()
	chat, err := d.Turns(owner, id)
	d.must(err)
	return chat
}

// startHanging begins a turn whose reply stops half-way.
func (d *desk) startHanging(id string) TurnDelta {
	d.script.Add(llmtest.Reply{Text: "large", Hang: true})
	return await(d, d.starting(id, Ask{Request: "large orders"}), func(TurnDelta) bool { return true })
}

func TestNothingChangesUntilAcceptAndOneUndoRevertsIt(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	before := d.item(id)
	d.run(id)
	if len(d.script.Requests()) > 0 {
		t.Error("a run started the model")
	}
	turn := d.ask(id, "the largest order", keepLarge+"\ntop = large.head(1)")
	d.restart()
	if now := d.item(id); now.Version != before.Version || !maps.Equal(now.Files, before.Files) {
		t.Fatalf("before Accept the pipeline became %v", now.Files)
	}
	mentions(t, d.accept(d.chat(id)[0]), keepLarge, "top = ")
	if _, _, err := d.Accept(t.Context(), owner, id, turn.ID, Acceptance{}); err == nil {
		t.Error("it was accepted twice")
	}
	undone, err := d.space.Undo(owner, id)
	d.must(err)
	if !maps.Equal(undone.Files, before.Files) {
		t.Errorf("Undo left %v", undone.Files)
	}
}

func TestAcceptMergesWithEditsMadeSince(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders, keepLarge)
	turn := d.ask(id, "the first", "top = large.head(1)")
	keepLarger := strings.Replace(keepLarge, "15", "25", 1)
	d.edit(id, readOrders, keepLarger)
	_, err := d.space.Rename(owner, id, "Renamed")
	d.must(err)
	mentions(t, d.accept(turn), keepLarger, "top = large.head(1)")
}

func TestAProposalThatNoLongerFitsStaysPending(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders, `few = orders.select("id", "amount")`)
	turn := d.ask(id, "by amount", `ordered = few.sort("amount")`)
	d.edit(id, readOrders, `few = orders.select("id")`)
	if _, _, err := d.Accept(t.Context(), owner, id, turn.ID, Acceptance{}); err == nil || d.chat(id)[0].State != Pending {
		t.Fatalf("%v; the turn is %s", err, d.chat(id)[0].State)
	}
	if dismissed, err := d.Dismiss(owner, id, turn.ID, Rejection{}); err != nil || dismissed.State != Dismissed || dismissed.Change != nil {
		t.Errorf("%v, %+v", err, dismissed)
	}
}

func TestStop(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	delta := d.startHanging(id)
	if running := d.chat(id)[0]; running.State != Running || running.Partial != "large" {
		t.Errorf("a reload sees %+v", running)
	}
	if _, err := d.Start(owner, id, Ask{Request: "more"}); err == nil {
		t.Error("two turns ran at once")
	}
	if turn, err := d.Stop(owner, id, delta.Turn); err != nil || turn.State != Stopped {
		t.Errorf("%v, %+v", err, turn)
	}
	select {
	case <-d.script.Requests()[0].Done:
	case <-time.After(patience):
		t.Error("the connection stayed open")
	}
}

func TestARestartKeepsAnUnfinishedRequest(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	running := d.startHanging(id).Turn
	d.must(d.activeTurn(owner, id, running).showCall(ToolCall{Name: "send", State: CallAsking, Question: &Question{}}))
	killed, err := d.turn(owner, id, running) // as a killed server leaves it
	d.must(err)
	killed.ID = "0"
	d.must(d.config.Store.Update(func(tx *store.Tx) error { return d.putTurn(tx, owner, killed) }))
	d.restart()
	chat := d.chat(id)
	if made := chat[0].Calls; len(made) != 1 || made[0].State != CallStopped || made[0].Question != nil {
		t.Errorf("its calls are %+v", made)
	}
	for _, turn := range chat {
		if len(chat) != 2 || turn.State != Stopped || turn.Message != interrupted || turn.Request != "large orders" {
			t.Errorf("%+v", turn)
		}
	}
}

func TestRequestsAreKeptExactlyAndMessagesOnce(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	turn := d.ask(id, "orders <b>& \"é\"\u2028", "x = nothing.head()", keepLarge)
	d.ask(id, "again")
	sent, err := d.Requests(owner, id, turn.ID)
	d.must(err)
	received := d.script.Requests()
	if len(sent) != 2 || sent[0].Body != received[0].Body || sent[1].Body != received[1].Body {
		t.Errorf("kept %+v", sent)
	}
	if _, err := d.Requests(workspace.Caller{User: "guest", Workspace: owner.Workspace}, id, turn.ID); err == nil {
		t.Error("another user opened the chat")
	}
	stored := func() (all []string) {
		d.must(d.config.Store.View(func(tx *store.Tx) (err error) {
			all, err = pieces.List(tx, owner.Key(id))
			return err
		}))
		return all
	}
	if copies := strings.Count(strings.Join(stored(), ""), instructions("build")[:30]); copies != 1 {
		t.Errorf("the instructions are stored %d times", copies)
	}

	d.startHanging(id)
	d.must(d.space.Delete(owner, id))
	d.working.Wait()
	d.must(d.space.Purge(owner, id))
	if left := stored(); len(left) > 0 {
		t.Errorf("deleting the pipeline left %d pieces", len(left))
	}
}
