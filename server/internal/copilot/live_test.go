package copilot

import (
	"context"
	"strings"
	"sync"
	"testing"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/store"
	"headrace/shared/change"
	"headrace/shared/check"
)

func ended(turn Turn) bool { return turn.State != Running && turn.State != Paused }

// interrupt runs a Live turn, during whose first reply the user saves lines, and resumes it.
func (d *desk) interrupt(id string, lines []string, replies ...llmtest.Reply) Turn {
	d.t.Helper()
	hold := make(chan struct{})
	replies[0].Wait = hold
	d.script.Add(replies...)
	turn := await(d, func() error {
		defer close(hold)
		err := d.starting(id, agentAsk(Live, "go"))()
		d.edit(id, lines...)
		return err
	}, func(turn Turn) bool { return turn.State == Paused })
	if _, err := d.Start(owner, id, agentAsk(Live, "more")); err == nil || !strings.Contains(err.Error(), "paused") {
		d.t.Errorf("a second turn gave %v", err)
	}
	return await(d, func() error {
		_, err := d.Resume(owner, id, turn.ID)
		return err
	}, ended)
}

func TestAnEditThatTheUserBreaksIsMadeAgain(t *testing.T) {
	d := newDesk(t)
	const renamed = `named = orders.rename({"amount": "total"})`
	id := d.pipeline(readOrders, `named = orders.rename({"id": "key"})`)
	turn := d.interrupt(id, []string{readOrders, renamed}, edits(`top = named.sort("amount")`), edits(`top = named.sort("total")`), says("Done."))
	d.expect(turn, Applied, 3)
	mentions(t, d.code(id), renamed, `top = named.sort("total")`)
	if strings.Contains(turn.Summary, "named") || !strings.Contains(turn.Summary, "top") {
		t.Errorf("the summary is not of the agent's edits alone: %s", turn.Summary)
	}
}

func TestHalfTypedCodePausesATurn(t *testing.T) {
	d := newDesk(t)
	for _, typed := range []string{"mine = orders.", "mine = orders.head", "mi"} {
		id := d.pipeline(readOrders)
		d.interrupt(id, []string{readOrders, typed}, edits(keepLarge), says("Done."))
		mentions(t, d.code(id), typed)
	}
}

func TestCallsWrittenBeforeAPauseAreNotRunAfterIt(t *testing.T) {
	d := newDesk(t)
	const mine = `few = orders.head(7)`
	id := d.pipeline(readOrders, `few = orders.head(1)`)
	both := edits(`orders = orders.sort("id")`)
	both.Calls = append(both.Calls, edits(`few = orders.head(2)`).Calls...)
	d.expect(d.interrupt(id, []string{readOrders, mine}, both, says("Done.")), Applied, 2)
	mentions(t, d.code(id)+d.lastMessage(), mine, "sort", "Not run")
}

func TestCodeInTheLastWordsIsNotLostQuietly(t *testing.T) {
	d := newDesk(t)
	const top = `top = large.head(1)`
	id := d.pipeline(readOrders)
	d.expect(d.send(id, agentAsk(Live, "go"), edits(keepLarge), says("And then:\n```python\n"+top+"\n```"), edits(top), says("Done.")), Applied, 4)
	mentions(t, d.code(id), top)
	d.expect(d.send(d.pipeline(readOrders), agentAsk(Live, "go"), edits(keepLarge), says("I added:\n```python\n"+keepLarge+"\n```")), Applied, 2)
}

func TestAnEditDuringAFailingTrialPausesTheTurn(t *testing.T) {
	d := newDesk(t)
	const failing = `n = orders.select(ff.col("status").cast(ff.Int64))`
	id, own := d.pipeline(readOrders, keepLarge), strings.Replace(keepLarge, "15", "25", 1)
	active := &activeTurn{service: d.Service, own: &userTurns{}, caller: owner, turn: Turn{ID: "1", Chat: id, Pipeline: id}}
	d.must(d.config.Store.Update(func(tx *store.Tx) error { return d.putTurn(tx, owner, active.turn) }))
	order, err := d.order(owner, d.item(id), agentAsk(Live, "go"))
	d.must(err)
	model, err := d.ModelFor(owner, DefaultTier)
	d.must(err)
	order.Draft = &storedDraft{active: active, pipeline: id, turn: active.turn.ID}
	order.Progress = func(words string) {
		if words == "Running n" {
			d.edit(id, readOrders, own, failing)
		}
	}
	d.script.Add(edits(failing), edits(strings.Replace(keepLarge, "15", "5", 1)), says("Done."))

	ctx, stop := context.WithCancel(t.Context())
	var building sync.WaitGroup
	await(d, func() error {
		building.Go(func() { d.builder.Build(ctx, model.Model, order, agent.Observer{}) })
		return nil
	}, func(turn Turn) bool { return turn.State == Paused })
	stop()
	building.Wait()
	if d.code(id) != program(readOrders, own) {
		t.Errorf("got\n%s", d.code(id))
	}
}

func TestAQueryCannotTurnCellsIntoNames(t *testing.T) {
	d := markedDesk(t)
	for _, query := range []string{
		`PIVOT self ON city USING sum(amount)`,
		`SELECT * FROM (PIVOT self ON city USING sum(amount))`,
		`SELECT * FROM read_csv('bare.csv', header=true)`,
		`SELECT unnest(histogram(city)) FROM self`,
		`SELECT CAST((SELECT min(city) FROM self) AS INT) AS n`,
	} {
		id := d.pipeline(readSales, `x = sales.sql("`+query+`")`)
		d.send(id, agentAsk(Live, "go"), edits(`y = x.select("nope")`), edits(`y = x.head(1)`), says("Done."))
	}
}

func TestLiveKeepsAnEditBeforeAStepThatFailedAlready(t *testing.T) {
	d := newDesk(t)
	for _, broken := range []string{`n = large.select(ff.col("status").cast(ff.Int64))`, `n = large.select("nope")`, `n = orders.filter(...)`} {
		id := d.pipeline(readOrders, keepLarge, broken)
		larger := strings.Replace(keepLarge, "15", "25", 1)
		d.expect(d.send(id, agentAsk(Live, "over 25"), edits(larger), says("Done.")), Applied, 2)
		mentions(t, d.code(id), larger)
	}

	id := d.pipeline(readOrders, `picked = orders.select(x="id")`, `n = picked.select(ff.col("x").cast(ff.Int64))`)
	before := d.code(id)
	d.send(id, agentAsk(Live, "use the status"), edits(`picked = orders.select(x="status")`), says("It cannot be done."))
	if d.code(id) != before {
		t.Errorf("an edit that breaks a later step stayed:\n%s", d.code(id))
	}
}

func TestRevertTakesBackTheAcceptedRestOfALiveTurn(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	turn := d.send(id, agentAsk(Live, "save the large ones"), edits(keepLarge), edits(`large.write_csv("out.csv")`), says("Done."))
	mentions(t, strings.Join(turn.Notices, ""), "applied already", "large")
	d.accept(turn)
	if _, _, err := d.Revert(t.Context(), owner, id, turn.ID); err != nil || d.code(id) != program(readOrders) {
		t.Errorf("reverting gave %v:\n%s", err, d.code(id))
	}
}

func TestAnUnfinishedTurnOffersItsGoodSteps(t *testing.T) {
	for _, last := range []llmtest.Reply{says(`x = large.select("nope")`), {Status: 401, Body: `{"error":{"message":"no credit"}}`}} {
		d := newDesk(t)
		turn := d.send(d.pipeline(readOrders), agentAsk(Staged, "go"), says(keepLarge), last)
		mentions(t, d.accept(turn), keepLarge)
		mentions(t, strings.Join(turn.Notices, ""), "did not finish")
	}
}

func TestDeletingAPipelineEndsItsTurn(t *testing.T) {
	d := newDesk(t)
	id, hold := d.pipeline(readOrders), make(chan struct{})
	defer close(hold)
	d.script.Add(llmtest.Reply{Text: "Done.", Wait: hold})
	d.must(d.starting(id, agentAsk(Live, "go"))())
	if turn := await(d, func() error { return d.space.Delete(owner, id) }, ended); turn.State != Stopped {
		t.Errorf("the turn is %s", turn.State)
	}
}

func TestStoppingATurnThatACrashEnded(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	left := Turn{ID: "1", Chat: id, Pipeline: id, Answer: Answer{State: Running}}
	d.must(d.config.Store.Update(func(tx *store.Tx) error { return d.putTurn(tx, owner, left) }))
	if turn, err := d.Stop(owner, left.Pipeline, left.ID); err != nil || turn.State != Stopped {
		t.Errorf("the turn is %s: %v", turn.State, err)
	}
}

func TestARowThatIsNoHeaderStaysWithheld(t *testing.T) {
	d := markedDesk(t)
	const plain, headless = `people = ff.read_csv("bare_text.csv")`, `people = ff.read_csv("bare_text.csv", has_header=False)`

	id := d.pipeline(plain)
	d.send(id, Ask{Mode: Chat, Request: "bare_text.csv has no header, has it?"}, says("No."))
	d.send(id, Ask{Mode: Explain, Steps: []string{change.Open(d.item(id).Files, check.Options{}).Graph.Nodes[0].ID}}, says("It reads."))

	id = d.pipeline()
	d.expect(d.send(id, agentAsk(Live, "read bare_text.csv, which has no header"), edits(plain), says("Done.")), Applied, 2)

	id = d.pipeline(headless)
	d.expect(d.send(id, agentAsk(Live, "tidy bare_text.csv"), edits(strings.Replace(headless, "False", "True", 1)), says("Done.")), Applied, 2)
	d.ask(id, "sort bare_text.csv", "cannot: no")
	mentions(t, d.lastMessage(), "<data_1>")
}

func TestASharedErrorIsWithheldAsSoonAsLiveAppliesIt(t *testing.T) {
	d := newDesk(t)
	d.file("codes.csv", "code\n1\n73911\n")
	id := d.pipeline(`codes = ff.read_csv("codes.csv")`, `small = codes.select(ff.col("code").cast(ff.Int8))`)
	d.script.Add(edits(`codes = codes.filter(ff.col("code") != 73911)`), llmtest.Reply{Text: "Done.", Wait: t.Context().Done()})
	ask := Ask{Mode: Agent, FixRun: d.run(id).ID, ShareError: true}
	await(d, d.starting(id, ask), func(turn Turn) bool { return turn.Revertible })
	scene, err := d.suggestionScene(t.Context(), owner, id, nil)
	d.must(err)
	mentions(t, strings.Join(scene.Restored, " "), "73911")
}

func TestOneUsersSlowCommitHoldsUpNoOthersTurn(t *testing.T) {
	d := newDesk(t)
	defer d.lockTurns("another").Unlock()
	if turn := d.send(d.pipeline(readOrders), Ask{Mode: Chat, Request: "What does it do?"}, says("It reads.")); turn.State != Answered {
		t.Errorf("the turn is %s: %s", turn.State, turn.Message)
	}
}
